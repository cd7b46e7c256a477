/* A glider's log, cut into dives. */
#include "learn/identify/series.h"

#include <string.h>

#define LEAST_GAP 30.0 /* s */
#define LEAST_SPAN 2.0 /* m: of a dive's depths, and of a climb or descent that counts as one */
#define ATTACK 0.05    /* rad: a usual angle of attack, for a dive's first speed */
#define OVERTRAVEL 1.5 /* of the vehicle's range, past which the log's actuators are another vehicle's */

enum { TIME, DEPTH, PRESSURE, PITCH, BALLAST, OIL, BATTERY, CHANNEL_COUNT };

static const halo_channel channels[CHANNEL_COUNT] = {
    {"time", "m_present_time time_unix unix_time timestamp datetime date_time time t", HALO_TIME, -1e11, 1e11, NULL,
     false},
    {"depth", "m_depth depth down", HALO_LENGTH, -5, 12000, "down", false},
    {"pressure", "m_pressure=bar pressure", HALO_PRESSURE, -5, 12000, NULL, false},
    {"pitch", "m_pitch pitch", HALO_ANGLE, -1.6, 1.6, "nose up", false},
    {"ballast", "m_ballast_pumped=cc ballastpos=ml ballast", HALO_VOLUME, -0.02, 0.02, "more buoyant", false},
    {"oil", "m_de_oil_vol=cc oil_volume", HALO_VOLUME, -0.02, 0.02, "more buoyant", false},
    {"battery", "m_battpos=in linpos=% battery_position battery_pos battery moving_mass", HALO_LENGTH, -1, 1, "forward",
     true},
};

void halo_dives_describe(halo_subject *subject) {
    memcpy(subject->channels, channels, sizeof channels);
    subject->format =
        (halo_log_format){subject->channels, CHANNEL_COUNT, .example = "t,depth_m,pitch_rad,ballast_cm3,battery_pos_m"};
}

typedef struct {
    const halo_subject *subject;
    halo_log *log;
    const char *path;
    int depth, ballast; /* the channels in use */
    double gap;
    double *pitch; /* at every row */
    halo_record *record;
} cutter;

static double depth_at(const cutter *c, int row) {
    return c->record->outputs[(size_t)row * HALO_GLIDER_OUTPUTS + HALO_OUTPUT_DEPTH];
}

/* A Slocum logs both kinds of pump, whichever it has. */
static halo_status choose_channels(cutter *c, halo_message *message) {
    halo_log *log = c->log;
    c->depth = halo_series_span(log, DEPTH) < 0 && halo_log_has(log, PRESSURE) ? PRESSURE : DEPTH;
    c->ballast = halo_series_span(log, OIL) > halo_series_span(log, BALLAST) ? OIL : BALLAST;
    *log->sources[c->depth == DEPTH ? PRESSURE : DEPTH].title = *log->sources[c->ballast == OIL ? BALLAST : OIL].title =
        '\0';
    const int needed[] = {c->depth, PITCH, c->ballast, BATTERY};
    for (int i = 0; i < HALO_COUNT(needed); i++)
        HALO_TRY(halo_series_require(c->subject, log, needed[i], c->path, message));
    c->gap = halo_series_gap(c->subject, log, c->depth, LEAST_GAP);
    return HALO_OK;
}

