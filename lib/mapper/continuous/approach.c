#include "mapper/continuous/approach.h"

#include "mapper/ray.h"

/* As shares of the reach. */
#define AIM_SHARE 0.75   /* The robot plans to get this near. */
#define SURE_SHARE 0.76  /* One measured distance this short is enough by itself. */
#define LAST_SHARE 0.92  /* Enough in the first round, where the robot can get no nearer. */
#define RETRY_SHARE 1.05 /* After one try, another is made only from within this. */

/* Otherwise the estimate must be within reach by so many standard deviations. */
#define DEVIATIONS 2

/* More than one false report gives, even if it is repeated while the robot turns a little. */
#define EVIDENCE_TO_STOP 1.5F

/* With a larger range error, a landmark still needs a view from the side. */
#define LOCALISED_ERROR 0.15
#define PARALLAX_COSINE 0.87

/* A goal costs the metres to drive, and these. */
#define COST_OF_SHORTFALL 4 /* For each metre by which it stays too far from the target. */
#define COST_OF_DOUBT 1.0   /* Metres, for a tentative landmark. */
#define COST_OF_NO_PARALLAX 3.0
#define COST_OF_HIDING 20.0

#define WINDOW 3.0     /* Metres beyond the reach: how far from a target its goal may lie. */
#define PULL_WIDTH 1.5 /* Metres. */

#define LOOK_TOLERANCE 0.1 /* Radians. */
#define LOOK_SHARE 0.3     /* Of the view: how far to each side of the target the robot looks. */

enum {
    LOOKS = 4,
    LOOKS_TO_SETTLE = 2, /* After these, a distance that is nearly out of reach will do. */
    MOST_TARGETS = 8     /* That one decision weighs. */
};

static double reach_of(const foresim_mapper *mapper)
{
    return fs_mapper_cells(mapper, mapper->config.reach);
}

static bool is_target(const foresim_mapper *mapper, const fs_landmark *l)
{
    return (int32_t)l->class_index == mapper->target;
}

static bool is_localised(const fs_landmark *l)
{
    return (double)l->range_error < LOCALISED_ERROR;
}

/* Whether a view from `point` would cross the latest one at a useful angle. */
static bool has_parallax(const fs_landmark *l, fs_point point)
{
    const fs_point position = fs_landmark_position(l);
    const fs_point latest = {(double)l->seen_from[0], (double)l->seen_from[1]};
    const double dot = (point.x - position.x) * (latest.x - position.x) +
                       (point.y - position.y) * (latest.y - position.y);
    return dot < PARALLAX_COSINE * fs_distance(point, position) * fs_distance(latest, position);
}

/* A wall and a table look alike on the map, so only the side that was seen is sure. */
static bool may_be_hidden(const fs_occupancy_grid *grid, const fs_landmark *l, fs_point anchor,
                          fs_point point)
{
    const fs_point seen_from = {(double)l->seen_from[0], (double)l->seen_from[1]};
    return !fs_is_in_sight(grid, point, anchor) && !fs_is_in_sight(grid, point, seen_from);
}

static fs_box window_around(const foresim_mapper *mapper, fs_point position)
{
    const double radius = reach_of(mapper) + fs_mapper_cells(mapper, WINDOW);
    const double middle = fs_occupancy_middle(&mapper->grid);
    const fs_box box = {
        (int32_t)(middle + position.x - radius), (int32_t)(middle + position.y - radius),
        (int32_t)(middle + position.x + radius), (int32_t)(middle + position.y + radius)};
    return fs_box_overlap(box, mapper->state.grid.known);
}

typedef struct offer {
    double cost;
    uint32_t cell;
    const fs_landmark *landmark;
} offer;

static void weigh(const foresim_mapper *mapper, const fs_landmark *l, offer *best)
{
    const fs_travel *travel = &mapper->travel;
    const fs_point position = fs_landmark_position(l);
    const double reach = reach_of(mapper);
    const double limit = l->tried > 0 ? fmin((double)l->tried - 1, RETRY_SHARE * reach) : HUGE_VAL;
    const double doubt = l->evidence < FS_CONFIRMED ? fs_mapper_cells(mapper, COST_OF_DOUBT) : 0;
    fs_point anchor;
    const bool has_anchor = fs_find_anchor(&mapper->grid, l, &anchor);
    const fs_box box = window_around(mapper, position);
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            const size_t cell = fs_occupancy_index(&mapper->grid, at);
            double cost = doubt + travel->costs[cell] * (1.0 / FS_COST_OF_A_CELL);
            if (cost >= best->cost || travel->costs[cell] == FS_NOT_REACHED || travel->tails[cell])
                continue;
            const fs_point point = fs_occupancy_centre(&mapper->grid, at);
            const double distance = fs_distance(point, position);
            cost += COST_OF_SHORTFALL * fmax(distance - AIM_SHARE * reach, 0);
            if (!is_localised(l) && !has_parallax(l, point))
                cost += fs_mapper_cells(mapper, COST_OF_NO_PARALLAX);
            if (cost < best->cost && has_anchor && may_be_hidden(&mapper->grid, l, anchor, point))
                cost += fs_mapper_cells(mapper, COST_OF_HIDING);
            if (cost < best->cost && distance < limit)
                *best = (offer){cost, (uint32_t)cell, l};
        }
}

