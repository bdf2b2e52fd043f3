/* Every kind of planner against every trainer and each trainer's calls: right, or refused. */
#include "models.h"
#include "plans.h"

#include <math.h>

enum {
    WIDTH = 9,
    HEIGHT = 7,
    AREA = WIDTH * HEIGHT,
    PIXELS = 4 * AREA,
    KINDS = 2 * 2 * 2 * 2 * 2 * 2
};

/* The last three are a VIN's, or else a cost planner's. */
typedef struct kind {
    bool is_vin, has_front_end, has_four_moves;
    bool is_coarse_or_has_network, has_transitions_or_channel, is_symmetric_or_has_compass;
} kind;

typedef enum method {
    IMITATION,
    FRONT_END,
    INVERSE_RL,
    METHODS
} method;

typedef enum call {
    IMITATE,
    PROPAGATE,
    WATCH,
    CLASSIFY,
    FOLLOW,
    CALLS
} call;

static const method method_of[CALLS] = {IMITATION, IMITATION, FRONT_END, FRONT_END, INVERSE_RL};

static kind kind_of(int bits)
{
    return (kind){bits & 1, bits & 2, bits & 4, bits & 8, bits & 16, bits & 32};
}

static uint32_t moves_of(kind k)
{
    return k.has_four_moves ? 4 : 8;
}

static bool can_be_trained(kind k, method m)
{
    if (m == INVERSE_RL)
        return !k.is_vin && k.is_coarse_or_has_network;
    return m == FRONT_END ? k.has_front_end : k.is_vin;
}

static foresim_planner *bare_planner_of(kind k)
{
    foresim_planner *planner = NULL;
    if (k.is_vin) {
        CONFIG(vin_config, config);
        config.moves = moves_of(k);
        config.iterations = config.features = 5;
        config.coarse_iterations = k.is_coarse_or_has_network ? 3 : 0;
        config.transitions = k.has_transitions_or_channel;
        config.symmetric = k.is_symmetric_or_has_compass;
        OK(foresim_planner_create_vin(context, &config, &planner));
    } else {
        CONFIG(costs_config, config);
        config.moves = moves_of(k);
        config.hidden = k.is_coarse_or_has_network ? 4 : 0;
        config.reach = 3;
        config.channels = k.has_transitions_or_channel;
        config.compass = k.is_symmetric_or_has_compass;
        OK(foresim_planner_create_costs(context, &config, &planner));
    }
    return planner;
}

static foresim_planner *planner_of(kind k)
{
    foresim_planner *bare = bare_planner_of(k);
    if (!k.has_front_end)
        return bare;
    CONFIG(front_end_config, config);
    config.pools[0] = 1;
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_with_front_end(bare, &config, &planner));
    foresim_planner_destroy(bare);
    return planner;
}

static foresim_status create_trainer(foresim_planner *planner, method m, foresim_trainer **trainer)
{
    if (m == INVERSE_RL) {
        CONFIG(following_config, config);
        config.shards = 1;
        config.window = 8;
        return foresim_trainer_create_following(planner, &config, trainer);
    }
    CONFIG(imitation_config, config);
    config.width = WIDTH;
    config.height = HEIGHT;
    config.shards = 1;
    return (m == FRONT_END ? foresim_trainer_create_watching
                           : foresim_trainer_create_imitation)(planner, &config, trainer);
}

typedef struct examples {
    map_batch map;
    const float *image, *inputs, *d_logits;
    size_t logit_count;
} examples;

static examples examples_for(kind k)
{
    const size_t logit_count = (size_t)moves_of(k) * AREA;
    return (examples){generate_maps(WIDTH, HEIGHT, moves_of(k), 1, 4), noisy_floats(PIXELS),
                      noisy_floats((size_t)2 * AREA), noisy_floats(logit_count), logit_count};
}

/* On open ground. */
static foresim_plan *solved_plan(foresim_planner *planner, kind k, const examples *e)
{
    const foresim_plan_config config = plan_config(WIDTH, HEIGHT);
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(planner, &config, &plan));
    ck_assert_int_eq(foresim_plan_set_image(plan, e->image, PIXELS),
                     k.has_front_end ? FORESIM_OK : FORESIM_ERROR_UNSUPPORTED);
    OK(foresim_plan_set_goals(plan, (double[]){6, 2}, 2));
    OK(foresim_plan_solve(plan, 0));
    return plan;
}

