import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FORESIM_BUILD", ROOT / "build/release"))
EXAMPLES = ROOT / "examples/python"
