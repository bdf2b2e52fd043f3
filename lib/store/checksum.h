/*
 * A model's checksum: the sum of the XXH3 hashes of its entries.
 *
 * A sum ignores order and spacing, so the file stays valid when another safetensors library
 * writes the same contents again.
 */
#ifndef FS_STORE_CHECKSUM_H
#define FS_STORE_CHECKSUM_H

#include <foresim/base.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FS_CHECKSUM_KEY "checksum"

uint64_t fs_hash_text(const char *key, const char *value);

/* Hash all of a tensor but its data, which the caller then adds to `state`. */
void fs_hash_tensor_start(XXH3_state_t *state, const char *name, const foresim_tensor *tensor);

void fs_checksum_format(uint64_t checksum, char text[17]);

/* Passes an archive that has no checksum. */
foresim_status fs_checksum_verify(const foresim_archive *archive);

#endif
