/*
 * Jump point search (Harabor and Grastien, 2011): A* on even ground that queues only the cells
 * where a route may have to turn, and scans the rows and columns between them a word at a time.
 */
#ifndef FS_ROUTING_JUMP_SEARCH_H
#define FS_ROUTING_JUMP_SEARCH_H

#include "routing/landmarks.h"
#include "routing/scratch.h"
#include "routing/turns.h"
#include "terrain/terrain.h"

/*
 * Extend `turns` to `goal` by a shortest route. Returns false, and adds nothing, if there is none
 * or the scratch is too small. `landmarks` is those of every node, or NULL.
 */
bool fs_jump_search(const fs_terrain *terrain, const fs_landmark_distances *landmarks,
                    fs_scratch *scratch, fs_cell goal, fs_turns *turns);

#endif
