"""Outside projects under CMake and Meson. tests/abi has those under pkg-config."""

import re
import subprocess

import pytest
from commands import output_of
from paths import ROOT

MANUAL = (ROOT / "docs/embedding.md").read_text()


@pytest.fixture
def project(tmp_path):
    """The README's program, with the manual's build files."""
    for name, language, page in [
        ("host.c", "c", (ROOT / "README.md").read_text()),
        ("CMakeLists.txt", "cmake", MANUAL),
        ("meson.build", "meson", MANUAL),
    ]:
        [code] = re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)
        (tmp_path / name).write_text(code)
    return tmp_path


def test_cmake_finds_an_installed_copy(project, installed):
    with (project / "CMakeLists.txt").open("a") as more:
        more.write(
            "add_executable(reader reader.c)\ntarget_link_libraries(reader foresim::formats)"
        )
    (project / "reader.c").write_text(
        "#include <foresim/formats.h>\nint main(void) { return !foresim_room_kind_name(0); }"
    )
    output_of("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={installed}", cwd=project)
    output_of("ninja", "-C", project / "out")
    assert output_of(project / "out/host").splitlines()[-1] == "6 1"
    output_of(project / "out/reader")


def test_cmake_refuses_a_copy_that_is_too_old(project, installed):
    lists = project / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("foresim 1", "foresim 1.999"))
    command = ["cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={installed}"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert "compatible" in done.stderr


def test_meson_builds_it_as_a_subproject(project):
    (project / "subprojects").mkdir()
    (project / "subprojects/foresim").symlink_to(ROOT)
    output_of("meson", "setup", "out", "--force-fallback-for=foresim", cwd=project)
    output_of("ninja", "-C", project / "out", "host")
    assert output_of(project / "out/host").splitlines()[-1] == "6 1"
    assert not (project / "out/subprojects/foresim/examples").exists()
