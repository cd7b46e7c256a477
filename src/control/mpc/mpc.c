#include "control/mpc/mpc.h"

#include "control/detour.h"

#include <string.h>

/* Seconds for which the last node's cost is counted, in place of all that follows the horizon. */
static const double final_span = 0.5;
/* The depth within the clearance, m, that costs as much as one thruster at full thrust. */
static const double intrusion_error = 0.003;
/* m; see past_stop(). */
static const double overrun = 0.04;

/* One decision's problem. */
typedef struct {
    const halo_mpc *mpc;
    halo_belief belief;
    halo_detour detour;
    halo_motion start;
    double route_time;
} problem;

/* The vehicle as it should be at one point of the route. */
typedef struct {
    halo_motion motion;
    vec3 velocity; /* world */
} target;

/* A tilt that no thruster can undo is only kept from growing large, or the plan would slow down to stay level. */
static halo_deviation tolerance_of(const halo_mpc_settings *s, const bool controlled[6]) {
    const double roll = s->tilt_error * (controlled[3] ? 1 : 5), pitch = s->tilt_error * (controlled[4] ? 1 : 5);
    return (halo_deviation){.position = {s->horizontal_error, s->horizontal_error, s->vertical_error},
                            .attitude = {roll, pitch, s->heading_error},
                            .velocity = {s->velocity_error, s->velocity_error, s->velocity_error},
                            .rate = {s->turn_rate_error, s->turn_rate_error, s->turn_rate_error}};
}

void halo_mpc_init(halo_mpc *mpc, const halo_plant *plant, const halo_mpc_settings *settings, double cruise) {
    const int count = settings->stages;
    const double first = fmin(plant->period, settings->horizon / count);
    const double growth = 2 * (settings->horizon - count * first) / (count * (count - 1));
    *mpc = (halo_mpc){.plant = *plant, .settings = *settings, .cruise = cruise};
    mpc->tolerance = tolerance_of(settings, plant->allocator.controlled);
    for (int k = 0; k < count; k++)
        mpc->times[k + 1] = mpc->times[k] + first + k * growth;
}

static double duration_of(const halo_mpc *mpc, int stage) { return mpc->times[stage + 1] - mpc->times[stage]; }

/* A stop begins only once the vehicle has reached it. Until then it is aimed at from a little beyond, or the vehicle
 * would close on it for ever. */
static vec3 past_stop(const problem *p) {
    const vec3 velocity = splat3(halo_route_at(p->detour.measurement->route, p->route_time).velocity);
    return scale3(overrun / greater(norm3(velocity), 1e-9), velocity);
}

static target target_at(const problem *p, double time) {
    const halo_reference reference = halo_detour_at(&p->detour, time);
    const quaternion attitude = halo_level_attitude(reference.heading);
    const rotation r = rotation_of(attitude);
    const vec3 velocity = splat3(reference.velocity);
    const vec6 nu = {.linear = to_body(&r, velocity), .angular = {0, 0, reference.turn_rate}};
    const vec3 position = splat3(reference.position);
    return (target){{norm3(velocity) > 0 ? position : add3(position, past_stop(p)), attitude, nu}, velocity};
}

/* The route's unit tangent, fading to nothing as the route stops, where there is no "along". */
static vec3 tangent_of(const problem *p, vec3 velocity) {
    return scale3(1 / sqrt(dot3(velocity, velocity) + square(0.1 * p->mpc->cruise)), velocity);
}

/* The route's time abreast of a node, one stage after `time`. A plan that is slower than the route is thus charged for
 * its speed, and not for cutting the corners that lie between it and where it should have been. */
static double time_abreast(const problem *p, vec3 position, double time, double duration) {
    const halo_reference reference = halo_detour_at(&p->detour, time + duration);
    const vec3 tangent = tangent_of(p, splat3(reference.velocity));
    const double ahead = dot3(sub3(position, splat3(reference.position)), tangent) / p->mpc->cruise;
    return time + duration + clamp(ahead, -0.8 * duration, 0.5 * duration);
}

