/*
 * A robot for the mapper's suites, whose laser and strides can be of any kind. It lives among a
 * sketch's walls, knows its pose exactly, and detects every thing that is in sight and near enough.
 */
#ifndef TESTS_MAPPER_CONTINUOUS_ROVER_H
#define TESTS_MAPPER_CONTINUOUS_ROVER_H

#include "../../sim/robot/robots.h"

#define ROVER_SIGHT 3.0 /* Metres. */
#define REFUSED(call, words) FAILS(call, FORESIM_ERROR_ARGUMENT, words)

enum {
    MUG,
    SOFA,
    BED,
    VASE,
    CLASS_COUNT
};

static const char *const class_names[CLASS_COUNT] = {"Mug", "Sofa", "Bed", "Flower Vase"};

typedef struct rover {
    sketch world;
    foresim_mapper *mapper;
    foresim_mapper_config config;
    double x, y, yaw;
    double shift; /* Added to the x and y that the mapper is told. */

    uint32_t beams;
    double angle_min, angle_increment;
    double stride, turn; /* The most in one frame. */
    double margin;       /* How much of its radius is only for safety. */
    bool lacks_distances;

    float *ranges;
    int32_t classes[MOST_SKETCHED];
    float detections[MOST_SKETCHED][3];
    foresim_advice advice;
    double travelled, least_clearance;
} rover;

static inline foresim_predictor *predictor_of(foresim_context *owner, const char *const *names,
                                              uint32_t count)
{
    const foresim_predictor_config config = {sizeof config, count, names, 0};
    foresim_predictor *predictor = NULL;
    OK(foresim_predictor_create(owner, &config, &predictor));
    return predictor;
}

static inline float *predictor_weights(const foresim_predictor *predictor)
{
    const size_t count = foresim_predictor_weight_count(predictor);
    float *weights = scratch(count, sizeof *weights);
    OK(foresim_predictor_get_weights(predictor, weights, count));
    return weights;
}

static inline bool have_same_weights(const foresim_predictor *a, const foresim_predictor *b)
{
    return same_bits(predictor_weights(a), predictor_weights(b),
                     foresim_predictor_weight_count(a) * sizeof(float));
}

static inline foresim_mapper_config small_map(void)
{
    CONFIG(mapper_config, config);
    config.size = 32;
    return config;
}

/* With an untrained predictor of the four classes. */
static inline foresim_mapper *mapper_with(foresim_mapper_config config)
{
    foresim_predictor *predictor = predictor_of(context, class_names, CLASS_COUNT);
    foresim_mapper *mapper = NULL;
    OK(foresim_mapper_create(predictor, &config, &mapper));
    foresim_predictor_destroy(predictor);
    return mapper;
}

/* Two rooms, with a door 1 m wide at (4, 5.5). A sofa is in the first, and a mug in the second. */
static inline sketch two_rooms(void)
{
    sketch s = walled(7);
    add_wall(&s, 4, 0, 4, 5);
    add_wall(&s, 4, 6, 4, 7);
    add_thing(&s, "Sofa", 3, 1.5, 0.1);
    add_thing(&s, "Mug", 6, 0.8, 0.1);
    return s;
}

/* `span` is negative for a clockwise scan. */
static inline void fit_laser(rover *r, uint32_t beams, double span)
{
    r->beams = beams;
    r->angle_min = -span / 2;
    r->angle_increment = span / fmax(beams, 1);
    r->ranges = scratch(beams, sizeof *r->ranges);
}

/* It starts at (1, 1.5), facing +x. */
static inline rover rover_for(sketch world, foresim_mapper *mapper, foresim_mapper_config config)
{
    rover r = {world,
               mapper,
               config,
               .x = 1,
               .y = 1.5,
               .margin = 0.02,
               .stride = 0.25,
               .turn = 30 * DEGREES,
               .least_clearance = HUGE_VAL};
    fit_laser(&r, 180, 2 * PI);
    return r;
}

static inline rover rover_in(sketch world, foresim_mapper_config config)
{
    return rover_for(world, mapper_with(config), config);
}

