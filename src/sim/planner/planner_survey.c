/* Random routes with the features of those that users draw. */
#include "base/status.h"
#include "sim/planner/planner_parts.h"

typedef struct {
    halo_random random;
    double cruise, bearing;
    double left; /* m still to draw */
    int count;
    halo_waypoint *points;
} survey;

static bool chance(survey *s, double probability) { return halo_random_uniform(&s->random, 0, 1) < probability; }
static double either_sign(survey *s) { return chance(s, 0.5) ? 1 : -1; }

/* Turns, and adds a leg of 1 m to `longest`. */
static void add_leg(survey *s, double turn, double climb, double longest) {
    if (s->left <= 0)
        return;
    const double length = fmin(halo_random_uniform(&s->random, 1, longest), fmax(s->left, 1));
    s->bearing += turn;
    s->left -= length;
    const vec3 end = add_scaled3(waypoint_position(&s->points[s->count - 1]), length, direction_of(s->bearing, climb));
    halo_waypoint *point = &s->points[s->count++];
    *point = (halo_waypoint){end.x, end.y, end.z, .heading_deg = NAN};
    if (chance(s, 0.1))
        point->speed = s->cruise * halo_random_uniform(&s->random, 0.3, 0.8);
    if (chance(s, 0.1))
        point->heading_deg =
            s->bearing / HALO_DEGREE + (chance(s, 0.7) ? 90 * either_sign(s) : halo_random_uniform(&s->random, 0, 360));
    if (chance(s, 0.06))
        point->dwell = halo_random_uniform(&s->random, 0.5, 3);
}

static void add_manoeuvre(survey *s) {
    const double kind = halo_random_uniform(&s->random, 0, 1), side = either_sign(s), up = either_sign(s);
    const double any_turn = side * halo_random_uniform(&s->random, 0, HALO_PI);
    if (kind < 0.15) { /* a lawnmower's turn */
        add_leg(s, side * HALO_PI / 2, 0, 3);
        add_leg(s, side * HALO_PI / 2, 0, 8);
    } else if (kind < 0.23) { /* a reversal */
        add_leg(s, HALO_PI, 0, 8);
    } else if (kind < 0.35) { /* straight up or down */
        add_leg(s, 0, up * HALO_PI / 2, 4);
    } else if (kind < 0.47) { /* steep */
        add_leg(s, any_turn, up * halo_random_uniform(&s->random, 25, 80) * HALO_DEGREE, 5);
    } else {
        add_leg(s, any_turn, chance(s, 0.5) ? 0 : up * halo_random_uniform(&s->random, 0, 25) * HALO_DEGREE, 8);
    }
}

halo_status halo_plan_survey(const halo_scenario *scenario, halo_random random, halo_arena *memory, halo_route *route,
                             halo_message *message) {
    halo_arena scratch = {0};
    survey s = {.random = random, .cruise = scenario->cruise, .left = scenario->route.length, .count = 1};
    s.points = HALO_TAKE(&scratch, halo_waypoint, s.left + 2);
    if (!s.points)
        return halo_out_of_memory(message);
    s.points[0].heading_deg = NAN;
    add_leg(&s, 0, 0, 8);
    while (s.left > 0)
        add_manoeuvre(&s);
    const halo_status status = halo_plan_through(scenario, s.points, s.count, false, NULL, memory, route, message);
    halo_arena_free(&scratch);
    return status;
}
