/* A flight's log, which is written as it goes, and the results that sum it up. */
#ifndef HALO_ARDUSUB_PILOT_LOGBOOK_H
#define HALO_ARDUSUB_PILOT_LOGBOOK_H

#include "ardusub/pilot/pilot.h"
#include "base/file.h"
#include "study/results.h"

/* What the report draws of a row. */
typedef struct {
    double time, position[3], nearest[3], error;
} halo_logged_point;

typedef struct {
    halo_path path, scenario_path;
    int file;
    long rows;
    long positions; /* the count of that feed at the last row */
    double error_sum, square_sum, largest_error;
    halo_text points; /* of halo_logged_point, a few for each second */
} halo_logbook;

/* Writes scenario.yaml, and starts trajectory.csv. On failure there is nothing to close. */
halo_status halo_logbook_open(halo_logbook *log, const char *folder, const halo_scenario *scenario,
                              halo_message *message);
/* Each row goes straight to the system, so a crash of the program loses none. */
halo_status halo_logbook_add(halo_logbook *log, const halo_pilot *pilot, halo_message *message);
/* If nothing was flown, it leaves no files. */
void halo_logbook_close(halo_logbook *log);

/* Fills the results' JSON and table, and writes report.html and metrics.json. */
halo_status halo_logbook_publish(const halo_logbook *log, const halo_pilot *pilot, const char *folder,
                                 halo_results *results, halo_message *message);

#endif
