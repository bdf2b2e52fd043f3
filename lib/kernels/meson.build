# The vector sources compile once for each instruction set; the rest of the library assumes none.
kernel_args = []
tier_flags = {}
if host_machine.cpu_family() == 'x86_64'
  kernel_args += '-DFS_HAVE_X86_TIERS'
  tier_flags = {'SSE2': [], 'AVX2': ['-mavx2', '-mfma'], 'AVX512': ['-mavx512f', '-mfma']}
  # These versions name the 512-bit registers apart, and as `zig cc` do not take them as implied.
  if cc.get_id() == 'clang' and cc.version().version_compare('>=18') and cc.version().version_compare('<21')
    tier_flags += {'AVX512': tier_flags['AVX512'] + '-mevex512'}
  endif
elif host_machine.cpu_family() == 'aarch64'
  kernel_args += '-DFS_HAVE_NEON_TIER'
  tier_flags = {'NEON': []}
elif on_wasm
  # An engine refuses a whole module for one instruction that it lacks, so all of it may use them.
  kernel_args += ['-DFS_HAVE_WASM_TIER', '-msimd128']
  tier_flags = {'WASM': ['-msimd128']}
endif

# GCC cannot align the stack for wide vectors on Windows, yet stores them as if it had (bug 54412).
if on_windows and cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
  foreach tier : ['AVX2', 'AVX512']
    tier_flags += {tier: tier_flags[tier] + '-Wa,-muse-unaligned-vector-move'}
  endforeach
endif

vector_sources = files(
  'vector_image.c',
  'vector_pointwise.c',
  'vector_product.c',
  'vector_stencil.c',
  'vector_table.c',
)
vector_args = ['-ffp-contract=fast', '-fno-trapping-math']
if get_option('fuzzer')
  # Their branches would guide a fuzzer nowhere, and take minutes to instrument. Sanitizers stay on.
  vector_args += '-fno-sanitize=fuzzer-no-link'
endif
vector_tiers = []
foreach tier, flags : tier_flags
  vector_tiers += static_library(
    'foresim-' + tier.to_lower(),
    vector_sources,
    c_args: flags + vector_args + ['-DFS_TIER_' + tier],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'hidden',
  )
endforeach

# An archive is preferred: BLIS 0.9 and 2.0 share a soname but not their struct sizes, and Debian
# can swap the shared one at run time. Debian ships no blis.pc, and its default build needs OpenMP.
# Its serial build may lie beside that one, and then spares hosts the OpenMP runtime.
blis_option = get_option('blis')
blis = dependency('', required: false)
blis_build = 'none'
if not blis_option.disabled()
  archive = cc.find_library('blis', static: true, required: false)
  candidates = [
    ['pkg-config', 'blis.h', [dependency('blis', static: true, include_type: 'system', required: false)]],
    ['archive', 'blis.h', [archive]],
    ['serial archive', 'blis-serial/blis.h', [declare_dependency(link_args: '-l:blis-serial/libblis.a')]],
    ['archive with OpenMP', 'blis.h', [archive, dependency('openmp', required: false)]],
    ['shared', 'blis.h', [cc.find_library('blis', static: false, required: false)]],
  ]
  probe = '''
    #define _POSIX_C_SOURCE 200809L
    #include <@0@>
    int main(void) { bli_sgemm_ex(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0); }
  '''
  foreach candidate : candidates
    name = candidate[0]
    header = candidate[1]
    parts = candidate[2]
    if parts[0].found() and cc.links(probe.format(header), name: f'BLIS (@name@)',
                                     dependencies: parts + portable_dependencies)
      blis = declare_dependency(dependencies: parts, compile_args: f'-DFS_BLIS_HEADER=<@header@>')
      blis_build = name
      break
    endif
  endforeach
endif
blis_option.require(blis.found(), error_message: 'no BLIS links; on Debian, install libblis-serial-dev')

blis_sources = []
if blis.found()
  kernel_args += '-DFS_HAVE_BLIS'
  blis_sources = files('blis_product.c')
endif
summary({'BLIS': blis_build, 'vector tiers': ' '.join(tier_flags.keys())})
