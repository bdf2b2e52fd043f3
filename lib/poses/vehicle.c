#include "poses/vehicle.h"

#include "terrain/line.h"

/* So that even a turn measured over a chord is within the limit. */
#define RADIUS_ALLOWANCE 1.001

#define LEAST_STRIDE 1.5 /* In cells. */
#define MOST_HEADING_STEP 0.2
#define MOST_PIECE_TURN 0.6

/* Prices, in strides. They are small, and choose among routes that are about as long. */
#define ARC_PRICE 0.05   /* For a radian. */
#define SPIN_PRICE 0.1   /* For a radian on the spot. */
#define STEER_PRICE 0.01 /* For a change of curvature. */
#define STOP_PRICE 0.05  /* For the start or end of a turn on the spot. */
#define CUSP_PRICE 0.5

/* Each time that the gap to the walls halves below the margin, a piece costs this much more. */
#define SQUEEZE_SURCHARGE 0.5

enum {
    SQUEEZE_GRADES = 4,
    MOST_BLOCKS = 1 << 20
};

static void add_primitive(fs_vehicle *vehicle, fs_motion motion)
{
    FS_ASSERT(vehicle->primitive_count < FS_MOST_PRIMITIVES);
    for (size_t level = 0; level < FS_LEVELS; level++) {
        const fs_motion part = fs_motion_part(motion, 1.0 / (1 << level));
        vehicle->primitives[level][vehicle->primitive_count] =
            (fs_primitive){part, fs_motion_step(part), fs_motion_step(fs_motion_part(part, -1))};
    }
    vehicle->primitive_count++;
}

static void add_both_ways(fs_vehicle *vehicle, double length, double turn)
{
    add_primitive(vehicle, (fs_motion){length, turn});
    add_primitive(vehicle, (fs_motion){length, -turn});
}

static void choose_primitives(fs_vehicle *vehicle)
{
    const double stride = vehicle->stride;
    const double tightest = fmin(stride / vehicle->radius, MOST_PIECE_TURN);
    vehicle->heading_step = fmin(tightest, MOST_HEADING_STEP);
    vehicle->primitive_count = 0;
    add_primitive(vehicle, (fs_motion){stride, 0});
    add_both_ways(vehicle, tightest * vehicle->radius, tightest);
    if (tightest > 1.5 * vehicle->heading_step)
        add_both_ways(vehicle, stride, vehicle->heading_step);
    if (vehicle->spins)
        add_both_ways(vehicle, 0, 2 * vehicle->heading_step);
    if (vehicle->rules.reverses) {
        add_primitive(vehicle, (fs_motion){-stride, 0});
        add_both_ways(vehicle, -tightest * vehicle->radius, tightest);
    }
}

/* In a block no wider than the core's radius, no wall can part two places where the body fits. */
static int32_t choose_block_shift(const fs_footprint *footprint, fs_box cells)
{
    int32_t shift = 0;
    while (1 << shift < FS_TILE && (2 << shift <= footprint->core_radius ||
                                    fs_box_area(fs_blocks_of(cells, shift)) > MOST_BLOCKS))
        shift++;
    return shift;
}

void fs_vehicle_lay_out(fs_vehicle *vehicle, fs_arena *arena, const fs_terrain *terrain)
{
    const fs_footprint *footprint = &vehicle->footprint;
    const double turning_radius = vehicle->rules.turning_radius;
    fs_sweep_lay_out(&vehicle->sweep, arena, terrain, footprint);
    fs_ground_lay_out(&vehicle->ground, arena, terrain,
                      choose_block_shift(footprint, terrain->layers.bounds), &vehicle->sweep.work);
    const double half_diagonal = fs_distance(footprint->least, footprint->most) / 2;
    vehicle->spins = turning_radius == 0;
    vehicle->stride = fmax(fmax(half_diagonal / 2, turning_radius / 8), LEAST_STRIDE);
    vehicle->radius = vehicle->spins ? vehicle->stride : turning_radius * RADIUS_ALLOWANCE;
    vehicle->least_radius = vehicle->spins ? vehicle->stride : turning_radius;
    choose_primitives(vehicle);
}

size_t fs_vehicle_pieces(const fs_vehicle *vehicle, fs_motion motion)
{
    const double by_length = fabs(motion.length) / vehicle->stride;
    const double by_turn = fabs(motion.turn) / MOST_PIECE_TURN;
    return 1 + (size_t)((by_length > by_turn ? by_length : by_turn) * (1 - 1e-9));
}

double fs_vehicle_open_cost(const fs_vehicle *vehicle, fs_motion motion, double rate)
{
    const double turn_price = motion.length == 0 ? SPIN_PRICE : ARC_PRICE;
    return fabs(motion.length) * rate * (motion.length < 0 ? vehicle->rules.reverse_factor : 1) +
           fabs(motion.turn) * turn_price * vehicle->stride * fs_vehicle_unit_cost(vehicle);
}

