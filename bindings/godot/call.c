#include "class.h"

#include <math.h>
#include <string.h>

const char gd_error_enum[] = "Error";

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
        return GD_FAIL(BUSY, "the %s is in use by another thread", instance->class->name);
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
    const gd_method *called = method;
    const gd_parameter *returns = &called->result;
    size_t size = gd_plain_size(returns->type);
    gd_call_frame call = {.self = self, .out_type = returns->type, .out_array = result};

    foresim_status status = run(called, &call, arguments);
    if (status < 0) {
        gd_log_error(((const gd_instance *)self)->class->name, called->name);
        if (size == 0)
            gd_return_array(&call, 0);
        memset(&call.out, 0, sizeof call.out);
    }
    if (returns->class_name == gd_error_enum)
        call.out.integer = gd_error_code(status);
    memcpy(result, &call.out, size);
}
