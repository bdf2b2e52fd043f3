#include "trip_options.h"

#include "output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FOOTPRINT_FORMS "X,Y,X,Y,... or [[X, Y], [X, Y], ...]"

static void read_pose(const given *g, option_id id, double pose[3])
{
    const char *text = g->values[id];
    const char *name = option_name(id);
    pose[2] = (double)NAN;
    if (!text)
        return;
    const size_t count = read_reals(text, pose, 3);
    if (count < 2 || !isfinite(pose[0]) || !isfinite(pose[1]))
        fail("--%s is '%s', expected X,Y or X,Y,YAW such as 1.5,-2,1.57", name, text);
    if (count == 3 && !isfinite(pose[2]))
        fail("--%s is '%s', whose heading is %s; expected a yaw in radians, or none", name, text,
             isnan(pose[2]) ? "NaN" : "infinite");
    if (fabs(pose[2]) > OVER_A_TURN)
        note("--%s has a yaw of %g, which is read as radians, not degrees", name, pose[2]);
}

static void read_vias(const command_line *line, options *o)
{
    if (o->scenario || o->trips)
        fail("--via is for one route, so it needs --from and --to");
    o->vias = allocate(line->argument_count, 2 * sizeof *o->vias);
    for (const argument *a = line->arguments; a < line->arguments + line->argument_count; a++) {
        if (a->id != OPTION_VIA)
            continue;
        double *via = o->vias + 2 * o->via_count++;
        if (read_reals(a->value, via, 2) != 2 || !isfinite(via[0]) || !isfinite(via[1]))
            fail("--via is '%s', expected X,Y such as 1.5,-2, with no yaw", a->value);
    }
}

/* Plain numbers, or a list as YAML, JSON or Python writes one. The library checks the shape. */
static void read_footprint(const char *text, vehicle_options *vehicle)
{
    static const char punctuation[] = " \t\r\n,;[]()\"'";
    vehicle->footprint = allocate(strlen(text), sizeof *vehicle->footprint);
    size_t count = 0;
    size_t in_bracket = 0;     /* The numbers since the last bracket. */
    bool lacks_number = false; /* Since the last comma. */
    for (const char *at = text; *at;) {
        if (strchr("])", *at) && in_bracket != 0 && in_bracket != 2 &&
            (in_bracket != count || strpbrk(at, "[(")))
            fail("--footprint has a corner of %zu numbers, expected [X, Y]", in_bracket);
        if (*at == ',' && lacks_number)
            fail("--footprint lacks a number between two commas");
        if (strchr(punctuation, *at)) {
            lacks_number |= *at == ',';
            in_bracket = strchr("[]()", *at) ? 0 : in_bracket;
            at++;
            continue;
        }
        char *end;
        const double number = strtod(at, &end);
        if (!isfinite(number) || !strchr(punctuation, *end))
            fail("--footprint has '%.*s' where a number should be; expected " FOOTPRINT_FORMS,
                 (int)strcspn(at, punctuation), at);
        vehicle->footprint[count++] = number;
        in_bracket++;
        lacks_number = false;
        at = end;
    }
    if (count % 2 != 0)
        fail("--footprint has an odd count of numbers, %zu; expected " FOOTPRINT_FORMS, count);
    vehicle->corners = count / 2;
}

static void read_vehicle(const given *g, options *o)
{
    foresim_pose_plan_config *config = &o->vehicle.config;
    must(foresim_pose_plan_config_init(config, sizeof *config));
    config->turning_radius = length_given(g, OPTION_TURNING_RADIUS);
    config->reverses = !is_word(g, OPTION_REVERSE, "on", "off");
    if (g->values[OPTION_MARGIN])
        config->margin = length_given(g, OPTION_MARGIN);
    if (g->values[OPTION_STATES])
        config->states = (uint32_t)whole_number(g, OPTION_STATES, 1 << 10, 1 << 24);
    if (g->values[OPTION_REVERSE_FACTOR])
        config->reverse_factor = real_number(g, OPTION_REVERSE_FACTOR, "1.5");
    if (config->reverse_factor < 1 || config->reverse_factor > 1000)
        fail("--reverse-factor is '%s', expected 1 to 1000", g->values[OPTION_REVERSE_FACTOR]);
    if (g->values[OPTION_FOOTPRINT])
        read_footprint(g->values[OPTION_FOOTPRINT], &o->vehicle);
    if (o->vehicle.footprint && o->radius > 0)
        fail("--radius and --footprint do not go together: each gives the body's shape; --margin "
             "keeps a footprint away from walls");
    o->vehicle.is_given = o->vehicle.footprint || g->values[OPTION_TURNING_RADIUS];
}

static void check_without_vehicle(const given *g, const options *o)
{
    if (g->values[OPTION_MARGIN])
        fail("--margin needs --footprint or --turning-radius; --radius keeps any other route away "
             "from walls");
    if (g->values[OPTION_STATES])
        fail("--states needs --footprint or --turning-radius");
    if (g->values[OPTION_REVERSE] || g->values[OPTION_REVERSE_FACTOR])
        note("without --footprint or --turning-radius the body has no front, so it never reverses");
    if (!isnan(o->from[2]) || !isnan(o->to[2]))
        note("without --footprint or --turning-radius the body has no front, so a yaw is ignored");
}

void read_trip_options(const command_line *line, const given *g, options *o)
{
    read_pose(g, OPTION_FROM, o->from);
    read_pose(g, OPTION_TO, o->to);
    if (g->values[OPTION_VIA])
        read_vias(line, o);
    read_vehicle(g, o);
    if (!o->vehicle.is_given)
        check_without_vehicle(g, o);
}