static void fill_rows(const cutter *c, halo_notes *notes) {
    const halo_glider *glider = &c->subject->start.glider;
    const halo_record *record = c->record;
    const double metres = c->depth == DEPTH ? 1 : 1e4 / (glider->water_density * HALO_GRAVITY);
    const double *travel = glider->moving_mass_travel;
    const bool percent = halo_log_in_percent(c->log, BATTERY);
    halo_series_fill(c->log, PITCH, c->gap, false, c->pitch, 1);
    halo_series_fill(c->log, c->ballast, c->gap, false, record->inputs + HALO_INPUT_PUMP, HALO_GLIDER_INPUTS);
    halo_series_fill(c->log, BATTERY, c->gap, false, record->inputs + HALO_INPUT_MOVING_MASS, HALO_GLIDER_INPUTS);
    double pump = 0, slide = 0; /* the farthest that each goes, as a share of its range */
    for (int row = 0; row < record->row_count; row++) {
        double *input = record->inputs + (size_t)row * HALO_GLIDER_INPUTS;
        double *output = record->outputs + (size_t)row * HALO_GLIDER_OUTPUTS;
        output[HALO_OUTPUT_DEPTH] = metres * halo_log_row(c->log, row)[c->depth];
        output[HALO_OUTPUT_PITCH] = halo_log_row(c->log, row)[PITCH];
        input[HALO_INPUT_PUMP] /= -glider->pump_volume;
        if (percent)
            input[HALO_INPUT_MOVING_MASS] = travel[0] + input[HALO_INPUT_MOVING_MASS] * (travel[1] - travel[0]);
        pump = fmax(pump, fabs(input[HALO_INPUT_PUMP]));
        slide = fmax(slide, fabs(2 * input[HALO_INPUT_MOVING_MASS] - travel[0] - travel[1]) / (travel[1] - travel[0]));
    }
    if (percent)
        halo_note(notes, "The battery's 0 to 100%% is taken as the moving_mass_travel of %s, %g to %g m.", glider->name,
                  travel[0], travel[1]);
    if (fmax(pump, slide) > OVERTRAVEL)
        halo_note(notes, "The log goes %.1f times as far as the %s of %s; check the column's unit, or change that key.",
                  fmax(pump, slide), pump > slide ? "pump_volume" : "moving_mass_travel", glider->name);
}

static int next_depth_row(const cutter *c, int row) {
    do
        row++;
    while (row < c->record->row_count && isnan(depth_at(c, row)));
    return row;
}

/* The speed is that which gives the measured rate of descent at the measured pitch. */
static void measure_start(const cutter *c, halo_piece *dive) {
    const double *time = c->record->time;
    const int row = dive->first, after = next_depth_row(c, row);
    int before = row - 1;
    while (before >= 0 && isnan(depth_at(c, before)))
        before--;
    if (before < 0 || time[row] - time[before] > 2 * (time[after] - time[row]))
        before = row;
    const double sinking = (depth_at(c, after) - depth_at(c, before)) / (time[after] - time[before]);
    const double pitch = c->pitch[row], attack = copysign(ATTACK, sinking);
    const double speed = clamp(fabs(sinking) / fmax(fabs(sin(attack - pitch)), 0.2), 0.02, 1);
    const halo_glider_motion start = {
        .depth = depth_at(c, row),
        .pitch = pitch,
        .surge = speed * cos(attack),
        .heave = speed * sin(attack),
        .pitch_rate = (c->pitch[after] - c->pitch[before]) / (time[after] - time[before]),
    };
    memcpy(dive->start, start.at, sizeof start.at);
}

/* A dive ends at the surface, at a gap, or where the glider descends again after a climb. Gives the row after it. */
static int follow_dive(const cutter *c, int first) {
    halo_record *record = c->record;
    double deepest = depth_at(c, first), shallowest = deepest, apex = deepest;
    int last = first, row = first, samples = 1, pitches = 0;
    while ((row = next_depth_row(c, row)) < record->row_count && row - first < HALO_MAX_PIECE_ROWS) {
        const double depth = depth_at(c, row);
        if (depth <= c->subject->settings.surface || record->time[row] - record->time[last] > c->gap ||
            (apex < deepest - LEAST_SPAN && depth > apex + LEAST_SPAN))
            break;
        apex = depth > deepest ? depth : fmin(apex, depth);
        deepest = fmax(deepest, depth);
        shallowest = fmin(shallowest, depth);
        last = row;
        samples++;
    }
    for (int i = first; i <= last; i++)
        pitches += !isnan(halo_log_row(c->log, i)[PITCH]);
    if (samples >= HALO_LEAST_SAMPLES && pitches >= HALO_LEAST_SAMPLES / 2 && deepest - shallowest >= LEAST_SPAN) {
        halo_piece *dive = &record->pieces[record->piece_count++];
        *dive = (halo_piece){.first = first, .count = last + 1 - first};
        measure_start(c, dive);
    }
    return row;
}

