#include "ardusub/pilot/watchdog.h"

#include "ardusub/pilot/helm.h"
#include "base/meter.h"

#include <time.h>

#define NAP 0.01 /* s */

enum { MOST_NAPS = 35 };

static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * NAP)}, NULL); }

/* With a helm of its own, since the flight's may be half changed. */
static void let_go(const halo_watchdog *watchdog) {
    halo_helm helm = {.sent_count = 1};
    halo_outbox outbox = {.ids = watchdog->ids};
    for (bool done = false; !done; nap()) {
        outbox.size = 0;
        done = halo_helm_let_go(&helm, &(halo_telemetry){.now.own = halo_clock()}, &outbox);
        halo_link_send(&watchdog->link, outbox.bytes, outbox.size);
    }
}

static void *watch(void *user) {
    halo_watchdog *watchdog = user;
    for (; !watchdog->dismissed; nap())
        if (++watchdog->naps == MOST_NAPS) {
            watchdog->fired = true;
            let_go(watchdog);
        }
    return NULL;
}

halo_stop halo_watchdog_start(halo_watchdog *watchdog, const halo_link *link, halo_ids ids, halo_message *reason) {
    if (watchdog->started)
        return HALO_STOP_NONE;
    watchdog->link = *link;
    watchdog->ids = ids;
    watchdog->started = pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0;
    return watchdog->started ? HALO_STOP_NONE : halo_stop_for(ERROR, reason, "cannot start the watchdog's thread");
}

halo_stop halo_watchdog_check(halo_watchdog *watchdog, halo_message *reason) {
    watchdog->naps = 0;
    if (watchdog->fired)
        return halo_stop_for(ERROR, reason,
                             "pilot was held up for over %g s, as by a paused terminal or a stalled disk",
                             MOST_NAPS * NAP);
    return HALO_STOP_NONE;
}

void halo_watchdog_dismiss(halo_watchdog *watchdog) {
    watchdog->dismissed = true;
    if (watchdog->started)
        pthread_join(watchdog->thread, NULL);
}
