#include "geometry/polyline.h"

double fs_polyline_length(const fs_point *points, size_t count)
{
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += fs_distance(points[i - 1], points[i]);
    return length;
}

static double distance_to_line(fs_point p, const fs_point *line, size_t count)
{
    double least = (p.x - line->x) * (p.x - line->x) + (p.y - line->y) * (p.y - line->y);
    for (const fs_point *a = line; a + 1 < line + count; a++) {
        const fs_point leg = {a[1].x - a->x, a[1].y - a->y};
        const double along = (p.x - a->x) * leg.x + (p.y - a->y) * leg.y;
        const double squared = leg.x * leg.x + leg.y * leg.y;
        const double share = along <= 0 ? 0 : along >= squared ? 1 : along / squared;
        const fs_point gap = {a->x + share * leg.x - p.x, a->y + share * leg.y - p.y};
        const double here = gap.x * gap.x + gap.y * gap.y;
        least = here < least ? here : least;
    }
    return sqrt(least);
}

/* From points spread evenly along one line. */
static double one_way_distance(const fs_point *from, size_t from_count, const fs_point *to,
                               size_t to_count)
{
    enum {
        SAMPLES = 100
    };
    const double spacing = fs_polyline_length(from, from_count) / SAMPLES;
    if (spacing == 0)
        return distance_to_line(*from, to, to_count);
    double sum = 0;
    double ahead = spacing / 2; /* Of the next sample, from the start of the leg. */
    for (const fs_point *a = from; a + 1 < from + from_count; a++) {
        const double length = fs_distance(a[0], a[1]);
        while (ahead < length) {
            const double share = ahead / length;
            sum += distance_to_line(
                (fs_point){a->x + share * (a[1].x - a->x), a->y + share * (a[1].y - a->y)}, to,
                to_count);
            ahead += spacing;
        }
        ahead -= length;
    }
    return sum / SAMPLES;
}

double fs_mean_distance(const fs_point *a, size_t a_count, const fs_point *b, size_t b_count)
{
    return (one_way_distance(a, a_count, b, b_count) + one_way_distance(b, b_count, a, a_count)) /
           2;
}
