/* One search, frame by frame: moving, sensing, and how it ends. */
#include "base/status.h"
#include "sim/env/drift.h"
#include "sim/robot/robot.h"
#include "sim/robot/rules.h"
#include "sim/robot/sight.h"

/* In metres. */
#define ARRIVED 1e-3     /* Nearer to the advised position, the robot only turns. */
#define CONTACT_GAP 1e-7 /* It stops this short of an obstacle, so rounding never lets it in. */

#define TURN_SLACK 1e-9 /* Radians. A turn of just the limit is done in one frame. */

static double wrap(double angle)
{
    return fabs(angle) <= FS_HALF_CIRCLE ? angle : remainder(angle, 2 * FS_HALF_CIRCLE);
}

static void sense(foresim_robot *robot)
{
    const fs_floor_plan *plan = robot->plans[robot->errand.room];
    const fs_robot_pose pose = robot->poses[robot->result.frames];
    fs_laser_scan(&robot->laser, plan->obstacles, pose.place, fs_xy_facing(pose.yaw));
    fs_object_detector_look(&robot->detector, plan, pose, robot->errand.seed);
}

void fs_robot_begin(foresim_robot *robot, const foresim_errand *errand, double shortest)
{
    robot->started = true;
    robot->errand = *errand;
    robot->result = (foresim_robot_result){.outcome = FORESIM_RUNNING, .shortest = shortest};
    robot->poses[0] = (fs_robot_pose){{errand->x, errand->z}, wrap(errand->yaw)};
    robot->odometry = (fs_robot_pose){{0, 0}, 0};
    sense(robot);
}

foresim_status fs_robot_check_started(const foresim_robot *robot)
{
    FS_REQUIRE(robot);
    if (!robot->started)
        return FS_FAIL(FORESIM_ERROR_STATE, "the robot has no search: call foresim_robot_reset");
    return FORESIM_OK;
}

foresim_status foresim_robot_sense(const foresim_robot *robot, foresim_senses *senses, size_t size)
{
    FS_TRY(fs_robot_check_started(robot));
    const foresim_senses sensed = {
        .beam_count = robot->config.beam_count,
        .detection_count = (uint32_t)robot->detector.count,
        .has_image = 1,
        .x = robot->odometry.place.x,
        .y = robot->odometry.place.y,
        .yaw = robot->odometry.yaw,
        .angle_min = -FS_HALF_CIRCLE,
        .angle_increment = 2 * FS_HALF_CIRCLE / robot->config.beam_count,
        .range_max = FS_LASER_RANGE,
        .ranges = robot->laser.ranges,
        .classes = robot->detector.classes,
        .detections = (const float *)robot->detector.detections,
    };
    return fs_struct_write("senses", senses, size, &sensed, sizeof sensed);
}

static bool has_found_target(const foresim_robot *robot)
{
    const fs_floor_plan *plan = robot->plans[robot->errand.room];
    const fs_robot_pose pose = robot->poses[robot->result.frames];
    fs_eye eye = {.room = plan->room, .place = pose.place, .facing = fs_xy_facing(pose.yaw)};
    fs_xy offset;
    for (size_t i = 0; i < plan->item_count; i++)
        if (plan->items[i].class_index == robot->errand.target &&
            fs_eye_find(&eye, &plan->items[i], FS_SUCCESS_REACH, &offset))
            return true;
    return false;
}

static void stop(foresim_robot *robot, bool claims_success)
{
    foresim_robot_result *result = &robot->result;
    result->outcome = claims_success && has_found_target(robot) ? FORESIM_SUCCESS : FORESIM_FAILURE;
    if (result->outcome == FORESIM_SUCCESS)
        result->spl =
            result->travelled > result->shortest ? result->shortest / result->travelled : 1;
}

