#include "mapper/landmarks.h"

#include "base/invariant.h"
#include "geometry/solve3.h"

/*
 * ---- Data association: the gate that a landmark must pass to match a sighting ----
 *
 * The gate's half-width is a constant, in blocks, plus a part that grows with the distance.
 */

#define GATE_ACROSS 1
#define GATE_ABOVE 0.75
#define GATE_ALONG 1
#define GATE_ANGLE 0.15   /* Radians, added to the box's own half-size. */
#define GATE_GUESSED 1    /* The share of a guessed distance that is added along the ray. */
#define GATE_MEASURED 0.3 /* The same, of a measured one. */
#define GATE_BEHIND 0.5   /* Blocks: how far behind the camera a landmark may lie. */

/* ---- Agreement: the misfits at which a sighting gives half of its evidence ---- */

#define BEARING_TOLERANCE 0.06 /* Radians. */
#define CENTRE_TOLERANCE 0.3   /* Added to that, as a share of the box's size. */
#define CUT_CENTRE_TOLERANCE 1 /* The same, for a box that is cut. */
#define SIZE_TOLERANCE 0.25    /* Of the logarithm of the distance. */
#define CUT_SIZE_TOLERANCE 0.8

/* A camera has a wholly new view after moving this many blocks, or turning this many radians. */
#define NEW_VIEW_DISTANCE 0.4
#define NEW_VIEW_ANGLE 0.4

/* ---- The information filter: a sighting's standard deviations ---- */

#define GUESSED_ERROR 0.35 /* As a share of the distance. */
#define MEASURED_ERROR 0.1
#define CUT_DEPTH_FACTOR 2 /* A box that is cut tells the distance this many times worse. */
#define BEARING_ERROR 0.01 /* Radians. */
#define CENTRE_ERROR 0.1   /* Of a box's centre from its object's, as a share of the box's size. */
#define CUT_CENTRE_ERROR 0.7

/* How far the filter may move a landmark from a sighting, as shares of the distance. */
#define MOST_NEARER 0.6
#define MOST_FARTHER 1.5

/* The share of its information that a landmark keeps at each sighting, since errors repeat. */
#define FORGETTING_FACTOR 0.8

/* ---- Evidence: sightings add to it, and misses take from it ---- */

#define MOST_EVIDENCE 6.0F
#define LEAST_EVIDENCE 0.2F /* A landmark with less is dropped when it is next missed. */
#define KEPT_ON_A_MISS 0.75F

/* ---- Bounds on a landmark from a snapshot, far beyond any that the filter makes ---- */

#define MOST_MAGNITUDE 1e9F
#define MOST_STRETCH 10

/* The landmark of this class that fits the sighting best, or NULL. A misfit of 1 is the gate. */
static fs_landmark *match(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                          const fs_sighting *s)
{
    const double block = grid->shape->block;
    const double share = s->is_measured ? GATE_MEASURED : GATE_GUESSED;
    fs_landmark *best = NULL;
    double least_misfit = 1;
    for (fs_landmark *l = landmarks->list; l < fs_landmarks_end(landmarks); l++) {
        if (l->class_index != s->class_index)
            continue;
        const double x = (double)l->x - grid->state->x;
        const double y = (double)l->y - grid->state->y;
        const double along = x * s->sine + y * s->cosine;
        const double across = fabs(x * s->cosine - y * s->sine) /
                              (GATE_ACROSS * block + (s->width + GATE_ANGLE) * fabs(along));
        const double above = fabs((double)l->rise - along * s->slope) /
                             (GATE_ABOVE * block + (s->height + GATE_ANGLE) * fabs(along));
        const double beyond =
            fabs(along - s->distance) / (GATE_ALONG * block + share * (along + s->distance) / 2);
        const double misfit = fmax(fmax(across, above), beyond);
        if (misfit < least_misfit && along > -GATE_BEHIND * block) {
            least_misfit = misfit;
            best = l;
        }
    }
    return best;
}

static fs_landmark landmark_at(const fs_occupancy_state *pose, const fs_sighting *s)
{
    return (fs_landmark){
        .x = (float)(pose->x + s->distance * s->sine),
        .y = (float)(pose->y + s->distance * s->cosine),
        .rise = (float)(s->distance * s->slope),
        .seen_from = {(float)pose->x, (float)pose->y},
        .class_index = s->class_index,
        .first_step = pose->step,
    };
}

