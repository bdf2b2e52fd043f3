#include "routing/min_cut.h"

#define NO_FLOW UINT32_MAX
#define FROM_SOURCE (UINT32_MAX - 1)

enum {
    END_PERCENT = 30, /* Of the region, at each end. So neither side of a cut has much less. */
    BINS = 64,
    LEAST_POSITION = -(1 << 16)
};

void fs_min_cut_lay_out(fs_min_cut *cut, const fs_route_graph *graph, fs_room *room)
{
    cut->graph = graph;
    FS_BORROW(room, cut->feeders, graph->count);
    FS_BORROW(room, cut->appeal, graph->count);
    FS_BORROW(room, cut->has_left, graph->count);
    FS_BORROW(room, cut->path, graph->count);
}

static int32_t position_of(const fs_min_cut *cut, uint32_t vertex)
{
    const fs_waypoint cell = cut->graph->cells[vertex];
    return cell.x * cut->direction.x + cell.y * cut->direction.y;
}

/* From a histogram of the positions, whose bins are 2^`shift` wide. */
static void choose_ends(fs_min_cut *cut, int32_t least, int32_t most)
{
    int shift = 0;
    while ((most - least) >> shift >= BINS)
        shift++;
    uint32_t counts[BINS] = {0};
    for (size_t i = 0; i < cut->size; i++)
        counts[(position_of(cut, cut->region[i]) - least) >> shift]++;

    const size_t wanted = cut->size * END_PERCENT / 100;
    int32_t low = 0;
    int32_t high = (most - least) >> shift;
    size_t sources = counts[low];
    size_t sinks = counts[high];
    while (low + 1 < high && fs_min(sources, sinks) < wanted) {
        if (sources < sinks)
            sources += counts[++low];
        else
            sinks += counts[--high];
    }
    cut->last_source = least + ((low + 1) << shift) - 1;
    cut->first_sink = least + (high << shift);
}

bool fs_min_cut_begin(fs_min_cut *cut, const uint32_t *region, size_t size, fs_cell direction)
{
    cut->region = region;
    cut->size = size;
    cut->direction = direction;
    cut->flow = 0;
    int32_t least = INT32_MAX;
    int32_t most = INT32_MIN;
    for (size_t i = 0; i < size; i++) {
        cut->feeders[region[i]] = NO_FLOW;
        least = fs_min_int(least, position_of(cut, region[i]));
        most = fs_max_int(most, position_of(cut, region[i]));
    }
    if (least < most)
        choose_ends(cut, least, most);
    return least < most;
}

/* The neighbour to enter next; or else the vertex itself, to turn its flow back; or NO_FLOW. */
static uint32_t choose_next(const fs_min_cut *cut, uint32_t vertex)
{
    const fs_route_graph *graph = cut->graph;
    uint32_t next = NO_FLOW;
    uint32_t most = 0;
    for (uint32_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++) {
        const uint32_t appeal = cut->appeal[graph->neighbours[i]];
        next = appeal > most ? graph->neighbours[i] : next;
        most = appeal > most ? appeal : most;
    }
    return most == 0 && cut->appeal[vertex] > 0 ? vertex : next;
}

/* A search that enters a vertex with flow must push that flow back, and go on from its feeder. */
static uint32_t way_on(const fs_min_cut *cut, uint32_t entered)
{
    return cut->feeders[entered] == NO_FLOW ? entered : cut->feeders[entered];
}

static void push_flow(fs_min_cut *cut, uint32_t source, size_t length)
{
    uint32_t left = source;
    for (size_t i = 0; i < length; i++) {
        const uint32_t entered = cut->path[i];
        const uint32_t next = way_on(cut, entered);
        cut->feeders[entered] = entered == left ? NO_FLOW : left;
        left = next;
    }
    cut->feeders[source] = FROM_SOURCE;
    cut->flow++;
}

/* Depth first, and always toward the sinks if it can. `path` holds the vertices entered. */
static void search_from(fs_min_cut *cut, uint32_t source)
{
    for (size_t length = 0;;) {
        const uint32_t at = length > 0 ? way_on(cut, cut->path[length - 1]) : source;
        cut->has_left[at] = true;
        const uint32_t next = choose_next(cut, at);
        if (next == NO_FLOW && length-- == 0)
            return;
        if (next == NO_FLOW)
            continue;
        cut->appeal[next] = 0;
        cut->path[length++] = next;
        if (cut->feeders[next] == NO_FLOW && position_of(cut, next) >= cut->first_sink) {
            push_flow(cut, source, length);
            return;
        }
    }
}

bool fs_min_cut_augment(fs_min_cut *cut)
{
    for (size_t i = 0; i < cut->size; i++) {
        const uint32_t vertex = cut->region[i];
        const int32_t position = position_of(cut, vertex);
        const uint32_t is_free = cut->feeders[vertex] == NO_FLOW;
        cut->appeal[vertex] =
            position > cut->last_source ? (uint32_t)(position - LEAST_POSITION) + 4 * is_free : 0;
        cut->has_left[vertex] = false;
    }
    const size_t before = cut->flow;
    for (size_t i = 0; i < cut->size; i++) {
        const uint32_t vertex = cut->region[i];
        if (cut->feeders[vertex] == NO_FLOW && position_of(cut, vertex) <= cut->last_source)
            search_from(cut, vertex);
    }
    return cut->flow > before;
}
