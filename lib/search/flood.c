#include "search/flood.h"

static void visit(fs_dijkstra *field, size_t node)
{
    field->labels[node] = fs_label_of(0, 0);
    fs_dijkstra_touch(field, (fs_span){node, node + 1});
    fs_queue_push(&field->queue, (uint32_t)node, 0);
}

fs_flood fs_flood_begin(fs_dijkstra *field, fs_cell start, fs_cell wanted)
{
    fs_queue_clear(&field->queue);
    visit(field, fs_node_of(&field->terrain, start));
    return (fs_flood){start, wanted, start};
}

/* Positive if `a` is further from `place` than `b` is. */
static int64_t further(fs_cell a, fs_cell b, fs_cell place)
{
    return (int64_t)(a.x - b.x) * (a.x + b.x - 2 * place.x) +
           (int64_t)(a.y - b.y) * (a.y + b.y - 2 * place.y);
}

static void consider(fs_flood *flood, fs_cell cell)
{
    const int64_t worse = further(cell, flood->nearest, flood->wanted);
    if (worse < 0 || (worse == 0 && further(cell, flood->nearest, flood->start) < 0))
        flood->nearest = cell;
}

bool fs_flood_spread(fs_flood *flood, fs_dijkstra *field, int64_t *budget)
{
    const fs_move_graph *terrain = &field->terrain;
    while (field->queue.heads[0] && *budget > 0) {
        fs_chunk *taken = fs_queue_take(&field->queue, 0);
        const fs_chunk chunk = *taken;
        fs_queue_recycle(&field->queue, taken);
        for (size_t i = 0; i < chunk.count; i++) {
            consider(flood, fs_cell_of(terrain, chunk.cells[i]));
            for (size_t move = 0; move < terrain->moves; move++) {
                const size_t next = fs_node_after(terrain, chunk.cells[i], move);
                if (fs_move_is_allowed(terrain, chunk.cells[i], move) &&
                    !fs_label_is_reached(field->labels[next]))
                    visit(field, next);
            }
        }
        *budget -= chunk.count;
    }
    return !field->queue.heads[0];
}
