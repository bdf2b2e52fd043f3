"""The library as a guest: in a host's floating-point mode, its locale and its memory limit."""

import json
import re
import struct

import pytest
import xxhash
from commands import output_of
from paths import BUILD, ROOT
from safetensors import safe_open

SPECIMENS = ROOT / "tests/abi/v1/files"

LOAD = """
import ctypes, sys
def mode(tiny=5e-324, small=1e-30):
    return (tiny * 2).hex(), 1 + small, 1 - small, -1 - small
before = mode()
for path in sys.argv[1:]:
    ctypes.CDLL(path)
print(mode() == before)
"""


def test_loading_leaves_the_floating_point_mode_alone(python, tmp_path):
    assert python("-c", LOAD, *BUILD.glob("lib/**/libforesim*.so")) == "True\n"
    rude = "#include <fenv.h>\n__attribute__((constructor)) void f(void) {fesetround(FE_UPWARD);}"
    output_of("cc", "-xc", "-", "-shared", "-fPIC", "-lm", "-o", tmp_path / "rude.so", input=rude)
    assert python("-c", LOAD, tmp_path / "rude.so") == "False\n"


USE = """
import locale, pathlib, sys
import foresim
locale.setlocale(locale.LC_NUMERIC, sys.argv[1])
print(locale.localeconv()["decimal_point"] == ".")
foresim.Map([[0, 100]], resolution=0.05, origin=(-1.5, 1e-7, 0.25)).write("site.yaml")
site = foresim.Map.read("site.yaml")
print(pathlib.Path("site.yaml").read_text(), site.resolution, site.origin)
pathlib.Path("log.csv").write_text("x,y\\n1.5,2.25\\n")
print(foresim.read_poses("log.csv"), foresim.Room.read(sys.argv[2] + "/room.json").contents)
foresim.Policy.load(sys.argv[2] + "/savn.safetensors").save("again")
print(pathlib.Path("again").read_bytes())
for mistake in (
    lambda: foresim.Planner.shortest().plan(site, radius=-0.5),
    lambda: foresim.Map([[0]], resolution=-0.5).write("bad.yaml"),
):
    try:
        mistake()
    except foresim.ArgumentError as error:
        print(error)
"""


@pytest.mark.parametrize("name", ["de_DE", "ps_AF"])  # The second's decimal mark has two bytes.
def test_a_comma_locale_changes_nothing(python, tmp_path, monkeypatch, name):
    output_of("localedef", "-i", name, "-f", "UTF-8", tmp_path / name)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    plain, local = (python("-c", USE, each, SPECIMENS).split("\n", 1) for each in ("C", name))
    assert (plain[0], local[0]) == ("True", "False")
    assert plain[1] == local[1]
    assert plain[1].count("is -0.5") == 2


CAPPED = """
import resource, sys
import foresim
from foresim import *
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + (32 << 20),) * 2)
for call in sys.argv[1:]:
    try:
        print("accepted", eval(call))
    except Exception as error:
        print(type(error).__name__, error)
"""

REFUSALS = {
    "Map.read('wide.map')": "claims 70000x60000 cells",
    "Map.read('hollow.map')": "16000",
    "Map.read('wide.yaml')": "claims 70000x60000 cells",
    "Map.read('hollow.yaml')": "16000",
    "Map.read('heavy.yaml')": "the limit is",
    "Room.read('heavy.json')": "the limit is 64 MiB",
    "read_poses('heavy.csv')": "the limit is 1024 MiB",
    "Policy.load('heavy.safetensors')": "the limit is 2 GiB",
    "Policy.load('boastful-foresim')": r"claims \d+ weights",
    "Planner.load('boastful-front-end')": r"claims \d+ weights",
    "Policy(5_000_000, 4)": "observation_size is 5000000, expected",
    "Policy(4, 4).agents(2_000_000)": "slots is 2000000, expected",
    "Trainer.imitation(Planner.vin(), 5000)": "width is 5000, expected",
    "Env.objectnav(generate_rooms(1), 70_000)": "slots is 70000, expected",
}


def write_boast(folder, name, **claims):
    """A file with a right checksum and no tensor, whose sizes are within the limits but huge."""
    with safe_open(SPECIMENS / f"{name}.safetensors", "np") as file:
        facts = file.metadata() | claims
    del facts["checksum"]
    total = sum(xxhash.xxh3_64_intdigest(f"{k}\0{v}\0".encode()) for k, v in facts.items())
    header = json.dumps({"__metadata__": facts | {"checksum": f"{total % 2**64:016x}"}}).encode()
    (folder / f"boastful-{name}").write_bytes(struct.pack("<Q", len(header)) + header)


def test_input_past_a_limit_is_refused_under_a_memory_cap(python, tmp_path):
    for name, (width, height) in {"wide": (70000, 60000), "hollow": (16000, 16000)}.items():
        (tmp_path / f"{name}.map").write_text(
            f"type octile\nheight {height}\nwidth {width}\nmap\n."
        )
        (tmp_path / f"{name}.pgm").write_text(f"P5 {width} {height} 255\n.")
        (tmp_path / f"{name}.yaml").write_text(
            f"{{image: {name}.pgm, resolution: 1, origin: [0, 0, 0], negate: 0,"
            " free_thresh: 0.2, occupied_thresh: 0.6}"
        )
    for extension in ("yaml", "json", "csv", "safetensors"):
        with (tmp_path / f"heavy.{extension}").open("wb") as sparse:
            sparse.truncate(3 << 30)
    write_boast(tmp_path, "foresim", observation_size="4000000", encoder_size="4096")
    write_boast(tmp_path, "front-end", image_channels="1024", front_end="512,63,1,2")
    lines = python("-c", CAPPED, *REFUSALS).splitlines()
    for (call, words), line in zip(REFUSALS.items(), lines, strict=True):
        assert re.match(f"(Format|Argument)Error .*{words}", line), (call, line)
