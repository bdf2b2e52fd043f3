"""Today's libraries against what each release exported. They need their debug information."""

import subprocess
from xml.etree import ElementTree

import pytest
from releases import LIBRARIES, RELEASES, describe, dump_of


def without_growth(baseline, present):
    """A struct carries its size, and so may grow at its end. abidiff's own rule allows more."""
    old, new = map(ElementTree.fromstring, (baseline, present))
    sizes = {
        s.get("name"): s.get("size-in-bits") for s in old.iterfind(".//class-decl[data-member]")
    }
    for struct in new.iterfind(".//class-decl[data-member]"):
        size = int(sizes.get(struct.get("name"), 0))
        if 0 < size < int(struct.get("size-in-bits")):
            struct.set("size-in-bits", str(size))
            struct[:] = [
                field for field in struct if int(field.get("layout-offset-in-bits")) < size
            ]
    return ElementTree.tostring(new, "unicode")


def differences(baseline, present, folder):
    (folder / "old.abi").write_text(baseline)
    (folder / "new.abi").write_text(without_growth(baseline, present))
    command = ["abidiff", "--no-added-syms", "old.abi", "new.abi"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr if done.returncode else ""


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("library", LIBRARIES)
def test_the_abi_has_only_grown(library, release, tmp_path):
    baseline = dump_of(release, library).read_text()
    assert differences(baseline, describe(library), tmp_path) == ""


@pytest.mark.parametrize(
    ("today", "once"),
    [
        ("foresim_plan_smooth", "foresim_plan_since_removed"),
        ('name="double" size-in-bits="64"', 'name="float" size-in-bits="32"'),
        ('layout-offset-in-bits="320"', 'layout-offset-in-bits="352"'),
        ('soname="libforesim.so.1"', 'soname="libforesim.so.0"'),
    ],
)
def test_a_break_would_be_seen(today, once, tmp_path):
    present = describe(LIBRARIES[0])
    assert today in present
    assert differences(present.replace(today, once), present, tmp_path)


def test_a_struct_may_grow(tmp_path):
    present = describe(LIBRARIES[0])
    once = ElementTree.fromstring(present)
    for struct in once.iterfind(".//class-decl[@name='foresim_plan_config']"):
        struct.set("size-in-bits", struct[-1].get("layout-offset-in-bits"))
        del struct[-1]
    baseline = ElementTree.tostring(once, "unicode")
    assert "graded_weight" not in baseline
    assert differences(baseline, present, tmp_path) == ""
