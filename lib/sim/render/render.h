/* What an agent in a room sees, as pixels. */
#ifndef FS_SIM_RENDER_RENDER_H
#define FS_SIM_RENDER_RENDER_H

#include "sim/rooms/objectnav.h"

/* Each array is [height][width], or NULL if it is not wanted. */
typedef struct fs_picture {
    size_t width, height;
    uint8_t *rgb;   /* Three to a pixel. */
    float *centred; /* The same, from -1 to 1. */
    float *depth;
    int32_t *labels;
} fs_picture;

void fs_render(const fs_objectnav_slot *slot, const fs_picture *picture);

#endif
