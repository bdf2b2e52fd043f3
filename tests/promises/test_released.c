/*
 * A program of each release: it is built against that release's header, and linked to today's
 * shared library. The answers hold on every machine, and change only with an upgrade step in the
 * changelog.
 */
#include "specimens.h"
#include "support.h"

#include <math.h>

#define TOLERANCE 1e-5 /* Of the largest answer. */

enum {
    WIDTH = 201,
    HEIGHT = 157,
    AREA = WIDTH * HEIGHT
};

static const double known_answers[SPECIMEN_COUNT][SPECIMEN_ANSWERS] = {
#if MINOR_VERSION >= 1
    {-6.218365, -5.775441, -6.217222, -7.283354, -6.966475, -6.501434, -6.934045, -7.371403},
    {-6.285725, -5.940106, -6.213224, -7.16096, -7.041806, -6.667472, -6.794727, -7.005212},
    {0.1717228, 0.001650476, -0.02980184, 0.07671285, -0.003160596, 0.06560671, 0.02159412,
     0.02748101},
    {-0.3058699, 0.3119738, 0.09525292, -0.1055507, -0.4105379, 0.4186374, 0.1116543, -0.1296306},
    {0.6865117, -0.1398782, -0.1428343, 0.759408, 0.727016, -0.09650899, -0.1289095, 0.7651713},
    {3.058235, 0.1870024, -0.06068342, -0.05090702, 3.043904, 0.2285184, -0.1189233, -0.04278386},
    {0.25, 0.75, 0.1721104, 23.36655, 1.5, 0.9000001, 1, 0},
    {0.25, 0.75, 0.007564541, 1.004339, 1.5, 0.9000001, 1, 0},
#endif
    {-6.248796, -6.29164, -6.835239, -7.550174, -6.605823, -6.401842, -6.784101, -7.306007},
    {0.0914389, 0.101077, 0.08953918, 0.0878554, 0.07912757, 0.07432696, 0.06811944, 0.05404619},
    {0.09933125, 0.118756, 0.1209599, 0.1262295, 0.1246302, 0.1233869, 0.1142871, 0.1217185},
    {0.0003079018, 0.0004508153, 0.0005029991, 0.0005164432, 0.0005009921, 0.0004721264,
     0.0004198633, 0.0002922018},
    {-6.904326, -6.421105, -6.911985, -8.089714, -7.603369, -7.112329, -7.597986, -8.084703},
    {0.142285, 0.3509051, 0.1666293, 0.2351062, -0.213148, 0.3229514, 0.3203768, 0.6796232},
    {0.05551916, 0.1972428, 0.2132601, 0.08970848, 0.05858092, 0.2028221, 0.2220393, 0.07961392},
    {0.117371, 0.09511994, -0.2255192, 0.2581738, 0.07394692, 0.07567707, -0.1950495, 0.208454},
    {0.2851659, -0.01480494, 0.02962379, -0.08110159, 0.4317507, -0.00976775, 0.06627664,
     -0.001821287},
    {0.1430584, -0.1809855, -0.08514045, -0.2291639, 0.1799554, -0.2435435, -0.08289149,
     -0.2105098},
    {0.1486466, -0.1390649, -0.09113243, -0.09273778, 0.1341006, -0.1439935, -0.05359466,
     -0.1375077},
    {0.3444844, -0.2304044, -0.06819981, -0.1855625, 0.3366458, -0.2342569, -0.06216933, -0.184423},
    {3.064947, -0.2336412, 0.2748499, 0.06761255, 3.120332, -0.3263203, 0.1103591, 0.02830866},
};

static void expect_known_answers(const specimen *s, size_t index)
{
    float answers[SPECIMEN_ANSWERS];
    OK(specimen_answer(s, answers));
    double largest = 0;
    for (size_t i = 0; i < SPECIMEN_ANSWERS; i++)
        largest = fmax(largest, fabs(known_answers[index][i]));
    for (size_t i = 0; i < SPECIMEN_ANSWERS; i++)
        EXPECT_NEAR((answers[i] - known_answers[index][i]) / largest, 0, TOLERANCE);
}

START_TEST(a_model_gives_its_answers_on_every_tier)
{
    for (uint32_t cpu = FORESIM_CPU_BEST; cpu <= FORESIM_CPU_NEON; cpu++) {
        foresim_context *chosen = context_with(1, cpu, FORESIM_PRODUCTS_OWN);
        if (!chosen && cpu > FORESIM_CPU_PLAIN)
            continue;
        specimen s;
        OK(specimen_open(chosen, (size_t)_i, &s));
        expect_known_answers(&s, (size_t)_i);
        specimen_close(&s);
        foresim_context_destroy(chosen);
    }
}
END_TEST

/* Whether `after` has the same bits, with only zeros put among them. */
static bool is_among_zeros(foresim_tensor before, foresim_tensor after)
{
    size_t matched = 0;
    for (size_t i = 0; i < after.bytes; i += sizeof(float)) {
        const char *value = (const char *)after.data + i;
        if (matched < before.bytes &&
            same_bits(value, (const char *)before.data + matched, sizeof(float)))
            matched += sizeof(float);
        else if (!same_bits(value, &(float){0}, sizeof(float)))
            return false;
    }
    return matched == before.bytes;
}

