/* Looks into and compares the structs that tables of keys describe. An `owner` is the struct that holds the key. */
#ifndef HALO_IO_KEYS_COMPARE_H
#define HALO_IO_KEYS_COMPARE_H

#include "base/keys.h"

/* Rows of a matrix. */
int halo_key_order(const halo_key *key);
int halo_key_item_count(const halo_key *list, const void *owner);
const void *halo_key_item(const halo_key *list, const void *owner, int index);

bool halo_key_is_inert(const halo_key *key, const void *scenario);
bool halo_key_is_same(const halo_key *key, const void *first_owner, const void *second_owner);

#endif
