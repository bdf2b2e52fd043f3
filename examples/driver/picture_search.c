#include "canvas.h"
#include "output.h"
#include "pictures.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 640,
    MARGIN = 24,
    ROOM_TOP = 56,
    CHART_HEIGHT = 56,
    LONG_SEARCH = 12,

    FLOOR = 0xf6f2ea,
    CELL = 0xd5cdbd,
    FURNITURE = 0xc9ced8,
    OTHER_THING = 0x8b94a7,
    TARGET = 0xe5484d,
    PATH = 0x2f6fde,
    SUBGOAL = 0xffb224
};

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef struct search {
    foresim_result result;
    foresim_episode *poses; /* [steps]: where each action was chosen. */
    float *attention;       /* [steps] */
    size_t subgoal;
} search;

/* The loop that a robot or a game would run, with the built-in sensors for its own. */
static void play(const agent_test *test, size_t episode, search *s)
{
    foresim_policy_config config;
    must(foresim_policy_get_config(test->policy, &config, sizeof config));
    float *observation = allocate(config.observation_size, sizeof *observation);
    uint8_t *mask = allocate(config.action_count, sizeof *mask);
    float *states = allocate(test->shape.max_steps, config.state_size * sizeof *states);

    agent_test_start(test, episode, 0);
    size_t steps = 0;
    for (uint8_t outcome = FORESIM_RUNNING; outcome == FORESIM_RUNNING; steps++) {
        int32_t action;
        float reward;
        must(foresim_env_get_pose(test->env, 0, &s->poses[steps], sizeof s->poses[steps]));
        must(foresim_env_observe(test->env, observation, config.observation_size, mask,
                                 config.action_count));
        must(foresim_agents_act(test->agents, observation, config.observation_size, mask,
                                config.action_count, &action, 1));
        must(foresim_agents_read(test->agents, 0, FORESIM_AGENT_STATE,
                                 states + steps * config.state_size, config.state_size));
        must(foresim_env_step(test->env, &action, &reward, &outcome, 1));
    }
    must(foresim_env_get_result(test->env, 0, NULL, 0, &s->result, sizeof s->result));

    foresim_imagination *imagination;
    must(foresim_policy_imagination(test->policy, &imagination));
    must(foresim_imagination_attend(imagination, states, steps * config.state_size, s->attention,
                                    steps, &s->subgoal));
    foresim_imagination_destroy(imagination);
    free(observation);
    free(mask);
    free(states);
}

/* Seen from above, with +x to the right and +z up. */
typedef struct view {
    canvas canvas;
    double left, top, scale;
} view;

static point place(const view *v, double x, double z)
{
    return (point){MARGIN + (x - v->left) * v->scale, ROOM_TOP + (v->top - z) * v->scale};
}

/* A generated room's walls are its outline. Returns the picture's row below it. */
static double frame_room(view *v, const foresim_room_contents *room)
{
    point low = {HUGE_VAL, HUGE_VAL};
    point high = {-HUGE_VAL, -HUGE_VAL};
    for (const double *end = room->walls; end < room->walls + (size_t)4 * room->wall_count;
         end += 2) {
        low = (point){fmin(low.x, end[0]), fmin(low.y, end[1])};
        high = (point){fmax(high.x, end[0]), fmax(high.y, end[1])};
    }
    v->scale = SIDE / fmax(high.x - low.x, high.y - low.y);
    v->left = (low.x + high.x - SIDE / v->scale) / 2;
    v->top = high.y;
    const double bottom = place(v, 0, low.y).y;
    v->canvas = canvas_create(SIDE + 2 * MARGIN,
                              (int)bottom + 4 * MARGIN + 2 * TEXT_HEIGHT + CHART_HEIGHT - 12);
    draw_box(&v->canvas, place(v, low.x, low.y), place(v, high.x, high.y), FLOOR);
    return bottom;
}

static void draw_object(const view *v, const double *box, colour fill, double least_size)
{
    const double half_x = fmax(box[3], least_size) / 2;
    const double half_z = fmax(box[5], least_size) / 2;
    const point a = place(v, box[0] - half_x, box[2] + half_z);
    const point b = place(v, box[0] + half_x, box[2] - half_z);
    draw_box(&v->canvas, a, b, mix_colours(fill, INK, 0.35));
    draw_box(&v->canvas, (point){a.x + 1, a.y + 1}, (point){b.x - 1, b.y - 1}, fill);
}

static bool hangs_high(const double *box)
{
    return box[1] - box[4] / 2 > 1.5;
}

