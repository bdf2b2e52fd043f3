/*
 * A terrain's index of routes, which is built in bounded steps within one block of memory.
 *
 *     graph  -->  dissection  -->  contraction  -->  hierarchy  -->  trial
 *
 * On even ground, a hierarchy that fails its trial or does not fit gives way to landmarks.
 * It is for one revision of the terrain. After a change it is not used, and building begins again.
 */
#ifndef FS_ROUTING_INDEX_H
#define FS_ROUTING_INDEX_H

#include "routing/contraction.h"
#include "routing/landmarks.h"
#include "routing/trial.h"

typedef enum fs_index_stage {
    FS_INDEX_LINKING,
    FS_INDEX_DISSECTING,
    FS_INDEX_CONTRACTING,
    FS_INDEX_ON_TRIAL,
    FS_INDEX_DISCARDING,
    FS_INDEX_PLACING_LANDMARKS,
    FS_INDEX_HAS_HIERARCHY,
    FS_INDEX_HAS_LANDMARKS
} fs_index_stage;

typedef struct fs_index {
    unsigned char *memory; /* NULL if the host has given none. */
    size_t size;
    uint64_t revision; /* The terrain's, when the building began; 0 before. */
    fs_index_stage stage;
    fs_room room;
    fs_route_graph graph;
    fs_dissection dissection;
    fs_contraction contraction;
    fs_hierarchy hierarchy;
    fs_trial trial;
    fs_landmark_table landmarks;
} fs_index;

/*
 * For a terrain that is current, work until `*budget` is spent. Returns whether the building has
 * ended: with the index ready, or else with its room full.
 */
bool fs_index_build(fs_index *index, const fs_terrain *terrain, int64_t *budget);

/* Whether it has come to `stage` for the terrain as that is now. */
static inline bool fs_index_is_at(const fs_index *index, fs_index_stage stage,
                                  const fs_terrain *terrain)
{
    return index->stage == stage && index->revision == terrain->revision &&
           fs_terrain_is_current(terrain);
}

#endif
