#include "study/papers/study_output.h"

#include "study/papers/claims.h"
#include "study/papers/seeds.h"
#include "study/report/summary.h"
#include "study/results_json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

halo_estimate halo_study_value(const halo_plan_cell *cell) {
    const halo_estimate own = halo_seeds_estimate(cell->run, cell->metric);
    if (cell->show == HALO_SHOW_VALUE)
        return own;
    if (cell->against == cell->run)
        return (halo_estimate){NAN, NAN, NAN};
    if (cell->show == HALO_SHOW_CUT)
        return (halo_estimate){100 * (1 - own.mean / halo_seeds_estimate(cell->against, cell->metric).mean), NAN, NAN};
    return (halo_estimate){cell->show == HALO_SHOW_WELCH ? halo_seeds_welch_p(cell) : halo_seeds_paired_p(cell), NAN,
                           NAN};
}

double halo_study_published(const halo_plan_cell *cell) {
    double value;
    return cell->published && halo_parse_number(cell->published, &value) ? value : NAN;
}

static bool has_failures(const halo_plan_run *run) { return halo_seeds_failed(run) > 0; }

static void set_ours(const halo_plan_cell *planned, halo_cell *cell) {
    if (planned->show == HALO_SHOW_VALUE) {
        halo_cell_set_value(cell, halo_seeds_metric(planned->run, planned->metric), halo_study_value(planned));
        if (planned->run->seeds == 1 && planned->run->entry.evaluation.episodes == 1)
            *cell->interval = '\0';
    } else {
        const double value = halo_study_value(planned).mean;
        if (planned->show == HALO_SHOW_CUT && isfinite(value))
            snprintf(cell->value, sizeof cell->value, "%.*f%%", value > 99.9 ? 2 : 1, value);
        else
            halo_cell_set_text(cell, halo_format_p(isfinite(value) ? value : NAN).text);
    }
    if (has_failures(planned->run) || has_failures(planned->against))
        strncat(cell->interval, "*", sizeof cell->interval - strlen(cell->interval) - 1);
}

static void set_theirs(const halo_plan_cell *planned, halo_cell *cell) {
    snprintf(cell->value, sizeof cell->value, "%.40s%s", planned->published ? planned->published : "-",
             planned->published && planned->show == HALO_SHOW_CUT ? "%" : "");
    if (planned->published && planned->show == HALO_SHOW_VALUE &&
        halo_seeds_metric(planned->run, planned->metric)->aggregate == HALO_SHARE)
        snprintf(cell->value, sizeof cell->value, "%.4g%%", 100 * halo_study_published(planned));
    cell->quoted = true;
}

static halo_metric_text label_of(const halo_plan_cell *cell) {
    return halo_metric_label(halo_seeds_metric(cell->run, cell->metric));
}

/* A metric's key gives way to its name and unit. */
static void set_label(halo_cell *cell, const char *label, const halo_plan_cell *first) {
    halo_cell_set_text(cell, strcmp(label, first->metric) == 0 ? label_of(first).text : label);
}

/* What holds for all of a table's cells, or for any. */
typedef struct {
    bool one_metric, one_scenario, one_count, determined, intervals, failures, published, shows[HALO_SHOW_PAIRED + 1];
    int least_seeds, most_seeds; /* of the controllers that are trained; 0 if none is */
} traits;

static void count_seeds(const halo_plan_run *run, traits *t) {
    if (!run || (!run->trained.training && run->seeds == 1))
        return;
    t->least_seeds = t->least_seeds && t->least_seeds < run->seeds ? t->least_seeds : run->seeds;
    t->most_seeds = t->most_seeds > run->seeds ? t->most_seeds : run->seeds;
}

static traits traits_of(const halo_plan_table *table) {
    const halo_plan_cell *first = &table->cells[0][0];
    traits t = {.one_metric = true, .one_scenario = true, .one_count = true, .determined = true};
    for (int row = 0; row < table->rows; row++)
        for (const halo_plan_cell *cell = table->cells[row]; cell < table->cells[row] + table->columns; cell++) {
            t.one_metric &= strcmp(cell->metric, first->metric) == 0;
            t.one_scenario &= strcmp(cell->run->entry.scenario, first->run->entry.scenario) == 0;
            t.one_count &= cell->run->scenario->episodes == first->run->scenario->episodes;
            const halo_estimate value = halo_study_value(cell);
            t.intervals |= value.high > value.low;
            t.determined &= cell->run->entry.evaluation.determined;
            t.failures |= has_failures(cell->run) || has_failures(cell->against);
            t.published |= cell->published != NULL;
            t.shows[cell->show] = true;
            count_seeds(cell->run, &t);
            count_seeds(cell->against, &t);
        }
    return t;
}

