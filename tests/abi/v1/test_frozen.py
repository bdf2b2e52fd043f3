"""Today's libraries against what version 1.0 exported. They need their debug information."""

import subprocess
from pathlib import Path

import pytest
from commands import output_of
from paths import BUILD, ROOT

HERE = Path(__file__).parent
LIBRARIES = ["libforesim.so", "formats/libforesim-formats.so"]


def describe(library):
    """As the baselines were written."""
    public = ["--headers-dir", ROOT / "include/foresim", "--drop-private-types"]
    lean = ["--drop-undefined-syms", "--no-architecture", "--no-comp-dir-path", "--no-corpus-path"]
    lean += ["--exported-interfaces-only", "--no-elf-needed", "--short-locs", "--no-show-locs"]
    return output_of("abidw", *public, *lean, BUILD / "lib" / library)


def differences(baseline, present, folder):
    (folder / "old.abi").write_text(baseline)
    (folder / "new.abi").write_text(present)
    command = ["abidiff", "--no-added-syms", "--suppressions", HERE / "allowed.abignore"]
    done = subprocess.run(
        [*command, "old.abi", "new.abi"], cwd=folder, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr if done.returncode else ""


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_abi_has_only_grown(library, tmp_path):
    baseline = (HERE / Path(library).name).with_suffix(".abi").read_text()
    assert differences(baseline, describe(library), tmp_path) == ""


@pytest.mark.parametrize(
    ("today", "once"),
    [
        ("foresim_plan_smooth", "foresim_plan_since_removed"),
        ("name='double' size-in-bits='64'", "name='float' size-in-bits='32'"),
        ("layout-offset-in-bits='320'", "layout-offset-in-bits='352'"),
        ("soname='libforesim.so.1'", "soname='libforesim.so.0'"),
    ],
)
def test_a_break_would_be_seen(today, once, tmp_path):
    present = describe(LIBRARIES[0])
    assert differences(present.replace(today, once), present, tmp_path)
