/* A controller and its mission, flying one vehicle from its sensors. This is all that an export runs. */
#ifndef HALO_CONTROL_ONBOARD_H
#define HALO_CONTROL_ONBOARD_H

#include "control/mission.h"
#include "model/mixer.h"

typedef struct {
    halo_controller_callbacks controller;
    halo_mission mission;
    int command_count;
    const halo_mixer *mixer; /* NULL if the vehicle names none */
    double limit;            /* of commands */
    bool supervised;         /* it is then shown unsound input too */
    int overruled_signal;    /* the supervisor's that says so */
} halo_onboard;

/* Bytes of `memory`, which should be aligned to 64. */
size_t halo_onboard_size(const halo_onboard *onboard);
void halo_onboard_init(const halo_onboard *onboard, void *memory);
/* Call once for each decision. */
void halo_onboard_step(const halo_onboard *onboard, void *memory, const halo_input *input, halo_output *output);

typedef struct {
    halo_input input;
    double commands[HALO_MAX_THRUSTERS];
} halo_recorded_step;

/* Starts afresh and steps through a recording. Returns the largest difference from its commands. */
double halo_onboard_replay(const halo_onboard *onboard, void *memory, const halo_recorded_step *steps, int count);

#endif
