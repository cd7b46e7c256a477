#include "io/glider_file.h"
#include "io/keys_read.h"
#include "io/yaml_parse.h"
#include "learn/identify/water.h"
#include "study/identify/identification.h"
#include "study/run.h"
#include "study/statistics.h"

#include <stdio.h>
#include <string.h>

#define NO_RESPONSE 0.9 /* of an output's spread: an error as large as this explains nothing */

static halo_status read_setting(halo_subject *subject, const char *setting, halo_forest *forest,
                                halo_message *message) {
    char label[128], yaml[2048];
    const int length = (int)strcspn(setting, "=");
    snprintf(label, sizeof label, "--set %.100s", setting);
    if (!setting[length] ||
        snprintf(yaml, sizeof yaml, "%.*s: %s", length, setting, setting + length + 1) >= (int)sizeof yaml)
        return halo_refuse(message, "%s: give a key and a short value, such as starts=8", label);
    const halo_source source = {label, HALO_FROM_ARGUMENT};
    halo_node *tree = NULL;
    HALO_TRY(halo_yaml_parse(forest, &source, yaml, strlen(yaml), &tree, message));
    return halo_keys_read(subject->kind->keys, tree, &subject->settings, NULL, message);
}

static halo_status read_settings(halo_subject *subject, halo_strings settings, halo_message *message) {
    halo_forest forest = {0};
    halo_status status = halo_keys_set_defaults(subject->kind->keys, &subject->settings, message);
    for (int i = 0; i < settings.count && status == HALO_OK; i++)
        status = read_setting(subject, settings.items[i], &forest, message);
    halo_arena_free(&forest.arena);
    return status;
}

static halo_status check_column(const halo_identification *found, const char *mapping, halo_message *message) {
    const halo_log_format *format = &found->subject.format;
    const char *equals = strchr(mapping, '=');
    if (equals && equals[1] &&
        (halo_log_mapped_channel(format, mapping) >= 0 ||
         (found->request->water.count > 0 && halo_log_mapped_channel(&halo_water_format, mapping) >= 0)))
        return HALO_OK;
    halo_text names = {0};
    for (int i = 0; i < format->channel_count; i++)
        halo_text_printf(&names, " %s", format->channels[i].name);
    for (int i = 0; found->request->water.count > 0 && i < halo_water_format.channel_count; i++)
        halo_text_printf(&names, " %s", halo_water_format.channels[i].name);
    halo_message_set(message,
                     "--column %.200s: give CHANNEL=TITLE or CHANNEL=-TITLE:UNIT, where the channel is one of:%s",
                     mapping, names.data ? names.data : "");
    halo_text_free(&names);
    return HALO_BAD_INPUT;
}

static halo_status prepare(halo_identification *found, halo_notes *notes, halo_message *message) {
    const halo_identify_request *request = found->request;
    halo_subject *subject = &found->subject;
    if (!request->vehicle || request->logs.count < 1)
        return halo_refuse(message, "identify needs a log, and a vehicle to start from, such as --vehicle slocum");
    subject->kind = halo_vehicle_is_glider(request->vehicle) ? &halo_glider_kind : &halo_thruster_kind;
    const halo_status settled = read_settings(subject, request->settings, message);
    /* A vehicle that cannot be read is the likelier cause of an unknown setting. */
    HALO_TRY(subject->kind->prepare(subject, request->vehicle, notes, message));
    HALO_TRY(settled);
    if (request->water.count > 0 && subject->kind != &halo_glider_kind)
        return halo_refuse(message, "--ctd is for gliders; give the water's density as water_density in %s",
                           request->vehicle);
    for (int i = 0; i < request->columns.count; i++)
        HALO_TRY(check_column(found, request->columns.items[i], message));
    subject->format.mappings = request->columns.items;
    subject->format.mapping_count = request->columns.count;
    return halo_subject_hold(subject, message);
}

static halo_status read_trial(halo_identification *found, halo_strings paths, halo_trial *trial, halo_notes *notes,
                              halo_message *message) {
    halo_subject *subject = &found->subject;
    if (paths.count == 0)
        return HALO_OK;
    snprintf(trial->name, sizeof trial->name, paths.count > 1 ? "%.200s and %d more" : "%.200s", *paths.items,
             paths.count - 1);
    HALO_TRY(halo_log_read(paths.items, paths.count, &subject->format, &trial->log, notes, message));
    HALO_TRY(subject->kind->cut(subject, &trial->log, trial->name, &found->memory, &trial->record, notes, message));
    halo_log_free(&trial->log);
    trial->predicted = HALO_TAKE(&found->memory, double, (size_t)trial->record.row_count * trial->record.output_count);
    return trial->predicted ? HALO_OK : halo_out_of_memory(message);
}

