#include "mapper/landmarks.h"

#include "base/invariant.h"

/* ---- From a box to a sighting ---- */

#define FIRST_SIZE 0.25          /* Metres: half of any object's diagonal, before training. */
#define MOST_LOG_SIZE 10         /* Keeps a learned size finite. */
#define LEAST_DIAGONAL 1e-9      /* Keeps the depth of an empty box finite. */
#define FARTHEST 12.0            /* Metres: no sighting is placed farther away. */
#define LEAST_RUN 0.1            /* Keeps the slope of a near-vertical ray finite. */
#define VIEW_EDGE ((real)0.99)   /* A box that reaches this far out is cut by the edge. */
#define CENTRAL_VIEW ((real)0.5) /* Farther to the side, perspective stretches a box. */

/*
 * ---- Data association: the gate that a landmark must pass to match a sighting ----
 *
 * The gate's half-width is a constant, in cells, plus a part that grows with the distance.
 */

#define GATE_ACROSS 2
#define GATE_ABOVE 1.5
#define GATE_ALONG 2
#define GATE_ANGLE 0.15 /* Radians, added to the box's own half-size. */
#define GATE_BEHIND 1   /* Cells: how far behind the camera a landmark may lie. */

/* ---- Agreement: the misfits at which a sighting gives half of its evidence ---- */

#define BEARING_TOLERANCE 0.06 /* Radians. */
#define CENTRE_TOLERANCE 0.3   /* Added to that, as a share of the box's size. */
#define CUT_CENTRE_TOLERANCE 1 /* The same, for a box that is cut. */
#define SIZE_TOLERANCE 0.25    /* Of the logarithm of the box's size. */
#define CUT_SIZE_TOLERANCE 0.8

/* ---- The information filter: a sighting's standard deviations ---- */

#define DEPTH_ERROR 0.35   /* As a share of the distance. */
#define CUT_DEPTH_FACTOR 2 /* A box that is cut tells the distance this many times worse. */
#define BEARING_ERROR 0.01 /* Radians. */
#define CENTRE_ERROR 0.1   /* Of a box's centre from its object's, as a share of the box's size. */
#define CUT_CENTRE_ERROR 0.7

/* How far the filter may move a landmark from where its size puts it, as shares of the distance. */
#define MOST_NEARER 0.6
#define MOST_FARTHER 1.5

/* The share of its information that a landmark keeps at each sighting, since errors repeat. */
#define FORGETTING_FACTOR 0.8

/* ---- Evidence: sightings add to it, and misses take from it ---- */

#define MOST_EVIDENCE 6.0F
#define LEAST_EVIDENCE 0.2F /* A landmark with less is dropped. */
#define KEPT_ON_A_MISS 0.75F
#define MISS_RANGE 2.0  /* Metres: a confirmed landmark can be missed only within this range. */
#define MISS_MARGIN 0.2 /* And only this far inside the view: see fs_landmark_margin. */

/* ---- Bounds on a landmark from a snapshot, far beyond any that the filter makes ---- */

#define MOST_MAGNITUDE 1e9F
#define MOST_STRETCH 10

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

/* A detection on the floor's plane. Lengths are in cells. */
typedef struct sighting {
    double sine, cosine, distance;
    double slope;         /* Upward. */
    double width, height; /* Half of each, in radians. */
    bool is_cut;
} sighting;

static sighting sighting_of(const fs_occupancy_state *pose, const fs_detections *detections,
                            size_t class_index)
{
    const real *box = detections->table + class_index * FS_BOX_SIZE;
    const double right = detections->half_view * (double)box[FS_BOX_X];
    const double ahead = cos(detections->pitch) +
                         detections->half_view * (double)box[FS_BOX_Y] * sin(detections->pitch);
    const double rise = detections->half_view * (double)box[FS_BOX_Y] * cos(detections->pitch) -
                        sin(detections->pitch);
    const double bearing = pose->heading + atan2(right, ahead);
    const double metres = fmin(depth_of(detections, class_index) * hypot(right, ahead), FARTHEST);
    return (sighting){
        .sine = sin(bearing),
        .cosine = cos(bearing),
        .distance = fmax(metres / detections->cell_size, 1),
        .slope = rise / fmax(hypot(right, ahead), LEAST_RUN),
        .width = fmin(fabs(detections->half_view * (double)box[FS_BOX_WIDTH]), 1),
        .height = fmin(fabs(detections->half_view * (double)box[FS_BOX_HEIGHT]), 1),
        .is_cut = is_cut(box),
    };
}

