/* Drawing a search, or checking one that the host gives. */
#include "base/random.h"
#include "base/status.h"
#include "sim/robot/robot.h"
#include "sim/robot/rules.h"

/* In metres. */
#define LEAST_DRIVE 1.0
#define SPARE_ROOM 0.05 /* So that no search that is drawn hangs on a gap of millimetres. */
#define FURTHEST_START 1e4

#define MOST_EFFORT (INT64_C(1) << 32) /* A few seconds at most; a house takes a millisecond. */

enum {
    MOST_DRAWS = 1000
};

static const foresim_errand defaults = {0};

foresim_status foresim_errand_init(foresim_errand *errand, size_t size)
{
    return fs_struct_write("errand", errand, size, &defaults, sizeof defaults);
}

static foresim_errand draw_start(const foresim_robot *robot, size_t index, fs_random *random)
{
    const foresim_room *room = robot->plans[index]->room;
    const int32_t cell = (int32_t)fs_random_below(random, room->contents.cell_count);
    foresim_errand errand = {
        .room = (uint32_t)index,
        .target = FS_NO_ERRAND_TARGET,
        .x = fs_room_x(room, cell),
        .z = fs_room_z(room, cell),
    };
    errand.yaw = fs_random_between(random, -FS_HALF_CIRCLE, FS_HALF_CIRCLE);
    errand.seed = fs_random_bits(random);
    return errand;
}

static bool fits(const foresim_robot *robot, const foresim_errand *errand, double spare_room)
{
    return fs_obstacles_admit(robot->plans[errand->room]->obstacles, (fs_xy){errand->x, errand->z},
                              FS_BODY_RADIUS + spare_room);
}

/* With room to spare, it tells only whether there is a drive. */
static double find_drive(foresim_robot *robot, const foresim_errand *errand, double spare_room)
{
    const fs_drive_query query = {
        .plan = robot->plans[errand->room],
        .start = {errand->x, errand->z},
        .target = errand->target,
        .radius = FS_BODY_RADIUS + spare_room,
        .reach = FS_SUCCESS_REACH - spare_room,
        .any = spare_room > 0,
    };
    return fs_shortest_drive(&robot->search, &query);
}

static foresim_status unsolvable(const foresim_robot *robot, const char *why)
{
    return FS_FAIL(FORESIM_ERROR_UNSOLVABLE, "%s",
                   robot->search.effort_left > 0 ? why
                                                 : "there are too many obstacles to find a drive");
}

foresim_status foresim_robot_reset(foresim_robot *robot, uint64_t seed)
{
    FS_REQUIRE(robot);
    fs_random random = fs_random_stream(seed, 0);
    robot->search.effort_left = MOST_EFFORT;
    for (size_t draws = 0;
         robot->most_items > 0 && draws < MOST_DRAWS && robot->search.effort_left > 0;) {
        const size_t room = fs_random_below(&random, robot->room_count);
        const fs_floor_plan *plan = robot->plans[room];
        if (plan->class_count == 0)
            continue;
        draws++;
        foresim_errand errand = draw_start(robot, room, &random);
        errand.target = plan->classes[fs_random_below(&random, plan->class_count)];
        if (isinf(find_drive(robot, &errand, SPARE_ROOM)))
            continue;
        const double shortest = find_drive(robot, &errand, 0);
        if (shortest >= LEAST_DRIVE && isfinite(shortest)) {
            fs_robot_begin(robot, &errand, shortest);
            return FORESIM_OK;
        }
    }
    return unsolvable(robot,
                      "no room has an object that the robot can get to by a drive of 1 m or more");
}

foresim_status foresim_robot_start(foresim_robot *robot, const foresim_errand *errand)
{
    FS_REQUIRE(robot);
    foresim_errand given = defaults;
    FS_TRY(fs_struct_read("errand", &given, sizeof given, errand));
    FS_REQUIRE_FIELD(&given, room, 0, (double)robot->room_count - 1);
    FS_REQUIRE_FIELD(&given, target, 0, (double)robot->catalogue->count - 1);
    FS_REQUIRE_FIELD(&given, reserved, 0, 0);
    FS_REQUIRE_FIELD(&given, x, -FURTHEST_START, FURTHEST_START);
    FS_REQUIRE_FIELD(&given, z, -FURTHEST_START, FURTHEST_START);
    if (!isfinite(given.yaw))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "yaw is not finite");
    if (!fits(robot, &given, 0))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the robot would start touching an obstacle");

    robot->search.effort_left = MOST_EFFORT;
    const double shortest = find_drive(robot, &given, 0);
    if (isinf(shortest))
        return unsolvable(robot, "the robot cannot get to a target from that start");
    fs_robot_begin(robot, &given, shortest);
    return FORESIM_OK;
}

foresim_status fs_robot_begin_tour(foresim_robot *robot, size_t room, uint64_t seed)
{
    FS_REQUIRE(robot);
    FS_TRY(fs_check_range("room", (double)room, 0, (double)robot->room_count - 1));
    fs_random random = fs_random_stream(seed, 0);
    for (size_t draws = 0; draws < MOST_DRAWS; draws++) {
        const foresim_errand errand = draw_start(robot, room, &random);
        if (fits(robot, &errand, SPARE_ROOM)) {
            fs_robot_begin(robot, &errand, 0);
            return FORESIM_OK;
        }
    }
    return FS_FAIL(FORESIM_ERROR_UNSOLVABLE, "rooms[%zu] has no space for the robot", room);
}

foresim_status foresim_robot_get_errand(const foresim_robot *robot, foresim_errand *errand,
                                        size_t size)
{
    FS_TRY(fs_robot_check_started(robot));
    return fs_struct_write("errand", errand, size, &robot->errand, sizeof robot->errand);
}
