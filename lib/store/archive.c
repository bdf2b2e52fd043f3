#include "store/archive.h"

#include "base/status.h"

#include <string.h>

void foresim_archive_destroy(foresim_archive *archive)
{
    fs_object_release(archive);
}

const char *foresim_archive_key(const foresim_archive *archive, size_t index)
{
    return archive && index < archive->metadata_count ? archive->metadata[index].key : NULL;
}

const char *foresim_archive_value(const foresim_archive *archive, const char *key)
{
    for (size_t i = 0; archive && key && i < archive->metadata_count; i++)
        if (strcmp(archive->metadata[i].key, key) == 0)
            return archive->metadata[i].value;
    return NULL;
}

const char *foresim_archive_name(const foresim_archive *archive, size_t index)
{
    return archive && index < archive->tensor_count ? archive->tensors[index].name : NULL;
}

const foresim_tensor *fs_archive_find(const foresim_archive *archive, const char *name)
{
    for (size_t i = 0; i < archive->tensor_count; i++)
        if (strcmp(archive->tensors[i].name, name) == 0)
            return &archive->tensors[i].tensor;
    return NULL;
}

foresim_status foresim_archive_tensor(const foresim_archive *archive, const char *name,
                                      foresim_tensor *tensor, size_t size)
{
    FS_REQUIRE(archive);
    FS_REQUIRE(name);
    const foresim_tensor *found = fs_archive_find(archive, name);
    if (!found)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "has no tensor '%s'", name);
    return fs_struct_write("tensor", tensor, size, found, sizeof *found);
}
