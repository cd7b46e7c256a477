#include "io/yaml_parse.h"

#include "base/text.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the one in hand */
    const char *text;
    halo_forest *forest;
    const halo_source *source;
    halo_message *message;
    int anchor_count;
    struct {
        const char *name;
        const halo_node *node;
    } anchors[HALO_YAML_MAX_ANCHORS];
} reader;

static int line_in_hand(const reader *r) { return (int)r->event.start_mark.line + 1; }

static halo_status refuse_line(const reader *r, int line, const char *problem, const char *advice) {
    if (r->source->origin == HALO_FROM_ARGUMENT)
        return halo_refuse(r->message, "%.400s: %s; %s", r->source->name, problem, advice);
    return halo_refuse(r->message, "%.400s:%d: %s; %s", r->source->name, line, problem, advice);
}

static halo_status refuse_excess(const reader *r, const char *what, int limit) {
    char problem[64];
    snprintf(problem, sizeof problem, "more than %d %s", limit, what);
    refuse_line(r, line_in_hand(r), problem, "that is the limit");
    return HALO_BAD_INPUT;
}

static halo_status next_event(reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return HALO_OK;
    if (r->parser.error == YAML_MEMORY_ERROR)
        return halo_out_of_memory(r->message);
    if (r->parser.error == YAML_READER_ERROR) {
        int line = 1;
        for (size_t i = 0; i < r->parser.problem_offset; i++)
            line += r->text[i] == '\n';
        return refuse_line(r, line, r->parser.problem, "this must be YAML text, saved as UTF-8");
    }
    char advice[200] = "check the YAML: it needs plain spaces (no tabs or no-break spaces) to indent and after each "
                       "colon, and quotes around text with : or `";
    if (r->parser.context && r->parser.context_mark.line != r->parser.problem_mark.line)
        snprintf(advice, sizeof advice,
                 "check the YAML's indents (plain spaces, not tabs), colons and brackets from line %d",
                 (int)r->parser.context_mark.line + 1);
    return refuse_line(r, (int)r->parser.problem_mark.line + 1, r->parser.problem, advice);
}

static halo_status new_node(reader *r, halo_node_kind kind, int depth, halo_node **node) {
    if (depth > HALO_YAML_MAX_DEPTH)
        return refuse_excess(r, "levels of nesting", HALO_YAML_MAX_DEPTH);
    if (r->forest->node_count >= HALO_YAML_MAX_NODES)
        return refuse_excess(r, "values", HALO_YAML_MAX_NODES);
    *node = halo_forest_node(r->forest, kind, r->source, line_in_hand(r));
    return *node ? HALO_OK : halo_out_of_memory(r->message);
}

static halo_status copy_node(reader *r, const halo_node *original, int depth, halo_node **copy) {
    HALO_TRY(new_node(r, original->kind, depth, copy));
    (*copy)->key = original->key;
    (*copy)->text = original->text;
    (*copy)->line = original->line;
    (*copy)->text_line = original->text_line;
    (*copy)->text_column = original->text_column;
    for (const halo_node *child = original->first; child; child = child->next) {
        halo_node *item = NULL;
        HALO_TRY(copy_node(r, child, depth + 1, &item));
        halo_node_append(*copy, item);
    }
    return HALO_OK;
}

static halo_status read_alias(reader *r, int depth, halo_node **node) {
    for (int i = r->anchor_count - 1; i >= 0; i--)
        if (strcmp(r->anchors[i].name, (const char *)r->event.data.alias.anchor) == 0)
            return copy_node(r, r->anchors[i].node, depth, node);
    return refuse_line(r, line_in_hand(r), "this alias names no anchor", "define it above, as &name");
}

static halo_status read_text(reader *r, char **text) {
    const char *value = (const char *)r->event.data.scalar.value;
    if (strlen(value) != r->event.data.scalar.length)
        return refuse_line(r, line_in_hand(r), "text holds a NUL character", "remove it");
    *text = halo_forest_string(r->forest, value, strlen(value));
    return *text ? HALO_OK : halo_out_of_memory(r->message);
}

static const halo_node *pair_named(const halo_node *mapping, const char *key) {
    const halo_node *pair = mapping->first;
    while (pair && strcmp(pair->key, key) != 0)
        pair = pair->next;
    return pair;
}

/* Adds the pairs that "<<" names, unless the mapping has their keys already. */
static halo_status inherit(reader *r, halo_node *mapping, halo_node *from) {
    if (from->kind == HALO_SCALAR)
        return refuse_line(r, from->line, "<< is given no mapping", "give it an alias of one, as in <<: *name");
    for (halo_node *child = from->first, *next = NULL; child; child = next) {
        next = child->next;
        if (from->kind == HALO_SEQUENCE)
            HALO_TRY(inherit(r, mapping, child));
        else if (!pair_named(mapping, child->key))
            halo_node_append(mapping, child);
        if (mapping->count > HALO_YAML_MAX_KEYS)
            return refuse_excess(r, "keys in one mapping", HALO_YAML_MAX_KEYS);
    }
    return HALO_OK;
}

static halo_status read_node(reader *r, int depth, halo_node **node);

