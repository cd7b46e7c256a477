/* A user's route, in any format that docs/import.md lists. The format is told from the file's contents. */
#ifndef HALO_IO_ROUTE_ROUTE_FILE_H
#define HALO_IO_ROUTE_ROUTE_FILE_H

#include "io/import/import.h"
#include "sim/scenario.h"

/* Sets the scenario's points, and notes what was assumed or dropped. Latitudes and longitudes become metres from the
 * scenario's origin; if that is NaN, the first of them becomes the origin. */
halo_status halo_route_file_read(const char *path, halo_scenario *scenario, halo_message *message);

extern const halo_import_format halo_route_format;

#endif
