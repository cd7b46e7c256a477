#include "control/lqr/lqr_estimate.h"

#include <string.h>

/* The commands that give, with the fault, the load that these shares would have given without it. */
static void reallocate(const halo_plant *plant, const halo_blame *blame, double *shares, double *commands) {
    vec6 load = halo_load_of(&plant->allocator, shares);
    for (int i = 0; i < 6; i++)
        load.at[i] -= blame->thrust * plant->frame.allocation[blame->thruster][i];
    halo_allocator weakened = plant->allocator;
    halo_allocator_weaken(&weakened, blame->thruster, blame->efficiency);
    halo_allocate(&weakened, load, shares);
    halo_exact_commands_for(&weakened, shares, commands);
}

void halo_lqr_estimate_decide(const halo_lqr_estimate *controller, halo_lqr_estimate_state *state,
                              const halo_measurement *measurement, double *commands) {
    const halo_lqr *lqr = &controller->lqr;
    halo_diagnose(&controller->diagnostician, &lqr->plant, measurement, state->commands, &state->diagnosis);
    const halo_lqr_view view = halo_lqr_look(lqr, measurement);
    double shares[HALO_MAX_THRUSTERS];
    halo_lqr_shares(lqr, &lqr->nominal, &view, shares);
    if (state->diagnosis.blame.found)
        reallocate(&lqr->plant, &state->diagnosis.blame, shares, commands);
    else
        halo_exact_commands_for(&lqr->plant.allocator, shares, commands);
    memcpy(state->commands, commands, (size_t)lqr->plant.allocator.count * sizeof *commands);
}

void halo_lqr_estimate_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                           double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_lqr_estimate_decide(context, states[i], &measurements[i], commands[i]);
}

void halo_lqr_estimate_publish(const void *context, const void *state, double *values) {
    (void)context;
    const halo_blame *blame = &((const halo_lqr_estimate_state *)state)->diagnosis.blame;
    values[0] = blame->found ? blame->thruster + 1.0 : NAN;
    values[1] = blame->found ? blame->efficiency : NAN;
    values[2] = blame->stuck ? blame->thrust : NAN;
    values[3] = blame->found ? blame->time : NAN;
}
