/* Writes a struct as YAML, by its table of keys. Numbers read back exactly. */
#ifndef HALO_IO_KEYS_WRITE_H
#define HALO_IO_KEYS_WRITE_H

#include "base/keys.h"
#include "base/text.h"

typedef struct {
    int depth;            /* of indentation */
    bool comments;        /* each key's help and unit */
    const void *defaults; /* if given, an owner with the defaults; keys that have theirs are commented out */
    const void *scenario; /* if given, keys that cannot act in it are left out */
} halo_yaml_style;

/* The key's lines. One without a value is left out, or shown as a comment. */
void halo_key_write(const halo_key *key, const void *owner, halo_yaml_style style, halo_text *yaml);
void halo_keys_write(const halo_key *keys, const void *owner, halo_yaml_style style, halo_text *yaml);
/* Its value alone, on one line. */
void halo_key_write_value(const halo_key *key, const void *owner, halo_text *yaml);

#endif
