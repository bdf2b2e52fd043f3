/* A cost model's units and sites: on other grids, on changing maps, and in files. */
#include "depot.h"
#include "planner/planner_file.h"
#include "train/planner/demos.h"

enum {
    MOVES = 8,
    PLUS_Y = 1,
    PLUS_X = 2
};

/* The log of the factor that the site below gives to a move at an angle to the world's x. */
static double site_term(double x, double y, double angle)
{
    return 1 + 0.05 * x + 0.1 * y * cos(angle) - 0.3 * sin(angle) + 0.2 * cos(2 * angle);
}

/* With `count` copies of the depot, and the network's weights drawn from -scale to scale. */
static foresim_planner *planner_with_sites(size_t count, float scale)
{
    foresim_demos *demos[FS_MOST_SITES] = {depot_demos(context, depot_log(1))};
    for (size_t i = 1; i < count; i++)
        demos[i] = demos[0];
    CONFIG(costs_config, config);
    config.hidden = config.reach = 4;
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_for_demos(&config, demos, count, &planner));
    for (size_t i = 0; i < planner->tensors.length; i++)
        planner->weights[i] = scale * (float)noise();
    const fs_site *site = &planner->sites.list[count - 1];
    fs_site_draw_outline(site, &demos[0]->grid);
    for (fs_cell cell = {0, 0}; cell.y < site->bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < site->bounds.right; cell.x++) {
            const fs_point at = fs_frame_position(&site->frame, fs_centre_of(cell));
            const bool is_lane = fabs(at.y - WEST_AISLE) < 0.2 && fabs(at.x - 6) < 5;
            const real fields[] = {(real)(1 + 0.05 * at.x), (real)(0.1 * at.y), -0.3F, 0.2F, 0,
                                   is_lane ? -1 : 0};
            memcpy(fs_site_values(site, cell), fields, sizeof fields);
        }
    fs_planner_refresh(planner);
    foresim_demos_destroy(demos[0]);
    return planner;
}

static size_t area_of(const foresim_plan_config *config)
{
    return (size_t)config->width * config->height;
}

static const float *costs_of(foresim_plan *plan, const foresim_plan_config *config)
{
    float *costs = scratch(MOVES * area_of(config), sizeof *costs);
    OK(foresim_plan_set_goals(plan, (double[]){6, WEST_AISLE}, 2));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_costs(plan, costs, MOVES * area_of(config)));
    return costs;
}

static int32_t site_of(const foresim_plan *plan)
{
    int32_t site = -2;
    OK(foresim_plan_site(plan, &site));
    return site;
}

static const struct {
    double resolution, x, y, yaw, width, height;
    depot_layout layout;
} views[] = {
    {0.2, 0, 0, 0, 12, 10, DEPOT_AS_LOGGED},
    {0.1, 0, 0, 0, 12, 10, DEPOT_WITH_A_MOVED_SHELF},
    {0.05, 0, 0, 0, 12, 10, DEPOT_AS_LOGGED},
    {0.15, 0, 0, 0, 12, 10, DEPOT_AS_LOGGED},
    {0.3, 0, 0, 0, 12, 10, DEPOT_AS_LOGGED},
    {0.1, -3.13, -1.27, 0, 17, 13, DEPOT_AS_LOGGED},
    {0.05, -0.1, -0.05, 0, 13, 11, DEPOT_AS_LOGGED},
    {0.1, 4, -5.5, 0.6, 17, 17, DEPOT_AS_LOGGED},
    {0.2, 12, 10, 3.14159, 12, 10, DEPOT_AS_LOGGED},
    {0.1, 4, 2, 0, 6, 5, DEPOT_AS_LOGGED}, /* A robot's window on it. */
    {0.1, 0, 0, 0, 12, 10, ANOTHER_BUILDING},
    {0.1, 4, -5.5, 0.6, 17, 17, ANOTHER_BUILDING},
};

