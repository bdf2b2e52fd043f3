"""Each folder of lib/ includes only what lies beneath it."""

import re

import pytest
from paths import ROOT

MAY_INCLUDE = {
    "base": [],
    "kernels": ["base"],
    "store": ["base"],
    "grid": ["base", "kernels"],
    "env": ["grid"],
    "nn": ["base", "kernels"],
    "planner": ["nn", "grid", "store"],
    "imagine": ["nn", "store"],
    "policy": ["planner", "imagine"],
    "train": ["policy", "env"],
    "formats": [],
}
ONLY_IN = {
    "blis.h": "kernels",
    "xxhash.h": "store",
    "jsmn.h": "store",
    "jansson.h": "formats",
    "yaml.h": "formats",
    "png.h": "formats",
}


def reach(folder):
    return {folder}.union(*map(reach, MAY_INCLUDE[folder]))


@pytest.mark.parametrize("folder", sorted(p.name for p in (ROOT / "lib").iterdir() if p.is_dir()))
def test_includes_point_downwards(folder):
    sources = sorted((ROOT / "lib" / folder).glob("*.[ch]"))
    assert sources
    for source in sources:
        for quote, name in re.findall(
            r'^#include (["<])(.*)[">]', source.read_text(), re.MULTILINE
        ):
            assert ONLY_IN.get(name, folder) == folder, source
            assert quote == "<" or name.split("/")[0] in reach(folder), (source, name)