static halo_status read_pair(reader *r, halo_node *mapping, int depth) {
    const int line = line_in_hand(r);
    if (r->event.type != YAML_SCALAR_EVENT || r->event.data.scalar.length > 200)
        return refuse_line(r, line, "this key is not a name", "write each entry as name: value");
    if (mapping->count == HALO_YAML_MAX_KEYS)
        return refuse_excess(r, "keys in one mapping", HALO_YAML_MAX_KEYS);
    char *key = NULL;
    HALO_TRY(read_text(r, &key));
    halo_lower_case(key);
    const halo_node *twin = pair_named(mapping, key);
    if (twin) {
        char problem[128];
        snprintf(problem, sizeof problem, "%.60s is given twice, first on line %d", key, twin->line);
        return refuse_line(r, line, problem, "keep one");
    }
    halo_node *value = NULL;
    HALO_TRY(next_event(r));
    HALO_TRY(read_node(r, depth + 1, &value));
    value->key = key;
    value->line = line;
    halo_node_append(mapping, value);
    return HALO_OK;
}

static halo_status read_children(reader *r, halo_node *node, int depth) {
    HALO_TRY(next_event(r));
    while (r->event.type != YAML_SEQUENCE_END_EVENT && r->event.type != YAML_MAPPING_END_EVENT) {
        if (node->kind == HALO_MAPPING) {
            HALO_TRY(read_pair(r, node, depth));
        } else {
            halo_node *item = NULL;
            HALO_TRY(read_node(r, depth + 1, &item));
            item->key = NULL;
            halo_node_append(node, item);
        }
        HALO_TRY(next_event(r));
    }
    halo_node *inherited = halo_node_take(node, "<<");
    return inherited ? inherit(r, node, inherited) : HALO_OK;
}

/* An anchor keeps a copy, since merge keys take apart what they are given. */
static halo_status add_anchor(reader *r, const char *name, const halo_node *node) {
    if (r->anchor_count == HALO_YAML_MAX_ANCHORS)
        return refuse_excess(r, "anchors", HALO_YAML_MAX_ANCHORS);
    halo_node *copy = NULL;
    HALO_TRY(copy_node(r, node, 0, &copy));
    r->anchors[r->anchor_count].name = name;
    r->anchors[r->anchor_count++].node = copy;
    return HALO_OK;
}

/* Counted back from its end, since an anchor may stand before it. */
static void place_text(const yaml_event_t *scalar, halo_node *node) {
    if (scalar->start_mark.line != scalar->end_mark.line)
        return;
    const int quote = scalar->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    int characters = 0;
    for (const char *c = node->text; *c; c++)
        characters += (*c & 0xC0) != 0x80;
    node->text_line = (int)scalar->end_mark.line + 1;
    node->text_column = (int)scalar->end_mark.column + 1 - quote - characters;
}

/* Reads the value that starts with the event in hand, and leaves its last event in hand. */
static halo_status read_node(reader *r, int depth, halo_node **node) {
    const yaml_event_t *event = &r->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(r, depth, node);
    const halo_node_kind kind = event->type == YAML_SCALAR_EVENT           ? HALO_SCALAR
                                : event->type == YAML_SEQUENCE_START_EVENT ? HALO_SEQUENCE
                                                                           : HALO_MAPPING;
    const char *anchor = (const char *)(kind == HALO_SCALAR     ? event->data.scalar.anchor
                                        : kind == HALO_SEQUENCE ? event->data.sequence_start.anchor
                                                                : event->data.mapping_start.anchor);
    const char *name = anchor ? halo_forest_string(r->forest, anchor, strlen(anchor)) : "";
    if (!name)
        return halo_out_of_memory(r->message);
    HALO_TRY(new_node(r, kind, depth, node));
    if (kind == HALO_SCALAR) {
        char *text = NULL;
        HALO_TRY(read_text(r, &text));
        (*node)->text = text;
        place_text(event, *node);
    } else {
        HALO_TRY(read_children(r, *node, depth));
    }
    return *name ? add_anchor(r, name, *node) : HALO_OK;
}

static halo_status read_stream(reader *r, halo_node **tree) {
    HALO_TRY(new_node(r, HALO_SCALAR, 0, tree));
    while (r->event.type != YAML_STREAM_END_EVENT) {
        HALO_TRY(next_event(r));
        if (r->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        halo_node *document = NULL;
        HALO_TRY(next_event(r));
        HALO_TRY(read_node(r, 0, &document));
        if (halo_node_is_empty(*tree))
            *tree = document;
        else if (!halo_node_is_empty(document))
            return refuse_line(r, document->line, "a second document follows ---", "keep one to a file");
    }
    return HALO_OK;
}

halo_status halo_yaml_parse(halo_forest *forest, const halo_source *source, const char *text, size_t size,
                            halo_node **tree, halo_message *message) {
    reader r = {.text = text, .forest = forest, .source = source, .message = message};
    if (!source || !yaml_parser_initialize(&r.parser))
        return halo_out_of_memory(message);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, size);
    const halo_status status = read_stream(&r, tree);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    return status;
}