/* The shares that would carry a vehicle from one target to the next: inverse dynamics. */
static void feedforward(const problem *p, const target *from, const target *to, double duration, double *shares) {
    const halo_hull *hull = p->belief.hull;
    const halo_motion *ends[2] = {&from->motion, &to->motion};
    vec6 load = {.at = {0}};
    for (int end = 0; end < 2; end++) {
        const rotation r = rotation_of(ends[end]->attitude);
        const vec6 nu_r = {.linear = sub3(ends[end]->nu.linear, to_body(&r, p->belief.current)),
                           .angular = ends[end]->nu.angular};
        const vec6 steady = resistance(hull, p->belief.frame->coupled, nu_r, r.down);
        const vec6 momentum = times6(hull->mass_diagonal, hull->mass, p->belief.frame->coupled, nu_r);
        for (int i = 0; i < 6; i++)
            load.at[i] += steady.at[i] / 2 + (end ? 1 : -1) * momentum.at[i] / duration;
    }
    halo_allocate_clipped(&p->mpc->plant.allocator, load, shares);
}

/* A first plan: the route, joined smoothly from where the vehicle is. A tilt that nothing controls is kept. */
static void guess(const problem *p, halo_plan *plan) {
    const halo_mpc *mpc = p->mpc;
    target from = target_at(p, p->route_time);
    const halo_deviation offset = halo_motion_minus(&p->start, &from.motion);
    for (int k = 0; k < mpc->settings.stages; k++) {
        const target to = target_at(p, p->route_time + mpc->times[k + 1]);
        const double remaining = exp(-mpc->times[k + 1] / 0.5);
        halo_deviation left = offset;
        for (int i = 0; i < HALO_DEVIATIONS; i++) {
            const bool free_tilt = (i == 3 || i == 4) && !mpc->plant.allocator.controlled[i];
            left.at[i] *= free_tilt ? 1 : remaining;
        }
        plan->nodes[k + 1] = halo_motion_plus(&to.motion, 1, &left);
        feedforward(p, &from, &to, duration_of(mpc, k), plan->shares[k]);
        from = to;
    }
}

/* The last plan, one decision on. Each node is read before it is overwritten. */
static void shift(const halo_mpc *mpc, halo_plan *plan) {
    const int count = mpc->settings.stages;
    const halo_motion before_last = plan->nodes[count - 1];
    for (int k = 0, from = 0; k <= count; k++) {
        const double time = mpc->times[k] + mpc->plant.period;
        while (from < count - 1 && mpc->times[from + 1] <= time)
            from++;
        const halo_motion *left = k == count ? &before_last : &plan->nodes[from];
        const halo_deviation span = halo_motion_minus(&plan->nodes[from + 1], left);
        const double share = (time - mpc->times[from]) / duration_of(mpc, from);
        plan->nodes[k] = halo_motion_plus(left, share, &span);
        for (int t = 0; k < count && t < mpc->plant.allocator.count; t++) {
            const double *earlier = plan->shares[from], *later = plan->shares[from + (from < count - 1)];
            plan->shares[k][t] = earlier[t] + share * (later[t] - earlier[t]);
        }
    }
}

/* Adds weight x (error + direction . dp)^2 / 2 for a change dp in position. */
static void charge_position(halo_stage *stage, double weight, double error, vec3 direction) {
    const double along[3] = {direction.x, direction.y, direction.z};
    stage->q.position = add_scaled3(stage->q.position, weight * error, direction);
    for (int i = 0; i < 3; i++)
        stage->q_matrix[i].position = add_scaled3(stage->q_matrix[i].position, weight * along[i], direction);
}

