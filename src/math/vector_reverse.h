/* Reverse passes of math/vector.h. Here and in every *_reverse.h, `d_x` is the derivative of a cost with respect to x;
 * a function takes that of a result, and gives or adds to those of the arguments. For c = a x b, d_a = b x d_c and
 * d_b = d_c x a. */
#ifndef HALO_MATH_VECTOR_REVERSE_H
#define HALO_MATH_VECTOR_REVERSE_H

#include "math/vector.h"

HALO_INLINE void add_outer(rotation *d_r, vec3 world, vec3 body) {
    d_r->north = add_scaled3(d_r->north, world.x, body);
    d_r->east = add_scaled3(d_r->east, world.y, body);
    d_r->down = add_scaled3(d_r->down, world.z, body);
}

/* Returns d_body. */
HALO_INLINE vec3 to_world_reverse(const rotation *r, vec3 body, vec3 d_world, rotation *d_r) {
    add_outer(d_r, d_world, body);
    return to_body(r, d_world);
}

/* Returns d_world. */
HALO_INLINE vec3 to_body_reverse(const rotation *r, vec3 world, vec3 d_body, rotation *d_r) {
    add_outer(d_r, world, d_body);
    return to_world(r, d_body);
}

HALO_INLINE quaternion rotation_of_reverse(quaternion q, const rotation *d_r) {
    const vec3 n = d_r->north, e = d_r->east, d = d_r->down, v = q.v;
    const vec3 skew = {d.y - e.z, n.z - d.x, e.x - n.y};
    const real xy = n.y + e.x, xz = n.z + d.x, yz = e.z + d.y;
    const vec3 symmetric = {v.y * xy + v.z * xz - 2 * v.x * (e.y + d.z), v.x * xy + v.z * yz - 2 * v.y * (n.x + d.z),
                            v.x * xz + v.y * yz - 2 * v.z * (n.x + e.y)};
    return (quaternion){2 * dot3(v, skew), scale3(splat(2), add_scaled3(symmetric, q.w, skew))};
}

HALO_INLINE quaternion add_quaternions(quaternion a, quaternion b) { return (quaternion){a.w + b.w, add3(a.v, b.v)}; }

HALO_INLINE quaternion normalised_reverse(quaternion q, quaternion d_unit) {
    const real inverse = 1 / root(q.w * q.w + dot3(q.v, q.v));
    const real radial = (q.w * d_unit.w + dot3(q.v, d_unit.v)) * square(inverse);
    return (quaternion){inverse * (d_unit.w - radial * q.w), scale3(inverse, add_scaled3(d_unit.v, -radial, q.v))};
}

/* d_q, for the product of q and the pure quaternion `half`. */
HALO_INLINE quaternion times_pure_reverse(vec3 half, quaternion d_product) {
    return (quaternion){dot3(d_product.v, half), add_scaled3(cross(half, d_product.v), -d_product.w, half)};
}

/* d_q, for changes that keep q a unit quaternion. */
HALO_INLINE quaternion turned_reverse(vec3 turn, quaternion d_turned) {
    const vec3 half = scale3(splat(0.5), turn);
    const real inverse = 1 / root(1 + dot3(half, half));
    const quaternion d = add_quaternions(d_turned, times_pure_reverse(half, d_turned));
    return (quaternion){inverse * d.w, scale3(inverse, d.v)};
}

#endif
