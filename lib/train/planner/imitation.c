#include "train/planner/imitation.h"

#include "base/status.h"
#include "planner/planner_file.h"
#include "train/planner/labels.h"

#include <float.h>

static const foresim_imitation_config defaults = {
    .width = 16,
    .height = 16,
    .shards = 8,
    .clip = 1,
};

foresim_status fs_imitation_read_config(foresim_imitation_config *settings,
                                        const foresim_imitation_config *config)
{
    *settings = defaults;
    FS_TRY(fs_struct_read("config", settings, sizeof *settings, config));
    FS_TRY(fs_check_grid_size(settings->width, settings->height));
    FS_REQUIRE_FIELD(settings, shards, 1, 256);
    FS_REQUIRE_FIELD(settings, clip, 0, (double)FLT_MAX);
    return FORESIM_OK;
}

foresim_trainer fs_imitation_draft(const fs_method *method, foresim_planner *planner, float clip)
{
    const size_t count = planner->tensors.length;
    foresim_trainer draft = fs_trainer_draft(method, &planner->object, count, clip);
    draft.adam.groups[0] = (fs_weight_group){planner->weights, count};
    draft.adam.group_count = 1;
    return draft;
}

fs_model fs_imitation_describe(const foresim_planner *planner,
                               const foresim_imitation_config *config)
{
    fs_model model = fs_planner_describe(planner);
    fs_model_add_number(&model, "width", config->width);
    fs_model_add_number(&model, "height", config->height);
    fs_model_add_number(&model, "shards", config->shards);
    return model;
}

static fs_model describe(const foresim_trainer *trainer)
{
    const fs_imitation *self = (const fs_imitation *)trainer;
    return fs_imitation_describe(self->planner, &self->config);
}

static void refresh(foresim_trainer *trainer)
{
    fs_planner_refresh(((fs_imitation *)trainer)->planner);
}

static const fs_method method = {.name = "imitation", .describe = describe, .refresh = refresh};

foresim_status foresim_imitation_config_init(foresim_imitation_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_imitation *self = handle;
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    for (size_t i = 0; i < self->config.shards; i++) {
        fs_imitation_shard shard = {0};
        fs_vin_lay_out(&self->planner->vin, &shard.memory, arena, self->config.width,
                       self->config.height, true);
        FS_TAKE(arena, shard.labels, shard.memory.fine.planes.span, 1);
        FS_TAKE(arena, shard.gradient, self->trainer.weight_count, 1);
        if (self->shards)
            self->shards[i] = shard;
    }
}

foresim_status foresim_trainer_create_imitation(foresim_planner *planner,
                                                const foresim_imitation_config *config,
                                                foresim_trainer **trainer)
{
    FS_TRY(fs_planner_check_kind(planner, true));
    FS_REQUIRE(trainer);
    fs_imitation draft = {.planner = planner};
    FS_TRY(fs_imitation_read_config(&draft.config, config));
    draft.trainer = fs_imitation_draft(&method, planner, draft.config.clip);
    fs_imitation *created =
        fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *trainer = &created->trainer;
    return FORESIM_OK;
}

foresim_status fs_imitation_check(const foresim_trainer *trainer)
{
    return fs_trainer_check_method(trainer, &method);
}

typedef struct visit {
    const fs_imitation *self;
    size_t maps;
    fs_map_visitor visitor;
    const void *argument;
} visit;

static void visit_shard(void *argument, size_t index)
{
    const visit *v = argument;
    const fs_imitation *self = v->self;
    /* Worked on as a copy: neighbouring shards would share a cache line. */
    fs_imitation_shard shard = self->shards[index];
    fs_zero(shard.gradient, self->trainer.weight_count);
    shard.d_rewards = (fs_vin_rewards){0};
    shard.total = (fs_choice_loss){0};
    const fs_pass pass = {.kernels = &self->trainer.kernels,
                          .weights = self->planner->weights,
                          .gradient = shard.gradient,
                          .replay = self->replay};
    const size_t end = fs_share_start(v->maps, self->config.shards, index + 1);
    for (size_t map = fs_share_start(v->maps, self->config.shards, index); map < end; map++)
        v->visitor(v->argument, &shard, &pass, map);
    self->shards[index] = shard;
}

void fs_imitation_visit(const fs_imitation *self, size_t maps, fs_map_visitor visitor,
                        const void *argument)
{
    fs_parallel_for(self->trainer.object.context, visit_shard,
                    &(visit){
                        .self = self,
                        .maps = maps,
                        .visitor = visitor,
                        .argument = argument,
                    },
                    fs_min(self->config.shards, maps));
}

