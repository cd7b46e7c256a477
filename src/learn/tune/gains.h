/* The numbers among a classical controller's keys, and a tuned controller's part of its file: a tensor for each key. */
#ifndef HALO_LEARN_TUNE_GAINS_H
#define HALO_LEARN_TUNE_GAINS_H

#include "learn/controller_file.h"
#include "learn/tune/cma.h"
#include "sim/controllers/classical.h"

#define HALO_KIND_TUNED "tuned"

/* One number of a key. */
typedef struct {
    const halo_key *key;
    size_t offset; /* in a scenario */
} halo_gain;

typedef struct {
    const halo_classical *controller;
    halo_key group;
    int count;
    halo_gain items[HALO_CMA_MAX_SIZE];
} halo_gains;

static inline double *halo_gain_in(const halo_scenario *scenario, halo_gain gain) {
    return (double *)((char *)scenario + gain.offset);
}

/* Those that the scenario's `tune` keys ask for. A number that is zero is left out, since gains move by factors. */
halo_status halo_gains_choose(const halo_scenario *scenario, halo_gains *gains, halo_message *message);
/* `start` times e^power, to four digits and within the key's limits. `excess` is how far the power lay beyond them. */
double halo_gain_scaled(halo_gain gain, double start, double power, double *excess);

/* Lists all the numeric keys of the group, as they are in `tuned`. */
void halo_gains_list(const halo_gains *gains, halo_scenario *tuned, halo_contents *contents);
/* Reads those into `tuned`, and refuses values that the keys do not allow. */
halo_status halo_gains_read(const halo_controller_file *file, const halo_gains *gains, halo_scenario *tuned,
                            halo_message *message);
/* Appends the group as YAML, with the keys that hold one of the gains. */
void halo_gains_write(const halo_gains *gains, const halo_scenario *tuned, halo_text *yaml);

/* The controller in a file of HALO_KIND_TUNED, for `scenario`. */
halo_status halo_tuned_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                            halo_controller_callbacks *callbacks, halo_message *message);

#endif
