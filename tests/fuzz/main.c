/* FUZZ_TARGET names the target to run, and FUZZ_FOLDER a folder that it may write in. */
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_BLOCK = 48 << 20 /* The trainer of the cost specimen takes most of this. */
};

static const struct {
    const char *name;
    fuzz_target *run;
} targets[] = {
    {"columns", fuzz_columns},
    {"episodes", fuzz_episodes},
    {"errands", fuzz_errands},
    {"image", fuzz_image},
    {"mapper", fuzz_mapper},
    {"models", fuzz_models},
    {"movingai_map", fuzz_movingai_map},
    {"pose_log", fuzz_pose_log},
    {"poses", fuzz_poses},
    {"room", fuzz_room},
    {"ros_map", fuzz_ros_map},
    {"scenario", fuzz_scenario},
    {"snapshots", fuzz_snapshots},
    {"trips", fuzz_trips},
};

foresim_context *context;
static fuzz_target *chosen;
static const char *folder;

void give_up(const char *requirement)
{
    (void)fprintf(stderr, "Required: %s\nThe last error: %s\n", requirement, foresim_last_error());
    abort();
}

int accepted(foresim_status status)
{
    require(status >= 0 || *foresim_last_error());
    foresim_set_last_error("");
    return status >= 0;
}

const char *write_input(const char *name, const void *bytes, size_t size)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    (void)remove(path); /* To empty it in place would make ext4 write it to disk. */
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

void spoil(uint8_t *target, size_t length, const uint8_t *bytes, size_t size)
{
    for (const uint8_t *edit = bytes; edit + 4 <= bytes + size; edit += 4) {
        const size_t at = (size_t)(edit[0] | edit[1] << 8) % length;
        const size_t count = 1 + (size_t)edit[2] % 4;
        memset(target + at, edit[3], count < length - at ? count : length - at);
    }
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    return size <= LARGEST_BLOCK ? malloc(size) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void start(void)
{
    const char *name = getenv("FUZZ_TARGET");
    folder = getenv("FUZZ_FOLDER");
    for (size_t i = 0; name && i < sizeof targets / sizeof targets[0]; i++)
        if (strcmp(name, targets[i].name) == 0)
            chosen = targets[i].run;
    foresim_context_config config;
    foresim_context_config_init(&config, sizeof config);
    config.allocate = allocate;
    config.release = release;
    require(chosen && folder && accepted(foresim_context_create(&config, &context)));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!context)
        start();
    chosen(bytes, size);
    return 0;
}
