specimen_args = '-DSPECIMEN_FOLDER="@0@"'.format(meson.current_source_dir() / 'abi/v1/files')
specimens = files('support/specimens.c', 'support/specimens_1_1.c')
fuzz_sources = files('fuzz/core.c', 'fuzz/formats.c', 'fuzz/main.c', 'fuzz/mapper.c',
                     'fuzz/poses.c') + specimens
if get_option('fuzzer')
  executable(
    'fuzz',
    fuzz_sources,
    c_args: specimen_args,
    include_directories: 'support',
    link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=fs_checksum_verify'],
    dependencies: [formats_dep, libm],
  )
  subdir_done()
endif

if on_wasm and get_option('tests').enabled()
  check = declare_dependency(link_with: static_library('check', 'support/check_runner.c'))
else
  check = dependency('check', static: on_windows, include_type: 'system', required: get_option('tests'))
endif
if not check.found()
  subdir_done()
endif

test_include = [public_include, private_include, include_directories('support')]
# Check's macros pass floats to printf, and some end in a NULL that no format consumes.
test_args = cc.get_supported_arguments('-Wno-double-promotion', '-Wno-format-extra-args',
                                       '-Wno-gnu-zero-variadic-macro-arguments')
test_args += specimen_args
if on_windows
  test_args += '-Wno-format' # Check declares Microsoft's old formats, though it takes C99's.
elif on_wasm
  test_args += '-Wno-shorten-64-to-32' # The sizes of the tests' own tensors fit in any size_t.
endif
support = static_library(
  'support',
  files('support/depot.c', 'support/models.c', 'support/plans.c', 'support/support.c'),
  specimens,
  c_args: test_args,
  include_directories: test_include,
  dependencies: check,
)

# The suites reach inside, so they link the library's objects and not its exports.
internals = static_library(
  'foresim-internals',
  objects: libforesim.extract_all_objects(recursive: false),
)
single = declare_dependency(
  link_with: [support, internals] + vector_tiers,
  dependencies: portable_dependencies + [blis],
)

double = declare_dependency(
  compile_args: '-DFS_DOUBLE',
  link_with: [
    support,
    static_library(
      'foresim-double',
      portable_sources,
      c_args: portable_args + ['-DFS_DOUBLE'],
      include_directories: test_include,
      dependencies: portable_dependencies,
    ),
  ],
  dependencies: portable_dependencies,
)

formats = declare_dependency(link_with: support, dependencies: [formats_dep, libm])

# 'folder/name' is built from folder/test_name.c. The folders mirror those of lib/.
suites = {
  'base/base': single,
  'costs/gradients_costs': double,
  'costs/tracks': single,
  'graph/graph': single,
  'imagine/imagine': single,
  'kernels/kernels': single,
  'mapper/blocks': single,
  'mapper/continuous/floor_plans': single,
  'mapper/continuous/map_files': single,
  'mapper/continuous/mapper_arguments': single,
  'mapper/continuous/mapper_senses': single,
  'mapper/continuous/predictor': single,
  'mapper/continuous/searches': single,
  'mapper/discrete/adviser': single,
  'mapper/discrete/migration': single,
  'mapper/discrete/pose_field': single,
  'mapper/gradients_head': double,
  'mapper/occupancy_grid': single,
  'nn/gradients': double,
  'nn/gradients_images': double,
  'nn/nn': single,
  'planner/combinations_planners': single,
  'planner/sites': single,
  'policy/adaptation': single,
  'policy/combinations_policies': single,
  'policy/encoders': single,
  'policy/gradients_adaptation': double,
  'policy/overflow': single,
  'policy/policy': single,
  'policy/scaling': single,
  'policy/vin_policy': single,
  'policy/weights': single,
  'poses/driving': single,
  'poses/pose_plan': single,
  'promises/memory': single,
  'promises/not_finite': single,
  'routing/one_call': single,
  'search/flow_fields': single,
  'search/restless': single,
  'search/routes': single,
  'search/steering': single,
  'sim/env/snapshots': single,
  'sim/grid/expert': single,
  'sim/grid/gridnav': single,
  'sim/grid/point_mass': single,
  'sim/objectnav/objectnav': single,
  'sim/objectnav/sensors': single,
  'sim/robot/errands': single,
  'sim/robot/robot': single,
  'sim/robot/robot_senses': single,
  'sim/rooms/houses': single,
  'sim/worlds': single,
  'store/store': single,
  'terrain/clearance': single,
  'terrain/curves': single,
  'terrain/terrain': single,
  'train/mapper/hindsight': single,
  'train/mapper/practice': single,
  'train/planner/demos': single,
  'train/planner/front_end': single,
  'train/planner/inverse_rl': single,
  'train/planner/study': single,
  'train/policy/gradients_ppo': double,
  'train/policy/ppo': single,
  'train/policy/ranks': single,
  'train/policy/recipes': single,
  'train/policy/teaching': single,
  'train/trainers': single,
  'vin/gradients_vin': double,
  'vin/vin': single,
}
if not on_wasm
  suites += {'promises/pool': single, 'promises/threads': single}
endif
if formats.found()
  suites += {'formats/formats': formats, 'formats/formats_maps': formats}
  suites += {'formats/pose_log': formats}
endif

# These stand in front of glibc's malloc and the kernel, as sanitizers and emulators do themselves.
native_suites = {}
if (not meson.is_cross_build() and get_option('b_sanitize') == 'none' and
    cc.has_header_symbol('features.h', '__GLIBC__'))
  watched = declare_dependency(sources: files('support/watched_heap.c'))
  sealed = declare_dependency(sources: files('promises/sealed_process.c'),
                              link_args: '-Wl,--wrap=pthread_mutex_lock')
  native_suites += {'promises/real_time': [single, watched, sealed]}
  if formats.found()
    native_suites += {'formats/formats_memory': [formats, watched, jansson]}
  endif
endif

# Most of their time goes to training, in code that the other suites also run.
long_suites = ['adaptation', 'adviser', 'combinations_policies', 'gridnav', 'inverse_rl', 'practice',
               'ranks', 'study', 'vin_policy']

fs = import('fs')
foreach suite, under_test : suites + native_suites
  name = fs.name(suite)
  program = executable(
    'test_' + name,
    fs.parent(suite) / f'test_@name@.c',
    c_args: test_args,
    include_directories: test_include,
    dependencies: [under_test, check],
  )
  groups = [suite in native_suites ? 'native' : 'portable']
  groups += name in long_suites or name.startswith('gradients') ? ['long'] : []
  test(name, program, suite: groups, timeout: 1200)
endforeach

# One program for each release, by the folder of its header.
foreach folder, minor : {'v1': 0, 'v1.1': 1}
  released = executable(
    f'test_released_1_@minor@',
    files('support/support.c', 'promises/test_released.c'),
    minor == 0 ? specimens[0] : specimens,
    c_args: test_args + [f'-DMINOR_VERSION=@minor@'],
    include_directories: [f'abi/@folder@/include', 'support'],
    link_with: libforesim,
    dependencies: [check, libm],
  )
  test(f'released_1_@minor@', released, suite: 'portable', timeout: 1200)
endforeach
