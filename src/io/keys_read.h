/* Fills a struct from a YAML tree, by its table of keys. */
#ifndef HALO_IO_KEYS_READ_H
#define HALO_IO_KEYS_READ_H

#include "base/keys.h"
#include "io/node.h"

/* Sets each member that has a default. */
halo_status halo_keys_set_defaults(const halo_key *keys, void *owner, halo_message *message);

/* Sets the members that the mapping gives, and refuses unknown keys, missing keys and bad values. Lists that are
 * `allocated` come from the arena. */
halo_status halo_keys_read(const halo_key *keys, const halo_node *mapping, void *owner, halo_arena *arena,
                           halo_message *message);

/* The same for one key that is not an allocated list. */
halo_status halo_key_read(const halo_key *key, const halo_node *node, void *owner, halo_message *message);

/* Refuses a key that the user has moved from its default although it cannot act. One that a stock file or stored text
 * moved goes back to its default. */
halo_status halo_keys_check_effect(const halo_key *keys, const halo_node *mapping, void *scenario, const void *defaults,
                                   halo_message *message);

/* NULL if the table has no such key. */
const halo_key *halo_key_named(const halo_key *keys, const char *name);
bool halo_key_is_required(const halo_key *key);
bool halo_key_allows(const halo_key *key, double value);

typedef struct {
    char text[200];
} halo_key_limits;

/* What it allows, in words: "above 0 and up to 10", "from 1 to 16" or "quick, paper". */
halo_key_limits halo_key_limits_of(const halo_key *key);

#endif
