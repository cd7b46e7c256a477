#include "io/units.h"

#include "base/status.h"
#include "math/real.h"

#include <stdio.h>
#include <string.h>

#define ANY_COORDINATE "  deg degree degrees decimal_degrees dd ddm dms wgs84 \xC2\xB0 \xB0 "

/* Spellings are between spaces; two in a row stand for no unit. A space within one is written _. */
static const struct {
    halo_quantity quantity;
    double scale;
    const char *spellings;
} units[] = {
    {HALO_RATIO, 1, "  - 1 nodim "},
    {HALO_LENGTH, 1, "  m metre metres meter meters "},
    {HALO_LENGTH, 0.3048, " ft feet "},
    {HALO_LENGTH, 1000, " km "},
    {HALO_LENGTH, 0.01, " cm "},
    {HALO_LENGTH, 0.001, " mm "},
    {HALO_LENGTH, 0.0254, " in inch inches "},
    {HALO_SPEED, 0.01, " cm/s cm_s "},
    {HALO_SPEED, 0.001, " mm/s mm_s "},
    {HALO_SPEED, 1, "  m/s mps m_s m_per_s "},
    {HALO_SPEED, 1 / 3.6, " km/h km_h kph "},
    {HALO_SPEED, 0.3048, " ft/s ft_s "},
    {HALO_SPEED, 1852.0 / 3600, " kn kt kts knot knots "},
    {HALO_ANGLE, 180 / HALO_PI, "  rad radians "},
    {HALO_ANGLE, 1, " deg degree degrees \xC2\xB0 \xB0 "},
    {HALO_ANGLE, 1, " °t °_true deg_t deg_true degrees_true "},
    {HALO_LATITUDE, 1, ANY_COORDINATE "n north °n °_n deg_n degrees_n degrees_north "},
    {HALO_LATITUDE, -1, " south °s °_s deg_s degrees_s degrees_south "},
    {HALO_LATITUDE, 180 / HALO_PI, " rad radians "},
    {HALO_LONGITUDE, 1, ANY_COORDINATE "e east °e °_e deg_e degrees_e degrees_east "},
    {HALO_LONGITUDE, -1, " west °w °_w deg_w degrees_w degrees_west "},
    {HALO_LONGITUDE, 180 / HALO_PI, " rad radians "},
    {HALO_TIME, 1, "  s sec secs seconds timestamp "},
    {HALO_TIME, 0.001, " ms "},
    {HALO_TIME, 60, " min minutes "},
    {HALO_TIME, 1e-6, " us "},
    {HALO_TIME, 1e-9, " ns "},
    {HALO_TURN_RATE, 180 / HALO_PI, "  rad/s rad_s rad_per_s "},
    {HALO_TURN_RATE, 1, " deg/s deg_s deg_per_s dps "},
    {HALO_VOLUME, 1, "  m3 m^3 "},
    {HALO_VOLUME, 1e-3, " l litre litres liter liters "},
    {HALO_VOLUME, 1e-6, " cc cm3 cm^3 ml "},
    {HALO_PRESSURE, 1, " dbar decibar "},
    {HALO_PRESSURE, 10, " bar "},
    {HALO_PRESSURE, 0.1, " kpa "},
    {HALO_PRESSURE, 1e-4, " pa "},
    {HALO_TEMPERATURE, 1, "  c degc deg_c celsius \xC2\xB0\x63 \xB0\x63 "},
    {HALO_CONDUCTANCE, 1, " s/m s_m s_per_m "},
    {HALO_CONDUCTANCE, 0.1, " ms/cm ms_cm ms_per_cm "},
    {HALO_SALINITY, 1, "  - 1 psu pss pss-78 "},
    {HALO_PULSE, 1, "  - us usec microseconds width width_us value signal \xC2\xB5s \xCE\xBCs \xB5s "},
    {HALO_PULSE, 1000, " ms "},
    {HALO_PULSE, 0.01, " % percent "},
    {HALO_VOLTAGE, 1, "  v volts voltage voltage_v "},
    {HALO_FORCE, 1, "  n newton newtons "},
    {HALO_FORCE, 9.80665, " kgf kg "},
    {HALO_FORCE, 9.80665e-3, " gf g "},
    {HALO_FORCE, 4.44822, " lbf lb lbs "},
    {HALO_POWER, 1, "  w watts "},
    {HALO_DENSITY, 1, "  kg/m3 kg/m^3 kg_m3 kg_per_m3 "},
};

bool halo_is_listed(const char *list, const char *word) {
    const size_t length = strlen(word);
    for (const char *space = list; space; space = strchr(space + 1, ' '))
        if (strncmp(space + 1, word, length) == 0 && space[1 + length] == ' ')
            return true;
    return false;
}

double halo_unit_scale(halo_quantity quantity, const char *unit) {
    char word[32];
    snprintf(word, sizeof word, "%s", unit);
    for (char *space = word; (space = strchr(space, ' '));)
        *space = '_';
    for (int i = 0; i < HALO_COUNT(units); i++)
        if (units[i].quantity == quantity && halo_is_listed(units[i].spellings, word))
            return units[i].scale;
    return 0;
}
