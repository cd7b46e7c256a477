#include "ardusub/pilot/logbook.h"

#include "study/report/html.h"
#include "study/report/plot.h"
#include "study/report/report.h"
#include "study/report/table.h"
#include "study/results_json.h"

#include <stddef.h>
#include <stdlib.h>

enum { FIGURES = 5 };

typedef struct {
    const char *key, *label;
    int decimals;
    double value;
} figure;

typedef struct {
    const halo_logbook *log;
    const halo_pilot *pilot;
    figure figures[FIGURES];
    halo_verdict verdict;
    halo_table table;
} summary;

static const char *controller_of(const summary *s) { return s->pilot->course.onboard.controller.name; }

static void sum_up(summary *s) {
    const halo_logbook *log = s->log;
    const halo_course *course = &s->pilot->course;
    const figure figures[FIGURES] = {
        {"mean_error", "Mean error (m)", 4, log->error_sum / (double)log->rows},
        {"rmse", "RMS error (m)", 4, sqrt(log->square_sum / (double)log->rows)},
        {"max_error", "Largest error (m)", 4, log->largest_error},
        {"duration", "Duration (s)", 1, course->input.time},
        {"route_share", "Share of the route flown", 2, halo_course_done(course)},
    };
    s->table = (halo_table){.rows = 1 + FIGURES, .columns = 2, .label_columns = 1};
    halo_cell_set_text(&s->table.cells[0][1], s->pilot->shadow ? "shadowed" : controller_of(s));
    for (int i = 0; i < FIGURES; i++) {
        halo_cell *cells = s->table.cells[1 + i];
        s->figures[i] = figures[i];
        halo_cell_set_text(&cells[0], figures[i].label);
        snprintf(cells[1].value, sizeof cells[1].value, "%.*f", figures[i].decimals, figures[i].value);
    }
    halo_text text = {0};
    halo_text_printf(&text, "%s %s %s until %s.", controller_of(s), s->pilot->shadow ? "shadowed" : "flew",
                     course->scenario->vehicle.name,
                     s->pilot->stop == HALO_STOP_GOAL ? "the route's end" : "it had to stop");
    halo_verdict_add(&s->verdict, &text, s->pilot->stop != HALO_STOP_GOAL);
    if (s->pilot->stop != HALO_STOP_GOAL) {
        halo_text_printf(&text, "The reason: %s.", s->pilot->reason.text);
        halo_verdict_add(&s->verdict, &text, true);
    }
    halo_text_add(&text,
                  "Errors are those of the autopilot's estimate of position, whose own error is not known here.");
    halo_verdict_add(&s->verdict, &text, false);
}

static void write_json(const summary *s, const halo_results *results, halo_text *json) {
    const halo_course *course = &s->pilot->course;
    json_t *root = json_object();
    halo_json_put(root, "scenario", halo_json_string(course->scenario->name), json);
    halo_json_put(root, "vehicle", halo_json_string(course->scenario->vehicle.name), json);
    halo_json_put(root, "controller", halo_json_string(controller_of(s)), json);
    halo_json_put(root, "shadow", json_boolean(s->pilot->shadow), json);
    halo_json_put(root, "ending", json_string(halo_stop_names[s->pilot->stop]), json);
    halo_json_put(root, "reason", halo_json_string(s->pilot->reason.text), json);
    for (int i = 0; i < FIGURES; i++)
        halo_json_put(root, s->figures[i].key, halo_json_number(s->figures[i].value), json);
    halo_json_put(root, "anchor",
                  json_pack("[ooo]", halo_json_number(course->origin.x), halo_json_number(course->origin.y),
                            halo_json_number(course->origin.z)),
                  json);
    halo_json_put_run(root, results, json);
    halo_json_dump(root, json);
}

static void add_line(halo_plot *plot, const halo_logbook *log, const char *name, halo_mark mark, const double *x,
                     const double *y) {
    halo_plot_add(plot, (halo_series){.name = name,
                                      .mark = mark,
                                      .colour = mark == HALO_MARK_DASHED ? HALO_COLOUR_INK : 0,
                                      .count = (int)(log->points.size / sizeof(halo_logged_point)),
                                      .stride = sizeof(halo_logged_point) / sizeof(double),
                                      .x = x,
                                      .y = y});
}

static void draw(const halo_logbook *log, halo_text *html) {
    const halo_logged_point *first = (const halo_logged_point *)log->points.data;
    if (!first)
        return;
    halo_text_add(html, "<div class=\"figures\">\n");
    halo_plot plot = {
        .title = "From above", .x = {.label = "East (m)"}, .y = {.label = "North (m)"}, .true_scale = true};
    add_line(&plot, log, "Vehicle", HALO_MARK_LINE, &first->position[1], &first->position[0]);
    add_line(&plot, log, "Route", HALO_MARK_DASHED, &first->nearest[1], &first->nearest[0]);
    halo_plot_write(&plot, html);
    plot = (halo_plot){.title = "Depth", .x = {.label = "Time (s)"}, .y = {.label = "Down (m)", .reversed = true}};
    add_line(&plot, log, "Vehicle", HALO_MARK_LINE, &first->time, &first->position[2]);
    add_line(&plot, log, "Route", HALO_MARK_DASHED, &first->time, &first->nearest[2]);
    halo_plot_write(&plot, html);
    plot = (halo_plot){
        .title = "Distance from the route", .x = {.label = "Time (s)"}, .y = {.label = "Error (m)"}, .from_zero = true};
    add_line(&plot, log, NULL, HALO_MARK_LINE, &first->time, &first->error);
    halo_plot_write(&plot, html);
    halo_text_add(html, "</div>\n");
}

static void write_html(const summary *s, const halo_results *results, halo_text *html) {
    char title[160];
    snprintf(title, sizeof title, "%s on ArduSub", s->pilot->course.scenario->name);
    halo_html_begin(html, title);
    halo_html_element(html, "h1", title);
    halo_report_verdict(&s->verdict, html);
    halo_table_write_html(&s->table, html);
    halo_report_notes(&results->notes, html);
    draw(s->log, html);
    halo_html_end(html);
}

static halo_status publish(const summary *s, const char *folder, halo_results *results, halo_message *message) {
    halo_text text = {0};
    for (int i = 0; i < s->verdict.count; i++)
        halo_text_printf(&text, "%s\n", s->verdict.findings[i].text);
    halo_text_add(&text, "\n");
    halo_table_write_text(&s->table, &text);
    HALO_TRY(halo_text_finish(&text, &results->table, message));
    write_json(s, results, &text);
    HALO_TRY(halo_text_finish(&text, &results->json, message));
    write_html(s, results, &text);
    HALO_TRY(halo_results_save(folder, "report.html", &text, message));
    halo_text_add(&text, results->json);
    return halo_results_save(folder, "metrics.json", &text, message);
}

halo_status halo_logbook_publish(const halo_logbook *log, const halo_pilot *pilot, const char *folder,
                                 halo_results *results, halo_message *message) {
    summary *s = calloc(1, sizeof *s);
    if (!s)
        return halo_out_of_memory(message);
    s->log = log;
    s->pilot = pilot;
    sum_up(s);
    const halo_status status = publish(s, folder, results, message);
    free(s);
    return status;
}
