/* SAC as a whole policy for route tracking, and a reconstruction of VNRS-SAC, which ODARRL's paper only describes: SAC
 * that first trains on an expert's flights, with a value network fitted to them as a potential in its reward (Ng,
 * Harada and Russell 1999). */
#ifndef HALO_LEARN_ODARRL_FULL_SAC_H
#define HALO_LEARN_ODARRL_FULL_SAC_H

#include "control/policy.h"
#include "learn/off_policy/off_policy.h"

typedef struct {
    const halo_scenario *flown;
    halo_policy *policy; /* its base is the actor, which is trained in place */
    int frames;
    const halo_controller_callbacks *expert; /* NULL for plain SAC */
    halo_random random;
} halo_full_sac;

/* `job` gives the files' scenario, kind and folder and whether to resume, and `start` their contents and the stage. */
halo_status halo_full_sac_train(const halo_full_sac *sac, halo_off_policy_job job, halo_off_policy_start start,
                                halo_curve *curve, halo_meter *meter, halo_message *message);

#endif
