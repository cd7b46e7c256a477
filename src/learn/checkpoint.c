#include "learn/checkpoint.h"

#include "io/scenario_file.h"

#include <float.h>
#include <string.h>

static const double absent = -DBL_MAX; /* stands for the curve's NaN, which files refuse */

static halo_stored_tensor curve_tensor(size_t rows, halo_arena *memory) {
    double *values = HALO_TAKE(memory, double, rows *HALO_CURVE_COLUMNS);
    return (halo_stored_tensor){"training.curve", HALO_F64, 2, {rows, HALO_CURVE_COLUMNS}, values};
}

static halo_status add_curve(const halo_curve *curve, halo_contents *contents, halo_arena *memory,
                             halo_message *message) {
    const halo_stored_tensor tensor = curve_tensor(curve->count, memory);
    double(*rows)[HALO_CURVE_COLUMNS] = tensor.data;
    if (!rows)
        return halo_out_of_memory(message);
    for (int row = 0; row < curve->count; row++)
        for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
            rows[row][column] = isfinite(curve->rows[row][column]) ? curve->rows[row][column] : absent;
    halo_contents_add(contents, &tensor, 1);
    return HALO_OK;
}

halo_status halo_checkpoint_save(const char *folder, const char *kind, const halo_scenario *scenario,
                                 halo_contents *contents, const halo_curve *curve, halo_message *message) {
    halo_path path;
    HALO_TRY(halo_path_join(folder, HALO_CHECKPOINT_FILE, &path, message));
    halo_arena memory = {0};
    halo_status status = add_curve(curve, contents, &memory, message);
    if (status == HALO_OK)
        status = halo_controller_file_save(path.text, kind, scenario, contents, message);
    halo_arena_free(&memory);
    HALO_TRY(status);
    HALO_TRY(halo_path_join(folder, "progress.csv", &path, message));
    return halo_curve_write(curve, path.text, message);
}

static halo_status read_curve(const halo_controller_file *file, halo_curve *curve, halo_arena *memory,
                              halo_message *message) {
    halo_stored_tensor found = {.name = "training.curve"};
    const bool fits = halo_safetensors_describe(file->tensors, &found) && found.shape[1] == HALO_CURVE_COLUMNS;
    const halo_stored_tensor tensor = curve_tensor(fits ? found.shape[0] : 0, memory);
    double(*rows)[HALO_CURVE_COLUMNS] = tensor.data;
    if (!rows)
        return halo_out_of_memory(message);
    HALO_TRY(halo_safetensors_read(file->tensors, &tensor, message));
    for (size_t i = 0; i < tensor.shape[0]; i++) {
        double *row = halo_curve_add(curve, HALO_NO_STAGE, 0);
        if (!row)
            return halo_out_of_memory(message);
        for (int column = 0; column < HALO_CURVE_COLUMNS; column++)
            row[column] = rows[i][column] == absent ? NAN : rows[i][column];
    }
    return HALO_OK;
}

halo_status halo_checkpoint_open(const char *folder, const char *kind, const halo_scenario *scenario,
                                 halo_controller_file *file, halo_curve *curve, halo_message *message) {
    *file = (halo_controller_file){0};
    halo_path path;
    HALO_TRY(halo_path_join(folder, HALO_CHECKPOINT_FILE, &path, message));
    HALO_TRY(halo_controller_file_open(path.text, file, message));
    halo_difference change;
    if (kind && strcmp(kind, file->kind) != 0)
        return halo_checkpoint_of_another(file, kind, message);
    if (halo_scenario_difference(file->trained_for, scenario, 0, &change))
        return halo_refuse(message, "%s: %s was %s and is now %s; resume with the inputs that the run began with",
                           path.text, change.key, change.first, change.second);
    halo_arena memory = {0};
    const halo_status status = read_curve(file, curve, &memory, message);
    halo_arena_free(&memory);
    return status;
}
