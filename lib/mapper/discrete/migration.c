#include "mapper/discrete/migration.h"

enum {
    FIRST_ADDED_GROUND = FS_TARGET_SURE + 1,
    ADDED_GROUND = FS_PLACE_FEATURES - FIRST_ADDED_GROUND
};

static size_t first_added_context(const fs_adviser *adviser)
{
    return adviser->classes + 1;
}

void fs_list_added_weights(const fs_adviser *adviser, fs_additions *additions)
{
    fs_additions_add(additions, "spatial.ground", 1, FIRST_ADDED_GROUND, ADDED_GROUND);
    fs_additions_add(additions, "spatial.context", 1, first_added_context(adviser),
                     adviser->classes);
}

/* In memory, each feature has a row of weights, one for each unit. */
void fs_list_added_flat(const fs_adviser *adviser, const char *tensor, fs_additions *additions)
{
    const fs_spatial_head *head = &adviser->head;
    const size_t row = FS_SPATIAL_UNITS;
    fs_additions_add(additions, tensor, 0, head->ground.offset + FIRST_ADDED_GROUND * row,
                     ADDED_GROUND * row);
    fs_additions_add_runs(additions,
                          (fs_addition){
                              .tensor = tensor,
                              .first = head->context + first_added_context(adviser) * row,
                              .width = adviser->classes * row,
                              .stride = head->context_size * row,
                              .repeats = head->targets,
                          });
}

void fs_list_added_features(const fs_adviser *adviser, const char *tensor, fs_additions *additions)
{
    fs_additions_add(additions, tensor, 1, FIRST_ADDED_GROUND, ADDED_GROUND);
    fs_additions_add(additions, tensor, 1, FS_PLACE_FEATURES + first_added_context(adviser),
                     adviser->classes);
}
