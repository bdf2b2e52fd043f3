/* The VIN as one layer of a host's own network, under the host's own loss. */
#include "base/status.h"
#include "train/planner/imitation.h"

typedef struct layer_batch {
    const fs_imitation *self;
    size_t maps, area;
    const float *inputs, *d_logits;
    float *logits, *d_inputs;
} layer_batch;

static foresim_status read_inputs(const foresim_trainer *trainer, const float *inputs,
                                  size_t length, layer_batch *batch)
{
    FS_TRY(fs_imitation_check(trainer));
    FS_REQUIRE(inputs);
    const fs_imitation *self = (const fs_imitation *)trainer;
    const size_t area = (size_t)self->config.width * self->config.height;
    const size_t map_length = FS_VIN_INPUTS * area;
    if (length == 0 || length % map_length != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "inputs has length %zu, expected whole maps of %zu values", length,
                       map_length);
    *batch =
        (layer_batch){.self = self, .maps = length / map_length, .area = area, .inputs = inputs};
    return fs_check_finite("inputs", inputs, length);
}

static size_t logits_per_map(const layer_batch *batch)
{
    return batch->self->planner->vin.moves * batch->area;
}

static void forward(const layer_batch *batch, const fs_vin_memory *memory, const fs_pass *pass,
                    size_t map)
{
    const foresim_planner *planner = batch->self->planner;
    fs_planes_load(&memory->fine.planes, memory->fine.inputs,
                   batch->inputs + map * FS_VIN_INPUTS * batch->area, FS_VIN_INPUTS);
    fs_vin_forward(&planner->vin, pass, &planner->rewards, memory);
}

static void predict_map(const void *argument, fs_imitation_shard *shard, const fs_pass *pass,
                        size_t map)
{
    const layer_batch *batch = argument;
    const fs_vin_memory *memory = &shard->memory;
    forward(batch, memory, pass, map);
    fs_planes_store(&memory->fine.planes, batch->logits + map * logits_per_map(batch),
                    memory->logits, batch->self->planner->vin.moves);
}

foresim_status foresim_trainer_predict(foresim_trainer *trainer, const float *inputs,
                                       size_t inputs_length, float *logits, size_t logits_length)
{
    layer_batch batch;
    FS_TRY(read_inputs(trainer, inputs, inputs_length, &batch));
    FS_REQUIRE_BUFFER(logits, logits_length, fs_size_multiply(batch.maps, logits_per_map(&batch)));
    batch.logits = logits;
    fs_imitation_visit(batch.self, batch.maps, predict_map, &batch);
    return FORESIM_OK;
}

static void propagate_map(const void *argument, fs_imitation_shard *shard, const fs_pass *pass,
                          size_t map)
{
    const layer_batch *batch = argument;
    const foresim_planner *planner = batch->self->planner;
    const fs_vin_memory *memory = &shard->memory;
    forward(batch, memory, pass, map);
    fs_planes_load(&memory->fine.planes, memory->logits,
                   batch->d_logits + map * logits_per_map(batch), planner->vin.moves);
    fs_vin_backward(&planner->vin, pass, memory, &shard->d_rewards);
    for (size_t input = 0; batch->d_inputs && input < FS_VIN_INPUTS; input++)
        fs_planes_store(
            &memory->fine.planes, batch->d_inputs + (map * FS_VIN_INPUTS + input) * batch->area,
            fs_vin_input_gradient(&planner->vin, pass, &planner->rewards, memory, input), 1);
}

foresim_status foresim_trainer_propagate(foresim_trainer *trainer, const float *inputs,
                                         size_t inputs_length, const float *d_logits,
                                         size_t d_logits_length, float *d_inputs,
                                         size_t d_inputs_length)
{
    layer_batch batch;
    FS_TRY(read_inputs(trainer, inputs, inputs_length, &batch));
    FS_REQUIRE_BUFFER(d_logits, d_logits_length,
                      fs_size_multiply(batch.maps, logits_per_map(&batch)));
    FS_TRY(fs_check_finite("d_logits", d_logits, d_logits_length));
    if (d_inputs || d_inputs_length != 0)
        FS_REQUIRE_BUFFER(d_inputs, d_inputs_length, inputs_length);
    batch.d_logits = d_logits;
    batch.d_inputs = d_inputs;
    fs_imitation_visit(batch.self, batch.maps, propagate_map, &batch);
    fs_imitation_finish_batch((fs_imitation *)trainer, batch.maps);
    trainer->progress.loss = trainer->progress.accuracy = 0;
    return FORESIM_OK;
}
