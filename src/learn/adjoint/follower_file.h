/* A follower's constants for a scenario, and its controller file. */
#ifndef HALO_LEARN_ADJOINT_FOLLOWER_FILE_H
#define HALO_LEARN_ADJOINT_FOLLOWER_FILE_H

#include "control/follower.h"
#include "learn/controller_file.h"

#define HALO_KIND_ADJOINT "adjoint"

/* With zero parameters, from `memory`. */
halo_status halo_follower_create(halo_follower *follower, const halo_scenario *scenario, halo_arena *memory,
                                 halo_message *message);
/* Physics steps of `step` seconds between its decisions. */
int halo_follower_steps(const halo_follower *follower, double step);

void halo_follower_list(halo_follower *follower, halo_contents *contents);
halo_status halo_follower_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                               halo_controller_callbacks *callbacks, halo_message *message);

#endif
