#include "poses/hybrid_astar.h"

#define CAREFUL_WEIGHT 1.1 /* Of the cost to go. */
#define GREEDY_WEIGHT 0.3  /* Of the cost so far. */
#define LEVEL_DELAY 1.0    /* What a level of detail adds to a key, in strides. */

enum {
    LEVEL_BITS = 3,
    PRIMITIVE_BITS = 4,
    GREEDY_ENTRIES_A_STATE = 3,
    UPDATES_A_CANDIDATE = 2
};

_Static_assert(FS_LEVELS <= 1 << LEVEL_BITS && FS_MOST_PRIMITIVES <= 1 << PRIMITIVE_BITS,
               "a candidate fits an entry of a queue");

/* A motion from a state. */
typedef struct candidate {
    uint32_t parent, primitive, level;
    fs_motion motion;
    fs_se2 pose;
} candidate;

void fs_pose_tree_lay_out(fs_pose_tree *tree, fs_arena *arena, fs_coarse_map *map)
{
    fs_cost_to_go_lay_out(&tree->field, arena, map, tree->runs_back);
    fs_keyed_heap_lay_out(tree->queues + FS_CAREFUL, arena, tree->states->capacity);
    fs_keyed_heap_lay_out(tree->queues + FS_GREEDY, arena,
                          GREEDY_ENTRIES_A_STATE * (size_t)tree->states->capacity);
}

void fs_pose_tree_begin(fs_pose_tree *tree, uint32_t number, const fs_se2 *root,
                        const fs_traps *traps)
{
    tree->number = number;
    tree->about_turn_cost = fs_vehicle_about_turn_cost(tree->vehicle);
    fs_cost_to_go_begin(&tree->field, fs_core_at(tree->vehicle, root), traps);
    for (size_t queue = 0; queue < FS_POSE_QUEUES; queue++)
        fs_keyed_heap_clear(tree->queues + queue);
}

static candidate candidate_of(const fs_pose_tree *tree, uint32_t parent, uint32_t primitive,
                              uint32_t level)
{
    const fs_primitive *p = &tree->vehicle->primitives[level][primitive];
    tree->vehicle->sweep.work += UPDATES_A_CANDIDATE;
    return (candidate){parent, primitive, level, p->motion,
                       fs_se2_compose(&tree->states->list[parent].pose,
                                      tree->runs_back ? &p->step_back : &p->step)};
}

static uint32_t item_of(const candidate *c)
{
    return (c->parent << PRIMITIVE_BITS | c->primitive) << LEVEL_BITS | c->level;
}

static candidate candidate_in(const fs_pose_tree *tree, uint32_t item)
{
    return candidate_of(tree, item >> (LEVEL_BITS + PRIMITIVE_BITS),
                        (item >> LEVEL_BITS) % (1U << PRIMITIVE_BITS), item % (1U << LEVEL_BITS));
}

/*
 * The field knows no headings. Without the price of facing the wrong way, a weighted search would
 * back all the way rather than turn around first.
 */
static double cost_to_go(const fs_pose_tree *tree, const fs_se2 *pose)
{
    const fs_driving_rules *rules = &tree->vehicle->rules;
    const fs_slope slope = fs_cost_to_go_at(&tree->field, fs_core_at(tree->vehicle, pose));
    if (slope.downhill.x == 0 && slope.downhill.y == 0)
        return slope.cost;
    const double along = pose->facing.x * slope.downhill.x + pose->facing.y * slope.downhill.y;
    const double astray = (1 - (tree->runs_back ? -along : along)) / 2;
    const double forward = tree->about_turn_cost * astray * astray;
    const double backward = tree->about_turn_cost * (1 - astray) * (1 - astray) +
                            (rules->reverse_factor - 1) * slope.cost;
    return slope.cost + (rules->reverses && backward < forward ? backward : forward);
}

static void find_keys(const fs_pose_tree *tree, const candidate *c, float keys[FS_POSE_QUEUES])
{
    const fs_vehicle *vehicle = tree->vehicle;
    const fs_pose_state *parent = tree->states->list + c->parent;
    const fs_point from = tree->runs_back ? c->pose.at : parent->pose.at;
    const fs_point to = tree->runs_back ? parent->pose.at : c->pose.at;
    const double spent =
        parent->cost + fs_vehicle_joint_cost(vehicle, parent->motion, c->motion) +
        fs_vehicle_open_cost(vehicle, c->motion, fs_ground_estimate(&vehicle->ground, from, to));
    const double left = cost_to_go(tree, &c->pose);
    const double delay = LEVEL_DELAY * c->level * vehicle->stride * fs_vehicle_unit_cost(vehicle);
    keys[FS_CAREFUL] = (float)(spent + CAREFUL_WEIGHT * left);
    keys[FS_GREEDY] = (float)(GREEDY_WEIGHT * spent + left + delay);
}

