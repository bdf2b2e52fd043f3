#include "models.h"
#include "store/model.h"

#include <stdio.h>
#ifdef _WIN32
#include <wchar.h>
#elif !defined(__wasm__)
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#define AWKWARD_TEXT "a \"quoted\" \\ line\n\twith \xc3\xa9 and \xf0\x9f\xa7\xad"

static fs_tensors tensors;
static real values[8];

static fs_model example(void)
{
    tensors = (fs_tensors){0};
    fs_tensors_add(&tensors, "layer", ".weight", (size_t[4]){2, 3})->transposed = true;
    fs_tensors_add(&tensors, "layer", ".bias", (size_t[4]){2});
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = (real)i;
    fs_model model = {.kind = "example"};
    fs_model_add_number(&model, "count", UINT64_MAX);
    fs_model_add_text(&model, "note", AWKWARD_TEXT);
    fs_model_add_tensors(&model, &tensors, values);
    return model;
}

static char *saved(const fs_model *model, size_t *size)
{
    OK(fs_model_save(model, NULL, 0, size));
    char *bytes = scratch(*size + 1, 1);
    OK(fs_model_save(model, bytes, *size, size));
    return bytes;
}

static foresim_status read_example(foresim_context *owner, const foresim_archive *archive,
                                   void *model)
{
    (void)owner;
    const foresim_status status = fs_model_expect_kind(archive, "example");
    return status == FORESIM_OK ? fs_model_read_tensors(archive, model) : status;
}

START_TEST(a_model_is_stored_in_pytorchs_order_and_comes_back)
{
    fs_model model = example();
    size_t size;
    const char *bytes = saved(&model, &size);
    foresim_archive *archive;
    OK(foresim_archive_load(context, bytes, size, &archive));

    foresim_tensor tensor;
    OK(foresim_archive_tensor(archive, "layer.weight", &tensor, sizeof tensor));
    ck_assert(tensor.rank == 2 && tensor.shape[0] == 2 && tensor.shape[1] == 3);
    ck_assert(same_bits(tensor.data, (float[]){0, 2, 4, 1, 3, 5}, 6 * sizeof(float)));
    ck_assert_str_eq(foresim_archive_value(archive, "note"), AWKWARD_TEXT);
    uint64_t count;
    OK(fs_model_read_number(archive, "count", &count));
    ck_assert_uint_eq(count, UINT64_MAX);
    FAILS(fs_model_read_number(archive, "note", &count), FORESIM_ERROR_FORMAT, "whole number");
    FAILS(fs_model_expect_kind(archive, "vin"), FORESIM_ERROR_FORMAT, "kind 'example'");

    memset(values, 0, sizeof values);
    OK(fs_model_read_tensors(archive, &model));
    for (size_t i = 0; i < COUNT(values); i++)
        ck_assert_float_eq(values[i], (float)i);
    foresim_archive_destroy(archive);
    FAILS(fs_model_save(&model, scratch(size, 1), size - 1, &size), FORESIM_ERROR_ARGUMENT,
          "capacity");
}
END_TEST

START_TEST(every_cut_and_every_flipped_bit_is_refused)
{
    fs_model model = example();
    size_t size;
    char *bytes = saved(&model, &size);
    for (size_t cut = 0; cut < size; cut++)
        FAILS(fs_model_load(context, bytes, cut, read_example, &model), FORESIM_ERROR_FORMAT,
              "cut short");
    FAILS(fs_model_load(context, bytes, size + 1, read_example, &model), FORESIM_ERROR_FORMAT,
          "belong to no tensor");

    /* The letter case of an escape's digits is the one thing that may change and mean the same. */
    memset(values, 0, sizeof values);
    for (size_t at = 0; at < size; at++)
        for (int bit = 0; bit < 8; bit++) {
            if (bit == 5 && at >= 5 && bytes[at - 5] == '\\' && bytes[at] >= 'a')
                continue;
            bytes[at] = (char)(bytes[at] ^ 1 << bit);
            if (fs_model_load(context, bytes, size, read_example, &model) != FORESIM_ERROR_FORMAT)
                ck_abort_msg("bit %d of byte %zu went unseen: %s", bit, at, bytes + at);
            bytes[at] = (char)(bytes[at] ^ 1 << bit);
        }
    ck_assert_float_eq(values[1], 0);
    OK(fs_model_load(context, bytes, size, read_example, &model));
}
END_TEST

