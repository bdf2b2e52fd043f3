#include "routing/hierarchy_search.h"

#include "routing/corners.h"
#include "search/heuristic.h"

enum {
    MOST_ENTRIES = 512,
    MOST_BLOCKS = 512,
    MOST_STEPS = 1 << 19, /* At the least rate. Within this, a sum keeps four bits of each. */

    /* Of a budget. */
    UPDATES_AN_ENTRY = 7,
    UPDATES_A_GROUP = 6,
    COLUMNS_AN_UPDATE = 12
};

/* The search from one end. That from the start goes up the arcs, and the other comes down them. */
typedef struct side {
    size_t way;
    fs_cell end, other_end;
    fs_waypoint entries[MOST_ENTRIES]; /* The vertices at which the end joins the graph. */
    size_t block_count;
    uint32_t blocks[MOST_BLOCKS]; /* Those of the entries and their ancestors, ascending. */
    float *costs;                 /* [ranks], set only in those blocks. */
} side;

typedef struct query {
    const fs_hierarchy *hierarchy;
    const fs_terrain *terrain;
    float least_rate;
    float best; /* The cost by way of `meeting`. */
    uint32_t meeting;
    size_t work;

    /* The arcs that are yet to be unpacked, the next one last. Each is twice its index plus a way.
     */
    uint32_t *arcs;
    size_t arc_count, arc_capacity;
} query;

static uint32_t rank_of(const query *q, fs_waypoint vertex)
{
    return q->hierarchy->ranks[fs_node_of(&q->terrain->graph, fs_cell_at(vertex))];
}

/* ---- Joining an end to the graph ---- */

/* Until the search, the cost of a listed block's first vertex is its place in the list. */
static bool is_listed(const fs_hierarchy *h, const side *s, uint32_t block)
{
    const float place = s->costs[h->blocks[block].first];
    return place >= 0 && place < (float)s->block_count && s->blocks[(size_t)(int)place] == block;
}

/* A block and its ancestors. Returns false if there is no room. */
static bool list_blocks(const fs_hierarchy *h, side *s, uint32_t block)
{
    for (; block != FS_NO_BLOCK && !is_listed(h, s, block); block = h->blocks[block].parent) {
        if (s->block_count == MOST_BLOCKS)
            return false;
        s->costs[h->blocks[block].first] = (float)s->block_count;
        s->blocks[s->block_count++] = block;
    }
    return true;
}

/* Each block's place is the count of those below it, which takes no branch to find. */
static void order_blocks(const fs_hierarchy *h, side *s)
{
    int32_t listed[MOST_BLOCKS];
    memcpy(listed, s->blocks, s->block_count * sizeof *listed);
    for (size_t i = 0; i < s->block_count; i++) {
        int32_t below = 0;
        for (size_t j = 0; j < s->block_count; j++)
            below += listed[j] < listed[i];
        s->blocks[below] = (uint32_t)listed[i];
        const fs_block *block = h->blocks + listed[i];
        __builtin_prefetch(block->boundary);
        __builtin_prefetch(h->costs[s->way] + block->first_arc);
        for (uint32_t j = 0; j < block->size; j++)
            s->costs[block->first + j] = INFINITY;
    }
}

static bool enter(query *q, side *s)
{
    const fs_hierarchy *h = q->hierarchy;
    s->entries[0] = fs_waypoint_of(s->end);
    size_t count = 1;
    if (h->is_of_corners && !fs_jump_points_test(&q->terrain->jump_points, FS_CORNER_PLANE, s->end))
        count = fs_corners_in_reach(q->terrain, s->end, s->entries, MOST_ENTRIES);
    if (count > MOST_ENTRIES)
        return false;

    uint32_t ranks[MOST_ENTRIES];
    for (size_t i = 0; i < count; i++) /* First, so that the cache misses overlap. */
        ranks[i] = rank_of(q, s->entries[i]);
    s->block_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!list_blocks(h, s, h->blocks_of[ranks[i]]))
            return false;
    order_blocks(h, s);
    for (size_t i = 0; i < count; i++)
        s->costs[ranks[i]] = fs_octile_length(s->end, fs_cell_at(s->entries[i]));
    q->work += count * UPDATES_AN_ENTRY;
    return true;
}

/* ---- Going up ---- */

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static void relax_rows(float *restrict front, const float *restrict rows[FS_ROW_LANES],
                       const float costs[FS_ROW_LANES], size_t count)
{
    const float *restrict a = rows[0];
    const float *restrict b = rows[1];
    const float *restrict c = rows[2];
    const float *restrict d = rows[3];
    for (size_t i = 0; i < fs_first_column(count); i++)
        front[i] = lesser(lesser(lesser(costs[0] + a[i], costs[1] + b[i]),
                                 lesser(costs[2] + c[i], costs[3] + d[i])),
                          front[i]);
}