static uint64_t bin_of(const fs_pose_tree *tree, const candidate *c)
{
    return fs_pose_bin(tree->states, &c->pose, c->level, tree->number);
}

/* A quick test, which a pose may pass and still touch a wall. */
static bool may_fit(const fs_pose_tree *tree, const fs_se2 *pose)
{
    fs_coarse_map *map = tree->field.map;
    const fs_cell block = fs_block_under(&map->grid, fs_core_at(tree->vehicle, pose));
    return fs_cell_under(pose->at, map->terrain->layers.bounds).x >= 0 &&
           fs_coarse_block_at(map, block).room != FS_NO_ROOM;
}

/* Queue a motion at the first level, from `level` on, at which it may lead somewhere new. */
static void offer(fs_pose_tree *tree, uint32_t parent, uint32_t primitive, uint32_t level)
{
    for (; level < tree->levels; level++) {
        const candidate c = candidate_of(tree, parent, primitive, level);
        if (!may_fit(tree, &c.pose))
            continue;
        if (fs_pose_states_find(tree->states, bin_of(tree, &c)) == FS_NO_STATE) {
            float keys[FS_POSE_QUEUES];
            find_keys(tree, &c, keys);
            for (size_t queue = level == 0 ? FS_CAREFUL : FS_GREEDY; queue < FS_POSE_QUEUES;
                 queue++)
                if (isfinite(keys[queue]))
                    fs_keyed_heap_push(tree->queues + queue, keys[queue], item_of(&c));
            return;
        }
        if (!tree->states->list[parent].is_cramped)
            return;
    }
}

void fs_pose_tree_expand(fs_pose_tree *tree, uint32_t state)
{
    fs_vehicle *vehicle = tree->vehicle;
    fs_pose_state *s = tree->states->list + state;
    s->is_cramped = !fs_sweep_is_clear(&vehicle->sweep, &s->pose, (fs_motion){0, 0}, &s->pose,
                                       vehicle->stride / 2);
    for (uint32_t primitive = 0; primitive < vehicle->primitive_count; primitive++)
        offer(tree, state, primitive, 0);
}

/* A key is only a bound until the field has reached the pose. */
static bool must_wait(fs_pose_tree *tree, const candidate *c, fs_pose_queue queue, float key)
{
    const bool is_known = fs_cost_to_go_knows(&tree->field, fs_core_at(tree->vehicle, &c->pose));
    if (!is_known)
        fs_cost_to_go_advance(&tree->field);
    float keys[FS_POSE_QUEUES];
    find_keys(tree, c, keys);
    if (is_known && keys[queue] <= key)
        return false;
    if (isfinite(keys[queue]))
        fs_keyed_heap_push(tree->queues + queue, keys[queue], item_of(c));
    return true;
}

fs_growth fs_pose_tree_grow(fs_pose_tree *tree, fs_pose_queue queue)
{
    const fs_keyed entry = fs_keyed_heap_pop(tree->queues + queue);
    const candidate c = candidate_in(tree, fs_item_of(entry));
    const fs_pose_state *parent = tree->states->list + c.parent;
    const uint64_t bin = bin_of(tree, &c);
    if (fs_pose_states_find(tree->states, bin) != FS_NO_STATE) {
        if (queue == FS_GREEDY && parent->is_cramped)
            offer(tree, c.parent, c.primitive, c.level + 1);
        return FS_REJECTED;
    }
    if (must_wait(tree, &c, queue, fs_key_of(entry)))
        return FS_DEFERRED;

    const fs_se2 *from = tree->runs_back ? &c.pose : &parent->pose;
    const fs_se2 *to = tree->runs_back ? &parent->pose : &c.pose;
    const fs_stretch driven = fs_vehicle_drive(tree->vehicle, from, c.motion, to, HUGE_VAL);
    if (isinf(driven.cost)) {
        if (queue == FS_GREEDY)
            offer(tree, c.parent, c.primitive, c.level + 1);
        return FS_REJECTED;
    }
    const double joint = fs_vehicle_joint_cost(tree->vehicle, parent->motion, c.motion);
    const uint32_t state =
        fs_pose_states_add(tree->states,
                           &(fs_pose_state){.pose = c.pose,
                                            .motion = c.motion,
                                            .cost = parent->cost + joint + driven.cost,
                                            .parent = c.parent,
                                            .motion_cost = (float)driven.cost,
                                            .gap = driven.gap},
                           bin);
    fs_pose_tree_expand(tree, state);
    return FS_GROWN;
}
