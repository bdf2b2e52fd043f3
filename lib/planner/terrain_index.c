/* Giving a terrain an index of routes, and building it. */
#include "base/status.h"
#include "planner/terrain_handle.h"

enum {
    USUAL_BYTES_A_CELL = 64,
    USUAL_SPARE_BYTES = 1 << 16 /* So that a tiny map has enough too. */
};

static void release_index(void *handle)
{
    foresim_terrain *terrain = handle;
    fs_release(terrain->object.context, terrain->index.memory);
}

foresim_status foresim_terrain_create_index(foresim_terrain *terrain, size_t bytes)
{
    FS_REQUIRE(terrain);
    FS_TRY(fs_planner_check_kind(terrain->planner, false));
    if (bytes == 0)
        bytes = fs_size_add(
            fs_size_multiply(fs_box_area(terrain->map.layers.bounds), USUAL_BYTES_A_CELL),
            USUAL_SPARE_BYTES);
    unsigned char *memory = fs_allocate(terrain->object.context, bytes);
    if (!memory)
        return FORESIM_ERROR_MEMORY;
    if (terrain->index.memory)
        release_index(terrain);
    terrain->index = (fs_index){.memory = memory, .size = bytes};
    terrain->object.finish = release_index;
    return FORESIM_OK;
}

foresim_status foresim_terrain_update_index(foresim_terrain *terrain, uint64_t budget)
{
    FS_REQUIRE(terrain);
    fs_index *index = &terrain->index;
    if (!index->memory)
        return FS_FAIL(FORESIM_ERROR_STATE, "there is no index yet; create one first");
    int64_t left = fs_budget_of(budget);
    if (!fs_terrain_catch_up(terrain, &left) || !fs_index_build(index, &terrain->map, &left))
        return FORESIM_IN_PROGRESS;
    if (index->room.is_full)
        return FS_FAIL(FORESIM_ERROR_MEMORY,
                       "the index of this map needs more than its %zu bytes; routes are found "
                       "without it",
                       index->size);
    return FORESIM_OK;
}
