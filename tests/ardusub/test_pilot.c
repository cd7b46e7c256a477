#include "check.h"

#ifdef HALO_MAVLINK
#include "ardusub/autopilot.h"
#include "base/file.h"
#include "math/random.h"

static const halo_sticks neutral = {{1500, 1500, 1500, 1500, 1500, 1500}}, released;
static bench b;

static bool is_command(int index, halo_sticks sticks) {
    return memcmp(&b.commands[index].sticks, &sticks, sizeof sticks) == 0;
}

static void prepare(void) { bench_init(&b, (halo_pilot_request){0}); }

static void fly_for(double seconds) {
    bench_run(&b, HALO_PHASE_FLYING, 1);
    bench_run(&b, HALO_PHASE_OVER, seconds);
    if (b.pilot.phase != HALO_PHASE_FLYING)
        fail_msg("%s", b.pilot.reason.text);
}

static void take_off(void) {
    prepare();
    fly_for(1);
    assert_above(b.sticks.of[4], 1530);
}

/* Returns how many times neutral went out. The first must go within `delay`, and nothing but releases may follow. */
static int assert_lets_go(halo_stop stop, double delay, const char *words) {
    const double began = bench_time(&b);
    int i = b.command_count, neutrals = 0;
    bench_run(&b, HALO_PHASE_OVER, 100);
    assert_string_equal(halo_stop_names[b.pilot.stop], halo_stop_names[stop]);
    assert_contains(b.pilot.reason.text, words);
    while (i < b.command_count && !is_command(i, neutral))
        i++;
    assert_true(i < b.command_count);
    const double first = b.commands[i].time;
    assert_below(first - began, delay);
    for (; is_command(i, neutral); i++)
        neutrals++;
    assert_true(i < b.command_count);
    assert_above(b.commands[i].time - first, 0.2);
    for (; i < b.command_count; i++)
        assert_true(is_command(i, released));
    return neutrals;
}

/* No stick may have moved far enough to turn a thruster. */
static void assert_refuses(bool probed, const char *words) {
    bench_run(&b, HALO_PHASE_OVER, 20);
    assert_int_equal(b.pilot.phase, HALO_PHASE_OVER);
    assert_contains(b.pilot.reason.text, words);
    assert_int_equal(b.pilot.course.decisions, 0);
    assert_int_equal(b.command_count > 0, probed);
    for (int i = 0; i < b.command_count; i++)
        for (int channel = 0; channel < HALO_STICKS && !is_command(i, released); channel++)
            assert_near(b.commands[i].sticks.of[channel], 1500, 24);
}

#define REFUSES(change, probed, words) (prepare(), (change), assert_refuses(probed, words))
#define LETS_GO(change, stop, delay, words) (take_off(), (change), assert_lets_go(HALO_STOP_##stop, delay, words))

static void set(const char *name, float value) {
    b.odd_parameter = name;
    b.odd_value = value;
}

static void turn(double roll, double yaw) {
    const quaternion q = quaternion_of((vec3){roll, 0, yaw});
    b.attitude = (mavlink_attitude_quaternion_t){.q1 = (float)q.w, (float)q.v.x, (float)q.v.y, (float)q.v.z};
}

static void push_joystick(int16_t x) {
    const mavlink_manual_control_t joystick = {.target = 1, .x = x, .z = 500};
    DELIVER_FROM(&b, 255, 190, manual_control, &joystick);
}

