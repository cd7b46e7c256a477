base: track
description: As track, in a current that swings between 0.2 and 0.4 m/s every 20 s
current: {speed: 0.3, swing: 0.1, period: 20}
