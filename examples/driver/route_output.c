#include "route_output.h"

#include "decimal.h"
#include "output.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    CHUNK_SIZE = 4096,
    POINT_ROOM = 2 * DECIMAL_ROOM + 16 /* With its brackets, and the end of the line. */
};

/* Rounding leaves 1e-15 where a centre lies on an axis. */
static double tidy(const site *s, double coordinate)
{
    return fabs(coordinate) < 1e-9 * s->contents->resolution ? 0 : coordinate;
}

static char *write_text(char *end, const char *text)
{
    const size_t length = strlen(text); /* The compiler knows it for a literal. */
    memcpy(end, text, length + 1);
    return end + length;
}

static char *write_point(char *end, const site *s, const double *point, const char *between)
{
    end = write_decimal(end, tidy(s, point[0]));
    return write_decimal(write_text(end, between), tidy(s, point[1]));
}

/* Returns the end of the chunk, which is now empty. */
static char *print_chunk(char *chunk, const char *end)
{
    (void)fwrite(chunk, 1, (size_t)(end - chunk), stdout); /* main checks the stream. */
    return chunk;
}

static char *make_room_for_point(char *chunk, char *end)
{
    return end - chunk > CHUNK_SIZE - POINT_ROOM ? print_chunk(chunk, end) : end;
}

static char *begin_json(char *end, foresim_status status, double length, double cost)
{
    end = write_text(write_text(end, "{\"status\": \""), foresim_status_name(status));
    end = write_decimal(write_text(end, "\", \"length\": "), length);
    return write_decimal(write_text(end, ", \"cost\": "), cost);
}

void print_route_as_json(const site *s, const found_route *r)
{
    char chunk[CHUNK_SIZE];
    char *end = begin_json(chunk, r->route.status, r->length, r->cost);
    if (!s->options->no_paths) {
        end = write_text(end, ", \"path\": [");
        for (size_t i = 0; i < r->route.count; i++) {
            end = make_room_for_point(chunk, end);
            end = i > 0 ? write_text(end, ", [") : write_text(end, "[");
            end = write_text(write_point(end, s, r->route.points + 2 * i, ", "), "]");
        }
        end = write_text(end, "]");
    }
    print_chunk(chunk, write_text(end, "}\n"));
}

void print_points(const site *s, const route *r)
{
    char chunk[CHUNK_SIZE];
    char *end = chunk;
    for (size_t i = 0; i < r->count; i++) {
        end = make_room_for_point(chunk, end);
        end = write_text(write_point(end, s, r->points + 2 * i, ","), "\n");
    }
    print_chunk(chunk, end);
}

/* Poses can be micrometres apart. Far from the origin, rounding would make such a step a slide. */
static void print_pose(const site *s, const driven_pose *pose, const char *between)
{
    char chunk[4 * DECIMAL_ROOM];
    char *end = write_exact_decimal(chunk, tidy(s, pose->position[0]));
    end = write_exact_decimal(write_text(end, between), tidy(s, pose->position[1]));
    print_chunk(chunk, write_exact_decimal(write_text(end, between), pose->yaw));
}

void print_pose_route_as_json(const site *s, const pose_route *r)
{
    char chunk[CHUNK_SIZE];
    print_chunk(chunk, begin_json(chunk, r->summary.status, r->summary.length, r->summary.cost));
    printf(", \"cusps\": %" PRIu32, r->summary.cusps);
    if (r->reason)
        printf(", \"reason\": \"%s\"", r->reason);
    if (!s->options->no_paths) {
        printf(", \"path\": [");
        for (size_t i = 0; i < r->count; i++) {
            printf("%s[", i > 0 ? ", " : "");
            print_pose(s, r->poses + i, ", ");
            printf("]");
        }
        printf("], \"directions\": [");
        for (size_t i = 0; i < r->count; i++)
            printf("%s%d", i > 0 ? ", " : "", (int)r->poses[i].direction);
        printf("]");
    }
    printf("}\n");
}

void print_poses(const site *s, const pose_route *r)
{
    for (size_t i = 0; i < r->count; i++) {
        print_pose(s, r->poses + i, ",");
        printf(",%d\n", (int)r->poses[i].direction);
    }
}

void note_extent(const site *s, const foresim_plan *plan)
{
    const foresim_map_contents *map = s->contents;
    const int32_t cells[4] = {0, 0, (int32_t)map->width - 1, (int32_t)map->height - 1};
    double corners[4];
    must(foresim_plan_to_positions(plan, cells, corners, 4));
    note("%s: reaches from %.9g,%.9g to %.9g,%.9g, in %s", s->path, tidy(s, corners[0]),
         tidy(s, corners[1]), tidy(s, corners[2]), tidy(s, corners[3]),
         map->in_metres ? "metres" : "cells from the top left");
}