/* The landmark of this class that fits the sighting best, or NULL. A misfit of 1 is the gate. */
static fs_landmark *match(fs_landmarks *landmarks, const fs_occupancy_state *pose,
                          const sighting *s, size_t class_index)
{
    fs_landmark *best = NULL;
    double least_misfit = 1;
    for (fs_landmark *l = landmarks->list; l < landmarks->list + landmarks->count; l++) {
        if (l->class_index != class_index)
            continue;
        const double x = (double)l->x - pose->x;
        const double y = (double)l->y - pose->y;
        const double along = x * s->sine + y * s->cosine;
        const double across = fabs(x * s->cosine - y * s->sine) /
                              (GATE_ACROSS + (s->width + GATE_ANGLE) * fabs(along));
        const double above = fabs((double)l->rise - along * s->slope) /
                             (GATE_ABOVE + (s->height + GATE_ANGLE) * fabs(along));
        const double beyond = fabs(along - s->distance) / (GATE_ALONG + (along + s->distance) / 2);
        const double misfit = fmax(fmax(across, above), beyond);
        if (misfit >= 0 && misfit < least_misfit && along > -GATE_BEHIND) {
            least_misfit = misfit;
            best = l;
        }
    }
    return best;
}

static fs_landmark landmark_at(const fs_occupancy_state *pose, const sighting *s,
                               uint32_t class_index)
{
    return (fs_landmark){
        .x = (float)(pose->x + s->distance * s->sine),
        .y = (float)(pose->y + s->distance * s->cosine),
        .rise = (float)(s->distance * s->slope),
        .seen_from = {(float)pose->x, (float)pose->y},
        .class_index = class_index,
    };
}

