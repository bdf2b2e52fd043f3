/* Inverse reinforcement learning: finding the costs under which logged drives are the cheapest. */
#include "base/status.h"
#include "costs/pose_log.h"
#include "planner/plan.h"
#include "planner/planner_file.h"
#include "train/planner/inverse_rl_loss.h"
#include "train/trainer.h"

#include <float.h>
#include <inttypes.h>

/*
 * The prior that costs are plain lengths, as a weight decay against the loss of all distinct steps.
 * So a few demonstrations change little, however often they are studied.
 */
#define PRIOR_WEIGHT 60.0

typedef struct irl_trainer {
    foresim_trainer trainer;
    foresim_planner *planner;
    foresim_following_config config;
    fs_irl_loss
        *shards; /* Each takes a fixed share of a batch, so threads cannot change the sums. */
    real *seen;  /* [FS_EVIDENCE_SLOTS]: 1 where a step has hashed to. */
    fs_tensors evidence;
} irl_trainer;

static const foresim_following_config defaults = {
    .shards = 4,
    .window = 64,
    .clip = 1,
};

static fs_model describe(const foresim_trainer *trainer)
{
    const irl_trainer *self = (const irl_trainer *)trainer;
    fs_model model = fs_planner_describe(self->planner);
    fs_model_add_number(&model, "shards", self->config.shards);
    fs_model_add_number(&model, "window", self->config.window);
    fs_model_add_number(&model, "seed", self->config.seed);
    fs_model_add_tensors(&model, &self->evidence, self->seen);
    return model;
}

static void refresh(foresim_trainer *trainer)
{
    fs_planner_refresh(((irl_trainer *)trainer)->planner);
}

static const fs_method method = {"following", describe, refresh};

foresim_status foresim_following_config_init(foresim_following_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    irl_trainer *self = handle;
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->seen, FS_EVIDENCE_SLOTS, 1);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    for (size_t i = 0; i < self->config.shards; i++) {
        fs_irl_loss measured = {0}; /* A shard points into itself, so it is laid out in place. */
        fs_irl_loss *shard = self->shards ? &self->shards[i] : &measured;
        shard->caution = (double)self->config.caution;
        fs_irl_loss_lay_out(shard, arena, &self->planner->network, self->config.window);
        shard->pass =
            (fs_pass){.kernels = &self->trainer.kernels, .weights = self->planner->weights};
        FS_TAKE(arena, shard->pass.gradient, self->trainer.weight_count, 1);
    }
}

