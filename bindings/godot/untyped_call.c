/* A call whose arguments are variants is checked, and converted to a typed one. */
#include "class.h"

/* Godot itself reports what this finds, at the script's line. */
static GDExtensionCallError check_types(const gd_method *method, const void *const *variants,
                                        size_t count)
{
    size_t most = gd_parameter_count(method);
    size_t least = gd_required_count(method);
    if (count > most)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, (int32_t)most};
    if (count < least)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, (int32_t)least};
    for (size_t i = 0; i < count; i++) {
        gd_type type = method->parameters[i].type;
        if (!godot.variant_can_convert_strict(godot.variant_get_type(variants[i]), type))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                          (int32_t)type};
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

void gd_call_untyped(void *method, void *self, const void *const *variants, GDExtensionInt count,
                     void *result, GDExtensionCallError *error)
{
    const gd_method *called = method;
    *error = check_types(called, variants, (size_t)count);
    if (error->error != GDEXTENSION_CALL_OK)
        return;

    gd_variant converted[GD_MOST_PARAMETERS];
    const void *arguments[GD_MOST_PARAMETERS] = {NULL};
    size_t parameter_count = gd_parameter_count(called);
    for (size_t i = 0; i < parameter_count; i++) {
        const gd_parameter *parameter = &called->parameters[i];
        gd_type type = parameter->type;
        converted[i] = i < (size_t)count ? gd_convert(type, variants[i]) : gd_default_of(parameter);
        arguments[i] = type == GD_TYPE(OBJECT) ? &converted[i] : gd_contents(type, &converted[i]);
    }
    *(gd_variant *)result = gd_convert(called->result.type, NULL);
    gd_call_typed(method, self, arguments, gd_contents(called->result.type, result));
    for (size_t i = 0; i < parameter_count; i++)
        godot.variant_destroy(&converted[i]);
}
