/* What `identify` found, and the text and files that say so. */
#ifndef HALO_STUDY_IDENTIFY_IDENTIFICATION_H
#define HALO_STUDY_IDENTIFY_IDENTIFICATION_H

#include "halocline/identify.h"
#include "learn/identify/fit.h"
#include "study/report/table.h"
#include "study/report/verdict.h"

enum { HALO_MAX_FIT_SCORES = 8 };

/* A log that is fitted or only predicted. */
typedef struct {
    char name[256]; /* its first file, and how many more */
    halo_log log;
    halo_record record; /* has no pieces if there is no such log */
    double *predicted;  /* by the fitted model, laid out as the record's outputs */
} halo_trial;

/* One model's errors on one log. */
typedef struct {
    const char *key, *label;
    int piece_count;
    halo_error_sums errors[HALO_MAX_OUTPUTS];
} halo_fit_score;

typedef struct {
    const halo_identify_request *request;
    halo_subject subject;
    halo_trial fitted, validation;
    halo_log water;
    halo_fit fit;
    int score_count, headline; /* the score that best shows how well the model predicts */
    halo_fit_score scores[HALO_MAX_FIT_SCORES];
    double unexplained[HALO_MAX_OUTPUTS]; /* each output's error over its own spread, in the fitted log */
    halo_arena memory;
} halo_identification;

typedef struct {
    char title[400];
    halo_verdict verdict;
    halo_table errors, parameters, columns;
} halo_identification_summary;

/* `summary` arrives zeroed. */
void halo_identification_summarise(const halo_identification *found, halo_identification_summary *summary);
void halo_identification_write_text(const halo_identification_summary *summary, halo_text *text);
void halo_identification_write_json(const halo_identification *found, const halo_results *results, halo_text *json);
void halo_identification_write_html(const halo_identification *found, const halo_identification_summary *summary,
                                    const halo_results *results, halo_text *html);

/* A part of `bench`. */
halo_status halo_time_identification(const halo_scenario *scenario, const char *name, halo_arena *memory,
                                     double *seconds, halo_message *message);

#endif
