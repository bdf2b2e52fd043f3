"""The other side of the ROS 2 node: its process, and a real rclpy node that talks to it."""

import array
import fcntl
import math
import os
import socket
import struct
import subprocess
import sys
import time

import numpy as np
import rclpy
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from nav_msgs.srv import GetPlan
from paths import ROOT
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
RELIABLE = QoSProfile(depth=2000)
BEST_EFFORT = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)

PATIENCE = 120  # In seconds. Only a test that fails waits so long.

SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP = 0x8913, 0x8914, 1
INTERFACE_REQUEST = struct.Struct("16sH22x")


def raise_loopback_alone():
    """Only a new network namespace has no interface up, so this refuses to run anywhere else."""
    with socket.socket(type=socket.SOCK_DGRAM) as control:
        for _, name in socket.if_nameindex():
            answer = fcntl.ioctl(control, SIOCGIFFLAGS, INTERFACE_REQUEST.pack(name.encode(), 0))
            assert not INTERFACE_REQUEST.unpack(answer)[1] & IFF_UP, "run these by test_ros2.py"
        fcntl.ioctl(control, SIOCSIFFLAGS, INTERFACE_REQUEST.pack(b"lo", IFF_UP))


def place(pose, x, y, heading):
    pose.position.x, pose.position.y = float(x), float(y)
    pose.orientation.z = 0.0 if heading is None else math.sin(heading / 2)
    pose.orientation.w = 0.0 if heading is None else math.cos(heading / 2)


def stamped(x, y, heading=0, frame="map", kind=PoseStamped, seconds=0):
    message = kind()
    message.header.frame_id = frame
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(round(seconds * 1e9), 10**9)
    place(getattr(message.pose, "pose", message.pose), x, y, heading)
    return message


def grid(cells, origin=(0, 0, 0), frame="map", resolution=0.1):
    message = OccupancyGrid(data=array.array("b", cells.tobytes()))
    message.header.frame_id, message.info.resolution = frame, float(resolution)
    message.info.height, message.info.width = cells.shape
    place(message.info.origin, *origin)
    return message


def poses_of(path):
    """[count, 3], with the heading."""
    assert all(each.header == path.header for each in path.poses)
    parts = [(each.pose.position, each.pose.orientation) for each in path.poses]
    rows = [(at.x, at.y, 2 * math.atan2(turn.z, turn.w)) for at, turn in parts]
    return np.reshape(rows, (-1, 3))


class Client:
    """Each has a namespace of its own, so that no test hears an earlier one."""

    def __init__(self, namespace, folder):
        self._node = rclpy.create_node("client", namespace=namespace)
        self._log = folder / "node.log"
        self._paths = []
        self._node.create_subscription(Path, "plan", self._paths.append, LATCHED)
        self._service = self._node.create_client(GetPlan, "make_plan")
        self.goals = self.publisher(PoseStamped, "goal_pose", QoSProfile(depth=5))  # As RViz's.
        self.process = None
        self.frame = None  # The latest path's.

    def publisher(self, kind, topic, quality):
        return self._node.create_publisher(kind, topic, quality)

    def withdraw(self, publisher):
        self._node.destroy_publisher(publisher)

    def start(self, *arguments, **parameters):
        command = [sys.executable, "-m", "foresim.ros2", "--ros-args", *arguments]
        command += ["-r", f"__ns:={self._node.get_namespace()}"]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={value}"]
        env = os.environ | {"PYTHONPATH": str(ROOT / "bindings/python")}
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=env)

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self._node.destroy_node()
        assert "Traceback" not in self.log

    @property
    def log(self):
        return self._log.read_text()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            rclpy.spin_once(self._node, timeout_sec=0.01)

    def wait_for_log(self, text):
        self.wait_until(lambda: text in self.log)

    def send(self, publisher, *messages):
        """A reliable publisher has been heard by the time that this returns."""
        self.wait_until(publisher.get_subscription_count)
        for message in messages:
            publisher.publish(message)
        self.wait_until(lambda: publisher.wait_for_all_acked(rclpy.duration.Duration(seconds=0.05)))

    def next_path(self):
        self.wait_until(lambda: self._paths)
        path = self._paths.pop(0)
        self.frame = path.header.frame_id
        return poses_of(path)

    def next_route(self):
        """Skip the empty paths that the node sends until it has both a map and a pose."""
        while len(poses := self.next_path()) == 0:
            pass
        return poses

    def path_after(self, publisher, message):
        self.wait_until(publisher.get_subscription_count)
        publisher.publish(message)
        return self.next_path()

    def request(self, start, goal, tolerance=0):
        self.wait_until(self._service.service_is_ready)
        request = GetPlan.Request(start=start, goal=goal, tolerance=float(tolerance))
        answer = self._service.call_async(request)
        self.wait_until(answer.done)
        return poses_of(answer.result().plan)
