#include "fuzz.h"
#include "io/import/vehicles.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_import_file file = {.path = "table.csv"};
    halo_text_append(&file.contents, data, size);
    halo_text yaml = {0};
    accepted(halo_thrust_table_format.convert(&file, &yaml, &(halo_notes){0}, &message));
    halo_text_free(&yaml);
    halo_text_free(&file.contents);
    return 0;
}
