#include "io/route/mission_position.h"

#include "io/route/geodesy.h"
#include "sim/planner/planner_parts.h"

bool halo_mission_travels(int command) {
    return (command >= HALO_MISSION_WAYPOINT && command <= HALO_MISSION_TAKE_OFF && command != HALO_MISSION_RETURN) ||
           command == HALO_MISSION_LOITER_TO_ALTITUDE || command == HALO_MISSION_SPLINE_WAYPOINT ||
           command == HALO_MISSION_VTOL_TAKE_OFF || command == HALO_MISSION_VTOL_LAND;
}

static bool is_above_sea(int frame) { return frame == HALO_MISSION_ABOVE_SEA || frame == HALO_MISSION_ABOVE_SEA_INT; }

static bool is_above_seabed(int frame) {
    return frame == HALO_MISSION_ABOVE_SEABED || frame == HALO_MISSION_ABOVE_SEABED_INT;
}

bool halo_mission_is_global(int frame) {
    return frame == HALO_MISSION_ABOVE_HOME || frame == HALO_MISSION_ABOVE_HOME_INT || is_above_sea(frame) ||
           is_above_seabed(frame);
}

/* Latitude and longitude both 0 stand for wherever the vehicle is. */
static bool is_given(const double place_deg[2]) {
    return !isnan(place_deg[0]) && !isnan(place_deg[1]) && (place_deg[0] != 0 || place_deg[1] != 0);
}

halo_status halo_mission_map_init(halo_mission_map *map, const halo_mission *mission) {
    *map = (halo_mission_map){mission, .seabed = NAN};
    const halo_mission_item *first = NULL;
    for (int i = 0; i < mission->count; i++) {
        const halo_mission_item *item = &mission->items[i];
        if (!halo_mission_travels(item->command) || !halo_mission_is_global(item->frame))
            continue;
        if (!first && is_given(item->parameters + HALO_MISSION_X))
            first = item;
        if (is_above_seabed(item->frame))
            map->highest = fmax(map->highest, item->parameters[HALO_MISSION_Z]);
    }
    if (!first)
        return HALO_OK;
    HALO_TRY(halo_route_locate(mission->draft, first->place, first->parameters + HALO_MISSION_X, &map->home));
    double offset[2];
    halo_geodesy_offset(mission->draft->origin_deg, mission->home, offset);
    map->has_home = is_given(mission->home) && hypot(offset[0], offset[1]) <= HALO_PLAN_REACH;
    return map->has_home ? halo_route_locate(mission->draft, (halo_route_place){": home"}, mission->home, &map->home)
                         : HALO_OK;
}

/* The file does not hold the seabed, so the first height above it is taken to keep the depth. */
static double depth_above_seabed(halo_mission_map *map, double height, double depth) {
    halo_notes *notes = map->mission->draft->notes;
    if (height <= 0) {
        halo_note(notes, "A height above the seabed (frame 10) of 0 or less keeps the depth before it.");
        return depth;
    }
    if (isnan(map->seabed)) {
        map->seabed = fmax(depth + height, map->highest);
        halo_note(notes,
                  "The mission gives heights above the seabed (frame 10), but not the seabed's depth. It was taken "
                  "as flat, %g m down; for other depths, import the route and edit it.",
                  map->seabed);
    }
    return map->seabed - height;
}

static double depth_of(halo_mission_map *map, const halo_mission_item *item, double depth) {
    const halo_route_draft *draft = map->mission->draft;
    const double altitude = item->parameters[HALO_MISSION_Z], home = map->mission->home[2];
    if (isnan(altitude)) {
        halo_note(draft->notes, "An item without an altitude keeps the depth before it.");
        return depth;
    }
    if (is_above_seabed(item->frame))
        return depth_above_seabed(map, altitude, depth);
    if (is_above_sea(item->frame)) {
        const double surface = isnan(home) ? 0 : home;
        halo_note(draft->notes,
                  "For altitudes above sea level (frame 0), the water's surface was taken to be at %g m%s.", surface,
                  isnan(home) ? "" : ", as home is");
        return round((surface - altitude) * 1e6) / 1e6;
    }
    if (altitude == 0 && depth != 0)
        halo_note(draft->notes, "An altitude of 0 was taken as the surface. ArduSub may keep its depth there instead.");
    return -altitude;
}

static double or_else(double value, double otherwise) { return isnan(value) ? otherwise : value; }

halo_status halo_mission_position(halo_mission_map *map, const halo_mission_item *item, halo_waypoint *point) {
    halo_route_draft *draft = map->mission->draft;
    const double *xyz = item->parameters + HALO_MISSION_X;
    const bool enu = item->frame == HALO_MISSION_LOCAL_ENU;
    if (halo_mission_is_global(item->frame)) {
        if (is_given(xyz))
            HALO_TRY(halo_route_locate(draft, item->place, xyz, point));
        else
            halo_note(draft->notes, "An item without a latitude and longitude stays where the route %s.",
                      draft->count > 0 ? "is"
                      : map->has_home  ? "starts, at home"
                                       : "starts");
        point->north += item->shift[0];
        point->east += item->shift[1];
        point->down = depth_of(map, item, point->down);
    } else if (enu || item->frame == HALO_MISSION_LOCAL_NED) {
        halo_note(draft->notes, "Positions in a local frame were taken as metres from home, at the surface.");
        point->north = or_else(map->home.north + xyz[enu], point->north);
        point->east = or_else(map->home.east + xyz[!enu], point->east);
        point->down = or_else(enu ? -xyz[2] : xyz[2], point->down);
    } else if (item->frame == HALO_MISSION_OFFSET_NED) {
        point->north += or_else(xyz[0], 0);
        point->east += or_else(xyz[1], 0);
        point->down += or_else(xyz[2], 0);
    } else {
        return halo_route_refuse(
            draft, item->place,
            "command %d needs a position, and frame %d gives none that is known; use frame 3, with "
            "negative altitudes under water",
            item->command, item->frame);
    }
    return HALO_OK;
}
