base: adrc-survey
description: As adrc-survey, with limited and lagging forces, noisy sensors, a wrong model and gusts
vehicle: cleaning-rov
episodes: 20
mass_scale: 1.2
volume_scale: 1.2
added_mass_scale: 1.2
drag_scale: 1.2
actuators: {lag: 0.1}
sensors:
  position: {noise: 0.05, rate: 10}
  depth: {noise: 0.01, rate: 20}
  attitude: {noise: 0.008726646, rate: 50} # 0.5 degrees
parameters:
  - {name: first_gust, value: 30, training_spread: 22}
  - {name: second_gust, value: 75, training_spread: 22}
disturbances:
  - frame: world
    x: 40 - 1.65 * x - 0.3 * y^2 - 1.22 * z^2 - 8 * z
    y: 2.2 * x^2 - 2.5 * y + 0.3 * z
    z: 18 - 2.1 * x^2 - 0.88 * y^2 - 0.5 * z^2
  - from: first_gust
    until: first_gust + 15
    <<: &gust
      frame: world
      x: 100 * sin(2 * pi * t / 7.5)
      y: 100 * sin(2 * pi * t / 7.5 + 1)
      z: 100 * sin(2 * pi * t / 7.5 + 2)
      yaw: 20 * sin(2 * pi * t / 7.5 + 3)
  - {from: second_gust, until: second_gust + 15, <<: *gust}
ladrc: {controller_bandwidth: &gains [2.3, 2.3, 2.9, 2.6], feed_forward: true}
ddpg_ladrc:
  controller_bandwidth: *gains
  observer_bandwidth: [0.5, 12]
  period: 1.5
  memory: 3
  error_scale: [0.025, 0.025, 0.005, 0.004]
# The paper's Table 2 explores too widely, and looks too far ahead, for a gain this small to stand out from the noise.
ddpg:
  frames: 40000
  updates_per_frame: 1.5
  minibatch: 128
  units: 48
  actor_rate: 2e-4
  critic_rate: 2e-3
  final_rate_share: 0.05
  gamma: 0.87
  target_rate: 0.02
  noise_variance: 0.015
  noise_decay: 0
