#include "ardusub/pilot/pilot.h"

/* s */
#define LISTENING_TIME 10.0
#define ASKING_TIME 5.0
#define PROBING_TIME 2.0 /* for each step */
#define HEARTBEAT_PERIOD 1.0
#define ASKING_PERIOD 0.25
#define SHADOW_SILENCE 5.0 /* a shadow has only the slow feeds that others have asked for */

halo_status halo_pilot_init(halo_pilot *pilot, const halo_scenario *scenario,
                            const halo_controller_callbacks *controller, const halo_pilot_request *request, double now,
                            halo_arena *memory, halo_message *message) {
    const halo_ids ids = {(uint8_t)request->vehicle_id, (uint8_t)request->station_id};
    *pilot =
        (halo_pilot){.shadow = request->shadow, .outbox.ids = ids, .began = now, .beat = -INFINITY, .asked = -INFINITY};
    halo_telemetry_init(&pilot->telemetry, ids, request->shadow);
    halo_setup_init(&pilot->setup, &scenario->vehicle, &request->directions);
    return halo_course_init(&pilot->course, scenario, controller, request->anchor, memory, message);
}

void halo_pilot_hear(halo_pilot *pilot, double now, const uint8_t *bytes, size_t size) {
    halo_telemetry *telemetry = &pilot->telemetry;
    telemetry->now.own = now;
    mavlink_message_t frame;
    for (const uint8_t *end = bytes + size; halo_inbox_next(&pilot->inbox, &bytes, end, &frame);) {
        const long reports = telemetry->feeds[HALO_FEED_STICKS].count;
        halo_telemetry_take(telemetry, &frame);
        if (halo_is_from_autopilot(telemetry, &frame))
            halo_setup_take(&pilot->setup, &frame);
        if (telemetry->feeds[HALO_FEED_STICKS].count != reports)
            halo_helm_watch(&pilot->helm, telemetry);
    }
}

static void enter(halo_pilot *pilot, halo_phase phase) {
    pilot->phase = phase;
    pilot->began = pilot->telemetry.now.own;
}

void halo_pilot_stop(halo_pilot *pilot, halo_stop stop, const char *reason) {
    if (pilot->phase >= HALO_PHASE_LETTING_GO)
        return;
    pilot->phase = HALO_PHASE_LETTING_GO;
    pilot->stop = stop;
    halo_message_set(&pilot->reason, "%s", reason);
}

/* What is lacking stops the flight only once `patience` has run out. */
static halo_stop await(const halo_pilot *pilot, double patience, halo_stop lacking) {
    return pilot->telemetry.now.own - pilot->began > patience ? lacking : HALO_STOP_NONE;
}

static halo_stop check_origin_known(const halo_pilot *pilot, halo_message *reason) {
    if (pilot->course.anchor.kind == HALO_ANCHOR_GEOGRAPHIC && !pilot->telemetry.has_origin)
        return halo_stop_for(
            REFUSED, reason,
            "no GPS_GLOBAL_ORIGIN has come, so a route in latitude and longitude cannot be placed; set "
            "the autopilot's origin, or give --anchor");
    return HALO_STOP_NONE;
}

static halo_stop check_heard(const halo_telemetry *telemetry, halo_message *reason) {
    if (telemetry->feeds[HALO_FEED_HEARTBEAT].count > 0)
        return HALO_STOP_NONE;
    if (telemetry->other_vehicle && telemetry->other_component != MAV_COMP_ID_AUTOPILOT1)
        return halo_stop_for(REFUSED, reason,
                             "the autopilot there is component %d of system %d, and ArduSub is component %d",
                             telemetry->other_component, telemetry->other_vehicle, MAV_COMP_ID_AUTOPILOT1);
    if (telemetry->other_vehicle)
        return halo_stop_for(
            REFUSED, reason, "the autopilot there is system %d, not %d; if it is yours, give --ids %d,%d",
            telemetry->other_vehicle, telemetry->ids.vehicle, telemetry->other_vehicle, telemetry->ids.station);
    if (telemetry->frames > 0)
        return halo_stop_for(LINK, reason, "MAVLink came, but no autopilot's HEARTBEAT in %g s", LISTENING_TIME);
    return halo_stop_for(LINK, reason, "no autopilot was heard in %g s; check --connect, and the router's endpoint",
                         LISTENING_TIME);
}

