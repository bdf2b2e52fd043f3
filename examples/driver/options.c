#include "options.h"

#include "output.h"

#include <errno.h>
#include <foresim/foresim.h>
#include <foresim/formats.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char usage[] =
    "Plan routes, and train and run navigation agents.\n"
    "\n"
    "  foresim demo [--out DIR] [--epochs N] [--steps N]\n"
    "      Train each kind of model on generated worlds, test them, and draw pictures.\n"
    "  foresim info FILE [--occupied-from N] [--columns X,Y[,T[,RUN]]]\n"
    "      Describe a model, a checkpoint, a data set, a room, a map or a pose log.\n"
    "  foresim plan MAP (--from X,Y --to X,Y [--png FILE] | --scen FILE | --trips CSV)\n"
    "                   [--model MODEL] [--smooth] [--no-paths] [MAP OPTIONS]\n"
    "      Find the shortest route on a ROS or Moving AI map, or the cheapest under a model.\n"
    "      --trips finds one for each row of from_x, from_y, to_x and to_y. --no-paths leaves\n"
    "      out the points, and prints each route's status, length and cost.\n"
    "  foresim train costs (--map MAP --demos CSV...)... [--reach CELLS] [--steps N] [--resume]\n"
    "                      [--columns X,Y[,T[,RUN]]] [MAP OPTIONS] --out MODEL\n"
    "      Learn to plan as the logged trips went. The logs' columns of position, time and run\n"
    "      are found by their names; --columns chooses others, by name or by number from 1.\n"
    "      --demos, --occupied-from, --labels, --image, --lanes and --costmap belong to the --map\n"
    "      before them.\n"
    "  foresim train vin [--data FILE | --size N] [--epochs N] [--iterations K]\n"
    "                    [--move-prior on|off] [--resume] --out MODEL\n"
    "      Train a Value Iteration Network, on generated 16x16 maps unless told otherwise.\n"
    "  foresim train agent [--rooms DIR] [--agent lstm|savn|org|mapper|ppo] [--houses on|off]\n"
    "                      [--sensor detector|noisy|rgb|depth|noisy-depth]\n"
    "                      [--imagine on|off] [--drift SHARE]\n"
    "                      [--graph-depth N] [--steps N] [--resume] --out MODEL\n"
    "      Train an agent to find objects, in generated rooms unless told otherwise.\n"
    "      --houses also joins the rooms into houses, and is on for a mapper.\n"
    "  foresim train search [--rooms DIR] [--tours N] [--resume] --out MODEL\n"
    "      Learn where a robot finds each kind of object, in generated houses unless told "
    "otherwise.\n"
    "  foresim eval MODEL --map MAP --demos CSV... [--columns X,Y[,T[,RUN]]] [--png FILE]\n"
    "                     [MAP OPTIONS]\n"
    "      Measure how near a cost planner's routes lie to logged trips, and draw both.\n"
    "  foresim eval MODEL [--data FILE | --size N]\n"
    "  foresim eval MODEL [--rooms DIR [--episodes CSV]] [--houses on] [--drift SHARE] [--greedy]\n"
    "      Score a VIN or an agent, on unseen generated worlds unless told otherwise.\n"
    "  foresim eval MODEL [--rooms DIR [--split train|val|test | --episodes CSV]] [--searches N]\n"
    "                     [--search imagine|blind|nearest|utility] [--drift SHARE] [--noise "
    "on|off]\n"
    "                     [--png FILE]\n"
    "      Score a search model, or a baseline on the same searches, and draw the last of them.\n"
    "\n"
    "Map options. Lengths are metres on a ROS map, and else cells from the top left.\n"
    "  --radius R                keep this far from walls (default 0)\n"
    "  --corners forbid|allow    whether a diagonal may pass a wall (default: the model's, or "
    "forbid)\n"
    "  --moves 4|8               (default: the model's, or 8)\n"
    "  --unknown avoid|enter     whether unknown cells are walls or the dearest ground (default "
    "avoid)\n"
    "  --occupied-from N         the least value that is a wall (default 65; 100 on our costmaps)\n"
    "  --labels PNG              the kinds of ground, as a palette or grey image of the map's "
    "area\n"
    "  --image FILE              an overhead picture of the map's area\n"
    "  --lanes FILE              draw many routes, coloured by heading, as a PNG\n"
    "  --costmap FILE            write the costs as a ROS map's YAML and image\n"
    "\n"
    "  --seed N     the seed of every random draw (default 0)\n"
    "  --threads N  never changes a result (default: all cores)\n"
    "  --json       print one JSON object a line\n"
    "  --help, --version\n"
    "\n"
    "Ctrl-C during training saves MODEL.checkpoint; repeat the command with --resume to go on.\n";

