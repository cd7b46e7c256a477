/* Thruster commands against time, from CSV. */
#ifndef HALO_IO_COMMAND_FILE_H
#define HALO_IO_COMMAND_FILE_H

#include "io/csv_read.h"

enum { HALO_MAX_COMMAND_ROWS = 2000000 };

/* Each row of the table is a time, which increases, and then a command in [-1, 1] for each thruster. Free the table
 * whether or not this succeeds. */
halo_status halo_command_file_read(const char *path, int thruster_count, halo_table *table, halo_message *message);

#endif
