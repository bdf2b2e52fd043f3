#include "mapper/discrete/boxes.h"

#define FIRST_SIZE 0.25          /* Metres: half of any object's diagonal, before training. */
#define MOST_LOG_SIZE 10         /* Keeps a learned size finite. */
#define LEAST_DIAGONAL 1e-9      /* Keeps the depth of an empty box finite. */
#define FARTHEST 12.0            /* Metres: no guess is farther away. */
#define FARTHEST_MEASURED 1000.0 /* Metres. Keeps the filter's numbers finite. */
#define LEAST_RUN 0.1            /* Keeps the slope of a near-vertical ray finite. */
#define VIEW_EDGE ((real)0.99)   /* A box that reaches this far out is cut by the edge. */
#define CENTRAL_VIEW ((real)0.5) /* Farther to the side, perspective stretches a box. */

#define MISS_RANGE 2.0  /* Metres: a confirmed landmark can be missed only within this range. */
#define MISS_MARGIN 0.2 /* And only this far inside the view: see fs_landmark_margin. */

static bool is_cut(const real *box)
{
    return fs_abs(box[FS_BOX_X]) + box[FS_BOX_WIDTH] > VIEW_EDGE ||
           fs_abs(box[FS_BOX_Y]) + box[FS_BOX_HEIGHT] > VIEW_EDGE;
}

/* In metres along the camera's axis: the class's usual size over the box's apparent size. */
static double depth_of(const fs_detections *detections, size_t class_index)
{
    const real *box = detections->table + class_index * FS_BOX_SIZE;
    const double diagonal =
        detections->half_view * hypot((double)box[FS_BOX_WIDTH], (double)box[FS_BOX_HEIGHT]);
    const double size =
        FIRST_SIZE * exp(fmin((double)detections->log_sizes[class_index], MOST_LOG_SIZE));
    return fmin(size / fmax(diagonal, LEAST_DIAGONAL), FARTHEST);
}

static fs_sighting sighting_of(const fs_occupancy_state *pose, const fs_detections *detections,
                               size_t class_index)
{
    const real *box = detections->table + class_index * FS_BOX_SIZE;
    const double right = detections->half_view * (double)box[FS_BOX_X];
    const double ahead = cos(detections->pitch) +
                         detections->half_view * (double)box[FS_BOX_Y] * sin(detections->pitch);
    const double rise = detections->half_view * (double)box[FS_BOX_Y] * cos(detections->pitch) -
                        sin(detections->pitch);
    const double bearing = pose->heading + atan2(right, ahead);
    const bool is_measured = detections->distances && detections->distances[class_index] > 0;
    const double metres = is_measured ? (double)detections->distances[class_index]
                                      : depth_of(detections, class_index) * hypot(right, ahead);
    return (fs_sighting){
        .class_index = (uint32_t)class_index,
        .confidence = (float)box[FS_CONFIDENCE],
        .sine = sin(bearing),
        .cosine = cos(bearing),
        .distance = fmax(
            fmin(metres, is_measured ? FARTHEST_MEASURED : FARTHEST) / detections->cell_size, 1),
        .slope = rise / fmax(hypot(right, ahead), LEAST_RUN),
        .width = fmin(fabs(detections->half_view * (double)box[FS_BOX_WIDTH]), 1),
        .height = fmin(fabs(detections->half_view * (double)box[FS_BOX_HEIGHT]), 1),
        .pitch = detections->pitch,
        .is_cut = is_cut(box),
        .is_measured = is_measured,
    };
}

double fs_landmark_margin(const fs_landmark *landmark, const fs_occupancy_state *pose,
                          const fs_detections *detections)
{
    const double x = (double)landmark->x - pose->x;
    const double y = (double)landmark->y - pose->y;
    const double ahead = x * sin(pose->heading) + y * cos(pose->heading);
    const double right = x * cos(pose->heading) - y * sin(pose->heading);
    const double depth =
        ahead * cos(detections->pitch) - (double)landmark->rise * sin(detections->pitch);
    const double up =
        ahead * sin(detections->pitch) + (double)landmark->rise * cos(detections->pitch);
    return depth > 0 ? fmax(1 - fmax(fabs(right), fabs(up)) / (depth * detections->half_view), -1)
                     : -1;
}

typedef struct view {
    const fs_occupancy_state *pose;
    const fs_detections *detections;
} view;

static bool is_expected(const fs_landmark *l, const void *camera)
{
    const view *v = camera;
    const double near = MISS_RANGE / v->detections->cell_size;
    const double x = (double)l->x - v->pose->x;
    const double y = (double)l->y - v->pose->y;
    /* An unconfirmed landmark may be a false positive, so it fades at any distance. */
    return (x * x + y * y < near * near || l->evidence < FS_CONFIRMED) &&
           fs_landmark_margin(l, v->pose, v->detections) > MISS_MARGIN;
}

void fs_boxes_observe(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                      const fs_detections *detections)
{
    for (size_t i = 0; i < detections->classes; i++)
        if ((float)detections->table[i * FS_BOX_SIZE + FS_CONFIDENCE] > 0) {
            const fs_sighting sighting = sighting_of(grid->state, detections, i);
            fs_landmark *landmark = fs_landmarks_add(landmarks, grid, &sighting);
            if (sighting.is_measured)
                landmark->radius = 0; /* It lies on the object's near side. */
        }
    fs_landmarks_fade(landmarks, grid->state->step, is_expected, &(view){grid->state, detections});
}

static bool shows_its_size(const real *box)
{
    return box[FS_CONFIDENCE] > 0 && !is_cut(box) && fs_abs(box[FS_BOX_X]) < CENTRAL_VIEW;
}

void fs_add_size_gradient(const fs_detections *before, const fs_detections *after, double metres,
                          real scale, real *d_log_sizes)
{
    for (size_t i = 0; i < after->classes; i++) {
        if (!shows_its_size(before->table + i * FS_BOX_SIZE) ||
            !shows_its_size(after->table + i * FS_BOX_SIZE))
            continue;
        const double nearer = depth_of(before, i) - depth_of(after, i);
        if (nearer > 0)
            d_log_sizes[i] += nearer > metres * cos(after->pitch) ? scale : -scale;
    }
}
