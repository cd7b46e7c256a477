#include "fuzz.h"
#include "io/route_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_scenario scenario = {0};
    if (accepted(halo_route_file_read(as_file(data, size), &scenario, &message)) && scenario.route.point_count < 2)
        abort();
    halo_arena_free(&scenario.memory);
    return 0;
}
