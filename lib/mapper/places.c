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

/* The kinds of cell that are counted. */
enum {
    FRONTIER,
    UNVIEWED,
    OPEN,
    BLOCKED,
    WALKED
};

enum {
    FRONTIER_NOVELTY = 3,  /* A frontier cell is worth this many unviewed cells. */
    LEAST_NOVELTY = 3,     /* What a block needs to hold a place, away from targets. */
    BLOCKED_REPULSION = 3, /* In choosing a heading, a blocked cell counts as this many viewed. */
    MOST_TARGETS = 8,
    SPARE_PLACES = 1024 /* Around targets every cell is a place, and elsewhere one in a block. */
};

typedef struct tallies {
    int32_t of[FS_TALLIES];
} tallies;

typedef struct place_finder {
    fs_places *places;
    const fs_occupancy_grid *grid;
    fs_box blocks;
    const fs_landmark *targets[MOST_TARGETS];
    size_t target_count;
    float cell_size;
} place_finder;

void fs_places_lay_out(fs_places *places, fs_arena *arena, size_t side, size_t classes)
{
    const size_t corners = side / 2 + 2;
    *places = (fs_places){.capacity = corners * corners + SPARE_PLACES, .classes = classes};
    FS_TAKE(arena, places->goals, places->capacity, 1);
    FS_TAKE(arena, places->positions, places->capacity, 1);
    FS_TAKE(arena, places->features, places->capacity, fs_place_size(classes));
    FS_TAKE(arena, places->sums, corners, corners);
}

static fs_cell cell_of_block(fs_cell block, int32_t which)
{
    return (fs_cell){2 * block.x + which % 2, 2 * block.y + which / 2};
}

static int32_t *sums_at(const place_finder *finder, int32_t x, int32_t y)
{
    return finder->places
        ->sums[(size_t)(y - finder->blocks.top) * (fs_box_width(finder->blocks) + 1) +
               (size_t)(x - finder->blocks.left)];
}

/* Fill the summed-area table, which counts the cells in any box of blocks with four reads. */
static void sum_blocks(const place_finder *finder)
{
    memset(finder->places->sums, 0,
           (fs_box_width(finder->blocks) + 1) * sizeof *finder->places->sums);
    for (fs_cell block = {0, finder->blocks.top}; block.y < finder->blocks.bottom; block.y++) {
        tallies row = {{0}};
        memcpy(sums_at(finder, finder->blocks.left, block.y + 1), row.of, sizeof row.of);
        for (block.x = finder->blocks.left; block.x < finder->blocks.right; block.x++) {
            for (int32_t which = 0; which < 4; which++) {
                const fs_occupancy_cell *cell =
                    &finder->grid
                         ->cells[fs_occupancy_index(finder->grid, cell_of_block(block, which))];
                row.of[FRONTIER] += (cell->bits & FS_FRONTIER) != 0;
                row.of[UNVIEWED] += (cell->bits & (FS_OPEN | FS_VIEWED)) == FS_OPEN;
                row.of[OPEN] += cell->bits & FS_OPEN;
                row.of[BLOCKED] += (cell->bits & FS_BLOCKED) != 0;
                row.of[WALKED] += cell->faced != 0;
            }
            const int32_t *above = sums_at(finder, block.x + 1, block.y);
            int32_t *sums = sums_at(finder, block.x + 1, block.y + 1);
            for (size_t i = 0; i < FS_TALLIES; i++)
                sums[i] = above[i] + row.of[i];
        }
    }
}

static inline tallies tally(const place_finder *finder, fs_box box)
{
    box = fs_box_overlap(box, finder->blocks);
    const int32_t *corners[4] = {
        sums_at(finder, box.left, box.top), sums_at(finder, box.right, box.top),
        sums_at(finder, box.left, box.bottom), sums_at(finder, box.right, box.bottom)};
    tallies t;
    for (size_t i = 0; i < FS_TALLIES; i++)
        t.of[i] = corners[0][i] - corners[1][i] - corners[2][i] + corners[3][i];
    return t;
}

