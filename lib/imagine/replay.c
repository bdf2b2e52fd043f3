#include "imagine/replay.h"

#include "base/invariant.h"

void fs_replay_declare(fs_replay *replay, size_t capacity, size_t state_size, size_t goal_size)
{
    *replay = (fs_replay){.capacity = capacity, .state_size = state_size, .goal_size = goal_size};
    fs_tensors_add(&replay->tensors, "replay", "",
                   (size_t[4]){capacity, fs_replay_entry_size(replay)});
}

void fs_replay_lay_out(fs_replay *replay, fs_arena *arena)
{
    FS_TAKE(arena, replay->entries, replay->capacity, fs_replay_entry_size(replay));
}

void fs_replay_store(const fs_replay *replay, uint64_t stored, const real *first_state,
                     const real *goal, const real *subgoal)
{
    real *entry =
        replay->entries + (size_t)(stored % replay->capacity) * fs_replay_entry_size(replay);
    fs_copy(entry, first_state, replay->state_size);
    fs_copy(entry + replay->state_size, goal, replay->goal_size);
    fs_copy(entry + replay->state_size + replay->goal_size, subgoal, replay->state_size);
}

void fs_replay_draw(const fs_replay *replay, uint64_t stored, fs_random *random, size_t rows,
                    real *inputs, real *subgoals)
{
    FS_ASSERT(stored > 0);
    const size_t held = stored < replay->capacity ? (size_t)stored : replay->capacity;
    const size_t input_size = replay->state_size + replay->goal_size;
    for (size_t row = 0; row < rows; row++) {
        const real *entry =
            replay->entries + fs_random_below(random, held) * fs_replay_entry_size(replay);
        fs_copy(inputs + row * input_size, entry, input_size);
        fs_copy(subgoals + row * replay->state_size, entry + input_size, replay->state_size);
    }
}
