#include "mapper/discrete/adviser.h"

#include "base/invariant.h"

/* As in the recurrent agent's observation, the target's box is scaled up and the others down. */
#define TARGET_GAIN 4
#define CONTEXT_GAIN ((real)0.25)

/* Nearest-frontier search, which is the ablation without imagination. */
#define FRONTIER_THRESHOLD ((real)0.5) /* Of FS_FRONTIER_1. */
#define TARGET_THRESHOLD ((real)0.7)   /* Of FS_TARGET_SURE. */
#define FRONTIER_LOG_CHANCE (-8)
#define OTHER_LOG_CHANCE (-16)

/* The ablation that shuffles the chances. */
enum {
    SHUFFLED_SIDE = 6, /* A square of cells with this side draws its chance together. */
    LEVELS = 256,      /* The histogram of the chances' logarithms has this many bins. */
    LEVELS_A_NAT = 16
};

/* The shape of the advice. Trained models depend on these. */
#define MOST_REGRET 3   /* Steps. */
#define USUAL_REACH 1.5 /* Metres. It only scales the advice; the policy learns where to stop. */
#define LEAST_DISTANCE 1e-6 /* Metres. Keeps a bearing defined. */
#define HALF_LOCALISED 0.2  /* The range error at which a landmark counts as half localised. */
#define NEARLY_CONFIRMED (FS_CONFIRMED - 0.01)

/* The slopes of the soft thresholds, each of which is tanh(slope excess). */
#define REACH_SLOPE 3
#define MEASURED_REACH_SLOPE 10
#define VIEW_SLOPE 5
#define EVIDENCE_SLOPE 3

void fs_adviser_lay_out(const fs_adviser *adviser, fs_adviser_scratch *scratch, fs_arena *arena)
{
    const size_t side = adviser->shape.side;
    *scratch = (fs_adviser_scratch){0};
    if (side == 0)
        return;
    fs_places_lay_out(&scratch->places, arena, &adviser->shape, adviser->classes);
    fs_spatial_head_lay_out(&adviser->head, &scratch->spatial, arena);
    FS_TAKE(arena, scratch->goals, scratch->places.capacity, 1);
    FS_TAKE(arena, scratch->log_chances, scratch->places.capacity, 1);
    fs_pose_field_lay_out(&scratch->field, arena, side * side, scratch->places.capacity);
}

fs_detections fs_adviser_detections(const fs_adviser *adviser, const real *weights,
                                    const real *observation)
{
    return (fs_detections){
        .table = observation,
        .distances =
            adviser->has_distances ? fs_odometry_in(adviser, observation) + FS_ODOMETRY_SIZE : NULL,
        .classes = adviser->classes,
        .pitch = (double)fs_odometry_in(adviser, observation)[FS_PITCH],
        .half_view = tan(adviser->sensor.view / 2),
        .log_sizes = weights + adviser->log_sizes,
        .cell_size = adviser->cell_size,
    };
}

void fs_adviser_reset(const fs_adviser *adviser, fs_adviser_memory *memory)
{
    const fs_occupancy_grid grid = fs_adviser_grid(adviser, memory);
    fs_occupancy_wipe(&grid);
    memset(memory, 0, sizeof *memory);
}

static void move(const fs_adviser *adviser, fs_adviser_memory *memory, const real *odometry)
{
    const fs_occupancy_grid grid = fs_adviser_grid(adviser, memory);
    fs_occupancy_state *state = grid.state;
    const double ahead = (double)odometry[FS_MOVED_AHEAD] / adviser->cell_size;
    const double right = (double)odometry[FS_MOVED_RIGHT] / adviser->cell_size;
    state->x += ahead * sin(state->heading) + right * cos(state->heading);
    state->y += ahead * cos(state->heading) - right * sin(state->heading);
    state->heading = fs_wrapped(state->heading + (double)odometry[FS_TURNED]);
    if (fs_occupancy_has_room(&grid))
        return;
    const fs_landmarks landmarks = fs_adviser_landmarks(memory);
    fs_landmarks_shift(&landmarks, &grid, fs_occupancy_scroll(&grid));
}

static bool is_frontier(const fs_place *place)
{
    return place->ground[FS_FRONTIER_1] >= FRONTIER_THRESHOLD;
}

/* Without imagination, a confirmed target comes first, then any frontier, then anything else. */
static real log_chance_by_rule(const fs_place *place)
{
    if (place->ground[FS_TARGET_SURE] > TARGET_THRESHOLD)
        return 0;
    return is_frontier(place) ? FRONTIER_LOG_CHANCE : OTHER_LOG_CHANCE;
}

