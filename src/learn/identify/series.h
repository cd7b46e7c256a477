/* What cutting any log into pieces needs. */
#ifndef HALO_LEARN_IDENTIFY_SERIES_H
#define HALO_LEARN_IDENTIFY_SERIES_H

#include "learn/identify/subject.h"

enum { HALO_LEAST_SAMPLES = 8, HALO_MAX_PIECE_ROWS = 50000 };

/* Takes the record's arrays, with room for a piece to every HALO_LEAST_SAMPLES rows, and copies the times. */
halo_status halo_record_begin(halo_record *record, const halo_log *log, int input_count, int output_count,
                              halo_arena *memory, halo_message *message);

/* Refuses a log that has no value of the channel. */
halo_status halo_series_require(const halo_subject *subject, const halo_log *log, int channel, const char *path,
                                halo_message *message);
/* The greatest value less the least; negative if there is none. */
double halo_series_span(const halo_log *log, int channel);
/* The setting `gap`, or ten times the median time between the channel's values, within `least` and the setting's
 * limit. */
double halo_series_gap(const halo_subject *subject, const halo_log *log, int channel, double least);
/* The channel's value at every row, into filled[row * stride]. Between reports it ramps, for at most `ramp` seconds
 * before the later; an angle takes the shorter way round. */
void halo_series_fill(const halo_log *log, int channel, double ramp, bool angle, double *filled, int stride);

#endif
