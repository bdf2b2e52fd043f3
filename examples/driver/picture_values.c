#include "canvas.h"
#include "output.h"
#include "pictures.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARGIN = 24,
    CELL = 40,
    MAP_TOP = 56,
    START = 0xffffff,
    GOAL = 0xe5484d
};

static point centre_of(double x, double y)
{
    return (point){MARGIN + (x + 0.5) * CELL, MAP_TOP + (y + 0.5) * CELL};
}

static size_t longest_detour(vin_test *test)
{
    const foresim_grid_problems *p = &test->maps.problems;
    size_t chosen = 0;
    double longest = -1;
    for (size_t i = 0; i < p->map_count; i++) {
        vin_test_solve(test, i);
        const double detour =
            test->rollout.shortest -
            hypot(p->goals[2 * i] - p->starts[2 * i], p->goals[2 * i + 1] - p->starts[2 * i + 1]);
        if (test->rollout.outcome == FORESIM_SUCCESS && detour > longest) {
            longest = detour;
            chosen = i;
        }
    }
    return chosen;
}

/* Coloured by rank, since learned values have no unit and fall steeply beside walls. */
static void draw_cells(const canvas *c, const vin_test *test, const uint8_t *obstacles)
{
    const size_t area = test->maps.area;
    const size_t width = test->maps.problems.width;
    float *values = allocate(area, sizeof *values);
    must(foresim_plan_values(test->plan, values, area));
    for (size_t cell = 0; cell < area; cell++) {
        double lower = 0;
        double free_cells = 0;
        for (size_t other = 0; other < area; other++) {
            free_cells += !obstacles[other];
            lower += !obstacles[other] && values[other] < values[cell];
        }
        const size_t row = cell / width;
        const point centre = centre_of((double)(cell % width), (double)row);
        draw_box(c, (point){centre.x - CELL / 2.0, centre.y - CELL / 2.0},
                 (point){centre.x + CELL / 2.0, centre.y + CELL / 2.0},
                 obstacles[cell] ? INK : colour_of_value(lower / free_cells));
    }
    free(values);
}

static void draw_route(const canvas *c, const vin_test *test, double thickness, colour stroke)
{
    for (const int32_t *cell = test->path + 2;
         cell < test->path + (size_t)2 * test->rollout.cell_count; cell += 2)
        draw_line(c, centre_of(cell[-2], cell[-1]), centre_of(cell[0], cell[1]), thickness, stroke);
}

static void draw_legend(const canvas *c, double y)
{
    const point at = draw_key(c, (point){MARGIN, y}, START, "start");
    draw_value_key(c, draw_key(c, at, GOAL, "goal"));
}

void draw_value_map(vin_test *test, const char *path)
{
    const foresim_grid_problems *p = &test->maps.problems;
    const size_t problem = longest_detour(test);
    vin_test_solve(test, problem);

    const int bottom = MAP_TOP + CELL * (int)p->height;
    canvas c = canvas_create(2 * MARGIN + CELL * (int)p->width, bottom + 2 * MARGIN + TEXT_HEIGHT);
    draw_text(&c, (point){MARGIN, 20}, "Learned values and a route on an unseen map", INK);
    draw_cells(&c, test, p->obstacles + problem * test->maps.area);
    draw_route(&c, test, 8, INK);
    draw_route(&c, test, 5, PAPER);
    draw_dot(&c, centre_of(p->starts[2 * problem], p->starts[2 * problem + 1]), 10, START);
    draw_dot(&c, centre_of(p->goals[2 * problem], p->goals[2 * problem + 1]), 10, GOAL);
    draw_legend(&c, bottom + MARGIN);
    canvas_save(&c, path);
}
