#include "io/dive_log/dive_rows.h"

#include "io/csv_write.h"
#include "math/vector.h"

#include <string.h>

#define ATTITUDE_GAP 1.0 /* s: attitude is not carried further than this to a velocity's time */

enum { TIME, POSITION, EULER = 4, VELOCITY = 7, RATES = 10, COMMANDS = HALO_DIVE_STATE_COLUMNS };

void halo_dive_rows_open(halo_dive_rows *rows, const halo_dive_log *log) {
    *rows = (halo_dive_rows){.log = log};
    halo_motors_init(&rows->motors, log);
    rows->width = COMMANDS + rows->motors.count;
}

void halo_dive_rows_header(const halo_dive_rows *rows, halo_text *csv) {
    halo_text_add(csv, "t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r");
    for (int motor = 1; motor <= rows->motors.count; motor++)
        halo_text_printf(csv, ",u%d", motor);
    halo_text_add(csv, "\n");
}

/* NULL beyond the track's ends. */
static const double *sample_at(const halo_dive_rows *rows, halo_dive_kind kind, int offset) {
    const int index = rows->next[kind] + offset;
    return index >= 0 && index < rows->log->tracks[kind]->count ? halo_dive_sample(rows->log, kind, index) : NULL;
}

/* The track's next sample if it has the row's time; otherwise NULL. */
static const double *take(halo_dive_rows *rows, halo_dive_kind kind) {
    const double *sample = sample_at(rows, kind, 0);
    if (!sample || *sample > rows->values[TIME])
        return NULL;
    rows->next[kind]++;
    return sample;
}

/* The attitude is interpolated between the samples on either side. */
static void turn_to_body(halo_dive_rows *rows, const double *world) {
    const double time = rows->values[TIME];
    const double *before = sample_at(rows, HALO_DIVE_ATTITUDE, -1), *after = sample_at(rows, HALO_DIVE_ATTITUDE, 0);
    before = before && time - *before <= ATTITUDE_GAP ? before : NULL;
    after = after && *after - time <= ATTITUDE_GAP ? after : before;
    before = before ? before : after;
    if (!before)
        return;
    const double share = before == after ? 0 : (time - *before) / (*after - *before);
    double euler[3];
    for (int i = 0; i < 3; i++)
        euler[i] = before[1 + i] + share * remainder(after[1 + i] - before[1 + i], 2 * HALO_PI);
    const rotation attitude = rotation_of(quaternion_of(splat3(euler)));
    get_lane3(to_body(&attitude, splat3(world)), 0, rows->values + VELOCITY);
}

bool halo_dive_rows_next(halo_dive_rows *rows) {
    double *values = rows->values;
    for (int i = 0; i < rows->width; i++)
        values[i] = NAN;
    for (int kind = 0; kind < HALO_DIVE_STATUS; kind++)
        if (sample_at(rows, kind, 0))
            values[TIME] = fmin(values[TIME], *sample_at(rows, kind, 0));
    if (isnan(values[TIME]))
        return false;
    const double *sample = NULL;
    while ((sample = take(rows, HALO_DIVE_STATUS)))
        rows->status = (int)sample[1];
    if ((sample = take(rows, HALO_DIVE_ATTITUDE)))
        memcpy(values + EULER, sample + 1, 3 * sizeof *values);
    if ((sample = take(rows, HALO_DIVE_RATES)))
        memcpy(values + RATES, sample + 1, 3 * sizeof *values);
    if ((sample = take(rows, HALO_DIVE_PULSES)))
        halo_motors_commands(&rows->motors, sample, values + COMMANDS);
    if ((sample = take(rows, HALO_DIVE_MOTION))) {
        memcpy(values + POSITION, sample + 1, 3 * sizeof *values);
        turn_to_body(rows, sample + 4);
    }
    return true;
}

static void write_rows(const halo_dive_log *log, halo_text *csv) {
    halo_dive_rows rows;
    halo_dive_rows_open(&rows, log);
    halo_dive_rows_header(&rows, csv);
    size_t count = 0, unaided = 0;
    for (; halo_dive_rows_next(&rows); count++) {
        /* Ten digits would not tell microseconds apart after three hours. */
        halo_text_printf(csv, "%.6f,", rows.values[TIME]);
        halo_csv_write_row(csv, rows.values + 1, rows.width - 1);
        unaided += (rows.status & HALO_DIVE_UNAIDED) != 0;
    }
    if (unaided > 0)
        halo_note(log->notes,
                  "In %.3g%% of the rows the autopilot had no DVL or position fix, so north, east, u and v are not "
                  "measurements there.",
                  100.0 * unaided / count);
}

static bool is_dive_log(const halo_import_file *file) { return halo_dive_log_recognises(&file->contents); }

static halo_status convert(const halo_import_file *file, halo_text *csv, halo_notes *notes, halo_message *message) {
    halo_dive_log log;
    const halo_status status = halo_dive_log_read(file->path, &file->contents, &log, notes, message);
    if (status == HALO_OK)
        write_rows(&log, csv);
    halo_dive_log_free(&log);
    return status;
}

const halo_import_format halo_dive_log_format = {"an ArduSub log (.tlog or .BIN)", false, is_dive_log, convert};
