description: ODARRL, its baselines and its ablations, beside Tables 4 to 8 of its paper
paper: >-
  ODARRL: Obstacle- and Disturbance-Aware End-to-End Residual Reinforcement Learning for Underwater Robot Trajectory
  Tracking with Obstacle Avoidance
text: >-
  The paper's simulator, routes, expert and Stage II budget are not published, so its figures are a guide and not the
  same measurement. Every reinforcement learner here starts from the same clone and has 250,000 frames in currents
  (100,000 with --quick), under the quick recipe. Policies fly without the supervisor. vnrs-sac is a reconstruction from
  the paper's description. Flying slowly or failing early lowers every error, so read speeds and goals with them.
  The teeth in PPO's learning curves are its checkpoints, after which every episode starts afresh on its route.
seeds: 3
set: {episodes: 50, supervisor.enabled: false}
quick: {seeds: 2, set: {episodes: 20}}

train:
  - {name: clone, scenario: track, method: odarrl, set: &clone {episodes: 1, train.current_frames: 0}}
  - &darrl
    name: darrl
    scenario: track
    method: odarrl
    from: clone
    set: &budget {episodes: 1, train.current_frames: 250000}
    quick: {set: {train.current_frames: 100000}}
  - &residual
    <<: *darrl
    name: residual
    set: {<<: [*budget, &no-dade {train.short_window: 0, train.long_window: 0}]}
  - {<<: *darrl, name: ppo, method: ppo}
  - {<<: *darrl, name: a2c, method: a2c}
  - {<<: *darrl, name: sac, method: sac}
  - {<<: *darrl, name: vnrs-sac, method: vnrs-sac}
  - {name: adjoint, scenario: track, method: adjoint, set: {episodes: 1}}
  - {<<: *darrl, name: short, set: {<<: *budget, train.long_window: 0}}
  - {<<: *darrl, name: long, set: {<<: *budget, train.short_window: 0}}
  - {<<: *darrl, name: heads-2, set: {<<: *budget, train.heads: 2}}
  - {<<: *darrl, name: heads-8, set: {<<: *budget, train.heads: 8}}

  - {name: field-clone, scenario: field, method: odarrl, set: *clone}
  - {<<: *darrl, name: field-darrl, scenario: field, from: field-clone}
  - {<<: *residual, name: field-residual, scenario: field, from: field-clone}
  - {name: field-adjoint, scenario: field, method: adjoint, set: {episodes: 1}}

  # Stage III as in the paper: the policy must find its own way round. The weaker starts have a head start.
  - &curriculum
    name: curriculum
    scenario: track-obstacles
    method: odarrl
    from: residual
    set: &stage-3
      <<: *no-dade
      episodes: 1
      reward.failure: 300
      train.detour: 0
      train.current_frames: 0
      train.obstacle_frames: 500000
      train.keep_every: 100000
    quick: {set: {train.obstacle_frames: 100000}}
  - name: cloned-ahead
    scenario: track-obstacles
    method: odarrl
    from: clone
    set: &cloned-ahead {<<: *stage-3, train.obstacle_frames: 60000, train.keep_every: 0}
  - {<<: *curriculum, name: cloned, from: cloned-ahead}
  - name: scratch-ahead
    scenario: track-obstacles
    method: odarrl
    set: &scratch-ahead
      <<: *cloned-ahead
      train.obstacle_frames: 120000
      train.clone_rounds: 0
      train.residual_horizontal: 1
      train.residual_vertical: 1
  - {<<: *curriculum, name: scratch, from: scratch-ahead}

  # The same with guidance's detour, which is the default.
  - &guided {<<: *curriculum, name: curriculum-guided, set: {<<: *stage-3, train.detour: 0.4}}
  - name: cloned-guided-ahead
    scenario: track-obstacles
    method: odarrl
    from: clone
    set: {<<: *cloned-ahead, train.detour: 0.4}
  - {<<: *guided, name: cloned-guided, from: cloned-guided-ahead}
  - name: scratch-guided-ahead
    scenario: track-obstacles
    method: odarrl
    set: {<<: *scratch-ahead, train.detour: 0.4}
  - {<<: *guided, name: scratch-guided, from: scratch-guided-ahead}

