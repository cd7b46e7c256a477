description: LQR with SAC reallocation after a thruster fault, beside Tables 2 to 5 of its paper
paper: >-
  Actuator fault recovery with deep reinforcement learning in a linear model-based control framework: Application to a
  physical AUV
text: >-
  A vehicle flies a straight line until one of its horizontal thrusters weakens. lqr-sac is trained on efficiencies 0 and
  0.1 only; lqr-mit is the paper's adaptive LQR; lqi and lqr-estimate are not in the paper. The sums depend on the
  paper's simulated vehicle, which is not published, so compare the cuts rather than the sums.
train:
  - {name: lqr-sac, scenario: thruster-fault, method: lqr-sac}
tables:
  - &simulated
    title: Sway after the fault
    text: The sum of the distance from the line, m, as a mean over the horizontal thrusters.
    source: Table 2
    scenario: thruster-fault
    metric: sway_sum
    heading: Efficiency
    chart: true
    rows:
      - {sweep: fault.efficiency, values: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]}
    columns:
      - {controller: lqr, published: [33.58, 30.68, 28.54, 26.24, 25.06, 19.33, 14.54, 11.60, 7.37, 4.19, 0]}
      - {controller: lqr-mit, published: [28.56, 26.34, 23.61, 20.09, 18.86, 16.83, 12.93, 10.11, 7.21, 3.51, 0]}
      - {controller: lqr-sac, published: [8.77, 7.61, 7.02, 6.88, 5.78, 5.37, 5.04, 4.85, 2.69, 2.31, 0.83]}
      - {controller: lqi}
      - {controller: lqr-estimate}
  - <<: *simulated
    title: Yaw after the fault
    text: The sum of the heading error, rad.
    metric: yaw_sum
    columns:
      - {controller: lqr, published: [39.42, 36.12, 33.76, 29.82, 27.87, 23.08, 20.80, 17.50, 10.62, 6.25, 0]}
      - {controller: lqr-mit, published: [30.17, 28.10, 26.09, 22.51, 21.24, 17.21, 14.27, 11.90, 8.50, 5.06, 0]}
      - {controller: lqr-sac, published: [16.77, 15.10, 13.92, 13.08, 12.11, 11.56, 11.04, 10.54, 9.19, 6.46, 3.17]}
      - {controller: lqi}
      - {controller: lqr-estimate}
  - <<: *simulated
    title: Distance after the fault
    text: In m. Going slowly would lower both sums.
    metric: distance
    source: ""
    chart: false
    columns: &controllers
      - {controller: lqr}
      - {controller: lqr-mit}
      - {controller: lqr-sac}
      - {controller: lqi}
      - {controller: lqr-estimate}
  - title: Cuts against lqr
    source: Section 5.2
    scenario: thruster-fault
    show: cut
    against: lqr
    heading: Efficiency
    rows:
      - {sweep: fault.efficiency, values: [0, 0.1]}
    columns:
      - {label: "lqr-sac, sway", controller: lqr-sac, metric: sway_sum, published: [73.9, 75.2]}
      - {label: "lqr-sac, yaw", controller: lqr-sac, metric: yaw_sum, published: [57.5, 58.2]}
      - {label: "lqr-estimate, sway", controller: lqr-estimate, metric: sway_sum}
      - {label: "lqr-estimate, yaw", controller: lqr-estimate, metric: yaw_sum}
  - &tank
    title: Sway with noise, lag and a wrong model
    text: >-
      A simulated counterpart of the tank trials, whose figures are those of a real vehicle. lqr-mit and lqr-sac adapt
      only once the vehicle is 0.1 m off the line, so they equal lqr where a fault never takes it that far.
    source: Table 3
    scenario: thruster-fault-noisy
    set: {fault.detection: threshold, episodes: 40}
    metric: sway_sum
    heading: Efficiency
    rows:
      - {sweep: fault.efficiency, values: [0, 0.1, 0.4, 0.7]}
    columns:
      - {controller: lqr, published: [25.30, 22.37, 16.20, 10.79]}
      - {controller: lqr-mit, published: [16.49, 14.53, 12.64, 5.07]}
      - {controller: lqr-sac, published: [11.95, 8.40, 5.96, 3.87]}
      - {controller: lqi}
      - {controller: lqr-estimate}
  - <<: *tank
    title: Yaw with noise, lag and a wrong model
    text: The same episodes.
    metric: yaw_sum
    columns:
      - {controller: lqr, published: [39.78, 28.13, 24.38, 22.47]}
      - {controller: lqr-mit, published: [65.30, 49.30, 21.07, 17.65]}
      - {controller: lqr-sac, published: [28.32, 23.69, 17.56, 13.95]}
      - {controller: lqi}
      - {controller: lqr-estimate}
  - <<: *tank
    title: Whether lqr-sac differs in sway
    text: >-
      p-values on those episodes. Welch's test counts the differences between thrusters as noise, and the paired test
      does not.
    source: Table 4
    controller: lqr-sac
    columns:
      - {label: "lqr, Welch", show: welch, against: lqr, published: [4.80e-13, 1.89e-13, 3.14e-11, 1.63e-10]}
      - {label: "lqr-mit, Welch", show: welch, against: lqr-mit, published: [6.03e-6, 1.28e-10, 4.39e-8, 5.63e-4]}
      - &paired_lqr {label: "lqr, paired", show: paired, against: lqr}
      - &paired_mit {label: "lqr-mit, paired", show: paired, against: lqr-mit}
  - <<: *tank
    title: Whether lqr-sac differs in yaw
    text: p-values, likewise.
    source: Table 5
    controller: lqr-sac
    metric: yaw_sum
    columns:
      - {label: "lqr, Welch", show: welch, against: lqr, published: [7.60e-10, 1.15e-4, 1.21e-5, 1.63e-6]}
      - {label: "lqr-mit, Welch", show: welch, against: lqr-mit, published: [1.64e-13, 5.77e-15, 1.81e-4, 1.24e-8]}
      - *paired_lqr
      - *paired_mit
