/* Follows a mission's items as ArduSub would (ArduSub/commands_logic.cpp), and adds the points that it passes. */
#ifndef HALO_IO_ROUTE_MISSION_WALK_H
#define HALO_IO_ROUTE_MISSION_WALK_H

#include "io/route/mission.h"

/* Uses up the jumps' repeats. */
halo_status halo_mission_walk(const halo_mission *mission);

#endif
