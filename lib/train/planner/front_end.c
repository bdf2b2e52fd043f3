#include "train/planner/front_end.h"

#include "base/invariant.h"
#include "base/status.h"
#include "nn/parameters.h"
#include "train/planner/checkpoint_units.h"
#include "train/planner/imitation.h"
#include "train/planner/labels.h"

static fs_model describe(const foresim_trainer *trainer)
{
    const fs_front_end_trainer *self = (const fs_front_end_trainer *)trainer;
    fs_model model = fs_imitation_describe(self->planner, &self->config);
    fs_model_add_text(&model, "method", trainer->method->name);
    return model;
}

static void refresh(foresim_trainer *trainer)
{
    fs_planner_refresh(((fs_front_end_trainer *)trainer)->planner);
}

static foresim_status restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    return fs_restore_with_units(trainer, ((fs_front_end_trainer *)trainer)->planner, checkpoint);
}

/* Checkpoints store this name. */
static const fs_method method = {
    .name = "watching", .describe = describe, .refresh = refresh, .restore = restore};

static void lay_out_shard(const fs_front_end_trainer *self, fs_front_end_shard *shard,
                          fs_arena *arena)
{
    const foresim_planner *planner = self->planner;
    const size_t width = self->config.width;
    const size_t height = self->config.height;
    fs_front_end_lay_out(&planner->front, &shard->front, arena, width, height, true);
    FS_TAKE(arena, shard->d_hazards, height, width);
    FS_TAKE(arena, shard->gradient, self->trainer.weight_count, 1);
    if (planner->is_vin) {
        fs_vin_lay_out(&planner->vin, &shard->vin, arena, width, height, true);
        FS_TAKE(arena, shard->labels, shard->vin.fine.planes.span, 1);
        return;
    }
    FS_TAKE(arena, shard->factors, height, width);
    FS_TAKE(arena, shard->move_scores, planner->moves, height * width);
    FS_TAKE(arena, shard->logits, (size_t)2 * planner->moves, height * width);
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_front_end_trainer *self = handle;
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->transposed, self->trainer.weight_count, 1);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    for (size_t i = 0; i < self->config.shards; i++)
        lay_out_shard(self, self->shards ? &self->shards[i] : &(fs_front_end_shard){0}, arena);
}

static void finish(void *handle)
{
    const fs_front_end_trainer *self = handle;
    for (size_t i = 0; i < self->config.shards; i++)
        foresim_plan_destroy(self->shards[i].plan);
}

static foresim_status create_plans(const fs_front_end_trainer *self)
{
    foresim_plan_config config;
    FS_TRY(foresim_plan_config_init(&config, sizeof config));
    config.width = self->config.width;
    config.height = self->config.height;
    for (size_t i = 0; !self->planner->is_vin && i < self->config.shards; i++)
        FS_TRY(foresim_plan_create(self->planner, &config, &self->shards[i].plan));
    return FORESIM_OK;
}

foresim_status foresim_trainer_create_watching(foresim_planner *planner,
                                               const foresim_imitation_config *config,
                                               foresim_trainer **trainer)
{
    FS_TRY(fs_planner_check_front_end(planner));
    FS_REQUIRE(trainer);
    fs_front_end_trainer draft = {.planner = planner};
    FS_TRY(fs_imitation_read_config(&draft.config, config));
    FS_TRY(fs_front_end_check_size(&planner->front, draft.config.width, draft.config.height));
    draft.trainer = fs_imitation_draft(&method, planner, draft.config.clip);
    draft.trainer.object.finish = finish;
    fs_front_end_trainer *created =
        fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    const foresim_status status = create_plans(created);
    if (status == FORESIM_OK)
        *trainer = &created->trainer;
    else
        foresim_trainer_destroy(&created->trainer);
    return status;
}

typedef struct batch {
    fs_front_end_trainer *self;
    size_t count, area, image_size;
    const float *images;
    const int32_t *goals; /* Or NULL. */
    const uint8_t *labels;
    size_t labelled;
    fs_hazard_loss *loss;
} batch;

static void learn_on_shard(void *argument, size_t index)
{
    const batch *b = argument;
    const fs_front_end_trainer *self = b->self;
    const foresim_planner *planner = self->planner;
    fs_front_end_shard *shard = &self->shards[index];
    const fs_pass pass = {
        .kernels = fs_kernels_for(planner->object.context),
        .weights = planner->weights,
        .transposed = self->transposed,
        .gradient = shard->gradient,
        .replay = self->replay,
    };
    fs_zero(shard->gradient, self->trainer.weight_count);
    shard->total = (fs_choice_loss){0};
    const size_t end = fs_share_start(b->count, self->config.shards, index + 1);
    for (size_t i = fs_share_start(b->count, self->config.shards, index); i < end; i++) {
        fs_image_labels labels = {.cells = b->labels + i * b->area, .scale = 1 / (real)b->labelled};
        if (b->goals)
            labels.goal = (fs_cell){b->goals[2 * i], b->goals[2 * i + 1]};
        fs_front_end_forward(&planner->front, &pass, &shard->front, b->images + i * b->image_size);
        const fs_choice_loss loss = b->loss(self, shard, &pass, &labels);
        fs_front_end_backward(&planner->front, &pass, &shard->front, shard->d_hazards);
        shard->total.loss += loss.loss;
        shard->total.correct += loss.correct;
    }
}

