#include "formats/movingai_map.h"

#include "formats/report.h"
#include "formats/text.h"

#include <stdlib.h>
#include <string.h>

static foresim_status read_side(const ff_lines *l, const char *key, const char *value,
                                int32_t *side)
{
    double number;
    if (ff_parse_number(value, &number) && ff_to_integer(number, side) && *side > 0)
        return FORESIM_OK;
    return FF_MALFORMED("line %zu: %s is '%s', expected a whole number above 0", l->number, key,
                        value);
}

static foresim_status read_header(ff_lines *l, int32_t *width, int32_t *height)
{
    for (char *key; (key = ff_take_line(l));) {
        char *gap = key + strcspn(key, FF_BLANKS);
        const char *value = gap + strspn(gap, FF_BLANKS);
        *gap = '\0';
        if (ff_compare_words(key, "width") == 0)
            FF_TRY(read_side(l, "width", value, width));
        else if (ff_compare_words(key, "height") == 0)
            FF_TRY(read_side(l, "height", value, height));
        else if (ff_compare_words(key, "map") == 0 && !*value)
            return *width && *height
                       ? ff_check_map_size(*width, *height)
                       : FF_MALFORMED("the header lacks '%s'", *width ? "height" : "width");
    }
    return FF_MALFORMED("has no line 'map' to end its header");
}

static foresim_status read_row(const ff_lines *l, const char *line, size_t width, int8_t *cells)
{
    if (strlen(line) != width)
        return FF_MALFORMED("line %zu has %zu cells, but width is %zu", l->number, strlen(line),
                            width);
    for (size_t x = 0; x < width; x++) {
        /* Water cannot be entered from land, so to a route on land it is a wall. */
        const bool ground = line[x] == '.' || strchr("GSgs", line[x]);
        if (!ground && !strchr("@OTWotw", line[x]))
            return FF_MALFORMED("line %zu, cell %zu is not one of . G S @ O T W", l->number, x + 1);
        cells[x] = ground ? FF_FREE : FF_OCCUPIED;
    }
    return FORESIM_OK;
}

static foresim_status read_map(ff_lines *l, foresim_map *map)
{
    int32_t width = 0;
    int32_t height = 0;
    FF_TRY(read_header(l, &width, &height));
    const size_t columns = (size_t)width;
    const size_t rows = (size_t)height;
    if (strlen(l->next) < columns * rows)
        return FF_MALFORMED("is cut short: it cannot hold the %zux%zu cells that it claims",
                            columns, rows);
    FF_TRY(ff_map_allocate(map, (uint32_t)width, (uint32_t)height));
    map->contents.resolution = 1;
    for (size_t y = 0; y < rows; y++) {
        const char *line = ff_take_line(l);
        if (!line)
            return FF_MALFORMED("is cut short: it has %zu rows, but height is %zu", y, rows);
        FF_TRY(read_row(l, line, columns, map->occupancy + y * columns));
    }
    if (ff_take_line(l))
        return FF_MALFORMED("line %zu is one row more than height, %zu", l->number, rows);
    return FORESIM_OK;
}

foresim_status ff_movingai_map_read(const char *path, foresim_map *map)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    const foresim_status status = read_map(&(ff_lines){text, 0}, map);
    free(text);
    return status;
}
