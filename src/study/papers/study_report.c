/* A study's report.html. */
#include "study/papers/claims.h"
#include "study/papers/curves.h"
#include "study/papers/study_output.h"
#include "study/report/html.h"
#include "study/report/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Frees the text. */
static void write_within(halo_text *html, const char *open, halo_text *text, const char *close) {
    halo_text_add(html, open);
    halo_html_text(html, text->data ? text->data : "");
    halo_text_add(html, close);
    html->failed |= text->failed;
    halo_text_free(text);
}

static void write_paragraph(const char *text, halo_text *html) {
    if (*text)
        halo_html_element(html, "p", text);
}

/* So that a POSIX shell reads the value back unchanged. */
static void write_argument(const char *before, const char *value, halo_text *text) {
    const char *quote = strpbrk(value, " \t\n'\"\\`$&|;<>()[]{}*?!#~") ? "'" : "";
    halo_text_printf(text, "%s %s", before, quote);
    for (; *value; value++)
        halo_text_append(text, *value == '\'' ? "'\\''" : value, *value == '\'' ? 4 : 1);
    halo_text_add(text, quote);
}

static void write_changes(const halo_scenario_changes *changes, halo_text *text) {
    if (changes->vehicle)
        write_argument(" --vehicle", changes->vehicle, text);
    if (changes->route)
        write_argument(" --route", changes->route, text);
    for (int i = 0; i < changes->setting_count; i++)
        write_argument(" --set", changes->settings[i], text);
}

static void write_choices(const halo_study_choices *choices, halo_text *text) {
    if (choices->quick)
        halo_text_add(text, " --quick");
    if (choices->seeds)
        halo_text_printf(text, " --seeds %d", choices->seeds);
    for (int i = 0; i < choices->controller_count; i++)
        write_argument(" --controller", choices->controllers[i], text);
}

static void write_opening(const halo_plan *plan, halo_text *html) {
    const halo_study_words *words = &plan->file.words;
    halo_text text = {0};
    halo_html_element(html, "h1", *words->description ? words->description : words->name);
    halo_text_printf(&text, "Study %s.", words->name);
    if (*words->paper)
        halo_text_printf(&text, " The paper: %s", words->paper);
    write_within(html, "\n<p class=\"aside\">", &text, "</p>\n");
    if (plan->choices.quick)
        halo_text_add(html, "<div class=\"verdict caution\"><p>" HALO_QUICK_WORDS "</p></div>\n");
    write_paragraph(words->text, html);
    write_choices(&(halo_study_choices){.seeds = plan->choices.seeds}, &text);
    write_changes(&plan->changes, &text);
    if (text.size > 0)
        write_within(html, "<p><b>Changed from the study's own settings:</b> <code>", &text, "</code></p>\n");
}

/* The columns that show the same as the first, against the rows' swept values. Dots are the published figures. */
static void write_chart(const halo_plan_table *table, halo_text *html) {
    const halo_plan_cell *first = &table->cells[0][0];
    const halo_evaluation *evaluation = &first->run->entry.evaluation;
    const char *unit = evaluation->metrics[halo_metric_named(evaluation, first->metric)].unit;
    const bool is_p = first->show == HALO_SHOW_WELCH || first->show == HALO_SHOW_PAIRED;
    halo_plot plot = {.title = table->words.title,
                      .x.label = table->words.heading,
                      .y = {is_p                           ? "p"
                            : first->show == HALO_SHOW_CUT ? "%"
                                                           : unit,
                            .logarithmic = is_p},
                      .from_zero = !is_p};
    double values[HALO_PLAN_MAX_COLUMNS][2][HALO_PLAN_MAX_ITEMS];
    char names[HALO_PLAN_MAX_COLUMNS][80];
    for (int column = 0, colour = 0; column < table->columns; column++) {
        if (table->cells[0][column].show != first->show)
            continue;
        for (int row = 0; row < table->rows; row++) {
            values[column][0][row] = halo_study_value(&table->cells[row][column]).mean;
            values[column][1][row] = halo_study_published(&table->cells[row][column]);
        }
        const char *label = table->column_labels[column];
        snprintf(names[column], sizeof *names, "%.63s, paper", label);
        halo_plot_add(
            &plot, (halo_series){label, HALO_MARK_LINE, colour, table->rows, 1, table->swept, .y = values[column][0]});
        halo_plot_add(&plot, (halo_series){names[column], HALO_MARK_DOTS, colour++, table->rows, 1, table->swept,
                                           .y = values[column][1]});
    }
    halo_text_add(html, "<div class=\"figures\">\n");
    halo_plot_write(&plot, html);
    halo_text_add(html, "</div>\n");
}