/* The cost of a node over `span` seconds, to second order (Gauss-Newton). */
static void charge_node(const problem *p, const halo_motion *node, const target *goal, double span, halo_stage *stage) {
    const double *tolerance = p->mpc->tolerance.at;
    static const vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const halo_deviation error = halo_motion_minus(node, &goal->motion);
    const vec3 tangent = tangent_of(p, goal->velocity);
    /* A stop is held to the tighter tolerance on every axis, so that a current cannot keep the vehicle short of it. */
    const bool stopped = norm3(goal->velocity) == 0;
    const double tightest = lesser(tolerance[0], tolerance[2]);
    memset(stage->q_matrix, 0, sizeof stage->q_matrix);
    stage->q.position = (vec3){0, 0, 0};
    for (int i = 0; i < 3; i++) {
        const vec3 across = add_scaled3(axes[i], -dot3(axes[i], tangent), tangent);
        const double weight = 1 / square(stopped ? tightest : tolerance[i]);
        charge_position(stage, span * weight, dot3(across, error.position), across);
    }
    for (int i = 3; i < HALO_DEVIATIONS; i++) {
        stage->q_matrix[i].at[i] = span / square(tolerance[i]);
        stage->q.at[i] = stage->q_matrix[i].at[i] * error.at[i];
    }
    for (int i = 0; i < halo_obstacle_count(&p->detour); i++) {
        const halo_gap gap = halo_gap_to(&p->detour, i, node->position);
        if (gap.distance < 0)
            charge_position(stage, span / square(intrusion_error), gap.distance, gap.outward);
    }
}

static void linearise_stage(const problem *p, const halo_plan *plan, int k, halo_stage *stage) {
    const halo_allocator *allocator = &p->mpc->plant.allocator;
    halo_linearisation linear;
    halo_linearise(&p->belief, &plan->nodes[k], halo_load_of(allocator, plan->shares[k]), duration_of(p->mpc, k),
                   &linear);
    memcpy(stage->a, linear.by_motion, sizeof stage->a);
    stage->defect = halo_motion_minus(&linear.next, &plan->nodes[k + 1]);
    for (int t = 0; t < allocator->count; t++) {
        stage->b[t] = halo_combine(6, linear.by_load, allocator->effect[t]);
        stage->low[t] = allocator->low[t] - plan->shares[k][t];
        stage->high[t] = allocator->high[t] - plan->shares[k][t];
    }
}

/* Effort is counted from the feedforward, so that holding the route costs nothing however soft the weights are. The
 * damping is Levenberg's: it shortens each step and leaves the optimum where it is. Without it, a plan that saturates
 * for its whole length swings from one set of bounds to another. */
static void build_stages(const problem *p, const halo_plan *plan, halo_stage *stages) {
    const int count = p->mpc->settings.stages;
    double time = p->route_time;
    target from = target_at(p, time);
    for (int k = 0; k < count; k++) {
        const double duration = duration_of(p->mpc, k);
        halo_stage *stage = &stages[k];
        time = time_abreast(p, plan->nodes[k + 1].position, time, duration);
        const target to = target_at(p, time);
        linearise_stage(p, plan, k, stage);
        charge_node(p, &plan->nodes[k + 1], &to, k == count - 1 ? duration + final_span : duration, stage);
        feedforward(p, &from, &to, duration, stage->r);
        stage->effort = duration * (1 + p->mpc->settings.damping);
        for (int t = 0; t < p->mpc->plant.allocator.count; t++)
            stage->r[t] = duration * (plan->shares[k][t] - stage->r[t]);
        from = to;
    }
}

/* Thrusts take their whole step. A node turns only as far as its linearisation can be trusted; multiple shooting takes
 * what is left as a defect in the next iteration. */
static void take_step(const halo_mpc *mpc, const halo_stage *stages, halo_plan *plan) {
    const double most_turn = 0.5, most_rate = 2; /* rad, rad/s */
    for (int k = 0; k < mpc->settings.stages; k++) {
        const halo_deviation *x = &stages[k].x;
        const double excess = greater(norm3(x->attitude) / most_turn, norm3(x->rate) / most_rate);
        plan->nodes[k + 1] = halo_motion_plus(&plan->nodes[k + 1], 1 / greater(1, excess), x);
        for (int t = 0; t < mpc->plant.allocator.count; t++)
            plan->shares[k][t] += stages[k].u[t];
    }
}

