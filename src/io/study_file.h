/* Study files: their keys, and their text as a tree. */
#ifndef HALO_IO_STUDY_FILE_H
#define HALO_IO_STUDY_FILE_H

#include "base/keys.h"
#include "halocline/study.h"
#include "io/node.h"

enum { HALO_STUDY_MAX_SEEDS = 64 };

typedef enum { HALO_SHOW_VALUE, HALO_SHOW_CUT, HALO_SHOW_WELCH, HALO_SHOW_PAIRED } halo_show;

/* What the keys of any part of a study fill. Those that are inherited, or name other input, are read from the tree. */
typedef struct {
    char name[64], description[256], paper[400], title[160], text[2000], source[160], heading[64], label[64];
    char x_label[64], y_label[64];
    int show; /* a halo_show */
    bool chart, true_scale, logarithmic, reversed, dashed;
    double window[2];
    int seeds, stage;
    char claim[400];
    double by;
} halo_study_words;

/* Of the file, and of an item of `train`, `tables`, `rows` or `columns`, `against`, `claims`, `cases`, `figures` and
 * `lines`. */
extern const halo_key halo_study_keys[], halo_study_training_keys[], halo_study_table_keys[], halo_study_row_keys[],
    halo_study_against_keys[], halo_study_claim_keys[], halo_study_case_keys[], halo_study_figure_keys[],
    halo_study_line_keys[];

typedef struct {
    halo_forest forest;
    halo_node *tree;
    const char *yaml;
    halo_study_words words;
} halo_study_file;

/* `name` is a stock name or a path. Makes the tree what the choices ask for, and reads the keys at its top. Free the
 * forest's arena whatever the status. */
halo_status halo_study_file_open(const char *name, const halo_study_choices *choices, halo_study_file *file,
                                 halo_message *message);

#endif
