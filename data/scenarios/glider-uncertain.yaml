# Case 1 of the glider paper that docs/gliders.md cites: equations (39) to (41).
description: Dive and climb twice while drag, lift and moment vary by up to 25%, with instant actuators
task: glider
vehicle: glider
step: 0.01
glide: {turn_time: 0}
conditions: {surface: false, rate_limits: false, uncertainty: 0.25}
