#define HALO_LANES 4
#include "math/real_lanes.h"
