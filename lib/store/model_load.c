/* Checking an archive against a model's description, and filling the model from it. */
#include "base/status.h"
#include "store/archive.h"
#include "store/checksum.h"
#include "store/model.h"

#include <inttypes.h>
#include <stdio.h>

static foresim_status read_and_close(foresim_context *context, foresim_archive *archive,
                                     fs_model_reader reader, void *handle)
{
    const foresim_status status = reader(context, archive, handle);
    foresim_archive_destroy(archive);
    /* A setting that came from the file and is out of range is the file's fault. */
    return status == FORESIM_ERROR_ARGUMENT ? FORESIM_ERROR_FORMAT : status;
}

foresim_status fs_model_load(foresim_context *context, const void *bytes, size_t size,
                             fs_model_reader reader, void *handle)
{
    foresim_archive *archive;
    FS_TRY(foresim_archive_load(context, bytes, size, &archive));
    return fs_blame_file(read_and_close(context, archive, reader, handle), "bytes");
}

foresim_status fs_model_load_file(foresim_context *context, const char *path,
                                  fs_model_reader reader, void *handle)
{
    foresim_archive *archive;
    FS_TRY(foresim_archive_load_file(context, path, &archive));
    return fs_blame_file(read_and_close(context, archive, reader, handle), path);
}

foresim_status fs_model_read_text(const foresim_archive *archive, const char *key,
                                  const char **text)
{
    *text = foresim_archive_value(archive, key);
    return *text ? FORESIM_OK : FS_FAIL(FORESIM_ERROR_FORMAT, "has no metadata '%s'", key);
}

foresim_status fs_model_expect_kind(const foresim_archive *archive, const char *kind)
{
    const char *text = foresim_archive_value(archive, "format");
    if (!text || strcmp(text, FS_MODEL_FORMAT) != 0)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "has the format '%s', expected a %s in '%s'",
                       text ? text : "", kind, FS_MODEL_FORMAT);
    FS_TRY(fs_model_read_text(archive, FS_CHECKSUM_KEY, &text));
    FS_TRY(fs_model_read_text(archive, "kind", &text));
    if (strcmp(text, kind) != 0)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "is of the kind '%s', expected '%s'", text, kind);
    return FORESIM_OK;
}

foresim_status fs_model_read_number(const foresim_archive *archive, const char *key,
                                    uint64_t *number)
{
    const char *text;
    FS_TRY(fs_model_read_text(archive, key, &text));
    uint64_t value = 0;
    const char *digit = text;
    while (*digit >= '0' && *digit <= '9' && !__builtin_mul_overflow(value, 10, &value) &&
           !__builtin_add_overflow(value, *digit - '0', &value))
        digit++;
    if (digit == text || *digit)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "the metadata '%s' is '%s', expected a whole number",
                       key, text);
    *number = value;
    return FORESIM_OK;
}

foresim_status fs_model_read_size(const foresim_archive *archive, const char *key, uint32_t *size)
{
    uint64_t number;
    FS_TRY(fs_model_read_number(archive, key, &number));
    FS_TRY(fs_check_range(key, (double)number, 0, UINT32_MAX));
    *size = (uint32_t)number;
    return FORESIM_OK;
}

bool fs_model_has_entry(const fs_model *model, const char *key)
{
    for (size_t i = 0; i < model->entry_count; i++)
        if (strcmp(key, model->entries[i].key) == 0)
            return true;
    return strcmp(key, "format") == 0 || strcmp(key, "kind") == 0 ||
           strcmp(key, FS_CHECKSUM_KEY) == 0;
}

foresim_status fs_model_match_entries(const foresim_archive *archive, const fs_model *model)
{
    for (size_t i = 0; i < model->entry_count; i++) {
        const fs_model_entry *entry = &model->entries[i];
        char number[24];
        (void)snprintf(number, sizeof number, "%" PRIu64, entry->number);
        const char *expected = entry->text ? entry->text : number;
        const char *found = foresim_archive_value(archive, entry->key);
        if (!found)
            return FS_FAIL(FORESIM_ERROR_FORMAT, "was saved without %s, expected %s", entry->key,
                           expected);
        if (strcmp(found, expected) != 0)
            return FS_FAIL(FORESIM_ERROR_FORMAT, "was saved with %s %s, expected %s", entry->key,
                           found, expected);
    }
    return FORESIM_OK;
}

foresim_status fs_model_expect_weights(const foresim_archive *archive, size_t count)
{
    /* A lesser mismatch is better explained by the tensor at fault. */
    const size_t tolerated = (size_t)1 << 20;
    if (count > archive->size / sizeof(float) + tolerated)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "claims %zu weights, but has only %zu bytes", count,
                       archive->size);
    return FORESIM_OK;
}

static float element(const foresim_tensor *tensor, size_t index)
{
    float value;
    memcpy(&value, (const char *)tensor->data + index * sizeof value, sizeof value);
    return value;
}

