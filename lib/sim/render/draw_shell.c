/* Drawing a room's floor, ceiling and walls. */
#include "sim/render/tile.h"

#include <math.h>

#define LEAST_NEARNESS 1e-3F /* The horizon, where walls leave a gap. */
#define JOINT_SLACK 1e-4F    /* Keeps rays from slipping between two walls. */
#define FLOOR_OFFSET 4096.0F /* Beyond the horizon in floor tiles, so that a cast rounds down. */

static void draw_floor_row(const fs_view *view, fs_tile *tile, int y, const uint32_t colours[2],
                           const float phase[2])
{
    const float *ray = tile->row_rays[y];
    const float height = fs_max_float((float)view->camera.position[FS_Y], 1e-3F);
    const float nearness = fs_max_float(-ray[FS_Y] / height, LEAST_NEARNESS);
    const float scale_x = view->decor.tiles_per_metre[0] / nearness;
    const float scale_z = view->decor.tiles_per_metre[1] / nearness;
    const float start_x = phase[0] + ray[FS_X] * scale_x;
    const float start_z = phase[1] + ray[FS_Z] * scale_z;
    const uint32_t even = colours[0];
    const uint32_t odd = colours[1];
    for (int x = 0, right = fs_whole_lanes(tile->width); x < right; x++) {
        const int32_t parity = (int32_t)(start_x + tile->column_x[x] * scale_x) ^
                               (int32_t)(start_z + tile->column_z[x] * scale_z);
        tile->colours[y][x] = parity & 1 ? odd : even;
        tile->labels[y][x] = FORESIM_LABEL_FLOOR;
        tile->nearness[y][x] = nearness;
    }
}

static void draw_ceiling_row(const fs_view *view, fs_tile *tile, int y, uint32_t colour)
{
    const float above = (float)(view->camera.room->ceiling - view->camera.position[FS_Y]);
    const float nearness = fs_max_float(tile->row_rays[y][FS_Y] / above, LEAST_NEARNESS);
    for (int x = 0, right = fs_whole_lanes(tile->width); x < right; x++) {
        tile->colours[y][x] = colour;
        tile->labels[y][x] = FORESIM_LABEL_CEILING;
        tile->nearness[y][x] = nearness;
    }
}

/* A linear function of a ray's x and z. */
typedef struct gradient {
    float x, z;
} gradient;

static float along(gradient g, float x, float z)
{
    return g.x * x + g.z * z;
}

typedef struct span {
    int left, right;
} span;

/* Drop the pixels of a row where `side` is negative, but for a margin against rounding. */
static span trim(span pixels, const fs_tile *tile, int y, gradient side)
{
    const float row = along(side, tile->row_rays[y][FS_X], tile->row_rays[y][FS_Z]);
    const float first = row + along(side, tile->column_x[0], tile->column_z[0]);
    const float last =
        row + along(side, tile->column_x[FS_PIXEL_TILE - 1], tile->column_z[FS_PIXEL_TILE - 1]);
    if ((first < 0) == (last < 0))
        return first < 0 ? (span){0, 0} : pixels;
    const int crossing = (int)(first / (first - last) * (FS_PIXEL_TILE - 1));
    if (first < 0 && crossing > pixels.left)
        pixels.left = crossing;
    if (last < 0 && crossing + 2 < pixels.right)
        pixels.right = crossing + 2;
    return pixels;
}

static void draw_wall(const fs_view *view, fs_tile *tile, const double wall[4])
{
    const double *eye = view->camera.position;
    const double x0 = wall[0] - eye[FS_X];
    const double z0 = wall[1] - eye[FS_Z];
    const double dx = wall[2] - wall[0];
    const double dz = wall[3] - wall[1];
    const double area = x0 * dz - z0 * dx;
    if (fabs(area) < 1e-9)
        return;
    const gradient facing = {(float)(dz / area), (float)(-dx / area)};
    /* A ray passes between the wall's ends where both of these are positive. */
    const gradient after_start = {(float)(-z0 / area) + JOINT_SLACK * facing.x,
                                  (float)(x0 / area) + JOINT_SLACK * facing.z};
    const gradient before_end = {(1 + 2 * JOINT_SLACK) * facing.x - after_start.x,
                                 (1 + 2 * JOINT_SLACK) * facing.z - after_start.z};

    const fs_decor *decor = &view->decor;
    const float light = -along(facing, decor->light[FS_X], decor->light[FS_Z]) /
                        fs_max_float(sqrtf(along(facing, facing.x, facing.z)), 1e-9F);
    const uint32_t paint = fs_lit(decor, decor->wall, light);
    const uint32_t skirting = fs_lit(decor, decor->skirting, light);
    const float skirting_top = decor->skirting_height - (float)eye[FS_Y];

    for (int y = 0; y < tile->height; y++) {
        const span pixels =
            trim(trim((span){0, tile->width}, tile, y, after_start), tile, y, before_end);
        const int right = fs_whole_lanes(pixels.right);
        const float row_x = tile->row_rays[y][FS_X];
        const float rise = tile->row_rays[y][FS_Y];
        const float row_z = tile->row_rays[y][FS_Z];
        for (int x = pixels.left & -FS_LANES; x < right; x++) {
            const float ray_x = row_x + tile->column_x[x];
            const float ray_z = row_z + tile->column_z[x];
            const float start = along(after_start, ray_x, ray_z);
            const float end = along(before_end, ray_x, ray_z);
            const float nearness = (start + end) * (1 / (1 + 2 * JOINT_SLACK));
            const float before = tile->nearness[y][x];
            const uint32_t shown =
                -(uint32_t)((fs_min_float(start, end) >= 0) & (nearness > before));
            const uint32_t colour = rise < skirting_top * nearness ? skirting : paint;
            tile->colours[y][x] ^= (tile->colours[y][x] ^ colour) & shown;
            tile->labels[y][x] ^= (tile->labels[y][x] ^ FORESIM_LABEL_WALL) & (int32_t)shown;
            tile->nearness[y][x] = shown ? nearness : before;
        }
    }
}

void fs_draw_shell(const fs_view *view, fs_tile *tile)
{
    const fs_decor *decor = &view->decor;
    const uint32_t ceiling = fs_lit(decor, decor->ceiling, 0);
    uint32_t floors[2];
    float phase[2];
    for (size_t i = 0; i < 2; i++) {
        floors[i] = fs_lit(decor, decor->floor[i], decor->light[FS_Y]);
        phase[i] = FLOOR_OFFSET +
                   (float)fmod(view->camera.position[2 * i] * (double)decor->tiles_per_metre[i], 2);
    }
    for (int y = 0; y < tile->height; y++) {
        if (tile->row_rays[y][FS_Y] < 0)
            draw_floor_row(view, tile, y, floors, phase);
        else
            draw_ceiling_row(view, tile, y, ceiling);
    }

    const foresim_room *room = view->camera.room;
    const size_t wall_count = room->contents.wall_count;
    if (wall_count == 0) {
        /* The outline is a backdrop: it hides nothing, as the sensors know nothing of it. */
        for (size_t i = 0; i < FS_COUNT(room->outline); i++)
            draw_wall(view, tile, room->outline[i]);
        memset(tile->limits, 0, (size_t)tile->height * sizeof *tile->limits);
        return;
    }
    for (size_t i = 0; i < wall_count; i++)
        draw_wall(view, tile, room->walls + 4 * i);
    for (int y = 0; y < tile->height; y++)
        memcpy(tile->limits[y], tile->nearness[y], sizeof tile->limits[y]);
}
