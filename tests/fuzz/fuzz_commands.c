#include "fuzz.h"
#include "io/command_file.h"

#include <math.h>

enum { THRUSTERS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    halo_table table;
    if (accepted(halo_command_file_read(as_file(data, size), THRUSTERS, &table, &message)))
        for (int i = 0; i < table.row_count * (1 + THRUSTERS); i++)
            if (!isfinite(table.values[i]))
                abort();
    halo_table_free(&table);
    return 0;
}
