/* The tests that each of a study's claims stands on. */
#include "io/keys_read.h"
#include "study/papers/plan_items.h"
#include "study/papers/plan_names.h"

static halo_status add_test(halo_plan *plan, const halo_plan_stack *stack, const halo_node *rival, halo_plan_test test,
                            halo_message *message) {
    halo_plan_claim *claim = &plan->claims[plan->claim_count - 1];
    if (claim->test_count == HALO_PLAN_MAX_TESTS)
        return halo_node_refuse(rival, message, "makes more than %d tests; split the claim", HALO_PLAN_MAX_TESTS);
    if (rival->kind == HALO_SEQUENCE || halo_node_is_empty(rival))
        return halo_node_refuse(rival, message, "is neither a number nor a controller; give one, or a list of them");
    if (!halo_parse_number(rival->text, &test.bound)) {
        HALO_TRY(halo_plan_find_rival(plan, *stack, rival, &test.cell, message));
        HALO_TRY(halo_plan_check_paired(&test.cell, rival, message));
    }
    claim->tests[claim->test_count++] = test;
    return HALO_OK;
}

static halo_status add_tests(halo_plan *plan, const halo_plan_stack *stack, const char *key, halo_plan_test test,
                             halo_message *message) {
    const halo_node *rivals = halo_plan_given(stack, key);
    if (!rivals)
        return HALO_OK;
    if (rivals->count == 0 || rivals->kind != HALO_SEQUENCE)
        return add_test(plan, stack, rivals, test, message);
    for (const halo_node *rival = rivals->first; rival; rival = rival->next)
        HALO_TRY(add_test(plan, stack, rival, test, message));
    return HALO_OK;
}

static halo_status plan_case(halo_plan *plan, const halo_plan_stack *stack, const char *label, halo_message *message) {
    const halo_node *own = stack->parts[stack->count - 1]->node, *by = halo_plan_given(stack, "by"), *metric;
    const halo_node *near = halo_plan_given(stack, "near");
    halo_plan_run *run;
    halo_study_words words = {0};
    if (!near && !halo_plan_given(stack, "below") && !halo_plan_given(stack, "above"))
        return halo_node_refuse(own, message, "lacks a test; add below, above or near");
    if (by)
        HALO_TRY(halo_key_read(halo_key_named(halo_study_case_keys, "by"), by, &words, message));
    if (near && words.by == 0)
        return halo_node_refuse(near, message, "lacks by; add how many per cent count as near");
    HALO_TRY(halo_plan_find_run(plan, stack, NULL, &run, message));
    HALO_TRY(halo_plan_require(stack, "metric", &metric, message));
    HALO_TRY(halo_plan_check_name(plan, run, metric, HALO_NAME_METRIC, message));
    static const struct {
        const char *key;
        int side, shift;
    } limits[] = {{"below", -1, -1}, {"above", 1, 1}, {"near", -1, 1}, {"near", 1, -1}};
    for (int i = 0; i < HALO_COUNT(limits); i++) {
        const halo_plan_test test = {
            {.run = run, .metric = metric->text}, label, limits[i].side, .shift = limits[i].shift * words.by / 100};
        HALO_TRY(add_tests(plan, stack, limits[i].key, test, message));
    }
    return HALO_OK;
}

/* A test's evidence names its runs and its metric, so only a label or a swept value adds to that. */
static const char *label_of(const halo_plan_part *part) {
    if (halo_node_find(part->node, "label"))
        return part->label;
    return part->swept ? part->settings[part->setting_count - 1].text : "";
}

halo_status halo_plan_add_claim(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_claim *claim = &plan->claims[plan->claim_count++];
    halo_plan_part shared;
    halo_plan_list cases;
    HALO_TRY(halo_plan_read_whole(plan, halo_study_claim_keys, node, &claim->words, &shared, message));
    if (!halo_node_find(node, "cases"))
        return plan_case(plan, &(halo_plan_stack){1, {&shared}}, "", message);
    HALO_TRY(halo_plan_read_list(plan, node, "cases", halo_study_case_keys, HALO_PLAN_MAX_ITEMS, &cases, message));
    for (const halo_plan_part *one = cases.parts; one < cases.parts + cases.count; one++)
        HALO_TRY(plan_case(plan, &(halo_plan_stack){2, {&shared, one}}, label_of(one), message));
    return HALO_OK;
}
