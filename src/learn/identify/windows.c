/* A thruster-driven vehicle's log, cut into short windows. Such a vehicle is unstable at speed, so a long open-loop
 * flight strays however good the model. */
#include "learn/identify/series.h"

#include <stdio.h>
#include <string.h>

#define LEAST_GAP 0.25 /* s */
#define SPIN_UP 0.5    /* s after the log starts or resumes, in which the thrusters' state is not known */

/* The state follows the time. Only a trajectory.csv has ROUTE. */
enum { TIME, STATE, ROUTE = STATE + HALO_STATE_SIZE, COMMANDS };

static const halo_channel channels[COMMANDS] = {
    {"time", "t time_unix unix_time timestamp datetime date_time time", HALO_TIME, -1e11, 1e11, NULL, false},
    {"north", "north", HALO_LENGTH, -1e8, 1e8, NULL, false},
    {"east", "east", HALO_LENGTH, -1e8, 1e8, NULL, false},
    {"down", "down depth", HALO_LENGTH, -1e5, 1e5, "down", false},
    {"roll", "roll", HALO_ANGLE, -6.3, 6.3, "starboard down", false},
    {"pitch", "pitch", HALO_ANGLE, -1.6, 1.6, "nose up", false},
    {"yaw", "yaw heading", HALO_ANGLE, -6.3, 6.3, "from north to east", false},
    {"u", "u surge", HALO_SPEED, -20, 20, "forward, over ground", false},
    {"v", "v sway", HALO_SPEED, -20, 20, "starboard, over ground", false},
    {"w", "w heave", HALO_SPEED, -20, 20, "down, over ground", false},
    {"p", "p roll_rate", HALO_TURN_RATE, -20, 20, "starboard down", false},
    {"q", "q pitch_rate", HALO_TURN_RATE, -20, 20, "nose up", false},
    {"r", "r yaw_rate", HALO_TURN_RATE, -20, 20, "nose to starboard", false},
    {"route_north", "route_north", HALO_LENGTH, -1e8, 1e8, NULL, false},
};

_Static_assert(COMMANDS + HALO_MAX_THRUSTERS <= HALO_LOG_MAX_CHANNELS, "a log has a channel for each thruster");

void halo_windows_describe(halo_subject *subject) {
    const int count = subject->start.vehicle.thruster_count;
    memcpy(subject->channels, channels, sizeof channels);
    for (int t = 0; t < count; t++) {
        char *name = subject->command_names[t];
        snprintf(name, sizeof subject->command_names[t], "u%d", t + 1);
        subject->channels[COMMANDS + t] = (halo_channel){name, name, HALO_RATIO, -1.001, 1.001, NULL, true};
    }
    snprintf(subject->command_names[count], sizeof subject->command_names[count], "u%d", count + 1);
    subject->format =
        (halo_log_format){subject->channels, COMMANDS + count, .example = "t,roll,pitch,yaw,u,v,w,p,q,r,u1,u2,...",
                          .surplus = subject->command_names[count]};
}

typedef struct {
    const halo_subject *subject;
    halo_log *log;
    int linear; /* the part of the state that shows translation */
    bool has_rates;
    double gap;
    double *states; /* [row][part], filled in */
    halo_record *record;
} cutter;

static bool has_three(const halo_log *log, int part) {
    return halo_series_span(log, STATE + part) >= 0 && halo_series_span(log, STATE + part + 1) >= 0 &&
           halo_series_span(log, STATE + part + 2) >= 0;
}

static bool is_compared(const cutter *c, int part) {
    const int group = part - part % 3;
    return group == c->linear || group == HALO_STATE_EULER || (group == HALO_STATE_RATES && c->has_rates);
}

/* The attitude is compared, with the velocity or else the position, and the turn rates if the log has them. A later
 * log must have what the first had. */
static halo_status choose_outputs(cutter *c, halo_subject *subject, const char *path, halo_message *message) {
    static const char *const units[] = {"m", "rad", "m/s", "rad/s"};
    halo_log *log = c->log;
    const bool first = subject->output_count == 0;
    const bool by_position = first ? !has_three(log, HALO_STATE_VELOCITY) && halo_log_has(log, STATE)
                                   : subject->outputs[0].name == channels[STATE].name;
    c->linear = by_position ? HALO_STATE_POSITION : HALO_STATE_VELOCITY;
    c->has_rates = first ? has_three(log, HALO_STATE_RATES) : subject->output_count == HALO_MAX_OUTPUTS;
    subject->output_count = subject->shift_count = 0;
    for (int part = 0; part < HALO_STATE_SIZE; part++) {
        if (is_compared(c, part)) {
            HALO_TRY(halo_series_require(subject, log, STATE + part, path, message));
            subject->outputs[subject->output_count++] =
                (halo_output){channels[STATE + part].name, units[part / 3], 0.05};
        } else {
            *log->sources[STATE + part].title = '\0';
        }
        if (part < HALO_STATE_VELOCITY ? is_compared(c, part)
                                       : !subject->start.vehicle.locked[part - HALO_STATE_VELOCITY])
            subject->shifts[subject->shift_count++] = part;
    }
    for (int channel = COMMANDS; channel < log->channel_count; channel++)
        HALO_TRY(halo_series_require(subject, log, channel, path, message));
    c->gap = halo_series_gap(subject, log, STATE + c->linear, LEAST_GAP);
    return HALO_OK;
}

