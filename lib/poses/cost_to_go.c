#include "poses/cost_to_go.h"

#include <stdlib.h>

#define DIAGONAL 1.41421356F
#define KNIGHT 2.23606798F

/* A gap that the body may not fit is a last resort, or the search would be stuck before it. */
#define DOUBT_FACTOR 128.0F

#define NARROW_FACTOR 2.0F /* Where the body cannot keep its margin. */

enum {
    QUADRANTS = 4,
    BLOCKS_A_STEP = 16,
    UPDATES_A_BLOCK = 3,
    SPARE_ENTRIES = 1024
};

void fs_cost_to_go_lay_out(fs_cost_to_go *field, fs_arena *arena, fs_coarse_map *map,
                           bool leads_away)
{
    field->map = map;
    field->leads_away = leads_away;
    FS_TAKE(arena, field->labels, fs_box_area(map->grid.bounds), 1);
    fs_keyed_heap_lay_out(&field->open, arena, fs_box_area(map->grid.bounds) + SPARE_ENTRIES);
}

void fs_cost_to_go_begin(fs_cost_to_go *field, fs_point toward, const fs_traps *traps)
{
    const fs_coarse_map *map = field->map;
    field->traps = traps;
    field->toward = fs_block_under(&map->grid, toward);
    field->least_rate = (float)(map->terrain->rates.whole.least * (1 << map->grid.shift));
    field->era += 2;
    if (field->era == 0) { /* It has wrapped around, and old marks would count again. */
        memset(field->labels, 0, fs_box_area(map->grid.bounds) * sizeof *field->labels);
        field->era = 2;
    }
    fs_keyed_heap_clear(&field->open);
}

/* The least cost to the block that the search heads for, by the sixteen steps. */
static float least_left(const fs_cost_to_go *field, fs_cell block)
{
    const int32_t x = abs(block.x - field->toward.x);
    const int32_t y = abs(block.y - field->toward.y);
    const float major = (float)fs_max_int(x, y);
    const float minor = (float)fs_min_int(x, y);
    const float shallow = major + (KNIGHT - 2) * minor;
    const float steep = (KNIGHT - DIAGONAL) * major + (2 * DIAGONAL - KNIGHT) * minor;
    return field->least_rate * (shallow > steep ? shallow : steep);
}

static fs_block_label *label_of(const fs_cost_to_go *field, fs_cell block)
{
    return field->labels + fs_index_of_block(&field->map->grid, block);
}

static bool is_settled(const fs_cost_to_go *field, fs_cell block)
{
    return label_of(field, block)->mark == field->era + 1;
}

static inline void offer(fs_cost_to_go *field, fs_cell block, float cost)
{
    fs_block_label *label = label_of(field, block);
    if (label->mark >= field->era && (label->mark > field->era || label->cost <= cost))
        return;
    *label = (fs_block_label){cost, field->era};
    fs_keyed_heap_push(&field->open, cost + least_left(field, block),
                       (uint32_t)block.y << 16 | (uint32_t)block.x);
}

void fs_cost_to_go_add_source(fs_cost_to_go *field, fs_point at)
{
    const fs_coarse_map *map = field->map;
    const fs_cell block = fs_block_under(&map->grid, at);
    const double side = 1 << map->grid.shift;
    const double apart = fs_distance((fs_point){at.x / side, at.y / side}, fs_centre_of(block));
    offer(field, block, field->least_rate * (float)apart);
}

/* A diagonal move, and the two straight ones that it lies between. */
static const struct quadrant {
    uint8_t diagonal, across, along;
} quadrants[QUADRANTS] = {{4, FS_MOVE_RIGHT, FS_MOVE_UP},
                          {5, FS_MOVE_LEFT, FS_MOVE_UP},
                          {6, FS_MOVE_RIGHT, FS_MOVE_DOWN},
                          {7, FS_MOVE_LEFT, FS_MOVE_DOWN}};

static const uint8_t opposite[FS_MAX_MOVES] = {1, 0, 3, 2, 7, 6, 5, 4};

/* A block that a search steps through, if it has no wall near and leads on by `move`. */
static bool is_clear_passage(fs_coarse_map *map, fs_cell block, size_t move)
{
    const fs_coarse_block found = fs_coarse_block_at(map, block);
    return found.room == FS_AMPLE_ROOM && found.sure_exits >> move & 1;
}

/* A body may stand in a doubtful block, beside a wall. The doubt is whether it can pass through. */
static bool is_sure_step(fs_coarse_map *map, fs_coarse_block from, size_t move, fs_cell to)
{
    const uint8_t room = fs_coarse_block_at(map, to).room;
    return room == FS_DOUBTFUL_ROOM ? from.room >= FS_NARROW_ROOM
                                    : room != FS_SPLIT_ROOM && from.sure_exits >> move & 1;
}

