/* What each kind of generated room holds, and where such things usually are. */
#ifndef FS_SIM_ROOMS_FURNISHING_H
#define FS_SIM_ROOMS_FURNISHING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum fs_placement {
    FS_AGAINST_WALL, /* On the floor, with its back to a wall. */
    FS_FREE_STANDING,
    FS_ON_WALL,
    FS_ON_TOP, /* Of a piece of the type `near`, or of any surface if that is NULL. */
    FS_BESIDE  /* A piece of the type `near`. */
} fs_placement;

typedef struct fs_furnishing {
    const char *type;
    const char *near;
    fs_placement placement;
    uint16_t fewest, most;
    double width, height, depth; /* Typical, in metres; each piece varies a little. */
    double elevation;            /* Of its underside, for what hangs on a wall. */
    bool movable;
    bool surface; /* Things can be put on it. */
} fs_furnishing;

typedef struct fs_room_style {
    const char *name;
    double shortest_side, longest_side;
    const fs_furnishing *furnishings; /* In order of placing, so supports come first. */
    size_t furnishing_count;
} fs_room_style;

/* `kind` is any but FORESIM_ROOM_HOUSE. */
const fs_room_style *fs_room_style_of(uint32_t kind);

#endif
