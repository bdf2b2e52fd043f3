#include "store/checksum.h"

#include "base/status.h"
#include "store/archive.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void hash_strings(XXH3_state_t *state, const char *first, const char *second)
{
    XXH3_INITSTATE(state);
    XXH3_64bits_reset(state);
    XXH3_64bits_update(state, first, strlen(first) + 1);
    XXH3_64bits_update(state, second, strlen(second) + 1);
}

uint64_t fs_hash_text(const char *key, const char *value)
{
    XXH3_state_t state;
    hash_strings(&state, key, value);
    return XXH3_64bits_digest(&state);
}

void fs_hash_tensor_start(XXH3_state_t *state, const char *name, const foresim_tensor *tensor)
{
    hash_strings(state, name, tensor->dtype);
    XXH3_64bits_update(state, tensor->shape, tensor->rank * sizeof tensor->shape[0]);
}

void fs_checksum_format(uint64_t checksum, char text[17])
{
    (void)snprintf(text, 17, "%016" PRIx64, checksum);
}

foresim_status fs_checksum_verify(const foresim_archive *archive)
{
    const char *stated = foresim_archive_value(archive, FS_CHECKSUM_KEY);
    if (!stated)
        return FORESIM_OK;

    uint64_t sum = 0;
    for (size_t i = 0; i < archive->metadata_count; i++)
        if (strcmp(archive->metadata[i].key, FS_CHECKSUM_KEY) != 0)
            sum += fs_hash_text(archive->metadata[i].key, archive->metadata[i].value);
    for (size_t i = 0; i < archive->tensor_count; i++) {
        const foresim_tensor *tensor = &archive->tensors[i].tensor;
        XXH3_state_t state;
        fs_hash_tensor_start(&state, archive->tensors[i].name, tensor);
        XXH3_64bits_update(&state, tensor->data, (size_t)tensor->bytes);
        sum += XXH3_64bits_digest(&state);
    }

    char found[17];
    fs_checksum_format(sum, found);
    if (strcmp(found, stated) != 0)
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "the file was altered: its checksum is %s, but it states %.32s", found,
                       stated);
    return FORESIM_OK;
}
