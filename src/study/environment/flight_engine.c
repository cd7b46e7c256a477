/* Environments of the tasks `line`, `timed` and `glider`: a flight each. */
#include "base/status.h"
#include "sim/line.h"
#include "sim/timed.h"
#include "study/environment/engine.h"
#include "study/environment/view.h"

enum { LONGEST_TRACE = HALO_TRACE_TOTAL_DISTURBANCE + HALO_TIMED_AXES }; /* of these tasks: that of `timed` */

static const double PITCH_WEIGHT = 10; /* m of a glider's depth error that cost as much as 1 rad of pitch */

typedef struct {
    halo_flight flight;
    halo_measurement measurement;
} environment;

static void release(void *object) {
    const halo_environment_batch *batch = object;
    environment *all = batch->own;
    for (int i = 0; i < batch->count; i++)
        halo_arena_free(&all[i].flight.memory);
}

static halo_status create(halo_environment_batch *batch, halo_message *message) {
    batch->cost_unit = 1;
    batch->own = HALO_TAKE(&batch->memory, environment, batch->count);
    batch->streams = HALO_TAKE(&batch->memory, halo_random, batch->count);
    return !batch->memory.failed && halo_arena_adopt(&batch->memory, batch, release) ? HALO_OK
                                                                                     : halo_out_of_memory(message);
}

static halo_status start(halo_environment_batch *batch, int index, halo_message *message) {
    environment *e = (environment *)batch->own + index;
    halo_random *stream = &batch->streams[index];
    const int number = halo_random_below(stream, 1 << 20); /* it chooses the thruster that fails */
    halo_arena_free(&e->flight.memory);
    HALO_TRY(
        halo_flight_begin(&e->flight, batch->scenario, (halo_random){halo_random_bits(stream)}, number, 1, message));
    halo_flight_measure(&e->flight, 0, &e->measurement);
    return HALO_OK;
}

static halo_truth truth_of(const environment *e) {
    double row[LONGEST_TRACE];
    e->flight.task->trace(&e->flight, row);
    return halo_truth_of(row, &e->measurement, INFINITY);
}

static double cost_of(const environment *e) {
    const halo_scenario *scenario = e->flight.scenario;
    if (scenario->task == HALO_TASK_TIMED)
        return halo_timed_last_step(&e->flight)->cost;
    const halo_truth truth = truth_of(e);
    const double depth_error = fabs(truth.position[2] - truth.reference_position[2]);
    if (scenario->task == HALO_TASK_GLIDER)
        return depth_error + PITCH_WEIGHT * fabs(truth.euler[1] - truth.reference_euler[1]);
    /* lqr-sac leaves depth and speed to its LQR, but this learner must hold them too. */
    return halo_line_cost(&halo_line_rig(&e->flight)->body.motion) + depth_error +
           fabs(truth.velocity[0] / scenario->cruise - 1);
}

static void step(halo_environment_batch *batch, int first, int count, const float *commands, halo_outcome *outcomes) {
    for (int i = 0; i < count; i++) {
        environment *e = (environment *)batch->own + first + i;
        double held[HALO_MAX_THRUSTERS];
        for (int t = 0; t < batch->shape.commands; t++)
            held[t] = *commands++;
        halo_flight_command(&e->flight, 0, held);
        for (int k = 0; k < batch->shape.steps_per_decision && e->flight.flying_count > 0; k++)
            halo_flight_step(&e->flight);
        halo_flight_measure(&e->flight, 0, &e->measurement);
        outcomes[i] = (halo_outcome){.reward = (float)-cost_of(e), .ending = e->flight.endings[0]};
    }
}

static void observe_group(const halo_environment_batch *batch, int first, int count, float *observations) {
    const environment *e = (const environment *)batch->own + first;
    for (int i = 0; i < count; i++, observations += batch->shape.observations)
        halo_environment_observe(batch->scenario, 1, &e[i].measurement, e[i].flight.commands[0], observations);
}

static void read_group(const halo_environment_batch *batch, int first, int count, halo_truth *truths,
                       halo_measurement *measurements) {
    const environment *e = (const environment *)batch->own + first;
    for (int i = 0; i < count; i++) {
        if (measurements)
            measurements[i] = e[i].measurement;
        if (truths)
            truths[i] = truth_of(&e[i]);
    }
}

const halo_environment_engine halo_flight_engine = {create, start, step, observe_group, read_group};
