#include "mapper/block_graph.h"

#include "mapper/ray.h"

#include <stdlib.h>

/* A landmark may lie beyond a wall by this many standard deviations of its distance. */
#define PULL_BACK 2
#define MOST_PULL_BACK 0.5 /* As a share of the way to where it was seen from. */

enum {
    LINKS = 4,
    STRAIGHT = FS_TICKS_A_BLOCK,
    DIAGONAL = FS_TICKS_A_BLOCK * 17 / 12
};

static const struct {
    int32_t x, y;
    uint8_t ticks;
} earlier[LINKS] = {{-1, 0, STRAIGHT}, {-1, -1, DIAGONAL}, {0, -1, STRAIGHT}, {1, -1, DIAGONAL}};

void fs_block_graph_lay_out(fs_block_graph *graph, fs_arena *arena, const fs_occupancy_shape *shape,
                            size_t lanes)
{
    const size_t across = fs_blocks_across(shape);
    *graph = (fs_block_graph){.lanes = fs_round_up(lanes, FS_LANE_GROUP)};
    FS_TAKE(arena, graph->nodes, across, across);
    FS_TAKE(arena, graph->links, across, across);
    FS_TAKE(arena, graph->closeness, across * across, graph->lanes);
}

uint32_t fs_central_cell(const fs_occupancy_grid *grid, fs_cell block)
{
    const fs_box box = fs_block_cells(grid, block);
    const fs_cell middle = {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
    if (fs_occupancy_at(grid, middle)->bits & FS_OPEN)
        return (uint32_t)fs_occupancy_index(grid, middle);
    uint32_t best = 0;
    int32_t least = INT32_MAX;
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            const int32_t offset =
                (at.x - middle.x) * (at.x - middle.x) + (at.y - middle.y) * (at.y - middle.y);
            if (fs_occupancy_at(grid, at)->bits & FS_OPEN && offset < least) {
                least = offset;
                best = (uint32_t)fs_occupancy_index(grid, at);
            }
        }
    return best;
}

void fs_block_graph_cover(fs_block_graph *graph, const fs_occupancy_grid *grid)
{
    const fs_box known = grid->state->known;
    const int32_t side = grid->shape->block;
    graph->blocks = (fs_box){known.left / side, known.top / side, (known.right + side - 1) / side,
                             (known.bottom + side - 1) / side};
}

void fs_block_graph_begin(fs_block_graph *graph, const fs_occupancy_grid *grid)
{
    fs_block_graph_cover(graph, grid);
    const fs_box blocks = graph->blocks;
    uint32_t *node = graph->nodes;
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++)
            *node++ = fs_central_cell(grid, block);
}

/* 0 outside the graph too. */
static uint32_t node_of(const fs_block_graph *graph, fs_cell block)
{
    return fs_box_contains(graph->blocks, block) ? graph->nodes[fs_block_index(graph, block)] : 0;
}

static fs_point position_of(const fs_occupancy_grid *grid, uint32_t node)
{
    return fs_occupancy_centre(grid, fs_occupancy_cell_of(grid, node));
}

/* As fs_is_in_sight between the centres of two cells, in whole numbers, which is faster. */
static bool can_see(const fs_occupancy_grid *grid, fs_cell from, fs_cell to)
{
    const int32_t columns = abs(to.x - from.x);
    const int32_t rows = abs(to.y - from.y);
    const ptrdiff_t across = to.x < from.x ? -1 : 1;
    const ptrdiff_t up = (to.y < from.y ? -1 : 1) * (ptrdiff_t)grid->shape->side;
    const fs_occupancy_cell *cell = fs_occupancy_at(grid, from);
    unsigned bits = FS_OPEN;
    int32_t lead = columns - rows; /* Positive while the next column comes before the next row. */
    for (int32_t step = 0; step < columns + rows; step++) {
        cell += lead > 0 ? across : up;
        lead += lead > 0 ? -2 * rows : 2 * columns;
        bits &= cell->bits;
    }
    return bits;
}

void fs_block_graph_link(const fs_block_graph *graph, const fs_occupancy_grid *grid)
{
    size_t index = 0;
    for (fs_cell block = {0, graph->blocks.top}; block.y < graph->blocks.bottom; block.y++)
        for (block.x = graph->blocks.left; block.x < graph->blocks.right; block.x++, index++) {
            unsigned links = 0;
            for (size_t i = 0; graph->nodes[index] && i < LINKS; i++) {
                const uint32_t other =
                    node_of(graph, (fs_cell){block.x + earlier[i].x, block.y + earlier[i].y});
                if (other && can_see(grid, fs_occupancy_cell_of(grid, graph->nodes[index]),
                                     fs_occupancy_cell_of(grid, other)))
                    links |= 1U << i;
            }
            graph->links[index] = (uint8_t)links;
        }
}

