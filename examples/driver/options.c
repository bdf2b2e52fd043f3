#include "options.h"

#include "output.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char usage[] =
    "Train and run navigation agents.\n"
    "\n"
    "  foresim demo [--out DIR] [--epochs N] [--steps N]\n"
    "      Train a planner and an agent on generated worlds, test them, and draw pictures.\n"
    "  foresim info FILE\n"
    "      Describe a model, a checkpoint, a data set, a room or a map.\n"
    "  foresim train vin [--data FILE | --size N] [--epochs N] [--iterations K]\n"
    "                    [--move-prior on|off] [--resume] --out MODEL\n"
    "      Train a Value Iteration Network, on generated 16x16 maps unless told otherwise.\n"
    "  foresim train agent [--rooms DIR] [--agent lstm] [--sensor detector]\n"
    "                      [--imagine on|off] [--steps N] [--resume] --out MODEL\n"
    "      Train an agent to find objects, in generated rooms unless told otherwise.\n"
    "  foresim eval MODEL [--data FILE | --size N]\n"
    "  foresim eval MODEL [--rooms DIR --episodes CSV] [--greedy]\n"
    "      Score a planner or an agent, on unseen generated worlds unless told otherwise.\n"
    "\n"
    "  --seed N     the seed of every random draw (default 0)\n"
    "  --threads N  never changes a result (default: all cores)\n"
    "  --json       print one JSON object a line\n"
    "  --help, --version\n"
    "\n"
    "Ctrl-C during training saves MODEL.checkpoint; repeat the command with --resume to go on.\n";

enum {
    MAX_THREADS = 1024,
    DEMO = 1 << COMMAND_DEMO,
    VIN = 1 << COMMAND_TRAIN_VIN,
    AGENT = 1 << COMMAND_TRAIN_AGENT,
    EVAL = 1 << COMMAND_EVAL,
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
    OPTION_JSON, /* From here on they take no value. */
    OPTION_RESUME,
    OPTION_GREEDY,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option_id;

static const struct {
    const char *name;
    unsigned commands;
} known[OPTION_COUNT] = {
    [OPTION_OUT] = {"out", DEMO | VIN | AGENT},
    [OPTION_DATA] = {"data", VIN | EVAL},
    [OPTION_ROOMS] = {"rooms", AGENT | EVAL},
    [OPTION_EPISODES] = {"episodes", EVAL},
    [OPTION_SEED] = {"seed", ANY},
    [OPTION_THREADS] = {"threads", ANY},
    [OPTION_SIZE] = {"size", VIN | EVAL},
    [OPTION_EPOCHS] = {"epochs", DEMO | VIN},
    [OPTION_ITERATIONS] = {"iterations", VIN},
    [OPTION_STEPS] = {"steps", DEMO | AGENT},
    [OPTION_IMAGINE] = {"imagine", AGENT},
    [OPTION_MOVE_PRIOR] = {"move-prior", VIN},
    [OPTION_AGENT] = {"agent", AGENT},
    [OPTION_SENSOR] = {"sensor", AGENT | EVAL},
    [OPTION_JSON] = {"json", ANY},
    [OPTION_RESUME] = {"resume", VIN | AGENT},
    [OPTION_GREEDY] = {"greedy", EVAL},
    [OPTION_HELP] = {"help", ANY},
    [OPTION_VERSION] = {"version", ANY},
};

static const char *const command_names[] = {"demo", "info", "train vin", "train agent", "eval"};

/* Each option's value; "" for a switch, and NULL if it was not given. */
typedef struct given {
    const char *values[OPTION_COUNT];
} given;

static given read_options(int argc, char **argv)
{
    struct option table[OPTION_COUNT + 1] = {{0}};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){known[id].name,
                                    id < OPTION_JSON ? required_argument : no_argument, 0, id};
    given g = {{0}};
    for (int id; (id = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        if (id == ':')
            fail("%s needs a value", argv[optind - 1]);
        if (id == '?' && optopt > OPTION_COUNT)
            fail("unknown option -%c; see foresim --help", optopt);
        if (id == '?')
            fail("unknown option %s; see foresim --help", argv[optind - 1]);
        id = id == 'h' ? OPTION_HELP : id;
        if (id < OPTION_JSON && !*optarg)
            fail("--%s needs a value", known[id].name);
        g.values[id] = id < OPTION_JSON ? optarg : "";
    }
    return g;
}

static void read_command(options *o, char **words, int count)
{
    if (count == 0)
        fail("expected a command\n\n%s", usage);
    const bool training = strcmp(words[0], "train") == 0 && count > 1;
    char *name = training ? text_of("train %s", words[1]) : text_of("%s", words[0]);
    while (strcmp(name, command_names[o->command]) != 0) {
        if (o->command == COMMAND_EVAL)
            fail("unknown command '%s'; expected demo, info, train vin, train agent or eval", name);
        o->command++;
    }
    free(name);

    const bool takes_file = o->command == COMMAND_INFO || o->command == COMMAND_EVAL;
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

static bool is_on(const given *g, option_id id)
{
    const char *text = g->values[id];
    if (text && strcasecmp(text, "on") != 0 && strcasecmp(text, "off") != 0)
        fail("--%s is '%s', expected on or off", known[id].name, text);
    return !text || strcasecmp(text, "on") == 0;
}

static void expect_word(const given *g, option_id id, const char *word)
{
    if (g->values[id] && strcasecmp(g->values[id], word) != 0)
        fail("--%s is '%s', expected %s", known[id].name, g->values[id], word);
}

static void check_combination(const options *o)
{
    if (!o->out && (o->command == COMMAND_TRAIN_VIN || o->command == COMMAND_TRAIN_AGENT))
        fail("%s needs --out MODEL", command_names[o->command]);
    if (o->data && o->size)
        fail("--data and --size do not go together: the file's maps have their own size");
    if (o->command == COMMAND_EVAL && !o->rooms != !o->episodes)
        fail("--rooms and --episodes go together");
}

static uint64_t all_cores(void)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (cores < 1)
        return 1;
    return cores < MAX_THREADS ? (uint64_t)cores : MAX_THREADS;
}

options parse_options(int argc, char **argv)
{
    const given g = read_options(argc, argv);
    if (g.values[OPTION_HELP] || g.values[OPTION_VERSION]) {
        if (g.values[OPTION_HELP])
            (void)fputs(usage, stdout);
        else
            printf("foresim %s\n", foresim_version());
        exit(EXIT_SUCCESS);
    }

    options o = {
        .out = g.values[OPTION_OUT],
        .data = g.values[OPTION_DATA],
        .rooms = g.values[OPTION_ROOMS],
        .episodes = g.values[OPTION_EPISODES],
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
        .imagine = is_on(&g, OPTION_IMAGINE),
        .move_prior = is_on(&g, OPTION_MOVE_PRIOR),
    };
    read_command(&o, argv + optind, argc - optind);
    for (int id = 0; id < OPTION_COUNT; id++)
        if (g.values[id] && !(known[id].commands & 1U << o.command))
            fail("%s has no option --%s", command_names[o.command], known[id].name);
    expect_word(&g, OPTION_AGENT, "lstm");
    expect_word(&g, OPTION_SENSOR, "detector");
    check_combination(&o);
    return o;
}
