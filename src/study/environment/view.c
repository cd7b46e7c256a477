#include "study/environment/view.h"

#include "control/observation.h"
#include "sim/task.h"

#include <string.h>

enum { PITCH = 4, YAW = 5 };  /* among the six axes */
enum { SETPOINT_WIDTH = 24 }; /* of observe_setpoint's row, after the commands */

static const double DECISION_TIME = 0.02; /* s, in the tasks that have no train.steps_per_decision */

halo_environment_shape halo_environment_shape_of(const halo_scenario *scenario) {
    const int thrusters = scenario->vehicle.thruster_count;
    if (scenario->task == HALO_TASK_TRACK)
        return (halo_environment_shape){halo_observation_width(thrusters), thrusters,
                                        scenario->train.steps_per_decision, scenario->step};
    const double steps = clamp(rint(DECISION_TIME / scenario->step), 1, HALO_MAX_STEPS_PER_DECISION);
    return (halo_environment_shape){thrusters + SETPOINT_WIDTH, thrusters, (int)steps, scenario->step};
}

static halo_setpoint setpoint_ahead(const halo_measurement *measurement, double seconds) {
    halo_setpoint ahead = measurement->setpoint;
    if (measurement->route) {
        const halo_reference at = halo_route_at(measurement->route, measurement->route_time + seconds);
        return (halo_setpoint){.pose = {at.position[0], at.position[1], at.position[2], [YAW] = at.heading},
                               .rate = {at.velocity[0], at.velocity[1], at.velocity[2], [YAW] = at.turn_rate}};
    }
    for (int i = 0; i < 6; i++) {
        ahead.pose[i] += seconds * (ahead.rate[i] + seconds / 2 * ahead.acceleration[i]);
        ahead.rate[i] += seconds * ahead.acceleration[i];
    }
    return ahead;
}

void halo_environment_look_ahead(int count, const halo_measurement *measurements, int time_count, const double *seconds,
                                 halo_reference *references) {
    for (int i = 0; i < count; i++)
        for (int k = 0; k < time_count; k++, references++) {
            const halo_setpoint at = setpoint_ahead(&measurements[i], seconds[k]);
            *references = (halo_reference){.heading = wrap_angle(at.pose[YAW]), .turn_rate = at.rate[YAW]};
            memcpy(references->position, at.pose, sizeof references->position);
            memcpy(references->velocity, at.rate, sizeof references->velocity);
        }
}

halo_truth halo_truth_of(const double *row, const halo_measurement *measurement, double clearance) {
    const halo_setpoint wanted = setpoint_ahead(measurement, 0);
    halo_truth truth = {.time = measurement->time, .clearance = clearance};
    memcpy(truth.position, row + HALO_TRACE_POSITION, sizeof truth.position);
    memcpy(truth.euler, row + HALO_TRACE_EULER, sizeof truth.euler);
    memcpy(truth.velocity, row + HALO_TRACE_VELOCITY, sizeof truth.velocity);
    memcpy(truth.reference_position, wanted.pose, sizeof truth.reference_position);
    memcpy(truth.reference_euler, wanted.pose + 3, sizeof truth.reference_euler);
    memcpy(truth.reference_velocity, wanted.rate, sizeof truth.reference_velocity);
    return truth;
}

static quaternion attitude_of(const halo_measurement *measurement) {
    return (quaternion){measurement->attitude[0], splat3(measurement->attitude + 1)};
}

/* The row that halo_batch_observe gives where the sensors are exact. */
static void observe_route(const halo_scenario *scenario, const halo_measurement *measurement, const double *commands,
                          double *out) {
    const halo_observer observer = {scenario->vehicle.thruster_count, scenario->cruise, scenario->vehicle.radius,
                                    scenario->obstacles.range};
    const halo_route *route = measurement->route;
    const int32_t last = route->goal + HALO_ROUTE_TAIL - HALO_WINDOW_POINTS * HALO_WINDOW_STRIDE - 2;
    const double place = fmin(fmax(measurement->route_time / route->period, 0), last);
    halo_cursor cursor = {.index = (int32_t)place, .share = place - floor(place)};
    cursor_load(&cursor, route->samples);

    const vec3 position = splat3(measurement->position);
    halo_sighting obstacle = nothing_sighted();
    for (int i = 0; i < measurement->sphere_count; i++) {
        const halo_sphere *sphere = &measurement->spheres[i];
        sight_sphere(&obstacle, &observer, sub3(splat3(sphere->center), position), sphere->radius);
    }
    const vec6 nu = {.linear = splat3(measurement->velocity), .angular = splat3(measurement->velocity + 3)};
    observe(&observer, route->samples, &cursor, sub3(sub3(position, splat3(route->origin)), cursor_anchor(&cursor)),
            attitude_of(measurement), nu, commands, &obstacle, out);
}

/* In body axes. */
static void observe_setpoint(const halo_scenario *scenario, const halo_measurement *measurement, const double *commands,
                             double *out) {
    const halo_setpoint wanted = setpoint_ahead(measurement, 0);
    const rotation r = rotation_of(attitude_of(measurement));
    const vec3 euler = euler_of(&r);
    vec3 offset = sub3(splat3(wanted.pose), splat3(measurement->position));
    if (scenario->task == HALO_TASK_GLIDER)
        offset.x = offset.y = 0;

    for (int t = 0; t < scenario->vehicle.thruster_count; t++)
        *out++ = commands[t];
    out = put3(out, splat3(measurement->velocity));
    out = put3(out, splat3(measurement->velocity + 3));
    out = put3(out, r.down);
    out = put3(out, scale3(8 / (1 + 2 * norm3(offset)), to_body(&r, offset)));
    *out++ = 3 * (wanted.pose[PITCH] - euler.y);
    *out++ = 3 * sin(wanted.pose[YAW] - euler.z);
    *out++ = 3 * (cos(wanted.pose[YAW] - euler.z) - 1);
    out = put3(out, to_body(&r, splat3(wanted.rate)));
    *out++ = wanted.rate[PITCH];
    *out++ = wanted.rate[YAW];
    out = put3(out, to_body(&r, splat3(wanted.acceleration)));
    *out = measurement->adapt;
}

void halo_environment_observe(const halo_scenario *scenario, int count, const halo_measurement *measurements,
                              const double *commands, float *observations) {
    const halo_environment_shape shape = halo_environment_shape_of(scenario);
    for (size_t i = 0; i < (size_t)count; i++) {
        double values[HALO_MAX_OBSERVATION] = {0};
        if (scenario->task == HALO_TASK_TRACK)
            observe_route(scenario, &measurements[i], commands + i * shape.commands, values);
        else
            observe_setpoint(scenario, &measurements[i], commands + i * shape.commands, values);
        store_rows(values, shape.observations, observations + i * shape.observations, 0);
    }
}