enum {
    MAX_THREADS = 1024,
    MAX_TOURS = 1 << 24,
    MAX_SEARCHES = 100000,
    MAX_WORDS = 3,    /* One more than any command takes. */
    FIRST_CODE = 256, /* Of getopt's, past every character. */
    DEMO = 1 << COMMAND_DEMO,
    INFO = 1 << COMMAND_INFO,
    VIN = 1 << COMMAND_TRAIN_VIN,
    AGENT = 1 << COMMAND_TRAIN_AGENT,
    SEARCH = 1 << COMMAND_TRAIN_SEARCH,
    EVAL = 1 << COMMAND_EVAL,
    COSTS = 1 << COMMAND_TRAIN_COSTS,
    PLAN = 1 << COMMAND_PLAN,
    ANY = 0xff
};

typedef enum option_id {
    OPTION_OUT,
    OPTION_DATA,
    OPTION_ROOMS,
    OPTION_EPISODES,
    OPTION_SEED,
    OPTION_THREADS,
    OPTION_SIZE,
    OPTION_EPOCHS,
    OPTION_ITERATIONS,
    OPTION_STEPS,
    OPTION_IMAGINE,
    OPTION_MOVE_PRIOR,
    OPTION_AGENT,
    OPTION_SENSOR,
    OPTION_HOUSES,
    OPTION_DRIFT,
    OPTION_GRAPH_DEPTH,
    OPTION_TOURS,
    OPTION_SEARCH,
    OPTION_SEARCHES,
    OPTION_SPLIT,
    OPTION_NOISE,
    OPTION_MAP,
    OPTION_DEMOS,
    OPTION_COLUMNS,
    OPTION_REACH,
    OPTION_FROM,
    OPTION_TO,
    OPTION_SCEN,
    OPTION_TRIPS,
    OPTION_MODEL,
    OPTION_PNG,
    OPTION_RADIUS,
    OPTION_CORNERS,
    OPTION_MOVES,
    OPTION_UNKNOWN,
    OPTION_OCCUPIED_FROM,
    OPTION_LABELS,
    OPTION_IMAGE,
    OPTION_LANES,
    OPTION_COSTMAP,
    OPTION_JSON, /* From here on they take no value. */
    OPTION_RESUME,
    OPTION_GREEDY,
    OPTION_SMOOTH,
    OPTION_NO_PATHS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option_id;

static const struct {
    const char *name;
    unsigned commands;
} known[OPTION_COUNT] = {
    [OPTION_OUT] = {"out", DEMO | VIN | COSTS | AGENT | SEARCH},
    [OPTION_DATA] = {"data", VIN | EVAL},
    [OPTION_ROOMS] = {"rooms", AGENT | SEARCH | EVAL},
    [OPTION_EPISODES] = {"episodes", EVAL},
    [OPTION_SEED] = {"seed", ANY},
    [OPTION_THREADS] = {"threads", ANY},
    [OPTION_SIZE] = {"size", VIN | EVAL},
    [OPTION_EPOCHS] = {"epochs", DEMO | VIN},
    [OPTION_ITERATIONS] = {"iterations", VIN},
    [OPTION_STEPS] = {"steps", DEMO | COSTS | AGENT},
    [OPTION_IMAGINE] = {"imagine", AGENT},
    [OPTION_MOVE_PRIOR] = {"move-prior", VIN},
    [OPTION_AGENT] = {"agent", AGENT},
    [OPTION_SENSOR] = {"sensor", AGENT | EVAL},
    [OPTION_HOUSES] = {"houses", AGENT | EVAL},
    [OPTION_DRIFT] = {"drift", AGENT | EVAL},
    [OPTION_GRAPH_DEPTH] = {"graph-depth", AGENT},
    [OPTION_TOURS] = {"tours", SEARCH},
    [OPTION_SEARCH] = {"search", EVAL},
    [OPTION_SEARCHES] = {"searches", EVAL},
    [OPTION_SPLIT] = {"split", EVAL},
    [OPTION_NOISE] = {"noise", EVAL},
    [OPTION_MAP] = {"map", COSTS | EVAL},
    [OPTION_DEMOS] = {"demos", COSTS | EVAL},
    [OPTION_COLUMNS] = {"columns", INFO | COSTS | EVAL},
    [OPTION_REACH] = {"reach", COSTS},
    [OPTION_FROM] = {"from", PLAN},
    [OPTION_TO] = {"to", PLAN},
    [OPTION_SCEN] = {"scen", PLAN},
    [OPTION_TRIPS] = {"trips", PLAN},
    [OPTION_MODEL] = {"model", PLAN},
    [OPTION_PNG] = {"png", PLAN | EVAL},
    [OPTION_RADIUS] = {"radius", COSTS | PLAN | EVAL},
    [OPTION_CORNERS] = {"corners", COSTS | PLAN | EVAL},
    [OPTION_MOVES] = {"moves", COSTS | PLAN},
    [OPTION_UNKNOWN] = {"unknown", COSTS | PLAN | EVAL},
    [OPTION_OCCUPIED_FROM] = {"occupied-from", INFO | COSTS | PLAN | EVAL},
    [OPTION_LABELS] = {"labels", COSTS | PLAN | EVAL},
    [OPTION_IMAGE] = {"image", COSTS | PLAN | EVAL},
    [OPTION_LANES] = {"lanes", COSTS | PLAN},
    [OPTION_COSTMAP] = {"costmap", COSTS | PLAN},
    [OPTION_JSON] = {"json", ANY},
    [OPTION_RESUME] = {"resume", VIN | COSTS | AGENT | SEARCH},
    [OPTION_GREEDY] = {"greedy", EVAL},
    [OPTION_SMOOTH] = {"smooth", PLAN},
    [OPTION_NO_PATHS] = {"no-paths", PLAN},
    [OPTION_HELP] = {"help", ANY},
    [OPTION_VERSION] = {"version", ANY},
};

const char *const sensor_names[SENSOR_COUNT] = {"detector", "noisy", "rgb", "depth", "noisy-depth"};

static const char *const command_names[] = {
    "demo", "info", "train vin", "train costs", "train agent", "train search", "eval", "plan"};

const char *const strategy_names[STRATEGY_COUNT] = {"imagine", "blind", "nearest", "utility"};

/* One value of an option: "" for a switch. */
typedef struct argument {
    option_id id;
    const char *value;
    size_t maps_before; /* How many times --map had come, itself included. */
} argument;

typedef struct command_line {
    argument *arguments;
    size_t argument_count, map_count;
    const char *words[MAX_WORDS]; /* What belongs to no option. */
    int word_count;
} command_line;

/* The options that hold for one map. */
typedef struct given {
    const char *values[OPTION_COUNT]; /* NULL if it was not given. */
    const char **demos;
    size_t demo_count;
} given;

static void check_code(int code, const char *word)
{
    if (code == ':')
        fail("%s needs a value", word);
    if (code == '?' && (optopt == '.' || (optopt >= '0' && optopt <= '9')))
        fail("a negative number stands alone; write a position as X,Y with no space");
    if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
        fail("unknown option -%c; see foresim --help", optopt);
    if (code == '?')
        fail("unknown option %s; see foresim --help", word);
}

static void add_argument(command_line *line, option_id id, const char *value)
{
    if (id == OPTION_HELP || id == OPTION_VERSION) {
        if (id == OPTION_HELP)
            (void)fputs(usage, stdout);
        else
            printf("foresim %s\n", foresim_version());
        free(line->arguments);
        exit(EXIT_SUCCESS);
    }
    if (id < OPTION_JSON && !*value)
        fail("--%s needs a value", known[id].name);
    line->map_count += id == OPTION_MAP;
    line->arguments[line->argument_count++] =
        (argument){id, id < OPTION_JSON ? value : "", line->map_count};
}

/* With a leading '-', getopt returns a word that is no option as 1, in its place. */
static command_line read_command_line(int argc, char **argv)
{
    struct option table[OPTION_COUNT + 1] = {{0}};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){
            known[id].name, id < OPTION_JSON ? required_argument : no_argument, 0, FIRST_CODE + id};
    command_line line = {.arguments = allocate((size_t)argc, sizeof(argument))};
    option_id id = OPTION_COUNT;
    for (int code; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;) {
        check_code(code, argv[optind - 1]);
        if (code != 1)
            id = code == 'h' ? OPTION_HELP : (option_id)(code - FIRST_CODE);
        if (code != 1 || id == OPTION_DEMOS)
            add_argument(&line, id, optarg);
        else if (line.word_count < MAX_WORDS)
            line.words[line.word_count++] = optarg;
    }
    while (optind < argc && line.word_count < MAX_WORDS)
        line.words[line.word_count++] = argv[optind++]; /* After "--". */
    return line;
}

