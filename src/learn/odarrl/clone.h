/* Stage I: behavioural cloning of an expert, equations (16) and (17). */
#ifndef HALO_LEARN_ODARRL_CLONE_H
#define HALO_LEARN_ODARRL_CLONE_H

#include "base/meter.h"
#include "control/policy.h"
#include "learn/curve.h"
#include "sim/scenario.h"

/* Fits the policy's base to the expert in this scenario, adding a row to the curve for each epoch. With several rounds
 * this is DAgger (Ross, Gordon and Bagnell 2011): the clone flies, and the expert says what it would have done. */
halo_status halo_clone(const halo_scenario *scenario, const halo_controller_callbacks *expert, halo_random random,
                       halo_policy *policy, halo_curve *curve, halo_meter *meter, halo_message *message);

/* Fits a whole policy to the original's base, in the same way but for a shorter time. The policy is a residual without
 * DADE on a base of zeros, or a base that is an actor. */
halo_status halo_distil(const halo_scenario *scenario, const halo_policy *original, halo_random random,
                        halo_policy *policy, halo_meter *meter, halo_message *message);

#endif
