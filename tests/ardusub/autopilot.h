/* An autopilot without physics or sockets, for a pilot to talk to. Tests change its members between steps. */
#ifndef HALO_TESTS_ARDUSUB_AUTOPILOT_H
#define HALO_TESTS_ARDUSUB_AUTOPILOT_H

#include "ardusub/pilot/fitness.h"
#include "ardusub/pilot/pilot.h"
#include "study/controllers.h"

#include <stdlib.h>
#include <string.h>

#define TICK 0.004

enum { TICKS_A_REPORT = 5, MOST_COMMANDS = 4096 };

typedef struct bench bench;
struct bench {
    halo_pilot pilot;
    long ticks;

    uint8_t system, component;
    uint32_t boot_ms; /* when the test begins */
    mavlink_heartbeat_t heartbeat;
    mavlink_attitude_quaternion_t attitude;
    mavlink_local_position_ned_t position;
    mavlink_ekf_status_report_t filter;
    mavlink_sys_status_t health;
    const char *odd_parameter;
    float odd_value;
    double yaw_gain;
    int silent_message; /* its id; -1 for none */
    bool silent, deaf, frozen_sticks;
    halo_sticks sticks;
    void (*meddle)(bench *b, const uint8_t *frame, size_t size); /* called before each frame arrives */

    size_t bytes_sent;
    int position_requests, command_count;
    struct {
        double time;
        halo_sticks sticks;
    } commands[MOST_COMMANDS];
};

static inline double bench_time(const bench *b) { return TICK * (double)b->ticks; }

static inline void deliver(bench *b, const mavlink_message_t *frame) {
    uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
    const size_t size = mavlink_msg_to_send_buffer(bytes, frame);
    if (b->silent || (int)frame->msgid == b->silent_message)
        return;
    if (b->meddle)
        b->meddle(b, bytes, size);
    halo_pilot_hear(&b->pilot, bench_time(b), bytes, size);
}

#define DELIVER_FROM(b, system, component, name, fields)                  \
    do {                                                                  \
        mavlink_message_t encoded;                                        \
        mavlink_msg_##name##_encode(system, component, &encoded, fields); \
        deliver(b, &encoded);                                             \
    } while (0)
#define DELIVER(b, name, fields) DELIVER_FROM(b, (b)->system, (b)->component, name, fields)

/* The Heavy's mixer, by motor, over channels 1 to 6. */
static inline uint16_t output_of(const bench *b, int motor) {
    static const int factors[8][6] = {{0, 0, 0, 1, -1, 1}, {0, 0, 0, -1, -1, -1}, {0, 0, 0, -1, 1, 1},
                                      {0, 0, 0, 1, 1, -1}, {-1, 1, -1, 0, 0, 0},  {-1, -1, -1, 0, 0, 0},
                                      {1, 1, -1, 0, 0, 0}, {1, -1, -1, 0, 0, 0}};
    double output = 1500;
    for (int i = 0; i < 6; i++)
        output += factors[motor][i] * (b->sticks.of[i] - 1500) * (i == 3 ? b->yaw_gain : 1);
    return (uint16_t)clamp(output, 1100, 1900);
}

static inline void report(bench *b) {
    const uint32_t stamp = b->boot_ms + 4 * (uint32_t)b->ticks;
    const uint16_t *s = b->sticks.of;
    const mavlink_rc_channels_t sticks = {.time_boot_ms = stamp, s[0], s[1], s[2], s[3], s[4], s[5]};
    const mavlink_servo_output_raw_t outputs = {.time_usec = 1000 * stamp,
                                                output_of(b, 0),
                                                output_of(b, 1),
                                                output_of(b, 2),
                                                output_of(b, 3),
                                                output_of(b, 4),
                                                output_of(b, 5),
                                                output_of(b, 6),
                                                output_of(b, 7)};
    b->attitude.time_boot_ms = b->position.time_boot_ms = stamp;
    b->position.x += (float)(TICKS_A_REPORT * TICK) * b->position.vx;
    DELIVER(b, heartbeat, &b->heartbeat);
    DELIVER(b, local_position_ned, &b->position);
    DELIVER(b, attitude_quaternion, &b->attitude);
    DELIVER(b, rc_channels, &sticks);
    DELIVER(b, servo_output_raw, &outputs);
    DELIVER(b, ekf_status_report, &b->filter);
    DELIVER(b, sys_status, &b->health);
}

static inline void answer_parameter(bench *b, const mavlink_message_t *frame) {
    mavlink_param_value_t answer = {0};
    char name[17] = "";
    mavlink_msg_param_request_read_get_param_id(frame, name);
    memcpy(answer.param_id, name, sizeof answer.param_id);
    answer.param_value = b->odd_parameter && strcmp(name, b->odd_parameter) == 0 ? b->odd_value
                         : strcmp(name, "MAV_GCS_SYSID") == 0                    ? 255
                         : strncmp(name, "MOT_", 4) == 0                         ? 1
                                                                                 : 2;
    if (strcmp(name, "SYSID_MYGCS") != 0)
        DELIVER(b, param_value, &answer);
}

