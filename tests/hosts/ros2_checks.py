"""The ROS 2 node under real rclpy. test_ros2.py runs these, cut off from every network."""

import math
import signal

import numpy as np
import pytest
import rclpy
from geometry_msgs.msg import Point, PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from ros2_client import BEST_EFFORT, LATCHED, RELIABLE, Client, grid, raise_loopback_alone, stamped
from test_ros2 import FORKLIFT, hall

import foresim


@pytest.fixture(scope="module")
def ros():
    raise_loopback_alone()
    rclpy.init(args=[])
    yield
    rclpy.shutdown()


@pytest.fixture
def client(ros, tmp_path):
    client = Client(tmp_path.name, tmp_path)
    yield client
    client.close()


def test_it_gets_a_map_and_a_pose_that_were_latched_before_it_began(client):
    maps = client.publisher(OccupancyGrid, "map", LATCHED)
    maps.publish(grid(hall(), frame="/map"))
    amcl = client.publisher(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
    amcl.publish(stamped(1, 3, kind=PoseWithCovarianceStamped))
    client.start("-r", "pose:=amcl_pose", use_sim_time=True, radius=0.3, raduis=1)
    client.send(client.goals, stamped(9, 3, 2))
    poses = client.next_route()
    assert client.frame == "map"
    assert [*poses[0, :2], *poses[-1]] == pytest.approx([1, 3, 9, 3, 2])
    assert poses[:, 1].min() == pytest.approx(2 - 0.3, abs=0.1)
    assert client.log.count("There is no parameter") == client.log.count("'raduis'") == 1

    assert len(client.path_after(maps, grid(hall(bar=100)))) == 0
    assert "No route: no way there is as wide as the body" in client.log
    assert client.path_after(maps, grid(hall())) == pytest.approx(poses)

    assert client.request(stamped(2, 1), stamped(2, 5))[:, 0] == pytest.approx(2)
    assert client.request(PoseStamped(), stamped(1, 5))[0, :2] == pytest.approx([1, 3])
    assert len(client.request(stamped(2, 1), stamped(4.1, 3), tolerance=0.3)) == 0
    assert "No route for a request: the goal is in a wall" in client.log
    near = client.request(stamped(2, 1), stamped(4.1, 3), tolerance=0.6)
    assert near[-1, :2] == pytest.approx([3.65, 3], abs=0.1)

    client.process.terminate()
    assert client.process.wait() == 0


def test_a_forklift_gets_poses_on_a_rolling_costmap_from_best_effort_odometry(client):
    client.start(footprint=f'"{FORKLIFT}"', turning_radius=1, reverse=False, costmap=True)
    maps = client.publisher(OccupancyGrid, "map", RELIABLE)
    odometry = client.publisher(Odometry, "pose", BEST_EFFORT)
    assert len(client.path_after(client.goals, stamped(9, 3, 1, frame="odom"))) == 0
    assert "No route: no map has come on /" in client.log
    assert len(client.path_after(maps, grid(hall(), frame="odom"))) == 0
    assert "No route: no pose has come on /" in client.log

    def drive():
        odometry.publish(stamped(1.5, 3, -1, frame="odom", kind=Odometry))
        return "A route of" in client.log

    client.wait_until(drive)
    poses = client.next_path()
    assert [*poses[0], *poses[-1], client.frame] == pytest.approx([1.5, 3, -1, 9, 3, 1, "odom"])
    steps = np.diff(poses, axis=0)
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    assert (np.abs(steps[:, 2]) <= lengths * 1.001).all()
    travel = np.arctan2(steps[:, 1], steps[:, 0])
    assert travel == pytest.approx(poses[:-1, 2] + steps[:, 2] / 2, abs=0.01)

    assert len(client.path_after(maps, grid(hall(), (-1.2, 0, 0), "odom"))) == 0
    assert "No route: the goal is off the map" in client.log
    moved = client.path_after(maps, grid(hall(), (0, -0.5, 0), "odom"))
    assert moved[:, 1].min() < 1.5 - 0.35 < poses[:, 1].min()


def test_while_it_is_busy_another_source_of_poses_may_take_over(client):
    client.start()
    maps = client.publisher(OccupancyGrid, "map", LATCHED)

    def keep_busy(until):
        client.wait_until(lambda: maps.publish(grid(hall())) or until in client.log)

    odometry = client.publisher(Odometry, "pose", BEST_EFFORT)
    keep_busy(until="Odometry: best effort, volatile")
    keep_busy(until="The map has")
    client.withdraw(odometry)
    amcl = client.publisher(PoseStamped, "pose", LATCHED)
    keep_busy(until="PoseStamped: reliable, transient local")
    other = client.publisher(PoseStamped, "pose", RELIABLE)
    keep_busy(until="PoseStamped: reliable, volatile")
    for x, publisher in enumerate([amcl, other], 1):
        client.send(publisher, stamped(x, 1))
        assert client.request(PoseStamped(), stamped(3, 1))[0, :2] == pytest.approx([x, 1])


def test_bad_messages_get_a_reason_and_the_node_goes_on(client):
    client.start()
    wrong = client.publisher(Point, "pose", RELIABLE)
    client.wait_for_log("carries geometry_msgs/msg/Point, expected geometry_msgs/msg/PoseStamped")
    client.withdraw(wrong)
    maps = client.publisher(OccupancyGrid, "map", LATCHED)
    maps.publish(grid(hall()))
    client.wait_for_log("The map has 100 by 60 cells")

    def refuses(publisher, message, saying):
        assert len(client.path_after(publisher, message)) == 0
        assert saying in client.log.splitlines()[-1]

    refuses(client.goals, stamped(9, 3, frame="odom"), "the frame 'odom' and the map in 'map'")
    refuses(client.goals, stamped(math.nan, 3), "the goal is at (nan, 3.0)")
    refuses(client.goals, stamped(9, 3, math.nan), "the goal has the orientation (0.0, 0.0, nan")

    poses = client.publisher(PoseStamped, "pose", LATCHED)
    client.send(poses, stamped(1, 3, frame="odom"))
    refuses(client.goals, stamped(9, 3), "the pose is in the frame 'odom' and the map in 'map'")
    client.send(poses, stamped(math.inf, 3))
    refuses(client.goals, stamped(9, 3), "the pose is at (inf, 3.0)")
    good = client.path_after(poses, stamped(1, 3))
    assert good[-1] == pytest.approx([9, 3, 0])

    cut = grid(hall())
    cut.data.pop()
    refuses(maps, cut, "it has 5999 cells, expected 100 by 60")
    refuses(maps, grid(hall()[:0]), "height is 0")
    refuses(maps, grid(hall(), resolution=0), "its resolution is 0.0")
    refuses(maps, grid(hall(), resolution=1e-9), "radius")
    refuses(maps, grid(hall(), (math.nan, 0, 0)), "its origin is at (nan, 0.0)")
    assert client.path_after(maps, grid(hall(), (0, 0, None))) == pytest.approx(good)
    refuses(client.goals, stamped(1e300, 3), "the goal is off the map")

    assert len(client.request(stamped(1, 3), stamped(9, 3), math.nan)) == 0
    assert "tolerance is nan" in client.log
    assert len(client.request(stamped(1, 3, frame="base_link"), stamped(9, 3))) == 0
    assert "the start is in the frame 'base_link'" in client.log

    turned = grid(hall(), (6, 0, math.pi / 2))
    assert len(client.path_after(maps, turned)) == 0
    assert client.path_after(client.goals, stamped(1, 9))[-1] == pytest.approx([1, 9, 0])


@pytest.mark.parametrize(
    ("parameters", "saying"),
    [
        ({"footprint": FORKLIFT}, "needs two pairs of quotes"),
        ({"model": "missing.safetensors"}, "missing.safetensors"),
    ],
)
def test_bad_parameters_stop_it_at_once(client, parameters, saying):
    client.start(**parameters)
    assert client.process.wait() == 2
    assert saying in client.log


def drives_round_the_north(count):
    """To and fro, with a stop at each end. The way round the south is shorter."""
    along, seconds = np.linspace(0, 1, 40), 1_800_000_000
    for trip in range(count):
        xs, ys = 1 + 8 * along, 3 + (2.2 + 0.02 * trip) * np.sin(np.pi * along) ** 0.8
        for x, y in zip(xs[:: (-1) ** trip], ys, strict=True):
            seconds += 0.25
            yield stamped(x, y, seconds=seconds)
        seconds += 30


def test_it_records_drives_that_train_a_model_which_it_then_plans_with(client, driver, tmp_path):
    folder, drives = tmp_path / "drives", list(drives_round_the_north(8))
    maps = client.publisher(OccupancyGrid, "map", LATCHED)
    maps.publish(grid(hall()))
    poses = client.publisher(PoseStamped, "pose", RELIABLE)
    client.start(record=folder)
    client.wait_for_log("The map has")
    assert client.request(stamped(1, 3), stamped(9, 3))[:, 1].max() < 4
    client.send(poses, stamped(0, 0, frame="odom"), stamped(math.nan, 0), *drives)
    client.process.send_signal(signal.SIGINT)
    assert client.process.wait() == 0
    assert "Not recorded: the pose is in the frame 'odom'" in client.log

    [path] = folder.iterdir()
    log = foresim.PoseLog.read(path)
    sent = [(each.pose.position.x, each.pose.position.y) for each in drives]
    assert log.positions == pytest.approx(np.array(sent), abs=1e-4)
    assert (log.times[1] - log.times[0], log.notices) == (0.25, ())
    site = foresim.Map(hall(), 0.1)
    assert len(foresim.Demos(site, path)) == 8

    site.write(tmp_path / "hall.yaml")
    model = tmp_path / "model.safetensors"
    driver("train", "costs", "--map", tmp_path / "hall.yaml", "--demos", path, "--out", model)
    client.start(model=model)
    client.wait_for_log("The map has")
    assert client.request(stamped(1, 3), stamped(9, 3))[:, 1].max() > 5
    assert "none of the sites" not in client.log
