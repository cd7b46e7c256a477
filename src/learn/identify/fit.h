/* Fits a subject to a record from several starts, and says how far the result can be trusted. */
#ifndef HALO_LEARN_IDENTIFY_FIT_H
#define HALO_LEARN_IDENTIFY_FIT_H

#include "base/meter.h"
#include "learn/identify/residuals.h"

enum { HALO_LEAST_GROUPS = 3 }; /* for leaving out each in turn to tell anything */

typedef struct {
    double value, low, high; /* with a 95% interval */
    bool determined;
    bool at_limit; /* of its search, other than at zero */
} halo_fitted;

typedef struct {
    double x[HALO_MAX_UNKNOWNS]; /* the parameters over their sizes */
    halo_fitted parameters[HALO_MAX_UNKNOWNS];
    int steps, agreeing_starts; /* of all starts; those that fit as well as the best */
    bool converged;
    int folds;                                  /* 0 if none was left out */
    halo_error_sums left_out[HALO_MAX_OUTPUTS]; /* each fold's errors under a fit to the others */
} halo_fit;

/* `meter` may be NULL. */
halo_status halo_fit_run(const halo_subject *subject, const halo_record *record, halo_meter *meter, halo_fit *fit,
                         halo_message *message);
/* The starting vehicle's parameters over their sizes. */
void halo_fit_start(const halo_subject *subject, double *x);

/* How many times greater the variance of a mean of an output's errors, as last measured, is than if they were
 * independent. */
double halo_error_inflation(const halo_residuals *r, int output);
/* Half the width of each parameter's 95% interval about the fit `x`, over its size. */
void halo_fit_half_widths(halo_residuals *r, const double *x, double *half_widths);

#endif
