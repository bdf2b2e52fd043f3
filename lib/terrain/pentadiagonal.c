/* A primal-dual active set method: solve, change which unknowns are held at a bound, and again. */
#include "terrain/pentadiagonal.h"

enum {
    MOST_SOLVES = 8
};

/* By Gaussian elimination, in which a held unknown's row only states its value. */
static void solve_free_unknowns(fs_unknown *u, size_t count)
{
    double next[2] = {0, 0};  /* What the rows so far take from the next row, */
    double after = 0;         /* from the diagonal of the row after that, */
    double sides[2] = {0, 0}; /* and from the right-hand sides of both. */
    for (size_t i = 0; i < count; i++) {
        const double scale = u[i].is_at_bound ? 0 : 1 / (u[i].row[0] - next[0]);
        const double first = u[i].row[1] - next[1];
        const double second = u[i].row[2];
        if (!u[i].is_at_bound)
            u[i].value = scale * (-u[i].gradient - sides[0]);
        u[i].reduced[0] = scale * first;
        u[i].reduced[1] = scale * second;
        next[0] = after + first * u[i].reduced[0];
        next[1] = first * u[i].reduced[1];
        after = second * u[i].reduced[1];
        sides[0] = sides[1] + first * u[i].value;
        sides[1] = second * u[i].value;
    }
    double later[2] = {0, 0};
    for (size_t i = count; i-- > 0;) {
        u[i].value -= u[i].reduced[1] * later[1] + u[i].reduced[0] * later[0];
        later[1] = later[0];
        later[0] = u[i].value;
    }
}

/* The quadratic's derivative by one unknown, at the present values. */
static double slope_at(const fs_unknown *u, size_t count, size_t i)
{
    double slope = u[i].gradient + u[i].row[0] * u[i].value;
    for (size_t apart = 1; apart < 3; apart++) {
        slope += i + apart < count ? u[i].row[apart] * u[i + apart].value : 0;
        slope += i >= apart ? u[i - apart].row[apart] * u[i - apart].value : 0;
    }
    return slope;
}

/* Returns whether the held unknowns were the right ones. */
static bool choose_held(fs_unknown *u, size_t count)
{
    bool is_settled = true;
    for (size_t i = 0; i < count; i++) {
        const double value = u[i].value;
        if (u[i].is_at_bound) {
            u[i].is_at_bound = value == (slope_at(u, count, i) > 0 ? u[i].least : u[i].most);
            is_settled &= u[i].is_at_bound;
        } else if (value < u[i].least || value > u[i].most) {
            u[i].is_at_bound = true;
            is_settled = false;
        }
    }
    return is_settled;
}

static void keep_bounds(fs_unknown *u, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        u[i].value = u[i].value < u[i].least ? u[i].least : u[i].value;
        u[i].value = u[i].value > u[i].most ? u[i].most : u[i].value;
    }
}

void fs_pentadiagonal_minimise(fs_unknown *unknowns, size_t count)
{
    bool is_settled = false;
    for (size_t solves = 0; solves < MOST_SOLVES && !is_settled; solves++) {
        keep_bounds(unknowns, count);
        solve_free_unknowns(unknowns, count);
        is_settled = choose_held(unknowns, count);
    }
    if (!is_settled)
        keep_bounds(unknowns, count);
}
