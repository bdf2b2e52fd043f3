#include "sim/rooms/house_plan.h"

#include <math.h>

#define HEAD_HEIGHT 1.8 /* Metres; what hangs higher is in no one's way. */
#define OUTER_BAND 0.7  /* Metres. */

/* In cells. A house that is lived in leaves a robot as much room in doorways as elsewhere. */
#define CLEARANCE 0.5
#define LIVED_IN_CLEARANCE 0.8

enum {
    TRIES = 300,
    GOOD_ENOUGH = 16, /* Cells of passage, on both sides of a door together. */
    COST_OF_REMOVAL = 40,
    NO_DOOR = 1 << 20
};

/* What it costs to enter a kind of room from each kind: kitchen, living room, bedroom, bathroom. */
static const int32_t oddness[FORESIM_ROOM_HOUSE][FORESIM_ROOM_HOUSE] = {
    [FORESIM_ROOM_KITCHEN] = {0, 0, 100, 400},
    [FORESIM_ROOM_LIVING_ROOM] = {0, 0, 100, 400},
    [FORESIM_ROOM_BEDROOM] = {30, 0, 60, 400},
    [FORESIM_ROOM_BATHROOM] = {100, 10, 0, 400},
};

void fs_room_to_house(const fs_placed_room *placed, double unit, double *x, double *z)
{
    for (uint32_t turn = 0; turn < placed->turns; turn++) {
        const double old_x = *x;
        *x = *z;
        *z = -old_x;
    }
    *x += placed->shift[0] / unit;
    *z += placed->shift[1] / unit;
}

static double cells_per_metre(const fs_placed_room *placed)
{
    return 1 / placed->room->contents.grid_step;
}

/* The bounds, in the house's cells, of the line between two of the room's points. */
static void bounds_of(const fs_placed_room *placed, const double ends[4], double low[2],
                      double high[2])
{
    double moved[4] = {ends[0], ends[1], ends[2], ends[3]};
    for (size_t i = 0; i < 4; i += 2)
        fs_room_to_house(placed, cells_per_metre(placed), &moved[i], &moved[i + 1]);
    for (size_t axis = 0; axis < 2; axis++) {
        low[axis] = fmin(moved[axis], moved[axis + 2]) * cells_per_metre(placed);
        high[axis] = fmax(moved[axis], moved[axis + 2]) * cells_per_metre(placed);
    }
}

/* Around the room's outline, and clear of its cells. A generated house keeps its rooms' own. */
static void place_walls(const fs_house_plan *plan, fs_placed_room *placed)
{
    const double *first = plan->lived_in ? placed->room->walls : placed->room->outline[0];
    const double *second = plan->lived_in ? placed->room->walls + 4 : placed->room->outline[1];
    double low[2];
    double high[2];
    bounds_of(placed, (double[4]){first[0], first[1], second[2], second[3]}, low, high);
    for (size_t axis = 0; axis < 2; axis++) {
        placed->walls.low[axis] = (int32_t)floor(low[axis] + 1e-6);
        placed->walls.high[axis] = (int32_t)ceil(high[axis] - 1e-6);
    }
}

bool fs_placed_room_is_outer_wall(const fs_placed_room *placed, size_t index)
{
    double low[2];
    double high[2];
    bounds_of(placed, placed->room->walls + 4 * index, low, high);
    const double band = OUTER_BAND * cells_per_metre(placed);
    return high[0] < placed->walls.low[0] + band || low[0] > placed->walls.high[0] - band ||
           high[1] < placed->walls.low[1] + band || low[1] > placed->walls.high[1] - band;
}

bool fs_placed_room_is_in_the_way(const fs_placed_room *placed, const fs_rectangle *passage,
                                  size_t index, bool is_wall)
{
    double low[2];
    double high[2];
    if (is_wall) {
        bounds_of(placed, placed->room->walls + 4 * index, low, high);
    } else {
        const double *box = placed->room->object_boxes + 6 * index;
        const double *size = box + FS_AXES;
        if (box[FS_Y] - size[FS_Y] / 2 > HEAD_HEIGHT)
            return false;
        bounds_of(placed,
                  (double[4]){box[FS_X] - size[FS_X] / 2, box[FS_Z] - size[FS_Z] / 2,
                              box[FS_X] + size[FS_X] / 2, box[FS_Z] + size[FS_Z] / 2},
                  low, high);
    }
    const double margin = placed->clearance;
    return high[0] > passage->low[0] - margin && low[0] < passage->high[0] + margin &&
           high[1] > passage->low[1] - margin && low[1] < passage->high[1] + margin;
}

static bool is_walkable(const fs_placed_room *placed, const int32_t cell[2])
{
    const fs_placed_room back = {.turns = (FS_SIDES - placed->turns) % FS_SIDES};
    double i = cell[0] - placed->shift[0];
    double j = cell[1] - placed->shift[1];
    fs_room_to_house(&back, 1, &i, &j);
    return fs_room_cell(placed->room, (int64_t)i, (int64_t)j) != FS_NO_ROOM_CELL;
}

/* The axis that a side faces along, and whether toward its high end. */
static size_t axis_of(size_t side)
{
    return 1 - side % 2;
}

