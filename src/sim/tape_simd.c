/* Positions are from each exercise's origin. The reverse pass holds two things constant: the pace of the target, and
 * the loads of a scenario's disturbances. */
#include "sim/tape.h"

#include "control/cursor.h"
#include "model/dynamics_reverse.h"
#include "sim/body.h"
#include "sim/follower_reverse.h"
#include "sim/sensor_lanes.h"
#include "sim/tape_cost.h"

#include <string.h>

enum { LAST_PLACE = HALO_EXERCISE_SAMPLES - 2 - (HALO_WAY_POINTS - 1) * HALO_WAY_STRIDE };

typedef struct {
    halo_way way;
    halo_motion measured;
    vec3 attitude_noise, fix, estimate;
    halo_motion d_motion; /* of the cost at its end */
    real outputs[HALO_MAX_THRUSTERS], d_commands[HALO_MAX_THRUSTERS];
    real unmixed[HALO_MIXER_MAX_MOTORS];
} decision_record;

typedef struct {
    halo_surroundings outside;
    mask taken[HALO_SENSOR_COUNT];
    whole stuck; /* the thruster, or -1 */
    real arrived[HALO_MAX_THRUSTERS], health[HALO_MAX_THRUSTERS];
} step_record;

/* Derivatives with respect to the state, at the point that the reverse pass has reached. */
typedef struct {
    halo_motion_row motion, held;
    real throttle[HALO_MAX_THRUSTERS], arrived[HALO_MAX_THRUSTERS];
    halo_follower_memory memory;
} slopes;

struct halo_tape {
    const halo_tape_setup *setup;
    decision_record *decisions;
    step_record *steps;
    halo_substep *substeps;

    halo_body body;
    halo_sensor_lanes sensors;
    halo_follower_memory memory;
    real commands[HALO_MAX_THRUSTERS];
    real place; /* of the target, in samples */
    halo_way way;
    real along, cost, error;
    whole first_sample, last_step;
    slopes d;

    double origins[LANES][3];
    halo_route_sample samples[LANES * HALO_EXERCISE_SAMPLES];
};

static halo_tape *create(const halo_tape_setup *setup, halo_arena *memory) {
    halo_tape *tape = HALO_TAKE(memory, halo_tape, 1);
    if (!tape)
        return NULL;
    const size_t steps = (size_t)setup->window * setup->steps_per_decision;
    tape->setup = setup;
    tape->decisions = HALO_TAKE(memory, decision_record, setup->window);
    tape->steps = HALO_TAKE(memory, step_record, steps);
    tape->substeps = HALO_TAKE(memory, halo_substep, steps * setup->frame.substeps);
    for (int lane = 0; lane < LANES; lane++)
        LANE(tape->first_sample, lane) = lane * HALO_EXERCISE_SAMPLES;
    body_init(&tape->body, setup->scenario, memory);
    return tape;
}

static void start(halo_tape *tape, int lane, const halo_exercise *exercise, const void *hull) {
    halo_body *body = &tape->body;
    body_start(body, lane, tape->setup->scenario, &tape->setup->frame, &exercise->conditions, hull);
    body_place(body, lane, exercise->offset, exercise->heading, exercise->velocity);
    LANE(body->steps, lane) = exercise->first_step;
    sensors_start(&tape->sensors, lane, exercise->sensor_key, exercise->first_step, &body->motion);
    for (size_t i = 0; i < sizeof tape->memory / sizeof(real); i++)
        LANE(((real *)&tape->memory)[i], lane) = 0;
    set_lane3(&tape->memory.position, lane, exercise->offset);
    for (int t = 0; t < HALO_MAX_THRUSTERS; t++)
        LANE(tape->commands[t], lane) = 0;
    LANE(tape->place, lane) = 0;
    LANE(tape->along, lane) = (scalar)exercise->along;
    LANE(tape->last_step, lane) = exercise->first_step + exercise->steps;
    memcpy(tape->origins[lane], exercise->origin, sizeof exercise->origin);
    memcpy(tape->samples + (ptrdiff_t)lane * HALO_EXERCISE_SAMPLES, exercise->samples, sizeof exercise->samples);
}