static foresim_status load_header(const char *header, size_t data_size, foresim_archive **archive)
{
    const uint64_t length = strlen(header);
    char *bytes = scratch(sizeof length + length + data_size + 1, 1);
    memcpy(bytes, &length, sizeof length);
    memcpy(bytes + sizeof length, header, length + 1);
    return foresim_archive_load(context, bytes, sizeof length + length + data_size, archive);
}

#define TENSOR(name, shape, offsets)                                                               \
    "\"" name "\":{\"dtype\":\"U8\",\"shape\":" shape ",\"data_offsets\":" offsets "}"

static const struct {
    const char *header;
    size_t data_size;
    const char *words;
} malformed[] = {
    {"[1,2]", 0, "not a safetensors"},
    {"{\"a\":", 0, "not valid JSON"},
    {"{}{}", 0, "not one JSON object"},
    {"{\"a\":[]}", 0, "needs exactly"},
    {"{\"__metadata__\":{\"k\":10}}", 0, "not text"},
    {"{\"__metadata__\":{\"k\":\"1\",\"k\":\"2\"}}", 0, "twice"},
    {"{\"__metadata__\":{\"k\":\"a\\u0000b\"}}", 0, "not text"},
    {"{" TENSOR("a", "[-1]", "[0,1]") "}", 1, "needs exactly"},
    {"{" TENSOR("a", "[2]", "[0,1]") "}", 1, "do not fit"},
    {"{" TENSOR("a", "[4294967296,4294967296]", "[0,0]") "}", 0, "do not fit"},
    {"{" TENSOR("a", "[1]", "[1,2]") "}", 2, "belong to no tensor"},
    {"{" TENSOR("a", "[2]", "[0,2]") "," TENSOR("b", "[2]", "[1,3]") "}", 4, "overlap"},
    {"{" TENSOR("a", "[1]", "[0,1]") "," TENSOR("a", "[1]", "[1,2]") "}", 2, "twice"},
    {"{\"a\":{\"dtype\":\"F3\",\"shape\":[],\"data_offsets\":[0,4]}}", 4, "unknown dtype"},
};

START_TEST(a_malformed_header_is_explained)
{
    foresim_archive *archive = NULL;
    FAILS(load_header(malformed[_i].header, malformed[_i].data_size, &archive),
          FORESIM_ERROR_FORMAT, malformed[_i].words);
    ck_assert_ptr_null(archive);
}
END_TEST

START_TEST(another_writers_header_is_read)
{
    foresim_archive *archive;
    OK(load_header("{ " TENSOR("b", "[ 2 ]", "[1, 3]") ",\n" TENSOR("a", "[]", "[0,1]") ", " TENSOR(
                       "none", "[0,5]", "[3,3]") ",\"__metadata__\": "
                                                 "{\"k\": \"\\u00e9\\ud83e\\udded\\n\\/\"}}  ",
                   3, &archive));
    ck_assert_str_eq(foresim_archive_name(archive, 1), "a");
    ck_assert_ptr_null(foresim_archive_name(archive, 3));
    ck_assert_str_eq(foresim_archive_key(archive, 0), "k");
    ck_assert_str_eq(foresim_archive_value(archive, "k"), "\xc3\xa9\xf0\x9f\xa7\xad\n/");
    foresim_archive_destroy(archive);
}
END_TEST

