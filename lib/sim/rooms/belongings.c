#include "sim/rooms/belongings.h"

#include <foresim/env.h>

enum {
    KITCHEN = FORESIM_ROOM_KITCHEN,
    LIVING = FORESIM_ROOM_LIVING_ROOM,
    BEDROOM = FORESIM_ROOM_BEDROOM,
    BATHROOM = FORESIM_ROOM_BATHROOM
};

/* The columns are the fields of fs_belonging: type, width, height, depth, haunts. */
/* clang-format off */
static const fs_belonging belongings[FS_BELONGING_TYPES] = {
    {"Apple", 0.08, 0.08, 0.08,
     {{KITCHEN, "CounterTop", 0.5}, {KITCHEN, "DiningTable", 0.5}, {LIVING, "DiningTable", 0.2}}},
    {"Banana", 0.19, 0.04, 0.09, {{KITCHEN, "CounterTop", 0.4}, {KITCHEN, "DiningTable", 0.4}}},
    {"Bread", 0.27, 0.12, 0.13, {{KITCHEN, "Toaster", 0.6}, {KITCHEN, "DiningTable", 0.25}}},
    {"Egg", 0.06, 0.045, 0.045, {{KITCHEN, "CounterTop", 0.45}}},
    {"Tomato", 0.07, 0.06, 0.07, {{KITCHEN, "CounterTop", 0.5}, {KITCHEN, "Sink", 0.2}}},
    {"Fork", 0.19, 0.02, 0.03,
     {{KITCHEN, "CounterTop", 0.5}, {KITCHEN, "DiningTable", 0.7}, {LIVING, "DiningTable", 0.3}}},
    {"Knife", 0.28, 0.02, 0.04, {{KITCHEN, "CounterTop", 0.8}, {KITCHEN, "DiningTable", 0.2}}},
    {"Spoon", 0.17, 0.02, 0.04,
     {{KITCHEN, "CounterTop", 0.5}, {KITCHEN, "DiningTable", 0.6}, {LIVING, "DiningTable", 0.2}}},
    {"Spatula", 0.29, 0.03, 0.08, {{KITCHEN, "Stove", 0.4}, {KITCHEN, "CounterTop", 0.3}}},
    {"SaltShaker", 0.05, 0.1, 0.05,
     {{KITCHEN, "CounterTop", 0.4}, {KITCHEN, "DiningTable", 0.7}, {LIVING, "DiningTable", 0.3}}},
    {"Mug", 0.12, 0.1, 0.09,
     {{KITCHEN, "CoffeeMachine", 0.7}, {KITCHEN, "DiningTable", 0.3}, {LIVING, "CoffeeTable", 0.2},
      {BEDROOM, "Desk", 0.2}}},
    {"WineBottle", 0.08, 0.3, 0.08,
     {{KITCHEN, "CounterTop", 0.25}, {KITCHEN, "DiningTable", 0.2}, {LIVING, "DiningTable", 0.3}}},
    {"DishSponge", 0.11, 0.04, 0.07, {{KITCHEN, "Sink", 0.85}}},
    {"Toothbrush", 0.18, 0.02, 0.02, {{BATHROOM, "Sink", 0.9}}},
    {"Toothpaste", 0.16, 0.04, 0.04, {{BATHROOM, "Sink", 0.8}}},
    {"Razor", 0.14, 0.02, 0.04, {{BATHROOM, "Sink", 0.4}, {BATHROOM, "Bathtub", 0.2}}},
    {"SoapBar", 0.09, 0.03, 0.06,
     {{BATHROOM, "Sink", 0.6}, {BATHROOM, "Bathtub", 0.5}, {KITCHEN, "Sink", 0.1}}},
    {"Shampoo", 0.07, 0.2, 0.05, {{BATHROOM, "Bathtub", 0.9}, {BATHROOM, "CounterTop", 0.2}}},
    {"RubberDuck", 0.09, 0.08, 0.07, {{BATHROOM, "Bathtub", 0.5}}},
    {"ToiletPaper", 0.11, 0.1, 0.11, {{BATHROOM, "Toilet", 0.9}, {BATHROOM, "CounterTop", 0.15}}},
    {"HairDryer", 0.24, 0.09, 0.2, {{BATHROOM, "CounterTop", 0.35}, {BEDROOM, "Dresser", 0.25}}},
    {"Comb", 0.17, 0.01, 0.04, {{BATHROOM, "CounterTop", 0.4}, {BEDROOM, "Dresser", 0.4}}},
    {"PillBottle", 0.04, 0.08, 0.04, {{BATHROOM, "CounterTop", 0.3}, {BEDROOM, "SideTable", 0.2}}},
    {"Pen", 0.14, 0.01, 0.015, {{BEDROOM, "Desk", 0.75}, {LIVING, "CoffeeTable", 0.15}}},
    {"Notebook", 0.21, 0.015, 0.15, {{BEDROOM, "Desk", 0.55}, {LIVING, "DiningTable", 0.1}}},
    {"Stapler", 0.15, 0.06, 0.04, {{BEDROOM, "Desk", 0.35}}},
    {"Scissors", 0.18, 0.015, 0.07, {{BEDROOM, "Desk", 0.3}, {KITCHEN, "CounterTop", 0.1}}},
    {"Headphones", 0.18, 0.08, 0.17, {{BEDROOM, "Laptop", 0.35}, {LIVING, "Sofa", 0.1}}},
    {"Glasses", 0.14, 0.04, 0.05,
     {{BEDROOM, "SideTable", 0.35}, {LIVING, "CoffeeTable", 0.15}, {BEDROOM, "Desk", 0.1}}},
    {"Watch", 0.09, 0.015, 0.04, {{BEDROOM, "SideTable", 0.35}, {BEDROOM, "Dresser", 0.3}}},
    {"Perfume", 0.05, 0.11, 0.04, {{BEDROOM, "Dresser", 0.55}, {BATHROOM, "CounterTop", 0.15}}},
    {"Pillow", 0.55, 0.14, 0.38, {{BEDROOM, "Bed", 0.95}, {LIVING, "Sofa", 0.5}}},
    {"TeddyBear", 0.24, 0.28, 0.2, {{BEDROOM, "Bed", 0.35}, {LIVING, "Sofa", 0.05}}},
    {"KeyChain", 0.09, 0.015, 0.05,
     {{LIVING, "SideTable", 0.7}, {BEDROOM, "Dresser", 0.15}, {KITCHEN, "CounterTop", 0.1}}},
    {"Wallet", 0.11, 0.02, 0.09,
     {{LIVING, "SideTable", 0.4}, {BEDROOM, "Dresser", 0.25}, {BEDROOM, "SideTable", 0.1}}},
    {"Newspaper", 0.29, 0.01, 0.22,
     {{LIVING, "CoffeeTable", 0.45}, {LIVING, "Sofa", 0.2}, {KITCHEN, "DiningTable", 0.15}}},
    {"GameController", 0.15, 0.06, 0.1, {{LIVING, "TVStand", 0.4}, {LIVING, "Sofa", 0.25}}},
    {"Coaster", 0.1, 0.01, 0.1, {{LIVING, "CoffeeTable", 0.55}, {LIVING, "SideTable", 0.2}}},
    {"Candle", 0.07, 0.12, 0.07,
     {{LIVING, "CoffeeTable", 0.3}, {LIVING, "DiningTable", 0.4}, {BATHROOM, "Bathtub", 0.15}}},
    {"Vase", 0.13, 0.28, 0.13,
     {{LIVING, "SideTable", 0.4}, {LIVING, "DiningTable", 0.4}, {BEDROOM, "Dresser", 0.15}}},
};
/* clang-format on */

const fs_belonging *fs_belonging_at(size_t index)
{
    return &belongings[index];
}
