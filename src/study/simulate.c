#include "study/controllers.h"
#include "study/kept_run.h"
#include "study/run.h"
#include "study/unread.h"

#include <stdio.h>
#include <string.h>

/* The controllers that fly one scenario. */
typedef struct {
    const halo_controller *const *controllers;
    int count;
} field;

static halo_status refuse_unread_settings(const halo_scenario *scenario, field entrants, halo_message *message) {
    const char *groups[2 * HALO_MAX_COMPARED + 1];
    bool learnt = false;
    for (int i = 0; i < entrants.count; i++) {
        groups[i] = entrants.controllers[i]->group;
        groups[entrants.count + i] = entrants.controllers[i]->callbacks.name;
        learnt |= entrants.controllers[i]->learnt;
    }
    if (!learnt && halo_sets_group(scenario, "supervisor"))
        return halo_refuse(message, "the supervisor watches only learnt controllers; leave its keys out");
    const int count = 2 * entrants.count;
    groups[count] = learnt && scenario->supervisor.enabled ? "pid" : NULL; /* the supervisor's fallback */
    return halo_refuse_unread(scenario, groups, count + 1,
                              entrants.count == 1 ? entrants.controllers[0]->callbacks.name : "without it", message);
}

/* "trial" for runs/trial/controller.safetensors, and for trial.safetensors. */
static void name_file(const char *path, char *name, size_t size) {
    halo_path copy;
    snprintf(copy.text, sizeof copy.text, "%s", path);
    char *slash = strrchr(copy.text, '/');
    const bool usual = slash && strcmp(slash + 1, HALO_CONTROLLER_FILE) == 0;
    char *end = usual ? slash : strstr(slash ? slash : copy.text, ".safetensors");
    if (end)
        *end = '\0';
    slash = strrchr(copy.text, '/');
    halo_copy_ascii(name, size, slash ? slash + 1 : copy.text);
}

/* Controllers of one name are told apart by their files or, failing that, by their places. */
static void name_entry(halo_entry *entries, field entrants, int which) {
    const halo_controller *own = entrants.controllers[which];
    char *name = entries[which].controller, file[38];
    name_file(own->file.path.text, file, sizeof file);
    for (int i = 0; i < entrants.count; i++)
        if (i != which && *file && strcmp(entrants.controllers[i]->callbacks.name, own->callbacks.name) == 0)
            snprintf(name, sizeof entries->controller, "%.18s (%s)", own->callbacks.name, file);
    for (int i = 0; i < which; i++)
        if (strcmp(entries[i].controller, name) == 0)
            snprintf(name, sizeof entries->controller, "%.48s #%d", own->callbacks.name, which + 1);
}

static halo_status evaluate_each(halo_run *run, field entrants, halo_message *message) {
    const halo_run_options *options = &run->options;
    const bool in_parts =
        options->out && (options->ranks || options->resume || run->scenario->episodes >= HALO_MANY_EPISODES);
    halo_run_note(run, &run->scenario->notes);
    run->results->compared = entrants.count > 1;
    for (int i = 0; i < entrants.count; i++) {
        const halo_controller *controller = entrants.controllers[i];
        const double done = (i + 1.0) / entrants.count;
        HALO_TRY(in_parts ? halo_run_evaluate_in_parts(run, controller, done, message)
                          : halo_run_evaluate(run, run->scenario, controller, done, message));
        name_entry(run->results->entries, entrants, i);
        halo_run_note_of(run, entrants.count > 1 ? run->results->entries[i].controller : NULL, &controller->notes);
    }
    return HALO_OK;
}

static halo_status fly(const halo_scenario *scenario, field entrants, const halo_run_options *options,
                       halo_results **results, halo_message *message) {
    *results = NULL;
    for (int i = 0; i < entrants.count; i++)
        if (entrants.controllers[i]->scenario && entrants.controllers[i]->scenario != scenario)
            return halo_refuse(message, "%s was loaded for another scenario; load it for this one",
                               entrants.controllers[i]->callbacks.name);
    HALO_TRY(refuse_unread_settings(scenario, entrants, message));
    halo_run run;
    halo_status status = halo_run_open(&run, options, options && options->resume ? HALO_KEPT_PARTS : NULL, message);
    run.scenario = scenario;
    if (status == HALO_OK)
        status = evaluate_each(&run, entrants, message);
    HALO_TRY(halo_run_end(&run, status, results, message));
    halo_path parts;
    if (*results && run.options.out && halo_path_join(run.options.out, HALO_KEPT_PARTS, &parts, message) == HALO_OK)
        halo_kept_runs_remove(parts.text);
    return HALO_OK;
}

halo_status halo_simulate(const halo_scenario *scenario, const halo_controller *controller,
                          const halo_run_options *options, halo_results **results, halo_message *message) {
    return fly(scenario, (field){&controller, 1}, options, results, message);
}

halo_status halo_compare(const halo_scenario *scenario, const halo_controller *const *controllers, int count,
                         const halo_run_options *options, halo_results **results, halo_message *message) {
    *results = NULL;
    if (count < 2 || count > HALO_MAX_COMPARED)
        return halo_refuse(message, "a comparison takes 2 to %d controllers, not %d", HALO_MAX_COMPARED, count);
    return fly(scenario, (field){controllers, count}, options, results, message);
}
