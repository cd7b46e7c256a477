#include "learn/policy_file.h"

#include "io/scenario_file.h"
#include "nn/tensors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BASE_HIDDEN = 128, MAX_STORED = 2 * HALO_MAX_TENSORS + 8 + HALO_MAX_EXTRA_TENSORS };

static const char format_name[] = "halocline-controller", format_version[] = "1";

/* A large vehicle has to pass closer, to stay within the limit on leaving the route. */
static double detour_clearance(const halo_scenario *scenario) {
    const double room = scenario->limits.off_route - scenario->vehicle.radius - scenario->obstacles.radius;
    return fmin(scenario->train.detour, fmax(room / 2, 0.1));
}

halo_status halo_policy_create(halo_policy *policy, const halo_scenario *scenario, halo_arena *memory,
                               halo_message *message) {
    const halo_train_settings *train = &scenario->train;
    const int thrusters = scenario->vehicle.thruster_count;
    if (train->heads != 2 && train->heads != 4 && train->heads != 8)
        return halo_refuse(message, "train.heads is %d; give 2, 4 or 8", train->heads);
    const halo_dade dade = {
        halo_token_width(thrusters), {train->short_window, train->long_window}, train->heads, (float)train->dropout};
    *policy = (halo_policy){
        .observer = {thrusters, scenario->cruise, scenario->vehicle.radius, scenario->obstacles.range},
        .period = train->steps_per_decision * scenario->step,
        .detour_clearance = detour_clearance(scenario),
        .base = {3, {HALO_BASE_WIDTH, BASE_HIDDEN, BASE_HIDDEN, thrusters}, HALO_TANH},
        .residual = halo_darrl_shape(halo_state_width(thrusters), thrusters, dade),
    };
    policy->base_parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&policy->base));
    policy->residual_parameters = HALO_TAKE(memory, float, policy->residual.parameter_count);
    policy->prepared = HALO_TAKE(memory, float, halo_darrl_prepared_floats(&policy->residual));
    return memory->failed ? halo_out_of_memory(message) : HALO_OK;
}

/* What a file holds, pointing into a policy. Saving and opening share it. */
typedef struct {
    halo_tensors base, residual; /* hold the names */
    int count;
    halo_stored_tensor items[MAX_STORED];
} contents;

static void list_network(contents *list, const halo_tensors *tensors, float *parameters) {
    for (const halo_tensor *t = tensors->items; t < tensors->items + tensors->count; t++) {
        halo_stored_tensor *stored = &list->items[list->count++];
        *stored = (halo_stored_tensor){t->name, HALO_F32, t->rank, {t->shape[0], t->shape[1]}, NULL};
        stored->data = parameters + t->offset;
    }
}

static void list_contents(contents *list, halo_policy *policy) {
    const halo_stored_tensor settings[] = {
        {"period", HALO_F64, 1, {1}, &policy->period},
        {"detour_clearance", HALO_F64, 1, {1}, &policy->detour_clearance},
        {"observer.speed", HALO_F64, 1, {1}, &policy->observer.speed},
        {"observer.radius", HALO_F64, 1, {1}, &policy->observer.radius},
        {"observer.range", HALO_F64, 1, {1}, &policy->observer.range},
        {"residual_scale", HALO_F32, 1, {policy->observer.thrusters}, policy->residual_scale},
    };
    *list = (contents){.count = HALO_COUNT(settings)};
    memcpy(list->items, settings, sizeof settings);
    halo_mlp_tensors(&policy->base, "base", &list->base);
    list_network(list, &list->base, policy->base_parameters);
    if (policy->has_residual) {
        halo_darrl_tensors(&policy->residual, "residual", &list->residual);
        list_network(list, &list->residual, policy->residual_parameters);
    }
}

halo_status halo_policy_save(const char *path, const halo_policy *policy, const halo_scenario *scenario,
                             const halo_stored_tensor *extras, int extra_count, halo_message *message) {
    halo_policy copy = *policy;
    contents list;
    list_contents(&list, &copy);
    for (int i = 0; i < extra_count; i++)
        list.items[list.count++] = extras[i];
    halo_text text = {0};
    char *yaml;
    halo_scenario_write(scenario, &text);
    HALO_TRY(halo_text_finish(&text, &yaml, message));
    const halo_metadata metadata[] = {{"format", format_name},
                                      {"format_version", format_version},
                                      {"controller", policy->has_residual ? "odarrl" : "clone"},
                                      {"written_by", "halocline " HALO_VERSION},
                                      {"scenario", yaml}};
    const halo_status status =
        halo_safetensors_write(path, list.items, list.count, metadata, HALO_COUNT(metadata), message);
    free(yaml);
    return status;
}

static halo_status require(const halo_safetensors *file, const char *path, const char *key, const char **value,
                           halo_message *message) {
    *value = halo_safetensors_metadata(file, key);
    if (!*value)
        return halo_refuse(message, "%s: its metadata has no %s; give a controller file that `halocline train` wrote",
                           path, key);
    return HALO_OK;
}

static halo_status read_metadata(const char *path, halo_policy_file *opened, bool *has_residual,
                                 halo_message *message) {
    const char *value;
    HALO_TRY(require(opened->file, path, "format", &value, message));
    if (strcmp(value, format_name) != 0)
        return halo_refuse(message, "%s: format is \"%.40s\"; give a controller file that `halocline train` wrote",
                           path, value);
    HALO_TRY(require(opened->file, path, "format_version", &value, message));
    if (strcmp(value, format_version) != 0)
        return halo_refuse(message, "%s: format_version is \"%.40s\" and this Halocline reads %s; use a newer one",
                           path, value, format_version);
    HALO_TRY(require(opened->file, path, "controller", &value, message));
    *has_residual = strcmp(value, "odarrl") == 0;
    if (!*has_residual && strcmp(value, "clone") != 0)
        return halo_refuse(message, "%s: controller is \"%.40s\", which this Halocline lacks; use a newer one", path,
                           value);
    HALO_TRY(require(opened->file, path, "scenario", &value, message));
    char name[512];
    snprintf(name, sizeof name, "%s (its scenario)", path);
    return halo_scenario_parse(name, value, &opened->trained_for, message);
}

halo_status halo_policy_open(const char *path, halo_policy_file *opened, halo_message *message) {
    *opened = (halo_policy_file){0};
    halo_policy *policy = &opened->policy;
    bool has_residual = false;
    HALO_TRY(halo_safetensors_open(path, &opened->file, message));
    HALO_TRY(read_metadata(path, opened, &has_residual, message));
    HALO_TRY(halo_policy_create(policy, opened->trained_for, &opened->memory, message));
    policy->has_residual = has_residual;
    contents list;
    list_contents(&list, policy);
    for (int i = 0; i < list.count; i++)
        HALO_TRY(halo_safetensors_read(opened->file, &list.items[i], message));
    if (!(policy->period > 0 && policy->observer.speed >= 1e-6))
        return halo_refuse(message, "%s: period is %g s and observer.speed %g m/s; both must be above zero", path,
                           policy->period, policy->observer.speed);
    halo_darrl_prepare(&policy->residual, policy->residual_parameters, policy->prepared);
    return HALO_OK;
}

void halo_policy_close(halo_policy_file *opened) {
    halo_safetensors_close(opened->file);
    halo_scenario_free(opened->trained_for);
    halo_arena_free(&opened->memory);
}
