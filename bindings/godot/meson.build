assert(get_option('default_library') != 'shared', 'The Godot add-on needs the static library.')

# The header is Godot's, and comes from the user's own copy.
interface = custom_target(
  output: 'gdextension_interface.h',
  command: [find_program(get_option('godot'), native: true), '--headless', '--quiet',
            '--path', meson.current_build_dir(), '--dump-gdextension-interface'],
)

add_on = {'install_dir': 'addons/foresim', 'install_tag': 'godot'}
shared_library(
  'foresim-godot',
  files(
    'agents.c',
    'call.c',
    'engine.c',
    'errors.c',
    'extension.c',
    'flow_field.c',
    'grid.c',
    'learner.c',
    'level.c',
    'register.c',
    'untyped_call.c',
  ),
  interface,
  c_args: ['-isystem', meson.current_build_dir()],
  include_directories: public_include,
  dependencies: libm,
  link_with: get_option('default_library') == 'both' ? libforesim.get_static_lib() : libforesim,
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  gnu_symbol_visibility: 'hidden',
  install: true,
  kwargs: add_on,
)
install_data('foresim.gdextension', '../../COPYING', kwargs: add_on)
