/* The shape of a drawn route: its lines, the arcs and stops between them, and the speed that each allows. */
#include "sim/planner/planner_parts.h"

static const double TIGHTEST_RADIUS = 0.25; /* m, of the path and of the heading's change along it */
static const double SHARP_ANGLE = 0.5;      /* rad: a change that needs that radius */
static const double SLIGHT_ANGLE = 0.02;    /* rad: a change that needs no room at all */
static const double STEEPEST_HEADED = 0.17; /* the cosine of 80 degrees: a steeper leg keeps the heading it has */

typedef struct {
    vec3 start, along; /* from the route's origin; a unit vector, or zero */
    double length, heading, limit;
    bool held; /* the heading was given */
} straight;

typedef struct {
    const halo_scenario *scenario;
    const halo_waypoint *points;
    double tolerance;
    halo_pace pace;
    halo_path *path;
    /* Of the speeds that waypoints ask for and cannot have: the fastest, and what it gets; the slowest. */
    double too_fast, capped, too_slow;
} builder;

/* The speed that the vehicle allows along a world direction while on a heading. */
static double speed_along(const builder *b, vec3 along, double heading) {
    const double c = cos(heading), s = sin(heading);
    const vec3 body = {c * along.x + s * along.y, c * along.y - s * along.x, along.z};
    return fmax(halo_pace_speed(&b->pace, body), b->path->crawl);
}

/* The heading on the leg that ends at `point`; NaN if it keeps the one before. */
static double heading_to(const halo_waypoint *point) {
    if (!isnan(point->heading_deg))
        return point->heading_deg * HALO_DEGREE;
    const vec3 leg = sub3(waypoint_position(point), waypoint_position(point - 1));
    return horizontal_norm(leg) > STEEPEST_HEADED * norm3(leg) ? atan2(leg.y, leg.x) : NAN;
}

static double first_heading(const halo_waypoint *points, int count) {
    double heading = points[0].heading_deg * HALO_DEGREE;
    for (int i = 1; i < count && isnan(heading); i++)
        heading = heading_to(&points[i]);
    return isnan(heading) ? 0 : heading;
}

static double leg_limit(builder *b, const straight *leg, double asked) {
    const double allowed = speed_along(b, leg->along, leg->heading);
    if (asked == 0)
        return fmin(b->scenario->cruise, allowed);
    if (asked > allowed && asked > b->too_fast) {
        b->too_fast = asked;
        b->capped = allowed;
    }
    b->too_slow = fmin(b->too_slow, asked);
    return clamp(asked, b->path->crawl, allowed);
}

static straight leg_to(builder *b, const halo_waypoint *point, double heading_before) {
    const vec3 start = waypoint_position(point - 1), span = sub3(waypoint_position(point), start);
    const double heading = heading_to(point);
    straight leg = {.start = sub3(start, waypoint_position(b->points)),
                    .length = norm3(span),
                    .heading = isnan(heading) ? heading_before : heading,
                    .held = !isnan(point->heading_deg)};
    if (leg.length > 0) {
        leg.along = scale3(1 / leg.length, span);
        leg.limit = leg_limit(b, &leg, point->speed);
    }
    return leg;
}

static void add(builder *b, halo_piece piece) { b->path->pieces[b->path->count++] = piece; }

/* A leg, less what the arcs at its ends take. */
static void add_line(builder *b, const straight *leg, double taken_before, double taken_after) {
    const double length = leg->length - taken_before - taken_after;
    if (length > 0)
        add(b, (halo_piece){.start = add_scaled3(leg->start, taken_before, leg->along),
                            .tangent = leg->along,
                            .length = length,
                            .heading = leg->heading,
                            .limit = leg->limit});
}

static void add_stop(builder *b, vec3 at, double heading, double turn, double duration) {
    add(b, (halo_piece){.start = at, .heading = heading, .turn = turn, .limit = b->path->crawl, .duration = duration});
}

/* How much of each leg the arc at a corner takes. An arc with tangents t long passes t tan(angle / 4) from the corner.
 * One at a slight corner stays short, and shorter still where it would blur a heading that was given. */
static double arc_tangent(const builder *b, const straight *in, const straight *out, double angle, double turn) {
    const bool blurs = (in->held || out->held) && fabs(turn) > SLIGHT_ANGLE;
    const double room = fmin(fmin(in->length, out->length) / 2, blurs ? 0.5 : fmax(1, 3 * b->tolerance));
    return room * tan(angle / 4) > b->tolerance ? b->tolerance / tan(angle / 4) : room;
}

/* Whether an arc is too short to bend the path by `angle` and the heading by `turn`, even at a crawl. */
static bool is_too_tight(const builder *b, double length, double angle, double turn) {
    const double sharpest = fmax(angle, turn), crawl = b->path->crawl;
    if (sharpest > SHARP_ANGLE && length < TIGHTEST_RADIUS * sharpest)
        return true;
    return sharpest > SLIGHT_ANGLE &&
           (b->pace.turn_rate * length < crawl * turn || b->pace.acceleration * length < square(crawl) * angle);
}