double fs_vehicle_about_turn_cost(const fs_vehicle *vehicle)
{
    const fs_driving_rules *rules = &vehicle->rules;
    double length = FS_HALF_TURN * vehicle->radius;
    if (vehicle->spins)
        length = (FS_HALF_TURN * SPIN_PRICE + STOP_PRICE) * vehicle->stride;
    else if (rules->reverses)
        length =
            fmin(length, (FS_QUARTER_TURN * (1 + rules->reverse_factor) - 2) * vehicle->radius +
                             CUSP_PRICE * vehicle->stride);
    return length * fs_vehicle_unit_cost(vehicle);
}

double fs_vehicle_joint_cost(const fs_vehicle *vehicle, fs_motion before, fs_motion after)
{
    if (fs_motion_is_none(before) || fs_motion_is_none(after) || fs_motion_continues(before, after))
        return 0;
    const int gears = fs_motion_direction(before) * fs_motion_direction(after);
    const double price = gears < 0 ? CUSP_PRICE : gears == 0 ? STOP_PRICE : STEER_PRICE;
    return price * vehicle->stride * fs_vehicle_unit_cost(vehicle);
}

static bool obeys_masks(const fs_layers *layers, fs_point from, fs_point to)
{
    const fs_cell end = fs_cell_under(to, layers->bounds);
    return end.x >= 0 &&
           (!layers->allowed ||
            fs_line_obeys_masks(layers, fs_line_between(fs_cell_under(from, layers->bounds), end)));
}

static bool is_within(fs_box map, fs_point at, double inset)
{
    return at.x >= inset && at.y >= inset && at.x < map.right - inset && at.y < map.bottom - inset;
}

/* An arc bows out from its chord by no more than its sagitta. */
static bool origin_stays_on_map(fs_box map, fs_point from, fs_motion motion, fs_point to)
{
    const double sagitta = fabs(motion.length * motion.turn) / 8;
    return is_within(map, from, sagitta) && is_within(map, to, sagitta);
}

fs_stretch fs_vehicle_drive(fs_vehicle *vehicle, const fs_se2 *from, fs_motion motion,
                            const fs_se2 *to, double most)
{
    fs_sweep *sweep = &vehicle->sweep;
    const fs_layers *layers = &sweep->terrain->layers;
    const fs_stretch refused = {.from = *from, .motion = motion, .cost = HUGE_VAL};
    vehicle->pieces_driven++;
    if (!origin_stays_on_map(layers->bounds, from->at, motion, to->at) ||
        !obeys_masks(layers, from->at, to->at))
        return refused;
    double cost =
        fs_vehicle_open_cost(vehicle, motion, fs_ground_rate(&vehicle->ground, from->at, to->at));
    double gap = fmax(vehicle->rules.margin, FS_LEAST_GAP);
    if (cost >= most)
        return refused;
    if (fs_sweep_is_clear(sweep, from, motion, to, gap))
        return (fs_stretch){*from, motion, cost, (float)gap, false};

    const double travel = fabs(motion.length) + fabs(motion.turn) * vehicle->stride;
    const double surcharge = SQUEEZE_SURCHARGE * travel * fs_vehicle_unit_cost(vehicle);
    if (gap == FS_LEAST_GAP || cost + surcharge >= most ||
        !fs_sweep_is_clear(sweep, from, motion, to, FS_LEAST_GAP))
        return refused;
    int halvings = 0;
    do {
        cost += surcharge;
        gap = ++halvings < SQUEEZE_GRADES ? fmax(gap / 2, FS_LEAST_GAP) : FS_LEAST_GAP;
    } while (gap > FS_LEAST_GAP && !fs_sweep_is_clear(sweep, from, motion, to, gap));
    return (fs_stretch){*from, motion, cost, (float)gap, false};
}

bool fs_vehicle_obeys_masks(const fs_vehicle *vehicle, const fs_stretch *stretch)
{
    const fs_layers *layers = &vehicle->sweep.terrain->layers;
    return !layers->allowed ||
           obeys_masks(layers, stretch->from.at, fs_se2_after(&stretch->from, stretch->motion).at);
}

/* With a little less than the least gap, so that rounding refuses nothing that was allowed. */
bool fs_vehicle_allows(fs_vehicle *vehicle, const fs_stretch *stretch)
{
    const fs_se2 to = fs_se2_after(&stretch->from, stretch->motion);
    return obeys_masks(&vehicle->sweep.terrain->layers, stretch->from.at, to.at) &&
           fs_sweep_is_clear(&vehicle->sweep, &stretch->from, stretch->motion, &to,
                             FS_LEAST_GAP / 2);
}
