/* Reading the JSON header of a safetensors file. */
#ifndef FS_STORE_HEADER_H
#define FS_STORE_HEADER_H

#include "store/archive.h"

/* Fill in the tensors and metadata from the `size` bytes of JSON at `json`. */
foresim_status fs_archive_parse_header(foresim_archive *archive, char *json, size_t size);

#endif
