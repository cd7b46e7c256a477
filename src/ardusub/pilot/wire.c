#include "ardusub/pilot/wire.h"

#include <string.h>

typedef enum { FRAME_UNFINISHED, FRAME_SOUND, FRAME_DAMAGED } frame_state;

/* The size of the frame that the bytes start, as far as they tell it. */
static size_t size_claimed(const halo_inbox *inbox) {
    const uint8_t *bytes = inbox->bytes;
    if (inbox->size < 3)
        return 3;
    if (bytes[0] == MAVLINK_STX_MAVLINK1)
        return 1 + MAVLINK_CORE_HEADER_MAVLINK1_LEN + bytes[1] + MAVLINK_NUM_CHECKSUM_BYTES;
    return MAVLINK_NUM_NON_PAYLOAD_BYTES + bytes[1] +
           (bytes[2] & MAVLINK_IFLAG_SIGNED ? MAVLINK_SIGNATURE_BLOCK_LEN : 0);
}

static frame_state examine(const halo_inbox *inbox, mavlink_message_t *frame) {
    const uint8_t *bytes = inbox->bytes;
    if (inbox->size > 0 && bytes[0] != MAVLINK_STX && bytes[0] != MAVLINK_STX_MAVLINK1)
        return FRAME_DAMAGED;
    const size_t size = size_claimed(inbox);
    if (inbox->size < size)
        return FRAME_UNFINISHED;
    mavlink_message_t partial = {0};
    mavlink_status_t status = {0};
    /* A parser that has given up on this start would go on to find a later frame within it. */
    for (size_t i = 0; i + 1 < size; i++)
        if (mavlink_frame_char_buffer(&partial, &status, bytes[i], frame, NULL) != MAVLINK_FRAMING_INCOMPLETE ||
            status.parse_state == MAVLINK_PARSE_STATE_IDLE)
            return FRAME_DAMAGED;
    return mavlink_frame_char_buffer(&partial, &status, bytes[size - 1], frame, NULL) == MAVLINK_FRAMING_OK
               ? FRAME_SOUND
               : FRAME_DAMAGED;
}

/* MAVLink's own parser would swallow whatever follows a frame that was cut short, so each start is tried in turn. */
bool halo_inbox_next(halo_inbox *inbox, const uint8_t **at, const uint8_t *end, mavlink_message_t *frame) {
    for (;;) {
        const frame_state state = examine(inbox, frame);
        if (state == FRAME_UNFINISHED) {
            if (*at == end)
                return false;
            inbox->bytes[inbox->size++] = *(*at)++;
            continue;
        }
        const size_t used = state == FRAME_SOUND ? size_claimed(inbox) : 1;
        inbox->size -= used;
        memmove(inbox->bytes, inbox->bytes + used, inbox->size);
        if (state == FRAME_SOUND)
            return true;
    }
}

/* Whatever finds no room is asked for again. */
static void post(halo_outbox *outbox, const mavlink_message_t *frame) {
    if (outbox->size + MAVLINK_MAX_PACKET_LEN <= sizeof outbox->bytes)
        outbox->size += mavlink_msg_to_send_buffer(outbox->bytes + outbox->size, frame);
}

/* As a part of the vehicle, so that routers pass on what the joystick sends to it. */
void halo_send_heartbeat(halo_outbox *outbox) {
    mavlink_message_t frame;
    mavlink_msg_heartbeat_pack_status(outbox->ids.vehicle, HALO_PILOT_COMPONENT, &outbox->as_component, &frame,
                                      MAV_TYPE_ONBOARD_CONTROLLER, MAV_AUTOPILOT_INVALID, 0, 0, MAV_STATE_ACTIVE);
    post(outbox, &frame);
}

void halo_send_sticks(halo_outbox *outbox, halo_sticks sticks) {
    const uint16_t *s = sticks.of, other = UINT16_MAX; /* leaves the lights, camera and gripper alone */
    mavlink_message_t frame;
    mavlink_msg_rc_channels_override_pack_status(outbox->ids.station, HALO_PILOT_COMPONENT, &outbox->as_station, &frame,
                                                 outbox->ids.vehicle, MAV_COMP_ID_AUTOPILOT1, s[0], s[1], s[2], s[3],
                                                 s[4], s[5], other, other, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    post(outbox, &frame);
}

void halo_ask_for_parameter(halo_outbox *outbox, const char *name) {
    mavlink_param_request_read_t request = {-1, outbox->ids.vehicle, MAV_COMP_ID_AUTOPILOT1, ""};
    memcpy(request.param_id, name, strnlen(name, sizeof request.param_id));
    mavlink_message_t frame;
    mavlink_msg_param_request_read_encode_status(outbox->ids.station, HALO_PILOT_COMPONENT, &outbox->as_station, &frame,
                                                 &request);
    post(outbox, &frame);
}

void halo_ask_for_message(halo_outbox *outbox, int id, double period) {
    const mavlink_command_long_t command = {
        .target_system = outbox->ids.vehicle,
        .target_component = MAV_COMP_ID_AUTOPILOT1,
        .command = period > 0 ? MAV_CMD_SET_MESSAGE_INTERVAL : MAV_CMD_REQUEST_MESSAGE,
        .param1 = (float)id,
        .param2 = (float)(1e6 * period),
    };
    mavlink_message_t frame;
    mavlink_msg_command_long_encode_status(outbox->ids.station, HALO_PILOT_COMPONENT, &outbox->as_station, &frame,
                                           &command);
    post(outbox, &frame);
}
