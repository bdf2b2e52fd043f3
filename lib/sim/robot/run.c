/* A robot with a mapper at the wheel. */
#include "base/status.h"
#include "sim/robot/robot.h"
#include "sim/robot/rules.h"

#define SAFETY_MARGIN 0.02 /* Metres, around the body. */

foresim_status foresim_robot_mapper_config(const foresim_robot *robot,
                                           foresim_mapper_config *config, size_t size)
{
    FS_REQUIRE(robot);
    foresim_mapper_config suited;
    FS_TRY(foresim_mapper_config_init(&suited, sizeof suited));
    suited.class_count = (uint32_t)robot->catalogue->count;
    suited.class_names = suited.class_count ? robot->catalogue->names : NULL;
    suited.radius = FS_BODY_RADIUS + SAFETY_MARGIN;
    suited.reach = FS_SUCCESS_REACH;
    suited.view = FS_CAMERA_VIEW;
    return fs_struct_write("config", config, size, &suited, sizeof suited);
}

static foresim_status check_can_run(const foresim_robot *robot, const foresim_mapper *mapper)
{
    FS_TRY(fs_robot_check_started(robot));
    FS_REQUIRE(mapper);
    if (robot->result.outcome != FORESIM_RUNNING)
        return FS_FAIL(FORESIM_ERROR_STATE, "the search has ended: reset or start the robot");
    for (size_t i = 0; i < robot->catalogue->count; i++)
        if (foresim_mapper_class_index(mapper, robot->catalogue->names[i]) != (int32_t)i)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "the mapper's class %zu is not the robot's, '%s': make the mapper from "
                           "foresim_robot_mapper_config",
                           i, robot->catalogue->names[i]);
    return FORESIM_OK;
}

foresim_status foresim_robot_run(foresim_robot *robot, foresim_mapper *mapper)
{
    FS_TRY(check_can_run(robot, mapper));
    FS_TRY(foresim_mapper_reset(mapper));
    if (robot->errand.target != FS_NO_ERRAND_TARGET)
        FS_TRY(foresim_mapper_search(mapper, robot->errand.target));
    uint32_t outcome = FORESIM_RUNNING;
    while (outcome == FORESIM_RUNNING) {
        foresim_senses senses;
        foresim_advice advice;
        FS_TRY(foresim_robot_sense(robot, &senses, sizeof senses));
        FS_TRY(foresim_mapper_step(mapper, &senses, &advice, sizeof advice));
        FS_TRY(foresim_robot_drive(robot, &advice, &outcome));
    }
    return FORESIM_OK;
}