START_TEST(wrong_tensors_change_nothing)
{
    fs_model model = example();
    values[7] = NAN;
    size_t size;
    const char *bytes = saved(&model, &size);
    values[0] = 9;
    FAILS(fs_model_load(context, bytes, size, read_example, &model), FORESIM_ERROR_FORMAT,
          "'layer.bias' is NaN");
    tensors.entries[1].shape[0] = 1;
    FAILS(fs_model_load(context, bytes, size, read_example, &model), FORESIM_ERROR_FORMAT,
          "is 2 long on axis 0, expected 1");
    tensors.count = 1;
    FAILS(fs_model_load(context, bytes, size, read_example, &model), FORESIM_ERROR_FORMAT,
          "'layer.bias', which is no part");
    ck_assert_float_eq(values[0], 9);
}
END_TEST

#ifdef _WIN32
/* Windows replaces no file that is open. */
START_TEST(a_failed_save_leaves_the_earlier_file_whole)
{
    fs_model model = example();
    const char *path = temporary_path("model");
    OK(fs_model_save_file(&model, path));
    FILE *reader = fopen(path, "rb");
    values[0] = 9;
    FAILS(fs_model_save_file(&model, path), FORESIM_ERROR_IO, "cannot replace");
    (void)fclose(reader);
    OK(fs_model_load_file(context, path, read_example, &model));
    ck_assert_float_eq(values[0], 0);
    ck_assert_uint_eq(count_temporary_files(), 1);
}
END_TEST

START_TEST(a_path_is_utf8)
{
    fs_model model = example();
    const char *path = temporary_path("\xc3\xa9\xe5\x9c\xb0");
    OK(fs_model_save_file(&model, path));
    OK(fs_model_load_file(context, path, read_example, &model));
    wchar_t wide[512];
    (void)swprintf(wide, COUNT(wide), L"%s\u00e9\u5730", temporary_path(""));
    ck_assert_int_eq(_wremove(wide), 0);
}
END_TEST
#elif !defined(__wasm__)
START_TEST(a_killed_save_leaves_the_earlier_file_whole)
{
    fs_model model = example();
    const char *path = temporary_path("model");
    OK(fs_model_save_file(&model, path));
    values[0] = 9;
    const pid_t child = fork();
    if (child == 0) {
        /* The signal for a file that grows too large ends the process in the midst of writing. */
        (void)signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        _exit(fs_model_save_file(&model, path));
    }
    int how;
    ck_assert(waitpid(child, &how, 0) == child && WIFSIGNALED(how));
    OK(fs_model_load_file(context, path, read_example, &model));
    ck_assert_float_eq(values[0], 0);
    ck_assert_uint_eq(count_temporary_files(), 2);
    OK(fs_model_save_file(&model, path));
}
END_TEST

START_TEST(a_failed_save_leaves_the_earlier_file_whole)
{
    fs_model model = example();
    const char *path = temporary_path("model");
    OK(fs_model_save_file(&model, path));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    values[0] = 9;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    const foresim_status status = fs_model_save_file(&model, path);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(status, FORESIM_ERROR_IO);

    OK(fs_model_load_file(context, path, read_example, &model));
    ck_assert_float_eq(values[0], 0);
    ck_assert_uint_eq(count_temporary_files(), 1);
}
END_TEST

START_TEST(a_save_keeps_the_files_permissions)
{
    const fs_model model = example();
    const char *path = write_file("model", "", 0);
    ck_assert_int_eq(chmod(path, 0600), 0);
    OK(fs_model_save_file(&model, path));
    struct stat facts;
    ck_assert(stat(path, &facts) == 0 && (facts.st_mode & 0777) == 0600 && facts.st_size > 0);
}
END_TEST
#endif

START_TEST(paths_are_named_in_errors)
{
    const fs_model model = example();
    foresim_archive *archive;
    FAILS(foresim_archive_load_file(context, temporary_path("absent"), &archive), FORESIM_ERROR_IO,
          "absent: cannot open");
    FAILS(foresim_archive_load_file(context, temporary_path(""), &archive), FORESIM_ERROR_IO,
          "is a folder");
    FAILS(fs_model_save_file(&model, temporary_path("")), FORESIM_ERROR_IO, "is a folder");
    FAILS(fs_model_save_file(&model, temporary_path("no/model")), FORESIM_ERROR_IO,
          "no/model: cannot write");
}
END_TEST

