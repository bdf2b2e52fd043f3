/* Houses: rooms joined by doors, as one room of the kind FORESIM_ROOM_HOUSE. */
#include "base/status.h"
#include "sim/rooms/clutter.h"
#include "sim/rooms/house_plan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    FEWEST_WINGS = 3
};

/* A house of n rooms has the first n. */
static const uint32_t kinds[FS_MOST_HOUSE_ROOMS] = {FORESIM_ROOM_LIVING_ROOM, FORESIM_ROOM_KITCHEN,
                                                    FORESIM_ROOM_BEDROOM,     FORESIM_ROOM_BATHROOM,
                                                    FORESIM_ROOM_BEDROOM,     FORESIM_ROOM_BATHROOM,
                                                    FORESIM_ROOM_LIVING_ROOM, FORESIM_ROOM_BEDROOM};

/* The house's arrays, for as long as it is being built. */
typedef struct house_builder {
    fs_object object;
    foresim_room_contents contents;
    size_t most_cells, most_objects, most_walls;
    int32_t *cells;
    const char **types;
    double *boxes, *walls;
    uint32_t *flags;
} house_builder;

static void lay_out(void *handle, fs_arena *arena)
{
    house_builder *builder = handle;
    builder->contents.cells = FS_TAKE(arena, builder->cells, builder->most_cells, 2);
    builder->contents.object_types = FS_TAKE(arena, builder->types, builder->most_objects, 1);
    builder->contents.object_boxes = FS_TAKE(arena, builder->boxes, builder->most_objects, 6);
    builder->contents.object_flags = FS_TAKE(arena, builder->flags, builder->most_objects, 1);
    builder->contents.walls = FS_TAKE(arena, builder->walls, builder->most_walls, 4);
}

static void add_cell(house_builder *builder, int32_t i, int32_t j)
{
    memcpy(builder->cells + 2 * (size_t)builder->contents.cell_count++, (int32_t[2]){i, j},
           sizeof(int32_t[2]));
}

static void add_cells(house_builder *builder, const fs_placed_room *placed)
{
    for (size_t cell = 0; cell < placed->room->contents.cell_count; cell++) {
        double i = placed->room->cells[2 * cell];
        double j = placed->room->cells[2 * cell + 1];
        fs_room_to_house(placed, 1, &i, &j);
        add_cell(builder, (int32_t)i, (int32_t)j);
    }
    for (const fs_rectangle *p = placed->passages; p < placed->passages + placed->passage_count;
         p++)
        for (int32_t i = p->low[0]; i <= p->high[0]; i++)
            for (int32_t j = p->low[1]; j <= p->high[1]; j++)
                add_cell(builder, i, j);
}

static bool stays(const fs_placed_room *placed, size_t index, bool is_wall)
{
    bool in_the_way = is_wall && fs_placed_room_is_outer_wall(placed, index);
    for (size_t i = 0; i < placed->passage_count; i++)
        in_the_way |= fs_placed_room_is_in_the_way(placed, &placed->passages[i], index, is_wall);
    return !in_the_way;
}

static bool keeps_support(const fs_placed_room *placed, size_t index)
{
    const foresim_room *room = placed->room;
    const size_t support = fs_support_of(room->object_boxes, index);
    return support == index || stays(placed, support, false);
}

static void add_contents(house_builder *builder, const fs_placed_room *placed, bool lived_in)
{
    const foresim_room *room = placed->room;
    const double unit = 1 / builder->contents.grid_step;
    for (size_t i = 0; i < room->contents.object_count; i++) {
        if (!stays(placed, i, false) || (lived_in && !keeps_support(placed, i)))
            continue;
        const size_t index = builder->contents.object_count++;
        const double *given = room->object_boxes + 6 * i;
        double *box = memcpy(builder->boxes + 6 * index, given, sizeof(double[6]));
        fs_room_to_house(placed, unit, &box[FS_X], &box[FS_Z]);
        for (size_t axis = FS_X; placed->turns % 2 && axis <= FS_Z; axis += 2)
            box[FS_AXES + axis] = given[FS_AXES + FS_Z - axis];
        builder->types[index] = room->object_types[i];
        builder->flags[index] = room->object_flags[i];
    }
    for (size_t i = 0; i < room->contents.wall_count; i++) {
        if (!stays(placed, i, true))
            continue;
        double *wall = memcpy(builder->walls + 4 * (size_t)builder->contents.wall_count++,
                              room->walls + 4 * i, sizeof(double[4]));
        fs_room_to_house(placed, unit, &wall[0], &wall[1]);
        fs_room_to_house(placed, unit, &wall[2], &wall[3]);
    }
}

