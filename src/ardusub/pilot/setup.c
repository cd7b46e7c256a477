#include "ardusub/pilot/setup.h"

#include "ardusub/motors.h"
#include "ardusub/pilot/helm.h"

#include <stdio.h>
#include <string.h>

#define PROBE 20.0             /* microseconds; an ESC's dead band is 25 */
#define PROBE_TOLERANCE 2.0    /* microseconds; ArduSub truncates its outputs */
#define MOST_PILOT_TIMEOUT 5.0 /* s */

enum { FRAME, STATION, STATION_RENAMED, FAILSAFE, TIMEOUT, COUPLING, DIRECTION };

static const char *const names[HALO_SETUP_PARAMETERS] = {
    "FRAME_CONFIG",    "SYSID_MYGCS",     "MAV_GCS_SYSID",   "FS_PILOT_INPUT",  "FS_PILOT_TIMEOUT",
    "MOT_FV_CPLNG_K",  "MOT_1_DIRECTION", "MOT_2_DIRECTION", "MOT_3_DIRECTION", "MOT_4_DIRECTION",
    "MOT_5_DIRECTION", "MOT_6_DIRECTION", "MOT_7_DIRECTION", "MOT_8_DIRECTION"};

void halo_setup_init(halo_setup *setup, const halo_vehicle *vehicle, const halo_motor_directions *directions) {
    *setup = (halo_setup){.vehicle = vehicle, .mixer = halo_mixer_of(vehicle), .directions = *directions};
    for (int i = 0; i < HALO_SETUP_PARAMETERS; i++)
        setup->parameters[i] = NAN;
}

/* The ground station's id has one name or the other, by ArduSub's version. */
static int slot_of(int parameter) { return parameter == STATION_RENAMED ? STATION : parameter; }

/* Only the frame with six motors couples forward thrust to vertical. */
static bool is_needed(const halo_setup *setup, int parameter) {
    return parameter == COUPLING ? setup->mixer->frame_config == 1 : parameter < DIRECTION + setup->mixer->motors;
}

static bool is_missing(const halo_setup *setup, int parameter) {
    return is_needed(setup, parameter) && isnan(setup->parameters[slot_of(parameter)]);
}

void halo_setup_take(halo_setup *setup, const mavlink_message_t *frame) {
    if (frame->msgid != MAVLINK_MSG_ID_PARAM_VALUE)
        return;
    mavlink_param_value_t parameter;
    mavlink_msg_param_value_decode(frame, &parameter);
    for (int i = 0; i < HALO_SETUP_PARAMETERS; i++)
        if (strncmp(parameter.param_id, names[i], sizeof parameter.param_id) == 0)
            setup->parameters[slot_of(i)] = parameter.param_value;
}

void halo_setup_ask(const halo_setup *setup, halo_outbox *outbox) {
    for (int i = 0; i < HALO_SETUP_PARAMETERS; i++)
        if (is_missing(setup, i))
            halo_ask_for_parameter(outbox, names[i]);
}

halo_stop halo_setup_check_known(const halo_setup *setup, halo_message *reason) {
    halo_message missing = {""};
    for (int i = 0; i < HALO_SETUP_PARAMETERS; i++)
        if (is_missing(setup, i) && i != STATION_RENAMED)
            halo_list_name(&missing, i == STATION ? "SYSID_MYGCS or MAV_GCS_SYSID" : names[i]);
    if (*missing.text)
        return halo_stop_for(REFUSED, reason, "the autopilot answers no PARAM_REQUEST_READ for %.300s%s", missing.text,
                             is_missing(setup, FRAME) ? "; check that the link carries both ways" : "");
    return HALO_STOP_NONE;
}

/* They undo the wiring, so no value is wrong in itself. Only someone who has flown the vehicle can vouch for them. */
static halo_stop check_directions(const halo_setup *setup, halo_message *reason) {
    char found[HALO_MIXER_MAX_MOTORS * 16] = "";
    bool agree = true;
    for (int t = 0; t < setup->mixer->motors; t++) {
        const double direction = setup->parameters[DIRECTION + t];
        agree &= direction == setup->directions.of[t];
        snprintf(found + strlen(found), 16, "%s%.3g", t ? "," : "", direction);
    }
    if (!agree)
        return halo_stop_for(REFUSED, reason,
                             "MOT_1_DIRECTION to MOT_%d_DIRECTION are %s, which is not what --directions says; if each "
                             "stick moves the vehicle the right way in MANUAL, give --directions=%s",
                             setup->mixer->motors, found, found);
    return HALO_STOP_NONE;
}

halo_stop halo_setup_check_values(const halo_setup *setup, halo_ids ids, halo_message *reason) {
    const double *value = setup->parameters;
    if (value[FRAME] != setup->mixer->frame_config)
        return halo_stop_for(REFUSED, reason,
                             "FRAME_CONFIG is %g, and the mixer of %s is frame %d; give the --vehicle that fits",
                             value[FRAME], setup->vehicle->name, setup->mixer->frame_config);
    if (value[STATION] != ids.station)
        return halo_stop_for(REFUSED, reason, "the autopilot obeys ground station %g, not %d; give --ids %d,%g",
                             value[STATION], ids.station, ids.vehicle, value[STATION]);
    if (value[FAILSAFE] == 0 || !(value[TIMEOUT] <= MOST_PILOT_TIMEOUT))
        return halo_stop_for(
            REFUSED, reason,
            "FS_PILOT_INPUT is %g and FS_PILOT_TIMEOUT %g s, so the thrusters would run on if the link "
            "dropped; set them to 2 and at most %g",
            value[FAILSAFE], value[TIMEOUT], MOST_PILOT_TIMEOUT);
    if (is_needed(setup, COUPLING) && value[COUPLING] != 0)
        return halo_stop_for(
            REFUSED, reason,
            "MOT_FV_CPLNG_K is %g, which cuts forward thrust as the simulated mixer does not; set it to 0",
            value[COUPLING]);
    return check_directions(setup, reason);
}

halo_sticks halo_probe_sticks(int step) {
    double demands[HALO_PROBE_STEPS] = {0};
    demands[step] = PROBE / HALO_PULSE_SPAN;
    return halo_sticks_of(demands);
}

halo_stop halo_probe_check(const halo_setup *setup, int step, const halo_telemetry *telemetry, halo_message *reason) {
    const halo_sticks sticks = halo_probe_sticks(step);
    if (memcmp(&sticks, &telemetry->sticks, sizeof sticks) != 0)
        return halo_stop_for(
            REFUSED, reason,
            "RC_CHANNELS does not show pilot's RC_CHANNELS_OVERRIDE; check that RC_OPTIONS and RC_OVERRIDE_TIME allow "
            "overrides, and that the link needs no signing");
    for (int t = 0; t < setup->mixer->motors; t++) {
        const double factor = step < 6 ? setup->mixer->factor[t][step] : 0;
        const double expected = HALO_PULSE_NEUTRAL + PROBE * factor * setup->directions.of[t];
        if (fabs(telemetry->outputs[t] - expected) > PROBE_TOLERANCE)
            return halo_stop_for(REFUSED, reason,
                                 "for a small demand in %s, output %d is %d us, not %.0f; put RCn_*, RCMAP_*, "
                                 "SERVOn_FUNCTION, MOT_PWM_* and ACRO_YAW_P back to their defaults",
                                 step < 6 ? halo_axis_names[step] : "nothing", t + 1, telemetry->outputs[t], expected);
    }
    return HALO_STOP_NONE;
}
