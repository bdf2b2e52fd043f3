/* ForesimFlowField2D: a plan on a grid's terrain, which steers a crowd to its targets. */
#include "grid.h"

#include <stdlib.h>
#include <string.h>

enum {
    BATCH = 128 /* Positions converted at a time. */
};

typedef struct flow_field {
    gd_instance instance;
    gd_vector2 *targets; /* Kept as positions, because the grid may get another level. */
    size_t target_count;

    foresim_plan *plan; /* NULL until the first update. */
    uint64_t terrain_version;
    bool plan_has_targets;
} flow_field;

static gd_grid *grid_of(const flow_field *field)
{
    return (gd_grid *)field->instance.partner;
}

static bool has_plan(const flow_field *field)
{
    return field->plan && field->terrain_version == grid_of(field)->terrain_version;
}

static void drop_plan(flow_field *field)
{
    foresim_plan_destroy(field->plan);
    field->plan = NULL;
    field->plan_has_targets = false;
}

/* ---- Solving ---- */

static foresim_status set_grid(gd_call_frame *call)
{
    GD_TRY(gd_grid_check_set_up(call->in[0].instance));
    drop_plan(call->self);
    return FORESIM_OK;
}

static foresim_status set_targets(gd_call_frame *call)
{
    flow_field *field = call->self;
    gd_span given = call->in[0].array;
    if (given.count == 0)
        return GD_FAIL(ARGUMENT, "positions is empty");
    gd_vector2 *targets = realloc(field->targets, given.count * sizeof *targets);
    if (!targets)
        return GD_OUT_OF_MEMORY;
    field->targets = memcpy(targets, given.data, given.count * sizeof *targets);
    field->target_count = given.count;
    field->plan_has_targets = false;
    return FORESIM_OK;
}

static foresim_status prepare_plan(flow_field *field)
{
    gd_grid *grid = grid_of(field);
    if (field->target_count == 0)
        return GD_FAIL(STATE, "the field has no target; call set_targets()");
    if (!has_plan(field)) {
        drop_plan(field);
        GD_TRY(foresim_plan_create_on_terrain(grid->terrain, &field->plan));
        field->terrain_version = grid->terrain_version;
    }
    if (field->plan_has_targets)
        return FORESIM_OK;

    double *goals = calloc(field->target_count, 2 * sizeof *goals);
    if (!goals)
        return GD_OUT_OF_MEMORY;
    for (size_t i = 0; i < field->target_count; i++)
        gd_level_point(&grid->level, field->targets[i], &goals[2 * i]);
    foresim_status status = foresim_plan_set_goals(field->plan, goals, 2 * field->target_count);
    free(goals);
    field->plan_has_targets = status >= 0;
    return status;
}

static foresim_status update(gd_call_frame *call)
{
    flow_field *field = call->self;
    int64_t budget = call->in[0].integer;
    GD_TRY(gd_grid_update(grid_of(field), budget));
    GD_TRY(prepare_plan(field));
    foresim_status status = foresim_plan_solve(field->plan, (uint64_t)budget);
    call->out.flag = status == FORESIM_OK;
    return status;
}

/* ---- Steering ---- */

/* Up to BATCH positions. `values` may be NULL. */
static foresim_status sample(const flow_field *field, const gd_vector2 *positions, size_t count,
                             gd_vector2 *directions, float *values)
{
    if (!has_plan(field))
        return GD_FAIL(STATE, "the field is not solved for the grid's present map; call update()");
    double points[2 * BATCH];
    double vectors[2 * BATCH];
    for (size_t i = 0; i < count; i++)
        gd_level_point(&grid_of(field)->level, positions[i], &points[2 * i]);
    GD_TRY(foresim_plan_sample(field->plan, points, 2 * count, vectors, 2 * count, values,
                               values ? count : 0));
    for (size_t i = 0; i < count; i++)
        directions[i] = (gd_vector2){(float)vectors[2 * i], (float)vectors[2 * i + 1]};
    return FORESIM_OK;
}

static foresim_status get_direction(gd_call_frame *call)
{
    return sample(call->self, &call->in[0].position, 1, &call->out.position, NULL);
}

static foresim_status get_directions(gd_call_frame *call)
{
    const gd_vector2 *positions = call->in[0].array.data;
    size_t count = call->in[0].array.count;
    gd_vector2 *directions = gd_return_array(call, count);
    if (count > 0 && !directions)
        return GD_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i += BATCH) {
        size_t batch = count - i < BATCH ? count - i : BATCH;
        GD_TRY(sample(call->self, &positions[i], batch, &directions[i], NULL));
    }
    return FORESIM_OK;
}

static foresim_status get_cost(gd_call_frame *call)
{
    gd_vector2 direction;
    float value;
    GD_TRY(sample(call->self, &call->in[0].position, 1, &direction, &value));
    call->out.real = 0 - (double)value * grid_of(call->self)->level.cell_size;
    return FORESIM_OK;
}

/* ---- The class ---- */

static void release(void *self)
{
    drop_plan(self);
    free(((flow_field *)self)->targets);
}

static const gd_method methods[] = {
    {GD_SET_UP(set_grid), {GD_OBJECT("grid", "ForesimGrid2D")}},
    {GD_SET_UP(set_targets), {GD_ARGUMENT("positions", PACKED_VECTOR2_ARRAY)}},
    {GD_METHOD(update, BOOL), {GD_OPTIONAL("budget", INT, 0)}},
    {GD_METHOD(get_direction, VECTOR2), {GD_ARGUMENT("position", VECTOR2)}},
    {GD_METHOD(get_directions, PACKED_VECTOR2_ARRAY),
     {GD_ARGUMENT("positions", PACKED_VECTOR2_ARRAY)}},
    {GD_METHOD(get_cost, FLOAT), {GD_ARGUMENT("position", VECTOR2)}},
};

const gd_class gd_flow_field_class = {
    .name = "ForesimFlowField2D",
    .size = sizeof(flow_field),
    .check_set_up = gd_check_has_grid,
    .release = release,
    .methods = methods,
    .method_count = GD_COUNT(methods),
};
