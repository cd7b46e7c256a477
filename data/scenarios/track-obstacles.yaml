base: track
description: As track, past two spheres that lie on the route (ODARRL's Stage III)
obstacles: {at: [0.35, 0.68], radius: 0.45, jitter: 0.3, range: 5}
