#include "mapper/places.h"

#include "base/invariant.h"

/* In metres. */
#define REACH 1.25F /* Short of where searches succeed, since a landmark's position is a guess. */
#define NEIGHBOURHOOD 2.0F   /* Every open cell this near to a target is a place. */
#define WORTHWHILE_GAIN 0.4F /* How much nearer than any earlier sighting counts as nearer. */

/* For each feature, the excess in metres at which it has fallen to a half: see falling(). */
#define NEAREST_WIDTH 0.3F
#define THIS_WAY_WIDTH 1.5F
#define NEARER_WIDTH 0.2F
#define LOCALISED_WIDTH 0.2F
#define AFAR_WIDTH 0.4F

/* A target is fully localised up to this range error, and half localised at twice as much. */
#define LOCALISED_ERROR 0.1F

/* A target's belief rises from 0 toward 2, and is 1 at this evidence. */
#define UNIT_BELIEF_EVIDENCE 1.5F

/* An object's nearness is a half at these distances, in ticks. */
#define ROOM_SCALE (4.0F * FS_TICKS_A_BLOCK)
#define TABLE_SCALE (1.5F * FS_TICKS_A_BLOCK)
#define NEARNESS_GAIN 0.75F

#define SHORT_RANGE 1.5 /* Metres: the detector's range at which FS_SHORT_RANGE is 1. */

enum {
    LINE_NOVELTY = 3,      /* A cell of a frontier or an edge is worth this many of open floor. */
    LEAST_NOVELTY = 3,     /* What a block needs to hold a place, away from targets. */
    BLOCKED_REPULSION = 3, /* In choosing a heading, a blocked cell counts as this many viewed. */
    MOST_TARGETS = 8,
    SPARE_PLACES = 1024 /* Around targets every cell is a place, and elsewhere one in a block. */
};

typedef struct place_finder {
    fs_places *places;
    const fs_occupancy_grid *grid;
    fs_inspection inspection;
    const fs_landmark *targets[MOST_TARGETS];
    size_t target_count;
    float cell_size;

    /* These scale a count of cells to a grid whose blocks are 2x2: of a line, and of an area. */
    real line, area;
} place_finder;

void fs_places_lay_out(fs_places *places, fs_arena *arena, const fs_occupancy_shape *shape,
                       size_t classes)
{
    const size_t across = fs_blocks_across(shape);
    *places = (fs_places){.capacity = across * across + SPARE_PLACES, .classes = classes};
    FS_TAKE(arena, places->list, places->capacity, 1);
    fs_cell_tallies_lay_out(&places->tallies, arena, shape);
    fs_sight_lines_lay_out(&places->sight_lines, arena, shape);
    fs_block_graph_lay_out(&places->graph, arena, shape, classes);
}

static fs_cell_tally tally_around(const place_finder *finder, fs_cell block, int32_t radius)
{
    return fs_tally_in(&finder->places->tallies, fs_box_grown(fs_box_of(block), radius));
}

static real unseen_share(const place_finder *finder, fs_cell_tally t, int32_t radius)
{
    const real seen = finder->area * (real)(t.of[FS_TALLY_OPEN] + t.of[FS_TALLY_BLOCKED]);
    return 1 - seen / (real)(4 * (2 * radius + 1) * (2 * radius + 1));
}

