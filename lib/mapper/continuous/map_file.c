/*
 * A mapper's map in a file, as docs/files.md lays it out. It holds metres and the names of classes,
 * and nothing that depends on the robot's radius, the grid's size or the predictor.
 */
#include "base/status.h"
#include "mapper/continuous/mapper.h"
#include "store/archive.h"

#define KIND "map"
#define NOT_VIEWED (-1.0F)

/* Bounds on an object from a file, far beyond any that a mapper makes. Lengths are in cells. */
#define FARTHEST_OBJECT 1e5
#define MOST_INFORMATION 1e9
#define MOST_CORRELATION 0.99999

enum {
    FRAME,
    OBJECTS,
    VIEWED_FROM,
    OCCUPANCY,
    POINTS,
    HEADINGS,
    CLASSES,
    TENSORS
};

enum {
    FRAME_CELL_SIZE,
    FRAME_X,
    FRAME_Y,
    FRAME_SIZE
};

/* A row of the tensor `objects`. Its positions are from the corner of the map. */
enum {
    OBJECT_X,
    OBJECT_Y,
    OBJECT_EVIDENCE,
    OBJECT_RANGE_ERROR,
    OBJECT_FARTHEST,
    OBJECT_NEAREST_X,
    OBJECT_NEAREST_Y,
    OBJECT_LATEST_X,
    OBJECT_LATEST_Y,
    OBJECT_LATEST_YAW,
    OBJECT_INFORMATION_XX,
    OBJECT_INFORMATION_XY,
    OBJECT_INFORMATION_YY,
    OBJECT_SIZE
};

/* Where a file's cell (0, 0) has its corner on the grid, and the side of a cell in metres. */
typedef struct placement {
    fs_point corner;
    double cell_size;
} placement;

static placement placement_of(const foresim_mapper *mapper, fs_cell first)
{
    const fs_point centre = fs_occupancy_centre(&mapper->grid, first);
    return (placement){{centre.x - 0.5, centre.y - 0.5}, mapper->config.cell_size};
}

/* ---- Saving. Each function computes one element of a tensor, from the mapper. ---- */

static placement saved_placement(const foresim_mapper *mapper)
{
    const fs_box known = mapper->state.grid.known;
    return placement_of(mapper, (fs_cell){known.left, known.top});
}

static void save_frame(const void *source, size_t index, void *element)
{
    const foresim_mapper *mapper = source;
    const placement p = saved_placement(mapper);
    const double frame[FRAME_SIZE] = {
        [FRAME_CELL_SIZE] = p.cell_size,
        [FRAME_X] = mapper->state.offset.x + p.cell_size * p.corner.x,
        [FRAME_Y] = mapper->state.offset.y + p.cell_size * p.corner.y,
    };
    memcpy(element, &frame[index], sizeof *frame);
}

static void save_objects(const void *source, size_t index, void *element)
{
    const foresim_mapper *mapper = source;
    const fs_landmark *l = &mapper->landmarks.list[index / OBJECT_SIZE];
    const placement p = saved_placement(mapper);
    const double area = p.cell_size * p.cell_size;
    const double row[OBJECT_SIZE] = {
        [OBJECT_X] = p.cell_size * ((double)l->x - p.corner.x),
        [OBJECT_Y] = p.cell_size * ((double)l->y - p.corner.y),
        [OBJECT_EVIDENCE] = (double)l->evidence,
        [OBJECT_RANGE_ERROR] = (double)l->range_error,
        [OBJECT_FARTHEST] = p.cell_size * (double)l->farthest,
        [OBJECT_NEAREST_X] = p.cell_size * ((double)l->seen_from[0] - p.corner.x),
        [OBJECT_NEAREST_Y] = p.cell_size * ((double)l->seen_from[1] - p.corner.y),
        [OBJECT_LATEST_X] = p.cell_size * ((double)l->latest.x - p.corner.x),
        [OBJECT_LATEST_Y] = p.cell_size * ((double)l->latest.y - p.corner.y),
        [OBJECT_LATEST_YAW] = fs_wrapped(FS_QUARTER_TURN - (double)l->latest.heading),
        [OBJECT_INFORMATION_XX] = (double)l->information[0][0] / area,
        [OBJECT_INFORMATION_XY] = (double)l->information[0][1] / area,
        [OBJECT_INFORMATION_YY] = (double)l->information[1][1] / area,
    };
    const float value = (float)row[index % OBJECT_SIZE];
    memcpy(element, &value, sizeof value);
}

static void save_classes(const void *source, size_t index, void *element)
{
    const foresim_mapper *mapper = source;
    const fs_landmark *l = &mapper->landmarks.list[index / FS_NAME_SIZE];
    *(char *)element = mapper->names.text[l->class_index][index % FS_NAME_SIZE];
}

