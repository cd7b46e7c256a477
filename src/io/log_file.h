/* The rows of one of a log's files. */
#ifndef HALO_IO_LOG_FILE_H
#define HALO_IO_LOG_FILE_H

#include "io/log.h"

typedef struct {
    const char *path;
    int first, count;            /* of its rows in the log; their times do not decrease */
    unsigned long long channels; /* a bit for each that it has */
} halo_log_file;

/* Appends the rows of file->path to the log. */
halo_status halo_log_file_read(halo_log_file *file, const halo_log_format *format, halo_log *log, halo_notes *notes,
                               halo_message *message);

#endif
