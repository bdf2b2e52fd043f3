/*
 * The cells at which a shortest route on even ground may have to turn, as rows and columns of bits.
 *
 * Of equally short routes, take those that make each diagonal move as early as they can. Such a
 * route goes on straight, or from a diagonal to either of its halves, except where an obstacle
 * forces a turn: at a jump point. The tests for one read the graph's moves and not the walls, so
 * they hold for any radius and either rule for corners.
 */
#ifndef FS_TERRAIN_JUMP_POINTS_H
#define FS_TERRAIN_JUMP_POINTS_H

#include "terrain/move_graph.h"

/* What a bit says of its cell. */
typedef enum fs_plane {
    FS_OPEN_PLANE,
    FS_FORWARD_PLANE,  /* It is a jump point on the way right, or down. */
    FS_BACKWARD_PLANE, /* On the way left, or up. */
    FS_CORNER_PLANE,   /* For any of the eight moves. */
    FS_PLANES
} fs_plane;

enum {
    FS_WORD_CELLS = 64
};

/*
 * A diagonal scans one line after another at about the same place, so those words lie together. A
 * word of closed cells stands at each end of a line.
 */
typedef struct fs_bit_lines {
    uint64_t (*words)[FS_PLANES]; /* [words along a line][count] */
    size_t count, length;         /* Of lines; and of each, in words between those two. */

    /* [length][count], forward and backward: 0 where a scan is known to end at a closed cell. */
    uint64_t (*prospects)[2];
} fs_bit_lines;

typedef struct fs_jump_points {
    fs_bit_lines rows, columns; /* With no words if the graph can never be even. */
} fs_jump_points;

void fs_jump_points_lay_out(fs_jump_points *points, fs_arena *arena, fs_box bounds);

/* For a tile whose cells, or those beside it, have been prepared anew. */
void fs_jump_points_mark(const fs_jump_points *points, const fs_move_graph *graph, fs_box tile);

/* The move that is `eighths` of a turn clockwise from another, with row 0 at the top. */
static inline size_t fs_move_turned(size_t move, int eighths)
{
    static const uint8_t angles[FS_MAX_MOVES] = {0, 4, 2, 6, 1, 7, 3, 5};
    static const uint8_t moves[FS_MAX_MOVES] = {0, 4, 2, 6, 1, 7, 3, 5};
    return moves[(angles[move] + FS_MAX_MOVES + eighths) % FS_MAX_MOVES];
}

/*
 * The turns that are forced after `move`, from the exits of the cells `before` and `after` it. A
 * turn is forced on a side where the move could not have been made an eighth further that way.
 */
static inline uint8_t fs_forced_turns(size_t move, uint8_t before, uint8_t after)
{
    uint8_t forced = 0;
    for (int side = -1; side <= 1; side += 2) {
        const uint8_t slight = (uint8_t)(1U << fs_move_turned(move, side));
        const uint8_t square = (uint8_t)(1U << fs_move_turned(move, 2 * side));
        forced |= before & slight ? 0 : move < FS_STRAIGHT_MOVES ? slight | square : square;
    }
    return forced & after;
}

static inline bool fs_jump_points_test(const fs_jump_points *points, fs_plane plane, fs_cell cell)
{
    const size_t word = (size_t)cell.x / FS_WORD_CELLS + 1;
    return points->rows.words[word * points->rows.count + (size_t)cell.y][plane] >>
               (size_t)cell.x % FS_WORD_CELLS &
           1;
}

typedef struct fs_jump {
    int32_t steps; /* To the first cell that is closed or marked. */
    bool is_open;  /* Whether that cell is marked, or the scan gave up there. */
} fs_jump;

static inline uint64_t fs_marks_in(const uint64_t words[FS_PLANES], fs_plane plane)
{
    return plane == FS_OPEN_PLANE ? 0 : words[plane];
}

/* Most scans end at a wall. If this is false, so does the one from a cell along a straight move. */
static inline bool fs_jump_has_prospect(const fs_jump_points *points, fs_cell cell, size_t move)
{
    const bool is_level = move == FS_MOVE_RIGHT || move == FS_MOVE_LEFT;
    const bool is_backward = move == FS_MOVE_LEFT || move == FS_MOVE_UP;
    const fs_bit_lines *lines = is_level ? &points->rows : &points->columns;
    const size_t place = (uint32_t)(is_level ? cell.x : cell.y);
    const size_t line = (uint32_t)(is_level ? cell.y : cell.x);
    return lines->prospects[place / FS_WORD_CELLS * lines->count + line][is_backward] >>
               place % FS_WORD_CELLS &
           1;
}

/*
 * Look from a cell along a straight move for a mark in `plane`, or with FS_OPEN_PLANE for a closed
 * cell alone. It may give up at `most` steps.
 */
static inline __attribute__((always_inline)) fs_jump
fs_jump_from(const fs_jump_points *points, fs_cell cell, size_t move, fs_plane plane, int32_t most)
{
    const bool is_level = move == FS_MOVE_RIGHT || move == FS_MOVE_LEFT;
    const bool is_forward = move == FS_MOVE_RIGHT || move == FS_MOVE_DOWN;
    const fs_bit_lines *lines = is_level ? &points->rows : &points->columns;
    const size_t start = FS_WORD_CELLS + (size_t)(is_level ? cell.x : cell.y);
    const size_t first = is_forward ? start + 1 : start - 1;
    size_t word = first / FS_WORD_CELLS;
    uint64_t(*bits)[FS_PLANES] = lines->words + word * lines->count + (is_level ? cell.y : cell.x);
    const uint64_t ahead = is_forward ? UINT64_MAX << first % FS_WORD_CELLS
                                      : UINT64_MAX >> (FS_WORD_CELLS - 1 - first % FS_WORD_CELLS);
    uint64_t stops = (fs_marks_in(*bits, plane) | ~(*bits)[FS_OPEN_PLANE]) & ahead;
    for (int32_t passed = 0; !stops; passed += FS_WORD_CELLS) {
        if (passed >= most)
            return (fs_jump){most, true};
        word = is_forward ? word + 1 : word - 1;
        bits = is_forward ? bits + lines->count : bits - lines->count;
        stops = fs_marks_in(*bits, plane) | ~(*bits)[FS_OPEN_PLANE];
    }
    const int bit =
        is_forward ? __builtin_ctzll(stops) : FS_WORD_CELLS - 1 - __builtin_clzll(stops);
    const int32_t offset = (int32_t)(word * FS_WORD_CELLS) + bit - (int32_t)start;
    return (fs_jump){is_forward ? offset : -offset, fs_marks_in(*bits, plane) >> bit & 1};
}

#endif
