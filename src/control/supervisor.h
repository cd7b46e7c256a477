/* Watches a learnt controller, and takes the vehicle from it when it cannot be trusted. docs/supervisor.md has the
 * rules. */
#ifndef HALO_CONTROL_SUPERVISOR_H
#define HALO_CONTROL_SUPERVISOR_H

#include "control/callbacks.h"
#include "control/supervisor_settings.h"
#include "halocline/controller.h"

/* Why it took over. Results hold these numbers. */
typedef enum {
    HALO_TROUBLE_NONE,
    HALO_TROUBLE_INPUT,  /* a measurement is not finite */
    HALO_TROUBLE_STALE,  /* a sensor has fallen silent */
    HALO_TROUBLE_OUTPUT, /* a command of the policy is not finite */
    HALO_TROUBLE_ERROR,  /* too far from the route */
    HALO_TROUBLE_YAW,    /* too far from its heading */
    HALO_TROUBLE_COUNT
} halo_trouble;

/* Its signals, which follow the policy's own. The time and the cause are those of the first handover, or NaN. */
enum { HALO_FALLBACK_SHARE, HALO_FALLBACK_TIME, HALO_FALLBACK_CAUSE, HALO_SUPERVISOR_SIGNALS };
extern const halo_signal halo_supervisor_signals[HALO_SUPERVISOR_SIGNALS];

typedef struct {
    halo_supervisor_settings settings;
    halo_controller_callbacks policy;
    halo_controller_callbacks fallback; /* decides as often as the policy; unused if the settings ask for neutral */
    int thrusters;
    double sample_period[HALO_SENSOR_COUNT]; /* s for which a sensor is silent as a matter of course */
    bool bounded;                            /* there is a route, and the errors from it are watched */
    double berth;                            /* m that a detour may put between the vehicle's centre and an obstacle */
    halo_signal signals[HALO_MAX_SIGNALS];   /* set by halo_supervisor_callbacks */
} halo_supervisor;

/* The policy under supervision. It must leave room for HALO_SUPERVISOR_SIGNALS. */
halo_controller_callbacks halo_supervisor_callbacks(halo_supervisor *supervisor);

halo_reset_function halo_supervisor_reset;
halo_act_function halo_supervisor_act;
halo_publish_function halo_supervisor_publish;

#endif
