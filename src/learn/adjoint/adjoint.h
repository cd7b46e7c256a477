/* Trains a follower by gradients taken through the simulator. */
#ifndef HALO_LEARN_ADJOINT_ADJOINT_H
#define HALO_LEARN_ADJOINT_ADJOINT_H

#include "base/meter.h"
#include "learn/adjoint/window.h"
#include "learn/curve.h"
#include "nn/adam.h"

#define HALO_ADJOINT_MAX_GRADIENT_NORM 1

/* A GPU, in place of the window and Adam's step. It reads the parameters and Adam's moments at each scatter, and writes
 * them back after each update. */
typedef struct {
    void *self;
    void (*scatter)(void *self, halo_random random);
    bool (*update)(void *self, halo_window_score *score);
} halo_adjoint_device;

typedef struct {
    const halo_scenario *scenario;
    halo_follower follower;
    halo_adjoint_window window;
    halo_adam adam;             /* its steps count the updates so far */
    halo_adjoint_device device; /* zero for the CPU */
    halo_arena memory;
} halo_adjoint;

/* It must not move afterwards. Free it whatever the status. */
halo_status halo_adjoint_init(halo_adjoint *adjoint, const halo_scenario *scenario, halo_message *message);
void halo_adjoint_free(halo_adjoint *adjoint);

/* One window and one step of Adam. False, with the network unchanged, if the gradient is not finite. */
bool halo_adjoint_update(halo_adjoint *adjoint, halo_window_score *score);

/* Trains, from the folder's checkpoint if `resume`, and saves checkpoints, progress.csv and the controller there. */
halo_status halo_adjoint_train(halo_adjoint *adjoint, const char *folder, bool resume, halo_curve *curve,
                               halo_meter *meter, halo_message *message);

#endif