/* A glider sinks nose down and heavy. If the log says otherwise, a sign is not the one assumed. */
static halo_status check_signs(const cutter *c, halo_message *message) {
    const halo_record *record = c->record;
    double with_pitch = 0, with_pump = 0, sunk = 0, pumped = 0, count = 0, travelled = 0;
    for (const halo_piece *dive = record->pieces; dive < record->pieces + record->piece_count; dive++)
        for (int row = dive->first, next; (next = next_depth_row(c, row)) < dive->first + dive->count; row = next) {
            const double drop = depth_at(c, next) - depth_at(c, row);
            const double pump = record->inputs[(size_t)row * HALO_GLIDER_INPUTS + HALO_INPUT_PUMP];
            with_pitch += drop * c->pitch[row];
            with_pump += drop * pump;
            sunk += drop;
            pumped += pump;
            travelled += fabs(drop);
            count++;
        }
    const bool pitch_reversed = with_pitch > 0, pump_reversed = with_pump - sunk * pumped / count < -0.02 * travelled;
    const int channel = pitch_reversed ? PITCH : c->ballast;
    if (pitch_reversed || pump_reversed)
        return halo_refuse(
            message, "%s: the glider sinks as %s grows, so positive cannot be %s; reverse it with --column '%s=-%s'",
            c->path, c->log->sources[channel].title, channels[channel].positive, channels[channel].name,
            c->log->sources[channel].title);
    return HALO_OK;
}

static halo_status refuse_no_dive(const cutter *c, double deepest, halo_message *message) {
    const double surface = c->subject->settings.surface;
    if (deepest <= surface)
        return halo_refuse(message,
                           "%s: no usable dive: the greatest depth is %g m, and a dive is what lies below %g m; give a "
                           "log with dives, or lower that with --set surface=DEPTH",
                           c->path, deepest, surface);
    return halo_refuse(
        message,
        "%s: no usable dive: no stretch below %g m spans %g m of depth with %d depths, %d pitches and no "
        "gap over %g s; give a longer log, or allow longer gaps with --set gap=SECONDS",
        c->path, surface, LEAST_SPAN, HALO_LEAST_SAMPLES, HALO_LEAST_SAMPLES / 2, c->gap);
}

halo_status halo_dives_cut(halo_subject *subject, halo_log *log, const char *path, halo_arena *memory,
                           halo_record *record, halo_notes *notes, halo_message *message) {
    cutter c = {subject, log, path, .pitch = HALO_TAKE(memory, double, log->row_count), .record = record};
    HALO_TRY(choose_channels(&c, message));
    HALO_TRY(halo_record_begin(record, log, HALO_GLIDER_INPUTS, HALO_GLIDER_OUTPUTS, memory, message));
    fill_rows(&c, notes);
    double deepest = -INFINITY;
    int scraps = 0;
    for (int row = next_depth_row(&c, -1); row < record->row_count;) {
        const int dives = record->piece_count;
        const bool under = depth_at(&c, row) > subject->settings.surface;
        deepest = fmax(deepest, depth_at(&c, row));
        row = under ? follow_dive(&c, row) : next_depth_row(&c, row);
        scraps += under && record->piece_count == dives;
    }
    if (record->piece_count == 0)
        return refuse_no_dive(&c, deepest, message);
    if (scraps > 0)
        halo_note(notes, "%.200s: stretches under water that are too short to be dives were left out: %d.", path,
                  scraps);
    return check_signs(&c, message);
}
