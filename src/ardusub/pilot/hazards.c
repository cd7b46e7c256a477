#include "ardusub/pilot/hazards.h"

#include <stdio.h>
#include <string.h>

#define DEGREE (HALO_PI / 180)
#define MOST_TILT (60 * DEGREE)
#define MOST_POSITION_JUMP 0.3 /* m */
#define MOST_ATTITUDE_JUMP (10 * DEGREE)
#define MOST_DISAGREEMENT 2.0    /* s for which the filter may reject a sensor */
#define MOST_STATION_SILENCE 5.0 /* s */

enum { MODE_MANUAL = 19 };
enum { MOST_STRAGGLERS = 2 }; /* late or repeated messages in a row that a link may explain */

const char *const halo_stop_names[HALO_STOPS] = {"none",  "goal",      "refused",      "interrupted", "joystick",
                                                 "stale", "unhealthy", "filter_reset", "fence",       "mode",
                                                 "link",  "time",      "error"};

void halo_list_name(halo_message *list, const char *name) {
    const size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s%s", length ? ", " : "", name);
}

halo_stop halo_check_mode(const halo_telemetry *telemetry, halo_message *reason) {
    const mavlink_heartbeat_t *heartbeat = &telemetry->heartbeat;
    if (heartbeat->autopilot != MAV_AUTOPILOT_ARDUPILOTMEGA || heartbeat->type != MAV_TYPE_SUBMARINE)
        return halo_stop_for(MODE, reason, "system %d is not ArduSub: its MAV_TYPE is %d and its MAV_AUTOPILOT %d",
                             telemetry->ids.vehicle, heartbeat->type, heartbeat->autopilot);
    if (heartbeat->custom_mode != MODE_MANUAL)
        return halo_stop_for(MODE, reason, "the autopilot is in mode %u, and pilot flies only in MANUAL (%d)",
                             heartbeat->custom_mode, MODE_MANUAL);
    if (!(heartbeat->base_mode & MAV_MODE_FLAG_SAFETY_ARMED))
        return halo_stop_for(MODE, reason, "the vehicle is disarmed, and pilot never arms it");
    return HALO_STOP_NONE;
}

halo_stop halo_check_feeds(const halo_telemetry *telemetry, halo_message *reason) {
    const halo_feed *feeds = telemetry->feeds;
    halo_message missing = {""};
    for (int i = 0; i < HALO_FEEDS; i++)
        if (feeds[i].count == 0)
            halo_list_name(&missing, halo_feed_kinds[i].name);
    if (*missing.text)
        return halo_stop_for(STALE, reason, "the autopilot sends no %.200s%s", missing.text,
                             feeds[HALO_FEED_POSITION].count == 0 ? "; it needs a DVL or another source of position"
                                                                  : "");
    for (int i = 0; i < HALO_FEEDS; i++)
        if (halo_since(telemetry, feeds[i].heard) > halo_feed_kinds[i].stale)
            return halo_stop_for(
                STALE, reason, "no new %s has come for %g s%s", halo_feed_kinds[i].name, halo_feed_kinds[i].stale,
                feeds[i].set_aside > MOST_STRAGGLERS ? ": its time has stopped or gone back, as after a reboot" : "");
    return HALO_STOP_NONE;
}

static bool has_position(uint16_t flags) {
    const unsigned needed = EKF_ATTITUDE | EKF_VELOCITY_HORIZ | EKF_VELOCITY_VERT | EKF_POS_VERT_ABS;
    return (flags & needed) == needed && (flags & (EKF_POS_HORIZ_REL | EKF_POS_HORIZ_ABS)) &&
           !(flags & (EKF_CONST_POS_MODE | EKF_UNINITIALIZED));
}

halo_stop halo_check_health(const halo_telemetry *t, halo_message *reason) {
    const uint32_t vital = MAV_SYS_STATUS_SENSOR_3D_GYRO | MAV_SYS_STATUS_SENSOR_3D_ACCEL |
                           MAV_SYS_STATUS_SENSOR_ABSOLUTE_PRESSURE | MAV_SYS_STATUS_AHRS;
    if (!has_position(t->filter_flags))
        return halo_stop_for(UNHEALTHY, reason,
                             "the autopilot's filter has no position (its flags are %d); check the DVL or other source",
                             t->filter_flags);
    if (halo_since(t, t->filter_agreed) > MOST_DISAGREEMENT)
        return halo_stop_for(UNHEALTHY, reason,
                             "the autopilot's filter is rejecting its compass, velocity or position");
    if (t->failed_sensors & vital)
        return halo_stop_for(UNHEALTHY, reason,
                             "the autopilot reports a failed gyro, accelerometer, depth sensor or filter (bits 0x%x)",
                             t->failed_sensors & vital);
    if (!halo_telemetry_is_finite(t))
        return halo_stop_for(UNHEALTHY, reason, "the autopilot's state is not finite");
    if (rotation_of(t->attitude).down.z < cos(MOST_TILT))
        return halo_stop_for(UNHEALTHY, reason, "the vehicle is tilted by over %.0f degrees", MOST_TILT / DEGREE);
    if (t->fence_breached || t->failed_sensors & MAV_SYS_STATUS_GEOFENCE)
        return halo_stop_for(FENCE, reason, "the vehicle is outside the autopilot's fence");
    return HALO_STOP_NONE;
}

/* ArduSub takes any sticks as a sign of its ground station, so that failsafe cannot act while they are being sent. */
halo_stop halo_check_failsafes(const halo_telemetry *t, halo_message *reason) {
    if (t->heartbeat.system_status != MAV_STATE_ACTIVE)
        return halo_stop_for(
            UNHEALTHY, reason,
            "the autopilot's MAV_STATE is %d, not ACTIVE (%d), as in a failsafe; the ground station tells which",
            t->heartbeat.system_status, MAV_STATE_ACTIVE);
    if (isfinite(t->station_heard.own) && t->now.own - t->station_heard.own > MOST_STATION_SILENCE)
        return halo_stop_for(LINK, reason, "the ground station has been silent for %g s", MOST_STATION_SILENCE);
    return HALO_STOP_NONE;
}

halo_stop halo_check_continuity(const halo_telemetry *t, halo_message *reason) {
    if (t->position_jump > MOST_POSITION_JUMP)
        return halo_stop_for(FILTER_RESET, reason,
                             "the autopilot's position jumped by %.2f m, as when its filter resets", t->position_jump);
    if (t->attitude_jump > MOST_ATTITUDE_JUMP)
        return halo_stop_for(FILTER_RESET, reason,
                             "the autopilot's attitude jumped by %.0f degrees, as when its filter resets",
                             t->attitude_jump / DEGREE);
    if (t->origin_moved)
        return halo_stop_for(FILTER_RESET, reason, "the autopilot's origin has moved");
    return HALO_STOP_NONE;
}