/* The speed that turning allows, and the directions in body axes that the arc passes through. */
static double arc_limit(const builder *b, const halo_piece *arc) {
    const double angle = arc->curvature * arc->length;
    double limit = angle > 0 ? sqrt(b->pace.acceleration / arc->curvature) : INFINITY;
    if (arc->turn != 0)
        limit = fmin(limit, b->pace.turn_rate * arc->length / fabs(arc->turn));
    const int parts = 1 + (int)(fmax(angle, fabs(arc->turn)) / 0.3);
    for (int part = 1; part < parts; part++) {
        const double share = (double)part / parts;
        const vec3 along = add_scaled3(scale3(cos(share * angle), arc->tangent), sin(share * angle), arc->inward);
        limit = fmin(limit, speed_along(b, along, arc->heading + share * arc->turn));
    }
    return limit;
}

/* The arc between two legs, and how much of each it takes. False if the corner is too tight for one. */
static bool round_corner(const builder *b, const straight *in, const straight *out, halo_piece *arc, double *taken) {
    const vec3 across = add_scaled3(out->along, -dot3(in->along, out->along), in->along);
    const double angle = atan2(norm3(across), dot3(in->along, out->along));
    const double turn = wrap_angle(out->heading - in->heading), tangent = arc_tangent(b, in, out, angle, turn);
    const bool bends = angle > 1e-6;
    const double length = bends ? tangent * angle / tan(angle / 2) : 2 * tangent;
    if (is_too_tight(b, length, angle, fabs(turn)))
        return false;
    *taken = tangent;
    *arc = (halo_piece){.start = add_scaled3(out->start, -tangent, in->along),
                        .tangent = in->along,
                        .length = length,
                        .heading = in->heading,
                        .turn = turn};
    if (bends && length > 0) {
        arc->inward = scale3(1 / norm3(across), across);
        arc->curvature = angle / length;
    }
    arc->limit = clamp(arc_limit(b, arc), b->path->crawl, fmin(in->limit, out->limit));
    return true;
}

/* Adds what is left of the leg `in`, and the corner after it. Returns how much of `out` the corner takes. */
static double add_leg(builder *b, const straight *in, const straight *out, double taken_before, double dwell) {
    halo_piece arc;
    double taken = 0;
    const bool rounded = in->length > 0 && out->length > 0 && dwell == 0 && round_corner(b, in, out, &arc, &taken);
    add_line(b, in, taken_before, taken);
    if (rounded) {
        if (arc.length > 0)
            add(b, arc);
        return taken;
    }
    const double turn = wrap_angle(out->heading - in->heading);
    if (dwell > 0)
        add_stop(b, out->start, in->heading, 0, dwell);
    const bool under_way = b->path->count > 0 && b->path->pieces[b->path->count - 1].length > 0;
    if (turn != 0 || (under_way && out->length > 0))
        add_stop(b, out->start, in->heading, turn, fabs(turn) / b->pace.turn_rate);
    return 0;
}

static void note_changed_speeds(const builder *b, halo_notes *notes) {
    if (b->too_fast > 0)
        halo_note(notes,
                  "The route asks for up to %.3g m/s on legs where %s cannot hold that. They are slowed; the fastest "
                  "to %.2f m/s.",
                  b->too_fast, b->scenario->vehicle.name, b->capped);
    if (b->too_slow < b->path->crawl)
        halo_note(notes, "The route asks for as little as %.3g m/s. No leg is flown slower than %.2g m/s.", b->too_slow,
                  b->path->crawl);
}

void halo_plan_pieces(const halo_scenario *scenario, const halo_waypoint *points, int count, double tolerance,
                      halo_notes *notes, halo_path *path) {
    builder b = {.scenario = scenario, .points = points, .tolerance = tolerance, .path = path, .too_slow = INFINITY};
    halo_pace_init(&b.pace, scenario);
    path->crawl = fmin(HALO_PLAN_CRAWL, scenario->cruise);
    path->acceleration = b.pace.acceleration;
    /* A leg of no length comes before the first point, and another after the last. */
    straight in = {.heading = first_heading(points, count)};
    const vec3 goal = sub3(waypoint_position(&points[count - 1]), waypoint_position(points));
    double taken = 0;
    for (int i = 0; i < count; i++) {
        const straight out =
            i + 1 < count ? leg_to(&b, &points[i + 1], in.heading) : (straight){.start = goal, .heading = in.heading};
        taken = add_leg(&b, &in, &out, taken, points[i].dwell);
        in = out;
    }
    if (notes)
        note_changed_speeds(&b, notes);
}
