#include "control/follower.h"

#include "control/detour.h"
#include "control/follower_step.h"
#include "control/plant.h"

enum { DETOUR_SAMPLES = 64, ADRIFT_SAMPLES = 24 };

typedef struct {
    bool started;
    double time;                                                  /* the target's, on the route */
    int silence[HALO_SENSOR_COUNT], least_gap[HALO_SENSOR_COUNT]; /* decisions since a sample, and between two */
    halo_follower_memory memory;
} follower_state;

/* The target keeps its own time, unless that has drifted far from the nearest point's. On a detour the two may differ.
 */
static halo_way guide(const halo_follower *follower, const halo_measurement *measurement, follower_state *state) {
    const double speed = follower->tuning.speed, period = HALO_ROUTE_SPACING / speed;
    halo_measurement open_water;
    if (follower->berth == 0)
        open_water = (halo_measurement){.route = measurement->route};
    halo_detour detour;
    halo_detour_plan(&detour, follower->berth > 0 ? measurement : &open_water, follower->berth, true,
                     DETOUR_SAMPLES * period);
    const double drift = fabs(state->time - measurement->route_time);
    if (!state->started || (detour.bend_count == 0 && !(drift < ADRIFT_SAMPLES * measurement->route->period)))
        state->time = measurement->route_time;
    halo_way way;
    for (int k = 0; k < HALO_WAY_POINTS; k++) {
        const double time = state->time + k * HALO_WAY_STRIDE * period;
        const halo_reference at = halo_detour_facing(&detour, time, time, speed);
        way.position[k] = splat3(at.position);
        way.heading[k] = at.heading;
    }
    return way;
}

/* Whether a sensor has missed a sample. Call it at each decision. */
static bool is_late(halo_sensor sensor, const halo_measurement *measurement, follower_state *state) {
    int *silence = &state->silence[sensor], *gap = &state->least_gap[sensor];
    *silence += state->started;
    if (!measurement->fresh[sensor])
        return *gap > 0 && *silence > *gap + 1;
    if (*gap == 0 || *silence < *gap)
        *gap = *silence;
    *silence = 0;
    return false;
}

static void observe(const halo_follower *follower, const halo_measurement *measurement, follower_state *state,
                    float *row) {
    const halo_follower_tuning *tuning = &follower->tuning;
    const halo_way way = guide(follower, measurement, state);
    halo_motion measured = halo_measured_motion(measurement);
    const bool *fresh = measurement->fresh;
    vec3 fix =
        state->started ? fix_gains(tuning, fresh[HALO_SENSOR_POSITION], fresh[HALO_SENSOR_DEPTH]) : (vec3){1, 1, 1};
    const bool no_position = is_late(HALO_SENSOR_POSITION, measurement, state);
    if (is_late(HALO_SENSOR_VELOCITY, measurement, state) && no_position) {
        /* As when a DVL loses its lock. Errors that no longer answer to the thrusters would be chased ever harder, so
         * the vehicle is taken to be on its target. */
        const rotation r = rotation_of(measured.attitude);
        measured.nu.linear = to_body(&r, target_of(tuning, &way).velocity);
        measured.position = (vec3){way.position[0].x, way.position[0].y, measured.position.z};
        fix.x = fix.y = 1;
    }
    double inputs[HALO_FOLLOWER_MAX_INPUTS] = {0};
    follower_observe(tuning, &way, &measured, fix, &state->memory, inputs);
    store_rows(inputs, halo_follower_inputs(tuning), row, 0);
    state->time += tuning->period * target_pace(&way, state->memory.position);
    state->started = true;
}

void halo_follower_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                       double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    const halo_follower *follower = context;
    float(*rows)[HALO_FOLLOWER_MAX_INPUTS] = scratch, outputs[HALO_MAX_BATCH][HALO_MAX_THRUSTERS];
    for (int i = 0; i < count; i++)
        observe(follower, &measurements[i], states[i], rows[i]);
    halo_mlp_forward(&follower->network, follower->parameters, count, (const float *)rows, HALO_FOLLOWER_MAX_INPUTS,
                     (float *)outputs, HALO_MAX_THRUSTERS, rows[count]);
    for (int i = 0; i < count; i++) {
        follower_state *state = states[i];
        double values[HALO_MAX_THRUSTERS];
        load_rows(outputs[i], 0, values, follower->tuning.thrusters);
        follower_command(&follower->tuning, values, &state->memory, commands[i]);
    }
}

size_t halo_follower_scratch_floats(const halo_follower *follower, int rows) {
    return (size_t)rows * HALO_FOLLOWER_MAX_INPUTS + halo_mlp_scratch_floats(&follower->network, rows);
}

halo_controller_callbacks halo_follower_callbacks(const halo_follower *follower, const char *name,
                                                  int steps_per_decision) {
    return (halo_controller_callbacks){
        .name = name,
        .context = follower,
        .steps_per_decision = steps_per_decision,
        .state_size = sizeof(follower_state),
        .scratch_size = sizeof(float) * halo_follower_scratch_floats(follower, HALO_MAX_BATCH),
        .act = halo_follower_act,
    };
}
