#include "mapper/places.h"

/* In metres. */
#define REACH 1.25F /* Short of where searches succeed, since a landmark's place is a guess. */
#define NEIGHBOURHOOD 2.0F

enum {
    FRONTIER,
    UNVIEWED,
    OPEN,
    BLOCKED,
    WALKED,
    MOST_TARGETS = 8,
    SPARE_PLACES = 1024 /* Around targets every cell is a place, and elsewhere one in a block. */
};

typedef struct tallies {
    int32_t of[FS_TALLIES];
} tallies;

typedef struct survey {
    fs_places *places;
    const fs_occupancy_grid *grid;
    fs_box blocks;
    const fs_landmark *targets[MOST_TARGETS];
    size_t target_count;
    float cell_size;
} survey;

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

static int32_t *sums_at(const survey *s, int32_t x, int32_t y)
{
    return s->places->sums[(size_t)(y - s->blocks.top) * (fs_box_width(s->blocks) + 1) +
                           (size_t)(x - s->blocks.left)];
}

static void sum_blocks(const survey *s)
{
    memset(s->places->sums, 0, (fs_box_width(s->blocks) + 1) * sizeof *s->places->sums);
    for (fs_cell block = {0, s->blocks.top}; block.y < s->blocks.bottom; block.y++) {
        tallies row = {{0}};
        memcpy(sums_at(s, s->blocks.left, block.y + 1), row.of, sizeof row.of);
        for (block.x = s->blocks.left; block.x < s->blocks.right; block.x++) {
            for (int32_t which = 0; which < 4; which++) {
                const fs_occupancy_cell *cell =
                    &s->grid->cells[fs_occupancy_index(s->grid, cell_of_block(block, which))];
                row.of[FRONTIER] += (cell->bits & FS_FRONTIER) != 0;
                row.of[UNVIEWED] += (cell->bits & (FS_OPEN | FS_VIEWED)) == FS_OPEN;
                row.of[OPEN] += cell->bits & FS_OPEN;
                row.of[BLOCKED] += (cell->bits & FS_BLOCKED) != 0;
                row.of[WALKED] += cell->faced != 0;
            }
            const int32_t *above = sums_at(s, block.x + 1, block.y);
            int32_t *sums = sums_at(s, block.x + 1, block.y + 1);
            for (size_t i = 0; i < FS_TALLIES; i++)
                sums[i] = above[i] + row.of[i];
        }
    }
}

static inline tallies tally(const survey *s, fs_box box)
{
    box = fs_box_overlap(box, s->blocks);
    const int32_t *corners[4] = {sums_at(s, box.left, box.top), sums_at(s, box.right, box.top),
                                 sums_at(s, box.left, box.bottom),
                                 sums_at(s, box.right, box.bottom)};
    tallies t;
    for (size_t i = 0; i < FS_TALLIES; i++)
        t.of[i] = corners[0][i] - corners[1][i] - corners[2][i] + corners[3][i];
    return t;
}

static real unseen_share(tallies t, int32_t radius)
{
    return 1 - (real)(t.of[OPEN] + t.of[BLOCKED]) / (real)(4 * (2 * radius + 1) * (2 * radius + 1));
}

