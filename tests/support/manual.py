"""The Python code in the README and the manual."""

import re

from paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(page):
    """A page's blocks in order, which may build on one another."""
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))


def scripts(with_peers):
    """One script for each page, but for those that drive in IR-SIM, which have their own tests."""
    found = {}
    for page in PAGES:
        code = script_of(page)
        needs_peers = bool(re.search(r"torch|stable_baselines3|h5py", code))
        if code and "irsim" not in code and needs_peers == with_peers:
            found[page.name] = code
    return found
