#include "sim/predict.h"

#include "model/dynamics.h"

#include <stddef.h>

#define LAGS_TO_SETTLE 8 /* a throttle is followed from this many of its lags before a piece */

/* Spare lanes repeat the last set. */
static void load_sets(const halo_prediction_job *job, int first, void *set, size_t size) {
    const size_t width = size / sizeof(real);
    real *members = set;
    for (int lane = 0; lane < LANES; lane++) {
        const int index = first + lane < job->set_count ? first + lane : job->set_count - 1;
        for (size_t i = 0; i < width; i++)
            LANE(members[i], lane) = (scalar)job->sets[index * width + i];
    }
}

static void store_output(const halo_prediction_job *job, int first, int row, int output, double origin, real value) {
    const size_t outputs = job->record->output_count, stride = outputs * job->piece->count;
    for (int lane = 0; lane < LANES && first + lane < job->set_count; lane++)
        job->outputs[(first + lane) * stride + row * outputs + output] = origin + LANE(value, lane);
}

static int steps_for(const halo_prediction_job *job, double duration) {
    return (int)fmax(1, ceil(duration / job->longest_step - 1e-4));
}

static real density_at(const halo_profile *water, real depth) {
    real density = depth;
    for (int lane = 0; lane < LANES; lane++) {
        const double level = LANE(depth, lane) / water->spacing;
        const double place =
            level > 0 ? (level < HALO_PROFILE_LEVELS - 1.001 ? level : HALO_PROFILE_LEVELS - 1.001) : 0;
        const double *above = &water->density[(int)place];
        LANE(density, lane) = (scalar)(above[0] + (place - (int)place) * (above[1] - above[0]));
    }
    return density;
}

static void glide_to_row(const halo_prediction_job *job, const halo_glider_model *model, int row,
                         halo_glider_motion *x) {
    const double *to = job->record->inputs + (size_t)row * HALO_GLIDER_INPUTS, *from = to - HALO_GLIDER_INPUTS;
    const double duration = job->record->time[row] - job->record->time[row - 1];
    const double pumped = to[HALO_INPUT_PUMP] - from[HALO_INPUT_PUMP];
    const double slid = to[HALO_INPUT_MOVING_MASS] - from[HALO_INPUT_MOVING_MASS];
    const int steps = steps_for(job, duration);
    for (int step = 0; step < steps; step++) {
        const real density = job->piece->water ? density_at(job->piece->water, x->depth) : model->water_density;
        halo_glider_input input[3];
        for (int moment = 0; moment < 3; moment++) {
            const double share = (step + 0.5 * moment) / steps;
            input[moment] = (halo_glider_input){.pump = splat(from[HALO_INPUT_PUMP] + share * pumped),
                                                .position = splat(from[HALO_INPUT_MOVING_MASS] + share * slid),
                                                .position_rate = splat(slid / duration),
                                                .density = density};
        }
        glider_advance(model, job->equations, input, splat(duration / steps), x);
    }
}

static void predict_glider(const halo_prediction_job *job) {
    for (int first = 0; first < job->set_count; first += LANES) {
        halo_glider_set set;
        load_sets(job, first, &set, sizeof set);
        halo_glider_motion x;
        for (int i = 0; i < HALO_GLIDER_STATE_COUNT; i++)
            x.at[i] = splat(job->piece->start[i]);
        x.pitch += set.pitch_delay * x.pitch_rate;
        x.depth += set.sensor_position * sine(x.pitch);
        for (int row = 0; row < job->piece->count; row++) {
            if (row > 0)
                glide_to_row(job, &set.model, job->piece->first + row, &x);
            store_output(job, first, row, HALO_OUTPUT_DEPTH, 0, x.depth - set.sensor_position * sine(x.pitch));
            store_output(job, first, row, HALO_OUTPUT_PITCH, 0, x.pitch - set.pitch_delay * x.pitch_rate);
        }
    }
}

/* Thrusters whose lag differs from lane to lane. */
typedef struct {
    real throttle[HALO_MAX_THRUSTERS];
    double step;
    real decay, mean_decay; /* of the distance from the command: at the end of a step, and over it */
} drive;

