#include "sim/robot/fences.h"

#include "sim/robot/rules.h"

#include <string.h>

/* In metres. */
#define HIGHEST_FOOT 0.15 /* An object whose box begins lower stands on the floor. */
#define EXPLAINED 0.3     /* An obstacle this near is why a cell is not walkable. */

/* The plans of small homes have walkable cells 0.15 m from their walls and furniture alike. */
#define LEAST_CLEARANCE_INDOORS 0.14

enum {
    MOST_MARGIN = 256 /* Cells. Walls further from the walkable ones enclose nothing. */
};

/* What is known of a cell. */
enum {
    WALL_IN_X = 1, /* A wall parts it from the next cell in x. */
    WALL_IN_Y = 2,
    WALKABLE = 4,
    NEAR_OBSTACLE = 8,
    OUTSIDE = 16, /* It is not walkable, and the walls do not enclose it. */
    FLOOR = 32,   /* It is walkable, or an obstacle explains why not. */
    BORDER = 64,  /* It is not floor, but one of its eight neighbours is. */
    POST = 128    /* It is a border that no wall parts from the floor. */
};

struct fs_survey {
    fs_object object;
    const foresim_room *room;
    size_t margin, rows, columns; /* A row has one x. The outermost cells are never floor. */
    uint8_t *marks;               /* [rows][columns] */
    int32_t *scratch;             /* [rows][columns] */
    bool *stands;                 /* [objects]: whether it is an obstacle. */
};

/* Indexes from `first` up to, but not including, `end`. */
typedef struct span {
    size_t first, end;
} span;

static void lay_out(void *handle, fs_arena *arena)
{
    fs_survey *survey = handle;
    FS_TAKE(arena, survey->marks, survey->rows, survey->columns);
    FS_TAKE(arena, survey->scratch, survey->rows, survey->columns);
    FS_TAKE(arena, survey->stands, survey->room->contents.object_count, 1);
}

static double position_of(const fs_survey *survey, size_t axis, size_t index)
{
    const foresim_room *room = survey->room;
    return ((double)index - (double)survey->margin + room->lowest[axis]) * room->contents.grid_step;
}

static fs_xy centre_of(const fs_survey *survey, size_t cell)
{
    return (fs_xy){position_of(survey, 0, cell / survey->columns),
                   position_of(survey, 1, cell % survey->columns)};
}

/* The rows or the columns that lie within `half` of `middle`, but never the last. */
static span span_of(const fs_survey *survey, size_t axis, double middle, double half)
{
    const double last = (double)(axis ? survey->columns : survey->rows) - 1;
    const double step = survey->room->contents.grid_step;
    const double offset = middle - position_of(survey, axis, 0);
    return (span){(size_t)fmin(fmax(ceil((offset - half) / step), 0), last),
                  (size_t)fmin(fmax(floor((offset + half) / step) + 1, 0), last)};
}

static span rows_near(const fs_survey *survey, const fs_obstacle *obstacle, double distance)
{
    return span_of(survey, 0, obstacle->centre.x, obstacle->bounds.x + distance);
}

/* Exact for an obstacle that is square to the room. For a slanting wall it may take a few more. */
static span columns_near(const fs_survey *survey, const fs_obstacle *obstacle, double distance,
                         size_t row)
{
    const double x = position_of(survey, 0, row) - obstacle->centre.x;
    const double gap = x - fs_within(x, obstacle->bounds.x);
    const double half = obstacle->bounds.y + sqrt(fmax(distance * distance - gap * gap, 0));
    const span box = span_of(survey, 1, obstacle->centre.y, half);
    const fs_xy axis = obstacle->axis;
    if (fabs(axis.x) < 1e-9)
        return box;
    const span strip = span_of(survey, 1, obstacle->centre.y + x * axis.y / axis.x,
                               (obstacle->half.y + distance) / fabs(axis.x));
    const size_t first = fs_max(box.first, strip.first);
    return (span){first, fs_max(first, fs_min(box.end, strip.end))};
}

static fs_obstacle wall_of(const foresim_room *room, size_t index)
{
    const double *wall = room->walls + 4 * index;
    return fs_obstacle_from_wall((fs_xy){wall[0], wall[1]}, (fs_xy){wall[2], wall[3]});
}

/* Also leaves in `scratch` how many walkable cells come before each cell. */
static void mark_walkable(fs_survey *survey)
{
    const foresim_room *room = survey->room;
    for (size_t i = 0; i < room->contents.cell_count; i++) {
        const size_t row = (size_t)(room->cells[2 * i] - room->lowest[0]) + survey->margin;
        const size_t column = (size_t)(room->cells[2 * i + 1] - room->lowest[1]) + survey->margin;
        survey->marks[row * survey->columns + column] = WALKABLE;
    }
    for (size_t cell = 1; cell < survey->rows * survey->columns; cell++)
        survey->scratch[cell] = survey->scratch[cell - 1] + (survey->marks[cell - 1] == WALKABLE);
}

