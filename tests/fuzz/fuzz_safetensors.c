#include "fuzz.h"
#include "io/safetensors.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_safetensors *file = NULL;
    if (!accepted(halo_safetensors_open(as_file(data, size), &file, &message)))
        return 0;
    /* No tensor can be larger than its file. */
    halo_stored_tensor tensor = {.name = "weight", .data = malloc(size)};
    halo_safetensors_metadata(file, "scenario");
    if (halo_safetensors_describe(file, &tensor))
        accepted(halo_safetensors_read(file, &tensor, &message));
    free(tensor.data);
    halo_safetensors_close(file);
    return 0;
}
