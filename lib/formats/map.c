/* The map handle, whichever format it came from. */
#include "formats/map.h"

#include "formats/report.h"
#include "formats/text.h"

#include <stdlib.h>

#define MAX_SIDE 65536.0
#define MAX_CELLS 268435456.0

foresim_status ff_check_map_size(double width, double height)
{
    if (width >= 1 && height >= 1 && width <= MAX_SIDE && height <= MAX_SIDE &&
        width * height <= MAX_CELLS)
        return FORESIM_OK;
    return FF_MALFORMED(
        "claims %.0fx%.0f cells, expected sides of 1 to %.0f and at most %.0f in all", width,
        height, MAX_SIDE, MAX_CELLS);
}

foresim_status ff_map_allocate(foresim_map *map, uint32_t width, uint32_t height)
{
    map->contents.width = width;
    map->contents.height = height;
    map->contents.occupancy = map->occupancy = malloc((size_t)width * height);
    return map->occupancy ? FORESIM_OK : FF_OUT_OF_MEMORY();
}

bool ff_is_yaml_path(const char *path)
{
    return ff_has_extension(path, ".yaml") || ff_has_extension(path, ".yml");
}

void ff_count_cells(foresim_map_contents *contents)
{
    contents->free = contents->occupied = contents->unknown = 0;
    const size_t cells = (size_t)contents->width * contents->height;
    for (size_t i = 0; i < cells; i++) {
        contents->free += contents->occupancy[i] == FF_FREE;
        contents->occupied += contents->occupancy[i] == FF_OCCUPIED;
        contents->unknown += contents->occupancy[i] == FF_UNKNOWN;
    }
    contents->graded = cells - contents->free - contents->occupied - contents->unknown;
}

void foresim_map_destroy(foresim_map *map)
{
    if (map)
        free(map->occupancy);
    free(map);
}

const foresim_map_contents *foresim_map_get_contents(const foresim_map *map)
{
    return map ? &map->contents : NULL;
}

const char *foresim_map_notice(const foresim_map *map, size_t index)
{
    return map ? ff_notices_get(&map->notices, index) : NULL;
}

uint32_t foresim_map_holds_costs(const foresim_map *map)
{
    return map && map->holds_costs;
}

foresim_status foresim_map_plan_config(const foresim_map *map, foresim_plan_config *config,
                                       size_t size)
{
    FF_REQUIRE(map);
    const size_t needed = offsetof(foresim_plan_config, radius);
    if (size < needed)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "config has size %zu, expected at least %zu", size,
                       needed);
    FF_TRY(foresim_plan_config_init(config, size));
    const foresim_map_contents *contents = &map->contents;
    config->width = contents->width;
    config->height = contents->height;
    config->encoding = FORESIM_MAP_OCCUPANCY;
    if (map->holds_costs)
        config->occupied_from = FF_OCCUPIED;
    config->resolution = contents->in_metres ? contents->resolution : 0;
    config->origin_x = contents->origin_x;
    config->origin_y = contents->origin_y;
    config->origin_yaw = contents->origin_yaw;
    return FORESIM_OK;
}
