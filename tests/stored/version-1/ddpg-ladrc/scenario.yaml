name: adrc-survey
description: "Dive, then fly three lanes under a load that depends on position (the ADRC paper's scenario 2)"
task: timed
vehicle:
  name: cleaning-rov-unlimited
  description: "cleaning-rov with forces of up to a meganewton, as the ADRC paper simulates it"
  mass: 197
  volume: 0.197
  water_density: 1000
  radius: 0.8
  center_of_gravity: [0, 0, 0]
  center_of_buoyancy: [0, 0, 0]
  inertia: [25.1, 25.1, 25.1]
  added_mass: [135.1, 390.6, 367.8, 0, 0, 34.3]
  linear_drag: [5.24, 11.1, 12.6, 0, 0, 1.52]
  quadratic_drag: [109.1, 245.2, 547.4, 0, 0, 26.2]
  locked: [roll, pitch]
  thrusters:
    - {position: [0, 0, 0], direction: [1, 0, 0], forward: 1000000, reverse: 1000000, dead_band: 0, linear_share: 1, lag: 0, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0, 0, 0], direction: [0, 1, 0], forward: 1000000, reverse: 1000000, dead_band: 0, linear_share: 1, lag: 0, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0, 0, 0], direction: [0, 0, 1], forward: 1000000, reverse: 1000000, dead_band: 0, linear_share: 1, lag: 0, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0, 0, 0], direction: [0, 0, 1], forward: 100000, reverse: 100000, dead_band: 0, linear_share: 1, lag: 0, forward_power: 0.97, reverse_power: 1.35, moment: true}
seed: 0
episodes: 1
step: 0.01
water_density: 1000
mass_scale: 1
volume_scale: 1
added_mass_scale: 1
drag_scale: 1
duration: 20
start: [0, 1, 0, 0]
reference:
  - until: 20
    y: "1"
    z: "0.3 * t"
  - until: 40
    x: "0.2 * (t - 20)"
    y: "1"
    z: "6 - 4 * cos(0.1 * pi) + 5 * sin(0.1 * pi * x) + 4 * cos(0.1 * pi * y)"
  - until: 60
    x: "4 + sin(0.05 * pi * (t - 40))"
    y: "2 - cos(0.05 * pi * (t - 40))"
    z: "6 - 4 * cos(0.1 * pi) + 5 * sin(0.1 * pi * x) + 4 * cos(0.1 * pi * y)"
    yaw: "0.05 * pi * (t - 40)"
  - until: 80
    x: "4 - 0.2 * (t - 60)"
    y: "3"
    z: "6 - 4 * cos(0.1 * pi) + 5 * sin(0.1 * pi * x) + 4 * cos(0.1 * pi * y)"
    yaw: pi
  - until: 100
    x: "-sin(0.05 * pi * (t - 80))"
    y: "4 - cos(0.05 * pi * (t - 80))"
    z: "6 - 4 * cos(0.1 * pi) + 5 * sin(0.1 * pi * x) + 4 * cos(0.1 * pi * y)"
    yaw: "pi - 0.05 * pi * (t - 80)"
  - x: "0.2 * (t - 100)"
    y: "5"
    z: "6 - 4 * cos(0.1 * pi) + 5 * sin(0.1 * pi * x) + 4 * cos(0.1 * pi * y)"
parameters: []
disturbances:
  - frame: body
    x: "40 - 1.65 * x - 0.3 * y^2 - 1.22 * z^2 - 8 * z"
    y: "2.2 * x^2 - 2.5 * y + 0.3 * z"
    z: "18 - 2.1 * x^2 - 0.88 * y^2 - 0.5 * z^2"
current:
  speed: 0
  swing: 0
  gust: 0
  vertical_gust: 0
score:
  from: 0
  effort_weight: 0.1
  band: 0.04
  diverged: 50
fault:
  thruster: []
  detection: instant
actuators:
  limit: 1
  gain: 1
  delay: 0
sensors:
  position:
    noise: 0
    rate: 0
    dropout_rate: 0
  depth:
    noise: 0
    rate: 0
    dropout_rate: 0
  attitude:
    noise: 0
    rate: 0
    dropout_rate: 0
  velocity:
    noise: 0
    rate: 0
    dropout_rate: 0
  turn_rate:
    noise: 0
    rate: 0
    dropout_rate: 0
  dead_reckoning: false
  heading_bias_deg: 0
supervisor:
  enabled: true
  neutral: false
  stale: 5
  blend: 0.3
  recovery: 2
pid:
  kp: [150, 150, 300, 370]
  ki: [15, 15, 60, 15]
  kd: [300, 300, 150, 300]
ladrc:
  controller_bandwidth: [2, 2, 2, 2]
  observer_bandwidth: [5, 5, 5, 5]
  feed_forward: false
neso_dsmc:
  observer_gains: [100, 300, 1000]
  linear_zone: 0.01
  position_gain: 0.3
  velocity_gain: 10
  switching_gain: 0.01
  switching_slope: 5
ddpg_ladrc:
  controller_bandwidth: [20, 20, 20, 20]
  observer_bandwidth: [5, 100]
  feed_forward: true
  period: 1
  memory: 4
  error_scale: [0.0001, 0.0001, 0.0001, 0.0001]
ddpg:
  frames: 1200
  environments: 4
  warm_up: 300
  updates_per_frame: 1
  replay: 1024
  minibatch: 32
  layers: 2
  units: 16
  actor_rate: 0.001
  critic_rate: 0.0005
  final_rate_share: 1
  gamma: 0.98
  target_rate: 0.005
  noise_variance: 0.2
  noise_decay: 1e-05
tune:
  controller: ""
  keys: ""
  metrics: ""
  generations: 40
  spread: 2
  reach: 100
  command_rate: 0.5