claims:
  - &less
    claim: After a fault of any size, LQR-SAC sways less than the LQR and the adaptive LQR.
    source: Table 2
    scenario: thruster-fault
    controller: lqr-sac
    metric: sway_sum
    below: [lqr, lqr-mit]
    cases: [{sweep: fault.efficiency, values: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}]
  - <<: *less
    claim: After a fault that leaves up to 70% of the thrust, it yaws less than both.
    metric: yaw_sum
    cases: [{sweep: fault.efficiency, values: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]}]
  - claim: With a dead thruster, it cuts the LQR's sway by 73.9% and its yaw by 57.5%.
    source: Section 5.2
    scenario: thruster-fault
    controller: lqr-sac
    below: lqr
    cases:
      - {metric: sway_sum, by: 73.9, set: {fault.efficiency: 0}}
      - {metric: yaw_sum, by: 57.5, set: {fault.efficiency: 0}}
  - &noisy
    <<: *less
    claim: On a vehicle that differs from its training, it sways significantly less than both.
    text: The paper's vehicle is real. Ours is simulated, with noise, lag and a wrong model.
    source: Tables 3 and 4
    scenario: thruster-fault-noisy
    set: {fault.detection: threshold, episodes: 40}
    cases: [{sweep: fault.efficiency, values: [0, 0.1, 0.4, 0.7]}]
  - {<<: *noisy, claim: "There, it also yaws significantly less than both.", text: "", source: Tables 3 and 5, metric: yaw_sum}
figures:
  - &plan
    title: Thruster 1 dead
    scenario: thruster-fault-noisy
    set: {fault.detection: threshold, fault.thruster: [1], fault.efficiency: 0, episodes: 1}
    x: north
    y: east
    x_label: North (m)
    y_label: East (m)
    reversed: true
    true_scale: true
    lines: *controllers
  - <<: *plan
    title: Thruster 1 at 40%
    set: {fault.detection: threshold, fault.thruster: [1], fault.efficiency: 0.4, episodes: 1}
  - <<: *plan
    title: Thruster 2 dead
    set: {fault.detection: threshold, fault.thruster: [2], fault.efficiency: 0, episodes: 1}
  - <<: *plan
    title: Thruster 2 at 40%
    set: {fault.detection: threshold, fault.thruster: [2], fault.efficiency: 0.4, episodes: 1}
  - title: The weights of lqr-sac, with thruster 1 dead and detected at once
    scenario: thruster-fault
    controller: lqr-sac
    set: {fault.thruster: [1]}
    x_label: Time (s)
    y_label: Surge weight
    lines:
      - {label: Thruster 1, y: weight1}
      - {label: Thruster 2, y: weight2}
      - {label: Thruster 3, y: weight3}
      - {label: Thruster 4, y: weight4}
