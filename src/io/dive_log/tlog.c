/* A telemetry log. A record is a big-endian count of microseconds since 1970, then one MAVLink 1 or 2 frame. */
#include "io/dive_log/dive_log.h"

enum { STAMP = 8, MAGIC_1 = 0xFE, MAGIC_2 = 0xFD, SEARCHED = 1024 };

/* A stamp's first byte stays 0 until the year 4253, and its second below 32 until 2255. */
static bool starts_record(const uint8_t *at, const uint8_t *end) {
    return end - at > STAMP && at[0] == 0 && at[1] < 32 && (at[STAMP] == MAGIC_1 || at[STAMP] == MAGIC_2);
}

/* With its stamp; 0 if it runs past the end. */
static size_t length_of(const uint8_t *record, const uint8_t *end) {
    enum { FRAMING_1 = 8, FRAMING_2 = 12, SIGNATURE = 13 };
    const uint8_t *frame = record + STAMP;
    if (end - frame < FRAMING_1)
        return 0;
    const size_t length = STAMP + frame[1] + (*frame == MAGIC_1 ? FRAMING_1 : FRAMING_2 + (frame[2] & 1) * SIGNATURE);
    return length <= (size_t)(end - record) ? length : 0;
}

static bool is_followed(const uint8_t *record, const uint8_t *end) {
    const size_t length = length_of(record, end);
    return length > 0 && starts_record(record + length, end);
}

/* Its start may be damaged, but then three records in a row are needed. */
bool halo_tlog_recognises(const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size;
    for (const uint8_t *at = bytes; at < end && at - bytes < SEARCHED; at++)
        if (starts_record(at, end) &&
            (at == bytes || (is_followed(at, end) && is_followed(at + length_of(at, end), end))))
            return true;
    return false;
}

#ifdef HALO_MAVLINK

#include "math/vector.h"

#include <ardupilotmega/mavlink.h>
#include <stdlib.h>

#define RESTART 5.0 /* s that the autopilot's clock must go back by */

typedef struct {
    const uint8_t *at, *end;
    size_t skipped;
    double stamp; /* s */
    mavlink_message_t message;
} frames;

static bool is_read(uint32_t id) {
    return id == MAVLINK_MSG_ID_HEARTBEAT || id == MAVLINK_MSG_ID_PARAM_VALUE || id == MAVLINK_MSG_ID_ATTITUDE ||
           id == MAVLINK_MSG_ID_ATTITUDE_QUATERNION || id == MAVLINK_MSG_ID_LOCAL_POSITION_NED ||
           id == MAVLINK_MSG_ID_GLOBAL_POSITION_INT || id == MAVLINK_MSG_ID_SERVO_OUTPUT_RAW ||
           id == MAVLINK_MSG_ID_EKF_STATUS_REPORT;
}

/* False if the checksum is bad. MAVLink 2 leaves out a payload's last zeros. */
static bool unpack(const uint8_t *frame, int header, mavlink_message_t *message) {
    const mavlink_msg_entry_t *entry = mavlink_get_msg_entry(message->msgid);
    const int length = frame[1];
    uint16_t checksum = crc_calculate(frame + 1, header - 1 + length);
    crc_accumulate(entry->crc_extra, &checksum);
    memset(message->payload64, 0, entry->max_msg_len);
    memcpy(message->payload64, frame + header, length);
    message->len = entry->max_msg_len;
    return checksum == (frame[header + length] | frame[header + length + 1] << 8);
}

/* Reads the whole record at `f->at`. Messages that are not wanted go unchecked, if a record or the end follows. */
static bool is_sound(frames *f, size_t length) {
    const uint8_t *frame = f->at + STAMP, *next = f->at + length;
    const bool old = *frame == MAGIC_1;
    f->message.msgid = old ? frame[5] : frame[7] | frame[8] << 8 | frame[9] << 16;
    if (!is_read(f->message.msgid))
        return starts_record(next, f->end) || f->end - next <= STAMP;
    uint64_t stamp = 0;
    for (int i = 0; i < STAMP; i++)
        stamp = stamp << 8 | f->at[i];
    f->stamp = (double)stamp / 1e6;
    f->message.sysid = frame[old ? 3 : 5];
    f->message.compid = frame[old ? 4 : 6];
    return unpack(frame, old ? 6 : 10, &f->message);
}

/* Moves to the next sound message of a kind that is read. */
static bool next_message(frames *f) {
    while (f->end - f->at > STAMP) {
        const bool starts = starts_record(f->at, f->end);
        const size_t length = starts ? length_of(f->at, f->end) : 0;
        if (starts && length == 0)
            return false;
        const bool sound = starts && is_sound(f, length);
        f->at += sound ? length : 1;
        f->skipped += !sound;
        if (sound && is_read(f->message.msgid))
            return true;
    }
    return false;
}

typedef struct {
    int samples; /* of attitude and of outputs */
    bool is_autopilot, is_submarine;
} sender;

