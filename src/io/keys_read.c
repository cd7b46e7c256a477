#include "io/keys_read.h"

#include "base/text.h"
#include "io/keys_compare.h"
#include "io/suggest.h"
#include "io/yaml_parse.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    halo_arena *arena;
    halo_message *message;
    bool partial; /* required keys may be missing */
} reader;

const halo_key *halo_key_named(const halo_key *keys, const char *name) {
    for (; keys->name; keys++)
        if (strcmp(keys->name, name) == 0)
            return keys;
    return NULL;
}

bool halo_key_is_required(const halo_key *key) {
    if (key->type != HALO_KEY_GROUP)
        return key->type != HALO_KEY_SOURCE && !key->fallback && !key->otherwise;
    for (const halo_key *member = key->members; member->name; member++)
        if (halo_key_is_required(member))
            return true;
    return false;
}

bool halo_key_allows(const halo_key *key, double value) {
    return (key->above ? value > key->low : value >= key->low) && value <= key->high;
}

halo_key_limits halo_key_limits_of(const halo_key *key) {
    halo_key_limits limits = {""};
    if (!key->choices)
        snprintf(limits.text, sizeof limits.text, key->above ? "above %s and up to %s" : "from %s to %s",
                 halo_digits_of(key->low).text, halo_digits_of(key->high).text);
    for (int i = 0; key->choices && key->choices[i]; i++) {
        const size_t length = strlen(limits.text);
        snprintf(limits.text + length, sizeof limits.text - length, "%s%s", i ? ", " : "", key->choices[i]);
    }
    return limits;
}

/* "KEY is WHAT WAS FOUND; give WANTED" */
static halo_status refuse_shape(const reader *r, const halo_node *node, const char *wanted, const char *detail) {
    if (node->kind == HALO_SEQUENCE)
        return halo_node_refuse(node, r->message, "is a list of %d; give %s%s", node->count, wanted, detail);
    if (node->kind == HALO_MAPPING)
        return halo_node_refuse(node, r->message, "is a mapping; give %s%s", wanted, detail);
    if (halo_node_is_empty(node))
        return halo_node_refuse(node, r->message, "is empty; give %s%s", wanted, detail);
    return halo_node_refuse(node, r->message, "is \"%.60s\"; give %s%s", node->text, wanted, detail);
}

static halo_status read_number(const reader *r, const halo_key *key, const halo_node *node, double *value) {
    const char *unit = key->unit ? key->unit : "";
    if (!halo_parse_number(node->text, value))
        return refuse_shape(r, node,
                            *unit ? "a finite number such as 1.5, with no unit written, in " : "a finite number", unit);
    if (key->type == HALO_KEY_WHOLE && *value != floor(*value))
        return refuse_shape(r, node, "a whole number", "");
    if (!halo_key_allows(key, *value))
        return halo_node_refuse(node, r->message, "is %.40s%s%s; give a number %s. %s", node->text, *unit ? " " : "",
                                unit, halo_key_limits_of(key).text, key->help);
    if (*value == 0)
        *value = 0; /* drops a minus sign */
    return HALO_OK;
}

static halo_status read_whole(const reader *r, const halo_key *key, const halo_node *node, int *whole) {
    double value = 0;
    HALO_TRY(read_number(r, key, node, &value));
    *whole = (int)value;
    return HALO_OK;
}

static halo_status read_flag(const reader *r, const halo_node *node, bool *flag) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (int i = 0; i < HALO_COUNT(words); i++)
        if (strcasecmp(node->text, words[i]) == 0) {
            *flag = i % 2;
            return HALO_OK;
        }
    return refuse_shape(r, node, "true or false", "");
}

