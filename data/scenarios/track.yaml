base: track-calm
description: Follow a random 35 m route in an unknown, steady current (ODARRL's Stage II)
current:
  speed: [0.2, 0.4]
  bearing_deg: [0, 360]
  dip_deg: [-15, 15]
