#include "learn/tune/tune.h"

#include "learn/checkpoint.h"

#include <omp.h>

enum { USUAL_EPISODES = 16 };

/* Candidates that are flown together, each given as the powers of e that multiply the gains. */
typedef struct {
    int count;
    double powers[HALO_MAX_TUNE_POPULATION][HALO_CMA_MAX_SIZE];
    double costs[HALO_MAX_TUNE_POPULATION];
    double frames;
} batch;

typedef struct {
    halo_tuning *tuning;
    const char *folder;
    halo_curve *curve;
    halo_meter *meter;
    batch *candidates;
} search;

/* Returns the sum of the squares of how far the powers lay beyond their bounds. */
static double apply(const halo_tuning *t, const double *powers, halo_scenario *candidate) {
    const double reach = log(t->start.tune.reach);
    double squares = 0, excess;
    *candidate = t->start;
    for (int i = 0; i < t->gains.count; i++) {
        double *value = halo_gain_in(candidate, t->gains.items[i]);
        const double power = fmin(fmax(powers[i], -reach), reach);
        if (power == 0)
            continue;
        *value = halo_gain_scaled(t->gains.items[i], *value, power, &excess);
        squares += pow(excess + fabs(powers[i] - power), 2);
    }
    return squares;
}

static double cost_of(const halo_tuning *t, const halo_trial *trial) {
    return halo_tuning_cost(&t->objective, t->start.tune.command_rate, trial, &t->untuned);
}

/* A candidate that cannot be built, or that goes non-finite, costs infinitely much. */
static halo_status fly_batch(const search *s, halo_message *message) {
    const halo_tuning *t = s->tuning;
    batch *b = s->candidates;
    halo_status status = HALO_OK;
    double frames = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : frames)
    for (int i = 0; i < b->count; i++) {
        halo_status so_far;
        if (omp_get_thread_num() == 0 && status == HALO_OK) {
            const double done = (t->cma.state.generation + (t->cma.size ? (double)i / b->count : 0));
            so_far = halo_meter_report(s->meter, done / t->start.tune.generations, message);
#pragma omp atomic write
            status = so_far;
        }
#pragma omp atomic read
        so_far = status;
        halo_scenario candidate;
        halo_trial trial = {0};
        omp_set_num_threads(1); /* for this thread's evaluation only */
        apply(t, b->powers[i], &candidate);
        const bool flew =
            so_far == HALO_OK && halo_trial_fly(&candidate, t->gains.controller, &trial, &(halo_message){0}) == HALO_OK;
        b->costs[i] = flew ? cost_of(t, &trial) : INFINITY;
        frames += trial.frames;
    }
    b->frames = frames;
    return status;
}

/* Drops the gains that change nothing when moved either way, such as those of another controller in the same group. */
static halo_status drop_idle_gains(const search *s, halo_message *message) {
    halo_tuning *t = s->tuning;
    batch *b = s->candidates;
    b->count = 2 * t->gains.count;
    for (int i = 0; i < b->count; i++)
        b->powers[i][i / 2] = (i % 2 ? 2 : -2) * log(t->start.tune.spread);
    HALO_TRY(fly_batch(s, message));
    int kept = 0;
    for (int i = 0; i < b->count; i += 2)
        if (b->costs[i] != t->least_cost || b->costs[i + 1] != t->least_cost)
            t->gains.items[kept++] = t->gains.items[i / 2];
    t->gains.count = kept;
    if (kept == 0)
        return halo_refuse(message, "none of the keys searched changes how %s does in %s; choose others with tune.keys",
                           t->gains.controller->name, t->start.name);
    return HALO_OK;
}

static halo_status set_up(const search *s, const halo_scenario *scenario, halo_message *message) {
    halo_tuning *t = s->tuning;
    const halo_tune_settings *settings = &scenario->tune;
    t->scenario = scenario;
    t->start = *scenario;
    t->start.episodes = settings->episodes ? settings->episodes : (int)fmin(scenario->episodes, USUAL_EPISODES);
    t->best = t->start;
    HALO_TRY(halo_gains_choose(scenario, &t->gains, message));
    HALO_TRY(halo_objective_of(scenario, &t->objective, message));
    HALO_TRY(halo_trial_fly(&t->start, t->gains.controller, &t->untuned, message));
    t->least_cost = cost_of(t, &t->untuned);
    if (!isfinite(t->least_cost))
        return halo_refuse(message,
                           "%s has no value in %s for what is to be minimised; choose others with tune.metrics",
                           t->gains.controller->name, scenario->name);
    HALO_TRY(drop_idle_gains(s, message));
    halo_cma_init(&t->cma, t->gains.count, settings->population, log(settings->spread),
                  halo_stream_random(scenario, HALO_STREAM_TRAINING));
    return HALO_OK;
}