/* Each divisor brings its count to the order of 1. Trained models depend on them. */
static void describe_ground(const place_finder *finder, fs_cell block, fs_place *place)
{
    const fs_cell_tally own = tally_around(finder, block, 0);
    const fs_cell_tally one = tally_around(finder, block, 1);
    const fs_cell_tally three = tally_around(finder, block, 3);
    const fs_cell_tally seven = tally_around(finder, block, 7);
    const real line = finder->line;
    const real area = finder->area;
    real *f = place->ground;
    fs_zero(f, FS_PLACE_FEATURES);
    f[FS_FRONTIER_HERE] = line * (real)own.of[FS_TALLY_FRONTIER] / 2;
    f[FS_FRONTIER_1] = line * (real)one.of[FS_TALLY_FRONTIER] / 6;
    f[FS_FRONTIER_3] = line * (real)three.of[FS_TALLY_FRONTIER] / 16;
    f[FS_UNVIEWED_HERE] = area * (real)own.of[FS_TALLY_UNVIEWED] / 4;
    f[FS_UNVIEWED_1] = area * (real)one.of[FS_TALLY_UNVIEWED] / 24;
    f[FS_UNVIEWED_3] = area * (real)three.of[FS_TALLY_UNVIEWED] / 64;
    f[FS_UNVIEWED_EDGE_HERE] = line * (real)own.of[FS_TALLY_UNVIEWED_EDGE] / 2;
    f[FS_UNVIEWED_EDGE_1] = line * (real)one.of[FS_TALLY_UNVIEWED_EDGE] / 6;
    f[FS_UNVIEWED_EDGE_3] = line * (real)three.of[FS_TALLY_UNVIEWED_EDGE] / 16;
    f[FS_GLIMPSED_1] = area * (real)one.of[FS_TALLY_GLIMPSED] / 24;
    f[FS_GLIMPSED_EDGE_HERE] = line * (real)own.of[FS_TALLY_GLIMPSED_EDGE] / 2;
    f[FS_GLIMPSED_EDGE_1] = line * (real)one.of[FS_TALLY_GLIMPSED_EDGE] / 6;
    f[FS_BLOCKED_1] = line * (real)one.of[FS_TALLY_BLOCKED] / 8;
    f[FS_BLOCKED_3] = line * (real)three.of[FS_TALLY_BLOCKED] / 24;
    f[FS_OPEN_7] = area * (real)seven.of[FS_TALLY_OPEN] / 300;
    f[FS_WALKED_1] = (real)(one.of[FS_TALLY_WALKED] > 0);
    f[FS_WALKED_7] = (real)seven.of[FS_TALLY_WALKED] / 20;
    f[FS_UNSEEN_1] = 2 * unseen_share(finder, one, 1);
    f[FS_UNSEEN_3] = 2 * unseen_share(finder, three, 3);
    f[FS_UNSEEN_7] = 2 * unseen_share(finder, seven, 7);
    if (place->kinds & 1U << FS_TALLY_FRONTIER)
        f[FS_UNSEEN_IN_SIGHT] =
            3 * fs_sqrt((real)fs_unseen_in_sight(&finder->places->sight_lines, finder->grid,
                                                 fs_occupancy_cell_of(finder->grid, place->cell)));
}

static bool is_new_ground(const place_finder *finder, fs_cell_tally t)
{
    const int32_t lines =
        t.of[FS_TALLY_FRONTIER] + t.of[FS_TALLY_UNVIEWED_EDGE] + t.of[FS_TALLY_GLIMPSED_EDGE];
    return LINE_NOVELTY * finder->line * (real)lines +
               finder->area * (real)t.of[FS_TALLY_UNVIEWED] >=
           LEAST_NOVELTY;
}

/* Which cell of a block stands for it: the one that most needs a look. 0 for no need. */
static int need_of(unsigned kinds)
{
    static const uint8_t rising[] = {FS_TALLY_GLIMPSED_EDGE, FS_TALLY_UNVIEWED,
                                     FS_TALLY_UNVIEWED_EDGE, FS_TALLY_FRONTIER};
    int need = FS_COUNT(rising);
    while (need > 0 && !(kinds & 1U << rising[need - 1]))
        need--;
    return need;
}

/* The bit of the heading nearest to (x, y); all eight bits for (0, 0). */
static unsigned toward(float x, float y)
{
    static const uint8_t bits[3][3] = {{32, 16, 8}, {64, UINT8_MAX, 4}, {128, 1, 2}};
    const float halfway = 0.41421356F; /* tan(22.5 degrees) */
    const int column = (x > halfway * fabsf(y)) - (x < -halfway * fabsf(y));
    const int row = (y > halfway * fabsf(x)) - (y < -halfway * fabsf(x));
    return bits[row + 1][column + 1];
}

