# A range, [low, high], is drawn uniformly for each episode; one number fixes it.
# Keys that are commented out have their defaults.
name: field-survey
description: "Survey a wall from 1 m in sideways lanes, on a tether and by dead reckoning"
task: track                      # What the controller is asked to do; it decides which other keys there are
vehicle: bluerov2-heavy # A stock vehicle's name, a file's path or the vehicle's keys
seed: 0                          # Of all that is random
# episodes:                      # To evaluate on. Default: 50, or 1 if nothing is random
step: 0.02                       # Of the physics; subdivided where the vehicle is stiff (s)
speed: 0.4                       # Along the route; lowered if the vehicle cannot hold it (m/s)
# water_density:                 # Of the water (kg/m^3). Default: the vehicle's
precision: float32               # Of the physics; float32 is vectorised, float64 is the reference
mass_scale: [0.9, 1.1]           # Multiplies mass and inertia at fixed volume
volume_scale: 1                  # Multiplies the volume; controllers are told none of these scales
added_mass_scale: [0.7, 1.3]     # Multiplies added mass, drawn for each axis
drag_scale: [0.7, 1.3]           # Multiplies drag, drawn for each axis
parameters:                      # Named numbers for expressions
  - {name: pull, value: [5, 10], training_spread: 0}
  - {name: pull_period, value: [20, 60], training_spread: 0}
  - {name: pull_phase, value: [0, 6.283], training_spread: 0}
  - {name: pull_angle, value: [-1, 1], training_spread: 0}
  - {name: stern, value: 0.23, training_spread: 0}
disturbances:                    # Loads as expressions, which add up
  - frame: body
    x: "-pull * (1 + sin(2 * pi * t / pull_period + pull_phase)) / 2 * cos(pull_angle)"
    y: "-pull * (1 + sin(2 * pi * t / pull_period + pull_phase)) / 2 * sin(pull_angle)"
    yaw: "pull * (1 + sin(2 * pi * t / pull_period + pull_phase)) / 2 * sin(pull_angle) * stern"

route:                           # Your own route, or a random one for each episode
  # file:                        # A CSV file with your route. Default: none
  points:                        # Or its points, as [north, east, down] or with keys
    - {north: 0, east: 0, down: 2, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 2, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 2.5, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 2.5, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 3, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 3, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 3.5, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 3.5, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 0, down: 4, speed: 0, heading_deg: 0, dwell: 2}
    - {north: 0, east: 6, down: 4, speed: 0, heading_deg: 0, dwell: 2}
  corner_tolerance: 0.5          # How far rounding may cut a corner of your route (m)
  smooth: false                  # Join your points by a spline instead of straight legs
  length: 35                     # Of the random route, which is flown if you give none (m)
  leg: 7                         # Between its key points (m)
  turn_deg: 60                   # Each leg after the first turns by up to this, either way (degrees)
  climb_deg: 20                  # And climbs or dives at up to this (degrees)

current:                         # The same everywhere; controllers are not told it
  speed: [0.1, 0.3]              # Of the water over the ground (m/s)
  bearing_deg: [0, 360]          # That it flows towards, clockwise from north (degrees)
  dip_deg: [-15, 15]             # Below the horizontal (degrees)
  swing: 0                       # Amplitude of a sine that is added to the speed (m/s)
  period: 20                     # Of that sine (s)
  gust: 0.05                     # Standard deviation of Gauss-Markov gusts, north and east (m/s)
  vertical_gust: 0.015           # The same, down (m/s)
  gust_time: 5                   # Their time constant (s)
  most_share: 0.5                # Scales the current down to this share of the vehicle's top speed to its weakest side; 0 leaves it be

obstacles:                       # Touching one with the vehicle's sphere ends the episode
  at: []                         # Spheres on the route, at these shares of its length
  radius: 0.45                   # Of those spheres (m)
  jitter: 0.3                    # Each is moved north and east by up to this, either way (m)
  range: 5                       # Within which a controller sees a sphere (m)
  spheres: []                    # Fixed spheres, each with a center and a radius
  planes:                        # Surface, seabed or walls, each with a point and a normal
    - {point: [1, 0, 0], normal: [-1, 0, 0]}

limits:                          # Passing one ends the episode
  off_route: 3                   # Distance from the route (m)
  yaw_error_deg: 90              # Error in heading (degrees)
  time: 0                        # 0 gives 2 x length / speed + dwells + 30 s, which suits any route (s)