static void list_search(halo_tuning *t, halo_contents *contents) {
    const halo_stored_tensor tensors[] = {
        {"training.least_cost", HALO_F64, 1, {1}, &t->least_cost},
        {"training.search", HALO_F64, 1, {sizeof t->cma.state / sizeof(double)}, &t->cma.state},
    };
    halo_contents_add(contents, tensors, HALO_COUNT(tensors));
}

static halo_status save_checkpoint(const search *s, halo_message *message) {
    halo_contents contents = {0};
    halo_gains_list(&s->tuning->gains, &s->tuning->best, &contents);
    list_search(s->tuning, &contents);
    return halo_checkpoint_save(s->folder, HALO_KIND_TUNED, s->tuning->scenario, &contents, s->curve, message);
}

static halo_status restore(halo_tuning *t, const halo_controller_file *file, halo_message *message) {
    halo_contents contents = {0};
    list_search(t, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    if (!halo_is_count(t->cma.state.generation, t->start.tune.generations))
        return halo_checkpoint_damaged(file, message);
    return halo_gains_read(file, &t->gains, &t->best, message);
}

static halo_status run_generation(const search *s, halo_message *message) {
    halo_tuning *t = s->tuning;
    batch *b = s->candidates;
    b->count = t->cma.population;
    for (int i = 0; i < b->count; i++)
        halo_cma_candidate(&t->cma, i, b->powers[i]);
    HALO_TRY(fly_batch(s, message));
    for (int i = 0; i < b->count; i++) {
        halo_scenario candidate;
        const double excess = apply(t, b->powers[i], &candidate);
        if (b->costs[i] < t->least_cost) {
            t->least_cost = b->costs[i];
            t->best = candidate;
        }
        b->costs[i] *= 1 + 0.1 * excess; /* beyond a bound the cost is flat, and would not lead back */
    }
    double *row = halo_curve_add(s->curve, HALO_NO_STAGE, halo_curve_frames(s->curve) + b->frames);
    if (!row)
        return halo_out_of_memory(message);
    row[HALO_CURVE_MEDIAN_COST] = halo_cma_advance(&t->cma, b->costs);
    row[HALO_CURVE_BEST_COST] = t->least_cost;
    row[HALO_CURVE_GENERATION] = t->cma.state.generation;
    row[HALO_CURVE_STEP_SIZE] = halo_cma_spread(&t->cma);
    return save_checkpoint(s, message);
}

/* `checkpoint` is NULL for a new run. */
static halo_status run(const search *s, const halo_scenario *scenario, const halo_controller_file *checkpoint,
                       halo_message *message) {
    halo_tuning *t = s->tuning;
    const halo_status status = set_up(s, scenario, message);
    if (!checkpoint && (status == HALO_OK || status == HALO_INTERRUPTED))
        HALO_TRY(save_checkpoint(s, message));
    HALO_TRY(status);
    if (checkpoint && s->curve->count > 0) /* before its first generation, a search holds nothing */
        HALO_TRY(restore(t, checkpoint, message));
    while (t->cma.state.generation < scenario->tune.generations)
        HALO_TRY(run_generation(s, message));
    halo_contents contents = {0};
    halo_path path;
    halo_gains_list(&t->gains, &t->best, &contents);
    HALO_TRY(halo_path_join(s->folder, HALO_CONTROLLER_FILE, &path, message));
    return halo_controller_file_save(path.text, HALO_KIND_TUNED, scenario, &contents, message);
}

halo_status halo_tune(halo_tuning *tuning, const halo_scenario *scenario, const char *folder, bool resume,
                      halo_curve *curve, halo_meter *meter, halo_message *message) {
    halo_arena memory = {0};
    const search s = {tuning, folder, curve, meter, HALO_TAKE(&memory, batch, 1)};
    halo_controller_file checkpoint = {0};
    halo_status status = s.candidates ? HALO_OK : halo_out_of_memory(message);
    if (status == HALO_OK && resume)
        status = halo_checkpoint_open(folder, HALO_KIND_TUNED, scenario, &checkpoint, curve, message);
    if (status == HALO_OK)
        status = run(&s, scenario, resume ? &checkpoint : NULL, message);
    halo_controller_file_close(&checkpoint);
    halo_arena_free(&memory);
    return status;
}