/* A free entry, or else that of the landmark with the least evidence. */
static fs_landmark *make_room(const fs_landmarks *landmarks)
{
    if (*landmarks->count < landmarks->capacity)
        return &landmarks->list[(*landmarks->count)++];
    fs_landmark *weakest = landmarks->list;
    for (fs_landmark *l = weakest; l < fs_landmarks_end(landmarks); l++)
        weakest = l->evidence < weakest->evidence ? l : weakest;
    return weakest;
}

double fs_view_novelty(const fs_occupancy_grid *grid, double pitch, fs_vantage earlier)
{
    const fs_occupancy_state *pose = grid->state;
    const double x = pose->x - (double)earlier.x;
    const double y = pose->y - (double)earlier.y;
    const double turn = fabs(fs_wrapped(pose->heading - (double)earlier.heading)) +
                        fabs(pitch - (double)earlier.pitch);
    return fmin(
        sqrt(x * x + y * y) / (NEW_VIEW_DISTANCE * grid->shape->block) + turn / NEW_VIEW_ANGLE, 1);
}

/*
 * How well a sighting agrees with what the landmark predicts, from 0 to 1. Two false positives
 * seldom agree. A measured sighting has passed a gate that is narrow enough already.
 */
static double agreement(const fs_landmark *l, const fs_occupancy_state *pose, const fs_sighting *s)
{
    if (s->is_measured)
        return 1;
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
    const double misfit = in_bearing * in_bearing + in_size * in_size;
    return 1 / (1 + misfit * misfit);
}

static double inverse_square(double value)
{
    return 1 / (value * value);
}

/*
 * A step of the information filter. With r the unit ray of the sighting, and p the position:
 *
 *     fresh       = novelty (along r r' + across (I - r r'))
 *     information = kept information + fresh
 *     p          += information^-1 fresh (sighted position - p)
 *
 * `along` and `across` are the inverse variances of the sighting in those directions.
 */
static void fuse(fs_landmark *l, const fs_occupancy_state *pose, const fs_sighting *s,
                 double novelty)
{
    const double secant = sqrt(1 + s->slope * s->slope);
    const double range = secant * s->distance;
    const double ray[3] = {s->sine / secant, s->cosine / secant, s->slope / secant};
    /* To weigh a measurement by its own length would favour those that fall short. */
    const double scale =
        s->is_measured ? fmax(hypot((double)l->x - pose->x, (double)l->y - pose->y), 1) : range;
    const double error = s->is_measured ? MEASURED_ERROR : GUESSED_ERROR;
    /* A misjudged size errs alike in every sighting, so all of them together count as one. */
    const double share = l->evidence > 0 && !s->is_measured ? 1 - FORGETTING_FACTOR : 1;
    const double along =
        share *
        inverse_square((s->is_cut && !s->is_measured ? CUT_DEPTH_FACTOR : 1) * error * scale);
    /* A measured point slides over a large object as the camera moves, so rays do not cross. */
    const double across = inverse_square(
        scale * ((s->is_measured ? MEASURED_ERROR : BEARING_ERROR) +
                 fmax(s->width, s->height) * (s->is_cut ? CUT_CENTRE_ERROR : CENTRE_ERROR)));
    const double innovation[3] = {pose->x + range * ray[0] - (double)l->x,
                                  pose->y + range * ray[1] - (double)l->y,
                                  range * ray[2] - (double)l->rise};
    const double kept = 1 - novelty * (1 - FORGETTING_FACTOR);
    double information[3][3];
    double pull[3] = {0};
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++) {
            const double fresh =
                novelty * ((along - across) * ray[i] * ray[j] + (i == j ? across : 0));
            information[i][j] = kept * (double)l->information[i][j] + fresh;
            l->information[i][j] = (float)information[i][j];
            pull[i] += fresh * innovation[j];
        }
    double shift[3] = {0};
    fs_solve3(information, pull, shift);

    /* Limit the shift along the ray: rays to two objects of one class cross where neither is. */
    const double farther = fs_dot3(shift, ray) - fs_dot3(innovation, ray);
    const double allowed = fmin(fmax(farther, -MOST_NEARER * range), MOST_FARTHER * range);
    l->x += (float)(shift[0] - (farther - allowed) * ray[0]);
    l->y += (float)(shift[1] - (farther - allowed) * ray[1]);
    l->rise += (float)(shift[2] - (farther - allowed) * ray[2]);
    l->radius = (float)(s->width * (range + allowed) / secant);
    l->stretch = (float)((range + allowed) / range);

    double variances[3] = {0};
    fs_solve3(information, ray, variances);
    l->range_error = (float)fmin(sqrt(fabs(fs_dot3(variances, ray))) / scale, 1);
}

