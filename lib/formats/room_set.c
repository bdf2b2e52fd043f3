/* A folder of room files. */
#include "formats/report.h"
#include "formats/text.h"

#include <dirent.h>
#include <foresim/formats.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct foresim_room_set {
    size_t count;
    foresim_room *rooms[];
};

/* Hidden files are left out: macOS puts a "._name.json" beside each file that it copies. */
static int is_room_file(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && ff_compare_words(extension, ".json") == 0;
}

/* Not alphasort: the order decides which room a seed draws, so no locale may change it. */
static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static foresim_status read_rooms(foresim_context *context, const char *folder,
                                 struct dirent *const *entries, size_t count, foresim_room_set *set)
{
    if (count == 0)
        return ff_blame_file(FF_MALFORMED("holds no .json file"), folder);
    for (; set->count < count; set->count++) {
        char path[8192];
        (void)snprintf(path, sizeof path, "%s/%s", folder, entries[set->count]->d_name);
        FF_TRY(foresim_room_read(context, path, &set->rooms[set->count]));
    }
    return FORESIM_OK;
}

foresim_status foresim_room_set_read(foresim_context *context, const char *folder,
                                     foresim_room_set **set)
{
    FF_REQUIRE(context);
    FF_REQUIRE(folder);
    FF_REQUIRE(set);
    struct dirent **entries;
    const int found = scandir(folder, &entries, is_room_file, compare_names);
    if (found < 0)
        return ff_blame_file(FF_SYSTEM_ERROR("list the folder"), folder);

    const size_t count = (size_t)found;
    foresim_room_set *created = calloc(1, sizeof *created + count * sizeof(foresim_room *));
    const foresim_status status =
        created ? read_rooms(context, folder, entries, count, created) : FF_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    if (status == FORESIM_OK)
        *set = created;
    else
        foresim_room_set_destroy(created);
    return status;
}

void foresim_room_set_destroy(foresim_room_set *set)
{
    for (size_t i = 0; set && i < set->count; i++)
        foresim_room_destroy(set->rooms[i]);
    free(set);
}

size_t foresim_room_set_count(const foresim_room_set *set)
{
    return set ? set->count : 0;
}

foresim_room *const *foresim_room_set_rooms(const foresim_room_set *set)
{
    return set ? set->rooms : NULL;
}