static void describe_ground(const survey *s, fs_cell block, real *f)
{
    const fs_box own = fs_box_of(block);
    const tallies one = tally(s, fs_box_grown(own, 1));
    const tallies three = tally(s, fs_box_grown(own, 3));
    const tallies seven = tally(s, fs_box_grown(own, 7));
    f[FS_FRONTIER_HERE] = (real)tally(s, own).of[FRONTIER] / 2;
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

static int32_t novelty(const survey *s, fs_box box)
{
    const tallies t = tally(s, box);
    return 3 * t.of[FRONTIER] + t.of[UNVIEWED];
}

/* A heading's bit; all of them for no direction. */
static unsigned toward(float x, float y)
{
    static const uint8_t bits[3][3] = {{32, 16, 8}, {64, UINT8_MAX, 4}, {128, 1, 2}};
    const float halfway = 0.41421356F; /* tan(22.5 degrees) */
    const int column = (x > halfway * fabsf(y)) - (x < -halfway * fabsf(y));
    const int row = (y > halfway * fabsf(x)) - (y < -halfway * fabsf(x));
    return bits[row + 1][column + 1];
}

/* Away from what the camera has viewed, and toward what it has not. */
static unsigned toward_the_new(const survey *s, fs_cell block)
{
    const fs_box b = fs_box_grown(fs_box_of(block), 2);
    const fs_box halves[4] = {{b.left, b.top, block.x + 1, b.bottom},
                              {block.x, b.top, b.right, b.bottom},
                              {b.left, b.top, b.right, block.y + 1},
                              {b.left, block.y, b.right, b.bottom}};
    float pull[4];
    for (size_t i = 0; i < 4; i++) {
        const tallies t = tally(s, halves[i]);
        pull[i] = (float)(t.of[UNVIEWED] - t.of[OPEN] - 3 * t.of[BLOCKED]);
    }
    return toward(pull[1] - pull[0], pull[3] - pull[2]);
}

static float metres_between(const survey *s, const float position[2], const fs_landmark *l)
{
    const float x = l->x - position[0];
    const float y = l->y - position[1];
    return s->cell_size * fmaxf(sqrtf(x * x + y * y) - l->radius, 0);
}

/* The surest target within `metres`, or NULL. */
static const fs_landmark *target_within(const survey *s, const float position[2], float metres)
{
    const fs_landmark *best = NULL;
    for (size_t i = 0; i < s->target_count; i++)
        if (metres_between(s, position, s->targets[i]) < metres &&
            (!best || s->targets[i]->evidence > best->evidence))
            best = s->targets[i];
    return best;
}

/* Returns whether the cell became a place. */
static bool add_place(const survey *s, fs_cell block, int32_t which, bool is_new_ground)
{
    fs_places *places = s->places;
    const fs_cell at = cell_of_block(block, which);
    const size_t index = fs_occupancy_index(s->grid, at);
    const fs_occupancy_cell *cell = &s->grid->cells[index];
    if (!(cell->bits & FS_OPEN) || places->count == places->capacity)
        return false;
    const int32_t middle = (int32_t)s->grid->sensors->side / 2;
    const float position[2] = {(float)(at.x - middle), (float)(at.y - middle)};
    const fs_landmark *target = target_within(s, position, NEIGHBOURHOOD);
    if (!target && !is_new_ground)
        return false;
    const unsigned headings = (target ? toward(target->x - position[0], target->y - position[1])
                                      : toward_the_new(s, block)) &
                              ~(unsigned)cell->faced;
    if (!headings)
        return false;
    places->goals[places->count] = (fs_pose_goal){(uint32_t)index, (uint8_t)headings, 0};
    memcpy(places->positions[places->count], position, sizeof position);
    describe_ground(s, block, places->features + places->count++ * fs_place_size(places->classes));
    return true;
}

static void add_places(const survey *s)
{
    for (fs_cell block = {0, s->blocks.top}; block.y < s->blocks.bottom; block.y++)
        for (block.x = s->blocks.left; block.x < s->blocks.right; block.x++) {
            if (tally(s, fs_box_of(block)).of[OPEN] == 0)
                continue;
            bool is_new_ground = novelty(s, fs_box_of(block)) >= 3;
            for (int32_t which = 0; which < 4; which++)
                if (add_place(s, block, which, is_new_ground))
                    is_new_ground = false;
        }
}

static real falling(float excess, float width)
{
    const float ratio = fmaxf(excess, 0) / width;
    return (real)(1 / (1 + ratio * ratio));
}

static void keep_larger(real *held, real value)
{
    *held = value > *held ? value : *held;
}

static void describe_target(const survey *s, const fs_landmark *target)
{
    const fs_places *places = s->places;
    const real belief = (real)(2 * target->evidence / (1.5F + target->evidence));
    const real pinned = belief * falling(target->doubt - 0.1F, 0.1F);
    const float tried = metres_between(s, target->seen_from, target);
    float nearest = INFINITY;
    for (size_t i = 0; i < places->count; i++)
        nearest = fminf(nearest, metres_between(s, places->positions[i], target));
    for (size_t i = 0; i < places->count; i++) {
        real *f = places->features + i * fs_place_size(places->classes);
        const float metres = metres_between(s, places->positions[i], target);
        const real nearness = falling(metres - fmaxf(nearest, REACH), 0.3F);
        keep_larger(&f[FS_TARGET_BELIEF], belief);
        keep_larger(&f[FS_TARGET_IN_REACH], belief * falling(metres - REACH / 2, REACH / 2));
        keep_larger(&f[FS_TARGET_NEAREST], belief * nearness);
        keep_larger(&f[FS_TARGET_THIS_WAY], belief * falling(metres - nearest, 1.5F));
        keep_larger(&f[FS_TARGET_NEARER], belief * falling(metres - tried + 0.4F, 0.2F));
        keep_larger(&f[FS_TARGET_PINNED], pinned * falling(metres - REACH, 0.2F));
        keep_larger(&f[FS_TARGET_PINNED_AFAR],
                    pinned * (1 - falling(nearest - REACH, 0.4F)) * nearness);
        keep_larger(&f[FS_TARGET_SURE], target->evidence >= 1 ? nearness : 0);
    }
}

static void describe_objects(const survey *s, const fs_landmarks *landmarks)
{
    const fs_places *places = s->places;
    const size_t size = fs_place_size(places->classes);
    const tallies all = tally(s, s->blocks);
    const real all_open = fs_log(1 + (real)all.of[OPEN] / 100);
    const real all_frontier = fs_log(1 + (real)all.of[FRONTIER] / 20);
    for (real *f = places->features; f < places->features + places->count * size; f += size) {
        f[FS_ALL_OPEN] = all_open;
        f[FS_ALL_FRONTIER] = all_frontier;
        fs_zero(f + FS_TARGET_BELIEF, size - FS_TARGET_BELIEF);
        f[size - 1] = 1;
    }
    for (size_t i = 0; i < s->target_count; i++)
        describe_target(s, s->targets[i]);

    const float per_cell = s->cell_size * s->cell_size / (NEIGHBOURHOOD * NEIGHBOURHOOD);
    for (const fs_landmark *l = landmarks->list; l < landmarks->list + landmarks->count; l++) {
        const float belief = l->evidence / (1 + l->evidence);
        real *nearness = places->features + FS_PLACE_FEATURES + l->class_index;
        for (size_t i = 0; i < places->count; i++) {
            const float x = l->x - places->positions[i][0];
            const float y = l->y - places->positions[i][1];
            keep_larger(nearness + i * size, (real)(belief / (1 + per_cell * (x * x + y * y))));
        }
    }
}

static void list_targets(survey *s, const fs_landmarks *landmarks, size_t target)
{
    for (const fs_landmark *l = landmarks->list; l < landmarks->list + landmarks->count; l++) {
        if (l->class_index != target)
            continue;
        size_t weakest = 0;
        for (size_t i = 0; i < s->target_count; i++)
            weakest = s->targets[i]->evidence < s->targets[weakest]->evidence ? i : weakest;
        if (s->target_count < MOST_TARGETS)
            s->targets[s->target_count++] = l;
        else if (l->evidence >= s->targets[weakest]->evidence)
            s->targets[weakest] = l;
    }
}

void fs_places_find(fs_places *places, const fs_occupancy_grid *grid, const fs_landmarks *landmarks,
                    size_t target, double cell_size)
{
    const fs_box known = grid->state->known;
    survey s = {places,
                grid,
                {known.left / 2, known.top / 2, (known.right + 1) / 2, (known.bottom + 1) / 2},
                .cell_size = (float)cell_size};
    places->count = 0;
    list_targets(&s, landmarks, target);
    sum_blocks(&s);
    add_places(&s);
    describe_objects(&s, landmarks);
}
