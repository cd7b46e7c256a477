#include "fuzz.h"
#include "io/route/route_file.h"

#include <math.h>

/* Reads the input as a route in whichever format it looks like. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_scenario scenario = {.route = {.origin_latitude_deg = NAN, .origin_longitude_deg = NAN}};
    const halo_route_settings *route = &scenario.route;
    if (accepted(halo_route_file_read(as_file(data, size), &scenario, &message))) {
        if ((route->point_count < 2 && !(route->points->dwell > 0)) ||
            isnan(route->origin_latitude_deg) != isnan(route->origin_longitude_deg))
            abort();
        for (const halo_waypoint *point = route->points; point < route->points + route->point_count; point++)
            if (!isfinite(point->north + point->east + point->down + point->speed + point->dwell))
                abort();
    }
    halo_arena_free(&scenario.memory);
    return 0;
}
