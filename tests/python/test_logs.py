"""Pose logs in Python and in the command. The text reader's cases are in tests/formats."""

import sqlite3
import sys

import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import foresim
from foresim import PoseLog

TWO_ROBOTS = "t,robot,x,y\n1,b,2,0\n1,a,6,1\n0,b,1,0\n0,a,5,1\n2,a,nan,nan\n"
GAME = "t,x,y,z\n0,1,1.08,2\n1,3,1.08,4\n"
START = 1_700_000_000
PATH = np.array([[1.0, 2.0], [1.5, 2.0], [2.0, 2.5], [2.0, 3.0]])


def written(folder, text):
    (folder / "log.csv").write_text(text)
    return folder / "log.csv"


def test_a_table_gives_runs_times_and_notices(tmp_path):
    log = PoseLog.read(written(tmp_path, TWO_ROBOTS))
    assert log.positions.tolist() == [[1, 0], [2, 0], [5, 1], [6, 1]]
    assert log.times.tolist() == [0, 1, 0, 1]
    assert log.run_sizes.tolist() == [2, 2]
    assert log.notices == ("skipped line 6, a row with no position",)
    with pytest.warns(UserWarning, match="log.csv: skipped line 6"):
        assert np.array_equal(foresim.read_poses(tmp_path / "log.csv"), log.positions)


def test_columns_can_be_chosen(tmp_path):
    with pytest.raises(foresim.FormatError, match="--columns x,z"):
        PoseLog.read(written(tmp_path, GAME))
    log = PoseLog.read(tmp_path / "log.csv", columns="x,z,-")
    assert (log.positions.tolist(), log.times) == ([[1, 2], [3, 4]], None)
    with pytest.raises(foresim.ArgumentError, match="takes no topic"):
        PoseLog.read(tmp_path / "log.csv", topic="/pose")


def test_eight_hours_at_50_hz_are_read(tmp_path):
    count = 8 * 3600 * 50
    with (tmp_path / "shift.csv").open("w") as file:
        file.write("t,x,y,z,qx,qy,qz,qw\n")
        rest = "0.000000,0.000000,0.000000,0.707106781,0.707106781"
        file.writelines(f"{START + i / 50:.6f},{i % 97},{i % 89},{rest}\n" for i in range(count))
    assert (tmp_path / "shift.csv").stat().st_size > 100e6
    log = PoseLog.read(tmp_path / "shift.csv")
    (tmp_path / "shift.csv").unlink()
    assert log.run_sizes.tolist() == [count]
    assert np.array_equal(log.positions, np.arange(count)[:, None] % [97, 89])


def test_the_command_describes_a_log(driver, tmp_path):
    assert driver.json("info", written(tmp_path, TWO_ROBOTS)) == [
        {
            "kind": "log",
            "poses": 4,
            "runs": 2,
            "columns": "x,y,t,robot",
            "x": [1, 6],
            "y": [0, 1],
            "seconds": 2,
            "notices": ["skipped line 6, a row with no position"],
        }
    ]
    driver.refuses("info", written(tmp_path, GAME), saying="--columns x,z")
    assert driver.json("info", tmp_path / "log.csv", "--columns", "x,z")[0]["y"] == [2, 4]


# ---- Bags ----


