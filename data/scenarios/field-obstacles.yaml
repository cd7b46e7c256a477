base: field-fault
description: As field-fault, past two spheres that lie on the route
obstacles: {at: [0.35, 0.68], radius: 0.45, jitter: 0.3, range: 5}
