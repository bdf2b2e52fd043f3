/* What a host tells a plan: the layers of its map, and where to go. */
#include "base/status.h"
#include "planner/plan.h"

#include <inttypes.h>

#define LEAST_FACTOR 0.01F
#define MOST_FACTOR 1e6F

/* Check a rectangle, and a buffer of `planes` planes that fills it. */
static foresim_status read_box(const foresim_plan *plan, const uint32_t rectangle[4],
                               const char *name, const void *values, size_t length, size_t planes,
                               fs_box *box)
{
    if (!values)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    *box = plan->layers.bounds;
    if (rectangle) {
        const uint64_t right = (uint64_t)rectangle[0] + rectangle[2];
        const uint64_t bottom = (uint64_t)rectangle[1] + rectangle[3];
        if (right > plan->config.width || bottom > plan->config.height)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "the rectangle of %" PRIu32 "x%" PRIu32 " at (%" PRIu32 ", %" PRIu32
                           ") does not fit the %" PRIu32 "x%" PRIu32 " map",
                           rectangle[2], rectangle[3], rectangle[0], rectangle[1],
                           plan->config.width, plan->config.height);
        *box =
            (fs_box){(int32_t)rectangle[0], (int32_t)rectangle[1], (int32_t)right, (int32_t)bottom};
    }
    return fs_check_length(name, length, planes * fs_box_area(*box));
}

/* One plane of a layer, whose cells affect the terrain up to `range` cells away. */
typedef struct destination {
    void *plane;
    size_t size;          /* Of a cell. */
    const uint8_t *codes; /* For cells of one byte; or NULL. */
    int32_t range;
} destination;

/* Store up to a tile's width of cells, and note those that differ from what was there. */
static void store_run(foresim_plan *plan, const destination *to, fs_cell start, size_t count,
                      const uint8_t *given)
{
    uint8_t translated[FS_TILE];
    if (to->codes) {
        for (size_t i = 0; i < count; i++)
            translated[i] = to->codes[given[i]];
        given = translated;
    }
    uint8_t *held = (uint8_t *)to->plane + fs_layers_index(&plan->layers, start) * to->size;
    size_t first = 0;
    size_t last = count * to->size - 1;
    if (memcmp(held, given, last + 1) == 0)
        return;
    while (first < last && held[first] == given[first])
        first++;
    while (last > first && held[last] == given[last])
        last--;
    memcpy(held, given, count * to->size);

    const fs_box changed = {start.x + (int32_t)(first / to->size), start.y,
                            start.x + (int32_t)(last / to->size) + 1, start.y + 1};
    if (plan->planner->is_vin)
        plan->vin.solved = false;
    else
        fs_region_add(&plan->costs.pending, fs_box_grown(changed, to->range));
}

static void store(foresim_plan *plan, const destination *to, fs_box box, const void *values)
{
    const uint8_t *given = values;
    for (fs_cell start = {0, box.top}; start.y < box.bottom; start.y++)
        for (start.x = box.left; start.x < box.right; start.x += FS_TILE) {
            const size_t count = (size_t)fs_min_int(FS_TILE, box.right - start.x);
            store_run(plan, to, start, count, given);
            given += count * to->size;
        }
}

static void store_floats(foresim_plan *plan, float *layer, size_t planes, fs_box box,
                         const float *values)
{
    for (size_t plane = 0; plane < planes; plane++) {
        float *held = layer + plane * fs_box_area(plan->layers.bounds);
        store(plan, &(destination){held, sizeof *layer, NULL, 1}, box,
              values + plane * fs_box_area(box));
    }
}

static foresim_status check_occupancy(const int8_t *cells, size_t length)
{
    uint8_t most = 0;
    for (size_t i = 0; i < length; i++) {
        const uint8_t shifted = (uint8_t)(cells[i] + 1);
        most = shifted > most ? shifted : most;
    }
    for (size_t i = 0; most > 101 && i < length; i++)
        if (cells[i] < -1 || cells[i] > 100)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "cells[%zu] is %d, expected an occupancy of -1 to 100", i, cells[i]);
    return FORESIM_OK;
}

foresim_status foresim_plan_set_map(foresim_plan *plan, const uint32_t rectangle[4],
                                    const void *cells, size_t length)
{
    FS_REQUIRE(plan);
    fs_box box;
    FS_TRY(read_box(plan, rectangle, "cells", cells, length, 1, &box));
    if (plan->config.encoding == FORESIM_MAP_OCCUPANCY)
        FS_TRY(check_occupancy(cells, length));
    const int32_t range = fs_cost_range(&plan->planner->network, plan->layers.radius) + 1;
    store(plan, &(destination){plan->layers.cells, 1, plan->codes, range}, box, cells);
    return FORESIM_OK;
}

