#include "eval_vin.h"

#include "commands.h"
#include "estimates.h"
#include "output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

vin_test vin_test_open(foresim_context *context, const options *o, const char *model)
{
    foresim_planner *planner;
    foresim_vin_config config;
    must(foresim_planner_load_file(context, model, &planner));
    must(foresim_planner_get_vin_config(planner, &config, sizeof config));
    vin_test test = {.maps = maps_open(context, o, FOR_TESTING, &config)};
    const foresim_grid_problems *p = &test.maps.problems;
    if (!p->starts)
        fail("%s: has no tensor 'start', so it holds maps to train on but no problems to solve",
             o->data);
    if (p->moves != config.moves)
        fail("%s: is for %" PRIu32 " moves, but %s has %" PRIu32, o->data, p->moves, model,
             config.moves);
    if (p->corners != config.corners)
        note("%s has another corner rule than the model was trained with", o->data);

    foresim_plan_config shape;
    must(foresim_plan_config_init(&shape, sizeof shape));
    shape.width = p->width;
    shape.height = p->height;
    must(foresim_plan_create(planner, &shape, &test.plan));
    foresim_planner_destroy(planner); /* The plan keeps it alive. */
    test.moves = allocate(test.maps.area, 1);
    test.path = allocate(test.maps.area, 4 * sizeof *test.path);
    return test;
}

void vin_test_close(vin_test *test)
{
    foresim_plan_destroy(test->plan);
    free(test->moves);
    free(test->path);
    maps_close(&test->maps);
}

static void roll_out(vin_test *test, size_t problem)
{
    const maps *m = &test->maps;
    const int32_t *start = m->problems.starts + 2 * problem;
    must(foresim_gridworld_rollout(m->world, test->moves, m->area, start[0], start[1], test->path,
                                   4 * m->area, &test->rollout, sizeof test->rollout));
}

void vin_test_solve(vin_test *test, size_t problem)
{
    const maps *m = &test->maps;
    maps_select(m, problem);
    must(
        foresim_plan_set_map(test->plan, NULL, m->problems.obstacles + problem * m->area, m->area));
    const int32_t *goal = m->problems.goals + 2 * problem;
    must(foresim_plan_set_goals(test->plan, (double[]){goal[0], goal[1]}, 2));
    must(foresim_plan_solve(test->plan, 0));
    must(foresim_plan_moves(test->plan, test->moves, m->area));
    roll_out(test, problem);
}

static bool is_free(const foresim_grid_problems *p, const uint8_t *obstacles, int32_t x, int32_t y)
{
    return (uint32_t)x < p->width && (uint32_t)y < p->height &&
           !obstacles[(size_t)y * p->width + (size_t)x];
}

static uint8_t step_toward(const foresim_grid_problems *p, const uint8_t *obstacles, int32_t x,
                           int32_t y, const int32_t goal[2])
{
    static const int32_t steps[8][2] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                        {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    uint8_t best = 0;
    int32_t nearest = INT32_MAX;
    for (uint32_t move = 0; move < p->moves; move++) {
        const int32_t to_x = x + steps[move][0];
        const int32_t to_y = y + steps[move][1];
        const int32_t distance =
            (to_x - goal[0]) * (to_x - goal[0]) + (to_y - goal[1]) * (to_y - goal[1]);
        const bool passes = p->corners == FORESIM_CORNERS_ALLOW ||
                            (is_free(p, obstacles, to_x, y) && is_free(p, obstacles, x, to_y));
        if (distance < nearest && passes && is_free(p, obstacles, to_x, to_y)) {
            nearest = distance;
            best = (uint8_t)move;
        }
    }
    return best;
}

/* On the map that is selected. */
static bool baseline_succeeds(vin_test *test, size_t problem)
{
    const foresim_grid_problems *p = &test->maps.problems;
    for (size_t cell = 0; cell < test->maps.area; cell++)
        test->moves[cell] =
            step_toward(p, p->obstacles + problem * test->maps.area, (int32_t)(cell % p->width),
                        (int32_t)(cell / p->width), p->goals + 2 * problem);
    roll_out(test, problem);
    return test->rollout.outcome == FORESIM_SUCCESS;
}

static void print_rollout(const vin_test *test)
{
    const foresim_rollout *r = &test->rollout;
    json_t *path = json_array();
    for (size_t i = 0; i < r->cell_count; i++)
        json_array_append_new(path, json_pack("[i,i]", test->path[2 * i], test->path[2 * i + 1]));
    print_json(json_pack("{s:b,s:b,s:f,s:f,s:o}", "success", r->outcome == FORESIM_SUCCESS,
                         "solvable", (int)r->solvable, "length", r->length, "shortest", r->shortest,
                         "path", path));
}

vin_score vin_test_score(vin_test *test, bool print)
{
    vin_score score = {.problems = test->maps.problems.map_count};
    double length = 0;
    double shortest = 0;
    for (size_t problem = 0; problem < score.problems; problem++) {
        vin_test_solve(test, problem);
        if (print)
            print_rollout(test);
        if (!test->rollout.solvable) {
            note("problem %zu has no route from its start; it counts as a failure", problem);
            score.unsolvable++;
        }
        if (test->rollout.outcome == FORESIM_SUCCESS) {
            score.success++;
            length += test->rollout.length;
            shortest += test->rollout.shortest;
        }
        score.baseline += baseline_succeeds(test, problem);
    }
    score.success /= (double)score.problems;
    score.baseline /= (double)score.problems;
    score.excess_length = length > shortest ? length / shortest - 1 : 0;
    return score;
}

void print_vin_score(const vin_score *score)
{
    printf("  %-22s %8s  %s\n", "", "success", "95% interval");
    printf("  %-22s %7.1f%%  %s\n", "planner", 100 * score->success,
           interval_of(score->success, score->problems).text);
    printf("  %-22s %7.1f%%  %s\n", "step toward the goal", 100 * score->baseline,
           interval_of(score->baseline, score->problems).text);
    if (score->success > 0)
        printf("  The planner's routes are %.2f%% longer than the shortest.\n",
               100 * score->excess_length);
}

json_t *json_of_vin_score(const vin_score *score)
{
    return json_pack("{s:f,s:f,s:f,s:I,s:I}", "success", score->success, "baseline_success",
                     score->baseline, "excess_length", score->excess_length, "problems",
                     (json_int_t)score->problems, "unsolvable", (json_int_t)score->unsolvable);
}

int run_eval_vin(foresim_context *context, const options *o)
{
    vin_test test = vin_test_open(context, o, o->file);
    const vin_score score = vin_test_score(&test, o->json);
    if (o->json) {
        print_json(json_pack("{s:o}", "summary", json_of_vin_score(&score)));
    } else {
        printf("%zu problems on %" PRIu32 "x%" PRIu32 " maps\n", score.problems,
               test.maps.problems.width, test.maps.problems.height);
        print_vin_score(&score);
    }
    vin_test_close(&test);
    return EXIT_SUCCESS;
}
