/* Open-loop flight through a stretch of a log, with a different set of coefficients in each lane. */
#ifndef HALO_SIM_PREDICT_H
#define HALO_SIM_PREDICT_H

#include "math/isa.h"
#include "model/glider.h"
#include "model/hull.h"

enum { HALO_MAX_OUTPUTS = 9, HALO_PROFILE_LEVELS = 128 };

/* A thruster-driven vehicle's state, in the order of a trajectory's columns. */
enum {
    HALO_STATE_POSITION = 0,
    HALO_STATE_EULER = 3,
    HALO_STATE_VELOCITY = 6,
    HALO_STATE_RATES = 9,
    HALO_STATE_SIZE = 12
};

/* A glider's inputs and outputs. */
enum { HALO_INPUT_PUMP, HALO_INPUT_MOVING_MASS, HALO_GLIDER_INPUTS };
enum { HALO_OUTPUT_DEPTH, HALO_OUTPUT_PITCH, HALO_GLIDER_OUTPUTS };

/* The water's density at evenly spaced depths, from the surface down. */
typedef struct {
    double spacing; /* m */
    double density[HALO_PROFILE_LEVELS];
} halo_profile;

/* Rows that are flown in one go, from the state measured at the first. */
typedef struct {
    int first, count;
    double start[HALO_STATE_SIZE]; /* a glider's is a halo_glider_motion */
    const halo_profile *water;     /* NULL for the vehicle's own */
} halo_piece;

/* A log, as inputs and outputs. A glider's inputs ramp from row to row, and thruster commands are held. */
typedef struct {
    int row_count, input_count, output_count, piece_count;
    double *time, *inputs;               /* [row], [row][input] */
    double *outputs;                     /* [row][output]; NaN where nothing was measured */
    int output_states[HALO_MAX_OUTPUTS]; /* with thrusters: the part of the state that each is */
    halo_piece *pieces;
} halo_record;

/* The sets of coefficients. All members are `real`, so that a float64 one is copied into a lane as a flat array. */
typedef struct {
    halo_glider_model model;
    real sensor_position; /* of the depth sensor, m forward */
    real pitch_delay;     /* of the pitch sensor, s */
} halo_glider_set;

typedef struct {
    halo_hull hull;
    real lag; /* of every thruster, s */
    vec3 current;
    real shift[HALO_STATE_SIZE]; /* of the starting state */
} halo_thruster_set;

typedef struct {
    const halo_record *record;
    const halo_piece *piece;
    halo_glider_equations equations;
    const halo_frame *frame; /* with thrusters; their lag must be zero */
    double longest_step;     /* s */
    const double *sets;
    int set_count;
    double *outputs; /* [set][row of the piece][output] */
} halo_prediction_job;

typedef struct {
    void (*glider)(const halo_prediction_job *job);
    void (*thrusters)(const halo_prediction_job *job);
} halo_predictor;

HALO_ISA_DECLARE(halo_predictor, halo_predictor);
extern const halo_predictor halo_predictor_float64;

#endif
