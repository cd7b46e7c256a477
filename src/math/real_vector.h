/* The float32 vector half of math/real.h, on GCC and Clang vector types. Include that file, not this one. */
#ifndef HALO_MATH_REAL_VECTOR_H
#define HALO_MATH_REAL_VECTOR_H

#include <stddef.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { LANES = HALO_LANES };
typedef float scalar;
typedef float real __attribute__((vector_size(4 * HALO_LANES)));
typedef int32_t whole __attribute__((vector_size(4 * HALO_LANES)));
typedef whole mask;
#define LANE(x, lane) ((x)[lane])
/* Before a short loop of known length, so that its vectors stay in registers and its constants are folded. */
#define HALO_UNROLLED _Pragma("GCC unroll 20")

typedef uint32_t unsigned_whole __attribute__((vector_size(4 * HALO_LANES)));
typedef float quad __attribute__((vector_size(16)));

/* X86(name) is the intrinsic of this width. QUADS(f) lists f(0), f(4), ... for each group of four lanes. */
#if HALO_LANES == 16
#define QUADS(f) f(0), f(4), f(8), f(12)
#ifdef __AVX512F__
#define X86(name) _mm512_##name##_ps
#endif
#elif HALO_LANES == 8
#define QUADS(f) f(0), f(4)
#ifdef __AVX__
#define X86(name) _mm256_##name##_ps
#endif
#else
#define QUADS(f) f(0)
#ifdef __x86_64__
#define X86(name) _mm_##name##_ps
#endif
#endif

HALO_INLINE real splat(double x) { return (float)x - (real){0}; }
HALO_INLINE whole splat_whole(int32_t x) { return x + (whole){0}; }
HALO_INLINE whole pick_whole(mask m, whole yes, whole no) { return (m & yes) | (~m & no); }
HALO_INLINE real pick(mask m, real yes, real no) { return (real)pick_whole(m, (whole)yes, (whole)no); }
HALO_INLINE real to_real(whole x) { return __builtin_convertvector(x, real); }
HALO_INLINE whole to_whole(real x) { return __builtin_convertvector(x, whole); }
HALO_INLINE whole wrapping_difference(whole a, whole b) { return (whole)((unsigned_whole)a - (unsigned_whole)b); }
HALO_INLINE real absolute(real x) { return (real)((whole)x & INT32_MAX); }
/* For |x| < 2^22: the sum has no bits left for a fraction. */
HALO_INLINE real nearest_whole(real x) { return (x + 0x1.8p23F) - 0x1.8p23F; }

#ifdef X86
HALO_INLINE real lesser(real a, real b) { return X86(min)(a, b); }
HALO_INLINE real greater(real a, real b) { return X86(max)(a, b); }
HALO_INLINE real root(real x) { return X86(sqrt)(x); }
#else
HALO_INLINE real lesser(real a, real b) { return pick(a < b, a, b); }
HALO_INLINE real greater(real a, real b) { return pick(a > b, a, b); }
HALO_INLINE real root(real x) {
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = sqrtf(x[lane]);
    return x;
}
#endif

HALO_INLINE bool any(mask m) {
#if defined(X86) && HALO_LANES == 16
    return _mm512_movepi32_mask((__m512i)m) != 0;
#elif defined(X86)
    return X86(movemask)((real)m) != 0;
#else
    int32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= m[lane];
    return bits != 0;
#endif
}

/* Folded to [-pi/2, pi/2], then Taylor's series to the 11th power; error under 1e-6 within a turn of zero. */
HALO_INLINE real sine(real angle) {
    const real halves = nearest_whole(angle * splat(1 / HALO_PI)), x = angle - splat(HALO_PI) * halves, y = x * x;
    const real tail = 1.F / 120 + y * (-1.F / 5040 + y * (1.F / 362880 - y * (1.F / 39916800)));
    const real value = x * (1 + y * (-1.F / 6 + y * tail));
    return pick(halves == 2 * nearest_whole(0.5F * halves), value, -value);
}

HALO_INLINE real cosine(real angle) { return sine(angle + splat(HALO_PI / 2)); }

/* atan2, folded to |t| <= tan(pi/8), then Taylor's series to the 13th power; error under 1e-6. */
HALO_INLINE real angle_of(real y, real x) {
    const real low = lesser(absolute(x), absolute(y)), high = greater(splat(1e-30), greater(absolute(x), absolute(y)));
    const mask past_eighth = low > 0.41421356F * high;
    const real t = pick(past_eighth, low - high, low) / pick(past_eighth, low + high, high), s = t * t;
    const real tail = -1.F / 7 + s * (1.F / 9 + s * (-1.F / 11 + s * (1.F / 13)));
    real angle = t * (1 + s * (-1.F / 3 + s * (1.F / 5 + s * tail))) + pick(past_eighth, splat(HALO_PI / 4), splat(0));
    angle = pick(absolute(y) > absolute(x), splat(HALO_PI / 2) - angle, angle);
    angle = pick(x < 0, splat(HALO_PI) - angle, angle);
    return pick(y < 0, -angle, angle);
}

