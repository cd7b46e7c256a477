#include "sim/planner/planner_pace.h"

#include "sim/planner/planner_parts.h"

/* The least over both senses of every axis that the vehicle can move along, m/s^2. */
static double weakest_acceleration(const halo_envelope *envelope) {
    double weakest = INFINITY;
    for (int i = 0; i < 6; i++) {
        vec6 direction = {0};
        direction.at[i / 2] = i % 2 ? -1 : 1;
        if (envelope->controlled[i / 2])
            weakest = fmin(weakest, halo_envelope_acceleration(envelope, direction.linear));
    }
    return weakest;
}

void halo_pace_init(halo_pace *pace, const halo_scenario *scenario) {
    halo_envelope_init(&pace->lightest, &scenario->vehicle, scenario->water_density, scenario->mass_scale[0]);
    halo_envelope_init(&pace->heaviest, &scenario->vehicle, scenario->water_density, scenario->mass_scale[1]);
    pace->current = scenario->current.speed[1] + fabs(scenario->current.swing);
    pace->turn_rate = clamp(0.3 * halo_envelope_turn_rate(&pace->heaviest), 0.05, 0.7);
    pace->acceleration = clamp(0.25 * weakest_acceleration(&pace->heaviest), 0.02, 0.5);
}

double halo_pace_top(const halo_pace *pace, vec3 direction) {
    return fmin(halo_envelope_speed(&pace->lightest, direction), halo_envelope_speed(&pace->heaviest, direction));
}

double halo_pace_weakest(const halo_pace *pace, bool moving) {
    double weakest = INFINITY;
    for (int i = 0; i < 16; i++) {
        const double top = halo_pace_top(pace, direction_of(i * HALO_PI / 8, 0));
        if (top > 0 || !moving)
            weakest = fmin(weakest, top);
    }
    return weakest;
}

double halo_pace_rearing(const halo_pace *pace, vec3 direction) {
    return fmin(halo_envelope_rearing_speed(&pace->lightest, direction),
                halo_envelope_rearing_speed(&pace->heaviest, direction));
}

static double less_margin(double limit, double margin) { return fmax(limit - margin, 0.3 * limit); }

/* The strongest current seldom comes from dead ahead, and when it does the vehicle only loses some speed. Rearing needs
 * less margin still: the hull flies on, tilted. */
double halo_pace_speed(const halo_pace *pace, vec3 direction) {
    return fmin(less_margin(halo_pace_top(pace, direction), 0.75 * pace->current),
                less_margin(halo_pace_rearing(pace, direction), 0.25 * pace->current));
}
