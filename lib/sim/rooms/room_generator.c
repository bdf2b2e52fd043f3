/* Generated rooms: four walls, furniture placed by trial, and the floor that is left to walk on. */
#include "base/random.h"
#include "base/status.h"
#include "sim/rooms/furnishing.h"
#include "sim/rooms/room.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_PIECES = 48,
    MAX_SIDE = 32, /* In cells; more than any style's longest side. */
    TRIES = 60,
    FEWEST_CELLS = 24
};

#define GRID_STEP 0.25
#define BODY_RADIUS 0.2
#define OVERHEAD 1.5    /* In a house one can walk under what hangs this high. */
#define AISLE 0.7       /* Kept clear round what stands free. */
#define BESIDE_GAP 0.05 /* Between a piece and the piece that it stands beside. */

typedef struct piece {
    double centre[FS_AXES], size[FS_AXES];
    const fs_furnishing *furnishing;
} piece;

typedef struct floor_plan {
    double extent[FS_AXES]; /* The room spans 0 to this in x and in z. */
    piece pieces[MAX_PIECES];
    size_t piece_count;
    int32_t cells[MAX_SIDE * MAX_SIDE][2];
    size_t cell_count;
    fs_random random;
    bool for_house;
} floor_plan;

static size_t other_floor_axis(size_t axis)
{
    return FS_Z - axis;
}

/* Turn the piece so that its width runs along `axis`. */
static void turn(piece *p, size_t axis, double width, double depth)
{
    p->size[axis] = width;
    p->size[other_floor_axis(axis)] = depth;
}

/* Anywhere on `axis` that keeps it `margin` within the span of `length` around `middle`. */
static void slide(floor_plan *plan, piece *p, size_t axis, double middle, double length,
                  double margin)
{
    const double play = fmax(0, (length - p->size[axis]) / 2 - margin);
    p->centre[axis] = middle + fs_random_between(&plan->random, -play, play);
}

static void slide_in_room(floor_plan *plan, piece *p, size_t axis, double margin)
{
    slide(plan, p, axis, plan->extent[axis] / 2, plan->extent[axis], margin);
}

/* A placed piece that the furnishing goes on or beside, or NULL. */
static const piece *draw_anchor(floor_plan *plan, const fs_furnishing *furnishing)
{
    const piece *chosen = NULL;
    size_t candidates = 0;
    for (const piece *p = plan->pieces; p < plan->pieces + plan->piece_count; p++) {
        const bool suits = furnishing->near ? strcmp(p->furnishing->type, furnishing->near) == 0
                                            : p->furnishing->surface;
        if (suits && fs_random_below(&plan->random, ++candidates) == 0)
            chosen = p;
    }
    return chosen;
}

static bool propose_near_anchor(floor_plan *plan, piece *p, size_t along, double side)
{
    const size_t across = other_floor_axis(along);
    const piece *anchor = draw_anchor(plan, p->furnishing);
    if (!anchor)
        return false;
    slide(plan, p, along, anchor->centre[along], anchor->size[along], 0);
    if (p->furnishing->placement == FS_BESIDE) {
        p->centre[across] = anchor->centre[across] +
                            side * ((anchor->size[across] + p->size[across]) / 2 + BESIDE_GAP);
        return true;
    }
    slide(plan, p, across, anchor->centre[across], anchor->size[across], 0);
    p->centre[FS_Y] += anchor->centre[FS_Y] + anchor->size[FS_Y] / 2;
    return p->size[FS_X] <= anchor->size[FS_X] && p->size[FS_Z] <= anchor->size[FS_Z];
}

static bool propose(floor_plan *plan, const fs_furnishing *furnishing, piece *p)
{
    const size_t along = fs_random_chance(&plan->random, 0.5) ? FS_X : FS_Z;
    const size_t across = other_floor_axis(along);
    const double side = fs_random_chance(&plan->random, 0.5) ? 1 : -1;
    /* Each piece varies from its typical size, most of all in width. */
    const double width = furnishing->width * fs_random_between(&plan->random, 0.8, 1.2);
    const double depth = furnishing->depth * fs_random_between(&plan->random, 0.9, 1.1);
    p->furnishing = furnishing;
    turn(p, along, width, depth);
    p->size[FS_Y] = furnishing->height * fs_random_between(&plan->random, 0.92, 1.08);
    p->centre[FS_Y] = furnishing->elevation + p->size[FS_Y] / 2;

    switch (furnishing->placement) {
    case FS_AGAINST_WALL:
    case FS_ON_WALL:
        slide_in_room(plan, p, along, 0);
        p->centre[across] = (plan->extent[across] + side * (plan->extent[across] - depth)) / 2;
        return true;
    case FS_FREE_STANDING:
        slide_in_room(plan, p, along, AISLE);
        slide_in_room(plan, p, across, AISLE);
        return true;
    default:
        return propose_near_anchor(plan, p, along, side);
    }
}

/* How far apart two boxes are along an axis; negative where they overlap. */
static double gap(const piece *a, const piece *b, size_t axis)
{
    return fabs(a->centre[axis] - b->centre[axis]) - (a->size[axis] + b->size[axis]) / 2;
}

static bool fits(const floor_plan *plan, const piece *p)
{
    const double slack = 1e-9;
    for (size_t axis = FS_X; axis <= FS_Z; axis += 2)
        if (fabs(2 * p->centre[axis] - plan->extent[axis]) + p->size[axis] >
            plan->extent[axis] + slack)
            return false;
    const double margin = p->furnishing->placement == FS_FREE_STANDING ? AISLE : -slack;
    for (const piece *other = plan->pieces; other < plan->pieces + plan->piece_count; other++)
        if (gap(p, other, FS_X) < margin && gap(p, other, FS_Z) < margin &&
            gap(p, other, FS_Y) < -slack)
            return false;
    return true;
}

