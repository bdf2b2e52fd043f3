#include "mapper/continuous/local_planner.h"

#include "mapper/ray.h"

/* In blocks. */
#define LOOK_AHEAD 6    /* How far along the route to aim, if the way there is straight. */
#define HORIZON 1.5     /* The longest move that is advised. */
#define DETOUR 0.5      /* The length of a move that swerves round an obstacle. */
#define LEAST_GAIN 0.06 /* A move that gains less than this gets nowhere. */

/* In cells. */
#define ARRIVED 0.75
#define SAMPLING_ERROR 0.1
#define MAP_MARGIN 0.4 /* An obstacle may reach this much nearer than its point on the map. */
#define OFF_ROUTE 2    /* And a block's side, since a straight line cuts the route's corners. */

#define SWERVE_STEP 0.1 /* Radians. */

enum {
    SWERVES = 14, /* To each side. */
    MOST_OBSTACLES = 512
};

static double distance_to(const fs_occupancy_grid *grid, fs_point point)
{
    return fs_distance((fs_point){grid->state->x, grid->state->y}, point);
}

static size_t stretch_end(const fs_travel *travel, const fs_occupancy_grid *grid)
{
    return fs_min(travel->passed + LOOK_AHEAD * (size_t)grid->shape->block,
                  travel->route_length - 1);
}

bool fs_route_catch_up(fs_travel *travel, const fs_occupancy_grid *grid)
{
    const fs_point here = {grid->state->x, grid->state->y};
    double least = distance_to(grid, fs_route_point(travel, grid, travel->passed));
    for (size_t i = travel->passed + 1, last = stretch_end(travel, grid); i <= last; i++) {
        const fs_point point = fs_route_point(travel, grid, i);
        /* Beyond a thin wall, a later part of the route can be nearer. */
        if (distance_to(grid, point) < least && fs_is_in_sight(grid, here, point)) {
            least = distance_to(grid, point);
            travel->passed = i;
        }
    }
    return travel->passed + 1 == travel->route_length && least < ARRIVED;
}

bool fs_route_holds(const fs_travel *travel, const fs_occupancy_grid *grid)
{
    const double offset = distance_to(grid, fs_route_point(travel, grid, travel->passed));
    for (size_t i = travel->passed + 1, last = stretch_end(travel, grid); i <= last; i++)
        if (!fs_is_clear(&grid->cells[travel->route[i]]) && travel->tails[travel->route[i]] == 0)
            return false;
    return offset < OFF_ROUTE + grid->shape->block;
}

static bool is_straight_to(const fs_occupancy_grid *grid, fs_point point)
{
    float length;
    fs_ray ray = fs_ray_between(grid, (fs_point){grid->state->x, grid->state->y}, point, &length);
    /* The robot skirts crowded cells, so its line may begin among them. */
    while (fs_ray_advance(&ray, length))
        if (ray.distance > 1 ? !fs_is_clear(ray.cell) : !(ray.cell->bits & FS_OPEN))
            return false;
    return true;
}

static fs_point choose_aim(const fs_travel *travel, const fs_occupancy_grid *grid)
{
    size_t index = stretch_end(travel, grid);
    while (index > travel->passed + 1 && !is_straight_to(grid, fs_route_point(travel, grid, index)))
        index--;
    return fs_route_point(travel, grid, index);
}

/* The points that the next move could touch, from the robot and along the grid's axes. */
typedef struct obstacles {
    fs_point points[2 * MOST_OBSTACLES]; /* Of the scan, and of the map. */
    size_t count;
    double radius;
} obstacles;

static void add_obstacle(obstacles *near, fs_point point)
{
    if (near->count < FS_COUNT(near->points))
        near->points[near->count++] = point;
    /* A robot that is already too near an obstacle may move, so long as it gets no nearer. */
    near->radius = fmin(near->radius, sqrt(point.x * point.x + point.y * point.y));
}

/* The map stands in for the laser where its beams are missing or coarse, or pass a thin thing. */
static void gather_unscanned(const fs_scan *scan, const fs_occupancy_grid *grid, double reach,
                             obstacles *near)
{
    const fs_box box = fs_box_overlap(
        fs_box_grown(fs_box_of(fs_occupancy_here(grid)), (int32_t)reach + 1), grid->state->known);
    const bool is_coarse = fabs(scan->angle_increment) * reach > 1;
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            if (!(fs_occupancy_at(grid, at)->bits & FS_BLOCKED))
                continue;
            const fs_point point = fs_occupancy_point(grid, at);
            const fs_point offset = {point.x - grid->state->x, point.y - grid->state->y};
            const double distance = sqrt(offset.x * offset.x + offset.y * offset.y);
            if (distance >= reach)
                continue;
            const double beam =
                fs_scan_length_at(scan, atan2(offset.y, offset.x) - fs_yaw_of(grid->state));
            const double share = distance > 2 * MAP_MARGIN ? 1 - MAP_MARGIN / distance : 1;
            if (is_coarse || beam == 0 || beam > distance + 1)
                add_obstacle(near, (fs_point){share * offset.x, share * offset.y});
        }
}

