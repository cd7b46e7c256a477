#include "study/results.h"

#include "base/file.h"
#include "io/csv_write.h"
#include "io/scenario_file.h"
#include "study/metrics.h"
#include "study/report/report.h"
#include "study/report/summary.h"
#include "study/results_json.h"

#include <stdio.h>
#include <stdlib.h>

static void write_episodes(const halo_evaluation *evaluation, halo_text *csv) {
    halo_text_add(csv, "episode,ending");
    for (int i = 0; i < evaluation->metric_count; i++) {
        const halo_metric *metric = &evaluation->metrics[i];
        halo_text_printf(csv, ",%s%s%s", metric->column ? metric->column : metric->key, metric->part ? "_" : "",
                         metric->part ? metric->part : "");
    }
    halo_text_add(csv, "\n");
    for (int i = 0; i < evaluation->episodes; i++) {
        halo_text_printf(csv, "%d,%s,", i + 1, halo_ending_name(evaluation->endings[i]));
        halo_csv_write_row(csv, halo_score(evaluation, i), evaluation->metric_count);
    }
}

static void write_trajectory(const halo_trace *trace, halo_text *csv) {
    for (int column = 0; column < trace->columns; column++)
        halo_text_printf(csv, "%s%s", trace->names[column], column + 1 < trace->columns ? "," : "\n");
    for (int row = 0; row < trace->rows; row++)
        halo_csv_write_row(csv, trace->values + (size_t)row * trace->columns, trace->columns);
}

halo_status halo_results_save(const char *folder, const char *name, halo_text *text, halo_message *message) {
    halo_path path;
    halo_status status = halo_path_join(folder, name, &path, message);
    if (status == HALO_OK)
        status = halo_file_write_text(path.text, text, message);
    halo_text_free(text);
    return status;
}

static halo_status write_entry(const halo_results *results, int index, const char *folder, halo_message *message) {
    const halo_evaluation *evaluation = &results->entries[index].evaluation;
    char name[32];
    halo_text text = {0};
    write_episodes(evaluation, &text);
    snprintf(name, sizeof name, index ? "episodes-%d.csv" : "episodes.csv", index + 1);
    HALO_TRY(halo_results_save(folder, name, &text, message));
    write_trajectory(&evaluation->trace, &text);
    snprintf(name, sizeof name, index ? "trajectory-%d.csv" : "trajectory.csv", index + 1);
    return halo_results_save(folder, name, &text, message);
}

/* metrics.json comes last, since it marks a run as finished. */
static halo_status write_files(const halo_results *results, const halo_scenario *scenario, const halo_summary *summary,
                               const char *folder, halo_message *message) {
    halo_text text = {0};
    halo_scenario_write(scenario, &text);
    HALO_TRY(halo_results_save(folder, "scenario.yaml", &text, message));
    for (int i = 0; i < (results->compared ? results->entry_count : 1); i++)
        HALO_TRY(write_entry(results, i, folder, message));
    halo_report_write(results, scenario, summary, &text);
    HALO_TRY(halo_results_save(folder, "report.html", &text, message));
    halo_text_add(&text, results->json);
    return halo_results_save(folder, "metrics.json", &text, message);
}

static halo_status publish(halo_results *results, const halo_scenario *scenario, const halo_summary *summary,
                           const char *folder, halo_message *message) {
    halo_text text = {0};
    halo_results_write_json(results, scenario, &text);
    HALO_TRY(halo_text_finish(&text, &results->json, message));
    halo_summary_write_text(summary, &text);
    if (results->tuned)
        halo_text_printf(&text, "\nThe tuned keys, to copy into a scenario:\n%s", results->tuned);
    HALO_TRY(halo_text_finish(&text, &results->table, message));
    return folder ? write_files(results, scenario, summary, folder, message) : HALO_OK;
}

halo_status halo_results_publish(halo_results *results, const halo_scenario *scenario, const char *folder,
                                 halo_message *message) {
    halo_summary *summary = calloc(1, sizeof *summary);
    if (!summary)
        return halo_out_of_memory(message);
    halo_summarise(results, scenario, summary);
    const halo_status status = publish(results, scenario, summary, folder, message);
    free(summary);
    return status;
}

const char *halo_results_table(const halo_results *results) { return results->table; }

void halo_results_free(halo_results *results) {
    if (!results)
        return;
    for (int i = 0; i < HALO_MAX_ENTRIES; i++) {
        halo_arena_free(&results->entries[i].evaluation.memory);
        halo_arena_free(&results->worst[i].evaluation.memory);
    }
    halo_arena_free(&results->sweep.memory);
    free(results->curve.rows);
    free(results->tuned);
    free(results->json);
    free(results->table);
    free(results);
}