static void set_step(drive *d, real lag, double step) {
    if (fabs(step - d->step) < 1e-5 * step)
        return;
    d->step = step;
    for (int lane = 0; lane < LANES; lane++) {
        const double lags = step / fmax(LANE(lag, lane), 1e-9), gone = -expm1(-lags);
        LANE(d->decay, lane) = (scalar)(1 - gone);
        LANE(d->mean_decay, lane) = (scalar)(gone / lags);
    }
}

/* Follows the commands of a row for a step, and gives each throttle's mean over it. */
static void follow(const halo_record *record, int row, drive *d, real *mean) {
    for (int t = 0; t < record->input_count; t++) {
        const real command = splat(record->inputs[(size_t)row * record->input_count + t]);
        mean[t] = command + d->mean_decay * (d->throttle[t] - command);
        d->throttle[t] = command + d->decay * (d->throttle[t] - command);
    }
}

static void settle_throttles(const halo_prediction_job *job, real lag, drive *d) {
    const halo_record *record = job->record;
    const int first = job->piece->first;
    const double longest = job->sets[offsetof(halo_thruster_set, lag) / sizeof(real)];
    int row = first;
    while (row > 0 && record->time[first] - record->time[row] <= LAGS_TO_SETTLE * longest)
        row--;
    for (int t = 0; t < record->input_count; t++)
        d->throttle[t] = splat(record->inputs[(size_t)row * record->input_count + t]);
    for (real unused[HALO_MAX_THRUSTERS]; row < first; row++) {
        set_step(d, lag, record->time[row + 1] - record->time[row]);
        follow(record, row, d, unused);
    }
}

static halo_motion starting_motion(const halo_piece *piece, const real shift[HALO_STATE_SIZE]) {
    vec3 parts[HALO_STATE_SIZE / 3];
    for (int i = 0; i < HALO_STATE_SIZE; i += 3) {
        parts[i / 3] = (vec3){shift[i], shift[i + 1], shift[i + 2]};
        if (i != HALO_STATE_POSITION)
            parts[i / 3] = add3(parts[i / 3], splat3(piece->start + i));
    }
    return (halo_motion){parts[0], quaternion_of(parts[1]), {.linear = parts[2], .angular = parts[3]}};
}

/* Positions are flown from zero, and an angle is given within half a turn of its measurement. */
static void store_motion(const halo_prediction_job *job, int first, int row, const halo_motion *x) {
    const halo_record *record = job->record;
    const rotation attitude = rotation_of(x->attitude);
    const vec6 pose = {.linear = x->position, .angular = euler_of(&attitude)};
    for (int i = 0; i < record->output_count; i++) {
        const int part = record->output_states[i];
        const double measured = record->outputs[(size_t)(job->piece->first + row) * record->output_count + i];
        if (part >= HALO_STATE_VELOCITY)
            store_output(job, first, row, i, 0, x->nu.at[part - HALO_STATE_VELOCITY]);
        else if (part < HALO_STATE_EULER)
            store_output(job, first, row, i, job->piece->start[part], pose.at[part]);
        else
            store_output(job, first, row, i, measured, wrap_angle(pose.at[part] - splat(measured)));
    }
}

static void predict_thrusters(const halo_prediction_job *job) {
    const halo_record *record = job->record;
    halo_frame frame = *job->frame;
    frame.substeps = 1;
    for (int first = 0; first < job->set_count; first += LANES) {
        halo_thruster_set set;
        load_sets(job, first, &set, sizeof set);
        const halo_surroundings outside = {.current = set.current};
        halo_motion x = starting_motion(job->piece, set.shift);
        drive d = {0};
        real mean[HALO_MAX_THRUSTERS] = {0};
        settle_throttles(job, set.lag, &d);
        store_motion(job, first, 0, &x);
        for (int row = 1; row < job->piece->count; row++) {
            const int held = job->piece->first + row - 1;
            const double duration = record->time[held + 1] - record->time[held];
            const int steps = steps_for(job, duration);
            set_step(&d, set.lag, frame.substep = duration / steps);
            for (int step = 0; step < steps; step++) {
                follow(record, held, &d, mean);
                advance(&frame, &set.hull, &outside, mean, mean, &x);
            }
            store_motion(job, first, row, &x);
        }
    }
}

const halo_predictor HALO_ISA_TABLE(halo_predictor) = {predict_glider, predict_thrusters};