fs_landmark *fs_landmarks_add(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                              const fs_sighting *sighting)
{
    FS_ASSERT(*landmarks->count <= landmarks->capacity && sighting->confidence > 0);
    const fs_occupancy_state *pose = grid->state;
    fs_landmark *l = match(landmarks, grid, sighting);
    const double novelty = l ? fs_view_novelty(grid, sighting->pitch, l->latest) : 1;
    const double support = l ? novelty * agreement(l, pose, sighting) : 1;
    if (!l) {
        l = make_room(landmarks);
        *l = landmark_at(pose, sighting);
    }
    fuse(l, pose, sighting, novelty);
    l->latest = fs_vantage_of(pose, sighting->pitch);
    l->latest_step = pose->step;
    const float distance = hypotf(l->x - l->latest.x, l->y - l->latest.y);
    l->farthest = fmaxf(l->farthest, distance);
    if (distance < hypotf(l->x - l->seen_from[0], l->y - l->seen_from[1]))
        memcpy(l->seen_from, (float[2]){l->latest.x, l->latest.y}, sizeof l->seen_from);
    l->evidence = fminf(l->evidence + (float)support * sighting->confidence, MOST_EVIDENCE);
    return l;
}

void fs_landmarks_fade(const fs_landmarks *landmarks, uint32_t step, fs_expectation is_expected,
                       const void *camera)
{
    fs_landmark *kept = landmarks->list;
    for (fs_landmark *l = kept; l < fs_landmarks_end(landmarks); l++) {
        if (l->latest_step != step && is_expected(l, camera) &&
            (l->evidence *= KEPT_ON_A_MISS) < LEAST_EVIDENCE)
            continue;
        if (kept++ != l)
            kept[-1] = *l;
    }
    *landmarks->count = (uint32_t)(kept - landmarks->list);
}

void fs_landmarks_shift(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                        fs_point shift)
{
    fs_landmark *kept = landmarks->list;
    for (const fs_landmark *l = kept; l < fs_landmarks_end(landmarks); l++) {
        if (fmax(fabs((double)l->x + shift.x), fabs((double)l->y + shift.y)) >
            fs_occupancy_middle(grid))
            continue;
        *kept = *l;
        float *positions[][2] = {{&kept->x, &kept->y},
                                 {&kept->seen_from[0], &kept->seen_from[1]},
                                 {&kept->latest.x, &kept->latest.y}};
        for (size_t i = 0; i < 3; i++) {
            *positions[i][0] += (float)shift.x;
            *positions[i][1] += (float)shift.y;
        }
        kept++;
    }
    *landmarks->count = (uint32_t)(kept - landmarks->list);
}

static bool is_sound(const fs_landmark *l, size_t classes)
{
    const float values[] = {l->x,
                            l->y,
                            l->rise,
                            l->radius,
                            l->range_error,
                            l->seen_from[0],
                            l->seen_from[1],
                            l->farthest,
                            l->latest.x,
                            l->latest.y,
                            l->latest.heading,
                            l->latest.pitch,
                            l->tried};
    float magnitude = 0;
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        magnitude += fabsf(values[i]);
    for (size_t i = 0; i < 9; i++)
        magnitude += fabsf(l->information[i / 3][i % 3]);
    return l->class_index < classes && l->evidence > 0 && l->evidence <= MOST_EVIDENCE &&
           magnitude < MOST_MAGNITUDE && l->stretch > 0 && l->stretch < MOST_STRETCH;
}

bool fs_landmarks_are_sound(const fs_landmarks *landmarks, size_t classes)
{
    bool sound = *landmarks->count <= landmarks->capacity;
    for (size_t i = 0; sound && i < *landmarks->count; i++)
        sound = is_sound(&landmarks->list[i], classes);
    return sound;
}