static void write_coverage(const traits *t, halo_text *caption) {
    if (t->intervals && t->determined)
        halo_text_printf(caption, " Nothing is random, so %s only show how the episodes differ.",
                         t->most_seeds > 1 ? "those without training seeds" : "these");
    if (t->most_seeds == 1 && t->intervals)
        halo_text_add(caption, " They do not cover the training seed, of which there is one.");
    if (t->most_seeds < 2)
        return;
    halo_text_add(caption, " Trained controllers are averaged over ");
    if (t->least_seeds < t->most_seeds)
        halo_text_printf(caption, "%d to ", t->least_seeds);
    halo_text_printf(caption, "%d training seeds, and their intervals and tests cover the choice of %s%s.",
                     t->most_seeds, t->least_seeds == 1 ? "seeds, where there are several" : "seeds",
                     t->determined ? "" : ", and of episodes");
}

static void write_caption(const halo_plan_table *table, halo_text *caption) {
    const halo_plan_cell *first = &table->cells[0][0];
    const halo_evaluation *evaluation = &first->run->entry.evaluation;
    const traits t = traits_of(table);
    const halo_metric_text label = label_of(first);
    if (t.one_metric)
        halo_text_printf(caption, "%s%s, simulated", t.shows[HALO_SHOW_VALUE] ? "" : "Compared: ", label.text);
    else
        halo_text_add(caption, "Simulated");
    if (t.one_scenario)
        halo_text_printf(caption, " on %s", first->run->entry.scenario);
    if (t.one_count)
        halo_text_printf(caption, " over %d episode%s", evaluation->episodes, evaluation->episodes == 1 ? "" : "s");
    halo_text_add(caption, t.intervals ? ", with 95% confidence intervals." : ".");
    write_coverage(&t, caption);
    if (t.shows[HALO_SHOW_CUT])
        halo_text_add(caption, " A cut is the share by which one mean lies below another.");
    if (t.shows[HALO_SHOW_WELCH] || t.shows[HALO_SHOW_PAIRED])
        halo_text_add(caption, " Tests give two-sided p-values.");
    if (t.published && *table->words.source)
        halo_text_printf(caption, " The paper's figures: %s.", table->words.source);
    if (t.failures)
        halo_text_add(caption, " * Episodes failed, and count only up to their end.");
}

void halo_study_tabulate(const halo_plan_table *planned, halo_table *table, halo_text *caption) {
    memset(table, 0, sizeof *table);
    table->rows = 1 + planned->rows;
    table->columns = table->label_columns = 1;
    halo_cell_set_text(&table->cells[0][0], planned->words.heading);
    for (int row = 0; row < planned->rows; row++)
        set_label(&table->cells[1 + row][0], planned->row_labels[row], &planned->cells[row][0]);
    for (int column = 0; column < planned->columns; column++) {
        const int ours = table->columns;
        table->columns += 1 + planned->published[column];
        set_label(&table->cells[0][ours], planned->column_labels[column], &planned->cells[0][column]);
        if (planned->published[column])
            table->cells[0][ours + 1] = (halo_cell){"paper", .quoted = true};
        for (int row = 0; row < planned->rows; row++) {
            set_ours(&planned->cells[row][column], &table->cells[1 + row][ours]);
            if (planned->published[column])
                set_theirs(&planned->cells[row][column], &table->cells[1 + row][ours + 1]);
        }
    }
    write_caption(planned, caption);
}

static void write_text(const halo_plan *plan, halo_table *table, halo_text *text) {
    const halo_study_words *words = &plan->file.words;
    halo_text_printf(text, "%s\n", *words->description ? words->description : words->name);
    if (*words->paper)
        halo_text_printf(text, "Paper: %s\n", words->paper);
    if (plan->choices.quick)
        halo_text_add(text, HALO_QUICK_WORDS "\n");
    if (*words->text)
        halo_text_printf(text, "\n%s\n", words->text);
    for (int i = 0; i < plan->table_count; i++) {
        halo_text caption = {0};
        halo_study_tabulate(&plan->tables[i], table, &caption);
        words = &plan->tables[i].words;
        halo_text_printf(text, "\n%s\n%s%s\n", words->title, words->text, *words->text ? "\n" : "");
        halo_table_write_text(table, text);
        halo_text_printf(text, "%s\n", caption.failed ? "" : caption.data);
        text->failed |= caption.failed;
        halo_text_free(&caption);
    }
    halo_claims_write_text(plan, text);
}

