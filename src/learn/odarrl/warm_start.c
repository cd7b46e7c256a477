#include "learn/odarrl/warm_start.h"

#include <string.h>

static halo_status check_fit(const halo_controller_file *file, const halo_train_settings *now, const char *method,
                             halo_message *message) {
    const halo_train_settings *was = &file->trained_for->train;
    const bool residual = strcmp(method, HALO_KIND_ODARRL) == 0;
    if (strcmp(file->kind, HALO_KIND_CLONE) == 0)
        return HALO_OK;
    if (!residual || strcmp(file->kind, HALO_KIND_ODARRL) != 0)
        return halo_refuse(message,
                           "train.from: %s holds %.40s, and %s starts from a clone%s; give a run's stage1.safetensors",
                           file->path.text, file->kind, method, residual ? " or from odarrl" : "");
    if (was->short_window != now->short_window || was->long_window != now->long_window || was->heads != now->heads)
        return halo_refuse(message,
                           "train.from: %s has train.short_window %d, long_window %d and heads %d; set the same",
                           file->path.text, was->short_window, was->long_window, was->heads);
    return HALO_OK;
}

static halo_status take_networks(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                                 halo_policy *policy, halo_message *message) {
    halo_policy earlier;
    HALO_TRY(halo_policy_read(file, scenario, memory, &earlier, message));
    memcpy(policy->base_parameters, earlier.base_parameters, halo_mlp_parameter_count(&earlier.base) * sizeof(float));
    policy->has_residual = earlier.has_residual;
    if (earlier.has_residual) {
        memcpy(policy->residual_parameters, earlier.residual_parameters,
               earlier.residual.parameter_count * sizeof(float));
        memcpy(policy->residual_scale, earlier.residual_scale, sizeof earlier.residual_scale);
    }
    return HALO_OK;
}

halo_status halo_warm_start(const halo_scenario *scenario, const char *method, halo_policy *policy,
                            halo_message *message) {
    halo_arena memory = {0};
    halo_controller_file file;
    halo_status status = halo_controller_file_open(scenario->train.from, &file, message);
    if (status == HALO_OK)
        status = check_fit(&file, &scenario->train, method, message);
    if (status == HALO_OK)
        status = take_networks(&file, scenario, &memory, policy, message);
    halo_controller_file_close(&file);
    halo_arena_free(&memory);
    return status;
}
