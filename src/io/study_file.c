#include "io/study_file.h"

#include "base/file.h"
#include "io/keys_read.h"
#include "io/stock.h"
#include "io/study_choices.h"
#include "io/yaml_parse.h"

#include <string.h>

#define WORD(member) HALO_KEY(halo_study_words, member)
#define OPTIONAL(member, meaning) WORD(member), .otherwise = "none", .help = (meaning)
/* It may be empty, to undo what an anchor gives. */
#define TEXT(member, meaning) WORD(member), .fallback = "''", .help = (meaning)
#define NODE(key, meaning) .name = (key), .type = HALO_KEY_SOURCE, .help = (meaning)

static const char *const shows[] = {"value", "cut", "welch", "paired", NULL};

/* clang-format off */
#define RUN_KEYS \
    {NODE("scenario", "A stock name or a path")}, \
    {NODE("controller", "A stock name, a name from train, or a path")}, \
    {NODE("set", "Scenario keys to change, as with --set")}
#define CELL_KEYS RUN_KEYS, \
    {NODE("metric", "A key of metrics.json")}, \
    {HALO_KEY_AS(CHOICE, halo_study_words, show), .choices = shows, .otherwise = "value", .help = "What a cell holds"}, \
    {NODE("against", "The controller that a cut or a test is against")}
#define ITEM_KEYS \
    {TEXT(label, "Its name in the table or the legend")}, \
    SWEEP_KEYS
#define AXIS_KEYS \
    {NODE("x", "A column of trajectory.csv")}, \
    {NODE("y", "A column of trajectory.csv")}, \
    {NODE("minus", "A column to take from y")}
#define CURVE_KEYS \
    {NODE("training", "A name from train, or a progress.csv, whose learning curve to draw")}, \
    {WORD(stage), HALO_WITHIN(1, 3), .otherwise = "all", .help = "The stage of training to draw"}
#define TEST_KEYS RUN_KEYS, \
    {NODE("metric", "A key of metrics.json")}, \
    {NODE("below", "Numbers or controllers that the metric lies below")}, \
    {NODE("above", "Numbers or controllers that the metric lies above")}, \
    {NODE("near", "Numbers or controllers that the metric lies near")}, \
    {WORD(by), .unit = "per cent", HALO_WITHIN(0, 1e6), .otherwise = "0", .help = "The least margin, or for near the greatest"}
#define SWEEP_KEYS \
    {NODE("sweep", "A scenario key")}, \
    {NODE("values", "The values of that key")}
#define SEEDS_KEY \
    {WORD(seeds), HALO_WITHIN(1, HALO_STUDY_MAX_SEEDS), .otherwise = "1", .help = "How many seeds to train with"}
/* clang-format on */

const halo_key halo_study_keys[] = {
    {TEXT(description, "One line on what it shows")},
    {TEXT(paper, "Where the published figures are from")},
    {TEXT(text, "An opening paragraph")},
    SEEDS_KEY,
    {NODE("set", "Keys to change in every scenario")},
    {NODE("claims", "What the paper claims, with a test of each")},
    {NODE("train", "Controllers to train or tune")},
    {NODE("tables", "Tables of metrics")},
    {NODE("figures", "Charts of first episodes, and learning curves")},
    {0},
};

const halo_key halo_study_training_keys[] = {
    {WORD(name), .help = "What the tables call the trained controller"},
    {NODE("method", "How to train")},
    {NODE("from", "An earlier training to start from")},
    SEEDS_KEY,
    SWEEP_KEYS,
    RUN_KEYS,
    {0},
};

const halo_key halo_study_table_keys[] = {
    {WORD(title), .help = "The table's heading"},
    {TEXT(text, "A paragraph above it")},
    {TEXT(source, "Where in the paper its published figures are")},
    {TEXT(heading, "Over the rows' labels")},
    {OPTIONAL(chart, "Also draws each column against the rows' swept values")},
    {NODE("rows", "The rows")},
    {NODE("columns", "The columns")},
    CELL_KEYS,
    {0},
};

