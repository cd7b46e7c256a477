#include "ardusub/pilot/telemetry.h"

#include <stdlib.h>
#include <string.h>

#define LATE 2.25         /* periods: one lost message is not enough */
#define LEAST_PAUSE 0.1   /* s between requests for one feed */
#define STICK_AT_REST 100 /* of a joystick's 1000 */

const halo_feed_kind halo_feed_kinds[HALO_FEEDS] = {
    [HALO_FEED_ATTITUDE] = {"ATTITUDE_QUATERNION", MAVLINK_MSG_ID_ATTITUDE_QUATERNION, 0.02, 0.35},
    [HALO_FEED_POSITION] = {"LOCAL_POSITION_NED", MAVLINK_MSG_ID_LOCAL_POSITION_NED, 0.02, 0.35},
    [HALO_FEED_STICKS] = {"RC_CHANNELS", MAVLINK_MSG_ID_RC_CHANNELS, 0.02, 1},
    [HALO_FEED_OUTPUTS] = {"SERVO_OUTPUT_RAW", MAVLINK_MSG_ID_SERVO_OUTPUT_RAW, 0.02, 1},
    [HALO_FEED_FILTER] = {"EKF_STATUS_REPORT", MAVLINK_MSG_ID_EKF_STATUS_REPORT, 0.1, 1.5},
    [HALO_FEED_HEARTBEAT] = {"HEARTBEAT", MAVLINK_MSG_ID_HEARTBEAT, 0.1, 2.5},
    [HALO_FEED_HEALTH] = {"SYS_STATUS", MAVLINK_MSG_ID_SYS_STATUS, 0.2, 2.5},
};

void halo_telemetry_init(halo_telemetry *telemetry, halo_ids ids, bool overhearing) {
    *telemetry = (halo_telemetry){.ids = ids,
                                  .overhearing = overhearing,
                                  .now = HALO_NEVER,
                                  .filter_agreed = HALO_NEVER,
                                  .station_heard = HALO_NEVER};
    for (int i = 0; i < HALO_FEEDS; i++)
        telemetry->feeds[i].heard = telemetry->feeds[i].asked = HALO_NEVER;
}

static void count(halo_telemetry *t, halo_feed_id id) {
    t->feeds[id].count++;
    t->feeds[id].heard = t->now;
}

/* Stamps wrap: those of SERVO_OUTPUT_RAW every 72 minutes. */
static int32_t stamp_gap(uint32_t later, uint32_t earlier) { return (int32_t)(later - earlier); }

/* Counts the message if it is the newest of its feed. Unless NULL, `gap` gets the time since the one before it. */
static bool is_newest(halo_telemetry *t, halo_feed_id id, uint32_t stamp, double *gap) {
    halo_feed *feed = &t->feeds[id];
    const int32_t ahead = feed->count > 0 ? stamp_gap(stamp, feed->stamp) : 0;
    if (feed->count > 0 && ahead <= 0) {
        feed->set_aside++;
        return false;
    }
    if (gap)
        *gap = 1e-3 * ahead;
    feed->stamp = stamp;
    feed->set_aside = 0;
    count(t, id);
    return true;
}

static void take_attitude(halo_telemetry *t, uint32_t stamp, quaternion attitude, vec3 turn_rate) {
    double gap;
    if (!is_newest(t, HALO_FEED_ATTITUDE, stamp, &gap))
        return;
    t->now.autopilot = gap > 0 ? t->now.autopilot + gap : 1e-3 * stamp;
    t->feeds[HALO_FEED_ATTITUDE].heard = t->now;
    attitude = normalised(attitude);
    if (gap > 0) {
        const quaternion expected = turned(t->attitude, scale3(gap / 2, add3(t->turn_rate, turn_rate)));
        const double overlap = fabs(expected.w * attitude.w + dot3(expected.v, attitude.v));
        t->attitude_jump = fmax(t->attitude_jump, 2 * acos(fmin(1, overlap)));
    }
    t->attitude = attitude;
    t->turn_rate = turn_rate;
}

