#include "study/papers/kept_run.h"

#include "base/file.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

static void append(halo_text *bytes, const double *values, size_t count) {
    if (count > 0)
        halo_text_append(bytes, values, count * sizeof *values);
}

halo_status halo_kept_run_save(const char *path, const halo_evaluation *evaluation, bool with_trace,
                               halo_message *message) {
    const int rows = with_trace ? evaluation->trace.rows : 0;
    halo_text bytes = {0};
    append(&bytes, &(double){rows}, 1);
    for (int i = 0; i < evaluation->episodes; i++)
        append(&bytes, &(double){evaluation->endings[i]}, 1);
    append(&bytes, evaluation->scores, (size_t)evaluation->episodes * evaluation->metric_count);
    append(&bytes, evaluation->trace.values, (size_t)rows * evaluation->trace.columns);
    return halo_file_write_text(path, &bytes, message);
}

/* False if the values do not fit the evaluation, which then points into them. */
static bool adopt(double *values, size_t count, halo_evaluation *evaluation) {
    const size_t episodes = evaluation->episodes, head = 1 + episodes * (1 + evaluation->metric_count);
    if (count < head || !(values[0] >= 0 && values[0] <= INT_MAX))
        return false;
    for (size_t i = 0; i < episodes; i++) {
        if (!(values[1 + i] > HALO_RUNNING && values[1 + i] < HALO_END_NOT_FINITE))
            return false;
        evaluation->endings[i] = (halo_ending)values[1 + i];
    }
    evaluation->scores = values + 1 + episodes;
    evaluation->trace.rows = (int)values[0];
    evaluation->trace.values = values + head;
    return count == head + (size_t)evaluation->trace.rows * evaluation->trace.columns;
}

halo_status halo_kept_run_load(const char *path, halo_evaluation *evaluation, halo_message *message) {
    halo_text bytes;
    HALO_TRY(halo_file_read(path, UINT32_MAX / 2, &bytes, message));
    const size_t count = bytes.size / sizeof(double);
    double *values = HALO_TAKE(&evaluation->memory, double, count);
    if (values)
        memcpy(values, bytes.data, count * sizeof *values);
    halo_text_free(&bytes);
    if (!values)
        return halo_out_of_memory(message);
    return adopt(values, count, evaluation)
               ? HALO_OK
               : halo_refuse(message, "%s is damaged; delete it, and that run will be flown again", path);
}