static int sender_of(const mavlink_message_t *message) { return message->sysid << 8 | message->compid; }

static bool outranks(const sender *a, const sender *b) {
    if ((a->samples > 0) != (b->samples > 0))
        return a->samples > 0;
    if (a->is_submarine != b->is_submarine)
        return a->is_submarine;
    return a->is_autopilot != b->is_autopilot ? a->is_autopilot : a->samples > b->samples;
}

/* Ground stations, cameras, DVLs and boats share the link. */
static halo_status choose_sender(frames f, halo_dive_log *log, int *chosen, halo_message *message) {
    enum { SENDERS = 1 << 16 };
    sender *senders = calloc(SENDERS, sizeof *senders);
    if (!senders)
        return halo_out_of_memory(message);
    int talkers = 0;
    for (*chosen = 0; next_message(&f);) {
        sender *from = &senders[sender_of(&f.message)];
        const uint32_t id = f.message.msgid;
        if (id == MAVLINK_MSG_ID_HEARTBEAT &&
            mavlink_msg_heartbeat_get_autopilot(&f.message) != MAV_AUTOPILOT_INVALID) {
            from->is_autopilot = true;
            from->is_submarine |= mavlink_msg_heartbeat_get_type(&f.message) == MAV_TYPE_SUBMARINE;
        }
        if (id == MAVLINK_MSG_ID_ATTITUDE || id == MAVLINK_MSG_ID_ATTITUDE_QUATERNION ||
            id == MAVLINK_MSG_ID_SERVO_OUTPUT_RAW)
            talkers += from->samples++ == 0;
        if (outranks(from, &senders[*chosen]))
            *chosen = sender_of(&f.message);
    }
    const sender best = senders[*chosen];
    free(senders);
    log->other_vehicle = best.is_autopilot && !best.is_submarine;
    if (talkers > 1)
        halo_note(log->notes, "%d senders report attitude or outputs; only system %d, component %d was read.", talkers,
                  *chosen >> 8, *chosen & 0xFF);
    return HALO_OK;
}

/* Samples are timed by the autopilot, since the link delays them unevenly. Each time it restarts, its clock is set to
 * go on from the log's. */
typedef struct {
    halo_dive_log *log;
    double uptime, stamp; /* s, at the latest sample; NaN before the first */
    double offset;
} autopilot_clock;

static double time_of(autopilot_clock *clock, double uptime, double stamp) {
    if (uptime < clock->uptime - RESTART) {
        clock->offset += clock->uptime - uptime + fmax(stamp - clock->stamp, RESTART);
        halo_note(clock->log->notes, "The autopilot restarts during the log; times run on across that.");
    }
    clock->uptime = uptime;
    clock->stamp = stamp;
    return clock->offset + uptime;
}

/* Their time is 32 bits of microseconds, which wrap every 72 minutes, so it is placed by that of other messages. If it
 * is far from that, as after a restart, the log's own stamp is used. */
static void read_pulses(const frames *f, const autopilot_clock *clock) {
    const double wrap = 4294.967296;
    mavlink_servo_output_raw_t m;
    mavlink_msg_servo_output_raw_decode(&f->message, &m);
    const double pulses[] = {m.servo1_raw,  m.servo2_raw,  m.servo3_raw,  m.servo4_raw,  m.servo5_raw,  m.servo6_raw,
                             m.servo7_raw,  m.servo8_raw,  m.servo9_raw,  m.servo10_raw, m.servo11_raw, m.servo12_raw,
                             m.servo13_raw, m.servo14_raw, m.servo15_raw, m.servo16_raw};
    const double expected = clock->uptime + f->stamp - clock->stamp, wrapped = m.time_usec / 1e6;
    const double microseconds = m.time_usec + (isnan(expected) ? 0 : round((expected - wrapped) / wrap) * 4294967296.0);
    const double uptime = fabs(microseconds / 1e6 - expected) > RESTART ? expected : microseconds / 1e6;
    if (m.port == 0)
        halo_dive_log_add(clock->log, HALO_DIVE_PULSES, 0, "SERVO_OUTPUT_RAW", clock->offset + uptime, pulses);
}

static void read_attitude(const frames *f, autopilot_clock *clock) {
    mavlink_attitude_t m;
    mavlink_msg_attitude_decode(&f->message, &m);
    const double time = time_of(clock, m.time_boot_ms / 1e3, f->stamp);
    halo_dive_log_add(clock->log, HALO_DIVE_ATTITUDE, 0, "ATTITUDE", time, (double[]){m.roll, m.pitch, m.yaw});
    halo_dive_log_add(clock->log, HALO_DIVE_RATES, 0, "ATTITUDE", time,
                      (double[]){m.rollspeed, m.pitchspeed, m.yawspeed});
}