static halo_stop find(halo_pilot *pilot, halo_message *reason) {
    const halo_stop lacking = check_heard(&pilot->telemetry, reason);
    if (lacking)
        return await(pilot, LISTENING_TIME, lacking);
    enter(pilot, HALO_PHASE_ASKING);
    return HALO_STOP_NONE;
}

/* Names all that is missing at once. */
static halo_stop check_all_known(const halo_pilot *pilot, halo_message *reason) {
    halo_message of_setup;
    const halo_stop feeds = halo_check_feeds(&pilot->telemetry, reason);
    if (halo_setup_check_known(&pilot->setup, &of_setup)) {
        const halo_message of_feeds = feeds ? *reason : (halo_message){""};
        return halo_stop_for(REFUSED, reason, "%.500s%s%.400s", of_setup.text, feeds ? ". Also, " : "", of_feeds.text);
    }
    HALO_UNLESS_STOPPED(feeds);
    return check_origin_known(pilot, reason);
}

static halo_stop ask(halo_pilot *pilot, halo_message *reason) {
    const halo_telemetry *telemetry = &pilot->telemetry;
    HALO_UNLESS_STOPPED(halo_check_mode(telemetry, reason));
    if (telemetry->now.own - pilot->asked >= ASKING_PERIOD) {
        pilot->asked = telemetry->now.own;
        halo_setup_ask(&pilot->setup, &pilot->outbox);
        if (check_origin_known(pilot, reason))
            halo_ask_for_message(&pilot->outbox, MAVLINK_MSG_ID_GPS_GLOBAL_ORIGIN, 0);
    }
    const halo_stop lacking = check_all_known(pilot, reason);
    if (lacking)
        return await(pilot, ASKING_TIME, lacking);
    HALO_UNLESS_STOPPED(halo_setup_check_values(&pilot->setup, telemetry->ids, reason));
    HALO_UNLESS_STOPPED(halo_check_health(telemetry, reason));
    HALO_UNLESS_STOPPED(halo_helm_check_joystick(&pilot->helm, telemetry, reason));
    HALO_UNLESS_STOPPED(halo_course_lay(&pilot->course, telemetry, reason));
    enter(pilot, HALO_PHASE_PROBING);
    return HALO_STOP_NONE;
}

/* What must hold for as long as any sticks are sent. */
static halo_stop check_vehicle(const halo_pilot *pilot, halo_message *reason) {
    HALO_UNLESS_STOPPED(halo_helm_check_joystick(&pilot->helm, &pilot->telemetry, reason));
    HALO_UNLESS_STOPPED(halo_check_mode(&pilot->telemetry, reason));
    HALO_UNLESS_STOPPED(halo_check_feeds(&pilot->telemetry, reason));
    return halo_check_health(&pilot->telemetry, reason);
}

static halo_stop take_off(halo_pilot *pilot, halo_message *reason) {
    halo_telemetry *telemetry = &pilot->telemetry;
    HALO_UNLESS_STOPPED(halo_course_lay(&pilot->course, telemetry, reason));
    telemetry->position_jump = telemetry->attitude_jump = 0;
    telemetry->origin_moved = false;
    pilot->helm.reports = pilot->helm.ceded = 0;
    enter(pilot, HALO_PHASE_FLYING);
    return HALO_STOP_NONE;
}

/* Without a joystick, ArduSub is in a failsafe until some sticks arrive; so that check waits for the last step. */
static halo_stop probe(halo_pilot *pilot, halo_message *reason) {
    const halo_telemetry *telemetry = &pilot->telemetry;
    HALO_UNLESS_STOPPED(check_vehicle(pilot, reason));
    const bool last = pilot->probe_step == HALO_PROBE_STEPS - 1;
    halo_stop lacking = halo_probe_check(&pilot->setup, pilot->probe_step, telemetry, reason);
    if (!lacking && last)
        lacking = halo_check_failsafes(telemetry, reason);
    if (!lacking && last)
        return take_off(pilot, reason);
    if (!lacking) {
        pilot->probe_step++;
        enter(pilot, HALO_PHASE_PROBING);
    }
    halo_helm_hold(&pilot->helm, telemetry, halo_probe_sticks(pilot->probe_step), !lacking, &pilot->outbox);
    return await(pilot, PROBING_TIME, lacking);
}

