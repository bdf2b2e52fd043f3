#include "terrain/jump_points.h"

#include "geometry/bits.h"

/* A cell's marks in one byte. The four straight moves come first, each at its own bit. */
enum {
    OPEN_BIT = FS_STRAIGHT_MOVES,
    CORNER_BIT
};

enum {
    WORDS_IN_SIGHT = 3 /* Of a prospect, beyond its own. It bounds the work of marking a tile. */
};

static const unsigned bits_of_rows[FS_PLANES] = {OPEN_BIT, FS_MOVE_RIGHT, FS_MOVE_LEFT, CORNER_BIT};
static const unsigned bits_of_columns[FS_PLANES] = {OPEN_BIT, FS_MOVE_DOWN, FS_MOVE_UP, CORNER_BIT};

static void lay_out_lines(fs_bit_lines *lines, fs_arena *arena, size_t count, size_t length)
{
    lines->count = count;
    lines->length = fs_round_up(length, FS_WORD_CELLS) / FS_WORD_CELLS;
    FS_TAKE(arena, lines->words, lines->length + 2, count);
    FS_TAKE(arena, lines->prospects, lines->length, count);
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

static inline uint64_t shifted_back(uint64_t bits, int cells, bool is_backward)
{
    return is_backward ? bits << cells : bits >> cells;
}

/* The marks spread back through the open cells, by distances that double. */
static inline uint64_t prospects_in(const uint64_t word[FS_PLANES], bool is_backward,
                                    bool has_prospect_beyond)
{
    const uint64_t marks = word[is_backward ? FS_BACKWARD_PLANE : FS_FORWARD_PLANE];
    uint64_t passable = shifted_back(word[FS_OPEN_PLANE], 1, is_backward);
    uint64_t prospects = shifted_back(marks, 1, is_backward) |
                         (uint64_t)has_prospect_beyond << (is_backward ? 0 : FS_WORD_CELLS - 1);
    for (int cells = 1; cells < FS_WORD_CELLS; cells *= 2) {
        prospects |= passable & shifted_back(prospects, cells, is_backward);
        passable &= shifted_back(passable, cells, is_backward);
    }
    return prospects;
}

/* Of the scan from the last cell of a line's word. Out of sight, it may find anything. */
static inline bool has_prospect_beyond(const fs_bit_lines *lines, size_t index, bool is_backward)
{
    for (size_t i = 0; i < WORDS_IN_SIGHT; i++) {
        index = is_backward ? index - lines->count : index + lines->count;
        const uint64_t *word = lines->words[index];
        const uint64_t marks = word[is_backward ? FS_BACKWARD_PLANE : FS_FORWARD_PLANE];
        const uint64_t closed = ~word[FS_OPEN_PLANE];
        if (marks | closed) /* No cell is both. Is the first of them a mark? */
            return is_backward ? marks > closed : (marks & (closed - 1)) != 0;
    }
    return true;
}

/* For a word that has changed, and those before it whose scans can see it. */
static inline void mend_prospects(const fs_bit_lines *lines, size_t word, size_t line,
                                  bool is_backward)
{
    for (size_t i = 0; i <= WORDS_IN_SIGHT && word < lines->length; i++) {
        const size_t index = (word + 1) * lines->count + line;
        lines->prospects[index - lines->count][is_backward] = prospects_in(
            lines->words[index], is_backward, has_prospect_beyond(lines, index, is_backward));
        if (i > 0 && lines->words[index][FS_OPEN_PLANE] != UINT64_MAX)
            return;
        word = is_backward ? word + 1 : word - 1;
    }
}

static void write_lines(const fs_bit_lines *lines, uint8_t marks[FS_TILE][FS_TILE],
                        const unsigned bits[FS_PLANES], int32_t first_line, size_t count,
                        int32_t first_cell)
{
    const size_t word = (size_t)first_cell / FS_WORD_CELLS;
    uint64_t(*words)[FS_PLANES] = lines->words + (word + 1) * lines->count + first_line;
    const int shift = first_cell % FS_WORD_CELLS;
    for (size_t line = 0; line < count; line++) {
        for (size_t plane = 0; plane < FS_PLANES; plane++)
            words[line][plane] = (words[line][plane] & ~((uint64_t)UINT32_MAX << shift)) |
                                 (uint64_t)fs_gather_bits(marks[line], bits[plane]) << shift;
        mend_prospects(lines, word, (size_t)first_line + line, false);
        mend_prospects(lines, word, (size_t)first_line + line, true);
    }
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
