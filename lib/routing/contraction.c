#include "routing/contraction.h"

enum {
    MOST_ARCS = 1 << 30,
    SUMS_AN_UPDATE = 32, /* Of the budget. */
    STRETCH = 256        /* How many columns are worked on at once, on the stack. */
};

void fs_contraction_begin(fs_contraction *contraction, fs_hierarchy *hierarchy,
                          const fs_dissection *dissection, fs_room *room)
{
    fs_contraction *c = contraction;
    fs_hierarchy *h = hierarchy;
    const fs_route_graph *graph = dissection->graph;
    *c = (fs_contraction){.hierarchy = h, .graph = graph, .order = dissection->order};
    *h = (fs_hierarchy){.vertex_count = graph->count,
                        .block_count = dissection->block_count,
                        .is_of_corners = graph->is_of_corners,
                        .ranks = graph->vertices};
    room->low = dissection->kinds;
    FS_BORROW(room, c->ranks, h->vertex_count);
    FS_BORROW(room, c->notes, h->vertex_count);
    FS_BORROW(room, c->first_children, h->block_count);
    FS_BORROW(room, c->next_siblings, h->block_count);
    FS_KEEP(room, h->cells, h->vertex_count);
    FS_KEEP(room, h->blocks_of, h->vertex_count);
    FS_KEEP(room, h->blocks, h->block_count);
    for (uint32_t block = 0, rank = 0; !room->is_full && block < h->block_count; block++) {
        const uint32_t end = dissection->ends[rank];
        h->blocks[block] = (fs_block){.first = rank, .size = end - rank, .parent = FS_NO_BLOCK};
        c->first_children[block] = FS_NO_BLOCK;
        for (; rank < end; rank++) {
            h->cells[rank] = graph->cells[c->order[rank]];
            h->blocks_of[rank] = block;
            h->ranks[fs_node_of(&graph->terrain->graph, fs_cell_at(h->cells[rank]))] = rank;
            c->ranks[c->order[rank]] = rank;
            c->notes[rank] = FS_NO_BLOCK;
        }
    }
}

static void next_block(fs_contraction *c)
{
    c->column = 0;
    c->block++;
}

/* ---- Bounding ---- */

typedef struct rank_list {
    uint32_t *ranks;
    size_t count, capacity;
} rank_list;

/* By insertion, which costs less than the elimination that follows. */
static void add_to_boundary(const fs_contraction *c, rank_list *list, uint32_t rank)
{
    if (c->hierarchy->blocks_of[rank] <= c->block || c->notes[rank] == c->block)
        return;
    c->notes[rank] = c->block;
    size_t place = list->count++;
    if (place >= list->capacity)
        return;
    for (; place > 0 && list->ranks[place - 1] > rank; place--)
        list->ranks[place] = list->ranks[place - 1];
    list->ranks[place] = rank;
}

static void list_boundary(const fs_contraction *c, const fs_block *block, rank_list *list)
{
    for (uint32_t i = c->first_children[c->block]; i != FS_NO_BLOCK; i = c->next_siblings[i]) {
        const fs_block *child = c->hierarchy->blocks + i;
        for (size_t j = 0; j < child->boundary_size; j++)
            add_to_boundary(c, list, child->boundary[j]);
    }
    const fs_route_graph *graph = c->graph;
    for (uint32_t rank = block->first; rank < block->first + block->size; rank++) {
        const uint32_t vertex = c->order[rank];
        for (uint32_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++)
            add_to_boundary(c, list, c->ranks[graph->neighbours[i]]);
    }
}

static void bound(fs_contraction *c, fs_room *room, int64_t *budget)
{
    fs_hierarchy *h = c->hierarchy;
    fs_block *block = h->blocks + c->block;
    rank_list list = {(uint32_t *)(void *)room->low, 0,
                      fs_min(fs_room_left(room) / sizeof(uint32_t), FS_WIDEST_FRONT)};
    list_boundary(c, block, &list);
    room->is_full |= block->size + list.count > list.capacity;
    uint32_t *boundary;
    if (!FS_KEEP(room, boundary, list.count))
        return;
    block->boundary = memmove(boundary, list.ranks, list.count * sizeof *boundary);
    block->boundary_size = (uint32_t)list.count;
    if (list.count > 0) {
        block->parent = h->blocks_of[boundary[0]];
        c->next_siblings[c->block] = c->first_children[block->parent];
        c->first_children[block->parent] = c->block;
    }
    block->first_arc = (uint32_t)c->arc_count;
    c->arc_count = fs_row_origin(block, block->size - 1) + fs_row_width(block);
    room->is_full |= c->arc_count > MOST_ARCS;
    *budget -= fs_front_size(block);
    next_block(c);
}

static void take_arcs(const fs_contraction *c, fs_room *room)
{
    fs_hierarchy *h = c->hierarchy;
    h->costs[FS_DOWNWARD] = FS_KEEP(room, h->costs[FS_UPWARD], c->arc_count);
    h->halves[FS_DOWNWARD] = FS_KEEP(room, h->halves[FS_UPWARD], c->arc_count);
    if (h->is_of_corners)
        return;
    FS_KEEP(room, h->costs[FS_DOWNWARD], c->arc_count);
    FS_KEEP(room, h->halves[FS_DOWNWARD], c->arc_count);
}

/* ---- Filling ---- */

static size_t ways_of(const fs_hierarchy *h)
{
    return h->is_of_corners ? 1 : 2;
}

static void note_columns(const fs_contraction *c, const fs_block *block)
{
    for (uint32_t column = 0; column < fs_front_size(block); column++)
        c->notes[fs_front_rank(block, column)] = column;
}

