#include "formats/pose_log_time.h"

#include "formats/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR
};

/* Step over one of `characters`, if the text goes on with one. */
static bool take_one_of(const char **text, const char *characters)
{
    const bool found = **text && strchr(characters, **text);
    *text += found;
    return found;
}

static bool take_digits(const char **text, int fewest, int most, int *value)
{
    int count = 0;
    for (*value = 0; count < most && **text >= '0' && **text <= '9'; count++)
        *value = 10 * *value + *(*text)++ - '0';
    return count >= fewest;
}

/* In the Gregorian calendar. Years begin in March here, which puts the leap day last. */
static int days_since_1970(int year, int month, int day)
{
    year -= month <= 2;
    const int day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - 719468;
}

/* "2024-05-17T", or pandas's "0 days ". Without either, the text is left alone and this is 0. */
static int take_days(const char **text)
{
    const char *next = *text;
    int year;
    int month;
    int day;
    if (take_digits(&next, 4, 4, &year) && take_one_of(&next, "-/") &&
        take_digits(&next, 1, 2, &month) && take_one_of(&next, "-/") &&
        take_digits(&next, 1, 2, &day) && take_one_of(&next, "T /") && month >= 1 && month <= 12) {
        *text = next;
        return days_since_1970(year, month, day);
    }
    next = *text;
    if (!take_digits(&next, 1, 4, &day) || strncmp(next, " days ", strlen(" days ")) != 0)
        return 0;
    *text = next + strlen(" days ");
    return day;
}

/* Seconds ahead of UTC, from "", "Z", "+02", "+0200" or "+02:00"; NaN from anything else. */
static double parse_zone(const char *text)
{
    take_one_of(&text, " ");
    if (!*text || ff_is_among(text, "z utc"))
        return 0;
    const int sign = *text == '-' ? -1 : 1;
    int hours;
    int minutes;
    if (!take_one_of(&text, "+-") || !take_digits(&text, 2, 2, &hours))
        return (double)NAN;
    take_one_of(&text, ":");
    take_digits(&text, 0, 2, &minutes);
    return *text ? (double)NAN : sign * (hours * HOUR + minutes * MINUTE);
}

static double parse_date(const char *text)
{
    const double days = take_days(&text);
    int hours;
    int minutes;
    if (!take_digits(&text, 1, 2, &hours) || !take_one_of(&text, ":") ||
        !take_digits(&text, 2, 2, &minutes) || !take_one_of(&text, ":"))
        return (double)NAN;
    const size_t length = strspn(text, "0123456789.,");
    char number[FF_NUMBER_SIZE];
    (void)snprintf(number, sizeof number, "%.*s", (int)length, text);
    double seconds;
    if (!ff_parse_number(number, &seconds))
        return (double)NAN;
    return days * DAY + hours * HOUR + minutes * MINUTE - parse_zone(text + length) + seconds;
}

double ff_log_parse_time(const char *text, const char *nanoseconds)
{
    double time;
    if (!ff_parse_number(text, &time))
        return parse_date(text);
    double fraction;
    if (!*nanoseconds)
        return time;
    if (!ff_parse_number(nanoseconds, &fraction))
        return (double)NAN;
    /* A second's worth or more is the whole time again, in another unit. */
    return fraction < 1e9 && time == floor(time) ? time + fraction / 1e9 : time;
}

double ff_log_units_of_date(double time, double step)
{
    /* Spreadsheets count days from 1900. No log in seconds has steps so short. */
    if (time >= 36526 && time < 73051 && step > 0 && step < 1e-4)
        return 1.0 / DAY;

    /* Unix time from 2001 to 2096. A simulation's nanoseconds are as large, in far longer steps. */
    static const double units[] = {1, 1e3, 1e6, 1e9};
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++)
        if (time >= 1e9 * units[i] && time < 4e9 * units[i] && step < HOUR * units[i])
            return units[i];
    return 0;
}

double ff_log_units_of_step(double step)
{
    /* Poses that trace a route come between a hundred times a second and once in a few seconds. */
    if (step >= 5e6)
        return 1e9;
    if (step >= 1e4)
        return 1e6;
    return step > 15 ? 1e3 : 1;
}