static void fill_rows(const cutter *c, halo_notes *notes) {
    halo_record *record = c->record;
    const int count = record->input_count;
    for (int part = 0; part < HALO_STATE_SIZE; part++)
        halo_series_fill(c->log, STATE + part, c->gap, part / 3 == HALO_STATE_EULER / 3, c->states + part,
                         HALO_STATE_SIZE);
    for (int t = 0; t < count; t++)
        halo_series_fill(c->log, COMMANDS + t, 0, false, record->inputs + t, count);
    if (halo_log_has(c->log, ROUTE)) {
        memmove(record->inputs, record->inputs + count, (size_t)(record->row_count - 1) * count * sizeof(double));
        halo_note(notes, "The log is a trajectory.csv, so a row's commands are those held up to its time.");
        *c->log->sources[ROUTE].title = '\0';
    }
    for (int part = 0, output = 0; part < HALO_STATE_SIZE; part++) {
        if (!is_compared(c, part))
            continue;
        for (int row = 0; row < record->row_count; row++)
            record->outputs[(size_t)row * record->output_count + output] = halo_log_row(c->log, row)[STATE + part];
        record->output_states[output++] = part;
    }
}

/* Velocities that the log lacks come from the change in pose about the row. */
static void measure_start(const cutter *c, halo_piece *window) {
    const double *time = c->record->time;
    const int row = window->first, before = row > 0 && time[row] - time[row - 1] <= c->gap ? row - 1 : row;
    double *start = window->start, change[6];
    memcpy(start, c->states + (size_t)row * HALO_STATE_SIZE, sizeof window->start);
    for (int i = 0; i < 6; i++)
        change[i] =
            (c->states[(size_t)(row + 1) * HALO_STATE_SIZE + i] - c->states[(size_t)before * HALO_STATE_SIZE + i]) /
            (time[row + 1] - time[before]);
    const double roll = start[HALO_STATE_EULER], pitch = start[HALO_STATE_EULER + 1];
    if (c->linear == HALO_STATE_POSITION) {
        const rotation attitude = rotation_of(quaternion_of(splat3(start + HALO_STATE_EULER)));
        get_lane3(to_body(&attitude, splat3(change)), 0, start + HALO_STATE_VELOCITY);
    }
    if (!c->has_rates) {
        start[HALO_STATE_RATES] = change[3] - change[5] * sin(pitch);
        start[HALO_STATE_RATES + 1] = change[4] * cos(roll) + change[5] * sin(roll) * cos(pitch);
        start[HALO_STATE_RATES + 2] = change[5] * cos(roll) * cos(pitch) - change[4] * sin(roll);
    }
    for (int axis = 0; axis < 6; axis++)
        if (c->subject->start.vehicle.locked[axis])
            start[HALO_STATE_VELOCITY + axis] = 0;
}

static bool is_measured(const cutter *c, int row) { return !isnan(halo_log_row(c->log, row)[STATE + c->linear]); }

/* Gives the row after the window. Its first row is where it starts, and so is no test of the model. */
static int follow_window(const cutter *c, int first) {
    halo_record *record = c->record;
    const double *time = record->time;
    int last = first, row = first + 1, samples = 1;
    for (; row < record->row_count && row - first < HALO_MAX_PIECE_ROWS && time[row] - time[last] <= c->gap; row++) {
        if (!is_measured(c, row))
            continue;
        if (samples >= HALO_LEAST_SAMPLES && time[row] - time[first] > c->subject->settings.window - 1e-6)
            break;
        last = row;
        samples++;
    }
    if (samples >= HALO_LEAST_SAMPLES) {
        halo_piece *window = &record->pieces[record->piece_count++];
        *window = (halo_piece){.first = first, .count = row - first};
        measure_start(c, window);
        for (int i = 0; i < record->output_count; i++)
            record->outputs[(size_t)first * record->output_count + i] = NAN;
    }
    return row;
}

halo_status halo_windows_cut(halo_subject *subject, halo_log *log, const char *path, halo_arena *memory,
                             halo_record *record, halo_notes *notes, halo_message *message) {
    cutter c = {subject, log, .states = HALO_TAKE(memory, double, (size_t)log->row_count *HALO_STATE_SIZE),
                .record = record};
    HALO_TRY(choose_outputs(&c, subject, path, message));
    HALO_TRY(halo_record_begin(record, log, log->channel_count - COMMANDS, subject->output_count, memory, message));
    fill_rows(&c, notes);
    double resumed = 0;
    for (int row = 0; row < record->row_count;) {
        if (row == 0 || record->time[row] - record->time[row - 1] > c.gap)
            resumed = record->time[row];
        row = is_measured(&c, row) && record->time[row] >= resumed + SPIN_UP ? follow_window(&c, row) : row + 1;
    }
    if (record->piece_count == 0)
        return halo_refuse(message,
                           "%s: no usable motion: no %d measurements follow one another without a gap over %g s; give "
                           "a longer log, with its times in seconds",
                           path, HALO_LEAST_SAMPLES, c.gap);
    return HALO_OK;
}
