#include "io/keys_compare.h"

#include <math.h>
#include <string.h>

int halo_key_order(const halo_key *key) { return (int)sqrt((double)key->size / sizeof(double)); }

int halo_key_item_count(const halo_key *list, const void *owner) {
    int count = 0;
    memcpy(&count, (const char *)owner + list->count_offset, sizeof count);
    return count;
}

const void *halo_key_item(const halo_key *list, const void *owner, int index) {
    const char *items = (const char *)owner + list->offset;
    if (list->allocated)
        memcpy(&items, (const char *)owner + list->offset, sizeof items);
    return items + index * list->item_size;
}

bool halo_key_is_inert(const halo_key *key, const void *scenario) { return key->inert && key->inert(scenario); }

static bool all_same(const halo_key *keys, const void *first, const void *second) {
    while (keys->name && halo_key_is_same(keys, first, second))
        keys++;
    return !keys->name;
}

static bool lists_same(const halo_key *list, const void *first_owner, const void *second_owner) {
    const int count = halo_key_item_count(list, first_owner);
    bool same = count == halo_key_item_count(list, second_owner);
    for (int i = 0; same && i < count; i++) {
        const void *first = halo_key_item(list, first_owner, i), *second = halo_key_item(list, second_owner, i);
        same = list->members ? all_same(list->members, first, second) : memcmp(first, second, list->item_size) == 0;
    }
    return same;
}

bool halo_key_is_same(const halo_key *key, const void *first_owner, const void *second_owner) {
    const char *first = (const char *)first_owner + key->offset, *second = (const char *)second_owner + key->offset;
    if (key->type == HALO_KEY_TEXT)
        return strcmp(first, second) == 0;
    if (key->type == HALO_KEY_LIST)
        return lists_same(key, first_owner, second_owner);
    return key->type == HALO_KEY_GROUP ? all_same(key->members, first, second) : memcmp(first, second, key->size) == 0;
}