static void judge_places(const fs_adviser *adviser, const fs_pass *pass,
                         const fs_occupancy_grid *grid, const fs_quarry *quarry,
                         fs_adviser_scratch *scratch)
{
    fs_places *places = &scratch->places;
    if (adviser->imagines) {
        fs_places_find_objects(places, grid, quarry);
        fs_places_judge(places, grid, &adviser->head, pass, &scratch->spatial,
                        (size_t)quarry->target, -1, scratch->log_chances);
        return;
    }
    for (size_t i = 0; i < places->count; i++)
        scratch->log_chances[i] = log_chance_by_rule(&places->list[i]);
}

static size_t level_of(real log_chance)
{
    return (size_t)fmin(0.5 - LEVELS_A_NAT * (double)log_chance, LEVELS - 1);
}

/*
 * Give each frontier the chance of a random other, until a target is seen. A square of the grid
 * keeps its rank from step to step, so that the ablation measures ignorance and not dithering.
 */
static void shuffle_chances(const fs_adviser *adviser, const fs_adviser_scratch *scratch,
                            uint64_t seed)
{
    const fs_places *places = &scratch->places;
    uint32_t at_most[LEVELS] = {0};
    for (size_t i = 0; i < places->count; i++) {
        if (places->list[i].ground[FS_TARGET_SURE] > 0)
            return;
        at_most[level_of(scratch->log_chances[i])] += is_frontier(&places->list[i]);
    }
    for (size_t level = 1; level < LEVELS; level++)
        at_most[level] += at_most[level - 1];
    const size_t side = adviser->shape.side;
    for (size_t i = 0; i < places->count; i++) {
        if (!is_frontier(&places->list[i]))
            continue;
        const size_t cell = places->list[i].cell;
        fs_random random = fs_random_stream(seed, cell / side / SHUFFLED_SIDE * side +
                                                      cell % side / SHUFFLED_SIDE);
        const size_t rank = fs_random_below(&random, at_most[LEVELS - 1]);
        size_t level = 0;
        while (at_most[level] <= rank)
            level++;
        scratch->log_chances[i] = -(real)level / LEVELS_A_NAT;
    }
}

/* delay = patience (log(best chance) - log(chance)), rounded to whole steps. */
static void set_goals(const fs_adviser *adviser, const fs_adviser_scratch *scratch)
{
    const real *chances = scratch->log_chances;
    const size_t count = scratch->places.count;
    const real best = count > 0 ? chances[fs_argmax(chances, count)] : 0;
    for (size_t i = 0; i < count; i++) {
        const fs_place *place = &scratch->places.list[i];
        const double delay = adviser->patience * (double)(best - chances[i]);
        scratch->goals[i] =
            (fs_pose_goal){place->cell, place->headings, (uint8_t)fmin(delay + 0.5, FS_DELAYS - 1)};
    }
}

static void show_heat(const fs_occupancy_grid *grid, const fs_adviser_scratch *scratch)
{
    const fs_box known = grid->state->known;
    for (int32_t y = known.top; y < known.bottom; y++) {
        fs_occupancy_cell *row = &grid->cells[fs_occupancy_index(grid, (fs_cell){known.left, y})];
        for (size_t x = 0; x < fs_box_width(known); x++) {
            row[x].heat = 0;
            row[x].bits &= (uint8_t)~FS_ON_ROUTE;
        }
    }
    for (size_t i = 0; i < scratch->places.count; i++)
        grid->cells[scratch->goals[i].cell].heat =
            (uint8_t)fmin(1 + (UINT8_MAX - 1) * (double)fs_exp(scratch->log_chances[i]), UINT8_MAX);
}

static fs_cell_pose pose_on(const fs_occupancy_grid *grid)
{
    return (fs_cell_pose){(uint32_t)fs_occupancy_index(grid, fs_occupancy_here(grid)),
                          (uint8_t)fs_nearest_heading(grid->state->heading)};
}

/* Returns whether any place can be reached. */
static bool plan(const fs_adviser *adviser, const fs_pass *pass, fs_adviser_memory *memory,
                 fs_adviser_scratch *scratch, const real *observation, uint64_t shuffle)
{
    const fs_occupancy_grid grid = fs_adviser_grid(adviser, memory);
    const fs_landmarks landmarks = fs_adviser_landmarks(memory);
    const fs_quarry quarry = {
        .range = (double)INFINITY,
        .cell_size = adviser->cell_size,
        .landmarks = &landmarks,
        .target = (int32_t)fs_target_in(adviser, observation),
    };
    fs_ranges_observe(&grid, &adviser->sensor, observation + adviser->classes * FS_BOX_SIZE,
                      1 / adviser->cell_size);
    fs_places_find(&scratch->places, &grid, &quarry);
    judge_places(adviser, pass, &grid, &quarry, scratch);
    if (shuffle)
        shuffle_chances(adviser, scratch, shuffle);
    set_goals(adviser, scratch);
    show_heat(&grid, scratch);
    fs_pose_field_solve(&scratch->field, &grid, scratch->goals, scratch->places.count,
                        pose_on(&grid));
    return fs_pose_cost(&scratch->field, pose_on(&grid)) != FS_POSE_UNREACHED;
}

