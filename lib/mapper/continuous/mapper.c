/* Making a mapper, and the changes to its memory that come between steps. */
#include "mapper/continuous/mapper.h"

#include "base/status.h"

#define BLOCK_METRES 0.5

/* A search's second round trusts the detector only within this share of its range. */
#define ROUND_SHARE 0.5

enum {
    MOST_CLASSES = 4096,
    MOST_LANDMARKS = 4096,
    MOST_NOTES = 2048,
    MOST_RADIUS = 8,  /* Cells. A cell's crowding must fit a byte. */
    WIDEST_BLOCK = 15 /* So must a block's tallies. */
};

static const foresim_mapper_config defaults = {
    .match_scans = 1,
    .radius = 0.2,
    .reach = 1,
    .view = FS_QUARTER_TURN,
    .cell_size = 0.125,
    .size = 80,
};

foresim_status foresim_mapper_config_init(foresim_mapper_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static foresim_status check_config(const foresim_mapper_config *config)
{
    FS_REQUIRE_FIELD(config, strategy, FORESIM_SEARCH_IMAGINE, FORESIM_SEARCH_UTILITY);
    FS_REQUIRE_FIELD(config, match_scans, 0, 1);
    FS_REQUIRE_FIELD(config, take_notes, 0, 1);
    FS_REQUIRE_FIELD(config, class_count, 0, MOST_CLASSES);
    if (config->class_count > 0)
        FS_TRY(fs_class_names_check(config->class_names, config->class_count));
    FS_REQUIRE_FIELD(config, cell_size, 0.02, 1);
    FS_REQUIRE_FIELD(config, size, 128 * config->cell_size, FS_MAX_GRID_SIDE * config->cell_size);
    FS_REQUIRE_FIELD(config, radius, 0, MOST_RADIUS * config->cell_size);
    FS_REQUIRE_FIELD(config, reach, 0.1, 100);
    FS_REQUIRE_FIELD(config, view, 0.1, FS_FULL_TURN + 1e-3);
    const double farthest = config->size / 20;
    FS_REQUIRE_FIELD(config, laser_x, -farthest, farthest);
    FS_REQUIRE_FIELD(config, laser_y, -farthest, farthest);
    return FORESIM_OK;
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_mapper *mapper = handle;
    const size_t cells = mapper->shape.side * mapper->shape.side;
    fs_class_names_lay_out(&mapper->names, arena);
    FS_TAKE(arena, mapper->class_of, mapper->names.count, 1);
    mapper->grid = (fs_occupancy_grid){.shape = &mapper->shape, .state = &mapper->state.grid};
    FS_TAKE(arena, mapper->grid.cells, cells, 1);
    mapper->landmarks =
        (fs_landmarks){.count = &mapper->state.landmark_count, .capacity = MOST_LANDMARKS};
    FS_TAKE(arena, mapper->landmarks.list, MOST_LANDMARKS, 1);
    FS_TAKE(arena, mapper->scan.beams, FS_MOST_BEAMS, 1);
    fs_travel_lay_out(&mapper->travel, arena, cells);
    fs_places_lay_out(&mapper->places, arena, &mapper->shape, mapper->predictor->names.count);
    FS_TAKE(arena, mapper->log_chances, mapper->places.capacity, 1);
    fs_spatial_head_lay_out(&mapper->predictor->head, &mapper->head, arena);
    fs_notes_lay_out(&mapper->notes, arena, mapper->config.take_notes ? MOST_NOTES : 0,
                     mapper->places.graph.lanes);
}

static fs_occupancy_shape shape_for(const foresim_mapper_config *config)
{
    const double side = round(config->size / config->cell_size);
    return (fs_occupancy_shape){
        .side = (size_t)side,
        .block = (int32_t)fmin(fmax(round(BLOCK_METRES / config->cell_size), 2), WIDEST_BLOCK),
        .range = side / 4,
        .radius = config->radius / config->cell_size,
    };
}

foresim_status foresim_mapper_create(foresim_predictor *predictor,
                                     const foresim_mapper_config *config, foresim_mapper **mapper)
{
    FS_REQUIRE(predictor);
    FS_REQUIRE(mapper);
    foresim_mapper draft = {.object.held = &predictor->object,
                            .predictor = predictor,
                            .config = defaults,
                            .target = -1};
    const foresim_mapper_config *c = &draft.config;
    if (config)
        FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(c));
    const fs_class_names *known = &predictor->names;
    draft.names.count = c->class_count ? c->class_count : known->count;
    draft.shape = shape_for(c);
    draft.scan.laser = (fs_point){c->laser_x / c->cell_size, c->laser_y / c->cell_size};

    foresim_mapper *created =
        fs_object_create(predictor->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    fs_class_names_copy(&created->names, c->class_count ? c->class_names : known->list);
    created->config.class_names = created->names.list;
    for (size_t i = 0; i < created->names.count; i++)
        created->class_of[i] =
            fs_class_names_find(known->list, known->count, created->names.list[i]);
    *mapper = created;
    return FORESIM_OK;
}

void foresim_mapper_destroy(foresim_mapper *mapper)
{
    fs_object_release(mapper);
}

int32_t foresim_mapper_class_index(const foresim_mapper *mapper, const char *name)
{
    return mapper && name ? fs_class_names_find(mapper->names.list, mapper->names.count, name) : -1;
}

size_t fs_mapper_head_target(const foresim_mapper *mapper, int32_t class_index)
{
    const int32_t known = class_index < 0 ? -1 : mapper->class_of[class_index];
    return known < 0 ? fs_any_target(mapper->predictor) : (size_t)known;
}

double fs_mapper_range(const foresim_mapper *mapper)
{
    const double learned =
        fs_predictor_range(mapper->predictor, fs_mapper_head_target(mapper, mapper->target));
    const double metres = pow(ROUND_SHARE, mapper->state.search.round) * learned;
    return fmax(fs_mapper_cells(mapper, metres), mapper->shape.radius + 2);
}

fs_point fs_mapper_to_host(const foresim_mapper *mapper, fs_point point)
{
    const fs_mapper_state *state = &mapper->state;
    const double drift = state->odometry[2] - fs_yaw_of(&state->grid);
    const fs_transform host = {{state->odometry[0], state->odometry[1]}, cos(drift), sin(drift)};
    const double cell_size = mapper->config.cell_size;
    return fs_placed(&host, (fs_point){cell_size * (point.x - state->grid.x),
                                       cell_size * (point.y - state->grid.y)});
}

void fs_mapper_reconsider(foresim_mapper *mapper)
{
    const fs_box known = mapper->state.grid.known;
    for (fs_cell at = {0, known.top}; at.y < known.bottom; at.y++)
        for (at.x = known.left; at.x < known.right; at.x++) {
            fs_occupancy_cell *cell = fs_occupancy_at(&mapper->grid, at);
            if (cell->bits & FS_FELT)
                fs_occupancy_clear(&mapper->grid, at);
            cell->bits &= (uint8_t) ~(FS_DISMISSED | FS_IMPASSABLE);
        }
    for (fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks); l++)
        l->tried = 0;
}

