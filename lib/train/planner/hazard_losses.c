/* The three losses on a front end's hazards, for one image. */
#include "train/planner/front_end.h"
#include "train/planner/labels.h"

/* Scales the moves' costs into logits. They differ by under 1, which alone would be too soft. */
#define SHARPNESS 4

static size_t area_of(const fs_front_end_trainer *self)
{
    return (size_t)self->config.width * self->config.height;
}

fs_choice_loss fs_hazards_through_vin(const fs_front_end_trainer *self,
                                      const fs_front_end_shard *shard, const fs_pass *pass,
                                      const fs_image_labels *labels)
{
    const foresim_planner *planner = self->planner;
    const fs_vin *vin = &planner->vin;
    const fs_level_memory *fine = &shard->vin.fine;
    for (size_t i = 0; i < area_of(self); i++)
        fine->inputs[fs_plane_place(&fine->planes, i)] = fs_hazard_chance(shard->front.hazards[i]);
    fs_vin_clear_goals(&shard->vin);
    fs_vin_add_goal(&shard->vin, (size_t)labels->goal.x, (size_t)labels->goal.y);
    fs_vin_forward(vin, pass, &planner->rewards, &shard->vin);
    const fs_choice_loss loss = fs_vin_cross_entropy(vin, pass->kernels, &shard->vin, labels->cells,
                                                     shard->labels, labels->scale);

    fs_vin_rewards d_rewards = {0};
    fs_vin_backward(vin, pass, &shard->vin, &d_rewards);
    fs_vin_unfold(vin, pass, &d_rewards);
    const real *d_chances = fs_vin_input_gradient(vin, pass, &planner->rewards, &shard->vin, 0);
    /* d_z = d_chance sigmoid(z) (1 - sigmoid(z)) */
    for (size_t i = 0; i < area_of(self); i++) {
        const size_t at = fs_plane_place(&fine->planes, i);
        shard->d_hazards[i] = d_chances[at] * fine->inputs[at] * (1 - fine->inputs[at]);
    }
    return loss;
}

/* The plan has no walls and the sizes are its own, so none of its calls can fail. */
fs_choice_loss fs_hazards_through_costs(const fs_front_end_trainer *self,
                                        const fs_front_end_shard *shard, const fs_pass *pass,
                                        const fs_image_labels *labels)
{
    const size_t area = area_of(self);
    const size_t count = self->planner->moves * area;
    const real *hazards = shard->front.hazards;
    for (size_t i = 0; i < area; i++)
        shard->factors[i] = (float)fs_hazard_factor(hazards[i]);
    foresim_plan_set_costs(shard->plan, NULL, shard->factors, area);
    foresim_plan_set_goals(shard->plan, (double[]){labels->goal.x, labels->goal.y}, 2);
    foresim_plan_solve(shard->plan, 0);
    foresim_plan_logits(shard->plan, shard->move_scores, count);

    for (size_t i = 0; i < count; i++)
        shard->logits[i] = SHARPNESS * (real)shard->move_scores[i];
    const fs_choice_loss loss =
        fs_cross_entropy(pass->kernels, shard->logits, self->planner->moves, area, area,
                         labels->cells, SHARPNESS * labels->scale, shard->logits + count);
    fs_to_floats(shard->move_scores, shard->logits, count);
    foresim_plan_backward(shard->plan, NULL, 0, shard->move_scores, count, shard->factors, area);
    /* `factors` now holds their own gradient. factor = 1 + exp(z), so d_z = d_factor exp(z). */
    for (size_t i = 0; i < area; i++)
        shard->d_hazards[i] =
            hazards[i] >= FS_MOST_HAZARD ? 0 : (real)shard->factors[i] * fs_exp(hazards[i]);
    return loss;
}

/* The logistic loss, log(1 + exp(-margin)). The margin is z on an obstacle, and otherwise -z. */
fs_choice_loss fs_hazards_against_obstacles(const fs_front_end_trainer *self,
                                            const fs_front_end_shard *shard, const fs_pass *pass,
                                            const fs_image_labels *labels)
{
    (void)pass;
    fs_choice_loss total = {0};
    for (size_t i = 0; i < area_of(self); i++) {
        const real sign = labels->cells[i] ? 1 : -1;
        const real margin = sign * shard->front.hazards[i];
        total.loss += fmax(0, -(double)margin) + (double)fs_log(1 + fs_exp(-fs_abs(margin)));
        total.correct += margin > 0;
        shard->d_hazards[i] = -labels->scale * sign * fs_hazard_chance(-margin);
    }
    return total;
}