/* A rug is no obstacle, nor is the box around an L-shaped counter: the cells run over them. */
static bool stands_in_the_way(const fs_survey *survey, const double box[6])
{
    if (box[FS_Y] - box[FS_AXES + FS_Y] / 2 > HIGHEST_FOOT)
        return false;
    const double clearance =
        survey->room->contents.wall_count ? LEAST_CLEARANCE_INDOORS : FS_BODY_RADIUS;
    const fs_obstacle footprint = fs_obstacle_from_box(box);
    const span rows = rows_near(survey, &footprint, clearance);
    for (size_t row = rows.first; row < rows.end; row++) {
        const span columns = columns_near(survey, &footprint, clearance, row);
        const int32_t *before = survey->scratch + row * survey->columns;
        if (before[columns.end] > before[columns.first])
            return false;
    }
    return true;
}

static void mark_wall(fs_survey *survey, const fs_obstacle *wall)
{
    const double step = survey->room->contents.grid_step;
    const span rows = rows_near(survey, wall, 2 * step);
    for (size_t row = rows.first; row < rows.end; row++) {
        const span columns = columns_near(survey, wall, 2 * step, row);
        for (size_t column = columns.first; column < columns.end; column++) {
            const size_t cell = row * survey->columns + column;
            const fs_xy centre = centre_of(survey, cell);
            if (fs_obstacle_sweep(wall, centre, (fs_xy){1, 0}, 0) <= step)
                survey->marks[cell] |= WALL_IN_X;
            if (fs_obstacle_sweep(wall, centre, (fs_xy){0, 1}, 0) <= step)
                survey->marks[cell] |= WALL_IN_Y;
        }
    }
}

/* Notes only where its surroundings begin and end in each row, so its area costs nothing. */
static void note_surroundings(fs_survey *survey, const fs_obstacle *obstacle)
{
    const span rows = rows_near(survey, obstacle, EXPLAINED);
    for (size_t row = rows.first; row < rows.end; row++) {
        const span columns = columns_near(survey, obstacle, EXPLAINED, row);
        survey->scratch[row * survey->columns + columns.first]++;
        survey->scratch[row * survey->columns + columns.end]--;
    }
}

static void mark_obstacles(fs_survey *survey)
{
    const foresim_room *room = survey->room;
    const size_t cells = survey->rows * survey->columns;
    for (size_t i = 0; i < room->contents.object_count; i++)
        survey->stands[i] = stands_in_the_way(survey, room->object_boxes + 6 * i);

    memset(survey->scratch, 0, cells * sizeof *survey->scratch);
    for (size_t i = 0; i < room->contents.wall_count; i++) {
        const fs_obstacle wall = wall_of(room, i);
        mark_wall(survey, &wall);
        note_surroundings(survey, &wall);
    }
    for (size_t i = 0; i < room->contents.object_count; i++) {
        const fs_obstacle footprint = fs_obstacle_from_box(room->object_boxes + 6 * i);
        if (survey->stands[i])
            note_surroundings(survey, &footprint);
    }
    int32_t near = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        near += survey->scratch[cell];
        survey->marks[cell] |= near ? NEAR_OBSTACLE : 0;
    }
}

/*
 * Those of a cell's four neighbours that no wall parts it from. Returns their count. The end of one
 * row adjoins the start of the next, which does no harm, as both are outside.
 */
static size_t open_neighbours(const fs_survey *survey, size_t cell, size_t neighbours[4])
{
    const uint8_t *marks = survey->marks;
    const size_t columns = survey->columns;
    size_t count = 0;
    if (cell >= columns && !(marks[cell - columns] & WALL_IN_X))
        neighbours[count++] = cell - columns;
    if (cell + columns < survey->rows * columns && !(marks[cell] & WALL_IN_X))
        neighbours[count++] = cell + columns;
    if (cell > 0 && !(marks[cell - 1] & WALL_IN_Y))
        neighbours[count++] = cell - 1;
    if (cell + 1 < survey->rows * columns && !(marks[cell] & WALL_IN_Y))
        neighbours[count++] = cell + 1;
    return count;
}

/* Spread `mark` from the cells that have it, over those that have all of `needed` and no `barred`.
 */
static void flood(fs_survey *survey, uint8_t mark, uint8_t needed, uint8_t barred)
{
    size_t waiting = 0;
    for (size_t cell = 0; cell < survey->rows * survey->columns; cell++)
        if (survey->marks[cell] & mark)
            survey->scratch[waiting++] = (int32_t)cell;
    while (waiting > 0) {
        size_t neighbours[4];
        const size_t count =
            open_neighbours(survey, (size_t)survey->scratch[--waiting], neighbours);
        for (size_t i = 0; i < count; i++) {
            if ((survey->marks[neighbours[i]] & (mark | needed | barred)) != needed)
                continue;
            survey->marks[neighbours[i]] |= mark;
            survey->scratch[waiting++] = (int32_t)neighbours[i];
        }
    }
}

