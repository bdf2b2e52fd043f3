#include "sim/rooms/clutter.h"

#include <math.h>
#include <string.h>

#define STRAY_CHANCE 0.06 /* That a thing was left in another thing's usual place, in any room. */
#define NEXT_TO 0.25      /* Metres. */
#define TOUCHING 1e-6

enum {
    TRIES = 20
};

#define NO_ANCHOR SIZE_MAX

typedef struct placer {
    const fs_household *house;
    size_t count;
    fs_random *random;
} placer;

static double low_of(const double *box, size_t axis)
{
    return box[axis] - box[FS_AXES + axis] / 2;
}

static double high_of(const double *box, size_t axis)
{
    return box[axis] + box[FS_AXES + axis] / 2;
}

static bool overlap(const double *a, const double *b, size_t axis)
{
    return low_of(a, axis) < high_of(b, axis) - TOUCHING &&
           low_of(b, axis) < high_of(a, axis) - TOUCHING;
}

size_t fs_support_of(const double *boxes, size_t index)
{
    const double *box = boxes + 6 * index;
    for (size_t i = 0; i < index; i++) {
        const double *below = boxes + 6 * i;
        if (fabs(high_of(below, FS_Y) - low_of(box, FS_Y)) < TOUCHING &&
            overlap(box, below, FS_X) && overlap(box, below, FS_Z))
            return i;
    }
    return index;
}

/* One of the objects of this type from `first` up to `end`, or NO_ANCHOR. */
static size_t draw_anchor(placer *self, const char *type, size_t first, size_t end)
{
    size_t chosen = NO_ANCHOR;
    size_t candidates = 0;
    for (size_t i = first; i < end; i++)
        if (strcmp(self->house->types[i], type) == 0 &&
            fs_random_below(self->random, ++candidates) == 0)
            chosen = i;
    return chosen;
}

/* Somewhere on the support, and next to the anchor if that is another object. */
static bool propose(placer *self, const fs_belonging *belonging, const double *anchor,
                    const double *support, double *box)
{
    const double scale = fs_random_between(self->random, 0.85, 1.15);
    const bool turned = fs_random_chance(self->random, 0.5);
    double *size = box + FS_AXES;
    size[FS_X] = scale * (turned ? belonging->depth : belonging->width);
    size[FS_Y] = scale * belonging->height;
    size[FS_Z] = scale * (turned ? belonging->width : belonging->depth);
    box[FS_Y] = high_of(support, FS_Y) + size[FS_Y] / 2;
    for (size_t axis = FS_X; axis <= FS_Z; axis += 2) {
        const double low =
            fmax(low_of(support, axis) + size[axis] / 2, low_of(anchor, axis) - NEXT_TO);
        const double high =
            fmin(high_of(support, axis) - size[axis] / 2, high_of(anchor, axis) + NEXT_TO);
        if (low > high)
            return false;
        box[axis] = fs_random_between(self->random, low, high);
    }
    return true;
}

static bool is_free(const placer *self, const double *box)
{
    for (size_t i = 0; i < self->count; i++) {
        const double *other = self->house->boxes + 6 * i;
        if (overlap(box, other, FS_X) && overlap(box, other, FS_Z) && overlap(box, other, FS_Y))
            return false;
    }
    return true;
}

/* A thing that finds no space is left out. */
static void place(placer *self, const fs_belonging *belonging, size_t anchor)
{
    const fs_household *house = self->house;
    const double *support = house->boxes + 6 * fs_support_of(house->boxes, anchor);
    double *box = house->boxes + 6 * self->count;
    for (int tries = 0; tries < TRIES; tries++) {
        if (propose(self, belonging, house->boxes + 6 * anchor, support, box) &&
            is_free(self, box)) {
            house->types[self->count] = belonging->type;
            house->flags[self->count++] = FORESIM_OBJECT_SOLID | FORESIM_OBJECT_MOVABLE;
            return;
        }
    }
}

static void visit_haunt(placer *self, const fs_belonging *belonging, const fs_haunt *haunt,
                        size_t room)
{
    const fs_household *house = self->house;
    if (haunt->room_kind != house->kinds[room] || !fs_random_chance(self->random, haunt->chance))
        return;
    size_t anchor = draw_anchor(self, haunt->anchor, house->starts[room], house->starts[room + 1]);
    if (anchor != NO_ANCHOR && fs_random_chance(self->random, STRAY_CHANCE)) {
        const fs_belonging *other =
            fs_belonging_at(fs_random_below(self->random, FS_BELONGING_TYPES));
        anchor = draw_anchor(self, other->haunts[0].anchor, 0, house->starts[house->room_count]);
    }
    if (anchor != NO_ANCHOR)
        place(self, belonging, anchor);
}

size_t fs_add_clutter(const fs_household *house, fs_random *random)
{
    placer self = {.house = house, .count = house->starts[house->room_count], .random = random};
    for (size_t room = 0; room < house->room_count; room++) {
        for (size_t type = 0; type < FS_BELONGING_TYPES; type++) {
            const fs_belonging *belonging = fs_belonging_at(type);
            for (size_t i = 0; i < FS_MOST_HAUNTS && belonging->haunts[i].anchor; i++)
                visit_haunt(&self, belonging, &belonging->haunts[i], room);
        }
    }
    return self.count;
}
