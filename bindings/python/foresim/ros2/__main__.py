"""python -m foresim.ros2 [--ros-args -p NAME:=VALUE -r TOPIC:=OTHER ...]"""

import sys

try:
    from .node import main
except ModuleNotFoundError as error:
    sys.exit(f"foresim.ros2: {error}. Use ROS 2's own Python, after sourcing its setup file.")

sys.exit(main())