static bool has_passage_at(const fs_placed_room *placed, const int32_t cell[2])
{
    bool found = false;
    for (const fs_rectangle *p = placed->passages; p < placed->passages + placed->passage_count;
         p++)
        found |= cell[0] >= p->low[0] && cell[0] <= p->high[0] && cell[1] >= p->low[1] &&
                 cell[1] <= p->high[1];
    return found;
}

/* A wall for each run of the side's cells that no passage crosses. */
static void add_side(house_builder *builder, const fs_placed_room *placed, size_t along,
                     int32_t position)
{
    const int32_t last = placed->walls.high[along];
    int32_t start = placed->walls.low[along];
    for (int32_t at = start; at <= last + 1; at++) {
        const int32_t cell[2] = {along ? position : at, along ? at : position};
        if (at <= last && !has_passage_at(placed, cell))
            continue;
        if (at - 1 > start) {
            double *wall = builder->walls + 4 * (size_t)builder->contents.wall_count++;
            wall[1 - along] = wall[3 - along] = position * builder->contents.grid_step;
            wall[along] = start * builder->contents.grid_step;
            wall[2 + along] = (at - 1) * builder->contents.grid_step;
        }
        start = at + 1;
    }
}

static foresim_status build(foresim_context *context, const fs_house_plan *plan,
                            const foresim_room_contents *like, uint64_t seed, fs_random *random,
                            foresim_room **house)
{
    char name[48];
    (void)snprintf(name, sizeof name, "house-%" PRIu64, seed);
    house_builder sizes = {.contents = *like};
    for (const fs_placed_room *placed = plan->rooms; placed < plan->rooms + plan->count; placed++) {
        const foresim_room_contents *own = &placed->room->contents;
        const size_t perimeter = (size_t)(placed->walls.high[0] - placed->walls.low[0] +
                                          placed->walls.high[1] - placed->walls.low[1]);
        sizes.most_cells += own->cell_count +
                            placed->passage_count * (2 * FS_DOOR_HALF_WIDTH + 1) * (perimeter + 1);
        sizes.most_objects += own->object_count + (plan->lived_in ? FS_MOST_CLUTTER : 0);
        sizes.most_walls += own->wall_count + FS_SIDES + placed->passage_count;
    }
    house_builder *builder = fs_object_create(context, &sizes, sizeof sizes, lay_out);
    if (!builder)
        return FORESIM_ERROR_MEMORY;
    builder->contents.struct_size = sizeof builder->contents;
    builder->contents.name = name;
    builder->contents.kind = FORESIM_ROOM_HOUSE;
    builder->contents.cell_count = builder->contents.object_count = builder->contents.wall_count =
        0;
    fs_household household = {
        .types = builder->types, .boxes = builder->boxes, .flags = builder->flags};
    for (const fs_placed_room *placed = plan->rooms; placed < plan->rooms + plan->count; placed++) {
        add_cells(builder, placed);
        add_contents(builder, placed, plan->lived_in);
        household.kinds[household.room_count] = placed->room->contents.kind;
        household.starts[++household.room_count] = builder->contents.object_count;
        for (size_t along = 0; along < 2; along++) {
            add_side(builder, placed, along, placed->walls.low[1 - along]);
            add_side(builder, placed, along, placed->walls.high[1 - along]);
        }
    }
    if (plan->lived_in)
        builder->contents.object_count = (uint32_t)fs_add_clutter(&household, random);
    const foresim_status status = foresim_room_create(context, &builder->contents, house);
    fs_object_release(builder);
    return status;
}

static size_t draw_wing_count(fs_random *random)
{
    return FEWEST_WINGS + fs_min(fs_random_below(random, FS_MOST_HOUSE_ROOMS - FEWEST_WINGS + 1),
                                 FS_MOST_HOUSE_ROOMS - FEWEST_WINGS);
}