/* Whether a route by way of any of a group of vertices could beat the best. */
static bool is_promising(const query *q, const side *s, const fs_waypoint *cells,
                         const float *costs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (costs[i] + q->least_rate * fs_octile_length(fs_cell_at(cells[i]), s->other_end) <
            q->best)
            return true;
    return false;
}

/* The rows that begin at one column go together, once they have relaxed each other. */
static void relax_group(query *q, const side *s, const fs_block *block, size_t first, float *front)
{
    const size_t count = fs_min(FS_ROW_LANES, block->size - first);
    if (!is_promising(q, s, q->hierarchy->cells + block->first + first, front + first, count))
        return;
    const size_t width = fs_row_width(block) - first;
    const float *row = q->hierarchy->costs[s->way] + fs_row_origin(block, first) + first;
    const float *restrict rows[FS_ROW_LANES];
    float costs[FS_ROW_LANES];
#pragma GCC unroll 4
    for (size_t i = 0; i < FS_ROW_LANES; i++) {
        rows[i] = row + (i < count ? i * width : 0);
        costs[i] = i < count ? front[first + i] : INFINITY;
        for (size_t j = 0; j < i; j++)
            costs[i] = i < count ? lesser(costs[j] + rows[j][i], costs[i]) : INFINITY;
    }
    relax_rows(front + first, rows, costs, width);
    q->work += UPDATES_A_GROUP + width / COLUMNS_AN_UPDATE;
}

static void climb(query *q, const side *s, const fs_block *block)
{
    float *own = s->costs + block->first;
    if (!is_promising(q, s, q->hierarchy->cells + block->first, own, block->size))
        return;
    float front[FS_WIDEST_FRONT];
    memset(front + fs_row_width(block) - FS_ROW_LANES, 0, FS_ROW_LANES * sizeof *front);
    for (size_t i = 0; i < block->size; i++)
        front[i] = own[i];
    for (size_t i = 0; i < block->boundary_size; i++)
        front[block->size + i] = s->costs[block->boundary[i]];
    for (size_t first = 0; first < block->size; first += FS_ROW_LANES)
        relax_group(q, s, block, first, front);
    for (size_t i = 0; i < block->size; i++)
        own[i] = front[i];
    for (size_t i = 0; i < block->boundary_size; i++)
        s->costs[block->boundary[i]] = front[block->size + i];
}

static void meet(query *q, const side sides[2], const fs_block *block)
{
    for (uint32_t rank = block->first; rank < block->first + block->size; rank++) {
        const float cost = sides[0].costs[rank] + sides[1].costs[rank];
        q->meeting = cost < q->best ? rank : q->meeting;
        q->best = cost < q->best ? cost : q->best;
    }
}

/* The shared blocks are first met with what is known, since any route at all rules out many rows.
 */
static void search(query *q, const side sides[2])
{
    const fs_block *blocks = q->hierarchy->blocks;
    bool has_met = false;
    for (size_t next[2] = {0, 0};
         next[0] < sides[0].block_count && next[1] < sides[1].block_count;) {
        const uint32_t heads[2] = {sides[0].blocks[next[0]], sides[1].blocks[next[1]]};
        for (uint32_t above = heads[0]; heads[0] == heads[1] && !has_met && above != FS_NO_BLOCK;
             above = blocks[above].parent)
            meet(q, sides, blocks + above);
        has_met = q->best < INFINITY;
        for (size_t i = 0; i < 2; i++)
            if (heads[i] <= heads[!i])
                climb(q, sides + i, blocks + sides[i].blocks[next[i]++]);
        if (heads[0] == heads[1])
            meet(q, sides, blocks + heads[0]);
    }
}

/* ---- Coming back down ---- */

/* The column of a rank in a block's front, or else the front's size. */
static uint32_t column_of(const fs_block *block, uint32_t rank)
{
    if (rank - block->first < block->size)
        return rank - block->first;
    if (block->boundary_size == 0)
        return block->size;
    const uint32_t *place = block->boundary;
    for (size_t count = block->boundary_size; count > 1; count -= count / 2)
        place += place[count / 2] <= rank ? count / 2 : 0;
    return *place == rank ? block->size + (uint32_t)(place - block->boundary)
                          : fs_front_size(block);
}

