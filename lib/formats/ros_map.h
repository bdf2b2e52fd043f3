/* Reading a ROS map: a YAML file, and the image that it names. */
#ifndef FF_FORMATS_ROS_MAP_H
#define FF_FORMATS_ROS_MAP_H

#include "formats/map.h"

foresim_status ff_ros_map_read(const char *path, foresim_map *map);

/* The path of the image that the map at `path` would be read from. */
foresim_status ff_ros_map_find_image(const char *path, char image_path[FF_PATH_SIZE]);

#endif
