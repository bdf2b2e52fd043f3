#include "env/furnishing.h"

#include "base/size.h"

#include <foresim/env.h>

/* Columns: type, placement, near, fewest, most, width, height, depth, elevation, movable, surface */

static const fs_furnishing kitchen[] = {
    {"CounterTop", FS_AGAINST_WALL, NULL, 2, 3, 2.0, 0.9, 0.62, 0, false, true},
    {"Fridge", FS_AGAINST_WALL, NULL, 1, 1, 0.9, 1.85, 0.75, 0, false, false},
    {"Stove", FS_AGAINST_WALL, NULL, 1, 1, 0.8, 0.9, 0.65, 0, false, false},
    {"DiningTable", FS_FREE_STANDING, NULL, 0, 1, 1.3, 0.76, 0.85, 0, false, true},
    {"Chair", FS_BESIDE, "DiningTable", 1, 4, 0.48, 0.92, 0.48, 0, false, false},
    {"GarbageCan", FS_AGAINST_WALL, NULL, 1, 1, 0.36, 0.58, 0.33, 0, false, false},
    {"LightSwitch", FS_ON_WALL, NULL, 1, 1, 0.1, 0.14, 0.03, 1.28, false, false},
    {"Cabinet", FS_ON_WALL, NULL, 2, 5, 0.8, 0.7, 0.33, 1.6, false, false},
    {"StoveBurner", FS_ON_TOP, "Stove", 2, 4, 0.2, 0.03, 0.2, 0, false, false},
    {"Sink", FS_ON_TOP, "CounterTop", 1, 1, 0.6, 0.08, 0.42, 0, false, false},
    {"Microwave", FS_ON_TOP, "CounterTop", 1, 1, 0.55, 0.33, 0.4, 0, false, false},
    {"CoffeeMachine", FS_ON_TOP, "CounterTop", 1, 1, 0.3, 0.38, 0.36, 0, false, false},
    {"Toaster", FS_ON_TOP, "CounterTop", 1, 1, 0.32, 0.21, 0.2, 0, false, false},
    {"Pot", FS_ON_TOP, NULL, 1, 1, 0.34, 0.16, 0.26, 0, true, false},
    {"Pan", FS_ON_TOP, NULL, 1, 1, 0.42, 0.05, 0.26, 0, true, false},
    {"Kettle", FS_ON_TOP, NULL, 0, 1, 0.22, 0.2, 0.17, 0, true, false},
    {"Bowl", FS_ON_TOP, NULL, 1, 1, 0.2, 0.09, 0.2, 0, true, false},
    {"Plate", FS_ON_TOP, NULL, 1, 2, 0.23, 0.02, 0.23, 0, true, false},
};

static const fs_furnishing living_room[] = {
    {"Sofa", FS_AGAINST_WALL, NULL, 1, 2, 2.2, 0.85, 0.95, 0, false, true},
    {"TVStand", FS_AGAINST_WALL, NULL, 1, 1, 1.5, 0.6, 0.48, 0, false, false},
    {"CoffeeTable", FS_FREE_STANDING, NULL, 1, 1, 1.15, 0.43, 0.65, 0, false, true},
    {"DiningTable", FS_FREE_STANDING, NULL, 0, 1, 1.6, 0.75, 0.9, 0, false, true},
    {"Chair", FS_BESIDE, "DiningTable", 2, 5, 0.5, 0.95, 0.5, 0, false, false},
    {"ArmChair", FS_BESIDE, "CoffeeTable", 0, 2, 0.85, 0.88, 0.85, 0, false, false},
    {"ShelvingUnit", FS_AGAINST_WALL, NULL, 0, 2, 0.9, 1.9, 0.36, 0, false, false},
    {"SideTable", FS_AGAINST_WALL, NULL, 1, 3, 0.58, 0.62, 0.5, 0, false, true},
    {"FloorLamp", FS_AGAINST_WALL, NULL, 1, 1, 0.45, 1.8, 0.45, 0, false, false},
    {"HousePlant", FS_AGAINST_WALL, NULL, 0, 2, 0.42, 1.0, 0.42, 0, false, false},
    {"GarbageCan", FS_AGAINST_WALL, NULL, 1, 1, 0.35, 0.52, 0.33, 0, false, false},
    {"LightSwitch", FS_ON_WALL, NULL, 1, 1, 0.1, 0.14, 0.03, 1.25, false, false},
    {"Television", FS_ON_TOP, "TVStand", 1, 1, 1.1, 0.75, 0.2, 0, false, false},
    {"DeskLamp", FS_ON_TOP, "SideTable", 0, 1, 0.28, 0.48, 0.28, 0, false, false},
    {"Laptop", FS_ON_TOP, NULL, 1, 1, 0.38, 0.26, 0.32, 0, true, false},
    {"RemoteControl", FS_ON_TOP, NULL, 1, 1, 0.2, 0.03, 0.08, 0, true, false},
    {"Book", FS_ON_TOP, NULL, 0, 1, 0.28, 0.04, 0.22, 0, true, false},
    {"CellPhone", FS_ON_TOP, NULL, 0, 1, 0.16, 0.01, 0.09, 0, true, false},
};

