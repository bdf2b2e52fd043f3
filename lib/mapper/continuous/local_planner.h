/* Following a route: the map gives the way to go, and the latest scan has the last word. */
#ifndef FS_MAPPER_CONTINUOUS_LOCAL_PLANNER_H
#define FS_MAPPER_CONTINUOUS_LOCAL_PLANNER_H

#include "mapper/continuous/scan.h"
#include "mapper/continuous/travel.h"

/* Move `passed` on to the nearest cell of the route. Returns whether the robot is at its end. */
bool fs_route_catch_up(fs_travel *travel, const fs_occupancy_grid *grid);

/* Whether the robot is still on the route, and no obstacle has turned up on the next stretch. */
bool fs_route_holds(const fs_travel *travel, const fs_occupancy_grid *grid);

/* Find a point along the route that the robot can drive straight to. False if its way is shut. */
bool fs_route_steer(const fs_travel *travel, const fs_occupancy_grid *grid, const fs_scan *scan,
                    fs_point *waypoint);

/* Whether the robot can still drive straight to a waypoint. */
bool fs_way_is_free(const fs_occupancy_grid *grid, const fs_scan *scan, fs_point waypoint);

/* Mark the next stretch of the route as impassable, so that the next plan goes another way. */
void fs_route_condemn(const fs_travel *travel, const fs_occupancy_grid *grid);

#endif
