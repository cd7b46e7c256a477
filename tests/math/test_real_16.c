/* Built without the instruction set of this width, so its vectors have no calling convention; all calls are inlined. */
#pragma GCC diagnostic ignored "-Wpsabi"
#define HALO_LANES 16
#include "math/real_lanes.h"
