/* The differences between a record and a candidate's predictions, summed over threads in a fixed order. */
#ifndef HALO_LEARN_IDENTIFY_RESIDUALS_H
#define HALO_LEARN_IDENTIFY_RESIDUALS_H

#include "learn/identify/subject.h"

enum { HALO_MAX_GROUPS = 24 };

/* Of one output's errors. */
typedef struct {
    double count, squares;
    double steps; /* the sum of squared changes from one error to the next, which shows their correlation */
} halo_error_sums;

/* Neighbouring pieces. Groups are the units of work, and of leaving out. */
typedef struct {
    halo_normal_equations equations; /* of the weighted errors, in parameters over their sizes */
    halo_error_sums errors[HALO_MAX_OUTPUTS];
    double spread[HALO_MAX_UNKNOWNS * HALO_MAX_UNKNOWNS]; /* if exact: the covariance of the gradient */
} halo_group;

typedef struct {
    const halo_subject *subject;
    const halo_record *record;
    double weights[HALO_MAX_OUTPUTS];
    double deviations[HALO_MAX_OUTPUTS]; /* of the weighted errors, had they been independent; for `spread` */
    bool exact;                          /* float64 and, without derivatives, shorter steps */
    bool shifting;                       /* each piece's starting state is fitted, if the subject asks for that */
    bool restarting;                     /* the shifts that are found go into `pieces` */
    halo_piece *pieces;                  /* the record's, with better starting states; flown when shifting */
    unsigned left_out;                   /* a bit for each group */
    int stride;                          /* only every so many pieces are flown */
    double *predicted;                   /* if set, takes the predictions, laid out as the record's outputs */
    int group_count;
    halo_group *groups, total;
    double *sets, *scratch;
    size_t scratch_size; /* for each thread */
} halo_residuals;

halo_status halo_residuals_init(halo_residuals *residuals, const halo_subject *subject, const halo_record *record,
                                halo_arena *memory, halo_message *message);
/* Fills the groups and their total. `x` holds the parameters over their sizes. */
void halo_residuals_measure(halo_residuals *residuals, const double *x, bool derivatives);

void halo_candidate_of(const halo_subject *subject, const double *x, halo_candidate *candidate);

static inline double halo_rms(halo_error_sums sums) { return sqrt(sums.squares / sums.count); }

#endif
