"""The Python code in the README and the manual."""

import re

from paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def scripts(with_peers):
    """One script for each page: its blocks in order, which may build on one another."""
    found = {}
    for page in PAGES:
        code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
        if code and bool(re.search(r"torch|stable_baselines3|h5py", code)) == with_peers:
            found[page.name] = code
    return found
