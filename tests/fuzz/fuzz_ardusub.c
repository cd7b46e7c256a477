/* The first byte chooses SITL's physics, or a pilot and the phase that it has reached. The rest are packets, each led
 * by a byte of flags and a byte of length. */
#include "fuzz.h"

#include "../ardusub/autopilot.h"
#include "ardusub/physics.h"

typedef struct {
    uint8_t flags, size;
    const uint8_t *bytes;
} packet;

static bool next(const uint8_t **at, const uint8_t *end, packet *p) {
    if (end - *at < 2 || end - *at - 2 < (*at)[1])
        return false;
    *p = (packet){(*at)[0], (*at)[1], *at + 2};
    *at += 2 + p->size;
    return true;
}

static void fuzz_physics(const uint8_t *at, const uint8_t *end) {
    static halo_physics fresh;
    if (!fresh.vehicle.thruster_count &&
        halo_physics_init(&fresh, &(halo_sitl_request){.vehicle = "bluerov2-heavy", .water.current = {1}}, &message))
        abort();
    halo_physics physics = fresh;
    for (packet p; next(&at, end, &p);) {
        halo_text json = {0};
        if (halo_physics_take(&physics, p.bytes, p.size, p.flags & 1) != HALO_PACKET_IGNORED &&
            halo_physics_answer(&physics, &json, &message) != HALO_OK)
            abort();
        halo_text_free(&json);
    }
}

/* A fuzzer cannot guess a checksum, so most packets become the payload of a sound frame. */
static void frame_and_deliver(bench *b, packet p) {
    static const uint8_t ids[15] = {0, 1, 22, 30, 31, 32, 36, 49, 65, 69, 162, 193, 253, 31, 32};
    const mavlink_msg_entry_t *entry = mavlink_get_msg_entry(ids[(p.flags & 15) - 1]);
    mavlink_message_t frame = {.msgid = entry->msgid};
    memcpy(frame.payload64, p.bytes, p.size);
    mavlink_finalize_message(&frame, p.flags & 16 ? 255 : 1, 1, entry->min_msg_len, p.size, entry->crc_extra);
    deliver(b, &frame);
}

/* Whatever it has heard, silence must end the flight, with the sticks at neutral and released. */
static void fuzz_pilot(uint8_t choice, const uint8_t *at, const uint8_t *end) {
    static bench b;
    bench_init(&b, (halo_pilot_request){.shadow = choice & 8});
    bench_run(&b, choice >> 1 & 3, 1);
    for (packet p; next(&at, end, &p);) {
        if (p.flags & 15)
            frame_and_deliver(&b, p);
        else
            halo_pilot_hear(&b.pilot, bench_time(&b), p.bytes, p.size);
        bench_run(&b, HALO_PHASE_OVER, TICK * (p.flags >> 5));
    }
    b.silent = true;
    bench_run(&b, HALO_PHASE_OVER, b.command_count > 0 ? 0.8 : 20);
    if (b.pilot.phase != HALO_PHASE_OVER || (b.pilot.shadow && b.bytes_sent > 0) ||
        (b.command_count > 0 && b.commands[(b.command_count - 1) % MOST_COMMANDS].sticks.of[0] != 0))
        abort();
    for (int i = 0; i < HALO_STICKS; i++)
        if (b.sticks.of[i] != 1500)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] & 1)
        fuzz_physics(data + 1, data + size);
    else if (size > 0)
        fuzz_pilot(data[0], data + 1, data + size);
    return 0;
}
