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

/* What a cell would get by one move, from the label that its neighbour has now. */
static fs_label label_by(const fs_dijkstra *field, size_t node, size_t move)
{
    const fs_move_graph *terrain = &field->terrain;
    if (!fs_move_is_allowed(terrain, node, move))
        return FS_UNREACHED;
    const size_t next = fs_node_after(terrain, node, move);
    const bool in_band = terrain->zones[node] == FS_INFLATION_ZONE;
    const bool leaves_band = in_band && terrain->zones[next] == FS_OPEN_ZONE;
    const double onward = leaves_band ? 0 : fs_label_cost(field->labels[next]);
    const double cost = onward + (double)fs_move_cost(terrain, node, move);
    return fs_label_of(cost, move) | (in_band ? FS_ESCAPING : 0);
}

static bool is_goal(const fs_repair *repair, const fs_dijkstra *field, size_t node)
{
    return repair->goals[node] && field->terrain.zones[node] == FS_OPEN_ZONE;
}

static void lose(fs_repair *repair, fs_dijkstra *field, size_t node)
{
    repair->overflowed = repair->overflowed || repair->count == repair->capacity;
    if (repair->overflowed)
        return;
    repair->lost[repair->count++] = (uint32_t)node;
    field->labels[node] = FS_UNREACHED;
    fs_dijkstra_touch(field, (fs_span){node, node + 1});
}

static bool still_holds(const fs_repair *repair, const fs_dijkstra *field, size_t node)
{
    const fs_label held = field->labels[node] & ~FS_WAITING;
    if (fs_label_is_goal(held))
        return is_goal(repair, field, node);
    const fs_label now = label_by(field, node, fs_label_move(held));
    return now <= held && (now & FS_ESCAPING) == (held & FS_ESCAPING);
}

void fs_repair_check(fs_repair *repair, fs_dijkstra *field, fs_box box)
{
    for (int32_t y = box.top; y < box.bottom; y++) {
        const size_t first = fs_node_of(&field->terrain, (fs_cell){box.left, y});
        for (size_t node = first; node < first + fs_box_width(box); node++)
            if (fs_label_is_reached(field->labels[node]) && !still_holds(repair, field, node))
                lose(repair, field, node);
    }
}

bool fs_repair_trace(fs_repair *repair, fs_dijkstra *field, int64_t *budget)
{
    const fs_move_graph *terrain = &field->terrain;
    for (; repair->traced < repair->count && !repair->overflowed; --*budget) {
        if (*budget <= 0)
            return false;
        const size_t node = repair->lost[repair->traced++];
        for (size_t move = 0; move < terrain->moves; move++) {
            const size_t before = fs_node_before(terrain, node, move);
            if (fs_label_follows(field->labels[before], move) &&
                terrain->zones[before] == terrain->zones[node])
                lose(repair, field, before);
        }
    }
    return true;
}

static void seed(const fs_repair *repair, fs_dijkstra *field, size_t node)
{
    fs_label best = is_goal(repair, field, node) ? fs_label_of(0, 0) : FS_UNREACHED;
    for (size_t move = 0; move < field->terrain.moves; move++) {
        const fs_label offered = label_by(field, node, move);
        best = offered < best ? offered : best;
    }
    fs_dijkstra_offer(field, node, best);
}

bool fs_repair_seed_lost(fs_repair *repair, fs_dijkstra *field, int64_t *budget)
{
    for (; repair->count > 0 && *budget > 0; --*budget)
        seed(repair, field, repair->lost[--repair->count]);
    return repair->count == 0;
}

size_t fs_repair_seed(const fs_repair *repair, fs_dijkstra *field, fs_box box, bool band_only)
{
    const uint8_t *zones = field->terrain.zones;
    size_t seeded = 0;
    for (int32_t y = box.top; y < box.bottom; y++) {
        const size_t first = fs_node_of(&field->terrain, (fs_cell){box.left, y});
        for (size_t node = first; node < first + fs_box_width(box); node++)
            if (zones[node] == FS_INFLATION_ZONE || (zones[node] == FS_OPEN_ZONE && !band_only)) {
                seed(repair, field, node);
                seeded++;
            }
    }
    return seeded;
}