static const fs_occupancy_cell *saved_cell(const foresim_mapper *mapper, size_t index)
{
    const fs_box known = mapper->state.grid.known;
    const size_t width = fs_box_width(known);
    return fs_occupancy_at(&mapper->grid, (fs_cell){known.left + (int32_t)(index % width),
                                                    known.top + (int32_t)(index / width)});
}

static void save_viewed_from(const void *source, size_t index, void *element)
{
    const foresim_mapper *mapper = source;
    const uint8_t closeness = saved_cell(mapper, index)->closeness;
    /* The middle of the distances that have this closeness. */
    const double cells = (UINT8_MAX - closeness + 0.5) * mapper->shape.block / FS_TICKS_A_BLOCK;
    const float metres = closeness ? (float)(mapper->config.cell_size * cells) : NOT_VIEWED;
    memcpy(element, &metres, sizeof metres);
}

static void save_occupancy(const void *source, size_t index, void *element)
{
    const uint8_t bits = saved_cell(source, index)->bits;
    const int unless_blocked = bits & FS_OPEN ? 0 : -1;
    *(int8_t *)element = (int8_t)(bits & FS_BLOCKED ? FS_MOST_OCCUPIED : unless_blocked);
}

static void save_points(const void *source, size_t index, void *element)
{
    const fs_occupancy_cell *cell = saved_cell(source, index);
    *(uint8_t *)element = cell->bits & FS_BLOCKED ? cell->point : 0;
}

static void save_headings(const void *source, size_t index, void *element)
{
    *(uint8_t *)element = saved_cell(source, index)->faced;
}

/* The model refers to `tensors`. Wide types come first, so that each tensor is aligned. */
static fs_model describe(fs_computed_tensor tensors[TENSORS], size_t width, size_t height,
                         size_t objects)
{
    const fs_computed_tensor all[TENSORS] = {
        [FRAME] = {"frame", "F64", sizeof(double), 1, {FRAME_SIZE}, save_frame},
        [OBJECTS] = {"objects", "F32", sizeof(float), 2, {objects, OBJECT_SIZE}, save_objects},
        [VIEWED_FROM] = {"viewed_from", "F32", sizeof(float), 2, {height, width}, save_viewed_from},
        [OCCUPANCY] = {"occupancy", "I8", 1, 2, {height, width}, save_occupancy},
        [POINTS] = {"points", "U8", 1, 2, {height, width}, save_points},
        [HEADINGS] = {"headings", "U8", 1, 2, {height, width}, save_headings},
        [CLASSES] = {"classes", "U8", 1, 2, {objects, FS_NAME_SIZE}, save_classes},
    };
    memcpy(tensors, all, sizeof all);
    return (fs_model){.kind = KIND, .computed = tensors, .computed_count = TENSORS};
}

static fs_model model_of(const foresim_mapper *mapper, fs_computed_tensor tensors[TENSORS])
{
    const fs_box known = mapper->state.grid.known;
    fs_model model =
        describe(tensors, fs_box_width(known), fs_box_height(known), mapper->state.landmark_count);
    model.source = mapper;
    return model;
}

foresim_status foresim_mapper_save(const foresim_mapper *mapper, void *bytes, size_t capacity,
                                   size_t *size)
{
    FS_REQUIRE(mapper);
    fs_computed_tensor tensors[TENSORS];
    const fs_model model = model_of(mapper, tensors);
    return fs_model_save(&model, bytes, capacity, size);
}

foresim_status foresim_mapper_save_file(const foresim_mapper *mapper, const char *path)
{
    FS_REQUIRE(mapper);
    fs_computed_tensor tensors[TENSORS];
    const fs_model model = model_of(mapper, tensors);
    return fs_model_save_file(&model, path);
}

/* ---- Restoring. All of a file is checked before the mapper changes. ---- */

typedef struct map_file {
    size_t width, height, objects;
    const uint8_t *data[TENSORS]; /* Maybe unaligned. */
    double frame[FRAME_SIZE];
    fs_box seen;
} map_file;

static double float_at(const map_file *file, size_t tensor, size_t index)
{
    float value;
    memcpy(&value, file->data[tensor] + index * sizeof value, sizeof value);
    return (double)value;
}

