/* An agent's episodes, or a robot's errands, from a CSV file. */
#include "formats/array.h"
#include "formats/csv.h"
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <math.h>
#include <stdlib.h>

#define RADIANS_PER_DEGREE (3.141592653589793 / 180)

enum {
    ROOM,
    X,
    Z,
    ROTATION,
    HORIZON,
    TARGET,
    COLUMNS,
    ERRAND_TARGET = HORIZON, /* An errand has no horizon. */
    ERRAND_COLUMNS
};

typedef struct listed_episode {
    union {
        foresim_episode episode;
        foresim_errand errand;
    };
    size_t line;
} listed_episode;

struct foresim_episode_list {
    ff_array entries; /* Of listed_episode. */
    bool holds_errands;
};

typedef struct named_room {
    const char *name;
    uint32_t index;
} named_room;

typedef struct room_index {
    named_room *rooms; /* Sorted by name. */
    size_t count;
} room_index;

static int compare_rooms(const void *a, const void *b)
{
    return ff_compare_words(((const named_room *)a)->name, ((const named_room *)b)->name);
}

static foresim_status index_rooms(const room_index *index, foresim_room *const *rooms)
{
    for (size_t i = 0; i < index->count; i++) {
        foresim_room_contents contents;
        FF_TRY(foresim_room_get_contents(rooms[i], &contents, sizeof contents));
        index->rooms[i] = (named_room){contents.name, (uint32_t)i};
    }
    qsort(index->rooms, index->count, sizeof *index->rooms, compare_rooms);
    return FORESIM_OK;
}

static foresim_status find_room(const ff_csv *csv, const room_index *index, uint32_t *room)
{
    const named_room key = {csv->fields[ROOM], 0};
    const named_room *found = bsearch(&key, index->rooms, index->count, sizeof key, compare_rooms);
    if (!found)
        return FF_MALFORMED("line %zu: no room is named '%s'", csv->line, key.name);
    if ((found > index->rooms && compare_rooms(found - 1, &key) == 0) ||
        (found + 1 < index->rooms + index->count && compare_rooms(found + 1, &key) == 0))
        return FF_MALFORMED("line %zu: more than one room is named '%s'", csv->line, key.name);
    *room = found->index;
    return FORESIM_OK;
}

static foresim_status read_place(ff_csv *csv, const room_index *index, uint32_t *room, double *x,
                                 double *z)
{
    FF_TRY(find_room(csv, index, room));
    FF_TRY(ff_csv_number(csv, X, x));
    return ff_csv_number(csv, Z, z);
}

static foresim_status read_episode(ff_csv *csv, const room_index *index, foresim_episode *episode)
{
    FF_TRY(foresim_episode_init(episode, sizeof *episode));
    FF_TRY(read_place(csv, index, &episode->room, &episode->x, &episode->z));
    FF_TRY(ff_csv_integer(csv, ROTATION, &episode->rotation));
    FF_TRY(ff_csv_integer(csv, HORIZON, &episode->horizon));
    const int32_t target = foresim_class_index(csv->fields[TARGET]);
    if (target < 0)
        return FF_MALFORMED("line %zu: target is '%s', which is not one of the detector's classes",
                            csv->line, csv->fields[TARGET]);
    episode->target = (uint32_t)target;
    return FORESIM_OK;
}

static foresim_status read_errand(ff_csv *csv, const room_index *index,
                                  const foresim_mapper *mapper, foresim_errand *errand)
{
    FF_TRY(foresim_errand_init(errand, sizeof *errand));
    FF_TRY(read_place(csv, index, &errand->room, &errand->x, &errand->z));
    double rotation;
    FF_TRY(ff_csv_number(csv, ROTATION, &rotation));
    /* A rotation runs from +z toward +x, and a yaw from +x toward +z. */
    errand->yaw = remainder(90 - rotation, 360) * RADIANS_PER_DEGREE;
    errand->target = foresim_mapper_class_index(mapper, csv->fields[ERRAND_TARGET]);
    if (errand->target < 0)
        return FF_MALFORMED("line %zu: target is '%s', which is not a known type of object",
                            csv->line, csv->fields[ERRAND_TARGET]);
    return FORESIM_OK;
}

