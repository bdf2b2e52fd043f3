#include "train/planner/inverse_rl.h"

#include "base/status.h"

#include <float.h>

/*
 * The prior that costs are plain lengths, as a weight decay against the loss of all distinct trips.
 * So a few trips change little, however often they are used.
 */
#define PRIOR_WEIGHT 60.0

foresim_status fs_irl_trainer_draft(fs_irl_trainer *draft, const fs_method *method,
                                    foresim_planner *planner)
{
    FS_REQUIRE_FIELD(&draft->config, shards, 1, 256);
    FS_REQUIRE_FIELD(&draft->config, window, FS_LEAST_WINDOW, 512);
    FS_REQUIRE_FIELD(&draft->config, clip, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(&draft->config, caution, 0, 10);
    if (planner->network.hidden == 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "the planner has no network to train%s",
                       planner->front.scale > 0 ? " but its front end, which learns by watching"
                                                : "");

    const size_t count = planner->tensors.length;
    draft->planner = planner;
    draft->trainer = fs_trainer_draft(method, &planner->object, count, draft->config.clip);
    draft->trainer.adam.groups[0] = (fs_weight_group){planner->weights, count};
    draft->trainer.adam.group_count = 1;
    return FORESIM_OK;
}

void fs_irl_trainer_lay_out(fs_irl_trainer *self, fs_arena *arena, bool needs_blocks)
{
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    FS_TAKE(arena, self->gradients, self->config.shards, self->trainer.weight_count);
    for (size_t i = 0; i < self->config.shards; i++) {
        fs_irl_loss measured = {0}; /* A shard points into itself, so it is laid out in place. */
        fs_irl_loss_lay_out(self->shards ? &self->shards[i] : &measured, arena,
                            &self->planner->network, self->config.window, needs_blocks);
    }
}

void fs_irl_trainer_refresh(foresim_trainer *trainer)
{
    fs_planner_refresh(((fs_irl_trainer *)trainer)->planner);
}

fs_irl_loss *fs_irl_trainer_begin_shard(const fs_irl_trainer *self, size_t index)
{
    const foresim_trainer *trainer = &self->trainer;
    fs_irl_loss *irl = &self->shards[index];
    irl->pass = (fs_pass){.kernels = &trainer->kernels,
                          .weights = self->planner->weights,
                          .gradient = self->gradients + index * trainer->weight_count};
    fs_zero(irl->pass.gradient, trainer->weight_count);
    irl->site = NULL;
    irl->caution = (double)self->config.caution;
    irl->random =
        fs_random_stream(foresim_seed(self->config.seed, trainer->progress.batches), index);
    irl->totals = (fs_irl_totals){0};
    return irl;
}

/* Returns its loss. */
static double add_prior(const fs_irl_trainer *self, double evidence)
{
    if (self->config.caution > 0)
        return 0;
    const foresim_trainer *trainer = &self->trainer;
    const fs_cost_network *network = &self->planner->network;
    const real *weights = self->planner->weights;
    const size_t count = network->out_bias; /* The biases from there on are left free. */
    const double decay = PRIOR_WEIGHT / evidence / (double)network->members;
    trainer->kernels.add_scaled(trainer->gradient, (real)decay, weights, count);
    return decay / 2 * (double)trainer->kernels.dot(weights, weights, count);
}

bool fs_irl_trainer_sum_shards(fs_irl_trainer *self, size_t shards, double evidence)
{
    foresim_trainer *trainer = &self->trainer;
    fs_irl_totals total = {0};
    for (size_t i = 0; i < shards; i++) {
        total.loss += self->shards[i].totals.loss;
        total.length += self->shards[i].totals.length;
    }
    trainer->has_gradient = total.length > 0;
    if (!trainer->has_gradient)
        return false;
    fs_zero(trainer->gradient, trainer->weight_count);
    for (size_t i = 0; i < shards; i++)
        trainer->kernels.add_scaled(trainer->gradient, (real)(1 / total.length),
                                    self->gradients + i * trainer->weight_count,
                                    trainer->weight_count);
    trainer->progress.loss = total.loss / total.length + add_prior(self, evidence);
    return true;
}
