#include "terrain/jump_points.h"

#include "geometry/bits.h"

/* A cell's marks in one byte. The four straight moves come first, each at its own bit. */
enum {
    OPEN_BIT = FS_STRAIGHT_MOVES,
    CORNER_BIT
};

static const unsigned bits_of_rows[FS_PLANES] = {OPEN_BIT, FS_MOVE_RIGHT, FS_MOVE_LEFT, CORNER_BIT};
static const unsigned bits_of_columns[FS_PLANES] = {OPEN_BIT, FS_MOVE_DOWN, FS_MOVE_UP, CORNER_BIT};

static void lay_out_lines(fs_bit_lines *lines, fs_arena *arena, size_t count, size_t length)
{
    lines->count = count;
    FS_TAKE(arena, lines->words, fs_round_up(length, FS_WORD_CELLS) / FS_WORD_CELLS + 2, count);
}

void fs_jump_points_lay_out(fs_jump_points *points, fs_arena *arena, fs_box bounds)
{
    lay_out_lines(&points->rows, arena, fs_box_height(bounds), fs_box_width(bounds));
    lay_out_lines(&points->columns, arena, fs_box_width(bounds), fs_box_height(bounds));
}

static void mark_row(const fs_move_graph *graph, size_t first, size_t width,
                     uint8_t *restrict marks)
{
    const uint8_t *zones = graph->zones + first;
    const uint8_t *arrivals = graph->arrivals + first;
    const uint8_t *exits = graph->exits + first;
#pragma GCC unroll 8
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const uint8_t *before = exits - graph->steps[move];
        const uint8_t bit = (uint8_t)(1U << move);
        const uint8_t mark = (move < FS_STRAIGHT_MOVES ? bit : 0) | 1U << CORNER_BIT;
        for (size_t x = 0; x < width; x++) {
            const int is_forced =
                (fs_forced_turns(move, before[x], exits[x]) != 0) & ((arrivals[x] & bit) != 0);
            marks[x] |= mark & (uint8_t)-is_forced;
        }
    }
    for (size_t x = 0; x < width; x++)
        marks[x] = zones[x] == FS_OPEN_ZONE ? marks[x] | 1U << OPEN_BIT : 0;
}

static void write_lines(const fs_bit_lines *lines, uint8_t marks[FS_TILE][FS_TILE],
                        const unsigned bits[FS_PLANES], int32_t first_line, size_t count,
                        int32_t first_cell)
{
    uint64_t(*words)[FS_PLANES] =
        lines->words + ((size_t)first_cell / FS_WORD_CELLS + 1) * lines->count + first_line;
    const int shift = first_cell % FS_WORD_CELLS;
    for (size_t line = 0; line < count; line++)
        for (size_t plane = 0; plane < FS_PLANES; plane++)
            words[line][plane] = (words[line][plane] & ~((uint64_t)UINT32_MAX << shift)) |
                                 (uint64_t)fs_gather_bits(marks[line], bits[plane]) << shift;
}

void fs_jump_points_mark(const fs_jump_points *points, const fs_move_graph *graph, fs_box tile)
{
    uint8_t rows[FS_TILE][FS_TILE] = {0};
    for (int32_t y = tile.top; y < tile.bottom; y++)
        mark_row(graph, fs_node_of(graph, (fs_cell){tile.left, y}), fs_box_width(tile),
                 rows[y - tile.top]);
    uint8_t columns[FS_TILE][FS_TILE];
    for (size_t x = 0; x < FS_TILE; x++)
        for (size_t y = 0; y < FS_TILE; y++)
            columns[x][y] = rows[y][x];
    write_lines(&points->rows, rows, bits_of_rows, tile.top, fs_box_height(tile), tile.left);
    write_lines(&points->columns, columns, bits_of_columns, tile.left, fs_box_width(tile),
                tile.top);
}
