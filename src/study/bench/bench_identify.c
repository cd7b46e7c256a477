/* Times one start of a glider's fit, on simulated dives. */
#include "learn/identify/fit.h"
#include "math/random.h"
#include "study/identify/identification.h"

enum { DIVES = 9, DIVE_ROWS = 134, ROWS = DIVES * DIVE_ROWS };
#define SAMPLE_TIME 4.3 /* s */

static void plan_dives(halo_record *record) {
    for (int row = 0; row < ROWS; row++) {
        const double climbing = clamp((row % DIVE_ROWS - 0.5 * DIVE_ROWS) / 3, 0, 1);
        record->time[row] = SAMPLE_TIME * row;
        record->inputs[row * HALO_GLIDER_INPUTS + HALO_INPUT_PUMP] = 0.9 - 1.8 * climbing;
        record->inputs[row * HALO_GLIDER_INPUTS + HALO_INPUT_MOVING_MASS] = 0.004 - 0.008 * climbing;
    }
    for (int dive = 0; dive < DIVES; dive++)
        record->pieces[dive] = (halo_piece){dive * DIVE_ROWS, DIVE_ROWS, .start = {0, 3, -0.4, 0.25, 0.01}};
}

/* The glider that flies is the stock one with every parameter moved by up to half its size. */
static halo_status fly_dives(const halo_subject *subject, halo_record *record, halo_arena *memory,
                             halo_message *message) {
    halo_residuals flight;
    HALO_TRY(halo_residuals_init(&flight, subject, record, memory, message));
    halo_random random = halo_random_seed(1);
    double x[HALO_MAX_UNKNOWNS];
    halo_fit_start(subject, x);
    for (int i = 0; i < subject->parameter_count; i++)
        x[i] += halo_random_uniform(&random, -0.5, 0.5);
    flight.predicted = record->outputs;
    halo_residuals_measure(&flight, x, false);
    for (int i = 0; i < ROWS * HALO_GLIDER_OUTPUTS; i++)
        record->outputs[i] += subject->outputs[i % HALO_GLIDER_OUTPUTS].noise * halo_random_normal(&random);
    return HALO_OK;
}

halo_status halo_time_identification(const halo_scenario *scenario, const char *name, halo_arena *memory,
                                     double *seconds, halo_message *message) {
    (void)scenario;
    (void)name;
    halo_subject subject = {&halo_glider_kind, .settings = {.starts = 1}};
    HALO_TRY(subject.kind->prepare(&subject, "slocum", &(halo_notes){0}, message));
    halo_record record = {ROWS,
                          HALO_GLIDER_INPUTS,
                          HALO_GLIDER_OUTPUTS,
                          DIVES,
                          .time = HALO_TAKE(memory, double, ROWS),
                          .inputs = HALO_TAKE(memory, double, ROWS *HALO_GLIDER_INPUTS),
                          .outputs = HALO_TAKE(memory, double, ROWS *HALO_GLIDER_OUTPUTS),
                          .pieces = HALO_TAKE(memory, halo_piece, DIVES)};
    if (memory->failed)
        return halo_out_of_memory(message);
    plan_dives(&record);
    HALO_TRY(fly_dives(&subject, &record, memory, message));
    const double began = halo_clock();
    HALO_TRY(halo_fit_run(&subject, &record, NULL, &(halo_fit){0}, message));
    *seconds = halo_clock() - began;
    return HALO_OK;
}
