#include "control/mpc/prediction.h"

vec3 halo_attitude_minus(quaternion a, quaternion b) {
    const vec3 v = sub3(sub3(scale3(b.w, a.v), scale3(a.w, b.v)), cross(b.v, a.v));
    return scale3(copysign(2, a.w * b.w + dot3(a.v, b.v)), v);
}

quaternion halo_level_attitude(double heading) { return (quaternion){cos(heading / 2), {0, 0, sin(heading / 2)}}; }

HALO_INLINE vec3 ground_velocity(const halo_motion *x) {
    const rotation r = rotation_of(x->attitude);
    return to_world(&r, x->nu.linear);
}

halo_deviation halo_motion_minus(const halo_motion *a, const halo_motion *b) {
    return (halo_deviation){.position = sub3(a->position, b->position),
                            .attitude = halo_attitude_minus(a->attitude, b->attitude),
                            .velocity = sub3(ground_velocity(a), ground_velocity(b)),
                            .rate = sub3(a->nu.angular, b->nu.angular)};
}

halo_motion halo_motion_plus(const halo_motion *x, double share, const halo_deviation *deviation) {
    const quaternion q = x->attitude;
    const vec3 half = scale3(share / 2, deviation->attitude);
    const quaternion turned =
        normalised((quaternion){q.w - dot3(q.v, half), add3(q.v, add_scaled3(cross(q.v, half), q.w, half))});
    const rotation r = rotation_of(turned);
    return (halo_motion){.position = add_scaled3(x->position, share, deviation->position),
                         .attitude = turned,
                         .nu = {.linear = to_body(&r, add_scaled3(ground_velocity(x), share, deviation->velocity)),
                                .angular = add_scaled3(x->nu.angular, share, deviation->rate)}};
}

static halo_motion rate_of(const halo_belief *belief, const halo_motion *x, vec6 load) {
    const halo_surroundings outside = {.current = belief->current};
    return motion_rate(belief->frame, belief->hull, x, load, &outside);
}

/* The diagonal of (I - gamma h J)^-1 in the Rosenbrock method ROS2 (Verwer et al. 1999), which is of second order for
 * any J. Here J is the slope of the drag alone, at the speed that each axis has plus that which it is driven towards.
 * Leaving out the Munk moment keeps the inverse from ever being singular. */
static vec6 softening(const halo_belief *belief, const halo_motion *x, vec6 load, double duration) {
    const double gamma = 0.2928932188134524; /* 1 - 1 / sqrt(2) */
    const halo_hull *hull = belief->hull;
    const rotation r = rotation_of(x->attitude);
    const vec6 nu_r = {.linear = sub3(x->nu.linear, to_body(&r, belief->current)), .angular = x->nu.angular};
    const vec6 nu_rate = rate_of(belief, x, load).nu;
    vec6 soft;
    for (int i = 0; i < 6; i++) {
        const double quadratic = hull->inverse_diagonal[i] * hull->quadratic_drag[i];
        const double slope = hull->inverse_diagonal[i] * hull->drag_diagonal[i] + 2 * quadratic * fabs(nu_r.at[i]) +
                             sqrt(quadratic * fabs(nu_rate.at[i]));
        soft.at[i] = 1 / (1 + gamma * duration * slope);
    }
    return soft;
}

static halo_motion step(const halo_belief *belief, const halo_motion *x, vec6 load, double duration, const vec6 *soft) {
    halo_motion first = rate_of(belief, x, load);
    for (int i = 0; i < 6; i++)
        first.nu.at[i] *= soft->at[i];
    halo_motion probe = motion_after(x, duration, &first);
    probe.attitude = normalised(probe.attitude);
    halo_motion second = rate_of(belief, &probe, load);
    for (int i = 0; i < 6; i++)
        second.nu.at[i] = soft->at[i] * (second.nu.at[i] - 2 * first.nu.at[i]) + 2 * first.nu.at[i];
    halo_motion next = motion_after(x, duration / 2, &first);
    next = motion_after(&next, duration / 2, &second);
    next.attitude = normalised(next.attitude);
    return next;
}

halo_motion halo_predict(const halo_belief *belief, const halo_motion *x, vec6 load, double duration) {
    const vec6 soft = softening(belief, x, load, duration);
    return step(belief, x, load, duration, &soft);
}

static halo_deviation slope_between(const halo_motion *to, const halo_motion *from, double nudge) {
    halo_deviation slope = halo_motion_minus(to, from);
    for (int i = 0; i < HALO_DEVIATIONS; i++)
        slope.at[i] *= 1 / nudge;
    return slope;
}

/* By forward differences, so that the physics needs no second copy. They are taken at the origin, where rounding is
 * least; nothing depends on position. */
void halo_linearise(const halo_belief *belief, const halo_motion *x, vec6 load, double duration,
                    halo_linearisation *linear) {
    const double nudge = 1e-6;
    const vec6 soft = softening(belief, x, load, duration);
    const halo_motion start = {.attitude = x->attitude, .nu = x->nu}, end = step(belief, &start, load, duration, &soft);
    for (int j = 0; j < HALO_DEVIATIONS; j++) {
        linear->by_motion[j] = (halo_deviation){.at = {0}};
        linear->by_motion[j].at[j] = 1;
        if (j < 3)
            continue;
        const halo_motion moved = halo_motion_plus(&start, nudge, &linear->by_motion[j]);
        const halo_motion next = step(belief, &moved, load, duration, &soft);
        linear->by_motion[j] = slope_between(&next, &end, nudge);
    }
    for (int j = 0; j < 6; j++) {
        const double push = nudge * belief->hull->mass_diagonal[j];
        vec6 pushed = load;
        pushed.at[j] += push;
        const halo_motion next = step(belief, &start, pushed, duration, &soft);
        linear->by_load[j] = slope_between(&next, &end, push);
    }
    linear->next = end;
    linear->next.position = add3(x->position, end.position);
}
