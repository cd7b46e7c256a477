/* The units that a file's header may name. */
#ifndef HALO_IO_UNITS_H
#define HALO_IO_UNITS_H

#include <stdbool.h>

typedef enum {
    HALO_RATIO,
    HALO_LENGTH,      /* m */
    HALO_SPEED,       /* m/s */
    HALO_ANGLE,       /* degrees */
    HALO_LATITUDE,    /* degrees north */
    HALO_LONGITUDE,   /* degrees east */
    HALO_TIME,        /* s */
    HALO_TURN_RATE,   /* degrees a second */
    HALO_VOLUME,      /* m^3 */
    HALO_PRESSURE,    /* dbar */
    HALO_TEMPERATURE, /* degrees Celsius */
    HALO_CONDUCTANCE, /* of water, S/m */
    HALO_SALINITY,    /* practical */
    HALO_PULSE,       /* microseconds, or a share of full command */
    HALO_VOLTAGE,     /* V */
    HALO_FORCE,       /* N */
    HALO_POWER,       /* W */
    HALO_DENSITY      /* kg/m^3 */
} halo_quantity;

/* From the unit, in lower case, to that listed above; 0 if it is not known. "" stands for the SI unit, except where
 * several are in common use. */
double halo_unit_scale(halo_quantity quantity, const char *unit);

/* Whether the word is in a list such as " m ft ", in which two spaces in a row stand for "". */
bool halo_is_listed(const char *list, const char *word);

#endif
