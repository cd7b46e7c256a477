description: LADRC with a DDPG-tuned observer, beside Tables 7 to 9 of its paper
paper: Deep Reinforcement Learning Based Active Disturbance Rejection Control for ROV Position and Attitude Control
text: >-
  The paper's input gain and its control law diverge as printed, so ours are corrected as docs/adrc.md lists. It gives
  no controller bandwidth. ladrc has 2 rad/s, which comes nearest its figures; ddpg-ladrc has 20 rad/s and
  feed-forward, without which no observer bandwidth reaches them. The row "fixed" is that same law with its observers
  held at the top of the agent's range, so it shows what the learning adds. The paper limits no force.
train:
  - {name: ddpg-helix, scenario: adrc-helix, method: ddpg-ladrc}
  - {name: ddpg-survey, scenario: adrc-survey, method: ddpg-ladrc}
  - {name: ddpg-noisy, scenario: adrc-noisy, method: ddpg-ladrc}
  - {name: tuned, scenario: adrc-noisy, method: tune, controller: ladrc}
tables:
  - title: Steady RMS error on the helix
    text: >-
      From 60 to 70 s. The paper's z and yaw figures for DDPG are rounding noise. Peak force is over the whole episode,
      which starts 2 m off the reference.
    source: Table 7
    scenario: adrc-helix
    heading: Controller
    rows:
      - {controller: pid, published: [0.351, 0.497, 0.381, 0.004, ~]}
      - {controller: ladrc, published: [0.0285, 0.3587, 1.43e-5, 0.003, ~]}
      - {label: ddpg-ladrc, controller: ddpg-helix, published: [5.43e-5, 1.14e-4, 1.29e-14, 6.56e-9, ~]}
      - &fixed
        label: fixed
        controller: ladrc
        set: {ladrc.controller_bandwidth: 20, ladrc.observer_bandwidth: 100, ladrc.feed_forward: true}
    columns: &rms
      - {label: x (m), metric: rmse.x}
      - {label: y (m), metric: rmse.y}
      - {label: z (m), metric: rmse.z}
      - {label: Yaw (rad), metric: rmse.yaw}
      - &peak {label: Peak force (N), metric: peak_force}
  - title: Settling on the helix
    text: >-
      The last time at which the error exceeds 0.04 m or rad; 100 s means that it never settles. The paper does not
      define its settling times, so they are not shown.
    scenario: adrc-helix
    heading: Controller
    rows:
      - {controller: pid}
      - {controller: ladrc}
      - {label: ddpg-ladrc, controller: ddpg-helix}
      - *fixed
    columns:
      - {label: x (s), metric: settling_time.x}
      - {label: y (s), metric: settling_time.y}
      - {label: z (s), metric: settling_time.z}
      - {label: Yaw (s), metric: settling_time.yaw}
      - *peak
      - {label: Peak moment (N m), metric: peak_moment}
  - title: RMS error on the survey
    text: neso-dsmc is a reconstruction, since the paper gives its constants but not its equations.
    source: Table 8
    scenario: adrc-survey
    heading: Controller
    rows:
      - {controller: ladrc, published: [0.01, 0.021, 0.014, 0.003, ~]}
      - {controller: neso-dsmc, published: [0.005, 0.0003, 0.006, 0.0006, ~]}
      - {label: ddpg-ladrc, controller: ddpg-survey, published: [0.0011, 0.0002, 0.0012, 0.00029, ~]}
      - *fixed
    columns: *rms
  - title: Mean absolute error on the survey
    text: The paper's yaw figure for LADRC is above its own RMS error, which cannot be.
    source: Table 9
    scenario: adrc-survey
    heading: Controller
    rows:
      - {controller: ladrc, published: [0.005, 0.015, 0.012, 0.008]}
      - {controller: neso-dsmc, published: [0.001, 0.0003, 0.0007, 0.00028]}
      - {label: ddpg-ladrc, controller: ddpg-survey, published: [0.0006, 0.0001, 0.0005, 0.00011]}
      - *fixed
    columns:
      - {label: x (m), metric: mae.x}
      - {label: y (m), metric: mae.y}
      - {label: z (m), metric: mae.z}
      - {label: Yaw (rad), metric: mae.yaw}
  - title: With noise, limits, lag and gusts
    text: >-
      Not in the paper. A fast observer now turns noise into thrust, so the bandwidth is a real choice. The row "tuned"
      has the controller and observer bandwidths that the method tune finds.
    scenario: adrc-noisy
    heading: Controller
    rows:
      - {label: ddpg-ladrc, controller: ddpg-noisy}
      - {label: "ladrc, tuned", controller: tuned}
      - {label: "ladrc, 5 rad/s", controller: ladrc}
      - {label: "ladrc, 20 rad/s", controller: ladrc, set: {ladrc.observer_bandwidth: 20}}
    columns:
      - {label: Cost, metric: cost}
      - {label: Cut from tuned, metric: cost, show: cut, against: tuned}
      - {label: "p, paired", metric: cost, show: paired, against: tuned}
      - {label: Effort, metric: effort}
      - *peak