const halo_key halo_study_row_keys[] = {ITEM_KEYS, {NODE("published", "A figure for each cell")}, CELL_KEYS, {0}};

const halo_key halo_study_against_keys[] = {RUN_KEYS, {0}};

const halo_key halo_study_claim_keys[] = {
    {WORD(claim), .help = "The claim, in words"},
    {TEXT(text, "A remark beneath it")},
    {TEXT(source, "Where the paper makes it")},
    {NODE("cases", "The cases that it covers")},
    TEST_KEYS,
    {0},
};

const halo_key halo_study_case_keys[] = {ITEM_KEYS, TEST_KEYS, {0}};

const halo_key halo_study_figure_keys[] = {
    {WORD(title), .help = "The figure's caption"},
    {TEXT(x_label, "Of the axis")},
    {TEXT(y_label, "Of the axis")},
    {OPTIONAL(true_scale, "A unit is as long on one axis as on the other")},
    {OPTIONAL(logarithmic, "Draws the size of y on a logarithmic axis")},
    {OPTIONAL(reversed, "y grows downwards")},
    {HALO_KEY_AS(RANGE, halo_study_words, window), .unit = "s", HALO_WITHIN(0, 1e9), .fallback = "[0, 1e9]",
     .help = "The times to draw"},
    {NODE("lines", "The lines")},
    AXIS_KEYS,
    CURVE_KEYS,
    RUN_KEYS,
    {0},
};

const halo_key halo_study_line_keys[] = {
    ITEM_KEYS, {OPTIONAL(dashed, "Draws it dashed")}, AXIS_KEYS, CURVE_KEYS, RUN_KEYS, {0}};

static halo_status parse(halo_study_file *file, const char *name, halo_origin origin, const char *yaml, size_t size,
                         halo_message *message) {
    const halo_source *source = halo_forest_source(&file->forest, name, origin);
    if (!(file->yaml = halo_forest_string(&file->forest, yaml, size)))
        return halo_out_of_memory(message);
    HALO_TRY(halo_yaml_parse(&file->forest, source, yaml, size, &file->tree, message));
    file->tree->is_document = true;
    const char *slash = strrchr(name, '/');
    halo_copy_ascii(file->words.name, sizeof file->words.name, slash ? slash + 1 : name);
    char *extension = strrchr(file->words.name, '.');
    if (extension)
        *extension = '\0';
    return HALO_OK;
}

static halo_status read_tree(const char *name, halo_study_file *file, halo_message *message) {
    enum { MAX_BYTES = 1 << 20 };
    *file = (halo_study_file){0};
    const halo_stock_file *stock = halo_stock_find("study", name);
    if (stock)
        return parse(file, stock->name, HALO_FROM_STOCK, stock->yaml, strlen(stock->yaml), message);
    if (!halo_file_exists(name))
        return halo_refuse(message, "%.400s is neither a file nor a stock study; `halocline list` names those", name);
    halo_text yaml;
    HALO_TRY(halo_file_read(name, MAX_BYTES, &yaml, message));
    const halo_status status = parse(file, name, HALO_FROM_FILE, yaml.data, yaml.size, message);
    halo_text_free(&yaml);
    return status;
}

halo_status halo_study_file_open(const char *name, const halo_study_choices *choices, halo_study_file *file,
                                 halo_message *message) {
    HALO_TRY(read_tree(name, file, message));
    HALO_TRY(halo_study_choose(&file->forest, file->tree, choices, message));
    HALO_TRY(halo_keys_read(halo_study_keys, file->tree, &file->words, NULL, message));
    if (choices->seeds < 0 || choices->seeds > HALO_STUDY_MAX_SEEDS)
        return halo_refuse(message, "seeds is %d; give 1 to %d", choices->seeds, HALO_STUDY_MAX_SEEDS);
    if (choices->seeds && !halo_node_find(file->tree, "train"))
        return halo_refuse(message, "%.400s trains nothing; leave out --seeds", name);
    if (choices->seeds || !file->words.seeds)
        file->words.seeds = choices->seeds ? choices->seeds : 1;
    return HALO_OK;
}
