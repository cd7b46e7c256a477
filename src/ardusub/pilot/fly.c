/* Gives ardusub/pilot/pilot.h its socket, clock and log. */
#include "ardusub/link.h"
#include "ardusub/pilot/fitness.h"
#include "ardusub/pilot/logbook.h"
#include "ardusub/pilot/watchdog.h"
#include "study/controllers.h"
#include "study/run.h"

#include <string.h>

#define MOST_CEDED 0.1 /* of the time, before the user is told */

enum { TICK_MS = 4, MOST_PACKETS_A_TICK = 1024 };

typedef struct {
    halo_run run;
    halo_link link;
    halo_logbook log;
    halo_pilot pilot;
    halo_watchdog watchdog;
} flight;

static halo_status connect_to(halo_link *link, const halo_pilot_request *request, halo_message *message) {
    static const struct {
        const char *prefix;
        halo_link_kind kind;
    } forms[] = {{"udpin:", HALO_LINK_UDP_IN}, {"udpout:", HALO_LINK_UDP_OUT}, {"tcp:", HALO_LINK_TCP}};
    for (int i = 0; request->connect && i < HALO_COUNT(forms); i++) {
        if (strncmp(request->connect, forms[i].prefix, strlen(forms[i].prefix)) != 0)
            continue;
        if (request->shadow && forms[i].kind == HALO_LINK_UDP_OUT)
            return halo_refuse(message, "a shadow sends nothing, so nothing would answer udpout; use udpin or tcp");
        return halo_link_open(link, forms[i].kind, request->connect + strlen(forms[i].prefix), message);
    }
    return halo_refuse(message, "say where the autopilot is, with --connect udpin:HOST:PORT to listen for it, or "
                                "udpout:HOST:PORT or tcp:HOST:PORT to call it");
}

/* Waits a little for the first packet, then takes all that have queued, so that the tick acts on the newest state. */
static halo_status hear(flight *f, halo_message *message) {
    for (int i = 0; i < MOST_PACKETS_A_TICK; i++) {
        uint8_t bytes[1 << 16];
        size_t size = sizeof bytes;
        HALO_TRY(halo_link_receive(&f->link, i == 0 ? TICK_MS : 0, bytes, &size, message));
        if (size == 0)
            break;
        halo_pilot_hear(&f->pilot, halo_clock(), bytes, size);
        if (f->pilot.telemetry.feeds[HALO_FEED_HEARTBEAT].count > 0)
            halo_link_keep_peer(&f->link);
    }
    return HALO_OK;
}

static bool should_go_on(const flight *f) {
    static const char *const activities[] = {"Listening", "Checking", "Checking", "Flying", "Letting go", "Done"};
    const halo_run_options *options = &f->run.options;
    const halo_progress progress = {activities[f->pilot.phase], halo_course_done(&f->pilot.course), -1};
    return !options->progress || options->progress(&progress, options->user);
}

static halo_stop check_watchdog(flight *f, halo_message *reason) {
    if (f->pilot.phase == HALO_PHASE_PROBING)
        HALO_UNLESS_STOPPED(halo_watchdog_start(&f->watchdog, &f->link, f->pilot.outbox.ids, reason));
    return halo_watchdog_check(&f->watchdog, reason);
}

/* Whatever goes wrong, the loop goes on until the pilot has let go. */
static void fly(flight *f) {
    halo_pilot *pilot = &f->pilot;
    while (pilot->phase != HALO_PHASE_OVER) {
        halo_message why;
        if (hear(f, &why) != HALO_OK)
            halo_pilot_stop(pilot, HALO_STOP_LINK, why.text);
        if (!should_go_on(f))
            halo_pilot_stop(pilot, HALO_STOP_INTERRUPTED, "it was interrupted");
        if (check_watchdog(f, &why))
            halo_pilot_stop(pilot, HALO_STOP_ERROR, why.text);
        halo_pilot_tick(pilot, halo_clock());
        halo_link_send(&f->link, pilot->outbox.bytes, pilot->outbox.size);
        if (pilot->sampled && halo_logbook_add(&f->log, pilot, &why) != HALO_OK)
            halo_pilot_stop(pilot, HALO_STOP_ERROR, why.text);
    }
    halo_watchdog_dismiss(&f->watchdog);
}