/* A piece that finds no place is left out, as in any crowded room. */
static void furnish(floor_plan *plan, const fs_furnishing *furnishing)
{
    const size_t choices = (size_t)(furnishing->most - furnishing->fewest) + 1;
    size_t wanted = (size_t)furnishing->fewest + fs_random_below(&plan->random, choices);
    for (size_t tries = wanted * TRIES; wanted > 0 && tries > 0; tries--) {
        piece p = {0};
        if (plan->piece_count < MAX_PIECES && propose(plan, furnishing, &p) && fits(plan, &p)) {
            plan->pieces[plan->piece_count++] = p;
            wanted--;
        }
    }
}

static bool is_clear(const floor_plan *plan, int32_t i, int32_t j)
{
    const piece body = {.centre = {i * GRID_STEP, 0, j * GRID_STEP}};
    for (size_t axis = FS_X; axis <= FS_Z; axis += 2)
        if (body.centre[axis] < BODY_RADIUS || body.centre[axis] > plan->extent[axis] - BODY_RADIUS)
            return false;
    for (const piece *p = plan->pieces; p < plan->pieces + plan->piece_count; p++)
        if (gap(&body, p, FS_X) < BODY_RADIUS && gap(&body, p, FS_Z) < BODY_RADIUS &&
            !(plan->for_house && p->furnishing->elevation >= OVERHEAD))
            return false;
    return true;
}

/* Append the clear cells joined to (i, j) that are not yet `taken`. */
static void flood(floor_plan *plan, bool taken[MAX_SIDE][MAX_SIDE], int32_t i, int32_t j)
{
    static const int32_t steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    size_t next = plan->cell_count;
    taken[i][j] = true;
    memcpy(plan->cells[plan->cell_count++], (int32_t[]){i, j}, sizeof plan->cells[0]);
    for (; next < plan->cell_count; next++)
        for (size_t k = 0; k < 4; k++) {
            const int32_t to[2] = {plan->cells[next][0] + steps[k][0],
                                   plan->cells[next][1] + steps[k][1]};
            if (is_clear(plan, to[0], to[1]) && !taken[to[0]][to[1]]) {
                taken[to[0]][to[1]] = true;
                memcpy(plan->cells[plan->cell_count++], to, sizeof to);
            }
        }
}

/* Keep the largest stretch of clear floor. */
static void find_cells(floor_plan *plan)
{
    bool taken[MAX_SIDE][MAX_SIDE] = {{false}};
    for (int32_t i = 0; i < MAX_SIDE; i++)
        for (int32_t j = 0; j < MAX_SIDE; j++) {
            if (taken[i][j] || !is_clear(plan, i, j))
                continue;
            const size_t best = plan->cell_count;
            flood(plan, taken, i, j);
            const size_t found = plan->cell_count - best;
            if (found > best)
                memmove(plan->cells, plan->cells + best, found * sizeof plan->cells[0]);
            plan->cell_count = fs_max(found, best);
        }
}

static foresim_status build(foresim_context *context, const floor_plan *plan, uint32_t kind,
                            const char *name, foresim_room **room)
{
    const char *types[MAX_PIECES];
    double boxes[MAX_PIECES][2][FS_AXES];
    uint32_t flags[MAX_PIECES];
    for (size_t i = 0; i < plan->piece_count; i++) {
        const piece *p = &plan->pieces[i];
        types[i] = p->furnishing->type;
        memcpy(boxes[i][0], p->centre, sizeof p->centre);
        memcpy(boxes[i][1], p->size, sizeof p->size);
        flags[i] = FORESIM_OBJECT_SOLID | (p->furnishing->movable ? FORESIM_OBJECT_MOVABLE : 0);
    }
    const double x = plan->extent[FS_X];
    const double z = plan->extent[FS_Z];
    const double walls[] = {0, 0, x, 0, x, 0, x, z, x, z, 0, z, 0, z, 0, 0};

    foresim_room_contents contents;
    FS_TRY(foresim_room_contents_init(&contents, sizeof contents));
    contents.name = name;
    contents.kind = kind;
    contents.grid_step = GRID_STEP;
    contents.cells = (const int32_t *)plan->cells;
    contents.cell_count = (uint32_t)plan->cell_count;
    contents.object_types = types;
    contents.object_boxes = (const double *)boxes;
    contents.object_flags = flags;
    contents.object_count = (uint32_t)plan->piece_count;
    contents.walls = walls;
    contents.wall_count = FS_COUNT(walls) / 4;
    return foresim_room_create(context, &contents, room);
}

foresim_status fs_generate_room(foresim_context *context, uint32_t kind, uint64_t seed,
                                bool for_house, foresim_room **room)
{
    const fs_room_style *style = fs_room_style_of(kind);
    floor_plan plan = {.random = fs_random_stream(seed, kind), .for_house = for_house};
    while (plan.cell_count < FEWEST_CELLS) {
        plan.piece_count = plan.cell_count = 0;
        for (size_t axis = FS_X; axis <= FS_Z; axis += 2) {
            const double side =
                fs_random_between(&plan.random, style->shortest_side, style->longest_side);
            plan.extent[axis] = for_house ? ceil(side / GRID_STEP) * GRID_STEP : side;
        }
        for (size_t i = 0; i < style->furnishing_count; i++)
            furnish(&plan, &style->furnishings[i]);
        find_cells(&plan);
    }
    char name[48];
    (void)snprintf(name, sizeof name, "%s-%" PRIu64, style->name, seed);
    return build(context, &plan, kind, name, room);
}
