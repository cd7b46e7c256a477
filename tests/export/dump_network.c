/* Runs a trained controller's own C on a random sequence of states, and prints each step's quantities as a line of
 * JSON, under the names of the ONNX model's inputs and outputs. Usage: export_dump_network CONTROLLER SCENARIO */
#include "control/adrc/ddpg_ladrc.h"
#include "control/follower.h"
#include "control/follower_step.h"
#include "control/lqr/lqr_sac.h"
#include "control/policy.h"
#include "control/supervisor.h"
#include "export/boarding.h"
#include "study/controllers.h"

#include <stdio.h>

enum { STEPS = 70 };

static halo_random stream = {7};
static _Alignas(64) float scratch[1 << 20];

static double draw(double size) { return halo_random_uniform(&stream, -size, size); }
static vec3 draw3(double size) {
    const double x = draw(size), y = draw(size);
    return (vec3){x, y, draw(size)};
}

static void print(const char *name, const double *values, int count) {
    printf("\"%s\": [", name);
    for (int i = 0; i < count; i++)
        printf("%.17g%s", values[i], i + 1 < count ? ", " : "], ");
}

static void print3(const char *name, vec3 v) { print(name, (double[]){v.x, v.y, v.z}, 3); }

/* Near a point, and roughly on a heading. Prints what does not depend on the route. */
static halo_motion draw_motion(vec3 point, double heading) {
    halo_motion motion = {.position = add3(point, draw3(0.3))};
    motion.attitude = turned((quaternion){cos(heading / 2), {0, 0, sin(heading / 2)}}, draw3(0.2));
    for (int i = 0; i < 6; i++)
        motion.nu.at[i] = (i == 0 ? 0.3 : 0) + draw(0.1);
    print("velocity", motion.nu.at, 6);
    print3("down", rotation_of(motion.attitude).down);
    return motion;
}

static void step_follower(const halo_follower *follower, halo_follower_memory *memory) {
    const halo_follower_tuning *tuning = &follower->tuning;
    halo_way way = {.heading = {draw(3)}};
    for (int k = 1; k < HALO_WAY_POINTS; k++) {
        way.position[k] = add3(way.position[k - 1], draw3(0.06));
        way.heading[k] = way.heading[k - 1] + draw(0.05);
    }
    const halo_motion motion = draw_motion(way.position[0], way.heading[0]);
    const rotation r = rotation_of(motion.attitude);
    const halo_target target = target_of(tuning, &way);
    print3("offset", to_body(&r, sub3(way.position[0], motion.position)));
    print3("facing", to_body(&r, target.facing));
    print3("target_velocity", to_body(&r, target.velocity));
    print3("target_velocity_change", to_body(&r, target.velocity_change));
    print("target_turn", (double[]){target.turn_rate, target.turn_rate_change}, 2);

    double inputs[HALO_FOLLOWER_MAX_INPUTS] = {0}, outputs[HALO_MAX_THRUSTERS] = {0},
           commands[HALO_MAX_THRUSTERS] = {0};
    float row[HALO_FOLLOWER_MAX_INPUTS], result[HALO_MAX_THRUSTERS];
    follower_observe(tuning, &way, &motion, (vec3){1, 1, 1}, memory, inputs);
    store_rows(inputs, HALO_FOLLOWER_MAX_INPUTS, row, 0);
    halo_mlp_forward(&follower->network, follower->parameters, 1, row, 0, result, 0, scratch);
    load_rows(result, 0, outputs, tuning->thrusters);
    follower_command(tuning, outputs, memory, commands);
    print("commands", commands, tuning->thrusters);
}

/* On one of the route's samples, so that the preview is not rounded. */
static void step_policy(const halo_policy *loaded, const halo_route *route, int step, halo_policy_state *state) {
    halo_policy policy = *loaded;
    policy.detour_clearance = 0;
    halo_measurement seen = {.route = route, .route_time = 5 * step * route->period, .sphere_count = step % 2};
    const halo_reference nearest = halo_route_at(route, seen.route_time);
    const vec3 point = splat3(nearest.position);
    const halo_motion motion = draw_motion(point, nearest.heading);
    const rotation r = rotation_of(motion.attitude);
    vec3 ahead[HALO_WINDOW_POINTS];
    for (int k = 0; k < HALO_WINDOW_POINTS; k++) {
        const halo_reference at = halo_route_at(route, seen.route_time + (k + 1) * HALO_WINDOW_STRIDE * route->period);
        ahead[k] = to_body(&r, sub3(splat3(at.position), point));
    }
    const vec3 away = draw3(policy.observer.range), center = scale3(seen.sphere_count, to_body(&r, away));
    print3("offset", to_body(&r, sub3(point, motion.position)));
    print("yaw_error", (double[]){wrap_angle(nearest.heading - yaw_of(&r))}, 1);
    print("planned_speed",
          (double[]){norm3(splat3(halo_route_at(route, seen.route_time + route->period / 2).velocity))}, 1);
    print("route", (const double *)ahead, 3 * HALO_WINDOW_POINTS);
    print("obstacle", (double[]){center.x, center.y, center.z, 0.4 * seen.sphere_count}, 4);
    print("last_commands", state->last_command, policy.observer.thrusters);

    get_lane3(motion.position, 0, seen.position);
    seen.attitude[0] = motion.attitude.w;
    get_lane3(motion.attitude.v, 0, seen.attitude + 1);
    memcpy(seen.velocity, motion.nu.at, sizeof seen.velocity);
    get_lane3(add3(motion.position, away), 0, seen.spheres[0].center);
    seen.spheres[0].radius = 0.4;
    double commands[HALO_MAX_THRUSTERS];
    halo_policy_act(&policy, 1, (void *[]){state}, &seen, &commands, scratch);
    print("commands", commands, policy.observer.thrusters);
}

