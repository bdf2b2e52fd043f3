/* The memory in which one route is found. It is a plan's own, lent by its search. */
#ifndef FS_ROUTING_SCRATCH_H
#define FS_ROUTING_SCRATCH_H

#include <stddef.h>
#include <stdint.h>

/* It holds whatever its last user left. */
typedef struct fs_scratch {
    size_t nodes;
    void *wide;       /* Eight bytes for each node. */
    uint32_t *narrow; /* [nodes] */
    int64_t work;     /* A search adds its own, in the units of a budget. */
} fs_scratch;

#endif
