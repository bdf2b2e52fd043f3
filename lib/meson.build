private_include = include_directories('.')

# Both are compiled in from their headers, so neither is needed at run time.
cc.has_header_symbol('xxhash.h', 'XXH3_64bits', required: true)
cc.has_header('jsmn.h', required: true)

# What builds anywhere, and in double precision too for the gradient checks.
portable_sources = files(
  'base/context.c',
  'base/cpu.c',
  'base/heap.c',
  'base/object.c',
  'base/pool.c',
  'base/random.c',
  'base/status.c',
  'base/tensor.c',
  'costs/inputs.c',
  'costs/network.c',
  'costs/pose_log.c',
  'geometry/frame.c',
  'geometry/grid.c',
  'geometry/nearest.c',
  'geometry/region.c',
  'graph/dijkstra.c',
  'graph/iterate.c',
  'graph/plan.c',
  'imagine/imagination.c',
  'imagine/imaginer.c',
  'imagine/replay.c',
  'kernels/dispatch.c',
  'kernels/plain.c',
  'kernels/planes.c',
  'mapper/config.c',
  'mapper/landmarks.c',
  'mapper/mapper.c',
  'mapper/occupancy_grid.c',
  'mapper/places.c',
  'mapper/pose_field.c',
  'mapper/spatial_head.c',
  'nn/adam.c',
  'nn/attention.c',
  'nn/convnet.c',
  'nn/convnet_shape.c',
  'nn/convolution.c',
  'nn/dense.c',
  'nn/gaussian.c',
  'nn/learned_loss.c',
  'nn/lstm.c',
  'nn/parameters.c',
  'nn/softmax.c',
  'planner/cost_planner.c',
  'planner/front_end.c',
  'planner/plan.c',
  'planner/plan_backward.c',
  'planner/plan_inputs.c',
  'planner/plan_paths.c',
  'planner/plan_queries.c',
  'planner/plan_steering.c',
  'planner/planner.c',
  'planner/planner_file.c',
  'planner/terrain_handle.c',
  'planner/terrain_inputs.c',
  'planner/terrain_queries.c',
  'planner/vin_plan.c',
  'planner/vin_planner.c',
  'policy/adaptation.c',
  'policy/agents.c',
  'policy/image_config.c',
  'policy/inner_loop.c',
  'policy/kind.c',
  'policy/network.c',
  'policy/planning.c',
  'policy/policy.c',
  'policy/relation_graph.c',
  'policy/relation_graph_config.c',
  'policy/savn_state.c',
  'policy/step.c',
  'policy/step_checks.c',
  'policy/vision.c',
  'search/answer.c',
  'search/dijkstra.c',
  'search/flood.c',
  'search/flow_field.c',
  'search/labels.c',
  'search/queue.c',
  'search/repair.c',
  'search/route.c',
  'search/search.c',
  'search/steering.c',
  'search/ties.c',
  'search/trip.c',
  'sim/env/env.c',
  'sim/env/score.c',
  'sim/env/snapshot.c',
  'sim/env/tally.c',
  'sim/grid/expert.c',
  'sim/grid/grid_maps.c',
  'sim/grid/gridnav.c',
  'sim/grid/gridworld.c',
  'sim/grid/point_mass.c',
  'sim/objectnav/detector.c',
  'sim/objectnav/episodes.c',
  'sim/objectnav/objectnav.c',
  'sim/objectnav/render_slots.c',
  'sim/objectnav/sensors.c',
  'sim/render/draw_objects.c',
  'sim/render/draw_shell.c',
  'sim/render/render.c',
  'sim/rooms/classes.c',
  'sim/rooms/furnishing.c',
  'sim/rooms/house.c',
  'sim/rooms/house_plan.c',
  'sim/rooms/materials.c',
  'sim/rooms/room.c',
  'sim/rooms/room_generator.c',
  'sim/rooms/room_scenery.c',
  'sim/rooms/room_tables.c',
  'sim/rooms/scene.c',
  'sim/rooms/visibility.c',
  'store/archive.c',
  'store/archive_load.c',
  'store/checksum.c',
  'store/file.c',
  'store/header.c',
  'store/model_load.c',
  'store/model_save.c',
  'terrain/band.c',
  'terrain/clearance.c',
  'terrain/cost_field.c',
  'terrain/curve.c',
  'terrain/distance_transform.c',
  'terrain/lattice.c',
  'terrain/line.c',
  'terrain/move_graph.c',
  'terrain/path.c',
  'terrain/pentadiagonal.c',
  'terrain/scroll.c',
  'terrain/terrain.c',
  'train/planner/front_end.c',
  'train/planner/hazard_losses.c',
  'train/planner/imitation.c',
  'train/planner/inverse_rl.c',
  'train/planner/inverse_rl_loss.c',
  'train/planner/labels.c',
  'train/planner/vin_passes.c',
  'train/policy/actor_critic.c',
  'train/policy/backward.c',
  'train/policy/collect.c',
  'train/policy/compatibility.c',
  'train/policy/curriculum.c',
  'train/policy/evaluate.c',
  'train/policy/foresight.c',
  'train/policy/hindsight.c',
  'train/policy/loss.c',
  'train/policy/meta_gradient.c',
  'train/policy/presets.c',
  'train/policy/recipe.c',
  'train/policy/replay.c',
  'train/policy/rollout.c',
  'train/policy/teaching.c',
  'train/policy/world_seeds.c',
  'train/schedule.c',
  'train/trainer.c',
  'vin/level.c',
  'vin/symmetry.c',
  'vin/vin.c',
)
system = on_windows ? 'windows' : 'posix'
portable_sources += files(f'base/threads_@system@.c', f'store/disk_@system@.c')
portable_args = [
  '-DFS_VERSION="@0@"'.format(meson.project_version()),
  # These change no result. They let GCC vectorise loops that hold a comparison or a square root.
  '-fno-trapping-math',
  '-fno-math-errno',
]
if get_option('tests').enabled()
  portable_args += '-DFS_CHECK_INVARIANTS'
endif
portable_dependencies = [libm, threads]

subdir('kernels')

link_args = cc.get_supported_link_arguments(
  # Keeps BLIS's sgemm from replacing NumPy's or PyTorch's in the host's process.
  '-Wl,--exclude-libs,ALL',
  # No first call waits for the dynamic linker.
  '-Wl,-z,now',
)
export_map = meson.current_source_dir() / 'exports.map'
exports = {
  'link_args': link_args + cc.get_supported_link_arguments('-Wl,--version-script=' + export_map),
}
if on_windows
  names = []
  foreach word : import('fs').read('exports.map').split()
    names += word.startswith('foresim_') ? word.strip(';') : []
  endforeach
  exports = {
    'vs_module_defs': configure_file(input: 'exports.def.in', output: 'foresim.def',
                                     configuration: {'NAMES': '\n'.join(names)}),
  }
endif

libforesim = library(
  'foresim',
  portable_sources + blis_sources,
  c_args: portable_args + kernel_args,
  include_directories: [public_include, private_include],
  dependencies: [blis] + portable_dependencies, # A static link needs libm after BLIS.
  link_whole: vector_tiers,
  link_depends: export_map,
  gnu_symbol_visibility: 'hidden',
  kwargs: install_as + exports,
  install: true,
)
foresim_dep = declare_dependency(link_with: libforesim, include_directories: public_include)
meson.override_dependency('foresim', foresim_dep)

subdir('formats')