static inline double range_along(const sketch *s, double x, double y, double yaw)
{
    const double cosine = cos(yaw);
    const double sine = sin(yaw);
    double least = HUGE_VAL;
    for (size_t i = 0; i < s->wall_count; i++) {
        const double *w = s->walls[i];
        const double cross = cosine * (w[3] - w[1]) - sine * (w[2] - w[0]);
        const double range = ((w[0] - x) * (w[3] - w[1]) - (w[1] - y) * (w[2] - w[0])) / cross;
        const double share = ((w[0] - x) * sine - (w[1] - y) * cosine) / cross;
        if (range > 0 && range < least && share > -1e-9 && share < 1 + 1e-9)
            least = range;
    }
    return least;
}

static inline void report(rover *r, foresim_senses *senses, int32_t class_index, double confidence,
                          double bearing, double distance)
{
    r->classes[senses->detection_count] = class_index;
    memcpy(r->detections[senses->detection_count++],
           (float[3]){(float)confidence, (float)bearing, (float)distance}, sizeof r->detections[0]);
}

static inline foresim_senses sense(rover *r)
{
    foresim_senses senses = {sizeof senses,
                             r->beams,
                             .has_image = 1,
                             .x = r->x + r->shift,
                             .y = r->y + r->shift,
                             .yaw = r->yaw,
                             .angle_min = r->angle_min,
                             .angle_increment = r->angle_increment,
                             .range_max = 8,
                             .ranges = r->ranges,
                             .classes = r->classes,
                             .detections = (const float *)r->detections};
    const double x = r->x + r->config.laser_x * cos(r->yaw) - r->config.laser_y * sin(r->yaw);
    const double y = r->y + r->config.laser_x * sin(r->yaw) + r->config.laser_y * cos(r->yaw);
    for (uint32_t i = 0; i < r->beams; i++)
        r->ranges[i] =
            (float)range_along(&r->world, x, y, r->yaw + r->angle_min + i * r->angle_increment);
    for (size_t i = 0; i < r->world.object_count; i++) {
        const double *box = r->world.boxes[i];
        const double distance = hypot(box[0] - r->x, box[2] - r->y);
        const double yaw = atan2(box[2] - r->y, box[0] - r->x);
        const double bearing = remainder(yaw - r->yaw, 2 * PI);
        const int32_t class_index = foresim_mapper_class_index(r->mapper, r->world.types[i]);
        if (class_index >= 0 && fabs(bearing) < r->config.view / 2 &&
            distance < fmin(ROVER_SIGHT, range_along(&r->world, r->x, r->y, yaw)))
            report(r, &senses, class_index, 0.8, bearing,
                   r->lacks_distances ? (double)NAN : distance);
    }
    return senses;
}

/* Returns the search's state. */
static inline uint32_t tell(rover *r, foresim_senses senses)
{
    if (foresim_mapper_step(r->mapper, &senses, &r->advice, sizeof r->advice) != FORESIM_OK)
        ck_abort_msg("%s", foresim_last_error());
    return r->advice.state;
}

/* One frame's move. It goes through walls too, and `least_clearance` then shows that. */
static inline void move_toward(rover *r, double x, double y, double yaw)
{
    const double distance = hypot(x - r->x, y - r->y);
    const double turn =
        remainder((distance > 1e-6 ? atan2(y - r->y, x - r->x) : yaw) - r->yaw, 2 * PI);
    r->yaw += fmin(fmax(turn, -r->turn), r->turn);
    const double length = fabs(turn) <= r->turn ? fmin(distance, r->stride) : 0;
    r->x += length * cos(r->yaw);
    r->y += length * sin(r->yaw);
    r->travelled += length;
    for (size_t i = 0; i < r->world.wall_count; i++)
        r->least_clearance =
            fmin(r->least_clearance, distance_to_wall(r->world.walls[i], r->x, r->y));
}

static inline bool has_ended(uint32_t state)
{
    return state == FORESIM_MAPPER_FOUND || state == FORESIM_MAPPER_EXHAUSTED;
}

static inline void follow_advice(rover *r)
{
    move_toward(r, r->advice.x - r->shift, r->advice.y - r->shift, r->advice.yaw);
}

/* Follow the advice until the search ends, or for as long as 250 m would take. */
static inline uint32_t go_on(rover *r)
{
    for (int frame = 0; frame < 250 / r->stride && !has_ended(tell(r, sense(r))); frame++)
        follow_advice(r);
    return r->advice.state;
}

static inline uint32_t search_for(rover *r, const char *name)
{
    EXPECT(foresim_mapper_search(r->mapper, foresim_mapper_class_index(r->mapper, name)) ==
           FORESIM_OK);
    r->travelled = 0;
    return go_on(r);
}