static void count_on_odometry(foresim_robot *robot, double turned, double moved)
{
    const fs_drift drift =
        fs_drift_at(robot->errand.seed, robot->result.frames, robot->config.drift);
    fs_robot_pose *odometry = &robot->odometry;
    const double yaw = odometry->yaw + turned * (1 + (double)drift.turn);
    const fs_xy per_metre = {1 + (double)drift.length, (double)drift.sideways};
    odometry->place =
        fs_xy_along(odometry->place, fs_xy_out_of(fs_xy_facing(yaw), per_metre), moved);
    odometry->yaw = wrap(yaw + moved * (double)drift.heading);
}

/* Turn, and then drive straight until something is in the way. */
static void move(foresim_robot *robot, double turn, double distance)
{
    foresim_robot_result *result = &robot->result;
    fs_robot_pose pose = robot->poses[result->frames];
    pose.yaw = wrap(pose.yaw + turn);
    if (distance > 0) {
        const fs_xy facing = fs_xy_facing(pose.yaw);
        const double clear = fs_obstacles_sweep(robot->plans[robot->errand.room]->obstacles,
                                                pose.place, facing, distance, FS_BODY_RADIUS);
        if (clear < distance) {
            result->collisions++;
            distance = fmax(clear - CONTACT_GAP, 0);
        }
        pose.place = fs_xy_along(pose.place, facing, distance);
    }
    robot->poses[++result->frames] = pose;
    result->travelled += distance;
    result->turned += fabs(turn);
    if (result->travelled >= FS_LONGEST_DRIVE || result->frames == FS_MOST_FRAMES)
        result->outcome = FORESIM_TIMEOUT;
    count_on_odometry(robot, turn, distance);
    sense(robot);
}

static void follow(foresim_robot *robot, const foresim_advice *advice)
{
    const fs_xy way = fs_xy_between(robot->odometry.place, (fs_xy){advice->x, advice->y});
    const double distance = fs_xy_length(way);
    const bool arrived = distance <= ARRIVED;
    const double wanted = wrap((arrived ? advice->yaw : atan2(way.y, way.x)) - robot->odometry.yaw);
    const bool drives = !arrived && fabs(wanted) <= FS_FRAME_TURN + TURN_SLACK;
    move(robot, fs_within(wanted, FS_FRAME_TURN), drives ? fmin(distance, FS_FRAME_MOVE) : 0);
}

foresim_status foresim_robot_drive(foresim_robot *robot, const foresim_advice *advice,
                                   uint32_t *outcome)
{
    FS_TRY(fs_robot_check_started(robot));
    FS_REQUIRE(outcome);
    foresim_advice given = {0};
    FS_TRY(fs_struct_read("advice", &given, sizeof given, advice));
    FS_REQUIRE_FIELD(&given, state, FORESIM_MAPPER_IDLE, FORESIM_MAPPER_EXHAUSTED);
    if (!isfinite(given.x) || !isfinite(given.y) || !isfinite(given.yaw))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the advice's x, y or yaw is not finite");
    if (robot->result.outcome != FORESIM_RUNNING)
        return FS_FAIL(FORESIM_ERROR_STATE, "the search has ended: call foresim_robot_reset");

    if (given.state == FORESIM_MAPPER_FOUND || given.state == FORESIM_MAPPER_EXHAUSTED)
        stop(robot, given.state == FORESIM_MAPPER_FOUND);
    else
        follow(robot, &given);
    *outcome = robot->result.outcome;
    return FORESIM_OK;
}

foresim_status foresim_robot_get_result(const foresim_robot *robot, double *poses, size_t capacity,
                                        foresim_robot_result *result, size_t size)
{
    FS_TRY(fs_robot_check_started(robot));
    const size_t count = poses ? (size_t)robot->result.frames + 1 : 0;
    FS_TRY(fs_check_capacity("poses", capacity, 3 * count));
    FS_TRY(fs_struct_write("result", result, size, &robot->result, sizeof robot->result));
    for (size_t i = 0; i < count; i++) {
        poses[3 * i] = robot->poses[i].place.x;
        poses[3 * i + 1] = robot->poses[i].place.y;
        poses[3 * i + 2] = robot->poses[i].yaw;
    }
    return FORESIM_OK;
}
