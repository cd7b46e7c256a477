#include "study/papers/plan_runs.h"

#include "io/layers.h"
#include "io/stock.h"
#include "sim/controllers/classical.h"
#include "study/controllers.h"
#include "study/papers/plan_items.h"
#include "study/papers/plan_names.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

/* The loader names a setting that it refuses as the command line would have given it. */
static halo_status blame_setting(const halo_plan_part *const *parts, int count, const halo_node *scenario,
                                 halo_message *message) {
    for (int i = 0; i < count; i++)
        for (int k = 0; k < parts[i]->setting_count; k++) {
            const halo_plan_setting *setting = &parts[i]->settings[k];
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
    const halo_plan_part *parts[1 + HALO_PLAN_STACK_DEPTH] = {plan->base};
    memcpy(parts + 1, stack->parts, sizeof stack->parts);
    for (int i = 0; i <= stack->count; i++)
        changes.setting_count += parts[i]->setting_count;
    const char **settings = HALO_TAKE(&plan->file.forest.arena, const char *, changes.setting_count);
    if (!settings)
        return halo_out_of_memory(message);
    changes.settings = settings;
    for (int i = 0; i <= stack->count; i++) {
        for (int k = 0; k < parts[i]->setting_count; k++)
            *settings++ = parts[i]->settings[k].text;
        for (int k = 0; i == 1 && k < plan->changes.setting_count; k++)
            *settings++ = plan->changes.settings[k];
    }
    halo_path path;
    const halo_status status = halo_scenario_load(
        halo_plan_locate(name, halo_stock_find("scenario", name->text), &path), &changes, scenario, message);
    return status == HALO_BAD_INPUT ? blame_setting(parts, 1 + stack->count, name, message) : status;
}

/* Gives the run its metrics' and columns' names. */
static halo_status name_results(halo_plan_run *run, halo_message *message) {
    halo_controller *controller = NULL;
    if (!run->trained.training)
        HALO_TRY(halo_controller_load(run->controller, run->scenario, &controller, message));
    const halo_controller_callbacks callbacks = controller ? controller->callbacks : (halo_controller_callbacks){0};
    const halo_status status = halo_evaluation_init(&run->entry.evaluation, run->scenario, &callbacks, message);
    halo_controller_free(controller);
    return status;
}

static halo_status describe_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                                const char *file, halo_plan_run *run, halo_message *message) {
    HALO_TRY(halo_plan_load_scenario(plan, stack, &run->scenario, message));
    halo_text text = {0};
    halo_text_add(&text, file);
    HALO_TRY(halo_plan_keep_text(plan, &text, &run->controller, message));
    for (int i = 0; i < stack->count; i++)
        for (int k = 0; k < stack->parts[i]->setting_count; k++)
            halo_text_printf(&text, "%s%s", text.size ? "; " : "", stack->parts[i]->settings[k].text);
    HALO_TRY(halo_plan_keep_text(plan, &text, &run->settings, message));
    halo_copy_ascii(run->entry.controller, sizeof run->entry.controller, controller->text);
    memcpy(run->entry.scenario, run->scenario->name, sizeof run->entry.scenario);
    return halo_plan_blame(controller, name_results(run, message), message);
}

/* The seeds are those of the product's training, or else the files. */
static halo_status add_seeds(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                             halo_plan_product product, const glob_t *files, halo_message *message) {
    const size_t seeds = product.training ? (size_t)product.training->seeds : files->gl_pathc ? files->gl_pathc : 1;
    if (seeds > HALO_STUDY_MAX_SEEDS)
        return halo_node_refuse(controller, message, "matches %zu files; keep it to %d", seeds, HALO_STUDY_MAX_SEEDS);
    if (plan->run_count + seeds > HALO_PLAN_MAX_RUNS)
        return halo_node_refuse(controller, message, "makes more than %d runs; split the study", HALO_PLAN_MAX_RUNS);
    halo_path path;
    const char *one = halo_plan_locate(controller, product.training || halo_classical_named(controller->text), &path);
    for (int seed = 0; seed < (int)seeds; seed++) {
        halo_plan_run *run = &plan->runs[plan->run_count++];
        run->seed = seed;
        run->seeds = (int)seeds;
        if (product.training)
            run->trained = (halo_plan_product){product.training + seed, product.file};
        HALO_TRY(describe_run(plan, stack, controller, files->gl_pathc ? files->gl_pathv[seed] : one, run, message));
    }
    return HALO_OK;
}

static halo_status add_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                           halo_message *message) {
    halo_plan_product product;
    HALO_TRY(halo_plan_find_product(plan, stack, controller, &product, message));
    glob_t files = {0};
    halo_path pattern;
    if (strchr(controller->text, '*')) {
        HALO_TRY(halo_layers_resolve(controller, &pattern, message));
        glob(pattern.text, 0, NULL, &files);
    }
    const halo_status status = add_seeds(plan, stack, controller, product, &files, message);
    globfree(&files);
    return status;
}

halo_status halo_plan_find_run(halo_plan *plan, const halo_plan_stack *stack, const halo_node *controller,
                               halo_plan_run **run, halo_message *message) {
    const halo_node *scenario;
    if (!controller)
        HALO_TRY(halo_plan_require(stack, "controller", &controller, message));
    HALO_TRY(halo_plan_require(stack, "scenario", &scenario, message));
    uint64_t request = halo_hash_text(halo_hash_text(0, scenario->text), controller->text);
    for (int i = 0; i < stack->count; i++)
        if (i == 0 || stack->parts[i]->setting_count > 0)
            request = halo_hash(request, &stack->parts[i]->hash, sizeof stack->parts[i]->hash);
    for (*run = plan->runs; *run < plan->runs + plan->run_count; *run += (*run)->seeds)
        if ((*run)->request == request)
            return HALO_OK;
    HALO_TRY(add_run(plan, stack, controller, message));
    (*run)->request = request;
    return HALO_OK;
}

halo_status halo_plan_find_rival(halo_plan *plan, halo_plan_stack stack, const halo_node *rival, halo_plan_cell *cell,
                                 halo_message *message) {
    halo_plan_run *run;
    halo_plan_part part;
    if (rival->kind == HALO_MAPPING) {
        HALO_TRY(halo_plan_read_whole(plan, halo_study_against_keys, rival, &(halo_study_words){0}, &part, message));
        stack.parts[stack.count++] = &part;
    }
    HALO_TRY(halo_plan_find_run(plan, &stack, rival->kind == HALO_MAPPING ? NULL : rival, &run, message));
    cell->against = run;
    return halo_plan_check_name(plan, run, halo_plan_given(&stack, "metric"), HALO_NAME_METRIC, message);
}

halo_status halo_plan_check_paired(const halo_plan_cell *cell, const halo_node *rival, halo_message *message) {
    const halo_scenario *own = cell->run->scenario, *other = cell->against->scenario;
    if (own->task != other->task || own->episodes != other->episodes || own->seed != other->seed)
        return halo_node_refuse(rival, message, "flies other episodes; give both the same task, episodes and seed");
    return HALO_OK;
}
