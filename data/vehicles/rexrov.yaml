# UUV Simulator's RexROV (uuvsimulator/uuv_simulator), after Berg 2012, in our axes and in its thruster order.
# A command is the propeller's speed, up to that of the 2,000 N which its thruster manager allows.
# It gives no power figures. Ours are a T200's, scaled by momentum theory to a propeller four times as wide.
description: RexROV, a work-class vehicle of 1.9 t with eight thrusters, from UUV Simulator
mass: 1862.87
volume: 1.83826
water_density: 1028
radius: 1.7
center_of_buoyancy: [0, 0, -0.3]
inertia:
  - [525.39, -1.44, -33.41]
  - [-1.44, 794.2, 2.6]
  - [-33.41, 2.6, 691.23]
added_mass:
  - [779.79, -6.8773, -103.32, 8.5426, -165.54, -7.8033]
  - [-6.8773, 1222, 51.29, 409.44, -5.8488, 62.726]
  - [-103.32, 51.29, 3659.9, 6.1112, -386.42, 10.7745]
  - [8.5426, 409.44, 6.1112, 534.9, -10.027, 21.019]
  - [-165.54, -5.8488, -386.42, -10.027, 842.69, -1.1162]
  - [-7.8033, 62.726, 10.7745, 21.019, -1.1162, 224.32]
linear_drag: [74.82, 69.48, 728.4, 268.8, 309.77, 105]
quadratic_drag: [748.22, 992.53, 1821.01, 672, 774.44, 523.27]
thrusters:
  - position: [-0.890895, -0.334385, -0.528822]
    direction: [0.159743, 0.21361, -0.96377]
    <<: &curve {forward: 2000, reverse: 2000, linear_share: 0, lag: 0.05, forward_power: 0.24, reverse_power: 0.34}
  - {position: [-0.890895, 0.334385, -0.528822], direction: [0.159743, -0.21361, -0.96377], <<: *curve}
  - {position: [0.890895, -0.334385, -0.528822], direction: [-0.159743, 0.21361, -0.96377], <<: *curve}
  - {position: [0.890895, 0.334385, -0.528822], direction: [-0.159743, -0.21361, -0.96377], <<: *curve}
  - {position: [-0.412125, -0.505415, -0.129], direction: [1, -1, 0], <<: *curve}
  - {position: [-0.412125, 0.505415, -0.129], direction: [1, 1, 0], <<: *curve}
  - {position: [0.412125, -0.505415, -0.129], direction: [-1, -1, 0], <<: *curve}
  - {position: [0.412125, 0.505415, -0.129], direction: [-1, 1, 0], <<: *curve}
