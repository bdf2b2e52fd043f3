/* The contents of a map as a host hands them over. */
#include "formats/map.h"
#include "formats/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_STRUCT_SIZE = 4096
};

static const foresim_map_contents defaults = {.in_metres = 1, .resolution = 1};

static bool is_struct_size(size_t size)
{
    return size >= sizeof(uint32_t) && size <= MAX_STRUCT_SIZE && size % sizeof(uint32_t) == 0;
}

static size_t known_part(size_t size)
{
    return size < sizeof defaults ? size : sizeof defaults;
}

foresim_status foresim_map_contents_init(foresim_map_contents *contents, size_t size)
{
    FF_REQUIRE(contents);
    if (!is_struct_size(size))
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "contents has size %zu, expected its sizeof, %zu",
                       size, sizeof defaults);
    foresim_map_contents filled = defaults;
    filled.struct_size = (uint32_t)size;
    memset(contents, 0, size);
    memcpy(contents, &filled, known_part(size));
    return FORESIM_OK;
}

static foresim_status copy_struct(const void *theirs, foresim_map_contents *ours)
{
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (!is_struct_size(size))
        return FF_FAIL(FORESIM_ERROR_ARGUMENT,
                       "contents has struct_size %" PRIu32
                       ", expected %zu: fill it with its _init first",
                       size, sizeof defaults);
    for (size_t i = sizeof defaults; i < size; i++)
        if (((const unsigned char *)theirs)[i] != 0)
            return FF_FAIL(FORESIM_ERROR_UNSUPPORTED,
                           "contents sets a field that is newer than version %s",
                           foresim_version());
    *ours = defaults;
    memcpy(ours, theirs, known_part(size));
    return FORESIM_OK;
}

static foresim_status check_frame(const foresim_map_contents *c)
{
    if (c->in_metres > 1)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "in_metres is %" PRIu32 ", expected 0 or 1",
                       c->in_metres);
    if (!(c->resolution >= FF_MIN_RESOLUTION && c->resolution <= FF_MAX_RESOLUTION))
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "resolution is %g, expected %g to %g", c->resolution,
                       FF_MIN_RESOLUTION, FF_MAX_RESOLUTION);
    if (!isfinite(c->origin_x) || !isfinite(c->origin_y) || !isfinite(c->origin_yaw))
        return FF_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the origin is [%g, %g, %g], expected finite numbers", c->origin_x,
                       c->origin_y, c->origin_yaw);
    return FORESIM_OK;
}

static foresim_status check_cells(const foresim_map_contents *contents)
{
    FF_REQUIRE(contents->occupancy);
    if (ff_check_map_size(contents->width, contents->height) != FORESIM_OK)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "contents %s", foresim_last_error());
    for (size_t i = 0; i < (size_t)contents->width * contents->height; i++)
        if (contents->occupancy[i] < FF_UNKNOWN || contents->occupancy[i] > FF_OCCUPIED)
            return FF_FAIL(FORESIM_ERROR_ARGUMENT,
                           "occupancy is %d at (%zu, %zu), expected -1 or 0 to 100",
                           contents->occupancy[i], i % contents->width, i / contents->width);
    return FORESIM_OK;
}

foresim_status ff_map_contents_take(const foresim_map_contents *theirs, foresim_map_contents *ours)
{
    FF_TRY(copy_struct(theirs, ours));
    FF_TRY(check_frame(ours));
    FF_TRY(check_cells(ours));
    ff_count_cells(ours);
    return FORESIM_OK;
}