static void write_table(const halo_plan_table *planned, halo_table *table, halo_text *html) {
    halo_text caption = {0};
    halo_study_tabulate(planned, table, &caption);
    halo_html_element(html, "h2", planned->words.title);
    write_paragraph(planned->words.text, html);
    halo_text_add(html, "<div class=\"compact\">");
    halo_table_write_html(table, html);
    write_within(html, "</div><p class=\"aside\">", &caption, "</p>\n");
    if (planned->words.chart)
        write_chart(planned, html);
}

static halo_series trace_of(const halo_plan_line *line, const halo_study_words *figure, halo_arena *memory) {
    const halo_trace *trace = &line->run->entry.evaluation.trace;
    const int x = halo_trace_column(trace, line->x), y = halo_trace_column(trace, line->y);
    const int minus = line->minus ? halo_trace_column(trace, line->minus) : -1;
    double *pairs = HALO_TAKE(memory, double, 2 * trace->rows);
    size_t count = 0;
    for (size_t k = 0; pairs && k < (size_t)trace->rows; k++) {
        const double *row = trace->values + k * trace->columns;
        const double value = row[y] - (minus < 0 ? 0 : row[minus]);
        if (row[HALO_TRACE_TIME] >= figure->window[0] && row[HALO_TRACE_TIME] <= figure->window[1]) {
            pairs[2 * count] = row[x];
            pairs[2 * count++ + 1] = figure->logarithmic ? fabs(value) : value;
        }
    }
    return (halo_series){.count = (int)count, .stride = 2, .x = pairs, .y = pairs ? pairs + 1 : NULL};
}

static halo_series curve_of(const halo_plan_curve *curve) {
    return (halo_series){.count = curve->count, .stride = 2, .x = curve->points[0], .y = curve->points[0] + 1};
}

/* Where not all seeds have a point, the band's outline leaves it out. */
static halo_series band_of(const halo_plan_curve *curve, int colour, halo_arena *memory) {
    double *pairs = HALO_TAKE(memory, double, 4 * (size_t)curve->count);
    size_t count = 0;
    for (int i = curve->count; pairs && i < 3 * curve->count; i++)
        if (isfinite(curve->points[i][1]))
            memcpy(pairs + 2 * count++, curve->points[i], sizeof *curve->points);
    return (halo_series){NULL, HALO_MARK_BAND, colour, (int)count, 2, pairs, .y = pairs ? pairs + 1 : NULL};
}

/* The label that last had each colour. */
typedef struct {
    const char *labels[HALO_PLOT_COLOURS];
} palette;

static bool has_label(const halo_plan_figure *figure, const char *label) {
    for (int i = 0; label && i < figure->line_count; i++)
        if (strcmp(figure->lines[i].label, label) == 0)
            return true;
    return false;
}

/* A label keeps its colour from one figure to the next. `taken` has a bit for each colour in this figure. */
static int choose_colour(palette *known, const halo_plan_figure *figure, const char *label, unsigned *taken) {
    int chosen = -1;
    for (int i = 0; i < HALO_PLOT_COLOURS; i++) {
        const bool own = known->labels[i] && strcmp(known->labels[i], label) == 0;
        if (!(*taken >> i & 1) && (own || (chosen < 0 && !has_label(figure, known->labels[i]))))
            chosen = i;
    }
    if (chosen < 0)
        return HALO_COLOUR_SOFT;
    known->labels[chosen] = label;
    *taken |= 1U << chosen;
    return chosen;
}