static bool faces_up(size_t side)
{
    return side < 2;
}

/* A door at a random place in a side: its passage, and what that costs. */
static int32_t propose_door(const fs_placed_room *placed, size_t side, fs_random *random,
                            fs_rectangle *passage)
{
    const size_t across = axis_of(side);
    const size_t along = 1 - across;
    const fs_rectangle *walls = &placed->walls;
    const int32_t margin = FS_DOOR_HALF_WIDTH + 1;
    const int32_t places = walls->high[along] - walls->low[along] - 2 * margin + 1;
    if (places <= 0)
        return NO_DOOR;
    int32_t cell[2];
    cell[along] = walls->low[along] + margin + (int32_t)fs_random_below(random, (size_t)places);
    cell[across] = faces_up(side) ? walls->high[across] : walls->low[across];
    *passage = (fs_rectangle){{cell[0], cell[1]}, {cell[0], cell[1]}};
    passage->low[along] -= FS_DOOR_HALF_WIDTH;
    passage->high[along] += FS_DOOR_HALF_WIDTH;

    int32_t cost = 0;
    for (; !is_walkable(placed, cell); cell[across] += faces_up(side) ? -1 : 1, cost++) {
        if (cost > walls->high[across] - walls->low[across])
            return NO_DOOR;
        (faces_up(side) ? passage->low : passage->high)[across] = cell[across];
    }
    const foresim_room_contents *contents = &placed->room->contents;
    for (size_t i = 0; i < contents->object_count; i++)
        cost += COST_OF_REMOVAL * fs_placed_room_is_in_the_way(placed, passage, i, false);
    for (size_t i = 0; i < contents->wall_count; i++)
        cost += COST_OF_REMOVAL * (!fs_placed_room_is_outer_wall(placed, i) &&
                                   fs_placed_room_is_in_the_way(placed, passage, i, true));
    return cost;
}

static void shift_rectangle(fs_rectangle *r, size_t axis, int32_t shift)
{
    r->low[axis] += shift;
    r->high[axis] += shift;
}

/* Rooms may share a wall. */
static bool overlaps_any(const fs_house_plan *plan, const fs_rectangle *r)
{
    bool overlaps = false;
    for (const fs_placed_room *placed = plan->rooms; placed < plan->rooms + plan->count; placed++)
        overlaps |= r->low[0] < placed->walls.high[0] && r->high[0] > placed->walls.low[0] &&
                    r->low[1] < placed->walls.high[1] && r->high[1] > placed->walls.low[1];
    return overlaps;
}

typedef struct joint {
    fs_placed_room placed;
    size_t neighbour;
    fs_rectangle neighbours_passage;
    int32_t cost;
} joint;

static fs_placed_room unplaced(const fs_house_plan *plan, const foresim_room *room)
{
    return (fs_placed_room){.room = room,
                            .clearance = plan->lived_in ? LIVED_IN_CLEARANCE : CLEARANCE};
}

static joint propose_joint(const fs_house_plan *plan, const foresim_room *room, fs_random *random)
{
    joint j = {.placed = unplaced(plan, room)};
    j.placed.turns = (uint32_t)fs_random_below(random, FS_SIDES);
    j.placed.passage_count = 1;
    j.neighbour = fs_random_below(random, plan->count);
    const size_t side = fs_random_below(random, FS_SIDES);
    fs_rectangle *own = j.placed.passages;
    place_walls(plan, &j.placed);
    j.cost = propose_door(&plan->rooms[j.neighbour], side, random, &j.neighbours_passage) +
             propose_door(&j.placed, (side + 2) % FS_SIDES, random, own);
    if (plan->lived_in)
        j.cost += oddness[room->contents.kind][plan->rooms[j.neighbour].room->contents.kind];

    const fs_rectangle *other = &j.neighbours_passage;
    for (size_t axis = 0; axis < 2; axis++) {
        int32_t shift = other->low[axis] - own->low[axis];
        if (axis == axis_of(side))
            shift = faces_up(side) ? other->high[axis] - own->low[axis]
                                   : other->low[axis] - own->high[axis];
        j.placed.shift[axis] = shift;
        shift_rectangle(own, axis, shift);
        shift_rectangle(&j.placed.walls, axis, shift);
    }
    if (overlaps_any(plan, &j.placed.walls))
        j.cost = NO_DOOR;
    return j;
}

bool fs_house_plan_add(fs_house_plan *plan, const foresim_room *room, fs_random *random)
{
    if (plan->count == 0) {
        plan->rooms[plan->count++] = unplaced(plan, room);
        place_walls(plan, plan->rooms);
        return true;
    }
    joint best = {.cost = NO_DOOR};
    for (int tries = 0; tries < TRIES && best.cost > GOOD_ENOUGH; tries++) {
        const joint j = propose_joint(plan, room, random);
        best = j.cost < best.cost ? j : best;
    }
    if (best.cost >= NO_DOOR)
        return false;
    fs_placed_room *neighbour = &plan->rooms[best.neighbour];
    neighbour->passages[neighbour->passage_count++] = best.neighbours_passage;
    plan->rooms[plan->count++] = best.placed;
    return true;
}
