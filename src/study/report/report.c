#include "study/report/report.h"

#include "io/scenario_file.h"
#include "sim/controllers/classical.h"
#include "study/metrics.h"
#include "study/report/html.h"
#include "study/report/presentation.h"

enum { MAX_EMBEDDED_SCENARIO = 1 << 16 }; /* bytes; a long route stays in scenario.yaml alone */

static void write_heading(const halo_report *report, const char *title) {
    const halo_scenario *scenario = report->scenario;
    halo_text *html = report->html;
    halo_html_element(html, "h1", title);
    halo_text_add(html, "\n<p class=\"aside\">Simulated: ");
    halo_html_element(html, "b", scenario->vehicle.name);
    halo_presentation_of(scenario)->subtitle(scenario, html);
    halo_text_add(html, *report->results->method ? ", on episodes that training never saw.</p>\n" : ".</p>\n");
}

void halo_report_verdict(const halo_verdict *verdict, halo_text *html) {
    bool caution = false;
    for (int i = 0; i < verdict->count; i++)
        caution |= verdict->findings[i].caution;
    halo_text_printf(html, "<section class=\"verdict%s\">", caution ? " caution" : "");
    halo_html_element(html, "p", verdict->findings[0].text);
    halo_text_add(html, verdict->count > 1 ? "<ul>" : "");
    for (int i = 1; i < verdict->count; i++) {
        halo_text_add(html, verdict->findings[i].caution ? "\n<li class=\"caution\">" : "\n<li>");
        halo_html_text(html, verdict->findings[i].text);
        halo_text_add(html, "</li>");
    }
    halo_text_add(html, verdict->count > 1 ? "</ul></section>\n" : "</section>\n");
}

static void write_table(const halo_report *report, const halo_table *table) {
    const halo_entry *subject = report->rivals[0];
    halo_text *html = report->html;
    halo_table_write_html(table, html);
    halo_text_add(html, "<p class=\"aside\">");
    if (subject->evaluation.episodes > 1)
        halo_text_printf(html, "Means over %d episodes, with 95%% confidence intervals. ",
                         subject->evaluation.episodes);
    if (subject->evaluation.episodes > 1 && subject->evaluation.determined)
        halo_text_add(html, "Nothing here is random, so the intervals only show how the cases differ, and controllers "
                            "are ranked by their means. ");
    if (report->rival_count > 1)
        halo_text_add(html, "Every controller flew the same episodes; bold marks one that clearly beat the others, and "
                            "failed neither more often nor most of the time. ");
    halo_presentation_of(report->scenario)->definitions(report->scenario, html);
    halo_text_add(html, "</p>\n");
}

static void write_tests(const halo_summary *summary, halo_text *html) {
    for (int i = 0; i < summary->test_count; i++) {
        halo_html_element(html, "h2", summary->tests[i].title);
        halo_table_write_html(&summary->tests[i].table, html);
    }
    if (summary->test_count > 0)
        halo_text_add(html,
                      "<p class=\"aside\">A p-value is the chance of so large a difference between equal controllers. "
                      "The paired test, which the verdict uses, compares episode by episode: Student's for means, and "
                      "McNemar's exact test for shares. Welch's ignores the pairing. Neither is corrected for the "
                      "number of tests.</p>\n");
}

void halo_report_notes(const halo_notes *notes, halo_text *html) {
    if (notes->count == 0)
        return;
    halo_text_add(html, "<h2>Notes</h2>\n<ul>");
    for (int i = 0; i < notes->count; i++)
        halo_html_element(html, "li", notes->text[i]);
    halo_text_add(html, "</ul>\n");
}

static void write_first_episode(halo_report *report) {
    const halo_presentation *presentation = halo_presentation_of(report->scenario);
    halo_text *html = report->html;
    halo_text_add(html, "<h2>The first episode</h2>\n");
    presentation->first_episode(report);
    halo_report_signals(report);
    halo_text_printf(html, "<h2>%s commands</h2>\n<p class=\"aside\">What ", presentation->actuator);
    halo_html_text(html, report->rivals[0]->controller);
    halo_text_add(
        html,
        " asked for in the first episode, against time in seconds. 1 and &minus;1 are the ends of the range.</p>\n"
        "<div class=\"figures small\">\n");
    halo_report_commands(report);
    halo_text_add(html, "</div>\n");
}

