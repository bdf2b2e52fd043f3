#include "mapper/continuous/predictor.h"

#include "base/status.h"
#include "mapper/places.h"

#define KIND "predictor"
#define CLASSES_KEY "classes"

#define FIRST_RANGE 2.5 /* Metres. */

enum {
    MOST_CLASSES = 1024,
    WEIGHT_SETS = 12,
    WEIGHTS_STREAM = 1
};

foresim_status foresim_predictor_config_init(foresim_predictor_config *config, size_t size)
{
    const foresim_predictor_config defaults = {0};
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_predictor *predictor = handle;
    fs_class_names_lay_out(&predictor->names, arena);
    FS_TAKE(arena, predictor->joined_names, predictor->names.count, FS_NAME_SIZE);
    FS_TAKE(arena, predictor->weights, predictor->tensors.length, 1);
}

static foresim_status check_names(const char *const *names, size_t count)
{
    FS_TRY(fs_class_names_check(names, count));
    for (size_t i = 0; i < count; i++) {
        const int32_t twin = fs_class_names_find(names, i, names[i]);
        if (twin >= 0)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the classes '%s' and '%s' have the same name",
                           names[twin], names[i]);
    }
    return FORESIM_OK;
}

/* A predictor whose names and weights are still to be filled in; or NULL. */
static foresim_predictor *create_blank(foresim_context *context, size_t classes)
{
    foresim_predictor draft = {.names.count = classes};
    draft.head = fs_spatial_head_declare(&draft.tensors, FS_PLACE_FEATURES,
                                         fs_place_size(classes) - FS_PLACE_FEATURES, classes + 1,
                                         WEIGHT_SETS);
    draft.log_ranges =
        fs_tensors_add(&draft.tensors, "detector", ".log_ranges", (size_t[4]){classes + 1})->offset;
    return fs_object_create(context, &draft, sizeof draft, lay_out);
}

foresim_status foresim_predictor_create(foresim_context *context,
                                        const foresim_predictor_config *config,
                                        foresim_predictor **predictor)
{
    FS_REQUIRE(context);
    FS_REQUIRE(config);
    FS_REQUIRE(predictor);
    foresim_predictor_config c = {0};
    FS_TRY(fs_struct_read("config", &c, sizeof c, config));
    FS_REQUIRE_FIELD(&c, class_count, 1, MOST_CLASSES);
    FS_TRY(check_names(c.class_names, c.class_count));

    foresim_predictor *created = create_blank(context, c.class_count);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    created->seed = c.seed;
    fs_class_names_copy(&created->names, c.class_names);
    fs_class_names_join(&created->names, created->joined_names);
    fs_random random = fs_random_stream(c.seed, WEIGHTS_STREAM);
    fs_spatial_head_randomise(&created->head, created->weights, &random);
    for (size_t target = 0; target < created->head.targets; target++)
        created->weights[created->log_ranges + target] = (real)log(FIRST_RANGE);
    *predictor = created;
    return FORESIM_OK;
}

void foresim_predictor_destroy(foresim_predictor *predictor)
{
    fs_object_release(predictor);
}

foresim_status foresim_predictor_get_config(const foresim_predictor *predictor,
                                            foresim_predictor_config *config, size_t size)
{
    FS_REQUIRE(predictor);
    const foresim_predictor_config own = {.class_count = (uint32_t)predictor->names.count,
                                          .class_names = predictor->names.list,
                                          .seed = predictor->seed};
    return fs_struct_write("config", config, size, &own, sizeof own);
}

size_t foresim_predictor_weight_count(const foresim_predictor *predictor)
{
    return predictor ? predictor->tensors.length : 0;
}

foresim_status foresim_predictor_get_weights(const foresim_predictor *predictor, float *weights,
                                             size_t length)
{
    FS_REQUIRE(predictor);
    FS_REQUIRE_BUFFER(weights, length, predictor->tensors.length);
    fs_to_floats(weights, predictor->weights, length);
    return FORESIM_OK;
}

foresim_status foresim_predictor_set_weights(foresim_predictor *predictor, const float *weights,
                                             size_t length)
{
    FS_REQUIRE(predictor);
    FS_REQUIRE_BUFFER(weights, length, predictor->tensors.length);
    FS_TRY(fs_check_finite("weights", weights, length));
    fs_from_floats(predictor->weights, weights, length);
    return FORESIM_OK;
}

fs_model fs_predictor_model(const foresim_predictor *predictor)
{
    fs_model model = {.kind = KIND};
    fs_model_add_number(&model, "class_count", predictor->names.count);
    fs_model_add_text(&model, CLASSES_KEY, predictor->joined_names);
    fs_model_add_tensors(&model, &predictor->tensors, predictor->weights);
    return model;
}

foresim_status foresim_predictor_save(const foresim_predictor *predictor, void *bytes,
                                      size_t capacity, size_t *size)
{
    FS_REQUIRE(predictor);
    const fs_model model = fs_predictor_model(predictor);
    return fs_model_save(&model, bytes, capacity, size);
}

foresim_status foresim_predictor_save_file(const foresim_predictor *predictor, const char *path)
{
    FS_REQUIRE(predictor);
    const fs_model model = fs_predictor_model(predictor);
    return fs_model_save_file(&model, path);
}

static foresim_status fill(foresim_predictor *predictor, const foresim_archive *archive)
{
    const fs_class_names *names = &predictor->names;
    const char *text;
    FS_TRY(fs_model_read_text(archive, CLASSES_KEY, &text));
    bool fits = true;
    for (size_t i = 0; i < names->count; i++) {
        fits = fits && fs_class_names_next(&text, names->text[i]);
        names->list[i] = names->text[i];
    }
    if (!fits || *text || check_names(names->list, names->count) != FORESIM_OK)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "its classes are not %zu different names",
                       names->count);
    fs_class_names_join(names, predictor->joined_names);
    const fs_model model = fs_predictor_model(predictor);
    return fs_model_read_tensors(archive, &model);
}

static foresim_status read_predictor(foresim_context *context, const foresim_archive *archive,
                                     void *handle)
{
    uint32_t classes;
    FS_TRY(fs_model_expect_kind(archive, KIND));
    FS_TRY(fs_model_read_size(archive, "class_count", &classes));
    if (classes < 1 || classes > MOST_CLASSES)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "has %zu classes, expected 1 to %d", (size_t)classes,
                       MOST_CLASSES);
    foresim_predictor *predictor = create_blank(context, classes);
    if (!predictor)
        return FORESIM_ERROR_MEMORY;
    const foresim_status status = fill(predictor, archive);
    if (status == FORESIM_OK)
        *(foresim_predictor **)handle = predictor;
    else
        foresim_predictor_destroy(predictor);
    return status;
}

foresim_status foresim_predictor_load(foresim_context *context, const void *bytes, size_t size,
                                      foresim_predictor **predictor)
{
    FS_REQUIRE(predictor);
    return fs_model_load(context, bytes, size, read_predictor, predictor);
}

foresim_status foresim_predictor_load_file(foresim_context *context, const char *path,
                                           foresim_predictor **predictor)
{
    FS_REQUIRE(predictor);
    return fs_model_load_file(context, path, read_predictor, predictor);
}
