#include "study/controllers.h"

#include "base/file.h"
#include "io/scenario_file.h"
#include "learn/adjoint/follower_file.h"
#include "learn/odarrl/policy_file.h"
#include "learn/off_policy/bandwidth.h"
#include "learn/off_policy/reallocation.h"
#include "learn/tune/gains.h"
#include "sim/controllers/classical.h"
#include "sim/controllers/supervision.h"
#include "sim/task.h"
#include "study/train/train.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool within(const double range[2], const double bounds[2]) {
    return range[0] >= bounds[0] && range[1] <= bounds[1];
}

static bool was_taught(const halo_scenario *trained, const double efficiency[2]) {
    const halo_line_settings *line = &trained->line;
    double taught[2] = {1, 0};
    for (int i = 0; i < line->training_count; i++) {
        taught[0] = fmin(taught[0], line->training_efficiencies[i]);
        taught[1] = fmax(taught[1], line->training_efficiencies[i]);
    }
    return within(efficiency, line->training_count > 0 ? taught : trained->fault.efficiency);
}

static bool has_failed_before(const halo_fault_settings *trained, const halo_fault_settings *now) {
    unsigned known = 0, wanted = 0;
    for (int i = 0; i < trained->thruster_count; i++)
        known |= 1U << (int)trained->thruster[i];
    for (int i = 0; i < now->thruster_count; i++)
        wanted |= 1U << (int)now->thruster[i];
    return (wanted & ~known) == 0;
}

/* Whether training covered what the scenario has for a key whose value differs from training's. */
static bool is_covered(const char *key, const halo_scenario *trained, const halo_scenario *now) {
    static const char *const irrelevant[] = {
        "seed",         "episodes",      "precision", "limits.",     "train.",     "reward.",
        "sac.",         "a2c.",          "vnrs.",     "ddpg.",       "tune.",      "obstacles.planes",
        "route.length", "route.origin_", "adjoint.",  "supervisor.", "ddpg_ladrc."};
    for (int i = 0; i < HALO_COUNT(irrelevant); i++)
        if (starts_with(key, irrelevant[i]))
            return true;
    const halo_classical *classical;
    for (int i = 0; (classical = halo_classical_at(i)); i++)
        if (classical->group && starts_with(key, classical->group))
            return true;
    if (starts_with(key, "fault.thruster"))
        return has_failed_before(&trained->fault, &now->fault);
    if (starts_with(key, "fault.") && now->fault.thruster_count == 0)
        return true;
    if (starts_with(key, "line."))
        return true;
    if (starts_with(key, "fault.efficiency") && now->task == HALO_TASK_LINE)
        return was_taught(trained, now->fault.efficiency);
    if (starts_with(key, "obstacles."))
        return halo_scenario_spheres(now) == 0;
    if (starts_with(key, "route."))
        return now->route.point_count > 0 && trained->route.point_count == 0 && trained->train.survey_share > 0;
    if (starts_with(key, "mass_scale"))
        return within(now->mass_scale, trained->mass_scale);
    if (starts_with(key, "current.speed"))
        return now->current.speed[1] <= trained->current.speed[1];
    if (starts_with(key, "current.bearing"))
        return within(now->current.bearing_deg, trained->current.bearing_deg);
    return starts_with(key, "current.dip") && within(now->current.dip_deg, trained->current.dip_deg);
}

static void note_differences(halo_notes *notes, const halo_scenario *trained, const halo_scenario *now) {
    bool told_of_vehicle = false;
    halo_difference d;
    for (int i = 0; halo_scenario_difference(trained, now, i, &d); i++) {
        if (starts_with(d.key, "vehicle.")) {
            if (!told_of_vehicle)
                halo_note(notes, "Outside its training: the controller was trained for %s, whose %s is %s, not %s.",
                          trained->vehicle.name, d.key + strlen("vehicle."), d.first, d.second);
            told_of_vehicle = true;
        } else if (!is_covered(d.key, trained, now)) {
            halo_note(notes, "Outside its training: %s is %s here, and was %s.", d.key, d.second, d.first);
        }
    }
    if (now->cruise > trained->cruise && now->speed == trained->speed)
        halo_note(notes, "Outside its training: the speed is %.2f m/s here, and was %.2f.", now->cruise,
                  trained->cruise);
}

