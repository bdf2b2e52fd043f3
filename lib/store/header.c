#include "store/header.h"

#include "base/status.h"

#include <stdbool.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>

enum {
    MAX_TOKENS = 24 * FS_MAX_ARCHIVE_ENTRIES
};

typedef struct reader {
    char *json;
    const jsmntok_t *next, *end;
} reader;

static const jsmntok_t *take(reader *r, jsmntype_t type)
{
    return r->next < r->end && r->next->type == type ? r->next++ : NULL;
}

/* jsmn has checked that four hexadecimal digits follow each \u. */
static uint32_t read_hex(const char *digits)
{
    uint32_t value = 0;
    for (size_t i = 0; i < 4; i++)
        value = value * 16 + (uint32_t)(digits[i] <= '9' ? digits[i] - '0' : (digits[i] & 7) + 9);
    return value;
}

static char *write_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    size_t rest = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[rest] | code >> (6 * rest));
    while (rest-- > 0)
        *out++ = (char)(0x80 | ((code >> (6 * rest)) & 0x3f));
    return out;
}

/* Decode the next string in place, which never lengthens it. NULL if it is none, or holds a NUL. */
static const char *take_string(reader *r)
{
    static const char escapes[] = "b\bf\fn\nr\rt\t\"\"\\\\//";
    const jsmntok_t *token = take(r, JSMN_STRING);
    if (!token)
        return NULL;
    char *out = r->json + token->start;
    const char *end = r->json + token->end;
    for (const char *in = out; in < end;) {
        if (*in != '\\') {
            *out++ = *in++;
        } else if (in[1] != 'u') {
            *out++ = strchr(escapes, in[1])[1];
            in += 2;
        } else {
            uint32_t code = read_hex(in + 2);
            in += 6;
            if ((code & 0xfc00) == 0xd800 && end - in >= 6 && in[0] == '\\' && in[1] == 'u') {
                code = 0x10000 + ((code & 0x3ff) << 10 | (read_hex(in + 2) & 0x3ff));
                in += 6;
            }
            if (code == 0)
                return NULL;
            out = write_utf8(out, code);
        }
    }
    *out = '\0';
    return r->json + token->start;
}

static bool take_number(reader *r, uint64_t *number)
{
    const jsmntok_t *token = take(r, JSMN_PRIMITIVE);
    if (!token || token->end - token->start > 18)
        return false;
    *number = 0;
    for (int i = token->start; i < token->end; i++) {
        if (r->json[i] < '0' || r->json[i] > '9')
            return false;
        *number = *number * 10 + (uint64_t)(r->json[i] - '0');
    }
    return true;
}

/* Returns how many there were, or -1. */
static int take_numbers(reader *r, uint64_t *numbers, int capacity)
{
    const jsmntok_t *array = take(r, JSMN_ARRAY);
    if (!array || array->size > capacity)
        return -1;
    for (int i = 0; i < array->size; i++)
        if (!take_number(r, &numbers[i]))
            return -1;
    return array->size;
}

static size_t element_size(const char *dtype)
{
    static const struct {
        const char *name;
        size_t size;
    } types[] = {{"BOOL", 1}, {"U8", 1},  {"I8", 1},  {"F8_E5M2", 1}, {"F8_E4M3", 1},
                 {"U16", 2},  {"I16", 2}, {"F16", 2}, {"BF16", 2},    {"U32", 4},
                 {"I32", 4},  {"F32", 4}, {"U64", 8}, {"I64", 8},     {"F64", 8}};
    for (size_t i = 0; i < FS_COUNT(types); i++)
        if (strcmp(dtype, types[i].name) == 0)
            return types[i].size;
    return 0;
}

