#include "export/onnx_networks.h"

#include "control/adrc/ddpg_ladrc.h"
#include "control/follower.h"
#include "control/follower_step.h"
#include "control/lqr/lqr_sac.h"
#include "control/policy.h"
#include "export/onnx_layers.h"

#define VELOCITY "u, v, w over ground (m/s), and p, q, r (rad/s)"
#define DOWN "The world's down, as a unit vector"
#define COMMANDS "For each thruster, in [-1, 1], before any mixer"

static void describe_number(halo_graph *g, const char *key, double value) {
    halo_graph_describe(g, key, halo_digits_of(value).text);
}

/* x - (1, 0, 0) */
static halo_value less_ahead(halo_graph *g, halo_value x) {
    return OP(g, Sub, x, halo_onnx_vector(g, 3, (double[]){1, 0, 0}));
}

static halo_value squared(halo_graph *g, halo_value x) { return OP(g, Mul, x, x); }

/* ---- adjoint: follower_observe and follower_command of control/follower_step.h */

/* Sets `guidance`, and returns the errors. */
static halo_value observe_target(halo_graph *g, const halo_follower_tuning *tuning, halo_value *guidance) {
    const halo_value offset = halo_graph_input(g, "offset", 0, 3, "From the vehicle to its target on the route (m)");
    const halo_value nu = halo_graph_input(g, "velocity", 0, 6, VELOCITY),
                     down = halo_graph_input(g, "down", 0, 3, DOWN);
    const halo_value facing = halo_graph_input(g, "facing", 0, 3, "The target's heading, as a level unit vector");
    const halo_value wanted =
        halo_graph_input(g, "target_velocity", 0, 3, "The target's, over the next `preview` seconds (m/s)");
    const halo_value change =
        halo_graph_input(g, "target_velocity_change", 0, 3, "From then to the `preview` seconds after (m/s)");
    const halo_value turn =
        halo_graph_input(g, "target_turn", 0, 2, "Its turn rate, and that rate's change, likewise (rad/s)");
    *guidance = JOIN(g, less_ahead(g, times(g, 1 / tuning->speed, wanted)), times(g, FOLLOWER_VELOCITY_SCALE, change),
                     times(g, FOLLOWER_TURNING_SCALE, turn));
    const halo_value far = OP(g, Sqrt, plus(g, 1, times(g, FOLLOWER_POSITION_BEND, squared(g, length_of(g, offset)))));
    const halo_value turning = OP(g, Mul, columns(g, turn, 0, 1), halo_onnx_vector(g, 3, (double[]){0, 0, 1}));
    return JOIN(g, times(g, FOLLOWER_POSITION_SCALE, OP(g, Div, offset, far)),
                times(g, FOLLOWER_VELOCITY_SCALE, OP(g, Sub, wanted, columns(g, nu, 0, 3))),
                times(g, FOLLOWER_TURNING_SCALE, OP(g, Sub, turning, columns(g, nu, 3, 3))),
                times(g, FOLLOWER_ANGLE_SCALE, JOIN(g, columns(g, down, 0, 2), columns(g, facing, 1, 1))));
}

static halo_value cross_dead_band(halo_graph *g, const halo_follower_tuning *tuning, halo_value action) {
    double slopes[HALO_MAX_THRUSTERS] = {0};
    for (int t = 0; t < tuning->thrusters; t++)
        slopes[t] = (tuning->limit - tuning->dead_band[t]) * tuning->range;
    const halo_value ramp = OP(g, Div, action, OP(g, Sqrt, plus(g, FOLLOWER_RAMP, squared(g, action))));
    return OP(g, Add, OP(g, Mul, ramp, halo_onnx_vector(g, tuning->thrusters, tuning->dead_band)),
              OP(g, Mul, action, halo_onnx_vector(g, tuning->thrusters, slopes)));
}

