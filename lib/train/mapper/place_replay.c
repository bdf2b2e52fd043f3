#include "train/mapper/place_replay.h"

enum {
    BYTES_A_REAL = 3, /* A float holds any whole number below 2^24 exactly. */
    MOST_PACKED = (1 << 24) - 1,
    GROUND = 1,
    CLOSENESS = GROUND + FS_PLACE_FEATURES
};

static size_t packed_size(size_t classes)
{
    return (classes + BYTES_A_REAL - 1) / BYTES_A_REAL;
}

void fs_place_replay_declare(fs_place_replay *replay, size_t capacity, size_t classes)
{
    replay->capacity = capacity;
    replay->classes = classes;
    replay->entry_size = CLOSENESS + 2 * packed_size(classes);
    fs_tensors_add(&replay->tensors, "replay", "", (size_t[4]){capacity, replay->entry_size});
}

void fs_place_replay_lay_out(fs_place_replay *replay, fs_arena *arena)
{
    FS_TAKE(arena, replay->entries, replay->capacity, replay->entry_size);
    FS_TAKE(arena, replay->bytes, packed_size(replay->classes), BYTES_A_REAL);
}

static void pack(const uint8_t *bytes, size_t count, real *packed)
{
    fs_zero(packed, packed_size(count));
    for (size_t i = 0; i < count; i++)
        packed[i / BYTES_A_REAL] += (real)((uint32_t)bytes[i] << 8 * (i % BYTES_A_REAL));
}

/* The replay may come from a file. */
static uint32_t unpacked(real packed)
{
    return packed > 0 && packed <= MOST_PACKED ? (uint32_t)packed : 0;
}

static bool has_label(const uint8_t *labels, size_t classes)
{
    for (size_t i = 0; i < classes; i++)
        if (labels[i] != FS_NO_LABEL)
            return true;
    return false;
}

void fs_place_replay_store(const fs_place_replay *replay, const fs_notes *notes, uint64_t *stored)
{
    for (size_t i = 0; i < notes->count; i++) {
        const uint8_t *labels = notes->labels + i * notes->lanes;
        if (!has_label(labels, replay->classes))
            continue;
        real *entry = replay->entries + (*stored)++ % replay->capacity * replay->entry_size;
        entry[0] = notes->list[i].range;
        fs_copy(entry + GROUND, notes->list[i].ground, FS_PLACE_FEATURES);
        pack(notes->closeness + i * notes->lanes, replay->classes, entry + CLOSENESS);
        pack(labels, replay->classes, entry + CLOSENESS + packed_size(replay->classes));
    }
}

uint8_t fs_place_replay_label(const fs_place_replay *replay, size_t index, size_t class_index)
{
    const real *labels =
        replay->entries + index * replay->entry_size + CLOSENESS + packed_size(replay->classes);
    return (uint8_t)(unpacked(labels[class_index / BYTES_A_REAL]) >>
                     8 * (class_index % BYTES_A_REAL));
}

void fs_place_replay_describe(const fs_place_replay *replay, size_t index, const uint8_t *shown,
                              real *features)
{
    const real *entry = replay->entries + index * replay->entry_size;
    uint8_t *restrict bytes = replay->bytes;
    const size_t classes = replay->classes;
    for (size_t i = 0; i < packed_size(classes); i++) {
        const uint32_t packed = unpacked(entry[CLOSENESS + i]);
        for (size_t byte = 0; byte < BYTES_A_REAL; byte++)
            bytes[i * BYTES_A_REAL + byte] = (uint8_t)(packed >> 8 * byte);
    }
    for (size_t i = 0; i < classes; i++)
        bytes[i] = shown[i] ? bytes[i] : 0;
    fs_place_describe(entry + GROUND, bytes, classes, features);
}