static foresim_status read_tensor(reader *r, fs_stored_tensor *stored)
{
    foresim_tensor *tensor = &stored->tensor;
    uint64_t offsets[2] = {0};
    int rank = -1;
    int offset_count = -1;
    const jsmntok_t *object = take(r, JSMN_OBJECT);
    for (int i = 0; object && i < object->size; i++) {
        const char *key = take_string(r);
        if (key && strcmp(key, "dtype") == 0)
            tensor->dtype = take_string(r);
        else if (key && strcmp(key, "shape") == 0)
            rank = take_numbers(r, tensor->shape, (int)FS_COUNT(tensor->shape));
        else if (key && strcmp(key, "data_offsets") == 0)
            offset_count = take_numbers(r, offsets, 2);
        else
            object = NULL;
    }
    if (!object || !tensor->dtype || rank < 0 || offset_count != 2)
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "tensor '%s' needs exactly a dtype, a shape and two data_offsets",
                       stored->name);

    size_t bytes = element_size(tensor->dtype);
    if (bytes == 0)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "tensor '%s' has the unknown dtype '%s'", stored->name,
                       tensor->dtype);
    for (int i = 0; i < rank; i++)
        bytes = fs_size_multiply(bytes,
                                 tensor->shape[i] < SIZE_MAX ? (size_t)tensor->shape[i] : SIZE_MAX);
    if (offsets[1] < offsets[0] || offsets[1] - offsets[0] != bytes)
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "tensor '%s' has data_offsets that do not fit its shape", stored->name);
    tensor->rank = (uint32_t)rank;
    tensor->bytes = bytes;
    stored->begin = offsets[0];
    return FORESIM_OK;
}

static foresim_status too_many_entries(void)
{
    return FS_FAIL(FORESIM_ERROR_FORMAT, "the header has more than %d entries, the limit",
                   FS_MAX_ARCHIVE_ENTRIES);
}

static foresim_status read_metadata(reader *r, foresim_archive *archive)
{
    const jsmntok_t *object = take(r, JSMN_OBJECT);
    if (!object)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "__metadata__ is not a JSON object");
    for (int i = 0; i < object->size; i++) {
        const char *key = take_string(r);
        const char *value = take_string(r);
        if (!key || !value)
            return FS_FAIL(FORESIM_ERROR_FORMAT, "__metadata__ holds a value that is not text");
        if (foresim_archive_value(archive, key))
            return FS_FAIL(FORESIM_ERROR_FORMAT, "the metadata '%s' stands twice", key);
        if (archive->metadata_count == archive->capacity)
            return too_many_entries();
        archive->metadata[archive->metadata_count++] = (fs_stored_text){key, value};
    }
    return FORESIM_OK;
}

static foresim_status read_entries(reader *r, foresim_archive *archive)
{
    const jsmntok_t *root = take(r, JSMN_OBJECT);
    for (int i = 0; root && i < root->size; i++) {
        fs_stored_tensor stored = {.name = take_string(r)};
        if (!stored.name)
            return FS_FAIL(FORESIM_ERROR_FORMAT, "the header has a name that is not text");
        if (strcmp(stored.name, "__metadata__") == 0) {
            FS_TRY(read_metadata(r, archive));
            continue;
        }
        if (fs_archive_find(archive, stored.name))
            return FS_FAIL(FORESIM_ERROR_FORMAT, "tensor '%s' stands twice", stored.name);
        FS_TRY(read_tensor(r, &stored));
        if (archive->tensor_count == archive->capacity)
            return too_many_entries();
        archive->tensors[archive->tensor_count++] = stored;
    }
    if (!root || r->next != r->end)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "the header is not one JSON object");
    return FORESIM_OK;
}

foresim_status fs_archive_parse_header(foresim_archive *archive, char *json, size_t size)
{
    const size_t capacity = fs_min(size, MAX_TOKENS);
    jsmntok_t *tokens = fs_allocate(archive->object.context, capacity * sizeof *tokens);
    if (!tokens)
        return FORESIM_ERROR_MEMORY;

    jsmn_parser parser;
    jsmn_init(&parser);
    const int count = jsmn_parse(&parser, json, size, tokens, (unsigned)capacity);
    foresim_status status;
    if (count == JSMN_ERROR_NOMEM)
        status = too_many_entries();
    else if (count < 0 || parser.pos != size)
        status = FS_FAIL(FORESIM_ERROR_FORMAT, "the header is not valid JSON at its byte %u",
                         parser.pos);
    else
        status = read_entries(&(reader){json, tokens, tokens + count}, archive);
    fs_release(archive->object.context, tokens);
    return status;
}
