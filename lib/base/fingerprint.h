/* A quick hash, to tell apart worlds that differ by accident. It is no defence against forgery. */
#ifndef FS_BASE_FINGERPRINT_H
#define FS_BASE_FINGERPRINT_H

#include "base/size.h"

#include <foresim/base.h>
#include <string.h>

static inline uint64_t fs_fingerprint_add(uint64_t fingerprint, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const unsigned char *)bytes + at, fs_min(sizeof word, size - at));
        fingerprint = foresim_seed(fingerprint, word);
    }
    return foresim_seed(fingerprint, size);
}

#endif
