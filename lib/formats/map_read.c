/* Reading a map: the file's extension chooses the reader. */
#include "formats/map.h"
#include "formats/movingai_map.h"
#include "formats/report.h"
#include "formats/ros_map.h"

#include <stdlib.h>

static foresim_status read_by_extension(const char *path, foresim_map *map)
{
    if (ff_is_yaml_path(path))
        return ff_ros_map_read(path, map);
    if (ff_has_extension(path, ".map"))
        return ff_movingai_map_read(path, map);
    return FF_MALFORMED(
        "expected a ROS map's .yaml file, which names its image, or a Moving AI .map");
}

foresim_status foresim_map_read(const char *path, foresim_map **map)
{
    FF_REQUIRE(path);
    FF_REQUIRE(map);
    foresim_map *created = calloc(1, sizeof *created);
    const foresim_status status = created ? read_by_extension(path, created) : FF_OUT_OF_MEMORY();
    if (status != FORESIM_OK) {
        foresim_map_destroy(created);
        return ff_blame_file(status, path);
    }
    created->contents.struct_size = sizeof created->contents;
    ff_count_cells(&created->contents);
    *map = created;
    return FORESIM_OK;
}
