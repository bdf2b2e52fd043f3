/*
 * The replay of labelled places. An entry is the range of its note, its ground, and then a byte of
 * closeness and a byte of label for each class. A checkpoint holds only reals, so the bytes are
 * packed three to a real.
 */
#ifndef FS_TRAIN_MAPPER_PLACE_REPLAY_H
#define FS_TRAIN_MAPPER_PLACE_REPLAY_H

#include "base/tensor.h"
#include "train/mapper/labels.h"

typedef struct fs_place_replay {
    fs_tensors tensors;
    size_t capacity, classes, entry_size;
    real *entries;
    uint8_t *bytes; /* Scratch: one entry's closeness. */
} fs_place_replay;

void fs_place_replay_declare(fs_place_replay *replay, size_t capacity, size_t classes);
void fs_place_replay_lay_out(fs_place_replay *replay, fs_arena *arena);

/* Store the notes that have any label. `stored` counts all the entries ever stored. */
void fs_place_replay_store(const fs_place_replay *replay, const fs_notes *notes, uint64_t *stored);

static inline double fs_place_replay_range(const fs_place_replay *replay, size_t index)
{
    return (double)replay->entries[index * replay->entry_size];
}

uint8_t fs_place_replay_label(const fs_place_replay *replay, size_t index, size_t class_index);

/* Write an entry's features as if the classes with a 0 in `shown`, [classes], had not been seen. */
void fs_place_replay_describe(const fs_place_replay *replay, size_t index, const uint8_t *shown,
                              real *features);

#endif
