/* A glider's plan: legs that dive and climb in turn, from level and at rest on the surface. */
#ifndef HALO_MODEL_GLIDE_H
#define HALO_MODEL_GLIDE_H

#include "halocline/controller.h"

/* The two things that a glider's controller follows. */
enum { HALO_GLIDE_DEPTH, HALO_GLIDE_PITCH, HALO_GLIDE_CHANNELS };

/* Keys of a scenario; sim/keys/glider_keys.c gives their units, ranges, defaults and meanings. */
typedef struct {
    double pitch, sink_rate;
    int legs;
    double leg_time, turn_time;
} halo_glide;

typedef struct {
    double value[HALO_GLIDE_CHANNELS], rate[HALO_GLIDE_CHANNELS], acceleration[HALO_GLIDE_CHANNELS];
} halo_glide_target;

/* Counted from 0; even legs dive. The last leg never ends. */
int halo_glide_leg(const halo_glide *glide, double time);
/* Each leg opens with its turn, over which the pitch and the rate of descent follow a quintic. */
halo_glide_target halo_glide_at(const halo_glide *glide, double time);
/* The same, as a controller is shown it. */
halo_setpoint halo_glide_setpoint(const halo_glide *glide, double time);

#endif