class Recording:
    """Messages to be saved as a bag of one kind, in the order in which they are added."""

    def __init__(self, folder, kind):
        self.folder, self.kind, self.messages = folder, kind, []
        self.store = get_typestore(Stores.ROS1_NOETIC if kind == "ros1" else Stores.LATEST)
        if kind == "ros1":
            definition = "geometry_msgs/TransformStamped[] transforms"
            self.store.register(get_types_from_msg(definition, "tf2_msgs/msg/TFMessage"))

    def make(self, name, *fields):
        package, _, kind = name.rpartition("/")
        return self.store.types[f"{package or 'geometry_msgs'}/msg/{kind}"](*fields)

    def header(self, time, frame):
        stamp = self.make("builtin_interfaces/Time", int(time), round(time % 1 * 1e9))
        return self.make("std_msgs/Header", *[0] * (self.kind == "ros1"), stamp, frame)

    def pose(self, topic, kind, frame, time, position):
        header = self.header(time, frame)
        pose = self.make(
            "Pose", self.make("Point", *position, 0), self.make("Quaternion", 0, 0, 0, 1)
        )
        if kind != "PoseStamped":
            pose = self.make("PoseWithCovariance", pose, np.zeros(36))
        if kind == "Odometry":
            still = self.make("Twist", *[self.make("Vector3", 0, 0, 0)] * 2)
            twist = self.make("TwistWithCovariance", still, np.zeros(36))
            message = self.make("nav_msgs/Odometry", header, "base_link", pose, twist)
        else:
            message = self.make(kind, header, pose)
        self.messages.append((topic, message))

    def path(self, topic, kind, frame, positions=PATH):
        for index, position in enumerate(positions):
            self.pose(topic, kind, frame, START + index / 2, position)

    def transform(self, parent, child, time, position, yaw=0, topic="/tf"):
        turn = self.make("Quaternion", 0, 0, np.sin(yaw / 2), np.cos(yaw / 2))
        transform = self.make("Transform", self.make("Vector3", *position, 0), turn)
        stamped = self.make("TransformStamped", self.header(time, parent), child, transform)
        self.messages.append((topic, self.make("tf2_msgs/TFMessage", [stamped])))

    def save(self):
        if self.kind == "ros1":
            path = self.folder / "drive.bag"
            writer, serialize = rosbag1.Writer(path), self.store.serialize_ros1
        else:
            path, plugin = self.folder / "drive", rosbag2.StoragePlugin[self.kind.upper()]
            writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
            serialize = self.store.serialize_cdr
        with writer:
            connections = {}
            for index, (topic, message) in enumerate(self.messages):
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=self.store)
                writer.write(connections[topic], (100 + index) * 10**9, serialize(message, kind))
        return path


@pytest.fixture(params=["ros1", "sqlite3", "mcap"])
def bag(request, tmp_path):
    return Recording(tmp_path, request.param)


@pytest.mark.parametrize("kind", ["PoseStamped", "PoseWithCovarianceStamped", "Odometry"])
def test_a_bag_gives_the_poses_in_the_maps_frame(bag, kind):
    bag.path("/odom", "Odometry", "odom", PATH + 7)
    bag.path("/goal_pose", "PoseStamped", "map", PATH + 9)
    bag.path("/mocap", "PoseStamped", "world", PATH + 5)
    bag.path("/located", kind, "/map")
    path = bag.save()
    lone_files = [*path.glob("*.db3"), *path.glob("*.mcap")]
    assert len(lone_files) == (bag.kind != "ros1")
    for source in [path, *lone_files]:
        log = PoseLog.read(source)
        assert np.array_equal(log.positions, PATH)
        assert (log.times - START).tolist() == [0, 0.5, 1, 1.5]
        assert log.run_sizes.tolist() == [4]
        assert log.notices == (
            "read /located (4 poses in the frame 'map'), and not /goal_pose, /mocap, /odom",
        )


def test_odometry_is_read_only_when_it_is_named(bag):
    bag.path("/odom", "Odometry", "odom")
    bag.transform("odom", "base_link", START, (1, 1))
    path = bag.save()
    with pytest.raises(foresim.FormatError, match=r"odometry drifts.*among /odom \(4 poses"):
        PoseLog.read(path)
    with pytest.raises(foresim.FormatError, match="no poses on the topic /tf"):
        PoseLog.read(path, topic="/tf")
    log = PoseLog.read(path, topic="odom")
    assert np.array_equal(log.positions, PATH)
    assert "the frame 'odom'" in log.notices[0]


