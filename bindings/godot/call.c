#include "class.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 512
};

/* ---- Errors ---- */

const char gd_error_enum[] = "Error";

void gd_set_error(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    foresim_set_last_error(message);
}

foresim_status gd_check_range(const char *name, double value, double least, double most)
{
    if (value >= least && value <= most)
        return FORESIM_OK;
    return GD_FAIL(ARGUMENT, "%s is %.15g, but must be from %.15g to %.15g", name, value, least,
                   most);
}

foresim_status gd_check_model(gd_span buffer)
{
    return buffer.count ? FORESIM_OK : GD_FAIL(FORMAT, "the buffer is empty; is the file missing?");
}

static int64_t godot_error(foresim_status status)
{
    enum {
        OK = 0,
        FAILED = 1,
        ERR_UNAVAILABLE = 2,
        ERR_UNCONFIGURED = 3,
        ERR_OUT_OF_MEMORY = 6,
        ERR_INVALID_DATA = 30,
        ERR_INVALID_PARAMETER = 31
    };
    switch (status) {
    case FORESIM_ERROR_ARGUMENT:
        return ERR_INVALID_PARAMETER;
    case FORESIM_ERROR_MEMORY:
        return ERR_OUT_OF_MEMORY;
    case FORESIM_ERROR_FORMAT:
        return ERR_INVALID_DATA;
    case FORESIM_ERROR_STATE:
        return ERR_UNCONFIGURED;
    case FORESIM_ERROR_UNSUPPORTED:
        return ERR_UNAVAILABLE;
    default:
        return status < 0 ? FAILED : OK;
    }
}

static void log_error(const gd_instance *self, const gd_method *method)
{
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s.%s(): %s.", self->class->name, method->name,
                   foresim_last_error());
    godot.print_error(message, method->name, __FILE__, __LINE__, false);
}

/* ---- Arguments ---- */

size_t gd_parameter_count(const gd_method *method)
{
    size_t count = 0;
    while (count < GD_MOST_PARAMETERS && method->parameters[count].name)
        count++;
    return count;
}

size_t gd_required_count(const gd_method *method)
{
    size_t count = gd_parameter_count(method);
    while (count > 0 && method->parameters[count - 1].is_optional)
        count--;
    return count;
}

gd_variant gd_default_of(const gd_parameter *parameter)
{
    gd_variant number = gd_wrap(GD_TYPE(FLOAT), &parameter->fallback);
    return gd_convert(parameter->type, &number);
}

/* An object of ours, and the variant that it came in. */
typedef struct partner {
    gd_instance *instance;
    const gd_variant *reference;
} partner;

static foresim_status read_object(const gd_parameter *parameter, const gd_variant *variant,
                                  gd_value *value, partner *given)
{
    void *object = godot.object_get_instance_from_id(godot.variant_get_object_instance_id(variant));
    if (!object)
        return GD_FAIL(ARGUMENT, "%s is null, or has been freed", parameter->name);

    bool has_class;
    gd_variant class_name = gd_wrap_name(parameter->class_name);
    gd_ask(variant, "is_class", &class_name, GD_TYPE(BOOL), &has_class);
    godot.variant_destroy(&class_name);
    if (!has_class)
        return GD_FAIL(ARGUMENT, "%s must be of class %s", parameter->name, parameter->class_name);

    gd_instance *instance = godot.object_get_instance_binding(object, godot.library, NULL);
    if (instance) {
        *given = (partner){instance, variant};
        value->instance = instance;
    } else {
        value->object = variant;
    }
    return FORESIM_OK;
}

static bool are_finite(const gd_vector2 *positions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(positions[i].x) || !isfinite(positions[i].y))
            return false;
    return true;
}

static bool is_finite(gd_type type, const gd_value *value)
{
    switch (type) {
    case GD_TYPE(FLOAT):
        return isfinite(value->real);
    case GD_TYPE(VECTOR2):
        return are_finite(&value->position, 1);
    case GD_TYPE(PACKED_VECTOR2_ARRAY):
        return are_finite(value->array.data, value->array.count);
    default:
        return true;
    }
}

static foresim_status read_argument(const gd_parameter *parameter, const void *argument,
                                    gd_value *value, partner *given)
{
    gd_type type = parameter->type;
    if (type == GD_TYPE(OBJECT))
        return read_object(parameter, argument, value, given);
    if (gd_plain_size(type) == 0)
        value->array = gd_array_read(type, argument);
    else
        memcpy(value, argument, gd_plain_size(type));
    if (!is_finite(type, value))
        return GD_FAIL(ARGUMENT, "NAN or INF in %s", parameter->name);
    return FORESIM_OK;
}

/* ---- Running a body ---- */

void *gd_return_array(gd_call_frame *call, size_t count)
{
    return gd_array_resize(call->out_type, call->out_array, count);
}

/* Two threads in one object would corrupt it, so the second is refused. */
static foresim_status enter(gd_instance *instance)
{
    if (instance && atomic_exchange(&instance->is_in_call, true))
        return GD_FAIL(STATE, "the %s is in use by another thread", instance->class->name);
    return FORESIM_OK;
}

static void leave(gd_instance *instance)
{
    if (instance)
        atomic_store(&instance->is_in_call, false);
}

static foresim_status run_body(const gd_method *method, gd_call_frame *call, partner given)
{
    gd_instance *self = call->self;
    if (!method->sets_up)
        GD_TRY(self->class->check_set_up(self));
    gd_instance *other = given.instance ? given.instance : self->partner;
    GD_TRY(enter(other));
    foresim_status status = method->body(call);
    leave(other);

    if (status >= 0 && given.instance) {
        gd_variant former = self->partner_reference;
        godot.variant_new_copy(&self->partner_reference, given.reference);
        self->partner = given.instance;
        godot.variant_destroy(&former);
    }
    return status;
}

static foresim_status run(const gd_method *method, gd_call_frame *call,
                          const void *const *arguments)
{
    partner given = {NULL, NULL};
    for (size_t i = 0; i < gd_parameter_count(method); i++)
        GD_TRY(read_argument(&method->parameters[i], arguments[i], &call->in[i], &given));

    GD_TRY(enter(call->self));
    foresim_status status = run_body(method, call, given);
    leave(call->self);
    return status;
}

void gd_call_typed(void *method, void *self, const void *const *arguments, void *result)
{
    const gd_parameter *returns = &((const gd_method *)method)->result;
    size_t size = gd_plain_size(returns->type);
    gd_call_frame call = {.self = self, .out_type = returns->type, .out_array = result};

    foresim_status status = run(method, &call, arguments);
    if (status < 0) {
        log_error(self, method);
        if (size == 0)
            gd_return_array(&call, 0);
        memset(&call.out, 0, sizeof call.out);
    }
    if (returns->class_name == gd_error_enum)
        call.out.integer = godot_error(status);
    memcpy(result, &call.out, size);
}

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