/* Outside the walls an obstacle explains nothing, or the robot could leave by going around it. */
static void mark_floor(fs_survey *survey)
{
    for (size_t row = 0; row < survey->rows; row++) {
        for (size_t column = 0; column < survey->columns; column++) {
            uint8_t *marks = &survey->marks[row * survey->columns + column];
            if (row == 0 || column == 0 || row + 1 == survey->rows || column + 1 == survey->columns)
                *marks |= OUTSIDE;
            if (*marks & WALKABLE)
                *marks |= FLOOR;
        }
    }
    flood(survey, OUTSIDE, 0, WALKABLE);
    flood(survey, FLOOR, NEAR_OBSTACLE, OUTSIDE);
}

static void mark_border(fs_survey *survey)
{
    uint8_t *marks = survey->marks;
    for (size_t cell = 0; cell < survey->rows * survey->columns; cell++) {
        if (!(marks[cell] & FLOOR))
            continue;
        for (size_t i = 0; i < 9; i++) {
            uint8_t *around = &marks[cell - survey->columns - 1 + i / 3 * survey->columns + i % 3];
            *around |= *around & FLOOR ? 0 : BORDER;
        }
        size_t neighbours[4];
        const size_t count = open_neighbours(survey, cell, neighbours);
        for (size_t i = 0; i < count; i++)
            marks[neighbours[i]] |= marks[neighbours[i]] & FLOOR ? 0 : POST;
    }
}

/* How many cells the survey needs around the walkable ones, to go all round the walls. */
static size_t margin_of(const foresim_room *room)
{
    double beyond = 0;
    for (size_t i = 0; i < (size_t)4 * room->contents.wall_count; i++) {
        const double index = room->walls[i] / room->contents.grid_step - room->lowest[i % 2];
        beyond = fmax(beyond, fmax(-index, index + 1 - (double)room->extent[i % 2]));
    }
    return fs_min((size_t)beyond + 3, MOST_MARGIN);
}

fs_survey *fs_survey_create(foresim_context *context, const foresim_room *room)
{
    const size_t margin = margin_of(room);
    const fs_survey draft = {
        .room = room,
        .margin = margin,
        .rows = room->extent[0] + 2 * margin,
        .columns = room->extent[1] + 2 * margin,
    };
    fs_survey *survey = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!survey)
        return NULL;
    mark_walkable(survey);
    mark_obstacles(survey);
    mark_floor(survey);
    mark_border(survey);
    return survey;
}

/* Whether a fence runs from a cell to the one `stride` further on. */
static bool is_joined(const fs_survey *survey, size_t cell, size_t stride)
{
    /* A cell before the first has wrapped around, and is past the end too. */
    const size_t cells = survey->rows * survey->columns;
    if (cell >= cells || cell + stride >= cells ||
        (stride == 1 && (cell + 1) % survey->columns == 0))
        return false;
    const uint8_t here = survey->marks[cell];
    const uint8_t there = survey->marks[cell + stride];
    return (here & there & BORDER) && ((here | there) & POST);
}

static void add(fs_obstacle *obstacles, size_t *count, fs_obstacle obstacle)
{
    if (obstacles)
        obstacles[*count] = obstacle;
    ++*count;
}

/* The straight runs of fence that begin at a cell, or its post if that stands alone. */
static void add_fences(const fs_survey *survey, size_t cell, fs_obstacle *obstacles, size_t *count)
{
    const size_t strides[2] = {1, survey->columns};
    const fs_xy centre = centre_of(survey, cell);
    bool alone = survey->marks[cell] & POST;
    for (size_t i = 0; i < 2; i++) {
        const bool continues = is_joined(survey, cell - strides[i], strides[i]);
        size_t last = cell;
        while (!continues && is_joined(survey, last, strides[i]))
            last += strides[i];
        if (last != cell)
            add(obstacles, count, fs_obstacle_from_wall(centre, centre_of(survey, last)));
        alone = alone && !continues && last == cell;
    }
    if (alone)
        add(obstacles, count, fs_obstacle_from_wall(centre, centre));
}

size_t fs_survey_list(const fs_survey *survey, fs_obstacle *obstacles)
{
    const foresim_room *room = survey->room;
    size_t count = 0;
    for (size_t i = 0; i < room->contents.wall_count; i++)
        add(obstacles, &count, wall_of(room, i));
    for (size_t i = 0; i < room->contents.object_count; i++)
        if (survey->stands[i])
            add(obstacles, &count, fs_obstacle_from_box(room->object_boxes + 6 * i));
    for (size_t cell = 0; cell < survey->rows * survey->columns; cell++)
        if (survey->marks[cell] & BORDER)
            add_fences(survey, cell, obstacles, &count);
    return count;
}
