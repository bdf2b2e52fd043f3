/* A room's contents, and the tables that make stepping and sensing in it cheap. */
#ifndef FS_SIM_ROOMS_ROOM_H
#define FS_SIM_ROOMS_ROOM_H

#include "base/object.h"

#include <foresim/env.h>
#include <stdbool.h>

enum {
    FS_HEADINGS = 8, /* Clockwise from +z. */
    FS_BEARINGS = 16,
    FS_NO_ROOM_CELL = -1
};

enum {
    FS_X,
    FS_Y,
    FS_Z,
    FS_AXES
};

#define FS_MAX_RANGE 2.5 /* Metres. */

/* A thing is an object of one of the classes that the detector knows, so it can be a target. */
typedef struct fs_thing {
    double centre[FS_AXES], size[FS_AXES];
    uint32_t class_index;
    uint16_t object_index; /* Among the room's objects. */
    bool movable;
} fs_thing;

/* The fixed, solid boxes, axis by axis so that a ray meets several at once. */
typedef struct fs_furniture {
    float *low[FS_AXES], *high[FS_AXES];
    size_t count;
} fs_furniture;

struct foresim_room {
    fs_object object;
    foresim_room_contents contents; /* Points at the room's own copies. */
    uint64_t fingerprint;           /* Of all that an episode depends on. */

    int32_t lowest[2]; /* The cells' bounds, in i and in j. */
    size_t extent[2];
    int32_t *cell_at; /* [extent i][extent j]: an index into the cells, or FS_NO_ROOM_CELL. */
    int32_t (*neighbours)[FS_HEADINGS];
    float (*ranges)[FS_BEARINGS]; /* How far the floor is walkable, as a share of FS_MAX_RANGE. */

    fs_thing *things;
    size_t thing_count;
    fs_furniture furniture;
    uint32_t *surfaces; /* Indices of furniture on whose top something could be put. */
    size_t surface_count;

    double ceiling;          /* Its height. */
    double outline[4][4];    /* Walls to draw if the room has none. */
    uint32_t *styles;        /* [objects], as from fs_style_of. */
    uint16_t *largest_first; /* [objects]: their indices. */

    /* The copies, writable while the room is built. */
    size_t text_size;
    char *text;
    int32_t *cells;
    const char **object_types;
    double *object_boxes, *walls;
    uint32_t *object_flags;
};

int32_t fs_room_cell(const foresim_room *room, int64_t i, int64_t j);

static inline double fs_room_x(const foresim_room *room, int32_t cell)
{
    return room->cells[2 * (size_t)cell] * room->contents.grid_step;
}

static inline double fs_room_z(const foresim_room *room, int32_t cell)
{
    return room->cells[2 * (size_t)cell + 1] * room->contents.grid_step;
}

/* The share of the way at which a ray crosses one wall; 1 if it does not. */
static inline double fs_wall_crossing(const double wall[4], double x, double z, double dx,
                                      double dz)
{
    const double along_x = wall[2] - wall[0];
    const double along_z = wall[3] - wall[1];
    const double determinant = dx * along_z - dz * along_x;
    if (determinant == 0)
        return 1;
    const double share = ((wall[0] - x) * along_z - (wall[1] - z) * along_x) / determinant;
    const double position = ((wall[0] - x) * dz - (wall[1] - z) * dx) / determinant;
    /* The slack keeps a ray from slipping through the joint of two walls. */
    return share >= 0 && share < 1 && position >= -1e-9 && position <= 1 + 1e-9 ? share : 1;
}

/* What share of the way from (x, z) to (x + dx, z + dz) the first wall stands; 1 if none does. */
double fs_room_first_wall(const foresim_room *room, double x, double z, double dx, double dz);

/*
 * `kind` is any but FORESIM_ROOM_HOUSE. A room `for_house` has its walls on the grid, where a house
 * needs them, and its floor runs under what hangs high on them.
 */
foresim_status fs_generate_room(foresim_context *context, uint32_t kind, uint64_t seed,
                                bool for_house, foresim_room **room);

/* Fill the tables from the contents. */
void fs_room_build_tables(foresim_room *room);
void fs_room_build_scenery(foresim_room *room);

#endif