/* Transposes the 4 x 4 block that four vectors hold in each group of four lanes. */
HALO_INLINE void transpose_quads(real v[4]) {
#define LOW(i) (i), (i) + HALO_LANES, (i) + 1, (i) + 1 + HALO_LANES
#define HIGH(i) LOW((i) + 2)
#define FRONT(i) (i), (i) + 1, (i) + HALO_LANES, (i) + 1 + HALO_LANES
#define BACK(i) FRONT((i) + 2)
    const real a = __builtin_shufflevector(v[0], v[1], QUADS(LOW)), b = __builtin_shufflevector(v[2], v[3], QUADS(LOW));
    const real c = __builtin_shufflevector(v[0], v[1], QUADS(HIGH)),
               d = __builtin_shufflevector(v[2], v[3], QUADS(HIGH));
    v[0] = __builtin_shufflevector(a, b, QUADS(FRONT));
    v[1] = __builtin_shufflevector(a, b, QUADS(BACK));
    v[2] = __builtin_shufflevector(c, d, QUADS(FRONT));
    v[3] = __builtin_shufflevector(c, d, QUADS(BACK));
#undef LOW
#undef HIGH
#undef FRONT
#undef BACK
}

HALO_INLINE quad load_quad(const void *from) {
    quad q;
    memcpy(&q, from, sizeof q);
    return q;
}

/* Four values from each lane's row, as a vector for each column. This beats four gather instructions. */
HALO_INLINE void load_columns(const void *const rows[LANES], real columns[4]) {
    for (int i = 0; i < 4; i++) {
#define ROW(group) load_quad(rows[i + (group)])
#if defined(X86) && HALO_LANES == 16
        columns[i] = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(ROW(4), ROW(0))),
                                        _mm256_set_m128(ROW(12), ROW(8)), 1);
#elif defined(X86) && HALO_LANES == 8
        columns[i] = _mm256_set_m128(ROW(4), ROW(0));
#else
        const quad parts[] = {QUADS(ROW)};
        memcpy(&columns[i], parts, sizeof parts);
#endif
#undef ROW
    }
    transpose_quads(columns);
}

HALO_INLINE void gather4(const int32_t (*table)[4], whole index, whole out[4]) {
    const void *rows[LANES];
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = table[index[lane]];
    real columns[4];
    load_columns(rows, columns);
    for (int i = 0; i < 4; i++)
        out[i] = (whole)columns[i];
}

HALO_INLINE void load_rows(const float *rows, int stride, real *values, int count) {
    int column = 0;
    for (; column + 4 <= count; column += 4) {
        const void *starts[LANES];
        for (int lane = 0; lane < LANES; lane++)
            starts[lane] = rows + (ptrdiff_t)lane * stride + column;
        load_columns(starts, values + column);
    }
    for (; column < count; column++)
        for (int lane = 0; lane < LANES; lane++)
            values[column][lane] = rows[(ptrdiff_t)lane * stride + column];
}

HALO_INLINE void store_rows(const real *values, int count, float *rows, int stride) {
    int column = 0;
#if HALO_LANES == 8
    for (; column + 8 <= count; column += 8) { /* half as many stores */
        real v[8];
        for (int i = 0; i < 8; i++)
            v[i] = values[column + i];
        transpose_quads(v);
        transpose_quads(v + 4);
        for (int i = 0; i < 4; i++) {
            const real low = __builtin_shufflevector(v[i], v[i + 4], 0, 1, 2, 3, 8, 9, 10, 11),
                       high = __builtin_shufflevector(v[i], v[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
            memcpy(rows + (ptrdiff_t)i * stride + column, &low, sizeof low);
            memcpy(rows + (ptrdiff_t)(i + 4) * stride + column, &high, sizeof high);
        }
    }
#endif
    for (; column + 4 <= count; column += 4) {
        real v[4] = {values[column], values[column + 1], values[column + 2], values[column + 3]};
        transpose_quads(v);
        for (int i = 0; i < 4; i++) {
#define PART(group) __builtin_shufflevector(v[i], v[i], (group), (group) + 1, (group) + 2, (group) + 3)
            const quad parts[] = {QUADS(PART)};
#undef PART
            for (int group = 0; group < LANES / 4; group++)
                memcpy(rows + (ptrdiff_t)(4 * group + i) * stride + column, &parts[group], sizeof(quad));
        }
    }
    for (; column < count; column++)
        for (int lane = 0; lane < LANES; lane++)
            rows[(ptrdiff_t)lane * stride + column] = values[column][lane];
}

#endif
