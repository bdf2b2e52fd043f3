/*
 * A class for GDScript is a table of methods, each with a plain C function as its body.
 * register.c shows the table to Godot. call.c checks each call, runs its body and logs its error.
 */
#ifndef GD_CLASS_H
#define GD_CLASS_H

#include "errors.h"

#include <stdatomic.h>

enum {
    GD_MOST_PARAMETERS = 4
};

/* The start of every class's own struct, all of which begins as zeros. */
typedef struct gd_instance {
    const struct gd_class *class;
    atomic_bool is_in_call;

    /* The object of ours that was last given to a method. Later calls may use it too. */
    struct gd_instance *partner;
    gd_variant partner_reference;
} gd_instance;

/* An argument or a result. Its parameter's type says which member holds it. */
typedef union gd_value {
    bool flag;
    int64_t integer;
    double real;
    gd_vector2 position;
    gd_vector2i cell;
    gd_rect2i region;
    gd_span array;
    const gd_variant *object; /* One of Godot's. */
    void *instance;           /* One of ours. */
} gd_value;

/* What a body gets. Arguments have their declared types. Numbers and positions are finite. */
typedef struct gd_call_frame {
    void *self;
    gd_value in[GD_MOST_PARAMETERS];
    gd_value out;

    gd_type out_type; /* These two are for gd_return_array. */
    void *out_array;
} gd_call_frame;

typedef struct gd_parameter {
    const char *name;
    gd_type type;
    const char *class_name; /* Of an object, or of an integer's enum. */
    bool is_optional;
    double fallback; /* The default of an optional number. That of an array is empty. */
} gd_parameter;

typedef struct gd_method {
    const char *name;
    foresim_status (*body)(gd_call_frame *call);
    bool sets_up; /* It may be called before the class's `check_set_up` passes. */
    gd_parameter result;
    gd_parameter parameters[GD_MOST_PARAMETERS];
} gd_method;

extern const char gd_error_enum[];

/* clang-format off */
/* A row of a table begins with one of these. The first two return their status as an Error. */
#define GD_SET_UP(body) #body, body, true, {.type = GD_TYPE(INT), .class_name = gd_error_enum}
#define GD_ACTION(body) GD_ENUM_METHOD(body, gd_error_enum)
#define GD_ENUM_METHOD(body, name) #body, body, false, {.type = GD_TYPE(INT), .class_name = (name)}
#define GD_METHOD(body, result) #body, body, false, {.type = GD_TYPE(result)}

/* Its parameters follow. */
#define GD_ARGUMENT(name, type) {(name), GD_TYPE(type), NULL, false, 0}
#define GD_OPTIONAL(name, type, fallback) {(name), GD_TYPE(type), NULL, true, (fallback)}
#define GD_OBJECT(name, class_name) {(name), GD_TYPE(OBJECT), (class_name), false, 0}
#define GD_NO_ARGUMENTS {{0}}
/* clang-format on */

typedef struct gd_constant {
    const char *enum_name, *name;
    int64_t value;
} gd_constant;

typedef struct gd_class {
    const char *name;
    size_t size;
    foresim_status (*check_set_up)(const void *self);
    void (*release)(void *self);
    const gd_method *methods;
    size_t method_count;
    const gd_constant *constants;
    size_t constant_count;
} gd_class;

/* ---- For the bodies ---- */

extern foresim_context *gd_context;

/* Make the result an array of `count` elements, and return them; NULL if memory ran out. */
void *gd_return_array(gd_call_frame *call, size_t count);

/* ---- For Godot ---- */

void gd_register(const gd_class *class);
void gd_unregister(const gd_class *class);

size_t gd_parameter_count(const gd_method *method);
size_t gd_required_count(const gd_method *method);
gd_variant gd_default_of(const gd_parameter *parameter);

/* A call from typed GDScript, whose compiler has checked the types. */
void gd_call_typed(void *method, void *self, const void *const *arguments, void *result);

/* Any other call. */
void gd_call_untyped(void *method, void *self, const void *const *variants, GDExtensionInt count,
                     void *result, GDExtensionCallError *error);

#endif
