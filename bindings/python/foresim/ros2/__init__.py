"""A ROS 2 node that plans routes and records drives. Run it with `python -m foresim.ros2`.

`parameters`, `routing` and `recording` do the work, and know nothing of ROS. `messages`, `topics`
and `node` join them to rclpy.
"""
