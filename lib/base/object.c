#include "base/object.h"

#include "base/invariant.h"

#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define FS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FS_ADDRESS_SANITIZER
#endif
#endif

#ifdef FS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

enum {
    CACHE_LINE = 64
};

void *fs_arena_take(fs_arena *arena, size_t count, size_t size)
{
    const size_t bytes = fs_size_multiply(count, size);
    size_t taken = fs_round_up(bytes, CACHE_LINE);
    unsigned char *array = arena->memory ? arena->memory + arena->used : NULL;
#ifdef FS_ADDRESS_SANITIZER
    /* Without a poisoned gap, an overrun into the next array would go unseen. */
    taken = fs_size_add(taken, CACHE_LINE);
    if (array)
        __asan_poison_memory_region(array + bytes, taken - bytes);
#endif
    arena->used = fs_size_add(arena->used, taken);
    return array;
}

void fs_arena_forget(const void *memory, size_t size)
{
#ifdef FS_ADDRESS_SANITIZER
    __asan_unpoison_memory_region(memory, size);
#else
    (void)memory, (void)size;
#endif
}

void *fs_object_create(foresim_context *context, const void *draft, size_t size, fs_layout layout)
{
    fs_object *object = fs_allocate(context, size);
    if (!object)
        return NULL;
    memcpy(object, draft, size);

    fs_arena arena = {0};
    layout(object, &arena);
    unsigned char *block = fs_allocate(context, fs_size_add(arena.used, CACHE_LINE));
    if (!block) {
        fs_release(context, object);
        return NULL;
    }
    const size_t measured = arena.used;
    arena = (fs_arena){.memory = block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE)};
    layout(object, &arena);
    FS_ASSERT(arena.used == measured); /* Both runs of the layout took the same arrays. */

    atomic_init(&object->references, 1);
    atomic_fetch_add(&context->references, 1);
    object->context = context;
    object->block = block;
    if (object->held)
        fs_object_retain(object->held);
    return object;
}

void *fs_object_retain(void *handle)
{
    FS_ASSERT(atomic_load(&((fs_object *)handle)->references) > 0);
    atomic_fetch_add(&((fs_object *)handle)->references, 1);
    return handle;
}

void fs_object_release(void *handle)
{
    fs_object *object = handle;
    while (object && atomic_fetch_sub(&object->references, 1) == 1) {
        foresim_context *context = object->context;
        fs_object *held = object->held;
        if (object->finish)
            object->finish(object);
        fs_release(context, object->block);
        fs_release(context, object);
        foresim_context_destroy(context);
        object = held;
    }
}
