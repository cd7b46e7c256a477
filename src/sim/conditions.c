#include "sim/conditions.h"

#include "model/envelope.h"
#include "sim/disturbance.h"
#include "sim/sensors.h"
#include "sim/task.h"

#include <string.h>

static halo_status check_fault(halo_scenario *scenario, halo_message *message) {
    for (int i = 0; i < scenario->fault.thruster_count; i++) {
        const double thruster = scenario->fault.thruster[i];
        if (thruster != floor(thruster) || thruster > scenario->vehicle.thruster_count)
            return halo_scenario_refuse(scenario, "fault.thruster", message,
                                        "names thruster %g, which does not exist: %s has thrusters 1 to %d", thruster,
                                        scenario->vehicle.name, scenario->vehicle.thruster_count);
    }
    return HALO_OK;
}

static void note_lost_depth(halo_scenario *scenario, double mass_scale) {
    halo_envelope envelope;
    halo_envelope_init(&envelope, &scenario->vehicle, scenario->water_density, mass_scale);
    if (!envelope.holds_depth)
        halo_note(&scenario->notes, "%s cannot hold its depth at %g times its mass: check its mass and volume.",
                  scenario->vehicle.name, mass_scale);
}

void halo_note_late_fault(halo_scenario *scenario, double duration, double length) {
    const halo_fault_settings *fault = &scenario->fault;
    if (fault->time[1] > duration)
        halo_note(&scenario->notes, "fault.time reaches %g s and an episode takes %.0f s, so it may end with no fault.",
                  fault->time[1], duration);
    if (fault->distance[1] > length)
        halo_note(&scenario->notes,
                  "fault.distance reaches %g m and the route is %.1f m long, so an episode may end with no fault.",
                  fault->distance[1], length);
}

halo_status halo_conditions_prepare(halo_scenario *scenario, halo_message *message) {
    HALO_TRY(check_fault(scenario, message));
    note_lost_depth(scenario, scenario->mass_scale[0]);
    note_lost_depth(scenario, scenario->mass_scale[1]);
    const double delay = halo_delay_steps(scenario) * scenario->step;
    if (fabs(delay - scenario->actuators.delay) > 1e-9)
        halo_note(&scenario->notes, "actuators.delay is rounded to whole steps: %g s.", delay);
    return halo_disturbance_prepare(scenario, message);
}

static bool varies(const double range[2]) { return range[0] != range[1]; }

bool halo_conditions_are_random(const halo_scenario *s) {
    const halo_current_settings *current = &s->current;
    const bool flows = current->speed[1] > 0 || current->swing > 0;
    for (int i = 0; i < s->parameter_count; i++)
        if (varies(s->parameters[i].value))
            return true;
    return varies(s->mass_scale) || varies(s->volume_scale) || varies(s->added_mass_scale) || varies(s->drag_scale) ||
           (flows && (varies(current->speed) || varies(current->bearing_deg) || varies(current->dip_deg))) ||
           halo_has_gusts(current) || varies(s->actuators.gain) || s->actuators.lag[0] < s->actuators.lag[1] ||
           varies(s->fault.efficiency) || varies(s->fault.time) || varies(s->fault.distance) ||
           halo_sensors_are_random(&s->sensors);
}

int halo_conditions_episodes(const halo_scenario *scenario) {
    const int turn = scenario->fault.thruster_count > 0 ? scenario->fault.thruster_count : 1;
    return halo_conditions_are_random(scenario) ? (HALO_RANDOM_EPISODES + turn - 1) / turn * turn : turn;
}

static double draw(halo_random *random, const double range[2]) {
    return halo_random_uniform(random, range[0], range[1]);
}

static void draw_current(const halo_current_settings *current, halo_random random, halo_conditions *conditions) {
    conditions->current_speed = draw(&random, current->speed);
    const double bearing = draw(&random, current->bearing_deg) * HALO_PI / 180;
    const double dip = draw(&random, current->dip_deg) * HALO_PI / 180;
    get_lane3((vec3){cos(dip) * cos(bearing), cos(dip) * sin(bearing), sin(dip)}, 0, conditions->current_direction);
    for (int i = 0; i < 3 && halo_has_gusts(current); i++)
        conditions->gust[i] = halo_random_normal(&random);
    conditions->gust_key = (int32_t)(halo_random_bits(&random) >> 33);
}

