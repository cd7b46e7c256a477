/* Counter-based random numbers. A stream is named by a seed and a path of indices, so what it yields does not depend
 * on which thread draws from it, or when. The mixer is SplitMix64's (Steele, Lea and Flood 2014). */
#ifndef HALO_MATH_RANDOM_H
#define HALO_MATH_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t counter;
} halo_random;

static inline uint64_t halo_random_bits(halo_random *random) {
    uint64_t z = random->counter += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* The `index`th independent child of a stream. */
static inline halo_random halo_random_fork(halo_random parent, uint64_t index) {
    halo_random mixed = {halo_random_bits(&parent) ^ index};
    return (halo_random){halo_random_bits(&mixed)};
}

static inline halo_random halo_random_seed(uint64_t seed) { return halo_random_fork((halo_random){0}, seed); }

/* In [low, high). */
static inline double halo_random_uniform(halo_random *random, double low, double high) {
    return low + (high - low) * 0x1p-53 * (double)(halo_random_bits(random) >> 11);
}

/* In [0, count). */
static inline int halo_random_below(halo_random *random, int count) {
    return (int)((halo_random_bits(random) >> 32) * (uint64_t)count >> 32);
}

/* Standard normal, by the Box-Muller transform. */
static inline double halo_random_normal(halo_random *random) {
    const double radius = sqrt(-2 * log(1 - halo_random_uniform(random, 0, 1)));
    return radius * cos(halo_random_uniform(random, 0, 6.283185307179586));
}

/* Fisher-Yates. */
static inline void halo_random_shuffle(halo_random *random, int *items, int count) {
    for (int i = count - 1; i > 0; i--) {
        const int j = halo_random_below(random, i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

#endif
