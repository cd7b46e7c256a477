/* Threads first share the rows: forward, loss, and back to every layer's output. They then share the MLPs' weights.
 * DADE's activations are too many to keep for a whole minibatch, so each shard finds its own gradient of DADE. */
#include "nn/darrl_trainer.h"

#include <omp.h>

#include "base/arena.h"
#include "nn/dade_backward.h"
#include "nn/mlp_backward.h"

enum { ACTOR, CRITIC, ENCODER, MLPS };

/* One thread's memory for DADE. */
typedef struct {
    halo_dade_tape tape;
    halo_dade_slopes *slopes;
} workspace;

struct halo_darrl_trainer {
    halo_arena arena;
    halo_darrl network;
    int threads;
    halo_mlp_pass passes[MLPS];
    /* A row for each of the minibatch's. */
    float *input, *features, *trunk, *d_trunk, *means, *d_means, *values, *d_values;
    halo_history *histories;
    halo_random *dropout;
    /* One for each shard. */
    float *d_log_std;
    halo_dade_gradient *dade_gradients;

    halo_dade_trainable *dade;
    workspace *workspaces;
};

static float *take_rows(halo_darrl_trainer *trainer, int rows, int stride) {
    return HALO_TAKE(&trainer->arena, float, (size_t)rows *(size_t)stride);
}

static halo_mlp_pass take_pass(halo_darrl_trainer *trainer, const halo_mlp *mlp, int rows, const float *input,
                               const float *d_output, int output_stride) {
    halo_mlp_pass pass = {mlp, .input = input, .input_stride = halo_row_stride(mlp->widths[0]), .d_output = d_output,
                          .output_stride = output_stride};
    pass.hidden = take_rows(trainer, rows, halo_mlp_hidden_stride(mlp));
    pass.d_hidden = take_rows(trainer, rows, halo_mlp_hidden_stride(mlp));
    return pass;
}

static void take_mlps(halo_darrl_trainer *trainer, int rows) {
    const halo_darrl *network = &trainer->network;
    const int input_stride = halo_row_stride(network->state_width + HALO_DARRL_COMMAND);
    const int trunk_stride = halo_darrl_trunk_stride(network);
    trainer->input = take_rows(trainer, rows, input_stride);
    trainer->trunk = take_rows(trainer, rows, trunk_stride);
    trainer->d_trunk = take_rows(trainer, rows, trunk_stride);
    trainer->means = take_rows(trainer, rows, network->actions);
    trainer->d_means = take_rows(trainer, rows, network->actions);
    trainer->values = take_rows(trainer, rows, 1);
    trainer->d_values = take_rows(trainer, rows, 1);
    trainer->d_log_std = take_rows(trainer, halo_shard_count(rows), halo_row_stride(network->actions));

    halo_mlp_pass *passes = trainer->passes;
    passes[ACTOR] = take_pass(trainer, &network->actor, rows, trainer->trunk, trainer->d_means, network->actions);
    passes[CRITIC] = take_pass(trainer, &network->critic, rows, trainer->trunk, trainer->d_values, 1);
    passes[ENCODER] = take_pass(trainer, &network->encoder, rows, trainer->input, trainer->d_trunk, trunk_stride);
    passes[ENCODER].input_stride = input_stride;
    passes[ACTOR].d_input = passes[CRITIC].d_input = trainer->d_trunk;
    passes[ACTOR].d_input_stride = passes[CRITIC].d_input_stride = trunk_stride;
}

static void take_dade(halo_darrl_trainer *trainer, int rows) {
    const halo_dade *dade = &trainer->network.dade;
    halo_arena *arena = &trainer->arena;
    trainer->features = take_rows(trainer, rows, HALO_DADE_FEATURES);
    trainer->histories = HALO_TAKE(arena, halo_history, rows);
    trainer->dropout = HALO_TAKE(arena, halo_random, rows);
    trainer->dade_gradients = HALO_TAKE(arena, halo_dade_gradient, halo_shard_count(rows));
    trainer->dade = HALO_TAKE(arena, halo_dade_trainable, 1);
    trainer->workspaces = HALO_TAKE(arena, workspace, trainer->threads);
    for (int i = 0; i < trainer->threads && !arena->failed; i++) {
        float *tape = HALO_TAKE(arena, float, halo_dade_tape_in(dade, HALO_SHARD_ROWS, true, NULL).floats);
        trainer->workspaces[i].tape = halo_dade_tape_in(dade, HALO_SHARD_ROWS, true, tape);
        trainer->workspaces[i].slopes = HALO_TAKE(arena, halo_dade_slopes, 1);
    }
}

