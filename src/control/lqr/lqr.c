#include "control/lqr/lqr.h"

#include "math/care.h"

/* A mode that Q does not weigh and that drag does not damp would leave the equation no stabilising solution. */
static const double LEAST_WEIGHT = 1e-6;
/* s. The route's velocity is averaged with that this far ahead, so that the vehicle sets off from a stop. */
static const double PREVIEW = 0.4;

/* Thruster t's column of B = M^-1 (W o H), for a share of 1. */
static vec6 input_column(const halo_lqr *lqr, const halo_lqr_design *design, int t) {
    const halo_plant *plant = &lqr->plant;
    const double *effect = plant->allocator.effect[t];
    vec6 load = {.linear = splat3(effect), .angular = splat3(effect + 3)};
    load.linear.x *= design->surge_weights[t];
    return times6(plant->hull.inverse_diagonal, plant->hull.inverse, plant->frame.coupled, load);
}

/* Replaces `gain`, which is also the guess, unless the design cannot be stabilised. */
static bool solve(const halo_lqr *lqr, const halo_lqr_design *design, halo_lqr_gain *gain) {
    halo_care care = {.n = lqr->order, .a = lqr->a, .q = lqr->q};
    care.q.at[HALO_LQR_SWAY][HALO_LQR_SWAY] += design->extra_sway;
    care.q.at[HALO_LQR_YAW][HALO_LQR_YAW] += design->extra_yaw;
    for (int t = 0; t < lqr->plant.allocator.count; t++) {
        const vec6 b = input_column(lqr, design, t);
        for (int i = 0; i < 6; i++)
            for (int j = 0; j < 6; j++)
                care.g.at[6 + i][6 + j] += square(lqr->settings.thrust) * b.at[i] * b.at[j];
    }
    if (!halo_care_solve(&care, &gain->p))
        return false;
    gain->design = *design;
    return true;
}

static void add_integral(halo_lqr *lqr, int entry, int of, double weight) {
    lqr->a.at[entry][lqr->plant.frame.vehicle->locked[of] ? entry : of] = lqr->plant.frame.vehicle->locked[of] ? -1 : 1;
    lqr->q.at[entry][entry] = fmax(weight, LEAST_WEIGHT);
    lqr->order++;
}

bool halo_lqr_init(halo_lqr *lqr, const halo_plant *plant, const halo_lqr_settings *settings, bool integrating) {
    *lqr = (halo_lqr){
        .plant = *plant, .settings = *settings, .order = HALO_LINEAR_STATES, .a = halo_jacobian_at_rest(plant)};
    for (int i = 0; i < 6; i++) {
        /* An axis that can be reached only through the others is left to itself: chasing it would upset them. */
        const bool wanted = plant->allocator.controlled[i];
        lqr->q.at[i][i] = fmax(wanted * settings->pose_weights[i], LEAST_WEIGHT);
        lqr->q.at[6 + i][6 + i] = fmax(wanted * settings->velocity_weights[i], LEAST_WEIGHT);
    }
    if (integrating) {
        add_integral(lqr, HALO_LQR_SWAY_SUM, HALO_LQR_SWAY, settings->sway_integral);
        add_integral(lqr, HALO_LQR_YAW_SUM, HALO_LQR_YAW, settings->yaw_integral);
    }
    halo_lqr_design design = {0};
    for (int t = 0; t < plant->allocator.count; t++)
        design.surge_weights[t] = 1;
    return solve(lqr, &design, &lqr->nominal);
}

static vec3 in_heading_axes(double heading, vec3 world) {
    const double c = cos(heading), s = sin(heading);
    return (vec3){c * world.x + s * world.y, c * world.y - s * world.x, world.z};
}

halo_lqr_view halo_lqr_look(const halo_lqr *lqr, const halo_measurement *measurement) {
    const halo_plant *plant = &lqr->plant;
    const halo_motion x = halo_measured_motion(measurement);
    const rotation r = rotation_of(x.attitude);
    const halo_reference nearest = halo_route_at(measurement->route, measurement->route_time);
    const halo_reference ahead = halo_route_at(measurement->route, measurement->route_time + PREVIEW);
    const vec3 velocity = scale3(0.5, add3(splat3(nearest.velocity), splat3(ahead.velocity)));

    halo_lqr_view view = {.sway_rate = in_heading_axes(nearest.heading, to_world(&r, x.nu.linear)).y};
    vec3 aim = splat3(nearest.position);
    vec6 wanted = {.at = {0}};
    if (lqr->settings.lead > 0) {
        aim = add_scaled3(aim, lqr->settings.lead / greater(norm3(velocity), 1e-9), velocity);
    } else {
        wanted = (vec6){.linear = to_body(&r, velocity), .angular = scale3(nearest.turn_rate, r.down)};
        view.feedforward = resistance(&plant->hull, plant->frame.coupled, wanted, r.down);
        view.sway_rate -= in_heading_axes(nearest.heading, splat3(nearest.velocity)).y;
    }
    vec6 pose = {.linear = in_heading_axes(nearest.heading, sub3(x.position, aim)), .angular = euler_of(&r)};
    pose.angular.z = wrap_angle(pose.angular.z - nearest.heading);
    for (int i = 0; i < 6; i++) {
        view.error[i] = pose.at[i];
        view.error[6 + i] = x.nu.at[i] - wanted.at[i];
    }
    return view;
}