/* It must stop within reach of one, and never have touched a wall. */
static inline void expect_to_find(rover *r, const char *name)
{
    ck_assert_uint_eq(search_for(r, name), FORESIM_MAPPER_FOUND);
    double least = HUGE_VAL;
    for (size_t i = 0; i < r->world.object_count; i++)
        if (strcmp(r->world.types[i], name) == 0)
            least = fmin(least, hypot(r->world.boxes[i][0] - r->x, r->world.boxes[i][2] - r->y));
    ck_assert_double_le(least, r->config.reach);
    ck_assert_double_ge(r->least_clearance, r->config.radius - r->margin);
}

/* Whatever the advice. */
static inline void drive_straight_to(rover *r, double x, double y)
{
    for (tell(r, sense(r)); hypot(x - r->x, y - r->y) > 1e-5; tell(r, sense(r)))
        move_toward(r, x, y, 0);
}

static inline void look_around(rover *r)
{
    for (int i = 0; i < 12; i++) {
        tell(r, sense(r));
        r->yaw += 30 * DEGREES;
    }
}

/* ---- Reading a mapper ---- */

static inline foresim_mapper_extent extent_of(const foresim_mapper *mapper)
{
    foresim_mapper_extent extent;
    EXPECT(foresim_mapper_get_extent(mapper, &extent, sizeof extent) == FORESIM_OK);
    return extent;
}

typedef struct layer {
    foresim_mapper_extent extent;
    float *values;
} layer;

static inline layer layer_of(const foresim_mapper *mapper, uint32_t which)
{
    layer l = {.extent = extent_of(mapper)};
    const size_t count = (size_t)l.extent.width * l.extent.height;
    l.values = scratch(count, sizeof *l.values);
    OK(foresim_mapper_read(mapper, which, l.values, count));
    return l;
}

/* -1 outside the map. */
static inline float value_at(const layer *l, double x, double y)
{
    const double column = floor((x - l->extent.origin_x) / l->extent.cell_size);
    const double row = floor((y - l->extent.origin_y) / l->extent.cell_size);
    if (column < 0 || row < 0 || column >= l->extent.width || row >= l->extent.height)
        return -1;
    return l->values[(size_t)(row * l->extent.width + column)];
}

static inline float occupancy_at(const foresim_mapper *mapper, double x, double y)
{
    const layer occupancy = layer_of(mapper, FORESIM_LAYER_OCCUPANCY);
    return value_at(&occupancy, x, y);
}

/* Whether the cell of a point is blocked, or one beside it. */
static inline bool has_wall_near(const foresim_mapper *mapper, double x, double y)
{
    const layer occupancy = layer_of(mapper, FORESIM_LAYER_OCCUPANCY);
    const double side = occupancy.extent.cell_size;
    bool found = false;
    for (int across = -1; across <= 1; across++)
        for (int up = -1; up <= 1; up++)
            found |= value_at(&occupancy, x + across * side, y + up * side) == 1;
    return found;
}

/* To the nearest confirmed object of a class; infinite if there is none. */
static inline double distance_to_object(const foresim_mapper *mapper, int32_t class_index, double x,
                                        double y)
{
    const size_t count = extent_of(mapper).object_count;
    int32_t *classes = scratch(count, sizeof *classes);
    double *positions = scratch(2 * count, sizeof *positions);
    OK(foresim_mapper_objects(mapper, classes, count, positions, 2 * count));
    double least = HUGE_VAL;
    for (size_t i = 0; i < count; i++)
        if (classes[i] == class_index)
            least = fmin(least, hypot(positions[2 * i] - x, positions[2 * i + 1] - y));
    return least;
}

typedef struct saved_map {
    uint8_t *bytes;
    size_t size;
} saved_map;

static inline saved_map save_map(const foresim_mapper *mapper)
{
    saved_map map;
    OK(foresim_mapper_save(mapper, NULL, 0, &map.size));
    map.bytes = scratch(map.size, 1);
    OK(foresim_mapper_save(mapper, map.bytes, map.size, &map.size));
    return map;
}

static inline bool holds_map(const foresim_mapper *mapper, saved_map map)
{
    const saved_map own = save_map(mapper);
    return own.size == map.size && same_bits(own.bytes, map.bytes, map.size);
}

#endif