START_TEST(only_utf8_is_saved)
{
    OK(fs_check_text("note", AWKWARD_TEXT, 100));
    FAILS(fs_check_text("note", "abcd", 3), FORESIM_ERROR_ARGUMENT, "longer than 3");
    static const char *const broken[] = {"\xe9t\xe9", "\xc0\xaf", "\xed\xa0\x80", "\xf0\x9f"};
    for (size_t i = 0; i < COUNT(broken); i++)
        FAILS(fs_check_text("note", broken[i], 100), FORESIM_ERROR_ARGUMENT, "not UTF-8");
}
END_TEST

START_TEST(one_tensor_is_set_in_pytorchs_order_or_not_at_all)
{
    const fs_model model = example();
    const real expected[] = {10, 40, 20, 50, 30, 60, 6, 7};
    OK(fs_model_set_tensor(&model, "layer.weight", (float[]){10, 20, 30, 40, 50, 60}, 6));
    FAILS(fs_model_set_tensor(&model, "layer.bias", (float[]){1, NAN}, 2), FORESIM_ERROR_ARGUMENT,
          "layer.bias[1] is NaN");
    FAILS(fs_model_set_tensor(&model, "layer.bias", (float[]){1}, 1), FORESIM_ERROR_ARGUMENT,
          "layer.bias has length 1, expected 2");
    FAILS(fs_model_set_tensor(&model, "layer", (float[]){1}, 1), FORESIM_ERROR_ARGUMENT,
          "no tensor 'layer'");
    ck_assert(same_bits(values, expected, sizeof values));
}
END_TEST

START_TEST(a_policy_can_be_copied_tensor_by_tensor)
{
    foresim_policy *source = small_policy(context, 1, 1);
    foresim_policy *copy = small_policy(context, 1, 2);
    foresim_archive *archive;
    OK(foresim_policy_save_file(source, temporary_path("policy")));
    OK(foresim_archive_load_file(context, temporary_path("policy"), &archive));
    for (size_t i = 0; foresim_archive_name(archive, i); i++) {
        const char *name = foresim_archive_name(archive, i);
        foresim_tensor tensor;
        OK(foresim_archive_tensor(archive, name, &tensor, sizeof tensor));
        const float *aligned = memcpy(scratch(tensor.bytes, 1), tensor.data, tensor.bytes);
        OK(foresim_policy_set_tensor(copy, name, aligned, tensor.bytes / sizeof(float)));
    }
    ck_assert(same_bits(weights_of(source), weights_of(copy),
                        foresim_policy_weight_count(copy) * sizeof(float)));
    foresim_archive_destroy(archive);
    foresim_policy_destroy(source);
    foresim_policy_destroy(copy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_model_is_stored_in_pytorchs_order_and_comes_back);
    tcase_add_test(tests, every_cut_and_every_flipped_bit_is_refused);
    tcase_add_loop_test(tests, a_malformed_header_is_explained, 0, COUNT(malformed));
    tcase_add_test(tests, another_writers_header_is_read);
    tcase_add_test(tests, wrong_tensors_change_nothing);
#ifdef _WIN32
    tcase_add_test(tests, a_failed_save_leaves_the_earlier_file_whole);
    tcase_add_test(tests, a_path_is_utf8);
#elif !defined(__wasm__)
    tcase_add_test(tests, a_failed_save_leaves_the_earlier_file_whole);
    tcase_add_test(tests, a_killed_save_leaves_the_earlier_file_whole);
    tcase_add_test(tests, a_save_keeps_the_files_permissions);
#endif
    tcase_add_test(tests, paths_are_named_in_errors);
    tcase_add_test(tests, only_utf8_is_saved);
    tcase_add_test(tests, one_tensor_is_set_in_pytorchs_order_or_not_at_all);
    tcase_add_test(tests, a_policy_can_be_copied_tensor_by_tensor);
}
