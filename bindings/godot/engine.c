#include "engine.h"

#include <string.h>

gd_engine godot;

/* Godot finds a method by its name and a hash of its signature. All packed arrays share these. */
static const GDExtensionInt size_hash = 3173160232, resize_hash = 848867239;

static struct {
    GDExtensionPtrBuiltInMethod size, resize;
} arrays[GD_TYPE(VARIANT_MAX)];

static void find_array_methods(void)
{
    gd_text size = gd_name("size");
    gd_text resize = gd_name("resize");
    for (gd_type type = GD_TYPE(PACKED_BYTE_ARRAY); type <= GD_TYPE(PACKED_VECTOR2_ARRAY); type++) {
        arrays[type].size = godot.variant_get_ptr_builtin_method(type, &size, size_hash);
        arrays[type].resize = godot.variant_get_ptr_builtin_method(type, &resize, resize_hash);
    }
    gd_name_destroy(&size);
    gd_name_destroy(&resize);
}

bool gd_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    godot.library = library;
#define GD_FIND(type, name)                                                                        \
    godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                          \
    if (!godot.name)                                                                               \
        return false;
    GD_FUNCTIONS(GD_FIND)
#undef GD_FIND
    find_array_methods();
    return true;
}

gd_text gd_name(const char *text)
{
    gd_text name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void gd_name_destroy(gd_text *name)
{
    godot.variant_get_ptr_destructor(GD_TYPE(STRING_NAME))(name);
}

gd_variant gd_wrap(gd_type type, const void *value)
{
    gd_variant variant;
    godot.get_variant_from_type_constructor(type)(&variant, (void *)value);
    return variant;
}

gd_variant gd_wrap_name(const char *text)
{
    gd_text name = gd_name(text);
    gd_variant variant = gd_wrap(GD_TYPE(STRING_NAME), &name);
    gd_name_destroy(&name);
    return variant;
}

gd_variant gd_convert(gd_type type, const gd_variant *value)
{
    gd_variant converted;
    GDExtensionCallError error;
    const void *arguments[] = {value};
    bool converts = value && godot.variant_can_convert_strict(godot.variant_get_type(value), type);
    godot.variant_construct(type, &converted, arguments, converts ? 1 : 0, &error);
    return converted;
}

void *gd_contents(gd_type type, const gd_variant *variant)
{
    return godot.variant_get_ptr_internal_getter(type)((void *)variant);
}

size_t gd_plain_size(gd_type type)
{
    static const size_t sizes[GD_TYPE(VARIANT_MAX)] = {
        [GD_TYPE(BOOL)] = sizeof(bool),
        [GD_TYPE(INT)] = sizeof(int64_t),
        [GD_TYPE(FLOAT)] = sizeof(double),
        [GD_TYPE(VECTOR2)] = sizeof(gd_vector2),
        [GD_TYPE(VECTOR2I)] = sizeof(gd_vector2i),
        [GD_TYPE(RECT2I)] = sizeof(gd_rect2i),
    };
    return sizes[type];
}

gd_variant gd_call(const gd_variant *object, const char *method, const gd_variant *argument)
{
    gd_variant result;
    GDExtensionCallError error;
    const void *arguments[] = {argument};
    gd_text name = gd_name(method);
    godot.variant_call((void *)object, &name, arguments, argument ? 1 : 0, &result, &error);
    gd_name_destroy(&name);
    return result;
}

void gd_ask(const gd_variant *object, const char *method, const gd_variant *argument, gd_type type,
            void *answer)
{
    gd_variant result = gd_call(object, method, argument);
    gd_variant converted = gd_convert(type, &result);
    memcpy(answer, gd_contents(type, &converted), gd_plain_size(type));
    godot.variant_destroy(&result);
}

gd_span gd_array_read(gd_type type, const void *array)
{
    int64_t count = 0;
    arrays[type].size((void *)array, NULL, &count, 0);
    gd_span span = {NULL, (size_t)count};
    if (count == 0)
        return span;
    if (type == GD_TYPE(PACKED_BYTE_ARRAY))
        span.data = godot.packed_byte_array_operator_index_const(array, 0);
    else if (type == GD_TYPE(PACKED_FLOAT32_ARRAY))
        span.data = godot.packed_float32_array_operator_index_const(array, 0);
    else
        span.data = godot.packed_vector2_array_operator_index_const(array, 0);
    return span;
}

void *gd_array_resize(gd_type type, void *array, size_t count)
{
    int64_t size = (int64_t)count;
    int64_t error = 0;
    const void *arguments[] = {&size};
    arrays[type].resize(array, arguments, &error, 1);
    if (error || count == 0)
        return NULL;
    switch (type) {
    case GD_TYPE(PACKED_BYTE_ARRAY):
        return godot.packed_byte_array_operator_index(array, 0);
    case GD_TYPE(PACKED_INT32_ARRAY):
        return godot.packed_int32_array_operator_index(array, 0);
    case GD_TYPE(PACKED_FLOAT32_ARRAY):
        return godot.packed_float32_array_operator_index(array, 0);
    default:
        return godot.packed_vector2_array_operator_index(array, 0);
    }
}
