#include "nn/mlp_trainer.h"

#include <omp.h>

#include "base/arena.h"
#include "layers/matrix.h"
#include "nn/mlp_backward.h"

struct halo_mlp_trainer {
    halo_arena arena;
    halo_mlp mlp;
    float *input, *hidden, *d_hidden, *output, *d_output; /* a row for each of the minibatch's */
};

halo_mlp_trainer *halo_mlp_trainer_create(const halo_mlp *mlp, int max_rows) {
    halo_arena arena = {0};
    halo_mlp_trainer *trainer = HALO_TAKE(&arena, halo_mlp_trainer, 1);
    const size_t rows = (size_t)max_rows, outputs = (size_t)mlp->widths[mlp->layers];
    halo_mlp_trainer made = {.mlp = *mlp};
    made.input = HALO_TAKE(&arena, float, rows *(size_t)halo_row_stride(mlp->widths[0]));
    made.hidden = HALO_TAKE(&arena, float, halo_mlp_scratch_floats(mlp, max_rows));
    made.d_hidden = HALO_TAKE(&arena, float, halo_mlp_scratch_floats(mlp, max_rows));
    made.output = HALO_TAKE(&arena, float, rows *outputs);
    made.d_output = HALO_TAKE(&arena, float, rows *outputs);
    if (arena.failed) {
        halo_arena_free(&arena);
        return NULL;
    }
    made.arena = arena;
    *trainer = made;
    return trainer;
}

void halo_mlp_trainer_free(halo_mlp_trainer *trainer) {
    if (trainer) {
        halo_arena arena = trainer->arena;
        halo_arena_free(&arena);
    }
}

static void run_block(const halo_mlp_trainer *trainer, const halo_mlp_pass *pass, const halo_mlp_minibatch *batch,
                      int first, int count) {
    const halo_mlp *mlp = pass->mlp;
    const ptrdiff_t outputs = pass->output_stride;
    halo_gather(batch->samples, first, count, (size_t)mlp->widths[0] * sizeof(float), batch->input,
                (size_t)batch->stride * sizeof(float), trainer->input, (size_t)pass->input_stride * sizeof(float));
    halo_mlp_forward(mlp, pass->parameters, count, pass->input + (ptrdiff_t)first * pass->input_stride,
                     pass->input_stride, trainer->output + first * outputs, pass->output_stride,
                     pass->hidden + halo_mlp_scratch_floats(mlp, first));
    for (int row = first; row < first + count; row += HALO_SHARD_ROWS)
        batch->loss(batch->context, halo_shard_at(row, batch->rows), trainer->output + row * outputs,
                    trainer->d_output + row * outputs);
    halo_mlp_propagate(pass, first, count);
}

void halo_mlp_gradient(halo_mlp_trainer *trainer, const float *parameters, const halo_mlp_minibatch *batch,
                       float *gradient) {
    const halo_mlp *mlp = &trainer->mlp;
    const halo_mlp_pass pass = {mlp,
                                parameters,
                                trainer->input,
                                halo_row_stride(mlp->widths[0]),
                                trainer->hidden,
                                trainer->d_hidden,
                                trainer->d_output,
                                .output_stride = mlp->widths[mlp->layers]};
#pragma omp parallel
    {
        const int rows = batch->rows, block = halo_block_rows(rows, omp_get_num_threads());
#pragma omp for schedule(dynamic)
        for (int first = 0; first < rows; first += block)
            run_block(trainer, &pass, batch, first, rows - first < block ? rows - first : block);
        halo_mlp_share_gradient(&pass, rows, gradient);
    }
}
