/*
 * A target that has been seen comes first. Otherwise each candidate place scores
 *
 *     chance / (metres to drive until it is in view + overhead) ^ haste
 *
 * and the best one is the goal. The strategies differ only in what stands for the chance.
 */
#include "mapper/continuous/decision.h"

#include "mapper/continuous/approach.h"
#include "mapper/continuous/baselines.h"
#include "mapper/ray.h"

/* In metres. */
#define TURN_COST 0.1      /* Of a radian. */
#define FRONTIER_SIGHT 0.5 /* A frontier opens up about this far before the robot gets there. */
#define CORNER_SIGHT 1.0   /* A place round a corner comes into view about this far before. */
#define GLANCE_RANGE 6.0

/* Against dithering, the logarithm of a score gains this within so many metres of the last goal. */
#define LOYALTY 0.2
#define LOYALTY_RADIUS 1.0

/* A route up to this much longer than the straight line is taken to have a clear view along it. */
#define STRAIGHT_SHARE 1.1
#define STRAIGHT_SLACK 0.4 /* Metres. */

#define NEGLIGIBLE_LOG_CHANCE (-60)

enum {
    DECISIONS_A_NOTE = 3,
    PLACES_A_NOTE = 12,
    TRIES_A_PLACE = 4,
    GLANCE_PLACES = 3 /* So many places that were never faced are worth a turn. */
};

typedef struct trade {
    double overhead, haste;
} trade;

/* Each was tuned on validation houses. */
static const trade trades[] = {
    [FORESIM_SEARCH_IMAGINE] = {0.4, 1.2},
    [FORESIM_SEARCH_BLIND] = {0.4, 1.2},
    [FORESIM_SEARCH_NEAREST] = {0.5, 1},
    [FORESIM_SEARCH_UTILITY] = {0.1, 0.5},
};

static fs_quarry quarry_for(const foresim_mapper *mapper, double range)
{
    return (fs_quarry){.range = range,
                       .cell_size = mapper->config.cell_size,
                       .landmarks = &mapper->landmarks,
                       .class_of = mapper->class_of,
                       .target = -1};
}

static void drop_unreachable(foresim_mapper *mapper)
{
    fs_places *places = &mapper->places;
    size_t kept = 0;
    for (size_t i = 0; i < places->count; i++)
        if (mapper->travel.costs[places->list[i].cell] != FS_NOT_REACHED && kept++ != i)
            places->list[kept - 1] = places->list[i];
    places->count = kept;
}

static void find_places(foresim_mapper *mapper, double range, bool with_objects)
{
    const fs_quarry quarry = quarry_for(mapper, range);
    fs_places_find(&mapper->places, &mapper->grid, &quarry);
    drop_unreachable(mapper);
    if (with_objects)
        fs_places_find_objects(&mapper->places, &mapper->grid, &quarry);
}

/*
 * What is still to be inspected depends on the detector's range for the target. So the notes are
 * for the range of a random class, and one search teaches about all of them.
 */
static void take_notes(foresim_mapper *mapper)
{
    const fs_places *places = &mapper->places;
    const fs_occupancy_state *pose = &mapper->state.grid;
    fs_random random =
        fs_random_stream(mapper->state.decisions, (uint64_t)(int64_t)(1e6 * pose->x));
    const size_t class_index = fs_random_below(&random, places->classes);
    const double metres = fs_predictor_range(mapper->predictor, class_index);
    find_places(mapper, fs_mapper_cells(mapper, metres), true);
    /* Frontiers are few, and much depends on them. So they are drawn more often. */
    for (size_t i = 0; i < fs_min(PLACES_A_NOTE, places->count); i++) {
        const fs_place *place = &places->list[fs_random_below(&random, places->count)];
        for (size_t try = 1; try < TRIES_A_PLACE && !fs_place_is(place, FS_TALLY_FRONTIER); try++)
            place = &places->list[fs_random_below(&random, places->count)];
        fs_notes_add(&mapper->notes, &mapper->grid, places, place, metres);
    }
}

static void judge_places(foresim_mapper *mapper)
{
    const foresim_predictor *predictor = mapper->predictor;
    const fs_places *places = &mapper->places;
    const uint32_t strategy = mapper->config.strategy;
    const bool imagines = strategy == FORESIM_SEARCH_IMAGINE || strategy == FORESIM_SEARCH_BLIND;
    find_places(mapper, fs_mapper_range(mapper), imagines);
    if (imagines) {
        const fs_pass pass = {.kernels = fs_kernels_for(mapper->object.context),
                              .weights = predictor->weights};
        const int32_t target = strategy == FORESIM_SEARCH_BLIND ? -1 : mapper->target;
        fs_places_judge(places, &mapper->grid, &predictor->head, &pass, &mapper->head,
                        fs_mapper_head_target(mapper, target), mapper->class_of[mapper->target],
                        mapper->log_chances);
    }
    for (size_t i = 0; i < places->count; i++) {
        const fs_place *place = &places->list[i];
        real *log_chance = &mapper->log_chances[i];
        if (!imagines)
            *log_chance = strategy == FORESIM_SEARCH_NEAREST ? fs_log_chance_of_nearest(place)
                                                             : fs_log_chance_of_utility(place);
        /* This also holds if the weights are so large that the network overflows. */
        if (!(*log_chance > NEGLIGIBLE_LOG_CHANCE))
            *log_chance = NEGLIGIBLE_LOG_CHANCE;
        const double pull =
            fs_place_is(place, FS_TALLY_FRONTIER) ? fs_approach_pull(mapper, place->position) : 0;
        if (pull > 0)
            *log_chance = (real)fmax((double)*log_chance, log(pull));
    }
}

