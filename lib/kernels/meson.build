# The vector sources compile once for each instruction set; the rest of the library assumes none.
kernel_args = []
tier_flags = {}
if host_machine.cpu_family() == 'x86_64'
  kernel_args += '-DFS_HAVE_X86_TIERS'
  tier_flags = {'SSE2': [], 'AVX2': ['-mavx2', '-mfma'], 'AVX512': ['-mavx512f', '-mfma']}
elif host_machine.cpu_family() == 'aarch64'
  kernel_args += '-DFS_HAVE_NEON_TIER'
  tier_flags = {'NEON': []}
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
vector_tiers = []
foreach tier, flags : tier_flags
  vector_tiers += static_library(
    'foresim-' + tier.to_lower(),
    vector_sources,
    c_args: flags + ['-DFS_TIER_' + tier, '-ffp-contract=fast', '-fno-trapping-math'],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'hidden',
  )
endforeach

# The archive is preferred: BLIS 0.9 and 2.0 share a soname but not their struct sizes, and Debian
# can swap the shared one at run time. Debian also ships no blis.pc.
blis_option = get_option('blis')
blis = dependency('', required: false)
if not blis_option.disabled()
  blis = dependency('blis', static: true, include_type: 'system', required: false)
  if not blis.found()
    blis = cc.find_library('blis', has_headers: 'blis.h', static: true, required: false)
  endif
  if not blis.found()
    blis = cc.find_library('blis', has_headers: 'blis.h', required: blis_option)
  endif
endif

blis_sources = []
if blis.found()
  kernel_args += '-DFS_HAVE_BLIS'
  blis_sources = files('blis_product.c')
endif
summary({'BLIS': blis.found(), 'vector tiers': ' '.join(tier_flags.keys())}, bool_yn: true)
