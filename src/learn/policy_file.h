/* A policy's shape and memory, and its file: safetensors that carry all that running it needs. */
#ifndef HALO_LEARN_POLICY_FILE_H
#define HALO_LEARN_POLICY_FILE_H

#include "control/policy.h"
#include "io/safetensors.h"
#include "sim/scenario.h"

/* Shaped for the scenario's vehicle and `train` keys, with parameters of zero. */
halo_status halo_policy_create(halo_policy *policy, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message);

/* `scenario` is what it was trained for. A checkpoint adds tensors of its own, at most HALO_MAX_EXTRA_TENSORS. */
enum { HALO_MAX_EXTRA_TENSORS = 8 };
halo_status halo_policy_save(const char *path, const halo_policy *policy, const halo_scenario *scenario,
                             const halo_stored_tensor *extras, int extra_count, halo_message *message);

typedef struct {
    halo_policy policy;
    halo_scenario *trained_for;
    halo_safetensors *file;
    halo_arena memory;
} halo_policy_file;

/* Close it whatever the status. */
halo_status halo_policy_open(const char *path, halo_policy_file *opened, halo_message *message);
void halo_policy_close(halo_policy_file *opened);

#endif
