#include "map_view.h"

#include <math.h>

enum {
    LEAST_WIDTH = 520, /* Of a panel, so that its text fits. */
    UNKNOWN = 0xc8ccd4,
    VIA = 0xffd43b
};

/* Between a row of the map and of its picture, either way. */
static int32_t flipped(const site *s, int32_t row)
{
    return s->contents->in_metres ? (int32_t)s->contents->height - 1 - row : row;
}

void zoom_view(view *v, double zoom)
{
    v->zoom = zoom;
    v->width = (int)fmax(LEAST_WIDTH, ceil((v->right - v->left) * zoom));
    v->height = (int)ceil((v->bottom - v->top) * zoom);
}

view view_of(const site *s, double longest_side)
{
    const int32_t width = (int32_t)s->contents->width;
    const int32_t height = (int32_t)s->contents->height;
    view v = {s, width, height, 0, 0, .corner = {MARGIN, MAP_TOP}};
    const bool all = s->config.enter_unknown || s->contents->unknown == s->area;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            if (all ||
                s->contents->occupancy[(size_t)flipped(s, y) * (size_t)width + (size_t)x] >= 0) {
                v.left = x < v.left ? x : v.left;
                v.top = y < v.top ? y : v.top;
                v.right = x >= v.right ? x + 1 : v.right;
                v.bottom = y + 1;
            }
    const double zoom = longest_side / fmax(v.right - v.left, v.bottom - v.top);
    zoom_view(&v, zoom > 1 ? fmin(floor(zoom), MOST_ZOOM) : zoom);
    return v;
}

canvas canvas_for(const view *v, int columns, int rows)
{
    return canvas_create(MARGIN + columns * (v->width + MARGIN),
                         rows * (MAP_TOP + v->height) + 2 * MARGIN + TEXT_HEIGHT);
}

point place_of_cell(const view *v, double column, double row)
{
    return (point){v->corner.x + (column - v->left) * v->zoom,
                   v->corner.y + (row - v->top) * v->zoom};
}

point cell_of(const site *s, const double *position)
{
    const foresim_map_contents *map = s->contents;
    if (!map->in_metres)
        return (point){position[0] + 0.5, position[1] + 0.5};
    const double x = (position[0] - map->origin_x) / map->resolution;
    const double y = (position[1] - map->origin_y) / map->resolution;
    return (point){x * cos(map->origin_yaw) + y * sin(map->origin_yaw),
                   map->height + x * sin(map->origin_yaw) - y * cos(map->origin_yaw)};
}

bool is_on_map(const site *s, point cell)
{
    return cell.x >= -1 && cell.y >= -1 && cell.x <= s->contents->width + 1 &&
           cell.y <= s->contents->height + 1;
}

point place_of(const view *v, const double *position)
{
    const point cell = cell_of(v->site, position);
    return is_on_map(v->site, cell) ? place_of_cell(v, cell.x, cell.y) : (point){-1000, -1000};
}

/* Where a cell is smaller than a pixel, a thin wall could fall between two. */
static void draw_thin_walls(const canvas *c, const view *v)
{
    const foresim_map_contents *map = v->site->contents;
    for (int32_t y = v->top; y < v->bottom; y++)
        for (int32_t x = v->left; x < v->right; x++)
            if (map->occupancy[(size_t)flipped(v->site, y) * map->width + (size_t)x] == SITE_WALL) {
                const point middle = place_of_cell(v, x + 0.5, y + 0.5);
                const point pixel = {floor(middle.x), floor(middle.y)};
                draw_box(c, pixel, (point){pixel.x + 1, pixel.y + 1}, INK);
            }
}

void draw_cells(const canvas *c, const view *v, const float *values)
{
    const site *s = v->site;
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (size_t i = 0; values && i < s->area; i++) {
        lowest = isfinite(values[i]) ? fminf(lowest, values[i]) : lowest;
        highest = fmaxf(highest, values[i]);
    }
    for (int32_t y = v->top; y < v->bottom; y++)
        for (int32_t x = v->left; x < v->right; x++) {
            const size_t index = (size_t)flipped(s, y) * s->contents->width + (size_t)x;
            const int8_t occupancy = s->contents->occupancy[index];
            colour fill = occupancy < 0 ? UNKNOWN : mix_colours(PAPER, INK, occupancy / 100.0);
            if (values && isfinite(values[index]) && occupancy < 100)
                fill = colour_of_value((double)((values[index] - lowest) / (highest - lowest)));
            draw_box(c, place_of_cell(v, x, y), place_of_cell(v, x + 1, y + 1), fill);
        }
    if (v->zoom < 1)
        draw_thin_walls(c, v);
}

void draw_stops(const canvas *c, const view *v)
{
    const options *o = v->site->options;
    const double radius = o->vehicle.is_given ? 3.5 : 6; /* So as not to hide a body. */
    for (size_t i = 0; i < o->via_count; i++)
        draw_dot(c, place_of(v, o->vias + 2 * i), radius, VIA);
    draw_dot(c, place_of(v, o->from), radius, START);
    draw_dot(c, place_of(v, o->to), radius, GOAL);
}

point draw_stops_key(const canvas *c, const view *v)
{
    point key = draw_key(c, (point){MARGIN, MAP_TOP + v->height + MARGIN}, START, "start");
    if (v->site->options->via_count > 0)
        key = draw_key(c, key, VIA, "via");
    return draw_key(c, key, GOAL, "goal");
}
