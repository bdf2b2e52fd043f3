#include "mapper/continuous/camera.h"

#include "mapper/ray.h"

#define RAY_SPACING 1.2 /* Cells between neighbouring rays at their ends. */

/* In metres. */
#define FARTHEST_OBJECT 50.0
#define UNKNOWN_DISTANCE 3.0 /* The guess at a detection that the laser says nothing about. */
#define FURNITURE_DEPTH 0.8  /* An object may be in sight this far beyond the laser's hit. */
#define USUAL_DEPTH 0.15     /* And it is guessed to lie this far beyond. */
#define BEARING_GATE 0.5     /* A landmark this near to a bearing's line may be the object. */

#define MISS_SHARE 0.8 /* A landmark can be missed only within this share of the view. */

/* The laser's height hides the tops of furniture, so the edge before it stands for them. */
static void mark_viewed(const foresim_mapper *mapper)
{
    const fs_occupancy_grid *grid = &mapper->grid;
    const double length = fmin(fs_mapper_cells(mapper, FS_LONGEST_RANGE), grid->shape->range);
    const size_t gaps = (size_t)ceil(mapper->config.view * length / RAY_SPACING);
    const double gap = mapper->config.view / (double)gaps;
    const double first = fs_yaw_of(grid->state) - mapper->config.view / 2;
    const fs_transform increment = {{0, 0}, cos(gap), sin(gap)};
    fs_point direction = {cos(first), sin(first)};
    for (size_t i = 0; i <= gaps; i++) {
        fs_ray ray = fs_ray_from(grid, fs_mapper_position(mapper), direction);
        while (fs_ray_advance(&ray, (float)length) && ray.cell->bits & FS_OPEN)
            fs_occupancy_view(ray.cell, fs_closeness(grid->shape, (double)ray.distance));
        direction = fs_turned(&increment, direction);
    }
}

/*
 * Without a distance, an object is guessed to be where a landmark of its class lies along that
 * heading, or else to stand on whatever the laser meets there.
 */
static double guess_distance(const foresim_mapper *mapper, int32_t class_index, double bearing)
{
    const fs_occupancy_state *pose = &mapper->state.grid;
    const double laser = fs_scan_length_at(&mapper->scan, bearing);
    const double sine = sin(pose->heading - bearing);
    const double cosine = cos(pose->heading - bearing);
    double guess = laser > 0 ? laser + fs_mapper_cells(mapper, USUAL_DEPTH)
                             : fs_mapper_cells(mapper, UNKNOWN_DISTANCE);
    double least_aside = fs_mapper_cells(mapper, BEARING_GATE);
    const fs_landmarks *landmarks = &mapper->landmarks;
    for (const fs_landmark *l = landmarks->list; l < fs_landmarks_end(landmarks); l++) {
        const fs_point offset = {(double)l->x - pose->x, (double)l->y - pose->y};
        const double along = offset.x * sine + offset.y * cosine;
        const double aside = fabs(offset.x * cosine - offset.y * sine);
        if ((int32_t)l->class_index == class_index && along > 0 && aside < least_aside) {
            least_aside = aside;
            guess = along;
        }
    }
    return guess;
}

static fs_sighting sighting_of(const foresim_mapper *mapper, int32_t class_index, const float *row)
{
    const double bearing = (double)row[FS_DETECTED_BEARING];
    const bool is_measured = row[FS_DETECTED_DISTANCE] > 0 && isfinite(row[FS_DETECTED_DISTANCE]);
    const double metres = fmin((double)row[FS_DETECTED_DISTANCE], FARTHEST_OBJECT);
    const double heading = mapper->state.grid.heading - bearing;
    return (fs_sighting){
        .class_index = (uint32_t)class_index,
        .confidence = row[FS_DETECTED_CONFIDENCE],
        .sine = sin(heading),
        .cosine = cos(heading),
        .distance = fmax(is_measured ? fs_mapper_cells(mapper, metres)
                                     : guess_distance(mapper, class_index, bearing),
                         1),
        .is_measured = is_measured,
    };
}

typedef struct image {
    const foresim_mapper *mapper;
    const foresim_senses *senses;
} image;

static bool shows_class(const foresim_senses *senses, uint32_t class_index)
{
    for (size_t i = 0; i < senses->detection_count; i++)
        if ((uint32_t)senses->classes[i] == class_index)
            return true;
    return false;
}

/* A landmark is expected in the view, from the side and the distances that it was seen from. */
static bool is_expected(const fs_landmark *l, const void *camera)
{
    const image *view = camera;
    const foresim_mapper *mapper = view->mapper;
    const fs_point position = fs_landmark_position(l);
    const fs_point here = fs_mapper_position(mapper);
    const double distance = fs_mapper_distance(mapper, position);
    if (distance > (double)l->farthest ||
        (here.x - position.x) * (double)(l->seen_from[0] - l->x) +
                (here.y - position.y) * (double)(l->seen_from[1] - l->y) <
            0)
        return false;
    const double bearing = fs_mapper_turn_to(mapper, fs_mapper_yaw_to(mapper, position));
    return fabs(bearing) < MISS_SHARE * mapper->config.view / 2 &&
           distance < fs_scan_length_at(&mapper->scan, bearing) +
                          fs_mapper_cells(mapper, FURNITURE_DEPTH) &&
           !shows_class(view->senses, l->class_index);
}

/* Misses count once for each new view, however many images the camera takes from there. */
static void fade(foresim_mapper *mapper, const foresim_senses *senses)
{
    const fs_occupancy_state *pose = &mapper->state.grid;
    if (fs_view_novelty(&mapper->grid, 0, mapper->state.faded_at) < 1)
        return;
    mapper->state.faded_at = fs_vantage_of(pose, 0);
    fs_landmarks_fade(&mapper->landmarks, pose->step, is_expected, &(image){mapper, senses});
}

static const fs_landmark *nearest_target_in_image(const foresim_mapper *mapper)
{
    const fs_landmark *nearest = NULL;
    double least = HUGE_VAL;
    for (const fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks);
         l++) {
        if ((int32_t)l->class_index != mapper->target || l->latest_step != mapper->state.grid.step)
            continue;
        const double distance = fs_mapper_distance(mapper, fs_landmark_position(l));
        nearest = distance < least ? l : nearest;
        least = fmin(distance, least);
    }
    return nearest;
}

fs_target_sighting fs_camera_observe(foresim_mapper *mapper, const foresim_senses *senses)
{
    mark_viewed(mapper);
    double measured = HUGE_VAL;
    for (size_t i = 0; i < senses->detection_count; i++) {
        const fs_sighting sighting =
            sighting_of(mapper, senses->classes[i], senses->detections + i * FS_DETECTED_SIZE);
        if (sighting.confidence == 0)
            continue;
        fs_landmarks_add(&mapper->landmarks, &mapper->grid, &sighting);
        if (senses->classes[i] == mapper->target && sighting.is_measured)
            measured = fmin(measured, sighting.distance);
    }
    fade(mapper, senses);
    return (fs_target_sighting){nearest_target_in_image(mapper), measured};
}