/* Stack the arc from this block that gave `*rank` its cost, and move down it, if there is one. */
static bool step_down(query *q, const side *s, const fs_block *block, uint32_t *rank)
{
    const uint32_t column = column_of(block, *rank);
    if (column == fs_front_size(block))
        return false;
    const float *costs = q->hierarchy->costs[s->way];
    for (size_t row = 0; row < fs_min(column, block->size); row++) {
        const float below = s->costs[block->first + row];
        const size_t arc = fs_row_origin(block, row) + column;
        if (below <= s->costs[*rank] && (float)(below + costs[arc]) == s->costs[*rank]) {
            q->arcs[q->arc_count++] = (uint32_t)(2 * arc + s->way);
            *rank = block->first + (uint32_t)row;
            return true;
        }
    }
    return false;
}

/* Stack the arcs from the meeting down to an entry, and return that. */
static fs_cell descend(query *q, const side *s)
{
    uint32_t rank = q->meeting;
    for (size_t i = s->block_count; i-- > 0;) {
        const fs_block *block = q->hierarchy->blocks + s->blocks[i];
        while (block->first < rank && q->arc_count < q->arc_capacity &&
               step_down(q, s, block, &rank)) {
        }
    }
    return fs_cell_at(q->hierarchy->cells[rank]);
}

static void reverse(uint32_t *arcs, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const uint32_t arc = arcs[i];
        arcs[i] = arcs[count - 1 - i];
        arcs[count - 1 - i] = arc;
    }
}

/* Returns false if there is no room, which rounding alone could cause, by a route with a loop. */
static bool unpack(query *q, fs_turns *turns)
{
    const fs_hierarchy *h = q->hierarchy;
    uint32_t *arcs = q->arcs;
    for (size_t count = q->arc_count; count > 0;) {
        uint32_t arc = arcs[--count];
        fs_halves halves = h->halves[arc % 2][arc / 2];
        while (!(halves.lower & FS_IS_EDGE)) {
            if (count == q->arc_capacity)
                return false;
            const uint32_t later = arc % 2 ? halves.lower : halves.higher;
            const uint32_t sooner = arc % 2 ? halves.higher : halves.lower;
            __builtin_prefetch(h->halves[FS_UPWARD] + later);
            arcs[count++] = 2 * later + FS_UPWARD;
            arc = 2 * sooner + FS_DOWNWARD;
            halves = h->halves[FS_DOWNWARD][sooner];
        }
        if (turns->count + 4 > turns->capacity)
            return false;
        const uint32_t reached = arc % 2 ? halves.lower & ~FS_IS_EDGE : halves.higher;
        fs_turns_add(turns, fs_cell_at(h->cells[reached]));
    }
    return true;
}

static bool write_route(query *q, const side sides[2], fs_turns *turns)
{
    descend(q, sides + 1);
    reverse(q->arcs, q->arc_count);
    const fs_cell entry = descend(q, sides);
    if (q->arc_count == q->arc_capacity)
        return false;
    const fs_turns before = *turns;
    fs_turns_add(turns, entry);
    if (unpack(q, turns)) {
        fs_turns_add(turns, sides[1].end);
        return true;
    }
    *turns = before;
    turns->cells[turns->count - 1] = fs_waypoint_of(sides[0].end);
    return false;
}

bool fs_hierarchy_search(const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                         fs_scratch *scratch, fs_cell goal, fs_turns *turns, double *cost)
{
    const fs_cell ends[2] = {fs_turns_last(turns), goal};
    if (hierarchy->is_of_corners && fs_is_way_free(terrain, ends[0], goal)) {
        *cost = (double)fs_octile_length(ends[0], goal);
        fs_turns_add(turns, goal);
        return true;
    }
    query q = {.hierarchy = hierarchy,
               .terrain = terrain,
               .least_rate = (float)(terrain->rates.whole.least * FS_HEURISTIC_SLACK),
               .best = INFINITY,
               .arcs = scratch->narrow,
               .arc_capacity = scratch->nodes};
    side sides[2];
    for (size_t way = 0; way < 2; way++) {
        sides[way].way = way;
        sides[way].end = ends[way];
        sides[way].other_end = ends[!way];
        sides[way].costs = (float *)scratch->wide + way * hierarchy->vertex_count;
        if (!enter(&q, sides + way)) {
            scratch->work += (int64_t)MOST_ENTRIES * UPDATES_AN_ENTRY;
            return false;
        }
    }
    search(&q, sides);
    scratch->work += (int64_t)q.work;
    *cost = (double)q.best;
    /* Beside a very dear cell, a float would lose the cheap steps, and the route would wander. */
    const double most =
        hierarchy->is_of_corners ? HUGE_VAL : terrain->rates.whole.least * MOST_STEPS;
    return *cost < most && write_route(&q, sides, turns);
}
