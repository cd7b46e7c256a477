/* Latitude and longitude on WGS 84, as metres on a flat map. */
#ifndef HALO_IO_ROUTE_GEODESY_H
#define HALO_IO_ROUTE_GEODESY_H

/* Metres north and east of the origin, keeping distance and bearing from it (an azimuthal equidistant map). Within
 * 32 km it is good to 1 mm. Places are {latitude, longitude}. */
void halo_geodesy_offset(const double origin_deg[2], const double place_deg[2], double north_east[2]);

#endif
