# Table 2 and section 2.4 of the glider paper that docs/gliders.md cites; the masses and arms follow from the latter's
# coefficients. The negative added mass is the paper's, and is not physical. The actuators' limits are this project's.
description: The 68 kg glider of the sliding-mode paper, as it was identified from a sea trial
model: glider
mass: 68
excess_mass: -0.2385
water_density: 1022.7
depth_gain: -0.000257
pump_volume: 0.00139826
pump_arm: 0.75
pump_rate: 0.03
moving_mass: 15
moving_mass_drop: 0.014
moving_mass_travel: [-0.1, 0.1]
moving_mass_rate: 0.005
surge_added_mass: -59.16
heave_added_mass: 114.37
pitch_inertia: 20.8
drag: 6.33
induced_drag: 271.37
lift: 5.85
lift_slope: 136.48
moment: 2.1
moment_slope: -124.6
pitch_damping: -134.02
