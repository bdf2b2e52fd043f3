/* Maps of Sturtevant's Moving AI benchmarks: a few header lines, then a letter for each cell. */
#ifndef FF_FORMATS_MOVINGAI_MAP_H
#define FF_FORMATS_MOVINGAI_MAP_H

#include "formats/map.h"

foresim_status ff_movingai_map_read(const char *path, foresim_map *map);

#endif
