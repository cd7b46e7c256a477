#include "io/vehicle_file.h"

#include "io/file_keys.h"
#include "io/glider_file.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/layers.h"
#include "io/vehicle_check.h"

halo_status halo_vehicle_read(const halo_node *tree, halo_vehicle *vehicle, halo_message *message) {
    if (halo_node_is_glider(tree))
        return halo_node_refuse(tree, message, "is a glider, and this needs a vehicle with thrusters");
    *vehicle = (halo_vehicle){0};
    HALO_TRY(halo_keys_set_defaults(halo_vehicle_keys, vehicle, message));
    HALO_TRY(halo_keys_read(halo_vehicle_keys, tree, vehicle, NULL, message));
    return halo_vehicle_complete(vehicle, tree, HALO_REFERENCE_STEP, message);
}

halo_status halo_vehicle_load_noting(const char *name, halo_vehicle *vehicle, halo_notes *notes,
                                     halo_message *message) {
    halo_forest forest = {.notes = notes};
    halo_node *tree = NULL;
    halo_status status = halo_layers_vehicle(&forest, name, &tree, message);
    if (status == HALO_OK)
        status = halo_vehicle_read(tree, vehicle, message);
    halo_arena_free(&forest.arena);
    return status;
}

halo_status halo_vehicle_load(const char *name, halo_vehicle *vehicle, halo_message *message) {
    return halo_vehicle_load_noting(name, vehicle, NULL, message);
}

void halo_vehicle_write(const halo_vehicle *vehicle, halo_text *yaml) {
    halo_keys_write(halo_vehicle_keys, vehicle, (halo_yaml_style){.comments = true}, yaml);
}
