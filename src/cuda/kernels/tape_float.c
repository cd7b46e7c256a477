/* The tape, with one lane. */
#define HALO_LANES 1
#define HALO_ISA gpu
#include "sim/tape_simd.c" // NOLINT(bugprone-suspicious-include)
