#include "worlds.h"

#include "output.h"

#include <stdlib.h>

enum {
    DEFAULT_SIZE = 16,
    TRAINING_MAPS = 5000, /* As in the VIN paper. */
    TEST_ROOMS = 100
};

static void create_world(foresim_context *context, maps *m)
{
    foresim_gridworld_config config;
    must(foresim_gridworld_config_init(&config, sizeof config));
    config.width = m->problems.width;
    config.height = m->problems.height;
    config.moves = m->problems.moves;
    config.corners = m->problems.corners;
    must(foresim_gridworld_create(context, &config, &m->world));
    m->area = (size_t)config.width * config.height;
}

maps maps_open(foresim_context *context, const options *o, purpose use,
               const foresim_vin_config *planner)
{
    maps m = {0};
    if (o->data) {
        must(foresim_grid_data_read(context, o->data, &m.file));
        m.problems = *foresim_grid_data_problems(m.file);
        create_world(context, &m);
        return m;
    }

    foresim_grid_problems *p = &m.problems;
    p->width = p->height = o->size ? (uint32_t)o->size : DEFAULT_SIZE;
    p->moves = planner ? planner->moves : 8;
    p->corners = planner ? planner->corners : FORESIM_CORNERS_ALLOW;
    p->map_count = use == FOR_TRAINING ? TRAINING_MAPS : TEST_PROBLEMS;
    create_world(context, &m);
    p->obstacles = m.obstacles = allocate(p->map_count, m.area);
    p->goals = m.goals = allocate(p->map_count, 2 * sizeof *m.goals);
    p->starts = m.starts = allocate(p->map_count, 2 * sizeof *m.starts);
    for (size_t i = 0; i < p->map_count; i++)
        must(foresim_gridworld_generate(m.world, foresim_world_seed(o->seed, i, use == FOR_TESTING),
                                        m.obstacles + i * m.area, m.area, m.goals + 2 * i,
                                        m.starts + 2 * i));
    return m;
}

void maps_close(maps *m)
{
    foresim_gridworld_destroy(m->world);
    foresim_grid_data_destroy(m->file);
    free(m->obstacles);
    free(m->goals);
    free(m->starts);
}

void maps_select(const maps *m, size_t index)
{
    const int32_t *goal = m->problems.goals + 2 * index;
    must(foresim_gridworld_set(m->world, m->problems.obstacles + index * m->area, m->area, goal[0],
                               goal[1]));
}

foresim_room_contents contents_of(const foresim_room *room)
{
    foresim_room_contents contents;
    must(foresim_room_get_contents(room, &contents, sizeof contents));
    return contents;
}

static rooms read_rooms(foresim_context *context, const options *o, purpose use)
{
    rooms r = {0};
    must(foresim_room_set_read(context, o->rooms, &r.folder));
    const size_t total = foresim_room_set_count(r.folder);
    const uint32_t split = use == FOR_TRAINING ? FORESIM_SPLIT_TRAIN : o->split;
    r.list = allocate(total, sizeof(foresim_room *));
    for (size_t i = 0; i < total; i++) {
        foresim_room *room = foresim_room_set_rooms(r.folder)[i];
        if (o->episodes || contents_of(room).split == split)
            r.list[r.count++] = room;
    }
    if (r.count == 0)
        fail("%s: none of its %zu rooms has the split '%s'", o->rooms, total,
             foresim_room_split_name(split));
    return r;
}

rooms rooms_open(foresim_context *context, const options *o, purpose use)
{
    if (o->rooms)
        return read_rooms(context, o, use);
    rooms r = {.count = use == FOR_TRAINING ? FORESIM_TRAINING_ROOMS : TEST_ROOMS};
    r.list = allocate(r.count, sizeof(foresim_room *));
    for (size_t i = 0; i < r.count; i++)
        must(foresim_room_generate_nth(context, o->seed, i, use == FOR_TESTING, &r.list[i]));
    return r;
}

rooms houses_open(foresim_context *context, const options *o, purpose use, size_t count)
{
    if (o->rooms)
        return read_rooms(context, o, use);
    const rooms r = {.list = allocate(count, sizeof(foresim_room *)), .count = count};
    for (size_t i = 0; i < count; i++)
        must(foresim_room_generate(context, FORESIM_ROOM_HOUSE,
                                   foresim_world_seed(o->seed, i, use == FOR_TESTING), &r.list[i]));
    return r;
}

const char *rooms_name(const options *o)
{
    return o->rooms ? o->rooms : "generated rooms";
}

void must_suit_rooms(const options *o, foresim_status status)
{
    if (status < 0)
        fail("%s: %s", rooms_name(o), foresim_last_error());
}

bool check_row(const options *o, const foresim_episode_list *list, size_t row,
               foresim_status started)
{
    const size_t line = foresim_episode_list_line(list, row);
    if (started == FORESIM_ERROR_UNSOLVABLE)
        note("%s: line %zu: %s; it counts as a failure", o->episodes, line, foresim_last_error());
    else if (started != FORESIM_OK)
        fail("%s: line %zu: %s", o->episodes, line, foresim_last_error());
    return started == FORESIM_OK;
}

rooms rooms_join(foresim_context *context, const rooms *parts)
{
    foresim_room **singles = allocate(parts->count, sizeof(foresim_room *));
    size_t count = 0;
    for (size_t i = 0; i < parts->count; i++)
        if (contents_of(parts->list[i]).kind != FORESIM_ROOM_HOUSE)
            singles[count++] = parts->list[i];
    rooms r = {.list = allocate(TEST_HOUSES, sizeof(foresim_room *))};
    for (size_t i = 0; count > 0 && i < TEST_HOUSES; i++) {
        const foresim_status status = foresim_room_assemble_house(
            context, singles, count, foresim_world_seed(0, i, true), &r.list[r.count]);
        r.count += status == FORESIM_OK;
        if (status != FORESIM_OK &&
            (status != FORESIM_ERROR_UNSOLVABLE || (i + 1 == TEST_HOUSES && r.count == 0)))
            fail("the rooms make no house: %s; --houses off does without", foresim_last_error());
    }
    free((void *)singles);
    return r;
}

void rooms_close(rooms *r)
{
    for (size_t i = 0; !r->folder && i < r->count; i++)
        foresim_room_destroy(r->list[i]);
    foresim_room_set_destroy(r->folder);
    free((void *)r->list);
}
