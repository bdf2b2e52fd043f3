#include "search/flood.h"

#include "terrain/components.h"

static void visit(fs_dijkstra *search, size_t node)
{
    fs_labels_prepare(&search->labels, search->graph, node);
    search->labels.values[node] = FS_GOAL_LABEL;
    fs_queue_push(&search->queue, (uint32_t)node, 0);
}

fs_flood fs_flood_begin(fs_dijkstra *search, fs_cell start, fs_cell wanted)
{
    fs_labels_clear_lazily(&search->labels);
    fs_queue_clear(&search->queue);
    visit(search, fs_node_of(search->graph, start));
    return (fs_flood){.start = start, .wanted = wanted, .nearest = start};
}

bool fs_flood_spread(fs_flood *flood, fs_dijkstra *search, int64_t *budget)
{
    const fs_move_graph *graph = search->graph;
    const bool is_escaping = !fs_is_open(graph, fs_node_of(graph, flood->start));
    while (search->queue.heads[0] && !flood->has_escaped && *budget > 0) {
        fs_chunk *taken = fs_queue_take(&search->queue, 0);
        const fs_chunk chunk = *taken;
        fs_queue_recycle(&search->queue, taken);
        for (size_t i = 0; i < chunk.count; i++) {
            const fs_cell cell = fs_cell_of(graph, chunk.cells[i]);
            flood->has_escaped |= is_escaping && fs_is_open(graph, chunk.cells[i]);
            if (fs_is_better_substitute(cell, flood->nearest, flood->wanted, flood->start))
                flood->nearest = cell;
            for (size_t move = 0; move < graph->moves; move++) {
                const size_t next = fs_node_after(graph, chunk.cells[i], move);
                if (fs_move_is_allowed(graph, chunk.cells[i], move) &&
                    !fs_label_is_reached(search->labels.values[next]))
                    visit(search, next);
            }
        }
        *budget -= chunk.count;
    }
    return !search->queue.heads[0] || flood->has_escaped;
}
