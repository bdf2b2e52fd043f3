#include "sim/rooms/classes.h"

#include "base/names.h"

#include <foresim/env.h>

enum {
    KITCHEN = 1 << FORESIM_ROOM_KITCHEN,
    LIVING_ROOM = 1 << FORESIM_ROOM_LIVING_ROOM,
    BEDROOM = 1 << FORESIM_ROOM_BEDROOM,
    BATHROOM = 1 << FORESIM_ROOM_BATHROOM
};

/* The order is part of the observation's layout. */
static const struct {
    const char *name;
    uint32_t rooms;
} classes[FS_CLASS_COUNT] = {
    {"AlarmClock", BEDROOM},
    {"Book", LIVING_ROOM | BEDROOM},
    {"Bowl", KITCHEN},
    {"CellPhone", LIVING_ROOM | BEDROOM},
    {"Chair", KITCHEN | LIVING_ROOM | BEDROOM},
    {"CoffeeMachine", KITCHEN},
    {"DeskLamp", LIVING_ROOM | BEDROOM},
    {"FloorLamp", LIVING_ROOM},
    {"Fridge", KITCHEN},
    {"GarbageCan", KITCHEN | LIVING_ROOM | BEDROOM | BATHROOM},
    {"Kettle", KITCHEN},
    {"Laptop", LIVING_ROOM | BEDROOM},
    {"LightSwitch", KITCHEN | LIVING_ROOM | BEDROOM | BATHROOM},
    {"Microwave", KITCHEN},
    {"Pan", KITCHEN},
    {"Plate", KITCHEN},
    {"Pot", KITCHEN},
    {"RemoteControl", LIVING_ROOM},
    {"Sink", KITCHEN | BATHROOM},
    {"StoveBurner", KITCHEN},
    {"Television", LIVING_ROOM},
    {"Toaster", KITCHEN},
};

uint32_t fs_usual_targets(uint32_t room_kind)
{
    uint32_t targets = 0;
    for (uint32_t i = 0; i < FS_CLASS_COUNT; i++)
        if (room_kind == FORESIM_ROOM_HOUSE || classes[i].rooms & 1U << room_kind)
            targets |= 1U << i;
    return targets;
}

const char *foresim_class_name(uint32_t index)
{
    return index < FS_CLASS_COUNT ? classes[index].name : NULL;
}

int32_t foresim_class_index(const char *name)
{
    for (int32_t i = 0; name && i < FS_CLASS_COUNT; i++)
        if (fs_names_match(name, classes[i].name))
            return i;
    return -1;
}
