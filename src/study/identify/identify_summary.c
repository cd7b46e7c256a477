/* An identification in words and tables, and as JSON. */
#include "learn/identify/water.h"
#include "study/identify/identification.h"
#include "study/results_json.h"

#include <stdio.h>

#define POOR_FIT 0.5 /* of an output's spread */
#define OVERFIT 3    /* times the error on what was fitted */
#define ODD_GAIN 1.5 /* a thrust gain this far from 1, either way, suggests a wrong scale */

#define SET_CELL(table, column, ...) \
    snprintf((table)->cells[(table)->rows][column].value, sizeof(table)->cells[0][0].value, __VA_ARGS__)

static void begin_table(halo_table *table, int label_columns, const char *const *headings) {
    table->label_columns = label_columns;
    for (; headings[table->columns]; table->columns++)
        SET_CELL(table, table->columns, "%s", headings[table->columns]);
    table->rows = 1;
}

static void tabulate_errors(const halo_identification *found, halo_table *table) {
    const halo_subject *subject = &found->subject;
    table->label_columns = table->columns = 1;
    SET_CELL(table, 0, "RMS error");
    for (int i = 0; i < found->score_count; i++)
        SET_CELL(table, table->columns++, "%s", found->scores[i].label);
    for (table->rows = 1; table->rows <= subject->output_count; table->rows++) {
        const int output = table->rows - 1;
        SET_CELL(table, 0, "%s (%s)", subject->outputs[output].name, subject->outputs[output].unit);
        for (int i = 0; i < found->score_count; i++) {
            const double error = halo_rms(found->scores[i].errors[output]);
            SET_CELL(table, 1 + i, isfinite(error) ? "%.3g" : "diverges", error);
        }
    }
}

static void tabulate_parameters(const halo_identification *found, halo_table *table) {
    begin_table(table, 3, (const char *[]){"Parameter", "Unit", "Determined", "Start", "Fitted (95% interval)", NULL});
    for (int i = 0; i < found->subject.parameter_count; i++, table->rows++) {
        const halo_unknown *parameter = &found->subject.parameters[i];
        const halo_fitted *fitted = &found->fit.parameters[i];
        halo_cell *cell = &table->cells[table->rows][4];
        SET_CELL(table, 0, "%s", parameter->name);
        SET_CELL(table, 1, "%s", parameter->unit);
        SET_CELL(table, 2, "%s", fitted->determined ? "yes" : fitted->at_limit ? "no: at a limit" : "no");
        SET_CELL(table, 3, "%.4g", halo_unknown_of(&found->subject.start, parameter));
        SET_CELL(table, 4, "%.4g", fitted->value);
        snprintf(cell->interval, sizeof cell->interval, "(%.4g to %.4g)", fitted->low, fitted->high);
        cell->best = fitted->determined;
    }
}

static const char *unit_read(const halo_channel *channel, const halo_log_source *source) {
    static const char *const plain[] = {
        [HALO_RATIO] = "-1 to 1", [HALO_LENGTH] = "m",        [HALO_SPEED] = "m/s",  [HALO_ANGLE] = "rad",
        [HALO_TIME] = "s",        [HALO_TURN_RATE] = "rad/s", [HALO_VOLUME] = "m^3", [HALO_TEMPERATURE] = "degC",
        [HALO_SALINITY] = "psu",  [HALO_DENSITY] = "kg/m^3"};
    return *source->unit ? source->unit : plain[channel->quantity];
}

static void tabulate_columns(const halo_log_format *format, const halo_log *log, halo_table *table) {
    for (int i = 0; i < format->channel_count; i++) {
        const halo_channel *channel = &format->channels[i];
        if (!halo_log_has(log, i))
            continue;
        SET_CELL(table, 0, "%s", channel->name);
        SET_CELL(table, 1, "%s%.60s", log->sources[i].scale < 0 ? "-" : "", log->sources[i].title);
        SET_CELL(table, 2, "%.60s", unit_read(channel, &log->sources[i]));
        SET_CELL(table, 3, "%s", channel->positive ? channel->positive : "");
        table->rows++;
    }
}

static bool diverges(const halo_subject *subject, const halo_fit_score *score) {
    for (int i = 0; i < subject->output_count; i++)
        if (!isfinite(halo_rms(score->errors[i])))
            return true;
    return false;
}

