# Hydrodynamics: von Benzon et al. 2022, as transcribed in ViktorNfa/bluerov2_dynamics.
# Thrusters: a fit to Blue Robotics' T200 data at 16 V, in ArduSub's motor order and sense.
description: BlueROV2 Heavy with von Benzon's coefficients and T200 thrusters at 16 V
mass: 13.5
volume: 0.0134
water_density: 1000
radius: 0.37
center_of_buoyancy: [0, 0, -0.01]
inertia: [0.26, 0.23, 0.37]
added_mass: [6.36, 7.12, 18.68, 0.189, 0.135, 0.222]
linear_drag: [13.7, 0, 33, 0, 0.8, 0]
quadratic_drag: [141, 217, 190, 1.19, 0.47, 1.5]
thrusters:
  - position: [0.156, 0.111, 0.085]
    direction: [-1, 1, 0]
    <<: &curve {forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076}
  - {position: [0.156, -0.111, 0.085], direction: [-1, -1, 0], <<: *curve}
  - {position: [-0.156, 0.111, 0.085], direction: [1, 1, 0], <<: *curve}
  - {position: [-0.156, -0.111, 0.085], direction: [1, -1, 0], <<: *curve}
  - {position: [0.12, 0.218, 0], direction: [0, 0, 1], <<: *curve}
  - {position: [0.12, -0.218, 0], direction: [0, 0, 1], <<: *curve}
  - {position: [-0.12, 0.218, 0], direction: [0, 0, 1], <<: *curve}
  - {position: [-0.12, -0.218, 0], direction: [0, 0, 1], <<: *curve}
