"""A folder of rooms, as SAVN or ORG distributes it, and the targets that go with it."""

from pathlib import Path

from .._arrays import choice
from .._model import FilePath
from ..errors import FileError
from ..rooms import CLASSES
from .floor_plans import plain_name
from .scene import Scene, type_of

BENCHMARKS = ("savn", "org")

_SAVN_TARGETS = {
    "kitchen": ("Toaster", "Microwave", "Fridge", "CoffeeMaker", "GarbageCan", "Box", "Bowl"),
    "living_room": ("Pillow", "Laptop", "Television", "GarbageCan", "Box", "Bowl"),
    "bedroom": ("HousePlant", "Lamp", "Book", "AlarmClock"),
    "bathroom": ("Sink", "ToiletPaper", "SoapBottle", "LightSwitch"),
}
_SAVN_CLASSES = tuple(sorted(set().union(*_SAVN_TARGETS.values())))


class Download:
    """Rooms are read when first asked for, and kept: about 1 MB each.

    Args:
        folder: Holds a folder for each room.
        benchmark: Whose targets to use: "savn" or "org". By default SAVN's, if a room's folder
            ends in `_physics` as theirs do.
    """

    def __init__(self, folder: FilePath, benchmark: str | None = None) -> None:
        self.folder = Path(folder)
        found = sorted(path for path in self.folder.glob("FloorPlan*") if path.is_dir())
        if not found:
            raise FileError(f"{folder}: holds no room's folder, such as FloorPlan1")
        self._folders = {plain_name(path.name): path for path in found}
        self.rooms = tuple(self._folders)
        suffixed = any(path.name not in self._folders for path in found)
        self.benchmark = benchmark or ("savn" if suffixed else "org")
        choice("benchmark", self.benchmark, BENCHMARKS)
        #: Every target, in the order of a one-hot goal.
        self.classes = _SAVN_CLASSES if self.benchmark == "savn" else CLASSES
        self._scenes: dict[str, Scene] = {}

    def scene(self, room: str) -> Scene:
        name = plain_name(room)
        if name not in self._folders:
            raise FileError(f"{self.folder}: has no room {name}")
        if name not in self._scenes:
            self._scenes[name] = Scene(self._folders[name])
        return self._scenes[name]

    def training_targets(self, scene: Scene) -> list[str]:
        """One entry for each object, since both papers draw an object and ask for its type."""
        asked = self.classes
        if self.benchmark == "savn":
            asked = _SAVN_TARGETS.get(scene.kind, asked)
        return sorted(name for name in map(type_of, scene.visible) if name in asked)
