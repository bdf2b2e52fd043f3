/* One libFuzzer target for each parser. Whatever it accepts must then be safe to use. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <foresim/foresim.h>

/* It refuses large blocks, so that a claim within the limits costs the fuzzer no time. */
extern foresim_context *context;

/* Write a file in the fuzzer's own folder. The path lasts until the next call. */
const char *write_input(const char *name, const void *bytes, size_t size);

_Noreturn void give_up(const char *requirement);

#define require(condition) ((condition) ? (void)0 : give_up(#condition))

/* Whether an input was accepted. A refusal must have left a message. */
int accepted(foresim_status status);

/* Each four bytes of the input give a place, a number of bytes, and what to put there. */
void spoil(uint8_t *target, size_t length, const uint8_t *bytes, size_t size);

typedef void fuzz_target(const uint8_t *bytes, size_t size);

fuzz_target fuzz_mapper, fuzz_poses, fuzz_models, fuzz_snapshots;
fuzz_target fuzz_ros_map, fuzz_image, fuzz_movingai_map, fuzz_scenario, fuzz_trips, fuzz_pose_log,
    fuzz_columns, fuzz_episodes, fuzz_errands, fuzz_room;

#endif
