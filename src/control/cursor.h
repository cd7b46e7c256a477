/* The route's nearest point, sought near the last one, so that a route may cross itself. */
#ifndef HALO_CONTROL_CURSOR_H
#define HALO_CONTROL_CURSOR_H

#include "math/vector.h"
#include "model/route.h"

/* A place on the chord from one sample to the next. The vehicle's position is held from that chord's start, which
 * keeps it small, and so exact in float32, anywhere on a long route. */
typedef struct {
    whole index;
    real share;           /* of the chord, 0 to 1 */
    whole earliest, last; /* bounds of `index` */
    whole sample[4];      /* that at `index` */
    vec3 chord;           /* m; zero at a stop */
    real length, turn;    /* m and rad over the chord */
} halo_cursor;

/* m */
HALO_INLINE vec3 sample_offset(const whole from[4], const whole to[4]) {
    const vec3 units = {to_real(wrapping_difference(to[0], from[0])), to_real(wrapping_difference(to[1], from[1])),
                        to_real(wrapping_difference(to[2], from[2]))};
    return scale3(splat(1 / HALO_ROUTE_METRE), units);
}

/* Reads the chord at the cursor's index. */
HALO_INLINE void cursor_load(halo_cursor *cursor, const halo_route_sample *samples) {
    whole next[4];
    gather4(samples, cursor->index, cursor->sample);
    gather4(samples + 1, cursor->index, next);
    cursor->chord = sample_offset(cursor->sample, next);
    cursor->length = norm3(cursor->chord);
    cursor->turn = to_real(wrapping_difference(next[3], cursor->sample[3])) * splat(1 / HALO_ROUTE_RADIAN);
}

/* The start of the cursor's chord, from the route's origin. */
HALO_INLINE vec3 cursor_anchor(const halo_cursor *cursor) {
    const whole origin[4] = {splat_whole(0)};
    return sample_offset(origin, cursor->sample);
}

/* From the vehicle to the nearest point; world axes. */
HALO_INLINE vec3 cursor_offset(const halo_cursor *cursor, vec3 position) {
    return sub3(scale3(cursor->share, cursor->chord), position);
}

HALO_INLINE real cursor_heading(const halo_cursor *cursor) {
    return to_real(cursor->sample[3]) * splat(1 / HALO_ROUTE_RADIAN) + cursor->share * cursor->turn;
}

/* The turn that would bring the vehicle to the route's heading. */
HALO_INLINE real cursor_yaw_error(const halo_cursor *cursor, const rotation *r) {
    return wrap_angle(cursor_heading(cursor) - yaw_of(r));
}

/* From the nearest point to the point `ahead` samples further on; world axes. */
HALO_INLINE vec3 cursor_ahead(const halo_cursor *cursor, const halo_route_sample *samples, int ahead) {
    whole from[4], to[4];
    gather4(samples + ahead, cursor->index, from);
    gather4(samples + ahead + 1, cursor->index, to);
    return add_scaled3(sample_offset(cursor->sample, from), cursor->share,
                       sub3(sample_offset(from, to), cursor->chord));
}

HALO_INLINE real cursor_projection(const halo_cursor *cursor, vec3 position) {
    return dot3(position, cursor->chord) / greater(square(cursor->length), splat(1e-20));
}

/* Whether a stop lies within a few chords, which are short there: about 5 cm. A vehicle that closes on a stop without
 * overshoot would otherwise never get there. */
HALO_INLINE mask cursor_arriving(const halo_cursor *cursor, const halo_route_sample *samples) {
    enum { CHORDS = 8 };
    const mask crawling = cursor->length < splat(0.6 * HALO_ROUTE_SPACING);
    mask arriving = splat_whole(0);
    if (!any(crawling))
        return arriving;
    whole at[CHORDS + 1][4];
    for (int i = 0; i <= CHORDS; i++) {
        gather4(samples + i, cursor->index, at[i]);
        if (i > 0)
            arriving |= (at[i][0] == at[i - 1][0]) & (at[i][1] == at[i - 1][1]) & (at[i][2] == at[i - 1][2]);
    }
    return crawling & arriving;
}

/* Walks the cursor to the nearest point, keeping `position` relative to it, and returns the metres gained. At a stop,
 * and on arriving at one, it runs with the clock, by `periods` of the route. It never walks back into one. */
HALO_INLINE real cursor_follow(halo_cursor *cursor, const halo_route_sample *samples, double periods, vec3 *position) {
    real gained = -cursor->share * cursor->length;
    const mask timed = cursor_arriving(cursor, samples);
    real share = cursor_projection(cursor, *position);
    share = pick(timed, greater(share, cursor->share + splat(periods)), share);
    mask forward = share >= 1, back = share < 0;
    for (;;) {
        forward &= (share >= 1) & (cursor->index < cursor->last);
        back &= (share < 0) & (cursor->index > cursor->earliest);
        if (!any(forward | back))
            break;
        const halo_cursor before = *cursor;
        const mask was_stopped = before.length == 0;
        cursor->index += pick_whole(forward, splat_whole(1), pick_whole(back, splat_whole(-1), splat_whole(0)));
        cursor->earliest = pick_whole(forward & (timed | was_stopped), cursor->index, cursor->earliest);
        cursor_load(cursor, samples);
        *position = sub3(*position, sample_offset(before.sample, cursor->sample));
        gained += pick(forward, before.length, pick(back, -cursor->length, splat(0)));
        const real waited = pick(was_stopped, share - 1, splat(0));
        share = pick(forward | back, pick(cursor->length == 0, waited, cursor_projection(cursor, *position)), share);
    }
    cursor->share = clamp(share, 0, 1);
    return gained + cursor->share * cursor->length;
}

#endif
