#include "mapper/mapper.h"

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
#define VIEW_SLOPE 5
#define EVIDENCE_SLOPE 3

void fs_mapper_lay_out(const fs_mapper *mapper, fs_mapper_scratch *scratch, fs_arena *arena)
{
    const size_t side = mapper->sensors.side;
    *scratch = (fs_mapper_scratch){0};
    if (side == 0)
        return;
    fs_places_lay_out(&scratch->places, arena, side, mapper->classes);
    FS_TAKE(arena, scratch->log_chances, scratch->places.capacity, 1);
    fs_pose_field_lay_out(&scratch->field, arena, side * side, scratch->places.capacity);
}

fs_detections fs_mapper_detections(const fs_mapper *mapper, const real *weights,
                                   const real *observation)
{
    return (fs_detections){
        .table = observation,
        .classes = mapper->classes,
        .pitch = (double)fs_odometry_in(mapper, observation)[FS_PITCH],
        .half_view = tan(mapper->sensors.view / 2),
        .log_sizes = weights + mapper->log_sizes,
        .cell_size = mapper->cell_size,
    };
}

void fs_mapper_reset(const fs_mapper *mapper, fs_mapper_memory *memory)
{
    const fs_occupancy_grid grid = fs_mapper_grid(mapper, memory);
    fs_occupancy_wipe(&grid);
    memset(memory, 0, sizeof *memory);
}

/* An agent that walks off its grid begins a new one. */
static void move(const fs_mapper *mapper, fs_mapper_memory *memory, const real *odometry)
{
    const fs_occupancy_grid grid = fs_mapper_grid(mapper, memory);
    fs_occupancy_state *state = grid.state;
    const double ahead = (double)odometry[FS_MOVED_AHEAD] / mapper->cell_size;
    const double right = (double)odometry[FS_MOVED_RIGHT] / mapper->cell_size;
    state->x += ahead * sin(state->heading) + right * cos(state->heading);
    state->y += ahead * cos(state->heading) - right * sin(state->heading);
    state->heading = remainder(state->heading + (double)odometry[FS_TURNED], 8 * FS_EIGHTH_TURN);
    if (fs_occupancy_has_room(&grid))
        return;
    fs_occupancy_wipe(&grid);
    state->x = state->y = 0;
    memory->landmarks.count = 0;
}

static const real *features_of(const fs_places *places, size_t index)
{
    return places->features + index * fs_place_size(places->classes);
}

static bool is_frontier(const real *place)
{
    return place[FS_FRONTIER_1] >= FRONTIER_THRESHOLD;
}

/* Without imagination, a confirmed target comes first, then any frontier, then anything else. */
static real log_chance_by_rule(const real *place)
{
    if (place[FS_TARGET_SURE] > TARGET_THRESHOLD)
        return 0;
    return is_frontier(place) ? FRONTIER_LOG_CHANCE : OTHER_LOG_CHANCE;
}

/* The head gives log-odds z, and log(chance) = log(sigmoid(z)) = min(z, 0) - log(1 + e^-|z|). */
static void judge_places(const fs_mapper *mapper, const fs_pass *pass,
                         const fs_mapper_scratch *scratch, size_t target)
{
    const fs_places *places = &scratch->places;
    real *chances = scratch->log_chances;
    if (mapper->imagines)
        fs_spatial_head_forward(&mapper->head, pass, target, places->features, places->count,
                                chances);
    for (size_t i = 0; i < places->count; i++) {
        const real z = chances[i];
        chances[i] = mapper->imagines ? (z < 0 ? z : 0) - fs_log(1 + fs_exp(-fs_abs(z)))
                                      : log_chance_by_rule(features_of(places, i));
    }
}

static size_t level_of(real log_chance)
{
    return (size_t)fmin(0.5 - LEVELS_A_NAT * (double)log_chance, LEVELS - 1);
}

/*
 * Give each frontier the chance of a random other, until a target is seen. A square of the grid
 * keeps its rank from step to step, so that the ablation measures ignorance and not dithering.
 */
