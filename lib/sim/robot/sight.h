/* What the robot's camera has in sight. The detector and the rule of success both ask this. */
#ifndef FS_SIM_ROBOT_SIGHT_H
#define FS_SIM_ROBOT_SIGHT_H

#include "sim/robot/floor_plan.h"

typedef struct fs_eye {
    const foresim_room *room;
    fs_xy place;
    fs_xy facing; /* A unit vector; or (0, 0) for a robot that may turn any way. */

    /* What hid the last point is tried first. Both start at 0. */
    size_t suspect_wall, suspect_furniture;
} fs_eye;

/* False only if none of the item is within `range` and in the view. It is cheap. */
static inline bool fs_eye_may_see(const fs_eye *eye, const fs_item *item, double range)
{
    const fs_xy gap = fs_item_gap(item, eye->place);
    const fs_xy centre = fs_xy_into(eye->facing, fs_xy_between(eye->place, item->centre));
    return (fs_xy_dot(gap, gap) <= range * range) &
           (fabs(centre.y) <= centre.x + 1.5 * (item->half.x + item->half.y));
}

/* Find the offset to the item's nearest point that is within `range`, in the view and not hidden.
 */
bool fs_eye_find(fs_eye *eye, const fs_item *item, double range, fs_xy *offset);

#endif
