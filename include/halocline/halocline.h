/* Halocline: simulate underwater vehicles, and train and evaluate their controllers.
 *
 * Load a scenario, load or write a controller for it, then simulate or train. Every `_free` accepts NULL. Strings that
 * a handle returns live as long as it does; text returned through `char **` is the caller's to free(). */
#ifndef HALOCLINE_HALOCLINE_H
#define HALOCLINE_HALOCLINE_H

#include "halocline/controller.h"
#include "halocline/status.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

HALO_API const char *halo_version(void);

/* ---- Stock vehicles, scenarios, studies, controllers and methods */

typedef struct {
    const char *kind; /* "vehicle", "scenario", "study", "controller" or "method" */
    char name[64], description[256];
} halo_stock_item;

/* False past the last item. */
HALO_API bool halo_stock_at(int index, halo_stock_item *item);
/* A stock vehicle, scenario or study as commented YAML. "study/glider" tells apart those that share a name. */
HALO_API halo_status halo_stock_show(const char *name, char **yaml, halo_message *message);

/* Validates a vehicle (a stock name or a path), and tells what it can do, whole and with each thruster dead: in words
 * and a table, or as one JSON object. */
HALO_API halo_status halo_check(const char *vehicle, bool json, char **text, halo_message *message);

/* ---- Scenarios */

typedef struct halo_scenario halo_scenario;

/* Changes to a scenario as it is loaded. Zero means none. */
typedef struct {
    const char *vehicle;         /* a stock name or a path */
    const char *route;           /* a route file's path: CSV, YAML, .plan or QGC WPL */
    const char *const *settings; /* "key.path=value", such as "seed=3" or "current.speed=[0.1, 0.2]" */
    int setting_count;
} halo_scenario_changes;

/* `name` is a stock name or a path; `changes` may be NULL. */
HALO_API halo_status halo_scenario_load(const char *name, const halo_scenario_changes *changes,
                                        halo_scenario **scenario, halo_message *message);
HALO_API void halo_scenario_free(halo_scenario *scenario);
HALO_API int halo_scenario_thrusters(const halo_scenario *scenario);
/* The commands that come nearest to giving a load X, Y, Z, K, M, N (body axes, N and N m) on the scenario's vehicle. */
HALO_API void halo_scenario_allocate(const halo_scenario *scenario, const double load[6], double *commands);

/* ---- Controllers. The scenario must outlive the controller. */

typedef struct halo_controller halo_controller;

/* `name` is a stock controller's name or a trained controller's file; for a glider, NULL gives ekf-pd. */
HALO_API halo_status halo_controller_load(const char *name, const halo_scenario *scenario, halo_controller **controller,
                                          halo_message *message);
/* Your own. The callbacks are copied; what they point to must outlive the controller. */
HALO_API halo_status halo_controller_create(const halo_controller_callbacks *callbacks, halo_controller **controller,
                                            halo_message *message);
HALO_API void halo_controller_free(halo_controller *controller);

/* ---- Runs */

typedef struct {
    const char *activity; /* such as "Stage II" */
    double done;          /* share of the whole call, 0 to 1 */
    double seconds_left;  /* negative while unknown */
} halo_progress;

typedef struct halo_ranks halo_ranks; /* see halocline/ranks.h */

typedef enum { HALO_DEVICE_CPU, HALO_DEVICE_CUDA } halo_device;

/* Zero means the default. Callbacks come on the calling thread. */
typedef struct {
    int threads;     /* default: one a core. Results do not depend on it */
    const char *out; /* folder for the run's files, which must hold no other run. Default: no files */
    bool (*progress)(const halo_progress *progress, void *user); /* return false to stop with HALO_INTERRUPTED */
    void (*note)(const char *text, void *user);                  /* each of the results' notes, as it arises */
    void *user;
    halo_ranks
        *ranks;  /* among which to share a simulation, comparison, training or study. Default: this process alone */
    bool resume; /* carries on the stopped run in `out`; simulations and comparisons keep 10,000 episodes or more there
                  */
    halo_device device; /* where halo_train trains; everything else runs on the CPU */
} halo_run_options;

typedef struct halo_results halo_results;

/* Flies the scenario's episodes in closed loop. `options` may be NULL. */
HALO_API halo_status halo_simulate(const halo_scenario *scenario, const halo_controller *controller,
                                   const halo_run_options *options, halo_results **results, halo_message *message);

enum { HALO_MAX_COMPARED = 16 };

/* Flies the same episodes with each of `count` controllers, two or more, and tests each against the first. */
HALO_API halo_status halo_compare(const halo_scenario *scenario, const halo_controller *const *controllers, int count,
                                  const halo_run_options *options, halo_results **results, halo_message *message);

/* Trains by `method` (NULL for the default), then evaluates on unseen episodes beside the classical controllers.
 * `options->out` is required: it takes the checkpoints and the controller. `resume` carries on from its checkpoint. */
HALO_API halo_status halo_train(const halo_scenario *scenario, const char *method, bool resume,
                                const halo_run_options *options, halo_results **results, halo_message *message);

/* Trains and flies all that a study (a stock name or a path) needs, with `changes`, if not NULL, made to each of its
 * scenarios. `options->out` is required. `resume` keeps what is finished there, unless its inputs have changed. */
HALO_API halo_status halo_study(const char *name, const halo_scenario_changes *changes, bool resume,
                                const halo_run_options *options, halo_results **results, halo_message *message);

/* A number of metrics.json, such as "mean_error"; NaN if there is none of that name. */
HALO_API double halo_results_metric(const halo_results *results, const char *name);
/* The text of metrics.json. */
HALO_API const char *halo_results_json(const halo_results *results);
/* The verdict and an aligned table. */
HALO_API const char *halo_results_table(const halo_results *results);
HALO_API void halo_results_free(halo_results *results);

/* ---- Open loop */

typedef struct {
    double current[3];                          /* north, east, down, m/s */
    double water_density;                       /* kg/m^3; 0 for the vehicle's own */
    void (*note)(const char *text, void *user); /* each thing that was assumed or dropped in the vehicle's file */
    void *user;
} halo_replay_options;

/* Flies a command file (t,u1,u2,...) from rest in float64, and gives the trajectory as CSV, a row for each of its
 * rows. `options` may be NULL. */
HALO_API halo_status halo_replay(const char *vehicle, const char *commands_path, const halo_replay_options *options,
                                 char **csv, halo_message *message);

/* ---- Speed */

typedef struct {
    const char *key;  /* such as "sim_steps_per_s" */
    const char *work; /* what was timed, in words */
    double value;
} halo_timing;

/* The name of each part that can be timed; NULL past the last. */
HALO_API const char *halo_bench_part(int index);
/* Those that run on a GPU. */
HALO_API const char *halo_bench_cuda_part(int index);
/* Times one part, for a few seconds at most. */
HALO_API halo_status halo_bench(const char *part, int threads, halo_timing *timing, halo_message *message);
/* The kernels in use: "avx512", "avx2" or "portable". */
HALO_API const char *halo_instruction_set(void);
/* Uses no wider kernels than those named. Call before anything else. */
HALO_API halo_status halo_instruction_set_limit(const char *name, halo_message *message);

#ifdef __cplusplus
}
#endif

#endif
