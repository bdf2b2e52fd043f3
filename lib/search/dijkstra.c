#include "search/dijkstra.h"

enum {
    /*
     * A bucket as wide as the cheapest step needs no order within it. A* has steps that cost
     * nothing, so its buckets are narrower, and a cell that improves after its turn gets another.
     */
    AIMED_KEYS_PER_STEP = 8
};

/* Keeps the bound below the truth, whichever way costs were rounded. */
#define BOUND_SLACK (1 - 1e-6)

void fs_dijkstra_lay_out(fs_dijkstra *field, fs_arena *arena, size_t width, size_t height, bool per_move)
{
    fs_move_graph_lay_out(&field->terrain, arena, width, height, per_move);
    fs_queue_lay_out(&field->queue, arena, width * height);
    if (FS_TAKE(arena, field->labels, field->terrain.node_count, 1))
        fs_dijkstra_clear(field, (fs_span){0, field->terrain.node_count}, true);
}

void fs_dijkstra_clear(fs_dijkstra *field, fs_span span, bool band)
{
    fs_label *labels = field->labels;
    if (band)
        for (size_t node = span.first; node < span.end; node++)
            labels[node] = FS_UNREACHED;
    else
        for (size_t node = span.first; node < span.end; node++) {
            const fs_label kept = 0 - (labels[node] & FS_ESCAPING) / FS_ESCAPING;
            labels[node] = (labels[node] & kept) | (FS_UNREACHED & ~kept);
        }
    field->changed = fs_span_union(field->changed, span);
}

void fs_dijkstra_begin(fs_dijkstra *field, double least_rate)
{
    fs_queue_clear(&field->queue);
    field->keys_per_cost = 1 / least_rate;
    field->aimed = field->eased = false;
    field->expansions = 0;
}

void fs_dijkstra_begin_aimed(fs_dijkstra *field, double least_rate, fs_cell from)
{
    fs_dijkstra_begin(field, least_rate / AIMED_KEYS_PER_STEP);
    const double straight = least_rate * BOUND_SLACK;
    const bool diagonals = field->terrain.moves == FS_MAX_MOVES;
    field->aim = (fs_heuristic){from, straight, diagonals ? straight * (sqrt(2) - 1) : straight};
    field->aimed = true;
}

static inline uint64_t key_of(const fs_dijkstra *field, size_t node)
{
    double cost = fs_label_cost(field->labels[node]);
    if (field->aimed)
        cost += fs_heuristic_bound(&field->aim, fs_cell_of(&field->terrain, node));
    return (uint64_t)(int64_t)(cost * field->keys_per_cost);
}

static inline void enqueue(fs_dijkstra *field, size_t node)
{
    fs_queue_push(&field->queue, (uint32_t)node, key_of(field, node));
}

void fs_dijkstra_offer(fs_dijkstra *field, size_t node, fs_label label)
{
    if ((label | FS_WAITING) >= field->labels[node])
        return;
    field->labels[node] = label | FS_WAITING;
    fs_dijkstra_touch(field, (fs_span){node, node + 1});
    enqueue(field, node);
}

/* A cell is queued again each time that it improves. If those fill the queue, keep one of each. */
static void requeue(fs_dijkstra *field)
{
    const uint64_t key = field->queue.key;
    fs_queue_clear(&field->queue);
    field->queue.key = key;
    for (size_t node = field->reached.first; node < field->reached.end; node++)
        if (field->labels[node] & FS_WAITING)
            enqueue(field, node);
}

/*
 * Where costs are nearly equal, A* finds whole rooms in one bucket, and improves each cell over and
 * over. Under a bound that is weaker by a bucket a step, every step leaves its bucket.
 */
static void ease_aim_if_repeating(fs_dijkstra *field)
{
    if (!field->aimed || field->eased ||
        field->expansions <= field->reached.end - field->reached.first)
        return;
    field->aim.straight *= 1 - 1.0 / AIMED_KEYS_PER_STEP;
    field->aim.diagonal *= 1 - 1.0 / AIMED_KEYS_PER_STEP;
    field->eased = true;
    field->queue.key = 0;
    requeue(field);
}

