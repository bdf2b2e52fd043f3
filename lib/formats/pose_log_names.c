#include "formats/pose_log_names.h"

#include "formats/text.h"

#include <stdio.h>
#include <string.h>

#define POSITION_WORDS                                                                             \
    "p t pos position pose translation trans location loc origin point coord coordinate center "   \
    "centre map world global"
#define ODOMETRY_WORDS "odom odometry local"

/* Other things that have an x and a y. */
#define OTHER_VECTOR_WORDS                                                                         \
    "orientation ori rotation rot quaternion quat euler angle angles angular basis twist linear "  \
    "velocity vel speed acceleration accel acc covariance cov variance var std stddev sigma "      \
    "error err delta diff offset scale size goal target dest destination start end from to cmd "   \
    "imu gyro mag magnetic gravity force torque forward direction dir heading normal look gaze "   \
    "mouse input min max"
#define OTHER_VECTOR_SYMBOLS "a b d q r v w" /* As a first word, as in EuRoC's q_RS_x. */

#define TIME_WORDS "t time times timestamp timestamps stamp ts datetime elapsed ticks clock"
#define OTHER_TIME_WORDS "delta dt diff step duration period interval scale frame zone remaining"

#define RUN_WORDS                                                                                  \
    "run robot agent track trip episode session trajectory traj vehicle person pedestrian ped "    \
    "player drive mission"
#define IDENTIFIER_WORDS "id name no nr num number index idx"

enum {
    MAX_WORDS = 32,
    WORD_SIZE = 32
};

enum {
    RANK_POSSIBLE = 1,
    RANK_LIKELY,
    RANK_PLAIN,
    RANK_EXACT
};

typedef struct words {
    char at[MAX_WORDS][WORD_SIZE];
    size_t count;
} words;

static const struct {
    const char *names;
    double metres, per_second;
} units[] = {
    {"m metre metres meter meters", 1, 0},
    {"km kilometres kilometers", 1000, 0},
    {"dm", 0.1, 0},
    {"cm centimetres centimeters", 0.01, 0},
    {"mm millimetres millimeters", 0.001, 0},
    {"ft foot feet", 0.3048, 0},
    {"in inch inches", 0.0254, 0},
    {"yd yard yards", 0.9144, 0},
    {"h hours", 0, 1.0 / 3600},
    {"min minutes", 0, 1.0 / 60},
    {"s sec secs second seconds", 0, 1},
    {"ms msec millis milliseconds", 0, 1e3},
    {"us \xc2\xb5s usec micros microseconds", 0, 1e6},
    {"ns nsec nsecs nanos nanosec nanoseconds", 0, 1e9},
    {"px pix pixel pixels cell cells deg degrees rad um mi miles", 0, 0},
};

static const struct {
    const char *names;
    ff_quantity quantity;
} axes[] = {
    {"x tx px posx xpos positionx easting", FF_QUANTITY_X},
    {"y ty py posy ypos positiony northing", FF_QUANTITY_Y},
    {"z tz pz posz zpos positionz", FF_QUANTITY_Z},
    {"lat latitude lon lng longitude", FF_QUANTITY_DEGREES},
};

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_in_word(char c)
{
    return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || (unsigned char)c >= 0x80;
}

/* Words end at punctuation, and before a capital as in "posX". */
static words split_words(const char *text, size_t length)
{
    words w = {0};
    for (size_t i = 0; i < length && w.count < MAX_WORDS;) {
        const size_t start = i++;
        if (!is_in_word(text[start]))
            continue;
        while (i < length && is_in_word(text[i]) && !(is_upper(text[i]) && is_lower(text[i - 1])))
            i++;
        (void)snprintf(w.at[w.count++], WORD_SIZE, "%.*s", (int)(i - start), text + start);
    }
    return w;
}

static size_t count_among(const words *w, const char *list)
{
    size_t count = 0;
    for (size_t i = 0; i < w->count; i++)
        count += ff_is_among(w->at[i], list);
    return count;
}

static void remove_word(words *w, size_t index)
{
    w->count--;
    memmove(w->at + index, w->at + index + 1, (w->count - index) * sizeof w->at[0]);
}

static ff_unit unit_of_word(const char *word)
{
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++)
        if (ff_is_among(word, units[i].names))
            return (ff_unit){true, units[i].metres, units[i].per_second};
    return (ff_unit){0};
}

ff_unit ff_unit_from_name(const char *name)
{
    words w = split_words(name, strlen(name));
    if (w.count == 2 && ff_is_among(w.at[0], "in"))
        remove_word(&w, 0);
    return w.count == 1 ? unit_of_word(w.at[0]) : (ff_unit){0};
}

/* Whatever stands in brackets is a unit, known or not, unless it is an axis, a frame or an index.
 */
