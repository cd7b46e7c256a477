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
# From `train field-fault --method tune`. The MPC's clearance is a margin for the noise and gusts.
pid: {lookahead: 0.8923, velocity_bandwidth: 30.74, attitude_bandwidth: 5.902, integral_share: 0.1932}
ladrc: {controller_bandwidth: [1.597, 2.075, 1.957, 6.088], observer_bandwidth: [6.121, 6.172, 3.128, 9.024]}
mpc:
  clearance: 0.25
  current_drift: 0.001468
  damping: 4.64
  horizon: 5.108
  horizontal_error: 0.02699
  vertical_error: 0.02251
  velocity_error: 0.1079
  heading_error: 0.1888
  tilt_error: 0.9863
  turn_rate_error: 0.2438
