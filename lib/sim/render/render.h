/* The rasteriser: what a camera in a room sees, as pixels. */
#ifndef FS_SIM_RENDER_RENDER_H
#define FS_SIM_RENDER_RENDER_H

#include "sim/rooms/scene.h"

/* What to draw, and from where. */
typedef struct fs_viewpoint {
    const fs_scene *scene;
    const uint16_t
        *thing_of; /* [objects]: for each object that is a thing, its index in the scene. */
    fs_pose pose;
    bool mirrored; /* Flips the picture from left to right. */
    uint64_t material_seed;
} fs_viewpoint;

/* Each array is [height][width], or NULL if it is not wanted. */
typedef struct fs_picture {
    size_t width, height;
    uint8_t *rgb;   /* Three to a pixel. */
    float *centred; /* The same, from -1 to 1. */
    float *depth;
    int32_t *labels;
} fs_picture;

void fs_render(const fs_viewpoint *viewpoint, const fs_picture *picture);

#endif
