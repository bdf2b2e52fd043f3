"""The library on each of Debian's builds of BLIS, unpacked and not installed."""

import os
import re

import pytest
from commands import output_of
from paths import ROOT

BUILDS = ["openmp", "pthread", "serial"]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blis")
    output_of("apt-get", "download", *(f"libblis-{build}-dev" for build in BUILDS), cwd=folder)
    for package in folder.glob("*.deb"):
        output_of("dpkg", "--extract", package, folder)
    return folder


def as_if_installed(unpacked, builds, folder):
    """Compiler settings under which the first of `builds` is the default, and no other exists."""
    (folder / "blis-serial").mkdir(parents=True)
    for name in "blis.h", "libblis.a":
        files = {build: next(unpacked.rglob(f"blis-{build}/{name}")) for build in builds}
        (folder / name).symlink_to(files[builds[0]])
        if "serial" in builds:
            (folder / "blis-serial" / name).symlink_to(files["serial"])
        else:
            (folder / "blis-serial" / name).write_text("#error This hides the system's copy.\n")
    # Unlike -L, -B also comes first in the folders that Meson searches.
    return {"CC": f"gcc -B{folder}", "C_INCLUDE_PATH": str(folder)}


@pytest.mark.parametrize(
    ("builds", "linked"),
    [(["openmp"], "openmp"), (["pthread"], "pthread"), (["openmp", "serial"], "serial")],
)
def test_it_builds_and_multiplies_rightly(unpacked, tmp_path, builds, linked):
    env = os.environ | as_if_installed(unpacked, builds, tmp_path / "system")
    out = tmp_path / "out"
    options = ["-Dblis=enabled", "-Dtests=enabled", "-Dformats=disabled", "-Dwerror=true"]
    output_of("meson", "setup", out, ROOT, "--buildtype=plain", *options, env=env)
    targets = ["foresim:shared_library", "test_kernels"]
    output_of("meson", "compile", "-C", out, *targets, env=env)

    library = out / "lib/libforesim.so"
    needed = set(re.findall(r"NEEDED +(\w+)", output_of("objdump", "-p", library)))
    assert needed - {"libc", "libm", "ld"} == ({"libgomp"} if linked == "openmp" else set())
    assert ("bli_l3_thread_entry" in output_of("nm", library)) == (linked != "serial")
    assert "BLIS: tested" in output_of(out / "tests/test_kernels")
