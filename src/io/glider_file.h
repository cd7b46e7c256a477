/* Gliders to and from YAML. A vehicle file is a glider's if it says `model: glider`. */
#ifndef HALO_IO_GLIDER_FILE_H
#define HALO_IO_GLIDER_FILE_H

#include "base/keys.h"
#include "base/text.h"
#include "io/node.h"
#include "model/glider_vehicle.h"

extern const halo_key halo_glider_keys[];

/* Whether a vehicle's keys are a glider's. */
bool halo_node_is_glider(const halo_node *vehicle);
/* The same of a stock name or a path; false if it cannot be read. */
bool halo_vehicle_is_glider(const char *name);

/* Refuses values, read from `tree`, that are each allowed but cannot hold together. */
halo_status halo_glider_check(const halo_glider *glider, const halo_node *tree, halo_message *message);

/* `name` is a stock name or a path. */
halo_status halo_glider_load(const char *name, halo_glider *glider, halo_message *message);
/* Appends every key, with comments. It loads back to exactly the same glider. */
void halo_glider_write(const halo_glider *glider, halo_text *yaml);

#endif
