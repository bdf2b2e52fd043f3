#include "mapper/continuous/pursuit.h"

#include "mapper/continuous/approach.h"
#include "mapper/continuous/decision.h"
#include "mapper/continuous/local_planner.h"
#include "mapper/ray.h"

/* In blocks. The robot decides again after driving this far, or once a goal this near is met. */
#define DECISION_DISTANCE 1.4
#define NEAR_GOAL 3

/* The robot is stuck if it spends this effort, in radians and blocks, around one spot. */
#define MOST_EFFORT (3 * FS_FULL_TURN)

/* Or if it faces its waypoint for MOST_PUSHES steps, and stays within this many metres. */
#define PUSHING_DISTANCE 0.01
#define PUSHING_ANGLE 0.2 /* Radians. */
#define NEAREST_FELT 1.5  /* Cells, so that it is not the robot's own. */

/* A waypoint is kept until the robot has turned or driven this far, or is this near to it. */
#define STEADY_ANGLE 0.45 /* Radians. */
#define STEADY_DISTANCE 1 /* Cells. */

#define FACING_SHARE 0.35 /* Of the view: a goal within this angle is being faced. */

enum {
    DECISIONS_A_STEP = 2,
    LAST_ROUND = 1,
    MOST_PUSHES = 100,
    MOST_IDLE_STEPS = 100
};

static bool is_met(const foresim_mapper *mapper, const fs_goal *goal)
{
    const fs_occupancy_cell *cell = &mapper->grid.cells[goal->cell];
    if (!(cell->bits & FS_OPEN))
        return true;
    if (goal->kind == FS_GOAL_VIEW)
        return cell->closeness >= fs_closeness(&mapper->shape, goal->sight);
    /* A frontier recedes as the robot drives at it, which is no reason to think again. */
    return goal->kind == FS_GOAL_FRONTIER && !fs_occupancy_is_frontier(&mapper->grid, cell) &&
           fs_mapper_distance(mapper, goal->point) < NEAR_GOAL * mapper->shape.block;
}

static bool needs_decision(foresim_mapper *mapper, fs_target_sighting sighting)
{
    const fs_search_state *search = &mapper->state.search;
    if (search->goal.kind == FS_GOAL_NONE || is_met(mapper, &search->goal) ||
        fs_approach_is_stale(mapper, sighting) ||
        fs_mapper_distance(mapper, search->decided_at) > DECISION_DISTANCE * mapper->shape.block)
        return true;
    fs_route_catch_up(&mapper->travel, &mapper->grid);
    return !fs_route_holds(&mapper->travel, &mapper->grid);
}

/* A robot that has only turned to look at a place has the same costs of travel. */
static bool has_only_looked(const foresim_mapper *mapper)
{
    const fs_search_state *search = &mapper->state.search;
    return search->goal.kind == FS_GOAL_VIEW && mapper->travel.route_length > 0 &&
           is_met(mapper, &search->goal) && fs_mapper_distance(mapper, search->decided_at) < 0.5 &&
           fs_box_area(search->decided_on) == fs_box_area(mapper->state.grid.known);
}

static void dismiss(const foresim_mapper *mapper, uint32_t cell)
{
    const fs_occupancy_grid *grid = &mapper->grid;
    const fs_box box = fs_block_cells(grid, fs_block_of(grid, fs_occupancy_cell_of(grid, cell)));
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++)
            if (fs_occupancy_at(grid, at)->bits & FS_OPEN)
                fs_occupancy_at(grid, at)->bits |= FS_DISMISSED;
}

/* This, `drive` and `act` fill in the move, or return false if the goal is over. */
static bool look(foresim_mapper *mapper, bool is_in_sight, bool has_image, fs_next_move *move)
{
    const fs_goal *goal = &mapper->state.search.goal;
    const bool is_on_it = fs_mapper_distance(mapper, goal->point) < 1.5;
    move->yaw = goal->kind == FS_GOAL_FRONTIER && is_on_it ? goal->facing
                                                           : fs_mapper_yaw_to(mapper, goal->point);
    const double tolerance = FACING_SHARE * fmin(mapper->config.view, FS_QUARTER_TURN);
    if (fabs(fs_mapper_turn_to(mapper, move->yaw)) > tolerance || !has_image)
        return true;
    if (is_in_sight) /* The camera's rays passed on both sides of it. */
        fs_occupancy_view(&mapper->grid.cells[goal->cell],
                          fs_closeness(&mapper->shape, fs_mapper_distance(mapper, goal->point)));
    else
        dismiss(mapper, goal->cell);
    return false;
}

