/* MAVLink frames: finding them among the bytes that arrive, and the only four messages that a pilot sends. */
#ifndef HALO_ARDUSUB_PILOT_WIRE_H
#define HALO_ARDUSUB_PILOT_WIRE_H

#include <ardupilotmega/mavlink.h>
#include <stdbool.h>

enum { HALO_STICKS = 6, HALO_PILOT_COMPONENT = MAV_COMP_ID_PATHPLANNER };

/* MAVLink system ids. */
typedef struct {
    uint8_t vehicle, station;
} halo_ids;

/* RC channels 1 to 6, in microseconds: pitch, roll, throttle, yaw, forward and lateral. 0 releases a channel. */
typedef struct {
    uint16_t of[HALO_STICKS];
} halo_sticks;

/* Bytes that may be the start of a frame. */
typedef struct {
    uint8_t bytes[MAVLINK_MAX_PACKET_LEN];
    size_t size;
} halo_inbox;

/* Takes bytes from `*at`, up to `end`, until they complete a sound frame; false once they run out. A frame may span
 * calls, and a damaged one costs none of those after it. */
bool halo_inbox_next(halo_inbox *inbox, const uint8_t **at, const uint8_t *end, mavlink_message_t *frame);

typedef struct {
    halo_ids ids;
    mavlink_status_t as_station, as_component; /* each sender numbers its frames */
    uint8_t bytes[1200];
    size_t size;
} halo_outbox;

void halo_send_heartbeat(halo_outbox *outbox);
void halo_send_sticks(halo_outbox *outbox, halo_sticks sticks);
void halo_ask_for_parameter(halo_outbox *outbox, const char *name);
/* A `period` of 0 asks for the message once. */
void halo_ask_for_message(halo_outbox *outbox, int id, double period);

#endif
