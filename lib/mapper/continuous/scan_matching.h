/* Correcting the drift of odometry, by fitting each scan to the obstacles on the map. */
#ifndef FS_MAPPER_CONTINUOUS_SCAN_MATCHING_H
#define FS_MAPPER_CONTINUOUS_SCAN_MATCHING_H

#include "mapper/continuous/scan.h"

/*
 * Move the grid's pose to where the scan fits best. Odometry says that the robot has just moved
 * `moved` cells and turned `turned` radians, and it is trusted the less for each.
 */
void fs_match_scan(const fs_scan *scan, const fs_occupancy_grid *grid, double moved, double turned);

#endif
