/* Writing model files. Everything is streamed, so saving needs no memory of its own. */
#include "base/size.h"
#include "base/status.h"
#include "store/checksum.h"
#include "store/file.h"
#include "store/model.h"

#include <inttypes.h>
#include <string.h>

enum {
    NUMBER_SIZE = 21,
    ALIGNMENT = 8,
    CHUNK_SIZE = 1024
};

/* Bytes go to whichever destination is set; with none, they are only counted. */
typedef struct sink {
    char *memory;
    FILE *file;
    XXH3_state_t *hash;
    size_t written;
} sink;

static void put(sink *out, const void *bytes, size_t size)
{
    if (out->memory)
        memcpy(out->memory + out->written, bytes, size);
    if (out->file)
        (void)fwrite(bytes, 1, size, out->file); /* fs_file_replace checks the stream. */
    if (out->hash)
        XXH3_64bits_update(out->hash, bytes, size);
    out->written += size;
}

static void put_raw(sink *out, const char *text)
{
    put(out, text, strlen(text));
}

static const char *decimal(uint64_t number, char text[NUMBER_SIZE])
{
    (void)snprintf(text, NUMBER_SIZE, "%" PRIu64, number);
    return text;
}

static void put_number(sink *out, const char *before, uint64_t number)
{
    char text[NUMBER_SIZE];
    put_raw(out, before);
    put_raw(out, decimal(number, text));
}

static void put_string(sink *out, const char *before, const char *text)
{
    put_raw(out, before);
    put_raw(out, "\"");
    for (; *text; text++) {
        char escape[8];
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            put(out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)*text));
        else
            put(out, text, 1);
    }
    put_raw(out, "\"");
}

/* One of a model's tensors. It is either held, in `values`, or computed. */
typedef struct saved_tensor {
    const char *name;
    foresim_tensor form;
    const fs_tensor *held;
    const real *values;
    const fs_computed_tensor *computed;
} saved_tensor;

static foresim_tensor form_of(const char *dtype, size_t element_size, size_t rank,
                              const size_t *shape)
{
    foresim_tensor form = {.rank = (uint32_t)rank, .bytes = element_size, .dtype = dtype};
    for (size_t axis = 0; axis < rank; axis++) {
        form.shape[axis] = shape[axis];
        form.bytes *= shape[axis];
    }
    return form;
}

/* Get the `index`th tensor of the file. False past the last. */
static bool find_saved(const fs_model *model, size_t index, saved_tensor *saved)
{
    for (const fs_model_part *part = model->parts; part < model->parts + model->part_count;
         part++) {
        if (index < part->tensors->count) {
            const fs_tensor *t = &part->tensors->entries[index];
            *saved = (saved_tensor){t->name, form_of("F32", sizeof(float), t->rank, t->shape),
                                    .held = t, .values = part->values};
            return true;
        }
        index -= part->tensors->count;
    }
    if (index >= model->computed_count)
        return false;
    const fs_computed_tensor *t = &model->computed[index];
    *saved = (saved_tensor){t->name, form_of(t->dtype, t->element_size, t->rank, t->shape),
                            .computed = t};
    return true;
}

static void put_held(sink *out, const fs_tensor *tensor, const real *values)
{
    float chunk[CHUNK_SIZE / sizeof(float)];
    for (size_t first = 0; first < tensor->count; first += FS_COUNT(chunk)) {
        const size_t count = fs_min(FS_COUNT(chunk), tensor->count - first);
        for (size_t i = 0; i < count; i++)
            chunk[i] = (float)values[fs_tensor_position(tensor, first + i)];
        put(out, chunk, count * sizeof chunk[0]);
    }
}

static void put_data(sink *out, const fs_model *model, const saved_tensor *saved)
{
    if (!saved->computed) {
        put_held(out, saved->held, saved->values);
        return;
    }
    char chunk[CHUNK_SIZE];
    size_t index = 0;
    for (size_t done = 0; done < saved->form.bytes; done += sizeof chunk) {
        const size_t size = fs_min(sizeof chunk, (size_t)saved->form.bytes - done);
        for (size_t at = 0; at < size; at += saved->computed->element_size)
            saved->computed->compute(model->source, index++, chunk + at);
        put(out, chunk, size);
    }
}

