/* Which runs each cell of a study's tables shows. */
#include "io/keys_read.h"
#include "study/metrics.h"
#include "study/papers/plan_items.h"
#include "study/papers/plan_names.h"

#include <string.h>

static halo_status plan_against(halo_plan *plan, const halo_plan_stack *stack, halo_plan_cell *cell,
                                halo_message *message) {
    const halo_node *against = halo_plan_given(stack, "against");
    if (!against || against->kind != HALO_MAPPING)
        HALO_TRY(halo_plan_require(stack, "against", &against, message));
    HALO_TRY(halo_plan_find_rival(plan, *stack, against, cell, message));
    if (cell->show == HALO_SHOW_CUT)
        return HALO_OK;
    const halo_task *task = halo_task_of(cell->run->scenario);
    const int metric = halo_metric_named(&cell->run->entry.evaluation, cell->metric);
    if (metric < 0 || metric >= task->metric_count || !halo_metric_is_averaged(&task->metrics[metric]))
        return halo_node_refuse(against, message, "cannot be tested by %s; give one of the task's means or shares",
                                cell->metric);
    return halo_plan_check_paired(cell, against, message);
}

static halo_status plan_cell(halo_plan *plan, const halo_plan_stack *stack, halo_plan_cell *cell,
                             halo_message *message) {
    halo_plan_run *run;
    const halo_node *metric, *show = halo_plan_given(stack, "show");
    HALO_TRY(halo_plan_find_run(plan, stack, NULL, &run, message));
    HALO_TRY(halo_plan_require(stack, "metric", &metric, message));
    HALO_TRY(halo_plan_check_name(plan, run, metric, HALO_NAME_METRIC, message));
    halo_study_words words = {.show = HALO_SHOW_VALUE};
    if (show)
        HALO_TRY(halo_key_read(halo_key_named(halo_study_row_keys, "show"), show, &words, message));
    *cell = (halo_plan_cell){.run = run, .metric = metric->text, .show = words.show};
    return cell->show == HALO_SHOW_VALUE ? HALO_OK : plan_against(plan, stack, cell, message);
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

static halo_status plan_row(halo_plan *plan, halo_plan_stack stack, const halo_plan_list *columns, int row,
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

halo_status halo_plan_add_table(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_table *table = &plan->tables[plan->table_count++];
    halo_plan_part shared;
    halo_plan_list rows, columns;
    HALO_TRY(halo_plan_read_whole(plan, halo_study_table_keys, node, &table->words, &shared, message));
    HALO_TRY(halo_plan_read_list(plan, node, "rows", halo_study_row_keys, HALO_PLAN_MAX_ITEMS, &rows, message));
    HALO_TRY(halo_plan_read_list(plan, node, "columns", halo_study_row_keys, HALO_PLAN_MAX_COLUMNS, &columns, message));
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
