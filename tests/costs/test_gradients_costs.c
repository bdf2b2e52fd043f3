/* The cost planner's loss, and the solver's backward pass, against differences. */
#include "differences.h"
#include "planner/plan.h"
#include "plans.h"
#include "train/planner/inverse_rl.h"

enum {
    MAP_WIDTH = 37, /* More than one tile. */
    MAP_HEIGHT = 6,
    MAP_AREA = MAP_WIDTH * MAP_HEIGHT
};

/* With a few walls, off the row that the demonstrations follow. */
static foresim_plan *random_plan(foresim_planner *planner, foresim_plan_config config, int seed)
{
    foresim_plan *plan = plan_of(planner, config, NULL);
    uint8_t cells[MAP_AREA];
    for (int i = 0; i < seed; i++)
        noise();
    for (size_t i = 0; i < MAP_AREA; i++)
        cells[i] = i / MAP_WIDTH % 5 == 0 && below(5) == 0;
    OK(foresim_plan_set_map(plan, NULL, cells, MAP_AREA));
    return plan;
}

typedef struct demonstration {
    foresim_trainer *trainer;
    foresim_plan *plan;
    double poses[2 * MAP_WIDTH * 2];
} demonstration;

static double following_loss(void *argument)
{
    const demonstration *d = argument;
    d->trainer->progress = (foresim_progress){0}; /* For the same random draws each time. */
    OK(foresim_trainer_follow(d->trainer, d->plan, d->poses, COUNT(d->poses),
                              (size_t[]){MAP_WIDTH, MAP_WIDTH}, 2));
    return d->trainer->progress.loss;
}

/* Nothing is replayed here, so a step can cross a kink. A smaller one then must not. */
static void check_kinked_gradient(loss_function loss, void *argument, real *values,
                                  const real *gradient, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const real original = values[i];
        double slope = HUGE_VAL;
        for (int digits = 5; digits <= 7 && fabs(slope - gradient[i]) > 1e-6; digits++) {
            const double step = pow(10, -digits);
            values[i] = original + step;
            const double above = loss(argument);
            values[i] = original - step;
            slope = (above - loss(argument)) / (2 * step);
        }
        values[i] = original;
        EXPECT_NEAR(gradient[i], slope, 1e-5);
    }
}

START_TEST(the_whole_cost_planner)
{
    for (int i = 0; i < _i; i++)
        noise();
    foresim_planner *planner = cost_planner(_i % 4 ? 8 : 4, 9, _i % 3 ? 8 : 0, 1, 0.3F);
    CONFIG(following_config, settings);
    settings.caution = _i % 2 ? 0.3F : 0;
    settings.window = _i % 5 ? 24 : 8;
    demonstration d = {0};
    OK(foresim_trainer_create_following(planner, &settings, &d.trainer));
    foresim_plan_config config = plan_config(MAP_WIDTH, MAP_HEIGHT);
    config.resolution = (double[]){0, 0, 0.25, 0.1}[_i / 2 % 4]; /* The last is seen in blocks. */
    const double cell = config.resolution > 0 ? config.resolution : 1;
    d.plan = random_plan(planner, config, _i);
    OK(foresim_plan_set_features(d.plan, NULL, noisy_floats(MAP_AREA), MAP_AREA));
    for (size_t i = 0; i < COUNT(d.poses) / 2; i++) {
        d.poses[2 * i] = cell * (double)(i < MAP_WIDTH ? i : (size_t)2 * MAP_WIDTH - 1 - i);
        d.poses[2 * i + 1] = cell * (2 + (double)(below(4) == 0));
    }
    following_loss(&d);
    const size_t count = planner->tensors.length;
    const real *gradient = copy_of(d.trainer->gradient, count);
    ck_assert_double_gt(fs_kernels_plain.dot(gradient, gradient, count), 1e-3);
    check_kinked_gradient(following_loss, &d, planner->weights, gradient, count);
    foresim_trainer_destroy(d.trainer);
    foresim_plan_destroy(d.plan);
}
END_TEST

typedef struct site_trip {
    fs_irl_loss *irl;
    const fs_layers *map;
    fs_point points[MAP_WIDTH];
} site_trip;

static double site_loss(void *argument)
{
    const site_trip *t = argument;
    t->irl->totals = (fs_irl_totals){0};
    fs_irl_loss_add(t->irl, t->map, 1, t->points, MAP_WIDTH);
    return t->irl->totals.loss;
}

