#include "cuda/dense.h"

halo_columns halo_gpu_matrix(halo_gpu *gpu, int rows, int columns) {
    const ptrdiff_t stride = (rows + 31) / 32 * 32;
    const halo_columns matrix = {HALO_GPU_TAKE(gpu, float, stride *(columns + 1)), stride};
    HALO_LAUNCH(gpu, fill_ones, rows, 1, &(halo_activation_job){.values = halo_part(matrix, 0, columns)});
    return matrix;
}

/* By columns, a layer's weights and biases are [outputs][inputs + 1]. */
static halo_columns weights_in(float *flat, halo_gpu_layer layer) {
    return (halo_columns){flat + layer.at, layer.outputs};
}

void halo_layer_forward(const halo_gpu_pass *pass, halo_gpu_layer layer, halo_columns input, halo_columns output,
                        halo_result result) {
    halo_gpu_multiply(pass->gpu, &(halo_gpu_product){pass->rows, layer.outputs, layer.inputs + 1, input,
                                                     weights_in(pass->parameters, layer), output, .b_turned = true,
                                                     .result = result, .weight = 1});
}

void halo_layer_reverse(const halo_gpu_pass *pass, halo_gpu_layer layer, halo_columns d_output, halo_columns d_input,
                        int columns, halo_result result) {
    halo_gpu_multiply(pass->gpu,
                      &(halo_gpu_product){pass->rows, columns, layer.outputs, d_output,
                                          weights_in(pass->parameters, layer), d_input, .result = result, .weight = 1});
}

void halo_layer_gradient(const halo_gpu_pass *pass, halo_gpu_layer layer, halo_columns input, halo_columns d_output) {
    halo_gpu_multiply(pass->gpu,
                      &(halo_gpu_product){layer.outputs, layer.inputs + 1, pass->rows, d_output, input,
                                          weights_in(pass->gradient, layer), .a_turned = true, .weight = pass->weight});
}

void halo_gpu_mlp_complete(halo_gpu *gpu, halo_gpu_mlp *mlp, int rows) {
    for (int i = 0; i <= mlp->shape.layers; i++) {
        if (!mlp->values[i].at)
            mlp->values[i] = halo_gpu_matrix(gpu, rows, mlp->shape.widths[i]);
        if (!mlp->slopes[i].at)
            mlp->slopes[i] = halo_gpu_matrix(gpu, rows, mlp->shape.widths[i]);
    }
}

static halo_gpu_layer layer_of(const halo_gpu_mlp *mlp, int i) {
    return (halo_gpu_layer){mlp->at + halo_mlp_layer_offset(&mlp->shape, i), mlp->shape.widths[i],
                            mlp->shape.widths[i + 1]};
}

static halo_activation_job units_of(const halo_gpu_mlp *mlp, int i, int first) {
    return (halo_activation_job){halo_part(mlp->values[i], first, 0), halo_part(mlp->slopes[i], first, 0),
                                 mlp->shape.activation};
}

void halo_gpu_mlp_forward(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp, int first) {
    for (int i = 0; i < mlp->shape.layers; i++) {
        const halo_activation_job from = units_of(mlp, i, first), to = units_of(mlp, i + 1, first);
        if (i > 0)
            HALO_LAUNCH(pass->gpu, activate, pass->rows, mlp->shape.widths[i], &from);
        halo_layer_forward(pass, layer_of(mlp, i), from.values, to.values, HALO_OVERWRITE);
    }
}

void halo_gpu_mlp_reverse(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp, int first, int columns,
                          halo_result result) {
    for (int i = mlp->shape.layers - 1; i > 0; i--) {
        const halo_activation_job from = units_of(mlp, i + 1, first), to = units_of(mlp, i, first);
        halo_layer_reverse(pass, layer_of(mlp, i), from.slopes, to.slopes, mlp->shape.widths[i], HALO_OVERWRITE);
        HALO_LAUNCH(pass->gpu, activate_reverse, pass->rows, mlp->shape.widths[i], &to);
    }
    if (columns > 0)
        halo_layer_reverse(pass, layer_of(mlp, 0), units_of(mlp, 1, first).slopes, units_of(mlp, 0, first).slopes,
                           columns, result);
}