static void shuffle_chances(const fs_mapper *mapper, const fs_mapper_scratch *scratch,
                            uint64_t seed)
{
    const fs_places *places = &scratch->places;
    uint32_t at_most[LEVELS] = {0};
    for (size_t i = 0; i < places->count; i++) {
        if (features_of(places, i)[FS_TARGET_SURE] > 0)
            return;
        at_most[level_of(scratch->log_chances[i])] += is_frontier(features_of(places, i));
    }
    for (size_t level = 1; level < LEVELS; level++)
        at_most[level] += at_most[level - 1];
    const size_t side = mapper->sensors.side;
    for (size_t i = 0; i < places->count; i++) {
        if (!is_frontier(features_of(places, i)))
            continue;
        const size_t cell = places->goals[i].cell;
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
static void set_delays(const fs_mapper *mapper, const fs_mapper_scratch *scratch)
{
    const real *chances = scratch->log_chances;
    const size_t count = scratch->places.count;
    const real best = count > 0 ? chances[fs_argmax(chances, count)] : 0;
    for (size_t i = 0; i < count; i++)
        scratch->places.goals[i].delay =
            (uint8_t)fmin(mapper->patience * (double)(best - chances[i]) + 0.5, FS_DELAYS - 1);
}

static void show_heat(const fs_occupancy_grid *grid, const fs_mapper_scratch *scratch)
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
        grid->cells[scratch->places.goals[i].cell].heat =
            (uint8_t)fmin(1 + (UINT8_MAX - 1) * (double)fs_exp(scratch->log_chances[i]), UINT8_MAX);
}

static fs_cell_pose pose_on(const fs_occupancy_grid *grid)
{
    const fs_occupancy_state *state = grid->state;
    return (fs_cell_pose){
        (uint32_t)fs_occupancy_index(grid, fs_occupancy_cell_at(grid, state->x, state->y)),
        (uint8_t)fs_nearest_heading(state->heading)};
}

/* Returns whether any place can be reached. */
static bool plan(const fs_mapper *mapper, const fs_pass *pass, fs_mapper_memory *memory,
                 fs_mapper_scratch *scratch, const real *observation, uint64_t shuffle)
{
    const fs_occupancy_grid grid = fs_mapper_grid(mapper, memory);
    const size_t target = fs_target_in(mapper, observation);
    fs_occupancy_scan(&grid, observation + mapper->classes * FS_BOX_SIZE, 1 / mapper->cell_size);
    fs_places_find(&scratch->places, &grid, &memory->landmarks, target, mapper->cell_size);
    judge_places(mapper, pass, scratch, target);
    if (shuffle)
        shuffle_chances(mapper, scratch, shuffle);
    set_delays(mapper, scratch);
    show_heat(&grid, scratch);
    fs_pose_field_solve(&scratch->field, &grid, scratch->places.goals, scratch->places.count,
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
static const fs_landmark *likeliest_target(const fs_mapper *mapper, const fs_mapper_memory *memory,
                                           size_t target)
{
    const fs_landmarks *landmarks = &memory->landmarks;
    const fs_landmark *best = NULL;
    double best_merit = 0;
    for (const fs_landmark *l = landmarks->list; l < landmarks->list + landmarks->count; l++) {
        if (l->class_index != target)
            continue;
        const double cells = hypot((double)l->x - memory->grid.x, (double)l->y - memory->grid.y);
        const double merit = (double)l->evidence / (1 + mapper->cell_size * cells);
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

void fs_mapper_step(const fs_mapper *mapper, const fs_pass *pass, fs_mapper_memory *memory,
                    fs_mapper_scratch *scratch, const real *observation, uint64_t shuffle,
                    real *advice)
{
    const fs_occupancy_grid grid = fs_mapper_grid(mapper, memory);
    const fs_detections detections = fs_mapper_detections(mapper, pass->weights, observation);
    const size_t target = fs_target_in(mapper, observation);
    move(mapper, memory, fs_odometry_in(mapper, observation));
    if (grid.state->step == 0 && grid.state->heading == 0)
        fs_occupancy_align(&grid, observation + mapper->classes * FS_BOX_SIZE,
                           1 / mapper->cell_size);
    fs_landmarks_update(&memory->landmarks, grid.state, &detections);

    /* With nowhere left to go, the search has overlooked something or the grid is wrong. */
    bool has_route = plan(mapper, pass, memory, scratch, observation, shuffle);
    if (!has_route && !grid.state->is_thorough) {
        fs_occupancy_be_thorough(&grid);
        has_route = plan(mapper, pass, memory, scratch, observation, shuffle);
    }
    if (!has_route) {
        fs_occupancy_wipe(&grid);
        has_route = plan(mapper, pass, memory, scratch, observation, shuffle);
    }

    fs_zero(advice, FS_ADVICE_SIZE);
    if (has_route)
        advise_route(&grid, &scratch->field, advice);
    advice[FS_ADVICE_TIME] = fs_log(1 + (real)grid.state->step++) / 3;
    const fs_landmark *likeliest = likeliest_target(mapper, memory, target);
    if (likeliest)
        advise_landmark(likeliest, grid.state, &detections, advice + FS_ADVICE_LANDMARK);
    for (size_t i = 0; i < FS_BOX_SIZE; i++)
        advice[FS_ADVICE_TARGET + i] =
            (real)(i ? TARGET_GAIN : 1) * observation[target * FS_BOX_SIZE + i];
    for (size_t i = 0; i < mapper->classes * FS_BOX_SIZE; i++)
        advice[FS_ADVICE_SIZE + i] = CONTEXT_GAIN * observation[i];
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

void fs_mapper_show(const fs_mapper *mapper, fs_mapper_memory *memory, uint32_t what, float *values)
{
    const fs_occupancy_grid grid = fs_mapper_grid(mapper, memory);
    const size_t side = mapper->sensors.side;
    const double middle = fs_occupancy_cell_at(&grid, 0, 0).x;
    if (what == FORESIM_AGENT_POSE) {
        values[0] = (float)(middle + grid.state->x);
        values[1] = (float)(middle + grid.state->y);
        values[2] = (float)grid.state->heading;
        return;
    }
    for (size_t i = 0; i < side * side; i++)
        values[i] = shown(&grid.cells[i], what);
    const fs_landmarks *landmarks = &memory->landmarks;
    for (const fs_landmark *l = landmarks->list;
         what == FORESIM_AGENT_OBJECTS && l < landmarks->list + landmarks->count; l++)
        if (l->evidence >= FS_CONFIRMED &&
            fmax(fabs((double)l->x), fabs((double)l->y)) < middle - 1)
            values[fs_occupancy_index(&grid,
                                      fs_occupancy_cell_at(&grid, (double)l->x, (double)l->y))] =
                (float)l->class_index;
}
