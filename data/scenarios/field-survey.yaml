base: field
description: Survey a wall from 1 m in sideways lanes, on a tether and by dead reckoning
route:
  points:
    - {north: 0, east: 0, down: 2, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 2, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 2.5, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 2.5, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 3, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 3, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 3.5, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 3.5, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 4, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 4, heading_deg: 0, dwell: 2}
obstacles:
  planes:
    - {point: [1, 0, 0], normal: [-1, 0, 0]}
sensors:
  dead_reckoning: true
  heading_bias_deg: [-1, 1]
  position: {noise: 0, rate: 0}
  velocity: {dropout_rate: 0.02, dropout_time: [0.5, 2]}
parameters:
  - {name: pull, value: [5, 10]} # N, at its peak
  - {name: pull_period, value: [20, 60]} # s
  - {name: pull_phase, value: [0, 6.283]}
  - {name: pull_angle, value: [-1, 1]} # rad to port of dead astern
  - {name: stern, value: 0.23} # m behind the origin
disturbances:
  - x: -pull * (1 + sin(2 * pi * t / pull_period + pull_phase)) / 2 * cos(pull_angle)
    y: -pull * (1 + sin(2 * pi * t / pull_period + pull_phase)) / 2 * sin(pull_angle)
    yaw: pull * (1 + sin(2 * pi * t / pull_period + pull_phase)) / 2 * sin(pull_angle) * stern
limits: {time: 0}
