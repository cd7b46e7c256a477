/* The kernels of *_simd.c are built once, for whatever processor the compiler's flags name. */
#ifndef HALO_MATH_ISA_H
#define HALO_MATH_ISA_H

#define HALO_ISA_TABLE(name) name##_built
#define HALO_ISA_DECLARE(type, name) extern const type name##_built
#define HALO_ISA_CHOOSE(name) (&name##_built)

#endif
