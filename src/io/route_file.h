/* A user's route, from CSV. */
#ifndef HALO_IO_ROUTE_FILE_H
#define HALO_IO_ROUTE_FILE_H

#include "sim/scenario.h"

/* Sets the scenario's points, and notes any columns that it does not read. */
halo_status halo_route_file_read(const char *path, halo_scenario *scenario, halo_message *message);

#endif