TEST(a_vehicle_that_is_not_ready_is_refused) {
    REFUSES(b.silent = true, false, "no autopilot was heard");
    REFUSES(b.system = 7, false, "--ids 7,255");
    REFUSES(b.component = 0, false, "component 0 of system 1");
    REFUSES(b.silent_message = MAVLINK_MSG_ID_HEARTBEAT, false, "MAVLink came, but no autopilot's HEARTBEAT");
    REFUSES(b.heartbeat.type = MAV_TYPE_QUADROTOR, false, "is not ArduSub");
    REFUSES(b.heartbeat.custom_mode = 2, false, "only in MANUAL");
    REFUSES(b.heartbeat.base_mode = 81, false, "never arms");
    REFUSES(b.deaf = true, false,
            "for FRAME_CONFIG, SYSID_MYGCS or MAV_GCS_SYSID, FS_PILOT_INPUT, FS_PILOT_TIMEOUT, MOT_1");
    REFUSES((set("MOT_7_DIRECTION", NAN), b.silent_message = MAVLINK_MSG_ID_SYS_STATUS), false,
            "for MOT_7_DIRECTION. Also, the autopilot sends no SYS_STATUS");
    REFUSES(set("FRAME_CONFIG", 1), false, "FRAME_CONFIG is 1");
    REFUSES(set("MAV_GCS_SYSID", 254), false, "--ids 1,254");
    REFUSES(set("MOT_8_DIRECTION", -1), false, "--directions=1,1,1,1,1,1,1,-1");
    REFUSES(set("FS_PILOT_INPUT", 0), false, "would run on");
    REFUSES(set("FS_PILOT_TIMEOUT", 60), false, "would run on");
    REFUSES(b.silent_message = MAVLINK_MSG_ID_LOCAL_POSITION_NED, false, "needs a DVL");
    REFUSES(b.filter.flags = 167, false, "has no position");
    REFUSES(b.filter.compass_variance = 1.5F, false, "rejecting");
    REFUSES(b.position.z = 3.9F, false, "starts 1.1 m away (0.3 north, 0.0 east, 1.1 down)");
    REFUSES(turn(0, 1), false, "heading of 0 degrees");
    REFUSES((b.pilot.course.anchor.kind = HALO_ANCHOR_HERE, b.position.z = -2), false, "2.0 m above the surface");
    REFUSES(b.pilot.course.anchor.kind = HALO_ANCHOR_GEOGRAPHIC, false, "no GPS_GLOBAL_ORIGIN");
    REFUSES(b.sticks.of[0] = 1540, false, "channel 1 is at 1540 us");
    REFUSES(b.frozen_sticks = true, true, "does not show pilot's RC_CHANNELS_OVERRIDE");
    REFUSES(b.yaw_gain = 0.8, true, "in yaw, output 1 is 1516 us, not 1520");
    REFUSES(b.heartbeat.system_status = MAV_STATE_CRITICAL, true, "failsafe");
}

TEST(channels_that_nothing_has_written_are_not_a_joystick) {
    prepare();
    b.sticks = (halo_sticks){{0, 0, 0, UINT16_MAX, UINT16_MAX, UINT16_MAX}};
    fly_for(1);
    assert_above(b.sticks.of[4], 1530);
}

TEST(each_hazard_brings_neutral_then_release) {
    const mavlink_fence_status_t breach = {.breach_status = 1};
    LETS_GO(b.silent = true, STALE, 0.4, "no new ATTITUDE_QUATERNION");
    LETS_GO(b.silent_message = MAVLINK_MSG_ID_LOCAL_POSITION_NED, STALE, 0.4, "no new LOCAL_POSITION_NED");
    LETS_GO(b.silent_message = MAVLINK_MSG_ID_HEARTBEAT, STALE, 2.6, "no new HEARTBEAT");
    LETS_GO(b.boot_ms = 0, STALE, 0.4, "as after a reboot");
    LETS_GO(b.filter.flags = 167, UNHEALTHY, 0.03, "has no position");
    LETS_GO(b.filter.velocity_variance = 1.5F, UNHEALTHY, 2.1, "rejecting");
    LETS_GO(b.health.onboard_control_sensors_health &= ~8U, UNHEALTHY, 0.03, "depth sensor");
    LETS_GO(b.heartbeat.system_status = MAV_STATE_CRITICAL, UNHEALTHY, 0.03, "failsafe");
    LETS_GO(b.position.vy = NAN, UNHEALTHY, 0.03, "not finite");
    LETS_GO(b.attitude.q1 = 0, UNHEALTHY, 0.03, "not finite");
    LETS_GO(turn(1.1, 0), UNHEALTHY, 0.03, "tilted");
    LETS_GO(b.position.y += 0.5F, FILTER_RESET, 0.03, "jumped by 0.50 m");
    LETS_GO(turn(0, 0.35), FILTER_RESET, 0.03, "jumped by 20 degrees");
    LETS_GO(b.position.vx = -1, FENCE, 2.75, "over 3 m from the route");
    LETS_GO(b.heartbeat.custom_mode = 2, MODE, 0.03, "mode 2");
    LETS_GO(b.heartbeat.base_mode = 81, MODE, 0.03, "disarmed");
    LETS_GO((b.frozen_sticks = true, b.position.vx = 0.3F), LINK, 1.1, "has not taken up a command");
    LETS_GO(halo_pilot_stop(&b.pilot, HALO_STOP_ERROR, "disk full"), ERROR, 0.005, "disk full");

    take_off();
    DELIVER(&b, fence_status, &breach);
    assert_above(assert_lets_go(HALO_STOP_FENCE, 0.005, "autopilot's fence"), 10);

    const mavlink_heartbeat_t station = {.type = MAV_TYPE_GCS, .autopilot = MAV_AUTOPILOT_INVALID};
    take_off();
    DELIVER_FROM(&b, 255, 190, heartbeat, &station);
    assert_lets_go(HALO_STOP_LINK, 5.01, "ground station");
}

