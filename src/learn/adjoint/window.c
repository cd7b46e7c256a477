#include "learn/adjoint/window.h"

#include "base/status.h"
#include "learn/adjoint/follower_file.h"
#include "nn/mlp_backward.h"

#include <string.h>

enum { ROWS = HALO_MAX_BATCH, MAX_RECORDED_SUBSTEPS = 2000000 };

struct halo_window_shard {
    halo_tape *tapes[ROWS]; /* one for each block of lanes */
    halo_random random;
    float *inputs, *hidden; /* of each decision */
    float *d_hidden, *gradient;
    halo_window_score *sums;
};

static int tape_count(const halo_adjoint_window *window) { return ROWS / window->kernel->lanes; }

static void create_shard(const halo_adjoint_window *window, halo_window_shard *shard, halo_arena *memory) {
    const halo_mlp *network = &window->follower->network;
    for (int i = 0; i < tape_count(window); i++)
        shard->tapes[i] = window->kernel->create(&window->setup, memory);
    shard->inputs = HALO_TAKE(memory, float, (size_t)window->setup.window *ROWS * network->widths[0]);
    shard->hidden = HALO_TAKE(memory, float, halo_mlp_scratch_floats(network, window->setup.window * ROWS));
    shard->d_hidden = HALO_TAKE(memory, float, halo_mlp_scratch_floats(network, ROWS));
}

/* Whole cache lines, so that threads write to none in common. */
static size_t outcome_size(const halo_adjoint_window *window) {
    const size_t bytes =
        sizeof(halo_window_score) + halo_mlp_parameter_count(&window->follower->network) * sizeof(float);
    return (bytes + 63) / 64 * 64;
}

halo_status halo_window_share(halo_adjoint_window *window, halo_ranks *ranks, halo_arena *memory,
                              halo_message *message) {
    const int count = halo_ranks_count(ranks), each = (window->shard_count + count - 1) / count;
    window->ranks = ranks;
    window->each = each;
    window->first_own = halo_ranks_own(ranks) * each;
    window->end_own = window->first_own + each < window->shard_count ? window->first_own + each : window->shard_count;
    if (!(window->outcomes = halo_arena_take(memory, (size_t)count * each, outcome_size(window))))
        return halo_out_of_memory(message);
    for (int i = 0; i < window->shard_count; i++) {
        window->shards[i].sums = (halo_window_score *)(void *)(window->outcomes + (i + 1) * outcome_size(window)) - 1;
        window->shards[i].gradient = (void *)(window->outcomes + i * outcome_size(window));
    }
    return HALO_OK;
}

halo_status halo_window_init(halo_adjoint_window *window, const halo_scenario *scenario, const halo_follower *follower,
                             halo_random random, halo_arena *memory, halo_message *message) {
    *window = (halo_adjoint_window){
        .follower = follower,
        .kernel = scenario->precision == HALO_FLOAT64 ? &halo_tape_kernel_float64 : HALO_ISA_CHOOSE(halo_tape_kernel),
        .setup = {.scenario = scenario,
                  .tuning = follower->tuning,
                  .weights = scenario->adjoint.cost,
                  .window = scenario->adjoint.window,
                  .steps_per_decision = halo_follower_steps(follower, scenario->step)},
        .shard_count = (scenario->adjoint.environments + ROWS - 1) / ROWS,
    };
    halo_tape_setup *setup = &window->setup;
    halo_conditions_frame(scenario, &setup->frame);
    const double substeps = (double)halo_window_frames(window) * setup->steps_per_decision * setup->frame.substeps;
    if (substeps > MAX_RECORDED_SUBSTEPS)
        return halo_refuse(
            message, "adjoint.environments x adjoint.window is %.0f steps of the physics to record; keep it to %d",
            substeps, MAX_RECORDED_SUBSTEPS);
    HALO_TRY(halo_syllabus_init(&window->syllabus, scenario, random, memory, message));
    if (!window->syllabus.sways) /* it has to head into a cross-current, so its heading must give way */
        setup->weights.heading /= 40;
    window->gradient = HALO_TAKE(memory, float, halo_mlp_parameter_count(&follower->network));
    window->shards = HALO_TAKE(memory, halo_window_shard, window->shard_count);
    for (int i = 0; i < window->shard_count && !memory->failed; i++)
        create_shard(window, &window->shards[i], memory);
    return memory->failed ? halo_out_of_memory(message) : halo_window_share(window, NULL, memory, message);
}

int halo_window_frames(const halo_adjoint_window *window) { return window->shard_count * ROWS * window->setup.window; }

void halo_window_restart(const halo_syllabus *syllabus, const halo_tape_kernel *kernel, halo_tape *tape, int lane,
                         halo_random random) {
    halo_exercise exercise;
    halo_exercise_draw(syllabus, random, &exercise);
    halo_hull hull;
    halo_conditions_hull(syllabus->scenario, &exercise.conditions, &hull);
    kernel->start(tape, lane, &exercise, &hull);
}