/* Away from what the camera has viewed, and toward what it has not. */
static unsigned toward_the_new(const place_finder *finder, fs_cell block)
{
    const fs_box b = fs_box_grown(fs_box_of(block), 2);
    const fs_box halves[4] = {{b.left, b.top, block.x + 1, b.bottom},
                              {block.x, b.top, b.right, b.bottom},
                              {b.left, b.top, b.right, block.y + 1},
                              {b.left, block.y, b.right, b.bottom}};
    float pull[4];
    for (size_t i = 0; i < 4; i++) {
        const fs_cell_tally t = fs_tally_in(&finder->places->tallies, halves[i]);
        pull[i] = (float)(t.of[FS_TALLY_UNVIEWED] - t.of[FS_TALLY_OPEN] -
                          BLOCKED_REPULSION * t.of[FS_TALLY_BLOCKED]);
    }
    return toward(pull[1] - pull[0], pull[3] - pull[2]);
}

static float metres_between(const place_finder *finder, fs_point position, const fs_landmark *l)
{
    const float x = l->x - (float)position.x;
    const float y = l->y - (float)position.y;
    return finder->cell_size * fmaxf(sqrtf(x * x + y * y) - l->radius, 0);
}

/* The surest target within `metres`, or NULL. */
static const fs_landmark *target_within(const place_finder *finder, fs_point position, float metres)
{
    const fs_landmark *best = NULL;
    for (size_t i = 0; i < finder->target_count; i++)
        if (metres_between(finder, position, finder->targets[i]) < metres &&
            (!best || finder->targets[i]->evidence > best->evidence))
            best = finder->targets[i];
    return best;
}

static void add_place(const place_finder *finder, fs_cell block, fs_cell at, unsigned headings)
{
    fs_places *places = finder->places;
    const fs_occupancy_cell *cell = fs_occupancy_at(finder->grid, at);
    headings &= ~(unsigned)cell->faced;
    if (!headings || places->count == places->capacity)
        return;
    fs_place *place = &places->list[places->count++];
    place->cell = (uint32_t)fs_occupancy_index(finder->grid, at);
    place->headings = (uint8_t)headings;
    place->kinds = (uint8_t)fs_kinds_of(cell, finder->inspection);
    place->position = fs_occupancy_centre(finder->grid, at);
    describe_ground(finder, block, place);
}

/* Every cell near a target is a place. Without one, a block of new ground has a single place. */
static void add_places_in(const place_finder *finder, fs_cell block)
{
    const fs_cell_tally own = tally_around(finder, block, 0);
    const bool is_new = is_new_ground(finder, own);
    if (!is_new && finder->target_count == 0)
        return;
    const size_t before = finder->places->count;
    const unsigned headings = is_new ? toward_the_new(finder, block) : 0;
    const fs_box box = fs_block_cells(finder->grid, block);
    fs_cell neediest = FS_NO_CELL;
    int most_need = -1;
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            const fs_occupancy_cell *cell = fs_occupancy_at(finder->grid, at);
            if (!(cell->bits & FS_OPEN))
                continue;
            const fs_point position = fs_occupancy_centre(finder->grid, at);
            const fs_landmark *target = target_within(finder, position, NEIGHBOURHOOD);
            const int need = need_of(fs_kinds_of(cell, finder->inspection));
            if (target) {
                add_place(finder, block, at,
                          toward(target->x - (float)position.x, target->y - (float)position.y));
            } else if (need > most_need && headings & ~(unsigned)cell->faced) {
                most_need = need;
                neediest = at;
            }
        }
    if (most_need >= 0 && finder->places->count == before)
        add_place(finder, block, neediest, headings);
}

/* 1 while `excess` is at most 0, a half at `width`, and toward 0 beyond. */
static real falling(float excess, float width)
{
    const float ratio = fmaxf(excess, 0) / width;
    return (real)(1 / (1 + ratio * ratio));
}

static void keep_larger(real *held, real value)
{
    *held = value > *held ? value : *held;
}

