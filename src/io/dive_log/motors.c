#include "io/dive_log/motors.h"

#include "math/real.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEUTRAL 1500.0 /* us */

enum { DIRECTIONS, FUNCTIONS = HALO_MOTORS, PWM_MIN = FUNCTIONS + HALO_DIVE_OUTPUTS, PWM_MAX, RC3_MIN, RC3_MAX };
enum { USUAL_MOTORS = 8, MOTOR_1_FUNCTION = 33, MOTOR_9_FUNCTION = 82 };

/* From 0, for a name such as MOT_3_DIRECTION; -1 if it is no such name. */
static int number_between(const char *name, const char *before, const char *after, int most) {
    if (strncmp(name, before, strlen(before)) != 0)
        return -1;
    char *end = NULL;
    const long number = strtol(name + strlen(before), &end, 10);
    return number >= 1 && number <= most && strcmp(end, after) == 0 ? (int)number - 1 : -1;
}

int halo_motors_parameter(const char *name) {
    static const char *const limits[] = {"MOT_PWM_MIN", "MOT_PWM_MAX", "RC3_MIN", "RC3_MAX"};
    for (int i = 0; i < HALO_COUNT(limits); i++)
        if (strcmp(name, limits[i]) == 0)
            return PWM_MIN + i;
    const int output = number_between(name, "SERVO", "_FUNCTION", HALO_DIVE_OUTPUTS);
    return output >= 0 ? FUNCTIONS + output : number_between(name, "MOT_", "_DIRECTION", HALO_MOTORS);
}

/* An output whose function is not in the log is taken to drive the motor of its own number. */
static void find_outputs(halo_motors *motors) {
    const double *functions = motors->parameters + FUNCTIONS;
    for (int motor = 0; motor < HALO_MOTORS; motor++) {
        const bool usual = motor < USUAL_MOTORS;
        const int function = usual ? MOTOR_1_FUNCTION + motor : MOTOR_9_FUNCTION + motor - USUAL_MOTORS;
        motors->output[motor] = usual && isnan(functions[motor]) && motors->active[motor] ? motor : -1;
        for (int output = HALO_DIVE_OUTPUTS - 1; output >= 0; output--)
            if (functions[output] == function && motors->active[output])
                motors->output[motor] = output;
    }
}

/* us from neutral to full thrust; NaN if the log does not say. Older versions leave MOT_PWM_* at 0 and use RC3_*. */
static double logged_reach(const halo_motors *motors, bool forward) {
    const double *parameters = motors->parameters;
    const double end = parameters[(parameters[PWM_MIN + forward] > 0 ? PWM_MIN : RC3_MIN) + forward];
    const double reach = forward ? end - NEUTRAL : NEUTRAL - end;
    return reach > 0 ? reach : NAN;
}

static double reach_of(const halo_motors *motors, bool forward) {
    const double reach = logged_reach(motors, forward);
    return isnan(reach) ? 400 : reach;
}

static void note_assumptions(const halo_motors *motors) {
    halo_notes *notes = motors->log->notes;
    char reversed[4 * HALO_MOTORS] = "", unknown[4 * HALO_MOTORS] = "";
    for (int motor = 0; motor < motors->count; motor++) {
        const double direction = motors->parameters[DIRECTIONS + motor];
        char *list = isnan(direction) ? unknown : reversed;
        if (!(direction >= 0))
            snprintf(list + strlen(list), sizeof reversed - strlen(list), "%s%d", *list ? ", " : "", motor + 1);
        if (motors->output[motor] >= 0 && isnan(motors->parameters[FUNCTIONS + motors->output[motor]]))
            halo_note(notes, "The log lacks SERVOn_FUNCTION, so output n was taken to drive thruster n.");
    }
    halo_note(notes, "Commands of -1 and 1 are pulses of %g and %g us%s%s%s.", NEUTRAL - reach_of(motors, false),
              NEUTRAL + reach_of(motors, true),
              isnan(logged_reach(motors, false) + logged_reach(motors, true)) ? " (assumed: the log does not say)" : "",
              *reversed ? ", swapped by MOT_n_DIRECTION for thrusters " : "", reversed);
    if (*unknown)
        halo_note(notes,
                  "The log lacks MOT_n_DIRECTION for thrusters %s, so it was taken as 1. Where it is -1, give identify "
                  "--column uN=-uN, or refresh the parameters in the ground station while it records.",
                  unknown);
}

static const halo_dive_setting *setting_at(const halo_dive_log *log, size_t index) {
    const halo_dive_setting *settings = (const void *)log->settings.data;
    return index < log->settings.size / sizeof *settings ? settings + index : NULL;
}

void halo_motors_init(halo_motors *motors, const halo_dive_log *log) {
    *motors = (halo_motors){.log = log};
    for (int i = 0; i < HALO_MOTOR_PARAMETERS; i++)
        motors->parameters[i] = NAN;
    for (size_t i = 0; setting_at(log, i); i++) {
        const halo_dive_setting *setting = setting_at(log, i);
        double *first = &motors->parameters[setting->index];
        if (isnan(*first))
            *first = setting->value;
        else if (*first != setting->value)
            halo_note(log->notes,
                      "The motors' parameters change during the log; each value was used from its time on.");
    }
    for (int i = 0; i < log->tracks[HALO_DIVE_PULSES]->count; i++)
        for (int output = 0; output < HALO_DIVE_OUTPUTS; output++)
            motors->active[output] |= halo_dive_sample(log, HALO_DIVE_PULSES, i)[1 + output] > 0;
    find_outputs(motors);
    for (int motor = 0; motor < HALO_MOTORS; motor++)
        if (motors->output[motor] >= 0)
            motors->count = motor + 1;
    if (motors->count > 0)
        note_assumptions(motors);
}

void halo_motors_commands(halo_motors *motors, const double *sample, double *commands) {
    const size_t applied = motors->next_setting;
    for (const halo_dive_setting *setting;
         (setting = setting_at(motors->log, motors->next_setting)) && setting->time < *sample; motors->next_setting++)
        motors->parameters[setting->index] = setting->value;
    if (motors->next_setting > applied)
        find_outputs(motors);
    const double reach[2] = {reach_of(motors, false), reach_of(motors, true)};
    for (int motor = 0; motor < motors->count; motor++) {
        const double pulse = motors->output[motor] < 0 ? 0 : sample[1 + motors->output[motor]];
        const double command = pulse > 0 ? clamp((pulse - NEUTRAL) / reach[pulse > NEUTRAL], -1, 1) : 0;
        commands[motor] = motors->parameters[DIRECTIONS + motor] < 0 ? 0 - command : command;
    }
}
