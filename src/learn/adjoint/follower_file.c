#include "learn/adjoint/follower_file.h"

#include "math/real.h"

/* The steady Kalman gain for a position that is dead-reckoned between samples. Velocity is taken to be a little worse
 * than its noise, since it is held while the vehicle accelerates. */
static double fix_gain(const halo_scenario *scenario, const halo_sensor_settings *sensor, double period) {
    const halo_sensor_settings *velocity = &scenario->sensors.velocity;
    const double between_fixes = sensor->rate > 0 ? fmax(period, 1 / sensor->rate) : period;
    const double between_velocities = velocity->rate > 0 ? fmax(period, 1 / velocity->rate) : period;
    const double drift =
        (square(velocity->noise) + square(0.1 * between_velocities)) * between_velocities * between_fixes;
    const double doubt = (drift + sqrt(square(drift) + 4 * drift * square(sensor->noise))) / 2;
    return doubt / (doubt + square(sensor->noise));
}

halo_status halo_follower_create(halo_follower *follower, const halo_scenario *scenario, halo_arena *memory,
                                 halo_message *message) {
    const halo_adjoint_settings *settings = &scenario->adjoint;
    const double steps = settings->steps_per_decision ? settings->steps_per_decision : 0.04 / scenario->step + 1e-6;
    const double period = fmax(1, floor(steps)) * scenario->step,
                 clearance = halo_detour_clearance(scenario, settings->detour);
    halo_follower_tuning tuning = {
        .thrusters = scenario->vehicle.thruster_count,
        .period = period,
        .speed = scenario->cruise,
        .fix_gain = {fix_gain(scenario, &scenario->sensors.position, period),
                     fix_gain(scenario, &scenario->sensors.depth, period)},
        .range = 0.5 * halo_range_needed(scenario),
        .limit = scenario->actuators.limit,
    };
    for (int t = 0; t < tuning.thrusters; t++)
        tuning.dead_band[t] = fmin(scenario->vehicle.thrusters[t].dead_band, tuning.limit);
    *follower = (halo_follower){
        .tuning = tuning,
        .berth = clearance > 0 ? scenario->vehicle.radius + clearance : 0,
        .network = {3,
                    {halo_follower_inputs(&tuning), settings->units, settings->units, tuning.thrusters},
                    .activation = HALO_TANH},
    };
    follower->parameters = HALO_TAKE(memory, float, halo_mlp_parameter_count(&follower->network));
    return follower->parameters ? HALO_OK : halo_out_of_memory(message);
}

int halo_follower_steps(const halo_follower *follower, double step) {
    return (int)clamp(rint(follower->tuning.period / step), 1, 1e9);
}

void halo_follower_list(halo_follower *follower, halo_contents *contents) {
    halo_follower_tuning *tuning = &follower->tuning;
    const halo_stored_tensor constants[] = {
        {"period", HALO_F64, 1, {1}, &tuning->period},
        {"speed", HALO_F64, 1, {1}, &tuning->speed},
        {"fix_gain", HALO_F64, 1, {2}, tuning->fix_gain},
        {"range", HALO_F64, 1, {1}, &tuning->range},
        {"limit", HALO_F64, 1, {1}, &tuning->limit},
        {"dead_band", HALO_F64, 1, {tuning->thrusters}, tuning->dead_band},
        {"berth", HALO_F64, 1, {1}, &follower->berth},
    };
    halo_contents_add(contents, constants, HALO_COUNT(constants));
    halo_tensors tensors;
    halo_mlp_tensors(&follower->network, "network", &tensors);
    halo_contents_add_network(contents, &tensors, follower->parameters);
}

halo_status halo_follower_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                               halo_controller_callbacks *callbacks, halo_message *message) {
    HALO_TRY(halo_controller_file_check_thrusters(file, scenario, message));
    halo_follower *follower = HALO_TAKE(memory, halo_follower, 1);
    if (!follower)
        return halo_out_of_memory(message);
    HALO_TRY(halo_follower_create(follower, file->trained_for, memory, message));
    halo_contents contents = {0};
    halo_follower_list(follower, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    halo_follower_tuning *tuning = &follower->tuning;
    if (!(tuning->period > 0 && tuning->speed >= 1e-6))
        return halo_refuse(message, "%s: period is %g s and speed %g m/s; both must be above zero", file->path.text,
                           tuning->period, tuning->speed);
    const int steps = halo_follower_steps(follower, scenario->step);
    tuning->period = steps * scenario->step;
    *callbacks = halo_follower_callbacks(follower, HALO_KIND_ADJOINT, steps);
    return HALO_OK;
}
