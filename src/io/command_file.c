#include "io/command_file.h"

#include "base/text.h"
#include "halocline/controller.h"

#include <math.h>
#include <stdio.h>

static halo_status check_rows(const char *path, int thruster_count, const halo_table *table, halo_message *message) {
    const double *row = table->values, *before = NULL;
    for (int i = 0; i < table->row_count; i++, before = row, row += 1 + thruster_count) {
        if (before && row[0] <= before[0])
            return halo_refuse(message, "%s:%d: t is %s s, after %s s on line %d; times must increase", path,
                               table->lines[i], halo_digits_of(row[0]).text, halo_digits_of(before[0]).text,
                               table->lines[i - 1]);
        for (int t = 1; t <= thruster_count; t++)
            if (fabs(row[t]) > 1)
                return halo_refuse(message, "%s:%d: u%d is %s; give a command from -1 to 1, not a pulse width or force",
                                   path, table->lines[i], t, halo_digits_of(row[t]).text);
    }
    return HALO_OK;
}

halo_status halo_command_file_read(const char *path, int thruster_count, halo_table *table, halo_message *message) {
    char names[HALO_MAX_THRUSTERS + 1][16], example[96];
    halo_column columns[HALO_MAX_THRUSTERS + 1] = {{"t", "time", HALO_TIME, false}};
    for (int t = 1; t <= thruster_count; t++) {
        snprintf(names[t], sizeof names[t], "u%d", t);
        columns[t] = (halo_column){.name = names[t], .quantity = HALO_RATIO};
    }
    snprintf(example, sizeof example, "t,u1,... up to u%d (the vehicle has %d thrusters)", thruster_count,
             thruster_count);
    const halo_csv_format format = {columns, 1 + thruster_count, HALO_MAX_COMMAND_ROWS, example, .series = 'u'};
    HALO_TRY(halo_csv_read(path, &format, table, message));
    return check_rows(path, thruster_count, table, message);
}
