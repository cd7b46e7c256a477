#include "ardusub/pilot/helm.h"

#include "ardusub/motors.h"

#include <stdlib.h>
#include <string.h>

/* s. ArduSub reads its sticks every 20 ms; repeating any faster could hide a person's from its reports. */
#define REPEAT 0.023
#define MOST_DELAY 1.0 /* s until sticks that were sent are reported */

enum { CENTRED = 25 }; /* microseconds from neutral, within which a thruster does not turn */
enum { NEUTRALS = 12, RELEASES = 3 };

/* In MANUAL mode the channels are linear, without their dead zones (ArduSub/mode_manual.cpp). */
halo_sticks halo_sticks_of(const double demands[6]) {
    const double channels[HALO_STICKS] = {demands[4], demands[3], -demands[2], demands[5], demands[0], demands[1]};
    halo_sticks sticks;
    for (int i = 0; i < HALO_STICKS; i++)
        sticks.of[i] = (uint16_t)(HALO_PULSE_NEUTRAL + lround(HALO_PULSE_SPAN * clamp(channels[i], -1, 1)));
    return sticks;
}

/* From 1, or 0 if all are centred. A channel that nothing has written yet reads 0 or, by MAVLink, UINT16_MAX. */
static int channel_off_centre(halo_sticks sticks) {
    for (int i = 0; i < HALO_STICKS; i++)
        if (sticks.of[i] != 0 && sticks.of[i] != UINT16_MAX && abs(sticks.of[i] - HALO_PULSE_NEUTRAL) > CENTRED)
            return i + 1;
    return 0;
}

void halo_helm_watch(halo_helm *helm, const halo_telemetry *telemetry) {
    const int channel = channel_off_centre(telemetry->sticks);
    helm->reports++;
    helm->at_rest |= helm->parting > 0 && channel == 0;
    for (long i = helm->sent_count - 1; i >= 0 && i >= helm->sent_count - HALO_HELM_MEMORY; i--)
        if (memcmp(&helm->sent[i % HALO_HELM_MEMORY].sticks, &telemetry->sticks, sizeof(halo_sticks)) == 0) {
            const halo_moment at = helm->sent[i % HALO_HELM_MEMORY].at;
            if (at.own >= helm->obeyed.own)
                helm->obeyed = at;
            else
                helm->ceded++;
            return;
        }
    helm->ceded++;
    if (channel && !helm->steered_channel) {
        helm->steered_channel = channel;
        helm->steered_pulse = telemetry->sticks.of[channel - 1];
    }
}

static bool someone_steers(const halo_helm *helm, const halo_telemetry *telemetry) {
    return helm->steered_channel || telemetry->joystick_moved;
}

halo_stop halo_helm_check_joystick(const halo_helm *helm, const halo_telemetry *telemetry, halo_message *reason) {
    if (telemetry->joystick_moved)
        return halo_stop_for(JOYSTICK, reason, "someone else is steering: the joystick's MANUAL_CONTROL is off centre");
    if (helm->steered_channel)
        return halo_stop_for(
            JOYSTICK, reason,
            "someone else is steering: channel %d is at %d us, so a joystick is off centre or has a trim set",
            helm->steered_channel, helm->steered_pulse);
    return HALO_STOP_NONE;
}

halo_stop halo_helm_check_obeyed(const halo_helm *helm, const halo_telemetry *telemetry, halo_message *reason) {
    if (halo_since(telemetry, helm->obeyed) > MOST_DELAY)
        return halo_stop_for(LINK, reason, "the autopilot has not taken up a command for %g s", MOST_DELAY);
    return HALO_STOP_NONE;
}

static void send(halo_helm *helm, const halo_telemetry *telemetry, halo_sticks sticks, halo_outbox *outbox) {
    const long slot = helm->sent_count++ % HALO_HELM_MEMORY;
    helm->sent[slot].sticks = sticks;
    helm->sent[slot].at = telemetry->now;
    helm->joystick_count = telemetry->joystick_count;
    halo_send_sticks(outbox, sticks);
}

void halo_helm_hold(halo_helm *helm, const halo_telemetry *telemetry, halo_sticks sticks, bool news,
                    halo_outbox *outbox) {
    if (news || helm->sent_count == 0 || helm->joystick_count != telemetry->joystick_count ||
        telemetry->now.own - helm->sent[(helm->sent_count - 1) % HALO_HELM_MEMORY].at.own >= REPEAT)
        send(helm, telemetry, sticks, outbox);
}

/* A released channel keeps its last value (RC_Channel::update), so neutral must have arrived, and been read, first.
 * A person's sticks replace ours anyway, and repeating neutral would only fight them. */
bool halo_helm_let_go(halo_helm *helm, const halo_telemetry *telemetry, halo_outbox *outbox) {
    if (helm->sent_count == 0)
        return true;
    if (helm->parting > 0 && telemetry->now.own - helm->parted_at < REPEAT)
        return false;
    if (helm->parting >= NEUTRALS)
        halo_send_sticks(outbox, (halo_sticks){{0}});
    else if (helm->parting == 0 || !someone_steers(helm, telemetry))
        send(helm, telemetry, halo_sticks_of((double[6]){0}), outbox);
    helm->parted_at = telemetry->now.own;
    return ++helm->parting == NEUTRALS + RELEASES;
}
