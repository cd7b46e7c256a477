/* Fixed-time sliding-mode control of a glider's depth and pitch. docs/gliders.md has the method. */
#ifndef HALO_CONTROL_GLIDER_SLIDING_MODE_H
#define HALO_CONTROL_GLIDER_SLIDING_MODE_H

#include "control/glider/actor_critic.h"
#include "control/glider/glider_plant.h"

typedef enum { HALO_LEARNS_NOTHING, HALO_LEARNS_WEIGHTS, HALO_LEARNS_WIDTHS_TOO } halo_learning;

typedef struct {
    halo_glider_plant plant;
    halo_sliding_mode_settings settings;
    halo_learning learning;
} halo_sliding_mode;

/* `networks` starts from halo_actor_critic_init. The commands are those of halo_glider_drive. */
void halo_sliding_mode_decide(const halo_sliding_mode *controller, halo_actor_critic *networks,
                              const halo_measurement *measurement, double commands[2]);

halo_reset_function halo_sliding_mode_reset;
halo_act_function halo_sliding_mode_act;
halo_publish_function halo_sliding_mode_publish;

#endif
