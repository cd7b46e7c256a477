#include "io/route/geodesy.h"

#include "math/vector.h"

#define EQUATOR_RADIUS 6378137.0 /* m */
#define FLATTENING (1 / 298.257223563)
#define ECCENTRICITY_SQUARED (FLATTENING * (2 - FLATTENING))
#define MEAN_RADIUS 6371008.8 /* m */

/* From the earth's centre: x to longitude 0, z to the north pole. */
static vec3 on_ellipsoid(double latitude, double longitude) {
    const double normal = EQUATOR_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * square(sin(latitude)));
    return (vec3){normal * cos(latitude) * cos(longitude), normal * cos(latitude) * sin(longitude),
                  normal * (1 - ECCENTRICITY_SQUARED) * sin(latitude)};
}

void halo_geodesy_offset(const double origin_deg[2], const double place_deg[2], double north_east[2]) {
    const double degree = HALO_PI / 180, latitude = origin_deg[0] * degree;
    const vec3 chord =
        sub3(on_ellipsoid(place_deg[0] * degree, (place_deg[1] - origin_deg[1]) * degree), on_ellipsoid(latitude, 0));
    const double bearing = atan2(chord.y, chord.z * cos(latitude) - chord.x * sin(latitude));
    const double arc = 2 * MEAN_RADIUS * asin(fmin(1, norm3(chord) / (2 * MEAN_RADIUS)));
    north_east[0] = arc * cos(bearing);
    north_east[1] = arc * sin(bearing);
}