/* Text is kept on one line. */
static halo_status read_text(const reader *r, const halo_key *key, const halo_node *node, char *text) {
    if (node->kind != HALO_SCALAR)
        return refuse_shape(r, node, "text, in quotes if it has a colon or a bracket", "");
    size_t length = strlen(node->text);
    while (length > 0 && node->text[length - 1] == '\n')
        length--;
    if (length >= key->size)
        return halo_node_refuse(node, r->message, "is %zu bytes long; shorten it to %zu", length, key->size - 1);
    memset(text, 0, key->size);
    for (size_t i = 0; i < length; i++)
        text[i] = (unsigned char)node->text[i] < ' ' ? ' ' : node->text[i];
    return HALO_OK;
}

static halo_status check_count(const reader *r, const halo_node *node, int count, const char *items) {
    if (node->kind == HALO_SEQUENCE && node->count == count)
        return HALO_OK;
    char wanted[32];
    snprintf(wanted, sizeof wanted, "a list of %d ", count);
    return refuse_shape(r, node, wanted, items);
}

static halo_status read_vector(const reader *r, const halo_key *key, const halo_node *node, int count, double *values) {
    if (key->uniform && node->kind != HALO_SEQUENCE) {
        for (int i = 0; i < count; i++)
            HALO_TRY(read_number(r, key, node, values + i));
        return HALO_OK;
    }
    HALO_TRY(check_count(r, node, count, "numbers, in square brackets"));
    for (const halo_node *item = node->first; item; item = item->next)
        HALO_TRY(read_number(r, key, item, values++));
    return HALO_OK;
}

static halo_status read_range(const reader *r, const halo_key *key, const halo_node *node, double range[2]) {
    const bool single = halo_parse_number(node->text, range);
    if (!single && (node->kind != HALO_SEQUENCE || node->count != 2))
        return refuse_shape(r, node, "a finite number, or a range as [low, high]", "");
    HALO_TRY(read_number(r, key, single ? node : node->first, range));
    HALO_TRY(read_number(r, key, single ? node : node->last, range + 1));
    if (range[0] > range[1])
        return halo_node_refuse(node, r->message, "is [%.40s, %.40s]; give the lower end first", node->first->text,
                                node->last->text);
    return HALO_OK;
}

/* The key's limits are those of the diagonal; the other entries may have either sign. */
static halo_status read_matrix(const reader *r, const halo_key *key, const halo_node *node, double *matrix) {
    const int order = halo_key_order(key);
    halo_key signed_key = *key;
    signed_key.low = -key->high;
    HALO_TRY(check_count(r, node, order, "numbers for the diagonal, or of as many rows"));
    memset(matrix, 0, key->size);
    int i = 0;
    for (const halo_node *row = node->first; row; row = row->next, i++) {
        if (node->first->kind != HALO_SEQUENCE) {
            HALO_TRY(read_number(r, key, row, matrix + i * order + i));
            continue;
        }
        HALO_TRY(check_count(r, row, order, "numbers for this row"));
        int j = 0;
        for (const halo_node *entry = row->first; entry; entry = entry->next, j++)
            HALO_TRY(read_number(r, i == j ? key : &signed_key, entry, matrix + i * order + j));
    }
    return HALO_OK;
}

static halo_status read_choice(const reader *r, const halo_key *key, const halo_node *node, int *choice) {
    for (*choice = 0; key->choices[*choice]; ++*choice)
        if (strcasecmp(node->text, key->choices[*choice]) == 0)
            return HALO_OK;
    return refuse_shape(r, node, "one of ", halo_key_limits_of(key).text);
}

static halo_status read_choices(const reader *r, const halo_key *key, const halo_node *node, bool *chosen) {
    if (node->kind != HALO_SEQUENCE)
        return refuse_shape(r, node, "a list, in square brackets, of any of ", halo_key_limits_of(key).text);
    memset(chosen, 0, key->size);
    for (const halo_node *item = node->first; item; item = item->next) {
        int choice = 0;
        HALO_TRY(read_choice(r, key, item, &choice));
        chosen[choice] = true;
    }
    return HALO_OK;
}

