/* The rates of the four moves about a line's heading are integrated at once, and blended last. */
#include "terrain/cost_field.h"

#define OCTANTS_A_RADIAN 1.2732395447351628
#define PER_DIAGONAL 0.70710678F
#define NO_WAY 1e-30 /* Keeps a line that is parallel to an axis from dividing by 0. */

/* So that the integrals stay in registers, and a caller that needs no slopes pays for none. */
#define SPECIALISED static inline __attribute__((always_inline))

typedef float lanes __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

/* The other lanes become 0. */
static lanes where(lane_mask mask, lanes values)
{
    return (lanes)(mask & (lane_mask)values);
}

static bool any(lane_mask mask)
{
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return halves[0] | halves[1];
}

/* ---- Between headings ---- */

/* A heading lies between the middle two of four moves. */
typedef struct heading {
    const uint8_t *moves;
    lanes per_length;
    double share; /* Of the way from the second to the third. */
} heading;

/* The arc tangent of 0 to 1, in octants, within 0.001. Unlike libm's, it is the same everywhere. */
static double octants_of_slope(double slope)
{
    const double hump = slope * (1 - slope);
    return slope + hump * (0.2732 + 0.0902 * slope + 0.1716 * hump);
}

SPECIALISED heading heading_of(fs_point way)
{
    /* By their angle from the x axis, beginning an octant before it. */
    static const uint8_t moves[] = {4, 2, 6, 1, 7, 3, 5, 0, 4, 2, 6, 1};
    static const lanes per_length[2] = {{PER_DIAGONAL, 1, PER_DIAGONAL, 1},
                                        {1, PER_DIAGONAL, 1, PER_DIAGONAL}};
    const double x = fabs(way.x);
    const double y = fabs(way.y);
    const double from_axis = octants_of_slope((y < x ? y : x) / (y > x ? y : x));
    double angle = y <= x ? from_axis : 2 - from_axis;
    angle = way.x < 0 ? 4 - angle : angle;
    angle = way.y < 0 ? 8 - angle : angle;
    const int octant = (int)angle;
    return (heading){moves + octant, per_length[octant & 1], angle - octant};
}

/* A rate, and its first two derivatives by the heading, in octants. */
typedef struct blend {
    double rate, by_turn, by_turn_2;
} blend;

/*
 * A cubic Hermite spline. Its slopes are central differences relative to the rate, which keeps it
 * positive beside a move of any cost.
 */
SPECIALISED blend between_moves(lanes rates, double t)
{
    const double r[4] = {(double)rates[0], (double)rates[1], (double)rates[2], (double)rates[3]};
    const double first_slope = r[1] * (r[2] - r[0]) / (r[2] + r[0]);
    const double last_slope = r[2] * (r[3] - r[1]) / (r[3] + r[1]);
    const double rise = r[2] - r[1];
    const double cubic = first_slope + last_slope - 2 * rise;
    const double square = rise - first_slope - cubic;
    return (blend){r[1] + t * (first_slope + t * (square + t * cubic)),
                   first_slope + t * (2 * square + 3 * t * cubic), 2 * square + 6 * t * cubic};
}

/* Near enough for a gradient. */
static double linear_between_moves(lanes values, double t)
{
    return (double)values[1] * (1 - t) + (double)values[2] * t;
}

/* ---- At a cell, where a rate of 0 means that there is none ---- */

/* A lane with no rate takes the mean of those beside it that have one. */
static lanes filled(lanes own, lanes one_side, lanes other_side)
{
    const lanes sum = one_side + other_side;
    return own + where(own == 0, sum - where(one_side * other_side > 0, sum / 2));
}

static lanes finite_costs(const real *costs)
{
    const lanes all = {(float)costs[0], (float)costs[1], (float)costs[2], (float)costs[3]};
    return where(all < INFINITY, all);
}

