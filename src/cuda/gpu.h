/* One GPU, through CUDA's driver and cuBLAS. Work is queued in order, and only halo_gpu_get waits for it.
 *
 * The first failure is kept, and turns every later call into nothing. Test for it before trusting what was fetched. */
#ifndef HALO_CUDA_GPU_H
#define HALO_CUDA_GPU_H

#include "cuda/back_end.h"
#include "cuda/kernels/kernels.h"

/* Refuses, saying why, unless there is a GPU. */
halo_status halo_gpu_find(halo_message *message);
halo_status halo_gpu_open(halo_gpu **opened, halo_message *message);
halo_status halo_gpu_close(halo_gpu *gpu, halo_status status, halo_message *message);
bool halo_gpu_failed(const halo_gpu *gpu);

/* Zeroed. It lasts, as recordings do, until halo_gpu_clear or the GPU is closed. */
void *halo_gpu_take(halo_gpu *gpu, size_t count, size_t size);
#define HALO_GPU_TAKE(gpu, type, count) ((type *)halo_gpu_take(gpu, (size_t)(count), sizeof(type)))
/* The same on the host; NULL is a failure of the GPU's. */
void *halo_gpu_take_host(halo_gpu *gpu, size_t count, size_t size);
void halo_gpu_clear(halo_gpu *gpu);

void halo_gpu_put(halo_gpu *gpu, void *to, const void *host, size_t size);
void halo_gpu_get(halo_gpu *gpu, void *host, const void *from, size_t size);
/* Takes and puts. */
void *halo_gpu_copy(halo_gpu *gpu, const void *host, size_t size);

#define HALO_NUMBER_KERNEL(name, type) HALO_KERNEL_##name,
typedef enum { HALO_KERNELS(HALO_NUMBER_KERNEL) HALO_KERNEL_COUNT } halo_kernel;

/* Runs threads (i, j) for i below `rows` and j below `columns`. */
void halo_gpu_launch(halo_gpu *gpu, halo_kernel kernel, int rows, int columns, const void *job, size_t size);
#define HALO_LAUNCH(gpu, name, rows, columns, ...)                                                     \
    halo_gpu_launch(gpu, HALO_KERNEL_##name, rows, columns, (const halo_job_of_##name *){__VA_ARGS__}, \
                    sizeof(halo_job_of_##name))

typedef enum { HALO_OVERWRITE, HALO_ADD, HALO_BY_ROWS /* overwrite its transpose */ } halo_result;

/* c = weight a b, where c is [rows][columns]. A turned matrix is given as its transpose. */
typedef struct {
    int rows, columns, depth;
    halo_columns a, b, c;
    bool a_turned, b_turned;
    halo_result result;
    float weight;
} halo_gpu_product;

void halo_gpu_multiply(halo_gpu *gpu, const halo_gpu_product *product);
/* Whether products may round their factors to TF32, and so use tensor cores. At first they may not. */
void halo_gpu_allow_rounding(halo_gpu *gpu, bool allow);

/* Starts zeroed. */
typedef struct {
    bool rehearsed;
    void *graph;
} halo_recording;

/* Does `work`, from its second time on as a CUDA graph. It must queue the same launches and products each time, and
 * nothing else. */
void halo_gpu_repeat(halo_gpu *gpu, halo_recording *recording, void (*work)(void *context), void *context);

#endif