static real unseen_share(tallies t, int32_t radius)
{
    return 1 - (real)(t.of[OPEN] + t.of[BLOCKED]) / (real)(4 * (2 * radius + 1) * (2 * radius + 1));
}

/* Each divisor brings its count to the order of 1. Trained models depend on them. */
static void describe_ground(const place_finder *finder, fs_cell block, real *f)
{
    const fs_box own = fs_box_of(block);
    const tallies one = tally(finder, fs_box_grown(own, 1));
    const tallies three = tally(finder, fs_box_grown(own, 3));
    const tallies seven = tally(finder, fs_box_grown(own, 7));
    f[FS_FRONTIER_HERE] = (real)tally(finder, own).of[FRONTIER] / 2;
    f[FS_FRONTIER_1] = (real)one.of[FRONTIER] / 6;
    f[FS_FRONTIER_3] = (real)three.of[FRONTIER] / 16;
    f[FS_UNVIEWED_1] = (real)one.of[UNVIEWED] / 24;
    f[FS_UNVIEWED_3] = (real)three.of[UNVIEWED] / 64;
    f[FS_UNSEEN_1] = 2 * unseen_share(one, 1);
    f[FS_UNSEEN_3] = 2 * unseen_share(three, 3);
    f[FS_UNSEEN_7] = 2 * unseen_share(seven, 7);
    f[FS_BLOCKED_1] = (real)one.of[BLOCKED] / 8;
    f[FS_BLOCKED_3] = (real)three.of[BLOCKED] / 24;
    f[FS_OPEN_7] = (real)seven.of[OPEN] / 300;
    f[FS_WALKED_1] = (real)(one.of[WALKED] > 0);
    f[FS_WALKED_7] = (real)seven.of[WALKED] / 20;
}

static int32_t novelty(const place_finder *finder, fs_box box)
{
    const tallies t = tally(finder, box);
    return FRONTIER_NOVELTY * t.of[FRONTIER] + t.of[UNVIEWED];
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
        const tallies t = tally(finder, halves[i]);
        pull[i] = (float)(t.of[UNVIEWED] - t.of[OPEN] - BLOCKED_REPULSION * t.of[BLOCKED]);
    }
    return toward(pull[1] - pull[0], pull[3] - pull[2]);
}

static float metres_between(const place_finder *finder, const float position[2],
                            const fs_landmark *l)
{
    const float x = l->x - position[0];
    const float y = l->y - position[1];
    return finder->cell_size * fmaxf(sqrtf(x * x + y * y) - l->radius, 0);
}

/* The surest target within `metres`, or NULL. */
static const fs_landmark *target_within(const place_finder *finder, const float position[2],
                                        float metres)
{
    const fs_landmark *best = NULL;
    for (size_t i = 0; i < finder->target_count; i++)
        if (metres_between(finder, position, finder->targets[i]) < metres &&
            (!best || finder->targets[i]->evidence > best->evidence))
            best = finder->targets[i];
    return best;
}

/* Returns whether the cell became a place. */
static bool add_place(const place_finder *finder, fs_cell block, int32_t which, bool is_new_ground)
{
    fs_places *places = finder->places;
    const fs_cell at = cell_of_block(block, which);
    const size_t index = fs_occupancy_index(finder->grid, at);
    const fs_occupancy_cell *cell = &finder->grid->cells[index];
    if (!(cell->bits & FS_OPEN) || places->count == places->capacity)
        return false;
    const int32_t middle = (int32_t)finder->grid->sensors->side / 2;
    const float position[2] = {(float)(at.x - middle), (float)(at.y - middle)};
    const fs_landmark *target = target_within(finder, position, NEIGHBOURHOOD);
    if (!target && !is_new_ground)
        return false;
    const unsigned headings = (target ? toward(target->x - position[0], target->y - position[1])
                                      : toward_the_new(finder, block)) &
                              ~(unsigned)cell->faced;
    if (!headings)
        return false;
    places->goals[places->count] = (fs_pose_goal){(uint32_t)index, (uint8_t)headings, 0};
    memcpy(places->positions[places->count], position, sizeof position);
    describe_ground(finder, block,
                    places->features + places->count++ * fs_place_size(places->classes));
    return true;
}

