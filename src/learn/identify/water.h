/* The water's density, from a CTD's record or a profile. */
#ifndef HALO_LEARN_IDENTIFY_WATER_H
#define HALO_LEARN_IDENTIFY_WATER_H

#include "base/arena.h"
#include "io/log.h"
#include "sim/predict.h"

/* PSS-78, from S/m, degrees Celsius and dbar (Fofonoff and Millard 1983, UNESCO technical paper 44). */
double halo_salinity(double conductivity, double temperature, double pressure);
/* EOS-80 at the surface's pressure, kg/m^3. What pressure adds is left to the glider's compressibility. */
double halo_surface_density(double salinity, double temperature);

/* Has no mappings. */
extern const halo_log_format halo_water_format;

/* Gives each of the record's pieces the profile that was measured during it or, failing that, the mean of all.
 * `mean` is that of the whole log. */
halo_status halo_water_apply(const halo_log *log, const char *path, halo_arena *memory, halo_record *record,
                             double *mean, halo_notes *notes, halo_message *message);

#endif
