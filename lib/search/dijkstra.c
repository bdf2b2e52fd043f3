#include "search/dijkstra.h"

enum {
    /*
     * A bucket as wide as the cheapest step needs no order within it. A* has steps that cost
     * nothing, so its buckets are narrower, and a cell that improves after its turn gets another.
     */
    A_STAR_KEYS_PER_STEP = 8,
    LABELS_A_CACHE_LINE = 8,
    MOVES_AN_UPDATE = 4 /* Of the budget, from one bucket to another. */
};

void fs_dijkstra_lay_out(fs_dijkstra *search, fs_arena *arena, const fs_move_graph *graph)
{
    search->graph = graph;
    fs_queue_lay_out(&search->queue, arena, graph->node_count);
    fs_labels_lay_out(&search->labels, arena, graph->node_count);
}

void fs_dijkstra_clear(fs_dijkstra *search, fs_span span, bool escapes_too)
{
    FS_ASSERT(!search->labels.is_lazy && span.end <= search->graph->node_count);
    fs_label *labels = search->labels.values;
    if (escapes_too)
        for (size_t node = span.first; node < span.end; node++)
            labels[node] = FS_UNREACHED;
    else
        for (size_t node = span.first; node < span.end; node++) {
            const fs_label kept = 0 - (labels[node] & FS_ESCAPING) / FS_ESCAPING;
            labels[node] = (labels[node] & kept) | (FS_UNREACHED & ~kept);
        }
    search->written = fs_span_union(search->written, span);
}

void fs_dijkstra_begin(fs_dijkstra *search, double least_rate)
{
    FS_ASSERT(least_rate > 0);
    fs_queue_clear(&search->queue);
    search->keys_per_cost = 1 / least_rate;
    search->has_heuristic = search->is_eased = false;
    search->expansions = 0;
}

void fs_dijkstra_begin_toward(fs_dijkstra *search, double least_rate, fs_cell from,
                              double most_cost)
{
    FS_ASSERT(search->labels.is_lazy);
    fs_dijkstra_begin(search, least_rate / A_STAR_KEYS_PER_STEP);
    search->target = fs_node_of(search->graph, from);
    search->discounts = (fs_discounts){0};
    search->has_heuristic = true;
    search->heuristic = fs_heuristic_from(from, least_rate, search->graph->moves);
    search->last_key =
        isinf(most_cost) ? UINT64_MAX : (uint64_t)(most_cost * search->keys_per_cost);
}

/* What the inner loops read, as a copy that no store to a label or to the queue can alter. */
typedef struct view {
    fs_move_graph graph;
    fs_label *labels;
    double keys_per_cost;
    bool has_heuristic;
    fs_heuristic heuristic;
} view;

static inline view view_of(const fs_dijkstra *search)
{
    return (view){.graph = *search->graph,
                  .labels = search->labels.values,
                  .keys_per_cost = search->keys_per_cost,
                  .has_heuristic = search->has_heuristic,
                  .heuristic = search->heuristic};
}

static inline uint64_t key_of(const view *v, size_t node)
{
    double cost = fs_label_cost(v->labels[node]);
    if (v->has_heuristic)
        cost += fs_heuristic_bound(&v->heuristic, fs_cell_of(&v->graph, node));
    return (uint64_t)(int64_t)(cost * v->keys_per_cost);
}

static inline void enqueue(fs_dijkstra *search, size_t node)
{
    const view v = view_of(search);
    fs_queue_push(&search->queue, (uint32_t)node, key_of(&v, node));
}

void fs_dijkstra_offer(fs_dijkstra *search, size_t node, fs_label label)
{
    fs_labels_prepare(&search->labels, search->graph, node);
    if ((label | FS_WAITING) >= search->labels.values[node])
        return;
    search->labels.values[node] = label | FS_WAITING;
    fs_dijkstra_note_written(search, (fs_span){node, node + 1});
    enqueue(search, node);
}

fs_label fs_dijkstra_label_by(const fs_dijkstra *search, size_t node, size_t move)
{
    const fs_move_graph *graph = search->graph;
    if (!fs_move_is_allowed(graph, node, move))
        return FS_UNREACHED;
    const size_t next = fs_node_after(graph, node, move);
    const fs_label onward = search->labels.values[next];
    const fs_label flag = graph->zones[node] == FS_INFLATION_ZONE ? FS_ESCAPING : 0;
    const double cost = (double)fs_move_cost(graph, node, move);
    if (flag && fs_is_open(graph, next))
        return fs_label_of(cost, move) | flag;
    /* Only on a torn graph does a neighbour have the other zone's kind of label. */
    return (onward & FS_ESCAPING) == flag ? fs_label_of(fs_label_cost(onward) + cost, move) | flag
                                          : FS_UNREACHED;
}