static void add_places(const place_finder *finder)
{
    for (fs_cell block = {0, finder->blocks.top}; block.y < finder->blocks.bottom; block.y++)
        for (block.x = finder->blocks.left; block.x < finder->blocks.right; block.x++) {
            if (tally(finder, fs_box_of(block)).of[OPEN] == 0)
                continue;
            bool is_new_ground = novelty(finder, fs_box_of(block)) >= LEAST_NOVELTY;
            for (int32_t which = 0; which < 4; which++)
                if (add_place(finder, block, which, is_new_ground))
                    is_new_ground = false;
        }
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
    const float tried = metres_between(finder, target->seen_from, target);
    float nearest = INFINITY;
    for (size_t i = 0; i < places->count; i++)
        nearest = fminf(nearest, metres_between(finder, places->positions[i], target));
    for (size_t i = 0; i < places->count; i++) {
        real *f = places->features + i * fs_place_size(places->classes);
        const float metres = metres_between(finder, places->positions[i], target);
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

static void describe_objects(const place_finder *finder, const fs_landmarks *landmarks)
{
    const fs_places *places = finder->places;
    const size_t size = fs_place_size(places->classes);
    const tallies all = tally(finder, finder->blocks);
    const real all_open = fs_log(1 + (real)all.of[OPEN] / 100);
    const real all_frontier = fs_log(1 + (real)all.of[FRONTIER] / 20);
    for (real *f = places->features; f < places->features + places->count * size; f += size) {
        f[FS_ALL_OPEN] = all_open;
        f[FS_ALL_FRONTIER] = all_frontier;
        fs_zero(f + FS_TARGET_BELIEF, size - FS_TARGET_BELIEF);
        f[size - 1] = 1;
    }
    for (size_t i = 0; i < finder->target_count; i++)
        describe_target(finder, finder->targets[i]);

    const float per_cell = finder->cell_size * finder->cell_size / (NEIGHBOURHOOD * NEIGHBOURHOOD);
    for (const fs_landmark *l = landmarks->list; l < landmarks->list + landmarks->count; l++) {
        FS_ASSERT(l->class_index < places->classes);
        const float belief = l->evidence / (1 + l->evidence);
        real *nearness = places->features + FS_PLACE_FEATURES + l->class_index;
        for (size_t i = 0; i < places->count; i++) {
            const float x = l->x - places->positions[i][0];
            const float y = l->y - places->positions[i][1];
            keep_larger(nearness + i * size, (real)(belief / (1 + per_cell * (x * x + y * y))));
        }
    }
}

static void list_targets(place_finder *finder, const fs_landmarks *landmarks, size_t target)
{
    for (const fs_landmark *l = landmarks->list; l < landmarks->list + landmarks->count; l++) {
        if (l->class_index != target)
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

void fs_places_find(fs_places *places, const fs_occupancy_grid *grid, const fs_landmarks *landmarks,
                    size_t target, double cell_size)
{
    const fs_box known = grid->state->known;
    place_finder finder = {
        .places = places,
        .grid = grid,
        .blocks = {known.left / 2, known.top / 2, (known.right + 1) / 2, (known.bottom + 1) / 2},
        .cell_size = (float)cell_size,
    };
    FS_ASSERT(target < places->classes);
    places->count = 0;
    list_targets(&finder, landmarks, target);
    sum_blocks(&finder);
    add_places(&finder);
    describe_objects(&finder, landmarks);
}
