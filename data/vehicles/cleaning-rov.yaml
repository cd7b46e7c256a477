# Table 3 of the ADRC paper (docs/adrc.md): a neutrally buoyant ROV with roll and pitch locked.
# Its four "thrusters" give the forces along x, y and z and the yaw moment directly. Their limits are our choice.
description: A 197 kg riser-cleaning ROV, level, driven by three forces of up to 400 N and a moment of 100 N m
mass: 197
volume: 0.197
water_density: 1000
radius: 0.8
center_of_buoyancy: [0, 0, 0]
inertia: [25.1, 25.1, 25.1]
added_mass: [135.1, 390.6, 367.8, 0, 0, 34.3]
linear_drag: [5.24, 11.1, 12.6, 0, 0, 1.52]
quadratic_drag: [109.1, 245.2, 547.4, 0, 0, 26.2]
locked: [roll, pitch]
thrusters:
  - {position: [0, 0, 0], direction: [1, 0, 0], forward: 400, reverse: 400}
  - {position: [0, 0, 0], direction: [0, 1, 0], forward: 400, reverse: 400}
  - {position: [0, 0, 0], direction: [0, 0, 1], forward: 400, reverse: 400}
  - {position: [0, 0, 0], direction: [0, 0, 1], forward: 100, reverse: 100, moment: true}
