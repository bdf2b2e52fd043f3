#include "routing/index.h"

static fs_room whole_room(const fs_index *index)
{
    const size_t skipped = fs_min(index->size, -(uintptr_t)index->memory % FS_ROOM_ALIGNMENT);
    const size_t size = (index->size - skipped) / FS_ROOM_ALIGNMENT * FS_ROOM_ALIGNMENT;
    fs_arena_forget(index->memory, index->size);
    return (fs_room){.low = index->memory + skipped, .high = index->memory + skipped + size};
}

static void begin(fs_index *index, const fs_terrain *terrain)
{
    index->room = whole_room(index);
    index->revision = terrain->revision;
    index->stage = FS_INDEX_LINKING;
    fs_route_graph_begin(&index->graph, terrain, &index->room);
}

static void build_hierarchy(fs_index *index, const fs_terrain *terrain, int64_t *budget)
{
    fs_room *room = &index->room;
    if (index->stage == FS_INDEX_LINKING && fs_route_graph_build(&index->graph, room, budget)) {
        fs_dissection_begin(&index->dissection, &index->graph, room);
        index->stage = FS_INDEX_DISSECTING;
    }
    if (index->stage == FS_INDEX_DISSECTING && !room->is_full &&
        fs_dissection_run(&index->dissection, budget)) {
        fs_contraction_begin(&index->contraction, &index->hierarchy, &index->dissection, room);
        index->stage = FS_INDEX_CONTRACTING;
    }
    if (index->stage == FS_INDEX_CONTRACTING &&
        fs_contraction_run(&index->contraction, room, budget)) {
        room->low = (unsigned char *)index->graph.cells; /* The first that was borrowed. */
        fs_trial_begin(&index->trial, &index->hierarchy, terrain, *room);
        index->stage = FS_INDEX_ON_TRIAL;
    }
    if (index->stage == FS_INDEX_ON_TRIAL &&
        fs_trial_run(&index->trial, &index->hierarchy, terrain, budget))
        index->stage = index->trial.saved_work >= 0 ? FS_INDEX_HAS_HIERARCHY : FS_INDEX_DISCARDING;
    if (index->stage < FS_INDEX_ON_TRIAL && room->is_full && fs_terrain_is_even(terrain))
        index->stage = FS_INDEX_DISCARDING;
}

bool fs_index_build(fs_index *index, const fs_terrain *terrain, int64_t *budget)
{
    FS_ASSERT(index->memory && fs_terrain_is_current(terrain));
    if (index->revision != terrain->revision)
        begin(index, terrain);
    build_hierarchy(index, terrain, budget);
    if (index->stage == FS_INDEX_DISCARDING) {
        index->room = whole_room(index);
        fs_landmark_table_begin(&index->landmarks, terrain, &index->room);
        index->stage = FS_INDEX_PLACING_LANDMARKS;
    }
    if (index->stage == FS_INDEX_PLACING_LANDMARKS && !index->room.is_full &&
        fs_landmark_table_build(&index->landmarks, budget))
        index->stage = FS_INDEX_HAS_LANDMARKS;
    return index->stage >= FS_INDEX_HAS_HIERARCHY || index->room.is_full;
}
