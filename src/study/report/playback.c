#include "study/report/playback.h"

#include <math.h>
#include <string.h>

enum { PLACES = 40, SECONDS = 20 }; /* that can be sought; that playing takes */

static const char style[] =
    "@keyframes x{to{transform:translateX(1px)}}@keyframes y{to{transform:translateY(1px)}}"
    "@keyframes turn{to{transform:rotate(1deg)}}@keyframes head{to{left:100%}}\n"
    ".x{--motion:x}.y{--motion:y}.turn{--motion:turn}.head{--motion:head}\n"
    ".x,.y,.turn,.head{animation:var(--motion) var(--length) linear var(--from,0s) infinite paused}\n"
    ".playback:has(.play :checked) :is(.x,.y,.turn,.head){animation-play-state:running}\n"
    /* A press cancels the animations, so that they start again from the place pressed. */
    ".playback:has(.seek:active) :is(.x,.y,.turn,.head){animation-name:none;visibility:hidden}\n"
    ".moving{fill:currentColor;stroke:var(--paper)}\n"
    ".controls{position:sticky;top:0;z-index:1;display:flex;gap:16px;align-items:center;padding:8px 0;"
    "background:var(--paper);font-size:14px;color:var(--soft);white-space:nowrap}\n"
    ".play{color:var(--ink);font-weight:600;cursor:pointer}\n"
    ".seek{position:relative;display:flex;flex:1;height:22px;background:var(--wash);border:1px solid var(--rule)}\n"
    ".seek:has(:focus-visible){outline:2px solid var(--soft)}\n"
    ".seek input{flex:1;min-width:0;height:100%;margin:0;opacity:0;cursor:pointer}\n"
    ".head{position:absolute;left:0;width:3px;height:100%;background:var(--ink);pointer-events:none}\n"
    "@media print{.controls,.moving{display:none}}\n";

static const double *last_row(const halo_trace *trace) {
    return trace->values + (size_t)(trace->rows - 1) * trace->columns;
}

static void write_style(halo_text *html) {
    halo_text_printf(html, "<style>\n%s.playback{--length:%ds}\n", style, SECONDS);
    for (int i = 1; i < PLACES; i++)
        halo_text_printf(html, ".playback:has(.seek :nth-child(%d):checked){--from:%gs}", i + 1,
                         -(double)SECONDS * i / PLACES);
    halo_text_add(html, "</style>\n");
}

void halo_playback_begin(halo_report *report, const char *name) {
    halo_text *html = report->html;
    if (report->playbacks++ == 0)
        write_style(html);
    for (int i = 0; i < report->rival_count; i++)
        report->playing = fmax(report->playing, last_row(&report->rivals[i]->evaluation.trace)[HALO_TRACE_TIME]);
    halo_text_add(html, "<div class=\"playback\"><div class=\"controls\"><label class=\"play\">"
                        "<input type=\"checkbox\"> Play</label>0 s<div class=\"seek\">");
    for (int i = 0; i < PLACES; i++)
        halo_text_printf(html, "<input type=\"radio\" name=\"%s\" title=\"%.1f s\">", name,
                         report->playing * i / PLACES);
    halo_text_printf(html, "<span class=\"head\"></span></div>%.0f s</div>\n<div class=\"figures\">\n",
                     report->playing);
}

void halo_playback_end(halo_report *report) {
    halo_text_add(report->html, "</div></div>\n");
    report->playing = 0;
}

double *halo_playback_rows(halo_report *report, int rival) {
    const halo_trace *trace = &report->rivals[rival]->evaluation.trace;
    const size_t columns = trace->columns;
    double *rows = report->playing > 0 ? HALO_TAKE(&report->memory, double, columns *HALO_PLAYBACK_FRAMES) : NULL;
    const double *row = trace->values;
    for (size_t frame = 0; rows && frame < HALO_PLAYBACK_FRAMES; frame++) {
        while (row < last_row(trace) && row[HALO_TRACE_TIME] < report->playing * frame / (HALO_PLAYBACK_FRAMES - 1))
            row += columns;
        memcpy(rows + frame * columns, row, columns * sizeof *row);
    }
    return rows;
}
