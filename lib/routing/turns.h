/* A route as the cells where it begins, turns and ends. Between two of them it repeats one move. */
#ifndef FS_ROUTING_TURNS_H
#define FS_ROUTING_TURNS_H

#include "geometry/box.h"

#include <stdlib.h>

/* A cell in half the room. */
typedef struct fs_waypoint {
    uint16_t x, y;
} fs_waypoint;

typedef struct fs_turns {
    fs_waypoint *cells;
    size_t count, capacity;
    fs_cell step; /* Of the last move, or 0. */
} fs_turns;

static inline fs_waypoint fs_waypoint_of(fs_cell cell)
{
    return (fs_waypoint){(uint16_t)cell.x, (uint16_t)cell.y};
}

static inline fs_cell fs_cell_at(fs_waypoint waypoint)
{
    return (fs_cell){waypoint.x, waypoint.y};
}

/* The moves of a shortest way over open ground. */
typedef struct fs_octile {
    int32_t straights, diagonals;
} fs_octile;

static inline fs_octile fs_octile_between(fs_cell a, fs_cell b)
{
    const int32_t across = abs(a.x - b.x);
    const int32_t down = abs(a.y - b.y);
    return (fs_octile){abs(across - down), fs_min_int(across, down)};
}

static inline float fs_octile_length(fs_cell a, fs_cell b)
{
    const fs_octile moves = fs_octile_between(a, b);
    return (float)moves.straights +
           (float)moves.diagonals * (float)fs_move_length(FS_MAX_MOVES - 1);
}

static inline void fs_turns_begin(fs_turns *turns, fs_cell start)
{
    turns->cells[0] = fs_waypoint_of(start);
    turns->count = 1;
    turns->step = (fs_cell){0, 0};
}

static inline fs_cell fs_turns_last(const fs_turns *turns)
{
    return fs_cell_at(turns->cells[turns->count - 1]);
}

static inline void fs_turns_add_leg(fs_turns *turns, fs_cell from, fs_cell to)
{
    const fs_cell step = fs_step_toward(from, to);
    turns->count += (step.x != turns->step.x) | (step.y != turns->step.y);
    turns->cells[turns->count - 1] = fs_waypoint_of(to);
    turns->step = step;
}

/* Go on to `to`, diagonally and then straight. The caller sees to room for two more cells. */
static inline void fs_turns_add(fs_turns *turns, fs_cell to)
{
    fs_cell from = fs_turns_last(turns);
    const fs_octile moves = fs_octile_between(from, to);
    if ((moves.diagonals > 0) & (moves.straights > 0)) {
        const fs_cell step = fs_step_toward(from, to);
        const fs_cell bend = {from.x + moves.diagonals * step.x, from.y + moves.diagonals * step.y};
        fs_turns_add_leg(turns, from, bend);
        from = bend;
    }
    if (moves.diagonals + moves.straights > 0)
        fs_turns_add_leg(turns, from, to);
}

/* The moves of the whole route. */
static inline fs_octile fs_turns_moves(const fs_turns *turns)
{
    fs_octile sum = {0, 0};
    for (size_t i = 1; i < turns->count; i++) {
        const fs_octile leg =
            fs_octile_between(fs_cell_at(turns->cells[i - 1]), fs_cell_at(turns->cells[i]));
        sum.straights += leg.straights;
        sum.diagonals += leg.diagonals;
    }
    return sum;
}

/* On even ground. It is the sum that a search would make, of lengths that are floats. */
static inline double fs_cost_of_moves(fs_octile moves)
{
    return moves.straights + moves.diagonals * (double)fs_move_length(FS_MAX_MOVES - 1);
}

#endif