foresim_status foresim_plan_set_costs(foresim_plan *plan, const uint32_t rectangle[4],
                                      const float *factors, size_t length)
{
    FS_REQUIRE(plan);
    const size_t planes = plan->layers.factor_planes;
    if (plan->planner->is_vin)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "a VIN takes no costs; use a cost planner");
    if (planes == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan was made with no cost_planes");
    fs_box box;
    FS_TRY(read_box(plan, rectangle, "factors", factors, length, planes, &box));
    for (size_t i = 0; i < length; i++)
        if (!(factors[i] >= LEAST_FACTOR && factors[i] <= MOST_FACTOR))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "factors[%zu] is %s, expected 0.01 to 1000000",
                           i, FS_DECIMAL(factors[i]));
    store_floats(plan, plan->layers.factors, planes, box, factors);
    return FORESIM_OK;
}

foresim_status foresim_plan_set_allowed_moves(foresim_plan *plan, const uint32_t rectangle[4],
                                              const uint8_t *masks, size_t length)
{
    FS_REQUIRE(plan);
    if (!plan->layers.allowed)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan was made without one_way");
    fs_box box;
    FS_TRY(read_box(plan, rectangle, "masks", masks, length, 1, &box));
    store(plan, &(destination){plan->layers.allowed, 1, NULL, 1}, box, masks);
    return FORESIM_OK;
}

foresim_status foresim_plan_set_features(foresim_plan *plan, const uint32_t rectangle[4],
                                         const float *features, size_t length)
{
    FS_REQUIRE(plan);
    const size_t planes = plan->layers.channels;
    if (planes == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the planner has no channels for features");
    fs_box box;
    FS_TRY(read_box(plan, rectangle, "features", features, length, planes, &box));
    FS_TRY(fs_check_bounded("features", features, length, FS_MOST_FEATURE));
    store_floats(plan, plan->layers.features, planes, box, features);
    return FORESIM_OK;
}

/* Never 0, which stands for a trip. */
static uint64_t hash_of(const foresim_plan *plan, const double *goals, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i += 2) {
        const fs_cell goal = fs_plan_locate(plan, goals + i);
        hash = foresim_seed(hash, (uint64_t)(uint32_t)goal.y << 32 | (uint32_t)goal.x);
    }
    return hash | 1;
}

foresim_status foresim_plan_set_goals(foresim_plan *plan, const double *goals, size_t length)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_check_points("goals", goals, length));
    if (length == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "goals is empty, expected one or more");
    const bool vin = plan->planner->is_vin;
    plan->exact_goal = (fs_point){goals[0], goals[1]};
    plan->has_exact_goal = length == 2;
    if (vin)
        fs_vin_plan_clear_goals(&plan->vin);
    else if (!fs_cost_plan_ask(&plan->costs, (fs_request){.goals = hash_of(plan, goals, length)}))
        return FORESIM_OK;
    for (size_t i = 0; i < length; i += 2) {
        const fs_cell goal = fs_plan_locate(plan, goals + i);
        if (goal.x >= 0 && vin)
            fs_vin_plan_add_goal(&plan->vin, goal);
        else if (goal.x >= 0)
            fs_cost_plan_add_goal(&plan->costs, goal);
    }
    plan->has_goal = true;
    return FORESIM_OK;
}

foresim_status foresim_plan_set_trip(foresim_plan *plan, double from_x, double from_y, double to_x,
                                     double to_y)
{
    FS_REQUIRE(plan);
    const double from[2] = {from_x, from_y};
    const double to[2] = {to_x, to_y};
    FS_TRY(fs_check_points("from", from, 2));
    FS_TRY(fs_check_points("to", to, 2));
    if (plan->planner->is_vin)
        return foresim_plan_set_goals(plan, to, 2);
    fs_cost_plan_ask(&plan->costs, (fs_request){.is_trip = true,
                                                .from = fs_plan_locate(plan, from),
                                                .to = fs_plan_locate(plan, to),
                                                .start = fs_plan_on_map(plan, from)});
    plan->exact_goal = (fs_point){to_x, to_y};
    plan->has_exact_goal = true;
    plan->has_goal = true;
    return FORESIM_OK;
}
