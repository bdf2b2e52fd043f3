/* Rendering what the agents of an env see, on the context's threads. */
#include "base/status.h"
#include "sim/objectnav/objectnav.h"
#include "sim/objectnav/sensors.h"
#include "sim/rooms/materials.h"

enum {
    MAX_SIDE = 2048
};

typedef struct batch {
    const fs_objectnav_slot *slots;
    size_t count, shares;
    fs_picture first;
} batch;

static void render_share(void *argument, size_t share)
{
    const batch *b = argument;
    const size_t end = fs_share_start(b->count, b->shares, share + 1);
    for (size_t i = fs_share_start(b->count, b->shares, share); i < end; i++) {
        fs_picture picture = b->first;
        const size_t start = i * picture.width * picture.height;
        picture.rgb = picture.rgb ? picture.rgb + FS_CHANNELS * start : NULL;
        picture.depth = picture.depth ? picture.depth + start : NULL;
        picture.labels = picture.labels ? picture.labels + start : NULL;
        fs_objectnav_render(&b->slots[i], &picture);
    }
}

foresim_status foresim_env_render(foresim_env *env, int32_t slot, uint32_t width, uint32_t height,
                                  uint8_t *rgb, size_t rgb_length, float *depth,
                                  size_t depth_length, int32_t *labels, size_t labels_length)
{
    FS_REQUIRE(env);
    const int32_t first = slot == FORESIM_ALL_SLOTS ? 0 : slot;
    const size_t count = slot == FORESIM_ALL_SLOTS ? env->shape.slots : 1;
    for (size_t i = 0; i < count; i++)
        FS_TRY(fs_objectnav_check_slot(env, first + (int32_t)i));
    FS_TRY(fs_check_range("width", width, 1, MAX_SIDE));
    FS_TRY(fs_check_range("height", height, 1, MAX_SIDE));
    const size_t pixels = fs_size_multiply(count, (size_t)width * height);
    if (rgb || rgb_length != 0)
        FS_REQUIRE_BUFFER(rgb, rgb_length, fs_size_multiply(pixels, FS_CHANNELS));
    if (depth || depth_length != 0)
        FS_REQUIRE_BUFFER(depth, depth_length, pixels);
    if (labels || labels_length != 0)
        FS_REQUIRE_BUFFER(labels, labels_length, pixels);

    batch work = {
        .slots = ((const fs_objectnav *)env)->slots + first,
        .count = count,
        .shares = fs_min(count, env->object.context->config.threads),
        .first = {.width = width, .height = height, .rgb = rgb, .depth = depth, .labels = labels},
    };
    fs_parallel_for(env->object.context, render_share, &work, work.shares);
    return FORESIM_OK;
}