/* These hold cells' indexes, which mean nothing once the cells have moved. */
static void drop_plans(foresim_mapper *mapper)
{
    mapper->state.search.goal.kind = FS_GOAL_NONE;
    mapper->places.count = mapper->travel.route_length = 0;
}

void fs_mapper_forget(foresim_mapper *mapper)
{
    fs_occupancy_wipe(&mapper->grid);
    mapper->state = (fs_mapper_state){0};
    mapper->notes.count = 0;
    drop_plans(mapper);
}

foresim_status fs_mapper_begin_map(foresim_mapper *mapper, fs_point corner, double width,
                                   double height, fs_box *box)
{
    const double cell_size = mapper->config.cell_size;
    const double side = fmax(width, height) + 2 * FS_OCCUPANCY_BORDER;
    if (side > (double)mapper->shape.side)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the map's seen part is %s by %s metres, and needs a mapper whose size is "
                       "at least %s, not %s",
                       FS_DECIMAL(width * cell_size), FS_DECIMAL(height * cell_size),
                       FS_DECIMAL(side * cell_size), FS_DECIMAL(mapper->config.size));
    fs_mapper_forget(mapper);
    *box = fs_occupancy_expect_map(&mapper->grid, (int32_t)width, (int32_t)height);
    const fs_point first = fs_occupancy_centre(&mapper->grid, (fs_cell){box->left, box->top});
    mapper->state.offset =
        (fs_point){corner.x - cell_size * (first.x - 0.5), corner.y - cell_size * (first.y - 0.5)};
    return FORESIM_OK;
}

void fs_mapper_make_room(foresim_mapper *mapper)
{
    if (fs_occupancy_has_room(&mapper->grid))
        return;
    const fs_point shift = fs_occupancy_scroll(&mapper->grid);
    fs_landmarks_shift(&mapper->landmarks, &mapper->grid, shift);
    fs_notes_shift(&mapper->notes, &mapper->grid, shift);
    mapper->state.offset.x -= mapper->config.cell_size * shift.x;
    mapper->state.offset.y -= mapper->config.cell_size * shift.y;
    drop_plans(mapper);
}

foresim_status foresim_mapper_reset(foresim_mapper *mapper)
{
    FS_REQUIRE(mapper);
    fs_mapper_forget(mapper);
    mapper->target = -1;
    return FORESIM_OK;
}

foresim_status foresim_mapper_search(foresim_mapper *mapper, int32_t target)
{
    FS_REQUIRE(mapper);
    FS_TRY(fs_check_range("target", target, 0, (double)mapper->names.count - 1));
    mapper->target = target;
    mapper->state.search = (fs_search_state){0};
    drop_plans(mapper);
    fs_mapper_reconsider(mapper);
    fs_occupancy_be_thorough(&mapper->grid, false);
    return FORESIM_OK;
}
