/* Progress through a call that has several activities, with an estimate of the time left. */
#ifndef HALO_BASE_METER_H
#define HALO_BASE_METER_H

#include "halocline/halocline.h"

typedef struct {
    const halo_run_options *options;
    const char *activity;
    double from, to;               /* the activity's share of the call */
    double first_time, first_done; /* at the first report: a resumed call does not start from zero */
    bool reported;
} halo_meter;

/* Monotonic, s. */
double halo_clock(void);

void halo_meter_begin(halo_meter *meter, const char *activity, double from, double to);
/* `share` is of the activity. HALO_INTERRUPTED if the user asked to stop. `meter` may be NULL. */
halo_status halo_meter_report(halo_meter *meter, double share, halo_message *message);

#endif
