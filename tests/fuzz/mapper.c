/* The mapper handle. A script may spoil the predictor's file, and any map that it restores. */
#include "script.h"

#include <math.h>
#include <stdlib.h>

enum {
    CLASSES = 3,
    MOST_CALLS = 48,
    MOST_BEAMS = 255,
    MOST_DETECTIONS = 7,
    PLAN_SIDE = 12
};

/* NULL if its file was refused. */
static foresim_predictor *load_predictor(script *s)
{
    static uint8_t *file;
    static size_t length;
    static foresim_predictor *original;
    if (!original) {
        const foresim_predictor_config config = {sizeof config, 2, (const char *[]){"mug", "bed"},
                                                 0};
        require(accepted(foresim_predictor_create(context, &config, &original)) &&
                accepted(foresim_predictor_save(original, NULL, 0, &length)));
        file = malloc(length);
    }
    require(file && accepted(foresim_predictor_save(original, file, length, &length)));
    spoil_some(s, file, length);
    foresim_predictor *predictor = NULL;
    accepted(foresim_predictor_load(context, file, length, &predictor));
    return predictor;
}

static foresim_mapper_config choose_config(script *s)
{
    static const char *const names[CLASSES] = {"Bed", "Cat", "Mug"};
    foresim_mapper_config config = {sizeof config, .take_notes = 1, .class_count = CLASSES,
                                    .class_names = names};
    config.strategy = byte(s) % 4;
    config.match_scans = byte(s) % 2;
    config.cell_size = 0.02 * exp(number(s, 0, 3.9));
    config.size = config.cell_size * (128 + byte(s) % 32);
    config.radius = config.cell_size * number(s, 0, 8);
    config.reach = 0.1 * exp(number(s, 0, 6.9));
    config.view = number(s, 0.1, 6.284);
    config.laser_x = config.size / 20 * number(s, -1, 1);
    config.laser_y = config.size / 20 * number(s, -1, 1);
    return config;
}

typedef struct host {
    foresim_mapper *mapper;
    foresim_trainer *trainer;
    double cell_size;
    foresim_advice advice;
} host;

/* The robot goes where it was advised, and then slips. Its ranges are smooth between breaks. */
static void step(script *s, host *h)
{
    float ranges[MOST_BEAMS];
    int32_t classes[MOST_DETECTIONS];
    float detections[MOST_DETECTIONS * 3];
    foresim_senses senses = {sizeof senses, .ranges = ranges, .classes = classes,
                             .detections = detections};
    const double slip = byte(s) % 2 ? 0 : 30 * h->cell_size;
    senses.x = h->advice.x + slip * number(s, -1, 1);
    senses.y = h->advice.y + slip * number(s, -1, 1);
    senses.yaw = h->advice.yaw + slip * number(s, -1, 1);
    senses.beam_count = byte(s);
    senses.angle_min = number(s, -7, 7);
    senses.angle_increment = number(s, -6.9, 6.9) / fmax(senses.beam_count - 1.0, 1);
    senses.range_max = h->cell_size * number(s, 40, 1);
    const size_t run = 1 + byte(s) % 64;
    for (size_t i = 0; i < senses.beam_count; i++)
        ranges[i] = i % run ? ranges[i - 1] : (float)(h->cell_size * number(s, 30, 0));
    senses.has_image = byte(s) % 8 < 7;
    senses.detection_count = senses.has_image * byte(s) % (MOST_DETECTIONS + 1);
    for (size_t i = 0; i < senses.detection_count; i++) {
        classes[i] = (int32_t)(byte(s) % CLASSES);
        detections[3 * i] = (float)number(s, 1, 0);
        detections[3 * i + 1] = (float)number(s, -3.2, 3.2);
        detections[3 * i + 2] = (float)(h->cell_size * number(s, 0, 40));
    }
    if (accepted(foresim_mapper_step(h->mapper, &senses, &h->advice, sizeof h->advice)))
        require(isfinite(h->advice.x + h->advice.y + h->advice.yaw + h->advice.goal_x +
                         h->advice.goal_y) &&
                h->advice.chance >= 0 && h->advice.chance <= 1);
}

