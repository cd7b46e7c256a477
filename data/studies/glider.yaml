description: Sliding mode with an actor-critic on a glider, beside Tables 5 to 8 of its paper
paper: >-
  Enhancing Trajectory Tracking Performance of Underwater Gliders Using Finite-Time Sliding Mode Control Within a
  Reinforcement Learning Framework
text: >-
  Three sliding-mode controllers follow steps in pitch and a saw-tooth in depth. Several printed equations diverge or
  contradict one another, so ours are corrected as docs/gliders.md lists, and the actuators have a limited range, which
  the paper does not state. The row "as printed" keeps the paper's actor law and its rates, with the other corrections.
  The verdicts are on this reconstruction, not on the authors' code. Our SMC does better than the paper's, on RMSE and on
  power, which leaves learning little to gain there; where it gains is the settled error.
tables:
  - title: Uncertain hydrodynamics
    source: Table 5
    scenario: glider-uncertain
    heading: Controller
    rows: &controllers
      - {controller: smc}
      - {controller: rlsmc}
      - {controller: sd-rlsmc}
      - {label: "sd-rlsmc, as printed", controller: sd-rlsmc, set: {controller.law: paper}}
    columns:
      - {label: Depth RMSE (m), metric: depth_rmse, published: [0.0228, 0.0285, 0.0154, 0.0154]}
      - {label: Depth overshoot (%), metric: depth_overshoot, published: [0.21, 0.02, 0.01, 0.01]}
      - {label: Pitch RMSE (rad), metric: pitch_rmse, published: [0.0659, 0.0514, 0.0430, 0.0430]}
      - {label: Pitch overshoot (%), metric: pitch_overshoot, published: [36.13, 30.74, 9.77, 9.77]}
  - title: Control power with uncertain hydrodynamics
    text: Power is the mean square of the pump's setting, and of the moving mass's position.
    source: Table 6
    scenario: glider-uncertain
    heading: Controller
    rows: *controllers
    columns:
      - {label: Pump, metric: pump_power, published: [0.7841, 0.1500, 0.1573, 0.1573]}
      - {label: Moving mass (m^2), metric: mass_power, published: [0.0036, 0.0011, 0.0006, 0.0006]}
  - title: Waves
    source: Table 7
    scenario: glider-waves
    heading: Controller
    rows: *controllers
    columns:
      - {label: Depth RMSE (m), metric: depth_rmse, published: [0.0278, 0.1480, 0.0159, 0.0159]}
      - {label: Depth overshoot (%), metric: depth_overshoot, published: [0.12, 0.03, 0.05, 0.05]}
      - {label: Pitch RMSE (rad), metric: pitch_rmse, published: [0.1340, 0.1161, 0.0722, 0.0722]}
      - {label: Pitch overshoot (%), metric: pitch_overshoot, published: [113.64, 63.04, 20.39, 20.39]}
  - title: Current
    source: Table 7
    scenario: glider-current
    heading: Controller
    rows: *controllers
    columns:
      - {label: Depth RMSE (m), metric: depth_rmse, published: [0.284, 0.0401, 0.0145, 0.0145]}
      - {label: Depth overshoot (%), metric: depth_overshoot, published: [0.03, 0.02, 0.02, 0.02]}
      - {label: Pitch RMSE (rad), metric: pitch_rmse, published: [0.1082, 0.0591, 0.0304, 0.0304]}
      - {label: Pitch overshoot (%), metric: pitch_overshoot, published: [89.82, 31.79, 16.21, 16.21]}
  - title: Control power in waves and current
    source: Table 8
    heading: Controller
    rows: *controllers
    columns:
      - {label: "Pump, waves", scenario: glider-waves, metric: pump_power, published: [0.9582, 0.3234, 0.2038, 0.2038]}
      - {label: "Pump, current", scenario: glider-current, metric: pump_power, published: [0.9582, 0.1852, 0.1346, 0.1346]}
      - {label: "Mass, waves (m^2)", scenario: glider-waves, metric: mass_power, published: [0.0044, 0.0021, 0.0016, 0.0016]}
      - {label: "Mass, current (m^2)", scenario: glider-current, metric: mass_power, published: [0.0044, 0.0008, 0.0006, 0.0006]}
  - title: Settled pitch error (rad RMS)
    text: The second half of each leg, which leaves out the steps. The paper has no such table.
    metric: settled_pitch_rms
    heading: Controller
    rows: *controllers
    columns: [{scenario: glider-uncertain}, {scenario: glider-waves}, {scenario: glider-current}]
  - title: Slow actuators and noisy sensors
    text: The paper's controllers beside the one made for a real glider. The paper has no such table.
    scenario: glider-field
    heading: Controller
    rows: [{controller: smc}, {controller: rlsmc}, {controller: sd-rlsmc}, {controller: ekf-pd}]
    columns:
      - {label: Ended every leg, metric: completion_rate}
      - {label: Depth RMSE (m), metric: depth_rmse}
      - {label: Pitch RMSE (rad), metric: pitch_rmse}
      - {label: Pump's travel, metric: pump_travel}
claims:
  - &depth
    claim: SD-RLSMC follows depth more closely than SMC and RLSMC, in all three conditions.
    source: Tables 5 and 7
    controller: sd-rlsmc
    metric: depth_rmse
    below: [smc, rlsmc]
    cases: [{scenario: glider-uncertain}, {scenario: glider-waves}, {scenario: glider-current}]
  - {<<: *depth, claim: It follows pitch more closely than both., metric: pitch_rmse}
  - {<<: *depth, claim: It overshoots less in pitch than both., metric: pitch_overshoot}
  - claim: In waves and current, its RMS errors are about 42% below SMC's.
    text: Tested as at least 40%.
    source: Introduction
    controller: sd-rlsmc
    below: smc
    by: 40
    cases:
      - {scenario: glider-waves, metric: depth_rmse}
      - {scenario: glider-waves, metric: pitch_rmse}
      - {scenario: glider-current, metric: depth_rmse}
      - {scenario: glider-current, metric: pitch_rmse}
  - {<<: *depth, claim: Its pump takes less power than SMC's., source: Tables 6 and 8, metric: pump_power, below: smc}
  - {<<: *depth, claim: So does its moving mass., source: Tables 6 and 8, metric: mass_power, below: smc}
  - <<: *depth
    claim: In waves and current, it has less steady error in pitch than SMC.
    source: Section 4.2
    text: The paper says that its steady error is negligible, and gives no figure.
    metric: settled_pitch_rms
    below: smc
    cases: [{scenario: glider-waves}, {scenario: glider-current}]
figures:
  - title: Pitch in waves
    scenario: glider-waves
    y: pitch
    y_label: Pitch (rad)
    lines:
      - {controller: smc}
      - {controller: sd-rlsmc}
      - {label: reference, controller: smc, y: reference_pitch, dashed: true}
  - title: Pitch error in waves
    scenario: glider-waves
    y: pitch
    minus: reference_pitch
    y_label: Size of the error (rad)
    logarithmic: true
    lines: [{controller: smc}, {controller: sd-rlsmc}]
  - title: Disturbance of the depth, with uncertain hydrodynamics
    scenario: glider-uncertain
    y: depth_disturbance_estimate
    y_label: Acceleration (m/s^2)
    lines:
      - {controller: sd-rlsmc}
      - {label: "sd-rlsmc, as printed", controller: sd-rlsmc, set: {controller.law: paper}}
      - {label: "true", controller: sd-rlsmc, y: depth_disturbance, dashed: true}
  - &pitch
    title: Disturbance of the pitch, with uncertain hydrodynamics
    scenario: glider-uncertain
    y: pitch_disturbance_estimate
    y_label: Acceleration (rad/s^2)
    lines:
      - {controller: sd-rlsmc}
      - {label: "sd-rlsmc, as printed", controller: sd-rlsmc, set: {controller.law: paper}}
      - {label: "true", controller: sd-rlsmc, y: pitch_disturbance, dashed: true}
  - {<<: *pitch, title: "Disturbance of the pitch, in waves", scenario: glider-waves}
  - {<<: *pitch, title: "Disturbance of the pitch, in current", scenario: glider-current, window: [120, 190]}
