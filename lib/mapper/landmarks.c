#include "mapper/landmarks.h"

#define FIRST_SIZE 0.25 /* Metres. */
#define FARTHEST 12.0
#define NEAR 2.0 /* A landmark this near that is in view should be detected. */

/* Deviations: of a distance as a share of itself, and of a bearing. */
#define DEPTH_ERROR 0.35
#define BEARING_ERROR 0.01

/* Of a box's centre from its object's, as a share of its size: whole, and cut by the view's edge.
 */
#define CENTRE_ERROR 0.1
#define CUT_ERROR 0.7

/* How far the filter may move a landmark from where its size puts it, as shares of the distance. */
#define MOST_NEARER 0.6
#define MOST_FARTHER 1.5

#define MEMORY 0.8 /* Successive errors are alike, so older sightings must fade. */
#define MOST_EVIDENCE 6.0F
#define KEPT_ON_A_MISS 0.75F
#define LEAST_EVIDENCE 0.2F

static bool is_cut(const real *box)
{
    return fs_abs(box[FS_BOX_X]) + box[FS_BOX_WIDTH] > (real)0.99 ||
           fs_abs(box[FS_BOX_Y]) + box[FS_BOX_HEIGHT] > (real)0.99;
}

/* In metres along the camera's axis. */
static double depth_of(const fs_detections *detections, size_t class_index)
{
    const real *box = detections->table + class_index * FS_BOX_SIZE;
    const double diagonal =
        detections->half_view * hypot((double)box[FS_BOX_WIDTH], (double)box[FS_BOX_HEIGHT]);
    const double size = FIRST_SIZE * exp(fmin((double)detections->log_sizes[class_index], 10));
    return fmin(size / fmax(diagonal, 1e-9), FARTHEST);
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
    return (sighting){sin(bearing),
                      cos(bearing),
                      fmax(metres / detections->cell_size, 1),
                      rise / fmax(hypot(right, ahead), 0.1),
                      fmin(fabs(detections->half_view * (double)box[FS_BOX_WIDTH]), 1),
                      fmin(fabs(detections->half_view * (double)box[FS_BOX_HEIGHT]), 1),
                      is_cut(box)};
}

/* The landmark of this class that the sighting fits best, or NULL. */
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
        const double across =
            fabs(x * s->cosine - y * s->sine) / (2 + (s->width + 0.15) * fabs(along));
        const double above =
            fabs((double)l->rise - along * s->slope) / (1.5 + (s->height + 0.15) * fabs(along));
        const double misfit =
            fmax(fmax(across, above), fabs(along - s->distance) / (2 + (along + s->distance) / 2));
        if (misfit >= 0 && misfit < least_misfit && along > -1) {
            least_misfit = misfit;
            best = l;
        }
    }
    return best;
}

static fs_landmark landmark_at(const fs_occupancy_state *pose, const sighting *s,
                               uint32_t class_index)
{
    return (fs_landmark){(float)(pose->x + s->distance * s->sine),
                         (float)(pose->y + s->distance * s->cosine),
                         (float)(s->distance * s->slope),
                         .seen_from = {(float)pose->x, (float)pose->y}, .class_index = class_index};
}

/* A new one, or else the weakest. */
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

/* By Cramer's rule, for a symmetric matrix. Leaves `x` if that is singular. */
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
 * From 1 if a sighting is just as the landmark predicts, toward 0: two phantoms seldom agree. The
 * very same box again is no news, since a detector repeats its mistakes.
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
    const double in_bearing = aside / (0.06 + size * (s->is_cut ? 1 : 0.3));
    const double in_size = log(s->distance * (double)l->stretch / along) / (s->is_cut ? 0.8 : 0.25);
    return 1 / (1 + pow(in_bearing * in_bearing + in_size * in_size, 2));
}

/* A step of the information filter. */
static void fuse(fs_landmark *l, const fs_occupancy_state *pose, const sighting *s)
{
    const double secant = sqrt(1 + s->slope * s->slope);
    const double range = secant * s->distance;
    const double ray[3] = {s->sine / secant, s->cosine / secant, s->slope / secant};
    /* A misjudged size errs alike in every sighting, so all of them together count as one. */
    const double share = l->evidence > 0 ? 1 - MEMORY : 1;
    const double along = share * pow((s->is_cut ? 2 : 1) * DEPTH_ERROR * range, -2);
    const double across =
        pow((BEARING_ERROR + fmax(s->width, s->height) * (s->is_cut ? CUT_ERROR : CENTRE_ERROR)) *
                range,
            -2);
    const double surprise[3] = {pose->x + range * ray[0] - (double)l->x,
                                pose->y + range * ray[1] - (double)l->y,
                                range * ray[2] - (double)l->rise};
    double information[3][3];
    double pull[3] = {0};
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++) {
            const double fresh = (along - across) * ray[i] * ray[j] + (i == j ? across : 0);
            information[i][j] = MEMORY * (double)l->information[i][j] + fresh;
            l->information[i][j] = (float)information[i][j];
            pull[i] += fresh * surprise[j];
        }
    double shift[3] = {0};
    solve(information, pull, shift);

    /* Rays from two things of one class cross where neither is. */
    const double farther = dot(shift, ray) - dot(surprise, ray);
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
    l->doubt = (float)fmin(sqrt(fabs(dot(variances, ray))) / range, 1);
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

static void doubt_the_unseen(fs_landmarks *landmarks, const fs_occupancy_state *pose,
                             const fs_detections *detections, const bool *seen)
{
    const double near = NEAR / detections->cell_size;
    uint32_t kept = 0;
    for (size_t i = 0; i < landmarks->count; i++) {
        fs_landmark l = landmarks->list[i];
        const double x = (double)l.x - pose->x;
        const double y = (double)l.y - pose->y;
        /* One sighting may be a phantom, which must fade from any distance. */
        const bool is_due = !seen[i] && (x * x + y * y < near * near || l.evidence < 1);
        const bool in_view = is_due && fs_landmark_margin(&l, pose, detections) > 0.2;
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
        seen[l - landmarks->list] = true;
    }
    doubt_the_unseen(landmarks, pose, detections, seen);
}

bool fs_landmarks_are_sound(const fs_landmarks *landmarks, size_t classes)
{
    bool sound = landmarks->count <= FS_MOST_LANDMARKS;
    for (const fs_landmark *l = landmarks->list; sound && l < landmarks->list + landmarks->count;
         l++) {
        float magnitude = fabsf(l->x) + fabsf(l->y) + fabsf(l->rise) + fabsf(l->radius) +
                          fabsf(l->doubt) + fabsf(l->seen_from[0]) + fabsf(l->seen_from[1]);
        for (size_t i = 0; i < 9; i++)
            magnitude += fabsf(l->information[i / 3][i % 3]);
        sound = l->class_index < classes && l->evidence > 0 && l->evidence <= MOST_EVIDENCE &&
                magnitude < 1e9F && l->stretch > 0 && l->stretch < 10;
    }
    return sound;
}

static bool shows_its_size(const real *box)
{
    /* Toward the view's edge, perspective stretches a box. */
    return box[FS_CONFIDENCE] > 0 && !is_cut(box) && fs_abs(box[FS_BOX_X]) < (real)0.5;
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