static void draw_room(const view *v, const foresim_room_contents *room, uint32_t target)
{
    for (const int32_t *cell = room->cells; cell < room->cells + (size_t)2 * room->cell_count;
         cell += 2) {
        const point centre = place(v, cell[0] * room->grid_step, cell[1] * room->grid_step);
        draw_line(&v->canvas, centre, centre, 4, CELL);
    }
    for (const double *wall = room->walls; wall < room->walls + (size_t)4 * room->wall_count;
         wall += 4)
        draw_line(&v->canvas, place(v, wall[0], wall[1]), place(v, wall[2], wall[3]), 5, INK);

    /* Wall cabinets go beneath the rest, or they would hide the counters. */
    for (size_t i = 0; i < room->object_count; i++)
        if (hangs_high(room->object_boxes + 6 * i))
            draw_object(v, room->object_boxes + 6 * i, mix_colours(FURNITURE, FLOOR, 0.6), 0);
    for (size_t i = 0; i < room->object_count; i++) {
        const double *box = room->object_boxes + 6 * i;
        const bool detectable = foresim_class_index(room->object_types[i]) >= 0;
        if (!hangs_high(box))
            draw_object(v, box, detectable ? OTHER_THING : FURNITURE, 0);
    }
    for (size_t i = 0; i < room->object_count; i++) {
        const double *box = room->object_boxes + 6 * i;
        const point centre = place(v, box[0], box[2]);
        const double width = text_width(room->object_types[i]);
        if (foresim_class_index(room->object_types[i]) == (int32_t)target)
            draw_object(v, box, TARGET, 0.15);
        else if (box[1] < 1 && width < box[3] * v->scale)
            draw_text(&v->canvas, (point){centre.x - width / 2, centre.y - TEXT_HEIGHT / 2.0},
                      room->object_types[i], INK);
    }
}

static point ahead_of(const view *v, const foresim_episode *pose, int degrees, double metres)
{
    const double angle = (pose->rotation + degrees) * RADIANS_PER_DEGREE;
    return place(v, pose->x + metres * sin(angle), pose->z + metres * cos(angle));
}

static void draw_walk(const view *v, const search *s)
{
    for (size_t step = 0; step < s->result.steps; step++) {
        const foresim_episode *pose = &s->poses[step];
        const foresim_episode *before = step ? pose - 1 : pose;
        const point at = place(v, pose->x, pose->z);
        draw_line(&v->canvas, place(v, before->x, before->z), at, 5, PATH);
        draw_line(&v->canvas, at, ahead_of(v, pose, 0, 0.16), 2, PATH);
    }
    const foresim_episode *subgoal = &s->poses[s->subgoal];
    const point at = place(v, subgoal->x, subgoal->z);
    draw_line(&v->canvas, at, ahead_of(v, subgoal, -45, 0.55), 3, SUBGOAL);
    draw_line(&v->canvas, at, ahead_of(v, subgoal, 45, 0.55), 3, SUBGOAL);
    draw_dot(&v->canvas, place(v, s->poses[0].x, s->poses[0].z), 9, PAPER);
    draw_dot(&v->canvas, at, 7, SUBGOAL);
}

static void draw_attention(const canvas *c, const search *s, double top)
{
    draw_text(c, (point){MARGIN, top}, "Attention to each step, in hindsight", INK);
    const double base = top + TEXT_HEIGHT + 8 + CHART_HEIGHT;
    const double width = (double)SIDE / s->result.steps;
    for (size_t step = 0; step < s->result.steps; step++) {
        const double height =
            CHART_HEIGHT * (double)(s->attention[step] / s->attention[s->subgoal]);
        const double left = MARGIN + width * (double)step;
        draw_box(c, (point){left + 1, base - fmax(height, 2)}, (point){left + width - 1, base},
                 step == s->subgoal ? SUBGOAL : PATH);
    }
}

void draw_search(const agent_test *test, const char *path)
{
    search s = {.poses = allocate(test->shape.max_steps, sizeof *s.poses),
                .attention = allocate(test->shape.max_steps, sizeof *s.attention)};
    for (size_t episode = 0; episode < test->episode_count; episode++) {
        play(test, episode, &s);
        if (s.result.outcome == FORESIM_SUCCESS && s.result.shortest >= LONG_SEARCH)
            break;
    }
    const foresim_room_contents room = contents_of(test->rooms.list[s.poses[0].room]);

    view v;
    const double bottom = frame_room(&v, &room);
    const char *target = foresim_class_name(s.poses[0].target);
    char *title = text_of("%s: %s in %u actions; the best takes %u", target,
                          s.result.outcome == FORESIM_SUCCESS ? "found" : "not found",
                          (unsigned)s.result.steps, (unsigned)s.result.shortest);
    draw_text(&v.canvas, (point){MARGIN, 20}, title, INK);
    draw_room(&v, &room, s.poses[0].target);
    draw_walk(&v, &s);

    point at = draw_key(&v.canvas, (point){MARGIN, bottom + MARGIN}, PAPER, "start");
    at = draw_key(&v.canvas, at, PATH, "path");
    at = draw_key(&v.canvas, at, SUBGOAL, "sub-goal and its view");
    draw_key(&v.canvas, at, TARGET, "target");
    draw_attention(&v.canvas, &s, bottom + 2 * MARGIN + TEXT_HEIGHT - 8);
    canvas_save(&v.canvas, path);
    free(title);
    free(s.poses);
    free(s.attention);
}
