/* A study's trainings: one for each item, swept value and seed. */
#include "learn/odarrl/curriculum.h"
#include "sim/controllers/classical.h"
#include "study/papers/plan_items.h"
#include "study/train/train.h"

#include <limits.h>
#include <string.h>

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";

/* Whether the stack's last setting of that key is this one. */
static bool has_setting(const halo_plan_stack *stack, const char *setting) {
    bool equal = false;
    for (int i = 0; i < stack->count; i++)
        for (int k = 0; k < stack->parts[i]->setting_count; k++) {
            const char *given = stack->parts[i]->settings[k].text;
            if (strncmp(given, setting, strcspn(setting, "=") + 1) == 0)
                equal = strcmp(given, setting) == 0;
        }
    return equal;
}

/* ODARRL's last stage leaves its controller under the usual name. */
static halo_status name_file(halo_plan *plan, const char *stem, halo_plan_product *product, halo_message *message) {
    const int stage = strcmp(stem, "stage1") == 0   ? HALO_STAGE_CLONE
                      : strcmp(stem, "stage2") == 0 ? HALO_STAGE_CURRENTS
                                                    : 0;
    halo_text file = {0};
    if (stage && strcmp(product->training->method, "odarrl") == 0)
        halo_text_add(&file, halo_stage_file(product->training->scenario, stage));
    else
        halo_text_printf(&file, "%s.safetensors", stem);
    return halo_plan_keep_text(plan, &file, &product->file, message);
}

halo_status halo_plan_find_product(halo_plan *plan, const halo_plan_stack *stack, const halo_node *word,
                                   halo_plan_product *product, halo_message *message) {
    *product = (halo_plan_product){.file = HALO_CONTROLLER_FILE};
    const size_t length = strcspn(word->text, "/");
    const char *stem = word->text + length + (word->text[length] == '/'), *swept = NULL;
    if (stem[strspn(stem, name_letters)])
        return HALO_OK;
    for (const halo_plan_training *t = plan->trainings; t < plan->trainings + plan->training_count; t += t->seeds) {
        if (strlen(t->name) != length || strncmp(t->name, word->text, length) != 0)
            continue;
        swept = t->swept;
        if (!swept || has_setting(stack, swept)) {
            product->training = t;
            return *stem ? name_file(plan, stem, product, message) : HALO_OK;
        }
    }
    return swept ? halo_node_refuse(word, message,
                                    "is trained for several values of %.*s; sweep or set that key here, to one of them",
                                    (int)strcspn(swept, "="), swept)
                 : HALO_OK;
}

/* It names a folder too. */
static halo_status check_training_name(const halo_plan *plan, const halo_node *name, halo_message *message) {
    if (name->text[strspn(name->text, name_letters)])
        return halo_node_refuse(name, message, "is \"%s\"; use only letters, digits, - and _", name->text);
    bool taken = halo_classical_named(name->text);
    for (int i = 0; i < plan->training_count; i++)
        taken |= strcmp(plan->trainings[i].name, name->text) == 0;
    return taken ? halo_node_refuse(name, message, "is %s, as is another controller's; choose another", name->text)
                 : HALO_OK;
}

/* The file's settings and the caller's may be meant for another training, so the method must not refuse them. */
static void keep_own_settings(const halo_plan *plan, const halo_plan_stack *stack, halo_scenario *scenario) {
    const int own = stack->parts[0]->setting_count, swept = stack->parts[1]->setting_count;
    char **end = scenario->settings + scenario->setting_count;
    char **owns = end - swept - plan->changes.setting_count - own, **kept = owns - plan->base->setting_count;
    memmove(kept, owns, own * sizeof *kept);
    memmove(kept + own, end - swept, swept * sizeof *kept);
    scenario->setting_count = (int)(kept - scenario->settings) + own + swept;
}

static halo_status add_seed(halo_plan *plan, const halo_plan_stack *stack, halo_plan_training training,
                            halo_message *message) {
    const halo_node *node = stack->parts[0]->node;
    if (plan->training_count == HALO_PLAN_MAX_TRAININGS)
        return halo_node_refuse(node, message, "makes more than %d trainings; split the study",
                                HALO_PLAN_MAX_TRAININGS);
    if (training.from.training)
        training.from.training += training.seed % training.from.training->seeds;
    halo_plan_training *added = &plan->trainings[plan->training_count++];
    *added = training;
    HALO_TRY(halo_plan_load_scenario(plan, stack, &added->scenario, message));
    added->scenario->seed = (int)(((unsigned)added->scenario->seed + training.seed) & INT_MAX);
    keep_own_settings(plan, stack, added->scenario);
    const halo_method *method;
    HALO_TRY(halo_plan_blame(node, halo_method_for(added->scenario, training.method, &method, message), message));
    added->method = method->name;
    bool starts = false;
    for (int i = 0; i < HALO_COUNT(method->reads) && method->reads[i]; i++)
        starts |= strcmp(method->reads[i], "train") == 0;
    if (training.from.training && !starts)
        return halo_node_refuse(halo_node_find(node, "from"), message, "is not read by %s; remove it", method->name);
    return HALO_OK;
}

/* `value` is the training at one value of its sweep. That setting comes last, so the caller's do not override it. */
static halo_status add_seeds(halo_plan *plan, const halo_plan_part *item, halo_plan_part value,
                             halo_plan_training training, halo_message *message) {
    if (value.swept) {
        value.settings += value.setting_count - 1;
        training.swept = value.settings->text;
    }
    value.setting_count = value.swept != NULL;
    const halo_plan_stack stack = {2, {item, &value}};
    const halo_node *from = halo_node_find(item->node, "from");
    if (from) {
        HALO_TRY(halo_plan_require(&stack, "from", &from, message));
        HALO_TRY(halo_plan_find_product(plan, &stack, from, &training.from, message));
        if (!training.from.training)
            return halo_node_refuse(from, message, "is %.60s; name a training above it, or set train.from to a file",
                                    from->text);
    }
    for (; training.seed < training.seeds; training.seed++)
        HALO_TRY(add_seed(plan, &stack, training, message));
    return HALO_OK;
}

halo_status halo_plan_add_training(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_part item;
    halo_study_words words = {0};
    const halo_plan_stack stack = {1, {&item}};
    const halo_node *name;
    HALO_TRY(halo_plan_read_whole(plan, halo_study_training_keys, node, &words, &item, message));
    HALO_TRY(halo_plan_require(&stack, "name", &name, message));
    HALO_TRY(check_training_name(plan, name, message));
    HALO_TRY(halo_plan_require(&stack, "scenario", &(const halo_node *){NULL}, message));
    halo_plan_training training = {.name = name->text, .seeds = words.seeds ? words.seeds : plan->file.words.seeds};
    const char *controller = NULL;
    HALO_TRY(halo_plan_optional(&stack, "method", &training.method, message));
    HALO_TRY(halo_plan_optional(&stack, "controller", &controller, message));
    if (controller && !(training.method && strcmp(training.method, "tune") == 0))
        return halo_node_refuse(halo_node_find(node, "controller"), message, "is read only by method: tune; remove it");
    if (controller)
        HALO_TRY(halo_plan_add_setting(plan, "tune.controller", halo_node_find(node, "controller"), &item, message));
    halo_plan_list values = {0};
    HALO_TRY(halo_plan_spread(plan, node, HALO_PLAN_MAX_ITEMS, &values, message));
    for (int i = 0; i < values.count; i++)
        HALO_TRY(add_seeds(plan, &item, values.parts[i], training, message));
    return HALO_OK;
}