static void note_policy_differences(halo_notes *notes, const halo_scenario *trained, const halo_scenario *now) {
    note_differences(notes, trained, now);
    if (now->obstacles.plane_count > 0 && trained->train.detour == 0)
        halo_note(notes, "Without train.detour, a controller sees spheres only: it does not steer clear of planes.");
}

/* A kind of controller file. */
typedef struct {
    const char *name;
    unsigned tasks; /* that it fits */
    /* The controller lives in `memory`, and may point into `file` and `scenario`. */
    halo_status (*load)(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                        halo_controller_callbacks *callbacks, halo_message *message);
    /* Says how the scenario lies outside its training. */
    void (*note)(halo_notes *notes, const halo_scenario *trained, const halo_scenario *now);
    const char *borrowed; /* the group of keys that it takes from a scenario of another task, or NULL */
} trained_kind;

static const trained_kind kinds[] = {
    {HALO_KIND_ADJOINT, HALO_FOR(TRACK), halo_follower_load, note_differences, NULL},
    {HALO_KIND_ODARRL, HALO_FOR(TRACK), halo_policy_load, note_policy_differences, NULL},
    {HALO_KIND_CLONE, HALO_FOR(TRACK), halo_policy_load, note_policy_differences, NULL},
    {HALO_KIND_PPO, HALO_FOR(TRACK), halo_policy_load, note_policy_differences, NULL},
    {HALO_KIND_A2C, HALO_FOR(TRACK), halo_policy_load, note_policy_differences, NULL},
    {HALO_KIND_SAC, HALO_FOR(TRACK), halo_policy_load, note_policy_differences, NULL},
    {HALO_KIND_VNRS_SAC, HALO_FOR(TRACK), halo_policy_load, note_policy_differences, NULL},
    {HALO_KIND_LQR_SAC, HALO_ROUTE_TASKS, halo_reallocation_load, note_differences, "lqr"},
    {HALO_KIND_DDPG_LADRC, HALO_FOR(TRACK) | HALO_FOR(TIMED), halo_ddpg_ladrc_load, note_differences, NULL},
    {HALO_KIND_TUNED, HALO_EVERY_TASK, halo_tuned_load, note_differences, NULL},
};

static halo_status load_trained(const char *path, halo_controller *controller, halo_message *message) {
    const halo_scenario *scenario = controller->scenario;
    const halo_controller_file *file = &controller->file;
    HALO_TRY(halo_controller_file_open(path, &controller->file, message));
    const trained_kind *kind = kinds;
    while (strcmp(kind->name, file->kind) != 0)
        if (++kind == kinds + HALO_COUNT(kinds))
            return halo_refuse(message, "%s: controller is \"%.40s\", which this Halocline lacks; use a newer one",
                               path, file->kind);
    if (!(kind->tasks >> scenario->task & 1))
        return halo_refuse(message, "%s: it holds %s, which does not fit the task %s", path, kind->name,
                           halo_task_names[scenario->task]);
    HALO_TRY(kind->load(file, scenario, &controller->memory, &controller->callbacks, message));
    controller->learnt = kind->load != halo_tuned_load;
    if (controller->learnt)
        HALO_TRY(halo_supervise(scenario, &controller->memory, &controller->callbacks, message));
    if (file->trained_for->task != scenario->task) {
        controller->group = kind->borrowed;
        halo_note(&controller->notes, "Outside its training: the task is %s here, and was %s.",
                  halo_task_names[scenario->task], halo_task_names[file->trained_for->task]);
    } else {
        kind->note(&controller->notes, file->trained_for, scenario);
    }
    return HALO_OK;
}

