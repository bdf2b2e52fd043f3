/* A map, and the readers that fill one. */
#ifndef FF_FORMATS_MAP_H
#define FF_FORMATS_MAP_H

#include <foresim/formats.h>

enum {
    FF_UNKNOWN = -1,
    FF_FREE = 0,
    FF_OCCUPIED = 100,
    FF_MAX_NOTICES = 3
};

struct foresim_map {
    foresim_map_contents contents;
    int8_t *occupancy;
    char notices[FF_MAX_NOTICES][512];
    size_t notice_count;
};

/* Refuse a size that a file claims, if it is empty or past the limit. */
foresim_status ff_check_map_size(double width, double height);

foresim_status ff_map_allocate(foresim_map *map, uint32_t width, uint32_t height);

__attribute__((format(printf, 2, 3))) void ff_map_add_notice(foresim_map *map, const char *format,
                                                             ...);

foresim_status ff_ros_map_read(const char *path, foresim_map *map);
foresim_status ff_movingai_map_read(const char *path, foresim_map *map);

#endif