TEST(a_pose_is_held_for_its_dwell_across_the_wrap_of_the_clock) {
    prepare();
    b.boot_ms = UINT32_MAX - 3000;
    fly_for(59);
    assert_lets_go(HALO_STOP_GOAL, 1.1, "complete");
    assert_near(b.pilot.course.input.time, 60, 0.1);
}

TEST(a_centred_joystick_is_answered_at_once_and_a_person_is_not_fought) {
    take_off();
    bench_run(&b, HALO_PHASE_OVER, TICK * (TICKS_A_REPORT - b.ticks % TICKS_A_REPORT - 0.5));
    const int count = b.command_count;
    bench_tick(&b);
    assert_int_equal(b.command_count, count);
    push_joystick(40);
    bench_tick(&b);
    assert_int_equal(b.command_count, count + 1);
    assert_int_equal(LETS_GO(push_joystick(-300), JOYSTICK, 0.005, "steering"), 1);
    assert_int_equal(
        LETS_GO((b.frozen_sticks = true, b.sticks = neutral, b.sticks.of[2] = 1420), JOYSTICK, 0.03, "steering"), 1);
}

TEST(a_feed_that_slows_is_asked_for_again_and_one_that_flows_is_not) {
    take_off();
    const int requests = b.position_requests;
    fly_for(2);
    assert_int_equal(b.position_requests, requests);
    b.silent_message = MAVLINK_MSG_ID_LOCAL_POSITION_NED;
    fly_for(0.3);
    assert_between(b.position_requests - requests, 2, 3);
    b.silent_message = -1;
    fly_for(1);
}

/* Before each frame: an old one again, then a damaged or cut copy, a stranger's, or noise. */
static void meddle(bench *on, const uint8_t *frame, size_t size) {
    enum { KEPT = 32 };
    static struct {
        uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
        size_t size;
    } kept[KEPT];
    static halo_random random;
    static int count;
    if (count == 0)
        random = halo_random_seed(1);
    const int old = halo_random_below(&random, KEPT), at = halo_random_below(&random, (int)size);
    halo_pilot_hear(&on->pilot, bench_time(on), kept[old].bytes, kept[old].size);
    uint8_t *copy = memcpy(kept[count % KEPT].bytes, frame, size);
    kept[count++ % KEPT].size = size;

    uint8_t junk[2 * MAVLINK_MAX_PACKET_LEN] = {0};
    mavlink_message_t stranger;
    memcpy(junk, copy, size);
    if (count % 3 == 0) {
        junk[at] ^= 1 << count % 8;
    } else if (count % 3 == 1) {
        memset(junk + at / 2, 0, size);
    } else {
        mavlink_msg_local_position_ned_pack(1 + count % 2, 2 - count % 2, &stranger, INT32_MAX, 0, 0, 0, 0, 0, 0);
        mavlink_msg_to_send_buffer(junk, &stranger);
    }
    /* In two pieces, and with enough after it to show that a longer frame is not coming. */
    halo_pilot_hear(&on->pilot, bench_time(on), junk, (size_t)at);
    halo_pilot_hear(&on->pilot, bench_time(on), junk + at, sizeof junk - (size_t)at);
}

TEST(repeated_late_damaged_and_strangers_frames_change_no_command) {
    static bench clean;
    for (int meddled = 0; meddled < 2; meddled++) {
        clean = b;
        prepare();
        b.position.vx = 0.2F;
        b.meddle = meddled ? meddle : NULL;
        fly_for(3);
    }
    assert_above(b.command_count, 150);
    assert_int_equal(b.command_count, clean.command_count);
    for (int i = 0; i < b.command_count; i++)
        assert_true(b.commands[i].time == clean.commands[i].time && is_command(i, clean.commands[i].sticks));
}