static foresim_status check_form(const foresim_archive *archive, const char *name,
                                 const char *dtype, size_t rank, const size_t *shape)
{
    foresim_tensor found;
    FS_TRY(foresim_archive_tensor(archive, name, &found, sizeof found));
    if (strcmp(found.dtype, dtype) != 0)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "tensor '%s' is %s, expected %s", name, found.dtype,
                       dtype);
    if (found.rank != rank)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "tensor '%s' has %" PRIu32 " axes, expected %zu", name,
                       found.rank, rank);
    for (size_t axis = 0; axis < rank; axis++)
        if (found.shape[axis] != shape[axis])
            return FS_FAIL(FORESIM_ERROR_FORMAT,
                           "tensor '%s' is %" PRIu64 " long on axis %zu, expected %zu", name,
                           found.shape[axis], axis, shape[axis]);
    return FORESIM_OK;
}

static foresim_status check_tensor(const foresim_archive *archive, const fs_tensor *expected)
{
    const char *name = expected->name;
    FS_TRY(check_form(archive, name, "F32", expected->rank, expected->shape));
    const foresim_tensor *found = fs_archive_find(archive, name);
    for (size_t i = 0; i < expected->count; i++)
        if (!isfinite(element(found, i)))
            return FS_FAIL(FORESIM_ERROR_FORMAT, "tensor '%s' is NaN or infinite at element %zu",
                           name, i);
    return FORESIM_OK;
}

/* NULL if there is none. `part` gets the part that holds it. */
static const fs_tensor *find_tensor(const fs_model *model, const char *name,
                                    const fs_model_part **part)
{
    for (*part = model->parts; *part < model->parts + model->part_count; ++*part)
        for (size_t i = 0; i < (*part)->tensors->count; i++)
            if (strcmp((*part)->tensors->entries[i].name, name) == 0)
                return &(*part)->tensors->entries[i];
    return NULL;
}

static bool describes(const fs_model *model, const char *name)
{
    for (size_t i = 0; i < model->computed_count; i++)
        if (strcmp(model->computed[i].name, name) == 0)
            return true;
    const fs_model_part *part;
    return find_tensor(model, name, &part) != NULL;
}

static const fs_additions no_additions;

/* The additions that the archive lacks. The first tensor that has grown speaks for all. */
static const fs_additions *lacking_from(const foresim_archive *archive, const fs_model *model)
{
    if (model->additions.count == 0)
        return &no_additions;
    const fs_model_part *part;
    const fs_tensor *grown = find_tensor(model, model->additions.list[0].tensor, &part);
    const foresim_tensor *found = fs_archive_find(archive, model->additions.list[0].tensor);
    const bool is_earlier =
        grown && found &&
        found->bytes == fs_tensor_without(&model->additions, grown).count * sizeof(float);
    return is_earlier ? &model->additions : &no_additions;
}

foresim_status fs_model_read_tensors(const foresim_archive *archive, const fs_model *model)
{
    const fs_additions *lacking = lacking_from(archive, model);
    const fs_model_part *end = model->parts + model->part_count;
    for (const fs_model_part *part = model->parts; part < end; part++)
        for (size_t i = 0; i < part->tensors->count; i++) {
            const fs_tensor expected = fs_tensor_without(lacking, &part->tensors->entries[i]);
            FS_TRY(check_tensor(archive, &expected));
        }
    for (size_t i = 0; i < model->computed_count; i++) {
        const fs_computed_tensor *tensor = &model->computed[i];
        FS_TRY(check_form(archive, tensor->name, tensor->dtype, tensor->rank, tensor->shape));
    }

    /* To pass over, say, a bias that we lack would give wrong answers without a word. */
    for (size_t i = 0; i < archive->tensor_count; i++)
        if (!describes(model, archive->tensors[i].name))
            return FS_FAIL(FORESIM_ERROR_FORMAT, "has the tensor '%s', which is no part of a %s",
                           archive->tensors[i].name, model->kind);

    for (const fs_model_part *part = model->parts; part < end; part++)
        for (size_t i = 0; i < part->tensors->count; i++) {
            const fs_tensor *tensor = &part->tensors->entries[i];
            fs_tensor_fill(lacking, tensor, fs_archive_find(archive, tensor->name)->data,
                           part->values);
        }
    return FORESIM_OK;
}

foresim_status fs_model_set_tensor(const fs_model *model, const char *name, const float *values,
                                   size_t length)
{
    FS_REQUIRE(name);
    FS_REQUIRE(values);
    const fs_model_part *part;
    const fs_tensor *tensor = find_tensor(model, name, &part);
    if (!tensor)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the model has no tensor '%.200s'", name);
    const bool is_earlier = length == fs_tensor_without(&model->additions, tensor).count;
    if (!is_earlier)
        FS_TRY(fs_check_length(name, length, tensor->count));
    FS_TRY(fs_check_finite(name, values, length));
    fs_tensor_fill(is_earlier ? &model->additions : &no_additions, tensor, values, part->values);
    return FORESIM_OK;
}
