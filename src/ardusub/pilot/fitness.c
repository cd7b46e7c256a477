#include "ardusub/pilot/fitness.h"

#include "ardusub/motors.h"
#include "io/scenario_file.h"
#include "learn/odarrl/policy_file.h"
#include "model/mixer.h"
#include "study/controllers.h"

#include <string.h>

static halo_status check_scenario(const halo_scenario *scenario, halo_message *message) {
    if (scenario->task != HALO_TASK_TRACK)
        return halo_refuse(message, "%s has no route to fly; give a scenario of the task track, such as field-hover",
                           scenario->name);
    if (scenario->route.point_count == 0)
        return halo_refuse(message, "the routes of %s are random; give yours with --route", scenario->name);
    if (!halo_mixer_of(&scenario->vehicle))
        return halo_refuse(message,
                           "%s names no mixer, and ArduSub's thrusters are reached only through one; add `mixer: "
                           "ardusub-vectored-6dof` or `mixer: ardusub-vectored` to its file, or give --vehicle "
                           "bluerov2-heavy-ardusub",
                           scenario->vehicle.name);
    return HALO_OK;
}

/* False if the vehicles are the same, but perhaps for their mixers. */
static bool vehicles_differ(const halo_scenario *trained, const halo_scenario *now, halo_difference *difference) {
    for (int i = 0; halo_scenario_difference(trained, now, i, difference); i++)
        if (strncmp(difference->key, "vehicle.", strlen("vehicle.")) == 0 &&
            strcmp(difference->key, "vehicle.mixer") != 0)
            return true;
    return false;
}

static bool reallocates(const char *name) {
    return strncmp(name, "lqr-estimate", strlen("lqr-estimate")) == 0 || strcmp(name, "lqr-sac") == 0;
}

static halo_status check_controller(const halo_scenario *scenario, const halo_controller *controller,
                                    const char *arguments, halo_message *message) {
    const char *name = controller->callbacks.name;
    const halo_scenario *trained = controller->file.trained_for;
    if (controller->scenario && controller->scenario != scenario)
        return halo_refuse(message, "%s was loaded for another scenario; load it for %s", name, scenario->name);
    if (reallocates(name))
        return halo_refuse(message,
                           "%s drives each thruster by itself, which the mixer cannot do; train a controller behind "
                           "the mixer with: halocline train %s",
                           name, arguments);
    if (!trained)
        return HALO_OK;
    char how[96];
    snprintf(how, sizeof how, "--method %.40s", controller->file.kind);
    if (!controller->learnt)
        snprintf(how, sizeof how, "--controller %.*s", (int)(strlen(name) - strlen("-tuned")), name);
    else if (strcmp(controller->file.kind, HALO_KIND_CLONE) == 0)
        snprintf(how, sizeof how, "--method %s", HALO_KIND_ODARRL);
    halo_difference d;
    if (vehicles_differ(trained, scenario, &d))
        return halo_refuse(message,
                           "%.200s was trained for %s, whose %s is %s, not %s; train one for this vehicle with: "
                           "halocline train %s %s",
                           controller->file.path.text, trained->vehicle.name, d.key + strlen("vehicle."), d.first,
                           d.second, arguments, how);
    if (controller->learnt && trained->vehicle.mixer != scenario->vehicle.mixer)
        return halo_refuse(message,
                           "%.200s was trained without this mixer, so it asks for thrust that the mixer cannot give; "
                           "train one behind it with: halocline train %s %s",
                           controller->file.path.text, arguments, how);
    return HALO_OK;
}

static halo_status check_anchor(const halo_scenario *scenario, const halo_anchor *anchor, halo_message *message) {
    if (anchor->kind == HALO_ANCHOR_GEOGRAPHIC && isnan(scenario->route.origin_latitude_deg))
        return halo_refuse(message, "the route is in metres, so say where it lies: --anchor here starts it from the "
                                    "vehicle, and --anchor N,E,D puts its origin there in the autopilot's frame");
    return HALO_OK;
}

static halo_status complete_ids(halo_pilot_request *request, halo_message *message) {
    request->vehicle_id = request->vehicle_id == 0 ? 1 : request->vehicle_id;
    request->station_id = request->station_id == 0 ? UINT8_MAX : request->station_id;
    if (request->vehicle_id < 1 || request->vehicle_id > UINT8_MAX || request->station_id < 1 ||
        request->station_id > UINT8_MAX)
        return halo_refuse(message, "the system ids are %d and %d; give 1 to 255", request->vehicle_id,
                           request->station_id);
    return HALO_OK;
}

halo_status halo_pilot_check_fit(const halo_scenario *scenario, const halo_controller *controller,
                                 halo_pilot_request *request, halo_message *message) {
    HALO_TRY(check_scenario(scenario, message));
    HALO_TRY(check_controller(scenario, controller,
                              request->scenario_arguments ? request->scenario_arguments : scenario->name, message));
    HALO_TRY(check_anchor(scenario, &request->anchor, message));
    HALO_TRY(complete_ids(request, message));
    if (request->shadow && request->directions.count == 0)
        return halo_refuse(
            message,
            "a shadow cannot ask for MOT_n_DIRECTION, which its log needs; give them, as in --directions=1,1,1,1,1,1%s",
            scenario->vehicle.thruster_count > 6 ? ",1,1" : "");
    return halo_directions_complete(&request->directions, scenario->vehicle.thruster_count, message);
}
