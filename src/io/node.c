#include "io/node.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Nodes are small and many, so they share blocks. */
static void *take(halo_forest *forest, size_t size) {
    enum { BLOCK = 1 << 16 };
    size = (size + 7) / 8 * 8;
    if (size > BLOCK / 8)
        return halo_arena_take(&forest->arena, 1, size);
    if (size > forest->spare_size) {
        char *block = halo_arena_take(&forest->arena, 1, BLOCK);
        if (!block)
            return NULL;
        forest->spare = block;
        forest->spare_size = BLOCK;
    }
    forest->spare_size -= size;
    return forest->spare + forest->spare_size;
}

char *halo_forest_string(halo_forest *forest, const char *text, size_t length) {
    char *copy = take(forest, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

halo_source *halo_forest_source(halo_forest *forest, const char *name, halo_origin origin) {
    const char *copy = halo_forest_string(forest, name, strlen(name));
    halo_source *source = copy ? take(forest, sizeof *source) : NULL;
    if (source)
        *source = (halo_source){copy, origin};
    return source;
}

halo_node *halo_forest_node(halo_forest *forest, halo_node_kind kind, const halo_source *source, int line) {
    halo_node *node = source ? take(forest, sizeof *node) : NULL;
    if (node)
        *node = (halo_node){.kind = kind, .line = line, .text = "", .source = source};
    forest->node_count++;
    return node;
}

bool halo_node_is_empty(const halo_node *node) { return node->kind == HALO_SCALAR && !*node->text; }

static halo_node *child_named(const halo_node *node, const char *name, size_t length) {
    long place = strspn(name, "0123456789") == length ? strtol(name, NULL, 10) : 0;
    for (halo_node *child = node->first; child; child = child->next)
        if (child->key ? strncmp(child->key, name, length) == 0 && !child->key[length] : --place == 0)
            return child;
    return NULL;
}

halo_node *halo_node_find(const halo_node *node, const char *path) {
    if (!node)
        return NULL;
    const size_t length = strcspn(path, ".");
    halo_node *child = child_named(node, path, length);
    return path[length] ? halo_node_find(child, path + length + 1) : child;
}

void halo_node_append(halo_node *parent, halo_node *child) {
    child->parent = parent;
    child->next = NULL;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
}

halo_node *halo_node_take(halo_node *tree, const char *path) {
    halo_node *node = halo_node_find(tree, path);
    if (!node)
        return NULL;
    halo_node *parent = node->parent, *before = NULL;
    for (halo_node *child = parent->first; child != node; child = child->next)
        before = child;
    *(before ? &before->next : &parent->first) = node->next;
    if (parent->last == node)
        parent->last = before;
    parent->count--;
    return node;
}

void halo_node_replace(halo_node *node, halo_node *value) {
    value->key = node->key;
    value->parent = node->parent;
    value->next = node->next;
    *node = *value;
    for (halo_node *child = node->first; child; child = child->next)
        child->parent = node;
}

void halo_node_move_to_line(halo_node *tree, int line) {
    tree->line = line;
    for (halo_node *child = tree->first; child; child = child->next)
        halo_node_move_to_line(child, line);
}

halo_status halo_node_merge(halo_node *tree, halo_node *layer, halo_message *message) {
    for (halo_node *over = layer->first, *next = NULL; over; over = next) {
        next = over->next;
        halo_node *under = child_named(tree, over->key, strlen(over->key));
        if (!under && tree->kind == HALO_SEQUENCE)
            return halo_node_refuse(over, message, "is not in the list, whose items are numbered 1 to %d", tree->count);
        if (!under)
            halo_node_append(tree, over);
        else if (over->kind == HALO_MAPPING && under->kind != HALO_SCALAR)
            HALO_TRY(halo_node_merge(under, over, message));
        else if (under->kind != HALO_MAPPING || !halo_node_is_empty(over))
            halo_node_replace(under, over);
    }
    return HALO_OK;
}

/* Appends to `path`, counting from the start of the node's document. */
static void write_path(const halo_node *node, char *path, size_t size) {
    if (node->is_document || !node->parent)
        return;
    write_path(node->parent, path, size);
    const size_t length = strlen(path);
    int place = 1;
    for (const halo_node *item = node->parent->first; item && item != node; item = item->next)
        place++;
    if (node->key)
        snprintf(path + length, size - length, "%s%.60s", length ? "." : "", node->key);
    else
        snprintf(path + length, size - length, "%s%d", length ? "." : "", place);
}

void halo_node_blame(const halo_node *node, halo_message *message, const char *format, ...) {
    char line[16] = "", path[160] = "", text[sizeof message->text];
    if (node->source->origin != HALO_FROM_ARGUMENT)
        snprintf(line, sizeof line, ":%d", node->line);
    write_path(node, path, sizeof path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    halo_message_set(message, "%.400s%s: %s %s", node->source->name, line, *path ? path : "the file", text);
}

void halo_node_blame_character(const halo_node *node, int character, halo_message *message, const char *text) {
    char path[160] = "";
    write_path(node, path, sizeof path);
    if (node->source->origin == HALO_FROM_ARGUMENT || node->text_line == 0)
        halo_node_blame(node, message, "(at character %d) %s", character, text);
    else
        halo_message_set(message, "%.400s:%d:%d: %s %s", node->source->name, node->text_line,
                         node->text_column + character - 1, path, text);
}
