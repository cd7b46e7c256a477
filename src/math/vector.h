/* Three- and six-vectors and rotations over `real`. */
#ifndef HALO_MATH_VECTOR_H
#define HALO_MATH_VECTOR_H

#include "math/real.h"

typedef struct {
    real x, y, z;
} vec3;

/* A velocity, momentum or load. */
typedef union {
    struct {
        vec3 linear, angular;
    };
    real at[6];
} vec6;

/* Unit quaternion, from body to world. */
typedef struct {
    real w;
    vec3 v;
} quaternion;

/* The same rotation as a matrix. Its rows are the world's axes, seen from the body. */
typedef struct {
    vec3 north, east, down;
} rotation;

HALO_INLINE vec3 splat3(const double v[3]) { return (vec3){splat(v[0]), splat(v[1]), splat(v[2])}; }
HALO_INLINE vec3 add3(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
HALO_INLINE vec3 sub3(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
HALO_INLINE vec3 scale3(real k, vec3 a) { return (vec3){k * a.x, k * a.y, k * a.z}; }
/* a + k b */
HALO_INLINE vec3 add_scaled3(vec3 a, real k, vec3 b) { return add3(a, scale3(k, b)); }
HALO_INLINE real dot3(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HALO_INLINE real norm3(vec3 a) { return root(dot3(a, a)); }
HALO_INLINE real horizontal_norm(vec3 a) { return root(a.x * a.x + a.y * a.y); }
HALO_INLINE vec3 pick3(mask m, vec3 yes, vec3 no) {
    return (vec3){pick(m, yes.x, no.x), pick(m, yes.y, no.y), pick(m, yes.z, no.z)};
}
HALO_INLINE vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HALO_INLINE real dot6(vec6 a, vec6 b) { return dot3(a.linear, b.linear) + dot3(a.angular, b.angular); }

/* Returns the place after the three. */
HALO_INLINE real *put3(real *out, vec3 v) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
    return out + 3;
}

/* One lane, from and to plain numbers. */
HALO_INLINE void set_lane3(vec3 *to, int lane, const double from[3]) {
    LANE(to->x, lane) = (scalar)from[0];
    LANE(to->y, lane) = (scalar)from[1];
    LANE(to->z, lane) = (scalar)from[2];
}
HALO_INLINE void get_lane3(vec3 from, int lane, double to[3]) {
    to[0] = LANE(from.x, lane);
    to[1] = LANE(from.y, lane);
    to[2] = LANE(from.z, lane);
}

HALO_INLINE rotation rotation_of(quaternion q) {
    const real x = q.v.x, y = q.v.y, z = q.v.z, x2 = x + x, y2 = y + y, z2 = z + z;
    return (rotation){
        .north = {1 - y * y2 - z * z2, x * y2 - q.w * z2, x * z2 + q.w * y2},
        .east = {x * y2 + q.w * z2, 1 - x * x2 - z * z2, y * z2 - q.w * x2},
        .down = {x * z2 - q.w * y2, y * z2 + q.w * x2, 1 - x * x2 - y * y2},
    };
}

HALO_INLINE vec3 to_world(const rotation *r, vec3 body) {
    return (vec3){dot3(r->north, body), dot3(r->east, body), dot3(r->down, body)};
}

HALO_INLINE vec3 to_body(const rotation *r, vec3 world) {
    return add_scaled3(add_scaled3(scale3(world.x, r->north), world.y, r->east), world.z, r->down);
}

HALO_INLINE real yaw_of(const rotation *r) { return angle_of(r->east.x, r->north.x); }

/* Roll, pitch and yaw (z-y-x). */
HALO_INLINE vec3 euler_of(const rotation *r) {
    return (vec3){angle_of(r->down.y, r->down.z), angle_of(-r->down.x, root(square(r->down.y) + square(r->down.z))),
                  yaw_of(r)};
}

/* From roll, pitch and yaw. */
HALO_INLINE quaternion quaternion_of(vec3 euler) {
    const vec3 half = scale3(splat(0.5), euler);
    const vec3 c = {cosine(half.x), cosine(half.y), cosine(half.z)}, s = {sine(half.x), sine(half.y), sine(half.z)};
    return (quaternion){
        c.x * c.y * c.z + s.x * s.y * s.z,
        {s.x * c.y * c.z - c.x * s.y * s.z, c.x * s.y * c.z + s.x * c.y * s.z, c.x * c.y * s.z - s.x * s.y * c.z}};
}

HALO_INLINE quaternion normalised(quaternion q) {
    const real inverse = 1 / root(q.w * q.w + dot3(q.v, q.v));
    return (quaternion){inverse * q.w, scale3(inverse, q.v)};
}

/* After a small turn about the body's axes, rad. */
HALO_INLINE quaternion turned(quaternion q, vec3 turn) {
    const vec3 half = scale3(splat(0.5), turn);
    return normalised((quaternion){q.w - dot3(q.v, half), add3(q.v, add_scaled3(cross(q.v, half), q.w, half))});
}

#endif
