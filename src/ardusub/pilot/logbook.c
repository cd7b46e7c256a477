#include "ardusub/pilot/logbook.h"

#include "ardusub/motors.h"
#include "io/csv_write.h"
#include "io/scenario_file.h"
#include "sim/state.h"
#include "sim/track.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { ROWS_A_POINT = 5 };
/* The columns are those of a simulated trajectory, then what the controller wanted, then the autopilot's clock. */
enum { COMMANDS = HALO_TRACE_HEADING + 1, MOST_COLUMNS = COMMANDS + 2 * HALO_MIXER_MAX_MOTORS + 1 };

/* Frees the text. */
static halo_status append(const halo_logbook *log, halo_text *text, halo_message *message) {
    errno = ENOSPC; /* a short write sets none */
    const bool written = !text->failed && write(log->file, text->data, text->size) == (ssize_t)text->size;
    const int error = errno;
    halo_text_free(text);
    return written ? HALO_OK : halo_fail(message, "cannot write %.800s: %s", log->path.text, strerror(error));
}

static halo_status write_header(const halo_logbook *log, int motors, halo_message *message) {
    halo_text text = {0};
    halo_text_add(&text,
                  "t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r,route_north,route_east,route_down,route_heading");
    for (int i = 0; i < 2 * motors; i++)
        halo_text_printf(&text, ",%s%d", i < motors ? "u" : "wanted", i % motors + 1);
    halo_text_add(&text, ",since_boot\n");
    return append(log, &text, message);
}

halo_status halo_logbook_open(halo_logbook *log, const char *folder, const halo_scenario *scenario,
                              halo_message *message) {
    *log = (halo_logbook){0};
    HALO_TRY(halo_path_join(folder, "trajectory.csv", &log->path, message));
    HALO_TRY(halo_path_join(folder, "scenario.yaml", &log->scenario_path, message));
    log->file = open(log->path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (log->file < 0)
        return halo_fail(message, "cannot make %.800s: %s", log->path.text, strerror(errno));
    halo_text yaml = {0};
    halo_scenario_write(scenario, &yaml);
    halo_status status = halo_file_write_text(log->scenario_path.text, &yaml, message);
    if (status == HALO_OK)
        status = write_header(log, scenario->vehicle.thruster_count, message);
    if (status != HALO_OK)
        halo_logbook_close(log);
    return status;
}

static void tally(halo_logbook *log, const halo_course *course) {
    halo_logged_point point = {.time = course->input.time, .error = halo_course_error(course)};
    memcpy(point.position, course->input.position, sizeof point.position);
    memcpy(point.nearest, course->nearest.position, sizeof point.nearest);
    if (log->rows++ % ROWS_A_POINT == 0)
        halo_text_append(&log->points, &point, sizeof point);
    log->error_sum += point.error;
    log->square_sum += square(point.error);
    log->largest_error = fmax(log->largest_error, point.error);
}

/* The commands are the autopilot's outputs, whoever asked for them. A position that is not new is left empty. */
halo_status halo_logbook_add(halo_logbook *log, const halo_pilot *pilot, halo_message *message) {
    const halo_course *course = &pilot->course;
    const halo_telemetry *telemetry = &pilot->telemetry;
    const int motors = pilot->setup.mixer->motors;
    halo_state state;
    memcpy(state.position, course->input.position, sizeof state.position);
    memcpy(state.attitude, course->input.attitude, sizeof state.attitude);
    memcpy(state.velocity, course->input.velocity, sizeof state.velocity);
    double row[MOST_COLUMNS] = {[HALO_TRACE_TIME] = course->input.time, [HALO_TRACE_HEADING] = course->nearest.heading};
    halo_state_trace(&state, row);
    for (int i = 0; i < 3; i++) {
        row[HALO_TRACE_NEAREST + i] = course->nearest.position[i];
        if (log->positions == telemetry->feeds[HALO_FEED_POSITION].count)
            row[HALO_TRACE_POSITION + i] = row[HALO_TRACE_VELOCITY + i] = NAN;
    }
    log->positions = telemetry->feeds[HALO_FEED_POSITION].count;
    for (int t = 0; t < motors; t++) {
        row[COMMANDS + t] = telemetry->feeds[HALO_FEED_OUTPUTS].count > 0
                                ? halo_command_of_pulse(telemetry->outputs[t], pilot->setup.directions.of[t])
                                : NAN;
        row[COMMANDS + motors + t] = course->output.commands[t];
    }
    row[COMMANDS + 2 * motors] = telemetry->now.autopilot;
    tally(log, course);
    halo_text text = {0};
    halo_csv_write_row(&text, row, COMMANDS + 2 * motors + 1);
    return append(log, &text, message);
}

void halo_logbook_close(halo_logbook *log) {
    fsync(log->file);
    close(log->file);
    halo_text_free(&log->points);
    if (log->rows == 0) {
        unlink(log->path.text);
        unlink(log->scenario_path.text);
    }
}