halo_darrl_trainer *halo_darrl_trainer_create(const halo_darrl *network, int max_rows) {
    halo_arena arena = {0};
    halo_darrl_trainer *trainer = HALO_TAKE(&arena, halo_darrl_trainer, 1);
    if (!trainer)
        return NULL;
    *trainer = (halo_darrl_trainer){.arena = arena, .network = *network, .threads = omp_get_max_threads()};
    take_mlps(trainer, max_rows);
    if (halo_dade_present(&network->dade))
        take_dade(trainer, max_rows);
    if (!trainer->arena.failed)
        return trainer;
    halo_darrl_trainer_free(trainer);
    return NULL;
}

void halo_darrl_trainer_free(halo_darrl_trainer *trainer) {
    if (trainer) {
        halo_arena arena = trainer->arena;
        halo_arena_free(&arena);
    }
}

static bool trains_dade(const halo_darrl_trainer *trainer, const halo_darrl_minibatch *batch) {
    return trainer->dade && !batch->input.features;
}

/* Copies the samples of rows [first, first + count) side by side. */
static halo_darrl_input gather(const halo_darrl_trainer *trainer, const halo_darrl_minibatch *batch, int first,
                               int count) {
    const halo_darrl_input *from = &batch->input;
    const int stride = trainer->passes[ENCODER].input_stride;
    halo_darrl_input to = {.rows = trainer->input + (ptrdiff_t)first * stride, .stride = stride};
    halo_gather(batch->samples, first, count,
                (size_t)(trainer->network.state_width + HALO_DARRL_COMMAND) * sizeof(float), from->rows,
                (size_t)from->stride * sizeof(float), trainer->input, (size_t)stride * sizeof(float));
#define GATHER(member, width)                                                                       \
    do {                                                                                            \
        const size_t size = (width) * sizeof *from->member;                                         \
        halo_gather(batch->samples, first, count, size, from->member, size, trainer->member, size); \
        to.member = trainer->member + (ptrdiff_t)first * (width);                                   \
    } while (0)
    if (trains_dade(trainer, batch)) {
        GATHER(histories, 1);
        if (from->dropout)
            GATHER(dropout, 1);
    } else if (trainer->dade) {
        GATHER(features, HALO_DADE_FEATURES);
    }
#undef GATHER
    return to;
}

static void find_loss(const halo_darrl_trainer *trainer, const halo_darrl_minibatch *batch, halo_shard shard) {
    const int actions = trainer->network.actions;
    const halo_darrl_heads heads = {
        .means = trainer->means + (ptrdiff_t)shard.first * actions,
        .values = trainer->values + shard.first,
        .d_means = trainer->d_means + (ptrdiff_t)shard.first * actions,
        .d_values = trainer->d_values + shard.first,
        .d_log_std = trainer->d_log_std + (ptrdiff_t)shard.index * halo_row_stride(actions),
    };
    memset(heads.d_log_std, 0, (size_t)actions * sizeof(float));
    batch->loss(batch->context, shard, &heads);
}

static float *hidden_from(const halo_mlp_pass *pass, int row) {
    return pass->hidden + halo_mlp_scratch_floats(pass->mlp, row);
}

