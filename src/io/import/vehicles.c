#include "io/import/vehicles.h"

#include "io/robot/robot_file.h"
#include "io/thrust_keys.h"
#include "io/vehicle_file.h"

static bool is_robot(const halo_import_file *file) { return halo_is_xml(&file->contents); }

static halo_status convert_robot(const halo_import_file *file, halo_text *yaml, halo_notes *notes,
                                 halo_message *message) {
    halo_forest forest = {0};
    halo_node *keys = NULL;
    halo_vehicle vehicle;
    halo_status status = halo_robot_file_read(&forest, file->path, &file->contents, &keys, notes, message);
    if (status == HALO_OK)
        status = halo_vehicle_read(keys, &vehicle, message);
    if (status == HALO_OK)
        halo_vehicle_write(&vehicle, yaml);
    halo_arena_free(&forest.arena);
    return status;
}

const halo_import_format halo_robot_format = {"a Gazebo SDF or URDF vehicle", true, is_robot, convert_robot};

static bool is_thrust_table(const halo_import_file *file) { return halo_is_thrust_table(&file->contents); }

static halo_status write_sweeps(const halo_thrust_table *table, halo_text *yaml, halo_notes *notes,
                                halo_message *message) {
    if (table->count == 1)
        return halo_thrust_keys_write(table, 0, 0, yaml, notes, message);
    for (const halo_sweep *sweep = table->sweeps; sweep < table->sweeps + table->count; sweep++) {
        halo_text_printf(yaml, "%g V:\n", sweep->voltage);
        HALO_TRY(halo_thrust_keys_write(table, sweep->voltage, 1, yaml, notes, message));
    }
    return HALO_OK;
}

static halo_status convert_thrust_table(const halo_import_file *file, halo_text *yaml, halo_notes *notes,
                                        halo_message *message) {
    halo_arena arena = {0};
    halo_thrust_table table;
    halo_status status = halo_thrust_table_parse(file->path, &file->contents, &arena, &table, notes, message);
    halo_text_add(yaml,
                  "# Keys for a thruster. A vehicle may instead name the table as its thrust_table, with a voltage.\n");
    if (status == HALO_OK)
        status = write_sweeps(&table, yaml, notes, message);
    halo_arena_free(&arena);
    return status;
}

const halo_import_format halo_thrust_table_format = {"a table of thrust against pulse width", true, is_thrust_table,
                                                     convert_thrust_table};
