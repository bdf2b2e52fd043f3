/* A safetensors file in memory: an 8-byte header length, a JSON header, then the tensors' data. */
#ifndef FS_STORE_ARCHIVE_H
#define FS_STORE_ARCHIVE_H

#include "base/object.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "safetensors is little-endian, and the store does not swap bytes"
#endif

enum {
    FS_MAX_ARCHIVE_ENTRIES = 1024 /* Of tensors, and of metadata. */
};

typedef struct fs_stored_tensor {
    const char *name;
    uint64_t begin; /* Within the data. */
    foresim_tensor tensor;
} fs_stored_tensor;

typedef struct fs_stored_text {
    const char *key, *value;
} fs_stored_text;

struct foresim_archive {
    fs_object object;
    size_t size;
    char *bytes; /* The whole file. The header's strings are decoded in place. */
    size_t capacity;
    fs_stored_tensor *tensors;
    size_t tensor_count;
    fs_stored_text *metadata;
    size_t metadata_count;
};

/* The tensor of that name, or NULL. */
const foresim_tensor *fs_archive_find(const foresim_archive *archive, const char *name);

#endif
