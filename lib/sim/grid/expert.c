#include "sim/grid/expert.h"

#include <string.h>

void fs_expert_lay_out(fs_expert *expert, fs_arena *arena, size_t area)
{
    FS_TAKE(arena, expert->lengths, area, 1);
    FS_TAKE(arena, expert->best_moves, area, 1);
    FS_TAKE(arena, expert->queues[0], area, 1);
    FS_TAKE(arena, expert->queues[1], area, 1);
}

/*
 * Dijkstra's algorithm without a heap. With one queue for each of the two move lengths, both stay
 * sorted by themselves, and a cell enters each at most once.
 */
void fs_expert_run(fs_expert *expert, const fs_grid *grid, fs_cell goal)
{
    static const uint8_t reverse[FS_MAX_MOVES] = {1, 0, 3, 2, 7, 6, 5, 4};
    uint64_t *lengths = expert->lengths;
    for (size_t i = 0; i < fs_grid_area(grid); i++)
        lengths[i] = FS_NO_ROUTE;
    memset(expert->best_moves, 0, fs_grid_area(grid));

    fs_expert_entry *heads[2] = {expert->queues[0], expert->queues[1]};
    fs_expert_entry *tails[2] = {expert->queues[0], expert->queues[1]};
    lengths[fs_grid_index(grid, goal)] = 0;
    *tails[0]++ = (fs_expert_entry){0, goal};

    while (heads[0] < tails[0] || heads[1] < tails[1]) {
        const bool diagonal_first =
            heads[0] == tails[0] || (heads[1] < tails[1] && heads[1]->length < heads[0]->length);
        const fs_expert_entry nearest = *heads[diagonal_first]++;
        if (nearest.length != lengths[fs_grid_index(grid, nearest.cell)])
            continue;

        for (size_t move = 0; move < grid->moves; move++) {
            if (!fs_grid_allows(grid, nearest.cell, move))
                continue;
            const bool diagonal = move >= FS_STRAIGHT_MOVES;
            const fs_expert_entry next = {
                nearest.length + (diagonal ? FS_DIAGONAL_LENGTH : FS_STRAIGHT_LENGTH),
                fs_cell_after(nearest.cell, move),
            };
            const size_t index = fs_grid_index(grid, next.cell);
            if (next.length < lengths[index]) {
                lengths[index] = next.length;
                expert->best_moves[index] = 0;
                *tails[diagonal]++ = next;
            }
            if (next.length == lengths[index])
                expert->best_moves[index] |= (uint8_t)(1U << reverse[move]);
        }
    }
}

size_t fs_expert_route_cells(const fs_expert *expert, const fs_grid *grid, fs_cell start)
{
    size_t count = 1;
    for (fs_cell cell = start; expert->best_moves[fs_grid_index(grid, cell)]; count++)
        cell = fs_cell_after(cell,
                             (size_t)__builtin_ctz(expert->best_moves[fs_grid_index(grid, cell)]));
    return count;
}