static const char *entry_text(const fs_model_entry *entry, char buffer[NUMBER_SIZE])
{
    return entry->text ? entry->text : decimal(entry->number, buffer);
}

static uint64_t hash_tensor(const fs_model *model, const saved_tensor *saved)
{
    XXH3_state_t state;
    fs_hash_tensor_start(&state, saved->name, &saved->form);
    put_data(&(sink){.hash = &state}, model, saved);
    return XXH3_64bits_digest(&state);
}

static uint64_t checksum_of(const fs_model *model)
{
    uint64_t sum = fs_hash_text("format", FS_MODEL_FORMAT) + fs_hash_text("kind", model->kind);
    for (size_t i = 0; i < model->entry_count; i++) {
        char buffer[NUMBER_SIZE];
        sum += fs_hash_text(model->entries[i].key, entry_text(&model->entries[i], buffer));
    }
    saved_tensor saved;
    for (size_t i = 0; find_saved(model, i, &saved); i++)
        sum += hash_tensor(model, &saved);
    return sum;
}

/* Returns the size of the data that it describes. */
static size_t put_header(sink *out, const fs_model *model, uint64_t checksum)
{
    char buffer[NUMBER_SIZE];
    fs_checksum_format(checksum, buffer);
    put_string(out, "{\"__metadata__\":{\"format\":", FS_MODEL_FORMAT);
    put_string(out, ",\"kind\":", model->kind);
    put_string(out, ",\"" FS_CHECKSUM_KEY "\":", buffer);
    for (size_t i = 0; i < model->entry_count; i++) {
        put_string(out, ",", model->entries[i].key);
        put_string(out, ":", entry_text(&model->entries[i], buffer));
    }
    put_raw(out, "}");

    size_t offset = 0;
    saved_tensor saved;
    for (size_t i = 0; find_saved(model, i, &saved); i++) {
        put_string(out, ",", saved.name);
        put_string(out, ":{\"dtype\":", saved.form.dtype);
        put_raw(out, ",\"shape\":[");
        for (size_t axis = 0; axis < saved.form.rank; axis++)
            put_number(out, axis ? "," : "", saved.form.shape[axis]);
        put_number(out, "],\"data_offsets\":[", offset);
        offset += (size_t)saved.form.bytes;
        put_number(out, ",", offset);
        put_raw(out, "]}");
    }
    put_raw(out, "}");
    while (out->written % ALIGNMENT != 0)
        put_raw(out, " ");
    return offset;
}

static void put_model(sink *out, const fs_model *model)
{
    sink header = {0};
    put_header(&header, model, 0);
    const uint64_t header_size = header.written;
    put(out, &header_size, sizeof header_size);
    put_header(out, model, checksum_of(model));
    saved_tensor saved;
    for (size_t i = 0; find_saved(model, i, &saved); i++)
        put_data(out, model, &saved);
}

foresim_status fs_model_save(const fs_model *model, void *bytes, size_t capacity, size_t *size)
{
    FS_REQUIRE(size);
    sink header = {0};
    const size_t data_size = put_header(&header, model, 0);
    const size_t needed = sizeof(uint64_t) + header.written + data_size;
    if (bytes || capacity != 0) {
        FS_REQUIRE(bytes);
        FS_TRY(fs_check_capacity("bytes", capacity, needed));
        put_model(&(sink){.memory = bytes}, model);
    }
    *size = needed;
    return FORESIM_OK;
}

static void write_model(FILE *file, const void *model)
{
    put_model(&(sink){.file = file}, model);
}

foresim_status fs_model_save_file(const fs_model *model, const char *path)
{
    FS_REQUIRE(path);
    return fs_blame_file(fs_file_replace(path, write_model, model), path);
}

/* The length of the well-formed UTF-8 character at `text`, or 0. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] > 0xf4)
        return 0;
    const size_t length = (size_t)2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

foresim_status fs_check_text(const char *name, const char *text, size_t max_length)
{
    for (size_t at = 0; text[at];) {
        const size_t length = character_length((const unsigned char *)text + at);
        if (length == 0)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is not UTF-8 at its byte %zu", name, at);
        at += length;
        if (at > max_length)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is longer than %zu bytes", name, max_length);
    }
    return FORESIM_OK;
}
