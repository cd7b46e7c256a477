description: Dive and climb twice with slow actuators, noisy sensors and uncertain drag, lift and moment
task: glider
vehicle: glider
step: 0.01
conditions: {uncertainty: 0.25}
sensors:
  depth: {noise: 0.02}
  attitude: {noise: 0.002}
  turn_rate: {noise: 0.002}
  velocity: {noise: 0.005}
