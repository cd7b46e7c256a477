/* The functions of a halo_controller_callbacks. Each stock controller declares its own with these types, in the header
 * of its context, so that an export can name them. */
#ifndef HALO_CONTROL_CALLBACKS_H
#define HALO_CONTROL_CALLBACKS_H

#include "halocline/controller.h"

#include <string.h>

typedef void halo_reset_function(const void *context, void *state);
typedef void halo_act_function(const void *context, int count, void *const *states,
                               const halo_measurement *measurements, double (*commands)[HALO_MAX_THRUSTERS],
                               void *scratch);
typedef void halo_publish_function(const void *context, const void *state, double *values);

/* Begins an episode in a state that may have been used. */
static inline void halo_restart(const halo_controller_callbacks *controller, void *state) {
    memset(state, 0, controller->state_size);
    if (controller->reset)
        controller->reset(controller->context, state);
}

/* Rounded up, so that what follows it in memory is aligned as scratch must be. */
static inline size_t halo_padded(size_t size) { return (size + 63) / 64 * 64; }

#endif