tables:
  - title: Tracking in a steady current
    text: >-
      ppo, a2c, sac and vnrs-sac train the whole policy, each with two hidden layers of 256. pid and mpc know the
      vehicle's model, and adjoint trains through it on a budget of its own.
    source: Table 4
    scenario: track
    heading: Controller
    rows:
      - &darrl-row {controller: darrl, published: [0.175, 0.312, ~, ~]}
      - {controller: clone, published: [0.570, 0.894, ~, ~]}
      - &ppo-row {controller: ppo, published: [0.257, 0.436, ~, ~]}
      - {controller: a2c, published: [0.649, 0.903, ~, ~]}
      - {controller: sac, published: [0.323, 0.582, ~, ~]}
      - {controller: vnrs-sac, published: [0.236, 0.391, ~, ~]}
      - {controller: pid}
      - {controller: mpc}
      - {controller: adjoint}
    columns: &brief
      - {label: Mean (m), metric: mean_error}
      - {label: RMSE (m), metric: rmse}
      - {label: Speed (m/s), metric: mean_speed}
      - &goals {label: Goals, metric: goal_rate}
  - title: The horizontal and vertical parts of that error
    source: Tables 4 and 5
    scenario: track
    heading: Controller
    rows:
      - {controller: darrl, published: [0.146, 0.068]}
      - {controller: clone, published: [0.514, 0.175]}
      - {controller: ppo, published: [0.228, 0.074]}
      - {controller: a2c, published: [0.574, 0.202]}
      - {controller: sac, published: [0.277, 0.113]}
      - {controller: vnrs-sac, published: [0.216, 0.095]}
      - {controller: residual, published: [0.213, 0.071]}
      - {controller: pid}
      - {controller: mpc}
      - {controller: adjoint}
    columns:
      - {label: Horizontal (m), metric: horizontal_error}
      - {label: Vertical (m), metric: vertical_error}
  - title: A current that varies in time
    text: The same controllers, not trained again. The paper's figure is from one episode.
    source: Section 4.3.2
    scenario: track-varying
    heading: Controller
    rows:
      - {controller: darrl, published: [~, 0.369, ~, ~]}
      - {controller: residual}
      - {controller: clone}
      - {controller: ppo}
      - {controller: a2c}
      - {controller: sac}
      - {controller: vnrs-sac}
      - {controller: pid}
      - {controller: mpc}
      - {controller: adjoint}
    columns: *brief
  - title: The residual and the encoder
    text: residual is DARRL without DADE. ppo has the same network and settings, and no frozen base.
    source: Table 5
    scenario: track
    heading: Controller
    rows: [*ppo-row, {controller: residual, published: [0.224, 0.388, ~, ~]}, *darrl-row]
    columns: *brief
  - title: The encoder in the field
    text: Gusts, noisy sensors, late commands and a wrong model, where history should matter most. Not in the paper.
    scenario: field
    heading: Controller
    rows:
      - {label: darrl, controller: field-darrl}
      - {label: residual, controller: field-residual}
      - {label: clone, controller: field-clone}
      - {controller: pid}
      - {controller: mpc}
      - {label: adjoint, controller: field-adjoint}
    columns: *brief
  - title: DADE's horizons
    source: Table 6
    scenario: track
    heading: Decisions seen
    rows:
      - {label: '10', controller: short, published: [~, 0.405, ~, ~]}
      - {label: '50', controller: long, published: [~, 0.347, ~, ~]}
      - {label: 10 and 50, controller: darrl, published: [~, 0.312, ~, ~]}
    columns: *brief
  - title: DADE's attention heads
    source: Table 7
    scenario: track
    heading: Heads
    rows:
      - {label: '2', controller: heads-2, published: [~, 0.368, ~, ~]}
      - {label: '4', controller: darrl, published: [~, 0.312, ~, ~]}
      - {label: '8', controller: heads-8, published: [~, 0.317, ~, ~]}
    columns: *brief
  - title: Obstacles, with the policy finding its own way
    text: >-
      As in the paper, but without DADE, which would take four times as long. Before these frames, the start from
      scratch had 120,000 among the obstacles and that from Stage I 60,000. Scratch has no base and a full-scale action.
    source: Table 8
    scenario: track-obstacles
    heading: Start, frames
    rows:
      - {label: 'Scratch, 100k', controller: scratch/frames-100000, published: [0.36, 0, 0, ~]}
      - {label: 'Stage I, 100k', controller: cloned/frames-100000, published: [0.14, 0.26, 0, ~]}
      - {label: 'Stage II, 100k', controller: curriculum/frames-100000, published: [0, 0.72, 0, ~]}
      - {label: 'Scratch, 200k', controller: scratch/frames-200000, published: [0.28, 0.4, 0, ~], quick: skip}
      - {label: 'Stage I, 200k', controller: cloned/frames-200000, published: [0.04, 0.68, 0.02, ~], quick: skip}
      - {label: 'Stage II, 200k', controller: curriculum/frames-200000, published: [0, 0.92, 0.1, ~], quick: skip}
      - {label: 'Scratch, 300k', controller: scratch/frames-300000, published: [0.26, 0.36, 0, ~], quick: skip}
      - {label: 'Stage I, 300k', controller: cloned/frames-300000, published: [0, 0.74, 0.16, ~], quick: skip}
      - {label: 'Stage II, 300k', controller: curriculum/frames-300000, published: [0, 1, 0.72, ~], quick: skip}
      - {label: 'Scratch, 400k', controller: scratch/frames-400000, published: [0.1, 0.68, 0.06, ~], quick: skip}
      - {label: 'Stage I, 400k', controller: cloned/frames-400000, published: [0, 1, 0.46, ~], quick: skip}
      - {label: 'Stage II, 400k', controller: curriculum/frames-400000, published: [0, 1, 0.94, ~], quick: skip}
      - {label: 'Scratch, 500k', controller: scratch/frames-500000, published: [0.1, 0.82, 0.1, ~], quick: skip}
      - {label: 'Stage I, 500k', controller: cloned/frames-500000, published: [0, 1, 0.74, ~], quick: skip}
      - {label: 'Stage II, 500k', controller: curriculum/frames-500000, published: [0, 1, 0.92, ~], quick: skip}
    columns: &outcomes
      - {label: Lost the heading, metric: yaw_failure_rate}
      - {label: Passed an obstacle, metric: obstacle_pass_rate}
      - *goals
      - {label: Progress (m), metric: progress}
  - title: Obstacles, with a detour from guidance
    text: The same trainings with train.detour at its default. Guidance plans the way round, and the policy learns to fly it.
    scenario: track-obstacles
    heading: Start, frames
    rows:
      - {label: 'Scratch, 100k', controller: scratch-guided/frames-100000}
      - {label: 'Stage I, 100k', controller: cloned-guided/frames-100000}
      - {label: 'Stage II, 100k', controller: curriculum-guided/frames-100000}
      - {label: 'Scratch, 200k', controller: scratch-guided/frames-200000, quick: skip}
      - {label: 'Stage I, 200k', controller: cloned-guided/frames-200000, quick: skip}
      - {label: 'Stage II, 200k', controller: curriculum-guided/frames-200000, quick: skip}
      - {label: 'Scratch, 300k', controller: scratch-guided/frames-300000, quick: skip}
      - {label: 'Stage I, 300k', controller: cloned-guided/frames-300000, quick: skip}
      - {label: 'Stage II, 300k', controller: curriculum-guided/frames-300000, quick: skip}
      - {label: 'Scratch, 400k', controller: scratch-guided/frames-400000, quick: skip}
      - {label: 'Stage I, 400k', controller: cloned-guided/frames-400000, quick: skip}
      - {label: 'Stage II, 400k', controller: curriculum-guided/frames-400000, quick: skip}
      - {label: 'Scratch, 500k', controller: scratch-guided/frames-500000, quick: skip}
      - {label: 'Stage I, 500k', controller: cloned-guided/frames-500000, quick: skip}
      - {label: 'Stage II, 500k', controller: curriculum-guided/frames-500000, quick: skip}
      - {controller: mpc}
    columns: *outcomes

