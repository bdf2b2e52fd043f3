#include "level.h"

#include <stdlib.h>

/* Godot's own numbers, which its C header leaves out. */
enum {
    TILE_SHAPE_SQUARE = 0,
    IMAGE_FORMAT_LA8 = 1
};

enum {
    MOST_CELLS = 1 << 28, /* The library's limit, checked here before memory is taken. */
    MID_GREY = 128
};

static foresim_status allocate(gd_level *level, const char *source)
{
    if (level->region.width <= 0 || level->region.height <= 0)
        return GD_FAIL(ARGUMENT, "the %s is empty", source);
    GD_TRY(gd_check_range("the number of cells", (double)level->region.width * level->region.height,
                          1, MOST_CELLS));
    level->solid = malloc(gd_level_area(level));
    level->weight_scales = calloc(gd_level_area(level), sizeof(float));
    return level->solid && level->weight_scales ? FORESIM_OK : GD_OUT_OF_MEMORY;
}

void gd_level_release(gd_level *level)
{
    free(level->solid);
    free(level->weight_scales);
}

foresim_status gd_check_weight_scale(const char *name, double scale)
{
    return gd_check_range(name, scale, 0.01, 1e6);
}

/* ---- From a TileMapLayer ---- */

typedef struct ground {
    bool is_solid;
    double weight_scale;
} ground;

/* Leaves `answer` alone if the TileSet has no custom data of that name. */
static void read_custom_data(const gd_variant *tile, const char *name, gd_type type, void *answer)
{
    bool has_it;
    gd_variant key = gd_wrap_name(name);
    gd_ask(tile, "has_custom_data", &key, GD_TYPE(BOOL), &has_it);
    if (has_it)
        gd_ask(tile, "get_custom_data", &key, type, answer);
    godot.variant_destroy(&key);
}

static ground read_tile(const gd_variant *tile, int64_t physics_layers)
{
    ground read = {false, 0};
    read_custom_data(tile, "solid", GD_TYPE(BOOL), &read.is_solid);
    read_custom_data(tile, "weight_scale", GD_TYPE(FLOAT), &read.weight_scale);
    if (read.weight_scale == 0) /* As it is on a tile that nobody has given one. */
        read.weight_scale = 1;
    for (int64_t layer = 0; layer < physics_layers && !read.is_solid; layer++) {
        gd_variant index = gd_wrap(GD_TYPE(INT), &layer);
        gd_ask(tile, "get_collision_polygons_count", &index, GD_TYPE(BOOL), &read.is_solid);
    }
    return read;
}

static foresim_status read_tile_set(gd_level *level, const gd_variant *layer,
                                    int64_t *physics_layers)
{
    int64_t shape;
    gd_vector2i size;
    gd_variant tile_set = gd_call(layer, "get_tile_set", NULL);
    gd_ask(&tile_set, "get_tile_shape", NULL, GD_TYPE(INT), &shape);
    gd_ask(&tile_set, "get_tile_size", NULL, GD_TYPE(VECTOR2I), &size);
    gd_ask(&tile_set, "get_physics_layers_count", NULL, GD_TYPE(INT), physics_layers);
    godot.variant_destroy(&tile_set);
    if (size.x <= 0)
        return GD_FAIL(ARGUMENT, "the layer has no TileSet");
    if (shape != TILE_SHAPE_SQUARE || size.x != size.y)
        return GD_FAIL(UNSUPPORTED, "the tiles must be square, in both tile_shape and tile_size");
    level->cell_size = size.x;
    return FORESIM_OK;
}

foresim_status gd_level_read_layer(gd_level *level, const gd_variant *layer, bool empty_is_solid)
{
    int64_t physics_layers;
    GD_TRY(read_tile_set(level, layer, &physics_layers));
    gd_ask(layer, "get_used_rect", NULL, GD_TYPE(RECT2I), &level->region);
    GD_TRY(allocate(level, "layer"));

    /* Neighbours mostly share a tile, which is then read once. An empty cell's has the id 0. */
    const ground empty = {empty_is_solid, 1};
    ground last = empty;
    GDObjectInstanceID last_id = 0;
    size_t width = (size_t)level->region.width;
    for (size_t i = 0; i < gd_level_area(level); i++) {
        gd_vector2i cell = {level->region.x + (int32_t)(i % width),
                            level->region.y + (int32_t)(i / width)};
        gd_variant coordinates = gd_wrap(GD_TYPE(VECTOR2I), &cell);
        gd_variant tile = gd_call(layer, "get_cell_tile_data", &coordinates);
        GDObjectInstanceID id = godot.variant_get_object_instance_id(&tile);
        if (id != last_id)
            last = id ? read_tile(&tile, physics_layers) : empty;
        last_id = id;
        godot.variant_destroy(&tile);
        GD_TRY(gd_check_weight_scale("a tile's weight_scale", last.weight_scale));
        level->solid[i] = last.is_solid;
        level->weight_scales[i] = (float)last.weight_scale;
    }
    return FORESIM_OK;
}

/* ---- From an Image ---- */

/* The bytes of its grey and alpha, pixel by pixel. There are none if it cannot be decompressed. */
static gd_variant grey_and_alpha(const gd_variant *image)
{
    bool is_compressed;
    int64_t error = 0;
    gd_variant bytes = {{0}};
    gd_variant copy = gd_call(image, "duplicate", NULL);
    gd_ask(&copy, "is_compressed", NULL, GD_TYPE(BOOL), &is_compressed);
    if (is_compressed)
        gd_ask(&copy, "decompress", NULL, GD_TYPE(INT), &error);
    if (!error) {
        gd_variant format = gd_wrap(GD_TYPE(INT), &(int64_t){IMAGE_FORMAT_LA8});
        gd_call(&copy, "convert", &format);
        bytes = gd_call(&copy, "get_data", NULL);
    }
    gd_variant array = gd_convert(GD_TYPE(PACKED_BYTE_ARRAY), &bytes);
    godot.variant_destroy(&bytes);
    godot.variant_destroy(&copy);
    return array;
}

foresim_status gd_level_read_image(gd_level *level, const gd_variant *image, double cell_size)
{
    GD_TRY(gd_check_range("cell_size", cell_size, 1e-6, 1e6));
    gd_vector2i size;
    gd_ask(image, "get_size", NULL, GD_TYPE(VECTOR2I), &size);
    level->region = (gd_rect2i){0, 0, size.x, size.y};
    level->cell_size = cell_size;
    GD_TRY(allocate(level, "image"));

    const gd_type type = GD_TYPE(PACKED_BYTE_ARRAY);
    gd_variant array = grey_and_alpha(image);
    gd_span bytes = gd_array_read(type, gd_contents(type, &array));
    const uint8_t(*pixels)[2] = (const uint8_t(*)[2])bytes.data;
    bool is_whole = bytes.count >= 2 * gd_level_area(level); /* Mipmaps may follow. */
    for (size_t i = 0; is_whole && i < gd_level_area(level); i++) {
        level->solid[i] = pixels[i][0] < MID_GREY && pixels[i][1] >= MID_GREY;
        level->weight_scales[i] = 1;
    }
    godot.variant_destroy(&array);
    return is_whole ? FORESIM_OK : GD_FAIL(UNSUPPORTED, "Godot cannot decompress the image");
}
