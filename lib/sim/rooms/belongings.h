/* The small things of a generated house, and where its people keep them. */
#ifndef FS_SIM_ROOMS_BELONGINGS_H
#define FS_SIM_ROOMS_BELONGINGS_H

#include <stddef.h>
#include <stdint.h>

enum {
    FS_MOST_HAUNTS = 4,
    FS_BELONGING_TYPES = 40
};

/* A usual place: on a piece of furniture, or next to a thing that stands on one, such as a sink. */
typedef struct fs_haunt {
    uint32_t room_kind;
    const char *anchor; /* NULL after the last haunt. */
    double chance;      /* That a room of this kind with such an anchor has one there. */
} fs_haunt;

typedef struct fs_belonging {
    const char *type;
    double width, height, depth; /* Typical, in metres. */
    fs_haunt haunts[FS_MOST_HAUNTS];
} fs_belonging;

/* `index` is below FS_BELONGING_TYPES. */
const fs_belonging *fs_belonging_at(size_t index);

#endif
