base: thruster-fault
description: The same with noisy sensors, lagging thrusters, and 20% more added mass and drag than the model has
added_mass_scale: 1.2
drag_scale: 1.2
actuators:
  lag: 0.076
sensors:
  position: {noise: 0.01}
  depth: {noise: 0.01}
  attitude: {noise: 0.005}
  velocity: {noise: 0.01}
  turn_rate: {noise: 0.005}
