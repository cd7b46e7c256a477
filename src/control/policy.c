#include "control/policy.h"

#include "control/detour.h"
#include "layers/matrix.h"

#include <string.h>

enum { PREVIEW_SAMPLES = HALO_WINDOW_POINTS * HALO_WINDOW_STRIDE + 2, DETOUR_SAMPLES = 2 * PREVIEW_SAMPLES };

/* The time of the detour's nearest point, by Gauss-Newton steps from that of the route's. */
static double nearest_time(const halo_detour *detour, vec3 position, double time) {
    halo_reference at = halo_detour_at(detour, time);
    for (int iteration = 0; iteration < 6; iteration++) {
        const vec3 away = sub3(position, splat3(at.position)), velocity = splat3(at.velocity);
        const double next = time + clamp(dot3(away, velocity) / (dot3(velocity, velocity) + 1e-6), -0.5, 0.5);
        if (time <= 0 && next <= 0) /* both are the route's start, and rounding must not choose between them */
            break;
        at = halo_detour_at(detour, next);
        if (norm3(sub3(position, splat3(at.position))) >= norm3(away) || norm3(splat3(at.velocity)) == 0)
            break;
        time = next;
    }
    return time;
}

/* The way ahead of its nearest point, sampled at the period that the policy was trained on. A route planned for a lower
 * speed then looks like a slow stretch of a training route. Returns the nearest point. */
static vec3 preview(const halo_policy *policy, const halo_measurement *measurement, halo_route_sample *samples) {
    const double period = HALO_ROUTE_SPACING / policy->observer.speed;
    const bool detours = halo_policy_detours(policy, measurement);
    halo_detour detour;
    double detour_time = 0;
    if (detours) {
        halo_detour_plan(&detour, measurement, policy->observer.radius + policy->detour_clearance, true,
                         DETOUR_SAMPLES * period);
        detour_time = nearest_time(&detour, splat3(measurement->position), measurement->route_time);
    }
    halo_reference nearest;
    for (int k = 0; k < PREVIEW_SAMPLES; k++) {
        const double time = measurement->route_time + k * period;
        const halo_reference at =
            detours ? halo_detour_facing(&detour, detour_time + k * period, time, policy->observer.speed)
                    : halo_route_at(measurement->route, time);
        if (k == 0)
            nearest = at;
        for (int i = 0; i < 3; i++)
            samples[k][i] = (int32_t)lrint((at.position[i] - nearest.position[i]) * HALO_ROUTE_METRE);
        samples[k][3] = (int32_t)(uint32_t)llrint(at.heading * HALO_ROUTE_RADIAN);
    }
    return splat3(nearest.position);
}

double halo_policy_observe(const halo_policy *policy, const halo_measurement *measurement, const double *last_command,
                           float *row) {
    halo_route_sample ahead[PREVIEW_SAMPLES];
    const vec3 nearest = preview(policy, measurement, ahead), position = splat3(measurement->position);
    const halo_route_sample *samples = (const halo_route_sample *)ahead;
    halo_cursor cursor = {0};
    cursor_load(&cursor, samples);

    halo_sighting obstacle = nothing_sighted();
    for (int i = 0; i < measurement->sphere_count; i++) {
        const halo_sphere *sphere = &measurement->spheres[i];
        sight_sphere(&obstacle, &policy->observer, sub3(splat3(sphere->center), position), sphere->radius);
    }
    const quaternion attitude = {measurement->attitude[0], splat3(measurement->attitude + 1)};
    const vec6 nu = {.linear = splat3(measurement->velocity), .angular = splat3(measurement->velocity + 3)};
    double values[HALO_MAX_OBSERVATION] = {0};
    observe(&policy->observer, samples, &cursor, sub3(position, nearest), attitude, nu, last_command, &obstacle,
            values);
    store_rows(values, halo_observation_width(policy->observer.thrusters), row, 0);
    return norm3(sub3(position, nearest));
}

void halo_policy_base(const halo_policy *policy, int count, const float *rows, float *commands, float *scratch) {
    const int thrusters = policy->observer.thrusters;
    halo_mlp_forward(&policy->base, policy->base_parameters, count, rows + halo_policy_base_column(policy),
                     halo_observation_width(thrusters), commands, thrusters, scratch);
    if (policy->base_is_actor)
        halo_tanh(commands, count * thrusters);
}

size_t halo_policy_scratch_floats(const halo_policy *policy, int rows) {
    const size_t base = halo_mlp_scratch_floats(&policy->base, rows);
    const size_t residual = halo_darrl_scratch_floats(&policy->residual, rows);
    return base > residual ? base : residual;
}

/* Appends a token. A full tape keeps its newer half, so that a window is always contiguous. */
static halo_history remember(halo_policy_state *state, const float *token, size_t width) {
    if (state->known == 2 * HALO_DADE_MAX_WINDOW) {
        state->known = HALO_DADE_MAX_WINDOW;
        memcpy(state->tape, state->tape + state->known * width, state->known * width * sizeof *token);
    }
    float *newest = memcpy(state->tape + state->known * width, token, width * sizeof *token);
    return (halo_history){newest, ++state->known};
}

void halo_policy_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                     double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    const halo_policy *policy = context;
    const int thrusters = policy->observer.thrusters, width = halo_observation_width(thrusters);
    float rows[HALO_MAX_BATCH * HALO_MAX_OBSERVATION] = {0};
    float base[HALO_MAX_BATCH * HALO_MAX_THRUSTERS], residual[HALO_MAX_BATCH * HALO_MAX_THRUSTERS] = {0};
    halo_history histories[HALO_MAX_BATCH];
    for (int i = 0; i < count; i++) {
        halo_policy_state *state = states[i];
        float *row = rows + (size_t)i * width;
        halo_policy_observe(policy, &measurements[i], state->last_command, row);
        histories[i] = remember(state, row, halo_token_width(thrusters));
    }
    halo_policy_base(policy, count, rows, base, scratch);
    if (policy->has_residual)
        halo_darrl_forward(&policy->residual, policy->residual_parameters, policy->prepared, count,
                           &(halo_darrl_input){.rows = rows, .stride = width, .histories = histories},
                           &(halo_darrl_output){.means = residual}, scratch);
    for (int i = 0; i < count; i++) {
        halo_policy_state *state = states[i];
        for (int t = 0; t < thrusters; t++) {
            const float sum = base[i * thrusters + t] + policy->residual_scale[t] * residual[i * thrusters + t];
            commands[i][t] = state->last_command[t] = clamp(sum, -1, 1);
        }
    }
}

halo_controller_callbacks halo_policy_callbacks(const halo_policy *policy, const char *name, double step) {
    return (halo_controller_callbacks){
        .name = name,
        .context = policy,
        .steps_per_decision = (int)clamp(rint(policy->period / step), 1, 1e9),
        .state_size = sizeof(halo_policy_state),
        .scratch_size = sizeof(float) * halo_policy_scratch_floats(policy, HALO_MAX_BATCH),
        .act = halo_policy_act,
    };
}
