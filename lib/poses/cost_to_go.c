#include "poses/cost_to_go.h"

#include <stdlib.h>

#define DIAGONAL 1.41421356F
#define KNIGHT 2.23606798F

/* The same steps in another order cost a hair less as often as not, and are not worth an entry. */
#define ROUNDING 1.00001F

/* A gap that the body may not fit is a last resort, or the search would be stuck before it. */
#define DOUBT_FACTOR 128.0F

#define NARROW_FACTOR 2.0F /* Where the body cannot keep its margin. */

enum {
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
    if (label->mark >= field->era && (label->mark > field->era || label->cost <= cost * ROUNDING))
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

static const uint8_t opposite[FS_MAX_MOVES] = {1, 0, 3, 2, 7, 6, 5, 4};

/* A block that is being expanded. */
typedef struct expansion {
    fs_cost_to_go *field;
    fs_cell from;
    const fs_coarse_block *block; /* In the coarse map's array. */
    ptrdiff_t width;
    float cost;
    float steps[FS_MAX_MOVES]; /* What a block's side costs, by the move's direction. */
} expansion;

static inline const fs_coarse_block *block_beside(const expansion *e, int32_t x, int32_t y)
{
    return e->block + y * e->width + x;
}

static inline void offer_beside(const expansion *e, int32_t x, int32_t y, float step)
{
    offer(e->field, (fs_cell){e->from.x + x, e->from.y + y}, e->cost + step);
}

/* A body may stand in a doubtful block, beside a wall. The doubt is whether it can pass through. */
static inline void step_straight(const expansion *e, size_t move)
{
    if (!(e->block->exits >> move & 1))
        return;
    const fs_cell to = fs_cell_after((fs_cell){0, 0}, move);
    const uint8_t room = block_beside(e, to.x, to.y)->room;
    const bool is_source = e->cost < e->steps[move];
    const bool is_sure = room == FS_DOUBTFUL_ROOM
                             ? e->block->room >= FS_NARROW_ROOM
                             : room != FS_SPLIT_ROOM && e->block->sure_exits >> move & 1;
    offer_beside(e, to.x, to.y, e->steps[move] * (is_sure || is_source ? 1 : DOUBT_FACTOR));
}

static inline bool leads_on(const fs_coarse_block *block, size_t move)
{
    return block->room == FS_AMPLE_ROOM && block->sure_exits >> move & 1;
}

static bool is_much_dearer(const expansion *e, int32_t x, int32_t y)
{
    const fs_cost_to_go *field = e->field;
    if (!field->map->terrain->rates.whole.is_uneven)
        return false;
    const size_t move = fs_move_between((fs_cell){0, 0}, (fs_cell){x, y});
    float rates[FS_MAX_MOVES];
    fs_ground_block_rates(field->map->ground, (fs_cell){e->from.x + x, e->from.y + y}, rates);
    const float rate = rates[field->leads_away ? move : opposite[move]];
    return rate * (float)(1 << field->map->grid.shift) > 2 * e->steps[move];
}

/* These steps are only shortcuts, so they are taken only where nothing is in the way. */
static inline void step_aslant(const expansion *e, int32_t x, int32_t y)
{
    const fs_cell here = {0, 0};
    const size_t across = fs_move_between(here, (fs_cell){x, 0});
    const size_t along = fs_move_between(here, (fs_cell){0, y});
    const float diagonal = e->steps[fs_move_between(here, (fs_cell){x, y})];
    if (!(e->block->sure_exits >> across & e->block->sure_exits >> along & 1) ||
        !leads_on(block_beside(e, x, 0), along) || !leads_on(block_beside(e, 0, y), across) ||
        block_beside(e, x, y)->room < FS_NARROW_ROOM)
        return;
    offer_beside(e, x, y, diagonal * DIAGONAL);
    if (is_much_dearer(e, x, y)) /* A knight's step would jump it for nothing. */
        return;
    if (leads_on(block_beside(e, x, y), across) && block_beside(e, 2 * x, y)->room == FS_AMPLE_ROOM)
        offer_beside(e, 2 * x, y, (diagonal + e->steps[across]) * (KNIGHT / 2));
    if (leads_on(block_beside(e, x, y), along) && block_beside(e, x, 2 * y)->room == FS_AMPLE_ROOM)
        offer_beside(e, x, 2 * y, (diagonal + e->steps[along]) * (KNIGHT / 2));
}

static void expand(fs_cost_to_go *field, fs_cell from, float cost)
{
    fs_coarse_map *map = field->map;
    expansion e = {field, from, fs_coarse_map_cover(map, from, 2), map->grid.bounds.right,
                   cost,  {0}};
    float rates[FS_MAX_MOVES];
    fs_ground_block_rates(map->ground, from, rates);
    const float side =
        (float)(1 << map->grid.shift) * (e.block->room == FS_AMPLE_ROOM ? 1 : NARROW_FACTOR);
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        e.steps[move] = rates[field->leads_away ? move : opposite[move]] * side;

    for (size_t move = 0; move < FS_STRAIGHT_MOVES; move++)
        step_straight(&e, move);
    for (int32_t quadrant = 0; quadrant < 4; quadrant++)
        step_aslant(&e, quadrant % 2 ? -1 : 1, quadrant / 2 ? -1 : 1);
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
        const uint32_t item = fs_item_of(fs_keyed_heap_pop(&field->open));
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
        const float front = field->open.count > 0 ? fs_key_of(field->open.entries[0]) : INFINITY;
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
