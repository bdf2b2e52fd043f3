#include "routing/jump_search.h"

#define SPECIALISED static inline __attribute__((always_inline))

/* Costs are whole numbers, in exactly the ratio of the moves' floats, so equal routes tie. */
#define STRAIGHT_COST (UINT64_C(1) << 27)
#define DIAGONAL_COST (UINT64_C(11863283) << 4)
#define MOVE_BITS UINT64_C(7)
#define IS_EXPANDED UINT64_C(8)
#define FLAGS (MOVE_BITS | IS_EXPANDED)
#define NO_COST UINT64_MAX

enum {
    KEY_SHIFT = 28, /* A bucket of the queue is two cells wide. */
    UPDATES_A_RECORD = 3,

    /* A scan that goes on for this long waits in the queue, so a short trip stays short work. */
    LONGEST_SCAN = 4 * FS_WORD_CELLS,
    LONGEST_DETOUR = 20, /* In diagonal moves that do not lead straight to the goal. */
    BUCKETS = 512
};

/* A jump raises the estimate by at most twice its length, not counting moves toward the goal. */
_Static_assert(LONGEST_SCAN + FS_WORD_CELLS + 2 * (LONGEST_DETOUR + 1) < BUCKETS,
               "no jump may lap the ring");

/* A cell is reached from its parent by diagonal moves and then straight ones. */
typedef struct record {
    uint64_t cost; /* With the flags, and so the last move, in its lowest bits. */
    uint32_t parent;
    fs_waypoint cell;
} record;

typedef struct jump_search {
    fs_move_graph graph;
    fs_jump_points points;
    const fs_landmark_distances *landmarks, *of_goal;
    record *records;
    uint32_t count, capacity;
    bool has_overflowed;
    int64_t diagonal_steps;
    uint32_t *expanded; /* [nodes]: the cell's latest such record, or else anything at all. */

    fs_cell goal;
    uint64_t goal_cost;
    uint32_t goal_parent;

    /* The queue is a ring of buckets, each a list of records, newest first. Record 0 ends it. */
    uint32_t *links; /* [capacity] */
    uint32_t buckets[BUCKETS];
    uint32_t waiting;
    uint64_t key; /* Of the bucket whose turn it is. */
} jump_search;

static inline uint64_t estimate(const jump_search *s, fs_cell cell, uint64_t cost)
{
    const fs_octile rest = fs_octile_between(cell, s->goal);
    return cost + (uint64_t)rest.straights * STRAIGHT_COST +
           (uint64_t)rest.diagonals * DIAGONAL_COST;
}

static inline void enqueue(jump_search *s, uint32_t index, uint64_t key)
{
    uint32_t *bucket = s->buckets + key % BUCKETS;
    s->links[index] = *bucket;
    *bucket = index;
    s->waiting++;
}

/* A cell's landmarks are seldom in the cache, so they are fetched now and read at its turn. */
static inline void offer(jump_search *s, fs_cell cell, uint64_t cost, size_t move, uint32_t parent)
{
    const size_t node = fs_node_of(&s->graph, cell);
    __builtin_prefetch(s->expanded + node);
    if (s->landmarks)
        __builtin_prefetch(s->landmarks + node);
    if (s->count == s->capacity) {
        s->has_overflowed = true;
        return;
    }
    s->records[s->count] = (record){cost | move, parent, fs_waypoint_of(cell)};
    const uint64_t key = estimate(s, cell, cost) >> KEY_SHIFT;
    enqueue(s, s->count++, key > s->key ? key : s->key);
}

static void reach_goal(jump_search *s, uint64_t cost, uint32_t parent)
{
    if (cost < s->goal_cost) {
        s->goal_cost = cost;
        s->goal_parent = parent;
    }
}

SPECIALISED void jump_straight(jump_search *s, fs_cell cell, uint64_t cost, size_t move,
                               uint32_t parent)
{
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    const fs_plane plane = step.x + step.y > 0 ? FS_FORWARD_PLANE : FS_BACKWARD_PLANE;
    const bool is_in_line = step.x ? cell.y == s->goal.y : cell.x == s->goal.x;
    if (!is_in_line && !fs_jump_has_prospect(&s->points, cell, move))
        return;
    const fs_jump scan = fs_jump_from(&s->points, cell, move, plane, LONGEST_SCAN);
    if (is_in_line) {
        const int32_t ahead = (s->goal.x - cell.x) * step.x + (s->goal.y - cell.y) * step.y;
        if (ahead > 0 && ahead <= scan.steps) {
            reach_goal(s, cost + (uint64_t)ahead * STRAIGHT_COST, parent);
            return;
        }
    }
    if (scan.is_open)
        offer(s, (fs_cell){cell.x + scan.steps * step.x, cell.y + scan.steps * step.y},
              cost + (uint64_t)scan.steps * STRAIGHT_COST, move, parent);
}

/* The first move must be allowed. */
SPECIALISED void jump_diagonally(jump_search *s, fs_cell cell, uint64_t cost, size_t move,
                                 uint32_t parent)
{
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    const int32_t useful = fs_min_int((s->goal.x - cell.x) * step.x, (s->goal.y - cell.y) * step.y);
    const uint8_t *exits = s->graph.exits + fs_node_of(&s->graph, cell);
    for (int32_t left = fs_max_int(useful, 0) + LONGEST_DETOUR; *exits >> move & 1; left--) {
        const uint8_t before = *exits;
        exits += s->graph.steps[move];
        __builtin_prefetch(exits + 4 * s->graph.steps[move]);
        cell = (fs_cell){cell.x + step.x, cell.y + step.y};
        cost += DIAGONAL_COST;
        s->diagonal_steps++;
        if (fs_same_cell(cell, s->goal)) {
            reach_goal(s, cost, parent);
            return;
        }
        if (left == 0 || fs_forced_turns(move, before, *exits)) {
            offer(s, cell, cost, move, parent);
            return;
        }
        jump_straight(s, cell, cost, fs_move_turned(move, -1), parent);
        jump_straight(s, cell, cost, fs_move_turned(move, 1), parent);
    }
}