static void step_lqr_sac(const halo_lqr_sac *controller, halo_lqr_sac_state *state) {
    halo_lqr_view view = {.sway_rate = draw(0.02)};
    for (int i = 0; i < HALO_LINEAR_STATES; i++)
        view.error[i] = draw(0.1);
    double means[HALO_MAX_THRUSTERS] = {0}, weights[HALO_MAX_THRUSTERS] = {0};
    for (int i = 0; i < controller->count; i++)
        for (int k = 0; k < HALO_LQR_SAC_WINDOW; k++)
            means[i] += (1 + state->window[k][i]) / HALO_LQR_SAC_WINDOW;
    float observation[HALO_LQR_SAC_ERRORS + HALO_MAX_THRUSTERS], action[HALO_MAX_THRUSTERS];
    const double *newest = state->window[state->oldest];
    halo_lqr_sac_observe(controller, state, &view, observation);
    halo_actor_act(&controller->actor, 1, observation, action, scratch);
    halo_lqr_sac_apply(controller, state, action);
    for (int i = 0; i < controller->count; i++)
        weights[i] = 1 + newest[i];
    print("errors", (double[]){view.error[1], view.sway_rate, view.error[5], view.error[11]}, 4);
    print("mean_weights", means, controller->count);
    print("weights", weights, controller->count);
}

static void step_ddpg_ladrc(const halo_ddpg_ladrc *controller, halo_ddpg_ladrc_state *state) {
    double error[HALO_ADRC_AXES], innovation[HALO_ADRC_AXES];
    for (int k = 0; k < HALO_ADRC_AXES; k++) {
        state->errors[k].power = square(error[k] = 0.01 * exp(draw(5)));
        state->innovations[k].power = square(innovation[k] = 0.01 * exp(draw(5)));
    }
    float inputs[HALO_DDPG_LADRC_INPUTS], actions[HALO_ADRC_AXES];
    halo_ddpg_ladrc_observe(controller, state, inputs);
    halo_actor_act(&controller->actor, 1, inputs, actions, scratch);
    halo_ddpg_ladrc_apply(controller, state, actions);
    print("error", error, HALO_ADRC_AXES);
    print("innovation", innovation, HALO_ADRC_AXES);
    print("bandwidths", state->bandwidths, HALO_ADRC_AXES);
}

static void dump(const halo_onboard *onboard, void *state) {
    const halo_controller_callbacks *own = &((const halo_supervisor *)onboard->controller.context)->policy;
    for (int step = 0; step < STEPS; step++) {
        printf("{");
        if (own->act == halo_follower_act)
            step_follower(own->context, state);
        else if (own->act == halo_policy_act)
            step_policy(own->context, &onboard->mission.route, step, state);
        else if (own->act == halo_lqr_sac_act)
            step_lqr_sac(own->context, state);
        else
            step_ddpg_ladrc(own->context, state);
        printf("\"step\": %d}\n", step);
    }
}

int main(int count, char **words) {
    halo_message message = {"give a controller's file and its scenario"};
    halo_scenario *scenario = NULL;
    halo_controller *controller = NULL;
    halo_onboard onboard;
    const bool loaded =
        count == 3 && halo_scenario_load(words[2], NULL, &scenario, &message) == HALO_OK &&
        halo_controller_load(words[1], scenario, &controller, &message) == HALO_OK &&
        halo_onboard_build(scenario, &controller->callbacks, &controller->memory, &onboard, &message) == HALO_OK;
    if (loaded)
        dump(&onboard, halo_arena_take(&controller->memory, 1, controller->callbacks.state_size));
    else
        fprintf(stderr, "%s\n", message.text);
    halo_controller_free(controller);
    halo_scenario_free(scenario);
    return !loaded;
}
