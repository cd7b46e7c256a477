#include "learn/identify/water.h"

#define IPTS68 1.00024  /* of a temperature on today's scale */
#define LEAST_COVER 0.8 /* of a dive's depth, for its own profile to be used */

enum { TIME, DEPTH, PRESSURE, DENSITY, TEMPERATURE, SALINITY, CONDUCTIVITY, CHANNEL_COUNT };

static const halo_channel channels[CHANNEL_COUNT] = {
    {"ctd.time", "sci_m_present_time m_present_time pld_realtimeclock time_unix unix_time timestamp datetime time",
     HALO_TIME, -1e11, 1e11, NULL, false},
    {"ctd.depth", "depth down", HALO_LENGTH, -5, 12000, "down", false},
    {"ctd.pressure", "sci_water_pressure=bar gpctd_pressure=dbar legato_pressure=dbar pressure", HALO_PRESSURE, -5,
     12000, NULL, false},
    {"ctd.density", "density potential_density rho", HALO_DENSITY, 950, 1100, NULL, false},
    {"ctd.temperature", "sci_water_temp gpctd_temperature legato_temperature temperature temp", HALO_TEMPERATURE, -3,
     45, NULL, false},
    {"ctd.salinity", "salinity", HALO_SALINITY, 0, 50, NULL, false},
    {"ctd.conductivity", "sci_water_cond=s/m gpctd_conductivity=s/m legato_conductivity=ms/cm conductivity",
     HALO_CONDUCTANCE, -0.01, 9, NULL, false},
};

const halo_log_format halo_water_format = {
    channels, CHANNEL_COUNT, .timeless = true,
    .example = "depth_m,density_kg_m3 or time,pressure_dbar,temperature_degC,conductivity_S_per_m"};

/* The coefficients rise in power. */
#define POLYNOMIAL(x, ...) polynomial(x, (const double[]){__VA_ARGS__}, HALO_COUNT(((const double[]){__VA_ARGS__})))

static double polynomial(double x, const double *coefficients, int count) {
    double sum = 0;
    while (count-- > 0)
        sum = sum * x + coefficients[count];
    return sum;
}

double halo_salinity(double conductivity, double temperature, double pressure) {
    const double t = IPTS68 * temperature, ratio = conductivity / 4.2914;
    const double by_temperature = POLYNOMIAL(t, 0.6766097, 2.00564e-2, 1.104259e-4, -6.9698e-7, 1.0031e-9);
    const double by_pressure = 1 + POLYNOMIAL(pressure, 0, 2.070e-5, -6.370e-10, 3.989e-15) /
                                       (POLYNOMIAL(t, 1, 3.426e-2, 4.464e-4) + (0.4215 - 3.107e-3 * t) * ratio);
    const double x = sqrt(ratio / (by_pressure * by_temperature));
    return POLYNOMIAL(x, 0.0080, -0.1692, 25.3851, 14.0941, -7.0261, 2.7081) +
           (t - 15) / (1 + 0.0162 * (t - 15)) * POLYNOMIAL(x, 0.0005, -0.0056, -0.0066, -0.0375, 0.0636, -0.0144);
}

double halo_surface_density(double salinity, double temperature) {
    const double t = IPTS68 * temperature;
    return POLYNOMIAL(t, 999.842594, 6.793952e-2, -9.095290e-3, 1.001685e-4, -1.120083e-6, 6.536332e-9) +
           salinity * (POLYNOMIAL(t, 8.24493e-1, -4.0899e-3, 7.6438e-5, -8.2467e-7, 5.3875e-9) +
                       sqrt(fabs(salinity)) * POLYNOMIAL(t, -5.72466e-3, 1.0227e-4, -1.6546e-6) + 4.8314e-4 * salinity);
}

/* A decibar is a metre, to within 2%. */
static double depth_in(const double *row) { return isnan(row[DEPTH]) ? row[PRESSURE] : row[DEPTH]; }

/* NaN if the row does not give it. A CTD that is starting up or in air reports no conductivity. */
static double density_in(const double *row) {
    if (!isnan(row[DENSITY]))
        return row[DENSITY];
    if (!isnan(row[SALINITY]))
        return halo_surface_density(row[SALINITY], row[TEMPERATURE]);
    if (!(row[CONDUCTIVITY] > 0))
        return NAN;
    return halo_surface_density(halo_salinity(row[CONDUCTIVITY], row[TEMPERATURE], depth_in(row)), row[TEMPERATURE]);
}

