"""The C interface for ctypes. Written by ./run bindings: do not edit."""

import ctypes as c
from typing import Any, NamedTuple


class Parameter(NamedTuple):
    name: str
    type: Any
    const: bool = False


class Prototype(NamedTuple):
    library: str
    result: Any
    parameters: list[Parameter]


class Opaque(c.Structure):
    """What a handle points at."""


FORESIM_OK = 0
FORESIM_NO_ROUTE = 1
FORESIM_IN_PROGRESS = 2
FORESIM_START_BLOCKED = 3
FORESIM_GOAL_BLOCKED = 4
FORESIM_START_OUTSIDE = 5
FORESIM_GOAL_OUTSIDE = 6
FORESIM_ERROR_ARGUMENT = -1
FORESIM_ERROR_MEMORY = -2
FORESIM_ERROR_IO = -3
FORESIM_ERROR_FORMAT = -4
FORESIM_ERROR_STATE = -5
FORESIM_ERROR_NUMERIC = -6
FORESIM_ERROR_UNSOLVABLE = -7
FORESIM_ERROR_UNSUPPORTED = -8
FORESIM_ALL_SLOTS = -1
FORESIM_NO_ACTION = -1
FORESIM_RUNNING = 0
FORESIM_SUCCESS = 1
FORESIM_FAILURE = 2
FORESIM_TIMEOUT = 3
FORESIM_SUCCESS_AT_LIMIT = 4
FORESIM_CORNERS_FORBID = 0
FORESIM_CORNERS_ALLOW = 1
FORESIM_CPU_BEST = 0
FORESIM_CPU_PLAIN = 1
FORESIM_CPU_SSE2 = 2
FORESIM_CPU_AVX2 = 3
FORESIM_CPU_AVX512 = 4
FORESIM_CPU_NEON = 5
FORESIM_CPU_WASM = 6
FORESIM_PRODUCTS_AUTO = 0
FORESIM_PRODUCTS_OWN = 1
FORESIM_PRODUCTS_BLIS = 2
FORESIM_ROOM_KITCHEN = 0
FORESIM_ROOM_LIVING_ROOM = 1
FORESIM_ROOM_BEDROOM = 2
FORESIM_ROOM_BATHROOM = 3
FORESIM_ROOM_HOUSE = 4
FORESIM_SPLIT_TRAIN = 0
FORESIM_SPLIT_VAL = 1
FORESIM_SPLIT_TEST = 2
FORESIM_OBJECT_MOVABLE = 1
FORESIM_OBJECT_SOLID = 2
FORESIM_MOVE_AHEAD = 0
FORESIM_ROTATE_LEFT = 1
FORESIM_ROTATE_RIGHT = 2
FORESIM_LOOK_UP = 3
FORESIM_LOOK_DOWN = 4
FORESIM_DONE = 5
FORESIM_SENSOR_DETECTOR = 0
FORESIM_SENSOR_NOISY = 1
FORESIM_SENSOR_RGB = 2
FORESIM_SENSOR_DEPTH = 3
FORESIM_SENSOR_NOISY_DEPTH = 4
FORESIM_LABEL_FLOOR = -1
FORESIM_LABEL_WALL = -2
FORESIM_LABEL_CEILING = -3
FORESIM_MAP_BINARY = 0
FORESIM_MAP_OCCUPANCY = 1
FORESIM_MAP_COSTMAP = 2
FORESIM_ROWS_AUTO = 0
FORESIM_ROWS_FROM_TOP = 1
FORESIM_ROWS_FROM_BOTTOM = 2
FORESIM_CORNERS_OF_PLANNER = 2
FORESIM_NO_MOVE = 255
FORESIM_ROUTE_CELLS = 0
FORESIM_ROUTE_SMOOTH = 1
FORESIM_ROUTE_TURNS = 2
FORESIM_NO_SITE = -1
FORESIM_CAUSE_NONE = 0
FORESIM_CAUSE_NO_GAP = 1
FORESIM_CAUSE_NO_MANOEUVRE = 2
FORESIM_CAUSE_STATES = 3
FORESIM_ADAPT_NONE = 0
FORESIM_ADAPT_HEAD = 1
FORESIM_ADAPT_ALL = 2
FORESIM_ACTIVATION_RELU = 0
FORESIM_ACTIVATION_TANH = 1
FORESIM_AGENT_STATE = 0
FORESIM_AGENT_IMAGINED = 1
FORESIM_AGENT_LOGITS = 2
FORESIM_AGENT_GROUND = 3
FORESIM_AGENT_OBJECTS = 4
FORESIM_AGENT_HEAT = 5
FORESIM_AGENT_ROUTE = 6
FORESIM_AGENT_POSE = 7
FORESIM_TRAINER_ACTOR_CRITIC = 0
FORESIM_TRAINER_IMITATION = 1
FORESIM_TRAINER_WATCHING = 2
FORESIM_TRAINER_FOLLOWING = 3
FORESIM_TRAINER_FORESIGHT = 4
FORESIM_TRAINER_HINDSIGHT = 5
FORESIM_TRAINER_PPO = 6
FORESIM_TRAINING_ROOMS = 1000
FORESIM_SEARCH_IMAGINE = 0
FORESIM_SEARCH_BLIND = 1
FORESIM_SEARCH_NEAREST = 2
FORESIM_SEARCH_UTILITY = 3
FORESIM_MAPPER_IDLE = 0
FORESIM_MAPPER_SEARCHING = 1
FORESIM_MAPPER_APPROACHING = 2
FORESIM_MAPPER_FOUND = 3
FORESIM_MAPPER_EXHAUSTED = 4
FORESIM_LAYER_OCCUPANCY = 0
FORESIM_LAYER_INSPECTED = 1
FORESIM_LAYER_CHANCE = 2


class foresim_context(Opaque):
    pass


class foresim_archive(Opaque):
    pass


class foresim_gridworld(Opaque):
    pass


class foresim_room(Opaque):
    pass


class foresim_env(Opaque):
    pass


class foresim_planner(Opaque):
    pass


class foresim_plan(Opaque):
    pass


class foresim_terrain(Opaque):
    pass


class foresim_pose_plan(Opaque):
    pass


class foresim_graph(Opaque):
    pass


class foresim_graph_plan(Opaque):
    pass


class foresim_graph_trip(Opaque):
    pass


class foresim_imagination(Opaque):
    pass


class foresim_policy(Opaque):
    pass


class foresim_agents(Opaque):
    pass


class foresim_trainer(Opaque):
    pass


class foresim_demos(Opaque):
    pass


class foresim_curriculum(Opaque):
    pass


class foresim_predictor(Opaque):
    pass


class foresim_mapper(Opaque):
    pass


class foresim_robot(Opaque):
    pass


class foresim_map(Opaque):
    pass


class foresim_scenario(Opaque):
    pass


class foresim_trip_list(Opaque):
    pass


class foresim_pose_log(Opaque):
    pass


class foresim_room_set(Opaque):
    pass


class foresim_episode_list(Opaque):
    pass


class foresim_grid_data(Opaque):
    pass


class foresim_context_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("threads", c.c_uint32),
        ("cpu", c.c_uint32),
        ("products", c.c_uint32),
        ("allocate", c.c_void_p),
        ("release", c.c_void_p),
        ("parallel_for", c.c_void_p),
        ("user", c.c_void_p),
    )


class foresim_tensor(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("rank", c.c_uint32),
        ("shape", c.c_uint64 * 8),
        ("bytes", c.c_uint64),
        ("dtype", c.c_char_p),
        ("data", c.c_void_p),
    )


class foresim_gridworld_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("moves", c.c_uint32),
        ("corners", c.c_uint32),
        ("max_obstacles", c.c_uint32),
    )


class foresim_rollout(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("outcome", c.c_uint32),
        ("solvable", c.c_uint32),
        ("cell_count", c.c_uint32),
        ("length", c.c_double),
        ("shortest", c.c_double),
    )


class foresim_room_contents(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("kind", c.c_uint32),
        ("split", c.c_uint32),
        ("cell_count", c.c_uint32),
        ("object_count", c.c_uint32),
        ("wall_count", c.c_uint32),
        ("grid_step", c.c_double),
        ("camera_height", c.c_double),
        ("name", c.c_char_p),
        ("cells", c.POINTER(c.c_int32)),
        ("object_types", c.POINTER(c.c_char_p)),
        ("object_boxes", c.POINTER(c.c_double)),
        ("object_flags", c.POINTER(c.c_uint32)),
        ("walls", c.POINTER(c.c_double)),
    )


class foresim_objectnav_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("max_steps", c.c_uint32),
        ("mirror", c.c_uint32),
        ("rearrange", c.c_uint32),
        ("sensor", c.c_uint32),
        ("image_size", c.c_uint32),
        ("for_mapper", c.c_uint32),
        ("drift", c.c_float),
        ("resize", c.c_float),
    )


class foresim_gridnav_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("moves", c.c_uint32),
        ("corners", c.c_uint32),
        ("max_obstacles", c.c_uint32),
        ("max_steps", c.c_uint32),
    )


class foresim_point_mass_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("max_obstacles", c.c_uint32),
        ("max_steps", c.c_uint32),
        ("scene_count", c.c_uint32),
        ("reserved", c.c_uint32),
        ("scene_seed", c.c_uint64),
    )


