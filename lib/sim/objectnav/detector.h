/* The detectors: a table with a row for each class, which is all 0 if the class is not reported. */
#ifndef FS_SIM_OBJECTNAV_DETECTOR_H
#define FS_SIM_OBJECTNAV_DETECTOR_H

#include "sim/objectnav/objectnav.h"

/*
 * `table` is [classes][FS_DETECTION_SIZE]. `distances`, [classes], gets the metres along the floor
 * to the near side of each reported object. Both come zeroed.
 */
void fs_detect(const fs_objectnav_slot *slot, float *table, float *distances);

/* Likewise, with FS_APPEARANCE_SIZE more values in a row. It misses things and invents others. */
void fs_detect_noisily(const fs_objectnav_slot *slot, float *table, float *distances);

#endif
