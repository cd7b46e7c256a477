/* An identification's report.html. */
#include "io/keys_write.h"
#include "study/identify/identification.h"
#include "study/report/html.h"
#include "study/report/report.h"

#include <stdio.h>

enum { MOST_DIVES = 12 };
#define LONGEST_SHOWN 60.0 /* s of a thruster-driven vehicle's log in a figure */

typedef struct {
    const halo_subject *subject;
    const halo_trial *trial;
    halo_arena memory;
    halo_text *html;
} page;

/* One output over the pieces from `first` to before `end`, with the model's line broken between them. */
static void draw(page *p, const halo_piece *first, const halo_piece *end, int output, const char *title) {
    const halo_record *record = &p->trial->record;
    const halo_output *what = &p->subject->outputs[output];
    enum { TIME, MEASURED, PREDICTED, WIDTH };
    const size_t room = (size_t)(end[-1].first + end[-1].count - first->first) + (size_t)(end - first);
    double *points = HALO_TAKE(&p->memory, double, room *WIDTH), *point = points;
    if (!points)
        return;
    for (const halo_piece *piece = first; piece < end; piece++) {
        for (int row = piece->first; row < piece->first + piece->count; row++) {
            const size_t at = (size_t)row * record->output_count + output;
            point[TIME] = record->time[row] - record->time[first->first];
            point[MEASURED] = record->outputs[at];
            point[PREDICTED] = p->trial->predicted[at];
            point += isnan(record->outputs[at]) ? 0 : WIDTH;
        }
        point[TIME] = point[MEASURED] = point[PREDICTED] = NAN;
        point += WIDTH;
    }
    const bool depth = p->subject->kind == &halo_glider_kind && output == HALO_OUTPUT_DEPTH;
    halo_plot plot = {title, .height = 200, .x = {.label = "time (s)"}, .y = {what->unit, .reversed = depth}};
    const int count = (int)((point - points) / WIDTH);
    halo_plot_add(&plot, (halo_series){"predicted", HALO_MARK_LINE, 0, count, WIDTH, points, .y = points + PREDICTED});
    halo_plot_add(&plot, (halo_series){"measured", HALO_MARK_LINE, 1, count, WIDTH, points, .y = points + MEASURED});
    halo_plot_write(&plot, p->html);
}

static void draw_dives(page *p) {
    const halo_record *record = &p->trial->record;
    const int shown = record->piece_count < MOST_DIVES ? record->piece_count : MOST_DIVES;
    halo_text_printf(p->html,
                     "%d of its %d dives. Each is flown open loop from its first measurement, with the logged ballast "
                     "and battery position.</p>\n<div class=\"figures\">\n",
                     shown, record->piece_count);
    for (int i = 0; i < shown; i++) {
        const int dive = (int)((long long)i * record->piece_count / shown);
        for (int output = 0; output < record->output_count; output++) {
            char title[64];
            snprintf(title, sizeof title, "Dive %d: %s", dive + 1, p->subject->outputs[output].name);
            draw(p, &record->pieces[dive], &record->pieces[dive + 1], output, title);
        }
    }
}

static void draw_windows(page *p) {
    const halo_record *record = &p->trial->record;
    const halo_piece *first = record->pieces, *end = first + 1;
    while (end < first + record->piece_count && record->time[end->first] - record->time[first->first] < LONGEST_SHOWN)
        end++;
    halo_text_printf(
        p->html,
        "the first %d of its %d windows. Each is flown open loop from its first measurement, with the logged "
        "commands.</p>\n<div class=\"figures\">\n",
        (int)(end - first), record->piece_count);
    for (int output = 0; output < record->output_count; output++)
        draw(p, first, end, output, p->subject->outputs[output].name);
}

static void write_trial(const halo_subject *subject, const halo_trial *trial, const char *heading, halo_text *html) {
    if (trial->record.piece_count == 0)
        return;
    page p = {subject, trial, .html = html};
    halo_html_element(html, "h2", heading);
    halo_text_add(html, "\n<p class=\"aside\">");
    halo_html_element(html, "b", trial->name);
    halo_text_add(html, ": ");
    (subject->kind == &halo_glider_kind ? draw_dives : draw_windows)(&p);
    halo_text_add(html, "</div>\n");
    html->failed |= p.memory.failed;
    halo_arena_free(&p.memory);
}

static void write_list(const char *term, halo_strings list, halo_text *html) {
    if (list.count == 0)
        return;
    halo_html_element(html, "dt", term);
    halo_text_add(html, "<dd>");
    for (int i = 0; i < list.count; i++) {
        halo_text_add(html, i > 0 ? ", " : "");
        halo_html_text(html, list.items[i]);
    }
    halo_text_add(html, "</dd>\n");
}

static void write_repetition(const halo_identification *found, const halo_results *results, halo_text *html) {
    const halo_identify_request *request = found->request;
    halo_text_add(html, "<h2>Repeating this run</h2>\n<dl>\n");
    write_list("Log", request->logs, html);
    write_list("--vehicle", (halo_strings){&request->vehicle, 1}, html);
    write_list("--validate", request->validation, html);
    write_list("--ctd", request->water, html);
    write_list("--column", request->columns, html);
    halo_report_program(results, html);
    halo_text_add(html, "</dl>\n");
    halo_text yaml = {0};
    halo_keys_write(found->subject.kind->keys, &found->subject.settings, (halo_yaml_style){.comments = true}, &yaml);
    halo_html_element(html, "pre", yaml.data ? yaml.data : "");
    html->failed |= yaml.failed;
    halo_text_free(&yaml);
}

void halo_identification_write_html(const halo_identification *found, const halo_identification_summary *summary,
                                    const halo_results *results, halo_text *html) {
    halo_html_begin(html, summary->title);
    halo_html_element(html, "h1", summary->title);
    halo_report_verdict(&summary->verdict, html);
    halo_table_write_html(&summary->errors, html);
    if (found->fit.folds > 0)
        halo_text_printf(
            html, "<p class=\"aside\">Left out: the log in %d parts, each predicted by a fit to the others.</p>\n",
            found->fit.folds);
    halo_text_add(html,
                  "<h2>Parameters</h2>\n<p class=\"aside\">A parameter is determined if its interval is within 25% "
                  "of its value or, for one near zero, of a usual value. Intervals allow for errors that last, but "
                  "not for errors in what was held fixed. vehicle.yaml has the fitted values.</p>\n");
    halo_table_write_html(&summary->parameters, html);
    halo_report_notes(&results->notes, html);
    write_trial(&found->subject, &found->validation, "The validation log", html);
    write_trial(&found->subject, &found->fitted, "The fitted log", html);
    halo_text_add(html, "<h2>How the log was read</h2>\n");
    halo_table_write_html(&summary->columns, html);
    write_repetition(found, results, html);
    halo_html_end(html);
}
