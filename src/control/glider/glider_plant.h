/* What every controller of a glider is told beforehand, and in flight. */
#ifndef HALO_CONTROL_GLIDER_GLIDER_PLANT_H
#define HALO_CONTROL_GLIDER_GLIDER_PLANT_H

#include "control/callbacks.h"
#include "model/glider_drive.h"

typedef struct {
    halo_glider glider;
    double density; /* of the water, kg/m^3 */
    double period;  /* between decisions, s */
    bool surface;   /* whether there is one to stop the glider */
} halo_glider_plant;

/* A measurement, in the vertical plane. */
typedef struct {
    halo_glider_motion motion;
    halo_glide_target target;
} halo_glider_view;

halo_glider_view halo_glider_view_of(const halo_measurement *measurement);

#endif
