name: track-obstacles
description: "As track, past two spheres that lie on the route (ODARRL's Stage III)"
task: track
vehicle:
  name: bluerov2-heavy-marinegym
  description: "BlueROV2 Heavy with MarineGym's lower drag and thrust, the setting of the ODARRL paper"
  mass: 11.5
  volume: 0.0116499
  water_density: 997
  radius: 0.37
  center_of_gravity: [0, 0, 0]
  center_of_buoyancy: [0, 0, -0.01]
  inertia: [0.16, 0.16, 0.16]
  added_mass: [5.5, 12.7, 14.57, 0.12, 0.12, 0.12]
  linear_drag: [4.03, 6.22, 5.18, 0.07, 0.07, 0.07]
  quadratic_drag: [18.18, 21.66, 36.99, 1.55, 1.55, 1.55]
  locked: []
  thrusters:
    - {position: [0.156, 0.111, 0.085], direction: [-0.7071067811865475, 0.7071067811865475, 0], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0.156, -0.111, 0.085], direction: [-0.7071067811865475, -0.7071067811865475, 0], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.156, 0.111, 0.085], direction: [0.7071067811865475, 0.7071067811865475, 0], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.156, -0.111, 0.085], direction: [0.7071067811865475, -0.7071067811865475, 0], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0.12, 0.218, 0], direction: [0, 0, 1], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [0.12, -0.218, 0], direction: [0, 0, 1], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.12, 0.218, 0], direction: [0, 0, 1], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
    - {position: [-0.12, -0.218, 0], direction: [0, 0, 1], forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04, forward_power: 0.97, reverse_power: 1.35, moment: false}
seed: 0
episodes: 2
step: 0.016
speed: 0.85
water_density: 997
precision: float32
mass_scale: [0.9, 1.1]
volume_scale: 1
added_mass_scale: 1
drag_scale: 1
parameters: []
disturbances: []
route:
  points: []
  length: 35
  leg: 7
  turn_deg: 60
  climb_deg: 20
current:
  speed: [0.2, 0.4]
  bearing_deg: [0, 360]
  dip_deg: [-15, 15]
  swing: 0
  gust: 0
  vertical_gust: 0
  most_share: 0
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
  time: 4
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
  error: 1
  yaw_error_deg: 70
  stale: 5
  blend: 0.3
  recovery: 2
pid:
  steps_per_decision: 1
  lookahead: 0.15
  velocity_bandwidth: 10
  attitude_bandwidth: 12
  integral_share: 0.3
mpc:
  current_drift: 0.05
  clearance: 0.05
  damping: 20
  steps_per_decision: 3
  horizon: 2
  stages: 12
  iterations: 1
  horizontal_error: 0.02
  vertical_error: 0.02
  velocity_error: 0.1
  heading_error: 0.6
  tilt_error: 0.8
  turn_rate_error: 1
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
  controller_bandwidth: [6, 6, 6, 6]
  observer_bandwidth: [30, 30, 30, 30]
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
  updates: 1500
  environments: 64
  window: 32
  units: 64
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
  clone_samples: 3000
  clone_rounds: 1
  clone_epochs: 4
  clone_noise: 1
  current_frames: 3000
  obstacle_frames: 800
  environments: 3
  rollout: 256
  epochs: 1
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
  short_window: 3
  long_window: 5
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
