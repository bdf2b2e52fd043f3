/* foresim plan: choosing the planner. The routes are in plan_one.c and plan_many.c. */
#include "commands.h"
#include "output.h"
#include "picture_map.h"
#include "plan_many.h"
#include "plan_one.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void choose_planner(planning *p, foresim_context *context)
{
    const options *o = p->o;
    if (!o->model) {
        p->planner = create_shortest(context, (uint32_t)o->moves, 0);
        return;
    }
    foresim_costs_config config;
    must(foresim_planner_load_file(context, o->model, &p->planner));
    p->is_vin = foresim_planner_get_costs_config(p->planner, &config, sizeof config) != FORESIM_OK;
    if (p->is_vin && (o->smooth || o->costmap || o->radius > 0))
        fail("%s: is a Value Iteration Network, which takes no --radius, --smooth or --costmap",
             o->model);
    if (p->is_vin && o->vehicle.is_given)
        fail("%s: is a Value Iteration Network, which takes no --footprint or --turning-radius",
             o->model);
}

/* With the usual 4 KiB, the calls that write the paths can take longer than finding them. */
static void enlarge_output_buffer(void)
{
    static char buffer[1 << 16];
    if (!isatty(STDOUT_FILENO))
        (void)setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

int run_plan(foresim_context *context, const options *o)
{
    enlarge_output_buffer();
    planning p = {.o = o, .site = site_open(o->file, o)};
    choose_planner(&p, context);
    if (o->vehicle.is_given)
        p.terrain = site_terrain_with_model(&p.site, p.planner, o->model, &p.plan);
    else
        p.plan = site_plan_with_model(&p.site, p.planner, o->model);
    int exit_status = EXIT_SUCCESS;
    if (o->scenario)
        plan_scenario(&p);
    else if (o->trips)
        plan_trips(&p);
    else
        exit_status = plan_one(&p) == FORESIM_OK ? EXIT_SUCCESS : EXIT_NO_ROUTE;
    if (o->lanes)
        draw_lanes(&p.site, p.plan, o->seed, o->lanes);
    foresim_plan_destroy(p.plan);
    foresim_terrain_destroy(p.terrain);
    if (o->costmap)
        write_costmap(&p.site, p.planner, o->costmap);
    foresim_planner_destroy(p.planner);
    site_close(&p.site);
    return exit_status;
}
