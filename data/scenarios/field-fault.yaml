base: field
description: As field, and one of thrusters 1 to 4 dies on the way, unannounced
fault: {thruster: [1, 2, 3, 4], kind: dead, distance: [0, 25], detection: never}
