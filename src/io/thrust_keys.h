/* A thruster's keys from a thrust table. */
#ifndef HALO_IO_THRUST_KEYS_H
#define HALO_IO_THRUST_KEYS_H

#include "io/node.h"
#include "io/thrust_table.h"

/* Appends, as YAML indented by `depth`, the keys that the table sets at that voltage, and notes how closely they follow
 * it. A voltage of 0 stands for the table's only one. */
halo_status halo_thrust_keys_write(const halo_thrust_table *table, double voltage, int depth, halo_text *yaml,
                                   halo_notes *notes, halo_message *message);

/* Gives those keys to each thruster that has a thrust_table, its own or the vehicle's. `vehicle` may be NULL. */
halo_status halo_thrust_keys_apply(halo_forest *forest, halo_node *vehicle, halo_notes *notes, halo_message *message);

#endif