static foresim_status find_tensors(const foresim_mapper *mapper, const foresim_archive *archive,
                                   map_file *file)
{
    foresim_tensor cells;
    foresim_tensor objects;
    FS_TRY(foresim_archive_tensor(archive, "occupancy", &cells, sizeof cells));
    FS_TRY(foresim_archive_tensor(archive, "objects", &objects, sizeof objects));
    FS_TRY(fs_check_range("its height", (double)cells.shape[0], 0, FS_MAX_GRID_SIDE));
    FS_TRY(fs_check_range("its width", (double)cells.shape[1], 0, FS_MAX_GRID_SIDE));
    FS_TRY(fs_check_range("its count of objects", (double)objects.shape[0], 0,
                          (double)mapper->landmarks.capacity));
    file->height = (size_t)cells.shape[0];
    file->width = (size_t)cells.shape[1];
    file->objects = (size_t)objects.shape[0];

    fs_computed_tensor tensors[TENSORS];
    const fs_model model = describe(tensors, file->width, file->height, file->objects);
    FS_TRY(fs_model_read_tensors(archive, &model));
    for (size_t i = 0; i < TENSORS; i++)
        file->data[i] = fs_archive_find(archive, tensors[i].name)->data;
    return FORESIM_OK;
}

static foresim_status read_frame(const foresim_mapper *mapper, map_file *file)
{
    const double *frame = memcpy(file->frame, file->data[FRAME], sizeof file->frame);
    /* A host may have kept its cell_size in a float. */
    if (!(fabs(frame[FRAME_CELL_SIZE] / mapper->config.cell_size - 1) < 1e-6))
        return FS_FAIL(FORESIM_ERROR_FORMAT, "was saved with cell_size %s, expected %s",
                       FS_DECIMAL(frame[FRAME_CELL_SIZE]), FS_DECIMAL(mapper->config.cell_size));
    /* Scan matching turns the map's frame from the poses', so it may reach farther than they do. */
    const double farthest = 1000 * FS_FARTHEST_POSE;
    FS_TRY(fs_check_range("its corner's x", frame[FRAME_X], -farthest, farthest));
    return fs_check_range("its corner's y", frame[FRAME_Y], -farthest, farthest);
}

static foresim_status check_cells(map_file *file)
{
    size_t index = 0;
    for (fs_cell at = {0, 0}; at.y < (int32_t)file->height; at.y++)
        for (at.x = 0; at.x < (int32_t)file->width; at.x++, index++) {
            const uint8_t value = file->data[OCCUPANCY][index];
            if (value != 0 && value != FS_MOST_OCCUPIED && value != UINT8_MAX)
                return FS_FAIL(FORESIM_ERROR_FORMAT,
                               "tensor 'occupancy' is %d at element %zu, expected -1, 0 or 100",
                               (int8_t)value, index);
            if (!isfinite(float_at(file, VIEWED_FROM, index)))
                return FS_FAIL(FORESIM_ERROR_FORMAT,
                               "tensor 'viewed_from' is NaN or infinite at element %zu", index);
            if (value != UINT8_MAX)
                file->seen = fs_box_union(file->seen, fs_box_of(at));
        }
    return FORESIM_OK;
}

static const char *class_name(const map_file *file, size_t object)
{
    return (const char *)file->data[CLASSES] + object * FS_NAME_SIZE;
}

static void read_row(const map_file *file, size_t object, double row[OBJECT_SIZE])
{
    for (size_t i = 0; i < OBJECT_SIZE; i++)
        row[i] = float_at(file, OBJECTS, object * OBJECT_SIZE + i);
}

static foresim_status check_object(const map_file *file, size_t object)
{
    if (!memchr(class_name(file, object), '\0', FS_NAME_SIZE))
        return FS_FAIL(FORESIM_ERROR_FORMAT, "the class of object %zu has no final zero", object);
    double row[OBJECT_SIZE];
    read_row(file, object, row);
    const double cell_size = file->frame[FRAME_CELL_SIZE];
    for (size_t i = 0; i < OBJECT_SIZE; i++) {
        const double most = i < OBJECT_INFORMATION_XX ? FARTHEST_OBJECT * cell_size
                                                      : MOST_INFORMATION / (cell_size * cell_size);
        const bool is_size = i == OBJECT_EVIDENCE || i == OBJECT_RANGE_ERROR ||
                             i == OBJECT_FARTHEST || i == OBJECT_INFORMATION_XX ||
                             i == OBJECT_INFORMATION_YY;
        FS_TRY(fs_check_range("a value of tensor 'objects'", row[i], is_size ? 0 : -most, most));
    }
    return FORESIM_OK;
}

