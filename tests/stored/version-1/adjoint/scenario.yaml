name: field-obstacles
description: "As field-fault, past two spheres that lie on the route"
task: track
vehicle:
  name: bluerov2-heavy
  description: "BlueROV2 Heavy with von Benzon's coefficients and T200 thrusters at 16 V"
  mass: 13.5
  volume: 0.0134
  water_density: 1000
  radius: 0.37
  center_of_gravity: [0, 0, 0]
  center_of_buoyancy: [0, 0, -0.01]
  inertia: [0.26, 0.23, 0.37]
  added_mass: [6.36, 7.12, 18.68, 0.189, 0.135, 0.222]
  linear_drag: [13.7, 0, 33, 0, 0.8, 0]
  quadratic_drag: [141, 217, 190, 1.19, 0.47, 1.5]
  locked: []
  thrusters:
    - {position: [0.156, 0.111, 0.085], direction: [-0.7071067811865475, 0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0.156, -0.111, 0.085], direction: [-0.7071067811865475, -0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.156, 0.111, 0.085], direction: [0.7071067811865475, 0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.156, -0.111, 0.085], direction: [0.7071067811865475, -0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0.12, 0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0.12, -0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.12, 0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.12, -0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
seed: 0
episodes: 2
step: 0.02
speed: 0.4
water_density: 1000
precision: float32
mass_scale: [0.9, 1.1]
volume_scale: 1
added_mass_scale: [0.7, 1.3]
drag_scale: [0.7, 1.3]
parameters: []
disturbances: []
route:
  points: []
  length: 35
  leg: 7
  turn_deg: 60
  climb_deg: 20
current:
  speed: [0.1, 0.3]
  bearing_deg: [0, 360]
  dip_deg: [-15, 15]
  swing: 0
  gust: 0.05
  vertical_gust: 0.015
  gust_time: 5
  most_share: 0.5
obstacles:
  at: [0.35, 0.68]
  radius: 0.45
  jitter: 0.3
  range: 5
  spheres: []
  planes: []
limits:
  off_route: 3
  yaw_error_deg: 90
  time: 6
fault:
  thruster: [1, 2, 3, 4]
  kind: dead
  time: 0
  distance: [0, 25]
  detection: never
actuators:
  limit: 1
  gain: [0.8, 1.1]
  lag: [0.04, 0.15]
  delay: 0.06
sensors:
  position:
    noise: 0.02
    rate: 10
    dropout_rate: 0
  depth:
    noise: 0.02
    rate: 10
    dropout_rate: 0
  attitude:
    noise: 0.008727
    rate: 0
    dropout_rate: 0
  velocity:
    noise: 0.02
    rate: 10
    dropout_rate: 0
  turn_rate:
    noise: 0.01
    rate: 0
    dropout_rate: 0
  dead_reckoning: false
  heading_bias_deg: 0
supervisor:
  enabled: true
  neutral: false
  error: 1
  yaw_error_deg: 70
  stale: 5
  blend: 0.3
  recovery: 2
pid:
  steps_per_decision: 1
  lookahead: 0.8923
  velocity_bandwidth: 30.74
  attitude_bandwidth: 5.902
  integral_share: 0.1932
mpc:
  current_drift: 0.001468
  clearance: 0.25
  damping: 4.64
  steps_per_decision: 3
  horizon: 5.108
  stages: 12
  iterations: 1
  horizontal_error: 0.02699
  vertical_error: 0.02251
  velocity_error: 0.1079
  heading_error: 0.1888
  tilt_error: 0.9863
  turn_rate_error: 0.2438
mpc_nominal:
  steps_per_decision: 4
  horizon: 2
  stages: 12
  iterations: 1
  horizontal_error: 1
  vertical_error: 0.05
  velocity_error: 0.4
  heading_error: 0.3
  tilt_error: 0.4
  turn_rate_error: 1
lqr:
  steps_per_decision: 2
  lead: 0
  pose_weights: [600, 600, 600, 30, 30, 30]
  velocity_weights: [30, 15, 15, 0.05, 0.05, 0.05]
  thrust: 0.3
  sway_adaptation: 0.8
  yaw_adaptation: 0.02
  sway_integral: 600
  yaw_integral: 30
  significance: 6
ladrc:
  controller_bandwidth: [1.597, 2.075, 1.957, 6.088]
  observer_bandwidth: [6.121, 6.172, 3.128, 9.024]
  feed_forward: true
ddpg_ladrc:
  controller_bandwidth: [6, 6, 6, 6]
  observer_bandwidth: [15, 60]
  feed_forward: true
  period: 0.32
  memory: 1
  error_scale: [0.001, 0.001, 0.001, 0.001]
ddpg:
  frames: 20000
  environments: 4
  warm_up: 1000
  updates_per_frame: 1
  replay: 100000
  minibatch: 64
  layers: 2
  units: 64
  actor_rate: 0.001
  critic_rate: 0.0005
  final_rate_share: 1
  gamma: 0.98
  target_rate: 0.005
  noise_variance: 0.2
  noise_decay: 1e-05
adjoint:
  updates: 700
  environments: 16
  window: 16
  units: 16
  learning_rate: 0.006
  survey_share: 0.25
  detour: 0.4
  cost:
    across: 6
    along: 1.5
    heading: 0.8
    tilt: 1
    turning: 0.05
    command_change: 10
    effort: 0.03
reward:
  progress: 60
  horizontal: 2
  vertical: 2
  yaw: 0.4
  overspeed: 2
  failure: 0
  command_change: 8
  safe_clearance: 0.25
  pass_clearance: 0.6
  pass_margin: 1.5
  recovery_error: 0.1
  recovery_steps: 100
  avoid_horizontal: 0
  avoid_yaw: 0.1
  avoid_progress: 0
  avoid_growth: 0
  shortfall: 2
  entry: 1
  collision: 20
  off_detour: 2
train:
  recipe: quick
  steps_per_decision: 4
  survey_share: 0.25
  detour: 0.4
  clone_samples: 60000
  clone_rounds: 4
  clone_epochs: 10
  clone_noise: 1
  current_frames: 500000
  obstacle_frames: 400000
  environments: 64
  rollout: 32
  epochs: 4
  encoder_epochs: 1
  minibatch: 512
  learning_rate: 0.0005
  final_learning_rate: 2e-05
  gamma: 0.97
  lambda: 0.9
  clip: 0.2
  entropy: 0.0005
  initial_std: 0.6
  residual_horizontal: 0.4
  residual_vertical: 0.3
  short_window: 10
  long_window: 50
  heads: 4
  dropout: 0
tune:
  controller: ""
  keys: ""
  metrics: ""
  generations: 40
  spread: 2
  reach: 100
  command_rate: 0.5
