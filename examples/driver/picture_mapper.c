/* A robot's map, drive and imagined chances at three moments of a search: a row for a strategy. */
#include "canvas.h"
#include "output.h"
#include "pictures.h"

#include <math.h>
#include <stdlib.h>

#define BORDER_METRES 0.75

enum {
    PANELS = 3,
    PANEL_SIDE = 380,
    MARGIN = 16,
    LINE = TEXT_HEIGHT + 10,
    ROW_HEIGHT = 2 * LINE + PANEL_SIDE + MARGIN,
    LAYERS = FORESIM_LAYER_CHANCE + 1,

    UNSEEN = 0xd3d7df,
    UNINSPECTED = 0xeceef2,
    BLOCKED = 0x4a5160,
    TRUE_WALL = 0xa9afbc,
    TARGET = 0x2a9d8f,
    DRIVE = 0x2f6fde,
    UNLIKELY = 0xfff3c4,
    LIKELY = 0xd7301f
};

/* Where a panel lies on the canvas, and the square of the house that it shows, with z upward. */
typedef struct panel {
    const canvas *canvas;
    point corner;
    double left, top; /* Metres. */
    double scale;     /* Pixels a metre. */
} panel;

/* A copy of a mapper's map. */
typedef struct chart {
    foresim_mapper_extent extent;
    float *layers[LAYERS];
    float best_chance;
} chart;

static panel panel_on(const canvas *c, const foresim_room_contents *house)
{
    point low = {HUGE_VAL, HUGE_VAL};
    point high = {-HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < house->cell_count; i++) {
        const point at = {house->grid_step * house->cells[2 * i],
                          house->grid_step * house->cells[2 * i + 1]};
        /* With fmin and fmax, GCC 12 for ARM crashes here. */
        low = (point){at.x < low.x ? at.x : low.x, at.y < low.y ? at.y : low.y};
        high = (point){at.x > high.x ? at.x : high.x, at.y > high.y ? at.y : high.y};
    }
    const double side = fmax(high.x - low.x, high.y - low.y) + 2 * BORDER_METRES;
    return (panel){.canvas = c,
                   .left = (low.x + high.x - side) / 2,
                   .top = (low.y + high.y + side) / 2,
                   .scale = PANEL_SIDE / side};
}

/* What lies beyond the panel is drawn at its edge. */
static point place(const panel *p, double x, double z)
{
    return (point){p->corner.x + fmin(fmax((x - p->left) * p->scale, 0), PANEL_SIDE),
                   p->corner.y + fmin(fmax((p->top - z) * p->scale, 0), PANEL_SIDE)};
}

/* A rule imagines nothing, so its chances are left at 0. */
static chart chart_of(const foresim_mapper *mapper, bool imagines)
{
    chart m = {0};
    must(foresim_mapper_get_extent(mapper, &m.extent, sizeof m.extent));
    const size_t area = (size_t)m.extent.width * m.extent.height;
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        m.layers[layer] = allocate(area, sizeof(float));
        if (layer != FORESIM_LAYER_CHANCE || imagines)
            must(foresim_mapper_read(mapper, layer, m.layers[layer], area));
    }
    for (size_t i = 0; i < area; i++)
        m.best_chance = fmaxf(m.best_chance, m.layers[FORESIM_LAYER_CHANCE][i]);
    return m;
}

static colour colour_at(const chart *m, double x, double y)
{
    const double column = floor((x - m->extent.origin_x) / m->extent.cell_size);
    const double row = floor((y - m->extent.origin_y) / m->extent.cell_size);
    if (column < 0 || row < 0 || column >= m->extent.width || row >= m->extent.height)
        return UNSEEN;
    const size_t cell = (size_t)row * m->extent.width + (size_t)column;
    const float occupancy = m->layers[FORESIM_LAYER_OCCUPANCY][cell];
    const float chance = m->layers[FORESIM_LAYER_CHANCE][cell];
    if (occupancy != 0)
        return occupancy > 0 ? BLOCKED : UNSEEN;
    if (chance > 0)
        return mix_colours(UNLIKELY, LIKELY, (double)(chance / m->best_chance));
    return m->layers[FORESIM_LAYER_INSPECTED][cell] > 0 ? PAPER : UNINSPECTED;
}

/* The map's frame is that of the robot's start. */
static void draw_chart(const panel *p, const chart *m, const foresim_errand *start)
{
    const point ahead = {cos(start->yaw), sin(start->yaw)};
    for (int row = 0; row < PANEL_SIDE; row++)
        for (int column = 0; column < PANEL_SIDE; column++) {
            const double x = p->left + (column + 0.5) / p->scale - start->x;
            const double z = p->top - (row + 0.5) / p->scale - start->z;
            const point pixel = {p->corner.x + column, p->corner.y + row};
            draw_box(p->canvas, pixel, (point){pixel.x + 1, pixel.y + 1},
                     colour_at(m, ahead.x * x + ahead.y * z, ahead.x * z - ahead.y * x));
        }
}

