/* Where a body can stand, for a house whose file gives only its outlines. */
#ifndef FF_FORMATS_FLOOR_H
#define FF_FORMATS_FLOOR_H

#include "formats/array.h"

#include <foresim/env.h>

/* Of double[4]: x0, z0, x1, z1. Together they are closed outlines that do not overlap. */
typedef ff_array ff_edges;

/*
 * Set `cells`, of int32_t[2], to the largest connected floor within the outlines that is clear of
 * the contents' walls and objects.
 */
foresim_status ff_find_floor(const ff_edges *outlines, const foresim_room_contents *contents,
                             ff_array *cells);

#endif
