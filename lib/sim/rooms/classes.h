/* The 22 kinds of object that the SAVN and ORG benchmarks ask for. */
#ifndef FS_SIM_ROOMS_CLASSES_H
#define FS_SIM_ROOMS_CLASSES_H

#include <stdint.h>

enum {
    FS_CLASS_COUNT = 22
};

/* A bit for each class that training asks for in a kind of room. */
uint32_t fs_usual_targets(uint32_t room_kind);

#endif