static void add_headline(const halo_identification *found, halo_verdict *verdict) {
    const halo_subject *subject = &found->subject;
    const halo_fit_score *score = &found->scores[found->headline];
    const char *which = found->validation.record.piece_count > 0 ? "of the validation log"
                        : found->fit.folds > 0                   ? "when each is left out of the fit"
                                                                 : "that it was fitted to";
    halo_text text = {0};
    halo_text_printf(&text, "On the %d %s%s %s, the model", score->piece_count, subject->kind->piece,
                     score->piece_count > 1 ? "s" : "", which);
    if (diverges(subject, score)) {
        halo_text_add(
            &text,
            " diverges. Do not use it; check the columns' signs and units, and the vehicle that the fit starts from.");
        halo_verdict_add(verdict, &text, true);
        return;
    }
    /* With thrusters, the worst of each three axes. */
    const int axes = subject->kind == &halo_thruster_kind ? 3 : 1;
    halo_text_add(&text, axes > 1 ? "'s RMS error is at most" : "'s RMS error is");
    for (int i = 0; i < subject->output_count; i += axes) {
        double worst = 0;
        for (int axis = i; axis < i + axes; axis++)
            worst = greater(worst, halo_rms(score->errors[axis]));
        halo_text_printf(&text, "%s %.3g %s",
                         i == 0                             ? ""
                         : i + axes < subject->output_count ? ","
                                                            : " and",
                         worst, subject->outputs[i].unit);
    }
    halo_text_add(&text, ".");
    halo_verdict_add(verdict, &text, false);
}

static void add_determination(const halo_identification *found, halo_verdict *verdict) {
    const int count = found->subject.parameter_count;
    int determined = 0;
    for (int i = 0; i < count; i++)
        determined += found->fit.parameters[i].determined;
    halo_text text = {0};
    halo_text_printf(&text, "The log determines %d of the %d parameters.%s", determined, count,
                     determined < count
                         ? " Other values of the rest fit it as well: do not quote them, or trust the model "
                           "far from how the vehicle flew here."
                         : "");
    halo_verdict_add(verdict, &text, determined < count);
    if (found->subject.settings.starts > 1) {
        halo_text_printf(&text, "%d of %d starts reached the best fit.", found->fit.agreeing_starts,
                         found->subject.settings.starts);
        halo_verdict_add(verdict, &text, found->fit.agreeing_starts == 1);
    }
}

static void caution_if(bool so, halo_verdict *verdict, const char *words) {
    halo_text text = {0};
    if (so) {
        halo_text_add(&text, words);
        halo_verdict_add(verdict, &text, true);
    }
}

static void add_cautions(const halo_identification *found, halo_verdict *verdict) {
    const halo_subject *subject = &found->subject;
    halo_text text = {0};
    for (int i = 0; i < subject->output_count; i++)
        if (found->unexplained[i] > POOR_FIT && isfinite(found->unexplained[i]))
            halo_text_printf(&text, "%s%s", text.size ? ", " : "The model explains little of the measured ",
                             subject->outputs[i].name);
    if (text.size) {
        halo_text_add(&text, ": that hardly moves, or a column's sign or unit is wrong, or something in the vehicle "
                             "that is not fitted.");
        halo_verdict_add(verdict, &text, true);
    }
    bool overfitted = false;
    for (int i = 0; i < subject->output_count; i++)
        overfitted |= !(halo_rms(found->scores[found->headline].errors[i]) <=
                        fmax(OVERFIT * halo_rms(found->scores[0].errors[i]), subject->outputs[i].noise));
    caution_if(overfitted, verdict,
               "The model predicts far worse than it fits. Give it a longer log, as varied as those it must predict.");
    halo_candidate candidate;
    halo_candidate_of(subject, found->fit.x, &candidate);
    caution_if(
        subject->kind == &halo_thruster_kind && fabs(log(candidate.thrust_gain)) > log(ODD_GAIN), verdict,
        "The thrust gain is far from 1. If the thrusters are as their file says, the scale is wrong, and with it "
        "every mass and drag; use --set scale=thrust.");
    caution_if(found->fitted.record.piece_count < HALO_LEAST_GROUPS, verdict,
               "So short a log cannot show how much its errors vary, and the intervals may be too narrow.");
    caution_if(!found->fit.converged, verdict, "The search stopped at its limit of steps, before it had settled.");
}

