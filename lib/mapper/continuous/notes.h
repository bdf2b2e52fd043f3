/* Candidate places as a mapper once saw them, kept until hindsight can label them. */
#ifndef FS_MAPPER_CONTINUOUS_NOTES_H
#define FS_MAPPER_CONTINUOUS_NOTES_H

#include "mapper/places.h"

typedef struct fs_note {
    uint32_t cell, step;
    real range; /* In metres: the detector's range that its ground was described for. */
    real ground[FS_PLACE_FEATURES];
} fs_note;

/* In the order in which they were taken. */
typedef struct fs_notes {
    size_t capacity, count, lanes;
    fs_note *list;
    uint8_t *closeness; /* [capacity][lanes]: of each class. */

    /* For the trainer that labels them. */
    uint8_t *labels;        /* [capacity][lanes] */
    uint8_t *closest_known; /* [capacity + 1][lanes] */
} fs_notes;

void fs_notes_lay_out(fs_notes *notes, fs_arena *arena, size_t capacity, size_t lanes);

/* Note one of the places. When the notes are full, every other one is dropped. */
void fs_notes_add(fs_notes *notes, const fs_occupancy_grid *grid, const fs_places *places,
                  const fs_place *place, double range);

/* Follow a scroll of the grid, and drop the notes of places that have left it. */
void fs_notes_shift(fs_notes *notes, const fs_occupancy_grid *grid, fs_point shift);

#endif