/* Each move has its own copy of the scan, with its steps and shifts as constants. */
static void jump(jump_search *s, fs_cell cell, uint64_t cost, unsigned moves, uint32_t parent)
{
#pragma GCC unroll 8
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        if (!(moves >> move & 1))
            continue;
        if (move < FS_STRAIGHT_MOVES)
            jump_straight(s, cell, cost, move, parent);
        else
            jump_diagonally(s, cell, cost, move, parent);
    }
}

static unsigned moves_after(const fs_move_graph *graph, size_t node, size_t move)
{
    const uint8_t exits = graph->exits[node];
    const unsigned halves = 1U << fs_move_turned(move, -1) | 1U << fs_move_turned(move, 1);
    const unsigned natural = 1U << move | (move < FS_STRAIGHT_MOVES ? 0 : halves);
    return (natural & exits) |
           fs_forced_turns(move, graph->exits[fs_node_before(graph, node, move)], exits);
}

static void expand(jump_search *s, uint32_t index)
{
    const record r = s->records[index];
    const fs_cell cell = fs_cell_at(r.cell);
    const size_t node = fs_node_of(&s->graph, cell);
    const uint64_t cost = r.cost & ~FLAGS;
    const record rival = s->records[s->expanded[node] < s->count ? s->expanded[node] : index];
    if (estimate(s, cell, cost) >= s->goal_cost ||
        (fs_same_cell(fs_cell_at(rival.cell), cell) && rival.cost & IS_EXPANDED &&
         rival.cost <= (cost | FLAGS)))
        return;
    s->expanded[node] = index;
    s->records[index].cost |= IS_EXPANDED;
    jump(s, cell, cost,
         index == 0 ? s->graph.exits[node] : moves_after(&s->graph, node, r.cost & MOVE_BITS),
         index);
}

static uint64_t estimate_by_landmarks(const jump_search *s, uint32_t index)
{
    if (!s->landmarks)
        return 0;
    const record *r = s->records + index;
    const size_t node = fs_node_of(&s->graph, fs_cell_at(r->cell));
    return (r->cost & ~FLAGS) + fs_landmark_bound(s->landmarks + node, s->of_goal) *
                                    (STRAIGHT_COST / FS_PARTS_OF_A_CELL);
}

static uint32_t take_next(jump_search *s)
{
    while (s->buckets[s->key % BUCKETS] == 0)
        s->key++;
    const uint32_t index = s->buckets[s->key % BUCKETS];
    s->buckets[s->key % BUCKETS] = s->links[index];
    s->waiting--;
    return index;
}

/* Within a bucket the order is loose, so a cell may improve later, and then gets another turn. */
static void run(jump_search *s)
{
    const uint64_t bounds[2] = {estimate(s, fs_cell_at(s->records[0].cell), 0),
                                estimate_by_landmarks(s, 0)};
    s->key = bounds[bounds[1] > bounds[0]] >> KEY_SHIFT;
    for (uint32_t index = 0; s->key << KEY_SHIFT < s->goal_cost; index = take_next(s)) {
        const uint64_t least = estimate_by_landmarks(s, index);
        const uint64_t key = least >> KEY_SHIFT;
        if (key > s->key)
            enqueue(s, index, key < s->key + BUCKETS ? key : s->key + BUCKETS - 1);
        else if (least < s->goal_cost)
            expand(s, index);
        if (s->waiting == 0 || s->has_overflowed)
            return;
    }
}

/* The parents are turned round, to lead from the start. */
static void write_route(const jump_search *s, fs_turns *turns)
{
    uint32_t next = 0;
    for (uint32_t index = s->goal_parent; index != 0;) {
        const uint32_t parent = s->records[index].parent;
        s->records[index].parent = next;
        next = index;
        index = parent;
    }
    for (; next != 0; next = s->records[next].parent)
        fs_turns_add(turns, fs_cell_at(s->records[next].cell));
    fs_turns_add(turns, s->goal);
}

bool fs_jump_search(const fs_terrain *terrain, const fs_landmark_distances *landmarks,
                    fs_scratch *scratch, fs_cell goal, fs_turns *turns)
{
    const fs_cell start = fs_turns_last(turns);
    const size_t capacity = scratch->nodes * sizeof(uint64_t) / (sizeof(record) + sizeof(uint32_t));
    jump_search s = {.graph = terrain->graph,
                     .points = terrain->jump_points,
                     .landmarks = landmarks,
                     .of_goal = landmarks ? landmarks + fs_node_of(&terrain->graph, goal) : NULL,
                     .records = scratch->wide,
                     .count = 1,
                     .capacity = (uint32_t)capacity,
                     .expanded = scratch->narrow,
                     .goal = goal,
                     .goal_cost = fs_same_cell(start, goal) ? 0 : NO_COST};
    s.records[0] = (record){.cell = fs_waypoint_of(start)};
    s.links = (uint32_t *)(s.records + capacity);
    run(&s);
    scratch->work += s.diagonal_steps + (int64_t)s.count * UPDATES_A_RECORD;
    if (s.has_overflowed || s.goal_cost == NO_COST)
        return false;
    write_route(&s, turns);
    return true;
}