static void take_quaternion(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_attitude_quaternion_t m;
    mavlink_msg_attitude_quaternion_decode(frame, &m);
    take_attitude(t, m.time_boot_ms, (quaternion){m.q1, {m.q2, m.q3, m.q4}},
                  (vec3){m.rollspeed, m.pitchspeed, m.yawspeed});
}

static void take_angles(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_attitude_t m;
    mavlink_msg_attitude_decode(frame, &m);
    if (t->overhearing)
        take_attitude(t, m.time_boot_ms, quaternion_of((vec3){m.roll, m.pitch, m.yaw}),
                      (vec3){m.rollspeed, m.pitchspeed, m.yawspeed});
}

static void take_position(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_local_position_ned_t m;
    mavlink_msg_local_position_ned_decode(frame, &m);
    const vec3 position = {m.x, m.y, m.z}, velocity = {m.vx, m.vy, m.vz};
    double gap;
    if (!is_newest(t, HALO_FEED_POSITION, m.time_boot_ms, &gap))
        return;
    if (gap > 0) {
        const vec3 expected = add_scaled3(t->position, gap / 2, add3(t->velocity, velocity));
        t->position_jump = fmax(t->position_jump, norm3(sub3(position, expected)));
    }
    t->position = position;
    t->velocity = velocity;
}

static void take_sticks(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_rc_channels_t m;
    mavlink_msg_rc_channels_decode(frame, &m);
    if (is_newest(t, HALO_FEED_STICKS, m.time_boot_ms, NULL))
        t->sticks = (halo_sticks){{m.chan1_raw, m.chan2_raw, m.chan3_raw, m.chan4_raw, m.chan5_raw, m.chan6_raw}};
}

static void take_outputs(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_servo_output_raw_t m;
    mavlink_msg_servo_output_raw_decode(frame, &m);
    const uint16_t outputs[] = {m.servo1_raw, m.servo2_raw, m.servo3_raw, m.servo4_raw,
                                m.servo5_raw, m.servo6_raw, m.servo7_raw, m.servo8_raw};
    if (m.port == 0 && is_newest(t, HALO_FEED_OUTPUTS, m.time_usec, NULL))
        memcpy(t->outputs, outputs, sizeof outputs);
}

/* Each "variance" is an innovation over its gate: from 1, the filter rejects that sensor. */
static void take_filter(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_ekf_status_report_t m;
    mavlink_msg_ekf_status_report_decode(frame, &m);
    count(t, HALO_FEED_FILTER);
    t->filter_flags = m.flags;
    if (m.velocity_variance < 1 && m.pos_horiz_variance < 1 && m.pos_vert_variance < 1 && m.compass_variance < 1)
        t->filter_agreed = t->now;
}

static void take_health(halo_telemetry *t, const mavlink_message_t *frame) {
    count(t, HALO_FEED_HEALTH);
    t->failed_sensors = mavlink_msg_sys_status_get_onboard_control_sensors_enabled(frame) &
                        ~mavlink_msg_sys_status_get_onboard_control_sensors_health(frame);
}

static void take_origin(halo_telemetry *t, const mavlink_message_t *frame) {
    const double latitude = 1e-7 * mavlink_msg_gps_global_origin_get_latitude(frame),
                 longitude = 1e-7 * mavlink_msg_gps_global_origin_get_longitude(frame);
    t->origin_moved |= t->has_origin && (latitude != t->origin_deg[0] || longitude != t->origin_deg[1]);
    t->origin_deg[0] = latitude;
    t->origin_deg[1] = longitude;
    t->has_origin = true;
}

static void take_heartbeat(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_heartbeat_t m;
    mavlink_msg_heartbeat_decode(frame, &m);
    if (halo_is_from_autopilot(t, frame)) {
        count(t, HALO_FEED_HEARTBEAT);
        t->heartbeat = m;
    } else if (frame->sysid == t->ids.station && m.type == MAV_TYPE_GCS) {
        t->station_heard = t->now;
    } else if (m.autopilot != MAV_AUTOPILOT_INVALID && t->other_component != MAV_COMP_ID_AUTOPILOT1 &&
               (frame->compid == MAV_COMP_ID_AUTOPILOT1 || m.type == MAV_TYPE_SUBMARINE)) {
        t->other_vehicle = frame->sysid;
        t->other_component = frame->compid;
    }
}

