/* The pose plan handle: any body on a small map that changes, searched within any budgets. */
#include "script.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846

enum {
    MOST_CALLS = 24,
    MOST_SIDE = 39,
    MOST_CORNERS = 66, /* More than a plan takes. */
    MOST_VIAS = 3,
    MOST_POSES = 1 << 14
};

typedef struct host {
    foresim_plan_config map;
    foresim_pose_plan_config driving;
    foresim_terrain *terrain;
    foresim_pose_plan *plan;
    double cell; /* A cell's side, in the map's units. */
    double start[3], goal[2];
} host;

static bool create_terrain(script *s, host *h)
{
    foresim_plan_config *map = &h->map;
    foresim_plan_config_init(map, sizeof *map);
    map->width = MOST_SIDE - byte(s) % MOST_SIDE;
    map->height = MOST_SIDE - byte(s) % MOST_SIDE;
    const uint32_t flags = byte(s);
    map->encoding = FORESIM_MAP_COSTMAP;
    map->enter_unknown = flags & 1;
    map->one_way = flags >> 1 & 1;
    map->cost_planes = flags & 4 ? 8 : 1;
    h->cell = 1;
    if (flags & 8) {
        h->cell = map->resolution = number(s, 0.05, 2);
        map->origin_x = number(s, 0, 100);
        map->origin_y = number(s, 0, -100);
        map->origin_yaw = number(s, 0, 7);
    }
    map->radius = flags & 16 ? h->cell * number(s, 0, 4) : 0;
    foresim_planner *planner = NULL;
    require(accepted(foresim_planner_create_shortest(context, &planner)));
    accepted(foresim_terrain_create(planner, map, &h->terrain));
    foresim_planner_destroy(planner);
    return h->terrain != NULL;
}

/* Corners anywhere would nearly always cross, so most bodies have theirs in order round a point. */
static size_t draw_footprint(script *s, double cell, double *footprint)
{
    const size_t corners = byte(s) % (MOST_CORNERS + 1);
    const bool is_in_order = byte(s) % 4 < 3;
    const double ahead = cell * number(s, 0, 6);
    const double length = cell * number(s, 0.1, 12);
    const double width = cell * number(s, 0.1, 12);
    for (size_t i = 0; i < corners; i++) {
        const double turns = is_in_order ? ((double)i + 0.5) / (double)corners : number(s, 0, 1);
        const double reach = number(s, 1, 0.05);
        footprint[2 * i] = ahead + length * reach * cos(2 * PI * turns);
        footprint[2 * i + 1] = width * reach * sin(2 * PI * turns);
    }
    return 2 * corners;
}

static bool create_plan(script *s, host *h)
{
    double footprint[2 * MOST_CORNERS];
    const size_t length = draw_footprint(s, h->cell, footprint);
    foresim_pose_plan_config *driving = &h->driving;
    foresim_pose_plan_config_init(driving, sizeof *driving);
    driving->reverses = byte(s) % 2;
    driving->turning_radius = h->cell * number(s, 0, 24);
    driving->reverse_factor = exp(number(s, 0, 6.9));
    driving->margin = h->cell * number(s, 0, 8);
    driving->spacing = h->cell * number(s, 4, 0.05);
    driving->states = 1024 + 4 * byte(s);
    return accepted(foresim_pose_plan_create(h->terrain, footprint, length, driving, &h->plan));
}

/* Mostly on the map. */
static void draw_position(script *s, const host *h, double *position)
{
    const double x = h->cell * h->map.width * number(s, 0, 1);
    const double y = h->cell * h->map.height * number(s, 0, 1);
    const double yaw = h->map.origin_yaw;
    position[0] = h->map.origin_x + x * cos(yaw) - y * sin(yaw);
    position[1] = h->map.origin_y + x * sin(yaw) + y * cos(yaw);
}

static void draw_pose(script *s, const host *h, double *pose)
{
    draw_position(s, h, pose);
    pose[2] = number(s, 0, 2 * PI);
}

static void set_trip(script *s, host *h)
{
    double start[3];
    double goal[3];
    double vias[2 * MOST_VIAS];
    draw_pose(s, h, start);
    draw_pose(s, h, goal);
    const size_t goal_length = 3 - byte(s) % 2;
    const size_t via_count = byte(s) % (MOST_VIAS + 1);
    for (size_t i = 0; i < via_count; i++)
        draw_position(s, h, vias + 2 * i);
    if (accepted(
            foresim_pose_plan_set_trip(h->plan, start, goal, goal_length, vias, 2 * via_count))) {
        memcpy(h->start, start, sizeof h->start);
        memcpy(h->goal, goal, sizeof h->goal);
    }
}