/* Offers the keys of groups too, since a key is often right but in the wrong place. */
static halo_status refuse_unknown(const reader *r, const halo_key *keys, const halo_node *node) {
    if (strchr(node->key, '.'))
        return halo_node_refuse(node, r->message, "is not a key; in a file, indent each key beneath its group");
    halo_suggestion suggestion = {.typed = node->key};
    for (const halo_key *key = keys; key->name; key++)
        halo_suggest(&suggestion, key->name);
    char nested[300] = "";
    for (const halo_key *key = keys; key->name; key++)
        if (key->type == HALO_KEY_GROUP && halo_key_named(key->members, node->key))
            snprintf(nested + strlen(nested), sizeof nested - strlen(nested), ", or %s.%s", key->name, node->key);
    return halo_node_refuse(node, r->message, "is not a known key; did you mean %s%s?", suggestion.nearest, nested);
}

static halo_status read_value(const reader *r, const halo_key *key, const halo_node *node, char *owner);

static halo_status read_group(const reader *r, const halo_key *keys, const halo_node *node, char *owner) {
    if (node->kind != HALO_MAPPING && !halo_node_is_empty(node))
        return refuse_shape(r, node, "keys, each as name: value, such as ", keys->name);
    for (const halo_node *child = node->first; child; child = child->next)
        if (!halo_key_named(keys, child->key))
            return refuse_unknown(r, keys, child);
    for (const halo_key *key = keys; key->name; key++) {
        const halo_node *child = halo_node_find(node, key->name);
        if (child)
            HALO_TRY(read_value(r, key, child, owner));
        else if (!r->partial && halo_key_is_required(key))
            return halo_node_refuse(node, r->message, "lacks %s; add it. %s", key->name, key->help);
    }
    return HALO_OK;
}

/* An item whose required keys are plain numbers, as a waypoint's are, may be a list of them. */
static halo_status read_item(const reader *r, const halo_key *list, const halo_node *node, char *item) {
    if (!list->members)
        return read_number(r, list, node, (double *)(void *)item);
    if (node->kind != HALO_SEQUENCE || list->members->type != HALO_KEY_NUMBER)
        return read_group(r, list->members, node, item);
    int count = 0;
    while (list->members[count].name && halo_key_is_required(list->members + count))
        count++;
    HALO_TRY(check_count(r, node, count, "numbers, or keys with values"));
    const halo_key *key = list->members;
    for (const halo_node *child = node->first; child; child = child->next)
        HALO_TRY(read_value(r, key++, child, item));
    return HALO_OK;
}

static halo_status read_list(const reader *r, const halo_key *key, const halo_node *node, char *owner) {
    double alone;
    if (!key->members && !key->allocated && halo_parse_number(node->text, &alone)) {
        memcpy(owner + key->count_offset, &(int){1}, sizeof(int));
        return read_item(r, key, node, owner + key->offset);
    }
    if (node->kind != HALO_SEQUENCE)
        return refuse_shape(r, node, "a list, in square brackets or with a dash before each item", "");
    const int fewest = halo_key_is_required(key);
    if (node->count < fewest || node->count > key->capacity)
        return halo_node_refuse(node, r->message, "has %d items; give %d to %d", node->count, fewest, key->capacity);
    memcpy(owner + key->count_offset, &node->count, sizeof node->count);
    if (node->count == 0)
        return HALO_OK;
    char *items = owner + key->offset;
    if (key->allocated) {
        items = halo_arena_take(r->arena, (size_t)node->count, key->item_size);
        if (!items)
            return halo_out_of_memory(r->message);
        memcpy(owner + key->offset, &items, sizeof items);
    }
    if (key->members)
        HALO_TRY(halo_keys_set_defaults(key->members, items, r->message));
    for (int i = 1; i < node->count; i++)
        memcpy(items + i * key->item_size, items, key->item_size);
    for (const halo_node *child = node->first; child; child = child->next, items += key->item_size)
        HALO_TRY(read_item(r, key, child, items));
    return HALO_OK;
}