/* The walls and the targets, which the robot may not have seen. */
static void draw_truth(const panel *p, const foresim_room_contents *house,
                       const foresim_mapper *mapper, int32_t target)
{
    for (size_t i = 0; i < house->wall_count; i++) {
        const double *wall = house->walls + 4 * i;
        draw_line(p->canvas, place(p, wall[0], wall[1]), place(p, wall[2], wall[3]), 1, TRUE_WALL);
    }
    for (size_t i = 0; i < house->object_count; i++) {
        const double *box = house->object_boxes + 6 * i;
        if (foresim_mapper_class_index(mapper, house->object_types[i]) == target)
            draw_dot(p->canvas, place(p, box[0], box[2]), 6, TARGET);
    }
}

static void draw_drive(const panel *p, const search_record *r)
{
    point at = place(p, r->errand.x, r->errand.z);
    draw_dot(p->canvas, at, 3, DRIVE);
    for (size_t frame = 1; frame <= r->result.frames; frame++) {
        const point next = place(p, r->poses[frame][0], r->poses[frame][1]);
        draw_line(p->canvas, at, next, 2.5, DRIVE);
        at = next;
    }
    const double yaw = r->poses[r->result.frames][2];
    draw_line(p->canvas, at, (point){at.x + 13 * cos(yaw), at.y - 13 * sin(yaw)}, 3, INK);
    draw_dot(p->canvas, at, 4, PAPER);
}

static void draw_moment(const panel *p, const search_test *test, const foresim_mapper *mapper,
                        bool imagines)
{
    const search_record r = record_of(test->robots[0]);
    const foresim_room_contents house = contents_of(test->houses->list[r.errand.room]);
    const chart m = chart_of(mapper, imagines && r.result.outcome == FORESIM_RUNNING);
    draw_chart(p, &m, &r.errand);
    draw_truth(p, &house, mapper, r.errand.target);
    draw_drive(p, &r);
    const char *ending = r.result.outcome == FORESIM_SUCCESS ? "found " : "not found ";
    char *caption = text_of("%safter %.1f m", r.result.outcome == FORESIM_RUNNING ? "" : ending,
                            r.result.travelled);
    draw_text(p->canvas, (point){p->corner.x, p->corner.y - LINE}, caption, INK);
    free(caption);
    for (size_t layer = 0; layer < LAYERS; layer++)
        free(m.layers[layer]);
    free(r.poses);
}

static void drive_one_frame(foresim_robot *robot, foresim_mapper *mapper)
{
    foresim_senses senses;
    foresim_advice advice;
    uint32_t outcome;
    must(foresim_robot_sense(robot, &senses, sizeof senses));
    must(foresim_mapper_step(mapper, &senses, &advice, sizeof advice));
    must(foresim_robot_drive(robot, &advice, &outcome));
}

/* The search is run once to learn its length, and again to stop at each moment. */
static void draw_row(const canvas *c, double top, const search_test *test, size_t index,
                     uint32_t strategy)
{
    static const char *const titles[STRATEGY_COUNT] = {
        "Imagination", "Imagination, blind to the target", "Frontier search, nearest first",
        "Frontier search, by utility"};
    static const double moments[PANELS] = {0.2, 0.55, 1}; /* Shares of the frames. */
    foresim_robot *robot = test->robots[0];
    foresim_mapper *mapper = search_test_mapper(test, strategy);
    search_test_start(test, robot, index);
    must(foresim_robot_run(robot, mapper));
    const search_record whole = record_of(robot);
    char *title = text_of("%s. Target: %s. The shortest drive is %.1f m.", titles[strategy],
                          test->config.class_names[whole.errand.target], whole.result.shortest);
    draw_text(c, (point){MARGIN, top}, title, INK);
    free(title);

    const foresim_room_contents house = contents_of(test->houses->list[whole.errand.room]);
    panel p = panel_on(c, &house);
    search_test_start(test, robot, index);
    must(foresim_mapper_reset(mapper));
    must(foresim_mapper_search(mapper, whole.errand.target));
    foresim_robot_result now = {0};
    for (int i = 0; i < PANELS; i++) {
        while (now.outcome == FORESIM_RUNNING && now.frames <= moments[i] * whole.result.frames) {
            drive_one_frame(robot, mapper);
            must(foresim_robot_get_result(robot, NULL, 0, &now, sizeof now));
        }
        p.corner = (point){MARGIN + i * (PANEL_SIDE + MARGIN), top + 2 * LINE};
        draw_moment(&p, test, mapper, strategy <= FORESIM_SEARCH_BLIND);
    }
    free(whole.poses);
    foresim_mapper_destroy(mapper);
}

void draw_mapping(const search_test *test, size_t index, const uint32_t *strategies, int count,
                  const char *path)
{
    const int legend_top = MARGIN + count * ROW_HEIGHT;
    canvas c = canvas_create(MARGIN + PANELS * (PANEL_SIDE + MARGIN), legend_top + 2 * MARGIN);
    for (int row = 0; row < count; row++)
        draw_row(&c, MARGIN + row * ROW_HEIGHT, test, index, strategies[row]);
    point at = draw_key(&c, (point){MARGIN, legend_top}, DRIVE, "drive");
    at = draw_key(&c, at, TARGET, "target");
    at = draw_key(&c, at, PAPER, "inspected");
    at = draw_key(&c, at, UNSEEN, "unmapped");
    at = draw_key(&c, at, UNLIKELY, "imagined chance: low");
    draw_key(&c, at, LIKELY, "high");
    canvas_save(&c, path);
}
