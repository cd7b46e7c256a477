/* Stands in for the rest of this folder in a build without HALO_CUDA. */
#include "base/status.h"
#include "cuda/back_end.h"

static halo_status check(const halo_scenario *scenario, halo_message *message) {
    (void)scenario;
    return halo_refuse(message, "--device cuda: this build has no CUDA back end; use --device cpu, or build with "
                                "cmake -DHALO_CUDA=ON");
}

const halo_back_end halo_cuda = {.check = check};
