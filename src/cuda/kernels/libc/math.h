/* The C library as far as the kernels' sources use it. The __nv_ functions are those of CUDA's libdevice. */
#ifndef HALO_CUDA_LIBC_MATH_H
#define HALO_CUDA_LIBC_MATH_H

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan __builtin_isnan
#define isfinite __builtin_isfinite

#define ceil __builtin_ceil
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define floor __builtin_floor
#define fmax __builtin_fmax
#define fmin __builtin_fmin
#define rint __builtin_rint
#define rintf __builtin_rintf
#define sqrt __builtin_sqrt
#define sqrtf __builtin_sqrtf

double atan2(double, double) __asm__("__nv_atan2");
float atan2f(float, float) __asm__("__nv_atan2f");
double cos(double) __asm__("__nv_cos");
float cosf(float) __asm__("__nv_cosf");
double exp(double) __asm__("__nv_exp");
float expf(float) __asm__("__nv_expf");
double log(double) __asm__("__nv_log");
float logf(float) __asm__("__nv_logf");
double sin(double) __asm__("__nv_sin");
float sinf(float) __asm__("__nv_sinf");
float tanhf(float) __asm__("__nv_tanhf");
long lrint(double) __asm__("__nv_llrint");
long long llrint(double) __asm__("__nv_llrint");
long lround(double) __asm__("__nv_llround");

#endif
