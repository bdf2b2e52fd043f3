project(
  'foresim',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 0.63',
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
on_windows = host_machine.system() == 'windows'
on_macos = host_machine.system() == 'darwin'
on_wasm = host_machine.cpu_family() == 'wasm32'
threads = on_windows or on_wasm ? [] : dependency('threads')
if on_macos
  # There _POSIX_C_SOURCE alone hides the count of cores.
  add_project_arguments('-D_DARWIN_C_SOURCE', language: 'c')
endif
if on_wasm
  # With 32-bit pointers, a uint32_t plus a negative ptrdiff_t is unsigned. It wraps to the same sum.
  add_project_arguments('-Wno-sign-conversion', language: 'c')
endif
own_folder = on_macos ? '@loader_path' : '$ORIGIN' # In a search path for libraries.
if on_windows
  add_project_arguments('-Wno-float-conversion', language: 'c') # MinGW's isfinite raises it.
  add_project_link_arguments('-static', language: 'c') # So that no DLL of MinGW's is needed.
endif

# A wheel can hold no symbolic link, so there the libraries have no version in their names.
for_python = get_option('python')
if for_python
  python = import('python').find_installation(pure: false)
  install_as = {'install_dir': python.get_install_dir() / 'foresim'}
elif on_windows or get_option('plugin')
  install_as = {} # Plain libforesim.dll or libforesim.so, by which C# and LuaJIT look for it.
else
  install_as = {'version': meson.project_version()}
endif

subdir('lib')
if get_option('godot') != ''
  subdir('bindings/godot')
endif
if for_python
  install_subdir('bindings/python/foresim', install_dir: python.get_install_dir(),
                 exclude_directories: ['__pycache__', 'gym/__pycache__', 'ros2/__pycache__',
                                       'sb3/__pycache__', 'thor/__pycache__', 'torch/__pycache__'])
  subdir('examples/driver')
else
  install_subdir('include/foresim', install_dir: get_option('includedir'))
  pkgconfig = import('pkgconfig')
  pkgconfig.generate(libforesim, description: 'Learned navigation: trainable planners and agents')
  pkgconfig.generate(libformats, requires: 'foresim', description: 'File formats for libforesim')
  for_cmake = get_option('libdir') / 'cmake/foresim'
  install_data('lib/foresim-config.cmake', install_dir: for_cmake)
  configure_file(
    input: 'lib/foresim-config-version.cmake.in',
    output: '@BASENAME@',
    configuration: {'VERSION': meson.project_version(), 'MAJOR': meson.project_version().split('.')[0]},
    install_dir: for_cmake,
  )
  if not meson.is_subproject()
    subdir('examples')
    subdir('tests')
  endif
endif
