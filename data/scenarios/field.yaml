base: track
description: Follow a random 35 m route in gusts, with noisy sensors, late commands and a wrong model
vehicle: bluerov2-heavy
step: 0.02
speed: 0.4
added_mass_scale: [0.7, 1.3]
drag_scale: [0.7, 1.3]
current: {speed: [0.1, 0.3], gust: 0.05, vertical_gust: 0.015, gust_time: 5, most_share: 0.5}
actuators: {gain: [0.8, 1.1], lag: [0.04, 0.15], delay: 0.06}
sensors:
  position: {noise: 0.02, rate: 10}
  depth: {noise: 0.02, rate: 10}
  velocity: {noise: 0.02, rate: 10}
  attitude: {noise: 0.008727} # 0.5 degrees
  turn_rate: {noise: 0.01}
limits: {time: 150}
