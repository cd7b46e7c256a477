/* Which run or learning curve each line of a study's figures draws. */
#include "io/keys_read.h"
#include "study/papers/curves.h"
#include "study/papers/plan_items.h"
#include "study/papers/plan_names.h"

static halo_status read_column(halo_plan *plan, const halo_plan_stack *stack, const halo_plan_run *run, const char *key,
                               const char **column, halo_message *message) {
    const halo_node *name = halo_plan_given(stack, key);
    HALO_TRY(halo_plan_optional(stack, key, column, message));
    return name ? halo_plan_check_name(plan, run, name, HALO_NAME_COLUMN, message) : HALO_OK;
}

static halo_status plan_trace(halo_plan *plan, const halo_plan_stack *stack, halo_plan_line *line,
                              halo_message *message) {
    halo_plan_run *run;
    if (line->stage)
        return halo_node_refuse(halo_plan_given(stack, "stage"), message, "is read only beside training; remove it");
    HALO_TRY(halo_plan_find_run(plan, stack, NULL, &run, message));
    run->traced = true;
    line->run = run;
    line->x = "t";
    HALO_TRY(read_column(plan, stack, run, "x", &line->x, message));
    HALO_TRY(read_column(plan, stack, run, "y", &line->y, message));
    return read_column(plan, stack, run, "minus", &line->minus, message);
}

static halo_status plan_curve(halo_plan *plan, const halo_plan_stack *stack, halo_plan_line *line,
                              halo_message *message) {
    const halo_node *word;
    halo_plan_product product;
    HALO_TRY(halo_plan_require(stack, "training", &word, message));
    HALO_TRY(halo_plan_find_product(plan, stack, word, &product, message));
    if (halo_plan_given(stack, "minus"))
        return halo_node_refuse(halo_plan_given(stack, "minus"), message, "is not read by a learning curve; remove it");
    line->x = HALO_FRAMES_COLUMN;
    HALO_TRY(halo_plan_optional(stack, "x", &line->x, message));
    HALO_TRY(halo_plan_optional(stack, "y", &line->y, message));
    if ((line->training = product.training))
        return HALO_OK;
    halo_path path;
    halo_text text = {0};
    halo_text_add(&text, halo_plan_locate(word, false, &path));
    HALO_TRY(halo_plan_keep_text(plan, &text, &line->progress, message));
    if (!halo_file_exists(line->progress))
        return halo_node_refuse(word, message, "is %.200s, which is neither a training nor a file", word->text);
    HALO_TRY(halo_plan_read_curve(plan, line, NULL, message));
    return line->curve.count > 0
               ? HALO_OK
               : halo_node_refuse(word, message, "has no row with both %.80s and %.80s; name other columns", line->x,
                                  line->y);
}

static halo_status plan_line(halo_plan *plan, const halo_plan_stack *stack, int stage, halo_plan_line *line,
                             halo_message *message) {
    const halo_plan_part *own = stack->parts[1];
    halo_study_words words = {0};
    HALO_TRY(halo_keys_read(halo_study_line_keys, own->node, &words, NULL, message));
    HALO_TRY(halo_plan_require(stack, "y", &(const halo_node *){NULL}, message));
    *line = (halo_plan_line){
        .node = own->node, .stage = words.stage ? words.stage : stage, .label = own->label, .dashed = words.dashed};
    return halo_plan_given(stack, "training") ? plan_curve(plan, stack, line, message)
                                              : plan_trace(plan, stack, line, message);
}

halo_status halo_plan_add_figure(halo_plan *plan, const halo_node *node, halo_message *message) {
    halo_plan_figure *figure = &plan->figures[plan->figure_count++];
    halo_plan_part shared;
    halo_plan_list lines;
    HALO_TRY(halo_plan_read_whole(plan, halo_study_figure_keys, node, &figure->words, &shared, message));
    HALO_TRY(halo_plan_read_list(plan, node, "lines", halo_study_line_keys, HALO_PLAN_MAX_COLUMNS, &lines, message));
    figure->line_count = lines.count;
    for (int i = 0; i < lines.count; i++)
        HALO_TRY(plan_line(plan, &(halo_plan_stack){2, {&shared, &lines.parts[i]}}, figure->words.stage,
                           &figure->lines[i], message));
    return HALO_OK;
}
