#include "command_line.h"

#include "output.h"
#include "usage.h"

#include <errno.h>
#include <foresim/foresim.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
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
    [OPTION_VIA] = {"via", PLAN},
    [OPTION_FOOTPRINT] = {"footprint", PLAN},
    [OPTION_TURNING_RADIUS] = {"turning-radius", PLAN},
    [OPTION_REVERSE] = {"reverse", PLAN},
    [OPTION_REVERSE_FACTOR] = {"reverse-factor", PLAN},
    [OPTION_MARGIN] = {"margin", PLAN},
    [OPTION_STATES] = {"states", PLAN},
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

const char *option_name(option_id id)
{
    return known[id].name;
}

bool command_takes(command c, option_id id)
{
    return known[id].commands & 1U << c;
}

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
            printf("%s\n%s", usage_of_commands, usage_of_options);
        else
            printf("foresim %s\n", foresim_version());
        free(line->arguments);
        exit(EXIT_SUCCESS);
    }
    if (id < OPTION_JSON && !*value)
        fail("--%s needs a value, but is empty", known[id].name);
    line->map_count += id == OPTION_MAP;
    line->arguments[line->argument_count++] =
        (argument){id, id < OPTION_JSON ? value : "", line->map_count};
}

/* With a leading '-', getopt returns a word that is no option as 1, in its place. */
command_line read_command_line(int argc, char **argv)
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

given given_for_map(const command_line *line, size_t map)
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
        else if (a->id < OPTION_JSON && a->id != OPTION_VIA && g.values[a->id])
            fail("--%s takes one value, but was given '%s' and '%s'", known[a->id].name,
                 g.values[a->id], a->value);
        g.values[a->id] = a->value;
    }
    return g;
}

uint64_t whole_number(const given *g, option_id id, uint64_t low, uint64_t high)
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

double real_number(const given *g, option_id id, const char *example)
{
    const char *text = g->values[id];
    double value = 0;
    if (text && (read_reals(text, &value, 1) != 1 || !isfinite(value)))
        fail("--%s is '%s', expected a number such as %s", known[id].name, text, example);
    return value;
}

double length_given(const given *g, option_id id)
{
    const double length = real_number(g, id, "0.3");
    if (length < 0)
        fail("--%s is '%s', expected 0 or more", known[id].name, g->values[id]);
    return length;
}

bool is_word(const given *g, option_id id, const char *usual, const char *other)
{
    const char *text = g->values[id];
    if (text && strcasecmp(text, usual) != 0 && strcasecmp(text, other) != 0)
        fail("--%s is '%s', expected %s or %s", known[id].name, text, usual, other);
    return text && strcasecmp(text, other) == 0;
}

uint32_t place_among(const given *g, option_id id, const char *const *words, uint32_t count)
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

size_t read_reals(const char *text, double *reals, size_t most)
{
    for (size_t count = 1; count <= most; count++) {
        char *end;
        reals[count - 1] = strtod(text, &end);
        const char *next = end + strspn(end, " ");
        if (end == text || (*next != ',' && *next != '\0'))
            break;
        if (*next == '\0')
            return count;
        text = next + 1;
    }
    return 0;
}
