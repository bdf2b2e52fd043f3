/*
 * Labelling a mapper's notes in hindsight, for every class at once.
 *
 * A noted place led to an object if the object turned up later, and the place was about as near to
 * it, on the final map, as any ground that was known then. An object that lay far beyond the known
 * ground counts for less.
 */
#ifndef FS_TRAIN_MAPPER_LABELS_H
#define FS_TRAIN_MAPPER_LABELS_H

#include "mapper/continuous/mapper.h"

enum {
    FS_SURE_LABEL = 254,
    FS_NO_LABEL = 255 /* The note says nothing about this class. */
};

/* Fill the notes' labels. This uses the mapper's block graph as scratch. */
void fs_label_notes(foresim_mapper *mapper);

#endif