static void restore_cell(const foresim_mapper *mapper, const map_file *file, size_t index,
                         fs_cell at)
{
    const fs_occupancy_grid *grid = &mapper->grid;
    fs_occupancy_cell *cell = fs_occupancy_at(grid, at);
    if (file->data[OCCUPANCY][index] == FS_MOST_OCCUPIED) {
        /* A point in a cell that is not blocked has no effect, so this only decodes it. */
        cell->point = file->data[POINTS][index];
        fs_occupancy_block(grid, fs_occupancy_point(grid, at))->hits = FS_MOST_HITS;
    } else if (file->data[OCCUPANCY][index] == 0) {
        fs_occupancy_open(grid, cell);
        const double metres = float_at(file, VIEWED_FROM, index);
        if (metres >= 0)
            fs_occupancy_view(cell, fs_closeness(grid->shape, fs_mapper_cells(mapper, metres)));
    } else {
        return;
    }
    cell->faced = file->data[HEADINGS][index];
}

static fs_landmark landmark_of(const double row[OBJECT_SIZE], placement p, uint32_t class_index)
{
    const double area = p.cell_size * p.cell_size;
    const double xx = area * row[OBJECT_INFORMATION_XX];
    const double yy = area * row[OBJECT_INFORMATION_YY];
    /* The filter needs a matrix that is positive definite, even after rounding. */
    const double most = MOST_CORRELATION * sqrt(xx * yy);
    const float xy = (float)fmin(fmax(area * row[OBJECT_INFORMATION_XY], -most), most);
    return (fs_landmark){
        .x = (float)(p.corner.x + row[OBJECT_X] / p.cell_size),
        .y = (float)(p.corner.y + row[OBJECT_Y] / p.cell_size),
        .information = {{(float)xx, xy, 0}, {xy, (float)yy, 0}, {0, 0, (float)(xx + yy)}},
        .range_error = (float)row[OBJECT_RANGE_ERROR],
        .seen_from = {(float)(p.corner.x + row[OBJECT_NEAREST_X] / p.cell_size),
                      (float)(p.corner.y + row[OBJECT_NEAREST_Y] / p.cell_size)},
        .farthest = (float)(row[OBJECT_FARTHEST] / p.cell_size),
        .stretch = 1,
        .latest = {.x = (float)(p.corner.x + row[OBJECT_LATEST_X] / p.cell_size),
                   .y = (float)(p.corner.y + row[OBJECT_LATEST_Y] / p.cell_size),
                   .heading = (float)fs_wrapped(FS_QUARTER_TURN - row[OBJECT_LATEST_YAW])},
        .evidence = (float)row[OBJECT_EVIDENCE],
        .class_index = class_index,
    };
}

/* An object of a class that the mapper lacks is left out. */
static void restore_objects(foresim_mapper *mapper, const map_file *file, placement p)
{
    for (size_t i = 0; i < file->objects; i++) {
        const int32_t class_index = foresim_mapper_class_index(mapper, class_name(file, i));
        double row[OBJECT_SIZE];
        read_row(file, i, row);
        if (class_index >= 0)
            mapper->landmarks.list[mapper->state.landmark_count++] =
                landmark_of(row, p, (uint32_t)class_index);
    }
}

static foresim_status restore(foresim_mapper *mapper, const foresim_archive *archive)
{
    map_file file = {0};
    FS_TRY(fs_model_expect_kind(archive, KIND));
    FS_TRY(find_tensors(mapper, archive, &file));
    FS_TRY(read_frame(mapper, &file));
    FS_TRY(check_cells(&file));
    for (size_t i = 0; i < file.objects; i++)
        FS_TRY(check_object(&file, i));

    const fs_box seen = file.seen;
    const double cell_size = mapper->config.cell_size;
    const fs_point corner = {file.frame[FRAME_X] + cell_size * seen.left,
                             file.frame[FRAME_Y] + cell_size * seen.top};
    fs_box box;
    FS_TRY(fs_mapper_begin_map(mapper, corner, (double)fs_box_width(seen),
                               (double)fs_box_height(seen), &box));
    const fs_cell first = {box.left - seen.left, box.top - seen.top};
    for (fs_cell at = {0, seen.top}; at.y < seen.bottom; at.y++)
        for (at.x = seen.left; at.x < seen.right; at.x++)
            restore_cell(mapper, &file, (size_t)at.y * file.width + (size_t)at.x,
                         (fs_cell){first.x + at.x, first.y + at.y});
    /* Without a cell, the next pose sets a new frame, in which no object has a place. */
    if (!fs_box_is_empty(seen))
        restore_objects(mapper, &file, placement_of(mapper, first));
    return FORESIM_OK;
}

foresim_status foresim_mapper_restore(foresim_mapper *mapper, const foresim_archive *map)
{
    FS_REQUIRE(mapper);
    FS_REQUIRE(map);
    return fs_blame_file(restore(mapper, map) == FORESIM_OK ? FORESIM_OK : FORESIM_ERROR_FORMAT,
                         "map");
}
