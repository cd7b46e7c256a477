/* The parts of a study's file, and what they say together. */
#ifndef HALO_STUDY_PAPERS_PLAN_PARTS_H
#define HALO_STUDY_PAPERS_PLAN_PARTS_H

#include "study/papers/plan.h"

typedef struct {
    const char *text; /* "key=value" */
    const halo_node *node;
} halo_plan_setting;

/* A training, table, row, column, claim, case, figure or line. A sweep gives one for each of its values. */
typedef struct halo_plan_part {
    const halo_node *node;
    const char *label;
    const halo_node *swept; /* its value, or NULL */
    uint64_t hash;          /* of the settings */
    int setting_count;
    halo_plan_setting *settings;
} halo_plan_part;

enum { HALO_PLAN_STACK_DEPTH = 4 };

/* The parts that together describe a cell or a line. Each overrides those before it. */
typedef struct {
    int count;
    const halo_plan_part *parts[HALO_PLAN_STACK_DEPTH];
} halo_plan_stack;

/* For a node whose keys have been checked. `swept` is one of its `values`, or NULL. */
halo_status halo_plan_part_read(halo_plan *plan, const halo_node *node, const halo_node *swept, halo_plan_part *part,
                                halo_message *message);

/* A part without a sweep has room for one more setting. */
halo_status halo_plan_add_setting(halo_plan *plan, const char *key, const halo_node *value, halo_plan_part *part,
                                  halo_message *message);

/* The last part's value for the key; NULL if none has it. */
const halo_node *halo_plan_given(const halo_plan_stack *stack, const char *key);
/* The same, for a key that must be given as one word. */
halo_status halo_plan_require(const halo_plan_stack *stack, const char *key, const halo_node **node,
                              halo_message *message);

/* `*text` stays as it is if the key is not given. */
halo_status halo_plan_optional(const halo_plan_stack *stack, const char *key, const char **text, halo_message *message);

/* The rows, columns, cases or lines of one list, with their sweeps spread out. */
typedef struct {
    int count;
    halo_plan_part parts[HALO_PLAN_MAX_ITEMS];
} halo_plan_list;

/* `list` may be NULL. */
halo_status halo_plan_check_list(const halo_node *list, int most, halo_message *message);
/* Checks a node's keys, and reads it without its sweep. */
halo_status halo_plan_read_whole(halo_plan *plan, const halo_key *keys, const halo_node *node, halo_study_words *words,
                                 halo_plan_part *part, halo_message *message);
/* Adds a part for each value of the item's sweep, or one if it has none. */
halo_status halo_plan_spread(halo_plan *plan, const halo_node *item, int most, halo_plan_list *list,
                             halo_message *message);
halo_status halo_plan_read_list(halo_plan *plan, const halo_node *owner, const char *key, const halo_key *keys,
                                int most, halo_plan_list *list, halo_message *message);

/* The file that a word names, seen from the study's folder; or else the word itself. */
const char *halo_plan_locate(const halo_node *word, bool is_stock, halo_path *path);
/* Moves the text into the plan's memory. */
halo_status halo_plan_keep_text(halo_plan *plan, halo_text *text, const char **kept, halo_message *message);

/* Puts the node's file, line and key before the message of a refusal. Returns `status`. */
halo_status halo_plan_blame(const halo_node *node, halo_status status, halo_message *message);

#endif