static halo_stop follow(halo_pilot *pilot, double most_late, halo_message *reason) {
    const long attitudes = pilot->telemetry.feeds[HALO_FEED_ATTITUDE].count;
    if (attitudes == pilot->attitudes)
        return HALO_STOP_NONE;
    pilot->attitudes = attitudes;
    HALO_UNLESS_STOPPED(halo_course_follow(&pilot->course, &pilot->telemetry, most_late, reason));
    pilot->sampled = true;
    return pilot->course.output.finished ? halo_stop_for(GOAL, reason, "the route is complete") : HALO_STOP_NONE;
}

static halo_stop fly(halo_pilot *pilot, halo_message *reason) {
    const halo_telemetry *telemetry = &pilot->telemetry;
    HALO_UNLESS_STOPPED(check_vehicle(pilot, reason));
    HALO_UNLESS_STOPPED(halo_check_failsafes(telemetry, reason));
    HALO_UNLESS_STOPPED(halo_check_continuity(telemetry, reason));
    HALO_UNLESS_STOPPED(halo_helm_check_obeyed(&pilot->helm, telemetry, reason));
    HALO_UNLESS_STOPPED(follow(pilot, halo_feed_kinds[HALO_FEED_ATTITUDE].stale, reason));
    HALO_UNLESS_STOPPED(halo_course_check(&pilot->course, reason));
    halo_helm_hold(&pilot->helm, telemetry, halo_sticks_of(pilot->course.output.demands), pilot->sampled,
                   &pilot->outbox);
    return HALO_STOP_NONE;
}

static halo_stop check_overheard(const halo_pilot *pilot, halo_message *reason) {
    for (int i = HALO_FEED_ATTITUDE; i <= HALO_FEED_POSITION; i++)
        if (halo_since(&pilot->telemetry, pilot->telemetry.feeds[i].heard) > SHADOW_SILENCE)
            return halo_stop_for(STALE, reason, "no %s has come for %g s, and a shadow cannot ask for it",
                                 i == HALO_FEED_ATTITUDE ? "ATTITUDE" : halo_feed_kinds[i].name, SHADOW_SILENCE);
    return check_origin_known(pilot, reason);
}

/* Someone else is flying, so nothing that they do is a reason to stop. */
static halo_stop shadow(halo_pilot *pilot, halo_message *reason) {
    const halo_stop lacking = check_overheard(pilot, reason);
    if (pilot->phase == HALO_PHASE_FLYING)
        return lacking ? lacking : follow(pilot, SHADOW_SILENCE, reason);
    if (lacking)
        return await(pilot, ASKING_TIME, lacking);
    halo_course_lay(&pilot->course, &pilot->telemetry, reason);
    enter(pilot, HALO_PHASE_FLYING);
    return HALO_STOP_NONE;
}

static halo_stop decide(halo_pilot *pilot, halo_message *reason) {
    if (pilot->phase == HALO_PHASE_LISTENING)
        return find(pilot, reason);
    if (pilot->shadow)
        return shadow(pilot, reason);
    halo_telemetry_ask(&pilot->telemetry, &pilot->outbox);
    if (pilot->phase == HALO_PHASE_ASKING)
        return ask(pilot, reason);
    return pilot->phase == HALO_PHASE_PROBING ? probe(pilot, reason) : fly(pilot, reason);
}

void halo_pilot_tick(halo_pilot *pilot, double now) {
    pilot->telemetry.now.own = now;
    pilot->outbox.size = 0;
    pilot->sampled = false;
    if (pilot->phase < HALO_PHASE_LETTING_GO) {
        halo_message reason;
        const halo_stop stop = decide(pilot, &reason);
        if (stop)
            halo_pilot_stop(pilot, stop, reason.text);
    }
    if (pilot->phase == HALO_PHASE_LETTING_GO && halo_helm_let_go(&pilot->helm, &pilot->telemetry, &pilot->outbox))
        pilot->phase = HALO_PHASE_OVER;
    if (!pilot->shadow && now - pilot->beat >= HEARTBEAT_PERIOD) {
        pilot->beat = now;
        halo_send_heartbeat(&pilot->outbox);
    }
}
