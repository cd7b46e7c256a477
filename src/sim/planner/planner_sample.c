/* Speeds along a path, and its samples. Each piece speeds up, holds its limit and slows down. */
#include "base/status.h"
#include "sim/planner/planner_parts.h"

#include <string.h>

static bool is_stop(const halo_piece *piece) { return piece->length == 0; }

/* The speed after accelerating over a distance. */
static double sped_up(double speed, double acceleration, double distance) {
    return sqrt(speed * speed + 2 * acceleration * distance);
}

/* Backwards for the room to brake, then forwards for the room to accelerate. */
static void find_speeds(halo_path *path) {
    const double a = path->acceleration;
    double speed = path->crawl;
    for (int i = path->count - 1; i >= 0; i--) {
        halo_piece *piece = &path->pieces[i];
        piece->exit = fmin(speed, piece->limit);
        speed = piece->entry = fmin(sped_up(piece->exit, a, piece->length), piece->limit);
    }
    for (int i = 0; i < path->count; i++) {
        halo_piece *piece = &path->pieces[i];
        piece->entry = fmin(speed, piece->entry);
        speed = piece->exit = fmin(sped_up(piece->entry, a, piece->length), piece->exit);
        if (is_stop(piece))
            continue;
        const double ends = (square(piece->entry) + square(piece->exit)) / 2;
        piece->peak = fmin(sqrt(ends + a * piece->length), piece->limit);
        const double ramps = (square(piece->peak) - ends) / a;
        piece->duration = (2 * piece->peak - piece->entry - piece->exit) / a + (piece->length - ramps) / piece->peak;
    }
}

/* The distance along a moving piece at a time since its start. */
static double distance_at(const halo_piece *piece, double a, double time) {
    const double speeding = (piece->peak - piece->entry) / a, slowing = (piece->peak - piece->exit) / a;
    const double yet_to_speed = fmax(speeding - time, 0), slowed = fmax(time - (piece->duration - slowing), 0);
    return piece->peak * time - a / 2 * (square(speeding) - square(yet_to_speed) + square(slowed));
}

static void sample_moving(const halo_piece *piece, double distance, halo_route_sample sample) {
    const double k = piece->curvature;
    const double ahead = k > 0 ? sin(k * distance) / k : distance;
    const double aside = k > 0 ? 2 * square(sin(k * distance / 2)) / k : 0;
    write_sample(sample, add_scaled3(add_scaled3(piece->start, ahead, piece->tangent), aside, piece->inward),
                 piece->heading + piece->turn * clamp(distance / piece->length, 0, 1));
}

/* A stop, or the moving pieces between two. Each is stretched to a whole number of chords, so that the route passes
 * through a stop exactly. */
typedef struct {
    const halo_piece *first, *last;
    double duration, chords;
} stretch;

static stretch stretch_from(const halo_path *path, const halo_piece *first, double period) {
    stretch s = {first, first, first->duration, 0};
    while (!is_stop(first) && s.last + 1 < path->pieces + path->count && !is_stop(s.last + 1))
        s.duration += (++s.last)->duration;
    s.chords = fmax(1, rint(s.duration / period));
    return s;
}

/* Each of these writes the samples that follow from[0]. */
static void sample_stop(const stretch *s, halo_route_sample *from) {
    for (int i = 1; i <= (int)s->chords; i++) {
        write_sample(from[i], s->first->start, s->first->heading + s->first->turn * i / s->chords);
        memcpy(from[i], from[0], 3 * sizeof **from);
    }
}

static void sample_run(const stretch *s, double acceleration, halo_route_sample *from) {
    const halo_piece *piece = s->first;
    double begun = 0;
    for (int i = 1; i <= (int)s->chords; i++) {
        const double time = s->duration * i / s->chords;
        for (; piece < s->last && time > begun + piece->duration; piece++)
            begun += piece->duration;
        sample_moving(piece, distance_at(piece, acceleration, time - begun), from[i]);
    }
}

halo_status halo_plan_sample(halo_path *path, halo_arena *memory, halo_route *route, halo_message *message) {
    find_speeds(path);
    const halo_piece *end = path->pieces + path->count;
    double chords = 0;
    for (const halo_piece *next = path->pieces; next < end;) {
        const stretch s = stretch_from(path, next, route->period);
        chords += s.chords;
        next = s.last + 1;
    }
    if (!(chords <= HALO_PLAN_MAX_SAMPLES))
        return halo_refuse(
            message, "the route takes %.4g s, which is %.3g samples and the limit is %d; shorten it or its dwells",
            chords * route->period, chords, HALO_PLAN_MAX_SAMPLES);
    halo_route_sample *samples = HALO_TAKE(memory, halo_route_sample, chords + 1 + HALO_ROUTE_TAIL);
    if (!samples)
        return halo_out_of_memory(message);
    write_sample(samples[0], (vec3){0}, path->pieces->heading);
    for (const halo_piece *next = path->pieces; next < end;) {
        const stretch s = stretch_from(path, next, route->period);
        if (is_stop(next)) {
            sample_stop(&s, samples + route->goal);
            route->stopped += s.chords * route->period;
        } else {
            sample_run(&s, path->acceleration, samples + route->goal);
        }
        route->goal += (int)s.chords;
        for (; next <= s.last; next++)
            route->length += next->length;
    }
    for (int i = 1; i <= HALO_ROUTE_TAIL; i++)
        memcpy(samples[route->goal + i], samples[route->goal], sizeof *samples);
    route->samples = (const halo_route_sample *)samples;
    return HALO_OK;
}
