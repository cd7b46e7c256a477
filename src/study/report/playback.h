/* Plays an episode back in the report, by style alone, so that the page runs no script. Every moving mark of a plot
 * runs one animation, whose easing function lists the mark's places; a checkbox pauses it, and radio buttons delay it.
 */
#ifndef HALO_STUDY_REPORT_PLAYBACK_H
#define HALO_STUDY_REPORT_PLAYBACK_H

#include "study/report/report.h"

enum { HALO_PLAYBACK_FRAMES = 161 };

/* The figures written between these two move together. `name` tells a page's playbacks apart. */
void halo_playback_begin(halo_report *report, const char *name);
void halo_playback_end(halo_report *report);

/* The rows of a rival's trace at HALO_PLAYBACK_FRAMES even times; its last stands for the times after it. NULL outside
 * a playback, or if memory runs out. */
double *halo_playback_rows(halo_report *report, int rival);

#endif
