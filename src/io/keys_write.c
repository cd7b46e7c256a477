#include "io/keys_write.h"

#include "io/keys_compare.h"

#include <math.h>
#include <string.h>
#include <yaml.h>

enum { COMMENT_COLUMN = 32 };

static int append_emitted(void *yaml, unsigned char *bytes, size_t size) {
    halo_text_append(yaml, bytes, size > 0 && bytes[size - 1] == '\n' ? size - 1 : size);
    return 1;
}

static void write_text(const char *text, halo_text *yaml) {
    if (*text >= 'a' && *text <= 'z' && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_")]) {
        halo_text_add(yaml, text);
        return;
    }
    yaml_emitter_t emitter;
    yaml_event_t event;
    bool written = yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_emitted, yaml);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    written = written && yaml_emitter_open(&emitter) &&
              yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
              yaml_emitter_emit(&emitter, &event) &&
              yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                           YAML_DOUBLE_QUOTED_SCALAR_STYLE) &&
              yaml_emitter_emit(&emitter, &event) && yaml_emitter_flush(&emitter);
    yaml->failed |= !written;
    yaml_emitter_delete(&emitter);
}

static void write_numbers(const double *values, int count, int stride, halo_text *yaml) {
    halo_text_add(yaml, "[");
    for (int i = 0; i < count; i++)
        halo_text_printf(yaml, "%s%s", i ? ", " : "", halo_digits_of(values[i * stride]).text);
    halo_text_add(yaml, "]");
}

static bool has_value(const halo_key *key, const void *owner) {
    const void *member = (const char *)owner + key->offset;
    if (key->otherwise && (key->type == HALO_KEY_NUMBER || key->type == HALO_KEY_RANGE))
        return !isnan(*(const double *)member);
    if (key->otherwise && key->type == HALO_KEY_WHOLE)
        return *(const int *)member != 0;
    if (key->otherwise && key->type == HALO_KEY_LIST)
        return halo_key_item_count(key, owner) > 0;
    return key->type != HALO_KEY_SOURCE;
}

static bool is_diagonal(const double *matrix, int order) {
    for (int i = 0; i < order * order; i++)
        if (i % (order + 1) != 0 && matrix[i] != 0)
            return false;
    return true;
}

/* How many rows or items the value has, if they deserve a line each; otherwise 0. */
static int part_count(const halo_key *key, const void *owner) {
    const void *member = (const char *)owner + key->offset;
    if (key->type == HALO_KEY_MATRIX)
        return is_diagonal(member, halo_key_order(key)) ? 0 : halo_key_order(key);
    return key->type == HALO_KEY_LIST && key->members ? halo_key_item_count(key, owner) : 0;
}

static void write_mapping(const halo_key *keys, const void *owner, halo_text *yaml) {
    const char *separator = "";
    halo_text_add(yaml, "{");
    for (const halo_key *key = keys; key->name; key++)
        if (has_value(key, owner)) {
            halo_text_add(yaml, separator);
            halo_text_add(yaml, key->name);
            halo_text_add(yaml, ": ");
            halo_key_write_value(key, owner, yaml);
            separator = ", ";
        }
    halo_text_add(yaml, "}");
}

static void write_part(const halo_key *key, const void *owner, int index, halo_text *yaml) {
    const void *member = (const char *)owner + key->offset;
    if (key->type == HALO_KEY_MATRIX)
        write_numbers((const double *)member + index * halo_key_order(key), halo_key_order(key), 1, yaml);
    else
        write_mapping(key->members, halo_key_item(key, owner, index), yaml);
}

static void write_parts(const halo_key *key, const void *owner, halo_text *yaml) {
    halo_text_add(yaml, "[");
    for (int i = 0; i < part_count(key, owner); i++) {
        halo_text_add(yaml, i ? ", " : "");
        write_part(key, owner, i, yaml);
    }
    halo_text_add(yaml, "]");
}

static void write_choices(const halo_key *key, const bool *chosen, halo_text *yaml) {
    int written = 0;
    halo_text_add(yaml, "[");
    for (int i = 0; key->choices[i]; i++)
        if (chosen[i])
            halo_text_printf(yaml, "%s%s", written++ ? ", " : "", key->choices[i]);
    halo_text_add(yaml, "]");
}

