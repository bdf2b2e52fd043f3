#include "class.h"

#include <stdlib.h>

/* Godot's own numbers, which its C header leaves out. */
enum {
    PROPERTY_USAGE_DEFAULT = 6,
    PROPERTY_USAGE_CLASS_IS_ENUM = 1 << 16,
    NOTIFICATION_POSTINITIALIZE = 0
};
static const GDExtensionInt notification_hash = 4023243586;

static const char parent_class[] = "RefCounted";

/* ---- Objects ---- */

static void notify(GDExtensionObjectPtr object, int64_t what)
{
    gd_text class = gd_name("Object");
    gd_text method = gd_name("notification");
    bool is_reversed = false;
    const void *arguments[] = {&what, &is_reversed};
    godot.object_method_bind_ptrcall(
        godot.classdb_get_method_bind(&class, &method, notification_hash), object, arguments, NULL);
    gd_name_destroy(&class);
    gd_name_destroy(&method);
}

static GDExtensionObjectPtr create_instance(void *table, GDExtensionBool must_notify)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks;
    const gd_class *class = table;
    gd_instance *instance = calloc(1, class->size);
    if (!instance)
        return NULL;
    instance->class = class;

    gd_text name = gd_name(class->name);
    gd_text parent = gd_name(parent_class);
    GDExtensionObjectPtr object = godot.classdb_construct_object2(&parent);
    godot.object_set_instance(object, &name, instance);
    godot.object_set_instance_binding(object, godot.library, instance, &no_callbacks);
    gd_name_destroy(&name);
    gd_name_destroy(&parent);
    if (must_notify)
        notify(object, NOTIFICATION_POSTINITIALIZE);
    return object;
}

static void free_instance(void *table, void *self)
{
    gd_instance *instance = self;
    ((const gd_class *)table)->release(instance);
    godot.variant_destroy(&instance->partner_reference);
    free(instance);
}

/* ---- Methods ---- */

/* What a GDExtensionPropertyInfo points to. The hint stays empty. */
typedef struct parameter_texts {
    gd_text name, class_name, hint;
} parameter_texts;

static GDExtensionPropertyInfo describe(const gd_parameter *parameter, parameter_texts *texts)
{
    *texts = (parameter_texts){.name = gd_name(parameter->name ? parameter->name : ""),
                               .class_name =
                                   gd_name(parameter->class_name ? parameter->class_name : "")};
    bool is_enum = parameter->type == GD_TYPE(INT) && parameter->class_name;
    return (GDExtensionPropertyInfo){
        .type = parameter->type,
        .name = &texts->name,
        .class_name = &texts->class_name,
        .hint_string = &texts->hint,
        .usage = PROPERTY_USAGE_DEFAULT | (is_enum ? PROPERTY_USAGE_CLASS_IS_ENUM : 0),
    };
}

/*
 * A typed call passes an object as a bare pointer, even after it has been freed. Godot makes no
 * typed call to a variadic method, so one that takes an object is declared as such.
 */
static uint32_t flags_of(const gd_method *method)
{
    for (size_t i = 0; i < gd_parameter_count(method); i++)
        if (method->parameters[i].type == GD_TYPE(OBJECT))
            return GDEXTENSION_METHOD_FLAGS_DEFAULT | GDEXTENSION_METHOD_FLAG_VARARG;
    return GDEXTENSION_METHOD_FLAGS_DEFAULT;
}

static void register_method(const gd_text *class_name, const gd_method *method)
{
    size_t count = gd_parameter_count(method);
    size_t required = gd_required_count(method);
    parameter_texts texts[GD_MOST_PARAMETERS + 1]; /* The result's come last. */
    GDExtensionPropertyInfo described[GD_MOST_PARAMETERS + 1];
    GDExtensionClassMethodArgumentMetadata no_metadata[GD_MOST_PARAMETERS] = {0};
    gd_variant defaults[GD_MOST_PARAMETERS];
    void *default_pointers[GD_MOST_PARAMETERS];

    for (size_t i = 0; i <= count; i++)
        described[i] = describe(i < count ? &method->parameters[i] : &method->result, &texts[i]);
    for (size_t i = required; i < count; i++) {
        defaults[i] = gd_default_of(&method->parameters[i]);
        default_pointers[i - required] = &defaults[i];
    }
    gd_text name = gd_name(method->name);
    GDExtensionClassMethodInfo info = {
        .name = &name,
        .method_userdata = (void *)method,
        .call_func = gd_call_untyped,
        .ptrcall_func = gd_call_typed,
        .method_flags = flags_of(method),
        .has_return_value = true,
        .return_value_info = &described[count],
        .argument_count = (uint32_t)count,
        .arguments_info = described,
        .arguments_metadata = no_metadata,
        .default_argument_count = (uint32_t)(count - required),
        .default_arguments = default_pointers,
    };
    godot.classdb_register_extension_class_method(godot.library, class_name, &info);

    gd_name_destroy(&name);
    for (size_t i = required; i < count; i++)
        godot.variant_destroy(&defaults[i]);
    for (size_t i = 0; i <= count; i++) {
        gd_name_destroy(&texts[i].name);
        gd_name_destroy(&texts[i].class_name);
    }
}

/* ---- Classes ---- */

static void register_constant(const gd_text *class_name, const gd_constant *constant)
{
    gd_text enum_name = gd_name(constant->enum_name);
    gd_text name = gd_name(constant->name);
    godot.classdb_register_extension_class_integer_constant(godot.library, class_name, &enum_name,
                                                            &name, constant->value, false);
    gd_name_destroy(&enum_name);
    gd_name_destroy(&name);
}

void gd_register(const gd_class *class)
{
    gd_text name = gd_name(class->name);
    gd_text parent = gd_name(parent_class);
    GDExtensionClassCreationInfo5 info = {
        .is_exposed = true,
        .create_instance_func = create_instance,
        .free_instance_func = free_instance,
        .class_userdata = (void *)class,
    };
    godot.classdb_register_extension_class5(godot.library, &name, &parent, &info);
    for (size_t i = 0; i < class->constant_count; i++)
        register_constant(&name, &class->constants[i]);
    for (size_t i = 0; i < class->method_count; i++)
        register_method(&name, &class->methods[i]);
    gd_name_destroy(&name);
    gd_name_destroy(&parent);
}

void gd_unregister(const gd_class *class)
{
    gd_text name = gd_name(class->name);
    godot.classdb_unregister_extension_class(godot.library, &name);
    gd_name_destroy(&name);
}
