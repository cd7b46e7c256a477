#include "sim/task.h"

#include "sim/gliding.h"
#include "sim/line.h"
#include "sim/timed.h"
#include "sim/track.h"

const char *const halo_task_names[HALO_TASK_COUNT + 1] = {
    [HALO_TASK_TRACK] = "track",
    [HALO_TASK_LINE] = "line",
    [HALO_TASK_TIMED] = "timed",
    [HALO_TASK_GLIDER] = "glider",
};

static const halo_task *const tasks[HALO_TASK_COUNT] = {
    [HALO_TASK_TRACK] = &halo_track_task,
    [HALO_TASK_LINE] = &halo_line_task,
    [HALO_TASK_TIMED] = &halo_timed_task,
    [HALO_TASK_GLIDER] = &halo_gliding_task,
};

const halo_task *halo_task_of(const halo_scenario *scenario) { return tasks[scenario->task]; }
