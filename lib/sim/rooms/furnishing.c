#include "sim/rooms/furnishing.h"

#include "base/size.h"

#include <foresim/env.h>

/*
 * The columns are the fields of fs_furnishing:
 * type, near, placement, fewest, most, width, height, depth, elevation, movable, surface.
 */

static const fs_furnishing kitchen[] = {
    {"CounterTop", NULL, FS_AGAINST_WALL, 2, 3, 2.0, 0.9, 0.62, 0, false, true},
    {"Fridge", NULL, FS_AGAINST_WALL, 1, 1, 0.9, 1.85, 0.75, 0, false, false},
    {"Stove", NULL, FS_AGAINST_WALL, 1, 1, 0.8, 0.9, 0.65, 0, false, false},
    {"DiningTable", NULL, FS_FREE_STANDING, 0, 1, 1.3, 0.76, 0.85, 0, false, true},
    {"Chair", "DiningTable", FS_BESIDE, 1, 4, 0.48, 0.92, 0.48, 0, false, false},
    {"GarbageCan", NULL, FS_AGAINST_WALL, 1, 1, 0.36, 0.58, 0.33, 0, false, false},
    {"LightSwitch", NULL, FS_ON_WALL, 1, 1, 0.1, 0.14, 0.03, 1.28, false, false},
    {"Cabinet", NULL, FS_ON_WALL, 2, 5, 0.8, 0.7, 0.33, 1.6, false, false},
    {"StoveBurner", "Stove", FS_ON_TOP, 2, 4, 0.2, 0.03, 0.2, 0, false, false},
    {"Sink", "CounterTop", FS_ON_TOP, 1, 1, 0.6, 0.08, 0.42, 0, false, false},
    {"Microwave", "CounterTop", FS_ON_TOP, 1, 1, 0.55, 0.33, 0.4, 0, false, false},
    {"CoffeeMachine", "CounterTop", FS_ON_TOP, 1, 1, 0.3, 0.38, 0.36, 0, false, false},
    {"Toaster", "CounterTop", FS_ON_TOP, 1, 1, 0.32, 0.21, 0.2, 0, false, false},
    {"Pot", NULL, FS_ON_TOP, 1, 1, 0.34, 0.16, 0.26, 0, true, false},
    {"Pan", NULL, FS_ON_TOP, 1, 1, 0.42, 0.05, 0.26, 0, true, false},
    {"Kettle", NULL, FS_ON_TOP, 0, 1, 0.22, 0.2, 0.17, 0, true, false},
    {"Bowl", NULL, FS_ON_TOP, 1, 1, 0.2, 0.09, 0.2, 0, true, false},
    {"Plate", NULL, FS_ON_TOP, 1, 2, 0.23, 0.02, 0.23, 0, true, false},
};

static const fs_furnishing living_room[] = {
    {"Sofa", NULL, FS_AGAINST_WALL, 1, 2, 2.2, 0.85, 0.95, 0, false, true},
    {"TVStand", NULL, FS_AGAINST_WALL, 1, 1, 1.5, 0.6, 0.48, 0, false, false},
    {"CoffeeTable", NULL, FS_FREE_STANDING, 1, 1, 1.15, 0.43, 0.65, 0, false, true},
    {"DiningTable", NULL, FS_FREE_STANDING, 0, 1, 1.6, 0.75, 0.9, 0, false, true},
    {"Chair", "DiningTable", FS_BESIDE, 2, 5, 0.5, 0.95, 0.5, 0, false, false},
    {"ArmChair", "CoffeeTable", FS_BESIDE, 0, 2, 0.85, 0.88, 0.85, 0, false, false},
    {"ShelvingUnit", NULL, FS_AGAINST_WALL, 0, 2, 0.9, 1.9, 0.36, 0, false, false},
    {"SideTable", NULL, FS_AGAINST_WALL, 1, 3, 0.58, 0.62, 0.5, 0, false, true},
    {"FloorLamp", NULL, FS_AGAINST_WALL, 1, 1, 0.45, 1.8, 0.45, 0, false, false},
    {"HousePlant", NULL, FS_AGAINST_WALL, 0, 2, 0.42, 1.0, 0.42, 0, false, false},
    {"GarbageCan", NULL, FS_AGAINST_WALL, 1, 1, 0.35, 0.52, 0.33, 0, false, false},
    {"LightSwitch", NULL, FS_ON_WALL, 1, 1, 0.1, 0.14, 0.03, 1.25, false, false},
    {"Television", "TVStand", FS_ON_TOP, 1, 1, 1.1, 0.75, 0.2, 0, false, false},
    {"DeskLamp", "SideTable", FS_ON_TOP, 0, 1, 0.28, 0.48, 0.28, 0, false, false},
    {"Laptop", NULL, FS_ON_TOP, 1, 1, 0.38, 0.26, 0.32, 0, true, false},
    {"RemoteControl", NULL, FS_ON_TOP, 1, 1, 0.2, 0.03, 0.08, 0, true, false},
    {"Book", NULL, FS_ON_TOP, 0, 1, 0.28, 0.04, 0.22, 0, true, false},
    {"CellPhone", NULL, FS_ON_TOP, 0, 1, 0.16, 0.01, 0.09, 0, true, false},
};

