/* The times of a pose log, as seconds. */
#ifndef FF_FORMATS_POSE_LOG_TIME_H
#define FF_FORMATS_POSE_LOG_TIME_H

#include <stddef.h>

/*
 * A number as it stands; seconds and `nanoseconds`, unless that is ""; or the seconds that an ISO
 * 8601 date or a time of day stands for. NaN if it is none of these.
 */
double ff_log_parse_time(const char *text, const char *nanoseconds);

/* How many units make a second, if `time` is a date and poses are `step` apart; 0 if it is none. */
double ff_log_units_of_date(double time, double step);

/* How many units make a second, if poses are usually `step` units apart. */
double ff_log_units_of_step(double step);

#endif
