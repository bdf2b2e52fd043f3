/*
 * Model files. A handle describes itself once, as metadata and tensors, and the same description
 * serves to save it and to fill it from an archive.
 */
#ifndef FS_STORE_MODEL_H
#define FS_STORE_MODEL_H

#include "base/invariant.h"
#include "store/additions.h"

#include <foresim/base.h>

#define FS_MODEL_FORMAT "foresim/1"

enum {
    FS_MAX_MODEL_ENTRIES = 64,
    FS_MAX_MODEL_PARTS = 8
};

typedef struct fs_model_entry {
    const char *key;
    const char *text; /* NULL for a number. */
    uint64_t number;
} fs_model_entry;

typedef struct fs_model_part {
    const fs_tensors *tensors;
    real *values;
} fs_model_part;

/* A tensor of any type, whose elements are worked out one by one as they are saved. */
typedef struct fs_computed_tensor {
    const char *name, *dtype;
    size_t element_size;
    size_t rank, shape[2];
    void (*compute)(const void *source, size_t index, void *element);
} fs_computed_tensor;

typedef struct fs_model {
    const char *kind;
    fs_model_entry entries[FS_MAX_MODEL_ENTRIES];
    size_t entry_count;
    fs_model_part parts[FS_MAX_MODEL_PARTS];
    size_t part_count;
    fs_additions additions;

    const fs_computed_tensor *computed;
    size_t computed_count;
    const void *source; /* What they are computed from. */
} fs_model;

static inline void fs_model_add_text(fs_model *model, const char *key, const char *text)
{
    FS_ASSERT(model->entry_count < FS_MAX_MODEL_ENTRIES);
    model->entries[model->entry_count++] = (fs_model_entry){.key = key, .text = text};
}

static inline void fs_model_add_number(fs_model *model, const char *key, uint64_t number)
{
    FS_ASSERT(model->entry_count < FS_MAX_MODEL_ENTRIES);
    model->entries[model->entry_count++] = (fs_model_entry){.key = key, .number = number};
}

static inline void fs_model_add_unless_zero(fs_model *model, const char *key, uint64_t number)
{
    if (number != 0)
        fs_model_add_number(model, key, number);
}

static inline void fs_model_add_tensors(fs_model *model, const fs_tensors *tensors, real *values)
{
    FS_ASSERT(model->part_count < FS_MAX_MODEL_PARTS);
    model->parts[model->part_count++] = (fs_model_part){tensors, values};
}

/* ---- Saving ---- */

foresim_status fs_model_save(const fs_model *model, void *bytes, size_t capacity, size_t *size);
foresim_status fs_model_save_file(const fs_model *model, const char *path);

/* Text that is saved must be UTF-8, or other readers would refuse the file. */
foresim_status fs_check_text(const char *name, const char *text, size_t max_length);

/* ---- Loading ---- */

/* Make a handle from an archive, and store it through `handle`. */
typedef foresim_status (*fs_model_reader)(foresim_context *context, const foresim_archive *archive,
                                          void *handle);

foresim_status fs_model_load(foresim_context *context, const void *bytes, size_t size,
                             fs_model_reader reader, void *handle);
foresim_status fs_model_load_file(foresim_context *context, const char *path,
                                  fs_model_reader reader, void *handle);

/* Refuse a file that is not ours, is from a later version, or holds another kind of thing. */
foresim_status fs_model_expect_kind(const foresim_archive *archive, const char *kind);

foresim_status fs_model_read_text(const foresim_archive *archive, const char *key,
                                  const char **text);
foresim_status fs_model_read_number(const foresim_archive *archive, const char *key,
                                    uint64_t *number);
foresim_status fs_model_read_size(const foresim_archive *archive, const char *key, uint32_t *size);

/* Leaves `size` as it is if the archive lacks the key. */
static inline foresim_status fs_model_read_optional(const foresim_archive *archive, const char *key,
                                                    uint32_t *size)
{
    return foresim_archive_value(archive, key) ? fs_model_read_size(archive, key, size)
                                               : FORESIM_OK;
}

/* Whether the model's file has this key in its metadata. */
bool fs_model_has_entry(const fs_model *model, const char *key);

/* Require the archive's metadata to agree with each of the model's entries. */
foresim_status fs_model_match_entries(const foresim_archive *archive, const fs_model *model);

/* Before memory is taken for them: refuse a file that is far too small to hold so many weights. */
foresim_status fs_model_expect_weights(const foresim_archive *archive, size_t count);

/*
 * Fill all the model's tensors or none: the archive must hold exactly those, all finite. It has
 * all of the model's additions, or else none of them. Of a computed tensor, only the type and shape
 * are checked, and the caller reads it.
 */
foresim_status fs_model_read_tensors(const foresim_archive *archive, const fs_model *model);

/* Fill one tensor from the caller's values, in the file's order, with or without its additions. */
foresim_status fs_model_set_tensor(const fs_model *model, const char *name, const float *values,
                                   size_t length);

#endif
