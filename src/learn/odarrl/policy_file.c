#include "learn/odarrl/policy_file.h"

#include "learn/off_policy/learner.h"

#include <string.h>

enum { BASE_HIDDEN = 128 };

bool halo_kind_is_sac(const char *kind) {
    return strcmp(kind, HALO_KIND_SAC) == 0 || strcmp(kind, HALO_KIND_VNRS_SAC) == 0;
}

halo_status halo_policy_create(halo_policy *policy, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message) {
    const halo_train_settings *train = &scenario->train;
    const int thrusters = scenario->vehicle.thruster_count;
    if (train->heads != 2 && train->heads != 4 && train->heads != 8)
        return halo_refuse(message, "train.heads is %d; give 2, 4 or 8", train->heads);
    const halo_dade dade = {halo_token_width(thrusters),
                            {train->short_window, train->long_window},
                            train->heads,
                            .dropout = (float)train->dropout};
    *policy = (halo_policy){
        .observer = {thrusters, scenario->cruise, scenario->vehicle.radius, scenario->obstacles.range},
        .period = train->steps_per_decision * scenario->step,
        .detour_clearance = halo_detour_clearance(scenario, train->detour),
        .base = {3, {HALO_BASE_WIDTH, BASE_HIDDEN, BASE_HIDDEN, thrusters}, .activation = HALO_TANH},
        .residual = halo_darrl_shape(halo_state_width(thrusters), thrusters, dade),
    };
    policy->base_parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&policy->base));
    policy->residual_parameters = HALO_TAKE(memory, float, policy->residual.parameter_count);
    policy->prepared = HALO_TAKE(memory, float, halo_darrl_prepared_floats(&policy->residual));
    return memory->failed ? halo_out_of_memory(message) : HALO_OK;
}

halo_status halo_policy_become(halo_policy *policy, const char *kind, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message) {
    const int thrusters = policy->observer.thrusters;
    policy->base_is_actor = halo_kind_is_sac(kind);
    policy->has_residual = !policy->base_is_actor && strcmp(kind, HALO_KIND_CLONE) != 0;
    if (!policy->base_is_actor)
        return HALO_OK;
    policy->base = halo_actor_shape(&scenario->sac, halo_observation_width(thrusters), thrusters);
    policy->base_parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&policy->base));
    return policy->base_parameters ? HALO_OK : halo_out_of_memory(message);
}

void halo_policy_list(halo_policy *policy, halo_contents *contents) {
    const halo_stored_tensor settings[] = {
        {"period", HALO_F64, 1, {1}, &policy->period},
        {"detour_clearance", HALO_F64, 1, {1}, &policy->detour_clearance},
        {"observer.speed", HALO_F64, 1, {1}, &policy->observer.speed},
        {"observer.radius", HALO_F64, 1, {1}, &policy->observer.radius},
        {"observer.range", HALO_F64, 1, {1}, &policy->observer.range},
        {"residual_scale", HALO_F32, 1, {policy->observer.thrusters}, policy->residual_scale},
    };
    halo_contents_add(contents, settings, HALO_COUNT(settings));
    halo_tensors tensors;
    halo_mlp_tensors(&policy->base, "base", &tensors);
    halo_contents_add_network(contents, &tensors, policy->base_parameters);
    if (policy->has_residual) {
        halo_darrl_tensors(&policy->residual, "residual", &tensors);
        halo_contents_add_network(contents, &tensors, policy->residual_parameters);
    }
}

halo_status halo_policy_save(const char *path, const char *kind, halo_policy *policy, const halo_scenario *scenario,
                             halo_message *message) {
    halo_contents contents = {0};
    halo_policy_list(policy, &contents);
    return halo_controller_file_save(path, kind, scenario, &contents, message);
}

halo_status halo_policy_read(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                             halo_policy *policy, halo_message *message) {
    HALO_TRY(halo_controller_file_check_thrusters(file, scenario, message));
    HALO_TRY(halo_policy_create(policy, file->trained_for, memory, message));
    HALO_TRY(halo_policy_become(policy, file->kind, file->trained_for, memory, message));
    halo_contents contents = {0};
    halo_policy_list(policy, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    if (!(policy->period > 0 && policy->observer.speed >= 1e-6))
        return halo_refuse(message, "%s: period is %g s and observer.speed %g m/s; both must be above zero",
                           file->path.text, policy->period, policy->observer.speed);
    return HALO_OK;
}

halo_status halo_policy_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                             halo_controller_callbacks *callbacks, halo_message *message) {
    halo_policy *policy = HALO_TAKE(memory, halo_policy, 1);
    if (!policy)
        return halo_out_of_memory(message);
    HALO_TRY(halo_policy_read(file, scenario, memory, policy, message));
    halo_darrl_prepare(&policy->residual, policy->residual_parameters, policy->prepared);
    *callbacks = halo_policy_callbacks(policy, file->kind, scenario->step);
    return HALO_OK;
}