static void restart(const halo_adjoint_window *window, halo_window_shard *shard, int row) {
    const int lanes = window->kernel->lanes;
    halo_window_restart(&window->syllabus, window->kernel, shard->tapes[row / lanes], row % lanes,
                        (halo_random){halo_random_bits(&shard->random)});
}

void halo_window_scatter(halo_adjoint_window *window, halo_random random) {
    for (int i = 0; i < window->shard_count; i++) {
        window->shards[i].random = halo_random_fork(random, i);
        for (int row = 0; row < ROWS; row++)
            restart(window, &window->shards[i], row);
    }
}

/* The network's part in one decision of a shard. */
static halo_mlp_pass pass_of(const halo_adjoint_window *window, const halo_window_shard *shard, int decision) {
    const halo_mlp *network = &window->follower->network;
    const int inputs = network->widths[0];
    return (halo_mlp_pass){.mlp = network,
                           .parameters = window->follower->parameters,
                           .input = shard->inputs + (ptrdiff_t)decision * ROWS * inputs,
                           .input_stride = inputs,
                           .hidden = shard->hidden + halo_mlp_scratch_floats(network, decision * ROWS),
                           .d_hidden = shard->d_hidden,
                           .output_stride = network->widths[network->layers],
                           .d_input_columns = inputs,
                           .d_input_stride = inputs};
}

static void decide(const halo_adjoint_window *window, halo_window_shard *shard, int decision) {
    const halo_mlp_pass pass = pass_of(window, shard, decision);
    const ptrdiff_t lanes = window->kernel->lanes;
    float outputs[ROWS * HALO_MAX_THRUSTERS];
    for (int i = 0; i < tape_count(window); i++)
        window->kernel->observe(shard->tapes[i], decision, (float *)pass.input + i * lanes * pass.input_stride);
    halo_mlp_forward(pass.mlp, pass.parameters, ROWS, pass.input, pass.input_stride, outputs, pass.output_stride,
                     pass.hidden);
    for (int i = 0; i < tape_count(window); i++)
        window->kernel->act(shard->tapes[i], decision, outputs + i * lanes * pass.output_stride);
}

static void decide_reverse(const halo_adjoint_window *window, halo_window_shard *shard, int decision) {
    halo_mlp_pass pass = pass_of(window, shard, decision);
    const ptrdiff_t lanes = window->kernel->lanes;
    float d_outputs[ROWS * HALO_MAX_THRUSTERS], d_inputs[ROWS * HALO_FOLLOWER_MAX_INPUTS];
    for (int i = 0; i < tape_count(window); i++)
        window->kernel->act_reverse(shard->tapes[i], decision, d_outputs + i * lanes * pass.output_stride);
    pass.d_output = d_outputs;
    pass.d_input = memset(d_inputs, 0, sizeof(float) * ROWS * pass.input_stride);
    halo_mlp_backward(&pass, ROWS, shard->gradient);
    for (int i = 0; i < tape_count(window); i++)
        window->kernel->observe_reverse(shard->tapes[i], decision, d_inputs + i * lanes * pass.input_stride);
}

void halo_window_score_add(halo_window_score *sums, halo_window_score part) {
    sums->cost += part.cost;
    sums->error += part.error;
    sums->ended += part.ended;
    sums->failed += part.failed;
}

static void fly_shard(const halo_adjoint_window *window, halo_window_shard *shard) {
    memset(shard->gradient, 0, halo_mlp_parameter_count(&window->follower->network) * sizeof(float));
    for (int decision = 0; decision < window->setup.window; decision++)
        decide(window, shard, decision);
    for (int decision = window->setup.window - 1; decision >= 0; decision--)
        decide_reverse(window, shard, decision);
    *shard->sums = (halo_window_score){0};
    const int lanes = window->kernel->lanes;
    for (int row = 0; row < ROWS; row++) {
        const halo_tape_result result = window->kernel->result(shard->tapes[row / lanes], row % lanes);
        halo_window_score_add(shard->sums, (halo_window_score){result.cost, result.error, result.over, result.failed});
        if (result.over)
            restart(window, shard, row);
    }
}

halo_window_score halo_window_fly(halo_adjoint_window *window) {
#pragma omp parallel for schedule(static)
    for (int i = window->first_own; i < window->end_own; i++)
        fly_shard(window, &window->shards[i]);
    if (!halo_ranks_gather(window->ranks, window->outcomes, window->each * outcome_size(window)))
        window->shards->gradient[0] = NAN;

    const size_t count = halo_mlp_parameter_count(&window->follower->network);
    const double share = 1.0 / halo_window_frames(window);
    halo_window_score score = {0};
    memset(window->gradient, 0, count * sizeof(float));
    for (const halo_window_shard *shard = window->shards; shard < window->shards + window->shard_count; shard++) {
        halo_window_score_add(&score, *shard->sums);
        for (size_t i = 0; i < count; i++)
            window->gradient[i] += (float)share * shard->gradient[i];
    }
    score.cost *= share;
    score.error *= share;
    return score;
}
