#include "learn/identify/series.h"

#include <stdlib.h>

#define LONGEST_GAP 1000.0 /* s */

halo_status halo_record_begin(halo_record *record, const halo_log *log, int input_count, int output_count,
                              halo_arena *memory, halo_message *message) {
    const size_t rows = log->row_count;
    *record = (halo_record){.row_count = log->row_count,
                            .input_count = input_count,
                            .output_count = output_count,
                            .time = HALO_TAKE(memory, double, rows),
                            .inputs = HALO_TAKE(memory, double, rows *input_count),
                            .outputs = HALO_TAKE(memory, double, rows *output_count),
                            .pieces = HALO_TAKE(memory, halo_piece, rows / HALO_LEAST_SAMPLES + 1)};
    if (memory->failed)
        return halo_out_of_memory(message);
    for (int row = 0; row < log->row_count; row++)
        record->time[row] = *halo_log_row(log, row);
    return HALO_OK;
}

double halo_series_span(const halo_log *log, int channel) {
    double least = INFINITY, most = -INFINITY;
    for (int row = 0; halo_log_has(log, channel) && row < log->row_count; row++) {
        least = fmin(least, halo_log_row(log, row)[channel]);
        most = fmax(most, halo_log_row(log, row)[channel]);
    }
    return most - least;
}

halo_status halo_series_require(const halo_subject *subject, const halo_log *log, int channel, const char *path,
                                halo_message *message) {
    const char *name = subject->channels[channel].name;
    const bool is_command = name[0] == 'u' && name[1] >= '1' && name[1] <= '9';
    if (!halo_log_has(log, channel))
        return halo_refuse(
            message, "%s: no column gives %s; map one with --column %s=NAME, or use a header such as %s%s", path, name,
            name, subject->format.example, is_command ? ". Is this the log of a vehicle with fewer thrusters?" : "");
    if (halo_series_span(log, channel) < 0)
        return halo_refuse(message, "%s: the column %s is empty; map another with --column %s=NAME", path,
                           log->sources[channel].title, name);
    return HALO_OK;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double halo_series_gap(const halo_subject *subject, const halo_log *log, int channel, double least) {
    if (!isnan(subject->settings.gap))
        return subject->settings.gap;
    double spacings[1024] = {0}, before = NAN;
    const int stride = 1 + log->row_count / HALO_COUNT(spacings);
    int count = 0;
    for (int row = 0, next = 0; row < log->row_count; row++) {
        const double *values = halo_log_row(log, row);
        if (isnan(values[channel]))
            continue;
        if (!isnan(before) && row >= next) {
            spacings[count++] = values[0] - before;
            next = row + stride;
        }
        before = values[0];
    }
    qsort(spacings, count, sizeof *spacings, compare);
    return clamp(10 * spacings[count / 2], least, LONGEST_GAP);
}

void halo_series_fill(const halo_log *log, int channel, double ramp, bool angle, double *filled, int stride) {
    int done = 0;
    double value = 0;
    for (int row = 0; row < log->row_count; row++) {
        const double *next = halo_log_row(log, row);
        if (isnan(next[channel]))
            continue;
        const double change = done == 0 ? 0 : angle ? wrap_angle(next[channel] - value) : next[channel] - value;
        const double span = done == 0 ? 0 : fmin(ramp, next[0] - *halo_log_row(log, done - 1));
        value = done > 0 && angle ? value + change : next[channel];
        for (; done <= row; done++) {
            const double early = next[0] - *halo_log_row(log, done);
            filled[(size_t)done * stride] = value - (early == 0 ? 0 : early >= span ? change : change * early / span);
        }
    }
    for (; done < log->row_count; done++)
        filled[(size_t)done * stride] = value;
}