class foresim_env_shape(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("observation_size", c.c_uint32),
        ("goal_size", c.c_uint32),
        ("action_count", c.c_uint32),
        ("max_steps", c.c_uint32),
        ("layout", c.c_char_p),
        ("image_width", c.c_uint32),
        ("image_height", c.c_uint32),
        ("image_channels", c.c_uint32),
        ("detection_count", c.c_uint32),
        ("detection_size", c.c_uint32),
        ("appearance_size", c.c_uint32),
        ("continuous", c.c_uint32),
        ("reserved", c.c_uint32),
    )


class foresim_episode(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("room", c.c_uint32),
        ("target", c.c_uint32),
        ("rotation", c.c_int32),
        ("horizon", c.c_int32),
        ("allow_unsolvable", c.c_uint32),
        ("x", c.c_double),
        ("z", c.c_double),
    )


class foresim_result(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("outcome", c.c_uint32),
        ("steps", c.c_uint32),
        ("shortest", c.c_uint32),
        ("spl", c.c_double),
    )


class foresim_score(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("episodes", c.c_uint64),
        ("long_episodes", c.c_uint64),
        ("unsolvable", c.c_uint64),
        ("success", c.c_double),
        ("spl", c.c_double),
        ("long_success", c.c_double),
        ("long_spl", c.c_double),
    )


class foresim_vin_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("iterations", c.c_uint32),
        ("features", c.c_uint32),
        ("channels", c.c_uint32),
        ("moves", c.c_uint32),
        ("corners", c.c_uint32),
        ("move_prior", c.c_uint32),
        ("coarse_iterations", c.c_uint32),
        ("transitions", c.c_uint32),
        ("symmetric", c.c_uint32),
        ("seed", c.c_uint64),
    )


class foresim_costs_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("moves", c.c_uint32),
        ("corners", c.c_uint32),
        ("hidden", c.c_uint32),
        ("reach", c.c_uint32),
        ("channels", c.c_uint32),
        ("compass", c.c_uint32),
        ("reserved", c.c_uint32),
        ("seed", c.c_uint64),
        ("cell_size", c.c_double),
    )


class foresim_front_end_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("image_channels", c.c_uint32),
        ("convolution_count", c.c_uint32),
        ("filters", c.c_uint32 * 8),
        ("kernels", c.c_uint32 * 8),
        ("pools", c.c_uint32 * 8),
        ("reserved", c.c_uint32),
        ("seed", c.c_uint64),
    )


class foresim_plan_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("encoding", c.c_uint32),
        ("occupied_from", c.c_uint32),
        ("enter_unknown", c.c_uint32),
        ("corners", c.c_uint32),
        ("rows", c.c_uint32),
        ("cost_planes", c.c_uint32),
        ("one_way", c.c_uint32),
        ("resolution", c.c_double),
        ("origin_x", c.c_double),
        ("origin_y", c.c_double),
        ("origin_yaw", c.c_double),
        ("radius", c.c_double),
        ("graded_weight", c.c_double),
    )


class foresim_pose_plan_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reverses", c.c_uint32),
        ("turning_radius", c.c_double),
        ("reverse_factor", c.c_double),
        ("margin", c.c_double),
        ("spacing", c.c_double),
        ("states", c.c_uint32),
        ("reserved", c.c_uint32),
    )


class foresim_pose_summary(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("status", c.c_int32),
        ("cause", c.c_uint32),
        ("stop", c.c_uint32),
        ("cusps", c.c_uint32),
        ("states", c.c_uint32),
        ("length", c.c_double),
        ("cost", c.c_double),
    )


class foresim_graph_plan_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("iterations", c.c_uint32),
        ("discount", c.c_float),
        ("temperature", c.c_float),
    )


class foresim_imagination_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("state_size", c.c_uint32),
        ("goal_size", c.c_uint32),
        ("key_size", c.c_uint32),
        ("layer_size", c.c_uint32),
        ("bottleneck_size", c.c_uint32),
        ("seed", c.c_uint64),
    )


class foresim_policy_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("observation_size", c.c_uint32),
        ("goal_size", c.c_uint32),
        ("action_count", c.c_uint32),
        ("encoder_size", c.c_uint32),
        ("state_size", c.c_uint32),
        ("head_size", c.c_uint32),
        ("imagine", c.c_uint32),
        ("key_size", c.c_uint32),
        ("layer_size", c.c_uint32),
        ("bottleneck_size", c.c_uint32),
        ("imagination_scale", c.c_float),
        ("seed", c.c_uint64),
        ("layout", c.c_char_p),
        ("image_width", c.c_uint32),
        ("image_height", c.c_uint32),
        ("image_channels", c.c_uint32),
        ("convolution_count", c.c_uint32),
        ("filters", c.c_uint32 * 8),
        ("kernels", c.c_uint32 * 8),
        ("strides", c.c_uint32 * 8),
        ("pools", c.c_uint32 * 8),
        ("padded", c.c_uint32),
        ("context_size", c.c_uint32),
        ("detection_count", c.c_uint32),
        ("detection_size", c.c_uint32),
        ("appearance_size", c.c_uint32),
        ("node_hidden_size", c.c_uint32),
        ("node_size", c.c_uint32),
        ("adaptation", c.c_uint32),
        ("adaptation_steps", c.c_uint32),
        ("adaptation_count", c.c_uint32),
        ("adaptation_rate", c.c_float),
        ("reactive", c.c_uint32),
        ("continuous", c.c_uint32),
        ("vin_iterations", c.c_uint32),
        ("vin_channels", c.c_uint32),
        ("patch_size", c.c_uint32),
        ("map_size", c.c_uint32),
        ("cell_millimetres", c.c_uint32),
        ("ray_count", c.c_uint32),
        ("ray_degrees", c.c_uint32),
        ("range_millimetres", c.c_uint32),
        ("view_degrees", c.c_uint32),
        ("patience", c.c_uint32),
        ("reserved", c.c_uint32),
        ("graph_depth", c.c_uint32),
        ("has_distances", c.c_uint32),
        ("activation", c.c_uint32),
        ("critic_size", c.c_uint32),
        ("scaling", c.c_uint32),
        ("branch_count", c.c_uint32),
        ("branch_sizes", c.c_uint32 * 32),
        ("spaces", c.c_char_p),
    )


class foresim_agents_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("temperature", c.c_float),
        ("shuffle", c.c_uint32),
    )


class foresim_imitation_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("shards", c.c_uint32),
        ("clip", c.c_float),
    )


class foresim_following_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("shards", c.c_uint32),
        ("window", c.c_uint32),
        ("clip", c.c_float),
        ("caution", c.c_float),
        ("reserved", c.c_uint32),
        ("seed", c.c_uint64),
    )


class foresim_actor_critic_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("max_steps", c.c_uint32),
        ("shards", c.c_uint32),
        ("replay_size", c.c_uint32),
        ("replay_batch", c.c_uint32),
        ("discount", c.c_float),
        ("trace_decay", c.c_float),
        ("entropy_weight", c.c_float),
        ("value_weight", c.c_float),
        ("clip", c.c_float),
        ("haste", c.c_float),
        ("seed", c.c_uint64),
        ("rank", c.c_uint32),
        ("ranks", c.c_uint32),
    )


class foresim_foresight_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("max_steps", c.c_uint32),
        ("replay_size", c.c_uint32),
        ("replay_batch", c.c_uint32),
        ("discount", c.c_float),
        ("clip", c.c_float),
        ("seed", c.c_uint64),
    )


class foresim_progress(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("batches", c.c_uint64),
        ("updates", c.c_uint64),
        ("steps", c.c_uint64),
        ("loss", c.c_double),
        ("accuracy", c.c_double),
        ("success", c.c_double),
        ("reward", c.c_double),
        ("entropy", c.c_double),
        ("imagination_loss", c.c_double),
        ("divergence", c.c_double),
    )


class foresim_ppo_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("slots", c.c_uint32),
        ("rollout_steps", c.c_uint32),
        ("epochs", c.c_uint32),
        ("minibatches", c.c_uint32),
        ("window", c.c_uint32),
        ("shards", c.c_uint32),
        ("replay_size", c.c_uint32),
        ("replay_batch", c.c_uint32),
        ("discount", c.c_float),
        ("trace_decay", c.c_float),
        ("clip_range", c.c_float),
        ("entropy_weight", c.c_float),
        ("value_weight", c.c_float),
        ("clip", c.c_float),
        ("reserved", c.c_uint32),
        ("seed", c.c_uint64),
        ("rank", c.c_uint32),
        ("ranks", c.c_uint32),
    )


class foresim_study_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("reserved", c.c_uint32),
        ("draws", c.c_uint64),
        ("seed", c.c_uint64),
    )


class foresim_held_out(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("trips", c.c_uint32),
        ("ours", c.c_double),
        ("shortest", c.c_double),
    )


class foresim_recipe(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("sensor", c.c_uint32),
        ("imagine", c.c_uint32),
        ("houses", c.c_uint32),
        ("slots", c.c_uint32),
        ("drift", c.c_float),
        ("seed", c.c_uint64),
        ("steps", c.c_uint64),
        ("peak_rate", c.c_double),
        ("agent", c.c_char_p),
    )


class foresim_predictor_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("class_count", c.c_uint32),
        ("class_names", c.POINTER(c.c_char_p)),
        ("seed", c.c_uint64),
    )


