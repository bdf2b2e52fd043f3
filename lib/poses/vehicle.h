/* A body on a terrain: the motions that it can make, and what each costs. */
#ifndef FS_POSES_VEHICLE_H
#define FS_POSES_VEHICLE_H

#include "poses/ground.h"
#include "poses/sweep.h"

enum {
    FS_LEVELS = 7, /* Of detail. Each has motions half as long as the one before. */
    FS_MOST_PRIMITIVES = 10
};

typedef struct fs_driving_rules {
    double turning_radius; /* In cells; 0 to turn on the spot. */
    bool reverses;
    double reverse_factor;
    double margin; /* In cells. */
} fs_driving_rules;

/* A motion that a search tries, with where it ends. */
typedef struct fs_primitive {
    fs_motion motion;
    fs_se2 step, step_back; /* The second is for a search that runs back in time. */
} fs_primitive;

typedef struct fs_vehicle {
    fs_footprint footprint;
    fs_driving_rules rules;
    fs_sweep sweep;
    fs_ground ground;
    bool spins;
    double radius; /* Of its usual arcs. One that spins has arcs too, so that it need not stop. */
    double least_radius; /* A hair less, for a stop that lies on the very tightest arc. */
    double stride; /* The length of a primitive, and the longest piece that is priced at once. */
    double heading_step;
    uint64_t pieces_driven;
    size_t primitive_count;
    fs_primitive primitives[FS_LEVELS][FS_MOST_PRIMITIVES];
} fs_vehicle;

/* The footprint and the rules must be set. */
void fs_vehicle_lay_out(fs_vehicle *vehicle, fs_arena *arena, const fs_terrain *terrain);

/* What a unit of length costs on cheap ground. Turns and stops are priced in these. */
static inline double fs_vehicle_unit_cost(const fs_vehicle *vehicle)
{
    return vehicle->sweep.terrain->rates.whole.usual;
}

/* Into how many equal pieces a motion must be cut to be tested and priced. */
size_t fs_vehicle_pieces(const fs_vehicle *vehicle, fs_motion motion);

/* A motion's cost on ground of an even `rate`, away from walls. */
double fs_vehicle_open_cost(const fs_vehicle *vehicle, fs_motion motion, double rate);

/* About what it costs to turn around, beyond the length that this gains. */
double fs_vehicle_about_turn_cost(const fs_vehicle *vehicle);

/* The cost of changing gear or steering between two motions. Either may be none. */
double fs_vehicle_joint_cost(const fs_vehicle *vehicle, fs_motion before, fs_motion after);

/* One piece of a route. */
typedef struct fs_stretch {
    fs_se2 from;
    fs_motion motion;
    double cost; /* Infinite if it is not allowed. */
    float gap;   /* That it is known to keep from the walls. */
    bool ends_at_via;
} fs_stretch;

/* Test and price a piece. If it would cost `most` or more, it may be refused without a test. */
fs_stretch fs_vehicle_drive(fs_vehicle *vehicle, const fs_se2 *from, fs_motion motion,
                            const fs_se2 *to, double most);

/* Masks go by the cells under a chord, so pieces that are joined must be tested again. */
bool fs_vehicle_obeys_masks(const fs_vehicle *vehicle, const fs_stretch *stretch);

/* Whether the present walls and one-way masks allow a piece. */
bool fs_vehicle_allows(fs_vehicle *vehicle, const fs_stretch *stretch);

#endif