/* A move that does not arrive takes the rate of the nearest that do, an octant at a time. */
static lanes nearest_rates(const real *costs, const uint8_t moves[4])
{
    lanes straight = finite_costs(costs);
    lanes diagonal = finite_costs(costs + FS_STRAIGHT_MOVES) * PER_DIAGONAL;
    for (size_t turn = 0; turn < FS_MAX_MOVES / 2 && any(straight * diagonal == 0); turn++) {
        const lanes s = straight;
        const lanes d = diagonal;
        straight = filled(s, (lanes){d[0], d[2], d[0], d[1]}, (lanes){d[1], d[3], d[2], d[3]});
        diagonal = filled(d, (lanes){s[0], s[0], s[1], s[1]}, (lanes){s[2], s[3], s[2], s[3]});
    }
    float rates[FS_MAX_MOVES];
    memcpy(rates, &straight, sizeof straight);
    memcpy(rates + FS_STRAIGHT_MOVES, &diagonal, sizeof diagonal);
    return (lanes){rates[moves[0]], rates[moves[1]], rates[moves[2]], rates[moves[3]]};
}

SPECIALISED lanes rates_at(const fs_move_graph *graph, const heading *h, int32_t x, int32_t y)
{
    FS_ASSERT(graph->bounds.left == 0 && graph->bounds.top == 0);
    const size_t node = fs_move_graph_margin(graph) + (size_t)y * graph->stride + (size_t)x;
    if ((uint32_t)x >= (uint32_t)graph->bounds.right ||
        (uint32_t)y >= (uint32_t)graph->bounds.bottom || !fs_is_open(graph, node))
        return (lanes){0};
    if (!graph->per_move)
        return (lanes){1, 1, 1, 1} * (float)graph->costs[node];
    const real *costs = graph->costs + node * FS_MAX_MOVES;
    const lanes four = {(float)costs[h->moves[0]], (float)costs[h->moves[1]],
                        (float)costs[h->moves[2]], (float)costs[h->moves[3]]};
    return any(four == INFINITY) ? nearest_rates(costs, h->moves) : four * h->per_length;
}

/* ---- Along a line, which is mirrored so that it ascends on both axes ---- */

/* The rates at the centres about a square, from the first corner. */
typedef struct square {
    lanes first, across, down, last;
} square;

static lanes filled_corner(lanes own, lanes one_side, lanes other_side, lanes opposite)
{
    if (own[0] > 0)
        return own;
    const lanes beside = filled(own, one_side, other_side);
    return beside[0] > 0 ? beside : opposite[0] > 0 ? opposite : (lanes){1, 1, 1, 1};
}

/* A corner with no rate copies those beside it, so that a wall neither draws a line nor repels. */
SPECIALISED square filled_square(square s)
{
    if ((s.first * s.across * s.down * s.last)[0] > 0)
        return s;
    return (square){filled_corner(s.first, s.across, s.down, s.last),
                    filled_corner(s.across, s.first, s.last, s.down),
                    filled_corner(s.down, s.first, s.last, s.across),
                    filled_corner(s.last, s.across, s.down, s.first)};
}

/* Where a line crosses the rows or the columns of centres. */
typedef struct crossings {
    int32_t ahead, step; /* The next centre, and from that to the one after. */
    double left, way;    /* From the line's start to that centre, and to the line's end. */
    double next, apart;  /* As shares of the line. */
} crossings;

SPECIALISED crossings crossings_of(double start, double way)
{
    const int32_t after = (int32_t)(start + 0.5);
    const double gap = after + 0.5 - start;
    const double left = way < 0 ? 1 - gap : gap;
    const double apart = 1 / (fabs(way) + NO_WAY);
    return (crossings){after - (way < 0), way < 0 ? -1 : 1, left, fabs(way), left * apart, apart};
}

SPECIALISED void cross(crossings *c)
{
    c->ahead += c->step;
    c->left += 1;
    c->next += c->apart;
}

/* Over a line: the means of the rates, of their slopes, and of those times the share gone. */
typedef struct integrals {
    lanes rates, slopes[2], moments[2];
} integrals;

/*
 * The part of a line in one square. Its cost is exact, and so smooth in the line's ends, even
 * across a sharp edge. Blending by weights, not by differences, lets no huge rate swamp a small.
 */