static void advise_route(const fs_occupancy_grid *grid, const fs_pose_field *field, real *advice)
{
    fs_cell_pose pose = pose_on(grid);
    const uint32_t cost = fs_pose_cost(field, pose);
    FS_ASSERT(cost != FS_POSE_UNREACHED);
    for (size_t move = 0; move < FS_POSE_MOVES; move++) {
        const uint32_t regret = fs_pose_cost(field, fs_pose_after(grid, pose, move)) + 1 - cost;
        advice[FS_ADVICE_BEST + move] = (real)(regret == 0);
        advice[FS_ADVICE_REGRET + move] = (real)fs_min(regret, MOST_REGRET) / MOST_REGRET;
    }

    /* Mark the route: from each pose, take the first move that lowers the cost-to-go. */
    uint32_t steps = 0;
    for (size_t move = 0; move < FS_POSE_MOVES;) {
        grid->cells[pose.cell].bits |= FS_ON_ROUTE;
        const fs_cell_pose next = fs_pose_after(grid, pose, move++);
        if (fs_pose_cost(field, next) + steps + 1 == cost) {
            pose = next;
            steps++;
            move = 0;
        }
    }
    advice[FS_ADVICE_STEPS] = fs_log(1 + (real)steps) / 2;
    advice[FS_ADVICE_CHANCE] = (real)grid->cells[pose.cell].heat / UINT8_MAX;
}

/* The target with the most evidence for its distance, or NULL. */
static const fs_landmark *likeliest_target(const fs_adviser *adviser,
                                           const fs_adviser_memory *memory, size_t target)
{
    const fs_landmark *best = NULL;
    double best_merit = 0;
    for (const fs_landmark *l = memory->landmarks; l < memory->landmarks + memory->landmark_count;
         l++) {
        if (l->class_index != target)
            continue;
        const double cells = hypot((double)l->x - memory->grid.x, (double)l->y - memory->grid.y);
        const double merit = (double)l->evidence / (1 + adviser->cell_size * cells);
        best = merit > best_merit ? l : best;
        best_merit = fmax(merit, best_merit);
    }
    return best;
}

static void advise_landmark(const fs_landmark *l, const fs_occupancy_state *pose,
                            const fs_detections *detections, real *advice)
{
    const double x = detections->cell_size * ((double)l->x - pose->x);
    const double y = detections->cell_size * ((double)l->y - pose->y);
    const double metres = hypot(x, y) + LEAST_DISTANCE;
    const double gap = metres - detections->cell_size * (double)l->radius;
    const double in_reach = tanh(REACH_SLOPE * (USUAL_REACH - gap));
    const double localised = 1 / (1 + pow((double)l->range_error / HALF_LOCALISED, 4));
    const double in_view = tanh(VIEW_SLOPE * fs_landmark_margin(l, pose, detections));
    const double confirmed = tanh(EVIDENCE_SLOPE * ((double)l->evidence - NEARLY_CONFIRMED));

    /* The factors set the weight that each input has in an untrained network. */
    const double inputs[FS_LANDMARK_INPUTS] = {
        [FS_LANDMARK_EVIDENCE] = (double)l->evidence / 3,
        [FS_LANDMARK_AHEAD] = (x * sin(pose->heading) + y * cos(pose->heading)) / metres,
        [FS_LANDMARK_RIGHT] = (x * cos(pose->heading) - y * sin(pose->heading)) / metres,
        [FS_LANDMARK_ELEVATION] = atan2(detections->cell_size * (double)l->rise, metres),
        [FS_LANDMARK_CLOSENESS] = fmax(2 * USUAL_REACH - metres, 0),
        [FS_LANDMARK_GAP_CLOSENESS] = fmax(2 * USUAL_REACH - gap, 0),
        [FS_LANDMARK_IN_REACH] = 2 * in_reach,
        [FS_LANDMARK_LOCALISED] = 2 * localised,
        [FS_LANDMARK_LOCALISED_IN_REACH] = 4 * localised * in_reach,
        [FS_LANDMARK_IN_VIEW] = in_view,
        [FS_LANDMARK_CONFIRMED] = 2 * confirmed,
        [FS_LANDMARK_CAN_STOP] = 4 * fmax(fmin(fmin(in_reach, in_view), confirmed), 0),
    };
    for (size_t i = 0; i < FS_LANDMARK_INPUTS; i++)
        advice[i] = (real)inputs[i];
}

