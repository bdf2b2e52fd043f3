#include "routing/dissection.h"

enum {
    LARGEST_LEAF = 4,
    FEWEST_FOR_SLANTS = 64 /* A smaller range is cut only across the rows or the columns. */
};

static const fs_cell directions[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

static void set_range(const fs_dissection *d, uint32_t first, uint32_t end, fs_range_kind kind)
{
    if (first == end)
        return;
    d->ends[first] = end;
    d->kinds[first] = (uint8_t)kind;
}

void fs_dissection_begin(fs_dissection *dissection, const fs_route_graph *graph, fs_room *room)
{
    fs_dissection *d = dissection;
    *d = (fs_dissection){.graph = graph};
    FS_BORROW(room, d->order, graph->count);
    FS_BORROW(room, d->ends, graph->count);
    FS_BORROW(room, d->kinds, graph->count);
    FS_BORROW(room, d->marks, graph->count);
    fs_min_cut_lay_out(&d->cut, graph, room);
    if (room->is_full)
        return;
    for (uint32_t vertex = 0; vertex < graph->count; vertex++)
        d->order[vertex] = vertex;
    memset(d->marks, 0, graph->count);
    set_range(d, 0, graph->count, FS_RANGE_OF_PARTS);
}

/* Breadth first, with the new order as the queue. A mark is on each vertex that is yet to come. */
static void split_into_parts(const fs_dissection *d, uint32_t end)
{
    const fs_route_graph *graph = d->graph;
    uint32_t *before = d->cut.path;
    for (uint32_t i = d->first; i < end; i++)
        d->marks[before[i] = d->order[i]] = true;
    uint32_t placed = d->first;
    for (uint32_t seed = d->first; seed < end; seed++) {
        if (!d->marks[before[seed]])
            continue;
        const uint32_t part = placed;
        d->marks[d->order[placed++] = before[seed]] = false;
        for (uint32_t next = part; next < placed; next++) {
            const uint32_t vertex = d->order[next];
            for (uint32_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++)
                if (d->marks[graph->neighbours[i]])
                    d->marks[d->order[placed++] = graph->neighbours[i]] = false;
        }
        set_range(d, part, placed,
                  placed - part > LARGEST_LEAF ? FS_RANGE_CONNECTED : FS_RANGE_BLOCK);
    }
}

/* Lower is better: few vertices, between sides that are both large. */
static double score_of(size_t cut, size_t before, size_t size)
{
    return (double)cut / ((double)(before + 1) * (double)(size - cut - before + 1));
}

static void weigh_cut(fs_dissection *d, uint32_t end)
{
    size_t before = 0;
    for (uint32_t i = d->first; i < end; i++)
        before += fs_is_before_cut(&d->cut, d->order[i]);
    const double score = score_of(d->cut.flow, before, end - d->first);
    if (score >= d->best_score)
        return;
    d->best_score = score;
    for (uint32_t i = d->first; i < end; i++)
        d->marks[d->order[i]] = fs_is_in_cut(&d->cut, d->order[i]);
}

static void move_cut_to_end(fs_dissection *d, uint32_t end)
{
    uint32_t rest = d->first;
    for (uint32_t i = d->first; i < end; i++) {
        const uint32_t vertex = d->order[i];
        if (d->marks[vertex]) {
            d->marks[vertex] = false;
            fs_min_cut_take_out(&d->cut, vertex);
            continue;
        }
        d->order[i] = d->order[rest];
        d->order[rest++] = vertex;
    }
    FS_ASSERT(rest < end);
    set_range(d, d->first, rest, FS_RANGE_OF_PARTS);
    set_range(d, rest, end, FS_RANGE_BLOCK);
    d->direction = 0;
}

static void go_on_cutting(fs_dissection *d, uint32_t end)
{
    const size_t size = end - d->first;
    if (d->is_flowing) {
        const bool has_grown = fs_min_cut_augment(&d->cut);
        if (!has_grown)
            weigh_cut(d, end);
        const size_t flow = d->cut.flow;
        d->is_flowing = has_grown && score_of(flow, (size - flow) / 2, size) < d->best_score;
    } else if (d->direction == (size < FEWEST_FOR_SLANTS ? 2 : FS_COUNT(directions))) {
        move_cut_to_end(d, end);
    } else {
        d->best_score = d->direction == 0 ? HUGE_VAL : d->best_score;
        d->is_flowing =
            fs_min_cut_begin(&d->cut, d->order + d->first, size, directions[d->direction++]);
    }
}

bool fs_dissection_run(fs_dissection *dissection, int64_t *budget)
{
    fs_dissection *d = dissection;
    while (*budget > 0 && d->first != d->graph->count) {
        const uint32_t end = d->ends[d->first];
        if (d->kinds[d->first] == FS_RANGE_BLOCK) {
            d->first = end;
            d->block_count++;
            continue;
        }
        *budget -= end - d->first;
        if (d->kinds[d->first] == FS_RANGE_OF_PARTS)
            split_into_parts(d, end);
        else
            go_on_cutting(d, end);
    }
    return d->first == d->graph->count;
}