static halo_status read_value(const reader *r, const halo_key *key, const halo_node *node, char *owner) {
    void *member = owner + key->offset;
    switch (key->type) {
    case HALO_KEY_NUMBER:
        return read_number(r, key, node, member);
    case HALO_KEY_WHOLE:
        return read_whole(r, key, node, member);
    case HALO_KEY_FLAG:
        return read_flag(r, node, member);
    case HALO_KEY_TEXT:
        return read_text(r, key, node, member);
    case HALO_KEY_VECTOR:
        return read_vector(r, key, node, (int)(key->size / sizeof(double)), member);
    case HALO_KEY_RANGE:
        return read_range(r, key, node, member);
    case HALO_KEY_MATRIX:
        return read_matrix(r, key, node, member);
    case HALO_KEY_CHOICE:
        return read_choice(r, key, node, member);
    case HALO_KEY_CHOICES:
        return read_choices(r, key, node, member);
    case HALO_KEY_GROUP:
        return read_group(r, key->members, node, member);
    case HALO_KEY_LIST:
        return read_list(r, key, node, owner);
    case HALO_KEY_SOURCE:
        break;
    }
    return HALO_OK;
}

halo_status halo_keys_read(const halo_key *keys, const halo_node *mapping, void *owner, halo_arena *arena,
                           halo_message *message) {
    return read_group(&(reader){.arena = arena, .message = message}, keys, mapping, owner);
}

halo_status halo_key_read(const halo_key *key, const halo_node *node, void *owner, halo_message *message) {
    return read_value(&(reader){.message = message}, key, node, owner);
}

static halo_status read_fallback(const halo_key *key, void *owner, halo_message *message) {
    const halo_source source = {key->name, HALO_FROM_STOCK};
    halo_forest forest = {0};
    halo_node *value = NULL;
    halo_status status = halo_yaml_parse(&forest, &source, key->fallback, strlen(key->fallback), &value, message);
    if (status == HALO_OK)
        status = read_value(&(reader){.message = message, .partial = true}, key, value, owner);
    halo_arena_free(&forest.arena);
    return status;
}

halo_status halo_keys_set_defaults(const halo_key *keys, void *owner, halo_message *message) {
    for (const halo_key *key = keys; key->name; key++) {
        void *member = (char *)owner + key->offset;
        if (key->type == HALO_KEY_GROUP)
            HALO_TRY(halo_keys_set_defaults(key->members, member, message));
        if (key->type == HALO_KEY_NUMBER && key->otherwise)
            *(double *)member = NAN;
        if (key->type == HALO_KEY_RANGE && key->otherwise)
            ((double *)member)[0] = ((double *)member)[1] = NAN;
        if (key->fallback)
            HALO_TRY(read_fallback(key, owner, message));
    }
    return HALO_OK;
}

/* `offset` is that of the keys' struct in the scenario, and `reason` why their whole group cannot act. */
static halo_status check_effect(const halo_key *keys, const halo_node *mapping, char *scenario, const char *defaults,
                                size_t offset, const char *reason, halo_message *message) {
    for (const halo_key *key = keys; key->name; key++) {
        const halo_node *node = halo_node_find(mapping, key->name);
        const char *why = reason || !key->inert ? reason : key->inert(scenario);
        const size_t at = offset + key->offset;
        if (node && key->type == HALO_KEY_GROUP)
            HALO_TRY(check_effect(key->members, node, scenario, defaults, at, why, message));
        else if (!node || !why || halo_key_is_same(key, scenario + offset, defaults + offset))
            continue;
        else if (node->source->origin == HALO_FROM_STOCK || node->source->origin == HALO_FROM_TEXT)
            memcpy(scenario + at, defaults + at, key->size);
        else
            return halo_node_refuse(node, message, "can have no effect, since %s; remove it", why);
    }
    return HALO_OK;
}

halo_status halo_keys_check_effect(const halo_key *keys, const halo_node *mapping, void *scenario, const void *defaults,
                                   halo_message *message) {
    return check_effect(keys, mapping, scenario, defaults, 0, NULL, message);
}