/* The glider is taken to be trimmed for the water's mean density. */
static halo_status read_water(halo_identification *found, halo_notes *notes, halo_message *message) {
    const halo_strings paths = found->request->water;
    halo_log_format format = halo_water_format;
    format.mappings = found->subject.format.mappings;
    format.mapping_count = found->subject.format.mapping_count;
    HALO_TRY(halo_log_read(paths.items, paths.count, &format, &found->water, notes, message));
    double *mean = &found->subject.start.glider.water_density;
    HALO_TRY(
        halo_water_apply(&found->water, *paths.items, &found->memory, &found->fitted.record, mean, notes, message));
    HALO_TRY(
        halo_water_apply(&found->water, *paths.items, &found->memory, &found->validation.record, mean, notes, message));
    halo_note(notes, "The water's mean density is %.1f kg/m^3, and the fitted excess_mass holds in that.", *mean);
    return HALO_OK;
}

/* Different logs may count from the same time, so the state must match too. */
static void note_shared_dives(const halo_identification *found, halo_notes *notes) {
    const halo_record *a = &found->fitted.record, *b = &found->validation.record;
    for (int i = 0, j = 0; i < a->piece_count && j < b->piece_count;) {
        const double first = a->time[a->pieces[i].first], second = b->time[b->pieces[j].first];
        bool same = first == second && a->pieces[i].count == b->pieces[j].count;
        for (int part = 0; part < HALO_STATE_SIZE; part++)
            same &= a->pieces[i].start[part] == b->pieces[j].start[part];
        if (same)
            halo_note(notes,
                      "The validation log repeats some of the fitted one, so its errors are no independent test.");
        *(first < second ? &i : &j) += 1;
    }
}

static halo_status read_inputs(halo_identification *found, halo_notes *notes, halo_message *message) {
    const halo_identify_request *request = found->request;
    HALO_TRY(prepare(found, notes, message));
    HALO_TRY(read_trial(found, request->logs, &found->fitted, notes, message));
    HALO_TRY(
        found->subject.kind->check_excitation(&found->subject, &found->fitted.record, found->fitted.name, message));
    HALO_TRY(read_trial(found, request->validation, &found->validation, notes, message));
    const char *unaided = found->fitted.log.unaided ? found->fitted.log.unaided : found->validation.log.unaided;
    if (unaided)
        return halo_refuse(message,
                           "%s: the autopilot had no DVL or position fix, so the log's horizontal motion is not "
                           "measured; record one with a DVL",
                           unaided);
    note_shared_dives(found, notes);
    return request->water.count > 0 ? read_water(found, notes, message) : HALO_OK;
}

static halo_fit_score *add_score(halo_identification *found, const char *key, const char *label,
                                 const halo_trial *trial) {
    halo_fit_score *score = &found->scores[found->score_count++];
    *score = (halo_fit_score){key, label, .piece_count = trial->record.piece_count};
    return score;
}

/* Keeps the predictions in the trial. */
static halo_status measure(const halo_subject *subject, const double *x, const halo_trial *trial, halo_fit_score *score,
                           halo_message *message) {
    halo_arena memory = {0};
    halo_residuals residuals;
    const halo_status status = halo_residuals_init(&residuals, subject, &trial->record, &memory, message);
    if (status == HALO_OK) {
        residuals.exact = true;
        residuals.predicted = trial->predicted;
        halo_residuals_measure(&residuals, x, false);
        memcpy(score->errors, residuals.total.errors, sizeof score->errors);
    }
    halo_arena_free(&memory);
    return status;
}

/* As in the paper's Table 3, the same parameters fly both sets of equations. */
static halo_status compare_equations(halo_identification *found, const halo_trial *trial, halo_message *message) {
    halo_subject subject = found->subject;
    subject.start.glider.equations = HALO_GLIDER_FULL;
    HALO_TRY(measure(&subject, found->fit.x, trial, add_score(found, "full_model", "Full equations", trial), message));
    subject.start.glider.equations = HALO_GLIDER_SIMPLIFIED;
    return measure(&subject, found->fit.x, trial, add_score(found, "simplified_model", "Simplified equations", trial),
                   message);
}

