/* XML text to a tree, through Expat. An element is a mapping whose key is its tag, in its own letter case, and whose
 * text is its trimmed content. Its attributes are scalars, before its children. */
#ifndef HALO_IO_ROBOT_XML_H
#define HALO_IO_ROBOT_XML_H

#include "base/text.h"
#include "io/node.h"

enum {
    HALO_XML_MAX_BYTES = 16 << 20,
    HALO_XML_MAX_NODES = 200000, /* elements and attributes in one forest */
    HALO_XML_MAX_DEPTH = 64
};

/* Whether it starts with a tag, in UTF-8 or UTF-16. */
bool halo_is_xml(const halo_text *text);
/* Refuses entities, which can expand without bound, and xacro macros. */
halo_status halo_xml_parse(halo_forest *forest, const char *path, const halo_text *text, halo_node **root,
                           halo_message *message);

/* The first child element with the tag; NULL if there is none, or `parent` is NULL. */
halo_node *halo_xml_first(const halo_node *parent, const char *tag);
/* The next sibling with the same tag, or NULL. */
halo_node *halo_xml_next(const halo_node *element);
/* Of the attribute or element at a path such as "axis.xyz"; "" if there is none. */
const char *halo_xml_text(const halo_node *node, const char *path);
/* Whether that text is "true", in any letter case, or "1". */
bool halo_xml_is_true(const halo_node *node, const char *path);

#define HALO_XML_EACH(child, parent, tag) \
    for (halo_node * (child) = halo_xml_first(parent, tag); child; (child) = halo_xml_next(child))

#endif
