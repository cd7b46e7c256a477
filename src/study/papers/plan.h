/* A study, worked out from its file: what to train, what to fly, and which run each cell and line shows. */
#ifndef HALO_STUDY_PAPERS_PLAN_H
#define HALO_STUDY_PAPERS_PLAN_H

#include "base/file.h"
#include "base/hash.h"
#include "io/study_file.h"
#include "study/report/table.h"
#include "study/results.h"

enum {
    HALO_PLAN_MAX_ITEMS = 64, /* of each list in the file, and the rows of a table */
    HALO_PLAN_MAX_COLUMNS = HALO_TABLE_COLUMNS - 1,
    HALO_PLAN_MAX_TRAININGS = 1024,
    HALO_PLAN_MAX_RUNS = 4096,
    HALO_PLAN_MAX_TESTS = 256 /* of a claim */
};

typedef struct halo_plan_training halo_plan_training;

/* A controller file that a training leaves. */
typedef struct {
    const halo_plan_training *training; /* NULL for none */
    const char *file;                   /* in its folder */
} halo_plan_product;

/* One training run. Those that differ only in their seeds are neighbours. */
struct halo_plan_training {
    const char *name, *method;
    const char *swept; /* "key=value", or NULL */
    int seed, seeds;   /* its place among those neighbours, and their number */
    halo_plan_product from;
    halo_scenario *scenario;
    uint64_t hash;    /* of its inputs; set as the study starts, as is the next */
    char folder[96];  /* within the study's */
    long long frames; /* set once it has been trained, as is the next */
    double seconds;
};

/* A controller on a scenario. Those that differ only in their training seeds are neighbours, and whatever shows them
 * points to the first. */
typedef struct {
    uint64_t request;       /* a hash of what was asked for */
    const char *controller; /* a stock name or a path, unless it is trained */
    halo_plan_product trained;
    int seed, seeds;      /* its place among those neighbours, and their number */
    const char *settings; /* those that the study gives, as "key=value", parted by "; " */
    halo_scenario *scenario;
    halo_notes notes; /* how it lies outside its controller's training */
    bool traced;      /* a figure draws it */
    halo_entry entry; /* it has its metrics' and columns' names from the start, and its scores once flown */
} halo_plan_run;

typedef struct {
    const halo_plan_run *run, *against; /* the second is NULL for a plain value */
    const char *metric;
    halo_show show;
    const char *published; /* a number as the file gives it, or NULL */
} halo_plan_cell;

typedef struct {
    halo_study_words words;
    int rows, columns;
    const char *row_labels[HALO_PLAN_MAX_ITEMS], *column_labels[HALO_PLAN_MAX_COLUMNS];
    double swept[HALO_PLAN_MAX_ITEMS];     /* each row's value, for a chart */
    bool published[HALO_PLAN_MAX_COLUMNS]; /* whether a column has any such figure */
    halo_plan_cell cells[HALO_PLAN_MAX_ITEMS][HALO_PLAN_MAX_COLUMNS];
} halo_plan_table;

/* That the cell's metric lies on one side of a limit. */
typedef struct {
    halo_plan_cell cell;
    const char *label; /* of its case */
    int side;          /* -1 for below, 1 for above */
    double bound;      /* stands in for the cell's `against` where that is NULL */
    double shift;      /* from that to the limit, as a share of its size */
} halo_plan_test;

typedef struct {
    halo_study_words words;
    int test_count;
    halo_plan_test tests[HALO_PLAN_MAX_TESTS];
} halo_plan_claim;

/* A learning curve over seeds: `count` rows of x and the mean y, then the outline of the least and the greatest. */
typedef struct {
    int count, seeds;
    double (*points)[2];
} halo_plan_curve;

/* It draws one of a run, a training and a file of progress. */
typedef struct {
    const halo_plan_run *run;
    const halo_plan_training *training;
    const char *progress;
    const halo_node *node;
    int stage; /* 0 for all */
    halo_plan_curve curve;
    const char *label, *x, *y, *minus; /* the last may be NULL */
    bool dashed;
} halo_plan_line;

typedef struct {
    halo_study_words words;
    int line_count;
    halo_plan_line lines[HALO_PLAN_MAX_COLUMNS];
} halo_plan_figure;

/* A name that may be a signal of a controller that is yet to be trained. */
typedef struct halo_plan_doubt halo_plan_doubt;

typedef struct {
    halo_study_file file;
    halo_plan_doubt *doubts;
    halo_scenario_changes changes; /* the caller's */
    halo_study_choices choices;
    const struct halo_plan_part *base; /* the file's own settings */
    int training_count, run_count, table_count, claim_count, figure_count;
    halo_plan_training trainings[HALO_PLAN_MAX_TRAININGS];
    halo_plan_run runs[HALO_PLAN_MAX_RUNS];
    halo_plan_table tables[HALO_PLAN_MAX_ITEMS];
    halo_plan_claim claims[HALO_PLAN_MAX_ITEMS];
    halo_plan_figure figures[HALO_PLAN_MAX_ITEMS];
} halo_plan;

/* Fills a zeroed plan, loading every scenario and checking every name. Clear the plan whatever the status. */
halo_status halo_plan_make(halo_plan *plan, const char *name, const halo_scenario_changes *changes,
                           const halo_study_choices *choices, halo_message *message);
/* Once the runs are flown: checks the names that only a trained controller could answer for. */
halo_status halo_plan_check_signals(const halo_plan *plan, halo_message *message);
void halo_plan_clear(halo_plan *plan);
/* Where the product is in the study's `folder`. */
halo_status halo_plan_path(const char *folder, halo_plan_product product, halo_path *path, halo_message *message);

#endif
