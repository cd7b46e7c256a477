#include "sim/classical.h"
#include "study/controllers.h"
#include "study/run.h"

#include <string.h>

static bool is_in_group(const char *key, const char *group) {
    return group && strncmp(key, group, strlen(group)) == 0 && (key[strlen(group)] == '.' || !key[strlen(group)]);
}

/* A setting that this run would not read is a mistake. */
static halo_status refuse_unread_settings(const halo_scenario *scenario, const halo_controller *controller,
                                          halo_message *message) {
    for (int i = 0; i < scenario->setting_count; i++) {
        const char *key = scenario->settings[i];
        if (is_in_group(key, "train") || is_in_group(key, "reward"))
            return halo_refuse(message, "%s is read only by training; leave it out", key);
        const halo_classical *other;
        for (int k = 0; (other = halo_classical_at(k)); k++)
            if (other->tasks >> scenario->task & 1 && is_in_group(key, other->group) &&
                !is_in_group(key, controller->group))
                return halo_refuse(message, "%s is read only by the controller %s, and this is %s; leave it out", key,
                                   other->name, controller->callbacks.name);
    }
    return HALO_OK;
}

halo_status halo_simulate(const halo_scenario *scenario, const halo_controller *controller,
                          const halo_run_options *options, halo_results **results, halo_message *message) {
    *results = NULL;
    if (controller->scenario && controller->scenario != scenario)
        return halo_refuse(message, "%s was loaded for another scenario; load it for this one",
                           controller->callbacks.name);
    HALO_TRY(refuse_unread_settings(scenario, controller, message));
    halo_run run;
    halo_status status = halo_run_begin(&run, scenario, options, false, message);
    if (status == HALO_OK) {
        halo_run_note(&run, &controller->notes);
        status = halo_run_evaluate(&run, scenario, controller, 1, message);
    }
    return halo_run_end(&run, status, results, message);
}