void halo_onnx_follower(const void *context, halo_graph *g) {
    const halo_follower *follower = context;
    const halo_follower_tuning *tuning = &follower->tuning;
    const int thrusters = tuning->thrusters, width = halo_follower_token(tuning);
    const int remembered = thrusters + HALO_FOLLOWER_FILTERS * width;
    describe_number(g, "period", tuning->period);
    describe_number(g, "speed", tuning->speed);
    describe_number(g, "preview", HALO_WAY_STRIDE * HALO_ROUTE_SPACING / tuning->speed);
    halo_value guidance;
    const halo_value errors = observe_target(g, tuning, &guidance);
    const halo_value memory = halo_graph_input(g, "memory", 0, remembered, "The last next_memory; zeros at first");
    const halo_value token = JOIN(g, errors, columns(g, memory, 0, thrusters));
    halo_value filtered;
    for (int i = 0; i < HALO_FOLLOWER_FILTERS; i++) {
        const halo_value before = columns(g, memory, thrusters + i * width, width);
        const halo_value after = OP(g, Add, before, times(g, filter_gain(tuning, i), OP(g, Sub, token, before)));
        filtered = i == 0 ? after : JOIN(g, filtered, after);
    }
    const halo_value raw =
        halo_onnx_mlp(g, &follower->network, follower->parameters, JOIN(g, token, filtered, guidance));
    const halo_value fourth = plus(g, 1, squared(g, squared(g, times(g, tuning->range, raw))));
    const halo_value action = OP(g, Div, raw, OP(g, Sqrt, OP(g, Sqrt, fourth)));
    halo_graph_output(g, cross_dead_band(g, tuning, action), "commands", 0, thrusters, COMMANDS);
    halo_graph_output(g, JOIN(g, action, filtered), "next_memory", 0, remembered, "The next step's memory");
}

/* ---- odarrl, its clone and its baselines: observe of control/observation.h, and halo_policy_act */

static halo_value observe_obstacle(halo_graph *g, const halo_observer *observer) {
    const halo_value sphere = halo_graph_input(
        g, "obstacle", 0, 4, "The nearest sphere's centre, from the vehicle, and its radius (m); zeros for none");
    const halo_value center = columns(g, sphere, 0, 3), radius = columns(g, sphere, 3, 1),
                     distance = length_of(g, center);
    const halo_value contact = plus(g, observer->radius, radius), range = number(g, observer->range);
    const halo_value in_sight = OP(g, And, OP(g, Greater, radius, number(g, 0)), OP(g, LessOrEqual, distance, range));
    const halo_value seen = OP(g, Where, in_sight, number(g, 1), number(g, 0));
    const halo_value first_gap = OP(g, Max, OP(g, Sub, range, contact), number(g, 1e-3));
    const halo_value closeness = clipped(g, plus(g, 1, OP(g, Div, OP(g, Sub, contact, distance), first_gap)), 0, 1);
    const halo_value soft_place =
        OP(g, Div, center, OP(g, Max, OP(g, Add, contact, OP(g, Abs, center)), number(g, 1e-9)));
    return JOIN(g, OP(g, Mul, times(g, 8, OP(g, Mul, seen, closeness)), soft_place), OP(g, Sub, number(g, 1), seen));
}

static halo_value observe_window(halo_graph *g, halo_value route) {
    float scales[HALO_WINDOW_POINTS];
    for (int i = 0; i < HALO_WINDOW_POINTS; i++)
        scales[i] = (float)(1 / ((i + 1) * HALO_WINDOW_STRIDE * HALO_ROUTE_SPACING));
    const halo_value scaled = OP(g, Mul, route, halo_graph_floats(g, HALO_WINDOW_POINTS, 1, scales));
    return halo_onnx_reshape(g, less_ahead(g, scaled), 0, 3 * HALO_WINDOW_POINTS);
}