START_TEST(a_site_holds_on_any_grid_that_shows_it_and_on_no_other)
{
    foresim_planner *planner = planner_with_sites(2, 0);
    const double cell = views[_i].resolution;
    foresim_plan_config config = plan_config((uint32_t)lround(views[_i].width / cell),
                                             (uint32_t)lround(views[_i].height / cell));
    config.resolution = cell;
    config.origin_x = views[_i].x;
    config.origin_y = views[_i].y;
    config.origin_yaw = views[_i].yaw;
    foresim_plan *plan = depot_plan(planner, config, views[_i].layout);
    const float *costs = costs_of(plan, &config);
    const bool is_site = views[_i].layout != ANOTHER_BUILDING;
    ck_assert_int_eq(site_of(plan), is_site ? 1 : FORESIM_NO_SITE);

    int32_t at[2];
    OK(foresim_plan_to_cells(plan, (double[]){7, WEST_AISLE}, at, 2));
    const float *own = costs + (size_t)at[1] * config.width + (size_t)at[0];
    for (size_t move = PLUS_Y; move <= PLUS_X; move++) {
        const double angle = config.origin_yaw + (move == PLUS_Y ? acos(0) : 0);
        ck_assert_double_eq_tol(log((double)own[move * area_of(&config)] / cell),
                                is_site ? site_term(7, WEST_AISLE, angle) : 0, 0.04);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(a_site_in_metres_is_not_a_map_of_cells)
{
    foresim_planner *planner = planner_with_sites(1, 0);
    foresim_plan_config config = depot_config(0.2);
    const uint8_t *cells = depot_cells(&config, DEPOT_AS_LOGGED);
    config.resolution = 0;
    foresim_plan *plan = plan_of(planner, config, NULL);
    OK(foresim_plan_set_map(plan, NULL, cells, area_of(&config)));
    costs_of(plan, &config);
    ck_assert_int_eq(site_of(plan), FORESIM_NO_SITE);
    foresim_plan_destroy(plan);
}
END_TEST

static void expect_as_new(foresim_planner *planner, foresim_plan *plan,
                          const foresim_plan_config *config, const uint8_t *cells)
{
    foresim_plan *fresh = NULL;
    OK(foresim_plan_create(planner, config, &fresh));
    OK(foresim_plan_set_map(fresh, NULL, cells, area_of(config)));
    ck_assert(same_bits(costs_of(plan, config), costs_of(fresh, config),
                        MOVES * area_of(config) * sizeof(float)));
    ck_assert_int_eq(site_of(plan), site_of(fresh));
    foresim_plan_destroy(fresh);
}

/* The site is lost and found again on the way, and the blocks at the far edges are partly filled.
 */
START_TEST(an_updated_terrain_is_priced_as_a_new_one)
{
    foresim_planner *planner = planner_with_sites(1, 0.5F);
    foresim_plan_config config = depot_config((double[]){0.25, 0.125, 0.0625}[_i]);
    config.width--;
    foresim_terrain *terrain = NULL;
    foresim_plan *plan = NULL;
    OK(foresim_terrain_create(planner, &config, &terrain));
    OK(foresim_plan_create_on_terrain(terrain, &plan));
    for (int round = 0; round < 4; round++) {
        if (round == 3) {
            config.origin_x += 5 * config.resolution;
            config.origin_y -= 3 * config.resolution;
            OK(foresim_terrain_set_origin(terrain, config.origin_x, config.origin_y));
        }
        uint8_t *cells = depot_cells(&config, round == 1 ? ANOTHER_BUILDING : DEPOT_AS_LOGGED);
        for (int change = 0; change < 6; change++) {
            cells[below(area_of(&config))] ^= 1;
            OK(foresim_terrain_set_map(terrain, NULL, cells, area_of(&config)));
            EXPECT(foresim_terrain_update(terrain, change % 2 ? 0 : 1 + below(3000)) >= 0);
        }
        expect_as_new(planner, plan, &config, cells);
        ck_assert_int_eq(site_of(plan), round == 1 ? FORESIM_NO_SITE : 0);
    }
    foresim_plan_destroy(plan);
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(features_that_change_are_priced_again_in_blocks)
{
    foresim_planner *planner = cost_planner(8, 4, 0, 2, 0.5F);
    foresim_plan_config config = plan_config(70, 45);
    config.resolution = 0.05;
    config.origin_x = 4;
    config.origin_y = 3;
    const size_t length = 2 * area_of(&config);
    float *features = noisy_floats(length);
    foresim_plan *plans[2] = {NULL, NULL};
    for (size_t i = 0; i < 2; i++)
        OK(foresim_plan_create(planner, &config, &plans[i]));
    OK(foresim_plan_set_features(plans[0], NULL, features, length));
    const float *before = costs_of(plans[0], &config);
    for (int change = 0; change < 10; change++)
        features[below(length)] += 50;
    for (size_t i = 0; i < 2; i++)
        OK(foresim_plan_set_features(plans[i], NULL, features, length));
    const float *after = costs_of(plans[0], &config);
    const size_t size = MOVES * area_of(&config) * sizeof *after;
    ck_assert(!same_bits(after, before, size));
    ck_assert(same_bits(after, costs_of(plans[1], &config), size));
    foresim_plan_destroy(plans[0]);
    foresim_plan_destroy(plans[1]);
    foresim_planner_destroy(planner);
}
END_TEST

/* Tiles of blocks are skipped while they are solid wall, and there are enough to share out. */
START_TEST(ground_that_opens_in_solid_wall_is_priced_alike_on_any_threads)
{
    foresim_planner *planner = cost_planner(8, 4, 3, 0, 0.5F);
    foresim_context *threaded = context_with(2, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    foresim_planner *twin = NULL;
    OK(foresim_planner_save_file(planner, temporary_path("model")));
    OK(foresim_planner_load_file(threaded, temporary_path("model"), &twin));
    foresim_plan_config config = plan_config(512, 512);
    config.resolution = 0.1;
    uint8_t *cells = memset(scratch(area_of(&config), 1), 1, area_of(&config));
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(planner, &config, &plan));
    for (size_t end = 0; end <= 256; end += 64) {
        for (size_t y = 64; y < end; y++)
            memset(cells + y * config.width + 64, 0, end - 64);
        OK(foresim_plan_set_map(plan, NULL, cells, area_of(&config)));
        OK(foresim_plan_set_goals(plan, (double[]){7, 7}, 2));
        OK(foresim_plan_solve(plan, 0));
    }
    expect_as_new(twin, plan, &config, cells);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(twin);
    foresim_planner_destroy(planner);
    foresim_context_destroy(threaded);
}
END_TEST

static foresim_planner *saved_and_loaded(const foresim_planner *planner)
{
    foresim_planner *loaded = NULL;
    OK(foresim_planner_save_file(planner, temporary_path("model")));
    OK(foresim_planner_load_file(context, temporary_path("model"), &loaded));
    return loaded;
}

START_TEST(sites_come_back_from_a_file)
{
    const size_t count = _i ? FS_MOST_SITES : 1;
    foresim_planner *planner = planner_with_sites(count, 0.5F);
    foresim_planner *loaded = saved_and_loaded(planner);
    ck_assert_uint_eq(foresim_planner_site_count(loaded), count);
    const foresim_plan_config config = depot_config(0.1);
    foresim_plan *plan = depot_plan(planner, config, DEPOT_AS_LOGGED);
    expect_as_new(loaded, plan, &config, depot_cells(&config, DEPOT_AS_LOGGED));
    ck_assert_int_eq(site_of(plan), (int)count - 1);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
    foresim_planner_destroy(loaded);
}
END_TEST

START_TEST(a_site_keeps_a_utm_origin)
{
    fs_sites sites = {.count = 1,
                      .list = {{.bounds = {0, 0, 2, 2},
                                .frame = {0.2, {512345.678, 5412345.678}, 1, 0},
                                .in_metres = true}}};
    CONFIG(costs_config, config);
    foresim_planner *planner = NULL;
    OK(fs_cost_planner_create(context, &config, &sites, &planner));
    foresim_planner *loaded = saved_and_loaded(planner);
    ck_assert_double_lt(fs_distance(loaded->sites.list[0].frame.origin, sites.list[0].frame.origin),
                        1e-6);
    foresim_planner_destroy(planner);
    foresim_planner_destroy(loaded);
}
END_TEST

START_TEST(any_cell_size_comes_back_from_a_file)
{
    CONFIG(costs_config, config);
    const double size = (double[]){0, 1e-6, 0.2, 1e6}[_i];
    config.cell_size = size;
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_costs(context, &config, &planner));
    foresim_planner *loaded = saved_and_loaded(planner);
    OK(foresim_planner_get_costs_config(loaded, &config, sizeof config));
    ck_assert(config.cell_size == (double)(float)size);
    foresim_planner_destroy(planner);
    foresim_planner_destroy(loaded);
}
END_TEST

/* Values of the tensors `cell_size`, `site0.frame` and `site0.fields`, counted as one vector. */
static const struct {
    size_t index;
    float value;
    const char *words;
} spoilt_values[] = {
    {0, 0, "no part of"},      {0, -1, "cell_size"},         {0, NAN, "cell_size"},
    {1, -1, "resolution"},     {3, INFINITY, "site0.frame"}, {7, 3, "cosine"},
    {10, NAN, "site0.fields"},
};

/* The checksum is right, as it would be after another program's edit. */
START_TEST(a_file_with_an_impossible_site_is_refused)
{
    foresim_planner *planner = planner_with_sites(1, 0);
    fs_tensor *fields = &planner->sites.tensors.entries[2];
    const char *words = "site0.fields";
    if (_i < (int)COUNT(spoilt_values)) {
        planner->sites.values[spoilt_values[_i].index] = spoilt_values[_i].value;
        words = spoilt_values[_i].words;
    } else if (_i == COUNT(spoilt_values)) {
        planner->sites.tensors.count--;
    } else {
        fields->shape[2] = fields->shape[1];
        fields->shape[1] = FS_SITE_CHANNELS;
    }
    OK(foresim_planner_save_file(planner, temporary_path("model")));
    foresim_planner *loaded = NULL;
    FAILS(foresim_planner_load_file(context, temporary_path("model"), &loaded),
          FORESIM_ERROR_FORMAT, words);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(a_damaged_site_is_refused)
{
    foresim_planner *planner = planner_with_sites(1, 0);
    size_t size;
    OK(foresim_planner_save(planner, NULL, 0, &size));
    uint8_t *bytes = scratch(size, 1);
    OK(foresim_planner_save(planner, bytes, size, &size));
    bytes[size / 2] ^= 1;
    foresim_planner *loaded = NULL;
    FAILS(foresim_planner_load(context, bytes, size, &loaded), FORESIM_ERROR_FORMAT, "checksum");
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(units_and_frames_cannot_be_set_as_tensors)
{
    foresim_planner *planner = planner_with_sites(1, 0);
    FAILS(foresim_planner_set_tensor(planner, "cell_size", (float[]){1}, 1), FORESIM_ERROR_ARGUMENT,
          "fixed");
    FAILS(foresim_planner_set_tensor(planner, "site0.frame", noisy_floats(9), 9),
          FORESIM_ERROR_ARGUMENT, "fixed");
    foresim_planner_destroy(planner);
}
END_TEST

/* A following trainer, or else one for a front end. It holds the only reference to the planner. */
static foresim_trainer *trainer_in_units(double cell_size, bool watches, foresim_planner **planner)
{
    CONFIG(costs_config, costs);
    CONFIG(following_config, following);
    CONFIG(front_end_config, front);
    CONFIG(imitation_config, imitation);
    costs.cell_size = cell_size;
    following.window = 4;
    foresim_planner *bare = NULL;
    foresim_trainer *trainer = NULL;
    OK(foresim_planner_create_costs(context, &costs, watches ? &bare : planner));
    if (watches)
        OK(foresim_planner_create_with_front_end(bare, &front, planner));
    OK(watches ? foresim_trainer_create_watching(*planner, &imitation, &trainer)
               : foresim_trainer_create_following(*planner, &following, &trainer));
    foresim_planner_destroy(bare);
    foresim_planner_destroy(*planner);
    return trainer;
}

/* One that counts cells is as version 1.0 saved it, and its host cannot have asked for units. */
START_TEST(a_checkpoint_has_the_planners_units_or_makes_it_count_cells)
{
    const bool counts_cells = _i % 2;
    foresim_planner *planner = NULL;
    foresim_trainer *trainer = trainer_in_units(counts_cells ? 0 : 0.5, _i / 2, &planner);
    OK(foresim_trainer_save_file(trainer, NULL, temporary_path("checkpoint")));
    foresim_trainer_destroy(trainer);
    foresim_archive *checkpoint = NULL;
    OK(foresim_archive_load_file(context, temporary_path("checkpoint"), &checkpoint));

    trainer = trainer_in_units(0.25, _i / 2, &planner);
    if (counts_cells)
        OK(foresim_trainer_restore(trainer, checkpoint));
    else
        FAILS(foresim_trainer_restore(trainer, checkpoint), FORESIM_ERROR_FORMAT, "cell_size");
    foresim_planner *loaded = saved_and_loaded(planner);
    ck_assert(planner->network.cell_size == (counts_cells ? 0 : 0.25));
    ck_assert(loaded->network.cell_size == planner->network.cell_size);
    foresim_planner_destroy(loaded);
    foresim_archive_destroy(checkpoint);
    foresim_trainer_destroy(trainer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_site_holds_on_any_grid_that_shows_it_and_on_no_other, 0,
                        COUNT(views));
    tcase_add_test(tests, a_site_in_metres_is_not_a_map_of_cells);
    tcase_add_loop_test(tests, an_updated_terrain_is_priced_as_a_new_one, 0, 3);
    tcase_add_test(tests, features_that_change_are_priced_again_in_blocks);
    tcase_add_test(tests, ground_that_opens_in_solid_wall_is_priced_alike_on_any_threads);
    tcase_add_loop_test(tests, sites_come_back_from_a_file, 0, 2);
    tcase_add_test(tests, a_site_keeps_a_utm_origin);
    tcase_add_loop_test(tests, any_cell_size_comes_back_from_a_file, 0, 4);
    tcase_add_loop_test(tests, a_file_with_an_impossible_site_is_refused, 0,
                        COUNT(spoilt_values) + 2);
    tcase_add_test(tests, a_damaged_site_is_refused);
    tcase_add_test(tests, units_and_frames_cannot_be_set_as_tensors);
    tcase_add_loop_test(tests, a_checkpoint_has_the_planners_units_or_makes_it_count_cells, 0, 4);
}