static fs_goal goal_at(const fs_place *place, double range)
{
    fs_goal goal = {.kind = FS_GOAL_VIEW, .cell = place->cell, .point = place->position};
    goal.sight = fs_place_is(place, FS_TALLY_UNVIEWED) ? range : FS_THOROUGH_SHARE * range;
    if (fs_place_is(place, FS_TALLY_FRONTIER)) {
        goal.kind = FS_GOAL_FRONTIER;
        goal.facing = FS_QUARTER_TURN - FS_EIGHTH_TURN * __builtin_ctz(place->headings);
    }
    return goal;
}

/* In metres, with the turn toward it. */
static double cost_of(const foresim_mapper *mapper, const fs_goal *goal)
{
    const double cell_size = mapper->config.cell_size;
    const double route = cell_size * mapper->travel.costs[goal->cell] / FS_COST_OF_A_CELL;
    const double line = cell_size * fs_mapper_distance(mapper, goal->point);
    const double sight = goal->kind == FS_GOAL_VIEW ? cell_size * goal->sight : FRONTIER_SIGHT;
    if (route > STRAIGHT_SHARE * line + STRAIGHT_SLACK)
        return fmax(route - fmin(sight, CORNER_SIGHT), STRAIGHT_SLACK) +
               TURN_COST * FS_QUARTER_TURN;
    const double turn = fs_mapper_turn_to(mapper, fs_mapper_yaw_to(mapper, goal->point));
    const double least = goal->kind == FS_GOAL_VIEW ? 0 : FRONTIER_SIGHT;
    return fmax((goal->kind == FS_GOAL_VIEW ? line : route) - sight, least) +
           TURN_COST * fabs(turn);
}

static void choose_place(foresim_mapper *mapper, const fs_goal *last)
{
    const trade t = trades[mapper->config.strategy];
    const double range = fs_mapper_range(mapper);
    const double loyalty_radius = fs_mapper_cells(mapper, LOYALTY_RADIUS);
    double best = -HUGE_VAL;
    for (size_t i = 0; i < mapper->places.count; i++) {
        fs_goal goal = goal_at(&mapper->places.list[i], range);
        double score = (double)mapper->log_chances[i];
        if (last->kind != FS_GOAL_NONE && fs_distance(goal.point, last->point) < loyalty_radius)
            score += LOYALTY;
        if (score - t.haste * log(t.overhead) <= best)
            continue;
        score -= t.haste * log(cost_of(mapper, &goal) + t.overhead);
        if (score > best) {
            best = score;
            goal.chance = exp((double)mapper->log_chances[i]);
            mapper->state.search.goal = goal;
        }
    }
}

/*
 * Furniture shows from afar, and tells what a room is. So before it drives anywhere, the robot
 * turns to any large part of its surroundings that the camera has never faced.
 */
static void prefer_a_glance(foresim_mapper *mapper)
{
    fs_goal *goal = &mapper->state.search.goal;
    if (goal->kind == FS_GOAL_NONE ||
        (goal->kind == FS_GOAL_VIEW && fs_mapper_distance(mapper, goal->point) <= goal->sight))
        return;
    const double sight = fs_mapper_cells(mapper, GLANCE_RANGE);
    const fs_place *nearest = NULL;
    double least_turn = HUGE_VAL;
    size_t count = 0;
    for (const fs_place *p = mapper->places.list; p < mapper->places.list + mapper->places.count;
         p++) {
        if (mapper->grid.cells[p->cell].closeness > 0 || !fs_place_is(p, FS_TALLY_UNVIEWED_EDGE) ||
            fs_mapper_distance(mapper, p->position) > sight ||
            !fs_is_in_sight(&mapper->grid, fs_mapper_position(mapper), p->position))
            continue;
        const double turn = fabs(fs_mapper_turn_to(mapper, fs_mapper_yaw_to(mapper, p->position)));
        nearest = turn < least_turn ? p : nearest;
        least_turn = fmin(turn, least_turn);
        count++;
    }
    if (count >= GLANCE_PLACES)
        *goal = (fs_goal){.kind = FS_GOAL_VIEW,
                          .cell = nearest->cell,
                          .point = nearest->position,
                          .sight = sight};
}

void fs_decide(foresim_mapper *mapper, bool keeps_costs)
{
    fs_search_state *search = &mapper->state.search;
    const fs_goal last = search->goal;
    search->goal.kind = FS_GOAL_NONE;
    mapper->travel.route_length = 0;
    if (!keeps_costs) {
        search->decided_at = fs_mapper_position(mapper);
        search->decided_on = mapper->state.grid.known;
        fs_travel_solve(&mapper->travel, &mapper->grid);
    }
    if (!fs_approach_choose(mapper)) {
        if (mapper->config.take_notes && mapper->state.decisions++ % DECISIONS_A_NOTE == 0)
            take_notes(mapper);
        judge_places(mapper);
        choose_place(mapper, &last);
        prefer_a_glance(mapper);
    }
    if (search->goal.kind != FS_GOAL_NONE)
        fs_travel_trace(&mapper->travel, &mapper->grid, search->goal.cell);
}
