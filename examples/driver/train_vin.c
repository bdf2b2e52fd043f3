/* foresim train vin: imitation of the expert, on every cell of each map. */
#include "commands.h"
#include "output.h"
#include "training.h"
#include "worlds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_MAPS = 16,
    DEFAULT_MAPS_SEEN = 200000
};

typedef struct lessons {
    const maps *maps;
    uint8_t *move_sets; /* [maps][height][width] */
    size_t *labelled;   /* The maps that have a label, in order. */
    size_t count;
    size_t *order; /* The same, shuffled for `epoch`. */
    uint64_t epoch;
} lessons;

static size_t sample_cell(const maps *m, size_t sample)
{
    const int32_t *cell = m->problems.sample_cells + 2 * sample;
    return (size_t)m->problems.sample_maps[sample] * m->area + (size_t)cell[1] * m->problems.width +
           (size_t)cell[0];
}

/*
 * If each of a file's demonstrations begins a shortest route, their expert is ours, and can label
 * all cells and all tied moves. If not, they show some other habit, and alone are the labels.
 */
static uint8_t *label(const maps *m)
{
    const foresim_grid_problems *p = &m->problems;
    uint8_t *move_sets = allocate(p->map_count, m->area);
    for (size_t i = 0; i < p->map_count; i++) {
        maps_select(m, i);
        must(foresim_gridworld_expert(m->world, move_sets + i * m->area, m->area));
    }
    size_t detours = 0;
    for (size_t i = 0; i < p->sample_count; i++)
        detours += !(move_sets[sample_cell(m, i)] >> p->sample_actions[i] & 1);
    if (detours == 0)
        return move_sets;

    note("%zu of %" PRIu64 " demonstrated steps are on no shortest route, so only the "
         "demonstrations serve as labels",
         detours, p->sample_count);
    memset(move_sets, 0, p->map_count * m->area);
    for (size_t i = 0; i < p->sample_count; i++)
        move_sets[sample_cell(m, i)] |= (uint8_t)(1 << p->sample_actions[i]);
    return move_sets;
}

static lessons prepare_lessons(const maps *m)
{
    lessons l = {
        .maps = m,
        .move_sets = label(m),
        .labelled = allocate(m->problems.map_count, sizeof(size_t)),
        .order = allocate(m->problems.map_count, sizeof(size_t)),
        .epoch = UINT64_MAX,
    };
    for (size_t map = 0; map < m->problems.map_count; map++) {
        uint8_t any = 0;
        for (size_t cell = 0; cell < m->area; cell++)
            any |= l.move_sets[map * m->area + cell];
        if (any)
            l.labelled[l.count++] = map;
    }
    return l;
}

static uint64_t digest_of_lessons(const lessons *l)
{
    const foresim_grid_problems *p = &l->maps->problems;
    uint64_t digest = digest_of(0, l->move_sets, p->map_count * l->maps->area);
    digest = digest_of(digest, p->obstacles, p->map_count * l->maps->area);
    return digest_of(digest, p->goals, sizeof *p->goals * 2 * p->map_count);
}

/* The map at a position in the whole run. It depends on the seed alone, so a run can resume. */
static size_t map_at(lessons *l, uint64_t position, uint64_t seed)
{
    if (position / l->count != l->epoch) {
        l->epoch = position / l->count;
        for (size_t i = 0; i < l->count; i++) {
            const size_t other = (size_t)(foresim_seed(foresim_seed(seed, l->epoch), i) % (i + 1));
            l->order[i] = l->order[other];
            l->order[other] = l->labelled[i];
        }
    }
    return l->order[position % l->count];
}

/* Value must cross the map and get round obstacles: the paper's 10, 20 and 36 at 8, 16 and 28. */
static uint32_t usual_iterations(const foresim_grid_problems *p)
{
    const uint32_t side = p->width > p->height ? p->width : p->height;
    const uint32_t iterations = (side * 9 / 7) * (p->moves == 4 ? 2 : 1);
    return iterations < 4096 ? iterations : 4096;
}

static void train(training *t, lessons *l, uint64_t seed)
{
    const size_t area = l->maps->area;
    uint8_t *obstacles = allocate(BATCH_MAPS, area);
    uint8_t *move_sets = allocate(BATCH_MAPS, area);
    int32_t goals[2 * BATCH_MAPS];
    while (training_continues(t)) {
        size_t count = 0;
        for (; count < BATCH_MAPS && t->progress.steps + count < t->total_steps; count++) {
            const size_t map = map_at(l, t->progress.steps + count, seed);
            memcpy(obstacles + count * area, l->maps->problems.obstacles + map * area, area);
            memcpy(move_sets + count * area, l->move_sets + map * area, area);
            memcpy(goals + 2 * count, l->maps->problems.goals + 2 * map, 2 * sizeof goals[0]);
        }
        must(foresim_trainer_imitate(t->trainer, obstacles, count * area, goals, 2 * count,
                                     move_sets, count * area));
        training_update(t);
    }
    free(obstacles);
    free(move_sets);
}

int run_train_vin(foresim_context *context, const options *o)
{
    maps m = maps_open(context, o, FOR_TRAINING, NULL);
    lessons l = prepare_lessons(&m);
    if (l.count == 0)
        fail("%s: no goal can be reached from any cell, so there is nothing to learn", o->data);

    foresim_vin_config vin;
    must(foresim_vin_config_init(&vin, sizeof vin));
    vin.iterations = o->iterations ? (uint32_t)o->iterations : usual_iterations(&m.problems);
    vin.moves = m.problems.moves;
    vin.corners = m.problems.corners;
    vin.move_prior = o->move_prior;
    vin.seed = o->seed;
    foresim_planner *planner;
    must(foresim_planner_create_vin(context, &vin, &planner));

    foresim_imitation_config config;
    must(foresim_imitation_config_init(&config, sizeof config));
    config.width = m.problems.width;
    config.height = m.problems.height;
    const uint64_t epochs = o->epochs ? o->epochs : (DEFAULT_MAPS_SEEN + l.count - 1) / l.count;
    char *settings =
        text_of("--epochs %" PRIu64 " --seed %" PRIu64 " --move-prior %s, maps %" PRIx64, epochs,
                o->seed, o->move_prior ? "on" : "off", digest_of_lessons(&l));
    training t = {.title = "planner",
                  .total_steps = epochs * l.count,
                  .peak_rate = foresim_default_peak_rate(FORESIM_TRAINER_IMITATION),
                  .settings = settings};
    must(foresim_trainer_create_imitation(planner, &config, &t.trainer));

    training_begin(&t, context, o);
    train(&t, &l, o->seed);
    must(foresim_planner_save_file(planner, o->out));
    training_end(&t);
    training_report(&t, o, "training_score", json_real(t.score));

    foresim_trainer_destroy(t.trainer);
    foresim_planner_destroy(planner);
    free(settings);
    free(l.move_sets);
    free(l.labelled);
    free(l.order);
    maps_close(&m);
    return EXIT_SUCCESS;
}
