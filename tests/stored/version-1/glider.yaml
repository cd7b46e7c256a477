# Round figures for a shallow Slocum, as a start for `identify`: they are estimates, and not a fit to any log.
model: glider                    # Marks the file as a glider's
name: slocum
description: "A 200 m Slocum glider in round figures, to be fitted to its own dives with identify"
equations: full                  # The full ones add the ballast's inertia and the coupling between accelerations
mass: 56                         # The mass in air, with the pump at zero (kg)
excess_mass: 0                   # Over that of the water displaced, at the surface with the pump at zero (kg)
water_density: 1025              # Of the water that it was trimmed in (kg/m^3)
compressibility: 0               # The hull's, less the water's where the density is given as one number (1/Pa)
depth_gain: 0                    # K_h: mass gained at the pump's arm for each metre of depth (kg/m)
pump_volume: 0.00025             # The water taken in at a command of 1, and put out at -1 (m^3)
pump_arm: 0.7                    # r_b1: how far that water is ahead of the centre of buoyancy (m)
pump_rate: 0.1                   # The most that the pump's setting, from -1 to 1, changes in a second (1/s)
moving_mass: 9                   # m_p: the mass that slides to set the pitch (kg)
moving_mass_drop: 0.04           # r_p3: how far below the axis it would lie to give the whole righting moment (m)
moving_mass_zero: 0              # Its position when the glider lies level with the pump at zero (m)
moving_mass_travel: [-0.038, 0.038] # Its aftmost and foremost positions, which commands of -1 and 1 ask for (m)
moving_mass_rate: 0.004          # Its top speed (m/s)
surge_added_mass: 5              # M_f1; a real one is positive (kg)
heave_added_mass: 60             # M_f3 (kg)
pitch_inertia: 20                # E, which includes the added inertia (kg m^2)
drag: 7                          # K_D0: drag over speed squared, at no angle of attack (kg/m)
induced_drag: 150                # K_D: its growth with the square of that angle (kg/m/rad^2)
lift: 0                          # K_L0: lift over speed squared, at no angle of attack (kg/m)
lift_slope: 250                  # K_L: its growth with that angle (kg/m/rad)
moment: 0                        # K_M0: nose-up moment over speed squared, at no angle of attack (kg)
moment_slope: -80                # K_M: its growth with that angle (kg/rad)
pitch_damping: -80               # K_q: its growth with the pitch rate, which is negative (kg s/rad)