static void describe_target(const place_finder *finder, const fs_landmark *target)
{
    const fs_places *places = finder->places;
    const real belief = (real)(2 * target->evidence / (UNIT_BELIEF_EVIDENCE + target->evidence));
    const real localised = belief * falling(target->range_error - LOCALISED_ERROR, LOCALISED_ERROR);
    const float tried = metres_between(
        finder, (fs_point){(double)target->seen_from[0], (double)target->seen_from[1]}, target);
    float nearest = INFINITY;
    for (size_t i = 0; i < places->count; i++)
        nearest = fminf(nearest, metres_between(finder, places->list[i].position, target));
    for (size_t i = 0; i < places->count; i++) {
        real *f = places->list[i].ground;
        const float metres = metres_between(finder, places->list[i].position, target);
        const real nearness = falling(metres - fmaxf(nearest, REACH), NEAREST_WIDTH);
        keep_larger(&f[FS_TARGET_BELIEF], belief);
        keep_larger(&f[FS_TARGET_IN_REACH], belief * falling(metres - REACH / 2, REACH / 2));
        keep_larger(&f[FS_TARGET_NEAREST], belief * nearness);
        keep_larger(&f[FS_TARGET_THIS_WAY], belief * falling(metres - nearest, THIS_WAY_WIDTH));
        keep_larger(&f[FS_TARGET_NEARER],
                    belief * falling(metres - tried + WORTHWHILE_GAIN, NEARER_WIDTH));
        keep_larger(&f[FS_TARGET_LOCALISED], localised * falling(metres - REACH, LOCALISED_WIDTH));
        keep_larger(&f[FS_TARGET_LOCALISED_AFAR],
                    localised * (1 - falling(nearest - REACH, AFAR_WIDTH)) * nearness);
        keep_larger(&f[FS_TARGET_SURE], target->evidence >= FS_CONFIRMED ? nearness : 0);
    }
}

static void list_targets(place_finder *finder, const fs_landmarks *landmarks, int32_t target)
{
    for (const fs_landmark *l = landmarks->list; l < fs_landmarks_end(landmarks); l++) {
        if ((int32_t)l->class_index != target)
            continue;
        size_t weakest = 0;
        for (size_t i = 0; i < finder->target_count; i++)
            weakest =
                finder->targets[i]->evidence < finder->targets[weakest]->evidence ? i : weakest;
        if (finder->target_count < MOST_TARGETS)
            finder->targets[finder->target_count++] = l;
        else if (l->evidence >= finder->targets[weakest]->evidence)
            finder->targets[weakest] = l;
    }
}

/* The features that are the same in every place. */
static void describe_search(const place_finder *finder, const fs_quarry *quarry)
{
    const fs_places *places = finder->places;
    const fs_cell_tally all = fs_tally_in(&places->tallies, places->tallies.blocks);
    const real all_open = fs_log(1 + finder->area * (real)all.of[FS_TALLY_OPEN] / 100);
    const real all_frontier = fs_log(1 + finder->line * (real)all.of[FS_TALLY_FRONTIER] / 20);
    for (fs_place *place = places->list; place < places->list + places->count; place++) {
        place->ground[FS_ALL_OPEN] = all_open;
        place->ground[FS_ALL_FRONTIER] = all_frontier;
        place->ground[FS_SHORT_RANGE] = (real)(SHORT_RANGE / (quarry->range * quarry->cell_size));
    }
}

void fs_places_find(fs_places *places, const fs_occupancy_grid *grid, const fs_quarry *quarry)
{
    const real line = 2 / (real)grid->shape->block;
    place_finder finder = {
        .places = places,
        .grid = grid,
        .inspection = fs_inspection_for(grid->shape, quarry->range),
        .cell_size = (float)quarry->cell_size,
        .line = line,
        .area = line * line,
    };
    fs_occupancy_find_frontiers(grid);
    fs_block_graph_cover(&places->graph, grid);
    fs_cell_tallies_count(&places->tallies, grid, &places->graph, finder.inspection);
    list_targets(&finder, quarry->landmarks, quarry->target);

    places->count = 0;
    const fs_box blocks = places->graph.blocks;
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++)
            if (fs_has_open_cell(&places->tallies, block))
                add_places_in(&finder, block);
    describe_search(&finder, quarry);
    for (size_t i = 0; i < finder.target_count; i++)
        describe_target(&finder, finder.targets[i]);
}

