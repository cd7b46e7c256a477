description: Catch and follow a helix under a sine disturbance (the ADRC paper's scenario 1)
task: timed
vehicle: cleaning-rov-unlimited
step: 0.01
duration: 100
reference:
  - {x: 2 * sin(0.1 * pi * t), y: 2 * cos(0.1 * pi * t), z: 0.2 * t, yaw: 0.03 * pi * t}
disturbances:
  - {x: &wave 20 * sin(0.4 * t), y: *wave, z: *wave, yaw: *wave}
score: {from: 60, until: 70}
