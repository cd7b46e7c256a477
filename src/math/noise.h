/* Random numbers over `real`. Each is a function of a key and a count, so every lane and precision gets the same. */
#ifndef HALO_MATH_NOISE_H
#define HALO_MATH_NOISE_H

#include "math/vector.h"

/* The mixer is Wellons's lowbias32. */
HALO_INLINE unsigned_whole noise_bits(whole key, whole count) {
    unsigned_whole x = (unsigned_whole)key + (unsigned_whole)count * 0x9e3779b9U;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

/* In [0, 1). */
HALO_INLINE real uniform_noise(whole key, whole count) {
    return to_real((whole)(noise_bits(key, count) >> 8)) * 0x1p-24F;
}

/* Of mean 0 and variance 1, and nearly normal: the sum of four uniform bytes. */
HALO_INLINE real white_noise(whole key, whole count) {
    const unsigned_whole bits = noise_bits(key, count), pairs = (bits & 0xff00ffU) + (bits >> 8 & 0xff00ffU);
    return (to_real((whole)((pairs & 0xffffU) + (pairs >> 16))) - 510) * splat(1 / sqrt(65535.0 / 3));
}

/* Three of them, at the counts from `first`. */
HALO_INLINE vec3 white_noise3(whole key, whole first) {
    return (vec3){white_noise(key, first), white_noise(key, first + 1), white_noise(key, first + 2)};
}

#endif