/* Slanting steps are only shortcuts, so they are taken only where nothing is in the way. */
static void expand(fs_cost_to_go *field, fs_cell from, float cost)
{
    fs_coarse_map *map = field->map;
    const fs_coarse_block block = fs_coarse_block_at(map, from);
    float rates[FS_MAX_MOVES];
    float steps[FS_MAX_MOVES];
    fs_ground_block_rates(map->ground, from, rates);
    const float side =
        (float)(1 << map->grid.shift) * (block.room == FS_AMPLE_ROOM ? 1 : NARROW_FACTOR);
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        steps[move] = rates[field->leads_away ? move : opposite[move]] * side;

    for (size_t move = 0; move < FS_STRAIGHT_MOVES; move++)
        if (block.exits >> move & 1) {
            const fs_cell to = fs_cell_after(from, move);
            const bool is_sure = cost < steps[move] || is_sure_step(map, block, move, to);
            offer(field, to, cost + steps[move] * (is_sure ? 1 : DOUBT_FACTOR));
        }
    for (const struct quadrant *q = quadrants; q < quadrants + QUADRANTS; q++) {
        if (!(block.sure_exits >> q->across & block.sure_exits >> q->along & 1) ||
            !is_clear_passage(map, fs_cell_after(from, q->across), q->along) ||
            !is_clear_passage(map, fs_cell_after(from, q->along), q->across))
            continue;
        const fs_cell corner = fs_cell_after(from, q->diagonal);
        if (fs_coarse_block_at(map, corner).room < FS_NARROW_ROOM)
            continue;
        offer(field, corner, cost + steps[q->diagonal] * DIAGONAL);
        for (size_t i = 0; i < 2; i++) {
            const size_t on = i ? q->along : q->across;
            if (is_clear_passage(map, corner, on) &&
                fs_coarse_block_at(map, fs_cell_after(corner, on)).room == FS_AMPLE_ROOM)
                offer(field, fs_cell_after(corner, on),
                      cost + (steps[q->diagonal] + steps[on]) * (KNIGHT / 2));
        }
    }
}

static bool is_in_trap(const fs_traps *traps, fs_cell block)
{
    bool is_in = false;
    for (size_t i = 0; i < traps->count; i++)
        is_in |= fs_box_contains(traps->boxes[i], block);
    return is_in;
}

void fs_cost_to_go_advance(fs_cost_to_go *field)
{
    for (size_t done = 0; done < BLOCKS_A_STEP && field->open.count > 0; done++) {
        const uint32_t item = fs_keyed_heap_pop(&field->open).item;
        const fs_cell block = {(int32_t)(item & UINT16_MAX), (int32_t)(item >> 16)};
        fs_block_label *label = label_of(field, block);
        if (label->mark == field->era && !is_in_trap(field->traps, block)) {
            label->mark++;
            expand(field, block, label->cost);
        }
    }
    *field->map->work += (int64_t)BLOCKS_A_STEP * UPDATES_A_BLOCK;
}

bool fs_cost_to_go_knows(const fs_cost_to_go *field, fs_point at)
{
    return field->open.count == 0 || is_settled(field, fs_block_under(&field->map->grid, at));
}

static float cost_of(const fs_cost_to_go *field, fs_cell block)
{
    return fs_box_contains(field->map->grid.bounds, block) &&
                   label_of(field, block)->mark >= field->era
               ? label_of(field, block)->cost
               : INFINITY;
}

/* How far the cost falls along an axis, with the sign of that way. */
static float fall_of(float before, float here, float after)
{
    const float lower = before < after ? before : after;
    return lower >= here ? 0 : before < after ? lower - here : here - lower;
}

/* Linear from the centre of the point's block toward those beside it. */
fs_slope fs_cost_to_go_at(const fs_cost_to_go *field, fs_point at)
{
    const fs_cell own = fs_block_under(&field->map->grid, at);
    if (!is_settled(field, own)) {
        const float front = field->open.count > 0 ? field->open.entries[0].key : INFINITY;
        return (fs_slope){.cost = (double)(front - least_left(field, own))};
    }
    const float here = label_of(field, own)->cost;
    float beside[FS_STRAIGHT_MOVES];
    for (size_t move = 0; move < FS_STRAIGHT_MOVES; move++)
        beside[move] = cost_of(field, fs_cell_after(own, move));
    const float across = fall_of(beside[FS_MOVE_LEFT], here, beside[FS_MOVE_RIGHT]);
    const float along = fall_of(beside[FS_MOVE_UP], here, beside[FS_MOVE_DOWN]);
    const float fall = sqrtf(across * across + along * along);
    if (fall == 0)
        return (fs_slope){.cost = (double)here};

    const double per_side = 1.0 / (1 << field->map->grid.shift);
    const fs_point off = {at.x * per_side - own.x - 0.5, at.y * per_side - own.y - 0.5};
    const float rises[2] = {beside[off.x < 0 ? FS_MOVE_LEFT : FS_MOVE_RIGHT] - here,
                            beside[off.y < 0 ? FS_MOVE_UP : FS_MOVE_DOWN] - here};
    const double cost = (double)here + fabs(off.x) * (double)(rises[0] < fall ? rises[0] : fall) +
                        fabs(off.y) * (double)(rises[1] < fall ? rises[1] : fall);
    return (fs_slope){cost, {(double)(across / fall), (double)(along / fall)}};
}
