# A flat of 12 by 8 m. A hall runs from west to east, with the kitchen and the living room to its
# south, and two bedrooms and a bathroom to its north. Whatever has a name can be detected.
world: {width: 12, height: 8, step_time: 0.1, collision_mode: stop}

robot:
  - kinematics: {name: diff}
    shape: {name: circle, radius: 0.17}
    state: [0.8, 4.3, 0]
    vel_min: [0, -1.8]
    vel_max: [0.6, 1.8]
    acce: [2, 8]
    sensors:
      - {name: lidar2d, range_min: 0.12, range_max: 5.6, angle_range: 6.2657, number: 360, noise: true, std: 0.02}

obstacle:
  # Walls.
  - {shape: {name: linestring, vertices: [[0, 0], [12, 0], [12, 8], [0, 8], [0, 0]]}, state: [0, 0, 0]}
  - {shape: {name: rectangle, length: 1.5, width: 0.1}, state: [0.75, 3.6, 0]}
  - {shape: {name: rectangle, length: 5.6, width: 0.1}, state: [5.2, 3.6, 0]}
  - {shape: {name: rectangle, length: 2.8, width: 0.1}, state: [10.6, 3.6, 0]}
  - {shape: {name: rectangle, length: 0.1, width: 2.0}, state: [5.0, 1.0, 0]}
  - {shape: {name: rectangle, length: 0.1, width: 0.7}, state: [5.0, 3.25, 0]}
  - {shape: {name: rectangle, length: 3.2, width: 0.1}, state: [1.6, 5.0, 0]}
  - {shape: {name: rectangle, length: 1.5, width: 0.1}, state: [4.85, 5.0, 0]}
  - {shape: {name: rectangle, length: 1.7, width: 0.1}, state: [7.25, 5.0, 0]}
  - {shape: {name: rectangle, length: 3.0, width: 0.1}, state: [10.5, 5.0, 0]}
  - {shape: {name: rectangle, length: 0.1, width: 3.0}, state: [4.6, 6.5, 0]}
  - {shape: {name: rectangle, length: 0.1, width: 3.0}, state: [7.4, 6.5, 0]}

  # Furniture.
  - {name: CounterTop, shape: {name: rectangle, length: 3.0, width: 0.6}, state: [1.5, 0.3, 0]}
  - {name: Fridge, shape: {name: rectangle, length: 0.7, width: 0.7}, state: [0.35, 2.9, 0]}
  - {name: DiningTable, shape: {name: circle, radius: 0.5}, state: [3.1, 2.0, 0]}
  - {name: Chair, shape: {name: rectangle, length: 0.4, width: 0.4}, state: [2.3, 1.8, 0.3]}
  - {name: Sofa, shape: {name: rectangle, length: 2.2, width: 0.9}, state: [9.0, 0.5, 0]}
  - {name: CoffeeTable, shape: {name: rectangle, length: 1.1, width: 0.5}, state: [9.0, 1.9, 0]}
  - {name: ArmChair, shape: {name: rectangle, length: 0.8, width: 0.8}, state: [6.7, 1.0, 0.6]}
  - {name: Television, shape: {name: rectangle, length: 1.2, width: 0.3}, state: [10.6, 3.4, 0]}
  - {name: Bed, shape: {name: rectangle, length: 2.0, width: 1.6}, state: [1.0, 7.0, 0]}
  - {name: Dresser, shape: {name: rectangle, length: 1.2, width: 0.5}, state: [3.7, 7.7, 0]}
  - {name: Toilet, shape: {name: rectangle, length: 0.45, width: 0.7}, state: [5.2, 7.6, 0]}
  - {name: Sink, shape: {name: rectangle, length: 0.5, width: 0.7}, state: [7.1, 7.2, 0]}
  - {name: Desk, shape: {name: rectangle, length: 0.7, width: 1.4}, state: [11.6, 7.0, 0]}
  - {name: HousePlant, shape: {name: circle, radius: 0.25}, state: [9.2, 7.5, 0]}

  # Small things, which lie on the furniture and above the lidar.
  - {name: Mug, shape: {name: circle, radius: 0.05}, state: [0.8, 0.45, 0], unobstructed: true}
  - {name: RemoteControl, shape: {name: circle, radius: 0.09}, state: [9.3, 1.9, 0], unobstructed: true}
  - {name: AlarmClock, shape: {name: circle, radius: 0.08}, state: [3.4, 7.6, 0], unobstructed: true}
  - {name: Laptop, shape: {name: rectangle, length: 0.25, width: 0.35}, state: [11.45, 7.1, 0], unobstructed: true}