static void load_way(halo_tape *tape) {
    const whole before = to_whole(tape->place);
    halo_cursor cursor = {.index = tape->first_sample + before, .share = tape->place - to_real(before)};
    for (int k = 0; k < HALO_WAY_POINTS; k++, cursor.index += HALO_WAY_STRIDE) {
        cursor_load(&cursor, (const halo_route_sample *)tape->samples);
        tape->way.position[k] = add_scaled3(cursor_anchor(&cursor), cursor.share, cursor.chord);
        tape->way.heading[k] = cursor_heading(&cursor);
    }
}

static void observe(halo_tape *tape, int decision, float *inputs) {
    const halo_follower_tuning *tuning = &tape->setup->tuning;
    if (decision == 0) {
        tape->cost = tape->error = splat(0);
        load_way(tape);
    }
    decision_record *record = &tape->decisions[decision];
    record->way = tape->way;
    record->fix = fix_gains(tuning, tape->sensors.fresh[HALO_SENSOR_POSITION], tape->sensors.fresh[HALO_SENSOR_DEPTH]);
    record->measured = sensors_read(&tape->sensors, tape->setup->scenario, &record->attitude_noise);
    real values[HALO_FOLLOWER_MAX_INPUTS];
    follower_observe(tuning, &record->way, &record->measured, record->fix, &tape->memory, values);
    record->estimate = tape->memory.position;
    store_rows(values, halo_follower_inputs(tuning), inputs, halo_follower_inputs(tuning));
}

static void observe_reverse(halo_tape *tape, int decision, const float *d_inputs) {
    const halo_follower_tuning *tuning = &tape->setup->tuning;
    const decision_record *record = &tape->decisions[decision];
    real d_values[HALO_FOLLOWER_MAX_INPUTS];
    load_rows(d_inputs, halo_follower_inputs(tuning), d_values, halo_follower_inputs(tuning));
    halo_motion d_measured = follower_observe_reverse(tuning, &record->way, &record->measured, record->fix,
                                                      record->estimate, d_values, &tape->d.memory);
    d_measured.attitude = turned_reverse(record->attitude_noise, d_measured.attitude);
    tape->d.held.motion = motion_after(&tape->d.held.motion, splat(1), &d_measured);
}

static void take_step(halo_tape *tape, int step) {
    const halo_tape_setup *setup = tape->setup;
    const halo_scenario *scenario = setup->scenario;
    halo_body *body = &tape->body;
    step_record *record = &tape->steps[step];
    for (int lane = 0; body->disturbance && lane < LANES; lane++)
        body_disturb(body, lane, tape->origins[lane]);
    body_actuate(body, scenario, tape->commands, tape->along + splat(HALO_ROUTE_SPACING) * tape->place);
    for (int t = 0; t < setup->tuning.thrusters; t++) {
        record->arrived[t] = body->arrived[t];
        record->health[t] = body->health[t];
    }
    record->stuck = pick_whole(body->faulted, body->fault_thruster, splat_whole(-1));
    record->outside = body_surroundings(body, scenario);
    record->outside.health = record->health;
    advance_recording(&setup->frame, &body->hull, &record->outside, record->arrived, body->throttle, &body->motion,
                      tape->substeps + (ptrdiff_t)step * setup->frame.substeps);
    body_tick(body, scenario);
    sensors_sample(&tape->sensors, scenario, body->steps, &body->motion, record->taken);
}

/* Of body_actuate. A follower's commands are within the limit already, and those of earlier windows are constants. */
static void actuate_reverse(halo_tape *tape, int step) {
    const halo_fault_settings *fault = &tape->setup->scenario->fault;
    const int given = step - tape->body.late_count;
    for (int t = 0; given >= 0 && t < tape->setup->tuning.thrusters; t++) {
        real *d_arrived = &tape->d.arrived[t];
        const mask stuck = fault->kind == HALO_FAULT_STUCK ? tape->steps[step].stuck == t : splat_whole(0);
        tape->decisions[given / tape->setup->steps_per_decision].d_commands[t] += pick(stuck, splat(0), *d_arrived);
        *d_arrived = isnan(fault->command) ? pick(stuck, *d_arrived, splat(0)) : splat(0);
    }
}

