jansson = dependency('jansson', required: get_option('formats'), disabler: true)
stb = dependency('stb', include_type: 'system', required: get_option('formats'), disabler: true)

libformats = library(
  'foresim-formats',
  files(
    'csv.c',
    'episode_list.c',
    'grid_data.c',
    'image.c',
    'report.c',
    'room_file.c',
    'room_set.c',
    'text.c',
  ),
  include_directories: private_include,
  dependencies: [foresim_dep, jansson, stb, libm],
  link_args: export_args,
  link_depends: export_map,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install_rpath: '$ORIGIN',
  install: true,
)
formats_dep = declare_dependency(link_with: libformats, dependencies: foresim_dep)
meson.override_dependency('foresim-formats', formats_dep)
pkgconfig.generate(libformats, requires: 'foresim', description: 'File formats for libforesim')