void halo_gpu_mlp_gradient(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp) {
    for (int i = 0; i < mlp->shape.layers; i++)
        halo_layer_gradient(pass, layer_of(mlp, i), mlp->values[i], mlp->slopes[i + 1]);
}

enum { NORM_THREADS = HALO_NORM_PARTS * HALO_NORM_PARTS };

/* Of the first `count` optimisers. */
static int parameter_count(const halo_adam *optimisers, int count) {
    return (int)(optimisers[count - 1].first + optimisers[count - 1].count);
}

halo_gpu_adam halo_gpu_adam_create(halo_gpu *gpu, float *parameters, halo_adam *optimisers, int count,
                                   double max_norm) {
    const int all = parameter_count(optimisers, count);
    const halo_adam_job job = {
        .parameters = HALO_GPU_TAKE(gpu, float, all),
        .gradient = HALO_GPU_TAKE(gpu, float, all),
        .mean = HALO_GPU_TAKE(gpu, float, all),
        .square = HALO_GPU_TAKE(gpu, float, all),
        .squares = HALO_GPU_TAKE(gpu, double, HALO_NORM_PARTS),
        .gains = HALO_GPU_TAKE(gpu, halo_adam_gains, 2),
        .failed = HALO_GPU_TAKE(gpu, int, 1),
        .max_norm = max_norm,
        .split = parameter_count(optimisers, 1),
    };
    return (halo_gpu_adam){gpu, parameters, optimisers, count, job, HALO_GPU_TAKE(gpu, double, NORM_THREADS)};
}

void halo_gpu_adam_put(const halo_gpu_adam *adam) {
    for (const halo_adam *a = adam->optimisers; a < adam->optimisers + adam->count && a->count > 0; a++) {
        const size_t size = a->count * sizeof(float);
        halo_gpu_put(adam->gpu, adam->job.parameters + a->first, adam->host_parameters + a->first, size);
        halo_gpu_put(adam->gpu, adam->job.mean + a->first, a->mean, size);
        halo_gpu_put(adam->gpu, adam->job.square + a->first, a->square, size);
    }
}

bool halo_gpu_adam_get(const halo_gpu_adam *adam) {
    int failed = 1;
    halo_gpu_get(adam->gpu, &failed, adam->job.failed, sizeof failed);
    for (const halo_adam *a = adam->optimisers; !failed && a < adam->optimisers + adam->count && a->count > 0; a++) {
        const size_t size = a->count * sizeof(float);
        halo_gpu_get(adam->gpu, adam->host_parameters + a->first, adam->job.parameters + a->first, size);
        halo_gpu_get(adam->gpu, a->mean, adam->job.mean + a->first, size);
        halo_gpu_get(adam->gpu, a->square, adam->job.square + a->first, size);
    }
    return !failed && !halo_gpu_failed(adam->gpu);
}

void halo_gpu_adam_count(const halo_gpu_adam *adam, int count) {
    halo_adam_gains gains[2];
    for (int i = 0; i < count; i++) {
        adam->optimisers[i].steps++;
        gains[i] = halo_adam_gains_of(&adam->optimisers[i]);
    }
    halo_gpu_put(adam->gpu, adam->job.gains, gains, count * sizeof *gains);
}

void halo_gpu_adam_step(const halo_gpu_adam *adam, int count) {
    const int all = parameter_count(adam->optimisers, count);
    HALO_LAUNCH(adam->gpu, add_up, NORM_THREADS, 1,
                &(halo_add_up_job){adam->job.gradient, NULL, adam->parts, all, NORM_THREADS});
    HALO_LAUNCH(adam->gpu, add_up, HALO_NORM_PARTS, 1,
                &(halo_add_up_job){NULL, adam->parts, adam->job.squares, NORM_THREADS, HALO_NORM_PARTS});
    HALO_LAUNCH(adam->gpu, adam, all, 1, &adam->job);
}