void fs_block_graph_clear(const fs_block_graph *graph)
{
    memset(graph->closeness, 0, fs_box_area(graph->blocks) * graph->lanes);
}

static bool is_open_at(const fs_occupancy_grid *grid, fs_point point)
{
    if (!(fmax(fabs(point.x), fabs(point.y)) < fs_occupancy_middle(grid) - 1))
        return false;
    return fs_occupancy_at(grid, fs_occupancy_cell_at(grid, point.x, point.y))->bits & FS_OPEN;
}

bool fs_find_anchor(const fs_occupancy_grid *grid, const fs_landmark *l, fs_point *anchor)
{
    const fs_point back = {(double)(l->seen_from[0] - l->x), (double)(l->seen_from[1] - l->y)};
    const int steps = (int)fmin(fmax(fabs(back.x), fabs(back.y)), (double)grid->shape->side) + 1;
    const double pull_back = fmin(PULL_BACK * (double)l->range_error, MOST_PULL_BACK);
    for (int step = (int)ceil(fmax(pull_back, 0) * steps); step <= steps; step++) {
        *anchor =
            (fs_point){(double)l->x + back.x * step / steps, (double)l->y + back.y * step / steps};
        if (is_open_at(grid, *anchor))
            return true;
    }
    return false;
}

void fs_block_graph_seed(const fs_block_graph *graph, const fs_occupancy_grid *grid,
                         const fs_landmark *landmark, size_t lane)
{
    fs_point anchor;
    if (!fs_find_anchor(grid, landmark, &anchor))
        return;
    const fs_cell own = fs_block_of(grid, fs_occupancy_cell_at(grid, anchor.x, anchor.y));
    for (fs_cell block = {0, own.y - 1}; block.y <= own.y + 1; block.y++)
        for (block.x = own.x - 1; block.x <= own.x + 1; block.x++) {
            const uint32_t node = node_of(graph, block);
            if (!node)
                continue;
            const fs_point position = position_of(grid, node);
            const double x = position.x - (double)landmark->x;
            const double y = position.y - (double)landmark->y;
            const uint8_t closeness = fs_closeness(grid->shape, sqrt(x * x + y * y));
            uint8_t *held = &graph->closeness[fs_block_index(graph, block) * graph->lanes + lane];
            if (closeness > *held && fs_is_in_sight(grid, anchor, position))
                *held = closeness;
        }
}

/* to = max(to, from - ticks), in each lane. */
static void relax(uint8_t *restrict to, const uint8_t *restrict from, uint8_t ticks, size_t lanes)
{
    for (size_t group = 0; group < lanes; group += FS_LANE_GROUP)
        for (size_t lane = group; lane < group + FS_LANE_GROUP; lane++) {
            const uint8_t reached = (uint8_t)((from[lane] > ticks ? from[lane] : ticks) - ticks);
            to[lane] = reached > to[lane] ? reached : to[lane];
        }
}

/* A chamfer transform: one sweep pulls from the earlier neighbours, and one pushes back to them. */
void fs_block_graph_spread(const fs_block_graph *graph, size_t rounds)
{
    const size_t count = fs_box_area(graph->blocks);
    const size_t lanes = graph->lanes;
    ptrdiff_t offsets[LINKS];
    for (size_t i = 0; i < LINKS; i++)
        offsets[i] = (earlier[i].y * (ptrdiff_t)fs_box_width(graph->blocks) + earlier[i].x) *
                     (ptrdiff_t)lanes;
    for (size_t sweep = 0; sweep < 2 * rounds; sweep++)
        for (size_t n = 0; n < count; n++) {
            const bool is_forward = sweep % 2 == 0;
            const size_t index = is_forward ? n : count - 1 - n;
            uint8_t *own = graph->closeness + index * lanes;
            for (unsigned links = graph->links[index]; links; links &= links - 1) {
                const int i = __builtin_ctz(links);
                uint8_t *other = own + offsets[i];
                relax(is_forward ? own : other, is_forward ? other : own, earlier[i].ticks, lanes);
            }
        }
}
