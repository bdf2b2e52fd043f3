/* Loading a safetensors file, from memory or from disk, and checking it. */
#include "base/status.h"
#include "store/archive.h"
#include "store/checksum.h"
#include "store/file.h"
#include "store/header.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#define MAX_FILE_SIZE ((uint64_t)1 << 31)

enum {
    PREFIX_SIZE = 8,
    MAX_HEADER_SIZE = 1 << 24,
    SHORTEST_ENTRY = 5 /* "":"" */
};

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_archive *archive = handle;
    FS_TAKE(arena, archive->bytes, archive->size, 1);
    FS_TAKE(arena, archive->tensors, archive->capacity, 1);
    FS_TAKE(arena, archive->metadata, archive->capacity, 1);
}

/* Judge a file by its size and first nine bytes, and only then make room for it. */
static foresim_status reserve(foresim_context *context, const char *start, uint64_t size,
                              foresim_archive **archive)
{
    if (size > MAX_FILE_SIZE)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "has %" PRIu64 " bytes; the limit is 2 GiB", size);
    if (size <= PREFIX_SIZE)
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "is cut short: %" PRIu64 " bytes are too few for a safetensors file", size);
    uint64_t header_size;
    memcpy(&header_size, start, PREFIX_SIZE);
    if (start[PREFIX_SIZE] != '{' || header_size > MAX_HEADER_SIZE)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "is not a safetensors file");
    if (header_size > size - PREFIX_SIZE)
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "is cut short: its header alone needs %" PRIu64 " bytes, of %" PRIu64,
                       header_size + PREFIX_SIZE, size);

    const foresim_archive draft = {
        .size = (size_t)size,
        .capacity = fs_min((size_t)header_size / SHORTEST_ENTRY, FS_MAX_ARCHIVE_ENTRIES),
    };
    *archive = fs_object_create(context, &draft, sizeof draft, lay_out);
    return *archive ? FORESIM_OK : FORESIM_ERROR_MEMORY;
}

static bool overlap(const fs_stored_tensor *a, const fs_stored_tensor *b)
{
    return a->begin < b->begin + b->tensor.bytes && b->begin < a->begin + a->tensor.bytes;
}

/* The format allows no gap, overlap or tail, so no second file can hide in the first. */
static foresim_status place_tensors(foresim_archive *archive, const char *data, size_t size)
{
    uint64_t covered = 0;
    for (size_t i = 0; i < archive->tensor_count; i++) {
        fs_stored_tensor *stored = &archive->tensors[i];
        const uint64_t end = stored->begin + stored->tensor.bytes;
        if (end > size)
            return FS_FAIL(FORESIM_ERROR_FORMAT,
                           "is cut short: tensor '%s' ends at byte %" PRIu64 " of %zu",
                           stored->name, end, size);
        for (size_t j = 0; j < i; j++)
            if (overlap(stored, &archive->tensors[j]))
                return FS_FAIL(FORESIM_ERROR_FORMAT, "tensors '%s' and '%s' overlap", stored->name,
                               archive->tensors[j].name);
        stored->tensor.data = data + stored->begin;
        covered += stored->tensor.bytes;
    }
    if (covered != size)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "has %" PRIu64 " bytes that belong to no tensor",
                       size - covered);
    return FORESIM_OK;
}

static foresim_status parse(foresim_archive *archive)
{
    uint64_t header_size;
    memcpy(&header_size, archive->bytes, PREFIX_SIZE);
    const size_t data_start = PREFIX_SIZE + (size_t)header_size;
    FS_TRY(fs_archive_parse_header(archive, archive->bytes + PREFIX_SIZE, (size_t)header_size));
    FS_TRY(place_tensors(archive, archive->bytes + data_start, archive->size - data_start));
    return fs_checksum_verify(archive);
}

static foresim_status hand_over(foresim_status status, foresim_archive *loaded,
                                foresim_archive **archive)
{
    if (status == FORESIM_OK)
        *archive = loaded;
    else
        foresim_archive_destroy(loaded);
    return status;
}

foresim_status foresim_archive_load(foresim_context *context, const void *bytes, size_t size,
                                    foresim_archive **archive)
{
    FS_REQUIRE(context);
    FS_REQUIRE(bytes);
    FS_REQUIRE(archive);
    foresim_archive *loaded = NULL;
    foresim_status status = reserve(context, bytes, size, &loaded);
    if (status == FORESIM_OK) {
        memcpy(loaded->bytes, bytes, size);
        status = parse(loaded);
    }
    return fs_blame_file(hand_over(status, loaded, archive), "bytes");
}

static foresim_status read_file(foresim_context *context, FILE *file, uint64_t size,
                                foresim_archive **archive)
{
    char start[PREFIX_SIZE + 1] = {0};
    const size_t started = fread(start, 1, sizeof start, file);
    FS_TRY(reserve(context, start, size, archive));
    const size_t rest = (size_t)size - sizeof start;
    memcpy((*archive)->bytes, start, sizeof start);
    if (started != sizeof start || fread((*archive)->bytes + sizeof start, 1, rest, file) != rest)
        return FS_FAIL(FORESIM_ERROR_IO, "could not be read to its end");
    return parse(*archive);
}

foresim_status foresim_archive_load_file(foresim_context *context, const char *path,
                                         foresim_archive **archive)
{
    FS_REQUIRE(context);
    FS_REQUIRE(path);
    FS_REQUIRE(archive);
    FILE *file;
    uint64_t size;
    FS_TRY(fs_blame_file(fs_file_open(path, &file, &size), path));
    foresim_archive *loaded = NULL;
    const foresim_status status = read_file(context, file, size, &loaded);
    (void)fclose(file);
    return fs_blame_file(hand_over(status, loaded, archive), path);
}
