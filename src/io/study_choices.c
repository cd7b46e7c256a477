#include "io/study_choices.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    bool quick, found;
    halo_message *message;
} version;

static halo_status choose_version(version *v, halo_node *part, bool *skipped);

static halo_status choose_items(version *v, halo_node *list, bool *skipped) {
    char place[16];
    int kept = 0;
    for (halo_node *item = list->first; item; item = item->next) {
        HALO_TRY(choose_version(v, item, skipped));
        snprintf(place, sizeof place, "%d", kept + 1);
        if (*skipped)
            halo_node_take(list, place);
        else
            kept++;
    }
    return HALO_OK;
}

static halo_status choose_version(version *v, halo_node *part, bool *skipped) {
    static const char *const lists[] = {"train", "tables", "claims", "figures", "rows", "columns", "cases", "lines"};
    halo_node *quick = halo_node_take(part, "quick");
    const bool skips = quick && part->parent && quick->kind == HALO_SCALAR && strcmp(quick->text, "skip") == 0;
    if (quick && !skips && quick->kind != HALO_MAPPING)
        return halo_node_refuse(quick, v->message, "holds no keys; give those that --quick changes%s",
                                part->parent ? ", or the word skip" : "");
    v->found |= quick != NULL;
    if (quick && v->quick && !skips)
        HALO_TRY(halo_node_merge(part, quick, v->message));
    for (int i = 0; i < HALO_COUNT(lists); i++) {
        halo_node *list = halo_node_find(part, lists[i]);
        if (!list || list->kind != HALO_SEQUENCE || list->count == 0)
            continue;
        HALO_TRY(choose_items(v, list, skipped));
        if (list->count == 0)
            halo_node_take(part, lists[i]);
    }
    *skipped = skips && v->quick;
    return HALO_OK;
}

static int count_with(const halo_node *list, const char *key) {
    int count = 0;
    for (const halo_node *item = list->first; item; item = item->next)
        count += halo_node_find(item, key) != NULL;
    return count;
}

/* Whether its items differ in their controllers, and otherwise at most in settings. */
static bool lists_controllers(const halo_node *list, const halo_node *across) {
    return list && across && list->kind == HALO_SEQUENCE && count_with(list, "controller") == list->count &&
           !(count_with(list, "metric") || count_with(list, "show") || count_with(list, "scenario") ||
             count_with(list, "sweep") || count_with(across, "controller"));
}

/* NULL when memory runs out. */
static halo_node *append(halo_forest *forest, halo_node *parent, const halo_source *source, halo_node_kind kind,
                         const char *key, const char *text) {
    halo_node *node = parent && source ? halo_forest_node(forest, kind, source, 0) : NULL;
    if (node) {
        node->key = key;
        node->text = text;
        halo_node_append(parent, node);
    }
    return node;
}

static void add_controller(halo_forest *forest, halo_node *list, const halo_node *across, const char *controller) {
    const halo_source *source = halo_forest_source(forest, "--controller", HALO_FROM_ARGUMENT);
    append(forest, append(forest, list, source, HALO_MAPPING, NULL, ""), source, HALO_SCALAR, "controller", controller);
    for (const halo_node *item = across->first; item; item = item->next)
        append(forest, halo_node_find(item, "published"), source, HALO_SCALAR, NULL, "~");
}

static halo_status add_controllers(halo_forest *forest, halo_node *tree, const halo_study_choices *choices,
                                   halo_message *message) {
    const halo_node *tables = halo_node_find(tree, "tables");
    bool placed = false;
    for (const halo_node *table = tables ? tables->first : NULL; table; table = table->next) {
        halo_node *rows = halo_node_find(table, "rows"), *columns = halo_node_find(table, "columns");
        const bool as_rows = lists_controllers(rows, columns);
        if (!as_rows && !lists_controllers(columns, rows))
            continue;
        for (int i = 0; i < choices->controller_count; i++)
            add_controller(forest, as_rows ? rows : columns, as_rows ? columns : rows, choices->controllers[i]);
        placed = true;
    }
    if (forest->arena.failed)
        return halo_out_of_memory(message);
    return placed ? HALO_OK
                  : halo_node_refuse(tree, message, "has no table that lists controllers; add yours to the file");
}

halo_status halo_study_choose(halo_forest *forest, halo_node *tree, const halo_study_choices *choices,
                              halo_message *message) {
    version v = {.quick = choices->quick, .message = message};
    bool skipped;
    HALO_TRY(choose_version(&v, tree, &skipped));
    if (choices->quick && !v.found)
        return halo_node_refuse(tree, message, "has no quick version; leave out --quick");
    return choices->controller_count > 0 ? add_controllers(forest, tree, choices, message) : HALO_OK;
}
