/* What a learnt policy sees: a row of scaled numbers in body axes. Training computes it in vectors and a deployed
 * policy in float64, from this one source. Controller files depend on the layout and the scales.
 *
 *     | last command | motion | route window | obstacle | guidance |
 *     |<----- DADE's token -->|
 *                    |<---- base policy ---->|
 *     |<---------------------- state ------------------>|                                                       */
#ifndef HALO_CONTROL_OBSERVATION_H
#define HALO_CONTROL_OBSERVATION_H

#include "control/cursor.h"

enum {
    HALO_MOTION_WIDTH = 14, /* velocity (6), down (3), offset (3), sine and cosine of the yaw error */
    HALO_WINDOW_POINTS = 20,
    HALO_WINDOW_STRIDE = 3,     /* samples: 0.15 m at cruise speed */
    HALO_LOOK_AHEAD_POINT = 10, /* of the window: 1.5 m */
    HALO_BASE_WIDTH = HALO_MOTION_WIDTH + 3 * HALO_WINDOW_POINTS,
    HALO_OBSTACLE_WIDTH = 4, /* place (3), mask */
    HALO_GUIDANCE_WIDTH = 4, /* velocity (3), yaw error */
    HALO_MAX_OBSERVATION = HALO_MAX_THRUSTERS + HALO_BASE_WIDTH + HALO_OBSTACLE_WIDTH + HALO_GUIDANCE_WIDTH
};

typedef struct {
    int thrusters;
    double speed;  /* the cruise speed, m/s */
    double radius; /* the vehicle's, m */
    double range;  /* at which an obstacle's centre is first seen, m */
} halo_observer;

static inline int halo_token_width(int thrusters) { return thrusters + HALO_MOTION_WIDTH; }
static inline int halo_state_width(int thrusters) { return thrusters + HALO_BASE_WIDTH + HALO_OBSTACLE_WIDTH; }
static inline int halo_observation_width(int thrusters) { return halo_state_width(thrusters) + HALO_GUIDANCE_WIDTH; }

/* The nearest obstacle in sight. */
typedef struct {
    vec3 place;     /* of its centre from the vehicle, in units of the distance at which they touch; world axes */
    real gap;       /* between its surface and the vehicle's, m; infinite if there is none */
    real closeness; /* 0 as it comes into sight, 1 at contact */
} halo_sighting;

HALO_INLINE halo_sighting nothing_sighted(void) { return (halo_sighting){.gap = splat(INFINITY)}; }

/* `to_center` is from the vehicle, in world axes. */
HALO_INLINE void sight_sphere(halo_sighting *nearest, const halo_observer *observer, vec3 to_center, real radius) {
    const real distance = norm3(to_center), contact = radius + splat(observer->radius);
    const real gap = distance - contact, first_gap = greater(splat(observer->range) - contact, splat(1e-3));
    const mask nearer = (distance <= splat(observer->range)) & (gap < nearest->gap);
    nearest->place = pick3(nearer, scale3(1 / contact, to_center), nearest->place);
    nearest->closeness = pick(nearer, clamp(1 - gap / first_gap, 0, 1), nearest->closeness);
    nearest->gap = pick(nearer, gap, nearest->gap);
}

HALO_INLINE real soft_sign(real x) { return x / (1 + absolute(x)); }

/* Scaled so that steady flight along a straight route is near zero. `position` is relative to the cursor. */
HALO_INLINE void observe(const halo_observer *observer, const halo_route_sample *samples, const halo_cursor *cursor,
                         vec3 position, quaternion attitude, vec6 nu, const real *last_command,
                         const halo_sighting *obstacle, real *out) {
    const rotation r = rotation_of(attitude);
    const vec3 ahead = {splat(1), splat(0), splat(0)}, offset = to_body(&r, cursor_offset(cursor, position));
    const real yaw_error = cursor_yaw_error(cursor, &r);

    for (int t = 0; t < observer->thrusters; t++)
        *out++ = last_command[t];
    out = put3(out, scale3(splat(3), sub3(scale3(splat(1 / observer->speed), nu.linear), ahead)));
    out = put3(out, scale3(splat(1.5), nu.angular));
    out = put3(out, scale3(splat(3), (vec3){r.down.x, r.down.y, r.down.z - 1}));
    /* Steep near the route, where centimetres matter, and levelling off beyond half a metre. */
    out = put3(out, scale3(8 / (1 + 2 * norm3(offset)), offset));
    *out++ = 3 * sine(yaw_error);
    *out++ = 3 * (cosine(yaw_error) - 1);

    vec3 aim = offset;
    HALO_UNROLLED
    for (int point = 1; point <= HALO_WINDOW_POINTS; point++) {
        const int count = point * HALO_WINDOW_STRIDE;
        const vec3 along = to_body(&r, cursor_ahead(cursor, samples, count));
        out = put3(out, sub3(scale3(splat(1 / (count * HALO_ROUTE_SPACING)), along), ahead));
        if (point == HALO_LOOK_AHEAD_POINT)
            aim = add3(offset, along);
    }

    /* Steep dead ahead, where the side to pass on is decided, and fading to nothing at the edge of sight. */
    const vec3 place = to_body(&r, obstacle->place);
    out =
        put3(out, scale3(8 * obstacle->closeness, (vec3){soft_sign(place.x), soft_sign(place.y), soft_sign(place.z)}));
    *out++ = indicator(obstacle->gap == splat(INFINITY));

    const real pace = cursor->length * splat(1 / HALO_ROUTE_SPACING); /* the planned speed over the cruise speed */
    out = put3(out, scale3(splat(3), sub3(scale3(pace / greater(norm3(aim), splat(1e-3)), aim), ahead)));
    *out = 3 * yaw_error;
}

#endif
