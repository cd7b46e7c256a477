/* The measurements that need C. bench/run.py builds this for the processor that it runs on, and reads the one JSON
 * object that each use prints. */
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <halocline/environment.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REPEATS = 3 };

static halo_message message;

static void check(halo_status status) {
    if (status != HALO_OK) {
        fprintf(stderr, "%s\n", message.text);
        exit((int)status);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int whole(const char *text) { return (int)strtol(text, NULL, 10); }

/* ---- kernels */

static void kernels(char **words) {
    (void)words;
    printf("{\"kernels\": \"%s\"}\n", halo_instruction_set());
}

/* ---- peak THREADS: float32 multiply-adds that wait neither for memory nor for each other. */

#if defined __AVX512F__
enum { LANES = 16, CHAINS = 12 };
#elif defined __AVX__
enum { LANES = 8, CHAINS = 12 };
#else
enum { LANES = 4, CHAINS = 24 };
#endif
enum { ROUNDS = 10000000 };
typedef float vector __attribute__((vector_size(sizeof(float) * LANES)));

static void multiply_and_add(void) {
    volatile vector unknown = (vector){0} + 0.5F;
    const vector factor = unknown;
    vector chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chains[i] = unknown;
    for (int round = 0; round < ROUNDS; round++)
#pragma GCC unroll 24
        for (int i = 0; i < CHAINS; i++)
            chains[i] = chains[i] * factor + factor;
    for (int i = 0; i < CHAINS; i++)
        unknown = chains[i];
}

static void peak(char **words) {
    const int threads = whole(words[0]);
    double least = INFINITY;
    for (int repeat = 0; repeat < 5 * REPEATS; repeat++) {
        const double began = now();
#pragma omp parallel num_threads(threads)
        multiply_and_add();
        least = fmin(least, now() - began);
    }
    printf("{\"flop_per_s\": %g}\n", 2.0 * LANES * CHAINS * ROUNDS * threads / least);
}

/* ---- run OUTPUT COMMAND...: its wall time and peak memory. A child of Python would be charged Python's memory. */

static void run(char **words) {
    const double began = now();
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(words[0], O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
        execvp(words[1], words + 1);
        perror(words[1]);
        _exit(1);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        exit(1);
    printf("{\"seconds\": %g, \"megabytes\": %g}\n", now() - began, 1.024e-3 * (double)usage.ru_maxrss);
}

/* ---- steps SCENARIO VEHICLE ENVIRONMENTS CALLS: one physics step a call, under commands of 0.3. */

static void steps(char **words) {
    const halo_environment_options options = {.count = whole(words[2]), .steps_per_decision = 1};
    const int calls = whole(words[3]);
    halo_scenario *scenario;
    halo_environment_batch *batch;
    check(halo_scenario_load(words[0], &(halo_scenario_changes){.vehicle = *words[1] ? words[1] : NULL}, &scenario,
                             &message));
    check(halo_environment_create(scenario, &options, &batch, &message));
    const halo_environment_shape shape = halo_environment_shape_of(scenario);
    const size_t count = options.count;
    const halo_environment_outputs out = {calloc(count * shape.observations, sizeof(float)),
                                          calloc(count, sizeof(float)), calloc(count, 1), calloc(count, 1),
                                          calloc(count, 1)};
    float *commands = calloc(count * shape.commands, sizeof(float));
    for (size_t i = 0; i < count * shape.commands; i++)
        commands[i] = 0.3F;
    check(halo_environment_reset(batch, NULL, NULL, out.observations, &message));
    double least = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double began = now();
        for (int i = 0; i < calls; i++)
            check(halo_environment_step(batch, commands, &out, &message));
        least = fmin(least, now() - began);
    }
    printf("{\"steps_per_s\": %g}\n", (double)count * calls / least);
}

/* ---- decide SCENARIO CONTROLLER SETTING...: the controller's own time in closed loop, on one thread. */

static const halo_controller_callbacks *timed;
static double deciding, decisions;

static void act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    const double began = now();
    timed->act(context, count, states, measurements, commands, scratch);
    deciding += now() - began;
    decisions += count;
}

static halo_scenario *scenario_with(const char *name, char **settings) {
    halo_scenario_changes changes = {.settings = (const char *const *)settings};
    while (settings[changes.setting_count])
        changes.setting_count++;
    halo_scenario *scenario;
    check(halo_scenario_load(name, &changes, &scenario, &message));
    return scenario;
}

static double seconds_to_simulate(const halo_scenario *scenario, const halo_controller *controller, int threads,
                                  const char *out) {
    halo_results *results;
    const double began = now();
    check(halo_simulate(scenario, controller, &(halo_run_options){.threads = threads, .out = out}, &results, &message));
    halo_results_free(results);
    return now() - began;
}

static void decide(char **words) {
    halo_controller *loaded, *wrapped;
    check(halo_controller_load(words[1], scenario_with(words[0], words + 2), &loaded, &message));
    /* Once wrapped it is a user's controller, whose run would refuse a first setting that is the supervisor's. */
    const halo_scenario *scenario = scenario_with(words[0], words + 2 + (strstr(words[2], "supervisor.") != NULL));
    timed = halo_controller_callbacks_of(loaded);
    halo_controller_callbacks callbacks = *timed;
    callbacks.act = act;
    check(halo_controller_create(&callbacks, &wrapped, &message));
    seconds_to_simulate(scenario, wrapped, 1, NULL);
    printf("{\"decision_us\": %g}\n", 1e6 * deciding / decisions);
}

/* ---- simulate SCENARIO CONTROLLER THREADS [SETTING...]: a run without its files. */

static void simulate(char **words) {
    const halo_scenario *scenario = scenario_with(words[0], words + 3);
    halo_controller *controller;
    check(halo_controller_load(words[1], scenario, &controller, &message));
    printf("{\"seconds\": %g}\n", seconds_to_simulate(scenario, controller, whole(words[2]), NULL));
}

/* ---- report SCENARIO CONTROLLER FOLDER [SETTING...]: a run without its files, and with them. */

static void report(char **words) {
    const halo_scenario *scenario = scenario_with(words[0], words + 3);
    halo_controller *controller;
    check(halo_controller_load(words[1], scenario, &controller, &message));
    double without = INFINITY, with = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        char folder[4096];
        snprintf(folder, sizeof folder, "%s/%d", words[2], repeat);
        without = fmin(without, seconds_to_simulate(scenario, controller, 1, NULL));
        with = fmin(with, seconds_to_simulate(scenario, controller, 1, folder));
    }
    printf("{\"without\": %g, \"with\": %g}\n", without, with);
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        int least_words;
        void (*measure)(char **words);
    } uses[] = {{"kernels", 0, kernels}, {"simulate", 3, simulate}, {"peak", 1, peak},    {"run", 2, run},
                {"steps", 4, steps},     {"decide", 3, decide},     {"report", 3, report}};
    const char *widest = getenv("HALOCLINE_ISA");
    if (widest)
        check(halo_instruction_set_limit(widest, &message));
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (count >= 2 + uses[i].least_words && strcmp(words[1], uses[i].name) == 0) {
            uses[i].measure(words + 2);
            return 0;
        }
    fputs("The uses of this program are described in bench/speed/probe.c.\n", stderr);
    return 2;
}
