/* Printing routes. Paths run to millions of points, so this uses neither printf nor a JSON tree. */
#ifndef DRIVER_ROUTE_OUTPUT_H
#define DRIVER_ROUTE_OUTPUT_H

#include "pose_finder.h"
#include "route_finder.h"

/* One line of JSON, which has the path unless --no-paths was given. */
void print_route_as_json(const site *s, const found_route *r);

/* A line of X,Y for each point. */
void print_points(const site *s, const route *r);

/* The same two for poses. A line of text is X,Y,YAW,DIRECTION. */
void print_pose_route_as_json(const site *s, const pose_route *r);
void print_poses(const site *s, const pose_route *r);

/* Say where the map lies. A position off the map is most often in the wrong unit. */
void note_extent(const site *s, const foresim_plan *plan);

#endif