/* A free entry, or else that of the landmark with the least evidence. */
static fs_landmark *make_room(fs_landmarks *landmarks)
{
    if (landmarks->count < FS_MOST_LANDMARKS)
        return &landmarks->list[landmarks->count++];
    fs_landmark *weakest = landmarks->list;
    for (fs_landmark *l = weakest; l < landmarks->list + landmarks->count; l++)
        weakest = l->evidence < weakest->evidence ? l : weakest;
    return weakest;
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Solve m x = b by Cramer's rule, for a symmetric m. Leaves `x` unchanged if m is singular. */
static void solve(double m[3][3], const double b[3], double x[3])
{
    double cofactors[3][3];
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            cofactors[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                              m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    const double determinant = dot(m[0], cofactors[0]);
    for (size_t i = 0; determinant > 0 && i < 3; i++)
        x[i] = dot(cofactors[i], b) / determinant;
}

/*
 * How well a sighting agrees with what the landmark predicts, from 0 to 1. Two false positives
 * seldom agree. The very same box again counts for nothing, since a detector repeats its mistakes.
 */
static double agreement(const fs_landmark *l, const fs_occupancy_state *pose, const sighting *s)
{
    if ((float)s->slope == l->last_box[0] && (float)s->width == l->last_box[1])
        return 0;
    const double x = (double)l->x - pose->x;
    const double y = (double)l->y - pose->y;
    const double along = fmax(x * s->sine + y * s->cosine, 1);
    const double aside =
        hypot(x * s->cosine - y * s->sine, (double)l->rise - along * s->slope) / along;
    const double size = fmax(s->width, s->height);
    const double in_bearing =
        aside / (BEARING_TOLERANCE + size * (s->is_cut ? CUT_CENTRE_TOLERANCE : CENTRE_TOLERANCE));
    const double in_size = log(s->distance * (double)l->stretch / along) /
                           (s->is_cut ? CUT_SIZE_TOLERANCE : SIZE_TOLERANCE);
    return 1 / (1 + pow(in_bearing * in_bearing + in_size * in_size, 2));
}

/*
 * A step of the information filter. With r the unit ray of the sighting, and p the position:
 *
 *     fresh       = along r r' + across (I - r r')
 *     information = FORGETTING_FACTOR information + fresh
 *     p          += information^-1 fresh (sighted position - p)
 *
 * `along` and `across` are the inverse variances of the sighting in those directions.
 */
static void fuse(fs_landmark *l, const fs_occupancy_state *pose, const sighting *s)
{
    const double secant = sqrt(1 + s->slope * s->slope);
    const double range = secant * s->distance;
    const double ray[3] = {s->sine / secant, s->cosine / secant, s->slope / secant};
    /* A misjudged size errs alike in every sighting, so all of them together count as one. */
    const double share = l->evidence > 0 ? 1 - FORGETTING_FACTOR : 1;
    const double along = share * pow((s->is_cut ? CUT_DEPTH_FACTOR : 1) * DEPTH_ERROR * range, -2);
    const double across = pow((BEARING_ERROR + fmax(s->width, s->height) *
                                                   (s->is_cut ? CUT_CENTRE_ERROR : CENTRE_ERROR)) *
                                  range,
                              -2);
    const double innovation[3] = {pose->x + range * ray[0] - (double)l->x,
                                  pose->y + range * ray[1] - (double)l->y,
                                  range * ray[2] - (double)l->rise};
    double information[3][3];
    double pull[3] = {0};
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++) {
            const double fresh = (along - across) * ray[i] * ray[j] + (i == j ? across : 0);
            information[i][j] = FORGETTING_FACTOR * (double)l->information[i][j] + fresh;
            l->information[i][j] = (float)information[i][j];
            pull[i] += fresh * innovation[j];
        }
    double shift[3] = {0};
    solve(information, pull, shift);

    /* Limit the shift along the ray: rays to two objects of one class cross where neither is. */
    const double farther = dot(shift, ray) - dot(innovation, ray);
    const double excess = farther - fmin(fmax(farther, -MOST_NEARER * range), MOST_FARTHER * range);
    l->x += (float)(shift[0] - excess * ray[0]);
    l->y += (float)(shift[1] - excess * ray[1]);
    l->rise += (float)(shift[2] - excess * ray[2]);
    l->radius = (float)(s->width * (range + farther - excess) / secant);

    l->last_box[0] = (float)s->slope;
    l->last_box[1] = (float)s->width;
    l->stretch = (float)((range + farther - excess) / range);

    double variances[3] = {0};
    solve(information, ray, variances);
    l->range_error = (float)fmin(sqrt(fabs(dot(variances, ray))) / range, 1);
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

static void fade_missed_landmarks(fs_landmarks *landmarks, const fs_occupancy_state *pose,
                                  const fs_detections *detections, const bool *seen)
{
    const double near = MISS_RANGE / detections->cell_size;
    uint32_t kept = 0;
    for (size_t i = 0; i < landmarks->count; i++) {
        fs_landmark l = landmarks->list[i];
        const double x = (double)l.x - pose->x;
        const double y = (double)l.y - pose->y;
        /* An unconfirmed landmark may be a false positive, so it fades at any distance. */
        const bool is_due = !seen[i] && (x * x + y * y < near * near || l.evidence < FS_CONFIRMED);
        const bool in_view = is_due && fs_landmark_margin(&l, pose, detections) > MISS_MARGIN;
        if (in_view)
            l.evidence *= KEPT_ON_A_MISS;
        if (seen[i] || l.evidence >= LEAST_EVIDENCE)
            landmarks->list[kept++] = l;
    }
    landmarks->count = kept;
}

void fs_landmarks_update(fs_landmarks *landmarks, const fs_occupancy_state *pose,
                         const fs_detections *detections)
{
    FS_ASSERT(landmarks->count <= FS_MOST_LANDMARKS);
    bool seen[FS_MOST_LANDMARKS] = {false};
    for (uint32_t class_index = 0; class_index < detections->classes; class_index++) {
        const float confidence =
            (float)detections->table[class_index * FS_BOX_SIZE + FS_CONFIDENCE];
        if (confidence <= 0)
            continue;
        const sighting s = sighting_of(pose, detections, class_index);
        fs_landmark *l = match(landmarks, pose, &s, class_index);
        const float support = l ? (float)agreement(l, pose, &s) : 1;
        if (!l) {
            l = make_room(landmarks);
            *l = landmark_at(pose, &s, class_index);
        }
        fuse(l, pose, &s);
        if (hypot((double)l->x - pose->x, (double)l->y - pose->y) <
            (double)hypotf(l->x - l->seen_from[0], l->y - l->seen_from[1]))
            memcpy(l->seen_from, (float[2]){(float)pose->x, (float)pose->y}, sizeof l->seen_from);
        l->evidence = fminf(l->evidence + support * confidence, MOST_EVIDENCE);
        FS_ASSERT(l >= landmarks->list && l < landmarks->list + landmarks->count);
        seen[l - landmarks->list] = true;
    }
    fade_missed_landmarks(landmarks, pose, detections, seen);
}

bool fs_landmarks_are_sound(const fs_landmarks *landmarks, size_t classes)
{
    bool sound = landmarks->count <= FS_MOST_LANDMARKS;
    for (const fs_landmark *l = landmarks->list; sound && l < landmarks->list + landmarks->count;
         l++) {
        float magnitude = fabsf(l->x) + fabsf(l->y) + fabsf(l->rise) + fabsf(l->radius) +
                          fabsf(l->range_error) + fabsf(l->seen_from[0]) + fabsf(l->seen_from[1]);
        for (size_t i = 0; i < 9; i++)
            magnitude += fabsf(l->information[i / 3][i % 3]);
        sound = l->class_index < classes && l->evidence > 0 && l->evidence <= MOST_EVIDENCE &&
                magnitude < MOST_MAGNITUDE && l->stretch > 0 && l->stretch < MOST_STRETCH;
    }
    return sound;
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
