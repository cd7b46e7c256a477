#include "sim/controllers/supervision.h"

#include "base/status.h"
#include "control/supervisor.h"
#include "sim/controllers/classical.h"

#include <math.h>

static const char *needs_supervisor(const void *scenario) {
    return ((const halo_scenario *)scenario)->supervisor.enabled ? NULL : "supervisor.enabled is false";
}

static const char *needs_route(const void *scenario) {
    return ((const halo_scenario *)scenario)->task == HALO_TASK_TRACK ? needs_supervisor(scenario)
                                                                      : "the task is not track";
}

#define SUPERVISOR(member) HALO_KEY(halo_supervisor_settings, member)

const halo_key halo_supervisor_keys[] = {
    {SUPERVISOR(enabled), .fallback = "true", .help = "Without it a learnt controller flies whatever happens"},
    {SUPERVISOR(neutral), .fallback = "false", .inert = needs_supervisor,
     .help = "Stop the thrusters, instead of handing over to pid"},
    {SUPERVISOR(error), .unit = "m", HALO_ABOVE(0, 1000), .fallback = "1", .inert = needs_route,
     .help = "Measured distance from the route, beyond any detour, at which it takes over"},
    {SUPERVISOR(yaw_error_deg), .unit = "degrees", HALO_ABOVE(0, 180), .fallback = "70", .inert = needs_route,
     .help = "Measured error in heading at which it takes over"},
    {SUPERVISOR(stale), .unit = "s", HALO_WITHIN(0, 1e5), .fallback = "5", .inert = needs_supervisor,
     .help = "By which a sensor's sample may be late before the thrusters are stopped"},
    {SUPERVISOR(blend), .unit = "s", HALO_WITHIN(0, 60), .fallback = "0.3", .inert = needs_supervisor,
     .help = "Over which the commands ramp at each handover"},
    {SUPERVISOR(recovery), .unit = "s", HALO_WITHIN(0, 1e6), .fallback = "2", .inert = needs_supervisor,
     .help = "Without trouble, and within half of each bound, before it hands back"},
    {0},
};

/* pid, from a copy of the scenario, in which it decides as often as the policy does. */
static halo_status build_fallback(const halo_scenario *scenario, halo_arena *memory, halo_supervisor *supervisor,
                                  halo_message *message) {
    halo_scenario *paced = HALO_TAKE(memory, halo_scenario, 1);
    if (!paced)
        return halo_out_of_memory(message);
    *paced = *scenario;
    paced->pid.steps_per_decision = supervisor->policy.steps_per_decision;
    return halo_classical_for("pid", scenario)->build(paced, memory, &supervisor->fallback, message);
}

halo_status halo_supervise(const halo_scenario *scenario, halo_arena *memory, halo_controller_callbacks *callbacks,
                           halo_message *message) {
    if (!scenario->supervisor.enabled)
        return HALO_OK;
    halo_supervisor *supervisor = HALO_TAKE(memory, halo_supervisor, 1);
    if (!supervisor)
        return halo_out_of_memory(message);
    const double clearance = fmax(scenario->adjoint.detour, scenario->train.detour);
    *supervisor = (halo_supervisor){.settings = scenario->supervisor,
                                    .policy = *callbacks,
                                    .thrusters = scenario->vehicle.thruster_count,
                                    .bounded = scenario->task == HALO_TASK_TRACK,
                                    .berth = scenario->vehicle.radius + halo_detour_clearance(scenario, clearance)};
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        const double rate = scenario->sensors.of[i].rate;
        supervisor->sample_period[i] = rate > 0 ? 1 / rate : 0;
    }
    HALO_TRY(build_fallback(scenario, memory, supervisor, message));
    *callbacks = halo_supervisor_callbacks(supervisor);
    return HALO_OK;
}
