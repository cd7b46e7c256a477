/* The sticks, which a pilot shares with the ground station's joystick: ArduSub obeys whichever wrote them last. */
#ifndef HALO_ARDUSUB_PILOT_HELM_H
#define HALO_ARDUSUB_PILOT_HELM_H

#include "ardusub/pilot/hazards.h"

enum { HALO_HELM_MEMORY = 256 };

typedef struct {
    /* What has been sent, to tell it from a person's sticks when the autopilot reports them. */
    struct {
        halo_sticks sticks;
        halo_moment at;
    } sent[HALO_HELM_MEMORY];
    long sent_count;
    long joystick_count; /* of its messages that have been answered */
    halo_moment obeyed;  /* when the latest sticks that came back were sent */
    long reports, ceded; /* the autopilot's reports of its sticks, and those that showed a centred joystick's */
    int steered_channel, steered_pulse; /* the first, from 1, that someone else moved off centre; or 0 */
    bool at_rest;                       /* the autopilot has reported neutral since letting go began */
    int parting;                        /* steps of letting go */
    double parted_at;                   /* s */
} halo_helm;

/* For the mixer's demands in surge, sway, heave, roll, pitch and yaw. */
halo_sticks halo_sticks_of(const double demands[6]);

/* Call for each new report of the sticks. */
void halo_helm_watch(halo_helm *helm, const halo_telemetry *telemetry);
halo_stop halo_helm_check_joystick(const halo_helm *helm, const halo_telemetry *telemetry, halo_message *reason);
halo_stop halo_helm_check_obeyed(const halo_helm *helm, const halo_telemetry *telemetry, halo_message *reason);
/* Sends the sticks if they are `news`, if it is time to repeat them, or if the joystick has just overwritten them. */
void halo_helm_hold(halo_helm *helm, const halo_telemetry *telemetry, halo_sticks sticks, bool news,
                    halo_outbox *outbox);
/* Sends neutral, then releases the sticks. Call it until it returns true. */
bool halo_helm_let_go(halo_helm *helm, const halo_telemetry *telemetry, halo_outbox *outbox);

#endif
