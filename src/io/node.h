/* YAML as a tree that can be edited and merged, in which each value remembers where it came from. */
#ifndef HALO_IO_NODE_H
#define HALO_IO_NODE_H

#include "base/arena.h"
#include "base/notes.h"
#include "base/status.h"

typedef enum { HALO_FROM_FILE, HALO_FROM_STOCK, HALO_FROM_TEXT, HALO_FROM_ARGUMENT } halo_origin;

typedef struct {
    const char *name; /* a path, a stock name or an argument */
    halo_origin origin;
} halo_source;

typedef enum { HALO_SCALAR, HALO_SEQUENCE, HALO_MAPPING } halo_node_kind;

typedef struct halo_node halo_node;
struct halo_node {
    halo_node_kind kind;
    int line, count;
    int text_line, text_column; /* where a scalar's text starts, from 1; both 0 unless it is written on one line */
    bool is_document;
    const char *key;  /* in lower case; NULL unless the parent is a mapping */
    const char *text; /* of a scalar */
    const halo_source *source;
    halo_node *parent, *first, *last, *next;
};

/* The memory of trees that are merged with one another. Starts as {0}; free its arena. */
typedef struct {
    halo_arena arena;
    char *spare;
    size_t spare_size;
    int node_count;
    halo_notes *notes; /* takes what was assumed or dropped in other tools' files; may be NULL */
} halo_forest;

/* These three give NULL when memory runs out. */
char *halo_forest_string(halo_forest *forest, const char *text, size_t length);
halo_source *halo_forest_source(halo_forest *forest, const char *name, halo_origin origin);
halo_node *halo_forest_node(halo_forest *forest, halo_node_kind kind, const halo_source *source, int line);

/* A scalar with nothing in it, as after "key:". */
bool halo_node_is_empty(const halo_node *node);
/* Follows a path such as "thrusters.2.lag", counting items from 1. NULL if there is no such node, or `node` is NULL. */
halo_node *halo_node_find(const halo_node *node, const char *path);
void halo_node_append(halo_node *parent, halo_node *child);
/* Takes the node at the path out of the tree and returns it; NULL if there is none. */
halo_node *halo_node_take(halo_node *tree, const char *path);
/* Gives `node` the value and origin of `value`, which is used up. It keeps its key and its place. */
void halo_node_replace(halo_node *node, halo_node *value);
/* For a tree that was generated: its faults are then laid at the line that it came from. */
void halo_node_move_to_line(halo_node *tree, int line);
/* Lays the mapping `layer`, which is used up, over `tree`. Mappings merge, a mapping with numbers for keys changes
 * those items of a sequence, and anything else replaces what was there. */
halo_status halo_node_merge(halo_node *tree, halo_node *layer, halo_message *message);

/* Sets the message to "rov.yaml:3: thrusters.2.lag " and the formatted text. */
void halo_node_blame(const halo_node *node, halo_message *message, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The same for a fault at one character of a scalar, counted from 1: "rov.yaml:3:14: ...". */
void halo_node_blame_character(const halo_node *node, int character, halo_message *message, const char *text);
#define halo_node_refuse(node, message, ...) (halo_node_blame(node, message, __VA_ARGS__), HALO_BAD_INPUT)

#endif
