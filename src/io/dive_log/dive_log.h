/* An ArduSub log, in either format: tracks of samples on the autopilot's clock. docs/import.md says what is read. */
#ifndef HALO_IO_DIVE_LOG_DIVE_LOG_H
#define HALO_IO_DIVE_LOG_DIVE_LOG_H

#include "base/notes.h"
#include "base/text.h"

#include <stdint.h>

enum { HALO_DIVE_OUTPUTS = 16, HALO_DIVE_SOURCES = 3 };

typedef enum {
    HALO_DIVE_ATTITUDE, /* roll, pitch, yaw; rad */
    HALO_DIVE_RATES,    /* p, q, r; rad/s */
    HALO_DIVE_MOTION,   /* north, east, down, then their rates; m and m/s */
    HALO_DIVE_PULSES,   /* of each output, us; 0 is off */
    HALO_DIVE_STATUS,   /* a sum of the flags below, when it changes */
    HALO_DIVE_KINDS
} halo_dive_kind;

enum { HALO_DIVE_DISARMED = 1, HALO_DIVE_UNAIDED = 2 /* nothing measures horizontal motion */ };

typedef struct {
    const char *source; /* the message's name */
    int count, capacity, dropped;
    double *samples; /* [sample][1 + width]: the time in s, which increases, and then values; NaN where absent */
} halo_dive_track;

/* A parameter that bears on what the pulses mean. */
typedef struct {
    double time, value;
    int index; /* as in motors.h */
} halo_dive_setting;

typedef struct {
    const char *path;
    /* Several messages may give one thing. The most trusted is first, and after reading it is the one chosen. */
    halo_dive_track tracks[HALO_DIVE_KINDS][HALO_DIVE_SOURCES];
    halo_text settings; /* of halo_dive_setting, in the log's order */
    double now;         /* of the latest sample */
    int reported;       /* the flags that the log has spoken of */
    size_t skipped;     /* bytes that could not be read */
    bool cut_short, other_vehicle;
    bool failed; /* memory ran out */
    halo_notes *notes;
} halo_dive_log;

bool halo_dive_log_recognises(const halo_text *bytes);
/* Free the log whether or not this succeeds. */
halo_status halo_dive_log_read(const char *path, const halo_text *bytes, halo_dive_log *log, halo_notes *notes,
                               halo_message *message);
void halo_dive_log_free(halo_dive_log *log);

static inline int halo_dive_width(halo_dive_kind kind) {
    return (const int[HALO_DIVE_KINDS]){3, 3, 6, HALO_DIVE_OUTPUTS, 1}[kind];
}

static inline const double *halo_dive_sample(const halo_dive_log *log, halo_dive_kind kind, int index) {
    return log->tracks[kind]->samples + (size_t)index * (1 + halo_dive_width(kind));
}

/* For the two readers. */
void halo_dive_log_add(halo_dive_log *log, halo_dive_kind kind, int rank, const char *source, double time,
                       const double *values);
/* A flag's first report holds from the start of the log. */
void halo_dive_log_flag(halo_dive_log *log, int flag, bool on);
/* `name` has 16 bytes, and may lack a NUL. */
void halo_dive_log_parameter(halo_dive_log *log, const char *name, double value);

bool halo_tlog_recognises(const uint8_t *bytes, size_t size);
halo_status halo_tlog_read(const uint8_t *bytes, size_t size, halo_dive_log *log, halo_message *message);
bool halo_dataflash_recognises(const uint8_t *bytes, size_t size);
void halo_dataflash_read(const uint8_t *bytes, size_t size, halo_dive_log *log);

#endif
