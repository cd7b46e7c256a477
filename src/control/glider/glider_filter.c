#include "control/glider/glider_filter.h"

#define LONGEST_SUBSTEP 0.05 /* s */
#define NUDGE 1e-5           /* of a state, for the Jacobian */

enum { DEPTH, PITCH, SURGE, HEAVE, PITCH_RATE, EXCESS_MASS, MASS_ZERO, STATES };

static halo_glider_motion motion_of(const double *state) {
    return (halo_glider_motion){.depth = state[DEPTH],
                                .pitch = state[PITCH],
                                .surge = state[SURGE],
                                .heave = state[HEAVE],
                                .pitch_rate = state[PITCH_RATE]};
}

static halo_glider_model model_of(const double *state, const halo_glider_plant *plant) {
    halo_glider_model model = glider_model_of(&plant->glider);
    model.excess_mass += state[EXCESS_MASS];
    model.moving_mass_zero += state[MASS_ZERO];
    return model;
}

halo_glider_motion halo_glider_filter_motion(const halo_glider_filter *filter) { return motion_of(filter->state); }

halo_glider_model halo_glider_filter_model(const halo_glider_filter *filter, const halo_glider_plant *plant) {
    return model_of(filter->state, plant);
}

void halo_glider_filter_init(halo_glider_filter *filter, const halo_glider_noise *noise) {
    *filter = (halo_glider_filter){0};
    for (int i = 0; i < STATES; i++)
        filter->covariance[i][i] = square(noise->start[i]);
}

static void observe(halo_glider_filter *filter, int index, double value, double deviation) {
    double shared[STATES];
    for (int i = 0; i < STATES; i++)
        shared[i] = filter->covariance[i][index];
    const double variance = shared[index] + square(deviation), surprise = value - filter->state[index];
    for (int i = 0; i < STATES; i++) {
        filter->state[i] += shared[i] / variance * surprise;
        for (int j = 0; j < STATES; j++)
            filter->covariance[i][j] -= shared[i] * shared[j] / variance;
    }
}

void halo_glider_filter_correct(halo_glider_filter *filter, const halo_glider_noise *noise,
                                const halo_glider_motion *measured, const bool fresh[HALO_SENSOR_COUNT]) {
    if (fresh[HALO_SENSOR_DEPTH])
        observe(filter, DEPTH, measured->depth, noise->sensor[0]);
    if (fresh[HALO_SENSOR_ATTITUDE])
        observe(filter, PITCH, measured->pitch, noise->sensor[1]);
    if (fresh[HALO_SENSOR_TURN_RATE])
        observe(filter, PITCH_RATE, measured->pitch_rate, noise->sensor[2]);
}

static void step_state(double *state, const halo_glider_plant *plant, const halo_glider_input input[3], double step) {
    const halo_glider_model model = model_of(state, plant);
    halo_glider_motion x = motion_of(state);
    glider_advance(&model, HALO_GLIDER_SIMPLIFIED, input, step, &x);
    if (plant->surface)
        glider_stop_at_surface(&x);
    for (int i = DEPTH; i <= PITCH_RATE; i++)
        state[i] = x.at[1 + i];
}

/* P = A P A' + Q, given the transpose of A. */
static void spread(halo_glider_filter *filter, double transposed[STATES][STATES], const double *wander, double period) {
    double half[STATES][STATES] = {{0}};
    for (int i = 0; i < STATES; i++)
        for (int j = 0; j < STATES; j++)
            for (int k = 0; k < STATES; k++)
                half[i][j] += transposed[k][i] * filter->covariance[k][j];
    for (int i = 0; i < STATES; i++)
        for (int j = 0; j <= i; j++) {
            double sum = i == j ? square(wander[i]) * period : 0;
            for (int k = 0; k < STATES; k++)
                sum += half[i][k] * transposed[k][j];
            filter->covariance[i][j] = filter->covariance[j][i] = sum;
        }
}

void halo_glider_filter_predict(halo_glider_filter *filter, const halo_glider_noise *noise,
                                const halo_glider_plant *plant, const double commands[2],
                                halo_glider_input *actuators) {
    double nudged[STATES][STATES];
    for (int i = 0; i < STATES; i++)
        for (int j = 0; j < STATES; j++)
            nudged[i][j] = filter->state[j] + (i == j) * NUDGE;
    const int substeps = (int)fmax(1, ceil(plant->period / LONGEST_SUBSTEP - 1e-6));
    const double step = plant->period / substeps;
    halo_glider_input input[3] = {[2] = *actuators};
    for (int substep = 0; substep < substeps; substep++) {
        halo_glider_drive(&plant->glider, commands, step, input);
        step_state(filter->state, plant, input, step);
        for (int i = 0; i < STATES; i++)
            step_state(nudged[i], plant, input, step);
    }
    *actuators = input[2];
    for (int i = 0; i < STATES; i++)
        for (int j = 0; j < STATES; j++)
            nudged[i][j] = (nudged[i][j] - filter->state[j]) / NUDGE;
    spread(filter, nudged, noise->wander, plant->period);
}
