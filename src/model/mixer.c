#include "model/mixer.h"

const char *const halo_mixer_names[] = {"none", "ardusub-vectored", "ardusub-vectored-6dof", NULL};

#define VECTORED \
    {-1, 1, 0, 0, 0, 1}, {-1, -1, 0, 0, 0, -1}, {1, 1, 0, 0, 0, -1}, { 1, -1, 0, 0, 0, 1 }

static const halo_mixer mixers[] = {
    {1, 6, {VECTORED, {0, 0, 1, 1, 0, 0}, {0, 0, 1, -1, 0, 0}}},
    {2, 8, {VECTORED, {0, 0, 1, 1, -1, 0}, {0, 0, 1, -1, -1, 0}, {0, 0, 1, 1, 1, 0}, {0, 0, 1, -1, 1, 0}}},
};

const halo_mixer *halo_mixer_of(const halo_vehicle *vehicle) {
    return vehicle->mixer > 0 ? &mixers[vehicle->mixer - 1] : NULL;
}
