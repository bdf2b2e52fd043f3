/* One step of a mapper: checking the senses, and its stages in order. */
#include "base/status.h"
#include "mapper/continuous/pursuit.h"
#include "mapper/continuous/scan_matching.h"

#define LASER_SHARE (1.0 / 6) /* Of the map's side: the farthest that the laser is trusted. */

enum {
    MOST_DETECTIONS = 65536
};

static const foresim_senses defaults = {.has_image = 1, .range_max = 8};

foresim_status foresim_senses_init(foresim_senses *senses, size_t size)
{
    return fs_struct_write("senses", senses, size, &defaults, sizeof defaults);
}

static foresim_status check_detections(const foresim_mapper *mapper, const foresim_senses *senses)
{
    FS_REQUIRE_FIELD(senses, detection_count, 0, senses->has_image ? MOST_DETECTIONS : 0);
    if (senses->detection_count == 0)
        return FORESIM_OK;
    FS_REQUIRE(senses->classes);
    FS_REQUIRE(senses->detections);
    for (size_t i = 0; i < senses->detection_count; i++) {
        const float *row = senses->detections + i * FS_DETECTED_SIZE;
        FS_TRY(fs_check_range("a detection's class", senses->classes[i], 0,
                              (double)mapper->names.count - 1));
        FS_TRY(
            fs_check_range("a detection's confidence", (double)row[FS_DETECTED_CONFIDENCE], 0, 1));
        FS_TRY(fs_check_range("a detection's bearing, in radians,",
                              (double)row[FS_DETECTED_BEARING], -FS_FULL_TURN - 1e-3,
                              FS_FULL_TURN + 1e-3));
        if (row[FS_DETECTED_DISTANCE] < 0)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "a detection's distance is %s, expected 0 or more",
                           FS_DECIMAL(row[FS_DETECTED_DISTANCE]));
    }
    return FORESIM_OK;
}

static foresim_status check_senses(const foresim_mapper *mapper, const foresim_senses *senses)
{
    FS_REQUIRE_FIELD(senses, x, -FS_FARTHEST_POSE, FS_FARTHEST_POSE);
    FS_REQUIRE_FIELD(senses, y, -FS_FARTHEST_POSE, FS_FARTHEST_POSE);
    FS_REQUIRE_FIELD(senses, yaw, -FS_FARTHEST_POSE, FS_FARTHEST_POSE);
    FS_REQUIRE_FIELD(senses, has_image, 0, 1);
    FS_REQUIRE_FIELD(senses, beam_count, 0, FS_MOST_BEAMS);
    if (senses->beam_count > 0) {
        FS_REQUIRE(senses->ranges);
        FS_REQUIRE_FIELD(senses, angle_min, -2 * FS_FULL_TURN, 2 * FS_FULL_TURN);
        FS_REQUIRE_FIELD(senses, angle_increment, -FS_FULL_TURN, FS_FULL_TURN);
        FS_REQUIRE_FIELD(senses, range_max, 0.01, HUGE_VAL);
        const double spread = fabs(senses->angle_increment) * (senses->beam_count - 1);
        if (senses->beam_count > 1 && !(spread > 1e-6 && spread < 1.1 * FS_FULL_TURN))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "angle_increment is %s, so the beams span %s radians; expected more "
                           "than none, and at most a full turn",
                           FS_DECIMAL(senses->angle_increment), FS_DECIMAL(spread));
    }
    return check_detections(mapper, senses);
}

/* The first pose on an empty map sets the map's frame. On any other map it is in that frame. */
static void take_first_pose(foresim_mapper *mapper, const foresim_senses *senses)
{
    fs_mapper_state *state = &mapper->state;
    if (fs_box_is_empty(state->grid.known))
        state->offset = (fs_point){senses->x, senses->y};
    state->grid.x = fs_mapper_cells(mapper, senses->x - state->offset.x);
    state->grid.y = fs_mapper_cells(mapper, senses->y - state->offset.y);
    fs_set_yaw(&state->grid, senses->yaw);
}

static void localise(foresim_mapper *mapper, const foresim_senses *senses)
{
    fs_mapper_state *state = &mapper->state;
    /* A first pose is trusted as little as one after a fair stride. */
    double moved = 2 * mapper->shape.block;
    double turned = 0;
    if (state->has_pose) {
        const double drift = fs_yaw_of(&state->grid) - state->odometry[2];
        const fs_transform map = {fs_mapper_position(mapper), cos(drift), sin(drift)};
        const fs_point motion = {fs_mapper_cells(mapper, senses->x - state->odometry[0]),
                                 fs_mapper_cells(mapper, senses->y - state->odometry[1])};
        const fs_point position = fs_placed(&map, motion);
        state->grid.x = position.x;
        state->grid.y = position.y;
        fs_set_yaw(&state->grid, senses->yaw + drift);
        moved = hypot(motion.x, motion.y);
        turned = fabs(fs_wrapped(senses->yaw - state->odometry[2]));
        state->search.effort += turned + moved / mapper->shape.block;
    } else {
        take_first_pose(mapper, senses);
    }
    state->has_pose = true;
    memcpy(state->odometry, (double[3]){senses->x, senses->y, senses->yaw}, sizeof state->odometry);

    fs_mapper_make_room(mapper);
    if (mapper->config.match_scans && moved + turned > 0) {
        fs_match_scan(&mapper->scan, &mapper->grid, moved, turned);
        fs_mapper_make_room(mapper);
    }
}

static foresim_advice advice_for(const foresim_mapper *mapper, fs_next_move move)
{
    const fs_goal *goal = &mapper->state.search.goal;
    const bool has_goal = goal->kind != FS_GOAL_NONE;
    const fs_point waypoint = fs_mapper_to_host(mapper, move.waypoint);
    const fs_point end = fs_mapper_to_host(mapper, has_goal ? goal->point : move.waypoint);
    return (foresim_advice){
        .state = move.state,
        .x = waypoint.x,
        .y = waypoint.y,
        .yaw = fs_wrapped(mapper->state.odometry[2] + fs_mapper_turn_to(mapper, move.yaw)),
        .goal_x = end.x,
        .goal_y = end.y,
        .chance = has_goal ? goal->chance : 0,
    };
}

foresim_status foresim_mapper_step(foresim_mapper *mapper, const foresim_senses *senses,
                                   foresim_advice *advice, size_t size)
{
    FS_REQUIRE(mapper);
    FS_REQUIRE(senses);
    foresim_senses own = defaults;
    FS_TRY(fs_struct_read("senses", &own, sizeof own, senses));
    FS_TRY(check_senses(mapper, &own));
    FS_TRY(fs_struct_write("advice", advice, size, &(foresim_advice){0}, sizeof *advice));

    fs_search_state *search = &mapper->state.search;
    if (search->steps++ == 0)
        search->inherits_views = !fs_box_is_empty(mapper->state.grid.known);
    mapper->state.grid.step++;
    fs_scan_read(&mapper->scan, &own, mapper->config.cell_size,
                 LASER_SHARE * (double)mapper->shape.side);
    localise(mapper, &own);
    fs_scan_draw(&mapper->scan, &mapper->grid);
    const fs_target_sighting sighting =
        own.has_image ? fs_camera_observe(mapper, &own) : (fs_target_sighting){NULL, HUGE_VAL};
    const foresim_advice next = advice_for(mapper, fs_pursue(mapper, own.has_image, sighting));
    return fs_struct_write("advice", advice, size, &next, sizeof next);
}