static void note_joystick(flight *f) {
    const halo_pilot *pilot = &f->pilot;
    const double share = (double)pilot->helm.ceded / (double)pilot->helm.reports;
    halo_notes notes = {0};
    if (!pilot->shadow && share > MOST_CEDED)
        halo_note(&notes, "A centred joystick overwrote the commands for %.0f%% of the time. %s.", 100 * share,
                  pilot->telemetry.joystick_count > 0
                      ? "A quicker link, or a lower rate for the joystick, would lessen that"
                      : "Have the router pass its MANUAL_CONTROL on to pilot, which then answers each at once");
    halo_run_note(&f->run, &notes);
}

static const char *parting_words(const halo_pilot *pilot) {
    if (pilot->shadow)
        return "";
    if (pilot->stop == HALO_STOP_JOYSTICK)
        return "The sticks are theirs. ";
    return pilot->helm.at_rest
               ? "The sticks are at neutral, and released. "
               : "Neutral was sent but not confirmed; if it was lost, the thrusters run until FS_PILOT_TIMEOUT. ";
}

static halo_status conclude(flight *f, halo_message *message) {
    const halo_pilot *pilot = &f->pilot;
    const halo_status stopped = pilot->stop == HALO_STOP_INTERRUPTED ? HALO_INTERRUPTED : HALO_FAILED;
    if (f->log.rows == 0) {
        halo_message_set(message, "not flown: %.900s", pilot->reason.text);
        return stopped;
    }
    note_joystick(f);
    f->run.results->seconds = halo_clock() - f->run.began;
    const halo_status published = halo_logbook_publish(&f->log, pilot, f->run.options.out, f->run.results, message);
    if (pilot->stop == HALO_STOP_GOAL)
        return published;
    halo_message_set(message, "stopped after %.1f s: %.500s. %sThe log is %.300s", pilot->course.input.time,
                     pilot->reason.text, parting_words(pilot), f->log.path.text);
    return stopped;
}

static halo_status run(flight *f, const halo_controller *controller, const halo_pilot_request *request,
                       halo_arena *memory, halo_message *message) {
    const halo_scenario *scenario = f->run.scenario;
    HALO_TRY(halo_pilot_init(&f->pilot, scenario, &controller->callbacks, request, halo_clock(), memory, message));
    halo_run_note(&f->run, &controller->notes);
    HALO_TRY(halo_logbook_open(&f->log, f->run.options.out, scenario, message));
    halo_status status = connect_to(&f->link, request, message);
    if (status == HALO_OK) {
        fly(f);
        halo_link_close(&f->link);
        status = conclude(f, message);
    }
    halo_logbook_close(&f->log);
    return status;
}

halo_status halo_pilot_fly(const halo_scenario *scenario, const halo_controller *controller,
                           const halo_pilot_request *request, const halo_run_options *options, halo_results **results,
                           halo_message *message) {
    *results = NULL;
    halo_pilot_request complete = *request;
    HALO_TRY(halo_pilot_check_fit(scenario, controller, &complete, message));
    if (!options || !options->out)
        return halo_refuse(message, "a flight needs a folder for its log");
    halo_arena memory = {0};
    flight *f = HALO_TAKE(&memory, flight, 1);
    if (!f)
        return halo_out_of_memory(message);
    halo_status status = halo_run_begin(&f->run, scenario, options, false, message);
    if (status == HALO_OK)
        status = run(f, controller, &complete, &memory, message);
    status = halo_run_close(&f->run, status, results);
    halo_arena_free(&memory);
    return status;
}
