/* Tunes a classical controller, then evaluates it beside its untuned self. */
#include "learn/controller_file.h"
#include "learn/tune/tune.h"
#include "study/train/train.h"
#include "study/unread.h"

#include <stdlib.h>
#include <string.h>

static const double tuning_share = 0.98; /* of the run's time */

halo_status halo_check_tune(const halo_scenario *scenario, halo_message *message) {
    halo_gains gains;
    HALO_TRY(halo_gains_choose(scenario, &gains, message));
    const char *groups[] = {"tune", gains.group.name, gains.controller->name};
    HALO_TRY(halo_refuse_unread(scenario, groups, HALO_COUNT(groups), gains.controller->name, message));
    return halo_objective_of(scenario, &(halo_objective){0}, message);
}

static void note_outcome(halo_run *run, const halo_tuning *tuning) {
    const halo_evaluation *untuned = &run->results->entries[1].evaluation;
    const int first = tuning->objective.errors[0];
    halo_notes notes = {0};
    if (halo_score(untuned, 0)[first] == tuning->untuned.first_scores[first])
        halo_note(&notes, "Nothing in the scenario is random, so the gains are judged on what they were tuned on. Vary "
                          "its conditions to see how they hold up.");
    for (const halo_key *key = tuning->gains.group.members; key->name && !*run->scenario->tune.keys; key++)
        if (key->type == HALO_KEY_NUMBER && !key->fixed &&
            isnan(*halo_gain_in(run->scenario, (halo_gain){key, tuning->gains.group.offset + key->offset})))
            halo_note(&notes, "%s.%s was not searched, since it is derived; give it a value to start from.",
                      tuning->gains.group.name, key->name);
    halo_text names = {0};
    for (int i = 0; i < tuning->gains.count; i++) {
        const halo_gain gain = tuning->gains.items[i];
        const double factor = *halo_gain_in(&tuning->best, gain) / *halo_gain_in(&tuning->start, gain);
        if (fabs(log(factor)) > log(tuning->start.tune.reach) - 1e-3 &&
            !(names.data && strstr(names.data, gain.key->name)))
            halo_text_printf(&names, "%s%s", names.size ? ", " : "", gain.key->name);
    }
    if (names.data)
        halo_note(&notes, "The search ended at the limit that tune.reach sets, for %s.", names.data);
    halo_text_free(&names);
    halo_run_note(run, &notes);
}

static halo_status tune(halo_run *run, halo_tuning *tuning, bool resume, halo_message *message) {
    halo_results *results = run->results;
    halo_meter_begin(&run->meter, "Tuning", 0, tuning_share);
    HALO_TRY(halo_tune(tuning, run->scenario, run->options.out, resume, &results->curve, &run->meter, message));
    results->frames = (long long)halo_curve_frames(&results->curve);
    halo_text yaml = {0};
    halo_gains_write(&tuning->gains, &tuning->best, &yaml);
    HALO_TRY(halo_text_finish(&yaml, &results->tuned, message));
    halo_path path;
    HALO_TRY(halo_path_join(run->options.out, HALO_CONTROLLER_FILE, &path, message));
    HALO_TRY(halo_train_evaluate(run, run->scenario, path.text, NULL, (1 + tuning_share) / 2, message));
    HALO_TRY(halo_train_evaluate(run, run->scenario, tuning->gains.controller->name, NULL, 1, message));
    note_outcome(run, tuning);
    return HALO_OK;
}

halo_status halo_train_tune(halo_run *run, bool resume, halo_message *message) {
    halo_tuning *tuning = calloc(1, sizeof *tuning);
    const halo_status status = tuning ? tune(run, tuning, resume, message) : halo_out_of_memory(message);
    free(tuning);
    return status;
}