/* A slow robot that was steered afresh at every step could turn to and fro for ever. */
static bool keeps_waypoint(const foresim_mapper *mapper)
{
    const fs_search_state *search = &mapper->state.search;
    const fs_vantage from = search->steered_from;
    return search->has_waypoint &&
           fabs(fs_wrapped(mapper->state.grid.heading - (double)from.heading)) < STEADY_ANGLE &&
           fs_mapper_distance(mapper, (fs_point){(double)from.x, (double)from.y}) <
               STEADY_DISTANCE &&
           fs_mapper_distance(mapper, search->waypoint) > STEADY_DISTANCE &&
           fs_way_is_free(&mapper->grid, &mapper->scan, search->waypoint);
}

static bool steer(foresim_mapper *mapper)
{
    fs_search_state *search = &mapper->state.search;
    if (keeps_waypoint(mapper))
        return true;
    search->steered_from = fs_vantage_of(&mapper->state.grid, 0);
    search->has_waypoint =
        fs_route_steer(&mapper->travel, &mapper->grid, &mapper->scan, &search->waypoint);
    return search->has_waypoint;
}

/* A robot that pushes against something which its laser misses neither turns nor drives. */
static bool pushes_in_vain(foresim_mapper *mapper)
{
    fs_search_state *search = &mapper->state.search;
    const fs_point odometry = {mapper->state.odometry[0], mapper->state.odometry[1]};
    const double turn = fs_mapper_turn_to(mapper, fs_mapper_yaw_to(mapper, search->waypoint));
    if (fabs(turn) > PUSHING_ANGLE || fs_distance(odometry, search->pushed_at) > PUSHING_DISTANCE) {
        search->pushed_at = odometry;
        search->pushes = 0;
    }
    return ++search->pushes % MOST_PUSHES == 0;
}

/* Put what it pushes against on the map, as a bumper would: a bar as wide as the body. */
static void feel_obstacle(const foresim_mapper *mapper)
{
    const fs_transform robot = fs_robot_frame(&mapper->state.grid);
    const double ahead = fmax(mapper->shape.radius, NEAREST_FELT);
    const int halves = (int)(2 * ahead); /* Of a cell, to each side. */
    fs_occupancy_expect(&mapper->grid, 2 * ahead);
    for (int i = -halves; i <= halves; i++) {
        fs_occupancy_cell *cell =
            fs_occupancy_block(&mapper->grid, fs_placed(&robot, (fs_point){ahead, i / 2.0}));
        if (cell->hits == 0)
            cell->bits |= FS_FELT;
    }
}

static bool drive(foresim_mapper *mapper, fs_next_move *move)
{
    fs_search_state *search = &mapper->state.search;
    if (fs_mapper_distance(mapper, search->headway_at) > mapper->shape.block) {
        search->headway_at = fs_mapper_position(mapper);
        search->effort = 0;
    }
    const bool has_way = steer(mapper);
    const bool is_pushing = has_way && pushes_in_vain(mapper);
    const bool is_stuck = search->effort > MOST_EFFORT || is_pushing;
    if (is_pushing)
        feel_obstacle(mapper);
    if (is_stuck || !has_way) {
        fs_route_condemn(&mapper->travel, &mapper->grid);
        if (is_stuck && search->goal.kind != FS_GOAL_TARGET)
            dismiss(mapper, search->goal.cell);
        search->effort = 0;
        return false;
    }
    move->waypoint = search->waypoint;
    move->yaw = fs_mapper_yaw_to(mapper, search->waypoint);
    return true;
}

static bool act(foresim_mapper *mapper, bool has_image, fs_next_move *move)
{
    const fs_goal *goal = &mapper->state.search.goal;
    const bool has_arrived = fs_route_catch_up(&mapper->travel, &mapper->grid);
    if (goal->kind == FS_GOAL_TARGET)
        return has_arrived ? fs_approach_look(mapper, has_image, &move->yaw) : drive(mapper, move);
    const bool is_in_sight = goal->kind == FS_GOAL_VIEW &&
                             fs_mapper_distance(mapper, goal->point) <= goal->sight &&
                             fs_is_in_sight(&mapper->grid, fs_mapper_position(mapper), goal->point);
    return has_arrived || is_in_sight ? look(mapper, is_in_sight, has_image, move)
                                      : drive(mapper, move);
}

