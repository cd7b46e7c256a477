/* Scenarios to and from YAML, beyond halo_scenario_load. */
#ifndef HALO_IO_SCENARIO_FILE_H
#define HALO_IO_SCENARIO_FILE_H

#include "base/text.h"
#include "sim/scenario.h"

/* As halo_scenario_load, from text that reads no other file. Messages call it `name`. Keys that cannot act are not
 * refused, but go back to their defaults. */
halo_status halo_scenario_parse(const char *name, const char *yaml, halo_scenario **scenario, halo_message *message);
/* The same with changes, which may name files. */
halo_status halo_scenario_parse_changed(const char *name, const char *yaml, const halo_scenario_changes *changes,
                                        halo_scenario **scenario, halo_message *message);

/* As halo_scenario_load, but stops before deriving defaults and planning: the keys as the file gives them. */
halo_status halo_scenario_read_keys(const char *name, halo_scenario *scenario, halo_message *message);

/* Appends every key that can act, with the vehicle and the route's points inline. It loads back to a scenario without
 * differences. */
void halo_scenario_write(const halo_scenario *scenario, halo_text *yaml);

/* Appends a scenario from halo_scenario_read_keys for a person to edit: with comments, and its vehicle by name. */
halo_status halo_scenario_write_commented(const halo_scenario *scenario, halo_text *yaml, halo_message *message);

typedef struct {
    char key[96];                 /* such as "current.speed" or "vehicle.thrusters.2.lag" */
    char first[160], second[160]; /* the values as YAML, cut short if long */
} halo_difference;

/* The `index`th key, from 0 and in the order of the file, whose values differ; false if there are no more. A list
 * counts once, at its first difference. Names, descriptions and keys that cannot act in one of the two do not count. */
bool halo_scenario_difference(const halo_scenario *first, const halo_scenario *second, int index,
                              halo_difference *difference);

#endif
