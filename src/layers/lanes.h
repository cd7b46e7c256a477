/* What the networks' *_simd.c files add to math/real.h. Here the lanes of a `real` are neighbours in a row. */
#ifndef HALO_LAYERS_LANES_H
#define HALO_LAYERS_LANES_H

#include "math/real.h"

#define LOG2_E 1.4426950408889634

#if defined(__SANITIZE_ADDRESS__) /* where unrolled loops take a minute to compile */
#define UNROLLED
#define PARTLY_UNROLLED
#define TWICE_UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#define PARTLY_UNROLLED _Pragma("clang loop unroll_count(4)")
#define TWICE_UNROLLED _Pragma("clang loop unroll_count(2)")
#else
#define TWICE_UNROLLED _Pragma("GCC unroll 2")
#define UNROLLED _Pragma("GCC unroll 16")
#define PARTLY_UNROLLED _Pragma("GCC unroll 4")
#endif

/* Unlike memcpy, a store of this type tells the compiler that only floats have changed. */
typedef real unaligned_real __attribute__((aligned(sizeof(float))));
typedef quad unaligned_quad __attribute__((aligned(sizeof(float))));
HALO_INLINE real load(const float *from) { return *(const unaligned_real *)from; }
HALO_INLINE void store(float *to, real x) { *(unaligned_real *)to = x; }
HALO_INLINE void add_to(float *sum, real x) { store(sum, load(sum) + x); }
/* Keeps an address in one register, and loads in the order written. GCC would work out each of its
 * neighbours afresh, or put off their loads until it runs out of registers. */
HALO_INLINE const float *as_given(const float *address) {
    __asm__ volatile("" : "+r"(address) : : "memory");
    return address;
}

HALO_INLINE real spread(float x) { return x - (real){0}; }
HALO_INLINE int whole_vectors(int count) { return (count + LANES - 1) / LANES * LANES; }

/* load_some and store_some touch only the first `count` floats, or all lanes if that is more. Other lanes load as 0. */
#if defined(X86) && HALO_LANES == 16
HALO_INLINE __mmask16 first_lanes(int count) { return (__mmask16)(count < LANES ? (1U << count) - 1 : ~0U); }
HALO_INLINE real load_some(const float *from, int count) { return _mm512_maskz_loadu_ps(first_lanes(count), from); }
HALO_INLINE void store_some(float *to, real x, int count) { _mm512_mask_storeu_ps(to, first_lanes(count), x); }
#elif defined(X86) && HALO_LANES == 8
HALO_INLINE __m256i first_lanes(int count) { return (__m256i)((whole){0, 1, 2, 3, 4, 5, 6, 7} < count); }
HALO_INLINE real load_some(const float *from, int count) {
    return count >= LANES ? load(from) : (real)_mm256_maskload_ps(from, first_lanes(count));
}
HALO_INLINE void store_some(float *to, real x, int count) {
    if (count >= LANES)
        store(to, x);
    else
        _mm256_maskstore_ps(to, first_lanes(count), x);
}
#else
HALO_INLINE real load_some(const float *from, int count) {
    if (count >= LANES)
        return load(from);
    real x = {0};
    memcpy(&x, from, (size_t)count * sizeof *from);
    return x;
}
HALO_INLINE void store_some(float *to, real x, int count) {
    if (count >= LANES)
        store(to, x);
    else
        memcpy(to, &x, (size_t)count * sizeof *to);
}
#endif

/* Four floats from each of LANES / 4 places, `step` apart. */
HALO_INLINE real load_quads(const float *from, ptrdiff_t step) {
#define AT(i) load_quad(from + (i)*step)
#if defined(X86) && HALO_LANES == 16
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(AT(1), AT(0))), _mm256_set_m128(AT(3), AT(2)), 1);
#elif defined(X86) && HALO_LANES == 8
    return _mm256_set_m128(AT(1), AT(0));
#else
    quad parts[LANES / 4];
    for (int i = 0; i < LANES / 4; i++)
        parts[i] = AT(i);
    return load((const float *)parts);
#endif
#undef AT
}

HALO_INLINE void store_quads(float *to, ptrdiff_t step, real x) {
#define PART(group) __builtin_shufflevector(x, x, (group), (group) + 1, (group) + 2, (group) + 3)
    const quad parts[] = {QUADS(PART)};
#undef PART
    UNROLLED for (int i = 0; i < LANES / 4; i++) * (unaligned_quad *)(to + i * step) = parts[i];
}

