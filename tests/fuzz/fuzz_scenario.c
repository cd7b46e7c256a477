/* A scenario that is accepted must also be written and read back unchanged. As text, it can name no other file. */
#include "fuzz.h"
#include "io/scenario_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_text input = {0}, resolved = {0};
    halo_text_append(&input, data, size);
    halo_scenario *scenario = NULL, *copy = NULL;
    if (accepted(halo_scenario_parse("input", input.data, &scenario, &message))) {
        halo_scenario_write(scenario, &resolved);
        if (!accepted(halo_scenario_parse("resolved", resolved.data, &copy, &message)) ||
            halo_scenario_difference(scenario, copy, 0, &(halo_difference){0}))
            abort();
    }
    halo_scenario_free(scenario);
    halo_scenario_free(copy);
    halo_text_free(&input);
    halo_text_free(&resolved);
    return 0;
}
