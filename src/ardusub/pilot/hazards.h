/* What, in an autopilot's telemetry, forbids a flight or ends one. */
#ifndef HALO_ARDUSUB_PILOT_HAZARDS_H
#define HALO_ARDUSUB_PILOT_HAZARDS_H

#include "ardusub/pilot/telemetry.h"
#include "base/status.h"

typedef enum {
    HALO_STOP_NONE,
    HALO_STOP_GOAL,
    HALO_STOP_REFUSED,
    HALO_STOP_INTERRUPTED,
    HALO_STOP_JOYSTICK,
    HALO_STOP_STALE,
    HALO_STOP_UNHEALTHY,
    HALO_STOP_FILTER_RESET,
    HALO_STOP_FENCE,
    HALO_STOP_MODE,
    HALO_STOP_LINK,
    HALO_STOP_TIME,
    HALO_STOP_ERROR,
    HALO_STOPS
} halo_stop;

extern const char *const halo_stop_names[HALO_STOPS];

/* Fills in the reason, and has the value of `stop`. */
#define halo_stop_for(stop, reason, ...) (halo_message_set(reason, __VA_ARGS__), HALO_STOP_##stop)

#define HALO_UNLESS_STOPPED(call)         \
    do {                                  \
        const halo_stop stopped = (call); \
        if (stopped != HALO_STOP_NONE)    \
            return stopped;               \
    } while (0)

/* Appends to a list of names that are parted by commas. */
void halo_list_name(halo_message *list, const char *name);

/* Each gives HALO_STOP_NONE if all is well. */
halo_stop halo_check_mode(const halo_telemetry *telemetry, halo_message *reason);
halo_stop halo_check_feeds(const halo_telemetry *telemetry, halo_message *reason);
halo_stop halo_check_health(const halo_telemetry *telemetry, halo_message *reason);
halo_stop halo_check_failsafes(const halo_telemetry *telemetry, halo_message *reason);
halo_stop halo_check_continuity(const halo_telemetry *telemetry, halo_message *reason);

#endif
