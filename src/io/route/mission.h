/* A MAVLink mission, as .plan and QGC WPL files hold it, and the route that it makes. */
#ifndef HALO_IO_ROUTE_MISSION_H
#define HALO_IO_ROUTE_MISSION_H

#include "io/route/draft.h"

enum { HALO_MISSION_MAX_ITEMS = 200000, HALO_MISSION_MAX_JUMPS = 100, HALO_MISSION_MAX_STEPS = 1000000 };

/* MAV_CMD, in MAVLink's common.xml. */
enum {
    HALO_MISSION_WAYPOINT = 16,
    HALO_MISSION_LOITER_FOR_EVER = 17,
    HALO_MISSION_LOITER_TURNS = 18,
    HALO_MISSION_LOITER_TIME = 19,
    HALO_MISSION_RETURN = 20,
    HALO_MISSION_LAND = 21,
    HALO_MISSION_TAKE_OFF = 22,
    HALO_MISSION_LOITER_TO_ALTITUDE = 31,
    HALO_MISSION_SPLINE_WAYPOINT = 82,
    HALO_MISSION_VTOL_TAKE_OFF = 84,
    HALO_MISSION_VTOL_LAND = 85,
    HALO_MISSION_DELAY = 93,
    HALO_MISSION_YAW = 115,
    HALO_MISSION_JUMP = 177,
    HALO_MISSION_SPEED = 178,
    HALO_MISSION_LOOK_ASIDE = 196,
    HALO_MISSION_LOOK_AHEAD = 197,
    HALO_MISSION_TAG = 600,
    HALO_MISSION_JUMP_TO_TAG = 601
};

/* MAV_FRAME. */
enum {
    HALO_MISSION_ABOVE_SEA = 0,
    HALO_MISSION_LOCAL_NED = 1,
    HALO_MISSION_ABOVE_HOME = 3,
    HALO_MISSION_LOCAL_ENU = 4,
    HALO_MISSION_ABOVE_SEA_INT = 5,
    HALO_MISSION_ABOVE_HOME_INT = 6,
    HALO_MISSION_OFFSET_NED = 7,
    HALO_MISSION_ABOVE_SEABED = 10,
    HALO_MISSION_ABOVE_SEABED_INT = 11
};

/* Indices of `parameters`, after the four whose meaning depends on the command. */
enum { HALO_MISSION_X = 4, HALO_MISSION_Y, HALO_MISSION_Z, HALO_MISSION_PARAMETERS };

typedef struct {
    halo_route_place place;
    int command, frame;
    double id;                                  /* by which jumps name it; NaN if it has none */
    double parameters[HALO_MISSION_PARAMETERS]; /* NaN where not given */
    double shift[2];                            /* m north and east of the position that those give */
    int target, repeats;                        /* of a jump: an index, and how often it is still to be taken */
} halo_mission_item;

/* Starts as {draft}, with NaN in `home`. */
typedef struct {
    halo_route_draft *draft;
    double home[3]; /* latitude, longitude and m above sea level */
    int count, capacity;
    halo_mission_item *items; /* from malloc */
} halo_mission;

/* Refuses a command or frame that is no whole number. */
halo_status halo_mission_add(halo_mission *mission, halo_mission_item item, double command, double frame);
/* Has `read` fill a mission, and adds its points to the draft. */
halo_status halo_mission_read(halo_route_draft *draft, halo_status (*read)(halo_mission *mission));

#endif
