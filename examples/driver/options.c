#include "options.h"

#include "command_line.h"
#include "output.h"
#include "trip_options.h"
#include "usage.h"

#include <foresim/foresim.h>
#include <foresim/formats.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_THREADS = 1024,
    MAX_TOURS = 1 << 24,
    MAX_SEARCHES = 100000
};

const char *const sensor_names[SENSOR_COUNT] = {"detector", "noisy", "rgb", "depth", "noisy-depth"};

static const char *const command_names[] = {
    "demo", "info", "train vin", "train costs", "train agent", "train search", "eval", "plan"};

const char *const strategy_names[STRATEGY_COUNT] = {"imagine", "blind", "nearest", "utility"};

static void read_command(options *o, const char *const *words, int count)
{
    if (count == 0)
        fail("expected a command\n\n%s\n%s", usage_of_commands, usage_of_options);
    const bool training = strcmp(words[0], "train") == 0 && count > 1;
    char *name = training ? text_of("train %s", words[1]) : text_of("%s", words[0]);
    while (strcmp(name, command_names[o->command]) != 0) {
        if (o->command == COMMAND_PLAN)
            fail("unknown command '%s'; expected demo, info, plan, train costs, train vin, "
                 "train agent, train search or eval",
                 name);
        o->command++;
    }
    free(name);

    const bool takes_file = !training && o->command != COMMAND_DEMO;
    const int expected = training || takes_file ? 2 : 1;
    if (count < expected)
        fail("%s needs a file; see foresim --help", words[0]);
    if (count > expected)
        fail("unexpected argument '%s'; see foresim --help", words[expected]);
    o->file = takes_file ? words[1] : NULL;
}

static void read_map_options(const given *g, options *o)
{
    o->radius = length_given(g, OPTION_RADIUS);
    o->corners = is_word(g, OPTION_CORNERS, "forbid", "allow") ? FORESIM_CORNERS_ALLOW
                                                               : FORESIM_CORNERS_FORBID;
    if (!g->values[OPTION_CORNERS])
        o->corners = FORESIM_CORNERS_OF_PLANNER;
    if (g->values[OPTION_MOVES])
        o->moves = is_word(g, OPTION_MOVES, "4", "8") ? 8 : 4;
    o->enter_unknown = is_word(g, OPTION_UNKNOWN, "avoid", "enter");
    o->occupied_from = whole_number(g, OPTION_OCCUPIED_FROM, 1, 100);
}

static const char *agent_of(const given *g)
{
    const char *names[16];
    uint32_t count = 0;
    while (count < sizeof names / sizeof *names &&
           (names[count] = foresim_recipe_agent_name(count)))
        count++;
    return foresim_recipe_agent_name(place_among(g, OPTION_AGENT, names, count));
}

foresim_recipe recipe_of(const options *o, const char *agent, const char *sensor, const char *world)
{
    foresim_recipe recipe;
    must(foresim_recipe_preset(agent, sensor, world, &recipe, sizeof recipe));
    recipe.seed = o->seed;
    if (o->steps)
        recipe.steps = o->steps;
    return recipe;
}

static void read_recipe(const given *g, options *o)
{
    const char *world = o->houses ? "houses" : "rooms";
    /* In an evaluation it is the model that the sensor must suit, and not the default agent. */
    const char *sensor = o->command == COMMAND_TRAIN_AGENT ? sensor_names[o->sensor] : NULL;
    o->recipe = recipe_of(o, agent_of(g), sensor, g->values[OPTION_HOUSES] ? world : NULL);
    if (g->values[OPTION_IMAGINE])
        o->recipe.imagine = !is_word(g, OPTION_IMAGINE, "on", "off");
    if (g->values[OPTION_DRIFT])
        o->recipe.drift = (float)o->drift;
    if (o->drift > 0 && o->command == COMMAND_TRAIN_AGENT && strcmp(o->recipe.agent, "mapper") != 0)
        fail("--drift is an error in odometry, which only --agent mapper has");
    if (o->graph_depth && strcmp(o->recipe.agent, "org") != 0)
        fail("--graph-depth counts the layers of a graph, which only --agent org has");
}

