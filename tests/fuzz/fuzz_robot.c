/* An SDF or URDF vehicle that is accepted must be printed as YAML that is accepted too. */
#include "fuzz.h"
#include "io/import/vehicles.h"
#include "io/vehicle_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_import_file file = {.path = "/dev/null/model.sdf"};
    halo_text_append(&file.contents, data, size);
    halo_text yaml = {0};
    if (halo_robot_format.recognises(&file) &&
        accepted(halo_robot_format.convert(&file, &yaml, &(halo_notes){0}, &message)) &&
        !accepted(halo_vehicle_load(as_file((const uint8_t *)yaml.data, yaml.size), &(halo_vehicle){0}, &message)))
        abort();
    halo_text_free(&yaml);
    halo_text_free(&file.contents);
    return 0;
}