/* Expect all the metadata and tensors of `stored` in the file at `path`. */
static void expect_kept(const foresim_archive *stored, const char *path, bool may_grow)
{
    foresim_archive *again;
    OK(foresim_archive_load_file(context, path, &again));
    for (size_t i = 0; foresim_archive_key(stored, i); i++) {
        const char *key = foresim_archive_key(stored, i);
        if (strcmp(key, "checksum") != 0)
            ck_assert_str_eq(foresim_archive_value(again, key), foresim_archive_value(stored, key));
    }
    for (size_t i = 0; foresim_archive_name(stored, i); i++) {
        const char *name = foresim_archive_name(stored, i);
        foresim_tensor before;
        foresim_tensor after;
        OK(foresim_archive_tensor(stored, name, &before, sizeof before));
        OK(foresim_archive_tensor(again, name, &after, sizeof after));
        ck_assert_msg(may_grow ? is_among_zeros(before, after)
                               : before.bytes == after.bytes &&
                                     same_bits(before.data, after.data, before.bytes),
                      "%s has changed", name);
    }
    foresim_archive_destroy(again);
}

/* So that what the model has after a restore can have come only from the checkpoint. */
static void erase_model(const specimen *s, const foresim_archive *checkpoint)
{
    const size_t length = foresim_trainer_gradient_length(s->trainer);
    const float *zeros = scratch(length, sizeof *zeros);
    if (s->planner)
        OK(foresim_planner_set_weights(s->planner, zeros, length));
    if (s->policy)
        OK(foresim_policy_set_weights(s->policy, zeros, length));
#if MINOR_VERSION >= 1
    if (s->predictor)
        OK(foresim_predictor_set_weights(s->predictor, zeros, length));
#endif
    const char *apart = s->planner ? "site0.fields" : "observation.scale"; /* From the weights. */
    foresim_tensor tensor;
    if (foresim_archive_tensor(checkpoint, apart, &tensor, sizeof tensor) != FORESIM_OK)
        return;
    const size_t count = (size_t)tensor.bytes / sizeof *zeros;
    zeros = scratch(count, sizeof *zeros);
    OK(s->planner ? foresim_planner_set_tensor(s->planner, apart, zeros, count)
                  : foresim_policy_set_tensor(s->policy, apart, zeros, count));
}

START_TEST(a_checkpoint_is_restored_whole)
{
    const size_t index = (size_t)_i;
    specimen s;
    foresim_archive *stored;
    OK(specimen_open(context, index, &s));
    OK(foresim_archive_load_file(context, specimen_file(index, "checkpoint"), &stored));
    ck_assert_str_ne(foresim_archive_value(stored, "updates"), "0");
    erase_model(&s, stored);
    OK(foresim_trainer_restore(s.trainer, stored));
    expect_known_answers(&s, index);
    OK(foresim_trainer_save_file(s.trainer, NULL, temporary_path("again")));
    expect_kept(stored, temporary_path("again"), strcmp(specimen_name(index), "mapper") == 0);
    foresim_archive_destroy(stored);
    specimen_close(&s);
}
END_TEST

#if MINOR_VERSION >= 1
START_TEST(a_mappers_map_is_restored_whole)
{
    specimen s;
    OK(specimen_open(context, specimen_index("hindsight"), &s));
    OK(foresim_mapper_restore(s.mapper, s.map));
    OK(foresim_mapper_save_file(s.mapper, temporary_path("again")));
    expect_kept(s.map, temporary_path("again"), false);
    specimen_close(&s);
}
END_TEST
#endif

static void mix(uint64_t *hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = foresim_seed(*hash, ((const uint8_t *)bytes)[i]);
}

static foresim_plan *plan_with_every_layer(void)
{
    uint8_t *cells = scratch(AREA, 1);
    float *factors = scratch(AREA, sizeof *factors);
    for (size_t i = 0; i < AREA; i++) {
        cells[i] = below(60) == 0 ? 254 : (uint8_t)below(200);
        factors[i] = (float)(10 + below(1000)) / 300;
    }
    CONFIG(plan_config, config);
    config.width = WIDTH;
    config.height = HEIGHT;
    config.encoding = FORESIM_MAP_COSTMAP;
    config.cost_planes = 1;
    config.resolution = 0.05;
    config.origin_x = -1.3;
    config.radius = 0.08;
    foresim_planner *planner;
    foresim_plan *plan;
    OK(foresim_planner_create_shortest(context, &planner));
    OK(foresim_plan_create(planner, &config, &plan));
    OK(foresim_plan_set_map(plan, NULL, cells, AREA));
    OK(foresim_plan_set_costs(plan, NULL, factors, AREA));
    foresim_planner_destroy(planner);
    return plan;
}

START_TEST(fields_and_routes_without_a_model_have_the_same_bits)
{
    foresim_plan *plan = plan_with_every_layer();
    float *values = scratch(AREA, sizeof *values);
    uint8_t *moves = scratch(AREA, 1);
    double *points = scratch(AREA, sizeof *points);
    size_t count;
    uint64_t hash = 0;
    OK(foresim_plan_set_goals(plan, (double[]){8, 7, 0, 7.5}, 4));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_values(plan, values, AREA));
    OK(foresim_plan_moves(plan, moves, AREA));
    mix(&hash, values, AREA * sizeof *values);
    mix(&hash, moves, AREA);

    OK(foresim_plan_set_trip(plan, -1, 0.3, 8, 7));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_path(plan, -1, 0.3, points, AREA, &count));
    mix(&hash, points, 2 * count * sizeof *points);
    OK(foresim_plan_smooth(plan, points, 2 * count, &count));
    mix(&hash, points, 2 * count * sizeof *points);
    ck_assert_uint_eq(hash, UINT64_C(0x130315d03b0f4b01));
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_model_gives_its_answers_on_every_tier, 0, SPECIMEN_COUNT);
    tcase_add_loop_test(tests, a_checkpoint_is_restored_whole, 0, SPECIMEN_COUNT);
#if MINOR_VERSION >= 1
    tcase_add_test(tests, a_mappers_map_is_restored_whole);
#endif
    tcase_add_test(tests, fields_and_routes_without_a_model_have_the_same_bits);
}