fault:                           # A thruster that fails; controllers are not told which
  # thruster: []                 # The one that fails, counted from 1, or several for episodes to take in turn
  # kind: weakened               # It gives a share of its thrust, gives none, or no longer follows commands
  # efficiency: 0                # The share of its thrust that a weakened thruster gives
  # command:                     # That a stuck thruster keeps. Default: its last
  # time: 0                      # At which it fails (s)
  # distance: 0                  # Or how far along the way; given both, it fails once both have passed (m)
  # detection: instant           # When a controller is told to adapt: as the thruster fails, once the vehicle strays, or never
  # threshold: 0.1               # How far to the side it must stray (m)

actuators:                       # Between a controller and the thrusters
  # limit: 1                     # Commands are clipped to this, either way
  gain: [0.8, 1.1]               # Multiplies thrust, drawn for each thruster
  lag: [0.04, 0.15]              # The time constant that every thruster really has (s)
  delay: 0.06                    # Before a command reaches its thruster, to the nearest step (s)

sensors:                         # What a controller is shown; exact by default
  position:                      # North and east
    # noise: 0                   # Standard deviation of white noise on each axis (m)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  depth:                         # Down
    noise: 0.02                  # Standard deviation of white noise on each axis (m)
    rate: 10                     # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  attitude:                      # Roll, pitch and heading
    noise: 0.008727              # Standard deviation of white noise on each axis (rad)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  velocity:                      # Surge, sway and heave over ground
    noise: 0.02                  # Standard deviation of white noise on each axis (m/s)
    rate: 10                     # Of samples, which are held in between; 0 for every step (Hz)
    dropout_rate: 0.02           # Mean rate at which dropouts begin (1/s)
    dropout_time: [0.5, 2]       # For which a dropout gives no samples (s)
  turn_rate:                     # Roll, pitch and yaw rates
    noise: 0.01                  # Standard deviation of white noise on each axis (rad/s)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  dead_reckoning: true           # North and east are integrated from the measured velocity and attitude, as from a DVL, and so drift
  heading_bias_deg: [-1, 1]      # Added to the measured heading throughout an episode (degrees)

supervisor:                      # Takes over from a learnt controller in trouble
  # enabled: true                # Without it a learnt controller flies whatever happens
  # neutral: false               # Stop the thrusters, instead of handing over to pid
  # error: 1                     # Measured distance from the route, beyond any detour, at which it takes over (m)
  # yaw_error_deg: 70            # Measured error in heading at which it takes over (degrees)
  # stale: 5                     # By which a sensor's sample may be late before the thrusters are stopped (s)
  # blend: 0.3                   # Over which the commands ramp at each handover (s)
  # recovery: 2                  # Without trouble, and within half of each bound, before it hands back (s)

pid:                             # The controller pid
  # steps_per_decision: 1        # Physics steps for which a command is held
  lookahead: 0.8923              # The line of sight meets the route's tangent this far ahead, plus the velocity loop's response time (s)
  velocity_bandwidth: 30.74      # Of the velocity loops, before the thrusters' lag and the decision period lower it (rad/s)
  attitude_bandwidth: 5.902      # Of the roll, pitch and heading loops, before the thrusters' lag and the decision period lower it (rad/s)
  integral_share: 0.1932         # Each integrator's corner frequency over its loop's bandwidth

mpc:                             # The controller mpc
  current_drift: 0.001468        # How far the observer expects the current to wander in one second (m/s)
  clearance: 0.25                # To keep between the vehicle's sphere and any obstacle (m)
  damping: 4.64                  # The cost of changing the last plan's thrusts, as a multiple of the cost of thrust
  # steps_per_decision: 3        # Physics steps for which a command is held
  horizon: 5.108                 # How far ahead it plans (s)
  # stages: 12                   # Intervals in the horizon; the first is one decision long, and each is longer than the last
  # iterations: 1                # Gauss-Newton steps in each decision
  horizontal_error: 0.02699      # The distance beside the route that costs as much as one thruster at full thrust (m)
  vertical_error: 0.02251        # The distance above or below the route that costs as much (m)
  velocity_error: 0.1079         # The error in velocity that costs as much (m/s)
  heading_error: 0.1888          # The error in heading that costs as much (rad)
  tilt_error: 0.9863             # The roll or pitch that costs as much (rad)
  turn_rate_error: 0.2438        # The error in angular velocity that costs as much (rad/s)

mpc_nominal:                     # The controller mpc-nominal, which training imitates
  # steps_per_decision: 4        # Physics steps for which a command is held
  # horizon: 2                   # How far ahead it plans (s)
  # stages: 12                   # Intervals in the horizon; the first is one decision long, and each is longer than the last
  # iterations: 1                # Gauss-Newton steps in each decision
  # horizontal_error: 1          # The distance beside the route that costs as much as one thruster at full thrust (m)
  # vertical_error: 0.05         # The distance above or below the route that costs as much (m)
  # velocity_error: 0.4          # The error in velocity that costs as much (m/s)
  # heading_error: 0.3           # The error in heading that costs as much (rad)
  # tilt_error: 0.4              # The roll or pitch that costs as much (rad)
  # turn_rate_error: 1           # The error in angular velocity that costs as much (rad/s)