void fs_dijkstra_seed(fs_dijkstra *search, size_t node)
{
    fs_labels_prepare(&search->labels, search->graph, node);
    fs_label best = FS_UNREACHED;
    for (size_t move = 0; move < search->graph->moves; move++) {
        const fs_label offered = fs_dijkstra_label_by(search, node, move);
        best = offered < best ? offered : best;
    }
    fs_dijkstra_offer(search, node, best);
}

static void enqueue_waiting(fs_dijkstra *search, fs_span span)
{
    for (size_t node = span.first; node < span.end; node++)
        if (search->labels.values[node] & FS_WAITING)
            enqueue(search, node);
}

/* A cell is queued again each time that it improves. If those fill the queue, keep one of each. */
static void requeue(fs_dijkstra *search)
{
    const fs_labels *labels = &search->labels;
    const uint64_t key = search->queue.key;
    fs_queue_clear(&search->queue);
    search->queue.key = key;
    if (!labels->is_lazy)
        enqueue_waiting(search, search->reached);
    for (size_t i = 0; labels->is_lazy && i < labels->cleared_count; i++) {
        const size_t first = (size_t)labels->cleared[i] * FS_BLOCK_NODES;
        enqueue_waiting(search, (fs_span){first, first + FS_BLOCK_NODES});
    }
    FS_ASSERT(!search->queue.overflowed);
}

static bool is_repeating(const fs_dijkstra *search)
{
    return search->expansions > search->labels.cleared_count * FS_BLOCK_NODES && !search->is_eased;
}

/*
 * Where costs are nearly equal, A* finds whole rooms in one bucket, and improves each cell over and
 * over. Under a bound that is weaker by a bucket a step, every step leaves its bucket.
 */
static void ease_heuristic(fs_dijkstra *search)
{
    search->heuristic.straight *= 1 - 1.0 / A_STAR_KEYS_PER_STEP;
    search->heuristic.diagonal *= 1 - 1.0 / A_STAR_KEYS_PER_STEP;
    search->discounts.detour = 0; /* It was measured by the old heuristic. */
    search->is_eased = true;
    search->queue.key = 0;
    requeue(search);
}

/* A wide bucket's turn has come. It must be emptied before anything else is queued. */
static size_t split_bucket(fs_dijkstra *search, size_t bucket)
{
    size_t moved = 0;
    while (search->queue.heads[bucket]) {
        fs_chunk *taken = fs_queue_take(&search->queue, bucket);
        const fs_chunk chunk = *taken;
        fs_queue_recycle(&search->queue, taken);
        for (size_t i = 0; i < chunk.count; i++)
            if (search->labels.values[chunk.cells[i]] & FS_WAITING)
                enqueue(search, chunk.cells[i]);
        moved += chunk.count;
    }
    return moved;
}

typedef struct improvements {
    uint32_t nodes[FS_CHUNK_CELLS * FS_MAX_MOVES + 1];
    size_t count;
} improvements;

/* Whether a neighbour improves is a coin's toss to the CPU, so nothing here branches on it. */
static inline size_t relax(fs_label *labels, size_t node, fs_label offered, uint32_t *improved)
{
    const fs_label held = labels[node];
    labels[node] = offered < held ? offered : held;
    *improved = (uint32_t)node;
    return (offered | FS_LABEL_FLAGS) < held;
}

static inline size_t expand_per_move(const fs_move_graph *graph, fs_label *labels, size_t node,
                                     uint32_t *improved)
{
    const double cost = fs_label_cost(labels[node]);
    const fs_label flags = (labels[node] & FS_ESCAPING) | FS_WAITING;
    const real *costs = graph->costs + node * FS_MAX_MOVES;
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        count += relax(labels, fs_node_before(graph, node, move),
                       fs_label_of(cost + (double)costs[move], move) | flags, improved + count);
    return count;
}

static inline size_t expand_by_rate(const fs_move_graph *graph, fs_label *labels, size_t node,
                                    unsigned arrivals, uint32_t *improved)
{
    const double cost = fs_label_cost(labels[node]);
    const fs_label flags = (labels[node] & FS_ESCAPING) | FS_WAITING;
    const real rate = graph->costs[node];
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const fs_label barred = (fs_label)(arrivals >> move & 1) - 1;
        const fs_label offered = fs_label_of(cost + (double)(rate * fs_move_length(move)), move);
        count += relax(labels, fs_node_before(graph, node, move), offered | flags | barred,
                       improved + count);
    }
    return count;
}

/*
 * In open ground that is no cheaper than the next cell on its route, that cell has made better
 * offers to the neighbours that the two share. These moves lead from the others, straight ones
 * first.
 */
