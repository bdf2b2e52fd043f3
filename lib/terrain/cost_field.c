#include "terrain/cost_field.h"

#define OCTANTS_A_RADIAN 1.2732395447351628

/* The moves by their angle from the x axis. */
static const uint8_t move_at_octant[FS_MAX_MOVES] = {2, 6, 1, 7, 3, 5, 0, 4};

/* A rate, and its first two derivatives by the heading. With a rate of 0, there is none. */
typedef struct sample {
    double rate, by_turn, by_turn_2;
} sample;

/* A heading lies between the middle two of four moves. */
typedef struct heading {
    size_t octant; /* Of the first of the four. */
    size_t moves[4];
    double per_length[4];
    double share; /* Of the way from the second to the third. */
} heading;

/* The arc tangent of 0 to 1, in octants, within 0.001. Unlike libm's, it is the same everywhere. */
static double octants_of_slope(double slope)
{
    const double hump = slope * (1 - slope);
    return slope + hump * (0.2732 + 0.0902 * slope + 0.1716 * hump);
}

static heading heading_of(fs_point way)
{
    const double x = fabs(way.x);
    const double y = fabs(way.y);
    double angle = y <= x ? octants_of_slope(y / x) : 2 - octants_of_slope(x / y);
    angle = way.x < 0 ? 4 - angle : angle;
    angle = way.y < 0 ? 8 - angle : angle;
    heading h = {.octant = (size_t)(int)angle + FS_MAX_MOVES - 1, .share = angle - (int)angle};
    for (size_t i = 0; i < 4; i++) {
        h.moves[i] = move_at_octant[(h.octant + i) % FS_MAX_MOVES];
        h.per_length[i] = 1 / (double)fs_move_length(h.moves[i]);
    }
    return h;
}

static double rate_at_octant(const real *costs, size_t octant)
{
    const size_t move = move_at_octant[octant % FS_MAX_MOVES];
    return (double)(costs[move] / fs_move_length(move));
}

/* A move that does not arrive takes the rate of the nearest that do. Infinite if none does. */
static double nearest_rate(const real *costs, size_t octant)
{
    for (size_t turn = 0; turn <= FS_MAX_MOVES / 2; turn++) {
        const double left = rate_at_octant(costs, octant + FS_MAX_MOVES - turn);
        const double right = rate_at_octant(costs, octant + turn);
        if (isfinite(left) || isfinite(right))
            return isinf(left) ? right : isinf(right) ? left : (left + right) / 2;
    }
    return HUGE_VAL;
}

/*
 * A cubic Hermite spline. Its slopes are central differences relative to the rate, which keeps it
 * positive beside a move of any cost.
 */
static sample between_moves(const double rates[4], double t)
{
    const double first_slope = rates[1] * (rates[2] - rates[0]) / (rates[2] + rates[0]);
    const double last_slope = rates[2] * (rates[3] - rates[1]) / (rates[3] + rates[1]);
    const double rise = rates[2] - rates[1];
    const double cubic = first_slope + last_slope - 2 * rise;
    const double square = rise - first_slope - cubic;
    return (sample){rates[1] + t * (first_slope + t * (square + t * cubic)),
                    first_slope + t * (2 * square + 3 * t * cubic), 2 * square + 6 * t * cubic};
}

static inline sample sample_cell(const fs_move_graph *graph, const heading *h, int32_t x, int32_t y)
{
    const fs_cell cell = {x, y};
    if (!fs_box_contains(graph->bounds, cell) || !fs_is_open(graph, fs_node_of(graph, cell)))
        return (sample){0};
    if (!graph->per_move)
        return (sample){.rate = (double)graph->costs[fs_node_of(graph, cell)]};
    const real *costs = graph->costs + fs_node_of(graph, cell) * FS_MAX_MOVES;
    double rates[4];
    for (size_t i = 0; i < 4; i++)
        rates[i] = (double)costs[h->moves[i]] * h->per_length[i];
    if (isinf(rates[0] + rates[1] + rates[2] + rates[3])) {
        for (size_t i = 0; i < 4; i++)
            rates[i] = isinf(rates[i]) ? nearest_rate(costs, h->octant + i) : rates[i];
        if (isinf(rates[0]))
            return (sample){0};
    }
    return between_moves(rates, h->share);
}

/* A corner with no rate copies those beside it, so that a wall neither draws a line nor repels. */
static void fill_corners(const sample corners[4], sample filled[4])
{
    for (size_t i = 0; i < 4; i++) {
        const sample a = corners[i ^ 1].rate > 0 ? corners[i ^ 1] : corners[i ^ 2];
        const sample b = corners[i ^ 2].rate > 0 ? corners[i ^ 2] : a;
        if (corners[i].rate > 0)
            filled[i] = corners[i];
        else if (a.rate > 0)
            filled[i] = (sample){(a.rate + b.rate) / 2, (a.by_turn + b.by_turn) / 2,
                                 (a.by_turn_2 + b.by_turn_2) / 2};
        else
            filled[i] = corners[i ^ 3].rate > 0 ? corners[i ^ 3] : (sample){.rate = 1};
    }
}

/* The part of a line that lies in one square between four centres. */
typedef struct piece {
    double middle, span; /* As shares of the line. */
    fs_point at;         /* Its middle, from the square's first corner. */
} piece;

