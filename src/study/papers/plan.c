#include "study/papers/plan.h"

#include "learn/tune/gains.h"
#include "sim/controllers/classical.h"
#include "study/papers/plan_items.h"
#include "study/train/train.h"
#include "study/unread.h"

static halo_status plan_each(halo_plan *plan, const char *key,
                             halo_status plan_one(halo_plan *, const halo_node *, halo_message *),
                             halo_message *message) {
    const halo_node *list = halo_node_find(plan->file.tree, key);
    HALO_TRY(halo_plan_check_list(list, HALO_PLAN_MAX_ITEMS, message));
    for (const halo_node *item = list ? list->first : NULL; item; item = item->next)
        HALO_TRY(plan_one(plan, item, message));
    return HALO_OK;
}

/* Each of the caller's settings must be read by some training or run. */
static halo_status refuse_unread_changes(const halo_plan *plan, halo_message *message) {
    const char *groups[(HALO_METHOD_READS + 3) * HALO_PLAN_MAX_TRAININGS + 2 * HALO_PLAN_MAX_RUNS];
    int count = 0;
    for (const halo_plan_training *training = plan->trainings; training < plan->trainings + plan->training_count;
         training++) {
        const halo_method *method;
        HALO_TRY(halo_method_for(training->scenario, training->method, &method, message));
        groups[count++] = method->name;
        for (int i = 0; i < HALO_METHOD_READS; i++)
            groups[count++] = method->reads[i];
        if (method->train == halo_train_tune) {
            halo_gains gains;
            HALO_TRY(halo_gains_choose(training->scenario, &gains, message));
            groups[count++] = gains.controller->name;
            groups[count++] = gains.controller->group;
        }
    }
    for (const halo_plan_run *run = plan->runs; run < plan->runs + plan->run_count; run++) {
        const halo_classical *classical = halo_classical_for(run->controller, run->scenario);
        groups[count++] = classical ? classical->name : NULL;
        groups[count++] = classical ? classical->group : "pid"; /* which takes over from a learnt controller */
    }
    for (int i = 0; i < plan->changes.setting_count; i++)
        HALO_TRY(halo_refuse_if_unread((plan->run_count ? plan->runs->scenario : plan->trainings->scenario),
                                       plan->changes.settings[i], groups, count, "a study without it", message));
    return HALO_OK;
}

halo_status halo_plan_make(halo_plan *plan, const char *name, const halo_scenario_changes *changes,
                           const halo_study_choices *choices, halo_message *message) {
    if (changes)
        plan->changes = *changes;
    if (choices)
        plan->choices = *choices;
    HALO_TRY(halo_study_file_open(name, &plan->choices, &plan->file, message));
    halo_plan_part *base = HALO_TAKE(&plan->file.forest.arena, halo_plan_part, 1);
    if (!(plan->base = base))
        return halo_out_of_memory(message);
    HALO_TRY(halo_plan_part_read(plan, plan->file.tree, NULL, base, message));
    HALO_TRY(plan_each(plan, "train", halo_plan_add_training, message));
    HALO_TRY(plan_each(plan, "tables", halo_plan_add_table, message));
    HALO_TRY(plan_each(plan, "claims", halo_plan_add_claim, message));
    HALO_TRY(plan_each(plan, "figures", halo_plan_add_figure, message));
    return plan->run_count > 0 || (plan->figure_count > 0 && plan->training_count > 0)
               ? refuse_unread_changes(plan, message)
               : halo_node_refuse(plan->file.tree, message, "lacks tables; add one");
}

void halo_plan_clear(halo_plan *plan) {
    for (int i = 0; i < plan->training_count; i++)
        halo_scenario_free(plan->trainings[i].scenario);
    for (int i = 0; i < plan->run_count; i++) {
        halo_scenario_free(plan->runs[i].scenario);
        halo_arena_free(&plan->runs[i].entry.evaluation.memory);
    }
    halo_arena_free(&plan->file.forest.arena);
}

halo_status halo_plan_path(const char *folder, halo_plan_product product, halo_path *path, halo_message *message) {
    halo_path own;
    HALO_TRY(halo_path_join(folder, product.training->folder, &own, message));
    return halo_path_join(own.text, product.file, path, message);
}