static void add_rewards(fs_vin_reward *sum, const fs_vin_reward *more)
{
    for (size_t input = 0; input < FS_VIN_INPUTS; input++)
        for (size_t tap = 0; tap < FS_TAPS; tap++)
            sum->kernel[input][tap] += more->kernel[input][tap];
    sum->bias += more->bias;
}

fs_choice_loss fs_imitation_finish_batch(fs_imitation *self, size_t maps)
{
    foresim_trainer *trainer = &self->trainer;
    const size_t shards = fs_min(self->config.shards, maps);
    const fs_pass pass = {.weights = self->planner->weights, .gradient = trainer->gradient};
    fs_vin_rewards d_rewards = {0};
    fs_choice_loss total = {0};
    fs_zero(trainer->gradient, trainer->weight_count);
    for (const fs_imitation_shard *shard = self->shards; shard < self->shards + shards; shard++) {
        trainer->kernels.add_scaled(trainer->gradient, 1, shard->gradient, trainer->weight_count);
        add_rewards(&d_rewards.fine, &shard->d_rewards.fine);
        add_rewards(&d_rewards.coarse, &shard->d_rewards.coarse);
        total.loss += shard->total.loss;
        total.correct += shard->total.correct;
    }
    fs_vin_unfold(&self->planner->vin, &pass, &d_rewards);
    if (self->planner->vin_config.symmetric)
        fs_vin_tie(&self->planner->vin, trainer->gradient);

    trainer->has_gradient = true;
    trainer->progress.batches++;
    trainer->progress.steps += maps;
    return total;
}

typedef struct batch {
    const fs_imitation *self;
    const uint8_t *obstacles, *move_sets;
    const int32_t *goals;
    size_t maps, labelled;
} batch;

static void imitate_map(const void *argument, fs_imitation_shard *shard, const fs_pass *pass,
                        size_t map)
{
    const batch *b = argument;
    const foresim_planner *planner = b->self->planner;
    const fs_vin_memory *memory = &shard->memory;
    const size_t first = map * b->self->config.width * b->self->config.height;
    fs_vin_set_map(memory, b->obstacles + first);
    fs_vin_clear_goals(memory);
    fs_vin_add_goal(memory, (size_t)b->goals[2 * map], (size_t)b->goals[2 * map + 1]);
    fs_vin_forward(&planner->vin, pass, &planner->rewards, memory);
    const fs_choice_loss loss =
        fs_vin_cross_entropy(&planner->vin, pass->kernels, memory, b->move_sets + first,
                             shard->labels, 1 / (real)b->labelled);
    shard->total.loss += loss.loss;
    shard->total.correct += loss.correct;
    fs_vin_backward(&planner->vin, pass, memory, &shard->d_rewards);
}

foresim_status foresim_trainer_imitate(foresim_trainer *trainer, const uint8_t *obstacles,
                                       size_t obstacles_length, const int32_t *goals,
                                       size_t goals_length, const uint8_t *move_sets,
                                       size_t move_sets_length)
{
    FS_TRY(fs_imitation_check(trainer));
    fs_imitation *self = (fs_imitation *)trainer;
    const size_t area = (size_t)self->config.width * self->config.height;
    FS_REQUIRE(obstacles);
    if (obstacles_length == 0 || obstacles_length % area != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "obstacles has length %zu, expected whole maps of %zu cells",
                       obstacles_length, area);
    batch b = {
        .self = self,
        .obstacles = obstacles,
        .move_sets = move_sets,
        .goals = goals,
        .maps = obstacles_length / area,
        .labelled = 0,
    };
    FS_REQUIRE_BUFFER(goals, goals_length, 2 * b.maps);
    FS_REQUIRE_BUFFER(move_sets, move_sets_length, obstacles_length);
    FS_TRY(fs_check_goals((fs_grid){self->config.width, self->config.height, .blocked = obstacles},
                          goals, b.maps));
    FS_TRY(fs_count_labels(move_sets, move_sets_length, self->planner->moves, &b.labelled));

    fs_imitation_visit(self, b.maps, imitate_map, &b);
    const fs_choice_loss total = fs_imitation_finish_batch(self, b.maps);
    trainer->progress.loss = total.loss / (double)b.labelled;
    trainer->progress.accuracy = (double)total.correct / (double)b.labelled;
    return FORESIM_OK;
}