claims:
  - claim: On the helix, DDPG-LADRC has less steady error than PID and fixed LADRC on every axis.
    source: Table 7
    scenario: adrc-helix
    controller: ddpg-helix
    below: [pid, ladrc]
    cases: &axes [{metric: rmse.x}, {metric: rmse.y}, {metric: rmse.z}, {metric: rmse.yaw}]
  - claim: It settles sooner than both on every axis.
    source: Conclusions
    scenario: adrc-helix
    controller: ddpg-helix
    below: [pid, ladrc]
    cases: [{metric: settling_time.x}, {metric: settling_time.y}, {metric: settling_time.z}, {metric: settling_time.yaw}]
  - claim: On the survey, it has less error than fixed LADRC and NESO-DSMC on every axis.
    source: Table 8
    scenario: adrc-survey
    controller: ddpg-survey
    below: [ladrc, neso-dsmc]
    cases: *axes
  - claim: The gain comes from setting the observer online, which fixed parameters cannot match.
    text: Tested against the same law with its observers held at the top of the agent's range.
    source: Abstract
    scenario: adrc-survey
    controller: ddpg-survey
    below:
      controller: ladrc
      set: {ladrc.controller_bandwidth: 20, ladrc.observer_bandwidth: 100, ladrc.feed_forward: true}
    cases: *axes
  - claim: Setting the observer online is more robust than fixed parameters.
    text: Tested with noise, limits, lag and gusts, against tuned fixed bandwidths.
    source: Abstract
    scenario: adrc-noisy
    controller: ddpg-noisy
    metric: cost
    below: tuned
figures:
  - title: Total disturbance in y on the helix, under ladrc
    scenario: adrc-helix
    window: [10, 50]
    y_label: Force (N)
    lines:
      - {label: estimate, controller: ladrc, y: estimate_y}
      - {label: truth, controller: ladrc, y: total_disturbance_y, dashed: true}
  - title: Error of the estimate in x on the survey
    scenario: adrc-survey
    y: estimate_x
    minus: total_disturbance_x
    logarithmic: true
    y_label: Force (N)
    lines: [{controller: ladrc}, {controller: neso-dsmc}, {label: ddpg-ladrc, controller: ddpg-survey}]
  - title: Error in x on the survey
    scenario: adrc-survey
    y: error_x
    logarithmic: true
    y_label: Error (m)
    lines: [{controller: ladrc}, {controller: neso-dsmc}, {label: ddpg-ladrc, controller: ddpg-survey}]
  - title: Observer bandwidths on the survey
    scenario: adrc-survey
    controller: ddpg-survey
    y_label: Bandwidth (rad/s)
    lines: &bandwidths
      - {label: x, y: bandwidth_x}
      - {label: y, y: bandwidth_y}
      - {label: z, y: bandwidth_z}
      - {label: yaw, y: bandwidth_yaw}
  - title: Disturbance in y through a gust, under ddpg-ladrc with noise
    scenario: adrc-noisy
    controller: ddpg-noisy
    window: [20, 55]
    y_label: Force (N)
    lines:
      - {label: estimate, y: estimate_y}
      - {label: true external load, y: external_y, dashed: true}
  - title: Observer bandwidths with noise; gusts blow from 30 to 45 s and from 75 to 90 s
    scenario: adrc-noisy
    controller: ddpg-noisy
    y_label: Bandwidth (rad/s)
    lines: *bandwidths
