/* Finds a log's header and delimiter, the column of each channel, and its unit. */
#ifndef HALO_IO_LOG_HEADER_H
#define HALO_IO_LOG_HEADER_H

#include "io/csv_rows.h"
#include "io/log.h"
#include "io/timestamp.h"

typedef struct {
    char delimiter;
    int line, width;                   /* of the titles */
    int last_line;                     /* past any rows of units */
    int column[HALO_LOG_MAX_CHANNELS]; /* of each channel; -1 if the file lacks it */
    halo_log_source sources[HALO_LOG_MAX_CHANNELS];
    halo_date_order date_order;
} halo_log_header;

/* The cells of a row that belong to channels. */
typedef struct {
    const halo_log_header *header;
    int channel_count;
    char of[HALO_LOG_MAX_CHANNELS][HALO_CSV_CELL];
} halo_log_cells;

/* `text` ends with a NUL, and holds no other. */
halo_status halo_log_header_find(const char *path, const char *text, size_t size, const halo_log_format *format,
                                 halo_log_header *header, halo_message *message);
/* As halo_csv_rows_next. */
halo_status halo_log_cells_next(halo_csv_rows *rows, halo_log_cells *cells, halo_message *message);

#endif