/* With several maps, these belong to the --map before them. */
static bool is_per_map(option_id id)
{
    return id == OPTION_MAP || id == OPTION_DEMOS || id == OPTION_OCCUPIED_FROM ||
           id == OPTION_LABELS || id == OPTION_IMAGE || id == OPTION_LANES || id == OPTION_COSTMAP;
}

/* `map` counts from 1. */
static given given_for_map(const command_line *line, size_t map)
{
    given g = {.demos = allocate(line->argument_count + 1, sizeof(const char *))};
    for (size_t i = 0; i < line->argument_count; i++) {
        const argument *a = &line->arguments[i];
        const bool is_one_maps = is_per_map(a->id) && line->map_count > 1;
        if (is_one_maps && a->maps_before == 0)
            fail("with several maps, --%s must follow the --map that it belongs to",
                 known[a->id].name);
        if (is_one_maps && a->maps_before != map)
            continue;
        if (a->id == OPTION_DEMOS)
            g.demos[g.demo_count++] = a->value;
        else if (a->id < OPTION_JSON && g.values[a->id])
            fail("--%s takes one value, but was given '%s' and '%s'", known[a->id].name,
                 g.values[a->id], a->value);
        g.values[a->id] = a->value;
    }
    return g;
}

static void read_command(options *o, const char *const *words, int count)
{
    if (count == 0)
        fail("expected a command\n\n%s", usage);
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

static uint64_t number(const given *g, option_id id, uint64_t low, uint64_t high)
{
    const char *text = g->values[id];
    if (!text)
        return 0;
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (text[0] < '0' || text[0] > '9' || *end || errno || value < low || value > high)
        fail("--%s is '%s', expected a whole number from %" PRIu64 " to %" PRIu64, known[id].name,
             text, low, high);
    return value;
}

/* Whether the option is `other`, and not `usual`, which it is unless given. */
static bool is_word(const given *g, option_id id, const char *usual, const char *other)
{
    const char *text = g->values[id];
    if (text && strcasecmp(text, usual) != 0 && strcasecmp(text, other) != 0)
        fail("--%s is '%s', expected %s or %s", known[id].name, text, usual, other);
    return text && strcasecmp(text, other) == 0;
}

/* `count` finite numbers with commas between them. */
static void read_reals(const given *g, option_id id, double *reals, size_t count, const char *form)
{
    const char *text = g->values[id];
    for (size_t i = 0; text && i < count; i++) {
        char *end;
        reals[i] = strtod(text, &end);
        const char *next = end + strspn(end, " ");
        if (end == text || !isfinite(reals[i]) || *next != (i + 1 < count ? ',' : '\0'))
            fail("--%s is '%s', expected %s", known[id].name, g->values[id], form);
        text = next + 1;
    }
}

static void read_map_options(const given *g, options *o)
{
    read_reals(g, OPTION_FROM, o->from, 2, "X,Y such as 1.5,-2");
    read_reals(g, OPTION_TO, o->to, 2, "X,Y such as 1.5,-2");
    read_reals(g, OPTION_RADIUS, &o->radius, 1, "a number such as 0.3");
    if (o->radius < 0)
        fail("--radius is '%s', expected 0 or more", g->values[OPTION_RADIUS]);
    o->corners = is_word(g, OPTION_CORNERS, "forbid", "allow") ? FORESIM_CORNERS_ALLOW
                                                               : FORESIM_CORNERS_FORBID;
    if (!g->values[OPTION_CORNERS])
        o->corners = FORESIM_CORNERS_OF_PLANNER;
    if (g->values[OPTION_MOVES])
        o->moves = is_word(g, OPTION_MOVES, "4", "8") ? 8 : 4;
    o->enter_unknown = is_word(g, OPTION_UNKNOWN, "avoid", "enter");
    o->occupied_from = number(g, OPTION_OCCUPIED_FROM, 1, 100);
}

/* The option's place among `count` words, of which it is the first unless given. */
static uint32_t place_among(const given *g, option_id id, const char *const *words, uint32_t count)
{
    char expected[64] = "";
    for (uint32_t i = 0; i < count; i++) {
        if (!g->values[id] || strcasecmp(g->values[id], words[i]) == 0)
            return i;
        const size_t used = strlen(expected);
        const char *joint = i + 1 < count ? ", " : " or ";
        (void)snprintf(expected + used, sizeof expected - used, "%s%s", i ? joint : "", words[i]);
    }
    fail("--%s is '%s', expected %s", known[id].name, g->values[id], expected);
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
    read_reals(g, OPTION_DRIFT, &o->drift, 1, "a number such as 0.05");
    if (o->drift < 0 || o->drift > 1)
        fail("--drift is '%s', expected 0 to 1", g->values[OPTION_DRIFT]);
    o->graph_depth = (uint32_t)number(g, OPTION_GRAPH_DEPTH, 1, 8);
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
            o->search_option = known[own[i]].name;
    o->tours = number(g, OPTION_TOURS, 1, MAX_TOURS);
    o->searches = number(g, OPTION_SEARCHES, 1, MAX_SEARCHES);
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
            fail("eval with --%s needs both --map MAP and --demos CSV...", known[own[i]].name);
}

static void check_combination(const given *g, const options *o)
{
    if (o->command == COMMAND_EVAL)
        check_eval_of_costs(g, o);
    if (!o->out && (VIN | COSTS | AGENT | SEARCH) & 1U << o->command)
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
        .reach = number(&g, OPTION_REACH, 1, 128),
        .seed = number(&g, OPTION_SEED, 0, UINT64_MAX),
        .threads =
            g.values[OPTION_THREADS] ? number(&g, OPTION_THREADS, 1, MAX_THREADS) : all_cores(),
        .size = number(&g, OPTION_SIZE, 4, 256),
        .epochs = number(&g, OPTION_EPOCHS, 1, 1000000),
        .iterations = number(&g, OPTION_ITERATIONS, 1, 4096),
        .steps = number(&g, OPTION_STEPS, 1, 1000000000000),
        .json = g.values[OPTION_JSON],
        .resume = g.values[OPTION_RESUME],
        .greedy = g.values[OPTION_GREEDY],
        .move_prior = !is_word(&g, OPTION_MOVE_PRIOR, "on", "off"),
        .smooth = g.values[OPTION_SMOOTH],
        .no_paths = g.values[OPTION_NO_PATHS],
    };
    read_command(&o, line->words, line->word_count);
    for (int id = 0; id < OPTION_COUNT; id++)
        if (g.values[id] && !(known[id].commands & 1U << o.command))
            fail("%s has no option --%s", command_names[o.command], known[id].name);
    read_agent_options(&g, &o);
    read_search_options(&g, &o);
    read_map_options(&g, &o);
    check_combination(&g, &o);
    return o;
}

static void check_different(option_id id, const char *path, const char *other)
{
    if (path && other && strcmp(path, other) == 0)
        fail("--%s is '%s' for two maps; give each its own file", known[id].name, path);
}

static void check_given_for_both(option_id id, const char *path, const char *other)
{
    if (!path != !other)
        fail("--%s is given for only some maps; one model needs it for each", known[id].name);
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
    for (options *map = o->next_map, *next; map; map = next) {
        next = map->next_map;
        free((void *)map->demos);
        free(map);
    }
}
