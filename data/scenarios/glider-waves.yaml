# Case 2 of the glider paper that docs/gliders.md cites, with the disturbance (43).
base: glider-uncertain
description: Dive and climb twice against a large, slow disturbance in pitch, with instant actuators
conditions: {uncertainty: 0, disturbance: waves}
