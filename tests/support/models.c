#include "models.h"

#include <math.h>

foresim_policy_config small_policy_config(uint32_t imagine, uint64_t seed)
{
    CONFIG(policy_config, config);
    config.encoder_size = 13;
    config.state_size = 11;
    config.head_size = 7;
    config.key_size = 5;
    config.layer_size = 6;
    config.bottleneck_size = 3;
    config.imagine = imagine;
    config.seed = seed;
    return config;
}

float *weights_of(const foresim_policy *policy)
{
    const size_t count = foresim_policy_weight_count(policy);
    float *weights = scratch(count, sizeof *weights);
    OK(foresim_policy_get_weights(policy, weights, count));
    return weights;
}

foresim_policy *small_policy(foresim_context *owner, uint32_t imagine, uint64_t seed)
{
    const foresim_policy_config config = small_policy_config(imagine, seed);
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(owner, &config, &policy));
    const size_t count = foresim_policy_weight_count(policy);
    float *weights = weights_of(policy);
    for (size_t i = 0; i < count; i++)
        weights[i] += (float)(foresim_seed(seed, i) % 1001) / 2000 - 0.25F;
    OK(foresim_policy_set_weights(policy, weights, count));
    return policy;
}

foresim_env *training_env(foresim_context *owner, uint32_t slots, uint32_t max_steps)
{
    foresim_room *rooms[8];
    for (uint32_t i = 0; i < COUNT(rooms); i++)
        OK(foresim_room_generate(owner, i % 4, i, &rooms[i]));
    CONFIG(objectnav_config, config);
    config.slots = slots;
    config.max_steps = max_steps;
    config.mirror = config.rearrange = 1;
    foresim_env *env = NULL;
    OK(foresim_env_create_objectnav(owner, &config, rooms, COUNT(rooms), &env));
    for (size_t i = 0; i < COUNT(rooms); i++)
        foresim_room_destroy(rooms[i]);
    return env;
}

map_batch generate_maps(uint32_t width, uint32_t height, uint32_t moves, size_t maps, uint64_t seed)
{
    CONFIG(gridworld_config, config);
    config.width = width;
    config.height = height;
    config.moves = moves;
    foresim_gridworld *world;
    OK(foresim_gridworld_create(context, &config, &world));
    const size_t area = (size_t)width * height;
    const map_batch batch = {maps, maps * area, scratch(maps, area), scratch(maps, area),
                             scratch(maps, 2 * sizeof(int32_t))};
    for (size_t i = 0; i < maps; i++) {
        int32_t start[2];
        OK(foresim_gridworld_generate(world, foresim_seed(seed, i), batch.obstacles + i * area,
                                      area, batch.goals + 2 * i, start));
        OK(foresim_gridworld_expert(world, batch.move_sets + i * area, area));
    }
    foresim_gridworld_destroy(world);
    return batch;
}

foresim_status imitate(foresim_trainer *trainer, const map_batch *batch)
{
    return foresim_trainer_imitate(trainer, batch->obstacles, batch->cells, batch->goals,
                                   2 * batch->maps, batch->move_sets, batch->cells);
}

bool have_same_files(const foresim_policy *a, const foresim_policy *b)
{
    size_t size;
    OK(foresim_policy_save(a, NULL, 0, &size));
    char *files = scratch(2, size);
    OK(foresim_policy_save(a, files, size, &size));
    OK(foresim_policy_save(b, files + size, size, &size));
    return same_bits(files, files + size, size);
}

foresim_archive *checkpoint_of(const foresim_trainer *trainer)
{
    size_t size = 0;
    OK(foresim_trainer_save(trainer, NULL, NULL, 0, &size));
    void *bytes = scratch(size, 1);
    foresim_archive *checkpoint = NULL;
    OK(foresim_trainer_save(trainer, NULL, bytes, size, &size));
    OK(foresim_archive_load(context, bytes, size, &checkpoint));
    return checkpoint;
}

foresim_status restore_from(foresim_trainer *to, const foresim_trainer *from)
{
    foresim_archive *checkpoint = checkpoint_of(from);
    const foresim_status status = foresim_trainer_restore(to, checkpoint);
    foresim_archive_destroy(checkpoint);
    return status;
}

void expect_descent(const float *before, const float *after, const float *gradient, size_t count)
{
    const float rounding = 1e-6F; /* A symmetric VIN averages its weights again. */
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const float step = after[i] - before[i];
        EXPECT(isfinite(gradient[i]) && isfinite(step));
        EXPECT(fabsf(step) < rounding || step * gradient[i] < 0);
        moved += fabsf(step) >= rounding;
    }
    EXPECT(moved > 0);
}
