# Volume, added mass and drag: MarineGym's BlueROV. The mass is our choice, to float by 1 N.
# Inertia, centre of buoyancy and thruster positions: clydemcqueen/bluerov2_gz, moved to the centre of gravity.
# Thrusters: a fit to Blue Robotics' T200 data at 16 V, in ArduSub's motor order and sense.
description: BlueROV2 with six T200 thrusters at 16 V, which cannot control pitch
mass: 11.2
volume: 0.0113459
water_density: 997
radius: 0.31
center_of_buoyancy: [0, 0, -0.049]
inertia: [0.099, 0.178, 0.269]
added_mass: [5.5, 12.7, 14.57, 0.12, 0.12, 0.12]
linear_drag: [4.03, 6.22, 5.18, 0.07, 0.07, 0.07]
quadratic_drag: [18.18, 21.66, 36.99, 1.55, 1.55, 1.55]
thrusters:
  - position: [0.14, 0.092, 0.011]
    direction: [-1, 1, 0]
    <<: &curve {forward: 51.4, reverse: 39.9, dead_band: 0.07, linear_share: 0.6, lag: 0.076}
  - {position: [0.14, -0.092, 0.011], direction: [-1, -1, 0], <<: *curve}
  - {position: [-0.15, 0.092, 0.011], direction: [1, 1, 0], <<: *curve}
  - {position: [-0.15, -0.092, 0.011], direction: [1, -1, 0], <<: *curve}
  - {position: [0, 0.109, -0.066], direction: [0, 0, 1], <<: *curve}
  - {position: [0, -0.109, -0.066], direction: [0, 0, 1], <<: *curve}