/* Fill a rectangle of one layer. */
static void edit_map(script *s, const host *h)
{
    static uint8_t cells[MOST_SIDE * MOST_SIDE];
    static float factors[8 * MOST_SIDE * MOST_SIDE];
    const uint32_t layer = byte(s) % 4;
    uint32_t box[4];
    box[0] = byte(s) % h->map.width;
    box[1] = byte(s) % h->map.height;
    box[2] = 1 + byte(s) % (h->map.width - box[0]);
    box[3] = 1 + byte(s) % (h->map.height - box[1]);
    const size_t area = (size_t)box[2] * box[3];
    if (layer == 3) {
        for (size_t i = 0; i < h->map.cost_planes * area; i++)
            factors[i] = i % area ? factors[i - 1] : (float)number(s, 0.1, 20);
        accepted(foresim_terrain_set_costs(h->terrain, box, factors, h->map.cost_planes * area));
        return;
    }
    memset(cells, (int)byte(s), area);
    accepted(layer == 2 ? foresim_terrain_set_allowed_moves(h->terrain, box, cells, area)
                        : foresim_terrain_set_map(h->terrain, box, cells, area));
}

static void roll_map(script *s, host *h)
{
    const double x = h->map.origin_x + h->cell * floor(number(s, -4, 4));
    const double y = h->map.origin_y + h->cell * floor(number(s, -4, 4));
    if (accepted(foresim_terrain_set_origin(h->terrain, x, y))) {
        h->map.origin_x = x;
        h->map.origin_y = y;
    }
}

/* What poses.h promises of any route. Positions far from the origin are rounded. */
static void check_route(const host *h, const double *poses, size_t count)
{
    const double *last = poses + 4 * (count - 1);
    const double rounding = 1e-6 * h->cell + 1e-14 * (fabs(poses[0]) + fabs(poses[1]));
    require(poses[0] == h->start[0] && poses[1] == h->start[1]);
    require(count == 1 || (last[0] == h->goal[0] && last[1] == h->goal[1]));
    for (const double *pose = poses; pose <= last; pose += 4) {
        uint8_t fits = 0;
        require(accepted(foresim_pose_plan_fits(h->plan, pose, 3, &fits, 1)));
        require(fits || rounding > 2e-6 * h->cell);
        require(fabs(pose[2]) <= PI);
        require(pose[3] == 1 || (pose[3] == -1 && h->driving.reverses) ||
                (pose[3] == 0 && (h->driving.turning_radius == 0 || count == 1)));
    }
    for (const double *pose = poses; pose < last; pose += 4) {
        require(hypot(pose[4] - pose[0], pose[5] - pose[1]) <= h->driving.spacing + rounding);
        require(fabs(remainder(pose[6] - pose[2], 2 * PI)) <= 0.1 + 1e-6);
    }
}

static void read_route(const host *h)
{
    foresim_pose_summary summary;
    size_t count;
    const foresim_status status = foresim_pose_plan_path(h->plan, NULL, 0, &count);
    require(accepted(status) && (status == FORESIM_OK) == (count > 0));
    require(accepted(foresim_pose_plan_get_summary(h->plan, &summary, sizeof summary)));
    require(summary.length >= 0 && summary.cost >= 0 && isfinite(summary.length + summary.cost));
    require(summary.states <= h->driving.states && *foresim_pose_plan_explain(h->plan));
    if (count == 0 || count > MOST_POSES)
        return;
    double *poses = malloc(4 * count * sizeof *poses);
    require(poses && foresim_pose_plan_path(h->plan, poses, 4 * count, &count) == FORESIM_OK);
    check_route(h, poses, count);
    free(poses);
}

static uint64_t budget(script *s)
{
    const uint64_t root = byte(s);
    return root * root;
}

static void call(script *s, host *h)
{
    double pose[3];
    switch (byte(s) % 8) {
    case 1:
        set_trip(s, h);
        break;
    case 2:
    case 3:
        edit_map(s, h);
        break;
    case 4:
        require(accepted(foresim_terrain_update(h->terrain, budget(s))));
        break;
    case 5:
        roll_map(s, h);
        break;
    case 6:
        draw_pose(s, h, pose);
        accepted(foresim_pose_plan_fits(h->plan, pose, 3, &(uint8_t){0}, 1));
        break;
    case 7:
        read_route(h);
        break;
    default:
        accepted(foresim_pose_plan_solve(h->plan, budget(s)));
        read_route(h);
    }
}

void fuzz_poses(const uint8_t *bytes, size_t size)
{
    script s = {bytes, bytes + size};
    host h = {0};
    if (create_terrain(&s, &h) && create_plan(&s, &h))
        for (size_t calls = 0; calls < MOST_CALLS && s.next < s.end; calls++)
            call(&s, &h);
    foresim_pose_plan_destroy(h.plan);
    foresim_terrain_destroy(h.terrain);
}
