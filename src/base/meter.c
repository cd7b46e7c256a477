#include "base/meter.h"

#include "base/status.h"

#include <time.h>

double halo_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void halo_meter_begin(halo_meter *meter, const char *activity, double from, double to) {
    meter->activity = activity;
    meter->from = from;
    meter->to = to;
}

halo_status halo_meter_report(halo_meter *meter, double share, halo_message *message) {
    if (!meter || !meter->options->progress)
        return HALO_OK;
    const double now = halo_clock(), done = meter->from + share * (meter->to - meter->from);
    if (!meter->reported) {
        meter->reported = true;
        meter->first_time = now;
        meter->first_done = done;
    }
    const double elapsed = now - meter->first_time, gained = done - meter->first_done;
    const halo_progress progress = {meter->activity, done,
                                    elapsed > 1 && gained > 0 ? (1 - done) * elapsed / gained : -1};
    if (meter->options->progress(&progress, meter->options->user))
        return HALO_OK;
    halo_message_set(message, "interrupted");
    return HALO_INTERRUPTED;
}
