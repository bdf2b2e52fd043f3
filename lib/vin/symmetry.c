/*
 * Tying a VIN's weights, so that a turned or mirrored map gets the same plan, turned or mirrored.
 *
 * Each whole group of eight channels is permuted as the eight moves are. The rest stay in place.
 */
#include "geometry/grid.h"
#include "vin/vin.h"

enum {
    SYMMETRIES = 8
};

typedef struct symmetry {
    size_t taps[FS_TAPS];
    size_t moves[FS_MAX_MOVES];
} symmetry;

/* A tensor as [copies][moves][channels][taps][taps]; an axis that it lacks has a length of 1. */
typedef struct axes {
    size_t copies, moves, channels, outer_taps, inner_taps;
} axes;

/* The bits of `number` mirror x, mirror y, and swap the two. */
static fs_cell transformed(fs_cell step, size_t number)
{
    const fs_cell mirrored = {number & 1 ? -step.x : step.x, number & 2 ? -step.y : step.y};
    return number & 4 ? (fs_cell){mirrored.y, mirrored.x} : mirrored;
}

static symmetry symmetry_of(size_t number)
{
    const fs_cell centre = {0, 0};
    symmetry s;
    for (int32_t tap = 0; tap < FS_TAPS; tap++) {
        const fs_cell to = transformed((fs_cell){tap % 3 - 1, tap / 3 - 1}, number);
        s.taps[tap] = 3 * (size_t)(to.y + 1) + (size_t)(to.x + 1);
    }
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        s.moves[move] = fs_move_between(centre, transformed(fs_cell_after(centre, move), number));
    return s;
}

static size_t image_of(const symmetry *s, const axes *a, size_t index)
{
    size_t inner = index % a->inner_taps;
    size_t outer = (index /= a->inner_taps) % a->outer_taps;
    size_t channel = (index /= a->outer_taps) % a->channels;
    size_t move = index / a->channels;
    inner = a->inner_taps > 1 ? s->taps[inner] : 0;
    outer = a->outer_taps > 1 ? s->taps[outer] : 0;
    move = a->moves > 1 ? s->moves[move] : 0;
    if (channel < a->channels - a->channels % FS_MAX_MOVES)
        channel += s->moves[channel % FS_MAX_MOVES] - channel % FS_MAX_MOVES;
    return ((move * a->channels + channel) * a->outer_taps + outer) * a->inner_taps + inner;
}

static void tie(const symmetry symmetries[SYMMETRIES], real *values, axes a)
{
    const size_t count = a.moves * a.channels * a.outer_taps * a.inner_taps;
    for (size_t index = 0; index < count; index++) {
        size_t orbit[SYMMETRIES];
        size_t found = 0;
        while (found < SYMMETRIES &&
               (orbit[found] = image_of(&symmetries[found], &a, index)) >= index)
            found++;
        /* Each orbit is averaged once, from its first member. */
        for (size_t copy = 0; found == SYMMETRIES && copy < a.copies; copy++) {
            real *own = values + copy * count;
            double sum = 0; /* Exact for equal floats, so tying twice changes nothing. */
            for (size_t i = 0; i < SYMMETRIES; i++)
                sum += (double)own[orbit[i]];
            for (size_t i = 0; i < SYMMETRIES; i++)
                own[orbit[i]] = (real)(sum / SYMMETRIES);
        }
    }
}

static void tie_level(const symmetry symmetries[SYMMETRIES], const fs_vin_level *level,
                      real *values)
{
    const axes stencils = {
        .copies = 1,
        .moves = 1,
        .channels = level->channels,
        .outer_taps = 1,
        .inner_taps = FS_TAPS,
    };
    tie(symmetries, values + level->h_weight,
        (axes){
            .copies = level->features * FS_VIN_INPUTS,
            .moves = 1,
            .channels = 1,
            .outer_taps = 1,
            .inner_taps = FS_TAPS,
        });
    tie(symmetries, values + level->q_weight, stencils);
    tie(symmetries, values + level->w, stencils);
    if (level->has_guide)
        tie(symmetries, values + level->guide, stencils);
    if (level->has_transitions)
        tie(symmetries, values + level->u,
            (axes){
                .copies = 1,
                .moves = 1,
                .channels = level->channels,
                .outer_taps = FS_TAPS,
                .inner_taps = FS_TAPS,
            });
}

void fs_vin_tie(const fs_vin *vin, real *values)
{
    symmetry symmetries[SYMMETRIES];
    for (size_t number = 0; number < SYMMETRIES; number++)
        symmetries[number] = symmetry_of(number);
    tie_level(symmetries, &vin->fine, values);
    if (vin->fine.has_guide)
        tie_level(symmetries, &vin->coarse, values);
    tie(symmetries, values + vin->fc_weight,
        (axes){
            .copies = 1,
            .moves = vin->moves,
            .channels = vin->fine.channels,
            .outer_taps = 1,
            .inner_taps = 1,
        });
}
