#include "io/route/mission_walk.h"

#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/route/mission_position.h"
#include "sim/planner/planner_parts.h"

#include <string.h>

#define CIRCLE_ERROR 0.01 /* m by which a circle's chords fall inside it */

typedef struct {
    halo_route_draft *draft;
    halo_mission_map map;
    const halo_mission_item *item; /* the one in hand */
    double speed;                  /* m/s; 0 for the scenario's */
    double yaw_deg;                /* for the next leg; NaN if none is asked for */
    double aside_deg;              /* from the direction of travel */
    double facing_deg;             /* on the last leg */
    bool uses_yaw;                 /* some waypoint's is not 0 */
    int dropped_count, dropped[24];
} walker;

/* The last point's position; home, before the first. */
static halo_waypoint here(const walker *w) {
    const halo_waypoint *last = w->draft->count > 0 ? &w->draft->points[w->draft->count - 1] : &w->map.home;
    return (halo_waypoint){last->north, last->east, last->down, .heading_deg = NAN};
}

static halo_status go(walker *w, halo_waypoint point) {
    const halo_waypoint from = here(w);
    point.speed = w->speed;
    if (isnan(point.heading_deg))
        point.heading_deg =
            isnan(w->yaw_deg) ? halo_route_heading_off_track(w->draft, &point, w->aside_deg) : w->yaw_deg;
    if (!isnan(point.heading_deg))
        w->facing_deg = point.heading_deg;
    else if (point.north != from.north || point.east != from.east)
        w->facing_deg = atan2(point.east - from.east, point.north - from.north) / HALO_DEGREE;
    w->yaw_deg = NAN;
    return halo_route_add(w->draft, w->item->place, point);
}

static void drop(walker *w) {
    for (int i = 0; i < w->dropped_count; i++)
        if (w->dropped[i] == w->item->command)
            return;
    if (w->dropped_count < HALO_COUNT(w->dropped))
        w->dropped[w->dropped_count++] = w->item->command;
}

/* From the nearest point of the circle; clockwise unless the radius is negative. */
static halo_status circle(walker *w, halo_waypoint centre) {
    const double turns = fabs(w->item->parameters[0]), radius = fabs(w->item->parameters[2]);
    if (!(radius > CIRCLE_ERROR && turns > 0)) {
        halo_note(w->draft->notes, "A loiter with no radius or no turns was taken as a waypoint.");
        return go(w, centre);
    }
    halo_note(w->draft->notes, "A loiter's turns start at the nearest point of their circle, and face along it.");
    const halo_waypoint from = here(w);
    const double start = atan2(from.east - centre.east, from.north - centre.north);
    const double sweep = copysign(2 * HALO_PI * turns, w->item->parameters[2]);
    const int chords = (int)fmin(ceil(fabs(sweep) * sqrt(radius / (8 * CIRCLE_ERROR))), HALO_MAX_WAYPOINTS);
    for (int i = 0; i <= chords; i++) {
        halo_waypoint point = centre;
        point.north += radius * cos(start + sweep * i / chords);
        point.east += radius * sin(start + sweep * i / chords);
        HALO_TRY(go(w, point));
    }
    return HALO_OK;
}

static halo_status surface(walker *w) {
    halo_note(w->draft->notes, "To land is to travel there at the depth before, and then to surface.");
    const halo_waypoint from = here(w);
    halo_waypoint point = from;
    halo_mission_item level = *w->item;
    level.frame = HALO_MISSION_ABOVE_HOME;
    level.parameters[HALO_MISSION_Z] = -from.down;
    HALO_TRY(halo_mission_position(&w->map, halo_mission_is_global(w->item->frame) ? &level : w->item, &point));
    point.down = from.down;
    if (point.down != 0 && waypoint_distance(&point, &from) > 0)
        HALO_TRY(go(w, point));
    point.down = 0;
    return go(w, point);
}

/* Ground stations write 0 where they mean no yaw, so 0 is north only in a mission that has others. */
static double waypoint_yaw(const walker *w) {
    const double yaw = w->item->parameters[3];
    if (w->item->command != HALO_MISSION_WAYPOINT || isnan(yaw))
        return NAN;
    halo_note(w->draft->notes, w->uses_yaw ? "A waypoint's yaw is held on the leg that ends there, and 0 is north."
                                           : "Every waypoint's yaw is 0, which was taken as the direction of travel.");
    return w->uses_yaw ? fmod(yaw, 360) : NAN;
}

static halo_status travel(walker *w) {
    const int command = w->item->command;
    if (command == HALO_MISSION_LAND || command == HALO_MISSION_VTOL_LAND)
        return surface(w);
    halo_waypoint point = here(w);
    HALO_TRY(halo_mission_position(&w->map, w->item, &point));
    if (command == HALO_MISSION_LOITER_TURNS)
        return circle(w, point);
    if (command == HALO_MISSION_WAYPOINT || command == HALO_MISSION_SPLINE_WAYPOINT ||
        command == HALO_MISSION_LOITER_TIME)
        point.dwell = fmax(w->item->parameters[0], 0);
    if (command == HALO_MISSION_SPLINE_WAYPOINT)
        halo_note(w->draft->notes, "Spline waypoints are joined by straight legs, unless route.smooth is set.");
    if (command == HALO_MISSION_TAKE_OFF || command == HALO_MISSION_VTOL_TAKE_OFF)
        halo_note(w->draft->notes, "A take-off was taken as a waypoint.");
    point.heading_deg = waypoint_yaw(w);
    return go(w, point);
}