/* The same four floats in every quad. */
HALO_INLINE real spread_quad(const float *from) {
#if defined(X86) && HALO_LANES == 16
    return _mm512_broadcast_f32x4(load_quad(from));
#elif defined(X86) && HALO_LANES == 8
    return _mm256_broadcast_ps((const __m128 *)from);
#else
    return load_quads(from, 0);
#endif
}

/* Lane i gets lane i ^ distance. */
#define SWAPPED_QUAD(i, distance) \
    (i) ^ (distance), ((i) + 1) ^ (distance), ((i) + 2) ^ (distance), ((i) + 3) ^ (distance)
#define NEIGHBOURS(i) SWAPPED_QUAD(i, 1)
#define NEAR_QUAD(i) SWAPPED_QUAD(i, 4 % HALO_LANES)
#define FAR_QUAD(i) SWAPPED_QUAD(i, 8 % HALO_LANES)
HALO_INLINE real swap_neighbours(real x) { return __builtin_shufflevector(x, x, QUADS(NEIGHBOURS)); }

/* Every quad becomes the sum of the quads, or their greatest, lane by lane. */
HALO_INLINE real sum_of_quads(real x) {
    x = LANES > 4 ? x + __builtin_shufflevector(x, x, QUADS(NEAR_QUAD)) : x;
    return LANES > 8 ? x + __builtin_shufflevector(x, x, QUADS(FAR_QUAD)) : x;
}
HALO_INLINE real greatest_of_quads(real x) {
    x = LANES > 4 ? greater(x, __builtin_shufflevector(x, x, QUADS(NEAR_QUAD))) : x;
    return LANES > 8 ? greater(x, __builtin_shufflevector(x, x, QUADS(FAR_QUAD))) : x;
}
#undef SWAPPED_QUAD
#undef NEIGHBOURS
#undef NEAR_QUAD
#undef FAR_QUAD

/* a b + c. Spelt out, since a compiler may fuse one loop and not another, and rows must not depend on their block. */
HALO_INLINE real multiply_add(real a, real b, real c) {
#if defined(X86) && defined(__FMA__)
    return X86(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

/* A bit for each lane that is true, the first lowest. */
HALO_INLINE uint32_t lane_bits(mask m) {
#if defined(X86) && HALO_LANES == 16
    return _mm512_movepi32_mask((__m512i)m);
#elif defined(X86)
    return (uint32_t)X86(movemask)((real)m);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)m[lane] & 1U << lane;
    return bits;
#endif
}

/* A bit for each of 64 values that is not zero. */
HALO_INLINE uint64_t nonzero_bits(const float *values) {
    uint64_t bits = 0;
    UNROLLED for (int i = 0; i < 64; i += LANES) bits |= (uint64_t)lane_bits(load(values + i) != 0) << i;
    return bits;
}

/* The sum of the lanes. */
HALO_INLINE float total(real x) {
    x = sum_of_quads(x);
    quad sum = __builtin_shufflevector(x, x, 0, 1, 2, 3);
    sum += __builtin_shufflevector(sum, sum, 2, 3, 2, 3);
    return sum[0] + sum[1];
}

enum { MAX_POWERS = 5 };

/* 2^x in place, for |x| < 126, within 3e-7 of its value: a polynomial on [-1/2, 1/2], moved by a whole exponent.
 * Several vectors go in step, to hide the latency. */
HALO_INLINE void powers_of_two(real *x, const int count) {
    static const float coefficients[] = {1.0000001F,    0.69314697F,   0.24022120F,
                                         5.5507133e-2F, 9.6755413e-3F, 1.3276472e-3F};
    real shifted[MAX_POWERS], fraction[MAX_POWERS];
    UNROLLED for (int i = 0; i < count; i++) {
        shifted[i] = x[i] + 0x1.8p23F; /* its low bits hold round(x) */
        fraction[i] = x[i] - (shifted[i] - 0x1.8p23F);
        x[i] = spread(coefficients[5]);
    }
    UNROLLED for (int power = 4; power >= 0; power--) {
        UNROLLED for (int i = 0; i < count; i++) { x[i] = x[i] * fraction[i] + coefficients[power]; }
    }
    UNROLLED for (int i = 0; i < count; i++) {
        x[i] = (real)((unsigned_whole)x[i] + ((unsigned_whole)shifted[i] << 23));
    }
}

#endif
