#include "routing/landmarks.h"

enum {
    VOTES = 48,
    NODES_AN_UPDATE = 4 /* Of the budget, as a search's distances are kept. */
};

/* A cell of the component that holds most of a sample, by Boyer and Moore's vote; or FS_NO_CELL. */
static fs_cell cell_of_main_component(const fs_components *components)
{
    fs_cell leader = FS_NO_CELL;
    int lead = 0;
    for (uint64_t vote = 0; vote < VOTES; vote++) {
        const fs_cell cell = fs_components_draw(components, vote, FS_NO_CELL);
        if (cell.x < 0)
            continue;
        leader = lead == 0 ? cell : leader;
        lead += fs_components_connect(components, leader, cell) ? 1 : -1;
    }
    return leader;
}

static void search_from(fs_dijkstra *search, size_t node)
{
    fs_dijkstra_clear(search, search->reached, true);
    fs_dijkstra_begin(search, 1);
    fs_dijkstra_offer(search, node, FS_GOAL_LABEL);
}

static void borrow_search(fs_dijkstra *search, const fs_move_graph *graph, fs_room *room)
{
    fs_arena measure = {0};
    fs_dijkstra_lay_out(search, &measure, graph);
    unsigned char *memory;
    if (FS_BORROW(room, memory, measure.used))
        fs_dijkstra_lay_out(search, &(fs_arena){.memory = memset(memory, 0, measure.used)}, graph);
}

void fs_landmark_table_begin(fs_landmark_table *table, const fs_terrain *terrain, fs_room *room)
{
    const fs_move_graph *graph = &terrain->graph;
    *table = (fs_landmark_table){0};
    FS_KEEP(room, table->distances, graph->node_count);
    borrow_search(&table->search, graph, room);
    if (room->is_full)
        return;
    memset(table->distances, UINT8_MAX, graph->node_count * sizeof *table->distances);
    const fs_cell first = cell_of_main_component(&terrain->components);
    if (first.x < 0)
        return;
    search_from(&table->search, fs_node_of(graph, first));
    table->searches_left = FS_LANDMARKS + 1;
}

/* Keep the search's distances as those of one landmark. Returns the node furthest from any. */
static size_t keep_distances(const fs_landmark_table *table, size_t landmark)
{
    const fs_dijkstra *search = &table->search;
    size_t furthest = 0;
    int32_t most = -1;
    for (size_t node = search->reached.first; node < search->reached.end; node++) {
        const fs_label label = search->labels.values[node];
        if (!fs_label_is_reached(label))
            continue;
        uint16_t *to = table->distances[node].to;
        uint16_t nearest = to[landmark] =
            (uint16_t)(int64_t)(fs_label_cost(label) * FS_PARTS_OF_A_CELL);
        for (size_t i = landmark + 1; i < FS_LANDMARKS; i++)
            nearest = to[i] < nearest ? to[i] : nearest;
        furthest = nearest > most ? node : furthest;
        most = fs_max_int(most, nearest);
    }
    return furthest;
}

bool fs_landmark_table_build(fs_landmark_table *table, int64_t *budget)
{
    fs_dijkstra *search = &table->search;
    while (table->searches_left > 0 && fs_dijkstra_spread(search, budget)) {
        /* The first search is from no far end, so the second takes its place. */
        const size_t landmark = fs_min(--table->searches_left, FS_LANDMARKS - 1);
        *budget -= (int64_t)(search->reached.end - search->reached.first) / NODES_AN_UPDATE;
        search_from(search, keep_distances(table, landmark));
    }
    return table->searches_left == 0;
}