class foresim_mapper_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("strategy", c.c_uint32),
        ("match_scans", c.c_uint32),
        ("take_notes", c.c_uint32),
        ("class_count", c.c_uint32),
        ("reserved", c.c_uint32),
        ("class_names", c.POINTER(c.c_char_p)),
        ("radius", c.c_double),
        ("reach", c.c_double),
        ("view", c.c_double),
        ("laser_x", c.c_double),
        ("laser_y", c.c_double),
        ("cell_size", c.c_double),
        ("size", c.c_double),
    )


class foresim_senses(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("beam_count", c.c_uint32),
        ("detection_count", c.c_uint32),
        ("has_image", c.c_uint32),
        ("x", c.c_double),
        ("y", c.c_double),
        ("yaw", c.c_double),
        ("angle_min", c.c_double),
        ("angle_increment", c.c_double),
        ("range_max", c.c_double),
        ("ranges", c.POINTER(c.c_float)),
        ("classes", c.POINTER(c.c_int32)),
        ("detections", c.POINTER(c.c_float)),
    )


class foresim_advice(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("state", c.c_uint32),
        ("x", c.c_double),
        ("y", c.c_double),
        ("yaw", c.c_double),
        ("goal_x", c.c_double),
        ("goal_y", c.c_double),
        ("chance", c.c_double),
    )


class foresim_mapper_extent(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("object_count", c.c_uint32),
        ("cell_size", c.c_double),
        ("origin_x", c.c_double),
        ("origin_y", c.c_double),
        ("x", c.c_double),
        ("y", c.c_double),
        ("yaw", c.c_double),
    )


class foresim_robot_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("beam_count", c.c_uint32),
        ("noisy", c.c_uint32),
        ("drift", c.c_float),
    )


class foresim_errand(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("room", c.c_uint32),
        ("target", c.c_int32),
        ("reserved", c.c_uint32),
        ("x", c.c_double),
        ("z", c.c_double),
        ("yaw", c.c_double),
        ("seed", c.c_uint64),
    )


class foresim_robot_result(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("outcome", c.c_uint32),
        ("frames", c.c_uint32),
        ("collisions", c.c_uint32),
        ("travelled", c.c_double),
        ("turned", c.c_double),
        ("shortest", c.c_double),
        ("spl", c.c_double),
    )


class foresim_hindsight_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("replay_size", c.c_uint32),
        ("seed", c.c_uint64),
    )


class foresim_practice_config(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("tours", c.c_uint32),
        ("seed", c.c_uint64),
    )


class foresim_map_contents(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("in_metres", c.c_uint32),
        ("resolution", c.c_double),
        ("origin_x", c.c_double),
        ("origin_y", c.c_double),
        ("origin_yaw", c.c_double),
        ("free", c.c_uint64),
        ("occupied", c.c_uint64),
        ("unknown", c.c_uint64),
        ("graded", c.c_uint64),
        ("occupancy", c.POINTER(c.c_int8)),
    )


