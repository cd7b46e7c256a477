#include "io/dive_log/dive_log.h"

#include "io/dive_log/motors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_RATE 5.0 /* Hz */

enum { SPARSE = 10 }; /* a source with this many times fewer samples than another gives way to it */

/* Makes room at the end. A time that goes back is dropped, unless it shows that the one before had leapt ahead. */
static bool admit(halo_dive_log *log, halo_dive_track *track, int size, double time) {
    const double *end = track->count > 0 ? track->samples + (size_t)track->count * size : NULL;
    if (end && time <= end[-size]) {
        track->dropped += time < end[-size];
        if (track->count > 1 && time <= end[-2 * size])
            return false;
        track->count--;
    }
    if (track->count < track->capacity)
        return true;
    double *samples = realloc(track->samples, (2 * (size_t)track->capacity + 256) * size * sizeof *samples);
    log->failed |= !samples;
    if (samples) {
        track->samples = samples;
        track->capacity = 2 * track->capacity + 256;
    }
    return samples;
}

void halo_dive_log_add(halo_dive_log *log, halo_dive_kind kind, int rank, const char *source, double time,
                       const double *values) {
    halo_dive_track *track = &log->tracks[kind][rank];
    const int width = halo_dive_width(kind);
    if (!isfinite(time) || !admit(log, track, 1 + width, time))
        return;
    double *sample = track->samples + (size_t)track->count++ * (1 + width);
    track->source = source;
    sample[0] = log->now = time;
    for (int i = 0; i < width; i++)
        sample[1 + i] = isfinite(values[i]) ? values[i] : NAN;
}

void halo_dive_log_flag(halo_dive_log *log, int flag, bool on) {
    const halo_dive_track *track = log->tracks[HALO_DIVE_STATUS];
    for (int i = 0; on && !(log->reported & flag) && i < track->count; i++)
        track->samples[2 * i + 1] += flag;
    log->reported |= flag;
    if (track->count == 0)
        return;
    const double *last = halo_dive_sample(log, HALO_DIVE_STATUS, track->count - 1);
    const double status = on ? (int)last[1] | flag : (int)last[1] & ~flag;
    if (status != last[1])
        halo_dive_log_add(log, HALO_DIVE_STATUS, 0, "status", fmax(log->now, last[0]), &status);
}

void halo_dive_log_parameter(halo_dive_log *log, const char *name, double value) {
    char terminated[17] = "";
    memcpy(terminated, name, 16);
    const halo_dive_setting setting = {log->now, value, halo_motors_parameter(terminated)};
    if (setting.index >= 0 && isfinite(value))
        halo_text_append(&log->settings, &setting, sizeof setting);
}

static void note_damage(const halo_dive_log *log) {
    if (log->skipped > 0)
        halo_note(log->notes, "%zu bytes of the log are damaged or have bad checksums, and were skipped.",
                  log->skipped);
    if (log->cut_short)
        halo_note(log->notes, "The log is cut short in its last record, which was not read.");
}

static void choose_source(halo_dive_track tracks[HALO_DIVE_SOURCES]) {
    for (int rank = 1; rank < HALO_DIVE_SOURCES; rank++) {
        if (tracks[rank].count / SPARSE >= tracks->count && tracks[rank].count > 0) {
            free(tracks->samples);
            *tracks = tracks[rank];
        } else {
            free(tracks[rank].samples);
        }
        tracks[rank] = (halo_dive_track){0};
    }
}

/* Hz */
static double rate_of(const halo_dive_log *log, halo_dive_kind kind) {
    const int last = log->tracks[kind]->count - 1;
    return last > 0 ? last / (*halo_dive_sample(log, kind, last) - *halo_dive_sample(log, kind, 0)) : 0;
}

static void note_sources(const halo_dive_log *log) {
    static const char *const names[] = {"Attitude", "turn rates", "position and velocity", "thruster commands"};
    halo_text list = {0};
    int dropped = 0;
    for (int kind = 0; kind < HALO_COUNT(names); kind++) {
        const halo_dive_track *track = log->tracks[kind];
        halo_text_printf(&list, "%s%s: ", kind ? "; " : "", names[kind]);
        if (track->count > 0)
            halo_text_printf(&list, "%s at %.3g Hz", track->source, rate_of(log, kind));
        else
            halo_text_add(&list, "none");
        dropped += track->dropped;
    }
    if (!list.failed)
        halo_note(log->notes, "%s.", list.data);
    halo_text_free(&list);
    if (log->tracks[HALO_DIVE_PULSES]->count > 0 && rate_of(log, HALO_DIVE_PULSES) < LEAST_RATE)
        halo_note(log->notes,
                  "Under %g Hz, the log misses much of what the thrusters did. For a fit, use the autopilot's "
                  ".BIN log, or raise the rate of SERVO_OUTPUT_RAW.",
                  LEAST_RATE);
    if (dropped > 0)
        halo_note(log->notes, "%d samples are out of order in time, and were not read.", dropped);
}

bool halo_dive_log_recognises(const halo_text *bytes) {
    const uint8_t *data = (const uint8_t *)bytes->data;
    return halo_dataflash_recognises(data, bytes->size) || halo_tlog_recognises(data, bytes->size);
}

halo_status halo_dive_log_read(const char *path, const halo_text *bytes, halo_dive_log *log, halo_notes *notes,
                               halo_message *message) {
    *log = (halo_dive_log){.path = path, .notes = notes};
    halo_dive_log_add(log, HALO_DIVE_STATUS, 0, "status", 0, &(double){0});
    const uint8_t *data = (const uint8_t *)bytes->data;
    if (halo_dataflash_recognises(data, bytes->size))
        halo_dataflash_read(data, bytes->size, log);
    else
        HALO_TRY(halo_tlog_read(data, bytes->size, log, message));
    if (log->failed || log->settings.failed)
        return halo_out_of_memory(message);
    for (int kind = 0; kind < HALO_DIVE_KINDS; kind++)
        choose_source(log->tracks[kind]);
    if (log->other_vehicle) {
        log->tracks[HALO_DIVE_PULSES]->count = 0;
        halo_note(notes, "The log is not a submarine's, so its outputs were not read.");
    }
    if (log->tracks[HALO_DIVE_ATTITUDE]->count + log->tracks[HALO_DIVE_PULSES]->count == 0)
        return halo_refuse(message, "%s: the log holds no ATTITUDE or SERVO_OUTPUT_RAW, and no ATT or RCOU; %s", path,
                           log->skipped > bytes->size / 10 ? "much of it is damaged or has bad checksums"
                                                           : "is it cut short?");
    note_damage(log);
    note_sources(log);
    return HALO_OK;
}

void halo_dive_log_free(halo_dive_log *log) {
    for (int kind = 0; kind < HALO_DIVE_KINDS; kind++)
        for (int rank = 0; rank < HALO_DIVE_SOURCES; rank++)
            free(log->tracks[kind][rank].samples);
    halo_text_free(&log->settings);
}
