/* A thruster's curve from a CSV table of thrust against pulse width or command, at one or several supply voltages. */
#ifndef HALO_IO_THRUST_TABLE_H
#define HALO_IO_THRUST_TABLE_H

#include "base/arena.h"
#include "base/notes.h"
#include "base/text.h"
#include "io/thrust_curve.h"

enum { HALO_THRUST_TABLE_MAX_BYTES = 16 << 20, HALO_THRUST_TABLE_MAX_ROWS = 100000, HALO_MAX_SWEEPS = 32 };

/* Measurements at one voltage, in order of command. */
typedef struct {
    double voltage; /* 0 if the table does not say */
    int count;
    halo_curve_point *points;
    double power[2]; /* W/N^1.5 in reverse and forward; NaN if the table does not say */
} halo_sweep;

typedef struct {
    const char *path;
    int count;
    halo_sweep sweeps[HALO_MAX_SWEEPS]; /* in order of voltage */
} halo_thrust_table;

/* Whether the text has a header with a pulse width and a thrust. */
bool halo_is_thrust_table(const halo_text *csv);
halo_status halo_thrust_table_parse(const char *path, const halo_text *csv, halo_arena *arena, halo_thrust_table *table,
                                    halo_notes *notes, halo_message *message);

#endif