static void gather(const fs_scan *scan, const fs_occupancy_grid *grid, obstacles *near)
{
    const fs_transform robot = fs_robot_frame(grid->state);
    const double reach = grid->shape->radius + HORIZON * grid->shape->block;
    near->radius = grid->shape->radius;
    near->count = 0;
    /* Of a very fine scan, the nearest hit of each few beams is enough. */
    const size_t group = (scan->count + MOST_OBSTACLES - 1) / MOST_OBSTACLES;
    for (size_t first = 0; first < scan->count; first += group) {
        const fs_beam *nearest = NULL;
        for (size_t i = first; i < fs_min(first + group, scan->count); i++)
            if (scan->beams[i].is_hit && (!nearest || scan->beams[i].length < nearest->length))
                nearest = &scan->beams[i];
        if (!nearest)
            continue;
        const fs_point point = fs_beam_end(scan, nearest);
        if (point.x * point.x + point.y * point.y < reach * reach)
            add_obstacle(near, fs_turned(&robot, point));
    }
    gather_unscanned(scan, grid, reach, near);
    near->radius *= 1 - 1e-3;
}

/* How far the body can go in a direction, up to `limit`. */
static double free_distance(const obstacles *near, fs_point direction, double limit)
{
    for (const fs_point *p = near->points; p < near->points + near->count; p++) {
        const double along = p->x * direction.x + p->y * direction.y;
        const double aside = p->x * direction.y - p->y * direction.x;
        const double chord = near->radius * near->radius - aside * aside;
        if (along > 0 && chord > 0)
            limit = fmin(limit, along - sqrt(chord));
    }
    return limit;
}

bool fs_route_steer(const fs_travel *travel, const fs_occupancy_grid *grid, const fs_scan *scan,
                    fs_point *waypoint)
{
    const double block = grid->shape->block;
    const fs_point here = {grid->state->x, grid->state->y};
    const fs_point aim = choose_aim(travel, grid);
    const double angle = atan2(aim.y - here.y, aim.x - here.x);
    const double wanted = fmin(distance_to(grid, aim), HORIZON * block);
    const double detour = fmin(wanted, DETOUR * block);
    obstacles near;
    gather(scan, grid, &near);

    /* Swerve as little as will leave room for a whole detour, or else so as to gain the most. */
    double most_gain = 0;
    for (int i = 0; i <= 2 * SWERVES; i++) {
        const int steps = i % 2 ? (i + 1) / 2 : -i / 2;
        const double swerve = SWERVE_STEP * steps;
        const fs_point direction = {cos(angle + swerve), sin(angle + swerve)};
        const double length = free_distance(&near, direction, i == 0 ? wanted : detour);
        if (length * cos(swerve) > most_gain) {
            most_gain = length * cos(swerve);
            *waypoint = (fs_point){here.x + length * direction.x, here.y + length * direction.y};
        }
        if (length >= detour)
            break;
    }
    return most_gain > fmin(LEAST_GAIN * block, wanted / 2);
}

bool fs_way_is_free(const fs_occupancy_grid *grid, const fs_scan *scan, fs_point waypoint)
{
    const double distance = distance_to(grid, waypoint);
    const fs_point direction = {(waypoint.x - grid->state->x) / distance,
                                (waypoint.y - grid->state->y) / distance};
    obstacles near;
    gather(scan, grid, &near);
    /* The way was chosen to graze an obstacle, and each scan meets that at other points. */
    near.radius = fmax(near.radius - SAMPLING_ERROR, 0);
    return free_distance(&near, direction, distance) >= distance;
}

void fs_route_condemn(const fs_travel *travel, const fs_occupancy_grid *grid)
{
    const size_t last = travel->route_length - 1;
    for (size_t i = fs_min(travel->passed + 1, last); i <= fs_min(travel->passed + 2, last); i++)
        grid->cells[travel->route[i]].bits |= FS_IMPASSABLE;
}
