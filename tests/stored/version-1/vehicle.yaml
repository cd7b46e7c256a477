# Hydrodynamics: von Benzon et al. 2022, as transcribed in ViktorNfa/bluerov2_dynamics.
# Thrusters: a fit to Blue Robotics' T200 data at 16 V, in ArduSub's motor order and sense.
name: bluerov2-heavy
description: "BlueROV2 Heavy with von Benzon's coefficients and T200 thrusters at 16 V"
mass: 13.5                       # The mass in air (kg)
volume: 0.0134                   # The water that it displaces (m^3)
water_density: 1000              # Of the water that it was trimmed in (kg/m^3)
radius: 0.37                     # Of the sphere about the origin that collides (m)
center_of_gravity: [0, 0, 0]     # Forward, starboard and down from the body's origin (m)
center_of_buoyancy: [0, 0, -0.01] # In the same axes, so above is negative (m)
inertia: [0.26, 0.23, 0.37]      # About the centre of gravity: roll, pitch, yaw (kg m^2)
added_mass: [6.36, 7.12, 18.68, 0.189, 0.135, 0.222] # Positive, about the origin: surge, sway, heave, roll, pitch, yaw (kg or kg m^2)
linear_drag: [13.7, 0, 33, 0, 0.8, 0] # Load over speed, positive, about the origin (N s/m or N m s)
quadratic_drag: [141, 217, 190, 1.19, 0.47, 1.5] # Load over speed squared, positive, on each axis (N s^2/m^2 or N m s^2)
locked: []                       # Body velocities that stay zero, such as [roll, pitch]
thrusters:                       # In the order of the commands
  - {position: [0.156, 0.111, 0.085], direction: [-0.7071067811865475, 0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [0.156, -0.111, 0.085], direction: [-0.7071067811865475, -0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [-0.156, 0.111, 0.085], direction: [0.7071067811865475, 0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [-0.156, -0.111, 0.085], direction: [0.7071067811865475, -0.7071067811865475, 0], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [0.12, 0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [0.12, -0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [-0.12, 0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
  - {position: [-0.12, -0.218, 0], direction: [0, 0, 1], forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076, forward_power: 0.97, reverse_power: 1.35, moment: false}
