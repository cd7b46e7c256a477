description: Dive, then fly three lanes under a load that depends on position (the ADRC paper's scenario 2)
task: timed
vehicle: cleaning-rov-unlimited
step: 0.01
duration: 120
start: [0, 1, 0, 0]
reference:
  - {until: 20, y: 1, z: 0.3 * t}
  - until: 40
    x: 0.2 * (t - 20)
    y: 1
    z: &floor 6 - 4 * cos(0.1 * pi) + 5 * sin(0.1 * pi * x) + 4 * cos(0.1 * pi * y)
  - until: 60
    x: 4 + sin(0.05 * pi * (t - 40))
    y: 2 - cos(0.05 * pi * (t - 40))
    z: *floor
    yaw: 0.05 * pi * (t - 40)
  - {until: 80, x: 4 - 0.2 * (t - 60), y: 3, z: *floor, yaw: pi}
  - until: 100
    x: -sin(0.05 * pi * (t - 80))
    y: 4 - cos(0.05 * pi * (t - 80))
    z: *floor
    yaw: pi - 0.05 * pi * (t - 80)
  - {x: 0.2 * (t - 100), y: 5, z: *floor}
disturbances:
  - x: 40 - 1.65 * x - 0.3 * y^2 - 1.22 * z^2 - 8 * z
    y: 2.2 * x^2 - 2.5 * y + 0.3 * z
    z: 18 - 2.1 * x^2 - 0.88 * y^2 - 0.5 * z^2
