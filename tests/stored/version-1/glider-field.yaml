# A range, [low, high], is drawn uniformly for each episode; one number fixes it.
# Keys that are commented out have their defaults.
name: glider-field
description: "Dive and climb twice with slow actuators, noisy sensors and uncertain drag, lift and moment"
task: glider                     # What the controller is asked to do; it decides which other keys there are
vehicle: glider # A stock glider's name, a file's path or the glider's keys
seed: 0                          # Of all that is random
# episodes:                      # To evaluate on. Default: 50, or 1 if nothing is random
step: 0.01                       # Of the physics; subdivided where the vehicle is stiff (s)
# water_density:                 # Of the water (kg/m^3). Default: the vehicle's

glide:                           # The reference: a saw-tooth in depth, from rest on the surface
  pitch: 0.32                    # Nose down in a dive, and nose up in a climb (rad)
  sink_rate: 0.122847            # Of descent and of ascent; lowered if the glider cannot hold it (m/s)
  legs: 4                        # Dives and climbs, in turn
  leg_time: 100                  # Of each, with its turn (s)
  turn_time: 40                  # Of the smooth turn that opens each leg; 0 is a step (s)

conditions:                      # What the glider meets
  surface: true                  # The glider stops at a depth of zero
  rate_limits: true              # Without them the pump and the moving mass jump
  uncertainty: 0.25              # Each coefficient of drag, lift and moment is larger than stated by a random share, up to this
  uncertainty_period: 5          # Between draws of those shares (s)
  disturbance: none              # Added to the pitch acceleration: slow and up to 0.5 rad/s^2, or quick and up to 0.1

sensors:                         # What a controller is shown; exact by default
  position:                      # North and east
    # noise: 0                   # Standard deviation of white noise on each axis (m)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  depth:                         # Down
    noise: 0.02                  # Standard deviation of white noise on each axis (m)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  attitude:                      # Roll, pitch and heading
    noise: 0.002                 # Standard deviation of white noise on each axis (rad)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  velocity:                      # Surge, sway and heave over ground
    noise: 0.005                 # Standard deviation of white noise on each axis (m/s)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  turn_rate:                     # Roll, pitch and yaw rates
    noise: 0.002                 # Standard deviation of white noise on each axis (rad/s)
    # rate: 0                    # Of samples, which are held in between; 0 for every step (Hz)
    # dropout_rate: 0            # Mean rate at which dropouts begin (1/s)
    # dropout_time: 1            # For which a dropout gives no samples (s)
  # dead_reckoning: false        # North and east are integrated from the measured velocity and attitude, as from a DVL, and so drift
  # heading_bias_deg: 0          # Added to the measured heading throughout an episode (degrees)

ekf_pd:                          # The controller ekf-pd
  # period: 0.1                  # Between decisions; rounded to whole physics steps (s)
  # depth_bandwidth:             # Of the depth loop (rad/s). Default: what the pump's range and rate allow
  # pitch_bandwidth:             # Of the pitch loop (rad/s). Default: what the moving mass's range and rate allow
  # depth_tolerance: 0.15        # The pump rests until this much more error calls for it (m)
  # pitch_tolerance: 0.02        # The moving mass rests until this much more error calls for it (rad)

controller:                      # The controllers rlsmc and sd-rlsmc
  # law: corrected               # By which the actor learns; the paper's is as printed, with its rates
  # width: 0.05                  # Of each Gaussian, at the start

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