static void take_step_reverse(halo_tape *tape, int step) {
    const halo_frame *frame = &tape->setup->frame;
    const step_record *record = &tape->steps[step];
    slopes *d = &tape->d;
    sensors_sample_reverse(record->taken, &d->held, &d->motion);
    advance_reverse(frame, &tape->body.hull, &record->outside, record->arrived,
                    tape->substeps + (ptrdiff_t)step * frame->substeps, &d->motion.motion, d->throttle, d->arrived);
    actuate_reverse(tape, step);
}

static void act(halo_tape *tape, int decision, const float *outputs) {
    const halo_tape_setup *setup = tape->setup;
    const halo_follower_tuning *tuning = &setup->tuning;
    const halo_adjoint_cost *weights = &setup->weights;
    decision_record *record = &tape->decisions[decision];
    real commands[HALO_MAX_THRUSTERS], error;
    load_rows(outputs, tuning->thrusters, record->outputs, tuning->thrusters);
    follower_command(tuning, record->outputs, &tape->memory, commands);
    const halo_mixer *mixer = halo_mixer_of(&setup->scenario->vehicle);
    if (mixer) {
        memcpy(record->unmixed, commands, mixer->motors * sizeof(real));
        mix(mixer, record->unmixed, commands);
    }
    tape->cost += command_cost(weights, tuning->thrusters, tape->commands, commands,
                               decision > 0 ? record[-1].d_commands : NULL, record->d_commands);
    memcpy(tape->commands, commands, tuning->thrusters * sizeof(real));
    for (int i = 0; i < setup->steps_per_decision; i++)
        take_step(tape, decision * setup->steps_per_decision + i);

    const real planned = splat(tuning->period * tuning->speed / HALO_ROUTE_SPACING);
    const real place = tape->place + planned * target_pace(&record->way, record->estimate);
    tape->place = pick(place < LAST_PLACE, place, splat(LAST_PLACE)); /* also where it is NaN */
    load_way(tape);
    tape->cost += motion_cost(weights, tuning, &tape->way, &tape->body.motion, &record->d_motion, &error);
    tape->error += error;
}

static void act_reverse(halo_tape *tape, int decision, float *d_outputs) {
    const halo_tape_setup *setup = tape->setup;
    decision_record *record = &tape->decisions[decision];
    if (decision == setup->window - 1)
        memset(&tape->d, 0, sizeof tape->d);
    tape->d.motion.motion = motion_after(&tape->d.motion.motion, splat(1), &record->d_motion);
    for (int i = setup->steps_per_decision - 1; i >= 0; i--)
        take_step_reverse(tape, decision * setup->steps_per_decision + i);
    const halo_mixer *mixer = halo_mixer_of(&setup->scenario->vehicle);
    if (mixer)
        mix_reverse(mixer, record->unmixed, record->d_commands);
    real d_values[HALO_MAX_THRUSTERS];
    follower_command_reverse(&setup->tuning, record->outputs, record->d_commands, &tape->d.memory, d_values);
    store_rows(d_values, setup->tuning.thrusters, d_outputs, setup->tuning.thrusters);
}

static halo_tape_result result(const halo_tape *tape, int lane) {
    const double furthest = 1.5, least_cosine = 0.3; /* m, and of the heading's error and the tilt */
    const rotation r = rotation_of(tape->body.motion.attitude);
    const real facing = to_body(&r, target_of(&tape->setup->tuning, &tape->way).facing).x;
    const mask near = norm3(sub3(tape->way.position[0], tape->body.motion.position)) < splat(furthest);
    const mask flying = near & (lesser(facing, r.down.z) > splat(least_cosine));
    const mask over = negate(flying) | (tape->body.steps >= tape->last_step) | (tape->place >= LAST_PLACE);
    return (halo_tape_result){LANE(tape->cost, lane), LANE(tape->error, lane), LANE(over, lane), !LANE(flying, lane)};
}

const halo_tape_kernel HALO_ISA_TABLE(halo_tape_kernel) = {LANES, create,      start,           observe,
                                                           act,   act_reverse, observe_reverse, result};