static foresim_status learn(foresim_trainer *trainer, call c, const examples *e,
                            const foresim_plan *plan)
{
    static const double detour[] = {1, 1, 1, 2, 1, 3, 2, 3, 3, 3, 4, 3, 4, 2, 4, 1, 5, 1};
    switch (c) {
    case IMITATE:
        return imitate(trainer, &e->map);
    case PROPAGATE:
        return foresim_trainer_propagate(trainer, e->inputs, (size_t)2 * AREA, e->d_logits,
                                         e->logit_count, NULL, 0);
    case WATCH:
        return foresim_trainer_watch(trainer, e->image, PIXELS, e->map.goals, 2, e->map.move_sets,
                                     AREA);
    case CLASSIFY:
        return foresim_trainer_classify(trainer, e->image, PIXELS, e->map.obstacles, AREA);
    default:
        return foresim_trainer_follow(trainer, plan, detour, COUNT(detour),
                                      &(size_t){COUNT(detour) / 2}, 1);
    }
}

static float *planner_weights(const foresim_planner *planner)
{
    const size_t count = foresim_planner_weight_count(planner);
    float *weights = scratch(count, sizeof *weights);
    OK(foresim_planner_get_weights(planner, weights, count));
    return weights;
}

/* The plan was solved before the weights changed. */
static void expect_the_logits_of_a_loaded_copy(const foresim_planner *planner, foresim_plan *plan,
                                               kind k, const examples *e)
{
    size_t size = 0;
    OK(foresim_planner_save(planner, NULL, 0, &size));
    void *bytes = scratch(size, 1);
    foresim_planner *copy = NULL;
    OK(foresim_planner_save(planner, bytes, size, &size));
    OK(foresim_planner_load(context, bytes, size, &copy));
    foresim_plan *fresh = solved_plan(copy, k, e);
    if (k.has_front_end)
        OK(foresim_plan_set_image(plan, e->image, PIXELS));
    OK(foresim_plan_solve(plan, 0));
    float *logits = scratch(e->logit_count, sizeof *logits);
    float *expected = scratch(e->logit_count, sizeof *expected);
    OK(foresim_plan_logits(plan, logits, e->logit_count));
    OK(foresim_plan_logits(fresh, expected, e->logit_count));
    for (size_t i = 0; i < e->logit_count; i++)
        if (logits[i] != expected[i])
            EXPECT_NEAR(logits[i], expected[i], 1e-5);
    foresim_plan_destroy(fresh);
    foresim_planner_destroy(copy);
}

static void expect_it_to_learn(foresim_trainer *trainer, foresim_planner *planner, kind k, call c)
{
    const examples e = examples_for(k);
    foresim_plan *plan = solved_plan(planner, k, &e);
    for (call other = 0; other < CALLS; other++)
        if (method_of[other] != method_of[c])
            FAILS(learn(trainer, other, &e, plan), FORESIM_ERROR_ARGUMENT, "trainer was made for");
    FAILS(foresim_trainer_backward(trainer), FORESIM_ERROR_ARGUMENT, "trainer was made for");

    const size_t count = foresim_planner_weight_count(planner);
    const float *before = planner_weights(planner);
    float *gradient = scratch(count, sizeof *gradient);
    OK(learn(trainer, c, &e, plan));
    OK(foresim_trainer_get_gradient(trainer, gradient, count));
    OK(foresim_trainer_apply(trainer, 0.01F));
    expect_descent(before, planner_weights(planner), gradient, count);
    expect_the_logits_of_a_loaded_copy(planner, plan, k, &e);
    foresim_plan_destroy(plan);
}

START_TEST(each_kind_learns_or_is_refused)
{
    const kind k = kind_of(_i);
    for (call c = 0; c < CALLS; c++) {
        foresim_planner *planner = planner_of(k);
        foresim_trainer *trainer = NULL;
        const foresim_status status = create_trainer(planner, method_of[c], &trainer);
        ck_assert_int_eq(status,
                         can_be_trained(k, method_of[c]) ? FORESIM_OK : FORESIM_ERROR_UNSUPPORTED);
        if (trainer)
            expect_it_to_learn(trainer, planner, k, c);
        foresim_trainer_destroy(trainer);
        foresim_planner_destroy(planner);
    }
}
END_TEST

