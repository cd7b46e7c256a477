# The ADRC paper's simulations have no limits on force. These are beyond what any of their controllers asks for.
base: cleaning-rov
description: cleaning-rov with forces of up to a meganewton, as the ADRC paper simulates it
thrusters:
  1: {forward: 1e6, reverse: 1e6}
  2: {forward: 1e6, reverse: 1e6}
  3: {forward: 1e6, reverse: 1e6}
  4: {forward: 1e5, reverse: 1e5}
