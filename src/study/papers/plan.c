#include "study/papers/plan.h"

#include "io/keys_read.h"
#include "learn/tune/gains.h"
#include "sim/controllers/classical.h"
#include "study/metrics.h"
#include "study/papers/plan_names.h"
#include "study/papers/plan_runs.h"
#include "study/train/train.h"
#include "study/unread.h"

#include <string.h>

/* The rows, columns or lines of one list, with their sweeps spread out. */
typedef struct {
    int count;
    halo_plan_part parts[HALO_PLAN_MAX_ITEMS];
} part_list;

static halo_status check_list(const halo_node *list, int most, halo_message *message) {
    if (list && (list->kind != HALO_SEQUENCE || list->count < 1 || list->count > most))
        return halo_node_refuse(list, message, "is not a list of 1 to %d items; give one", most);
    return HALO_OK;
}

static halo_status read_whole(halo_plan *plan, const halo_key *keys, const halo_node *node, halo_study_words *words,
                              halo_plan_part *part, halo_message *message) {
    HALO_TRY(halo_keys_set_defaults(keys, words, message));
    HALO_TRY(halo_keys_read(keys, node, words, NULL, message));
    return halo_plan_part_read(plan, node, NULL, part, message);
}

static halo_status spread_item(halo_plan *plan, const halo_node *item, int most, part_list *list,
                               halo_message *message) {
    const halo_node *values = halo_node_find(item, "values"), *value = values ? values->first : NULL;
    if (!values && halo_node_find(item, "sweep"))
        return halo_node_refuse(item, message, "lacks values; add those that its sweep takes");
    HALO_TRY(check_list(values, most, message));
    if (list->count + (values ? values->count : 1) > most)
        return halo_node_refuse(item->parent, message, "spreads to more than %d items; split it", most);
    do
        HALO_TRY(halo_plan_part_read(plan, item, value, &list->parts[list->count++], message));
    while (value && (value = value->next));
    return HALO_OK;
}

static halo_status read_parts(halo_plan *plan, const halo_node *owner, const char *key, const halo_key *keys, int most,
                              part_list *list, halo_message *message) {
    const halo_node *items = halo_node_find(owner, key);
    if (!items)
        return halo_node_refuse(owner, message, "lacks %s; add a list of them", key);
    HALO_TRY(check_list(items, most, message));
    list->count = 0;
    for (const halo_node *item = items->first; item; item = item->next) {
        HALO_TRY(halo_keys_read(keys, item, &(halo_study_words){0}, NULL, message));
        HALO_TRY(spread_item(plan, item, most, list, message));
    }
    return HALO_OK;
}

/* `*text` stays NULL if the key is not given. */
static halo_status read_optional(const halo_plan_stack *stack, const char *key, const char **text,
                                 halo_message *message) {
    const halo_node *node = halo_plan_given(stack, key);
    if (node) {
        HALO_TRY(halo_plan_require(stack, key, &node, message));
        *text = node->text;
    }
    return HALO_OK;
}

