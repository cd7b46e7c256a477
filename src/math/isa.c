#include "math/isa.h"

static halo_isa limit = HALO_ISA_AVX512;

static halo_isa widest_supported(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        return HALO_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return HALO_ISA_AVX2;
#endif
    return HALO_ISA_PORTABLE;
}

halo_isa halo_isa_active(void) {
    const halo_isa supported = widest_supported();
    return supported < limit ? supported : limit;
}

bool halo_isa_has_bfloat16(void) {
#ifdef __x86_64__
    return halo_isa_active() == HALO_ISA_AVX512 && __builtin_cpu_supports("avx512bf16");
#else
    return false;
#endif
}

void halo_isa_limit(halo_isa widest) { limit = widest; }

const char *halo_isa_name(halo_isa isa) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[isa];
}
