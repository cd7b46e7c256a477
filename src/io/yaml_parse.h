/* YAML text to a tree, through libyaml. */
#ifndef HALO_IO_YAML_PARSE_H
#define HALO_IO_YAML_PARSE_H

#include "io/node.h"

enum {
    HALO_YAML_MAX_BYTES = 32 << 20,
    HALO_YAML_MAX_NODES = 1000000, /* in one forest, with aliases expanded */
    HALO_YAML_MAX_DEPTH = 16,
    HALO_YAML_MAX_KEYS = 128, /* in one mapping */
    HALO_YAML_MAX_ANCHORS = 128
};

/* Parses one document; text that holds none gives an empty scalar. Aliases and merge keys (<<) are expanded, keys are
 * put in lower case, and a key that is given twice is refused. */
halo_status halo_yaml_parse(halo_forest *forest, const halo_source *source, const char *text, size_t size,
                            halo_node **tree, halo_message *message);

#endif