static void fill(fs_contraction *c, int64_t *budget)
{
    const fs_hierarchy *h = c->hierarchy;
    const fs_route_graph *graph = c->graph;
    const fs_block *block = h->blocks + c->block;
    const uint32_t row = c->column++;
    if (row == 0)
        note_columns(c, block);
    const size_t origin = fs_row_origin(block, row);
    for (size_t way = 0; way < ways_of(h); way++)
        for (size_t column = fs_first_column(row); column < fs_row_width(block); column++)
            h->costs[way][origin + column] = INFINITY;

    const uint32_t rank = block->first + row;
    const uint32_t vertex = c->order[rank];
    for (uint32_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++) {
        const uint32_t other = c->ranks[graph->neighbours[i]];
        const fs_cell ends[2] = {fs_cell_at(h->cells[rank]), fs_cell_at(h->cells[other])};
        for (size_t way = 0; other > rank && way < ways_of(h); way++) {
            const size_t arc = origin + c->notes[other];
            h->costs[way][arc] = fs_route_graph_cost(graph, ends[way], ends[!way]);
            h->halves[way][arc] = (fs_halves){rank | FS_IS_EDGE, other};
        }
    }
    *budget -= 4 + (int64_t)fs_row_width(block) / FS_COPIES_AN_UPDATE;
    if (c->column == block->size)
        next_block(c);
}

/* ---- Eliminating ---- */

/* For some columns of a front: the least cost by way of a row, and that row's origin. */
typedef struct detours {
    float costs[STRETCH];
    uint32_t origins[STRETCH];
} detours;

static void try_row(detours *restrict best, const float *restrict onward, size_t count, float first,
                    uint32_t origin)
{
    for (size_t i = 0; i < count; i++) {
        const float cost = first + onward[i];
        const uint32_t is_better = 0U - (cost < best->costs[i]);
        best->origins[i] = (origin & is_better) | (best->origins[i] & ~is_better);
        best->costs[i] = cost < best->costs[i] ? cost : best->costs[i];
    }
}

/* Improve the arcs between the front's present column and a stretch of later ones. */
static void improve_arcs(const fs_contraction *c, size_t way, uint32_t first, size_t to_origin)
{
    const fs_hierarchy *h = c->hierarchy;
    const fs_block *block = h->blocks + c->block;
    const size_t count = fs_min(STRETCH, fs_row_width(block) - first);
    detours best;
    for (size_t i = 0; i < count; i++) {
        best.costs[i] = INFINITY;
        best.origins[i] = 0;
    }
    for (size_t row = 0; row < fs_min(c->column, block->size); row++) {
        const size_t origin = fs_row_origin(block, row);
        const float back = h->costs[!way][origin + c->column];
        if (back < INFINITY)
            try_row(&best, h->costs[way] + origin + first, count, back, (uint32_t)origin);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = first + (uint32_t)i;
        if (column <= c->column || column >= fs_front_size(block))
            continue;
        const size_t arc = to_origin + c->notes[fs_front_rank(block, column)];
        if (best.costs[i] < h->costs[way][arc]) {
            h->costs[way][arc] = best.costs[i];
            h->halves[way][arc] =
                (fs_halves){best.origins[i] + c->column, best.origins[i] + column};
        }
    }
}

/* Note where the rest of the present front lies in that of `owner`. Both are in rank order. */
static void find_columns_in(const fs_contraction *c, const fs_block *owner)
{
    const fs_block *block = c->hierarchy->blocks + c->block;
    uint32_t place = fs_front_rank(block, c->column) - owner->first;
    for (uint32_t column = c->column; column < fs_front_size(block); column++) {
        const uint32_t rank = fs_front_rank(block, column);
        if (rank - owner->first < owner->size)
            place = rank - owner->first;
        else if (place < owner->size)
            place = owner->size;
        while (fs_front_rank(owner, place) < rank)
            place++;
        FS_ASSERT(place < fs_front_size(owner) && fs_front_rank(owner, place) == rank);
        c->notes[rank] = place;
    }
}

static void eliminate(fs_contraction *c, int64_t *budget)
{
    const fs_hierarchy *h = c->hierarchy;
    const fs_block *block = h->blocks + c->block;
    const uint32_t rank = fs_front_rank(block, c->column);
    const fs_block *owner = h->blocks + h->blocks_of[rank];
    if (c->column == 0 || fs_front_rank(block, c->column - 1) < owner->first)
        find_columns_in(c, owner);
    for (size_t way = 0; way < ways_of(h); way++)
        for (size_t first = fs_first_column(c->column); first < fs_front_size(block);
             first += STRETCH)
            improve_arcs(c, way, (uint32_t)first, fs_row_origin(owner, rank - owner->first));

    const size_t columns = fs_front_size(block) - c->column;
    *budget -= 1 + (int64_t)(ways_of(h) * columns * (block->size + 8) / SUMS_AN_UPDATE);
    if (++c->column == fs_front_size(block))
        next_block(c);
}

bool fs_contraction_run(fs_contraction *contraction, fs_room *room, int64_t *budget)
{
    fs_contraction *c = contraction;
    while (c->phase != FS_CONTRACTION_DONE && !room->is_full && *budget > 0) {
        if (c->block == c->hierarchy->block_count) {
            if (c->phase == FS_CONTRACTION_BOUNDING)
                take_arcs(c, room);
            c->phase++;
            c->block = 0;
        } else if (c->phase == FS_CONTRACTION_BOUNDING) {
            bound(c, room, budget);
        } else if (c->phase == FS_CONTRACTION_FILLING) {
            fill(c, budget);
        } else {
            eliminate(c, budget);
        }
    }
    return c->phase == FS_CONTRACTION_DONE;
}
