/* An ArduSub log as the rows of our own: one for each time at which anything was sampled. */
#ifndef HALO_IO_DIVE_LOG_DIVE_ROWS_H
#define HALO_IO_DIVE_LOG_DIVE_ROWS_H

#include "io/dive_log/motors.h"
#include "io/import/import.h"

enum { HALO_DIVE_STATE_COLUMNS = 13 };

typedef struct {
    const halo_dive_log *log;
    halo_motors motors;
    int next[HALO_DIVE_KINDS]; /* sample of each track */
    /* The row in hand: t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r,u1,u2,... with NaN for what was not sampled. */
    int width, status;
    double values[HALO_DIVE_STATE_COLUMNS + HALO_MOTORS];
} halo_dive_rows;

void halo_dive_rows_open(halo_dive_rows *rows, const halo_dive_log *log);
/* Appends the columns' titles as a line of CSV. */
void halo_dive_rows_header(const halo_dive_rows *rows, halo_text *csv);
/* False at the end. */
bool halo_dive_rows_next(halo_dive_rows *rows);

extern const halo_import_format halo_dive_log_format;

#endif
