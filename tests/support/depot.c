#include "depot.h"

#include <math.h>

#define WIDTH 12.0
#define HEIGHT 10.0
#define OUTER_WALL 0.4

foresim_plan_config depot_config(double resolution)
{
    foresim_plan_config config =
        plan_config((uint32_t)lround(WIDTH / resolution), (uint32_t)lround(HEIGHT / resolution));
    config.resolution = resolution;
    return config;
}

static bool is_within(double value, double least, double most)
{
    return value > least && value < most;
}

static bool is_wall(depot_layout layout, double x, double y)
{
    if (!is_within(x, OUTER_WALL, WIDTH - OUTER_WALL) ||
        !is_within(y, OUTER_WALL, HEIGHT - OUTER_WALL))
        return true;
    if (layout == ANOTHER_BUILDING)
        return is_within(y, 2, 8) && fmod(x, 3) > 2;
    const double last_shelf = layout == DEPOT_WITH_A_MOVED_SHELF ? 8.2 : 7.2;
    return is_within(x, 3, 9) &&
           (is_within(y, 2, 3) || is_within(y, 5, 6) || is_within(y, last_shelf, last_shelf + 0.6));
}

uint8_t *depot_cells(const foresim_plan_config *config, depot_layout layout)
{
    uint8_t *cells = scratch(config->height, config->width);
    const double cosine = config->resolution * cos(config->origin_yaw);
    const double sine = config->resolution * sin(config->origin_yaw);
    for (size_t row = 0; row < config->height; row++)
        for (size_t column = 0; column < config->width; column++) {
            const double x = (double)column + 0.5;
            const double y = (double)row + 0.5;
            cells[row * config->width + column] =
                is_wall(layout, config->origin_x + cosine * x - sine * y,
                        config->origin_y + sine * x + cosine * y);
        }
    return cells;
}

foresim_plan *depot_plan(foresim_planner *planner, foresim_plan_config config, depot_layout layout)
{
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(planner, &config, &plan));
    OK(foresim_plan_set_map(plan, NULL, depot_cells(&config, layout),
                            (size_t)config.width * config.height));
    return plan;
}

drive_log *new_log(double period, double jitter)
{
    drive_log *log = scratch(1, sizeof *log);
    log->period = period;
    log->jitter = jitter;
    return log;
}

void begin_run(drive_log *log, double x, double y)
{
    EXPECT(log->runs < MOST_LOGGED_RUNS);
    log->runs++;
    log_pose(log, x, y);
}

void log_pose(drive_log *log, double x, double y)
{
    EXPECT(log->count < MOST_LOGGED_POSES);
    log->poses[log->count][0] = x + log->jitter * noise();
    log->poses[log->count][1] = y + log->jitter * noise();
    log->times[log->count] = log->count > 0 ? log->times[log->count - 1] + log->period : 0;
    log->count++;
    log->run_sizes[log->runs - 1]++;
}

void drive_to(drive_log *log, double x, double y)
{
    const double dx = x - log->poses[log->count - 1][0];
    const double dy = y - log->poses[log->count - 1][1];
    const size_t steps = (size_t)ceil(hypot(dx, dy) / log->period);
    for (size_t left = steps; left-- > 0;)
        log_pose(log, x - dx * (double)left / (double)steps, y - dy * (double)left / (double)steps);
}

drive_log *depot_log(size_t runs)
{
    drive_log *log = new_log(0.1, 0.02);
    for (size_t run = 0; run < runs; run++) {
        const double east = run % 2 ? -1 : 1;
        const double aisle = (run % 2 ? WEST_AISLE : EAST_AISLE) + 0.2 * noise();
        begin_run(log, WIDTH / 2 - 4.8 * east, 5.2 + 1.5 * noise());
        drive_to(log, WIDTH / 2 - 3.5 * east, aisle);
        drive_to(log, WIDTH / 2 + 3.5 * east, aisle);
        drive_to(log, WIDTH / 2 + 4.8 * east, 5.2 + 1.5 * noise());
    }
    return log;
}

foresim_status create_demos(const foresim_plan *plan, const drive_log *log, foresim_demos **demos)
{
    return foresim_demos_create(plan, (const double *)log->poses, 2 * log->count, log->times,
                                log->count, log->run_sizes, log->runs, demos);
}

foresim_demos *depot_demos(foresim_context *owner, const drive_log *log)
{
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_shortest(owner, &planner));
    foresim_plan *plan = depot_plan(planner, depot_config(0.1), DEPOT_AS_LOGGED);
    foresim_demos *demos = NULL;
    OK(create_demos(plan, log, &demos));
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
    return demos;
}
