#include "io/robot/xml.h"

#include <expat.h>
#include <string.h>
#include <strings.h>

static const char SPACES[] = " \t\r\n";

typedef struct {
    XML_Parser parser;
    halo_forest *forest;
    const halo_source *source;
    halo_node *root, *open;
    halo_text content; /* since the last tag */
    int depth, lines_skipped;
    halo_status status;
    halo_message *message;
} reader;

static int line_in_hand(const reader *r) { return r->lines_skipped + (int)XML_GetCurrentLineNumber(r->parser); }

static void stop(reader *r, halo_status status) {
    r->status = status;
    XML_StopParser(r->parser, XML_FALSE);
}

#define refuse_line(r, format, ...) \
    halo_refuse((r)->message, "%.300s:%d: " format, (r)->source->name, line_in_hand(r), __VA_ARGS__)

static void set_text(reader *r, halo_node *node, const char *text) {
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1]))
        length--;
    if (!(node->text = halo_forest_string(r->forest, text, length)))
        stop(r, halo_out_of_memory(r->message));
}

/* NULL once the parser is stopped. */
static halo_node *add_node(reader *r, halo_node_kind kind, const char *name) {
    if (r->status == HALO_OK && r->forest->node_count >= HALO_XML_MAX_NODES)
        stop(r, refuse_line(r, "more than %d elements and attributes; that is the limit", HALO_XML_MAX_NODES));
    if (r->status != HALO_OK)
        return NULL;
    halo_node *node = halo_forest_node(r->forest, kind, r->source, line_in_hand(r));
    if (!node || !(node->key = halo_forest_string(r->forest, name, strlen(name)))) {
        stop(r, halo_out_of_memory(r->message));
        return NULL;
    }
    if (r->open)
        halo_node_append(r->open, node);
    else
        r->root = node;
    return node;
}

static void open_element(void *user, const char *tag, const char **attributes) {
    reader *r = user;
    if (++r->depth > HALO_XML_MAX_DEPTH)
        stop(r, refuse_line(r, "more than %d levels of nesting; that is the limit", HALO_XML_MAX_DEPTH));
    else if (strncmp(tag, "xacro:", 6) == 0)
        stop(r, refuse_line(r, "<%.60s> is a macro; run `xacro %.300s > robot.urdf`, and give robot.urdf", tag,
                            r->source->name));
    r->open = add_node(r, HALO_MAPPING, tag);
    for (halo_node *node; *attributes && (node = add_node(r, HALO_SCALAR, *attributes)); attributes += 2)
        set_text(r, node, attributes[1]);
    r->content.size = 0;
}

static void close_element(void *user, const char *tag) {
    (void)tag;
    reader *r = user;
    if (r->status != HALO_OK)
        return;
    if (r->content.failed)
        stop(r, halo_out_of_memory(r->message));
    else if (r->content.size > 0)
        set_text(r, r->open, r->content.data);
    r->content.size = 0;
    r->open = r->open->parent;
    r->depth--;
}

static void add_content(void *user, const char *text, int length) {
    halo_text_append(&((reader *)user)->content, text, (size_t)length);
}

static void refuse_definitions(void *user, const char *name, const char *system, const char *public, int has_subset) {
    (void)public;
    reader *r = user;
    if (system || has_subset)
        stop(r, refuse_line(r, "<!DOCTYPE %.60s> may define entities, which are not expanded; remove it", name));
}

static halo_status refuse_syntax(const reader *r) {
    const enum XML_Error error = XML_GetErrorCode(r->parser);
    if (error == XML_ERROR_NO_MEMORY)
        return halo_out_of_memory(r->message);
    if (r->open && (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN))
        return refuse_line(r, "the file ends inside the <%.60s> of line %d; is it cut short?", r->open->key,
                           r->open->line);
    return refuse_line(r, "%s; mend the XML at column %d, and save it as UTF-8", XML_ErrorString(error),
                       (int)XML_GetCurrentColumnNumber(r->parser) + 1);
}

bool halo_is_xml(const halo_text *text) {
    size_t i = 0;
    while (i < text->size && strchr(" \t\r\n\xEF\xBB\xBF\xFE\xFF", text->data[i]))
        i++;
    return text->data[i] == '<' && text->data[i + 1] != '<';
}

halo_status halo_xml_parse(halo_forest *forest, const char *path, const halo_text *text, halo_node **root,
                           halo_message *message) {
    if (text->size > HALO_XML_MAX_BYTES)
        return halo_refuse(message, "%.400s: the file is larger than the limit of %d MB for XML", path,
                           HALO_XML_MAX_BYTES >> 20);
    reader r = {.forest = forest, .source = halo_forest_source(forest, path, HALO_FROM_FILE), .message = message};
    if (!r.source || !(r.parser = XML_ParserCreate(NULL)))
        return halo_out_of_memory(message);
    /* Gazebo allows blank lines before the declaration, and XML does not. */
    const size_t blank = strspn(text->data, SPACES);
    for (size_t i = 0; i < blank; i++)
        r.lines_skipped += text->data[i] == '\n';
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, open_element, close_element);
    XML_SetCharacterDataHandler(r.parser, add_content);
    XML_SetStartDoctypeDeclHandler(r.parser, refuse_definitions);
    if (XML_Parse(r.parser, text->data + blank, (int)(text->size - blank), true) != XML_STATUS_OK &&
        r.status == HALO_OK)
        r.status = refuse_syntax(&r);
    XML_ParserFree(r.parser);
    halo_text_free(&r.content);
    *root = r.root;
    return r.status;
}

static halo_node *element_from(halo_node *node, const char *tag) {
    while (node && (node->kind != HALO_MAPPING || strcmp(node->key, tag) != 0))
        node = node->next;
    return node;
}

halo_node *halo_xml_first(const halo_node *parent, const char *tag) {
    return parent ? element_from(parent->first, tag) : NULL;
}

halo_node *halo_xml_next(const halo_node *element) { return element_from(element->next, element->key); }

const char *halo_xml_text(const halo_node *node, const char *path) {
    node = halo_node_find(node, path);
    return node ? node->text : "";
}

bool halo_xml_is_true(const halo_node *node, const char *path) {
    const char *text = halo_xml_text(node, path);
    return strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
}