static foresim_status join(foresim_context *context, foresim_room *const *rooms, size_t count,
                           bool lived_in, uint64_t seed, fs_random *random, foresim_room **house)
{
    fs_house_plan plan = {.lived_in = lived_in};
    for (size_t i = 0; i < count; i++)
        if (!fs_house_plan_add(&plan, rooms[i], random) && plan.count < FEWEST_WINGS)
            return FS_FAIL(FORESIM_ERROR_UNSOLVABLE, "no door could be made to room '%s'",
                           rooms[i]->contents.name);
    return build(context, &plan, &rooms[0]->contents, seed, random, house);
}

/* Of this kind if there is one, and not yet in the house if there is one. */
static foresim_room *draw_room(foresim_room *const *rooms, size_t room_count,
                               foresim_room *const *taken, size_t index, fs_random *random)
{
    foresim_room *chosen = NULL;
    size_t candidates = 0;
    int best = 0;
    for (size_t i = 0; i < room_count; i++) {
        bool is_new = true;
        for (size_t other = 0; other < index; other++)
            is_new &= taken[other] != rooms[i];
        const int merit = 2 * (rooms[i]->contents.kind == kinds[index]) + is_new;
        candidates = merit > best ? 0 : candidates;
        best = merit > best ? merit : best;
        if (merit == best && fs_random_below(random, ++candidates) == 0)
            chosen = rooms[i];
    }
    return chosen;
}

static foresim_status check_rooms(foresim_room *const *rooms, size_t count)
{
    FS_REQUIRE(rooms);
    FS_TRY(fs_check_range("room_count", (double)count, 1, INT32_MAX));
    for (size_t i = 0; i < count; i++) {
        if (!rooms[i])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rooms[%zu] is NULL", i);
        const foresim_room_contents *first = &rooms[0]->contents;
        const foresim_room_contents *own = &rooms[i]->contents;
        if (own->kind == FORESIM_ROOM_HOUSE)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "'%s' is a house already", own->name);
        if (own->split != first->split || own->grid_step != first->grid_step)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "'%s' and '%s' differ in their split or grid_step", first->name,
                           own->name);
    }
    return FORESIM_OK;
}

foresim_status foresim_room_assemble_house(foresim_context *context, foresim_room *const *rooms,
                                           size_t room_count, uint64_t seed, foresim_room **house)
{
    FS_REQUIRE(context);
    FS_REQUIRE(house);
    FS_TRY(check_rooms(rooms, room_count));
    fs_random random = fs_random_stream(seed, FORESIM_ROOM_HOUSE);
    foresim_room *taken[FS_MOST_HOUSE_ROOMS];
    const size_t count = draw_wing_count(&random);
    for (size_t i = 0; i < count; i++)
        taken[i] = draw_room(rooms, room_count, taken, i, &random);
    return join(context, taken, count, false, seed, &random, house);
}

static foresim_status generate_house(foresim_context *context, uint64_t seed, foresim_room **house)
{
    fs_random random = fs_random_stream(seed, FORESIM_ROOM_HOUSE);
    foresim_room *rooms[FS_MOST_HOUSE_ROOMS] = {NULL};
    const size_t count = draw_wing_count(&random);
    foresim_status status = FORESIM_OK;
    /* Hosts train on even seeds and test on odd ones, so rooms keep the parity of the house. */
    for (size_t i = 0; status == FORESIM_OK && i < count; i++)
        status = fs_generate_room(context, kinds[i], fs_random_bits(&random) << 1 | (seed & 1),
                                  true, &rooms[i]);
    if (status == FORESIM_OK)
        status = join(context, rooms, count, true, seed, &random, house);
    for (size_t i = 0; i < count; i++)
        foresim_room_destroy(rooms[i]);
    return status;
}

foresim_status foresim_room_generate(foresim_context *context, uint32_t kind, uint64_t seed,
                                     foresim_room **room)
{
    FS_TRY(fs_check_range("kind", kind, FORESIM_ROOM_KITCHEN, FORESIM_ROOM_HOUSE));
    return kind == FORESIM_ROOM_HOUSE ? generate_house(context, seed, room)
                                      : fs_generate_room(context, kind, seed, false, room);
}
