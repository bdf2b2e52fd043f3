/* The words of the command line, sorted by option, and the kinds of value that options take. */
#ifndef DRIVER_COMMAND_LINE_H
#define DRIVER_COMMAND_LINE_H

#include "options.h"

enum {
    MAX_WORDS = 3 /* One more than any command takes. */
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
    OPTION_VIA,
    OPTION_FOOTPRINT,
    OPTION_TURNING_RADIUS,
    OPTION_REVERSE,
    OPTION_REVERSE_FACTOR,
    OPTION_MARGIN,
    OPTION_STATES,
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

/* Without its dashes. */
const char *option_name(option_id id);
bool command_takes(command c, option_id id);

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

/* Exits after --help, --version or a mistake. The caller frees the arguments. */
command_line read_command_line(int argc, char **argv);

/* `map` counts from 1. The caller frees the demos. */
given given_for_map(const command_line *line, size_t map);

/* ---- Values. Each of these exits if the value is not of its kind. ---- */

/* These three are 0 unless given. A length is never negative. */
uint64_t whole_number(const given *g, option_id id, uint64_t low, uint64_t high);
double real_number(const given *g, option_id id, const char *example);
double length_given(const given *g, option_id id);

/* Whether the option is `other`, and not `usual`, which it is unless given. */
bool is_word(const given *g, option_id id, const char *usual, const char *other);

/* The option's place among `count` words, of which it is the first unless given. */
uint32_t place_among(const given *g, option_id id, const char *const *words, uint32_t count);

/* Read up to `most` numbers with commas between them. Returns how many, or 0 for other text. */
size_t read_reals(const char *text, double *reals, size_t most);

#endif
