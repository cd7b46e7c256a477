/* Model-based PD control of a glider's depth and pitch, on a Kalman filter's estimates. It suits slow actuators, and
 * leaves them still while the errors are small. docs/gliders.md has the method. */
#ifndef HALO_CONTROL_GLIDER_EKF_PD_H
#define HALO_CONTROL_GLIDER_EKF_PD_H

#include "control/glider/glider_filter.h"
#include "control/glider/glider_settings.h"

typedef struct {
    halo_glider_plant plant;
    halo_glider_noise noise;
    double bandwidth[HALO_GLIDE_CHANNELS]; /* rad/s */
    double slack[HALO_GLIDE_CHANNELS];     /* a lack of acceleration for which the actuator is not moved */
} halo_ekf_pd;

typedef struct {
    halo_glider_filter filter;
    halo_glider_input actuators; /* where the commands so far have put them */
    double commands[2];
    double disturbance[HALO_GLIDE_CHANNELS]; /* the estimate of x'' - F u; see halo_glider_response */
} halo_ekf_pd_state;

/* `sensor_noise` is the standard deviation of the depth, the pitch and the pitch rate. */
void halo_ekf_pd_init(halo_ekf_pd *controller, const halo_glider_plant *plant, const halo_ekf_pd_settings *settings,
                      const double sensor_noise[HALO_GLIDER_FILTER_SENSORS]);
/* The commands are those of halo_glider_drive. */
void halo_ekf_pd_decide(const halo_ekf_pd *controller, halo_ekf_pd_state *state, const halo_measurement *measurement,
                        double commands[2]);

halo_reset_function halo_ekf_pd_reset;
halo_act_function halo_ekf_pd_act;
halo_publish_function halo_ekf_pd_publish;

#endif