typedef struct {
    double depth, density, count;
} bin;

/* Straight lines through the bins' means, and level beyond the ends. */
static void join_bins(const bin bins[HALO_PROFILE_LEVELS], halo_profile *profile) {
    bin above = {0};
    int level = 0;
    for (const bin *b = bins; b < bins + HALO_PROFILE_LEVELS; b++) {
        if (b->count == 0)
            continue;
        const bin below = {b->depth / b->count, b->density / b->count, 1};
        const double slope = above.count > 0 ? (below.density - above.density) / (below.depth - above.depth) : 0;
        for (; level < HALO_PROFILE_LEVELS && level * profile->spacing <= below.depth; level++)
            profile->density[level] = below.density + slope * (level * profile->spacing - below.depth);
        above = below;
    }
    while (level < HALO_PROFILE_LEVELS)
        profile->density[level++] = above.density;
}

/* The profile of some rows, and the greatest depth among them; NaN if none gives a density. */
static double gather(const halo_log *log, int first, int end, halo_profile *profile, double *mean) {
    double deepest = NAN, sum = 0, count = 0;
    for (int row = first; row < end; row++)
        if (!isnan(density_in(halo_log_row(log, row))))
            deepest = fmax(deepest, depth_in(halo_log_row(log, row)));
    profile->spacing = fmax(deepest, 1) / (HALO_PROFILE_LEVELS - 1);
    bin bins[HALO_PROFILE_LEVELS] = {0};
    for (int row = first; row < end; row++) {
        const double depth = depth_in(halo_log_row(log, row)), density = density_in(halo_log_row(log, row));
        if (isnan(depth + density))
            continue;
        bin *b = &bins[(int)(fmax(depth, 0) / profile->spacing + 0.5)];
        *b = (bin){b->depth + depth, b->density + density, b->count + 1};
        sum += density;
        count++;
    }
    join_bins(bins, profile);
    *mean = sum / count;
    return deepest;
}

static double deepest_of(const halo_record *record, const halo_piece *dive) {
    double deepest = 0;
    for (int row = dive->first; row < dive->first + dive->count; row++)
        deepest = fmax(deepest, record->outputs[(size_t)row * HALO_GLIDER_OUTPUTS + HALO_OUTPUT_DEPTH]);
    return deepest;
}

halo_status halo_water_apply(const halo_log *log, const char *path, halo_arena *memory, halo_record *record,
                             double *mean, halo_notes *notes, halo_message *message) {
    halo_profile *profiles = HALO_TAKE(memory, halo_profile, record->piece_count + 1), *overall = profiles;
    if (!profiles)
        return halo_out_of_memory(message);
    const double reach = gather(log, 0, log->row_count, overall, mean);
    if (isnan(reach))
        return halo_refuse(message,
                           "%s: no row gives the water's density at a depth; use a header such as %s, or map columns "
                           "with --column ctd.density=NAME and the like",
                           path, halo_water_format.example);
    int borrowed = 0;
    for (int i = 0, first = 0, end = 0; i < record->piece_count; i++, first = end) {
        halo_piece *dive = &record->pieces[i];
        const double deepest = deepest_of(record, dive);
        while (first < log->row_count && *halo_log_row(log, first) < record->time[dive->first])
            first++;
        for (end = first;
             end < log->row_count && *halo_log_row(log, end) <= record->time[dive->first + dive->count - 1];)
            end++;
        const bool own =
            halo_log_has(log, TIME) && gather(log, first, end, &profiles[i + 1], &(double){0}) >= LEAST_COVER * deepest;
        dive->water = own ? &profiles[i + 1] : overall;
        borrowed += !own;
        if (reach < LEAST_COVER * deepest)
            halo_note(notes, "%.200s reaches only %.0f m; deeper water is taken to be the same.", path, reach);
    }
    if (borrowed > 0 && halo_log_has(log, TIME))
        halo_note(notes, "%.200s does not cover %d of the dives; its mean profile is used for those.", path, borrowed);
    return HALO_OK;
}