static bool improve(const problem *p, halo_plan *plan, halo_stage *stages) {
    plan->nodes[0] = p->start;
    for (int i = 0; i < p->mpc->settings.iterations; i++) {
        build_stages(p, plan, stages);
        if (!halo_riccati_solve(p->mpc->plant.allocator.count, p->mpc->settings.stages, stages))
            return false;
        take_step(p->mpc, stages, plan);
    }
    return true;
}

/* If that fails, as it does on a measurement that is not finite, the plan is to stop the thrusters. */
static bool plan_afresh(const problem *p, halo_plan *plan, halo_stage *stages) {
    guess(p, plan);
    if (improve(p, plan, stages))
        return true;
    memset(plan->shares, 0, sizeof plan->shares);
    return false;
}

/* For a linear plant behind a first-order lag T, x + T dx/dt answers to commands as x would without the lag. Planning
 * from there takes the lag into account with no state for each thruster. */
static void lead_by_lag(problem *p, const double *throttle) {
    const halo_plant *plant = &p->mpc->plant;
    double shares[HALO_MAX_THRUSTERS];
    for (int t = 0; t < plant->allocator.count; t++)
        shares[t] = thrust_of(&plant->frame.vehicle->thrusters[t], throttle[t]) / plant->allocator.full[t];
    p->start = halo_predict(&p->belief, &p->start, halo_load_of(&plant->allocator, shares), plant->lag);
    p->route_time = time_abreast(p, p->start.position, p->route_time, plant->lag);
}

void halo_mpc_decide(const halo_mpc *mpc, halo_mpc_state *state, const halo_measurement *measurement,
                     halo_stage *stages, double *commands) {
    const halo_plant *plant = &mpc->plant;
    halo_disturbance_observer *observer = &state->observer;
    problem p = {.mpc = mpc, .start = halo_measured_motion(measurement), .route_time = measurement->route_time};
    halo_observe_disturbances(observer, plant, mpc->settings.current_drift, &p.start, state->commands);
    p.belief = (halo_belief){&plant->frame, &observer->hull, splat3(observer->estimate)};
    halo_detour_plan(&p.detour, measurement, plant->frame.vehicle->radius + mpc->settings.clearance, false,
                     mpc->settings.horizon);
    lead_by_lag(&p, observer->throttle);
    if (state->planned)
        shift(mpc, &state->plan);
    state->planned = (state->planned && improve(&p, &state->plan, stages)) || plan_afresh(&p, &state->plan, stages);
    halo_commands_for(&plant->allocator, state->plan.shares[0], state->commands);
    memcpy(commands, state->commands, (size_t)plant->allocator.count * sizeof *commands);
}

void halo_mpc_decide_nominal(const halo_mpc *mpc, const halo_measurement *measurement, halo_stage *stages,
                             double *commands) {
    const halo_measurement open_water = {.route = measurement->route};
    const problem p = {.mpc = mpc,
                       .belief = {.frame = &mpc->plant.frame, .hull = &mpc->plant.hull},
                       .detour = {.measurement = &open_water},
                       .start = halo_measured_motion(measurement),
                       .route_time = measurement->route_time};
    halo_plan plan;
    plan_afresh(&p, &plan, stages);
    halo_commands_for(&mpc->plant.allocator, plan.shares[0], commands);
}

void halo_mpc_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                  double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    for (int i = 0; i < count; i++)
        halo_mpc_decide(context, states[i], &measurements[i], scratch, commands[i]);
}

void halo_mpc_nominal_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                          double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)states;
    for (int i = 0; i < count; i++)
        halo_mpc_decide_nominal(context, &measurements[i], scratch, commands[i]);
}
