name: thruster-fault
description: "Keep to a straight line when one horizontal thruster fails"
task: line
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
episodes: 4
step: 0.01
water_density: 1000
mass_scale: 1
volume_scale: 1
added_mass_scale: 1
drag_scale: 1
parameters: []
disturbances: []
current:
  speed: 0
  swing: 0
  gust: 0
  vertical_gust: 0
line:
  samples: 350
  steps_per_sample: 4
  patience: 120
  speed: 0.13
  training_efficiencies: [0, 0.1]
fault:
  thruster: [1, 2, 3, 4]
  kind: weakened
  efficiency: 0
  time: 0
  distance: 0.6
  detection: instant
actuators:
  limit: 0.7012
  gain: 1
  lag: 0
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
  steps_per_decision: 1
  lookahead: 0.15
  velocity_bandwidth: 10
  attitude_bandwidth: 12
  integral_share: 0.3
mpc:
  current_drift: 0.05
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
  steps_per_decision: 4
  lead: 1
  pose_weights: [13.28, 23.05, 28.37, 0, 0, 13.27]
  velocity_weights: [10.06, 16.12, 19.93, 0, 0, 9.46]
  thrust: 0.01945525
  sway_adaptation: 0.8
  yaw_adaptation: 0.02
  sway_integral: 23.05
  yaw_integral: 13.27
  significance: 6
sac:
  frames: 1500
  environments: 1
  warm_up: 300
  updates_per_frame: 0.5
  replay: 1024
  minibatch: 32
  layers: 2
  units: 16
  actor_rate: 0.0003
  critic_rate: 0.0003
  final_rate_share: 1
  gamma: 0.99
  target_rate: 0.005
  initial_temperature: 1
  target_entropy: -1
tune:
  controller: ""
  keys: ""
  metrics: ""
  generations: 40
  spread: 2
  reach: 100
  command_rate: 0.5