static void write_all_episodes(halo_report *report) {
    if (report->rivals[0]->evaluation.episodes == 1)
        return;
    halo_text_add(report->html, "<h2>All episodes</h2>\n<p class=\"aside\">Each controller's episodes, sorted from its "
                                "best to its worst.</p>\n<div class=\"figures\">\n");
    halo_report_spread(report);
    halo_text_add(report->html, "</div>\n");
}

static void write_training(halo_report *report, const halo_table *stages) {
    halo_text *html = report->html;
    if (stages->rows) {
        halo_text_add(html, "<h2>Earlier stages of training</h2>\n<p class=\"aside\">Each stage's controller in that "
                            "stage's conditions, beside the one that it learnt from or built on.</p>\n");
        halo_table_write_html(stages, html);
    }
    if (report->results->tuned) {
        halo_text_add(html, "<h2>The search</h2>\n<p class=\"aside\">The cost is the error as a share of the untuned "
                            "controller's, plus penalties for failing, going slowly and chattering.</p>\n"
                            "<div class=\"figures\">\n");
        halo_report_search(report);
        halo_text_add(html, "</div>\n<p>The tuned keys, to copy into a scenario:</p>\n");
        halo_html_element(html, "pre", report->results->tuned);
    } else if (report->results->curve.count) {
        halo_text_add(html,
                      "<h2>Learning curves</h2>\n<p class=\"aside\">Measured on the training episodes, with any "
                      "exploration noise. A frame is one decision in one episode.</p>\n<div class=\"figures\">\n");
        halo_report_learning(report);
        halo_text_add(html, "</div>\n");
    }
}

static const char *plural(int count) { return count == 1 ? "" : "s"; }

static const char *argument_for(const halo_entry *entry) {
    const halo_classical *stock = halo_classical_named(entry->controller);
    return stock ? stock->name : "CONTROLLER_FILE";
}

static void write_command(const halo_results *results, halo_text *html) {
    halo_text_add(html, "<p>In the run's folder:</p>\n<pre>halocline ");
    if (*results->method) {
        halo_text_printf(html, "train scenario.yaml --method %s", results->method);
    } else {
        halo_text_add(html, results->compared ? "compare scenario.yaml" : "simulate scenario.yaml --controller");
        for (int i = 0; i < results->entry_count; i++)
            halo_text_printf(html, " %s", argument_for(&results->entries[i]));
    }
    halo_text_add(html, "</pre>\n");
}

void halo_report_program(const halo_results *results, halo_text *html) {
    halo_text_printf(html, "<dt>Program</dt><dd>Halocline %s, %s kernels; %.*f s on %d thread%s</dd>\n", halo_version(),
                     halo_instruction_set(), results->seconds < 10 ? 2 : 0, results->seconds, results->threads,
                     plural(results->threads));
}

static void write_repetition(const halo_results *results, const halo_scenario *scenario, halo_text *html) {
    halo_text_add(html, "<h2>Repeating this run</h2>\n<dl>\n");
    halo_presentation_of(scenario)->conditions(scenario, html);
    halo_text_printf(html, "<dt>Seed</dt><dd>%d</dd>\n", scenario->seed);
    if (*results->method)
        halo_text_printf(html, "<dt>Training</dt><dd>%lld frames</dd>\n", results->frames);
    halo_report_program(results, html);
    halo_text_add(html, "</dl>\n");
    write_command(results, html);
    halo_text yaml = {0};
    halo_scenario_write(scenario, &yaml);
    if (!yaml.failed && yaml.size <= MAX_EMBEDDED_SCENARIO) {
        halo_text_add(html, "<details><summary>scenario.yaml</summary>");
        halo_html_element(html, "pre", yaml.data);
        halo_text_add(html, "</details>\n");
    }
    halo_text_free(&yaml);
}

void halo_report_write(const halo_results *results, const halo_scenario *scenario, const halo_summary *summary,
                       halo_text *html) {
    halo_report report = {.results = results, .scenario = scenario, .html = html};
    report.rival_count = halo_results_rivals(results, report.rivals);
    halo_html_begin(html, summary->title);
    write_heading(&report, summary->title);
    halo_report_verdict(&summary->verdict, html);
    write_table(&report, &summary->rivals);
    write_tests(summary, html);
    halo_report_notes(&results->notes, html);
    write_first_episode(&report);
    write_all_episodes(&report);
    if (halo_presentation_of(scenario)->more)
        halo_presentation_of(scenario)->more(&report);
    write_training(&report, &summary->stages);
    write_repetition(results, scenario, html);
    halo_html_end(html);
    html->failed |= report.memory.failed;
    halo_arena_free(&report.memory);
}
