/* The predictor handle: its classes, its weights and its file. */
#include "mapper/continuous/predictor.h"
#include "rover.h"
#include "store/model.h"

START_TEST(a_file_keeps_the_names_and_the_weights)
{
    char longest[64] = {0};
    memset(longest, 'x', 63);
    const char *names[] = {"Caf\xc3\xa9 \"table\"", "a,b\\c", longest};
    foresim_predictor *predictor = predictor_of(context, names, 3);
    const size_t count = foresim_predictor_weight_count(predictor);
    OK(foresim_predictor_set_weights(predictor, noisy_floats(count), count));
    size_t size;
    OK(foresim_predictor_save(predictor, NULL, 0, &size));
    char *bytes = scratch(size, 1);
    OK(foresim_predictor_save(predictor, bytes, size, &size));
    OK(foresim_predictor_save_file(predictor, temporary_path("predictor")));

    foresim_predictor *loaded;
    OK(_i ? foresim_predictor_load(context, bytes, size, &loaded)
          : foresim_predictor_load_file(context, temporary_path("predictor"), &loaded));
    foresim_predictor_config config;
    OK(foresim_predictor_get_config(loaded, &config, sizeof config));
    ck_assert_uint_eq(config.class_count, 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_str_eq(config.class_names[i], names[i]);
    ck_assert(have_same_weights(predictor, loaded));
    foresim_predictor_destroy(loaded);

    FAILS(foresim_predictor_load(context, bytes, size - 1, &loaded), FORESIM_ERROR_FORMAT, "bytes");
    bytes[size - 1] ^= 1;
    FAILS(foresim_predictor_load(context, bytes, size, &loaded), FORESIM_ERROR_FORMAT, "altered");
    foresim_predictor_destroy(predictor);
}
END_TEST

static foresim_status load_with(const foresim_predictor *predictor, uint64_t count,
                                const char *classes)
{
    fs_model model = fs_predictor_model(predictor);
    for (fs_model_entry *entry = model.entries; entry < model.entries + model.entry_count;
         entry++) {
        if (strcmp(entry->key, "class_count") == 0)
            entry->number = count;
        if (strcmp(entry->key, "classes") == 0)
            entry->text = classes;
    }
    OK(fs_model_save_file(&model, temporary_path("predictor")));
    foresim_predictor *loaded = NULL;
    const foresim_status status =
        foresim_predictor_load_file(context, temporary_path("predictor"), &loaded);
    foresim_predictor_destroy(loaded);
    return status;
}

START_TEST(a_file_whose_classes_do_not_add_up_is_refused)
{
    foresim_predictor *predictor = predictor_of(context, class_names, 2);
    char overlong[67] = "a\n";
    memset(overlong + 2, 'x', 64);
    const char *lists[] = {"a", "a\nb\nc", "a\nA", "\nb", "a\nb\tc", overlong};
    OK(load_with(predictor, 2, "a\nb"));
    for (size_t i = 0; i < COUNT(lists); i++)
        FAILS(load_with(predictor, 2, lists[i]), FORESIM_ERROR_FORMAT, "not 2 different names");
    FAILS(load_with(predictor, 3, "a\nb\nc"), FORESIM_ERROR_FORMAT, "tensor");
    FAILS(load_with(predictor, 0, ""), FORESIM_ERROR_FORMAT, "0 classes");
    FAILS(load_with(predictor, 1025, ""), FORESIM_ERROR_FORMAT, "1025 classes");
    foresim_predictor_destroy(predictor);

    foresim_mapper *mapper = mapper_with(small_map());
    OK(foresim_mapper_save_file(mapper, temporary_path("map")));
    FAILS(foresim_predictor_load_file(context, temporary_path("map"), &predictor),
          FORESIM_ERROR_FORMAT, "'map', expected 'predictor'");
    FAILS(foresim_predictor_load_file(context, temporary_path("none"), &predictor),
          FORESIM_ERROR_IO, "none");
    foresim_mapper_destroy(mapper);
}
END_TEST

START_TEST(the_seed_chooses_the_first_weights)
{
    foresim_predictor *predictors[3];
    for (size_t i = 0; i < 3; i++) {
        foresim_predictor_config config = {sizeof config, CLASS_COUNT, class_names, i / 2};
        OK(foresim_predictor_create(context, &config, &predictors[i]));
        OK(foresim_predictor_get_config(predictors[i], &config, sizeof config));
        ck_assert_uint_eq(config.seed, i / 2);
    }
    ck_assert(have_same_weights(predictors[0], predictors[1]));
    ck_assert(!have_same_weights(predictors[0], predictors[2]));
    for (size_t i = 0; i < 3; i++)
        foresim_predictor_destroy(predictors[i]);
}
END_TEST

START_TEST(weights_that_overflow_still_let_a_search_succeed)
{
    foresim_predictor *predictor = predictor_of(context, class_names, CLASS_COUNT);
    const size_t count = foresim_predictor_weight_count(predictor);
    float *weights = noisy_floats(count);
    for (size_t i = 0; i < count; i++)
        weights[i] *= 1e38F;
    OK(foresim_predictor_set_weights(predictor, weights, count));
    const foresim_mapper_config config = small_map();
    foresim_mapper *mapper;
    OK(foresim_mapper_create(predictor, &config, &mapper));
    rover r = rover_for(two_rooms(), mapper, config);
    expect_to_find(&r, "Mug");
    foresim_mapper_destroy(mapper);
    foresim_predictor_destroy(predictor);
}
END_TEST

static foresim_status create_with(const char *const *names, uint32_t count)
{
    const foresim_predictor_config config = {sizeof config, count, names, 0};
    foresim_predictor *predictor;
    return foresim_predictor_create(context, &config, &predictor);
}

START_TEST(bad_arguments_are_refused)
{
    char overlong[65] = {0};
    memset(overlong, 'x', 64);
    REFUSED(create_with(class_names, 0), "class_count");
    REFUSED(create_with(class_names, 1025), "class_count");
    REFUSED(create_with(NULL, 1), "class_names");
    REFUSED(create_with((const char *[]){"a", NULL}, 2), "class 1 has no name");
    REFUSED(create_with((const char *[]){" _"}, 1), "class 0 has no name");
    REFUSED(create_with((const char *[]){overlong}, 1), "63 bytes");
    REFUSED(create_with((const char *[]){"caf\xe9"}, 1), "UTF-8");
    REFUSED(create_with((const char *[]){"a\nb"}, 1), "line break");
    REFUSED(create_with((const char *[]){"TV stand", "tv_stand"}, 2), "the same name");

    foresim_predictor *predictor = predictor_of(context, class_names, CLASS_COUNT);
    const size_t count = foresim_predictor_weight_count(predictor);
    float *weights = predictor_weights(predictor);
    size_t size;
    CONFIG(predictor_config, config);
    REFUSED(foresim_predictor_create(NULL, &config, &predictor), "context");
    REFUSED(foresim_predictor_create(context, NULL, &predictor), "config");
    REFUSED(foresim_predictor_create(context, &config, NULL), "predictor");
    REFUSED(foresim_predictor_load(context, weights, count, NULL), "predictor");
    REFUSED(foresim_predictor_load(context, NULL, count, &predictor), "bytes");
    REFUSED(foresim_predictor_load_file(context, NULL, &predictor), "path");
    REFUSED(foresim_predictor_load_file(context, "path", NULL), "predictor");
    REFUSED(foresim_predictor_save(NULL, NULL, 0, &size), "predictor");
    REFUSED(foresim_predictor_save(predictor, weights, count, &size), "capacity");
    REFUSED(foresim_predictor_save_file(NULL, temporary_path("predictor")), "predictor");
    REFUSED(foresim_predictor_save_file(predictor, NULL), "path");
    REFUSED(foresim_predictor_get_config(NULL, &config, sizeof config), "predictor");
    REFUSED(foresim_predictor_get_config(predictor, NULL, sizeof config), "config");
    REFUSED(foresim_predictor_get_weights(NULL, weights, count), "predictor");
    REFUSED(foresim_predictor_get_weights(predictor, weights, count - 1), "length");
    REFUSED(foresim_predictor_set_weights(NULL, weights, count), "predictor");
    REFUSED(foresim_predictor_set_weights(predictor, NULL, count), "weights");
    REFUSED(foresim_predictor_set_weights(predictor, weights, count - 1), "length");
    ck_assert_uint_eq(foresim_predictor_weight_count(NULL), 0);
    foresim_predictor_destroy(predictor);
    foresim_predictor_destroy(NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_keeps_the_names_and_the_weights, 0, 2);
    tcase_add_test(tests, a_file_whose_classes_do_not_add_up_is_refused);
    tcase_add_test(tests, the_seed_chooses_the_first_weights);
    tcase_add_test(tests, weights_that_overflow_still_let_a_search_succeed);
    tcase_add_test(tests, bad_arguments_are_refused);
}
