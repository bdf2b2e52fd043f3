/* A map as it lies on a canvas, for every picture that shows one. */
#ifndef DRIVER_MAP_VIEW_H
#define DRIVER_MAP_VIEW_H

#include "canvas.h"
#include "site.h"

enum {
    MARGIN = 24,
    MAP_TOP = 56,
    MOST_ZOOM = 40,
    START = 0xffffff,
    GOAL = 0xe5484d
};

typedef struct view {
    const site *site;
    int32_t left, top, right, bottom; /* In columns, and rows counted from the top. */
    double zoom;
    point corner;
    int width, height;
} view;

/* The part of the map that is known. */
view view_of(const site *s, double longest_side);

/* Set the pixels to a cell, and with them the view's size. */
void zoom_view(view *v, double zoom);

/* With room for that many panels, a title over each and a key at the foot. */
canvas canvas_for(const view *v, int columns, int rows);

/* The column and the row from the top, with their fractions. */
point cell_of(const site *s, const double *position);
bool is_on_map(const site *s, point cell);
point place_of_cell(const view *v, double column, double row);

/* Far off the canvas if the position is off the map. */
point place_of(const view *v, const double *position);

/* `values` may be NULL. */
void draw_cells(const canvas *c, const view *v, const float *values);

/* The command line's start, via points and goal. Their key returns where more can follow. */
void draw_stops(const canvas *c, const view *v);
point draw_stops_key(const canvas *c, const view *v);

#endif
