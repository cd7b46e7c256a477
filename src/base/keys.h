/* Describes a key of a YAML file and the struct member that it fills. One table of these drives parsing, validation,
 * --set, show, the resolved file and the reference pages. A table ends with {0}:
 *
 *     const halo_key halo_pid_keys[] = {
 *         {HALO_KEY(halo_pid_settings, bandwidth), .unit = "rad/s", HALO_ABOVE(0, 100), .fallback = "4",
 *          .help = "Of the velocity loop"},
 *         {0},
 *     };
 */
#ifndef HALO_BASE_KEYS_H
#define HALO_BASE_KEYS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    HALO_KEY_NUMBER,  /* double */
    HALO_KEY_WHOLE,   /* int */
    HALO_KEY_FLAG,    /* bool */
    HALO_KEY_TEXT,    /* char[] */
    HALO_KEY_VECTOR,  /* double[], all of it given */
    HALO_KEY_RANGE,   /* double[2], from [low, high] or one number */
    HALO_KEY_MATRIX,  /* double[n][n], from its rows or its diagonal */
    HALO_KEY_CHOICE,  /* int: the index of one of `choices` */
    HALO_KEY_CHOICES, /* bool[]: which of `choices` a list names */
    HALO_KEY_GROUP,   /* a struct of `members` */
    HALO_KEY_LIST,    /* items that are structs of `members` or, without members, numbers */
    HALO_KEY_SOURCE   /* names other input, which the loader reads; fills no member */
} halo_key_type;

typedef struct halo_key halo_key;
struct halo_key {
    const char *name;
    halo_key_type type;
    size_t offset, size; /* of the member, in bytes */
    const char *unit;    /* NULL for none */
    double low, high;    /* of each number */
    bool above;          /* `low` itself is refused */
    bool uniform;        /* one number may stand for all of a vector */
    bool fixed;          /* not a gain: tuning leaves it alone unless tune.keys names it */
    /* The default, as YAML. A group's is a mapping that overrides its members' own. */
    const char *fallback;
    /* Or the default in words, where it is derived: an absent number is NaN, an absent whole 0. A key with neither is
     * required. */
    const char *otherwise;
    const char *help;           /* a phrase with a capital and no final full stop */
    const char *const *choices; /* ends with NULL */
    const halo_key *members;
    /* A list. Its member is an array or, if `allocated`, a pointer. */
    size_t count_offset, item_size;
    int capacity;
    bool allocated;
    bool expression; /* text that is arithmetic, not a name or a description */
    /* Why the key cannot act in this halo_scenario ("there are no obstacles"), or NULL if it can. Such a key is
     * refused unless it has its default. */
    const char *(*inert)(const void *scenario);
    /* For a key at the top of a scenario: a bit for each task that has it, or 0 for all. Keys of different tasks may
     * share a name. */
    unsigned tasks;
    bool folded; /* `show` comments out those of its members that have their defaults */
};

#define HALO_MEMBER(owner, member) (((owner *)0)->member)

/* A key of the member's name, and of the given type: HALO_KEY_AS(RANGE, halo_scenario, mass_scale). */
#define HALO_KEY_AS(kind, owner, member) HALO_KEY_TYPED(HALO_KEY_##kind, owner, member)
/* The same, for a double, int, bool, char[] or double[]. */
#define HALO_KEY(owner, member) \
    HALO_KEY_TYPED(_Generic(HALO_MEMBER(owner, member), double: HALO_KEY_NUMBER, int: HALO_KEY_WHOLE,          \
                            bool: HALO_KEY_FLAG, char *: HALO_KEY_TEXT, double *: HALO_KEY_VECTOR),            \
                   owner, member)
#define HALO_KEY_TYPED(kind, owner, member) \
    .name = #member, .type = (kind), .offset = offsetof(owner, member), .size = sizeof HALO_MEMBER(owner, member)
/* A list of up to `most` items, counted in the int member `count`. */
#define HALO_KEY_ITEMS(owner, member, count, most)                                                                     \
    .name = #member, .type = HALO_KEY_LIST, .offset = offsetof(owner, member), .count_offset = offsetof(owner, count), \
    .item_size = sizeof *HALO_MEMBER(owner, member), .capacity = (most)

#define HALO_WITHIN(least, most) .low = (least), .high = (most)
#define HALO_ABOVE(least, most) HALO_WITHIN(least, most), .above = true

#endif
