#ifndef HALO_BASE_HASH_H
#define HALO_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Folds bytes into a hash that starts as 0. It tells inputs apart, and is no defence against forgery. */
uint64_t halo_hash(uint64_t hash, const void *bytes, size_t size);
/* `text` may be NULL. */
uint64_t halo_hash_text(uint64_t hash, const char *text);

#endif
