#include "study/papers/plan_parts.h"

#include "io/keys_read.h"
#include "io/layers.h"
#include "io/stock.h"

#include <string.h>

enum { MAX_SETTING_BYTES = 4096 };

halo_status halo_plan_keep_text(halo_plan *plan, halo_text *text, const char **kept, halo_message *message) {
    *kept = text->failed ? NULL : halo_forest_string(&plan->file.forest, text->data ? text->data : "", text->size);
    halo_text_free(text);
    return *kept ? HALO_OK : halo_out_of_memory(message);
}

halo_status halo_plan_blame(const halo_node *node, halo_status status, halo_message *message) {
    if (status != HALO_BAD_INPUT)
        return status;
    const halo_message cause = *message;
    return halo_node_refuse(node, message, "is refused: %s", cause.text);
}

static void write_scalar(const char *text, halo_text *yaml) {
    const char *quote = *text && !strpbrk(text, ":,[]{}#&*!|>'\"%@`?\n") ? "" : "'";
    halo_text_add(yaml, quote);
    for (; *text; text++)
        halo_text_append(yaml, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
    halo_text_add(yaml, quote);
}

/* As YAML on one line. */
static void write_value(const halo_node *node, halo_text *yaml) {
    if (node->kind == HALO_SCALAR) {
        write_scalar(node->text, yaml);
        return;
    }
    halo_text_add(yaml, node->kind == HALO_MAPPING ? "{" : "[");
    for (const halo_node *child = node->first; child && yaml->size <= MAX_SETTING_BYTES; child = child->next) {
        if (child->key) {
            write_scalar(child->key, yaml);
            halo_text_add(yaml, ": ");
        }
        write_value(child, yaml);
        halo_text_add(yaml, child->next ? ", " : "");
    }
    halo_text_add(yaml, node->kind == HALO_MAPPING ? "}" : "]");
}

const char *halo_plan_locate(const halo_node *word, bool is_stock, halo_path *path) {
    halo_message unused;
    return !is_stock && halo_layers_path(word, path, &unused) == HALO_OK ? path->text : word->text;
}

halo_status halo_plan_add_setting(halo_plan *plan, const char *key, const halo_node *value, halo_plan_part *part,
                                  halo_message *message) {
    halo_text text = {0};
    halo_path path;
    halo_text_printf(&text, "%s=", key);
    if (value->kind == HALO_SCALAR && (strcmp(key, "vehicle") == 0 || strcmp(key, "route.file") == 0))
        halo_text_add(&text, halo_plan_locate(value, halo_stock_find("vehicle", value->text), &path));
    else
        write_value(value, &text);
    if (text.size > MAX_SETTING_BYTES) {
        halo_text_free(&text);
        return halo_node_refuse(value, message, "is over %d bytes long; put it in a scenario file", MAX_SETTING_BYTES);
    }
    halo_plan_setting *setting = &part->settings[part->setting_count++];
    setting->node = value;
    HALO_TRY(halo_plan_keep_text(plan, &text, &setting->text, message));
    part->hash = halo_hash_text(part->hash, setting->text);
    return HALO_OK;
}

static halo_status label_part(halo_plan *plan, halo_plan_part *part, halo_message *message) {
    static const char *const keys[] = {"label", "controller", "training", "metric", "y", "scenario"};
    const halo_node *name = NULL;
    for (int i = 0; i < HALO_COUNT(keys) && !name; i++)
        name = halo_node_find(part->node, keys[i]);
    halo_text label = {0};
    halo_text_printf(&label, "%s%s", name ? name->text : "", name && part->swept ? " " : "");
    if (part->swept)
        write_value(part->swept, &label);
    return halo_plan_keep_text(plan, &label, &part->label, message);
}

halo_status halo_plan_part_read(halo_plan *plan, const halo_node *node, const halo_node *swept, halo_plan_part *part,
                                halo_message *message) {
    const halo_node *set = halo_node_find(node, "set");
    if (set && set->kind != HALO_MAPPING)
        return halo_node_refuse(set, message, "holds no keys; give them as in {current.speed: 0.3}");
    *part = (halo_plan_part){.node = node, .swept = swept};
    if (!(part->settings = HALO_TAKE(&plan->file.forest.arena, halo_plan_setting, set ? set->count + 1 : 1)))
        return halo_out_of_memory(message);
    for (const halo_node *value = set ? set->first : NULL; value; value = value->next)
        HALO_TRY(halo_plan_add_setting(plan, value->key, value, part, message));
    if (swept) {
        const halo_node *key;
        HALO_TRY(halo_plan_require(&(halo_plan_stack){1, {part}}, "sweep", &key, message));
        HALO_TRY(halo_plan_add_setting(plan, key->text, swept, part, message));
    }
    return label_part(plan, part, message);
}

const halo_node *halo_plan_given(const halo_plan_stack *stack, const char *key) {
    const halo_node *node = NULL;
    for (int i = stack->count - 1; i >= 0 && !node; i--)
        node = halo_node_find(stack->parts[i]->node, key);
    return node;
}

halo_status halo_plan_require(const halo_plan_stack *stack, const char *key, const halo_node **node,
                              halo_message *message) {
    if (!(*node = halo_plan_given(stack, key)))
        return halo_node_refuse(stack->parts[stack->count - 1]->node, message, "lacks %s; add it%s", key,
                                stack->count > 1 ? " here, or to the whole table or figure" : "");
    if ((*node)->kind != HALO_SCALAR || halo_node_is_empty(*node))
        return halo_node_refuse(*node, message, "is not a name; give one");
    return HALO_OK;
}

halo_status halo_plan_check_list(const halo_node *list, int most, halo_message *message) {
    if (list && (list->kind != HALO_SEQUENCE || list->count < 1 || list->count > most))
        return halo_node_refuse(list, message, "is not a list of 1 to %d items; give one", most);
    return HALO_OK;
}

halo_status halo_plan_read_whole(halo_plan *plan, const halo_key *keys, const halo_node *node, halo_study_words *words,
                                 halo_plan_part *part, halo_message *message) {
    HALO_TRY(halo_keys_set_defaults(keys, words, message));
    HALO_TRY(halo_keys_read(keys, node, words, NULL, message));
    return halo_plan_part_read(plan, node, NULL, part, message);
}

halo_status halo_plan_spread(halo_plan *plan, const halo_node *item, int most, halo_plan_list *list,
                             halo_message *message) {
    const halo_node *values = halo_node_find(item, "values"), *value = values ? values->first : NULL;
    if (!values && halo_node_find(item, "sweep"))
        return halo_node_refuse(item, message, "lacks values; add those that its sweep takes");
    HALO_TRY(halo_plan_check_list(values, most, message));
    if (list->count + (values ? values->count : 1) > most)
        return halo_node_refuse(item->parent, message, "spreads to more than %d items; split it", most);
    do
        HALO_TRY(halo_plan_part_read(plan, item, value, &list->parts[list->count++], message));
    while (value && (value = value->next));
    return HALO_OK;
}

halo_status halo_plan_read_list(halo_plan *plan, const halo_node *owner, const char *key, const halo_key *keys,
                                int most, halo_plan_list *list, halo_message *message) {
    const halo_node *items = halo_node_find(owner, key);
    if (!items)
        return halo_node_refuse(owner, message, "lacks %s; add a list of them", key);
    HALO_TRY(halo_plan_check_list(items, most, message));
    list->count = 0;
    for (const halo_node *item = items->first; item; item = item->next) {
        HALO_TRY(halo_keys_read(keys, item, &(halo_study_words){0}, NULL, message));
        HALO_TRY(halo_plan_spread(plan, item, most, list, message));
    }
    return HALO_OK;
}

halo_status halo_plan_optional(const halo_plan_stack *stack, const char *key, const char **text,
                               halo_message *message) {
    const halo_node *node = halo_plan_given(stack, key);
    if (node) {
        HALO_TRY(halo_plan_require(stack, key, &node, message));
        *text = node->text;
    }
    return HALO_OK;
}
