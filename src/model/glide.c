#include "model/glide.h"

#include <math.h>

/* The allowance keeps a leg's first step in that leg, however its time was rounded. */
int halo_glide_leg(const halo_glide *glide, double time) {
    return (int)fmin(glide->legs - 1, time / glide->leg_time + 1e-12);
}

halo_glide_target halo_glide_at(const halo_glide *glide, double time) {
    const int leg = halo_glide_leg(glide, time);
    const double since = time - leg * glide->leg_time, turn = glide->turn_time;
    /* The sense goes from `before` to `after`: 1 dives and -1 climbs. */
    const double after = leg % 2 ? -1 : 1, before = leg ? -after : 0, change = after - before;
    /* Seconds of full descent that the earlier legs add up to. A reversal adds none, and the first turn half. */
    const double earlier = leg == 0 ? 0 : leg % 2 ? glide->leg_time - turn / 2 : turn / 2;
    double sense = after, rate = 0, acceleration = 0, integral = earlier + after * since - change * turn / 2;
    if (since < turn && turn > 0) {
        const double s = since / turn;
        integral = earlier + before * since + change * turn * s * s * s * s * (2.5 + s * (s - 3));
        sense = before + change * s * s * s * (10 + s * (6 * s - 15));
        rate = change / turn * 30 * s * s * (1 - s) * (1 - s);
        acceleration = change / (turn * turn) * 60 * s * (1 - s) * (1 - 2 * s);
    }
    return (halo_glide_target){.value = {glide->sink_rate * integral, -glide->pitch * sense},
                               .rate = {glide->sink_rate * sense, -glide->pitch * rate},
                               .acceleration = {glide->sink_rate * rate, -glide->pitch * acceleration}};
}

halo_setpoint halo_glide_setpoint(const halo_glide *glide, double time) {
    static const int axes[HALO_GLIDE_CHANNELS] = {[HALO_GLIDE_DEPTH] = 2, [HALO_GLIDE_PITCH] = 4};
    const halo_glide_target target = halo_glide_at(glide, time);
    halo_setpoint setpoint = {0};
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++) {
        setpoint.pose[axes[i]] = target.value[i];
        setpoint.rate[axes[i]] = target.rate[i];
        setpoint.acceleration[axes[i]] = target.acceleration[i];
    }
    return setpoint;
}
