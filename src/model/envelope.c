#include "model/envelope.h"

#include "math/dense.h"
#include "model/dynamics.h"

enum { SURGE, SWAY, HEAVE, ROLL, PITCH, YAW };

static double middle(const halo_thruster *thruster) { return (thruster->forward - thruster->reverse) / 2; }
static double half_range(const halo_thruster *thruster) { return (thruster->forward + thruster->reverse) / 2; }

/* The load on an axis from one half-range of a thruster. */
static double effect(const halo_envelope *envelope, int thruster, int axis) {
    return envelope->frame.allocation[thruster][axis] * half_range(&envelope->frame.vehicle->thrusters[thruster]);
}

/* Factors B B' over the controlled axes, less margin[i] on its diagonal. False if an axis has no more than its margin
 * to itself. */
static bool factor_controlled(const halo_envelope *envelope, const double margin[6], double factor[36]) {
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++) {
            const bool both = envelope->controlled[i] && envelope->controlled[j];
            factor[6 * i + j] = i != j ? 0 : both ? -margin[i] : 1;
            for (int t = 0; both && t < envelope->frame.vehicle->thruster_count; t++)
                factor[6 * i + j] += effect(envelope, t, i) * effect(envelope, t, j);
        }
    return halo_cholesky(6, factor);
}

/* Axes are taken in the order that following a route needs them. One that has under 2% of the mean thruster to itself
 * (at the thrusters' mean arm, for a moment) is left free. */
static void find_controlled(halo_envelope *envelope) {
    static const int order[6] = {SURGE, HEAVE, YAW, SWAY, ROLL, PITCH};
    const halo_vehicle *vehicle = envelope->frame.vehicle;
    double force = 0, arm = 0, margin[6], factor[36];
    for (int t = 0; t < vehicle->thruster_count; t++) {
        force += half_range(&vehicle->thrusters[t]) / vehicle->thruster_count;
        arm += norm3(splat3(vehicle->thrusters[t].position)) / vehicle->thruster_count;
    }
    for (int i = 0; i < 6; i++)
        margin[i] = square(0.02 * force * (i < 3 ? 1 : arm));
    for (int i = 0; i < 6; i++) {
        envelope->controlled[order[i]] = !vehicle->locked[order[i]];
        if (!factor_controlled(envelope, margin, factor))
            envelope->controlled[order[i]] = false;
    }
}

static void find_sharing(halo_envelope *envelope) {
    double factor[36];
    factor_controlled(envelope, (double[6]){0}, factor);
    for (int t = 0; t < envelope->frame.vehicle->thruster_count; t++) {
        double column[6];
        for (int i = 0; i < 6; i++)
            column[i] = envelope->controlled[i] ? effect(envelope, t, i) : 0;
        halo_cholesky_solve(6, factor, column);
        for (int i = 0; i < 6; i++)
            envelope->sharing[i][t] = column[i];
    }
}

static bool swings_freely(const halo_envelope *envelope, int axis) {
    return !envelope->controlled[axis] && !envelope->frame.vehicle->locked[axis];
}

/* Whether the thrusters can give the controlled part of a load, while what is left over tilts the hull by less than 30
 * degrees. */
static bool can_give(const halo_envelope *envelope, vec6 load) {
    const halo_vehicle *vehicle = envelope->frame.vehicle;
    for (int t = 0; t < vehicle->thruster_count; t++)
        for (int i = 0; i < 6; i++)
            load.at[i] -= envelope->frame.allocation[t][i] * middle(&vehicle->thrusters[t]);
    vec6 left = load;
    for (int t = 0; t < vehicle->thruster_count; t++) {
        double use = 0;
        for (int i = 0; i < 6; i++)
            use += envelope->sharing[i][t] * load.at[i];
        if (fabs(use) > 1)
            return false;
        for (int i = ROLL; i <= PITCH; i++)
            left.at[i] -= effect(envelope, t, i) * use;
    }
    for (int i = ROLL; i <= PITCH; i++)
        if (swings_freely(envelope, i) && fabs(left.at[i]) > 0.5 * fabs(envelope->hull.righting.z) + 1e-9)
            return false;
    return true;
}

/* Whether the vehicle can have `scale` times this velocity and this acceleration. */
static bool can_do(const halo_envelope *envelope, vec6 nu, vec6 rate, double scale) {
    const halo_hull *hull = &envelope->hull;
    const vec6 inertia = times6(hull->mass_diagonal, hull->mass, envelope->frame.coupled, rate);
    for (int i = 0; i < 6; i++)
        nu.at[i] *= scale;
    vec6 load = resistance(hull, envelope->frame.coupled, nu, (vec3){0, 0, 1});
    for (int i = 0; i < 6; i++)
        load.at[i] += scale * inertia.at[i];
    return can_give(envelope, load);
}

/* The largest such scale, by bisection. */
static double reach(const halo_envelope *envelope, vec6 nu, vec6 rate) {
    for (int i = 0; i < 6; i++)
        if (!envelope->controlled[i] && fabs(nu.at[i] + rate.at[i]) > 0.7)
            return 0;
    double scale = 0;
    for (int halving = 1; halving <= 18; halving++) {
        const double trial = scale + HALO_ENVELOPE_CEILING / (1 << halving);
        if (can_do(envelope, nu, rate, trial))
            scale = trial;
    }
    return scale;
}

/* A hull that tilts while it keeps to its path meets the water at an angle, and the Munk moment tilts it further. About
 * an axis that nothing controls, that wins once (m_heavy - m_light) u_light^2 exceeds the righting moment. */
double halo_envelope_rearing_speed(const halo_envelope *envelope, vec3 direction) {
    const vec6 along = {.linear = direction};
    const double *mass = envelope->hull.mass_diagonal;
    double speed = INFINITY;
    for (int axis = ROLL; axis <= PITCH; axis++) {
        const int level = axis == PITCH ? SURGE : SWAY, light = mass[level] < mass[HEAVE] ? level : HEAVE;
        const double upsetting = fabs(mass[HEAVE] - mass[level]) * square(along.at[light]);
        if (swings_freely(envelope, axis) && upsetting > 0)
            speed = fmin(speed, sqrt(fabs(envelope->hull.righting.z) / upsetting));
    }
    return speed;
}

void halo_envelope_init(halo_envelope *envelope, const halo_vehicle *vehicle, double water_density, double mass_scale) {
    *envelope = (halo_envelope){0};
    halo_frame_init(&envelope->frame, vehicle, 1);
    halo_hull *hull = &envelope->hull;
    halo_hull_init(hull, vehicle, water_density, mass_scale);
    hull->righting.x = hull->righting.y = 0;
    find_controlled(envelope);
    find_sharing(envelope);
    const bool carried = can_give(envelope, (vec6){.linear.z = -hull->net_weight});
    const bool neutral = fabs(hull->net_weight) < 1e-4 * vehicle->mass * HALO_GRAVITY;
    envelope->holds_depth = vehicle->locked[HEAVE] || neutral || (envelope->controlled[HEAVE] && carried);
    if (!carried)
        hull->net_weight = 0;
}

double halo_envelope_speed(const halo_envelope *envelope, vec3 direction) {
    return reach(envelope, (vec6){.linear = direction}, (vec6){0});
}

double halo_envelope_acceleration(const halo_envelope *envelope, vec3 direction) {
    return reach(envelope, (vec6){0}, (vec6){.linear = direction});
}

double halo_envelope_turn_rate(const halo_envelope *envelope) {
    return fmin(reach(envelope, (vec6){.angular.z = 1}, (vec6){0}),
                reach(envelope, (vec6){.angular.z = -1}, (vec6){0}));
}
