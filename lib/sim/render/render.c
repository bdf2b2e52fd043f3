#include "sim/render/render.h"

#include "base/status.h"
#include "sim/render/tile.h"

enum {
    MAX_SIDE = 2048
};

/* From -1 to 1, and exactly opposite for opposite pixels. */
static double centre_of(int pixel, int side)
{
    return (double)(2 * pixel + 1 - side) / side;
}

static void aim_rays(const fs_view *view, fs_tile *tile)
{
    const fs_camera *camera = &view->camera;
    for (int i = 0; i < FS_PIXEL_TILE; i++) {
        const double up = -centre_of(tile->top + i, view->height);
        const double ahead = camera->pitch_cos + up * camera->pitch_sin;
        tile->row_rays[i][FS_X] = (float)(ahead * camera->yaw_sin);
        tile->row_rays[i][FS_Y] = (float)(up * camera->pitch_cos - camera->pitch_sin);
        tile->row_rays[i][FS_Z] = (float)(ahead * camera->yaw_cos);
        const double right =
            centre_of(tile->left + i, view->width) * (view->slot->mirrored ? -1 : 1);
        tile->column_x[i] = (float)(right * camera->yaw_cos);
        tile->column_z[i] = (float)(-right * camera->yaw_sin);
    }
}

static void copy_row(const fs_tile *tile, int y, const fs_picture *picture)
{
    const size_t start = (size_t)(tile->top + y) * picture->width + (size_t)tile->left;
    const size_t count = (size_t)tile->width;
    uint8_t bytes[FS_CHANNELS * FS_PIXEL_TILE + 1]; /* Each pixel's fourth byte is overwritten. */
    for (size_t x = 0; x < count; x++)
        memcpy(bytes + FS_CHANNELS * x, &tile->colours[y][x], sizeof(uint32_t));
    if (picture->rgb)
        memcpy(picture->rgb + FS_CHANNELS * start, bytes, FS_CHANNELS * count);
    if (picture->centred) {
        float *centred = picture->centred + FS_CHANNELS * start;
        for (size_t i = 0; i < FS_CHANNELS * count; i++)
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): set above */
            centred[i] = (float)bytes[i] * (1.0F / 128) - 1;
    }
    if (picture->depth)
        for (size_t x = 0; x < count; x++)
            picture->depth[start + x] = 1 / tile->nearness[y][x];
    if (picture->labels)
        memcpy(picture->labels + start, tile->labels[y], count * sizeof(int32_t));
}

void fs_render(const fs_objectnav_slot *slot, const fs_picture *picture)
{
    const fs_view view = {
        .slot = slot,
        .camera = fs_camera_at(slot->scene.room, slot->pose),
        .decor = fs_decor_of(slot->look_seed),
        .width = (int)picture->width,
        .height = (int)picture->height,
    };
    fs_tile tile;
    for (tile.top = 0; tile.top < view.height; tile.top += FS_PIXEL_TILE)
        for (tile.left = 0; tile.left < view.width; tile.left += FS_PIXEL_TILE) {
            tile.width = (int)fs_min(FS_PIXEL_TILE, (size_t)(view.width - tile.left));
            tile.height = (int)fs_min(FS_PIXEL_TILE, (size_t)(view.height - tile.top));
            aim_rays(&view, &tile);
            fs_draw_shell(&view, &tile);
            fs_draw_objects(&view, &tile);
            for (int y = 0; y < tile.height; y++)
                copy_row(&tile, y, picture);
        }
}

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
        fs_render(&b->slots[i], &picture);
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