/* It names a folder too. */
static halo_status check_training_name(const halo_plan *plan, const halo_node *name, halo_message *message) {
    if (name->text[strspn(name->text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")])
        return halo_node_refuse(name, message, "is \"%s\"; use only letters, digits, - and _", name->text);
    bool taken = halo_classical_named(name->text);
    for (int i = 0; i < plan->training_count; i++)
        taken |= strcmp(plan->trainings[i].name, name->text) == 0;
    return taken ? halo_node_refuse(name, message, "is %s, as is another controller's; choose another", name->text)
                 : HALO_OK;
}

static halo_status plan_training(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_part part;
    const halo_plan_stack stack = {1, {&part}};
    const halo_node *name;
    HALO_TRY(read_whole(plan, halo_study_training_keys, node, &(halo_study_words){0}, &part, message));
    HALO_TRY(halo_plan_require(&stack, "name", &name, message));
    HALO_TRY(check_training_name(plan, name, message));
    halo_plan_training *training = &plan->trainings[plan->training_count++];
    training->name = name->text;
    const char *controller = NULL;
    HALO_TRY(read_optional(&stack, "method", &training->method, message));
    HALO_TRY(read_optional(&stack, "controller", &controller, message));
    if (controller && !(training->method && strcmp(training->method, "tune") == 0))
        return halo_node_refuse(halo_node_find(node, "controller"), message, "is read only by method: tune; remove it");
    if (controller)
        HALO_TRY(halo_plan_add_setting(plan, "tune.controller", halo_node_find(node, "controller"), &part, message));
    HALO_TRY(halo_plan_load_scenario(plan, &stack, &training->scenario, message));
    /* The caller's settings, which come last, may be meant for another training: the method must not refuse them. */
    training->scenario->setting_count -= plan->changes.setting_count;
    const halo_method *method;
    HALO_TRY(halo_plan_blame(node, halo_method_for(training->scenario, training->method, &method, message), message));
    training->method = method->name;
    return HALO_OK;
}

static halo_status find_run(halo_plan *plan, const halo_plan_stack *stack, halo_plan_run **run, halo_message *message) {
    const halo_node *controller;
    HALO_TRY(halo_plan_require(stack, "controller", &controller, message));
    return halo_plan_find_run(plan, stack, controller, run, message);
}

static halo_status check_test(const halo_plan_cell *cell, const halo_node *against, halo_message *message) {
    const halo_scenario *own = cell->run->scenario, *other = cell->against->scenario;
    const halo_task *task = halo_task_of(own);
    const int metric = halo_metric_named(&cell->run->entry.evaluation, cell->metric);
    if (metric < 0 || metric >= task->metric_count || !halo_metric_is_averaged(&task->metrics[metric]))
        return halo_node_refuse(against, message, "cannot be tested by %s; give one of the task's means or shares",
                                cell->metric);
    if (own->task != other->task || own->episodes != other->episodes || own->seed != other->seed)
        return halo_node_refuse(against, message, "flies other episodes; give both the same task, episodes and seed");
    return HALO_OK;
}

static halo_status plan_against(halo_plan *plan, halo_plan_stack stack, halo_plan_cell *cell, halo_message *message) {
    const halo_node *against = halo_plan_given(&stack, "against"), *metric = halo_plan_given(&stack, "metric");
    halo_plan_run *run;
    halo_plan_part part;
    if (against && against->kind == HALO_MAPPING) {
        HALO_TRY(read_whole(plan, halo_study_against_keys, against, &(halo_study_words){0}, &part, message));
        stack.parts[stack.count++] = &part;
        HALO_TRY(find_run(plan, &stack, &run, message));
    } else {
        HALO_TRY(halo_plan_require(&stack, "against", &against, message));
        HALO_TRY(halo_plan_find_run(plan, &stack, against, &run, message));
    }
    cell->against = run;
    HALO_TRY(halo_plan_check_name(plan, run, metric, HALO_NAME_METRIC, message));
    return cell->show == HALO_SHOW_CUT ? HALO_OK : check_test(cell, against, message);
}

static halo_status plan_cell(halo_plan *plan, const halo_plan_stack *stack, halo_plan_cell *cell,
                             halo_message *message) {
    halo_plan_run *run;
    const halo_node *metric, *show = halo_plan_given(stack, "show");
    HALO_TRY(find_run(plan, stack, &run, message));
    HALO_TRY(halo_plan_require(stack, "metric", &metric, message));
    HALO_TRY(halo_plan_check_name(plan, run, metric, HALO_NAME_METRIC, message));
    halo_study_words words = {.show = HALO_SHOW_VALUE};
    if (show)
        HALO_TRY(halo_key_read(halo_key_named(halo_study_row_keys, "show"), show, &words, message));
    *cell = (halo_plan_cell){.run = run, .metric = metric->text, .show = words.show};
    return cell->show == HALO_SHOW_VALUE ? HALO_OK : plan_against(plan, *stack, cell, message);
}

/* Takes the figure at `index` from the list of a row or column that has `count` cells. */
static halo_status read_published(const halo_plan_part *part, int index, int count, halo_plan_cell *cell,
                                  halo_message *message) {
    const halo_node *list = halo_node_find(part->node, "published");
    if (!list)
        return HALO_OK;
    if (part->swept)
        return halo_node_refuse(list, message, "is given beside a sweep; give it across the sweep's values instead");
    if (list->kind != HALO_SEQUENCE || list->count != count)
        return halo_node_refuse(list, message, "is not a list of %d; give a figure for each cell, or ~ for none",
                                count);
    const halo_node *figure = list->first;
    while (index-- > 0)
        figure = figure->next;
    double value;
    if (halo_parse_number(figure->text, &value))
        cell->published = figure->text;
    else if (figure->kind != HALO_SCALAR || (*figure->text && strcmp(figure->text, "~") != 0))
        return halo_node_refuse(figure, message, "is not a number; give one, or ~ for none");
    return HALO_OK;
}

static halo_status plan_row(halo_plan *plan, halo_plan_stack stack, const part_list *columns, int row,
                            halo_plan_table *table, halo_message *message) {
    const halo_plan_part *own = stack.parts[stack.count++ - 1];
    table->row_labels[row] = own->label;
    if (table->words.chart && !(own->swept && halo_parse_number(own->swept->text, &table->swept[row])))
        return halo_node_refuse(own->node, message,
                                "sweeps no number, which the table's chart needs; remove the chart");
    for (int column = 0; column < columns->count; column++) {
        halo_plan_cell *cell = &table->cells[row][column];
        stack.parts[stack.count - 1] = &columns->parts[column];
        HALO_TRY(plan_cell(plan, &stack, cell, message));
        HALO_TRY(read_published(own, column, table->columns, cell, message));
        HALO_TRY(read_published(&columns->parts[column], row, table->rows, cell, message));
        table->published[column] |= cell->published != NULL;
    }
    return HALO_OK;
}

static halo_status plan_table(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_table *table = &plan->tables[plan->table_count++];
    halo_plan_part shared;
    part_list rows, columns;
    HALO_TRY(read_whole(plan, halo_study_table_keys, node, &table->words, &shared, message));
    HALO_TRY(read_parts(plan, node, "rows", halo_study_row_keys, HALO_PLAN_MAX_ITEMS, &rows, message));
    HALO_TRY(read_parts(plan, node, "columns", halo_study_row_keys, HALO_PLAN_MAX_COLUMNS, &columns, message));
    table->rows = rows.count;
    table->columns = columns.count;
    for (int row = 0; row < rows.count; row++)
        HALO_TRY(plan_row(plan, (halo_plan_stack){2, {&shared, &rows.parts[row]}}, &columns, row, table, message));
    int width = columns.count;
    for (int column = 0; column < columns.count; column++) {
        table->column_labels[column] = columns.parts[column].label;
        width += table->published[column];
    }
    if (width > HALO_PLAN_MAX_COLUMNS)
        return halo_node_refuse(node, message, "is %d columns wide with its published figures; keep it to %d", width,
                                HALO_PLAN_MAX_COLUMNS);
    return HALO_OK;
}

static halo_status read_column(halo_plan *plan, const halo_plan_stack *stack, const halo_plan_run *run, const char *key,
                               const char **column, halo_message *message) {
    const halo_node *name = halo_plan_given(stack, key);
    HALO_TRY(read_optional(stack, key, column, message));
    return name ? halo_plan_check_name(plan, run, name, HALO_NAME_COLUMN, message) : HALO_OK;
}

static halo_status plan_line(halo_plan *plan, const halo_plan_stack *stack, halo_plan_line *line,
                             halo_message *message) {
    const halo_plan_part *own = stack->parts[1];
    halo_plan_run *run;
    const halo_node *y;
    halo_study_words words = {0};
    HALO_TRY(halo_keys_read(halo_study_line_keys, own->node, &words, NULL, message));
    HALO_TRY(find_run(plan, stack, &run, message));
    HALO_TRY(halo_plan_require(stack, "y", &y, message));
    run->traced = true;
    *line = (halo_plan_line){.run = run, .label = own->label, .x = "t", .dashed = words.dashed};
    HALO_TRY(read_column(plan, stack, run, "x", &line->x, message));
    HALO_TRY(read_column(plan, stack, run, "y", &line->y, message));
    return read_column(plan, stack, run, "minus", &line->minus, message);
}

static halo_status plan_figure(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_figure *figure = &plan->figures[plan->figure_count++];
    halo_plan_part shared;
    part_list lines;
    HALO_TRY(read_whole(plan, halo_study_figure_keys, node, &figure->words, &shared, message));
    HALO_TRY(read_parts(plan, node, "lines", halo_study_line_keys, HALO_PLAN_MAX_COLUMNS, &lines, message));
    figure->line_count = lines.count;
    for (int i = 0; i < lines.count; i++)
        HALO_TRY(plan_line(plan, &(halo_plan_stack){2, {&shared, &lines.parts[i]}}, &figure->lines[i], message));
    return HALO_OK;
}

static halo_status plan_each(halo_plan *plan, const char *key,
                             halo_status plan_one(halo_plan *, const halo_node *, halo_message *),
                             halo_message *message) {
    const halo_node *list = halo_node_find(plan->file.tree, key);
    HALO_TRY(check_list(list, HALO_PLAN_MAX_ITEMS, message));
    for (const halo_node *item = list ? list->first : NULL; item; item = item->next)
        HALO_TRY(plan_one(plan, item, message));
    return HALO_OK;
}

/* Each of the caller's settings must be read by some training or run. */
static halo_status refuse_unread_changes(const halo_plan *plan, halo_message *message) {
    const char *groups[(HALO_METHOD_READS + 3) * HALO_PLAN_MAX_ITEMS + 2 * HALO_PLAN_MAX_RUNS];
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
        HALO_TRY(halo_refuse_if_unread(plan->runs[0].scenario, plan->changes.settings[i], groups, count,
                                       "a study without it", message));
    return HALO_OK;
}

halo_status halo_plan_make(halo_plan *plan, const char *name, const halo_scenario_changes *changes,
                           halo_message *message) {
    if (changes)
        plan->changes = *changes;
    HALO_TRY(halo_study_file_open(name, &plan->file, message));
    HALO_TRY(plan_each(plan, "train", plan_training, message));
    HALO_TRY(plan_each(plan, "tables", plan_table, message));
    HALO_TRY(plan_each(plan, "figures", plan_figure, message));
    return plan->run_count > 0 ? refuse_unread_changes(plan, message)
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
