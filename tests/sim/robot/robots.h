/* What the robot's suites share: rooms drawn by hand, and a robot to drive in them. */
#ifndef TESTS_SIM_ROBOT_ROBOTS_H
#define TESTS_SIM_ROBOT_ROBOTS_H

#include "sim/robot/robot.h"
#include "support.h"

#include <math.h>

#define PI 3.141592653589793
#define DEGREES (PI / 180)
#define RADIUS 0.18

enum {
    MOST_SKETCHED = 16,
    MOST_SKETCHED_CELLS = 80 * 80
};

/* A room whose cells are all those that are 0.2 m clear of its walls and of what is on its floor.
 */
typedef struct sketch {
    double side; /* The room spans 0 to this, up to 20 m. */
    uint32_t wall_count, object_count;
    double walls[MOST_SKETCHED][4], boxes[MOST_SKETCHED][6];
    const char *types[MOST_SKETCHED];
    uint32_t flags[MOST_SKETCHED];
} sketch;

static inline void add_wall(sketch *s, double x0, double z0, double x1, double z1)
{
    memcpy(s->walls[s->wall_count++], (double[4]){x0, z0, x1, z1}, sizeof s->walls[0]);
}

static inline void add_box(sketch *s, const char *type, const double box[6])
{
    s->types[s->object_count] = type;
    s->flags[s->object_count] = FORESIM_OBJECT_SOLID;
    memcpy(s->boxes[s->object_count++], box, sizeof s->boxes[0]);
}

/* A cube that hangs at a table's height, so it is in no one's way. */
static inline void add_thing(sketch *s, const char *type, double x, double z, double size)
{
    add_box(s, type, (double[6]){x, 1, z, size, size, size});
}

static inline sketch walled(double side)
{
    sketch s = {.side = side};
    add_wall(&s, 0, 0, side, 0);
    add_wall(&s, side, 0, side, side);
    add_wall(&s, side, side, 0, side);
    add_wall(&s, 0, side, 0, 0);
    return s;
}

static inline double distance_to_wall(const double wall[4], double x, double z)
{
    const double dx = wall[2] - wall[0];
    const double dz = wall[3] - wall[1];
    const double share =
        fmin(fmax(((x - wall[0]) * dx + (z - wall[1]) * dz) / (dx * dx + dz * dz), 0), 1);
    return hypot(x - wall[0] - share * dx, z - wall[1] - share * dz);
}

/* To the nearest face of a wall or of a box on the floor; a little too much at a wall's ends. */
static inline double clearance_at(const foresim_room_contents *room, double x, double z)
{
    double least = HUGE_VAL;
    for (size_t i = 0; i < room->wall_count; i++)
        least = fmin(least, distance_to_wall(room->walls + 4 * i, x, z) - 0.01);
    for (size_t i = 0; i < room->object_count; i++) {
        const double *box = room->object_boxes + 6 * i;
        if (box[1] - box[4] / 2 < 0.01)
            least = fmin(least, hypot(fmax(fabs(x - box[0]) - box[3] / 2, 0),
                                      fmax(fabs(z - box[2]) - box[5] / 2, 0)));
    }
    return least;
}

static inline foresim_room *room_from(const sketch *s)
{
    int32_t(*cells)[2] = scratch(MOST_SKETCHED_CELLS, sizeof *cells);
    CONFIG(room_contents, contents);
    contents.cells = (const int32_t *)cells;
    contents.wall_count = s->wall_count;
    contents.walls = (const double *)s->walls;
    contents.object_count = s->object_count;
    contents.object_boxes = (const double *)s->boxes;
    contents.object_types = s->types;
    contents.object_flags = s->flags;
    for (int32_t i = 1; i < 4 * s->side; i++)
        for (int32_t j = 1; j < 4 * s->side; j++)
            if (clearance_at(&contents, i / 4.0, j / 4.0) >= 0.19)
                memcpy(cells[contents.cell_count++], (int32_t[2]){i, j}, sizeof cells[0]);
    foresim_room *room = NULL;
    OK(foresim_room_create(context, &contents, &room));
    return room;
}

static inline foresim_room *generated_house(uint64_t seed)
{
    foresim_room *house = NULL;
    OK(foresim_room_generate(context, FORESIM_ROOM_HOUSE, seed, &house));
    return house;
}

/* The robot takes over the room. */
static inline foresim_robot *robot_with(foresim_room *room, uint32_t beams, uint32_t noisy,
                                        float drift)
{
    const foresim_robot_config config = {sizeof config, beams, noisy, drift};
    foresim_robot *robot = NULL;
    OK(foresim_robot_create(context, &config, &room, 1, &robot));
    foresim_room_destroy(room);
    return robot;
}

static inline foresim_robot *faultless_robot(const sketch *s)
{
    return robot_with(room_from(s), 8, 0, 0);
}

static inline const foresim_room_contents *room_of(const foresim_robot *robot)
{
    return &robot->plans[robot->errand.room]->room->contents;
}

static inline foresim_status try_start(foresim_robot *robot, int32_t target, double x, double z,
                                       double yaw)
{
    const foresim_errand errand = {sizeof errand, .target = target, .x = x, .z = z, .yaw = yaw};
    return foresim_robot_start(robot, &errand);
}

/* With no target, and so no search for a drive. */
static inline void put(foresim_robot *robot, double x, double z, double yaw, uint64_t seed)
{
    fs_robot_begin(robot, &(foresim_errand){.target = -1, .x = x, .z = z, .yaw = yaw, .seed = seed},
                   0);
}

static inline foresim_senses senses_of(const foresim_robot *robot)
{
    foresim_senses senses;
    EXPECT(foresim_robot_sense(robot, &senses, sizeof senses) == FORESIM_OK);
    return senses;
}

static inline uint32_t advise(foresim_robot *robot, uint32_t state, double x, double y, double yaw)
{
    const foresim_advice advice = {sizeof advice, state, .x = x, .y = y, .yaw = yaw};
    uint32_t outcome = 0;
    EXPECT(foresim_robot_drive(robot, &advice, &outcome) == FORESIM_OK);
    return outcome;
}

static inline uint32_t head_for(foresim_robot *robot, double x, double y, double yaw)
{
    return advise(robot, FORESIM_MAPPER_SEARCHING, x, y, yaw);
}

/* One frame of a random walk that mostly keeps its course, and so runs into things. */
static inline uint32_t wander(foresim_robot *robot)
{
    const foresim_senses senses = senses_of(robot);
    const double course = senses.yaw + (below(3) ? 0.3 * noise() : 0.52);
    return head_for(robot, senses.x + cos(course), senses.y + sin(course), 0);
}

static inline fs_robot_pose true_pose(const foresim_robot *robot)
{
    return robot->poses[robot->result.frames];
}

#endif
