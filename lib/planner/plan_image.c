/* Showing a plan an image of its ground. */
#include "base/status.h"
#include "planner/plan.h"

static foresim_status check_front_end(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    return fs_planner_check_front_end(plan->planner);
}

foresim_status foresim_plan_set_image(foresim_plan *plan, const float *image, size_t length)
{
    FS_TRY(check_front_end(plan));
    FS_REQUIRE_BUFFER(image, length, fs_front_image_size(&plan->front));
    FS_TRY(fs_check_bounded("image", image, length, FS_MOST_FEATURE));
    const foresim_planner *planner = plan->planner;
    const fs_pass pass = {.kernels = fs_kernels_for(plan->object.context),
                          .weights = planner->weights};
    fs_front_end_forward(&planner->front, &pass, &plan->front, image);

    const size_t area = fs_box_area(plan->layers.bounds);
    for (size_t i = 0; i < area; i++)
        if (!isfinite(plan->front.hazards[i]))
            return FS_FAIL(FORESIM_ERROR_NUMERIC, "the front end's values overflowed");
    fs_copy(plan->hazards, plan->front.hazards, area);
    plan->has_image = true;
    if (planner->is_vin) {
        plan->vin.hazards = plan->hazards;
        plan->vin.solved = false;
        return FORESIM_OK;
    }
    for (size_t i = 0; i < area; i++)
        plan->layers.factors[i] = (float)fs_hazard_factor(plan->hazards[i]);
    fs_region_add(&plan->costs.pending, plan->layers.bounds);
    return FORESIM_OK;
}

foresim_status foresim_plan_hazards(const foresim_plan *plan, float *hazards, size_t length)
{
    FS_TRY(check_front_end(plan));
    FS_REQUIRE_BUFFER(hazards, length, fs_box_area(plan->layers.bounds));
    if (!plan->has_image)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan has no image yet");
    fs_to_floats(hazards, plan->hazards, length);
    return FORESIM_OK;
}
