#include "io/glider_file.h"

#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/layers.h"

bool halo_node_is_glider(const halo_node *vehicle) { return halo_node_find(vehicle, "model") != NULL; }

bool halo_vehicle_is_glider(const char *name) {
    halo_forest forest = {0};
    halo_node *tree = NULL;
    halo_message ignored;
    const bool is_glider = halo_layers_vehicle(&forest, name, &tree, &ignored) == HALO_OK && halo_node_is_glider(tree);
    halo_arena_free(&forest.arena);
    return is_glider;
}

static halo_status check_added_mass(const halo_glider *glider, double added, const halo_node *node,
                                    halo_message *message) {
    const double least = glider->pump_volume * glider->water_density - glider->mass;
    if (added <= least)
        return halo_node_refuse(node, message, "is %g kg, which leaves no inertia with the pump empty; give over %g",
                                added, least);
    return HALO_OK;
}

halo_status halo_glider_check(const halo_glider *glider, const halo_node *tree, halo_message *message) {
    if (glider->moving_mass >= glider->mass)
        return halo_node_refuse(halo_node_find(tree, "moving_mass"), message,
                                "is %g kg; give less than the whole glider's mass, %g kg", glider->moving_mass,
                                glider->mass);
    if (glider->pump_volume * glider->water_density >= glider->mass)
        return halo_node_refuse(halo_node_find(tree, "pump_volume"), message,
                                "is %g m^3, more than the glider displaces; 250 cm^3 is 0.00025", glider->pump_volume);
    if (glider->moving_mass_travel[0] == glider->moving_mass_travel[1])
        return halo_node_refuse(halo_node_find(tree, "moving_mass_travel"), message,
                                "is one position; give the aftmost and the foremost, such as [-0.03, 0.03]");
    HALO_TRY(check_added_mass(glider, glider->surge_added_mass, halo_node_find(tree, "surge_added_mass"), message));
    return check_added_mass(glider, glider->heave_added_mass, halo_node_find(tree, "heave_added_mass"), message);
}

static halo_status read_glider(halo_forest *forest, const char *name, halo_glider *glider, halo_message *message) {
    halo_node *tree = NULL;
    HALO_TRY(halo_layers_vehicle(forest, name, &tree, message));
    if (!halo_node_is_glider(tree))
        return halo_node_refuse(tree, message, "is not a glider; a glider's file says model: glider");
    *glider = (halo_glider){0};
    HALO_TRY(halo_keys_set_defaults(halo_glider_keys, glider, message));
    HALO_TRY(halo_keys_read(halo_glider_keys, tree, glider, NULL, message));
    return halo_glider_check(glider, tree, message);
}

halo_status halo_glider_load(const char *name, halo_glider *glider, halo_message *message) {
    halo_forest forest = {0};
    const halo_status status = read_glider(&forest, name, glider, message);
    halo_arena_free(&forest.arena);
    return status;
}

void halo_glider_write(const halo_glider *glider, halo_text *yaml) {
    halo_keys_write(halo_glider_keys, glider, (halo_yaml_style){.comments = true}, yaml);
}