lqr:                             # The controllers lqr, lqr-mit, lqi, lqr-estimate and lqr-sac
  # steps_per_decision: 2        # Physics steps for which a command is held
  # lead: 0                      # Chase a point this far ahead, with no feedforward; with 0, hold the route's velocity (m)
  # pose_weights: [600, 600, 600, 30, 30, 30] # Q for the errors ahead, to starboard and down (1/m^2), and in roll, pitch and yaw (1/rad^2)
  # velocity_weights: [30, 15, 15, 0.05, 0.05, 0.05] # Q for the errors in u, v, w, p, q and r
  # thrust: 0.3                  # Sets R: the share of a thruster's full thrust that costs 1
  # sway_adaptation: 0.8         # For lqr-mit: each decision adds this times the squared error to starboard to its weight
  # yaw_adaptation: 0.02         # For lqr-mit: the same, in yaw
  # sway_integral: 600           # For lqi: Q for the integral of the error to starboard
  # yaw_integral: 30             # For lqi: the same, in yaw
  # significance: 6              # For lqr-estimate: standard errors by which a fault must stand out before it is acted on

ladrc:                           # The controller ladrc
  controller_bandwidth: [1.597, 2.075, 1.957, 6.088] # Of the PD law: one number, or x, y, z and yaw. Roll and pitch take yaw's (rad/s)
  observer_bandwidth: [6.121, 6.172, 3.128, 9.024] # Of the extended state observer, likewise (rad/s)
  # feed_forward: true           # Add the reference's acceleration to the PD law

ddpg_ladrc:                      # The controller that the method ddpg-ladrc trains
  # controller_bandwidth: [6, 6, 6, 6] # Of the PD law: one number, or x, y, z and yaw. Roll and pitch take yaw's (rad/s)
  # observer_bandwidth: [15, 60] # The range within which the agent sets each observer's (rad/s)
  # feed_forward: true           # Add the reference's acceleration to the PD law
  # period: 0.32                 # Between the agent's actions (s)
  # memory: 1                    # Time constant of the filtered errors among its inputs (s)
  # error_scale: [0.001, 0.001, 0.001, 0.001] # Divides the errors among its inputs; about half of each sensor's noise, if there is any (m, rad)

ddpg:                            # How the method ddpg-ladrc learns
  # frames: 20000                # Decisions to train on, summed over environments
  # environments: 4              # Episodes flown at once
  # warm_up: 1000                # Frames of uniformly random actions before the first update
  # updates_per_frame: 1         # Gradient steps for each frame after those
  # replay: 100000               # Frames that the replay buffer holds
  # minibatch: 64                # Frames in one gradient step
  # layers: 2                    # Hidden layers of the actor and of each critic
  # units: 64                    # Rectified units in each of them
  # actor_rate: 0.001            # Adam's learning rate for the actor
  # critic_rate: 0.0005          # The same, for the critics
  # final_rate_share: 1          # Both rates fall linearly to this share by the last frame
  # gamma: 0.98                  # Discount for each decision
  # target_rate: 0.005           # Share of the way that the target networks move at each update
  # noise_variance: 0.2          # Of the Gaussian exploration noise at the start; actions span -1 to 1
  # noise_decay: 1e-05           # Share of that variance lost with each frame

adjoint:                         # How the method adjoint learns
  # updates: 1500                # Steps of Adam, each on one window of every environment
  # environments: 64             # Episodes flown at once, rounded up to a multiple of 16
  # window: 32                   # Decisions through which a gradient is taken
  # steps_per_decision:          # Physics steps for which a command is held. Default: as many as fit in 0.04 s
  # units: 64                    # In each of the network's two hidden layers
  # learning_rate: 0.006         # Adam's, at the start; it falls linearly to zero
  # survey_share: 0.25           # Share of routes with corners, stops and vertical legs, and of episodes flown slowly, sideways or not at all
  # detour: 0.4                  # Gap that guidance leaves as it bends the route round an obstacle; 0 ignores obstacles (m)
  cost:                          # The weights of what training minimises
    # across: 6                  # Against distance across the route, or from a stop (1/m)
    # along: 1.5                 # Against falling behind the planned speed, or running ahead (1/m)
    # heading: 0.8               # Against the error in heading (1/rad)
    # tilt: 1                    # Against the square of roll and pitch (1/rad^2)
    # turning: 0.05              # Against the square of the error in turn rates (s^2/rad^2)
    # command_change: 10         # Against the mean square change of the commands at a decision
    # effort: 0.03               # Against the mean square of the commands