/* The gradient passes through the floor as if there were none, so the floor is out of reach. */
START_TEST(the_fields_of_a_site)
{
    foresim_planner *planner = cost_planner(_i % 3 ? 8 : 4, 4, 8, 0, 0.3F);
    CONFIG(following_config, settings);
    settings.shards = 1;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_following(planner, &settings, &trainer));
    foresim_plan_config config = plan_config(MAP_WIDTH, MAP_HEIGHT);
    config.resolution = _i % 2 ? 0.25 : 0;
    config.origin_yaw = _i % 2 ? 0.7 : 0;
    foresim_plan *plan = random_plan(planner, config, _i);

    site_trip t = {
        fs_irl_trainer_begin_shard((fs_irl_trainer *)trainer, 0), fs_plan_layers(plan), {{0, 0}}};
    for (size_t i = 0; i < MAP_WIDTH; i++)
        t.points[i] = (fs_point){(double)i + 0.5, 3 + 0.4 * noise()};
    const fs_site site = {.bounds = t.map->bounds,
                          .frame = t.map->frame,
                          .values = scratch((size_t)MAP_AREA * FS_SITE_CHANNELS, sizeof(real))};
    for (size_t i = 0; i < (size_t)MAP_AREA * FS_SITE_CHANNELS; i++)
        site.values[i] = i % FS_SITE_CHANNELS == FS_SITE_FLOOR ? -10 : 0.1 * noise();
    const size_t count = (size_t)MAP_AREA * FS_HARMONICS;
    t.irl->network = fs_cost_network_member(&planner->network, 0);
    t.irl->pass.gradient = NULL;
    t.irl->site = &site;
    t.irl->d_site = scratch(count, sizeof(real));

    site_loss(&t);
    const real *gradient = copy_of(t.irl->d_site, count);
    ck_assert_double_gt(fs_kernels_plain.dot(gradient, gradient, count), 1);
    for (size_t cell = below(5); cell < MAP_AREA; cell += 5)
        check_kinked_gradient(site_loss, &t, site.values + cell * FS_SITE_CHANNELS,
                              gradient + cell * FS_HARMONICS, FS_HARMONICS);
    foresim_trainer_destroy(trainer);
    foresim_plan_destroy(plan);
}
END_TEST

/* A random linear function of the values and the logits. */
static double field_loss(foresim_plan *plan, const float *factors, size_t length,
                         const float *slopes)
{
    float outputs[9 * MAP_AREA];
    OK(foresim_plan_set_costs(plan, NULL, factors, length));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_values(plan, outputs, MAP_AREA));
    OK(foresim_plan_logits(plan, outputs + MAP_AREA, (size_t)8 * MAP_AREA));
    double loss = 0;
    for (size_t i = 0; i < COUNT(outputs); i++)
        loss += isfinite(outputs[i]) ? (double)outputs[i] * (double)slopes[i] : 0;
    return loss;
}

/* Outputs are floats, so the step is a large one. */
START_TEST(the_solver_for_a_hosts_own_costs)
{
    foresim_plan_config config = plan_config(MAP_WIDTH, MAP_HEIGHT);
    config.cost_planes = _i % 2 ? 8 : 1;
    config.resolution = 0.5;
    config.radius = _i % 3 ? 0 : 0.5;
    foresim_plan *plan = random_plan(shortest_planner(), config, _i);
    OK(foresim_plan_set_goals(plan, (double[]){1.2, 1.2, 16.2, 1.7}, 4));
    const size_t length = (size_t)config.cost_planes * MAP_AREA;
    const float *slopes = noisy_floats((size_t)9 * MAP_AREA);
    float *factors = noisy_floats(length);
    float *gradient = scratch(length, sizeof *gradient);
    for (size_t i = 0; i < length; i++)
        factors[i] = 2 + factors[i];
    const double loss = field_loss(plan, factors, length, slopes);
    OK(foresim_plan_backward(plan, slopes, MAP_AREA, slopes + MAP_AREA, (size_t)8 * MAP_AREA,
                             gradient, length));

    size_t close = 0;
    size_t steep = 0;
    for (size_t i = 0; i < length; i += config.cost_planes + below(2)) {
        const float original = factors[i];
        factors[i] = original + 0.004F;
        const double slope = (field_loss(plan, factors, length, slopes) - loss) / 0.004;
        factors[i] = original;
        const bool agrees = fabs(slope - (double)gradient[i]) < 0.02;
        steep += fabs(slope) > 0.2 || !agrees;
        close += fabs(slope) > 0.2 && agrees;
    }
    ck_assert_uint_gt(steep, 30);
    ck_assert_uint_ge(close, steep * 9 / 10); /* The rest crossed a change of route. */
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_whole_cost_planner, 0, seeds(12));
    tcase_add_loop_test(tests, the_fields_of_a_site, 0, seeds(6));
    tcase_add_loop_test(tests, the_solver_for_a_hosts_own_costs, 0, seeds(SEEDS));
}
