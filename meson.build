project(
  'foresim',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  # Only the vector tiers fuse multiply and add, so that worlds are the same on every CPU.
  '-ffp-contract=off',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wno-enum-float-conversion', # A rule of C++; in C an enumerator is an int.
    '-Wdouble-promotion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
  ),
  language: 'c',
)

public_include = include_directories('include')
libm = cc.find_library('m', required: false)
threads = dependency('threads')
pkgconfig = import('pkgconfig')

install_subdir('include/foresim', install_dir: get_option('includedir'))
subdir('lib')
subdir('examples')
subdir('tests')