static void read_quaternion(const frames *f, autopilot_clock *clock) {
    mavlink_attitude_quaternion_t m;
    mavlink_msg_attitude_quaternion_decode(&f->message, &m);
    const double time = time_of(clock, m.time_boot_ms / 1e3, f->stamp);
    float roll = 0, pitch = 0, yaw = 0;
    mavlink_quaternion_to_euler((float[]){m.q1, m.q2, m.q3, m.q4}, &roll, &pitch, &yaw);
    halo_dive_log_add(clock->log, HALO_DIVE_ATTITUDE, 1, "ATTITUDE_QUATERNION", time, (double[]){roll, pitch, yaw});
    halo_dive_log_add(clock->log, HALO_DIVE_RATES, 1, "ATTITUDE_QUATERNION", time,
                      (double[]){m.rollspeed, m.pitchspeed, m.yawspeed});
}

static void read_local(const frames *f, autopilot_clock *clock) {
    mavlink_local_position_ned_t m;
    mavlink_msg_local_position_ned_decode(&f->message, &m);
    halo_dive_log_add(clock->log, HALO_DIVE_MOTION, 0, "LOCAL_POSITION_NED",
                      time_of(clock, m.time_boot_ms / 1e3, f->stamp), (double[]){m.x, m.y, m.z, m.vx, m.vy, m.vz});
}

/* It is sent even when there is no position, and then still has the depth. */
static void read_global(const frames *f, autopilot_clock *clock) {
    mavlink_global_position_int_t m;
    mavlink_msg_global_position_int_decode(&f->message, &m);
    halo_dive_log_add(clock->log, HALO_DIVE_MOTION, 1, "GLOBAL_POSITION_INT",
                      time_of(clock, m.time_boot_ms / 1e3, f->stamp),
                      (double[]){NAN, NAN, m.relative_alt / -1e3, m.vx / 1e2, m.vy / 1e2, m.vz / 1e2});
}

static void read_message(const frames *f, autopilot_clock *clock) {
    const mavlink_message_t *m = &f->message;
    char name[MAVLINK_MSG_PARAM_VALUE_FIELD_PARAM_ID_LEN];
    switch (m->msgid) {
    case MAVLINK_MSG_ID_HEARTBEAT:
        halo_dive_log_flag(clock->log, HALO_DIVE_DISARMED,
                           !(mavlink_msg_heartbeat_get_base_mode(m) & MAV_MODE_FLAG_SAFETY_ARMED));
        break;
    case MAVLINK_MSG_ID_EKF_STATUS_REPORT:
        halo_dive_log_flag(clock->log, HALO_DIVE_UNAIDED,
                           mavlink_msg_ekf_status_report_get_flags(m) & EKF_CONST_POS_MODE);
        break;
    case MAVLINK_MSG_ID_PARAM_VALUE:
        mavlink_msg_param_value_get_param_id(m, name);
        halo_dive_log_parameter(clock->log, name, mavlink_msg_param_value_get_param_value(m));
        break;
    case MAVLINK_MSG_ID_ATTITUDE:
        read_attitude(f, clock);
        break;
    case MAVLINK_MSG_ID_ATTITUDE_QUATERNION:
        read_quaternion(f, clock);
        break;
    case MAVLINK_MSG_ID_LOCAL_POSITION_NED:
        read_local(f, clock);
        break;
    case MAVLINK_MSG_ID_GLOBAL_POSITION_INT:
        read_global(f, clock);
        break;
    default:
        read_pulses(f, clock);
    }
}

/* So that outputs which come before any other sample can be placed too. */
static autopilot_clock first_clock(frames f, int chosen, halo_dive_log *log) {
    while (next_message(&f))
        if (sender_of(&f.message) == chosen && f.message.msgid >= MAVLINK_MSG_ID_ATTITUDE &&
            f.message.msgid <= MAVLINK_MSG_ID_GLOBAL_POSITION_INT) /* all four start with time_boot_ms */
            return (autopilot_clock){log, mavlink_msg_attitude_get_time_boot_ms(&f.message) / 1e3, f.stamp, 0};
    return (autopilot_clock){log, NAN, NAN, 0};
}

halo_status halo_tlog_read(const uint8_t *bytes, size_t size, halo_dive_log *log, halo_message *message) {
    frames f = {.at = bytes, .end = bytes + size};
    int chosen = 0;
    HALO_TRY(choose_sender(f, log, &chosen, message));
    autopilot_clock clock = first_clock(f, chosen, log);
    while (next_message(&f))
        if (sender_of(&f.message) == chosen)
            read_message(&f, &clock);
    log->skipped = f.skipped;
    log->cut_short = f.at < f.end;
    return HALO_OK;
}

#else

halo_status halo_tlog_read(const uint8_t *bytes, size_t size, halo_dive_log *log, halo_message *message) {
    (void)bytes;
    (void)size;
    return halo_fail(
        message, "%s: this build lacks MAVLink, which a .tlog needs; pip install pymavlink and build again", log->path);
}

#endif