START_TEST(each_kind_of_plan_is_solved_or_refused)
{
    const kind k = kind_of(_i);
    foresim_planner *planner = planner_of(k);
    const uint32_t cost_planes[] = {0, 1, moves_of(k)};
    for (uint32_t n = 0; n < 12; n++) {
        foresim_plan_config config = plan_config(WIDTH, HEIGHT);
        config.one_way = n % 2;
        config.radius = n / 2 % 2 ? 0.6 : 0;
        config.cost_planes = cost_planes[n / 4];
        const bool is_refused = k.is_vin ? n > 0 : k.has_front_end && config.cost_planes > 1;
        foresim_plan *plan = NULL;
        ck_assert_int_eq(foresim_plan_create(planner, &config, &plan),
                         is_refused ? FORESIM_ERROR_UNSUPPORTED : FORESIM_OK);
        if (!plan)
            continue;
        float values[AREA];
        OK(foresim_plan_set_goals(plan, (double[]){6, 3}, 2));
        OK(foresim_plan_solve(plan, 0));
        OK(foresim_plan_values(plan, values, AREA));
        const float four_cells_off = values[3 * WIDTH + 2];
        EXPECT(k.is_vin ? isfinite(four_cells_off) : fabsf(four_cells_off + 4) < 1e-4F);
        foresim_plan_destroy(plan);
    }
    foresim_planner_destroy(planner);
}
END_TEST

/* NULL if there is no such trainer. */
static foresim_trainer *trainer_numbered(int number)
{
    foresim_planner *planner = planner_of(kind_of(number / METHODS));
    foresim_trainer *trainer = NULL;
    create_trainer(planner, (method)(number % METHODS), &trainer);
    foresim_planner_destroy(planner);
    return trainer;
}

START_TEST(a_checkpoint_fits_its_own_kind_of_trainer_alone)
{
    foresim_trainer *trainers[KINDS * METHODS];
    for (int i = 0; i < KINDS * METHODS; i++)
        trainers[i] = trainer_numbered(i);
    for (size_t from = 0; from < COUNT(trainers); from++) {
        foresim_archive *checkpoint = trainers[from] ? checkpoint_of(trainers[from]) : NULL;
        for (size_t to = 0; checkpoint && to < COUNT(trainers); to++)
            EXPECT(!trainers[to] || foresim_trainer_restore(trainers[to], checkpoint) ==
                                        (from == to ? FORESIM_OK : FORESIM_ERROR_FORMAT));
        foresim_archive_destroy(checkpoint);
    }
    for (size_t i = 0; i < COUNT(trainers); i++)
        foresim_trainer_destroy(trainers[i]);
}
END_TEST

START_TEST(a_solve_that_overflows_changes_nothing)
{
    const kind k = kind_of(2 * _i + 1);
    const examples e = examples_for(k);
    foresim_planner *planner = planner_of(k);
    foresim_plan *plan = solved_plan(planner, k, &e);
    const size_t count = foresim_planner_weight_count(planner);
    float *huge = noisy_floats(count);
    for (size_t i = 0; i < count; i++)
        huge[i] *= 1e30F;

    struct {
        float logits[8 * AREA], values[AREA], hazards[AREA];
        uint8_t moves[AREA];
    } answers[3];
    memset(answers, 0, sizeof answers);
    for (size_t i = 0; i < COUNT(answers); i++) {
        OK(foresim_plan_logits(plan, answers[i].logits, e.logit_count));
        OK(foresim_plan_values(plan, answers[i].values, AREA));
        OK(foresim_plan_moves(plan, answers[i].moves, AREA));
        if (k.has_front_end)
            OK(foresim_plan_hazards(plan, answers[i].hazards, AREA));
        EXPECT(same_bits(&answers[i], &answers[0], sizeof answers[0]));
        OK(foresim_planner_set_weights(planner, huge, count));
        FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_NUMERIC, "overflowed");
        if (k.has_front_end)
            FAILS(foresim_plan_set_image(plan, e.image, PIXELS), FORESIM_ERROR_NUMERIC,
                  "overflowed");
    }
    OK(foresim_plan_set_goals(plan, (double[]){1, 1}, 2));
    FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_NUMERIC, "overflowed");
    FAILS(foresim_plan_values(plan, answers[0].values, AREA), FORESIM_ERROR_STATE, "not solved");
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kind_learns_or_is_refused, 0, KINDS);
    tcase_add_loop_test(tests, each_kind_of_plan_is_solved_or_refused, 0, KINDS);
    tcase_add_test(tests, a_checkpoint_fits_its_own_kind_of_trainer_alone);
    tcase_add_loop_test(tests, a_solve_that_overflows_changes_nothing, 0, KINDS / 2);
}