reward:                          # What the method odarrl maximises
  # progress: 60                 # For progress along the route (1/m)
  # horizontal: 2                # Against horizontal error, at each physics step (1/m)
  # vertical: 2                  # Against vertical error (1/m)
  # yaw: 0.4                     # Against yaw error (1/rad)
  # overspeed: 2                 # Times the progress beyond the planned speed that is taken back: 1 caps it, 2 penalises it
  # failure: 0                   # Against an episode's failing, for any reason
  # command_change: 8            # Against the mean square change of the commands
  # safe_clearance: 0.25         # Gap to keep between an obstacle and the vehicle's sphere (m)
  # pass_clearance: 0.6          # Gap beyond which an obstacle can count as passed (m)
  # pass_margin: 1.5             # Progress beyond its radius and the safe clearance, after which it can (m)
  # recovery_error: 0.1          # Horizontal error at which recovery ends early (m)
  # recovery_steps: 100          # Physics steps over which the tracking penalties return
  # avoid_horizontal: 0          # Share of the horizontal penalty kept while avoiding
  # avoid_yaw: 0.1               # Share of the yaw penalty kept while avoiding
  # avoid_progress: 0            # Added for progress while avoiding (1/m)
  # avoid_growth: 0              # For moving away from the obstacle (1/m)
  # shortfall: 2                 # Against the squared share of the safe clearance that is lacking
  # entry: 1                     # Against first coming within the safe clearance
  # collision: 20                # Against a collision, on top of failure
  # off_detour: 2                # Against the distance from guidance's detour (1/m)

train:                           # How the method odarrl learns
  # recipe: quick                # Sets the other train and reward keys: quick takes minutes, paper is Tables 1 to 3 as printed
  # steps_per_decision: 4        # Physics steps for which the policy's command is held
  # survey_share: 0.25           # Share of training routes that have sharp corners, stops and vertical legs, as users' routes do
  # detour: 0.4                  # Gap that guidance leaves as it bends the route round an obstacle; at 0 the policy must find its own way (m)
  # clone_samples: 60000         # Stage I: decisions of the expert to learn from; a fifth are kept for validation
  # clone_rounds: 4              # Stage I: rounds of gathering and fitting. After the first, the clone flies and the expert corrects it
  # clone_epochs: 10             # Stage I: passes over the samples in each round
  # clone_noise: 1               # Stage I: slow noise on the commands, in units of the residual's scale, to show how to recover
  # current_frames: 500000       # Stage II: decisions to train on in currents, summed over environments
  # obstacle_frames: 400000      # Stage III: decisions to train on among obstacles, if the scenario has any
  # environments: 64             # Episodes flown at once
  # rollout: 32                  # Decisions in each environment between updates
  # epochs: 4                    # PPO's passes over a rollout
  # encoder_epochs: 1            # How many of those, counted from the last, also train DADE; the others reuse its features
  # minibatch: 512               # Decisions in one gradient step
  # learning_rate: 0.0005        # Adam's, at the start of a stage
  # final_learning_rate: 2e-05   # At its end; it falls linearly
  # gamma: 0.97                  # Discount for each decision
  # lambda: 0.9                  # Of generalised advantage estimation
  # clip: 0.2                    # PPO's bound on the change of an action's probability
  # entropy: 0.0005              # Weight of the entropy bonus
  # initial_std: 0.6             # Of the residual's Gaussian at the start of Stage II, before scaling
  # residual_horizontal: 0.4     # Scale of the residual command, for thrusters that push horizontally
  # residual_vertical: 0.3       # The same, for those that push vertically
  # short_window: 10             # Decisions that DADE's short branch sees; 0 drops it
  # long_window: 50              # Decisions that its long branch sees; 0 drops it
  # heads: 4                     # DADE's attention heads: 2, 4 or 8
  # dropout: 0                   # DADE's, while it is being updated

tune:                            # How the method tune searches a classical controller's gains
  # controller: ""
  # keys: ""
  # metrics: ""
  # generations: 40              # Of the search
  # population:                  # Candidates in a generation. Default: 4 + 3 ln(numbers searched)
  # episodes:                    # That every candidate flies; evaluation uses others. Default: the scenario's, up to 16
  # spread: 2                    # The factor by which the first candidates' values typically differ from the scenario's
  # reach: 100                   # The largest factor by which a value may differ
  # command_rate: 0.5            # How fast commands may change on average without penalty, unless the untuned controller's are faster (1/s)
