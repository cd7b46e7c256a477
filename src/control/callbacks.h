/* The functions of a halo_controller_callbacks. Each stock controller declares its own with these types, in the header
 * of its context, so that an export can name them. */
#ifndef HALO_CONTROL_CALLBACKS_H
#define HALO_CONTROL_CALLBACKS_H

#include "halocline/controller.h"

typedef void halo_reset_function(const void *context, void *state);
typedef void halo_act_function(const void *context, int count, void *const *states,
                               const halo_measurement *measurements, double (*commands)[HALO_MAX_THRUSTERS],
                               void *scratch);
typedef void halo_publish_function(const void *context, const void *state, double *values);

#endif