static bool brackets_hold_unit(const char *brackets)
{
    const words w = split_words(brackets, strlen(brackets));
    return w.count > count_among(&w, "x y z 0 1 2 utc frame " POSITION_WORDS);
}

/* The words of a name, less the unit in "x [mm]", "x_mm", "x in mm" or "mm_x". */
static words split_off_unit(const char *name, ff_unit *unit)
{
    const size_t bracket = strcspn(name, "[(");
    if (brackets_hold_unit(name + bracket)) {
        *unit = ff_unit_from_name(name + bracket);
        unit->stated = true;
        return split_words(name, bracket);
    }
    words w = split_words(name, strlen(name));
    for (size_t i = w.count; i-- > 0 && !unit->stated;) {
        const ff_unit found = unit_of_word(w.at[i]);
        const bool is_last = i + 1 == w.count;
        /* Before the end, a word such as "m", "in" or "min" is likelier to mean something else. */
        const bool is_clear = found.metres > 0 && !ff_is_among(w.at[i], "m in");
        if (!found.stated || !(is_last || is_clear) || (w.count == 1 && found.per_second == 0))
            continue;
        *unit = found;
        remove_word(&w, i);
        if (i > 0 && ff_is_among(w.at[i - 1], "in"))
            remove_word(&w, i - 1);
    }
    return w;
}

/* Remove the axis: the last word, but for words such as those in "x_pos" and "x_map". */
static ff_quantity take_axis(words *w)
{
    for (size_t i = w->count; i-- > 0;) {
        for (size_t axis = 0; axis < sizeof axes / sizeof axes[0]; axis++)
            if (ff_is_among(w->at[i], axes[axis].names)) {
                remove_word(w, i);
                return axes[axis].quantity;
            }
        if (!ff_is_among(w->at[i], "frame robot est gt " POSITION_WORDS " " ODOMETRY_WORDS))
            break;
    }
    return FF_QUANTITY_OTHER;
}

/* `w` is the name less its axis and unit. These return 0 for a column that holds something else. */
static int rank_as_position(const words *w, const ff_column *column)
{
    const bool has_other_symbol = w->count > 0 && ff_is_among(w->at[0], OTHER_VECTOR_SYMBOLS) &&
                                  !count_among(w, "pos pose position");
    if (has_other_symbol || count_among(w, OTHER_VECTOR_WORDS))
        return 0;
    if (count_among(w, ODOMETRY_WORDS) || (column->unit.stated && column->unit.metres == 0))
        return RANK_POSSIBLE;
    if (w->count == 0)
        return strlen(column->name) == 1 ? RANK_EXACT : RANK_PLAIN;
    return count_among(w, POSITION_WORDS) ? RANK_LIKELY : RANK_POSSIBLE;
}

static int rank_as_time(const words *w, const ff_column *column)
{
    if (w->count == 0) /* Alone, "s" is usually a distance along the path. */
        return column->unit.per_second >= 1 && strlen(column->name) > 1 ? RANK_LIKELY : 0;
    const size_t time_words = count_among(w, TIME_WORDS);
    if (time_words == 0 || count_among(w, OTHER_TIME_WORDS) || column->unit.metres > 0)
        return 0;
    return time_words == w->count ? RANK_PLAIN : RANK_POSSIBLE;
}

static int rank_as_run(const words *w)
{
    if (w->count == 1 && ff_is_among(w->at[0], "id"))
        return RANK_POSSIBLE;
    if (w->count == 1 && ff_is_among(w->at[0], "runid robotid agentid trackid tripid"))
        return RANK_PLAIN;
    const bool fits = w->count == 1 || (w->count == 2 && ff_is_among(w->at[1], IDENTIFIER_WORDS));
    return fits && ff_is_among(w->at[0], RUN_WORDS) ? RANK_PLAIN : 0;
}

ff_column ff_column_from_name(const char *name)
{
    ff_column column = {0};
    (void)snprintf(column.name, sizeof column.name, "%s", name);
    words w = split_off_unit(column.name, &column.unit);
    /* `rostopic echo -p` writes its stamps in nanoseconds, however small they are. */
    if (ff_is_among(name, "%time field.header.stamp"))
        column.unit = unit_of_word("ns");

    column.quantity = take_axis(&w);
    if (column.quantity != FF_QUANTITY_OTHER) {
        column.rank = rank_as_position(&w, &column);
    } else if (rank_as_run(&w)) {
        column.quantity = FF_QUANTITY_RUN;
        column.rank = rank_as_run(&w);
    } else {
        column.quantity = FF_QUANTITY_TIME;
        column.rank = rank_as_time(&w, &column);
    }
    if (column.rank == 0)
        column.quantity = FF_QUANTITY_OTHER;

    for (size_t i = 0; i < w.count; i++)
        ff_append(column.stem, sizeof column.stem, "%s", w.at[i]);
    return column;
}
