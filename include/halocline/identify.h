/* Fits a vehicle's model to its logs. docs/identify.md gives the method, the columns and the settings. */
#ifndef HALOCLINE_IDENTIFY_H
#define HALOCLINE_IDENTIFY_H

#include "halocline/halocline.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *const *items;
    int count;
} halo_strings;

/* The vehicle and one log are required. */
typedef struct {
    const char *vehicle;     /* where the fit starts: a stock name or a path */
    halo_strings logs;       /* the files of the log to fit */
    halo_strings validation; /* those of a log that is only predicted */
    halo_strings water;      /* for a glider: a CTD's record, or a profile of density */
    halo_strings columns;    /* "channel=title", with "-" before the title to reverse it and ":unit" after it */
    halo_strings settings;   /* "key=value", such as "starts=8" */
} halo_identify_request;

/* Writes vehicle.yaml, report.html and metrics.json to `options->out`, if that is set. `options` may be NULL. The
 * results' metrics include "parameters.drag" and "validation.depth_rmse". */
HALO_API halo_status halo_identify(const halo_identify_request *request, const halo_run_options *options,
                                   halo_results **results, halo_message *message);

#ifdef __cplusplus
}
#endif

#endif