TEST(repeats_do_not_pass_for_news) {
    take_off();
    const double began = bench_time(&b);
    for (; b.pilot.phase == HALO_PHASE_FLYING && bench_time(&b) < began + 1; b.boot_ms -= 4)
        bench_tick(&b);
    assert_int_equal(b.pilot.stop, HALO_STOP_STALE);
    assert_below(bench_time(&b) - began, 0.4);
}

TEST(a_frame_that_is_cut_short_costs_none_after_it) {
    uint8_t bytes[8 * MAVLINK_MAX_PACKET_LEN];
    mavlink_message_t frame;
    size_t size = 0;
    for (uint32_t i = 0; i < 20; i++) {
        mavlink_msg_local_position_ned_pack(1, 1, &frame, i, 1, 2, 3, 4, 5, 6);
        size += mavlink_msg_to_send_buffer(bytes + size, &frame) - (i % 2 || i > 15 ? 0 : 2 * i + 1);
    }
    halo_inbox inbox = {0};
    unsigned found = 0;
    for (const uint8_t *at = bytes; halo_inbox_next(&inbox, &at, bytes + size, &frame);)
        found |= 1U << mavlink_msg_local_position_ned_get_time_boot_ms(&frame);
    assert_int_equal(found, 0xFAAAA);
}

TEST(a_shadow_sends_nothing_whatever_happens) {
    bench_init(&b, (halo_pilot_request){.shadow = true});
    b.heartbeat.custom_mode = 2;
    b.position.x = 0;
    fly_for(1);
    push_joystick(900);
    fly_for(1);
    assert_above(b.pilot.course.output.demands[0], 0.1);
    b.silent = true;
    bench_run(&b, HALO_PHASE_OVER, 6);
    assert_int_equal(b.pilot.stop, HALO_STOP_STALE);
    assert_int_equal(b.bytes_sent, 0);
}

/* The log's own times are noise between the frames. The counts are pymavlink's. */
TEST(a_real_dive_is_read_and_found_healthy) {
    halo_path path;
    halo_text log;
    halo_message why;
    if (!getenv("HALOCLINE_TEST_DATA"))
        skip();
    assert_int_equal(halo_path_join(getenv("HALOCLINE_TEST_DATA"), "ardusub/heavy.tlog", &path, &why), HALO_OK);
    assert_int_equal(halo_file_read(path.text, 1 << 24, &log, &why), HALO_OK);
    bench_init(&b, (halo_pilot_request){.shadow = true});
    const halo_telemetry *heard = &b.pilot.telemetry;
    for (size_t at = 0; at < log.size; at += 100) {
        halo_pilot_hear(&b.pilot, 0, (uint8_t *)log.data + at, log.size - at < 100 ? log.size - at : 100);
        if (heard->feeds[HALO_FEED_FILTER].count > 0 && halo_check_health(heard, &why))
            fail_msg("%s", why.text);
    }
    halo_text_free(&log);
    assert_int_equal(heard->feeds[HALO_FEED_ATTITUDE].count, 5245);
    assert_int_equal(heard->feeds[HALO_FEED_POSITION].count, 792);
    assert_int_equal(heard->joystick_count, 1450);
    assert_true(heard->joystick_moved);
    assert_near(heard->origin_deg[1], -124.6305732, 1e-9);
    assert_int_equal(halo_setup_check_values(&b.pilot.setup, heard->ids, &why), HALO_STOP_REFUSED);
    assert_contains(why.text, "--directions=-1,-1,1,1,-1,1,1,-1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vehicle_that_is_not_ready_is_refused),
        cmocka_unit_test(channels_that_nothing_has_written_are_not_a_joystick),
        cmocka_unit_test(each_hazard_brings_neutral_then_release),
        cmocka_unit_test(a_pose_is_held_for_its_dwell_across_the_wrap_of_the_clock),
        cmocka_unit_test(a_centred_joystick_is_answered_at_once_and_a_person_is_not_fought),
        cmocka_unit_test(a_feed_that_slows_is_asked_for_again_and_one_that_flows_is_not),
        cmocka_unit_test(repeated_late_damaged_and_strangers_frames_change_no_command),
        cmocka_unit_test(repeats_do_not_pass_for_news),
        cmocka_unit_test(a_frame_that_is_cut_short_costs_none_after_it),
        cmocka_unit_test(a_shadow_sends_nothing_whatever_happens),
        cmocka_unit_test(a_real_dive_is_read_and_found_healthy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
TEST(this_build_lacks_mavlink) { skip(); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(this_build_lacks_mavlink)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
