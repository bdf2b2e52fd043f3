"""ROS's tree of coordinate frames, and the path that one frame takes in the map's."""

from array import array
from typing import Any

import numpy as np

from ._arrays import Array

RECEIVED, STAMP, TRANSLATION, ROTATION = 0, 1, slice(2, 5), slice(5, 9)


def role_of(frame: str) -> str:
    """A frame's name without the robot's prefix."""
    return frame.rsplit("/", 1)[-1]


def seconds_of(header: Any, received: float) -> float:
    """Some publishers leave the stamp at zero; the time of recording then stands in."""
    return float(header.stamp.sec + header.stamp.nanosec / 1e9) or received


def _rotate(quaternions: Array, points: Array) -> Array:
    unit = quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)
    twice_cross = 2 * np.cross(unit[:, :3], points)
    return np.asarray(points + unit[:, 3:] * twice_cross + np.cross(unit[:, :3], twice_cross))


def _interpolate(link: Array, clock: int, times: Array) -> Array:
    """A link's transform at each time. Before the first and after the last, that one holds."""
    link = link[np.argsort(link[:, clock], kind="stable")]
    # q and -q are one rotation, and only the nearer of the two can be blended with the last.
    flips = np.sum(link[1:, ROTATION] * link[:-1, ROTATION], axis=1) < 0
    link[1:, ROTATION] *= np.cumprod(np.where(flips, -1, 1))[:, None]
    return np.column_stack([np.interp(times, link[:, clock], column) for column in link.T])


class FrameTree:
    """The transforms of a recording. A link is one frame's transforms in its parent, as rows."""

    def __init__(self) -> None:
        self._links: dict[str, dict[str, array[float]]] = {}  # By child, and then by parent.
        self._moving: set[str] = set()

    def add(self, message: Any, received: float, *, static: bool) -> None:
        """Take in a TFMessage."""
        for stamped in message.transforms:
            child, parent = stamped.child_frame_id.lstrip("/"), stamped.header.frame_id.lstrip("/")
            t, q = stamped.transform.translation, stamped.transform.rotation
            link = self._links.setdefault(child, {}).setdefault(parent, array("d"))
            link.extend([received, seconds_of(stamped.header, received), t.x, t.y, t.z])
            link.extend([q.x, q.y, q.z, q.w])
            if not static:
                self._moving.add(child)

    def _parent(self, frame: str) -> str:
        parents = self._links[frame]
        return max(parents, key=lambda parent: len(parents[parent]))

    def _chain(self, frame: str) -> list[str]:
        """The frames from this one up to the map's, without that; empty if none leads there."""
        chain: list[str] = []
        while role_of(frame) != "map":
            if frame in chain or frame not in self._links:
                return []
            chain.append(frame)
            frame = self._parent(frame)
        return chain

    def robots(self) -> list[str]:
        """The base frames that move in the map's frame."""
        for base in ("base_link", "base_footprint"):
            frames = [frame for frame in self._links if role_of(frame) == base]
            if located := [frame for frame in frames if self._moving & set(self._chain(frame))]:
                return located
        return []

    def path_of(self, robot: str) -> Array:
        """[poses][t, x, y] in the map's frame, at the times of the link that is sent most often."""
        links = [
            np.reshape(self._links[frame][self._parent(frame)], (-1, ROTATION.stop))
            for frame in self._chain(robot)
        ]
        moving = [
            link for f, link in zip(self._chain(robot), links, strict=True) if f in self._moving
        ]
        samples = max(moving, key=len)
        # After a simulator is reset, stamps repeat, and only the times of recording pair the links.
        restarts = any(np.any(np.diff(link[:, STAMP]) < -1) for link in moving)
        clock = RECEIVED if restarts else STAMP
        points = np.zeros((len(samples), 3))
        for link in links:
            at = link if link is samples else _interpolate(link, clock, samples[:, clock])
            points = _rotate(at[:, ROTATION], points) + at[:, TRANSLATION]
        return np.column_stack([samples[:, STAMP], points[:, :2]])
