#include "building.h"

#include "output.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 100,
    HEIGHT = 76,
    WALL = 100,
    DOOR = 4,
    SIGHT = 6, /* How many cells the driver looks to each side. */
    POSES_A_MOVE = 3,
    SPREAD = 10 /* How many cells to either side of an aisle a trip past it may end. */
};

#define RESOLUTION 0.25
#define NOISE 0.3 /* The deviation of a logged position, in cells. */

static const int steps[8][2] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};

static int between(uint64_t *seed, int low, int high)
{
    *seed = foresim_seed(*seed, 0);
    return low + (int)(*seed % (uint64_t)(high - low + 1));
}

static void fill(int8_t *cells, area a, int8_t value)
{
    for (int y = a.top; y < a.bottom; y++)
        for (int x = a.left; x < a.right; x++)
            cells[y * WIDTH + x] = value;
}

static void build_block(int8_t *cells, area a, uint64_t *seed)
{
    fill(cells, a, WALL);
    if (a.right - a.left < 3 * DOOR || a.bottom - a.top < 3 * DOOR || between(seed, 0, 1))
        return;
    const int door = between(seed, a.left + 2, a.right - 2 - DOOR);
    fill(cells, (area){a.left + 1, a.top + 1, a.right - 1, a.bottom - 1}, 0);
    fill(cells, (area){door, a.top, door + DOOR, a.top + 1}, 0);
}

static double distance_from_middle(area a)
{
    return hypot(a.left + a.right - WIDTH, a.top + a.bottom - HEIGHT) / 2;
}

area write_building(uint64_t seed, const char *path)
{
    int8_t cells[WIDTH * HEIGHT];
    fill(cells, (area){0, 0, WIDTH, HEIGHT}, WALL);
    fill(cells, (area){1, 1, WIDTH - 1, HEIGHT - 1}, 0);
    area aisle = {0};
    for (area a = {.top = between(&seed, 7, 9)}; a.top < HEIGHT - 14;
         a.top = a.bottom + between(&seed, 5, 9)) {
        a.bottom = (int)fmin(a.top + between(&seed, 9, 17), HEIGHT - 8);
        for (a.left = 8; a.left < WIDTH - 14; a.left = a.right + between(&seed, 5, 9)) {
            const area gap = {a.right, a.top, a.left, a.bottom};
            if (gap.left < gap.right && distance_from_middle(gap) < distance_from_middle(aisle))
                aisle = gap;
            a.right = (int)fmin(a.left + between(&seed, 12, 30), WIDTH - 8);
            build_block(cells, a, &seed);
        }
    }
    foresim_map_contents map;
    must(foresim_map_contents_init(&map, sizeof map));
    map.width = WIDTH;
    map.height = HEIGHT;
    map.resolution = RESOLUTION;
    map.occupancy = cells;
    must(foresim_map_write(path, &map));
    return aisle;
}

static bool is_free(const int8_t *cells, int x, int y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT && cells[y * WIDTH + x] == 0;
}

static double free_length(const int8_t *cells, int x, int y, int dx, int dy)
{
    int length = 0;
    while (length < SIGHT && is_free(cells, x + (length + 1) * dx, y + (length + 1) * dy))
        length++;
    return length;
}

static double wall_distance(const int8_t *cells, int x, int y)
{
    double nearest = 2 * SIGHT;
    for (int dy = -2 * SIGHT; dy <= 2 * SIGHT; dy++)
        for (int dx = -2 * SIGHT; dx <= 2 * SIGHT; dx++)
            if (!is_free(cells, x + dx, y + dy))
                nearest = fmin(nearest, sqrt(dx * dx + dy * dy));
    return nearest;
}

static void make_one_way(foresim_plan *plan, area aisle)
{
    uint8_t allowed = 0;
    for (unsigned move = 0; move < 8; move++)
        allowed |= (uint8_t)((steps[move][1] >= 0) << move);
    uint8_t masks[WIDTH * HEIGHT];
    memset(masks, allowed, sizeof masks);
    const uint32_t box[4] = {(uint32_t)aisle.left, (uint32_t)aisle.top,
                             (uint32_t)(aisle.right - aisle.left),
                             (uint32_t)(aisle.bottom - aisle.top)};
    must(foresim_plan_set_allowed_moves(plan, box, masks, (size_t)box[2] * box[3]));
}