static void read_agent_options(const given *g, options *o)
{
    o->sensor = place_among(g, OPTION_SENSOR, sensor_names, SENSOR_COUNT);
    o->has_sensor = g->values[OPTION_SENSOR];
    o->houses = is_word(g, OPTION_HOUSES, "off", "on");
    o->drift = real_number(g, OPTION_DRIFT, "0.05");
    if (o->drift < 0 || o->drift > 1)
        fail("--drift is '%s', expected 0 to 1", g->values[OPTION_DRIFT]);
    o->graph_depth = (uint32_t)whole_number(g, OPTION_GRAPH_DEPTH, 1, 8);
    read_recipe(g, o);
    if (o->episodes && !o->rooms)
        fail("--episodes needs --rooms, the folder of the rooms that it names");
    if (o->episodes && o->houses)
        fail("--episodes and --houses do not go together: the episodes name their own rooms");
}

static void read_search_options(const given *g, options *o)
{
    static const option_id own[] = {OPTION_SEARCH, OPTION_SEARCHES, OPTION_SPLIT, OPTION_NOISE};
    for (size_t i = 0; i < sizeof own / sizeof *own && !o->search_option; i++)
        if (g->values[own[i]])
            o->search_option = option_name(own[i]);
    o->tours = whole_number(g, OPTION_TOURS, 1, MAX_TOURS);
    o->searches = whole_number(g, OPTION_SEARCHES, 1, MAX_SEARCHES);
    o->strategy = place_among(g, OPTION_SEARCH, strategy_names, STRATEGY_COUNT);
    o->noise = !is_word(g, OPTION_NOISE, "on", "off");
    o->has_drift = g->values[OPTION_DRIFT];

    const char *const splits[] = {foresim_room_split_name(FORESIM_SPLIT_TRAIN),
                                  foresim_room_split_name(FORESIM_SPLIT_VAL),
                                  foresim_room_split_name(FORESIM_SPLIT_TEST)};
    o->split = g->values[OPTION_SPLIT]
                   ? place_among(g, OPTION_SPLIT, splits, sizeof splits / sizeof *splits)
                   : FORESIM_SPLIT_TEST;
    if (g->values[OPTION_SPLIT] && !o->rooms)
        fail("--split needs --rooms, the folder that it chooses from");
    if (g->values[OPTION_SPLIT] && o->episodes)
        fail("--episodes and --split do not go together: the episodes name their own rooms");
}

/* These are for a cost planner, which is scored on a map and its logs. */
static void check_eval_of_costs(const given *g, const options *o)
{
    static const option_id own[] = {OPTION_MAP,           OPTION_DEMOS,   OPTION_COLUMNS,
                                    OPTION_RADIUS,        OPTION_CORNERS, OPTION_UNKNOWN,
                                    OPTION_OCCUPIED_FROM, OPTION_LABELS,  OPTION_IMAGE};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (g->values[own[i]] && (!o->map || o->demo_count == 0))
            fail("eval with --%s needs both --map MAP and --demos CSV...", option_name(own[i]));
}

static void check_combination(const given *g, const options *o)
{
    if (o->command == COMMAND_EVAL)
        check_eval_of_costs(g, o);
    if (!o->out && o->command != COMMAND_DEMO && command_takes(o->command, OPTION_OUT))
        fail("%s needs --out MODEL", command_names[o->command]);
    if (o->command == COMMAND_TRAIN_COSTS && (!o->map || o->demo_count == 0))
        fail("train costs needs --map MAP and --demos CSV...%s%s", o->map ? "; none is for " : "",
             o->map ? o->map : "");
    const int ends = (g->values[OPTION_FROM] != NULL) + (g->values[OPTION_TO] != NULL);
    const int files = (o->scenario != NULL) + (o->trips != NULL);
    if (o->command == COMMAND_PLAN && (files > 1 || ends != (files ? 0 : 2)))
        fail("plan needs either --from X,Y and --to X,Y, or --scen FILE, or --trips CSV");
    if (files && o->png)
        fail("--png draws one route, so it needs --from and --to; --lanes draws many");
    if (o->command == COMMAND_PLAN && !o->model && (o->labels || o->image))
        fail("--labels and --image are for a --model that was trained with them");
    if (o->model && o->moves)
        fail("--moves and --model do not go together: a model has its own moves");
    if (o->data && o->size)
        fail("--data and --size do not go together: the file's maps have their own size");
}