void halo_identification_summarise(const halo_identification *found, halo_identification_summary *summary) {
    snprintf(summary->title, sizeof summary->title, "%.64s fitted to %s", found->subject.name, found->fitted.name);
    add_headline(found, &summary->verdict);
    add_determination(found, &summary->verdict);
    add_cautions(found, &summary->verdict);
    tabulate_errors(found, &summary->errors);
    tabulate_parameters(found, &summary->parameters);
    begin_table(&summary->columns, 4, (const char *[]){"Channel", "Column", "Unit", "Positive", NULL});
    tabulate_columns(&found->subject.format, &found->fitted.log, &summary->columns);
    tabulate_columns(&halo_water_format, &found->water, &summary->columns);
}

void halo_identification_write_text(const halo_identification_summary *summary, halo_text *text) {
    const halo_table *const tables[] = {&summary->errors, &summary->parameters, &summary->columns, NULL};
    for (int i = 0; i < summary->verdict.count; i++)
        halo_text_printf(text, "%s\n", summary->verdict.findings[i].text);
    for (int i = 0; tables[i]; i++) {
        halo_text_add(text, "\n");
        halo_table_write_text(tables[i], text);
    }
}

static void put_parameters(const halo_identification *found, json_t *root, halo_text *json) {
    json_t *values = json_object(), *intervals = json_object(), *undetermined = json_array();
    for (int i = 0; i < found->subject.parameter_count; i++) {
        const char *name = found->subject.parameters[i].name;
        const halo_fitted *fitted = &found->fit.parameters[i];
        halo_json_put(values, name, halo_json_number(fitted->value), json);
        halo_json_put(intervals, name, halo_json_interval((halo_estimate){fitted->value, fitted->low, fitted->high}),
                      json);
        if (!fitted->determined)
            halo_json_append(undetermined, json_string(name), json);
    }
    halo_json_put(root, "parameters", values, json);
    halo_json_put(root, "intervals", intervals, json);
    halo_json_put(root, "undetermined", undetermined, json);
}

static void put_score(const halo_subject *subject, const halo_fit_score *score, json_t *root, halo_text *json) {
    json_t *object = json_object();
    char key[32];
    for (int i = 0; i < subject->output_count; i++) {
        snprintf(key, sizeof key, "%s_rmse", subject->outputs[i].name);
        halo_json_put(object, key, halo_json_number(halo_rms(score->errors[i])), json);
    }
    snprintf(key, sizeof key, "%ss", subject->kind->piece);
    halo_json_put(object, key, json_integer(score->piece_count), json);
    halo_json_put(object, "samples", json_integer((json_int_t)score->errors[0].count), json);
    halo_json_put(root, score->key, object, json);
}

static void put_columns(const halo_log_format *format, const halo_log *log, json_t *columns, halo_text *json) {
    for (int i = 0; i < format->channel_count; i++) {
        const halo_channel *channel = &format->channels[i];
        const halo_log_source *source = &log->sources[i];
        if (halo_log_has(log, i))
            halo_json_put(columns, channel->name,
                          json_pack("{ss ss sb ss?}", "column", source->title, "unit", unit_read(channel, source),
                                    "reversed", source->scale < 0, "positive", channel->positive),
                          json);
    }
}

void halo_identification_write_json(const halo_identification *found, const halo_results *results, halo_text *json) {
    json_t *root = json_object(), *columns = json_object();
    halo_json_put(root, "vehicle", halo_json_string(found->subject.name), json);
    put_parameters(found, root, json);
    for (int i = 0; i < found->score_count; i++)
        put_score(&found->subject, &found->scores[i], root, json);
    halo_json_put(root, "starts", json_integer(found->subject.settings.starts), json);
    halo_json_put(root, "agreeing_starts", json_integer(found->fit.agreeing_starts), json);
    halo_json_put(root, "steps", json_integer(found->fit.steps), json);
    halo_json_put(root, "converged", json_boolean(found->fit.converged), json);
    put_columns(&found->subject.format, &found->fitted.log, columns, json);
    put_columns(&halo_water_format, &found->water, columns, json);
    halo_json_put(root, "columns", columns, json);
    halo_json_put_run(root, results, json);
    halo_json_dump(root, json);
}