static void learn(batch *b)
{
    fs_front_end_trainer *self = b->self;
    foresim_trainer *trainer = &self->trainer;
    const foresim_planner *planner = self->planner;
    const size_t shards = fs_min(self->config.shards, b->count);
    FS_ASSERT(b->count > 0 && b->labelled > 0);
    fs_parameters_transpose(&planner->tensors, planner->weights, self->transposed);
    fs_parallel_for(trainer->object.context, learn_on_shard, b, shards);

    fs_choice_loss total = {0};
    fs_zero(trainer->gradient, trainer->weight_count);
    for (const fs_front_end_shard *shard = self->shards; shard < self->shards + shards; shard++) {
        trainer->kernels.add_scaled(trainer->gradient, 1, shard->gradient, trainer->weight_count);
        total.loss += shard->total.loss;
        total.correct += shard->total.correct;
    }
    if (planner->vin_config.symmetric)
        fs_vin_tie(&planner->vin, trainer->gradient);
    trainer->has_gradient = true;
    trainer->progress.batches++;
    trainer->progress.steps += b->count;
    trainer->progress.loss = total.loss / (double)b->labelled;
    trainer->progress.accuracy = (double)total.correct / (double)b->labelled;
}

static foresim_status read_images(foresim_trainer *trainer, const float *images, size_t length,
                                  batch *b)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    FS_REQUIRE(images);
    fs_front_end_trainer *self = (fs_front_end_trainer *)trainer;
    const size_t size = fs_front_image_size(&self->shards[0].front);
    if (length == 0 || length % size != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "images has length %zu, expected whole images of %zu values", length, size);
    *b = (batch){
        .self = self,
        .count = length / size,
        .area = (size_t)self->config.width * self->config.height,
        .image_size = size,
        .images = images,
    };
    return fs_check_bounded("images", images, length, FS_MOST_FEATURE);
}

static foresim_status check_moves_stay_inside(const batch *b, const fs_grid *grid)
{
    for (size_t i = 0; i < b->count * b->area; i++)
        for (unsigned moves = b->labels[i]; moves != 0; moves &= moves - 1) {
            const fs_cell from = {(int32_t)(i % grid->width), (int32_t)(i % b->area / grid->width)};
            if (!fs_grid_contains(grid, fs_cell_after(from, (size_t)__builtin_ctz(moves))))
                return FS_FAIL(FORESIM_ERROR_ARGUMENT, "move_sets[%zu] accepts a move off the map",
                               i);
        }
    return FORESIM_OK;
}

foresim_status foresim_trainer_watch(foresim_trainer *trainer, const float *images,
                                     size_t images_length, const int32_t *goals,
                                     size_t goals_length, const uint8_t *move_sets,
                                     size_t move_sets_length)
{
    batch b;
    FS_TRY(read_images(trainer, images, images_length, &b));
    FS_REQUIRE_BUFFER(goals, goals_length, 2 * b.count);
    FS_REQUIRE_BUFFER(move_sets, move_sets_length, b.count * b.area);
    const fs_grid grid = {.width = b.self->config.width, .height = b.self->config.height};
    b.goals = goals;
    b.labels = move_sets;
    b.loss = b.self->planner->is_vin ? fs_hazards_through_vin : fs_hazards_through_costs;
    FS_TRY(fs_check_goals(grid, goals, b.count));
    FS_TRY(fs_count_labels(move_sets, move_sets_length, b.self->planner->moves, &b.labelled));
    FS_TRY(check_moves_stay_inside(&b, &grid));
    learn(&b);
    return FORESIM_OK;
}

foresim_status foresim_trainer_classify(foresim_trainer *trainer, const float *images,
                                        size_t images_length, const uint8_t *obstacles,
                                        size_t obstacles_length)
{
    batch b;
    FS_TRY(read_images(trainer, images, images_length, &b));
    FS_REQUIRE_BUFFER(obstacles, obstacles_length, b.count * b.area);
    b.labels = obstacles;
    b.labelled = obstacles_length;
    b.loss = fs_hazards_against_obstacles;
    learn(&b);
    return FORESIM_OK;
}
