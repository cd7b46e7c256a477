/* The members of halo_back_end that train. */
#ifndef HALO_CUDA_LEARNERS_H
#define HALO_CUDA_LEARNERS_H

#include "cuda/back_end.h"

halo_adjoint_device halo_gpu_adjoint(halo_gpu *gpu, halo_adjoint *adjoint);
halo_ppo_device halo_gpu_ppo(halo_gpu *gpu);

#endif