static void draw_fault(const halo_fault_settings *fault, halo_random random, int number, halo_conditions *conditions) {
    conditions->efficiency = fault->kind == HALO_FAULT_STUCK ? 1 : draw(&random, fault->efficiency);
    conditions->fault_time = draw(&random, fault->time);
    conditions->fault_distance = draw(&random, fault->distance);
    conditions->fault_thruster = -1;
    if (fault->thruster_count > 0) {
        const int turn =
            number < 0 ? halo_random_below(&random, fault->thruster_count) : number % fault->thruster_count;
        conditions->fault_thruster = (int)fault->thruster[turn] - 1;
    }
}

void halo_conditions_draw(const halo_scenario *scenario, halo_random random, int number, bool evaluating,
                          halo_conditions *conditions) {
    halo_random mass = halo_random_fork(random, HALO_DRAW_MASS), hull = halo_random_fork(random, HALO_DRAW_HULL),
                parameters = halo_random_fork(random, HALO_DRAW_PARAMETERS);
    *conditions = (halo_conditions){.mass_scale = draw(&mass, scenario->mass_scale),
                                    .volume_scale = draw(&hull, scenario->volume_scale)};
    for (int i = 0; i < 6; i++) {
        conditions->added_mass_scale[i] = draw(&hull, scenario->added_mass_scale);
        conditions->drag_scale[i] = draw(&hull, scenario->drag_scale);
    }
    conditions->lag = draw(&hull, scenario->actuators.lag);
    for (int t = 0; t < scenario->vehicle.thruster_count; t++)
        conditions->gain[t] = draw(&hull, scenario->actuators.gain);
    draw_current(&scenario->current, halo_random_fork(random, HALO_DRAW_CURRENT), conditions);
    draw_fault(&scenario->fault, halo_random_fork(random, HALO_DRAW_FAULT), number, conditions);
    for (int i = 0; i < scenario->parameter_count; i++) {
        const halo_parameter *parameter = &scenario->parameters[i];
        const double spread = evaluating ? 0 : parameter->training_spread;
        conditions->parameters[i] =
            halo_random_uniform(&parameters, parameter->value[0] - spread, parameter->value[1] + spread);
    }
}

/* Rows and columns are scaled alike, which keeps a matrix definite. */
static void scale_hull(const halo_conditions *conditions, halo_vehicle *vehicle) {
    vehicle->volume *= conditions->volume_scale;
    for (int i = 0; i < 6; i++) {
        vehicle->quadratic_drag[i] *= conditions->drag_scale[i];
        for (int j = 0; j < 6; j++) {
            vehicle->added_mass[i][j] *= sqrt(conditions->added_mass_scale[i] * conditions->added_mass_scale[j]);
            vehicle->linear_drag[i][j] *= sqrt(conditions->drag_scale[i] * conditions->drag_scale[j]);
        }
    }
}

void halo_conditions_frame(const halo_scenario *scenario, halo_frame *frame) {
    halo_conditions stiffest = {.volume_scale = 1};
    for (int i = 0; i < 6; i++) {
        stiffest.added_mass_scale[i] = scenario->added_mass_scale[0];
        stiffest.drag_scale[i] = scenario->drag_scale[1];
    }
    halo_vehicle vehicle = scenario->vehicle;
    scale_hull(&stiffest, &vehicle);
    for (int t = 0; t < vehicle.thruster_count && !isnan(scenario->actuators.lag[1]); t++)
        vehicle.thrusters[t].lag = scenario->actuators.lag[1];
    halo_frame_init(frame, &vehicle, scenario->step);
    frame->vehicle = &scenario->vehicle;
}

void halo_conditions_hull(const halo_scenario *scenario, const halo_conditions *conditions, halo_hull *hull) {
    halo_vehicle vehicle;
    const size_t first = offsetof(halo_vehicle, mass),
                 end = offsetof(halo_vehicle, thrusters); /* all that a hull reads */
    memcpy((char *)&vehicle + first, (const char *)&scenario->vehicle + first, end - first);
    scale_hull(conditions, &vehicle);
    halo_hull_init(hull, &vehicle, scenario->water_density, conditions->mass_scale);
}

bool halo_fault_is_detected(const halo_fault_settings *fault, bool before, bool faulted, double aside) {
    if (fault->detection == HALO_DETECT_THRESHOLD)
        return before || fabs(aside) > fault->threshold;
    return fault->detection == HALO_DETECT_INSTANT && faulted;
}