static halo_status return_home(walker *w) {
    halo_note(w->draft->notes, "To return to launch is to go straight to the surface %s.",
              w->map.has_home ? "at home" : "above the route's origin, since no home is near it");
    halo_waypoint home = w->map.home;
    home.heading_deg = NAN;
    return go(w, home);
}

static halo_status delay(walker *w) {
    const double seconds = w->item->parameters[0];
    if (!(seconds >= 0) || w->draft->count == 0) {
        halo_note(w->draft->notes, "A delay before the first waypoint, or until a time of day, was left out.");
        return HALO_OK;
    }
    halo_waypoint point = here(w);
    if (isnan(w->yaw_deg)) {
        point = w->draft->points[--w->draft->count];
        point.dwell += seconds;
        return halo_route_add(w->draft, w->item->place, point);
    }
    point.dwell = seconds;
    return go(w, point);
}

static void change_speed(walker *w) {
    enum { CLIMB_SPEED = 2, BACK_TO_DEFAULT = -2 };
    const double speed = w->item->parameters[1], most = halo_key_named(halo_waypoint_keys, "speed")->high;
    if (w->item->parameters[0] >= CLIMB_SPEED)
        halo_note(w->draft->notes, "A change of the speed of climb or descent was left out.");
    else if (speed > 0 || speed == BACK_TO_DEFAULT)
        w->speed = clamp(speed, 0, most);
    if (speed > most)
        halo_note(w->draft->notes, "Speeds above %g m/s were cut to that.", most);
}

static void turn(walker *w) {
    const double *p = w->item->parameters;
    halo_note(w->draft->notes, "A yaw command is held for the next leg only, and turns the shorter way.");
    w->yaw_deg = fmod(p[3] > 0 ? w->facing_deg + (p[2] < 0 ? -p[0] : p[0]) : p[0], 360);
}

static halo_status obey(walker *w) {
    const halo_mission_item *item = w->item;
    if (halo_mission_travels(item->command))
        return travel(w);
    switch (item->command) {
    case HALO_MISSION_RETURN:
        return return_home(w);
    case HALO_MISSION_DELAY:
        return delay(w);
    case HALO_MISSION_SPEED:
        change_speed(w);
        break;
    case HALO_MISSION_YAW:
        turn(w);
        break;
    case HALO_MISSION_LOOK_ASIDE:
        halo_note(w->draft->notes, "Where the mission points a camera to one side, the whole vehicle faces that way.");
        w->aside_deg = isnan(item->parameters[HALO_MISSION_Z]) ? 0 : item->parameters[HALO_MISSION_Z];
        break;
    case HALO_MISSION_LOOK_AHEAD:
        w->aside_deg = 0;
        break;
    case HALO_MISSION_JUMP:
    case HALO_MISSION_JUMP_TO_TAG:
    case HALO_MISSION_TAG:
        break;
    default:
        drop(w);
    }
    return HALO_OK;
}

static halo_status follow(walker *w, const halo_mission *mission) {
    for (int next = 0, steps = 0; next < mission->count; steps++) {
        halo_mission_item *item = &mission->items[next++];
        w->item = item;
        if (steps == HALO_MISSION_MAX_STEPS)
            return halo_route_refuse(w->draft, item->place,
                                     "jumps take the mission past %d steps, which is the limit; repeat them less",
                                     steps);
        HALO_TRY(obey(w));
        if (item->command == HALO_MISSION_LOITER_FOR_EVER) {
            halo_note(w->draft->notes, "The route ends where the mission would loiter for ever.");
            break;
        }
        if (item->repeats > 0) {
            halo_note(w->draft->notes, "Jumps were written out; each is taken as often as its count, in all.");
            item->repeats--;
            next = item->target;
        }
    }
    return isnan(w->yaw_deg) || w->draft->count == 0 ? HALO_OK : go(w, here(w));
}

static void note_dropped(const walker *w) {
    if (w->dropped_count == 0)
        return;
    char list[8 * HALO_COUNT(w->dropped)] = "";
    for (int i = 0; i < w->dropped_count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%d", i ? ", " : "", w->dropped[i]);
    halo_note(w->draft->notes, "Mission commands that a route cannot hold were left out: MAV_CMD %s%s.", list,
              w->dropped_count == HALO_COUNT(w->dropped) ? " and any others" : "");
}

/* One waypoint makes a route only with the way there. */
static halo_status start_at_home(walker *w) {
    halo_route_draft *draft = w->draft;
    if (draft->count != 1 || !w->map.has_home || draft->points->dwell > 0) {
        halo_note(draft->notes, "The route starts at the mission's first waypoint, without the way there from home.");
        return HALO_OK;
    }
    halo_note(draft->notes, "The mission has one waypoint, so the route starts from home, at the surface.");
    const halo_waypoint goal = *draft->points;
    *draft->points = (halo_waypoint){w->map.home.north, w->map.home.east, .heading_deg = NAN};
    return halo_route_add(draft, w->item->place, goal);
}

halo_status halo_mission_walk(const halo_mission *mission) {
    walker w = {mission->draft, .yaw_deg = NAN};
    for (int i = 0; i < mission->count; i++)
        w.uses_yaw |= mission->items[i].command == HALO_MISSION_WAYPOINT && fabs(mission->items[i].parameters[3]) > 0;
    HALO_TRY(halo_mission_map_init(&w.map, mission));
    HALO_TRY(follow(&w, mission));
    note_dropped(&w);
    return start_at_home(&w);
}
