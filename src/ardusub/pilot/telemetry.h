/* What has been heard of the autopilot and its ground station, and when. */
#ifndef HALO_ARDUSUB_PILOT_TELEMETRY_H
#define HALO_ARDUSUB_PILOT_TELEMETRY_H

#include "ardusub/pilot/wire.h"
#include "math/vector.h"
#include "model/mixer.h"

/* Seconds by two clocks. A silence shows only on this computer's, and SITL may run faster than that. */
typedef struct {
    double own, autopilot; /* the second is NaN until an attitude has been heard */
} halo_moment;

#define HALO_NEVER ((halo_moment){-INFINITY, NAN})

typedef enum {
    HALO_FEED_ATTITUDE,
    HALO_FEED_POSITION,
    HALO_FEED_STICKS,
    HALO_FEED_OUTPUTS,
    HALO_FEED_FILTER,
    HALO_FEED_HEARTBEAT,
    HALO_FEED_HEALTH,
    HALO_FEEDS
} halo_feed_id;

typedef struct {
    const char *name;
    int message;
    double period, stale; /* s: what is asked for, and the silence that ends a flight */
} halo_feed_kind;

extern const halo_feed_kind halo_feed_kinds[HALO_FEEDS];

/* A message that the autopilot repeats. Copies, and those overtaken by later ones, do not count. */
typedef struct {
    long count;
    uint32_t stamp; /* of the latest, in the message's own unit */
    long set_aside; /* messages since the latest whose stamps were no later */
    halo_moment heard, asked;
} halo_feed;

typedef struct {
    halo_ids ids;
    bool overhearing; /* nothing is asked for, so ATTITUDE has to stand in for ATTITUDE_QUATERNION */
    halo_moment now;
    halo_feed feeds[HALO_FEEDS];

    quaternion attitude;
    vec3 turn_rate;          /* body axes */
    vec3 position, velocity; /* north, east and down from the filter's origin */
    halo_sticks sticks;      /* those that the autopilot acts on */
    uint16_t outputs[HALO_MIXER_MAX_MOTORS];
    mavlink_heartbeat_t heartbeat;
    uint16_t filter_flags;
    halo_moment filter_agreed; /* with its sensors, last */
    uint32_t failed_sensors;
    bool fence_breached;
    bool has_origin;
    double origin_deg[2];

    /* The largest steps that the rates do not explain, since these were last cleared. */
    double position_jump, attitude_jump; /* m, rad */
    bool origin_moved;

    long frames;                        /* from anyone */
    int other_vehicle, other_component; /* the ids of an autopilot that is not ours, or 0 */
    halo_moment station_heard;
    long joystick_count; /* of its messages, where they are passed on */
    bool joystick_moved;
} halo_telemetry;

void halo_telemetry_init(halo_telemetry *telemetry, halo_ids ids, bool overhearing);
/* Set `now.own` first. */
void halo_telemetry_take(halo_telemetry *telemetry, const mavlink_message_t *frame);
/* Asks for each feed that is late, as it is at first and whenever a ground station has set its own rates. */
void halo_telemetry_ask(halo_telemetry *telemetry, halo_outbox *outbox);

static inline bool halo_is_from_autopilot(const halo_telemetry *telemetry, const mavlink_message_t *frame) {
    return frame->sysid == telemetry->ids.vehicle && frame->compid == MAV_COMP_ID_AUTOPILOT1;
}

/* Seconds, by the clock that has run further. */
static inline double halo_since(const halo_telemetry *telemetry, halo_moment then) {
    return fmax(telemetry->now.own - then.own, telemetry->now.autopilot - then.autopilot);
}

bool halo_telemetry_is_finite(const halo_telemetry *telemetry);
/* Where the vehicle was when its attitude was last measured. */
vec3 halo_telemetry_position(const halo_telemetry *telemetry);

#endif
