wanted = get_option('formats').require(not on_windows, error_message: 'it needs a POSIX system')
jansson = dependency('jansson', required: wanted, disabler: true)
stb = dependency('stb', include_type: 'system', required: wanted, disabler: true)
# It is compiled in from its headers, so pkg-config must not hear of it.
stb = declare_dependency(compile_args: ['-isystem', stb.get_variable('includedir')])
yaml = dependency('yaml-0.1', required: wanted, disabler: true)
jpeg = dependency('libjpeg', include_type: 'system', required: wanted, disabler: true)
png = dependency('libpng', include_type: 'system', required: wanted, disabler: true)

export_map = meson.current_source_dir() / 'exports.map'
libformats = library(
  'foresim-formats',
  files(
    'array.c',
    'asset_sizes.c',
    'csv.c',
    'episode_list.c',
    'floor.c',
    'grid_data.c',
    'image_file.c',
    'image_read.c',
    'image_write.c',
    'jpeg.c',
    'map.c',
    'map_contents.c',
    'map_read.c',
    'movingai_map.c',
    'netpbm.c',
    'notices.c',
    'png_check.c',
    'pose_log.c',
    'pose_log_columns.c',
    'pose_log_header.c',
    'pose_log_names.c',
    'pose_log_rows.c',
    'pose_log_runs.c',
    'pose_log_time.c',
    'procthor.c',
    'report.c',
    'room_file.c',
    'room_set.c',
    'ros_map.c',
    'ros_map_writer.c',
    'scenario.c',
    'temporary_file.c',
    'text.c',
    'trip_list.c',
  ),
  include_directories: private_include,
  dependencies: [foresim_dep, jansson, jpeg, png, stb, yaml, libm],
  link_args: link_args + cc.get_supported_link_arguments('-Wl,--version-script=' + export_map),
  link_depends: export_map,
  gnu_symbol_visibility: 'hidden',
  kwargs: install_as,
  build_rpath: own_folder, # So that it also finds the core when both are copied elsewhere.
  install_rpath: own_folder,
  install: true,
)
formats_dep = declare_dependency(link_with: libformats, dependencies: foresim_dep)
meson.override_dependency('foresim-formats', formats_dep)
