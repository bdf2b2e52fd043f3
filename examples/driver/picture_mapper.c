/* A mapper's occupancy grid, imagined chances and route at four moments of one search. */
#include "canvas.h"
#include "output.h"
#include "pictures.h"

#include <foresim/train.h>
#include <math.h>
#include <stdlib.h>

enum {
    PANELS = 4,
    PANEL_SIDE = 300,
    MARGIN = 16,
    PANEL_TOP = 48,
    LONG_SEARCH = 50,

    UNSEEN = 0xdfe2e8,
    BLOCKED = 0x4a5160,
    THING = 0x2a9d8f,
    ROUTE = 0x2f6fde,
    UNLIKELY = 0xffeda0,
    LIKELY = 0xd7301f
};

/* Each is [side][side], but for the pose. */
typedef struct mapper_state {
    float *ground, *objects, *heat, *route;
    float pose[3];
} mapper_state;

/* The square of the map that the panels show. */
typedef struct viewport {
    size_t side;
    double left, bottom, scale;
} viewport;

static mapper_state empty_state(size_t area)
{
    float *layers = allocate(4 * area, sizeof *layers);
    return (mapper_state){
        .ground = layers,
        .objects = layers + area,
        .heat = layers + 2 * area,
        .route = layers + 3 * area,
        .pose = {0},
    };
}

static void read_state(const agent_test *test, size_t area, mapper_state *m)
{
    must(foresim_agents_read(test->agents, 0, FORESIM_AGENT_GROUND, m->ground, area));
    must(foresim_agents_read(test->agents, 0, FORESIM_AGENT_OBJECTS, m->objects, area));
    must(foresim_agents_read(test->agents, 0, FORESIM_AGENT_HEAT, m->heat, area));
    must(foresim_agents_read(test->agents, 0, FORESIM_AGENT_ROUTE, m->route, area));
    must(foresim_agents_read(test->agents, 0, FORESIM_AGENT_POSE, m->pose, 3));
}

static void replay(const agent_test *test, size_t episode, uint32_t steps, size_t area,
                   mapper_state *states)
{
    float *observation = allocate(test->shape.observation_size, sizeof *observation);
    uint8_t *mask = allocate(test->shape.action_count, sizeof *mask);
    agent_test_start(test, episode, 0);
    for (uint32_t step = 1, panel = 0; step <= steps; step++) {
        int32_t action;
        float reward;
        uint8_t outcome;
        must(foresim_env_observe(test->env, observation, test->shape.observation_size, mask,
                                 test->shape.action_count));
        must(foresim_agents_act(test->agents, observation, test->shape.observation_size, mask,
                                test->shape.action_count, &action, 1));
        must(foresim_env_step(test->env, &action, &reward, &outcome, 1));
        while (panel < PANELS && step * PANELS >= (panel + 1) * steps)
            read_state(test, area, &states[panel++]);
    }
    free(observation);
    free(mask);
}

static viewport viewport_on(const mapper_state *m, size_t side)
{
    point low = {HUGE_VAL, HUGE_VAL};
    point high = {-HUGE_VAL, -HUGE_VAL};
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            if (m->ground[row * side + column] >= 0) {
                low = (point){fmin(low.x, (double)column), fmin(low.y, (double)row)};
                high = (point){fmax(high.x, (double)column), fmax(high.y, (double)row)};
            }
    const double cells = fmax(high.x - low.x, high.y - low.y) + 8;
    return (viewport){
        .side = side,
        .left = (low.x + high.x - cells) / 2,
        .bottom = (low.y + high.y - cells) / 2,
        .scale = PANEL_SIDE / cells,
    };
}

static point place(const viewport *w, double panel_left, double column, double row)
{
    return (point){panel_left + (column - w->left) * w->scale,
                   PANEL_TOP + PANEL_SIDE - (row - w->bottom) * w->scale};
}

static colour colour_of_cell(const mapper_state *m, size_t index, float hottest)
{
    if (m->objects[index] >= 0)
        return THING;
    if (m->route[index] > 0)
        return ROUTE;
    if (m->heat[index] > 0)
        return mix_colours(UNLIKELY, LIKELY, (double)(m->heat[index] / hottest));
    if (m->ground[index] < 0)
        return UNSEEN;
    return m->ground[index] > 0 ? BLOCKED : PAPER;
}

static void draw_panel(const canvas *c, const viewport *w, const mapper_state *m, double left)
{
    float hottest = 0;
    for (size_t i = 0; i < w->side * w->side; i++)
        hottest = fmaxf(hottest, m->heat[i]);
    draw_box(c, (point){left, PANEL_TOP}, (point){left + PANEL_SIDE, PANEL_TOP + PANEL_SIDE},
             UNSEEN);
    for (size_t row = 0; row < w->side; row++)
        for (size_t column = 0; column < w->side; column++) {
            const point a = place(w, left, (double)column - 0.5, (double)row - 0.5);
            const point b = place(w, left, (double)column + 0.5, (double)row + 0.5);
            if (a.x >= left && b.x <= left + PANEL_SIDE && b.y >= PANEL_TOP &&
                a.y <= PANEL_TOP + PANEL_SIDE)
                draw_box(c, a, b, colour_of_cell(m, row * w->side + column, hottest));
        }
    const point at = place(w, left, (double)m->pose[0], (double)m->pose[1]);
    draw_line(c, at,
              (point){at.x + 14 * sin((double)m->pose[2]), at.y - 14 * cos((double)m->pose[2])}, 3,
              INK);
    draw_dot(c, at, 4, PAPER);
}

void draw_mapping(const agent_test *test, const char *path)
{
    foresim_result result;
    size_t episode = 0;
    for (;; episode++) {
        agent_test_start(test, episode, 0);
        must(foresim_evaluate(test->agents, test->env));
        must(foresim_env_get_result(test->env, 0, NULL, 0, &result, sizeof result));
        if ((result.spl > 0.5 && result.shortest >= LONG_SEARCH) ||
            episode + 1 == test->episode_count)
            break;
    }
    foresim_policy_config config;
    must(foresim_policy_get_config(test->policy, &config, sizeof config));
    const size_t area = (size_t)config.map_size * config.map_size;
    mapper_state states[PANELS];
    for (size_t panel = 0; panel < PANELS; panel++)
        states[panel] = empty_state(area);
    replay(test, episode, result.steps, area, states);
    foresim_episode end;
    must(foresim_env_get_pose(test->env, 0, &end, sizeof end));

    canvas c =
        canvas_create(PANELS * (PANEL_SIDE + MARGIN) + MARGIN, PANEL_TOP + PANEL_SIDE + 3 * MARGIN);
    char *title = text_of("%s: %s in %u actions; the best takes %u", foresim_class_name(end.target),
                          result.outcome == FORESIM_SUCCESS ? "found" : "not found",
                          (unsigned)result.steps, (unsigned)result.shortest);
    draw_text(&c, (point){MARGIN, MARGIN}, title, INK);
    const viewport w = viewport_on(&states[PANELS - 1], config.map_size);
    for (size_t panel = 0; panel < PANELS; panel++) {
        draw_panel(&c, &w, &states[panel], (double)(MARGIN + panel * (PANEL_SIDE + MARGIN)));
        free(states[panel].ground);
    }
    point at = draw_key(&c, (point){MARGIN, PANEL_TOP + PANEL_SIDE + MARGIN}, PAPER, "agent");
    at = draw_key(&c, at, LIKELY, "imagined chance of success");
    at = draw_key(&c, at, ROUTE, "plan");
    draw_key(&c, at, THING, "objects");
    canvas_save(&c, path);
    free(title);
}
