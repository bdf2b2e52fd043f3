/* Godot's C interface, and its values as C sees them in a single-precision build. */
#ifndef GD_ENGINE_H
#define GD_ENGINE_H

#include <gdextension_interface.h>
#include <stdbool.h>

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
#define GD_COUNT(array) (sizeof(array) / sizeof(array)[0])

typedef GDExtensionVariantType gd_type;

typedef struct gd_vector2 {
    float x, y;
} gd_vector2;

typedef struct gd_vector2i {
    int32_t x, y;
} gd_vector2i;

typedef struct gd_rect2i {
    int32_t x, y, width, height;
} gd_rect2i;

/* A Variant. All zeros is null. One that holds text, an array or an object must be destroyed. */
typedef struct gd_variant {
    uint64_t opaque[3];
} gd_variant;

/* A String or a StringName. */
typedef struct gd_text {
    void *opaque;
} gd_text;

/* The elements of a packed array, lent by Godot. */
typedef struct gd_span {
    const void *data;
    size_t count;
} gd_span;

/* clang-format off */
#define GD_FUNCTIONS(X) \
    X(ClassdbConstructObject2, classdb_construct_object2) \
    X(ClassdbGetMethodBind, classdb_get_method_bind) \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5) \
    X(ClassdbRegisterExtensionClassIntegerConstant, classdb_register_extension_class_integer_constant) \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class) \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor) \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter) \
    X(ObjectGetInstanceBinding, object_get_instance_binding) \
    X(ObjectGetInstanceFromId, object_get_instance_from_id) \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall) \
    X(ObjectSetInstance, object_set_instance) \
    X(ObjectSetInstanceBinding, object_set_instance_binding) \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index) \
    X(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const) \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index) \
    X(PackedFloat32ArrayOperatorIndexConst, packed_float32_array_operator_index_const) \
    X(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index) \
    X(PackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index) \
    X(PackedVector2ArrayOperatorIndexConst, packed_vector2_array_operator_index_const) \
    X(PrintError, print_error) \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars) \
    X(VariantCall, variant_call) \
    X(VariantCanConvertStrict, variant_can_convert_strict) \
    X(VariantConstruct, variant_construct) \
    X(VariantDestroy, variant_destroy) \
    X(VariantGetObjectInstanceId, variant_get_object_instance_id) \
    X(VariantGetPtrBuiltinMethod, variant_get_ptr_builtin_method) \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor) \
    X(VariantGetType, variant_get_type) \
    X(VariantNewCopy, variant_new_copy)
/* clang-format on */

typedef struct gd_engine {
    GDExtensionClassLibraryPtr library;
#define GD_DECLARE(type, name) GDExtensionInterface##type name;
    GD_FUNCTIONS(GD_DECLARE)
#undef GD_DECLARE
} gd_engine;

extern gd_engine godot;

/* Fills `godot`. False if this version of Godot lacks a function. */
bool gd_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

gd_text gd_name(const char *text);
void gd_name_destroy(gd_text *name);

/* A variant with a copy of `value`, which is of `type`. */
gd_variant gd_wrap(gd_type type, const void *value);
gd_variant gd_wrap_name(const char *text);

/* `value` as another type, or the type's own default if `value` is NULL or does not convert. */
gd_variant gd_convert(gd_type type, const gd_variant *value);

/* Where a variant keeps its value, which must be of `type`. */
void *gd_contents(gd_type type, const gd_variant *variant);

/* The bytes in a number, vector or rectangle; 0 for other types. */
size_t gd_plain_size(gd_type type);

/* Call a method with one argument, or with none for NULL. A call that fails gives null. */
gd_variant gd_call(const gd_variant *object, const char *method, const gd_variant *argument);

/* The same for a method that gives a number, vector or rectangle. A call that fails gives zeros. */
void gd_ask(const gd_variant *object, const char *method, const gd_variant *argument, gd_type type,
            void *answer);

/* Read a packed array of bytes, floats or vectors. */
gd_span gd_array_read(gd_type type, const void *array);

/* Resize a packed array and return its elements; NULL if it has none or memory ran out. */
void *gd_array_resize(gd_type type, void *array, size_t count);

#endif