static const fs_furnishing bedroom[] = {
    {"Bed", NULL, FS_AGAINST_WALL, 1, 1, 1.5, 0.65, 2.05, 0, false, true},
    {"Desk", NULL, FS_AGAINST_WALL, 1, 1, 1.4, 0.76, 0.65, 0, false, true},
    {"Chair", "Desk", FS_BESIDE, 1, 1, 0.52, 0.9, 0.52, 0, false, false},
    {"SideTable", "Bed", FS_BESIDE, 1, 2, 0.48, 0.62, 0.45, 0, false, true},
    {"Dresser", NULL, FS_AGAINST_WALL, 0, 1, 1.3, 1.0, 0.48, 0, false, true},
    {"Wardrobe", NULL, FS_AGAINST_WALL, 0, 1, 1.1, 2.0, 0.58, 0, false, false},
    {"GarbageCan", NULL, FS_AGAINST_WALL, 1, 1, 0.32, 0.4, 0.3, 0, false, false},
    {"LightSwitch", NULL, FS_ON_WALL, 1, 1, 0.1, 0.14, 0.03, 1.25, false, false},
    {"DeskLamp", "Desk", FS_ON_TOP, 1, 1, 0.26, 0.42, 0.26, 0, false, false},
    {"AlarmClock", "SideTable", FS_ON_TOP, 1, 1, 0.22, 0.15, 0.12, 0, true, false},
    {"Laptop", NULL, FS_ON_TOP, 1, 1, 0.38, 0.26, 0.32, 0, true, false},
    {"Book", NULL, FS_ON_TOP, 1, 2, 0.28, 0.04, 0.22, 0, true, false},
    {"CellPhone", NULL, FS_ON_TOP, 1, 1, 0.16, 0.01, 0.09, 0, true, false},
};

static const fs_furnishing bathroom[] = {
    {"CounterTop", NULL, FS_AGAINST_WALL, 1, 1, 1.3, 0.86, 0.56, 0, false, true},
    {"Bathtub", NULL, FS_AGAINST_WALL, 0, 1, 1.7, 0.58, 0.78, 0, false, false},
    {"Toilet", NULL, FS_AGAINST_WALL, 1, 1, 0.48, 0.9, 0.75, 0, false, false},
    {"GarbageCan", NULL, FS_AGAINST_WALL, 1, 1, 0.3, 0.45, 0.3, 0, false, false},
    {"LightSwitch", NULL, FS_ON_WALL, 1, 1, 0.1, 0.14, 0.03, 1.3, false, false},
    {"Towel", NULL, FS_ON_WALL, 1, 2, 0.42, 0.6, 0.08, 0.9, false, false},
    {"Sink", "CounterTop", FS_ON_TOP, 1, 2, 0.5, 0.12, 0.38, 0, false, false},
    {"SoapBottle", NULL, FS_ON_TOP, 1, 1, 0.08, 0.2, 0.08, 0, true, false},
};

const fs_room_style *fs_room_style_of(uint32_t kind)
{
    static const fs_room_style styles[] = {
        [FORESIM_ROOM_KITCHEN] = {"kitchen", 3.4, 6.0, kitchen, FS_COUNT(kitchen)},
        [FORESIM_ROOM_LIVING_ROOM] = {"living_room", 4.4, 7.5, living_room, FS_COUNT(living_room)},
        [FORESIM_ROOM_BEDROOM] = {"bedroom", 3.6, 5.6, bedroom, FS_COUNT(bedroom)},
        [FORESIM_ROOM_BATHROOM] = {"bathroom", 2.6, 4.2, bathroom, FS_COUNT(bathroom)},
    };
    return &styles[kind];
}