claims:
  - claim: In calm water the clone tracks to within 0.05 m.
    source: Section 4.2
    scenario: track-calm
    controller: clone
    metric: mean_error
    below: 0.05
  - claim: DARRL cuts the clone's mean error in currents by 69% or more.
    source: Table 4
    scenario: track
    controller: darrl
    metric: mean_error
    below: clone
    by: 69
  - &beats {claim: DARRL has a lower mean error than PPO., source: Table 4, scenario: track, controller: darrl, metric: mean_error, below: ppo}
  - {<<: *beats, claim: DARRL has a lower mean error than A2C., below: a2c}
  - {<<: *beats, claim: DARRL has a lower mean error than SAC., below: sac}
  - {<<: *beats, claim: DARRL has a lower mean error than VNRS-SAC., below: vnrs-sac}
  - {<<: *beats, claim: 'VNRS-SAC has a lower mean error than PPO, A2C and SAC.', controller: vnrs-sac, below: [ppo, a2c, sac]}
  - {<<: *beats, claim: DARRL beats classical control., source: Section 1, below: [pid, mpc]}
  - claim: DARRL tracks in a varying current that it never met, with an RMSE under 0.369 m.
    source: Section 4.3.2
    scenario: track-varying
    controller: darrl
    metric: rmse
    below: 0.369
  - {<<: *beats, claim: A residual tracks better than a whole policy., source: Table 5, controller: residual, below: ppo}
  - {<<: *beats, claim: DADE lowers the residual's mean error., source: Table 5, below: residual}
  - <<: *beats
    claim: DADE lowers it in the field too.
    source: Not in the paper
    scenario: field
    controller: field-darrl
    below: field-residual
  - {<<: *beats, claim: Two horizons give a lower RMSE than either alone., source: Table 6, metric: rmse, below: [short, long]}
  - {<<: *beats, claim: Four heads give a lower RMSE than two., source: Table 7, metric: rmse, below: heads-2}
  - {claim: Eight heads are within 10% of four., source: Table 7, scenario: track, controller: heads-8, metric: rmse, near: darrl, by: 10}
  - &goes-round
    claim: After the curriculum, the policy finds its way round obstacles to most goals.
    source: Table 8
    scenario: track-obstacles
    controller: curriculum
    metric: goal_rate
    above: 0.5
  - claim: The curriculum gets further among obstacles than a start from Stage I or from scratch.
    source: Table 8
    scenario: track-obstacles
    controller: curriculum
    metric: progress
    above: [cloned, scratch]
  - {<<: *goes-round, claim: 'With a detour from guidance, it reaches most goals.', source: Not in the paper, controller: curriculum-guided}
  - {<<: *beats, claim: DARRL's mean error is under 0.03 m., source: Not in the paper, below: 0.03}

figures:
  - &learning
    title: Learning in currents
    y: rollout/mean_error
    y_label: Mean error while exploring (m)
    logarithmic: true
    stage: 2
    lines: [{training: darrl}, {training: residual}, {training: ppo}, {training: a2c}, {training: sac}, {training: vnrs-sac}]
  - <<: *learning
    title: Learning in the field
    lines: [{label: darrl, training: field-darrl}, {label: residual, training: field-residual}]
  - &avoiding
    title: Learning among obstacles, finding its own way
    y: rollout/success_rate
    y_label: Share of episodes that did not fail
    stage: 3
    lines:
      - {label: From Stage II, training: curriculum}
      - {label: From Stage I, training: cloned}
      - {label: From scratch, training: scratch}
  - <<: *avoiding
    title: Learning among obstacles, with a detour
    lines:
      - {label: From Stage II, training: curriculum-guided}
      - {label: From Stage I, training: cloned-guided}
      - {label: From scratch, training: scratch-guided}
  - title: Depth error in the varying current
    scenario: track-varying
    y: down
    minus: route_down
    y_label: Depth error (m)
    lines: [{controller: darrl}, {controller: residual}, {controller: ppo}, {controller: sac}]