static foresim_status read_rows(const char *text, const room_index *index,
                                const foresim_mapper *mapper, foresim_episode_list *list)
{
    static const char *const names[COLUMNS] = {"room", "x", "z", "rotation", "horizon", "target"};
    static const char *const errand_names[ERRAND_COLUMNS] = {"room", "x", "z", "rotation",
                                                             "target"};
    list->holds_errands = mapper != NULL;
    ff_csv csv;
    FF_TRY(mapper ? ff_csv_open(&csv, text, errand_names, ERRAND_COLUMNS)
                  : ff_csv_open(&csv, text, names, COLUMNS));
    for (;;) {
        bool found;
        FF_TRY(ff_csv_next(&csv, &found));
        if (!found)
            return list->entries.count ? FORESIM_OK : FF_MALFORMED("has a header but no episode");
        listed_episode *entry = ff_array_append(&list->entries, sizeof *entry);
        if (!entry)
            return FF_OUT_OF_MEMORY();
        entry->line = csv.line;
        FF_TRY(mapper ? read_errand(&csv, index, mapper, &entry->errand)
                      : read_episode(&csv, index, &entry->episode));
    }
}

static foresim_status read_file(const char *path, const room_index *index,
                                const foresim_mapper *mapper, foresim_episode_list *list)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    const foresim_status status = read_rows(text, index, mapper, list);
    free(text);
    return status;
}

/* Errands if there is a mapper, and otherwise episodes. */
static foresim_status read_list(const char *path, foresim_room *const *rooms, size_t room_count,
                                const foresim_mapper *mapper, foresim_episode_list **list)
{
    FF_REQUIRE(path);
    FF_REQUIRE(rooms);
    FF_REQUIRE(list);
    const room_index index = {calloc(room_count + 1, sizeof(named_room)), room_count};
    foresim_episode_list *created = calloc(1, sizeof *created);
    foresim_status status =
        index.rooms && created ? index_rooms(&index, rooms) : FF_OUT_OF_MEMORY();
    if (status == FORESIM_OK)
        status = ff_blame_file(read_file(path, &index, mapper, created), path);
    free(index.rooms);
    if (status == FORESIM_OK)
        *list = created;
    else
        foresim_episode_list_destroy(created);
    return status;
}

foresim_status foresim_episode_list_read(const char *path, foresim_room *const *rooms,
                                         size_t room_count, foresim_episode_list **list)
{
    return read_list(path, rooms, room_count, NULL, list);
}

foresim_status foresim_episode_list_read_errands(const char *path, foresim_room *const *rooms,
                                                 size_t room_count, const foresim_mapper *mapper,
                                                 foresim_episode_list **list)
{
    FF_REQUIRE(mapper);
    return read_list(path, rooms, room_count, mapper, list);
}

void foresim_episode_list_destroy(foresim_episode_list *list)
{
    if (list)
        free(list->entries.items);
    free(list);
}

size_t foresim_episode_list_count(const foresim_episode_list *list)
{
    return list ? list->entries.count : 0;
}

static const listed_episode *entry_at(const foresim_episode_list *list, size_t index)
{
    if (index >= foresim_episode_list_count(list))
        return NULL;
    return (const listed_episode *)list->entries.items + index;
}

const foresim_episode *foresim_episode_list_get(const foresim_episode_list *list, size_t index)
{
    const listed_episode *entry = entry_at(list, index);
    return entry && !list->holds_errands ? &entry->episode : NULL;
}

const foresim_errand *foresim_episode_list_get_errand(const foresim_episode_list *list,
                                                      size_t index)
{
    const listed_episode *entry = entry_at(list, index);
    return entry && list->holds_errands ? &entry->errand : NULL;
}

size_t foresim_episode_list_line(const foresim_episode_list *list, size_t index)
{
    const listed_episode *entry = entry_at(list, index);
    return entry ? entry->line : 0;
}
