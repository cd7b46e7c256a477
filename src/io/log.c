#include "io/log_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CALENDAR_TIME 1e8   /* s; a later time is a date, and not one since the start of a recording */
#define RECORDING_GAP 1e5   /* s */
#define MAX_CLASH_SHARE 0.1 /* of rows that give another value for the same instant */

static double first_time(const halo_log *log, const halo_log_file *file) { return *halo_log_row(log, file->first); }
static double last_time(const halo_log *log, const halo_log_file *file) {
    return *halo_log_row(log, file->first + file->count - 1);
}

/* Whether both record the same thing over the same times. */
static bool overlap(const halo_log *log, const halo_log_file *a, const halo_log_file *b) {
    return (a->channels & b->channels) > 1 && a->count > 0 && b->count > 0 && first_time(log, a) < last_time(log, b) &&
           first_time(log, b) < last_time(log, a);
}

static void put_end_to_end(halo_log *log, const halo_log_file *files, int count) {
    for (const halo_log_file *file = files; file < files + count; file++) {
        if (file->first == 0 || file->count == 0)
            continue;
        const double shift = *halo_log_row(log, file->first - 1) + RECORDING_GAP - first_time(log, file);
        for (int row = 0; row < file->count; row++)
            *halo_log_row(log, file->first + row) += shift;
    }
}

static halo_status separate_recordings(halo_log *log, const halo_log_file *files, int count, halo_notes *notes,
                                       halo_message *message) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            if (!overlap(log, &files[i], &files[j]))
                continue;
            if (first_time(log, &files[i]) > CALENDAR_TIME)
                return halo_refuse(message, "%s and %s record the same things at the same times; give one of them",
                                   files[j].path, files[i].path);
            halo_note(notes, "The files' times overlap, so each was taken as a recording of its own.");
            put_end_to_end(log, files, count);
            return HALO_OK;
        }
    return HALO_OK;
}

static int compare_rows(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Makes one row of those at the same time, and counts those that disagree with it. */
static int merge_instants(halo_log *log) {
    int kept = 0, clashes = 0;
    for (int i = 1; i < log->row_count; i++) {
        double *row = halo_log_row(log, i), *last = halo_log_row(log, kept);
        if (row[0] > last[0]) {
            memmove(halo_log_row(log, ++kept), row, log->channel_count * sizeof *row);
            continue;
        }
        bool clash = false;
        for (int channel = 1; channel < log->channel_count; channel++) {
            clash |= fabs(row[channel] - last[channel]) > 0;
            last[channel] = isnan(row[channel]) ? last[channel] : row[channel];
        }
        clashes += clash;
    }
    log->row_count = kept + 1;
    return clashes;
}

static halo_status join(halo_log *log, const halo_log_file *files, int count, const halo_log_format *format,
                        halo_notes *notes, halo_message *message) {
    if (log->row_count == 0)
        return halo_refuse(message, "%s: no rows follow the header; give a log with data in it", files->path);
    HALO_TRY(separate_recordings(log, files, count, notes, message));
    if (count > 1)
        qsort(log->values, log->row_count, log->channel_count * sizeof *log->values, compare_rows);
    const int rows = log->row_count, clashes = merge_instants(log);
    if (clashes > MAX_CLASH_SHARE * rows && !format->timeless)
        return halo_refuse(message,
                           "%s: %d of %d rows repeat the time of another with different values; write the times with "
                           "more digits",
                           files->path, clashes, rows);
    if (clashes > 0)
        halo_note(notes, "%d rows repeat the time of another with different values; one of each was read.", clashes);
    return HALO_OK;
}

static halo_status check_mappings(const char *path, const halo_log_format *format, const halo_log *log,
                                  halo_message *message) {
    for (int i = 0; i < format->mapping_count; i++) {
        const int channel = halo_log_mapped_channel(format, format->mappings[i]);
        if (channel >= 0 && !halo_log_has(log, channel) && !(channel == 0 && format->timeless))
            return halo_refuse(message, "%s: the header lacks the column that --column %s names; give its whole title",
                               path, format->mappings[i]);
    }
    return HALO_OK;
}

halo_status halo_log_read(const char *const *paths, int path_count, const halo_log_format *format, halo_log *log,
                          halo_notes *notes, halo_message *message) {
    *log = (halo_log){.channel_count = format->channel_count};
    if (path_count < 1 || path_count > HALO_LOG_MAX_FILES)
        return halo_refuse(message, "a log has %d files; give 1 to %d", path_count, HALO_LOG_MAX_FILES);
    halo_log_file *files = calloc(path_count, sizeof *files);
    if (!files)
        return halo_out_of_memory(message);
    halo_status status = HALO_OK;
    for (int i = 0; i < path_count && status == HALO_OK; i++) {
        files[i].path = paths[i];
        status = halo_log_file_read(&files[i], format, log, notes, message);
    }
    if (status == HALO_OK)
        status = check_mappings(*paths, format, log, message);
    if (status == HALO_OK)
        status = join(log, files, path_count, format, notes, message);
    free(files);
    return status;
}

void halo_log_free(halo_log *log) {
    free(log->values);
    log->values = NULL;
}
