/* Gaussian networks that learn, in flight, all of a glider's depth and pitch accelerations that its actuators do not
 * explain. docs/gliders.md has the laws. */
#ifndef HALO_CONTROL_GLIDER_ACTOR_CRITIC_H
#define HALO_CONTROL_GLIDER_ACTOR_CRITIC_H

#include "control/glider/glider_settings.h"
#include "model/glide.h"

#include <stdbool.h>

enum { HALO_GAUSSIANS = 31 };

typedef struct {
    double weight[HALO_GAUSSIANS], width[HALO_GAUSSIANS];
    double output[HALO_GAUSSIANS]; /* of each Gaussian, at the last estimate */
} halo_gaussians;

typedef struct {
    halo_gaussians on_error[HALO_GLIDE_CHANNELS], on_rate[HALO_GLIDE_CHANNELS], critic;
    double estimate[HALO_GLIDE_CHANNELS];
} halo_actor_critic;

/* The tracking error of each channel, and its rate. */
typedef struct {
    double value[HALO_GLIDE_CHANNELS], rate[HALO_GLIDE_CHANNELS];
} halo_glide_error;

/* What came of one decision. */
typedef struct {
    halo_actor_law law;
    bool adapts_widths;
    double period; /* s */
    halo_glide_error error;
    double surface[HALO_GLIDE_CHANNELS]; /* S */
    double effort[HALO_GLIDE_CHANNELS];  /* u */
    bool saturated[HALO_GLIDE_CHANNELS];
} halo_lesson;

void halo_actor_critic_init(halo_actor_critic *networks, double width);
/* Sets networks->estimate. */
void halo_actor_critic_estimate(halo_actor_critic *networks, const halo_glide_error *error);
/* Follows an estimate for the same error. */
void halo_actor_critic_learn(halo_actor_critic *networks, const halo_lesson *lesson);

#endif
