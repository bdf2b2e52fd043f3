#include "sim/robot/detector.h"

#include "base/random.h"
#include "sim/robot/rules.h"
#include "sim/robot/sight.h"

#define MISS_CHANCE 0.3
#define DISTANCE_ERROR 0.1 /* The standard deviation, as a share of the distance. */
#define LEAST_CONFIDENCE 0.4
#define FALSE_REPORT_CHANCE 0.02
#define NEAREST_FALSE_REPORT 0.5 /* Metres. */

void fs_object_detector_lay_out(fs_object_detector *detector, fs_arena *arena, size_t most_items)
{
    FS_TAKE(arena, detector->classes, most_items + 1, 1);
    FS_TAKE(arena, detector->detections, most_items + 1, 1);
}

static uint64_t seed_of_pose(uint64_t seed, fs_robot_pose pose)
{
    const long headings = lround(2 * FS_HALF_CIRCLE / FS_FRAME_TURN);
    seed = foresim_seed(seed, (uint64_t)lround(pose.place.x / FS_FRAME_MOVE));
    seed = foresim_seed(seed, (uint64_t)lround(pose.place.y / FS_FRAME_MOVE));
    return foresim_seed(seed, (uint64_t)((lround(pose.yaw / FS_FRAME_TURN) + headings) % headings));
}

static void report(fs_object_detector *detector, fs_random *random, int32_t class_index,
                   double bearing, double distance)
{
    float *detection = detector->detections[detector->count];
    detection[0] = detector->noisy ? (float)fs_random_between(random, LEAST_CONFIDENCE, 1) : 1;
    detection[1] = (float)bearing;
    detection[2] = (float)distance;
    detector->classes[detector->count++] = class_index;
}

static void look_for(fs_object_detector *detector, fs_eye *eye, const fs_item *item,
                     fs_random random)
{
    fs_xy offset;
    if ((detector->noisy && fs_random_chance(&random, MISS_CHANCE)) ||
        !fs_eye_find(eye, item, item->range, &offset))
        return;
    const fs_xy seen = fs_xy_into(eye->facing, offset);
    const double distance = fs_xy_length(seen);
    const double error = detector->noisy ? DISTANCE_ERROR * fs_random_normal(&random) : 0;
    report(detector, &random, item->class_index, distance > 0 ? atan2(seen.y, seen.x) : 0,
           distance * (1 + error));
}

static void report_falsely(fs_object_detector *detector, const fs_floor_plan *plan,
                           fs_robot_pose pose, fs_random *random)
{
    const size_t class_index = fs_random_below(random, detector->catalogue->count);
    const double bearing = fs_random_between(random, -FS_CAMERA_VIEW / 2, FS_CAMERA_VIEW / 2);
    const double furthest =
        fs_obstacles_sweep(plan->obstacles, pose.place, fs_xy_facing(pose.yaw + bearing),
                           detector->catalogue->usual_ranges[class_index], 0);
    const double distance =
        fs_random_between(random, fmin(NEAREST_FALSE_REPORT, furthest), furthest);
    report(detector, random, (int32_t)class_index, bearing, distance);
}

void fs_object_detector_look(fs_object_detector *detector, const fs_floor_plan *plan,
                             fs_robot_pose pose, uint64_t seed)
{
    const uint64_t pose_seed = seed_of_pose(seed, pose);
    fs_eye eye = {.room = plan->room, .place = pose.place, .facing = fs_xy_facing(pose.yaw)};
    detector->count = 0;
    for (size_t i = 0; i < plan->item_count; i++)
        if (fs_eye_may_see(&eye, &plan->items[i], plan->items[i].range))
            look_for(detector, &eye, &plan->items[i], fs_random_stream(pose_seed, i));

    fs_random random = fs_random_stream(pose_seed, plan->item_count);
    if (detector->noisy && detector->catalogue->count > 0 &&
        fs_random_chance(&random, FALSE_REPORT_CHANCE))
        report_falsely(detector, plan, pose, &random);
}
