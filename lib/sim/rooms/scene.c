#include "sim/rooms/scene.h"

#include "base/invariant.h"

#include <math.h>
#include <string.h>

#define LARGEST_RESIZED 1.0 /* Metres. */
#define FARTHEST_MOVE 8.0   /* Metres, along both axes together. */

enum {
    SURFACES_TRIED = 16
};

void fs_scene_set(fs_scene *scene, const foresim_room *room, uint32_t target)
{
    scene->room = room;
    scene->target = target;
    scene->target_count = 0;
    size_t others = room->thing_count;
    for (const fs_thing *thing = room->things; thing < room->things + room->thing_count; thing++)
        scene->things[thing->class_index == target ? scene->target_count++ : --others] = *thing;
}

void fs_scene_resize(const fs_scene *scene, double most, fs_random *random)
{
    for (fs_thing *thing = scene->things; thing < scene->things + scene->room->thing_count;
         thing++) {
        if (fmax(fmax(thing->size[FS_X], thing->size[FS_Y]), thing->size[FS_Z]) > LARGEST_RESIZED)
            continue;
        const double factor = exp(fs_random_between(random, -most, most));
        for (size_t axis = 0; axis < FS_AXES; axis++)
            thing->size[axis] *= factor;
    }
}

/* In a house a thing is not moved through a wall, so that its surroundings still hint at it. */
static bool is_visible_from_its_place(const foresim_room *room, const fs_thing *thing,
                                      size_t surface)
{
    const fs_furniture *furniture = &room->furniture;
    const double *from = thing->centre;
    const double x = (double)(furniture->low[FS_X][surface] + furniture->high[FS_X][surface]) / 2;
    const double z = (double)(furniture->low[FS_Z][surface] + furniture->high[FS_Z][surface]) / 2;
    return room->contents.kind != FORESIM_ROOM_HOUSE ||
           (fabs(x - from[FS_X]) + fabs(z - from[FS_Z]) < FARTHEST_MOVE &&
            fs_room_first_wall(room, from[FS_X], from[FS_Z], x - from[FS_X], z - from[FS_Z]) == 1);
}

void fs_scene_rearrange(const fs_scene *scene, fs_random *random)
{
    const foresim_room *room = scene->room;
    const fs_furniture *furniture = &room->furniture;
    for (size_t i = 0; room->surface_count > 0 && i < room->thing_count; i++) {
        fs_thing *thing = &scene->things[i];
        if (!thing->movable)
            continue;
        size_t surface = 0;
        bool found = false;
        for (int tries = 0; !found && tries < SURFACES_TRIED; tries++) {
            surface = room->surfaces[fs_random_below(random, room->surface_count)];
            found = is_visible_from_its_place(room, thing, surface);
        }
        if (!found)
            continue;
        for (size_t axis = FS_X; axis <= FS_Z; axis += 2)
            thing->centre[axis] = fs_random_between(random, (double)furniture->low[axis][surface],
                                                    (double)furniture->high[axis][surface]);
        thing->centre[FS_Y] = (double)furniture->high[FS_Y][surface] + thing->size[FS_Y] / 2;
    }
}

static unsigned pose_bit(fs_pose pose)
{
    return 1U << (pose.pitch * FS_HEADINGS + pose.heading);
}

/* Whether Done succeeds in any of a cell's `poses`. */
static bool is_won_in_any(const fs_scene *scene, int32_t cell, unsigned poses)
{
    for (const fs_thing *thing = scene->things; thing < scene->things + scene->target_count;
         thing++) {
        if (!fs_is_near(scene->room, cell, thing))
            continue;
        for (unsigned left = poses; left; left &= left - 1) {
            const int bit = __builtin_ctz(left);
            const fs_pose pose = {cell, (uint8_t)(bit % FS_HEADINGS), (uint8_t)(bit / FS_HEADINGS)};
            const fs_camera camera = fs_camera_at(scene->room, pose);
            if (fs_reaches(&camera, thing))
                return true;
        }
    }
    return false;
}

bool fs_scene_is_won(const fs_scene *scene, fs_pose pose)
{
    return is_won_in_any(scene, pose.cell, pose_bit(pose));
}

void fs_pose_search_lay_out(fs_pose_search *search, fs_arena *arena, size_t cells)
{
    FS_TAKE(arena, search->seen, cells, 1);
    for (size_t i = 0; i < 2; i++) {
        FS_TAKE(arena, search->poses[i], cells, 1);
        FS_TAKE(arena, search->fronts[i], cells, 1);
    }
}

/* The poses one turn or one look away: each byte rotated either way, and the bytes swapped. */
static unsigned turned(unsigned poses)
{
    const unsigned right = (poses << 1 & 0xfefeU) | (poses >> 7 & 0x0101U);
    const unsigned left = (poses >> 1 & 0x7f7fU) | (poses << 7 & 0x8080U);
    return right | left | ((poses << 8 | poses >> 8) & 0xffffU);
}

static void reach(const fs_pose_search *search, size_t side, size_t *count, int32_t cell,
                  unsigned poses)
{
    const uint16_t fresh = (uint16_t)(poses & ~(unsigned)search->seen[cell]);
    if (!fresh)
        return;
    if (!search->poses[side][cell])
        search->fronts[side][(*count)++] = cell;
    search->poses[side][cell] |= fresh;
    search->seen[cell] |= fresh;
}

uint32_t fs_scene_shortest(const fs_scene *scene, const fs_pose_search *search, fs_pose start)
{
    const foresim_room *room = scene->room;
    FS_ASSERT(start.cell >= 0 && (size_t)start.cell < room->contents.cell_count);
    const size_t bytes = room->contents.cell_count * sizeof(uint16_t);
    memset(search->seen, 0, bytes);
    memset(search->poses[0], 0, bytes);
    memset(search->poses[1], 0, bytes);

    size_t count = 0;
    reach(search, 1, &count, start.cell, pose_bit(start));
    for (uint32_t actions = 1; count > 0; actions++) {
        const size_t side = actions % 2;
        size_t next_count = 0;
        for (size_t i = 0; i < count; i++) {
            const int32_t cell = search->fronts[side][i];
            const unsigned poses = search->poses[side][cell];
            search->poses[side][cell] = 0;
            if (is_won_in_any(scene, cell, poses))
                return actions;
            reach(search, !side, &next_count, cell, turned(poses));
            for (size_t heading = 0; heading < FS_HEADINGS; heading++)
                if (room->neighbours[cell][heading] != FS_NO_ROOM_CELL)
                    reach(search, !side, &next_count, room->neighbours[cell][heading],
                          poses & 0x0101U << heading);
        }
        count = next_count;
    }
    return 0;
}
