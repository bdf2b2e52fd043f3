/* Inverse reinforcement learning on runs that the host chooses, one batch at a time. */
#include "base/status.h"
#include "costs/trips.h"
#include "planner/plan.h"
#include "planner/planner_file.h"
#include "train/planner/checkpoint_units.h"
#include "train/planner/inverse_rl.h"

#include <inttypes.h>

enum {
    EVIDENCE_SLOTS = 4096
};

typedef struct reading {
    fs_logged_trip trip;
    bool seen[EVIDENCE_SLOTS]; /* Each cell of a trip sets the slot that it hashes to. */
} reading;

typedef struct follower {
    fs_irl_trainer irl;
    reading *readings; /* [shards] */
    real *seen;        /* [EVIDENCE_SLOTS]: 1 where any batch has set the slot. */
    fs_tensors evidence;
} follower;

static const foresim_following_config defaults = {
    .shards = 4,
    .window = 64,
    .clip = 1,
};

static fs_model describe(const foresim_trainer *trainer)
{
    const follower *self = (const follower *)trainer;
    fs_model model = fs_planner_describe(self->irl.planner);
    fs_model_add_number(&model, "shards", self->irl.config.shards);
    fs_model_add_number(&model, "window", self->irl.config.window);
    fs_model_add_number(&model, "seed", self->irl.config.seed);
    fs_model_add_tensors(&model, &self->evidence, self->seen);
    return model;
}

static foresim_status restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    return fs_restore_with_units(trainer, ((follower *)trainer)->irl.planner, checkpoint);
}

static const fs_method method = {.name = "following",
                                 .describe = describe,
                                 .refresh = fs_irl_trainer_refresh,
                                 .restore = restore};

foresim_status foresim_following_config_init(foresim_following_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    follower *self = handle;
    fs_irl_trainer_lay_out(&self->irl, arena, self->irl.planner->network.cell_size > 0);
    FS_TAKE(arena, self->readings, self->irl.config.shards, 1);
    FS_TAKE(arena, self->seen, EVIDENCE_SLOTS, 1);
}

foresim_status foresim_trainer_create_following(foresim_planner *planner,
                                                const foresim_following_config *config,
                                                foresim_trainer **trainer)
{
    FS_TRY(fs_planner_check_kind(planner, false));
    FS_REQUIRE(trainer);
    follower draft = {.irl.config = defaults};
    FS_TRY(fs_struct_read("config", &draft.irl.config, sizeof draft.irl.config, config));
    FS_TRY(fs_irl_trainer_draft(&draft.irl, &method, planner));
    fs_tensors_add(&draft.evidence, "seen", "", (size_t[4]){EVIDENCE_SLOTS});
    follower *created = fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *trainer = &created->irl.trainer;
    return FORESIM_OK;
}

typedef struct batch {
    const follower *self;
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

static void follow_run(const batch *b, fs_irl_loss *irl, reading *r, const double *poses,
                       size_t count)
{
    const int32_t side = fs_block_side(b->layers, irl->network.cell_size);
    const fs_layers grid =
        fs_model_grid_over(b->layers, side, fs_blocks_over(b->layers->bounds, side));
    fs_trip_reader reader = {
        .frame = grid.frame, .bounds = grid.bounds, .poses = poses, .count = count};
    while (fs_trip_reader_next(&reader, &r->trip)) {
        fs_irl_loss_add(irl, b->layers, side, r->trip.points, r->trip.count);
        /* Two runs over one cell are two pieces of evidence, but one run used twice is not. */
        for (size_t i = 0; i < r->trip.count; i++) {
            const uint64_t place =
                (uint64_t)r->trip.points[i].y << 32 | (uint64_t)r->trip.points[i].x;
            r->seen[foresim_seed(name_of(poses, count), place) % EVIDENCE_SLOTS] = true;
        }
    }
}

static void follow_shard(void *argument, size_t index)
{
    const batch *b = argument;
    const fs_irl_trainer *self = &b->self->irl;
    fs_irl_loss *irl = fs_irl_trainer_begin_shard(self, index);
    reading *r = &b->self->readings[index];
    memset(r->seen, 0, sizeof r->seen);
    const double *poses = b->poses;
    for (size_t run = 0; run < b->runs; poses += 2 * b->run_sizes[run++])
        if (run % b->shards == index) {
            /* The ensemble's networks take the runs in turn, from one batch to the next. */
            irl->network = fs_cost_network_member(&self->planner->network,
                                                  (size_t)self->trainer.progress.steps + run);
            follow_run(b, irl, r, poses, b->run_sizes[run]);
        }
}

static foresim_status check_batch(const batch *b, size_t poses_length)
{
    const foresim_planner *planner = b->self->irl.planner;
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

/* Linear counting: the share of slots still empty tells how many distinct cells there were. */
static double count_evidence(const follower *self, size_t shards)
{
    size_t empty = 0;
    for (size_t slot = 0; slot < EVIDENCE_SLOTS; slot++) {
        for (size_t i = 0; i < shards; i++)
            self->seen[slot] = self->readings[i].seen[slot] ? 1 : self->seen[slot];
        empty += self->seen[slot] == 0;
    }
    return EVIDENCE_SLOTS * log(EVIDENCE_SLOTS / (double)fs_max(empty, 1));
}

foresim_status foresim_trainer_follow(foresim_trainer *trainer, const foresim_plan *plan,
                                      const double *poses, size_t poses_length,
                                      const size_t *run_sizes, size_t runs)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    FS_REQUIRE(plan);
    FS_REQUIRE(run_sizes);
    follower *self = (follower *)trainer;
    batch b = {.self = self,
               .layers = fs_plan_layers(plan),
               .poses = poses,
               .run_sizes = run_sizes,
               .runs = runs,
               .shards = fs_min(self->irl.config.shards, runs)};
    FS_TRY(check_batch(&b, poses_length));
    fs_parallel_for(trainer->object.context, follow_shard, &b, b.shards);
    trainer->progress.batches++;
    trainer->progress.steps += runs;
    const double evidence = count_evidence(self, b.shards);
    return fs_irl_trainer_sum_shards(&self->irl, b.shards, evidence) ? FORESIM_OK
                                                                     : FORESIM_NO_ROUTE;
}