static const uint8_t onward[FS_MAX_MOVES][5] = {{0, 4, 5},       {1, 6, 7},       {2, 4, 6},
                                                {3, 5, 7},       {0, 2, 4, 5, 6}, {0, 3, 4, 5, 7},
                                                {1, 2, 4, 6, 7}, {1, 3, 5, 6, 7}};

enum {
    GOING_STRAIGHT,
    GOING_DIAGONALLY,
    HEMMED_IN,
    SITUATIONS
};

static inline size_t situation_of(const fs_move_graph *graph, size_t node, fs_label label)
{
    const size_t move = fs_label_move(label);
    const size_t next = fs_node_after(graph, node, move);
    const bool is_open = ((graph->arrivals[node] & graph->arrivals[next]) == UINT8_MAX) &
                         (graph->costs[node] >= graph->costs[next]) & !fs_label_is_goal(label);
    return is_open ? move / 4 : HEMMED_IN;
}

static inline size_t expand_onward(const fs_move_graph *graph, fs_label *labels, size_t node,
                                   fs_label label, size_t situation, uint32_t *improved)
{
    const double cost = fs_label_cost(label);
    const fs_label flags = (label & FS_ESCAPING) | FS_WAITING;
    const uint8_t *moves = onward[fs_label_move(label)];
    const real rate = graph->costs[node];
    const fs_label straight = fs_label_of(cost + (double)rate, 0) | flags;
    const fs_label diagonal = fs_label_of(cost + (double)(rate * fs_move_length(4)), 0) | flags;
    size_t count = 0;
#pragma GCC unroll 5
    for (size_t i = 0; i < 3 + 2 * situation; i++)
        count += relax(labels, fs_node_before(graph, node, moves[i]),
                       (i <= situation ? straight : diagonal) | (fs_label)moves[i] << 1,
                       improved + count);
    return count;
}

static uint32_t *expand_all_by_rate(const fs_move_graph *graph, fs_label *labels,
                                    const uint32_t *nodes, size_t count, uint32_t *improved)
{
    /* Sorted first, since each cell's situation is a coin's toss too. */
    uint32_t sorted[SITUATIONS][FS_CHUNK_CELLS];
    size_t counts[SITUATIONS] = {0};
    fs_label as_sorted[FS_CHUNK_CELLS]; /* One that improves meanwhile gets another turn. */
    for (uint32_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `count` are set */
        as_sorted[i] = labels[nodes[i]];
        const size_t situation = situation_of(graph, nodes[i], as_sorted[i]);
#pragma GCC unroll 3
        for (size_t each = 0; each < SITUATIONS; each++) {
            sorted[each][counts[each]] = i;
            counts[each] += each == situation;
        }
    }
#pragma GCC unroll 2
    for (size_t going = GOING_STRAIGHT; going <= GOING_DIAGONALLY; going++)
        for (const uint32_t *i = sorted[going]; i < sorted[going] + counts[going]; i++)
            improved += expand_onward(graph, labels, nodes[*i], as_sorted[*i], going, improved);
    for (const uint32_t *i = sorted[HEMMED_IN]; i < sorted[HEMMED_IN] + counts[HEMMED_IN]; i++)
        improved += expand_by_rate(graph, labels, nodes[*i], graph->arrivals[nodes[*i]], improved);
    return improved;
}

/* A cell that changed zones while it waited must not spread the old zone's labels in the new. */
static size_t drop_strays(const fs_move_graph *graph, const fs_label *labels, uint32_t *nodes,
                          size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `count` are set */
        if (graph->zones[nodes[i]] ==
            (labels[nodes[i]] & FS_ESCAPING ? FS_INFLATION_ZONE : FS_OPEN_ZONE))
            nodes[kept++] = nodes[i];
    return kept;
}

/* Both cache lines, since a front that moves along a row is about to need the further one. */
static inline void prefetch_around(const fs_label *label)
{
    __builtin_prefetch(label - LABELS_A_CACHE_LINE / 2);
    __builtin_prefetch(label + LABELS_A_CACHE_LINE / 2);
}

/* Expand a chunk's waiting cells. Returns how many there were. */
static size_t expand(const view *v, const fs_chunk *chunk, bool is_torn, improvements *improved)
{
    const fs_move_graph *graph = &v->graph;
    fs_label *labels = v->labels;
    uint32_t waiting[FS_CHUNK_CELLS + 1];
    size_t count = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        const size_t node = waiting[count] = chunk->cells[i];
        count += (labels[node] & FS_WAITING) != 0;
        labels[node] &= ~FS_WAITING;
        prefetch_around(labels + node - graph->stride);
        prefetch_around(labels + node + graph->stride);
        __builtin_prefetch(graph->costs + node * (graph->per_move ? FS_MAX_MOVES : 1));
    }
    if (is_torn)
        count = drop_strays(graph, labels, waiting, count);

    uint32_t *next = improved->nodes;
    for (size_t i = 0; graph->per_move && i < count; i++)
        next += expand_per_move(graph, labels, waiting[i], next);
    if (!graph->per_move)
        next = expand_all_by_rate(graph, labels, waiting, count, next);
    improved->count = (size_t)(next - improved->nodes);
    return count;
}

