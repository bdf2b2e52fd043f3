/* A level's cells, read from a TileMapLayer or an Image, and where they lie in Godot's space. */
#ifndef GD_LEVEL_H
#define GD_LEVEL_H

#include "class.h"

typedef struct gd_level {
    gd_rect2i region;     /* In Godot's cell coordinates, which may be negative. */
    double cell_size;     /* In pixels. */
    uint8_t *solid;       /* [height][width] */
    float *weight_scales; /* [height][width] */
} gd_level;

/* `level` must start as zeros, and be released whether or not these succeed. */
foresim_status gd_level_read_layer(gd_level *level, const gd_variant *layer, bool empty_is_solid);
foresim_status gd_level_read_image(gd_level *level, const gd_variant *image, double cell_size);
void gd_level_release(gd_level *level);

foresim_status gd_check_weight_scale(const char *name, double scale);

static inline size_t gd_level_area(const gd_level *level)
{
    return (size_t)level->region.width * (size_t)level->region.height;
}

/* The library is given a map with no resolution, so its points are in cells from the first one. */
static inline void gd_level_point(const gd_level *level, gd_vector2 position, double point[2])
{
    point[0] = (double)position.x / level->cell_size - 0.5 - level->region.x;
    point[1] = (double)position.y / level->cell_size - 0.5 - level->region.y;
}

static inline gd_vector2 gd_level_position(const gd_level *level, const double point[2])
{
    return (gd_vector2){(float)((point[0] + 0.5 + level->region.x) * level->cell_size),
                        (float)((point[1] + 0.5 + level->region.y) * level->cell_size)};
}

#endif
