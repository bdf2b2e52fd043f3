/* Which generated worlds a run trains in, and which are held out for testing. */
#include <foresim/recipe.h>

enum {
    SINGLE_ROOM_KINDS = FORESIM_ROOM_HOUSE
};

uint64_t foresim_world_seed(uint64_t seed, uint64_t index, uint32_t held_out)
{
    return held_out ? 2 * index + 1 : foresim_seed(seed, index) << 1;
}

foresim_status foresim_room_generate_nth(foresim_context *context, uint64_t seed, uint64_t index,
                                         uint32_t held_out, foresim_room **room)
{
    return foresim_room_generate(context, (uint32_t)(index % SINGLE_ROOM_KINDS),
                                 foresim_world_seed(seed, index, held_out), room);
}
