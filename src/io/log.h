/* A vehicle's log, from one file or many: text, or ArduSub's. docs/identify.md lists what is accepted. */
#ifndef HALO_IO_LOG_H
#define HALO_IO_LOG_H

#include "base/notes.h"
#include "base/status.h"
#include "io/units.h"

#include <stddef.h>

enum { HALO_LOG_MAX_CHANNELS = 48, HALO_LOG_MAX_ROWS = 4000000, HALO_LOG_MAX_FILES = 10000 };

/* Something that a log may record. Angles arrive in radians, and the rest as io/units.h says. */
typedef struct {
    const char *name; /* for --column */
    /* Its titles in lower case, between spaces, the most trusted first. "m_battpos=in" has that unit unless the file
     * names another. */
    const char *titles;
    halo_quantity quantity;
    double low, high;     /* a value outside these must have been misread */
    const char *positive; /* what positive means, such as "nose up"; may be NULL */
    bool percent;         /* it may be given in percent, and then arrives as a share */
} halo_channel;

/* Channel 0 is the time. */
typedef struct {
    const halo_channel *channels;
    int channel_count;
    const char *example;         /* a header, for messages */
    const char *const *mappings; /* "depth=-Z:ft": the channel, the column's title, its sign and its unit */
    int mapping_count;
    bool timeless;       /* the time may be absent; rows are then numbered */
    const char *surplus; /* the title of the command after the vehicle's last, which is refused; or NULL */
} halo_log_format;

/* Where a channel was read from. */
typedef struct {
    char title[80]; /* empty if no file has it */
    char unit[80];
    double scale; /* negative if the sign was reversed */
} halo_log_source;

typedef struct {
    int row_count, channel_count, capacity;
    double *values;                                 /* [row][channel]; NaN where nothing was reported. Times increase */
    halo_log_source sources[HALO_LOG_MAX_CHANNELS]; /* in the first file that has each */
    const char *unaided; /* a file whose horizontal motion is only the autopilot's guess; or NULL */
} halo_log;

/* Files that share a clock are merged in time, and others follow one another after a long gap. The log has at least
 * one row. Free it whether or not this succeeds. */
halo_status halo_log_read(const char *const *paths, int path_count, const halo_log_format *format, halo_log *log,
                          halo_notes *notes, halo_message *message);
void halo_log_free(halo_log *log);

static inline bool halo_log_has(const halo_log *log, int channel) { return *log->sources[channel].title; }
static inline double *halo_log_row(const halo_log *log, int row) {
    return log->values + (size_t)row * log->channel_count;
}
static inline bool halo_log_in_percent(const halo_log *log, int channel) { return *log->sources[channel].unit == '%'; }

/* The channel that the text of a mapping names; -1 if the format has none of that name. */
int halo_log_mapped_channel(const halo_log_format *format, const char *text);

#endif
