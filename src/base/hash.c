#include "base/hash.h"

#include <string.h>

/* FNV-1a, with the size folded in so that the joints between pieces count. */
uint64_t halo_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i <= size; i++)
        hash = (hash ^ (i < size ? ((const unsigned char *)bytes)[i] : size + 256)) * 0x100000001B3U;
    return hash;
}

uint64_t halo_hash_text(uint64_t hash, const char *text) { return halo_hash(hash, text, text ? strlen(text) : 0); }
