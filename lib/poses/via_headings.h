/*
 * The heading at each via point that is likeliest to suit.
 *
 * Between stops that are closer than its turning circle is wide, a body needs a loop unless its
 * headings at both lie in narrow windows, which a search would seldom hit. One pass from the goal
 * finds the window at each stop that leads on, ignoring walls. One from the start picks from them.
 */
#ifndef FS_POSES_VIA_HEADINGS_H
#define FS_POSES_VIA_HEADINGS_H

#include "poses/manoeuvres.h"

enum {
    FS_MOST_VIAS = 256,
    FS_MOST_STOPS = FS_MOST_VIAS + 2
};

/* Turn the poses of all stops but the first and the last. */
void fs_aim_via_points(fs_target *stops, size_t count, const fs_vehicle *vehicle);

#endif