static json_t *cell_json(const halo_plan *plan, const halo_plan_cell *cell) {
    const halo_estimate value = halo_study_value(cell);
    return json_pack("{so so so ss si si so?}", "value", halo_json_number(value.mean), "interval",
                     halo_json_interval(value), "published", halo_json_number(halo_study_published(cell)), "metric",
                     cell->metric, "run", (int)(cell->run - plan->runs), "seeds", cell->run->seeds, "against",
                     cell->against ? json_integer(cell->against - plan->runs) : NULL);
}

static json_t *table_json(const halo_plan *plan, const halo_plan_table *table, halo_text *json) {
    json_t *rows = json_array(), *columns = json_array(), *cells = json_array();
    for (int column = 0; column < table->columns; column++)
        halo_json_append(columns, halo_json_string(table->column_labels[column]), json);
    for (int row = 0; row < table->rows; row++) {
        json_t *line = json_array();
        for (int column = 0; column < table->columns; column++)
            halo_json_append(line, cell_json(plan, &table->cells[row][column]), json);
        halo_json_append(cells, line, json);
        halo_json_append(rows, halo_json_string(table->row_labels[row]), json);
    }
    return json_pack("{ss ss so so so}", "title", table->words.title, "source", table->words.source, "rows", rows,
                     "columns", columns, "cells", cells);
}

static void write_json(const halo_plan *plan, const halo_results *results, halo_text *json) {
    json_t *tables = json_array(), *trained = json_array(), *runs = json_array(), *settings = json_array();
    for (int i = 0; i < plan->changes.setting_count; i++)
        halo_json_append(settings, halo_json_string(plan->changes.settings[i]), json);
    for (int i = 0; i < plan->table_count; i++)
        halo_json_append(tables, table_json(plan, &plan->tables[i], json), json);
    for (const halo_plan_training *t = plan->trainings; t < plan->trainings + plan->training_count; t++)
        halo_json_append(trained,
                         json_pack("{ss si so ss sI sf}", "name", t->name, "seed", t->scenario->seed, "swept",
                                   t->swept ? halo_json_string(t->swept) : json_null(), "folder", t->folder, "frames",
                                   (json_int_t)t->frames, "seconds", t->seconds),
                         json);
    for (int i = 0; i < plan->run_count; i++) {
        json_t *run = json_pack("{so}", "settings", halo_json_string(plan->runs[i].settings));
        const halo_plan_training *training = plan->runs[i].trained.training;
        halo_json_put(run, "training", training ? json_integer(training - plan->trainings) : json_null(), json);
        halo_json_put_entry(run, &plan->runs[i].entry, json);
        halo_json_put_notes(run, &plan->runs[i].notes, json);
        halo_json_append(runs, run, json);
    }
    json_t *root = json_pack("{ss ss sb so so so so so}", "study", plan->file.words.name, "paper",
                             plan->file.words.paper, "quick", plan->choices.quick, "settings", settings, "claims",
                             halo_claims_json(plan, json), "tables", tables, "trained", trained, "runs", runs);
    halo_json_put_run(root, results, json);
    halo_json_dump(root, json);
}

static halo_status publish(const halo_plan *plan, halo_results *results, halo_table *table, const char *folder,
                           halo_message *message) {
    halo_text text = {0};
    write_json(plan, results, &text);
    HALO_TRY(halo_text_finish(&text, &results->json, message));
    write_text(plan, table, &text);
    HALO_TRY(halo_text_finish(&text, &results->table, message));
    halo_text_add(&text, plan->file.yaml);
    HALO_TRY(halo_results_save(folder, "study.yaml", &text, message));
    halo_study_write_report(plan, results, table, &text);
    HALO_TRY(halo_results_save(folder, "report.html", &text, message));
    halo_text_add(&text, results->json);
    return halo_results_save(folder, "metrics.json", &text, message);
}

halo_status halo_study_publish(const halo_plan *plan, halo_results *results, const char *folder,
                               halo_message *message) {
    halo_table *table = malloc(sizeof *table);
    const halo_status status = table ? publish(plan, results, table, folder, message) : halo_out_of_memory(message);
    free(table);
    return status;
}