class foresim_scenario_row(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("line", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("from_x", c.c_int32),
        ("from_y", c.c_int32),
        ("to_x", c.c_int32),
        ("to_y", c.c_int32),
        ("length", c.c_double),
    )


class foresim_trip_row(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("line", c.c_uint32),
        ("from_x", c.c_double),
        ("from_y", c.c_double),
        ("to_x", c.c_double),
        ("to_y", c.c_double),
        ("from_yaw", c.c_double),
        ("to_yaw", c.c_double),
    )


class foresim_grid_problems(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("moves", c.c_uint32),
        ("corners", c.c_uint32),
        ("map_count", c.c_uint32),
        ("sample_count", c.c_uint64),
        ("obstacles", c.POINTER(c.c_uint8)),
        ("goals", c.POINTER(c.c_int32)),
        ("starts", c.POINTER(c.c_int32)),
        ("sample_maps", c.POINTER(c.c_int32)),
        ("sample_cells", c.POINTER(c.c_int32)),
        ("sample_actions", c.POINTER(c.c_int32)),
    )


FUNCTIONS = {
    "foresim_version": Prototype("core", c.c_char_p, [
    ]),
    "foresim_status_name": Prototype("core", c.c_char_p, [
        Parameter("status", c.c_int32),
    ]),
    "foresim_last_error": Prototype("core", c.c_char_p, [
    ]),
    "foresim_set_last_error": Prototype("core", None, [
        Parameter("message", c.c_char_p, const=True),
    ]),
    "foresim_context_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_context_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_context_create": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_context_config), const=True),
        Parameter("context", c.POINTER(c.POINTER(foresim_context))),
    ]),
    "foresim_context_destroy": Prototype("core", None, [
        Parameter("context", c.POINTER(foresim_context)),
    ]),
    "foresim_context_cpu": Prototype("core", c.c_char_p, [
        Parameter("context", c.POINTER(foresim_context), const=True),
    ]),
    "foresim_seed": Prototype("core", c.c_uint64, [
        Parameter("seed", c.c_uint64),
        Parameter("stream", c.c_uint64),
    ]),
    "foresim_archive_load": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
        Parameter("archive", c.POINTER(c.POINTER(foresim_archive))),
    ]),
    "foresim_archive_load_file": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("archive", c.POINTER(c.POINTER(foresim_archive))),
    ]),
    "foresim_archive_destroy": Prototype("core", None, [
        Parameter("archive", c.POINTER(foresim_archive)),
    ]),
    "foresim_archive_key": Prototype("core", c.c_char_p, [
        Parameter("archive", c.POINTER(foresim_archive), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_archive_value": Prototype("core", c.c_char_p, [
        Parameter("archive", c.POINTER(foresim_archive), const=True),
        Parameter("key", c.c_char_p, const=True),
    ]),
    "foresim_archive_name": Prototype("core", c.c_char_p, [
        Parameter("archive", c.POINTER(foresim_archive), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_archive_tensor": Prototype("core", c.c_int32, [
        Parameter("archive", c.POINTER(foresim_archive), const=True),
        Parameter("name", c.c_char_p, const=True),
        Parameter("tensor", c.POINTER(foresim_tensor)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_gridworld_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_gridworld_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_gridworld_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_gridworld_config), const=True),
        Parameter("world", c.POINTER(c.POINTER(foresim_gridworld))),
    ]),
    "foresim_gridworld_destroy": Prototype("core", None, [
        Parameter("world", c.POINTER(foresim_gridworld)),
    ]),
    "foresim_gridworld_generate": Prototype("core", c.c_int32, [
        Parameter("world", c.POINTER(foresim_gridworld)),
        Parameter("seed", c.c_uint64),
        Parameter("obstacles", c.POINTER(c.c_uint8)),
        Parameter("length", c.c_size_t),
        Parameter("goal", c.POINTER(c.c_int32)),
        Parameter("start", c.POINTER(c.c_int32)),
    ]),
    "foresim_gridworld_set": Prototype("core", c.c_int32, [
        Parameter("world", c.POINTER(foresim_gridworld)),
        Parameter("obstacles", c.POINTER(c.c_uint8), const=True),
        Parameter("length", c.c_size_t),
        Parameter("goal_x", c.c_int32),
        Parameter("goal_y", c.c_int32),
    ]),
    "foresim_gridworld_expert": Prototype("core", c.c_int32, [
        Parameter("world", c.POINTER(foresim_gridworld), const=True),
        Parameter("move_sets", c.POINTER(c.c_uint8)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_gridworld_rollout": Prototype("core", c.c_int32, [
        Parameter("world", c.POINTER(foresim_gridworld), const=True),
        Parameter("moves", c.POINTER(c.c_uint8), const=True),
        Parameter("length", c.c_size_t),
        Parameter("x", c.c_int32),
        Parameter("y", c.c_int32),
        Parameter("cells", c.POINTER(c.c_int32)),
        Parameter("capacity", c.c_size_t),
        Parameter("rollout", c.POINTER(foresim_rollout)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_room_contents_init": Prototype("core", c.c_int32, [
        Parameter("contents", c.POINTER(foresim_room_contents)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_room_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("contents", c.POINTER(foresim_room_contents), const=True),
        Parameter("room", c.POINTER(c.POINTER(foresim_room))),
    ]),
    "foresim_room_generate": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("kind", c.c_uint32),
        Parameter("seed", c.c_uint64),
        Parameter("room", c.POINTER(c.POINTER(foresim_room))),
    ]),
    "foresim_room_assemble_house": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("seed", c.c_uint64),
        Parameter("house", c.POINTER(c.POINTER(foresim_room))),
    ]),
    "foresim_room_destroy": Prototype("core", None, [
        Parameter("room", c.POINTER(foresim_room)),
    ]),
    "foresim_room_get_contents": Prototype("core", c.c_int32, [
        Parameter("room", c.POINTER(foresim_room), const=True),
        Parameter("contents", c.POINTER(foresim_room_contents)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_class_name": Prototype("core", c.c_char_p, [
        Parameter("index", c.c_uint32),
    ]),
    "foresim_class_index": Prototype("core", c.c_int32, [
        Parameter("name", c.c_char_p, const=True),
    ]),
    "foresim_objectnav_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_objectnav_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_create_objectnav": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_objectnav_config), const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("env", c.POINTER(c.POINTER(foresim_env))),
    ]),
    "foresim_gridnav_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_gridnav_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_create_gridnav": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_gridnav_config), const=True),
        Parameter("env", c.POINTER(c.POINTER(foresim_env))),
    ]),
    "foresim_env_set_difficulty": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("moves", c.c_uint32),
    ]),
    "foresim_point_mass_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_point_mass_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_create_point_mass": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_point_mass_config), const=True),
        Parameter("env", c.POINTER(c.POINTER(foresim_env))),
    ]),
    "foresim_env_expert_controls": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("controls", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_env_destroy": Prototype("core", None, [
        Parameter("env", c.POINTER(foresim_env)),
    ]),
    "foresim_env_get_shape": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("shape", c.POINTER(foresim_env_shape)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_reset": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("slot", c.c_int32),
        Parameter("seed", c.c_uint64),
    ]),
    "foresim_episode_init": Prototype("core", c.c_int32, [
        Parameter("episode", c.POINTER(foresim_episode)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_start": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("slot", c.c_int32),
        Parameter("episode", c.POINTER(foresim_episode), const=True),
    ]),
    "foresim_env_observe": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("observations", c.POINTER(c.c_float)),
        Parameter("observations_length", c.c_size_t),
        Parameter("masks", c.POINTER(c.c_uint8)),
        Parameter("masks_length", c.c_size_t),
    ]),
    "foresim_env_step": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("actions", c.POINTER(c.c_int32), const=True),
        Parameter("rewards", c.POINTER(c.c_float)),
        Parameter("outcomes", c.POINTER(c.c_uint8)),
        Parameter("slots", c.c_size_t),
    ]),
    "foresim_env_step_continuous": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("controls", c.POINTER(c.c_float), const=True),
        Parameter("controls_length", c.c_size_t),
        Parameter("rewards", c.POINTER(c.c_float)),
        Parameter("outcomes", c.POINTER(c.c_uint8)),
        Parameter("slots", c.c_size_t),
    ]),
    "foresim_env_get_pose": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("slot", c.c_int32),
        Parameter("pose", c.POINTER(foresim_episode)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_get_boxes": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("slot", c.c_int32),
        Parameter("boxes", c.POINTER(c.c_double)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_env_render": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("slot", c.c_int32),
        Parameter("width", c.c_uint32),
        Parameter("height", c.c_uint32),
        Parameter("rgb", c.POINTER(c.c_uint8)),
        Parameter("rgb_length", c.c_size_t),
        Parameter("depth", c.POINTER(c.c_float)),
        Parameter("depth_length", c.c_size_t),
        Parameter("labels", c.POINTER(c.c_int32)),
        Parameter("labels_length", c.c_size_t),
    ]),
    "foresim_env_get_result": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("slot", c.c_int32),
        Parameter("actions", c.POINTER(c.c_int32)),
        Parameter("capacity", c.c_size_t),
        Parameter("result", c.POINTER(foresim_result)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_take_score": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("score", c.POINTER(foresim_score)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_snapshot_size": Prototype("core", c.c_size_t, [
        Parameter("env", c.POINTER(foresim_env), const=True),
    ]),
    "foresim_env_get_snapshot": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env), const=True),
        Parameter("slot", c.c_int32),
        Parameter("bytes", c.c_void_p),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_set_snapshot": Prototype("core", c.c_int32, [
        Parameter("env", c.POINTER(foresim_env)),
        Parameter("slot", c.c_int32),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_vin_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_vin_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_planner_create_vin": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_vin_config), const=True),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_costs_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_costs_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_planner_create_costs": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_costs_config), const=True),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_planner_create_shortest": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_front_end_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_front_end_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_planner_create_with_front_end": Prototype("core", c.c_int32, [
        Parameter("original", c.POINTER(foresim_planner), const=True),
        Parameter("config", c.POINTER(foresim_front_end_config), const=True),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_planner_get_front_end_config": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
        Parameter("config", c.POINTER(foresim_front_end_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_planner_load": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_planner_load_file": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_planner_save": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
        Parameter("bytes", c.c_void_p),
        Parameter("capacity", c.c_size_t),
        Parameter("size", c.POINTER(c.c_size_t)),
    ]),
    "foresim_planner_save_file": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
        Parameter("path", c.c_char_p, const=True),
    ]),
    "foresim_planner_destroy": Prototype("core", None, [
        Parameter("planner", c.POINTER(foresim_planner)),
    ]),
    "foresim_planner_get_costs_config": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
        Parameter("config", c.POINTER(foresim_costs_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_planner_get_vin_config": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
        Parameter("config", c.POINTER(foresim_vin_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_planner_site_count": Prototype("core", c.c_size_t, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
    ]),
    "foresim_planner_weight_count": Prototype("core", c.c_size_t, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
    ]),
    "foresim_planner_get_weights": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner), const=True),
        Parameter("weights", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_planner_set_weights": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("weights", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_planner_set_tensor": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("name", c.c_char_p, const=True),
        Parameter("values", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_plan_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_plan_create": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("config", c.POINTER(foresim_plan_config), const=True),
        Parameter("plan", c.POINTER(c.POINTER(foresim_plan))),
    ]),
    "foresim_plan_destroy": Prototype("core", None, [
        Parameter("plan", c.POINTER(foresim_plan)),
    ]),
    "foresim_plan_set_map": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("cells", c.c_void_p, const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_set_costs": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("factors", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_set_allowed_moves": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("masks", c.POINTER(c.c_uint8), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_set_features": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("features", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_set_image": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("image", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_hazards": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("hazards", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_set_goals": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("goals", c.POINTER(c.c_double), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_set_trip": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("from_x", c.c_double),
        Parameter("from_y", c.c_double),
        Parameter("to_x", c.c_double),
        Parameter("to_y", c.c_double),
    ]),
    "foresim_plan_solve": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("budget", c.c_uint64),
    ]),
    "foresim_plan_goal_status": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
    ]),
    "foresim_plan_route": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("from_x", c.c_double),
        Parameter("from_y", c.c_double),
        Parameter("to_x", c.c_double),
        Parameter("to_y", c.c_double),
        Parameter("shape", c.c_uint32),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_plan_routes": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("trips", c.POINTER(c.c_double), const=True),
        Parameter("trips_length", c.c_size_t),
        Parameter("shape", c.c_uint32),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("outcomes", c.POINTER(c.c_int32)),
        Parameter("outcomes_length", c.c_size_t),
        Parameter("measures", c.POINTER(c.c_double)),
        Parameter("measures_length", c.c_size_t),
        Parameter("served", c.POINTER(c.c_size_t)),
    ]),
    "foresim_plan_create_index": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("bytes", c.c_size_t),
    ]),
    "foresim_plan_update_index": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("budget", c.c_uint64),
    ]),
    "foresim_plan_path": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("x", c.c_double),
        Parameter("y", c.c_double),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_plan_smooth_path": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("x", c.c_double),
        Parameter("y", c.c_double),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_plan_values": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("values", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_moves": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("moves", c.POINTER(c.c_uint8)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_logits": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("logits", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_sample": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("positions", c.POINTER(c.c_double), const=True),
        Parameter("positions_length", c.c_size_t),
        Parameter("directions", c.POINTER(c.c_double)),
        Parameter("directions_length", c.c_size_t),
        Parameter("values", c.POINTER(c.c_float)),
        Parameter("values_length", c.c_size_t),
    ]),
    "foresim_plan_to_cells": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("positions", c.POINTER(c.c_double), const=True),
        Parameter("cells", c.POINTER(c.c_int32)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_to_positions": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("cells", c.POINTER(c.c_int32), const=True),
        Parameter("positions", c.POINTER(c.c_double)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_site": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("site", c.POINTER(c.c_int32)),
    ]),
    "foresim_plan_costs": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("costs", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_plan_path_cost": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("points", c.POINTER(c.c_double), const=True),
        Parameter("length", c.c_size_t),
        Parameter("cost", c.POINTER(c.c_double)),
        Parameter("distance", c.POINTER(c.c_double)),
    ]),
    "foresim_plan_smooth": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("length", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_plan_backward": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("d_values", c.POINTER(c.c_float), const=True),
        Parameter("d_values_length", c.c_size_t),
        Parameter("d_logits", c.POINTER(c.c_float), const=True),
        Parameter("d_logits_length", c.c_size_t),
        Parameter("d_factors", c.POINTER(c.c_float)),
        Parameter("d_factors_length", c.c_size_t),
    ]),
    "foresim_terrain_create": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("config", c.POINTER(foresim_plan_config), const=True),
        Parameter("terrain", c.POINTER(c.POINTER(foresim_terrain))),
    ]),
    "foresim_terrain_destroy": Prototype("core", None, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
    ]),
    "foresim_plan_create_on_terrain": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("plan", c.POINTER(c.POINTER(foresim_plan))),
    ]),
    "foresim_terrain_set_map": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("cells", c.c_void_p, const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_terrain_set_costs": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("factors", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_terrain_set_allowed_moves": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("masks", c.POINTER(c.c_uint8), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_terrain_set_features": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("rectangle", c.POINTER(c.c_uint32), const=True),
        Parameter("features", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_terrain_set_image": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("image", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_terrain_set_origin": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("x", c.c_double),
        Parameter("y", c.c_double),
    ]),
    "foresim_terrain_update": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("budget", c.c_uint64),
    ]),
    "foresim_terrain_create_index": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("bytes", c.c_size_t),
    ]),
    "foresim_terrain_update_index": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("budget", c.c_uint64),
    ]),
    "foresim_terrain_nearest_free": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain), const=True),
        Parameter("x", c.c_double),
        Parameter("y", c.c_double),
        Parameter("range", c.c_double),
        Parameter("free_x", c.POINTER(c.c_double)),
        Parameter("free_y", c.POINTER(c.c_double)),
    ]),
    "foresim_terrain_line_of_sight": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain), const=True),
        Parameter("from_x", c.c_double),
        Parameter("from_y", c.c_double),
        Parameter("to_x", c.c_double),
        Parameter("to_y", c.c_double),
        Parameter("distance", c.POINTER(c.c_double)),
    ]),
    "foresim_terrain_wall_distances": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain), const=True),
        Parameter("range", c.c_double),
        Parameter("positions", c.POINTER(c.c_double), const=True),
        Parameter("positions_length", c.c_size_t),
        Parameter("distances", c.POINTER(c.c_double)),
        Parameter("distances_length", c.c_size_t),
    ]),
    "foresim_pose_plan_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_pose_plan_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_pose_plan_create": Prototype("core", c.c_int32, [
        Parameter("terrain", c.POINTER(foresim_terrain)),
        Parameter("footprint", c.POINTER(c.c_double), const=True),
        Parameter("length", c.c_size_t),
        Parameter("config", c.POINTER(foresim_pose_plan_config), const=True),
        Parameter("plan", c.POINTER(c.POINTER(foresim_pose_plan))),
    ]),
    "foresim_pose_plan_destroy": Prototype("core", None, [
        Parameter("plan", c.POINTER(foresim_pose_plan)),
    ]),
    "foresim_pose_plan_set_trip": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_pose_plan)),
        Parameter("start", c.POINTER(c.c_double), const=True),
        Parameter("goal", c.POINTER(c.c_double), const=True),
        Parameter("goal_length", c.c_size_t),
        Parameter("vias", c.POINTER(c.c_double), const=True),
        Parameter("vias_length", c.c_size_t),
    ]),
    "foresim_pose_plan_solve": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_pose_plan)),
        Parameter("budget", c.c_uint64),
    ]),
    "foresim_pose_plan_get_summary": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_pose_plan), const=True),
        Parameter("summary", c.POINTER(foresim_pose_summary)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_pose_plan_explain": Prototype("core", c.c_char_p, [
        Parameter("plan", c.POINTER(foresim_pose_plan), const=True),
    ]),
    "foresim_pose_plan_path": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_pose_plan)),
        Parameter("poses", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_pose_plan_fits": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_pose_plan)),
        Parameter("poses", c.POINTER(c.c_double), const=True),
        Parameter("poses_length", c.c_size_t),
        Parameter("fits", c.POINTER(c.c_uint8)),
        Parameter("fits_length", c.c_size_t),
    ]),
    "foresim_graph_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("starts", c.POINTER(c.c_uint32), const=True),
        Parameter("starts_length", c.c_size_t),
        Parameter("targets", c.POINTER(c.c_uint32), const=True),
        Parameter("targets_length", c.c_size_t),
        Parameter("graph", c.POINTER(c.POINTER(foresim_graph))),
    ]),
    "foresim_graph_destroy": Prototype("core", None, [
        Parameter("graph", c.POINTER(foresim_graph)),
    ]),
    "foresim_graph_plan_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_graph_plan_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_graph_plan_create": Prototype("core", c.c_int32, [
        Parameter("graph", c.POINTER(foresim_graph)),
        Parameter("config", c.POINTER(foresim_graph_plan_config), const=True),
        Parameter("plan", c.POINTER(c.POINTER(foresim_graph_plan))),
    ]),
    "foresim_graph_plan_destroy": Prototype("core", None, [
        Parameter("plan", c.POINTER(foresim_graph_plan)),
    ]),
    "foresim_graph_plan_solve": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_graph_plan)),
        Parameter("node_rewards", c.POINTER(c.c_float), const=True),
        Parameter("node_rewards_length", c.c_size_t),
        Parameter("edge_rewards", c.POINTER(c.c_float), const=True),
        Parameter("edge_rewards_length", c.c_size_t),
    ]),
    "foresim_graph_plan_values": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_graph_plan), const=True),
        Parameter("values", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_graph_plan_path": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_graph_plan), const=True),
        Parameter("start", c.c_uint32),
        Parameter("nodes", c.POINTER(c.c_uint32)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_graph_plan_backward": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_graph_plan)),
        Parameter("d_values", c.POINTER(c.c_float), const=True),
        Parameter("d_values_length", c.c_size_t),
        Parameter("d_node_rewards", c.POINTER(c.c_float)),
        Parameter("d_node_rewards_length", c.c_size_t),
        Parameter("d_edge_rewards", c.POINTER(c.c_float)),
        Parameter("d_edge_rewards_length", c.c_size_t),
    ]),
    "foresim_graph_trip_create": Prototype("core", c.c_int32, [
        Parameter("graph", c.POINTER(foresim_graph)),
        Parameter("trip", c.POINTER(c.POINTER(foresim_graph_trip))),
    ]),
    "foresim_graph_trip_destroy": Prototype("core", None, [
        Parameter("trip", c.POINTER(foresim_graph_trip)),
    ]),
    "foresim_graph_trip_set_ends": Prototype("core", c.c_int32, [
        Parameter("trip", c.POINTER(foresim_graph_trip)),
        Parameter("start", c.c_uint32),
        Parameter("goal", c.c_uint32),
    ]),
    "foresim_graph_trip_solve": Prototype("core", c.c_int32, [
        Parameter("trip", c.POINTER(foresim_graph_trip)),
        Parameter("edge_rewards", c.POINTER(c.c_float), const=True),
        Parameter("edge_rewards_length", c.c_size_t),
        Parameter("budget", c.c_uint64),
    ]),
    "foresim_graph_trip_path": Prototype("core", c.c_int32, [
        Parameter("trip", c.POINTER(foresim_graph_trip), const=True),
        Parameter("nodes", c.POINTER(c.c_uint32)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
        Parameter("reward", c.POINTER(c.c_double)),
    ]),
    "foresim_imagination_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_imagination_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_imagination_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_imagination_config), const=True),
        Parameter("imagination", c.POINTER(c.POINTER(foresim_imagination))),
    ]),
    "foresim_imagination_load": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
        Parameter("imagination", c.POINTER(c.POINTER(foresim_imagination))),
    ]),
    "foresim_imagination_load_file": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("imagination", c.POINTER(c.POINTER(foresim_imagination))),
    ]),
    "foresim_imagination_save": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
        Parameter("bytes", c.c_void_p),
        Parameter("capacity", c.c_size_t),
        Parameter("size", c.POINTER(c.c_size_t)),
    ]),
    "foresim_imagination_save_file": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
        Parameter("path", c.c_char_p, const=True),
    ]),
    "foresim_imagination_destroy": Prototype("core", None, [
        Parameter("imagination", c.POINTER(foresim_imagination)),
    ]),
    "foresim_imagination_get_config": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
        Parameter("config", c.POINTER(foresim_imagination_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_imagination_weight_count": Prototype("core", c.c_size_t, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
    ]),
    "foresim_imagination_get_weights": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
        Parameter("weights", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_imagination_set_weights": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination)),
        Parameter("weights", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_imagination_set_tensor": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination)),
        Parameter("name", c.c_char_p, const=True),
        Parameter("values", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_imagination_imagine": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
        Parameter("first_state", c.POINTER(c.c_float), const=True),
        Parameter("state_length", c.c_size_t),
        Parameter("goal", c.POINTER(c.c_float), const=True),
        Parameter("goal_length", c.c_size_t),
        Parameter("imagined", c.POINTER(c.c_float)),
        Parameter("imagined_length", c.c_size_t),
    ]),
    "foresim_imagination_attend": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination), const=True),
        Parameter("states", c.POINTER(c.c_float), const=True),
        Parameter("states_length", c.c_size_t),
        Parameter("weights", c.POINTER(c.c_float)),
        Parameter("steps", c.c_size_t),
        Parameter("subgoal", c.POINTER(c.c_size_t)),
    ]),
    "foresim_policy_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_policy_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_policy_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_policy_config), const=True),
        Parameter("policy", c.POINTER(c.POINTER(foresim_policy))),
    ]),
    "foresim_policy_load": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
        Parameter("policy", c.POINTER(c.POINTER(foresim_policy))),
    ]),
    "foresim_policy_load_file": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("policy", c.POINTER(c.POINTER(foresim_policy))),
    ]),
    "foresim_policy_save": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy), const=True),
        Parameter("bytes", c.c_void_p),
        Parameter("capacity", c.c_size_t),
        Parameter("size", c.POINTER(c.c_size_t)),
    ]),
    "foresim_policy_save_file": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy), const=True),
        Parameter("path", c.c_char_p, const=True),
    ]),
    "foresim_policy_destroy": Prototype("core", None, [
        Parameter("policy", c.POINTER(foresim_policy)),
    ]),
    "foresim_policy_get_config": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy), const=True),
        Parameter("config", c.POINTER(foresim_policy_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_policy_imagination": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("imagination", c.POINTER(c.POINTER(foresim_imagination))),
    ]),
    "foresim_policy_weight_count": Prototype("core", c.c_size_t, [
        Parameter("policy", c.POINTER(foresim_policy), const=True),
    ]),
    "foresim_policy_get_weights": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy), const=True),
        Parameter("weights", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_policy_set_weights": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("weights", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_policy_set_tensor": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("name", c.c_char_p, const=True),
        Parameter("values", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_policy_set_action_bounds": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("low", c.POINTER(c.c_float), const=True),
        Parameter("high", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_agents_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_agents_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_agents_create": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("config", c.POINTER(foresim_agents_config), const=True),
        Parameter("agents", c.POINTER(c.POINTER(foresim_agents))),
    ]),
    "foresim_agents_destroy": Prototype("core", None, [
        Parameter("agents", c.POINTER(foresim_agents)),
    ]),
    "foresim_agents_reset": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents)),
        Parameter("slot", c.c_int32),
        Parameter("seed", c.c_uint64),
    ]),
    "foresim_agents_act": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents)),
        Parameter("observations", c.POINTER(c.c_float), const=True),
        Parameter("observations_length", c.c_size_t),
        Parameter("masks", c.POINTER(c.c_uint8), const=True),
        Parameter("masks_length", c.c_size_t),
        Parameter("actions", c.POINTER(c.c_int32)),
        Parameter("actions_length", c.c_size_t),
    ]),
    "foresim_agents_act_continuous": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents)),
        Parameter("observations", c.POINTER(c.c_float), const=True),
        Parameter("observations_length", c.c_size_t),
        Parameter("controls", c.POINTER(c.c_float)),
        Parameter("controls_length", c.c_size_t),
    ]),
    "foresim_agents_read": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents), const=True),
        Parameter("slot", c.c_int32),
        Parameter("what", c.c_uint32),
        Parameter("values", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_agents_set_imagined": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents)),
        Parameter("slot", c.c_int32),
        Parameter("imagined", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_agents_snapshot_size": Prototype("core", c.c_size_t, [
        Parameter("agents", c.POINTER(foresim_agents), const=True),
    ]),
    "foresim_agents_get_snapshot": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents), const=True),
        Parameter("slot", c.c_int32),
        Parameter("bytes", c.c_void_p),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_agents_set_snapshot": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents)),
        Parameter("slot", c.c_int32),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_imitation_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_imitation_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_imitation": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("config", c.POINTER(foresim_imitation_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_imitate": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("obstacles", c.POINTER(c.c_uint8), const=True),
        Parameter("obstacles_length", c.c_size_t),
        Parameter("goals", c.POINTER(c.c_int32), const=True),
        Parameter("goals_length", c.c_size_t),
        Parameter("move_sets", c.POINTER(c.c_uint8), const=True),
        Parameter("move_sets_length", c.c_size_t),
    ]),
    "foresim_trainer_predict": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("inputs", c.POINTER(c.c_float), const=True),
        Parameter("inputs_length", c.c_size_t),
        Parameter("logits", c.POINTER(c.c_float)),
        Parameter("logits_length", c.c_size_t),
    ]),
    "foresim_trainer_propagate": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("inputs", c.POINTER(c.c_float), const=True),
        Parameter("inputs_length", c.c_size_t),
        Parameter("d_logits", c.POINTER(c.c_float), const=True),
        Parameter("d_logits_length", c.c_size_t),
        Parameter("d_inputs", c.POINTER(c.c_float)),
        Parameter("d_inputs_length", c.c_size_t),
    ]),
    "foresim_trainer_create_watching": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("config", c.POINTER(foresim_imitation_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_watch": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("images", c.POINTER(c.c_float), const=True),
        Parameter("images_length", c.c_size_t),
        Parameter("goals", c.POINTER(c.c_int32), const=True),
        Parameter("goals_length", c.c_size_t),
        Parameter("move_sets", c.POINTER(c.c_uint8), const=True),
        Parameter("move_sets_length", c.c_size_t),
    ]),
    "foresim_trainer_classify": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("images", c.POINTER(c.c_float), const=True),
        Parameter("images_length", c.c_size_t),
        Parameter("obstacles", c.POINTER(c.c_uint8), const=True),
        Parameter("obstacles_length", c.c_size_t),
    ]),
    "foresim_following_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_following_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_following": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("config", c.POINTER(foresim_following_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_follow": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("poses", c.POINTER(c.c_double), const=True),
        Parameter("poses_length", c.c_size_t),
        Parameter("run_sizes", c.POINTER(c.c_size_t), const=True),
        Parameter("runs", c.c_size_t),
    ]),
    "foresim_actor_critic_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_actor_critic_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_actor_critic": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("config", c.POINTER(foresim_actor_critic_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_act": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("observations", c.POINTER(c.c_float), const=True),
        Parameter("observations_length", c.c_size_t),
        Parameter("masks", c.POINTER(c.c_uint8), const=True),
        Parameter("masks_length", c.c_size_t),
        Parameter("actions", c.POINTER(c.c_int32)),
        Parameter("actions_length", c.c_size_t),
        Parameter("running", c.POINTER(c.c_uint32)),
    ]),
    "foresim_trainer_act_continuous": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("observations", c.POINTER(c.c_float), const=True),
        Parameter("observations_length", c.c_size_t),
        Parameter("controls", c.POINTER(c.c_float)),
        Parameter("controls_length", c.c_size_t),
        Parameter("running", c.POINTER(c.c_uint32)),
    ]),
    "foresim_trainer_teach": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("accepted", c.POINTER(c.c_uint8), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_teach_continuous": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("controls", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_record": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("rewards", c.POINTER(c.c_float), const=True),
        Parameter("outcomes", c.POINTER(c.c_uint8), const=True),
        Parameter("slots", c.c_size_t),
    ]),
    "foresim_trainer_collect": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("env", c.POINTER(foresim_env)),
    ]),
    "foresim_trainer_backward": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
    ]),
    "foresim_trainer_successes_length": Prototype("core", c.c_size_t, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
    ]),
    "foresim_trainer_get_successes": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("successes", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_set_successes": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("successes", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_attention": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("slot", c.c_int32),
        Parameter("weights", c.POINTER(c.c_float)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_foresight_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_foresight_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_foresight": Prototype("core", c.c_int32, [
        Parameter("imagination", c.POINTER(foresim_imagination)),
        Parameter("config", c.POINTER(foresim_foresight_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_review": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("states", c.POINTER(c.c_float), const=True),
        Parameter("states_length", c.c_size_t),
        Parameter("rewards", c.POINTER(c.c_float), const=True),
        Parameter("steps", c.c_size_t),
        Parameter("outcome", c.c_uint32),
        Parameter("subgoal", c.POINTER(c.c_size_t)),
    ]),
    "foresim_trainer_store": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("first_state", c.POINTER(c.c_float), const=True),
        Parameter("state_length", c.c_size_t),
        Parameter("goal", c.POINTER(c.c_float), const=True),
        Parameter("goal_length", c.c_size_t),
        Parameter("subgoal", c.POINTER(c.c_float), const=True),
        Parameter("subgoal_length", c.c_size_t),
    ]),
    "foresim_trainer_destroy": Prototype("core", None, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
    ]),
    "foresim_trainer_discard": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
    ]),
    "foresim_trainer_gradient_length": Prototype("core", c.c_size_t, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
    ]),
    "foresim_trainer_get_gradient": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("gradient", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_set_gradient": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("gradient", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_apply": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("learning_rate", c.c_float),
    ]),
    "foresim_trainer_get_progress": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("progress", c.POINTER(foresim_progress)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_save_file": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("note", c.c_char_p, const=True),
        Parameter("path", c.c_char_p, const=True),
    ]),
    "foresim_trainer_save": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("note", c.c_char_p, const=True),
        Parameter("bytes", c.c_void_p),
        Parameter("capacity", c.c_size_t),
        Parameter("size", c.POINTER(c.c_size_t)),
    ]),
    "foresim_trainer_restore": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("checkpoint", c.POINTER(foresim_archive), const=True),
    ]),
    "foresim_evaluate": Prototype("core", c.c_int32, [
        Parameter("agents", c.POINTER(foresim_agents)),
        Parameter("env", c.POINTER(foresim_env)),
    ]),
    "foresim_ppo_policy_config": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_policy_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_ppo_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_ppo_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_ppo": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("config", c.POINTER(foresim_ppo_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_restart": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("slot", c.c_int32),
        Parameter("last_observation", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_learn": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("learning_rate", c.c_float),
    ]),
    "foresim_trainer_statistics_length": Prototype("core", c.c_size_t, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
    ]),
    "foresim_trainer_get_statistics": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("statistics", c.POINTER(c.c_double)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_trainer_estimate": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("statistics", c.POINTER(c.c_double), const=True),
        Parameter("length", c.c_size_t),
        Parameter("updates", c.POINTER(c.c_uint32)),
    ]),
    "foresim_demos_create": Prototype("core", c.c_int32, [
        Parameter("plan", c.POINTER(foresim_plan), const=True),
        Parameter("poses", c.POINTER(c.c_double), const=True),
        Parameter("poses_length", c.c_size_t),
        Parameter("times", c.POINTER(c.c_double), const=True),
        Parameter("times_length", c.c_size_t),
        Parameter("run_sizes", c.POINTER(c.c_size_t), const=True),
        Parameter("runs", c.c_size_t),
        Parameter("demos", c.POINTER(c.POINTER(foresim_demos))),
    ]),
    "foresim_demos_destroy": Prototype("core", None, [
        Parameter("demos", c.POINTER(foresim_demos)),
    ]),
    "foresim_demos_count": Prototype("core", c.c_size_t, [
        Parameter("demos", c.POINTER(foresim_demos), const=True),
    ]),
    "foresim_demos_trip": Prototype("core", c.c_int32, [
        Parameter("demos", c.POINTER(foresim_demos), const=True),
        Parameter("index", c.c_size_t),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_demos_measure": Prototype("core", c.c_int32, [
        Parameter("demos", c.POINTER(foresim_demos)),
        Parameter("index", c.c_size_t),
        Parameter("plan", c.POINTER(foresim_plan)),
        Parameter("distance", c.POINTER(c.c_double)),
    ]),
    "foresim_planner_create_for_demos": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_costs_config), const=True),
        Parameter("demos", c.POINTER(c.POINTER(foresim_demos))),
        Parameter("count", c.c_size_t),
        Parameter("planner", c.POINTER(c.POINTER(foresim_planner))),
    ]),
    "foresim_study_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_study_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_study": Prototype("core", c.c_int32, [
        Parameter("planner", c.POINTER(foresim_planner)),
        Parameter("config", c.POINTER(foresim_study_config), const=True),
        Parameter("demos", c.POINTER(c.POINTER(foresim_demos))),
        Parameter("count", c.c_size_t),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_study": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("done", c.POINTER(c.c_double)),
    ]),
    "foresim_trainer_get_held_out": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer), const=True),
        Parameter("held_out", c.POINTER(foresim_held_out)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_learning_rate": Prototype("core", c.c_float, [
        Parameter("peak_rate", c.c_double),
        Parameter("batch", c.c_uint64),
        Parameter("done", c.c_uint64),
        Parameter("total", c.c_uint64),
    ]),
    "foresim_default_peak_rate": Prototype("core", c.c_double, [
        Parameter("kind", c.c_uint32),
    ]),
    "foresim_world_seed": Prototype("core", c.c_uint64, [
        Parameter("seed", c.c_uint64),
        Parameter("index", c.c_uint64),
        Parameter("held_out", c.c_uint32),
    ]),
    "foresim_room_generate_nth": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("seed", c.c_uint64),
        Parameter("index", c.c_uint64),
        Parameter("held_out", c.c_uint32),
        Parameter("room", c.POINTER(c.POINTER(foresim_room))),
    ]),
    "foresim_recipe_init": Prototype("core", c.c_int32, [
        Parameter("recipe", c.POINTER(foresim_recipe)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_recipe_preset": Prototype("core", c.c_int32, [
        Parameter("agent", c.c_char_p, const=True),
        Parameter("sensor", c.c_char_p, const=True),
        Parameter("world", c.c_char_p, const=True),
        Parameter("recipe", c.POINTER(foresim_recipe)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_recipe_agent_name": Prototype("core", c.c_char_p, [
        Parameter("index", c.c_uint32),
    ]),
    "foresim_recipe_env_config": Prototype("core", c.c_int32, [
        Parameter("recipe", c.POINTER(foresim_recipe), const=True),
        Parameter("config", c.POINTER(foresim_objectnav_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_env_shape_init": Prototype("core", c.c_int32, [
        Parameter("shape", c.POINTER(foresim_env_shape)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_recipe_policy_config": Prototype("core", c.c_int32, [
        Parameter("recipe", c.POINTER(foresim_recipe), const=True),
        Parameter("shape", c.POINTER(foresim_env_shape), const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("config", c.POINTER(foresim_policy_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_recipe_actor_critic_config": Prototype("core", c.c_int32, [
        Parameter("recipe", c.POINTER(foresim_recipe), const=True),
        Parameter("config", c.POINTER(foresim_actor_critic_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_recipe_ppo_config": Prototype("core", c.c_int32, [
        Parameter("recipe", c.POINTER(foresim_recipe), const=True),
        Parameter("config", c.POINTER(foresim_ppo_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_from_recipe": Prototype("core", c.c_int32, [
        Parameter("policy", c.POINTER(foresim_policy)),
        Parameter("recipe", c.POINTER(foresim_recipe), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_curriculum_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("recipe", c.POINTER(foresim_recipe), const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("curriculum", c.POINTER(c.POINTER(foresim_curriculum))),
    ]),
    "foresim_curriculum_destroy": Prototype("core", None, [
        Parameter("curriculum", c.POINTER(foresim_curriculum)),
    ]),
    "foresim_curriculum_policy_config": Prototype("core", c.c_int32, [
        Parameter("curriculum", c.POINTER(foresim_curriculum), const=True),
        Parameter("config", c.POINTER(foresim_policy_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_curriculum_collect": Prototype("core", c.c_int32, [
        Parameter("curriculum", c.POINTER(foresim_curriculum)),
        Parameter("trainer", c.POINTER(foresim_trainer)),
    ]),
    "foresim_curriculum_env": Prototype("core", c.c_int32, [
        Parameter("curriculum", c.POINTER(foresim_curriculum)),
        Parameter("steps", c.c_uint64),
        Parameter("env", c.POINTER(c.POINTER(foresim_env))),
    ]),
    "foresim_predictor_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_predictor_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_predictor_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_predictor_config), const=True),
        Parameter("predictor", c.POINTER(c.POINTER(foresim_predictor))),
    ]),
    "foresim_predictor_load": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("bytes", c.c_void_p, const=True),
        Parameter("size", c.c_size_t),
        Parameter("predictor", c.POINTER(c.POINTER(foresim_predictor))),
    ]),
    "foresim_predictor_load_file": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("predictor", c.POINTER(c.POINTER(foresim_predictor))),
    ]),
    "foresim_predictor_save": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor), const=True),
        Parameter("bytes", c.c_void_p),
        Parameter("capacity", c.c_size_t),
        Parameter("size", c.POINTER(c.c_size_t)),
    ]),
    "foresim_predictor_save_file": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor), const=True),
        Parameter("path", c.c_char_p, const=True),
    ]),
    "foresim_predictor_destroy": Prototype("core", None, [
        Parameter("predictor", c.POINTER(foresim_predictor)),
    ]),
    "foresim_predictor_get_config": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor), const=True),
        Parameter("config", c.POINTER(foresim_predictor_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_predictor_weight_count": Prototype("core", c.c_size_t, [
        Parameter("predictor", c.POINTER(foresim_predictor), const=True),
    ]),
    "foresim_predictor_get_weights": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor), const=True),
        Parameter("weights", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_predictor_set_weights": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor)),
        Parameter("weights", c.POINTER(c.c_float), const=True),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_mapper_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_mapper_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_mapper_create": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor)),
        Parameter("config", c.POINTER(foresim_mapper_config), const=True),
        Parameter("mapper", c.POINTER(c.POINTER(foresim_mapper))),
    ]),
    "foresim_mapper_destroy": Prototype("core", None, [
        Parameter("mapper", c.POINTER(foresim_mapper)),
    ]),
    "foresim_mapper_class_index": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("name", c.c_char_p, const=True),
    ]),
    "foresim_mapper_reset": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper)),
    ]),
    "foresim_mapper_search": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper)),
        Parameter("target", c.c_int32),
    ]),
    "foresim_senses_init": Prototype("core", c.c_int32, [
        Parameter("senses", c.POINTER(foresim_senses)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_mapper_step": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper)),
        Parameter("senses", c.POINTER(foresim_senses), const=True),
        Parameter("advice", c.POINTER(foresim_advice)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_mapper_route": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("points", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("count", c.POINTER(c.c_size_t)),
    ]),
    "foresim_mapper_get_extent": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("extent", c.POINTER(foresim_mapper_extent)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_mapper_read": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("layer", c.c_uint32),
        Parameter("values", c.POINTER(c.c_float)),
        Parameter("length", c.c_size_t),
    ]),
    "foresim_mapper_objects": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("classes", c.POINTER(c.c_int32)),
        Parameter("count", c.c_size_t),
        Parameter("positions", c.POINTER(c.c_double)),
        Parameter("positions_length", c.c_size_t),
    ]),
    "foresim_mapper_set_map": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper)),
        Parameter("cells", c.POINTER(c.c_int8), const=True),
        Parameter("length", c.c_size_t),
        Parameter("width", c.c_uint32),
        Parameter("resolution", c.c_double),
        Parameter("origin", c.POINTER(c.c_double), const=True),
    ]),
    "foresim_mapper_save": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("bytes", c.c_void_p),
        Parameter("capacity", c.c_size_t),
        Parameter("size", c.POINTER(c.c_size_t)),
    ]),
    "foresim_mapper_save_file": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("path", c.c_char_p, const=True),
    ]),
    "foresim_mapper_restore": Prototype("core", c.c_int32, [
        Parameter("mapper", c.POINTER(foresim_mapper)),
        Parameter("map", c.POINTER(foresim_archive), const=True),
    ]),
    "foresim_robot_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_robot_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_robot_create": Prototype("core", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("config", c.POINTER(foresim_robot_config), const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("robot", c.POINTER(c.POINTER(foresim_robot))),
    ]),
    "foresim_robot_destroy": Prototype("core", None, [
        Parameter("robot", c.POINTER(foresim_robot)),
    ]),
    "foresim_robot_mapper_config": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot), const=True),
        Parameter("config", c.POINTER(foresim_mapper_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_errand_init": Prototype("core", c.c_int32, [
        Parameter("errand", c.POINTER(foresim_errand)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_robot_reset": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot)),
        Parameter("seed", c.c_uint64),
    ]),
    "foresim_robot_start": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot)),
        Parameter("errand", c.POINTER(foresim_errand), const=True),
    ]),
    "foresim_robot_sense": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot), const=True),
        Parameter("senses", c.POINTER(foresim_senses)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_robot_drive": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot)),
        Parameter("advice", c.POINTER(foresim_advice), const=True),
        Parameter("outcome", c.POINTER(c.c_uint32)),
    ]),
    "foresim_robot_run": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot)),
        Parameter("mapper", c.POINTER(foresim_mapper)),
    ]),
    "foresim_robot_get_errand": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot), const=True),
        Parameter("errand", c.POINTER(foresim_errand)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_robot_get_result": Prototype("core", c.c_int32, [
        Parameter("robot", c.POINTER(foresim_robot), const=True),
        Parameter("poses", c.POINTER(c.c_double)),
        Parameter("capacity", c.c_size_t),
        Parameter("result", c.POINTER(foresim_robot_result)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_hindsight_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_hindsight_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_hindsight": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor)),
        Parameter("config", c.POINTER(foresim_hindsight_config), const=True),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_look_back": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("mapper", c.POINTER(foresim_mapper)),
    ]),
    "foresim_trainer_rehearse": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
    ]),
    "foresim_practice_config_init": Prototype("core", c.c_int32, [
        Parameter("config", c.POINTER(foresim_practice_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_trainer_create_practice": Prototype("core", c.c_int32, [
        Parameter("predictor", c.POINTER(foresim_predictor)),
        Parameter("config", c.POINTER(foresim_practice_config), const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("trainer", c.POINTER(c.POINTER(foresim_trainer))),
    ]),
    "foresim_trainer_practise": Prototype("core", c.c_int32, [
        Parameter("trainer", c.POINTER(foresim_trainer)),
        Parameter("done", c.POINTER(c.c_double)),
    ]),
    "foresim_map_read": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("map", c.POINTER(c.POINTER(foresim_map))),
    ]),
    "foresim_map_destroy": Prototype("formats", None, [
        Parameter("map", c.POINTER(foresim_map)),
    ]),
    "foresim_map_get_contents": Prototype("formats", c.POINTER(foresim_map_contents), [
        Parameter("map", c.POINTER(foresim_map), const=True),
    ]),
    "foresim_map_notice": Prototype("formats", c.c_char_p, [
        Parameter("map", c.POINTER(foresim_map), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_map_holds_costs": Prototype("formats", c.c_uint32, [
        Parameter("map", c.POINTER(foresim_map), const=True),
    ]),
    "foresim_map_plan_config": Prototype("formats", c.c_int32, [
        Parameter("map", c.POINTER(foresim_map), const=True),
        Parameter("config", c.POINTER(foresim_plan_config)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_map_contents_init": Prototype("formats", c.c_int32, [
        Parameter("contents", c.POINTER(foresim_map_contents)),
        Parameter("size", c.c_size_t),
    ]),
    "foresim_map_write": Prototype("formats", c.c_int32, [
        Parameter("yaml_path", c.c_char_p, const=True),
        Parameter("contents", c.POINTER(foresim_map_contents), const=True),
    ]),
    "foresim_map_write_costs": Prototype("formats", c.c_int32, [
        Parameter("yaml_path", c.c_char_p, const=True),
        Parameter("contents", c.POINTER(foresim_map_contents), const=True),
    ]),
    "foresim_scenario_read": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("scenario", c.POINTER(c.POINTER(foresim_scenario))),
    ]),
    "foresim_scenario_destroy": Prototype("formats", None, [
        Parameter("scenario", c.POINTER(foresim_scenario)),
    ]),
    "foresim_scenario_count": Prototype("formats", c.c_size_t, [
        Parameter("scenario", c.POINTER(foresim_scenario), const=True),
    ]),
    "foresim_scenario_get": Prototype("formats", c.POINTER(foresim_scenario_row), [
        Parameter("scenario", c.POINTER(foresim_scenario), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_trip_list_read": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("list", c.POINTER(c.POINTER(foresim_trip_list))),
    ]),
    "foresim_trip_list_destroy": Prototype("formats", None, [
        Parameter("list", c.POINTER(foresim_trip_list)),
    ]),
    "foresim_trip_list_count": Prototype("formats", c.c_size_t, [
        Parameter("list", c.POINTER(foresim_trip_list), const=True),
    ]),
    "foresim_trip_list_get": Prototype("formats", c.POINTER(foresim_trip_row), [
        Parameter("list", c.POINTER(foresim_trip_list), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_pose_log_read": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("log", c.POINTER(c.POINTER(foresim_pose_log))),
    ]),
    "foresim_pose_log_read_columns": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("columns", c.c_char_p, const=True),
        Parameter("log", c.POINTER(c.POINTER(foresim_pose_log))),
    ]),
    "foresim_pose_log_destroy": Prototype("formats", None, [
        Parameter("log", c.POINTER(foresim_pose_log)),
    ]),
    "foresim_pose_log_count": Prototype("formats", c.c_size_t, [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
    ]),
    "foresim_pose_log_positions": Prototype("formats", c.POINTER(c.c_double), [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
    ]),
    "foresim_pose_log_times": Prototype("formats", c.POINTER(c.c_double), [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
    ]),
    "foresim_pose_log_run_count": Prototype("formats", c.c_size_t, [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
    ]),
    "foresim_pose_log_run_sizes": Prototype("formats", c.POINTER(c.c_size_t), [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
    ]),
    "foresim_pose_log_columns": Prototype("formats", c.c_char_p, [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
    ]),
    "foresim_pose_log_notice": Prototype("formats", c.c_char_p, [
        Parameter("log", c.POINTER(foresim_pose_log), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_room_read": Prototype("formats", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("room", c.POINTER(c.POINTER(foresim_room))),
    ]),
    "foresim_room_kind_name": Prototype("formats", c.c_char_p, [
        Parameter("kind", c.c_uint32),
    ]),
    "foresim_room_split_name": Prototype("formats", c.c_char_p, [
        Parameter("split", c.c_uint32),
    ]),
    "foresim_room_set_read": Prototype("formats", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("folder", c.c_char_p, const=True),
        Parameter("set", c.POINTER(c.POINTER(foresim_room_set))),
    ]),
    "foresim_room_set_destroy": Prototype("formats", None, [
        Parameter("set", c.POINTER(foresim_room_set)),
    ]),
    "foresim_room_set_count": Prototype("formats", c.c_size_t, [
        Parameter("set", c.POINTER(foresim_room_set), const=True),
    ]),
    "foresim_room_set_rooms": Prototype("formats", c.POINTER(c.POINTER(foresim_room)), [
        Parameter("set", c.POINTER(foresim_room_set), const=True),
    ]),
    "foresim_episode_list_read": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("list", c.POINTER(c.POINTER(foresim_episode_list))),
    ]),
    "foresim_episode_list_destroy": Prototype("formats", None, [
        Parameter("list", c.POINTER(foresim_episode_list)),
    ]),
    "foresim_episode_list_count": Prototype("formats", c.c_size_t, [
        Parameter("list", c.POINTER(foresim_episode_list), const=True),
    ]),
    "foresim_episode_list_get": Prototype("formats", c.POINTER(foresim_episode), [
        Parameter("list", c.POINTER(foresim_episode_list), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_episode_list_line": Prototype("formats", c.c_size_t, [
        Parameter("list", c.POINTER(foresim_episode_list), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_episode_list_read_errands": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("rooms", c.POINTER(c.POINTER(foresim_room))),
        Parameter("room_count", c.c_size_t),
        Parameter("mapper", c.POINTER(foresim_mapper), const=True),
        Parameter("list", c.POINTER(c.POINTER(foresim_episode_list))),
    ]),
    "foresim_episode_list_get_errand": Prototype("formats", c.POINTER(foresim_errand), [
        Parameter("list", c.POINTER(foresim_episode_list), const=True),
        Parameter("index", c.c_size_t),
    ]),
    "foresim_grid_data_read": Prototype("formats", c.c_int32, [
        Parameter("context", c.POINTER(foresim_context)),
        Parameter("path", c.c_char_p, const=True),
        Parameter("data", c.POINTER(c.POINTER(foresim_grid_data))),
    ]),
    "foresim_grid_data_destroy": Prototype("formats", None, [
        Parameter("data", c.POINTER(foresim_grid_data)),
    ]),
    "foresim_grid_data_problems": Prototype("formats", c.POINTER(foresim_grid_problems), [
        Parameter("data", c.POINTER(foresim_grid_data), const=True),
    ]),
    "foresim_image_read": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("pixels", c.POINTER(c.c_uint8)),
        Parameter("capacity", c.c_size_t),
        Parameter("width", c.POINTER(c.c_uint32)),
        Parameter("height", c.POINTER(c.c_uint32)),
    ]),
    "foresim_image_read_labels": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("pixels", c.POINTER(c.c_uint8)),
        Parameter("capacity", c.c_size_t),
        Parameter("width", c.POINTER(c.c_uint32)),
        Parameter("height", c.POINTER(c.c_uint32)),
    ]),
    "foresim_image_write_png": Prototype("formats", c.c_int32, [
        Parameter("path", c.c_char_p, const=True),
        Parameter("rgb", c.POINTER(c.c_uint8), const=True),
        Parameter("length", c.c_size_t),
        Parameter("width", c.c_uint32),
        Parameter("height", c.c_uint32),
    ]),
}