/* With nowhere left to go, the search has overlooked something, or the map is wrong. */
static void begin_round(foresim_mapper *mapper, uint32_t round)
{
    mapper->state.search.round = round;
    mapper->state.search.idle_steps = 0;
    mapper->state.search.goal.kind = FS_GOAL_NONE;
    fs_mapper_reconsider(mapper);
    fs_occupancy_be_thorough(&mapper->grid, round > 0);
}

/* The target may have been put down since an earlier search looked, so look everywhere again. */
static void forget_views(foresim_mapper *mapper)
{
    const fs_box known = mapper->state.grid.known;
    for (fs_cell at = {0, known.top}; at.y < known.bottom; at.y++)
        for (at.x = known.left; at.x < known.right; at.x++) {
            fs_occupancy_cell *cell = fs_occupancy_at(&mapper->grid, at);
            cell->closeness = cell->faced = 0;
        }
    mapper->state.search.inherits_views = false;
    begin_round(mapper, 0);
}

/* Until its laser has given a scan, a robot knows no ground but its own cell. */
static bool knows_ground(const foresim_mapper *mapper)
{
    const fs_occupancy_cell *own = fs_occupancy_at(&mapper->grid, fs_occupancy_here(&mapper->grid));
    unsigned bits = 0;
    for (size_t heading = 0; heading < FS_OCCUPANCY_HEADINGS; heading++)
        bits |= own[fs_occupancy_step(&mapper->grid, heading)].bits;
    return bits;
}

static fs_next_move standing(const foresim_mapper *mapper, uint32_t state)
{
    return (fs_next_move){state, fs_mapper_position(mapper), fs_yaw_of(&mapper->state.grid)};
}

/* A robot that is hemmed in may have routes, and yet be able to set off along none. */
static fs_next_move stand_idle(foresim_mapper *mapper)
{
    fs_search_state *search = &mapper->state.search;
    mapper->travel.route_length = 0;
    if (search->idle_steps < MOST_IDLE_STEPS)
        search->idle_steps++;
    else if (search->round < LAST_ROUND)
        begin_round(mapper, search->round + 1);
    else
        return standing(mapper, FORESIM_MAPPER_EXHAUSTED);
    return standing(mapper, FORESIM_MAPPER_SEARCHING);
}

fs_next_move fs_pursue(foresim_mapper *mapper, bool has_image, fs_target_sighting sighting)
{
    fs_search_state *search = &mapper->state.search;
    if (mapper->target < 0)
        return standing(mapper, FORESIM_MAPPER_IDLE);
    if (search->is_found || fs_approach_succeeds(mapper, sighting)) {
        if (!search->is_found)
            search->goal = (fs_goal){.kind = FS_GOAL_TARGET,
                                     .point = fs_landmark_position(sighting.landmark),
                                     .chance = 1};
        search->is_found = true;
        mapper->travel.route_length = 0;
        return standing(mapper, FORESIM_MAPPER_FOUND);
    }
    if (!knows_ground(mapper))
        return standing(mapper, FORESIM_MAPPER_SEARCHING);
    if (search->inherits_views && search->round > 0)
        forget_views(mapper);

    /* The work of a step is bounded. If it ends with no move, the next step goes on. */
    bool must_decide = needs_decision(mapper, sighting);
    for (size_t decisions = 0; decisions < DECISIONS_A_STEP; must_decide = true) {
        const bool keeps_costs = must_decide && has_only_looked(mapper);
        if (must_decide) {
            fs_decide(mapper, keeps_costs);
            search->has_waypoint = false;
            decisions++;
        }
        if (search->goal.kind != FS_GOAL_NONE) {
            const bool approaches = search->goal.kind == FS_GOAL_TARGET;
            fs_next_move move = standing(mapper, approaches ? FORESIM_MAPPER_APPROACHING
                                                            : FORESIM_MAPPER_SEARCHING);
            if (act(mapper, has_image, &move)) {
                search->idle_steps = 0;
                return move;
            }
            search->goal.kind = FS_GOAL_NONE;
        } else if (!keeps_costs && search->round < LAST_ROUND) {
            begin_round(mapper, search->round + 1);
        } else if (!keeps_costs && !search->inherits_views) {
            return standing(mapper, FORESIM_MAPPER_EXHAUSTED);
        }
    }
    return stand_idle(mapper);
}
