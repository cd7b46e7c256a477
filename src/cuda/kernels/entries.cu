// The entry points. Each calls the C function of its kernel, which is inlined when the two are linked.
#include "cuda/kernels/list.h"

#define ENTRY(name, type)                                                                                             \
    extern "C" __attribute__((device)) void halo_kernel_##name(const void *job, int i, int j);                        \
    extern "C" __attribute__((global, launch_bounds(HALO_MOST_THREADS))) void halo_entry_##name(halo_launch launch) { \
        const int i = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();  \
        if (i < launch.count)                                                                                         \
            halo_kernel_##name(launch.job, i, __nvvm_read_ptx_sreg_ctaid_y());                                        \
    }
HALO_KERNELS(ENTRY)