static void set_plan(script *s, const host *h)
{
    int8_t cells[PLAN_SIDE * PLAN_SIDE];
    const uint32_t width = 1 + byte(s) % PLAN_SIDE;
    const size_t length = (size_t)width * (1 + byte(s) % PLAN_SIDE);
    const double resolution = h->cell_size * number(s, 0.1, 14);
    double origin[3] = {h->advice.x, h->advice.y, 0};
    for (size_t i = 0; i < 3; i++)
        origin[i] += h->cell_size * number(s, -100, 100);
    for (size_t i = 0; i < length; i++)
        cells[i] = (int8_t)((int)(byte(s) % 102) - 1);
    accepted(foresim_mapper_set_map(h->mapper, cells, length, width, resolution, origin));
}

static void save_and_restore(script *s, const host *h)
{
    size_t length;
    require(accepted(foresim_mapper_save(h->mapper, NULL, 0, &length)));
    uint8_t *file = malloc(length);
    require(file && accepted(foresim_mapper_save(h->mapper, file, length, &length)));
    spoil_some(s, file, length < 1024 ? length : 1024); /* The header, the frame and the objects. */
    spoil_some(s, file + length / 2, length - length / 2);
    foresim_archive *archive = NULL;
    if (accepted(foresim_archive_load(context, file, length, &archive)))
        accepted(foresim_mapper_restore(h->mapper, archive));
    foresim_archive_destroy(archive);
    free(file);
}

static void read_all(const foresim_mapper *mapper)
{
    foresim_mapper_extent extent;
    size_t points = 0;
    require(accepted(foresim_mapper_get_extent(mapper, &extent, sizeof extent)) &&
            accepted(foresim_mapper_route(mapper, NULL, 0, &points)));
    const size_t area = (size_t)extent.width * extent.height;
    const size_t objects = extent.object_count;
    float *values = calloc(area + 1, sizeof *values);
    int32_t *classes = calloc(objects + 1, sizeof *classes);
    double *positions = calloc(2 * (objects + points) + 1, sizeof *positions);
    require(accepted(foresim_mapper_read(mapper, FORESIM_LAYER_CHANCE, values, area)) &&
            accepted(foresim_mapper_objects(mapper, classes, objects, positions, 2 * objects)) &&
            accepted(foresim_mapper_route(mapper, positions, 2 * points, &points)));
    free(values);
    free(classes);
    free(positions);
}

static void call(script *s, host *h)
{
    switch (byte(s) % 16) {
    case 1:
        require(accepted(foresim_mapper_search(h->mapper, (int32_t)(byte(s) % CLASSES))));
        break;
    case 2:
        set_plan(s, h);
        break;
    case 3:
        save_and_restore(s, h);
        break;
    case 4:
        read_all(h->mapper);
        break;
    case 5:
        require(accepted(foresim_trainer_look_back(h->trainer, h->mapper)));
        if (accepted(foresim_trainer_rehearse(h->trainer)))
            accepted(foresim_trainer_apply(h->trainer, 0.1F));
        break;
    default:
        step(s, h);
    }
}

void fuzz_mapper(const uint8_t *bytes, size_t size)
{
    script s = {bytes, bytes + size};
    foresim_predictor *predictor = load_predictor(&s);
    const foresim_mapper_config config = choose_config(&s);
    const foresim_hindsight_config hindsight = {sizeof hindsight, 16, 0};
    host h = {.cell_size = config.cell_size};
    if (predictor && accepted(foresim_mapper_create(predictor, &config, &h.mapper))) {
        require(accepted(foresim_trainer_create_hindsight(predictor, &hindsight, &h.trainer)) &&
                accepted(foresim_mapper_search(h.mapper, 0)));
        for (size_t calls = 0; calls < MOST_CALLS && s.next < s.end; calls++)
            call(&s, &h);
    }
    foresim_trainer_destroy(h.trainer);
    foresim_mapper_destroy(h.mapper);
    foresim_predictor_destroy(predictor);
}