static uint64_t all_cores(void)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (cores < 1)
        return 1;
    return cores < MAX_THREADS ? (uint64_t)cores : MAX_THREADS;
}

static options options_for_map(const command_line *line, size_t map)
{
    const given g = given_for_map(line, map);
    options o = {
        .out = g.values[OPTION_OUT],
        .data = g.values[OPTION_DATA],
        .rooms = g.values[OPTION_ROOMS],
        .episodes = g.values[OPTION_EPISODES],
        .map = g.values[OPTION_MAP],
        .scenario = g.values[OPTION_SCEN],
        .trips = g.values[OPTION_TRIPS],
        .model = g.values[OPTION_MODEL],
        .png = g.values[OPTION_PNG],
        .labels = g.values[OPTION_LABELS],
        .image = g.values[OPTION_IMAGE],
        .lanes = g.values[OPTION_LANES],
        .costmap = g.values[OPTION_COSTMAP],
        .demos = g.demos,
        .demo_count = g.demo_count,
        .columns = g.values[OPTION_COLUMNS],
        .reach = whole_number(&g, OPTION_REACH, 1, 128),
        .seed = whole_number(&g, OPTION_SEED, 0, UINT64_MAX),
        .threads = g.values[OPTION_THREADS] ? whole_number(&g, OPTION_THREADS, 1, MAX_THREADS)
                                            : all_cores(),
        .size = whole_number(&g, OPTION_SIZE, 4, 256),
        .epochs = whole_number(&g, OPTION_EPOCHS, 1, 1000000),
        .iterations = whole_number(&g, OPTION_ITERATIONS, 1, 4096),
        .steps = whole_number(&g, OPTION_STEPS, 1, 1000000000000),
        .json = g.values[OPTION_JSON],
        .resume = g.values[OPTION_RESUME],
        .greedy = g.values[OPTION_GREEDY],
        .move_prior = !is_word(&g, OPTION_MOVE_PRIOR, "on", "off"),
        .smooth = g.values[OPTION_SMOOTH],
        .no_paths = g.values[OPTION_NO_PATHS],
    };
    read_command(&o, line->words, line->word_count);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (g.values[id] && !command_takes(o.command, id))
            fail("%s has no option --%s", command_names[o.command], option_name(id));
    read_agent_options(&g, &o);
    read_search_options(&g, &o);
    read_map_options(&g, &o);
    check_combination(&g, &o);
    read_trip_options(line, &g, &o);
    return o;
}

static void check_different(option_id id, const char *path, const char *other)
{
    if (path && other && strcmp(path, other) == 0)
        fail("--%s is '%s' for two maps; give each its own file", option_name(id), path);
}

static void check_given_for_both(option_id id, const char *path, const char *other)
{
    if (!path != !other)
        fail("--%s is given for only some maps; one model needs it for each", option_name(id));
}

options parse_options(int argc, char **argv)
{
    const command_line line = read_command_line(argc, argv);
    options first = options_for_map(&line, 1);
    if (first.command == COMMAND_EVAL && line.map_count > 1)
        fail("eval takes one --map; run it once for each");
    options *last = &first;
    for (size_t map = 2; map <= line.map_count; map++) {
        last = last->next_map = allocate(1, sizeof *last);
        *last = options_for_map(&line, map);
        check_given_for_both(OPTION_LABELS, first.labels, last->labels);
        check_given_for_both(OPTION_IMAGE, first.image, last->image);
        for (const options *earlier = &first; earlier != last; earlier = earlier->next_map) {
            check_different(OPTION_LANES, earlier->lanes, last->lanes);
            check_different(OPTION_COSTMAP, earlier->costmap, last->costmap);
        }
    }
    free(line.arguments);
    return first;
}

void free_options(const options *o)
{
    free((void *)o->demos);
    free(o->vias);
    free(o->vehicle.footprint);
    for (options *map = o->next_map, *next; map; map = next) {
        next = map->next_map;
        free((void *)map->demos);
        free(map);
    }
}
