check = dependency('check', include_type: 'system', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

test_include = [public_include, private_include, include_directories('support')]
# Check's macros pass floats to printf, and some end in a NULL that no format consumes.
test_args = cc.get_supported_arguments('-Wno-double-promotion', '-Wno-format-extra-args',
                                       '-Wno-gnu-zero-variadic-macro-arguments')
support = static_library(
  'support',
  files('support/models.c', 'support/plans.c', 'support/support.c'),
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

suites = {
  'adaptation': single,
  'base': single,
  'env': single,
  'env_gridnav': single,
  'env_houses': single,
  'env_point_mass': single,
  'env_sensors': single,
  'env_snapshots': single,
  'env_worlds': single,
  'formats': declare_dependency(link_with: support, dependencies: [formats_dep, libm]),
  'formats_maps': declare_dependency(link_with: support, dependencies: [formats_dep, libm]),
  'gradients': double,
  'gradients_adaptation': double,
  'gradients_costs': double,
  'gradients_images': double,
  'gradients_mapper': double,
  'gradients_planners': double,
  'grid': single,
  'grid_chart': single,
  'imagine': single,
  'kernels': single,
  'memory': single,
  'nn': single,
  'planner': single,
  'planner_fields': single,
  'planner_graph': single,
  'planner_routes': single,
  'policy': single,
  'policy_encoders': single,
  'policy_mapper': single,
  'policy_planning': single,
  'store': single,
  'train': single,
  'train_following': single,
  'train_ranks': single,
  'train_teaching': single,
  'train_watching': single,
}
foreach name, under_test : suites
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    c_args: test_args,
    include_directories: test_include,
    dependencies: [under_test, check],
  )
  test(name, program, timeout: 1200)
endforeach
