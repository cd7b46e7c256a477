/* Latitudes and longitudes as charts and GPS receivers write them. */
#ifndef HALO_IO_CSV_COORDINATE_H
#define HALO_IO_CSV_COORDINATE_H

#include "io/units.h"

static inline bool halo_is_coordinate(halo_quantity quantity) {
    return quantity == HALO_LATITUDE || quantity == HALO_LONGITUDE;
}

/* Reads degrees, then any minutes and seconds, with a sign or with the hemisphere's letter at either end. Gives degrees
 * north or east. */
bool halo_csv_parse_coordinate(const char *cell, halo_quantity quantity, double *degrees);

#endif
