/* Vehicles and thrust tables for `import`. */
#ifndef HALO_IO_IMPORT_VEHICLES_H
#define HALO_IO_IMPORT_VEHICLES_H

#include "io/import/import.h"

extern const halo_import_format halo_robot_format, halo_thrust_table_format;

#endif
