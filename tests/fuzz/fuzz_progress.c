#include "fuzz.h"
#include "io/progress_file.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_text pairs = {0};
    if (accepted(halo_progress_read(as_file(data, size), "x", "y", (int)(size % 3), &pairs, &message)))
        for (size_t i = 0; i < pairs.size / sizeof(double); i++)
            if (!isfinite(((const double *)(const void *)pairs.data)[i]))
                abort();
    halo_text_free(&pairs);
    return 0;
}
