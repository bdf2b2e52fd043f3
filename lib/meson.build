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
  'env/classes.c',
  'env/detector.c',
  'env/draw_objects.c',
  'env/draw_shell.c',
  'env/env.c',
  'env/episodes.c',
  'env/furnishing.c',
  'env/grid_maps.c',
  'env/gridnav.c',
  'env/gridworld.c',
  'env/house.c',
  'env/house_plan.c',
  'env/looks.c',
  'env/objectnav.c',
  'env/point_mass.c',
  'env/render.c',
  'env/room.c',
  'env/room_generator.c',
  'env/room_scenery.c',
  'env/room_tables.c',
  'env/scene.c',
  'env/score.c',
  'env/sensors.c',
  'env/sight.c',
  'env/snapshot.c',
  'grid/chart.c',
  'grid/clearance.c',
  'grid/field.c',
  'grid/flood.c',
  'grid/grid.c',
  'grid/line.c',
  'grid/pose_field.c',
  'grid/queue.c',
  'grid/region.c',
  'grid/repair.c',
  'grid/solver.c',
  'grid/survey.c',
  'grid/terrain.c',
  'grid/trace.c',
  'imagine/imagination.c',
  'imagine/imaginer.c',
  'imagine/replay.c',
  'imagine/spatial_head.c',
  'kernels/dispatch.c',
  'kernels/plain.c',
  'kernels/planes.c',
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
  'planner/cost_gradient.c',
  'planner/cost_inputs.c',
  'planner/cost_network.c',
  'planner/cost_plan.c',
  'planner/cost_planner.c',
  'planner/cost_solve.c',
  'planner/front_end.c',
  'planner/graph_iterate.c',
  'planner/graph_plan.c',
  'planner/graph_settle.c',
  'planner/plan.c',
  'planner/plan_image.c',
  'planner/plan_inputs.c',
  'planner/plan_lines.c',
  'planner/plan_queries.c',
  'planner/plan_steering.c',
  'planner/planner.c',
  'planner/vin.c',
  'planner/vin_level.c',
  'planner/vin_plan.c',
  'planner/vin_planner.c',
  'planner/vin_symmetry.c',
  'policy/adaptation.c',
  'policy/agents.c',
  'policy/diary.c',
  'policy/graph.c',
  'policy/graph_config.c',
  'policy/image_config.c',
  'policy/landmarks.c',
  'policy/mapper.c',
  'policy/mapper_config.c',
  'policy/network.c',
  'policy/places.c',
  'policy/planning.c',
  'policy/policy.c',
  'policy/step.c',
  'policy/vision.c',
  'policy/window.c',
  'store/archive.c',
  'store/checksum.c',
  'store/file.c',
  'store/header.c',
  'store/model_load.c',
  'store/model_save.c',
  'train/actor_critic.c',
  'train/backward.c',
  'train/fit.c',
  'train/following.c',
  'train/foresight.c',
  'train/hazard_losses.c',
  'train/hindsight.c',
  'train/imitation.c',
  'train/labels.c',
  'train/lesson.c',
  'train/meta_gradient.c',
  'train/objective.c',
  'train/play.c',
  'train/recall.c',
  'train/tape.c',
  'train/teaching.c',
  'train/trainer.c',
  'train/vin_passes.c',
  'train/watching.c',
)
system = on_windows ? 'windows' : 'posix'
portable_sources += files(f'base/threads_@system@.c', f'store/disk_@system@.c')
portable_args = [
  '-DFS_VERSION="@0@"'.format(meson.project_version()),
  # These change no result. They let GCC vectorise loops that hold a comparison or a square root.
  '-fno-trapping-math',
  '-fno-math-errno',
]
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