static void write_figure(const halo_plan_figure *figure, palette *known, halo_text *html) {
    const halo_study_words *words = &figure->words;
    const char *x = strcmp(figure->lines->x, "t") == 0                  ? "Time (s)"
                    : strcmp(figure->lines->x, HALO_FRAMES_COLUMN) == 0 ? "Frames"
                                                                        : figure->lines->x;
    halo_plot plot = {.title = words->title,
                      .x.label = *words->x_label ? words->x_label : x,
                      .y = {*words->y_label ? words->y_label : figure->lines->y, .logarithmic = words->logarithmic,
                            .reversed = words->reversed},
                      .true_scale = words->true_scale && !words->logarithmic};
    halo_arena memory = {0};
    bool inked = false; /* the first dashed line is a guide, and takes no colour */
    unsigned taken = 0;
    for (int i = 0; i < figure->line_count; i++) {
        const halo_plan_line *line = &figure->lines[i];
        halo_series series = line->run ? trace_of(line, words, &memory) : curve_of(&line->curve);
        series.name = *line->label ? line->label : NULL;
        series.mark = line->dashed ? HALO_MARK_DASHED : HALO_MARK_LINE;
        series.colour = line->dashed && !inked ? HALO_COLOUR_INK : choose_colour(known, figure, line->label, &taken);
        inked |= line->dashed;
        halo_plot_add(&plot, series);
        if (line->curve.seeds > 1)
            halo_plot_add(&plot, band_of(&line->curve, series.colour, &memory));
    }
    halo_plot_write(&plot, html);
    html->failed |= memory.failed;
    halo_arena_free(&memory);
}

static void write_figures(const halo_plan *plan, halo_text *html) {
    if (plan->figure_count == 0)
        return;
    bool traces = false, seeds = false, bands = false;
    for (const halo_plan_figure *figure = plan->figures; figure < plan->figures + plan->figure_count; figure++)
        for (const halo_plan_line *line = figure->lines; line < figure->lines + figure->line_count; line++) {
            traces |= line->run != NULL;
            seeds |= line->run && line->run->seeds > 1;
            bands |= line->curve.seeds > 1;
        }
    halo_text_add(html, "<h2>Figures</h2>\n<p class=\"aside\">");
    if (traces)
        halo_text_printf(html, "Each flight is the first episode of its run%s. ",
                         seeds ? ", with the first training seed" : "");
    if (bands)
        halo_text_add(html, "A learning curve is the mean over seeds, in a band from the least to the greatest.");
    halo_text_add(html, "</p>\n<div class=\"figures\">\n");
    palette known = {0};
    for (int i = 0; i < plan->figure_count; i++)
        write_figure(&plan->figures[i], &known, html);
    halo_text_add(html, "</div>\n");
}

/* A training's name and folder are plain letters. */
static void write_repetition(const halo_plan *plan, const halo_results *results, halo_text *html) {
    halo_text_add(html, "<h2>Repeating this study</h2>\n<dl>\n");
    for (const halo_plan_training *t = plan->trainings; t < plan->trainings + plan->training_count; t++) {
        halo_text_printf(html, "<dt>%s</dt><dd><a href=\"%s/report.html\">Trained</a> on ", t->name, t->folder);
        halo_html_text(html, t->scenario->name);
        halo_text_add(html, t->swept ? " at " : "");
        halo_html_text(html, t->swept ? t->swept : "");
        halo_text_printf(html, " with seed %d: %lld frames, %.0f s</dd>\n", t->scenario->seed, t->frames, t->seconds);
    }
    halo_text_printf(html, "<dt>Runs</dt><dd>%d, each with all its metrics in metrics.json</dd>\n", plan->run_count);
    halo_report_program(results, html);
    halo_text text = {0};
    write_argument("halocline study", plan->file.tree->source->name, &text);
    write_choices(&plan->choices, &text);
    write_changes(&plan->changes, &text);
    write_within(html, "</dl>\n<pre style=\"white-space:pre-wrap\">", &text,
                 "</pre>\n<details><summary>study.yaml</summary>");
    halo_html_element(html, "pre", plan->file.yaml);
    halo_text_add(html, "</details>\n");
}

void halo_study_write_report(const halo_plan *plan, const halo_results *results, halo_table *table, halo_text *html) {
    halo_html_begin(html, plan->file.words.name);
    write_opening(plan, html);
    halo_claims_write_html(plan, html);
    for (int i = 0; i < plan->table_count; i++)
        write_table(&plan->tables[i], table, html);
    write_figures(plan, html);
    halo_report_notes(&results->notes, html);
    write_repetition(plan, results, html);
    halo_html_end(html);
}