static void enqueue_all(const view *v, const improvements *improved, fs_queue *queue)
{
    const fs_move_graph *graph = &v->graph;
    for (size_t i = 0; i < improved->count; i++) {
        const size_t node = improved->nodes[i];
        if (graph->per_move) {
            __builtin_prefetch(graph->costs + node * FS_MAX_MOVES);
        } else {
            __builtin_prefetch(graph->costs + node);
            __builtin_prefetch(graph->arrivals + node);
        }
        fs_queue_push(queue, (uint32_t)node, key_of(v, node));
    }
}

static void prepare_labels(fs_dijkstra *search, const fs_chunk *chunk)
{
    for (size_t i = 0; i < chunk->count; i++)
        fs_labels_prepare(&search->labels, search->graph, chunk->cells[i]);
}

static fs_span span_around(const fs_move_graph *graph, const fs_chunk *chunk)
{
    int32_t first = INT32_MAX;
    int32_t last = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        first = fs_min_int(first, (int32_t)chunk->cells[i]);
        last = fs_max_int(last, (int32_t)chunk->cells[i]);
    }
    return (fs_span){(size_t)first - graph->stride - 1, (size_t)last + graph->stride + 2};
}

static double target_estimate(const fs_dijkstra *search)
{
    return fs_label_cost(fs_label_at(&search->labels, search->target)) +
           fs_heuristic_bound(&search->heuristic, fs_cell_of(search->graph, search->target));
}

/* How far the heuristic may be above the truth, on any route that could still matter. */
static double margin_of(const fs_dijkstra *search, double estimate)
{
    return estimate < search->discounts.detour ? 0 : search->discounts.saving;
}

double fs_dijkstra_settled_bound(const fs_dijkstra *search)
{
    const double estimate = target_estimate(search);
    return estimate + margin_of(search, estimate);
}

/* Every cell that ties with the best route has been expanded too, so ties break as in a field. */
static bool has_arrived(const fs_dijkstra *search)
{
    if (search->queue.key > search->last_key)
        return true;
    if (!fs_label_is_reached(fs_label_at(&search->labels, search->target)))
        return false;
    const double estimate = target_estimate(search);
    return search->queue.key >
           (uint64_t)((estimate + 2 * margin_of(search, estimate)) * search->keys_per_cost);
}

bool fs_dijkstra_spread(fs_dijkstra *search, int64_t *budget)
{
    view v = view_of(search);
    while (*budget > 0) {
        if (v.has_heuristic && is_repeating(search)) {
            ease_heuristic(search);
            v.heuristic = search->heuristic;
        }
        if (search->queue.overflowed)
            requeue(search);
        const size_t bucket = fs_queue_advance(&search->queue);
        if (bucket == FS_BUCKETS || (v.has_heuristic && has_arrived(search)))
            return true;
        if (bucket >= FS_NEAR_BUCKETS) {
            *budget -= (int64_t)split_bucket(search, bucket) / MOVES_AN_UPDATE;
            continue;
        }
        fs_chunk *chunk = fs_queue_take(&search->queue, bucket);
        if (v.has_heuristic)
            prepare_labels(search, chunk);
        else
            fs_dijkstra_note_written(search, span_around(&v.graph, chunk));
        improvements improved;
        const size_t expanded = expand(&v, chunk, search->is_torn, &improved);
        search->expansions += expanded;
        *budget -= (int64_t)expanded;
        fs_queue_recycle(&search->queue, chunk);
        enqueue_all(&v, &improved, &search->queue);
    }
    return false;
}

/* A depth-first walk of the tree of routes. Each label leads back up it, so it needs no stack. */
void fs_dijkstra_gather(const fs_dijkstra *search, size_t goal, double *flows)
{
    const fs_move_graph *graph = search->graph;
    size_t node = goal;
    size_t move = 0;
    while (node != goal || move < graph->moves) {
        if (move == graph->moves) {
            move = fs_label_move(search->labels.values[node]);
            const size_t parent = fs_node_after(graph, node, move++);
            flows[parent] += flows[node];
            node = parent;
            continue;
        }
        const size_t child = fs_node_before(graph, node, move);
        const fs_label label = fs_label_at(&search->labels, child);
        if (fs_label_follows(label, move) && !(label & FS_ESCAPING)) {
            node = child;
            move = 0;
        } else {
            move++;
        }
    }
}