foresim_status foresim_trainer_create_following(foresim_planner *planner,
                                                const foresim_following_config *config,
                                                foresim_trainer **trainer)
{
    FS_TRY(fs_planner_check_kind(planner, false));
    FS_REQUIRE(trainer);
    irl_trainer draft = {.planner = planner, .config = defaults};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(&draft.config, shards, 1, 256);
    FS_REQUIRE_FIELD(&draft.config, window, 4, 512);
    FS_REQUIRE_FIELD(&draft.config, clip, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(&draft.config, caution, 0, 10);
    if (planner->network.hidden == 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "the planner has no network to train%s",
                       planner->front.scale > 0 ? " but its front end, which learns by watching"
                                                : "");

    const size_t count = planner->tensors.length;
    draft.trainer = fs_trainer_draft(&method, &planner->object, count, draft.config.clip);
    draft.trainer.adam.groups[0] = (fs_weight_group){planner->weights, count};
    draft.trainer.adam.group_count = 1;
    fs_tensors_add(&draft.evidence, "seen", "", (size_t[4]){FS_EVIDENCE_SLOTS});
    irl_trainer *created = fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *trainer = &created->trainer;
    return FORESIM_OK;
}

typedef struct batch {
    const irl_trainer *self;
    const fs_layers *layers;
    const double *poses;
    const size_t *run_sizes;
    size_t runs, shards;
} batch;

/* By its two ends. */
static uint64_t name_of(const double *poses, size_t count)
{
    uint64_t ends[4];
    memcpy(ends, poses, 2 * sizeof *poses);
    memcpy(ends + 2, poses + 2 * (count - 1), 2 * sizeof *poses);
    return foresim_seed(foresim_seed(ends[0], ends[1]), foresim_seed(ends[2], ends[3]));
}

/* The first window is cut short at random, so that no cell is always a goal. */
static void follow_run(const batch *b, fs_irl_loss *irl, const double *poses, size_t count)
{
    if (count == 0)
        return;
    irl->run_name = name_of(poses, count);
    const size_t window = b->self->config.window;
    size_t capacity = window - fs_random_below(&irl->random, window / 2);
    for (fs_pose_reader reader = fs_pose_reader_begin(b->layers, poses, count);
         !fs_pose_reader_is_done(&reader);) {
        const size_t cells = fs_pose_reader_next(&reader, irl->cells, capacity);
        if (cells > 1)
            fs_irl_loss_add(irl, b->layers, cells);
        capacity = window;
    }
}

static void follow_shard(void *argument, size_t index)
{
    const batch *b = argument;
    const foresim_trainer *trainer = &b->self->trainer;
    fs_irl_loss *irl = &b->self->shards[index];
    fs_zero(irl->pass.gradient, trainer->weight_count);
    irl->totals = (fs_irl_totals){0};
    irl->random =
        fs_random_stream(foresim_seed(b->self->config.seed, trainer->adam.updates), index);

    const double *poses = b->poses;
    for (size_t run = 0; run < b->runs; poses += 2 * b->run_sizes[run++])
        if (run % b->shards == index) {
            /* Members take the runs in turn, from one batch to the next. */
            irl->network = fs_cost_network_member(&b->self->planner->network,
                                                  (size_t)trainer->progress.steps + run);
            follow_run(b, irl, poses, b->run_sizes[run]);
        }
}

static foresim_status check_batch(const batch *b, size_t poses_length)
{
    const foresim_planner *planner = b->self->planner;
    if (b->layers->moves != planner->moves || b->layers->channels != planner->network.channels)
        return FS_FAIL(
            FORESIM_ERROR_ARGUMENT,
            "the plan has %" PRIu32 " moves and %zu channels, expected %" PRIu32 " and %zu",
            b->layers->moves, b->layers->channels, planner->moves, planner->network.channels);
    size_t poses = 0;
    for (size_t run = 0; run < b->runs; run++)
        poses = fs_size_add(poses, b->run_sizes[run]);
    FS_TRY(fs_check_length("poses", poses_length, fs_size_multiply(poses, 2)));
    return fs_check_points("poses", b->poses, poses_length);
}

/* Linear counting: the share of slots still empty tells how many distinct steps there were. */
static double count_evidence(const irl_trainer *self, size_t shards)
{
    size_t empty = 0;
    for (size_t slot = 0; slot < FS_EVIDENCE_SLOTS; slot++) {
        for (size_t i = 0; i < shards; i++)
            self->seen[slot] = self->shards[i].totals.seen[slot] ? 1 : self->seen[slot];
        empty += self->seen[slot] == 0;
    }
    return FS_EVIDENCE_SLOTS * log(FS_EVIDENCE_SLOTS / (double)fs_max(empty, 1));
}

/* Returns its loss. */
static double add_prior(const irl_trainer *self, size_t shards)
{
    if (self->config.caution > 0)
        return 0;
    const foresim_trainer *trainer = &self->trainer;
    const fs_cost_network *network = &self->planner->network;
    const real *weights = self->planner->weights;
    const size_t count = network->out_bias; /* It and the sharpness come last, and are left free. */
    const double decay = PRIOR_WEIGHT / count_evidence(self, shards) / (double)network->members;
    trainer->kernels.add_scaled(trainer->gradient, (real)decay, weights, count);
    return decay / 2 * (double)trainer->kernels.dot(weights, weights, count);
}

static foresim_status sum_shards(irl_trainer *self, const batch *b)
{
    foresim_trainer *trainer = &self->trainer;
    fs_irl_totals total = {0};
    for (size_t i = 0; i < b->shards; i++) {
        total.loss += self->shards[i].totals.loss;
        total.steps += self->shards[i].totals.steps;
        total.correct += self->shards[i].totals.correct;
    }
    trainer->has_gradient = total.steps > 0;
    trainer->progress.batches++;
    trainer->progress.steps += b->runs;
    if (total.steps == 0)
        return FORESIM_NO_ROUTE;

    fs_zero(trainer->gradient, trainer->weight_count);
    for (size_t i = 0; i < b->shards; i++)
        trainer->kernels.add_scaled(trainer->gradient, 1 / (real)total.steps,
                                    self->shards[i].pass.gradient, trainer->weight_count);
    trainer->progress.loss = total.loss / (double)total.steps + add_prior(self, b->shards);
    trainer->progress.accuracy = (double)total.correct / (double)total.steps;
    return FORESIM_OK;
}

foresim_status foresim_trainer_follow(foresim_trainer *trainer, const foresim_plan *plan,
                                      const double *poses, size_t poses_length,
                                      const size_t *run_sizes, size_t runs)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    FS_REQUIRE(plan);
    FS_REQUIRE(run_sizes);
    irl_trainer *self = (irl_trainer *)trainer;
    batch b = {
        self, fs_plan_layers(plan), poses, run_sizes, runs, fs_min(self->config.shards, runs)};
    FS_TRY(check_batch(&b, poses_length));
    fs_parallel_for(trainer->object.context, follow_shard, &b, b.shards);
    return sum_shards(self, &b);
}
