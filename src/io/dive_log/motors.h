/* From ArduSub's output pulses back to its mixer's commands (ArduPilot's AP_Motors6DOF.cpp). */
#ifndef HALO_IO_DIVE_LOG_MOTORS_H
#define HALO_IO_DIVE_LOG_MOTORS_H

#include "io/dive_log/dive_log.h"

enum { HALO_MOTORS = 12, HALO_MOTOR_PARAMETERS = HALO_MOTORS + HALO_DIVE_OUTPUTS + 4 };

typedef struct {
    const halo_dive_log *log;
    int count;
    double parameters[HALO_MOTOR_PARAMETERS]; /* NaN if the log lacks one */
    int output[HALO_MOTORS];                  /* that drives each motor; -1 if none does */
    bool active[HALO_DIVE_OUTPUTS];           /* it has a pulse at some time */
    size_t next_setting;
} halo_motors;

/* The index of a parameter that matters; otherwise -1. */
int halo_motors_parameter(const char *name);
/* A parameter's first value holds from the start of the log. Notes what is assumed. */
void halo_motors_init(halo_motors *motors, const halo_dive_log *log);
/* The commands, from -1 to 1, of a sample of HALO_DIVE_PULSES. Give the samples in order. */
void halo_motors_commands(halo_motors *motors, const double *sample, double *commands);

#endif