static void choose_nodes(const fs_places *places, const fs_occupancy_grid *grid)
{
    const fs_block_graph *graph = &places->graph;
    uint32_t *node = graph->nodes;
    for (fs_cell block = {0, graph->blocks.top}; block.y < graph->blocks.bottom; block.y++)
        for (block.x = graph->blocks.left; block.x < graph->blocks.right; block.x++)
            *node++ = fs_has_open_cell(&places->tallies, block) ? fs_central_cell(grid, block) : 0;
    /* A wall may cross a block, so its node must be on the same side as its place. */
    for (const fs_place *place = places->list; place < places->list + places->count; place++) {
        const fs_cell block = fs_block_of(grid, fs_occupancy_cell_of(grid, place->cell));
        graph->nodes[fs_block_index(graph, block)] = place->cell;
    }
}

void fs_places_find_objects(fs_places *places, const fs_occupancy_grid *grid,
                            const fs_quarry *quarry)
{
    const fs_block_graph *graph = &places->graph;
    choose_nodes(places, grid);
    fs_block_graph_link(graph, grid);
    fs_block_graph_clear(graph);
    const fs_landmarks *landmarks = quarry->landmarks;
    for (const fs_landmark *l = landmarks->list; l < fs_landmarks_end(landmarks); l++) {
        const int32_t lane =
            quarry->class_of ? quarry->class_of[l->class_index] : (int32_t)l->class_index;
        FS_ASSERT(lane < (int32_t)places->classes);
        if (lane >= 0)
            fs_block_graph_seed(graph, grid, l, (size_t)lane);
    }
    fs_block_graph_spread(graph, 1);
}

void fs_place_describe(const real *ground, const uint8_t *closeness, size_t classes, real *features)
{
    real *restrict in_room = features + FS_PLACE_FEATURES;
    real *restrict at_hand = in_room + classes + 1;
    fs_copy(features, ground, FS_PLACE_FEATURES);
    in_room[classes] = 1;
    for (size_t i = 0; i < classes; i++) {
        const float ticks = (float)(UINT8_MAX - closeness[i]);
        const float square = ticks * ticks;
        const float room = NEARNESS_GAIN / (1 + square * (1 / (ROOM_SCALE * ROOM_SCALE)));
        const float table = 1 - square * (0.5F / (TABLE_SCALE * TABLE_SCALE));
        in_room[i] = (real)(room * (float)(closeness[i] > 0));
        at_hand[i] = (real)(table > 0 ? table : 0);
    }
}

void fs_places_judge(const fs_places *places, const fs_occupancy_grid *grid,
                     const fs_spatial_head *head, const fs_pass *pass, fs_spatial_scratch *scratch,
                     size_t target, int32_t hidden_class, real *log_chances)
{
    const size_t classes = places->classes;
    fs_spatial_head_aim(head, pass, scratch, target);
    for (size_t first = 0; first < places->count; first += FS_SPATIAL_BATCH) {
        const size_t count = fs_min(FS_SPATIAL_BATCH, places->count - first);
        for (size_t i = 0; i < count; i++) {
            const fs_place *place = &places->list[first + i];
            real *features = scratch->places + i * fs_place_size(classes);
            fs_place_describe(place->ground, fs_block_closeness(&places->graph, grid, place->cell),
                              classes, features);
            if (hidden_class >= 0) {
                real *in_room = features + FS_PLACE_FEATURES + hidden_class;
                in_room[0] = in_room[classes + 1] = 0;
            }
        }
        fs_spatial_head_forward(head, pass, scratch, count, log_chances + first);
    }
}
