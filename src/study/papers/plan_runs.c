#include "study/papers/plan_runs.h"

#include "io/layers.h"
#include "io/stock.h"
#include "sim/controllers/classical.h"
#include "study/controllers.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SETTING_BYTES = 4096 };

/* FNV-1a, with the size folded in so that the joints between pieces count. */
uint64_t halo_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i <= size; i++)
        hash = (hash ^ (i < size ? ((const unsigned char *)bytes)[i] : size + 256)) * 0x100000001B3U;
    return hash;
}

uint64_t halo_hash_text(uint64_t hash, const char *text) { return halo_hash(hash, text, text ? strlen(text) : 0); }

/* Frees the text. */
static halo_status keep_text(halo_plan *plan, halo_text *text, const char **kept, halo_message *message) {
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

/* The file that a word names, seen from the study's folder; or else the word itself. */
static const char *locate(const halo_node *word, bool is_stock, halo_path *path) {
    halo_message unused;
    return !is_stock && halo_layers_path(word, path, &unused) == HALO_OK ? path->text : word->text;
}

halo_status halo_plan_add_setting(halo_plan *plan, const char *key, const halo_node *value, halo_plan_part *part,
                                  halo_message *message) {
    halo_text text = {0};
    halo_path path;
    halo_text_printf(&text, "%s=", key);
    if (value->kind == HALO_SCALAR && (strcmp(key, "vehicle") == 0 || strcmp(key, "route.file") == 0))
        halo_text_add(&text, locate(value, halo_stock_find("vehicle", value->text), &path));
    else
        write_value(value, &text);
    if (text.size > MAX_SETTING_BYTES) {
        halo_text_free(&text);
        return halo_node_refuse(value, message, "is over %d bytes long; put it in a scenario file", MAX_SETTING_BYTES);
    }
    halo_plan_setting *setting = &part->settings[part->setting_count++];
    setting->node = value;
    HALO_TRY(keep_text(plan, &text, &setting->text, message));
    part->hash = halo_hash_text(part->hash, setting->text);
    return HALO_OK;
}

static halo_status label_part(halo_plan *plan, halo_plan_part *part, halo_message *message) {
    static const char *const keys[] = {"label", "controller", "metric", "y", "scenario"};
    const halo_node *name = NULL;
    for (int i = 0; i < HALO_COUNT(keys) && !name; i++)
        name = halo_node_find(part->node, keys[i]);
    halo_text label = {0};
    halo_text_printf(&label, "%s%s", name ? name->text : "", name && part->swept ? " " : "");
    if (part->swept)
        write_value(part->swept, &label);
    return keep_text(plan, &label, &part->label, message);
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

/* The loader names a setting that it refuses as the command line would have given it. */
static halo_status blame_setting(const halo_plan_stack *stack, const halo_node *scenario, halo_message *message) {
    for (int i = 0; i < stack->count; i++)
        for (int k = 0; k < stack->parts[i]->setting_count; k++) {
            const halo_plan_setting *setting = &stack->parts[i]->settings[k];
            char label[128];
            const size_t length = (size_t)snprintf(label, sizeof label, "--set %.100s: ", setting->text);
            if (strncmp(message->text, label, length) == 0) {
                memmove(message->text, message->text + length, sizeof message->text - length);
                return halo_plan_blame(setting->node, HALO_BAD_INPUT, message);
            }
        }
    return strncmp(message->text, "--", 2) == 0 ? HALO_BAD_INPUT : halo_plan_blame(scenario, HALO_BAD_INPUT, message);
}

halo_status halo_plan_load_scenario(halo_plan *plan, const halo_plan_stack *stack, halo_scenario **scenario,
                                    halo_message *message) {
    const halo_node *name;
    HALO_TRY(halo_plan_require(stack, "scenario", &name, message));
    halo_scenario_changes changes = plan->changes;
    for (int i = 0; i < stack->count; i++)
        changes.setting_count += stack->parts[i]->setting_count;
    const char **settings = HALO_TAKE(&plan->file.forest.arena, const char *, changes.setting_count);
    if (!settings)
        return halo_out_of_memory(message);
    changes.settings = settings;
    for (int i = 0; i < stack->count; i++) {
        for (int k = 0; k < stack->parts[i]->setting_count; k++)
            *settings++ = stack->parts[i]->settings[k].text;
        for (int k = 0; i == 0 && k < plan->changes.setting_count; k++)
            *settings++ = plan->changes.settings[k];
    }
    halo_path path;
    const halo_status status =
        halo_scenario_load(locate(name, halo_stock_find("scenario", name->text), &path), &changes, scenario, message);
    return status == HALO_BAD_INPUT ? blame_setting(stack, name, message) : status;
}

/* Gives the run its metrics' and columns' names. */
static halo_status name_results(halo_plan_run *run, halo_message *message) {
    halo_controller *controller = NULL;
    if (!run->training)
        HALO_TRY(halo_controller_load(run->controller, run->scenario, &controller, message));
    const halo_controller_callbacks callbacks = controller ? controller->callbacks : (halo_controller_callbacks){0};
    const halo_status status = halo_evaluation_init(&run->entry.evaluation, run->scenario, &callbacks, message);
    halo_controller_free(controller);
    return status;
}

static halo_status describe_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                                halo_plan_run *run, halo_message *message) {
    HALO_TRY(halo_plan_load_scenario(plan, stack, &run->scenario, message));
    for (int i = 0; i < plan->training_count; i++)
        if (strcmp(plan->trainings[i].name, controller->text) == 0)
            run->training = &plan->trainings[i];
    halo_path path;
    halo_text text = {0};
    halo_text_add(&text, locate(controller, halo_classical_named(controller->text), &path));
    HALO_TRY(keep_text(plan, &text, &run->controller, message));
    for (int i = 0; i < stack->count; i++)
        for (int k = 0; k < stack->parts[i]->setting_count; k++)
            halo_text_printf(&text, "%s%s", text.size ? "; " : "", stack->parts[i]->settings[k].text);
    HALO_TRY(keep_text(plan, &text, &run->settings, message));
    halo_copy_ascii(run->entry.controller, sizeof run->entry.controller, controller->text);
    memcpy(run->entry.scenario, run->scenario->name, sizeof run->entry.scenario);
    return halo_plan_blame(controller, name_results(run, message), message);
}

halo_status halo_plan_find_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                               halo_plan_run **run, halo_message *message) {
    const halo_node *scenario;
    HALO_TRY(halo_plan_require(stack, "scenario", &scenario, message));
    uint64_t request = halo_hash_text(halo_hash_text(0, scenario->text), controller->text);
    for (int i = 0; i < stack->count; i++)
        if (i == 0 || stack->parts[i]->setting_count > 0)
            request = halo_hash(request, &stack->parts[i]->hash, sizeof stack->parts[i]->hash);
    for (*run = plan->runs; *run < plan->runs + plan->run_count; ++*run)
        if ((*run)->request == request)
            return HALO_OK;
    if (plan->run_count == HALO_PLAN_MAX_RUNS)
        return halo_node_refuse(controller, message, "makes more than %d runs; split the study", HALO_PLAN_MAX_RUNS);
    plan->run_count++;
    (*run)->request = request;
    return describe_run(plan, stack, controller, *run, message);
}