static halo_value observe_row(halo_graph *g, const halo_observer *observer) {
    const halo_value offset = halo_graph_input(g, "offset", 0, 3, "From the vehicle to the route's nearest point (m)");
    const halo_value nu = halo_graph_input(g, "velocity", 0, 6, VELOCITY),
                     down = halo_graph_input(g, "down", 0, 3, DOWN);
    const halo_value yaw =
        halo_graph_input(g, "yaw_error", 0, 1, "The route's heading less the vehicle's, in [-pi, pi]");
    const halo_value speed = halo_graph_input(g, "planned_speed", 0, 1, "At the nearest point (m/s)");
    const halo_value route =
        halo_graph_input(g, "route", HALO_WINDOW_POINTS, 3,
                         "From the nearest point to the route's points 1, 2, ... times `preview` seconds later (m)");
    const halo_value obstacle = observe_obstacle(g, observer);
    const halo_value last =
        halo_graph_input(g, "last_commands", 0, observer->thrusters, "The last commands; zeros at first");
    const halo_value motion = JOIN(g, times(g, 3, less_ahead(g, times(g, 1 / observer->speed, columns(g, nu, 0, 3)))),
                                   times(g, 1.5, columns(g, nu, 3, 3)),
                                   times(g, 3, OP(g, Sub, down, halo_onnx_vector(g, 3, (double[]){0, 0, 1}))),
                                   OP(g, Div, times(g, 8, offset), plus(g, 1, times(g, 2, length_of(g, offset)))),
                                   times(g, 3, JOIN(g, OP(g, Sin, yaw), plus(g, -1, OP(g, Cos, yaw)))));
    const halo_value aim =
        OP(g, Add, offset, halo_onnx_reshape(g, columns(g, route, HALO_LOOK_AHEAD_POINT - 1, 1), 0, 3));
    const halo_value pace =
        OP(g, Div, times(g, 1 / observer->speed, speed), OP(g, Max, length_of(g, aim), number(g, 1e-3)));
    return JOIN(g, last, motion, observe_window(g, route), obstacle,
                times(g, 3, JOIN(g, less_ahead(g, OP(g, Mul, pace, aim)), yaw)));
}

static halo_value remember(halo_graph *g, const halo_dade *dade, int length, halo_value row) {
    const halo_value before =
        halo_graph_input(g, "memory", length, dade->token_width, "The last next_memory; zeros at first");
    const halo_value token = halo_onnx_reshape(g, columns(g, row, 0, dade->token_width), 1, dade->token_width);
    return columns(g, JOIN(g, before, token), 1, length);
}

void halo_onnx_policy(const void *context, halo_graph *g) {
    const halo_policy *policy = context;
    const halo_darrl *residual = &policy->residual;
    const halo_dade *dade = &residual->dade;
    const int thrusters = policy->observer.thrusters, length = dade->windows[dade->windows[1] > dade->windows[0]];
    const bool remembers = policy->has_residual && length > 0;
    describe_number(g, "period", policy->period);
    describe_number(g, "speed", policy->observer.speed);
    describe_number(g, "preview", HALO_WINDOW_STRIDE * HALO_ROUTE_SPACING / policy->observer.speed);
    const halo_value row = observe_row(g, &policy->observer), tokens = remembers ? remember(g, dade, length, row) : row;
    halo_value sum = halo_onnx_mlp(g, &policy->base, policy->base_parameters,
                                   columns(g, row, halo_policy_base_column(policy), policy->base.widths[0]));
    if (policy->base_is_actor)
        sum = OP(g, Tanh, sum);
    if (policy->has_residual) {
        const float *parameters = policy->residual_parameters;
        halo_value trunk = halo_onnx_mlp(g, &residual->encoder, parameters + residual->encoder_at,
                                         columns(g, row, 0, residual->state_width));
        if (remembers)
            trunk = JOIN(g, trunk, halo_onnx_dade(g, dade, parameters + residual->dade_at, tokens, length));
        trunk = JOIN(g, trunk, columns(g, row, residual->state_width, HALO_DARRL_COMMAND));
        const halo_value means = halo_onnx_mlp(g, &residual->actor, parameters + residual->actor_at, trunk);
        sum = OP(g, Add, sum, OP(g, Mul, means, halo_graph_floats(g, 0, thrusters, policy->residual_scale)));
    }
    halo_graph_output(g, clipped(g, sum, -1, 1), "commands", 0, thrusters, COMMANDS);
    if (remembers)
        halo_graph_output(g, tokens, "next_memory", length, dade->token_width, "The next step's memory");
}