static void advise_distance(double metres, real *advice)
{
    const bool is_known = metres > 0;
    advice[FS_DISTANCE_CLOSENESS] = is_known ? (real)fmax(2 * USUAL_REACH - metres, 0) : 0;
    advice[FS_DISTANCE_IN_REACH] =
        is_known ? (real)(4 * tanh(MEASURED_REACH_SLOPE * (USUAL_REACH - metres))) : 0;
}

void fs_adviser_step(const fs_adviser *adviser, const fs_pass *pass, fs_adviser_memory *memory,
                     fs_adviser_scratch *scratch, const real *observation, uint64_t shuffle,
                     real *advice)
{
    const fs_occupancy_grid grid = fs_adviser_grid(adviser, memory);
    const fs_detections detections = fs_adviser_detections(adviser, pass->weights, observation);
    const size_t target = fs_target_in(adviser, observation);
    move(adviser, memory, fs_odometry_in(adviser, observation));
    const fs_landmarks landmarks = fs_adviser_landmarks(memory);
    fs_boxes_observe(&landmarks, &grid, &detections);

    /* With nowhere left to go, the search has overlooked something or the grid is wrong. */
    bool has_route = plan(adviser, pass, memory, scratch, observation, shuffle);
    if (!has_route && !grid.state->is_thorough) {
        fs_occupancy_be_thorough(&grid, true);
        has_route = plan(adviser, pass, memory, scratch, observation, shuffle);
    }
    if (!has_route) {
        fs_occupancy_wipe(&grid);
        has_route = plan(adviser, pass, memory, scratch, observation, shuffle);
    }

    fs_zero(advice, FS_ADVICE_SIZE);
    if (has_route)
        advise_route(&grid, &scratch->field, advice);
    advice[FS_ADVICE_TIME] = fs_log(1 + (real)grid.state->step++) / 3;
    const fs_landmark *likeliest = likeliest_target(adviser, memory, target);
    if (likeliest)
        advise_landmark(likeliest, grid.state, &detections, advice + FS_ADVICE_LANDMARK);
    for (size_t i = 0; i < FS_BOX_SIZE; i++)
        advice[FS_ADVICE_TARGET + i] =
            (real)(i ? TARGET_GAIN : 1) * observation[target * FS_BOX_SIZE + i];
    for (size_t i = 0; i < adviser->classes * FS_BOX_SIZE; i++)
        advice[FS_ADVICE_SIZE + i] = CONTEXT_GAIN * observation[i];
    if (detections.distances)
        advise_distance((double)detections.distances[target],
                        advice + FS_ADVICE_SIZE + adviser->classes * FS_BOX_SIZE);
}

static float shown(const fs_occupancy_cell *cell, uint32_t what)
{
    if (what == FORESIM_AGENT_HEAT)
        return (float)cell->heat / UINT8_MAX;
    if (what == FORESIM_AGENT_ROUTE)
        return cell->bits & FS_ON_ROUTE ? 1 : 0;
    if (what == FORESIM_AGENT_GROUND && cell->bits & (FS_OPEN | FS_BLOCKED))
        return cell->bits & FS_BLOCKED ? 1 : 0;
    return -1;
}

void fs_adviser_show(const fs_adviser *adviser, fs_adviser_memory *memory, uint32_t what,
                     float *values)
{
    const fs_occupancy_grid grid = fs_adviser_grid(adviser, memory);
    const size_t side = adviser->shape.side;
    const double middle = fs_occupancy_middle(&grid);
    if (what == FORESIM_AGENT_POSE) {
        values[0] = (float)(middle + grid.state->x);
        values[1] = (float)(middle + grid.state->y);
        values[2] = (float)grid.state->heading;
        return;
    }
    for (size_t i = 0; i < side * side; i++)
        values[i] = shown(&grid.cells[i], what);
    for (const fs_landmark *l = memory->landmarks;
         what == FORESIM_AGENT_OBJECTS && l < memory->landmarks + memory->landmark_count; l++)
        if (l->evidence >= FS_CONFIRMED &&
            fmax(fabs((double)l->x), fabs((double)l->y)) < middle - 1)
            values[fs_occupancy_index(&grid,
                                      fs_occupancy_cell_at(&grid, (double)l->x, (double)l->y))] =
                (float)l->class_index;
}
