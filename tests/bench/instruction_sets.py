"""Which instruction set each side uses, holding the peers to AVX2, and the core's peak."""

import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import torch

import foresim

AVX2_SETTINGS = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL",  # For both sides' memcpy.
}
RESTARTED = "FORESIM_BENCH_RESTARTED"
COMPILER_FLAGS = {"avx2": ["-mavx2", "-mfma"], "avx512": ["-mavx512f", "-mfma"]}

in_use: dict[str, str] = {}  # For "ours", and for each peer that runs networks.


def _compile(source: str, output: Path, *flags: str) -> None:
    subprocess.run(
        ["cc", "-O2", Path(__file__).with_name(source), *flags, "-o", output], check=True
    )


def _hold_peers_to_avx2() -> None:
    """Start this program again, since libraries choose their kernels as they load."""
    if os.environ.pop(RESTARTED, None):
        del os.environ["LD_PRELOAD"]  # A compiler would replace the handler, and crash.
    elif foresim.configure(1) == "avx512":
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder) / "hide_avx512.so"
            _compile("hide_avx512.c", library, "-shared", "-fPIC")
            kept_open = os.open(library, os.O_RDONLY)
        os.set_inheritable(kept_open, True)
        settings = {RESTARTED: "1", "LD_PRELOAD": f"/proc/self/fd/{kept_open}", **AVX2_SETTINGS}
        os.execve(sys.executable, sys.orig_argv, os.environ | settings)


def choose(cpu: str, products: str) -> None:
    """Configure the library for one thread, and fill `in_use`."""
    if cpu == "avx2":
        _hold_peers_to_avx2()
    in_use["ONNX Runtime"] = foresim.configure(1)  # Like us, it takes the best that CPUID shows.
    in_use["PyTorch"] = torch.backends.cpu.get_cpu_capability().lower()
    in_use["ours"] = foresim.configure(1, cpu, products)


@functools.cache
def peak(cpu: str) -> float:
    """Multiply-adds a second with this instruction set, at the best of several tries."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "peak"
        _compile("peak.c", program, "-ffp-contract=fast", *COMPILER_FLAGS.get(cpu, []))
        return max(float(subprocess.check_output([program])) for _ in range(20))