const halo_lqr_gain *halo_lqr_gain_of(const halo_lqr *lqr, const halo_lqr_state *state) {
    return state->redesigned ? &state->gain : &lqr->nominal;
}

void halo_lqr_redesign(const halo_lqr *lqr, halo_lqr_state *state, const halo_lqr_design *design) {
    if (!state->redesigned)
        state->gain = lqr->nominal;
    state->redesigned = true;
    state->rejected_gains += !solve(lqr, design, &state->gain);
}

/* The feedforward's surge is moved among the thrusters as the feedback's is, by W, and keeps its total. */
static void feed_forward(const halo_allocator *allocator, const double *surge_weights, vec6 load, double *shares) {
    double plain = 0, weighted = 0;
    for (int t = 0; t < allocator->count; t++) {
        const double part = allocator->effect[t][0] * allocator->inverse[t].linear.x;
        plain += part;
        weighted += part * surge_weights[t];
    }
    for (int t = 0; t < allocator->count; t++) {
        vec6 own = load;
        own.linear.x *= weighted > 0 ? surge_weights[t] * plain / weighted : 1;
        shares[t] = dot6(allocator->inverse[t], own);
    }
}

/* -K x = -R^-1 B' P x, without forming K. */
void halo_lqr_shares(const halo_lqr *lqr, const halo_lqr_gain *gain, const halo_lqr_view *view, double *shares) {
    vec6 costate = {.at = {0}};
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < lqr->order; j++)
            costate.at[i] += gain->p.at[6 + i][j] * view->error[j];
    feed_forward(&lqr->plant.allocator, gain->design.surge_weights, view->feedforward, shares);
    for (int t = 0; t < lqr->plant.allocator.count; t++)
        shares[t] -= square(lqr->settings.thrust) * dot6(input_column(lqr, &gain->design, t), costate);
}

void halo_lqr_commands(const halo_lqr *lqr, const halo_lqr_gain *gain, const halo_lqr_view *view, double *commands) {
    double shares[HALO_MAX_THRUSTERS];
    halo_lqr_shares(lqr, gain, view, shares);
    halo_exact_commands_for(&lqr->plant.allocator, shares, commands);
}

void halo_lqr_decide(const halo_lqr *lqr, const halo_measurement *measurement, double *commands) {
    const halo_lqr_view view = halo_lqr_look(lqr, measurement);
    halo_lqr_commands(lqr, &lqr->nominal, &view, commands);
}

void halo_lqr_mit_decide(const halo_lqr *lqr, halo_lqr_state *state, const halo_measurement *measurement,
                         double *commands) {
    const halo_lqr_view view = halo_lqr_look(lqr, measurement);
    if (measurement->adapt) {
        halo_lqr_design design = halo_lqr_gain_of(lqr, state)->design;
        design.extra_sway += lqr->settings.sway_adaptation * square(view.error[HALO_LQR_SWAY]);
        design.extra_yaw += lqr->settings.yaw_adaptation * square(view.error[HALO_LQR_YAW]);
        halo_lqr_redesign(lqr, state, &design);
    }
    halo_lqr_commands(lqr, halo_lqr_gain_of(lqr, state), &view, commands);
}

/* While a thruster is at its limit the integrals may only shrink, so they cannot wind up. */
static void integrate(double *sum, double change, bool saturated) {
    if (!saturated || *sum * change < 0)
        *sum += change;
}

void halo_lqi_decide(const halo_lqr *lqr, halo_lqr_state *state, const halo_measurement *measurement,
                     double *commands) {
    halo_lqr_view view = halo_lqr_look(lqr, measurement);
    view.error[HALO_LQR_SWAY_SUM] = state->sway_sum;
    view.error[HALO_LQR_YAW_SUM] = state->yaw_sum;
    halo_lqr_commands(lqr, &lqr->nominal, &view, commands);
    bool saturated = false;
    for (int t = 0; t < lqr->plant.allocator.count; t++)
        saturated |= fabs(commands[t]) > 0.999;
    integrate(&state->sway_sum, lqr->plant.period * view.error[HALO_LQR_SWAY], saturated);
    integrate(&state->yaw_sum, lqr->plant.period * view.error[HALO_LQR_YAW], saturated);
}

void halo_lqr_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                  double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)states, (void)scratch;
    for (int i = 0; i < count; i++)
        halo_lqr_decide(context, &measurements[i], commands[i]);
}

void halo_lqr_mit_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                      double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_lqr_mit_decide(context, states[i], &measurements[i], commands[i]);
}

void halo_lqi_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                  double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)scratch;
    for (int i = 0; i < count; i++)
        halo_lqi_decide(context, states[i], &measurements[i], commands[i]);
}

void halo_lqr_mit_publish(const void *context, const void *state, double *values) {
    (void)context;
    values[0] = ((const halo_lqr_state *)state)->rejected_gains;
}
