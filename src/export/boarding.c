#include "export/boarding.h"

#include "base/status.h"
#include "control/supervisor.h"
#include "export/knots.h"
#include "sim/flight.h"
#include "sim/gliding.h"
#include "sim/timetable.h"

static halo_status plan_knots(const halo_flight *flight, halo_arena *memory, halo_mission *mission,
                              halo_message *message) {
    const halo_scenario *scenario = flight->scenario;
    halo_conditions conditions;
    halo_flight_draw(flight, 0, &conditions);
    const halo_timed_point *points;
    HALO_TRY(halo_timetable_make(scenario, conditions.parameters, memory, &points, message));
    const int count = halo_timed_steps(scenario) + 1;
    halo_knot *knots = HALO_TAKE(memory, halo_knot, count);
    if (!knots)
        return halo_out_of_memory(message);
    mission->knots = knots;
    mission->knot_count = halo_choose_knots(points, count, scenario->step, knots);
    return HALO_OK;
}

static void plan_route(const halo_flight *flight, halo_arena *memory, halo_mission *mission) {
    const halo_obstacle_settings *obstacles = &flight->scenario->obstacles;
    halo_trace kept = {0};
    flight->task->keep(flight, &kept, memory);
    *mission = (halo_mission){.route = kept.route,
                              .range = obstacles->range,
                              .sphere_count = obstacles->sphere_count,
                              .plane_count = obstacles->plane_count};
    memcpy(mission->spheres, obstacles->spheres, sizeof mission->spheres);
    memcpy(mission->planes, obstacles->planes, sizeof mission->planes);
}

static halo_status plan_mission(const halo_flight *flight, halo_arena *memory, halo_mission *mission,
                                halo_message *message) {
    const halo_scenario *scenario = flight->scenario;
    if (scenario->task == HALO_TASK_TIMED)
        return plan_knots(flight, memory, mission, message);
    if (scenario->task == HALO_TASK_TRACK)
        plan_route(flight, memory, mission);
    else if (scenario->task == HALO_TASK_LINE)
        mission->route = scenario->line_route;
    else
        mission->glide = halo_gliding_glide(scenario);
    return memory->failed ? halo_out_of_memory(message) : HALO_OK;
}

static halo_onboard onboard_of(const halo_scenario *scenario, const halo_controller_callbacks *controller) {
    halo_onboard onboard = {.controller = *controller,
                            .command_count = scenario->vehicle.thruster_count,
                            .mixer = halo_mixer_of(&scenario->vehicle),
                            .limit = scenario->task == HALO_TASK_GLIDER ? 1 : scenario->actuators.limit,
                            .supervised = controller->act == halo_supervisor_act};
    if (onboard.supervised)
        onboard.overruled_signal = controller->signal_count - HALO_SUPERVISOR_SIGNALS + HALO_FALLBACK_SHARE;
    return onboard;
}

halo_status halo_onboard_build(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                               halo_arena *memory, halo_onboard *onboard, halo_message *message) {
    *onboard = onboard_of(scenario, controller);
    halo_flight flight;
    halo_status status =
        halo_flight_begin(&flight, scenario, halo_stream_random(scenario, HALO_STREAM_EVALUATION), 0, 1, message);
    if (status == HALO_OK)
        status = plan_mission(&flight, memory, &onboard->mission, message);
    onboard->mission.step = scenario->step;
    halo_arena_free(&flight.memory);
    return status;
}