/* The fitted model flies last, so that the trials keep its predictions. */
static halo_status score(halo_identification *found, halo_message *message) {
    const halo_subject *subject = &found->subject;
    const halo_trial *fitted = &found->fitted, *validation = &found->validation;
    const bool validated = validation->record.piece_count > 0;
    const halo_trial *test = validated ? validation : fitted;
    halo_fit_score *on_fitted = add_score(found, "fit", "Fitted log", fitted);
    if (found->fit.folds > 0)
        memcpy(add_score(found, "left_out", "Left out of the fit", fitted)->errors, found->fit.left_out,
               sizeof found->fit.left_out);
    halo_fit_score *on_validation = validated ? add_score(found, "validation", "Validation log", validation) : NULL;
    found->headline = found->score_count - 1;
    if (subject->settings.fit == HALO_FIT_PAPER)
        HALO_TRY(compare_equations(found, test, message));
    double start[HALO_MAX_UNKNOWNS];
    halo_fit_start(subject, start);
    HALO_TRY(measure(subject, start, test, add_score(found, "starting_model", "Before fitting", test), message));
    HALO_TRY(measure(subject, found->fit.x, fitted, on_fitted, message));
    return validated ? measure(subject, found->fit.x, validation, on_validation, message) : HALO_OK;
}

static halo_status check_response(halo_identification *found, halo_message *message) {
    const halo_record *record = &found->fitted.record;
    bool responds = false;
    for (int output = 0; output < record->output_count; output++) {
        halo_tally tally = {0};
        for (const halo_piece *piece = record->pieces; piece < record->pieces + record->piece_count; piece++)
            for (int row = piece->first; row < piece->first + piece->count; row++)
                if (!isnan(record->outputs[(size_t)row * record->output_count + output]))
                    halo_tally_add(&tally, record->outputs[(size_t)row * record->output_count + output]);
        found->unexplained[output] = sqrt(found->scores[0].errors[output].squares / tally.squared_deviations);
        responds |= found->unexplained[output] < NO_RESPONSE;
    }
    if (!responds)
        return halo_refuse(message,
                           "%s: no excitation: the measured motion does not follow the commands under any model; check "
                           "that the vehicle was free to move, and the columns' order, signs and times",
                           found->fitted.name);
    return HALO_OK;
}

static halo_status publish(const halo_identification *found, const halo_identification_summary *summary, halo_run *run,
                           halo_message *message) {
    halo_results *results = run->results;
    const char *folder = run->options.out;
    halo_text text = {0};
    results->seconds = halo_clock() - run->began;
    halo_identification_write_json(found, results, &text);
    HALO_TRY(halo_text_finish(&text, &results->json, message));
    halo_identification_write_text(summary, &text);
    HALO_TRY(halo_text_finish(&text, &results->table, message));
    if (!folder)
        return HALO_OK;
    halo_candidate candidate;
    halo_candidate_of(&found->subject, found->fit.x, &candidate);
    halo_text_add(&text, "# report.html says which of these values the log determines.\n");
    found->subject.kind->write(&candidate, &text);
    HALO_TRY(halo_results_save(folder, "vehicle.yaml", &text, message));
    halo_identification_write_html(found, summary, results, &text);
    HALO_TRY(halo_results_save(folder, "report.html", &text, message));
    halo_text_add(&text, results->json);
    return halo_results_save(folder, "metrics.json", &text, message);
}

static halo_status identify(halo_identification *found, halo_run *run, halo_message *message) {
    halo_notes notes = {0};
    HALO_TRY(read_inputs(found, &notes, message));
    halo_run_note(run, &notes);
    halo_meter_begin(&run->meter, "Fitting", 0, 1);
    HALO_TRY(halo_fit_run(&found->subject, &found->fitted.record, &run->meter, &found->fit, message));
    HALO_TRY(score(found, message));
    HALO_TRY(check_response(found, message));
    halo_identification_summary *summary = HALO_TAKE(&found->memory, halo_identification_summary, 1);
    if (!summary)
        return halo_out_of_memory(message);
    halo_identification_summarise(found, summary);
    return publish(found, summary, run, message);
}

halo_status halo_identify(const halo_identify_request *request, const halo_run_options *options, halo_results **results,
                          halo_message *message) {
    halo_run run;
    halo_identification found = {.request = request};
    halo_status status = halo_run_open(&run, options, NULL, message);
    if (status == HALO_OK)
        status = identify(&found, &run, message);
    halo_log_free(&found.fitted.log);
    halo_log_free(&found.validation.log);
    halo_log_free(&found.water);
    halo_arena_free(&found.memory);
    return halo_run_close(&run, status, results);
}
