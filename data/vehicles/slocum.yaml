# Round figures for a shallow Slocum, as a start for `identify`: they are estimates, and not a fit to any log.
description: A 200 m Slocum glider in round figures, to be fitted to its own dives with identify
model: glider
equations: full
mass: 56
water_density: 1025
pump_volume: 0.00025
pump_arm: 0.7
pump_rate: 0.1
moving_mass: 9
moving_mass_drop: 0.04
moving_mass_travel: [-0.038, 0.038]
moving_mass_rate: 0.004
surge_added_mass: 5
heave_added_mass: 60
pitch_inertia: 20
drag: 7
induced_drag: 150
lift_slope: 250
moment_slope: -80
pitch_damping: -80
