description: Follow a random 35 m route in still water (ODARRL's Stage I)
vehicle: bluerov2-heavy-marinegym
step: 0.016
speed: 0.85
mass_scale: [0.9, 1.1]
route: {length: 35, leg: 7, turn_deg: 60, climb_deg: 20}
limits: {off_route: 3, yaw_error_deg: 90, time: 80}
