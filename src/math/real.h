/* The number type of code that is written once. In an ordinary source file `real` is one float64. In a *_simd.c file
 * the build defines HALO_LANES, and `real` is that many float32 lanes, each a vehicle of its own. A GPU's
 * thread has one such lane.
 *
 * Such code branches only on what all lanes share, and uses pick() for the rest. Comparisons give a `mask`, combined
 * with &, | and negate(). A scalar that float32 cannot hold exactly goes through splat(). */
#ifndef HALO_MATH_REAL_H
#define HALO_MATH_REAL_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define HALO_PI 3.14159265358979323846
#define HALO_INLINE static inline __attribute__((always_inline))

#if defined HALO_LANES && HALO_LANES > 1
#include "math/real_vector.h"
#else

enum { LANES = 1 };
#ifdef HALO_LANES
typedef float scalar;
#define FOR_REAL(function) function##f
#else
typedef double scalar; /* one lane of a real */
#define FOR_REAL(function) function
#endif
typedef scalar real;
typedef int32_t whole;
typedef uint32_t unsigned_whole;
typedef int32_t mask;
#define LANE(x, lane) ((&(x))[(lane)*0])
#define HALO_UNROLLED

HALO_INLINE real splat(double x) { return x; }
HALO_INLINE whole splat_whole(int32_t x) { return x; }
HALO_INLINE real pick(mask m, real yes, real no) { return m ? yes : no; }
HALO_INLINE whole pick_whole(mask m, whole yes, whole no) { return m ? yes : no; }
HALO_INLINE bool any(mask m) { return m != 0; }
HALO_INLINE real to_real(whole x) { return x; }
/* Towards zero. */
HALO_INLINE whole to_whole(real x) { return (whole)x; }
/* a - b, modulo 2^32. */
HALO_INLINE whole wrapping_difference(whole a, whole b) { return (whole)((uint32_t)a - (uint32_t)b); }
HALO_INLINE real absolute(real x) { return FOR_REAL(fabs)(x); }
HALO_INLINE real lesser(real a, real b) { return a < b ? a : b; }
HALO_INLINE real greater(real a, real b) { return a > b ? a : b; }
HALO_INLINE real root(real x) { return FOR_REAL(sqrt)(x); }
HALO_INLINE real nearest_whole(real x) { return FOR_REAL(rint)(x); }
HALO_INLINE real sine(real angle) { return FOR_REAL(sin)(angle); }
HALO_INLINE real cosine(real angle) { return FOR_REAL(cos)(angle); }
HALO_INLINE real angle_of(real y, real x) { return FOR_REAL(atan2)(y, x); }

/* Row `index` of a table of four columns. */
HALO_INLINE void gather4(const int32_t (*table)[4], whole index, whole out[4]) {
    for (int i = 0; i < 4; i++)
        out[i] = table[index][i];
}

/* Reads `count` values of each lane from that lane's row; rows are `stride` apart. */
HALO_INLINE void load_rows(const float *rows, int stride, real *values, int count) {
    (void)stride;
    for (int i = 0; i < count; i++)
        values[i] = rows[i];
}

/* Writes `count` values of each lane as that lane's row; rows are `stride` apart. */
HALO_INLINE void store_rows(const real *values, int count, float *rows, int stride) {
    (void)stride;
    for (int i = 0; i < count; i++)
        rows[i] = (float)values[i];
}

#endif

HALO_INLINE mask negate(mask m) { return m == 0; }
/* NaN stays NaN. */
HALO_INLINE real clamp(real x, double low, double high) { return lesser(splat(high), greater(splat(low), x)); }
HALO_INLINE real square(real x) { return x * x; }
/* 1 where the mask is set, else 0. */
HALO_INLINE real indicator(mask m) { return pick(m, splat(1), splat(0)); }
/* To [-pi, pi]. */
HALO_INLINE real wrap_angle(real angle) {
    return angle - splat(2 * HALO_PI) * nearest_whole(angle * splat(0.5 / HALO_PI));
}

#endif