static void run_block(const halo_darrl_trainer *trainer, const float *parameters, const halo_darrl_minibatch *batch,
                      int first, int count) {
    const halo_darrl *network = &trainer->network;
    const halo_mlp_pass *passes = trainer->passes;
    const workspace *own = trains_dade(trainer, batch) ? &trainer->workspaces[omp_get_thread_num()] : NULL;
    const int stride = halo_darrl_trunk_stride(network);
    const halo_darrl_input input = gather(trainer, batch, first, count);
    const halo_darrl_output output = {trainer->means + (ptrdiff_t)first * network->actions, trainer->values + first,
                                      NULL};
    const halo_darrl_tape tape = {trainer->trunk + (ptrdiff_t)first * stride, hidden_from(&passes[ENCODER], first),
                                  hidden_from(&passes[ACTOR], first), hidden_from(&passes[CRITIC], first),
                                  own ? own->tape : (halo_dade_tape){.floats = 0}};
    halo_darrl_record(network, parameters, (const float *)trainer->dade, count, &input, &output, &tape);
    for (int row = first; row < first + count; row += HALO_SHARD_ROWS)
        find_loss(trainer, batch, halo_shard_at(row, batch->rows));

    float *d_trunk = trainer->d_trunk + (ptrdiff_t)first * stride;
    memset(d_trunk, 0, (size_t)count * (size_t)stride * sizeof *d_trunk);
    for (int i = 0; i < MLPS; i++)
        halo_mlp_propagate(&passes[i], first, count);
    if (own)
        halo_dade_backward(&(halo_dade_pass){&network->dade, trainer->dade, count, input.histories, input.dropout,
                                             &own->tape, d_trunk + HALO_DARRL_CODE, stride, own->slopes},
                           &trainer->dade_gradients[first / HALO_SHARD_ROWS]);
}

/* Called by the whole team: adds the shards' gradients, in order, into the first. */
static void sum_dade_gradients(halo_dade_gradient *gradients, int shards) {
    enum { FLOATS = sizeof *gradients / sizeof(float), CHUNK = 2048 };
    float *sum = (float *)gradients;
#pragma omp for schedule(dynamic)
    for (int first = 0; first < FLOATS; first += CHUNK)
        for (int shard = 1; shard < shards; shard++) {
            const float *part = (const float *)&gradients[shard];
            const int end = first + CHUNK < FLOATS ? first + CHUNK : FLOATS;
            for (int i = first; i < end; i++)
                sum[i] += part[i];
        }
}

void halo_darrl_gradient(halo_darrl_trainer *trainer, const float *parameters, const halo_darrl_minibatch *batch,
                         float *gradient) {
    const halo_darrl *network = &trainer->network;
    const size_t offsets[MLPS] = {
        [ACTOR] = network->actor_at, [CRITIC] = network->critic_at, [ENCODER] = network->encoder_at};
    const int rows = batch->rows, shards = halo_shard_count(rows);
    const int threads = omp_get_max_threads() < trainer->threads ? omp_get_max_threads() : trainer->threads;
    const bool with_dade = trains_dade(trainer, batch);
    const int block = with_dade ? HALO_SHARD_ROWS : halo_block_rows(rows, threads);
    for (int i = 0; i < MLPS; i++)
        trainer->passes[i].parameters = parameters + offsets[i];
    trainer->passes[ACTOR].d_input_columns = trainer->passes[CRITIC].d_input_columns =
        HALO_DARRL_CODE + (with_dade ? HALO_DADE_FEATURES : 0);
    if (with_dade)
        halo_dade_prepare_trainable(&network->dade, parameters + network->dade_at, trainer->dade);

#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(dynamic)
        for (int first = 0; first < rows; first += block)
            run_block(trainer, parameters, batch, first, rows - first < block ? rows - first : block);
        if (with_dade)
            sum_dade_gradients(trainer->dade_gradients, shards);
#pragma omp single nowait
        if (with_dade)
            halo_dade_unfold(&network->dade, parameters + network->dade_at, &trainer->dade->folded,
                             trainer->dade_gradients, gradient + network->dade_at);
        else
            memset(gradient + network->dade_at, 0, (network->parameter_count - network->dade_at) * sizeof *gradient);
        for (int i = 0; i < MLPS; i++)
            halo_mlp_share_gradient(&trainer->passes[i], rows, gradient + offsets[i]);
    }
    halo_sum_rows(shards, network->actions, halo_rows(trainer->d_log_std, halo_row_stride(network->actions)), 1, false,
                  gradient + network->log_std_at);
}
