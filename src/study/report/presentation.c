#include "study/report/presentation.h"

static const halo_presentation *const presentations[HALO_TASK_COUNT] = {
    [HALO_TASK_TRACK] = &halo_track_presentation,
    [HALO_TASK_LINE] = &halo_line_presentation,
    [HALO_TASK_TIMED] = &halo_timed_presentation,
    [HALO_TASK_GLIDER] = &halo_glider_presentation,
};

const halo_presentation *halo_presentation_of(const halo_scenario *scenario) { return presentations[scenario->task]; }
