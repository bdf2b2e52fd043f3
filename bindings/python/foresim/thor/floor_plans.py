"""What the name of an iTHOR room says about it."""

import re

_KINDS = {0: "kitchen", 2: "living_room", 3: "bedroom", 4: "bathroom"}
_LAST_FOR_TRAINING = 20

TRAINING_ROOMS = tuple(
    f"FloorPlan{100 * hundred + n}" for hundred in _KINDS for n in range(1, _LAST_FOR_TRAINING + 1)
)


def plain_name(name: str) -> str:
    """Some of SAVN's folders, and the simulator's own scenes, carry a suffix."""
    return name.removesuffix("_physics")


def _number(name: str) -> int | None:
    found = re.fullmatch(r"FloorPlan([0-9]{1,3})", plain_name(name))
    number = int(found[1]) if found else 0
    return number if number // 100 in _KINDS and 1 <= number % 100 <= 30 else None


def kind_of(name: str) -> str:
    """A name that is not iTHOR's is taken for a house."""
    number = _number(name)
    return "house" if number is None else _KINDS[number // 100]


def split_of(name: str) -> str:
    """ORG's split: of each kind's last ten rooms, the odd validate and the even test."""
    number = _number(name)
    if number is None or number % 100 <= _LAST_FOR_TRAINING:
        return "train"
    return "val" if number % 2 else "test"
