/* The LQR with its allocation weighted by a trained actor: (18), (19), (23) and (26) of its paper. Controller files
 * depend on the layout and the scales of the actor's inputs and outputs. */
#ifndef HALO_CONTROL_LQR_LQR_SAC_H
#define HALO_CONTROL_LQR_LQR_SAC_H

#include "control/lqr/lqr.h"
#include "layers/actor.h"

enum { HALO_LQR_SAC_WINDOW = 15, HALO_LQR_SAC_ERRORS = 4 };

/* Of sway (m), its rate (m/s), yaw (rad) and its rate (rad/s). */
#define HALO_LQR_SAC_SCALES \
    { 0.01, 0.003, 0.02, 0.01 }
/* The bounds of a weight. The best lie on them, and tanh never reaches 1; so an action of 1 / STRETCH does. */
#define HALO_LQR_SAC_LEAST 0.3
#define HALO_LQR_SAC_MOST 2.0
#define HALO_LQR_SAC_STRETCH 1.4

typedef struct {
    halo_lqr lqr;
    int count, weighted[HALO_MAX_THRUSTERS]; /* the horizontal thrusters, one for each action */
    halo_actor actor;
} halo_lqr_sac;

/* One episode's. It starts zeroed. */
typedef struct {
    halo_lqr_state lqr;
    int oldest;
    double window[HALO_LQR_SAC_WINDOW][HALO_MAX_THRUSTERS]; /* each weight, less 1 */
} halo_lqr_sac_state;

/* Lists the thrusters that push more sideways or ahead than up or down, and returns their number. */
int halo_horizontal_thrusters(const halo_vehicle *vehicle, int thrusters[HALO_MAX_THRUSTERS]);

static inline int halo_lqr_sac_observations(int actions) { return HALO_LQR_SAC_ERRORS + actions; }

/* Sway, yaw and their rates, then the averaged weights. */
void halo_lqr_sac_observe(const halo_lqr_sac *controller, const halo_lqr_sac_state *state, const halo_lqr_view *view,
                          float *observation);
/* Passes an action through the moving average, and solves for the new gain. */
void halo_lqr_sac_apply(const halo_lqr_sac *controller, halo_lqr_sac_state *state, const float *action);

/* `scratch` is the actor's, for one row. */
void halo_lqr_sac_decide(const halo_lqr_sac *controller, halo_lqr_sac_state *state, const halo_measurement *measurement,
                         float *scratch, double *commands);

/* How many weights it publishes, after the count of rejected gains. */
static inline int halo_lqr_sac_published(const halo_lqr_sac *controller) {
    return controller->count < HALO_MAX_SIGNALS ? controller->count : HALO_MAX_SIGNALS - 1;
}

halo_act_function halo_lqr_sac_act;
halo_publish_function halo_lqr_sac_publish;

#endif
