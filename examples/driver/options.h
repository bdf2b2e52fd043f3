/* The command line. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum command {
    COMMAND_DEMO,
    COMMAND_INFO,
    COMMAND_TRAIN_VIN,
    COMMAND_TRAIN_AGENT,
    COMMAND_EVAL
} command;

/* Text that was not given is NULL, and a count that was not given is 0. */
typedef struct options {
    command command;
    const char *file; /* What `info` and `eval` are about. */
    const char *out, *data, *rooms, *episodes;
    uint64_t seed, threads, size, epochs, iterations, steps;
    bool json, resume, imagine, move_prior, greedy;
} options;

/* Exits after --help, --version or a mistake. */
options parse_options(int argc, char **argv);

#endif