/* ---- The actors that adjust a classical controller */

static halo_value act(halo_graph *g, const halo_actor *actor, halo_value observation) {
    return OP(g, Tanh, halo_onnx_mlp(g, &actor->mlp, actor->parameters, observation));
}

void halo_onnx_lqr_sac(const void *context, halo_graph *g) {
    const halo_lqr_sac *controller = context;
    const halo_value errors =
        halo_graph_input(g, "errors", 0, HALO_LQR_SAC_ERRORS,
                         "Sway (m), its rate (m/s), yaw (rad) and its rate (rad/s): the vehicle's less the route's");
    const halo_value average =
        halo_graph_input(g, "mean_weights", 0, controller->count,
                         "The mean of the last `window` weights, which the LQR is designed with; ones at first");
    describe_number(g, "period", controller->lqr.plant.period);
    describe_number(g, "window", HALO_LQR_SAC_WINDOW);
    const halo_value scaled =
        OP(g, Div, errors, halo_onnx_vector(g, HALO_LQR_SAC_ERRORS, (double[])HALO_LQR_SAC_SCALES));
    const halo_value action =
        act(g, &controller->actor, JOIN(g, times(g, 0.5, OP(g, Asinh, scaled)), plus(g, -1, average)));
    const halo_value share = times(g, 0.5, plus(g, 1, clipped(g, times(g, HALO_LQR_SAC_STRETCH, action), -1, 1)));
    halo_graph_output(g, plus(g, HALO_LQR_SAC_LEAST, times(g, HALO_LQR_SAC_MOST - HALO_LQR_SAC_LEAST, share)),
                      "weights", 0, controller->count, "The surge weight of each horizontal thruster");
}

/* As [batch, axis, 1]. */
static halo_value observe_size(halo_graph *g, const halo_ddpg_ladrc_settings *settings, const char *name,
                               const char *meaning) {
    const halo_value size = OP(g, Div, halo_graph_input(g, name, 0, HALO_ADRC_AXES, meaning),
                               halo_onnx_vector(g, HALO_ADRC_AXES, settings->error_scale));
    const halo_value scaled = plus(g, -1, times(g, 2, OP(g, Min, OP(g, Log, plus(g, 1, size)), number(g, 4))));
    return halo_onnx_reshape(g, scaled, HALO_ADRC_AXES, 1);
}

void halo_onnx_ddpg_ladrc(const void *context, halo_graph *g) {
    const halo_ddpg_ladrc *controller = context;
    const halo_ddpg_ladrc_settings *settings = &controller->settings;
    describe_number(g, "period", controller->steps_per_action * controller->ladrc.plant.period);
    halo_value features[HALO_DDPG_LADRC_FEATURES];
    features[0] = observe_size(g, settings, "error", "The filtered RMS error in x, y, z (m) and yaw (rad)");
    features[1] = observe_size(g, settings, "innovation", "The same of the observers' innovations");
    features[2] = halo_onnx_reshape(
        g, halo_graph_input(g, "memory", 0, HALO_ADRC_AXES, "The last next_memory; zeros at first"), HALO_ADRC_AXES, 1);
    const halo_value by_axis =
        halo_graph_node(g, "Concat", HALO_COUNT(features), features, &(halo_attribute){"axis", 0, {2}});
    const halo_value action = act(g, &controller->actor, halo_onnx_reshape(g, by_axis, 0, HALO_DDPG_LADRC_INPUTS));
    const double *range = settings->observer_bandwidth;
    const halo_value factor = OP(g, Exp, times(g, log(range[1] / range[0]) / 2, action));
    halo_graph_output(g, times(g, sqrt(range[0] * range[1]), factor), "bandwidths", 0, HALO_ADRC_AXES,
                      "Of the observers of x, y, z and yaw (rad/s)");
    halo_graph_output(g, action, "next_memory", 0, HALO_ADRC_AXES, "The next step's memory");
}