/* A wide bucket's turn has come. It must be emptied before anything else is queued. */
static size_t split_bucket(fs_dijkstra *field, size_t bucket)
{
    size_t moved = 0;
    while (field->queue.heads[bucket]) {
        fs_chunk *taken = fs_queue_take(&field->queue, bucket);
        const fs_chunk chunk = *taken;
        fs_queue_recycle(&field->queue, taken);
        for (size_t i = 0; i < chunk.count; i++)
            if (field->labels[chunk.cells[i]] & FS_WAITING)
                enqueue(field, chunk.cells[i]);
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

static inline size_t expand_per_move(const fs_move_graph *terrain, fs_label *labels, size_t node,
                                     uint32_t *improved)
{
    const double cost = fs_label_cost(labels[node]);
    const fs_label flags = (labels[node] & FS_ESCAPING) | FS_WAITING;
    const real *costs = terrain->costs + node * FS_MAX_MOVES;
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        count += relax(labels, fs_node_before(terrain, node, move),
                       fs_label_of(cost + (double)costs[move], move) | flags, improved + count);
    return count;
}

static inline size_t expand_by_rate(const fs_move_graph *terrain, fs_label *labels, size_t node,
                                    unsigned arrivals, uint32_t *improved)
{
    const double cost = fs_label_cost(labels[node]);
    const fs_label flags = (labels[node] & FS_ESCAPING) | FS_WAITING;
    const real rate = terrain->costs[node];
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const fs_label barred = (fs_label)(arrivals >> move & 1) - 1;
        const fs_label offered = fs_label_of(cost + (double)(rate * fs_move_length(move)), move);
        count += relax(labels, fs_node_before(terrain, node, move), offered | flags | barred,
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

static inline size_t situation_of(const fs_move_graph *terrain, size_t node, fs_label label)
{
    const size_t move = fs_label_move(label);
    const size_t next = fs_node_after(terrain, node, move);
    const bool is_open = ((terrain->arrivals[node] & terrain->arrivals[next]) == UINT8_MAX) &
                         (terrain->costs[node] >= terrain->costs[next]) & !fs_label_is_goal(label);
    return is_open ? move / 4 : HEMMED_IN;
}

static inline size_t expand_onward(const fs_move_graph *terrain, fs_label *labels, size_t node,
                                   fs_label label, size_t situation, uint32_t *improved)
{
    const double cost = fs_label_cost(label);
    const fs_label flags = (label & FS_ESCAPING) | FS_WAITING;
    const uint8_t *moves = onward[fs_label_move(label)];
    const real rate = terrain->costs[node];
    const fs_label straight = fs_label_of(cost + (double)rate, 0) | flags;
    const fs_label diagonal = fs_label_of(cost + (double)(rate * fs_move_length(4)), 0) | flags;
    size_t count = 0;
#pragma GCC unroll 5
    for (size_t i = 0; i < 3 + 2 * situation; i++)
        count += relax(labels, fs_node_before(terrain, node, moves[i]),
                       (i <= situation ? straight : diagonal) | (fs_label)moves[i] << 1,
                       improved + count);
    return count;
}

static uint32_t *expand_all_by_rate(const fs_move_graph *terrain, fs_label *labels,
                                    const uint32_t *nodes, size_t count, uint32_t *improved)
{
    /* Sorted first, since each cell's situation is a coin's toss too. */
    uint32_t sorted[SITUATIONS][FS_CHUNK_CELLS];
    size_t counts[SITUATIONS] = {0};
    fs_label as_sorted[FS_CHUNK_CELLS]; /* One that improves meanwhile gets another turn. */
    for (uint32_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `count` are set */
        as_sorted[i] = labels[nodes[i]];
        const size_t situation = situation_of(terrain, nodes[i], as_sorted[i]);
#pragma GCC unroll 3
        for (size_t each = 0; each < SITUATIONS; each++) {
            sorted[each][counts[each]] = i;
            counts[each] += each == situation;
        }
    }
#pragma GCC unroll 2
    for (size_t going = GOING_STRAIGHT; going <= GOING_DIAGONALLY; going++)
        for (const uint32_t *i = sorted[going]; i < sorted[going] + counts[going]; i++)
            improved += expand_onward(terrain, labels, nodes[*i], as_sorted[*i], going, improved);
    for (const uint32_t *i = sorted[HEMMED_IN]; i < sorted[HEMMED_IN] + counts[HEMMED_IN]; i++)
        improved +=
            expand_by_rate(terrain, labels, nodes[*i], terrain->arrivals[nodes[*i]], improved);
    return improved;
}

/* Expand a chunk's waiting cells. Returns how many there were. */
static size_t expand(fs_dijkstra *field, const fs_chunk *chunk, improvements *improved)
{
    const fs_move_graph terrain = field->terrain; /* A copy, which no store to a label can alter. */
    fs_label *labels = field->labels;
    uint32_t waiting[FS_CHUNK_CELLS + 1];
    size_t count = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        const size_t node = waiting[count] = chunk->cells[i];
        count += (labels[node] & FS_WAITING) != 0;
        labels[node] &= ~FS_WAITING;
        __builtin_prefetch(labels + node - terrain.stride);
        __builtin_prefetch(labels + node + terrain.stride);
        __builtin_prefetch(terrain.costs + node * (terrain.per_move ? FS_MAX_MOVES : 1));
    }

    uint32_t *next = improved->nodes;
    for (size_t i = 0; terrain.per_move && i < count; i++)
        next += expand_per_move(&terrain, labels, waiting[i], next);
    if (!terrain.per_move)
        next = expand_all_by_rate(&terrain, labels, waiting, count, next);
    improved->count = (size_t)(next - improved->nodes);
    return count;
}

static void enqueue_all(fs_dijkstra *field, const improvements *improved)
{
    const fs_move_graph *terrain = &field->terrain;
    for (size_t i = 0; i < improved->count; i++) {
        const size_t node = improved->nodes[i];
        if (terrain->per_move) {
            __builtin_prefetch(terrain->costs + node * FS_MAX_MOVES);
        } else {
            __builtin_prefetch(terrain->costs + node);
            __builtin_prefetch(terrain->arrivals + node);
        }
        enqueue(field, node);
    }
}

static fs_span span_around(const fs_move_graph *terrain, const fs_chunk *chunk)
{
    int32_t first = INT32_MAX;
    int32_t last = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        first = fs_min_int(first, (int32_t)chunk->cells[i]);
        last = fs_max_int(last, (int32_t)chunk->cells[i]);
    }
    return (fs_span){(size_t)first - terrain->stride - 1, (size_t)last + terrain->stride + 2};
}

/* Every cell that ties with the best route has been expanded too, so ties break as in a field. */
static bool has_arrived(const fs_dijkstra *field)
{
    if (!field->aimed)
        return false;
    const size_t node = fs_node_of(&field->terrain, field->aim.from);
    return fs_label_is_reached(field->labels[node]) && field->queue.key > key_of(field, node);
}

bool fs_dijkstra_spread(fs_dijkstra *field, int64_t *budget)
{
    while (*budget > 0) {
        ease_aim_if_repeating(field);
        if (field->queue.overflowed)
            requeue(field);
        const size_t bucket = fs_queue_advance(&field->queue);
        if (bucket == FS_BUCKETS || has_arrived(field))
            return true;
        if (bucket >= FS_NEAR_BUCKETS) {
            *budget -= (int64_t)split_bucket(field, bucket) / 4;
            continue;
        }
        fs_chunk *chunk = fs_queue_take(&field->queue, bucket);
        improvements improved;
        const size_t expanded = expand(field, chunk, &improved);
        field->expansions += expanded;
        *budget -= (int64_t)expanded;
        fs_dijkstra_touch(field, span_around(&field->terrain, chunk));
        fs_queue_recycle(&field->queue, chunk);
        enqueue_all(field, &improved);
    }
    return false;
}

/* A depth-first walk of the tree of routes. Each label leads back up it, so it needs no stack. */
void fs_dijkstra_gather(const fs_dijkstra *field, size_t goal, double *flows)
{
    const fs_move_graph *terrain = &field->terrain;
    size_t node = goal;
    size_t move = 0;
    while (node != goal || move < terrain->moves) {
        if (move == terrain->moves) {
            move = fs_label_move(field->labels[node]);
            const size_t parent = fs_node_after(terrain, node, move++);
            flows[parent] += flows[node];
            node = parent;
            continue;
        }
        const size_t child = fs_node_before(terrain, node, move);
        const fs_label label = field->labels[child];
        if (fs_label_follows(label, move) && !(label & FS_ESCAPING)) {
            node = child;
            move = 0;
        } else {
            move++;
        }
    }
}
