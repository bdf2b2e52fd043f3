#include "mapper/continuous/travel.h"

#include "base/invariant.h"

/*
 * There are only three costs of a move. Cells that are reached by the same one arrive in order of
 * cost, so three plain queues do the work of a heap, and a cell enters each at most once.
 */
enum {
    STRAIGHT,
    DIAGONAL,
    CROWDED
};

static const uint32_t move_costs[FS_TRAVEL_QUEUES] = {FS_COST_OF_A_CELL, 14, 20};

enum {
    ESCAPE_CELLS = 3 /* A robot that finds itself crowded may cross so many cells to get clear. */
};

void fs_travel_lay_out(fs_travel *travel, fs_arena *arena, size_t cells)
{
    FS_TAKE(arena, travel->costs, cells, 1);
    FS_TAKE(arena, travel->headings, cells, 1);
    FS_TAKE(arena, travel->tails, cells, 1);
    for (size_t i = 0; i < FS_TRAVEL_QUEUES; i++)
        FS_TAKE(arena, travel->queues[i], cells + 1, 1);
    FS_TAKE(arena, travel->route, cells, 1);
}

typedef struct search {
    const fs_travel *travel;
    const fs_occupancy_cell *cells;
    ptrdiff_t steps[FS_OCCUPANCY_HEADINGS];
    fs_travel_entry *heads[FS_TRAVEL_QUEUES], *ends[FS_TRAVEL_QUEUES];
    uint32_t escape_cost;
    uint8_t longest_tail;
} search;

static inline void relax(search *s, fs_travel_entry from, size_t heading, size_t queue,
                         uint8_t tail)
{
    const fs_travel_entry to = {(uint32_t)(from.cell + s->steps[heading]),
                                from.cost + move_costs[queue]};
    if (to.cost >= s->travel->costs[to.cell])
        return;
    s->travel->costs[to.cell] = to.cost;
    s->travel->headings[to.cell] = (uint8_t)heading;
    s->travel->tails[to.cell] = tail;
    *s->ends[queue]++ = to;
}

static void expand(search *s, fs_travel_entry from)
{
    const fs_occupancy_cell *cell = &s->cells[from.cell];
    const uint8_t tail = s->travel->tails[from.cell];
    const bool can_drive_on = tail == 0 || from.cost <= s->escape_cost;
    unsigned open = 0;
    for (size_t heading = 0; heading < FS_OCCUPANCY_HEADINGS; heading += 2) {
        const fs_occupancy_cell *next = cell + s->steps[heading];
        if (!(next->bits & FS_OPEN))
            continue;
        open |= 1U << heading;
        if (!fs_is_clear(next)) {
            if (tail < s->longest_tail)
                relax(s, from, heading, CROWDED, (uint8_t)(tail + 1));
        } else if (can_drive_on) {
            relax(s, from, heading, STRAIGHT, 0);
        }
    }
    /* A diagonal needs the cells on both of its sides to be open. */
    open |= open << FS_OCCUPANCY_HEADINGS;
    for (size_t heading = 1; can_drive_on && heading < FS_OCCUPANCY_HEADINGS; heading += 2)
        if ((open >> (heading - 1) & 5) == 5 && fs_is_clear(cell + s->steps[heading]))
            relax(s, from, heading, DIAGONAL, 0);
}

/* Take the cheapest entry. Returns false if all the queues are empty. */
static bool take(search *s, fs_travel_entry *entry)
{
    size_t best = 0;
    uint32_t least = FS_NOT_REACHED;
    for (size_t i = 0; i < FS_TRAVEL_QUEUES; i++) {
        const uint32_t cost = s->heads[i] < s->ends[i] ? s->heads[i]->cost : FS_NOT_REACHED;
        best = cost < least ? i : best;
        least = cost < least ? cost : least;
    }
    if (least != FS_NOT_REACHED)
        *entry = *s->heads[best]++;
    return least != FS_NOT_REACHED;
}

void fs_travel_solve(const fs_travel *travel, const fs_occupancy_grid *grid)
{
    const fs_box known = grid->state->known;
    for (int32_t y = known.top; y < known.bottom; y++)
        memset(travel->costs + fs_occupancy_index(grid, (fs_cell){known.left, y}), UINT8_MAX,
               fs_box_width(known) * sizeof *travel->costs);

    const uint32_t start = (uint32_t)fs_occupancy_index(grid, fs_occupancy_here(grid));
    const uint32_t escape_cells = ESCAPE_CELLS + (uint32_t)(grid->shape->radius / 2);
    search s = {
        .travel = travel,
        .cells = grid->cells,
        .escape_cost = fs_is_clear(&grid->cells[start]) ? 0 : escape_cells * move_costs[CROWDED],
        .longest_tail = (uint8_t)(1.5 * grid->shape->radius + grid->shape->block),
    };
    for (size_t heading = 0; heading < FS_OCCUPANCY_HEADINGS; heading++)
        s.steps[heading] = fs_occupancy_step(grid, heading);
    for (size_t i = 0; i < FS_TRAVEL_QUEUES; i++)
        s.heads[i] = s.ends[i] = travel->queues[i];

    fs_travel_entry entry = {start, 0};
    travel->costs[start] = 0;
    travel->tails[start] = 0;
    do {
        if (entry.cost == travel->costs[entry.cell])
            expand(&s, entry);
    } while (take(&s, &entry));
}

static uint32_t cell_before(const fs_travel *travel, const fs_occupancy_grid *grid, uint32_t cell)
{
    return (uint32_t)(cell - fs_occupancy_step(grid, travel->headings[cell]));
}

void fs_travel_trace(fs_travel *travel, const fs_occupancy_grid *grid, uint32_t goal)
{
    FS_ASSERT(travel->costs[goal] != FS_NOT_REACHED);
    while (travel->tails[goal] > 0)
        goal = cell_before(travel, grid, goal);
    size_t length = 1;
    for (uint32_t cell = goal; travel->costs[cell] > 0; cell = cell_before(travel, grid, cell))
        length++;
    travel->route_length = length;
    travel->passed = 0;
    travel->route[--length] = goal;
    for (; length > 0; length--)
        travel->route[length - 1] = cell_before(travel, grid, travel->route[length]);
}
