/* Arithmetic that users type, by muparser. */
#ifndef HALO_BASE_EXPRESSION_H
#define HALO_BASE_EXPRESSION_H

#include "base/arena.h"
#include "base/status.h"

enum { HALO_MAX_VARIABLES = 32, HALO_MAX_EXPRESSIONS = 6 };

typedef char halo_expression[256];

typedef struct {
    int count;
    const char *names[HALO_MAX_VARIABLES];
    double values[HALO_MAX_VARIABLES];
} halo_variables;

/* Sets a bit of `used` for each variable that the text names. A refusal reads on from a key's name, and `position` is
 * then the index of the character at fault. */
halo_status halo_expression_check(const char *text, const halo_variables *variables, unsigned *used, int *position,
                                  halo_message *message);

/* Whether a variable may have this name: it is a word, and not that of a function or a constant. */
bool halo_expression_allows_name(const char *name);

/* Several checked expressions, evaluated together and in order. Only one thread may use a formula at a time. */
typedef struct halo_formula halo_formula;

/* Takes 2 to HALO_MAX_EXPRESSIONS texts. If `targets` is not NULL, each result is also stored in the variable so named,
 * for those that follow. The formula reads `variables` where it lies. NULL, with memory->failed, if memory runs out. */
halo_formula *halo_formula_create(const char *const *texts, const char *const *targets, int count,
                                  halo_variables *variables, halo_arena *memory);
/* The results last until the next call. */
const double *halo_formula_evaluate(halo_formula *formula);

#endif
