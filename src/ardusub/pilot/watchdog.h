/* A thread that lets go of the sticks when the flight's own is held up, as by a paused terminal, a stalled disk or a
 * controller that does not return. ArduSub would hold the last command until FS_PILOT_TIMEOUT. */
#ifndef HALO_ARDUSUB_PILOT_WATCHDOG_H
#define HALO_ARDUSUB_PILOT_WATCHDOG_H

#include "ardusub/link.h"
#include "ardusub/pilot/hazards.h"

#include <pthread.h>
#include <stdatomic.h>

/* Zeroed, it has not started, and every call is allowed. */
typedef struct {
    halo_link link;
    halo_ids ids;
    bool started;
    pthread_t thread;
    atomic_int naps; /* since it was last checked */
    atomic_bool fired, dismissed;
} halo_watchdog;

/* Call it before any sticks are sent. A second call does nothing. */
halo_stop halo_watchdog_start(halo_watchdog *watchdog, const halo_link *link, halo_ids ids, halo_message *reason);
/* Shows that the flight's thread is running, and stops the flight if it once was not. Call it before each tick. */
halo_stop halo_watchdog_check(halo_watchdog *watchdog, halo_message *reason);
void halo_watchdog_dismiss(halo_watchdog *watchdog);

#endif
