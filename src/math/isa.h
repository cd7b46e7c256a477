/* Run-time choice among the builds of a *_simd.c file. */
#ifndef HALO_MATH_ISA_H
#define HALO_MATH_ISA_H

#include <stdbool.h>

typedef enum { HALO_ISA_PORTABLE, HALO_ISA_AVX2, HALO_ISA_AVX512 } halo_isa;

/* The widest instruction set that the processor has and that halo_isa_limit allows. */
halo_isa halo_isa_active(void);
/* Call before any kernel is in use. */
void halo_isa_limit(halo_isa widest);
/* Whether AVX-512 is active, on a processor that also has its bfloat16 instructions. */
bool halo_isa_has_bfloat16(void);
const char *halo_isa_name(halo_isa isa);

#ifndef HALO_ISA
#define HALO_ISA float64
#endif
#define HALO_PASTE(a, b) a##_##b
#define HALO_JOIN(a, b) HALO_PASTE(a, b)

/* A *_simd.c file defines one table of functions, `const type HALO_ISA_TABLE(name) = {...}`. Its header declares the
 * builds with HALO_ISA_DECLARE(type, name), and HALO_ISA_CHOOSE(name) points to the active one. */
#define HALO_ISA_TABLE(name) HALO_JOIN(name, HALO_ISA)
#ifdef __x86_64__
#define HALO_ISA_DECLARE(type, name) extern const type name##_portable, name##_avx2, name##_avx512
#define HALO_ISA_CHOOSE(name)                              \
    (halo_isa_active() == HALO_ISA_AVX512 ? &name##_avx512 \
     : halo_isa_active() == HALO_ISA_AVX2 ? &name##_avx2   \
                                          : &name##_portable)
/* For a file whose AVX-512 build needs those instructions. */
#define HALO_ISA_CHOOSE_BFLOAT16(name) \
    (halo_isa_has_bfloat16() ? &name##_avx512 : halo_isa_active() >= HALO_ISA_AVX2 ? &name##_avx2 : &name##_portable)
#else
#define HALO_ISA_DECLARE(type, name) extern const type name##_portable
#define HALO_ISA_CHOOSE_BFLOAT16(name) (&name##_portable)
#define HALO_ISA_CHOOSE(name) (&name##_portable)
#endif

#endif