static inline void take_sticks(bench *b, const mavlink_message_t *frame) {
    mavlink_rc_channels_override_t m;
    mavlink_msg_rc_channels_override_decode(frame, &m);
    const halo_sticks sticks = {{m.chan1_raw, m.chan2_raw, m.chan3_raw, m.chan4_raw, m.chan5_raw, m.chan6_raw}};
    for (int i = 0; i < HALO_STICKS; i++)
        if (sticks.of[0] ? sticks.of[i] < 1100 || sticks.of[i] > 1900 : sticks.of[i] != 0)
            abort();
    b->commands[b->command_count % MOST_COMMANDS].time = bench_time(b);
    b->commands[b->command_count++ % MOST_COMMANDS].sticks = sticks;
    if (sticks.of[0] && !b->frozen_sticks)
        b->sticks = sticks;
}

/* Aborts on anything that a pilot must never send, such as a command to arm. */
static inline void obey(bench *b, const mavlink_message_t *frame) {
    if (frame->msgid == MAVLINK_MSG_ID_RC_CHANNELS_OVERRIDE) {
        take_sticks(b, frame);
    } else if (frame->msgid == MAVLINK_MSG_ID_PARAM_REQUEST_READ) {
        if (!b->deaf)
            answer_parameter(b, frame);
    } else if (frame->msgid == MAVLINK_MSG_ID_COMMAND_LONG) {
        const int command = mavlink_msg_command_long_get_command(frame);
        if (command != MAV_CMD_SET_MESSAGE_INTERVAL && command != MAV_CMD_REQUEST_MESSAGE)
            abort();
        b->position_requests += mavlink_msg_command_long_get_param1(frame) == MAVLINK_MSG_ID_LOCAL_POSITION_NED;
    } else if (frame->msgid != MAVLINK_MSG_ID_HEARTBEAT) {
        abort();
    }
}

static inline void bench_tick(bench *b) {
    if (++b->ticks % TICKS_A_REPORT == 0)
        report(b);
    halo_pilot_tick(&b->pilot, bench_time(b));
    const halo_outbox *outbox = &b->pilot.outbox;
    b->bytes_sent += outbox->size;
    mavlink_message_t partial = {0}, frame;
    mavlink_status_t status = {0};
    for (size_t i = 0; i < outbox->size; i++)
        if (mavlink_frame_char_buffer(&partial, &status, outbox->bytes[i], &frame, NULL) == MAVLINK_FRAMING_OK)
            obey(b, &frame);
}

/* Until the phase is reached, or for that long. */
static inline void bench_run(bench *b, halo_phase phase, double seconds) {
    for (const double end = bench_time(b) + seconds; b->pilot.phase < phase && bench_time(b) < end;)
        bench_tick(b);
}

/* The vehicle is ready, and at rest 0.3 m from the start of `field-hover`, which `pid` flies. */
static inline void bench_init(bench *b, halo_pilot_request request) {
    static halo_scenario *scenario;
    static halo_controller *controller;
    static halo_arena memory;
    const halo_scenario_changes changes = {.vehicle = "bluerov2-heavy-ardusub"};
    halo_message why;
    if (!scenario && (halo_scenario_load("field-hover", &changes, &scenario, &why) ||
                      halo_controller_load("pid", scenario, &controller, &why)))
        abort();
    request.anchor = (halo_anchor){HALO_ANCHOR_LOCAL, {10, 20, 0}};
    request.directions = (halo_motor_directions){8, {1, 1, 1, 1, 1, 1, 1, 1}};
    if (halo_pilot_check_fit(scenario, controller, &request, &why))
        abort();
    *b = (bench){.system = 1,
                 .component = 1,
                 .boot_ms = 60000,
                 .heartbeat = {.custom_mode = 19, .type = 12, .autopilot = 3, .base_mode = 209, .system_status = 4},
                 .attitude.q1 = 1,
                 .position = {.x = 9.7F, .y = 20, .z = 5},
                 .filter.flags = 831,
                 /* A real vehicle's, whose GPS is unhealthy. */
                 .health = {.onboard_control_sensors_enabled = 304127023, .onboard_control_sensors_health = 321952783},
                 .yaw_gain = 1,
                 .silent_message = -1,
                 .sticks = {{1500, 1500, 1500, 1500, 1500, 1500}}};
    halo_arena_free(&memory);
    if (halo_pilot_init(&b->pilot, scenario, &controller->callbacks, &request, 0, &memory, &why))
        abort();
}

#endif
