world: {width: 12, height: 12, step_time: 0.1, collision_mode: stop}

robot:
  - kinematics: {name: diff}
    shape: {name: circle, radius: 0.2}
    state: [1, 1, 0]
    goal: [11, 11, 0]
    vel_min: [0, -2]
    vel_max: [0.8, 2]
    sensors:
      - {name: lidar2d, range_max: 4, angle_range: 6.28, number: 240, noise: true, std: 0.01}

obstacle:
  - {shape: {name: rectangle, length: 8, width: 0.3}, state: [4, 4, 0]}
  - {shape: {name: rectangle, length: 8, width: 0.3}, state: [8, 8, 0]}
  - {shape: {name: rectangle, length: 0.3, width: 2}, state: [6, 1, 0]}
  - {shape: {name: rectangle, length: 1.5, width: 0.6}, state: [7, 10, 0.6]}
  - {shape: {name: circle, radius: 0.6}, state: [9.5, 5.5, 0]}
  - {shape: {name: circle, radius: 0.4}, state: [4, 6, 0]}
