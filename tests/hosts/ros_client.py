"""Talks to the planner node, under Debian's own Python. Prints each path that comes back."""

import json
import queue
import sys

import rospy
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path

rospy.init_node("client")
paths = queue.Queue()
rospy.Subscriber("plan", Path, paths.put)
maps = rospy.Publisher("map", OccupancyGrid, queue_size=1, latch=True)
poses, goals = (
    rospy.Publisher(name, PoseStamped, queue_size=1, latch=True) for name in ("pose", "goal")
)


def stamped(x, y, frame="map"):
    message = PoseStamped()
    message.header.frame_id = frame
    message.pose.position.x, message.pose.position.y, message.pose.orientation.w = x, y, 1
    return message


def corridor(bar=0, cut=0, frame="map"):
    """It is turned by a right angle, so it runs north from (10, 0), and is 3 m wide to the west."""
    grid = OccupancyGrid()
    grid.header.frame_id = frame
    grid.info.width, grid.info.height, grid.info.resolution = 100, 15, 0.2
    grid.info.origin.position.x = 10
    grid.info.origin.orientation.z = grid.info.origin.orientation.w = 0.5**0.5
    cells = [(x, y) for y in range(15) for x in range(100)]
    grid.data = [100 if y in (0, 14) else bar * (x == 30) for x, y in cells][cut:]
    return grid


def report(publisher, message):
    publisher.publish(message)
    path = paths.get(timeout=120)
    points = [(p.pose.position.x, p.pose.position.y, p.pose.orientation.z) for p in path.poses]
    print(json.dumps({"frame": path.header.frame_id, "points": points}))


def lanes():
    maps.publish(corridor())
    poses.publish(stamped(8.5, 10.1))
    report(goals, stamped(8.5, 19.5))
    report(goals, stamped(8.5, 0.5))
    report(maps, corridor(bar=100))
    report(maps, corridor(cut=1))
    report(maps, corridor())
    report(goals, stamped(8.5, 0.5, "odom"))


def frames():
    maps.publish(corridor(frame="/map"))
    poses.publish(stamped(8.5, 10.1, "map"))
    report(goals, stamped(8.5, 0.5, "/map"))
    report(maps, corridor(frame="map"))
    report(maps, corridor(frame="/other/map"))


def ends():
    maps.publish(corridor())
    poses.publish(stamped(8.5, 10.1))
    for x, y in (8.47, 15.03), (8.55, 10.15), (9.59, 15.03):
        report(goals, stamped(x, y))


def walls():
    maps.publish(corridor(bar=64))
    poses.publish(stamped(8.5, 10.1))
    report(goals, stamped(8.5, 0.5))
    for value in 65, 98, 99:
        report(maps, corridor(bar=value))


def rolling():
    """The window moves north with a bar 6 m from its near end: by whole cells, then by a part."""
    maps.publish(corridor(bar=100))
    poses.publish(stamped(8.5, 10.1))
    report(goals, stamped(8.5, 20.5))
    for north in 2, 5, 2.05, 2:
        grid = corridor(bar=100)
        grid.info.origin.position.y = north
        report(maps, grid)


{play.__name__: play for play in (lanes, frames, ends, walls, rolling)}[sys.argv[1]]()