void halo_key_write_value(const halo_key *key, const void *owner, halo_text *yaml) {
    const void *member = (const char *)owner + key->offset;
    const double *numbers = member;
    if (!has_value(key, owner))
        return;
    if (part_count(key, owner) > 0)
        write_parts(key, owner, yaml);
    else if (key->type == HALO_KEY_NUMBER || (key->type == HALO_KEY_RANGE && numbers[0] == numbers[1]))
        halo_text_add(yaml, halo_digits_of(*numbers).text);
    else if (key->type == HALO_KEY_WHOLE)
        halo_text_printf(yaml, "%d", *(const int *)member);
    else if (key->type == HALO_KEY_FLAG)
        halo_text_add(yaml, *(const bool *)member ? "true" : "false");
    else if (key->type == HALO_KEY_TEXT)
        write_text(member, yaml);
    else if (key->type == HALO_KEY_CHOICE)
        halo_text_add(yaml, key->choices[*(const int *)member]);
    else if (key->type == HALO_KEY_CHOICES)
        write_choices(key, member, yaml);
    else if (key->type == HALO_KEY_GROUP)
        write_mapping(key->members, member, yaml);
    else if (key->type == HALO_KEY_MATRIX)
        write_numbers(numbers, halo_key_order(key), halo_key_order(key) + 1, yaml);
    else if (key->type == HALO_KEY_LIST)
        write_numbers(member, halo_key_item_count(key, owner), 1, yaml);
    else
        write_numbers(numbers, (int)(key->size / sizeof(double)), 1, yaml);
}

static void write_comment(const halo_key *key, bool given, int column, halo_text *yaml) {
    halo_text_printf(yaml, "%*s # %s", column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 0, "", key->help);
    if (key->unit)
        halo_text_printf(yaml, " (%s)", key->unit);
    if (!given)
        halo_text_printf(yaml, ". Default: %s", key->otherwise);
}

static bool has_expressions(const halo_key *keys) {
    while (keys && keys->name && !keys->expression)
        keys++;
    return keys && keys->name;
}

/* A line for each member of a list's item, but for expressions that have their defaults. */
static void write_block(const halo_key *keys, const char *item, int depth, halo_text *yaml) {
    int written = 0;
    for (const halo_key *key = keys; key->name; key++) {
        if (!has_value(key, item) || (key->expression && strcmp(item + key->offset, key->fallback) == 0))
            continue;
        if (written++)
            halo_text_printf(yaml, "\n%*s", 2 * depth + 2, "");
        halo_text_printf(yaml, "%s: ", key->name);
        halo_key_write_value(key, item, yaml);
    }
    halo_text_add(yaml, written ? "" : "{}");
}

void halo_key_write(const halo_key *key, const void *owner, halo_yaml_style style, halo_text *yaml) {
    const bool is_group = key->type == HALO_KEY_GROUP, given = has_value(key, owner);
    if ((!given && (!style.comments || !key->otherwise)) || (style.scenario && halo_key_is_inert(key, style.scenario)))
        return;
    const bool muted = !given || (style.defaults && !is_group && halo_key_is_same(key, owner, style.defaults));
    const int parts = muted ? 0 : part_count(key, owner);
    const size_t start = yaml->size;
    halo_text_printf(yaml, "%*s%s%s:", 2 * style.depth, "", muted ? "# " : "", key->name);
    if (!is_group && parts == 0) {
        halo_text_add(yaml, " ");
        halo_key_write_value(key, owner, yaml);
    }
    if (style.comments && (key->type != HALO_KEY_TEXT || key->expression))
        write_comment(key, given, (int)(yaml->size - start), yaml);
    halo_text_add(yaml, "\n");
    style.depth++;
    for (int i = 0; i < parts; i++) {
        halo_text_printf(yaml, "%*s- ", 2 * style.depth, "");
        if (has_expressions(key->members))
            write_block(key->members, halo_key_item(key, owner, i), style.depth, yaml);
        else
            write_part(key, owner, i, yaml);
        halo_text_add(yaml, "\n");
    }
    if (is_group) {
        style.defaults = style.defaults ? (const char *)style.defaults + key->offset : NULL;
        halo_keys_write(key->members, (const char *)owner + key->offset, style, yaml);
    }
}

void halo_keys_write(const halo_key *keys, const void *owner, halo_yaml_style style, halo_text *yaml) {
    for (; keys->name; keys++)
        halo_key_write(keys, owner, style, yaml);
}
