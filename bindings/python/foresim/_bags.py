"""The poses in a ROS 1 or ROS 2 bag, read with the package rosbags."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Array
from ._reading import reading
from ._transforms import FrameTree, role_of, seconds_of
from .errors import FormatError, UnsupportedError

POSE_TYPES = {
    "geometry_msgs/msg/PoseStamped",
    "geometry_msgs/msg/PoseWithCovarianceStamped",
    "nav_msgs/msg/Odometry",
}
TRANSFORM_TYPES = {"tf2_msgs/msg/TFMessage", "tf/msg/tfMessage"}

# Topics that say where a robot should be, and not where it was.
COMMANDS = re.compile("goal|initial_?pose|target|setpoint|waypoint|lookahead|carrot|cmd")


@dataclass(frozen=True)
class Track:
    """What one topic says of where a robot went. `rows` is [poses][t, x, y, robot]."""

    topic: str
    frame: str
    rows: Array
    from_transforms: bool = False
    in_other_frames: int = 0

    def __str__(self) -> str:
        return f"{self.topic} ({len(self.rows)} poses in the frame '{self.frame}')"

    @property
    def drifts(self) -> bool:
        return "odom" in role_of(self.frame)

    @property
    def rank(self) -> int:
        """How likely it is the robot's path on the map; 0 if it is not."""
        if self.drifts or len(self.rows) < 2 or COMMANDS.search(role_of(self.topic.lower())):
            return 0
        # A base frame is the robot by definition, where a topic may hold the pose of anything.
        return 1 + (role_of(self.frame) == "map") + self.from_transforms


def is_bag(path: Path) -> bool:
    return path.suffix in {".bag", ".db3", ".mcap"} or (path / "metadata.yaml").is_file()


def _open(path: Path) -> Any:
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise UnsupportedError("ROS bags need rosbags, which the extra `bags` installs") from None
    path.stat()  # For the usual error if it is missing.
    # Older ROS 2 bags do not define their messages.
    return AnyReader([path], default_typestore=get_typestore(Stores.LATEST))


def _messages(bag: Any, topic: str) -> Iterator[tuple[Any, float]]:
    """Each message, and the second at which it was recorded."""
    if connections := [c for c in bag.connections if c.topic == topic]:
        for connection, nanoseconds, data in bag.messages(connections):
            yield bag.deserialize(data, connection.msgtype), nanoseconds / 1e9


def _read_poses(bag: Any, topic: str) -> Track | None:
    frames, rows = [], []
    for message, received in _messages(bag, topic):
        position = getattr(message.pose, "pose", message.pose).position
        frames.append(message.header.frame_id.lstrip("/"))
        rows.append((seconds_of(message.header, received), position.x, position.y, 0))
    if not rows:
        return None
    [(frame, count)] = Counter(frames).most_common(1)
    kept = np.array(rows)[[other == frame for other in frames]]
    return Track(topic, frame, kept, in_other_frames=len(rows) - count)


def _read_transforms(bag: Any, topic: str) -> Track | None:
    tree = FrameTree()
    for source in (f"{topic}_static", topic):
        for message, received in _messages(bag, source):
            tree.add(message, received, static=source != topic)
    paths = [
        np.insert(tree.path_of(robot), 3, index, axis=1)
        for index, robot in enumerate(tree.robots())
    ]
    return Track(topic, "map", np.concatenate(paths), from_transforms=True) if paths else None


def _read_tracks(bag: Any, topic: str | None) -> list[Track]:
    """The track of `topic`; without one, or if that has none, every track."""
    readers = {
        c.topic: _read_poses if c.msgtype in POSE_TYPES else _read_transforms
        for c in bag.connections
        if c.msgtype in POSE_TYPES | TRANSFORM_TYPES and not c.topic.endswith("tf_static")
    }
    if topic and topic in readers and (track := readers[topic](bag, topic)):
        return [track]
    return [track for name, read in sorted(readers.items()) if (track := read(bag, name))]


def _choose(path: Path, tracks: list[Track], topic: str | None) -> Track:
    if not tracks:
        raise FormatError(
            f"{path}: has no PoseStamped, PoseWithCovarianceStamped or Odometry messages, and no "
            "transforms that lead from map to base_link"
        )
    if topic is not None:
        fitting = [track for track in tracks if track.topic.lstrip("/") == topic.lstrip("/")]
        problem = f"has no poses on the topic {topic}"
    elif best := max(track.rank for track in tracks):
        fitting = [track for track in tracks if track.rank == best]
        problem = "has more than one topic that may be the robot's path"
    else:
        fitting = []
        problem = "has no path in the map's frame (odometry drifts, and starts from its own origin)"
    if len(fitting) != 1:
        choices = ", ".join(map(str, tracks))
        raise FormatError(f"{path}: {problem}; with topic=, choose among {choices}")
    return fitting[0]


def read_rows(path: Path, topic: str | None) -> tuple[Array, list[str]]:
    """[poses][t, x, y, robot], all finite, and the notices."""
    with reading(path, "a ROS bag"), _open(path) as bag:
        tracks = _read_tracks(bag, topic)
    track = _choose(path, tracks, topic)
    rows = track.rows[np.isfinite(track.rows).all(axis=1)]
    if len(rows) == 0:
        raise FormatError(f"{path}: {track.topic} has no finite position")

    notices = []
    if topic is None and len(tracks) > 1:
        others = ", ".join(other.topic for other in tracks if other is not track)
        notices.append(f"read {track}, and not {others}")
    if role_of(track.frame) != "map":
        notices.append(f"the poses are in the frame '{track.frame}', which is taken for the map's")
    if track.in_other_frames:
        notices.append(f"skipped the poses in other frames: {track.in_other_frames}")
    if len(rows) < len(track.rows):
        notices.append(f"skipped the poses that are not finite: {len(track.rows) - len(rows)}")
    return rows, notices
