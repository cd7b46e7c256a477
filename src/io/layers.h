/* Gathers a vehicle or a scenario into one tree, from its layers: its base, its file, then the caller's changes. */
#ifndef HALO_IO_LAYERS_H
#define HALO_IO_LAYERS_H

#include "base/file.h"
#include "halocline/halocline.h"
#include "io/node.h"

enum { HALO_MAX_BASES = 8 };

/* `name` is a stock name or a path. */
halo_status halo_layers_vehicle(halo_forest *forest, const char *name, halo_node **tree, halo_message *message);
/* The scenario is `yaml` if that is given, and `name` then only labels it. `changes` may be NULL. */
halo_status halo_layers_scenario(halo_forest *forest, const char *name, const char *yaml,
                                 const halo_scenario_changes *changes, halo_node **tree, halo_message *message);

/* The file that a scalar names; a relative path starts from the folder of the file that holds the scalar. Refuses if
 * there is no such file. */
halo_status halo_layers_path(const halo_node *node, halo_path *path, halo_message *message);
/* The same, whether or not the file exists. */
halo_status halo_layers_resolve(const halo_node *node, halo_path *path, halo_message *message);

#endif
