# Hydrodynamics and thrust scale: MarineGym. Mass and inertia are Halocline's choice.
base: bluerov2-heavy
description: BlueROV2 Heavy with MarineGym's lower drag and thrust, the setting of the ODARRL paper
mass: 11.5
volume: 0.0116499
water_density: 997
inertia: [0.16, 0.16, 0.16]
added_mass: [5.5, 12.7, 14.57, 0.12, 0.12, 0.12]
linear_drag: [4.03, 6.22, 5.18, 0.07, 0.07, 0.07]
quadratic_drag: [18.18, 21.66, 36.99, 1.55, 1.55, 1.55]
thrusters:
  1: &curve {forward: 11.6, reverse: 9.4, dead_band: 0.075, linear_share: 0.3, lag: 0.04}
  2: *curve
  3: *curve
  4: *curve
  5: *curve
  6: *curve
  7: *curve
  8: *curve