foresim_plan *habit_plan(const site *s, foresim_planner *shortest, bool keeps_right,
                         const area *one_way)
{
    const int8_t *cells = s->contents->occupancy;
    float *factors = allocate(8 * s->area, sizeof *factors);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int x = i % WIDTH;
        const int y = i / WIDTH;
        const double wary = 1 + exp(-(wall_distance(cells, x, y) - 1) / 1.5);
        for (size_t move = 0; move < 8; move++) {
            /* A ROS map's y points up. */
            const double right = free_length(cells, x, y, steps[move][1], -steps[move][0]);
            const double left = free_length(cells, x, y, -steps[move][1], steps[move][0]);
            const double off_side = right + left > 0 ? right / (right + left) : 0.5;
            factors[move * s->area + (size_t)i] = (float)(wary + (keeps_right ? 2 * off_side : 0));
        }
    }
    site priced = *s;
    priced.config.cost_planes = 8;
    priced.config.one_way = one_way != NULL;
    foresim_plan *plan = site_plan(&priced, shortest);
    must(foresim_plan_set_costs(plan, NULL, factors, 8 * s->area));
    if (one_way)
        make_one_way(plan, *one_way);
    free(factors);
    return plan;
}

/* The sum of twelve uniform draws is as good as normal. */
static double noise(uint64_t *seed)
{
    double sum = 0;
    for (int i = 0; i < 12; i++)
        sum += between(seed, -500, 500) / 1000.0;
    return NOISE * RESOLUTION * sum;
}

void draw_trip_past(const foresim_plan *plan, area aisle, bool is_against, uint64_t seed,
                    double ends[4])
{
    int32_t cells[4];
    for (size_t end = 0; end < 2; end++) {
        const int depth = between(&seed, 1, 3);
        cells[2 * end] = (aisle.left + aisle.right) / 2 + between(&seed, -SPREAD, SPREAD);
        cells[2 * end + 1] =
            (end == 0) == is_against ? aisle.bottom + depth : aisle.top - 1 - depth;
    }
    must(foresim_plan_to_positions(plan, cells, ends, 4));
}

/* A robot that localises on this map would not place itself in a wall. */
static bool is_free_at(const site *s, const foresim_plan *plan, const double position[2])
{
    int32_t cell[2];
    must(foresim_plan_to_cells(plan, position, cell, 2));
    return cell[0] >= 0 && s->contents->occupancy[cell[1] * WIDTH + cell[0]] == 0;
}

void write_drive(const site *s, foresim_plan *habit, const area *aisle, uint64_t seed,
                 const char *path)
{
    route r = {0};
    while (r.status != FORESIM_OK || r.count < 10) {
        double ends[4];
        site_draw_place(s, habit, seed = foresim_seed(seed, 1), ends);
        site_draw_place(s, habit, seed = foresim_seed(seed, 1), ends + 2);
        if (aisle)
            draw_trip_past(habit, *aisle, seed % 2, seed, ends);
        route_plan(&r, habit, ends, ends + 2);
    }
    FILE *file = fopen(path, "w");
    if (!file)
        fail("%s: cannot write: %s", path, strerror(errno));
    (void)fputs("t,x,y\n", file);
    for (size_t i = 0; i < (r.count - 1) * POSES_A_MOVE; i++) {
        const double *from = r.points + i / POSES_A_MOVE * 2;
        const double share = (double)(i % POSES_A_MOVE) / POSES_A_MOVE;
        const double exact[2] = {from[0] + share * (from[2] - from[0]),
                                 from[1] + share * (from[3] - from[1])};
        double noisy[2] = {exact[0] + noise(&seed), exact[1]};
        noisy[1] += noise(&seed);
        const double *logged = is_free_at(s, habit, noisy) ? noisy : exact;
        (void)fprintf(file, "%.1f,%.3f,%.3f\n", 0.1 * (double)i, logged[0], logged[1]);
    }
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        fail("%s: cannot write: %s", path, strerror(errno));
    free(r.points);
}