SPECIALISED void add_piece(integrals *sum, square s, const crossings axes[2], double from,
                           double to)
{
    const double middle = (from + to) / 2;
    const double left[2] = {axes[0].left - middle * axes[0].way,
                            axes[1].left - middle * axes[1].way};
    const float span = (float)(to - from);
    const float columns[2] = {(float)left[0], (float)(1 - left[0])};
    const float rows[2] = {(float)left[1] * span, (float)(1 - left[1]) * span};
    const lanes upper = s.first * columns[0] + s.across * columns[1];
    const lanes lower = s.down * columns[0] + s.last * columns[1];
    const lanes rises[2] = {s.across - s.first, s.last - s.down};
    const float bow = span * span * span * (float)(axes[0].way * axes[1].way / 12);
    sum->rates += upper * rows[0] + lower * rows[1] + (rises[1] - rises[0]) * bow;

    const lanes slopes[2] = {rises[0] * rows[0] + rises[1] * rows[1], (lower - upper) * span};
    for (size_t i = 0; i < 2; i++) {
        sum->slopes[i] += slopes[i];
        sum->moments[i] += slopes[i] * (float)middle;
    }
}

SPECIALISED integrals integrate(const fs_move_graph *graph, const heading *h, fs_point from,
                                fs_point way)
{
    crossings axes[2] = {crossings_of(from.x, way.x), crossings_of(from.y, way.y)};
    crossings *x = axes;
    crossings *y = axes + 1;
    square s = {rates_at(graph, h, x->ahead - x->step, y->ahead - y->step),
                rates_at(graph, h, x->ahead, y->ahead - y->step),
                rates_at(graph, h, x->ahead - x->step, y->ahead),
                rates_at(graph, h, x->ahead, y->ahead)};
    integrals sum = {0};
    for (double done = 0;;) {
        const double leaves = x->next < y->next ? x->next : y->next;
        add_piece(&sum, filled_square(s), axes, done, leaves < 1 ? leaves : 1);
        if (leaves >= 1)
            return sum;
        done = leaves;
        if (x->next < y->next) {
            cross(x);
            s = (square){s.across, rates_at(graph, h, x->ahead, y->ahead - y->step), s.last,
                         rates_at(graph, h, x->ahead, y->ahead)};
        } else {
            cross(y);
            s = (square){s.down, s.last, rates_at(graph, h, x->ahead - x->step, y->ahead),
                         rates_at(graph, h, x->ahead, y->ahead)};
        }
    }
}

SPECIALISED fs_field_line line_between(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const fs_point way = {to.x - from.x, to.y - from.y};
    FS_ASSERT(way.x != 0 || way.y != 0);
    if (!terrain->rates.whole.is_uneven)
        return (fs_field_line){.rate = 1};
    const heading h = heading_of(way);
    const integrals sum = integrate(&terrain->graph, &h, from, way);
    const blend b = between_moves(sum.rates, h.share);
    const fs_point sign = {way.x < 0 ? -1 : 1, way.y < 0 ? -1 : 1};
    return (fs_field_line){
        .rate = b.rate,
        .by_turn = b.by_turn * OCTANTS_A_RADIAN,
        .by_turn_2 = b.by_turn_2 * (OCTANTS_A_RADIAN * OCTANTS_A_RADIAN),
        .by_start = {sign.x * linear_between_moves(sum.slopes[0] - sum.moments[0], h.share),
                     sign.y * linear_between_moves(sum.slopes[1] - sum.moments[1], h.share)},
        .by_end = {sign.x * linear_between_moves(sum.moments[0], h.share),
                   sign.y * linear_between_moves(sum.moments[1], h.share)}};
}

fs_field_line fs_cost_field_along(const fs_terrain *terrain, fs_point from, fs_point to)
{
    return line_between(terrain, from, to);
}

double fs_cost_field_cost(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const double length = fs_distance(from, to);
    return length > 0 ? length * line_between(terrain, from, to).rate : 0;
}

double fs_cost_field_estimate(const fs_move_graph *graph, fs_point from, fs_point to, int samples)
{
    const double length = fs_distance(from, to);
    if (length == 0)
        return HUGE_VAL;
    const heading h = heading_of((fs_point){to.x - from.x, to.y - from.y});
    const double share = 1.0 / samples;
    lanes sum = {0};
    for (int i = 0; i < samples; i++) {
        const fs_cell cell =
            fs_cell_under(fs_point_between(from, to, (i + 0.5) * share), graph->bounds);
        const lanes rates = rates_at(graph, &h, cell.x, cell.y);
        if (rates[0] == 0)
            return HUGE_VAL;
        sum += rates;
    }
    return between_moves(sum, h.share).rate * share * length;
}