static const fs_furnishing bedroom[] = {
    {"Bed", FS_AGAINST_WALL, NULL, 1, 1, 1.5, 0.65, 2.05, 0, false, true},
    {"Desk", FS_AGAINST_WALL, NULL, 1, 1, 1.4, 0.76, 0.65, 0, false, true},
    {"Chair", FS_BESIDE, "Desk", 1, 1, 0.52, 0.9, 0.52, 0, false, false},
    {"SideTable", FS_BESIDE, "Bed", 1, 2, 0.48, 0.62, 0.45, 0, false, true},
    {"Dresser", FS_AGAINST_WALL, NULL, 0, 1, 1.3, 1.0, 0.48, 0, false, true},
    {"Wardrobe", FS_AGAINST_WALL, NULL, 0, 1, 1.1, 2.0, 0.58, 0, false, false},
    {"GarbageCan", FS_AGAINST_WALL, NULL, 1, 1, 0.32, 0.4, 0.3, 0, false, false},
    {"LightSwitch", FS_ON_WALL, NULL, 1, 1, 0.1, 0.14, 0.03, 1.25, false, false},
    {"DeskLamp", FS_ON_TOP, "Desk", 1, 1, 0.26, 0.42, 0.26, 0, false, false},
    {"AlarmClock", FS_ON_TOP, "SideTable", 1, 1, 0.22, 0.15, 0.12, 0, true, false},
    {"Laptop", FS_ON_TOP, NULL, 1, 1, 0.38, 0.26, 0.32, 0, true, false},
    {"Book", FS_ON_TOP, NULL, 1, 2, 0.28, 0.04, 0.22, 0, true, false},
    {"CellPhone", FS_ON_TOP, NULL, 1, 1, 0.16, 0.01, 0.09, 0, true, false},
};

static const fs_furnishing bathroom[] = {
    {"CounterTop", FS_AGAINST_WALL, NULL, 1, 1, 1.3, 0.86, 0.56, 0, false, true},
    {"Bathtub", FS_AGAINST_WALL, NULL, 0, 1, 1.7, 0.58, 0.78, 0, false, false},
    {"Toilet", FS_AGAINST_WALL, NULL, 1, 1, 0.48, 0.9, 0.75, 0, false, false},
    {"GarbageCan", FS_AGAINST_WALL, NULL, 1, 1, 0.3, 0.45, 0.3, 0, false, false},
    {"LightSwitch", FS_ON_WALL, NULL, 1, 1, 0.1, 0.14, 0.03, 1.3, false, false},
    {"Towel", FS_ON_WALL, NULL, 1, 2, 0.42, 0.6, 0.08, 0.9, false, false},
    {"Sink", FS_ON_TOP, "CounterTop", 1, 2, 0.5, 0.12, 0.38, 0, false, false},
    {"SoapBottle", FS_ON_TOP, NULL, 1, 1, 0.08, 0.2, 0.08, 0, true, false},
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
