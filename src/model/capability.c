#include "model/capability.h"

#include "model/envelope.h"

enum { BEARINGS = 180 };

static double level_speed(const halo_envelope *envelope, vec3 direction) {
    return fmin(halo_envelope_speed(envelope, direction), halo_envelope_rearing_speed(envelope, direction));
}

static double worst_current(const halo_envelope *envelope) {
    double least = INFINITY;
    for (int i = 0; i < BEARINGS; i++) {
        const double bearing = 2 * HALO_PI * i / BEARINGS;
        least = fmin(least, level_speed(envelope, (vec3){cos(bearing), sin(bearing), 0}));
    }
    return least;
}

halo_capability halo_capability_of(const halo_vehicle *vehicle, int dead) {
    halo_vehicle left = *vehicle;
    if (dead >= 0)
        left.thrusters[dead] = left.thrusters[--left.thruster_count];
    halo_envelope envelope;
    halo_envelope_init(&envelope, &left, left.water_density, 1);
    const vec3 ahead = {1, 0, 0};
    halo_capability able = {
        .net_buoyancy = (left.water_density * left.volume - left.mass) * HALO_GRAVITY,
        .holds_depth = envelope.holds_depth,
        .top = {[HALO_ABLE_AHEAD] = level_speed(&envelope, ahead),
                [HALO_ABLE_ASTERN] = level_speed(&envelope, (vec3){-1, 0, 0}),
                [HALO_ABLE_SIDEWAYS] =
                    fmin(level_speed(&envelope, (vec3){0, 1, 0}), level_speed(&envelope, (vec3){0, -1, 0})),
                [HALO_ABLE_UP] = level_speed(&envelope, (vec3){0, 0, -1}),
                [HALO_ABLE_DOWN] = level_speed(&envelope, (vec3){0, 0, 1}),
                [HALO_ABLE_TURN] = halo_envelope_turn_rate(&envelope),
                [HALO_ABLE_CURRENT] = worst_current(&envelope)},
        .rears = halo_envelope_rearing_speed(&envelope, ahead) < halo_envelope_speed(&envelope, ahead)};
    for (int i = 0; i < 6; i++)
        able.controlled[i] = envelope.controlled[i];
    for (int i = 0; i < HALO_ABLE_COUNT; i++)
        if (able.top[i] > 0.999 * HALO_ENVELOPE_CEILING)
            able.top[i] = INFINITY;
    return able;
}