/* ArduSub's throttle, z, runs from 0 to 1000. */
static void take_joystick(halo_telemetry *t, const mavlink_message_t *frame) {
    mavlink_manual_control_t m;
    mavlink_msg_manual_control_decode(frame, &m);
    if (frame->sysid != t->ids.station || m.target != t->ids.vehicle)
        return;
    const int axes[HALO_STICKS] = {m.x, m.y, 2 * (m.z - 500), m.r, m.s, m.t};
    t->joystick_count++;
    for (int i = 0; i < HALO_STICKS; i++)
        t->joystick_moved |= abs(axes[i]) > STICK_AT_REST;
}

static void take_fence(halo_telemetry *t, const mavlink_message_t *frame) {
    t->fence_breached = mavlink_msg_fence_status_get_breach_status(frame) != 0;
}

void halo_telemetry_take(halo_telemetry *telemetry, const mavlink_message_t *frame) {
    static const struct {
        uint32_t id;
        bool from_anyone;
        void (*take)(halo_telemetry *telemetry, const mavlink_message_t *frame);
    } takers[] = {
        {MAVLINK_MSG_ID_HEARTBEAT, true, take_heartbeat},
        {MAVLINK_MSG_ID_MANUAL_CONTROL, true, take_joystick},
        {MAVLINK_MSG_ID_ATTITUDE_QUATERNION, false, take_quaternion},
        {MAVLINK_MSG_ID_ATTITUDE, false, take_angles},
        {MAVLINK_MSG_ID_LOCAL_POSITION_NED, false, take_position},
        {MAVLINK_MSG_ID_RC_CHANNELS, false, take_sticks},
        {MAVLINK_MSG_ID_SERVO_OUTPUT_RAW, false, take_outputs},
        {MAVLINK_MSG_ID_EKF_STATUS_REPORT, false, take_filter},
        {MAVLINK_MSG_ID_SYS_STATUS, false, take_health},
        {MAVLINK_MSG_ID_GPS_GLOBAL_ORIGIN, false, take_origin},
        {MAVLINK_MSG_ID_FENCE_STATUS, false, take_fence},
    };
    telemetry->frames++;
    for (size_t i = 0; i < sizeof takers / sizeof *takers; i++)
        if (takers[i].id == frame->msgid && (takers[i].from_anyone || halo_is_from_autopilot(telemetry, frame)))
            takers[i].take(telemetry, frame);
}

void halo_telemetry_ask(halo_telemetry *telemetry, halo_outbox *outbox) {
    for (int i = 0; i < HALO_FEEDS; i++) {
        halo_feed *feed = &telemetry->feeds[i];
        const double late = LATE * halo_feed_kinds[i].period;
        if (halo_since(telemetry, feed->heard) > late && halo_since(telemetry, feed->asked) > fmax(late, LEAST_PAUSE)) {
            halo_ask_for_message(outbox, halo_feed_kinds[i].message, halo_feed_kinds[i].period);
            feed->asked = telemetry->now;
        }
    }
}

bool halo_telemetry_is_finite(const halo_telemetry *t) {
    return isfinite(norm3(t->position) + norm3(t->velocity) + norm3(t->turn_rate) + t->attitude.w +
                    norm3(t->attitude.v));
}

vec3 halo_telemetry_position(const halo_telemetry *telemetry) {
    const halo_feed *feeds = telemetry->feeds;
    const double age = 1e-3 * stamp_gap(feeds[HALO_FEED_ATTITUDE].stamp, feeds[HALO_FEED_POSITION].stamp);
    return add_scaled3(telemetry->position, age, telemetry->velocity);
}
