/* Where a mission's items are, in the route's metres. */
#ifndef HALO_IO_ROUTE_MISSION_POSITION_H
#define HALO_IO_ROUTE_MISSION_POSITION_H

#include "io/route/mission.h"

typedef struct {
    const halo_mission *mission;
    bool has_home;      /* it is known, and near the route */
    halo_waypoint home; /* at the surface; without one, above the first waypoint */
    double highest;     /* m: the greatest height above the seabed that is asked for */
    double seabed;      /* m down; NaN until needed */
} halo_mission_map;

/* Whether the command goes to the position in its parameters. */
bool halo_mission_travels(int command);
/* Whether the frame is in latitude and longitude. */
bool halo_mission_is_global(int frame);

/* Settles the route's origin, and home. */
halo_status halo_mission_map_init(halo_mission_map *map, const halo_mission *mission);
/* Moves the point from where the vehicle is to the item. What the item leaves out stays as it is. */
halo_status halo_mission_position(halo_mission_map *map, const halo_mission_item *item, halo_waypoint *point);

#endif
