#include "search/repair.h"

void fs_repair_lay_out(fs_repair *repair, fs_arena *arena, size_t cells, const uint8_t *goals)
{
    repair->goals = goals;
    repair->capacity = cells / 4 + 1;
    FS_TAKE(arena, repair->lost, repair->capacity, 1);
}

void fs_repair_begin(fs_repair *repair)
{
    repair->count = repair->traced = 0;
    repair->overflowed = false;
}

static bool is_goal(const fs_repair *repair, const fs_dijkstra *search, size_t node)
{
    return repair->goals[node] && search->graph->zones[node] == FS_OPEN_ZONE;
}

static void lose(fs_repair *repair, fs_dijkstra *search, size_t node)
{
    repair->overflowed = repair->overflowed || repair->count == repair->capacity;
    if (repair->overflowed)
        return;
    repair->lost[repair->count++] = (uint32_t)node;
    search->labels.values[node] = FS_UNREACHED;
    fs_dijkstra_note_written(search, (fs_span){node, node + 1});
}

static bool still_holds(const fs_repair *repair, const fs_dijkstra *search, size_t node)
{
    const fs_label held = search->labels.values[node] & ~FS_WAITING;
    if (fs_label_is_goal(held))
        return is_goal(repair, search, node);
    const fs_label now = fs_dijkstra_label_by(search, node, fs_label_move(held));
    return now <= held && (now & FS_ESCAPING) == (held & FS_ESCAPING);
}

void fs_repair_check(fs_repair *repair, fs_dijkstra *search, fs_box box)
{
    for (int32_t y = box.top; y < box.bottom; y++) {
        const size_t first = fs_node_of(search->graph, (fs_cell){box.left, y});
        for (size_t node = first; node < first + fs_box_width(box); node++)
            if (fs_label_is_reached(search->labels.values[node]) &&
                !still_holds(repair, search, node))
                lose(repair, search, node);
    }
}

bool fs_repair_trace(fs_repair *repair, fs_dijkstra *search, int64_t *budget)
{
    const fs_move_graph *graph = search->graph;
    for (; repair->traced < repair->count && !repair->overflowed; --*budget) {
        if (*budget <= 0)
            return false;
        const size_t node = repair->lost[repair->traced++];
        for (size_t move = 0; move < graph->moves; move++) {
            const size_t before = fs_node_before(graph, node, move);
            if (fs_label_follows(search->labels.values[before], move) &&
                graph->zones[before] == graph->zones[node])
                lose(repair, search, before);
        }
    }
    return true;
}

static void seed(const fs_repair *repair, fs_dijkstra *search, size_t node)
{
    if (is_goal(repair, search, node))
        fs_dijkstra_offer(search, node, FS_GOAL_LABEL);
    else
        fs_dijkstra_seed(search, node);
}

bool fs_repair_seed_lost(fs_repair *repair, fs_dijkstra *search, int64_t *budget)
{
    for (; repair->count > 0 && *budget > 0; --*budget)
        seed(repair, search, repair->lost[--repair->count]);
    return repair->count == 0;
}

size_t fs_repair_seed(const fs_repair *repair, fs_dijkstra *search, fs_box box, bool escapes_only)
{
    const uint8_t *zones = search->graph->zones;
    size_t seeded = 0;
    for (int32_t y = box.top; y < box.bottom; y++) {
        const size_t first = fs_node_of(search->graph, (fs_cell){box.left, y});
        for (size_t node = first; node < first + fs_box_width(box); node++)
            if (zones[node] == FS_INFLATION_ZONE ||
                (zones[node] == FS_OPEN_ZONE && !escapes_only)) {
                seed(repair, search, node);
                seeded++;
            }
    }
    return seeded;
}