/* The nearest target that is farther than `beyond`, or NULL. */
static const fs_landmark *next_target(const foresim_mapper *mapper, double *beyond)
{
    const fs_landmark *next = NULL;
    double least = HUGE_VAL;
    for (const fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks);
         l++) {
        const double distance =
            is_target(mapper, l) ? fs_mapper_distance(mapper, fs_landmark_position(l)) : HUGE_VAL;
        if (distance > *beyond && distance < least) {
            least = distance;
            next = l;
        }
    }
    *beyond = least;
    return next;
}

bool fs_approach_choose(foresim_mapper *mapper)
{
    offer best = {.cost = HUGE_VAL};
    double beyond = -1;
    for (size_t i = 0; i < MOST_TARGETS || !best.landmark; i++) {
        const fs_landmark *l = next_target(mapper, &beyond);
        if (!l)
            break;
        weigh(mapper, l, &best);
    }
    if (best.landmark)
        mapper->state.search.goal = (fs_goal){.kind = FS_GOAL_TARGET,
                                              .cell = best.cell,
                                              .point = fs_landmark_position(best.landmark),
                                              .chance = 1};
    return best.landmark;
}

/* The landmark that the goal was made for, unless it has since moved or faded. */
static fs_landmark *goal_landmark(const foresim_mapper *mapper)
{
    const fs_goal *goal = &mapper->state.search.goal;
    fs_landmark *nearest = NULL;
    double least = 0.5;
    for (fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks); l++)
        if (is_target(mapper, l) && fs_distance(fs_landmark_position(l), goal->point) < least) {
            least = fs_distance(fs_landmark_position(l), goal->point);
            nearest = l;
        }
    return nearest;
}

bool fs_approach_is_stale(const foresim_mapper *mapper, fs_target_sighting sighting)
{
    const fs_landmark *seen = sighting.landmark;
    if (mapper->state.search.goal.kind != FS_GOAL_TARGET)
        return seen && seen->tried == 0;
    return !goal_landmark(mapper) || (seen && seen->first_step == mapper->state.grid.step);
}

/* Whether the robot has stood at the end of its route, and looked at the target from there. */
static bool is_looking(const foresim_mapper *mapper)
{
    const fs_search_state *search = &mapper->state.search;
    return search->looks > 0 && fs_mapper_distance(mapper, search->looked_from) < 2;
}

bool fs_approach_succeeds(const foresim_mapper *mapper, fs_target_sighting sighting)
{
    const fs_search_state *search = &mapper->state.search;
    const fs_landmark *l = sighting.landmark;
    if (!l || l->evidence < EVIDENCE_TO_STOP)
        return false;
    const double reach = reach_of(mapper);
    const double share = fs_mapper_distance(mapper, fs_landmark_position(l)) / reach;
    if (sighting.measured <= SURE_SHARE * reach ||
        (is_localised(l) && share <= 1 - DEVIATIONS * (double)l->range_error))
        return true;
    if (!is_looking(mapper) || search->looks < LOOKS_TO_SETTLE)
        return false;
    return search->round > 0 ? share <= 1 : is_localised(l) && share <= LAST_SHARE;
}

bool fs_approach_look(foresim_mapper *mapper, bool has_image, double *yaw)
{
    static const double sides[LOOKS] = {0, 1, 0, -1};
    fs_search_state *search = &mapper->state.search;
    if (!is_looking(mapper)) {
        search->looks = 0;
        search->looked_from = fs_mapper_position(mapper);
    }
    const double toward = fs_mapper_yaw_to(mapper, search->goal.point);
    const double aside = LOOK_SHARE * fmin(mapper->config.view, FS_QUARTER_TURN);
    if (search->looks < LOOKS && has_image &&
        fabs(fs_mapper_turn_to(mapper, toward + aside * sides[search->looks])) < LOOK_TOLERANCE)
        search->looks++;
    if (search->looks < LOOKS) {
        *yaw = toward + aside * sides[search->looks];
        return true;
    }
    fs_landmark *l = goal_landmark(mapper);
    const double end =
        fs_distance(fs_route_point(&mapper->travel, &mapper->grid, mapper->travel.route_length - 1),
                    search->goal.point);
    if (l)
        l->tried = (float)fmax(end, 0.5);
    search->looks = 0;
    return false;
}

double fs_approach_pull(const foresim_mapper *mapper, fs_point point)
{
    double least = HUGE_VAL;
    for (const fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks);
         l++)
        if (is_target(mapper, l) && l->evidence >= FS_CONFIRMED)
            least = fmin(least, fs_distance(point, fs_landmark_position(l)));
    return least < HUGE_VAL ? exp(-least / fs_mapper_cells(mapper, PULL_WIDTH)) : 0;
}