def test_two_likely_topics_are_both_named(bag):
    bag.path("/a/pose", "PoseStamped", "map")
    bag.path("/b/pose", "PoseStamped", "map", PATH + 1)
    path = bag.save()
    with pytest.raises(foresim.FormatError, match=r"more than one.*/a/pose.*/b/pose"):
        PoseLog.read(path)
    assert np.array_equal(PoseLog.read(path, topic="/b/pose").positions, PATH + 1)


def test_transforms_are_composed_from_map_to_base_link(bag):
    bag.path("/dock_pose", "PoseStamped", "map")
    bag.transform("base_footprint", "base_link", 0, (0.5, 0), topic="/tf_static")
    bag.transform("map", "odom", START, (10, 20), yaw=np.pi / 2)
    bag.transform("map", "odom", START + 2, (12, 20), yaw=np.pi / 2 + 2 * np.pi)
    for second in range(4):
        bag.transform("odom", "base_footprint", START + second, (second, 0), yaw=np.pi / 2)
    log = PoseLog.read(bag.save())
    assert np.allclose(log.positions, [[9.5, 20], [10.5, 21], [11.5, 22], [11.5, 23]])
    assert (log.times - START).tolist() == [0, 1, 2, 3]


def test_each_robot_in_the_transforms_is_a_run(bag):
    for second in range(2):
        bag.transform("map", "a/base_link", START + second, (second, 1))
        bag.transform("map", "b/base_link", START + second, (second, 2))
    log = PoseLog.read(bag.save())
    assert log.positions.tolist() == [[0, 1], [1, 1], [0, 2], [1, 2]]
    assert log.run_sizes.tolist() == [2, 2]


def test_a_simulator_that_is_reset_begins_a_new_run(bag):
    for offset in (10, 20):
        bag.transform("map", "odom", 1, (offset, 0))
        for second in (1, 2, 3):
            bag.transform("odom", "base_link", second, (second, 0))
        bag.transform("map", "odom", 3, (offset, 0))
    log = PoseLog.read(bag.save())
    assert log.positions[:, 0].tolist() == [11, 12, 13, 21, 22, 23]
    assert log.run_sizes.tolist() == [3, 3]


def test_stray_poses_are_skipped_and_missing_stamps_replaced(bag):
    for frame, x in [("map", 1), ("map", np.nan), ("odom", 9), ("map", 2)]:
        bag.pose("/pose", "PoseStamped", frame, 0, (x, 0))
    log = PoseLog.read(bag.save())
    assert (log.positions[:, 0].tolist(), log.times.tolist()) == ([1, 2], [100, 103])
    assert len(log.notices) == 2


def test_a_bag_that_defines_no_messages_is_read(tmp_path):
    bag = Recording(tmp_path, "sqlite3")
    bag.path("/pose", "PoseStamped", "map")
    [file] = bag.save().glob("*.db3")
    database = sqlite3.connect(file)
    database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3")
    database.close()
    assert np.array_equal(PoseLog.read(file).positions, PATH)


def test_a_bad_bag_is_explained(bag, monkeypatch):
    bag.transform("base_link", "laser", START, (0, 0))
    path = bag.save()
    with pytest.raises(foresim.FormatError, match="has no PoseStamped"):
        PoseLog.read(path)
    with pytest.raises(foresim.ArgumentError, match="takes a topic and no columns"):
        PoseLog.read(path, columns="x,y")
    file = path if path.is_file() else next(path.glob("drive*"))
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(foresim.FormatError, match="is cut, or is not a ROS bag"):
        PoseLog.read(path)
    file.unlink()
    with pytest.raises(foresim.FileError, match="is missing"):
        PoseLog.read(file)
    monkeypatch.setitem(sys.modules, "rosbags.highlevel", None)
    with pytest.raises(foresim.UnsupportedError, match="the extra `bags`"):
        PoseLog.read(file)
