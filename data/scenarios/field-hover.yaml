base: field
description: Hold a position and a heading for 60 s, in the conditions of field
route:
  points:
    - {north: 0, east: 0, down: 5, heading_deg: 0, dwell: 60}
