#include "sim/render/render.h"

#include "base/size.h"
#include "sim/render/tile.h"

/* From -1 to 1, and exactly opposite for opposite pixels. */
static double centre_of(int pixel, int side)
{
    return (double)(2 * pixel + 1 - side) / side;
}

static void set_rays(const fs_view *view, fs_tile *tile)
{
    const fs_camera *camera = &view->camera;
    for (int i = 0; i < FS_PIXEL_TILE; i++) {
        const double up = -centre_of(tile->top + i, view->height);
        const double ahead = camera->pitch_cos + up * camera->pitch_sin;
        tile->row_rays[i][FS_X] = (float)(ahead * camera->yaw_sin);
        tile->row_rays[i][FS_Y] = (float)(up * camera->pitch_cos - camera->pitch_sin);
        tile->row_rays[i][FS_Z] = (float)(ahead * camera->yaw_cos);
        const double right =
            centre_of(tile->left + i, view->width) * (view->viewpoint.mirrored ? -1 : 1);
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

void fs_render(const fs_viewpoint *viewpoint, const fs_picture *picture)
{
    const fs_view view = {
        .viewpoint = *viewpoint,
        .camera = fs_camera_at(viewpoint->scene->room, viewpoint->pose),
        .decor = fs_decor_of(viewpoint->material_seed),
        .width = (int)picture->width,
        .height = (int)picture->height,
    };
    fs_tile tile;
    for (tile.top = 0; tile.top < view.height; tile.top += FS_PIXEL_TILE)
        for (tile.left = 0; tile.left < view.width; tile.left += FS_PIXEL_TILE) {
            tile.width = (int)fs_min(FS_PIXEL_TILE, (size_t)(view.width - tile.left));
            tile.height = (int)fs_min(FS_PIXEL_TILE, (size_t)(view.height - tile.top));
            set_rays(&view, &tile);
            fs_draw_shell(&view, &tile);
            fs_draw_objects(&view, &tile);
            for (int y = 0; y < tile.height; y++)
                copy_row(&tile, y, picture);
        }
}
