/* A vehicle as the physics of ArduPilot's SITL (libraries/SITL/SIM_JSON.cpp): a packet of servo outputs in, and the
 * state a step later out. It has no socket and no clock. */
#ifndef HALO_ARDUSUB_PHYSICS_H
#define HALO_ARDUSUB_PHYSICS_H

#include "base/text.h"
#include "halocline/ardusub.h"
#include "model/dynamics.h"

typedef struct {
    halo_vehicle vehicle;
    halo_hull hull;
    vec3 current;
    halo_motor_directions directions;

    bool started;
    uint32_t count; /* of the packet that was last answered */
    double time;
    halo_motion motion;
    double throttle[HALO_MAX_THRUSTERS];
    vec3 specific_force; /* body axes, over the last step */
} halo_physics;

typedef enum {
    HALO_PACKET_IGNORED, /* not SITL's, or overtaken by a later one; the only kind that gets no answer */
    HALO_PACKET_RESENT,
    HALO_PACKET_STEPPED,
    HALO_PACKET_STARTED /* the first of a run, which begins at rest just under the surface */
} halo_packet_kind;

halo_status halo_physics_init(halo_physics *physics, const halo_sitl_request *request, halo_message *message);
/* `stranger` is true if the packet's sender is not that of the last one answered. */
halo_packet_kind halo_physics_take(halo_physics *physics, const uint8_t *packet, size_t size, bool stranger);
/* Appends the state as SITL reads it. Fails if that is not finite. */
halo_status halo_physics_answer(const halo_physics *physics, halo_text *json, halo_message *message);

#endif