static halo_status load(const char *name, halo_controller *controller, halo_message *message) {
    const halo_classical *classical = halo_classical_for(name, controller->scenario);
    if (classical) {
        controller->group = classical->group;
        return classical->build(controller->scenario, &controller->memory, &controller->callbacks, message);
    }
    halo_path inside;
    if (halo_folder_holds(name, HALO_CONTROLLER_FILE)) {
        HALO_TRY(halo_path_join(name, HALO_CONTROLLER_FILE, &inside, message));
        return load_trained(inside.text, controller, message);
    }
    if (halo_file_exists(name))
        return load_trained(name, controller, message);
    const halo_method *method;
    for (int i = 0; (method = halo_method_at(i)); i++)
        if (strcmp(name, method->name) == 0)
            return halo_refuse(message,
                               "%s is a method of training; run `halocline train` with --method %s, and give the "
                               "controller.safetensors that it writes",
                               name, name);
    halo_text names = {0};
    for (int i = 0; (classical = halo_classical_at(i)); i++)
        if (classical->tasks >> controller->scenario->task & 1)
            halo_text_printf(&names, "%s, ", classical->name);
    const bool known = halo_classical_named(name);
    halo_message_set(message, "%s %s%s; give %sor a trained controller.safetensors", name,
                     known ? "does not fit the task " : "is neither a controller nor a file",
                     known ? halo_task_names[controller->scenario->task] : "", names.data ? names.data : "");
    halo_text_free(&names);
    return HALO_BAD_INPUT;
}

halo_status halo_controller_load(const char *name, const halo_scenario *scenario, halo_controller **controller,
                                 halo_message *message) {
    *controller = NULL;
    if (!name && scenario->task != HALO_TASK_GLIDER)
        return halo_refuse(message,
                           "the task %s needs a controller, such as --controller pid; `halocline list` names them",
                           halo_task_names[scenario->task]);
    if (!(*controller = calloc(1, sizeof **controller)))
        return halo_out_of_memory(message);
    (*controller)->scenario = scenario;
    const halo_status status = load(name ? name : "ekf-pd", *controller, message);
    if (status != HALO_OK) {
        halo_controller_free(*controller);
        *controller = NULL;
    }
    return status;
}

static bool are_valid_signals(const halo_controller_callbacks *callbacks) {
    if (callbacks->signal_count < 0 || callbacks->signal_count > HALO_MAX_SIGNALS)
        return false;
    for (int i = 0; i < callbacks->signal_count; i++) {
        const halo_signal *signal = callbacks->signals ? &callbacks->signals[i] : NULL;
        if (!callbacks->publish || !signal || !signal->label || !signal->key || !*signal->key ||
            signal->key[strspn(signal->key, "abcdefghijklmnopqrstuvwxyz0123456789_")])
            return false;
    }
    return true;
}

halo_status halo_controller_create(const halo_controller_callbacks *callbacks, halo_controller **controller,
                                   halo_message *message) {
    *controller = NULL;
    if (!callbacks->name || !callbacks->act || callbacks->steps_per_decision < 1)
        return halo_refuse(message,
                           "a controller needs a name, an act function, and a steps_per_decision of at least 1");
    if (!are_valid_signals(callbacks))
        return halo_refuse(message,
                           "a controller may have up to %d signals. They need a publish function, and each a label and "
                           "a key of lower-case letters, digits and _",
                           HALO_MAX_SIGNALS);
    if (!(*controller = calloc(1, sizeof **controller)))
        return halo_out_of_memory(message);
    snprintf((*controller)->name, sizeof(*controller)->name, "%s", callbacks->name);
    (*controller)->callbacks = *callbacks;
    (*controller)->callbacks.name = (*controller)->name;
    return HALO_OK;
}

void halo_controller_free(halo_controller *controller) {
    if (!controller)
        return;
    halo_controller_file_close(&controller->file);
    halo_arena_free(&controller->memory);
    free(controller);
}