/* The integrals are exact, so a line's cost is smooth in its ends, even across a sharp edge. */
static void add_piece(fs_field_line *sum, const sample c[4], piece p, fs_point way)
{
    const double twist = c[0].rate - c[1].rate - c[2].rate + c[3].rate;
    const fs_point slope = {c[1].rate - c[0].rate + twist * p.at.y,
                            c[2].rate - c[0].rate + twist * p.at.x};
    const double bow = twist * p.span * p.span * p.span / 12;
    sum->rate += p.span * (c[0].rate + (c[1].rate - c[0].rate) * p.at.x + slope.y * p.at.y) +
                 bow * way.x * way.y;
    const fs_point by_end = {p.span * p.middle * slope.x + bow * way.y,
                             p.span * p.middle * slope.y + bow * way.x};
    sum->by_end.x += by_end.x;
    sum->by_end.y += by_end.y;
    sum->by_start.x += p.span * slope.x - by_end.x;
    sum->by_start.y += p.span * slope.y - by_end.y;

    const double weights[4] = {(1 - p.at.x) * (1 - p.at.y), p.at.x * (1 - p.at.y),
                               (1 - p.at.x) * p.at.y, p.at.x * p.at.y};
    for (size_t i = 0; i < 4; i++) {
        sum->by_turn += p.span * weights[i] * c[i].by_turn;
        sum->by_turn_2 += p.span * weights[i] * c[i].by_turn_2;
    }
}

/* Where a line crosses the rows or the columns of centres. */
typedef struct crossings {
    int32_t cell; /* The last centre before the line's present square. */
    bool ascends;
    double next, apart; /* As shares of the line. */
} crossings;

static crossings crossings_of(double start, double way)
{
    crossings c = {.cell = (int32_t)(start + 0.5) - 1, .ascends = way > 0, .next = HUGE_VAL};
    if (way != 0) {
        c.apart = 1 / fabs(way);
        c.next = fabs(c.cell + 0.5 + c.ascends - start) * c.apart;
    }
    return c;
}

/* Step into the next square. `axis` is the bit of a corner's index that the step is along. */
static size_t cross(crossings *c, sample corners[4], size_t axis)
{
    const size_t ahead = c->ascends ? axis : 0;
    corners[ahead ^ axis] = corners[ahead];
    corners[ahead ^ 3] = corners[ahead ^ axis ^ 3];
    c->cell += c->ascends ? 1 : -1;
    c->next += c->apart;
    return 1U << ahead | 1U << (ahead ^ axis ^ 3);
}

fs_field_line fs_cost_field_along(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const fs_point way = {to.x - from.x, to.y - from.y};
    FS_ASSERT(way.x != 0 || way.y != 0);
    if (!terrain->rates.whole.is_uneven)
        return (fs_field_line){.rate = 1};
    const fs_move_graph *graph = &terrain->graph;
    const heading h = graph->per_move ? heading_of(way) : (heading){0};
    crossings columns = crossings_of(from.x, way.x);
    crossings rows = crossings_of(from.y, way.y);
    fs_field_line sum = {0};
    sample corners[4];
    size_t unread = 15; /* A bit for each corner. */
    for (double done = 0; done < 1;) {
        for (int32_t i = 0; i < 4; i++)
            if (unread >> i & 1)
                corners[i] = sample_cell(graph, &h, columns.cell + i % 2, rows.cell + i / 2);
        sample filled[4];
        const bool is_whole =
            corners[0].rate * corners[1].rate * corners[2].rate * corners[3].rate > 0;
        if (!is_whole)
            fill_corners(corners, filled);

        const double leaves = columns.next < rows.next ? columns.next : rows.next;
        const double span = (leaves < 1 ? leaves : 1) - done;
        const double middle = done + span / 2;
        const fs_point at = {from.x + middle * way.x - (columns.cell + 0.5),
                             from.y + middle * way.y - (rows.cell + 0.5)};
        add_piece(&sum, is_whole ? corners : filled, (piece){middle, span, at}, way);
        done = leaves;
        unread = columns.next < rows.next ? cross(&columns, corners, 1) : cross(&rows, corners, 2);
    }
    sum.by_turn *= OCTANTS_A_RADIAN;
    sum.by_turn_2 *= OCTANTS_A_RADIAN * OCTANTS_A_RADIAN;
    return sum;
}

double fs_cost_field_cost(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const double length = fs_distance(from, to);
    return length > 0 ? length * fs_cost_field_along(terrain, from, to).rate : 0;
}

double fs_cost_field_estimate(const fs_move_graph *graph, fs_point from, fs_point to, int samples)
{
    const double length = fs_distance(from, to);
    if (length == 0)
        return HUGE_VAL;
    const heading h = heading_of((fs_point){to.x - from.x, to.y - from.y});
    const double share = 1.0 / samples;
    double sum = 0;
    for (int i = 0; i < samples; i++) {
        const fs_cell cell =
            fs_cell_under(fs_point_between(from, to, (i + 0.5) * share), graph->bounds);
        const double rate = sample_cell(graph, &h, cell.x, cell.y).rate;
        if (rate == 0)
            return HUGE_VAL;
        sum += rate;
    }
    return sum * share * length;
}
