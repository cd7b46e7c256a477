#include "cuda/gpu.h"

#include "base/status.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>

/* CUDA's headers define most names as macros for their versions. */
#define QUOTED(name) #name
#define NAME_OF(name) QUOTED(name)

// clang-format off
#define DRIVER_CALLS(X) \
    X(cuInit) X(cuGetErrorString) X(cuDeviceGet) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) \
    X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleUnload) \
    X(cuStreamCreate) X(cuStreamSynchronize) X(cuStreamDestroy) X(cuMemAlloc) X(cuMemFree) X(cuMemsetD8Async) \
    X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuLaunchKernel) X(cuStreamBeginCapture) X(cuStreamEndCapture) \
    X(cuGraphInstantiateWithFlags) X(cuGraphDestroy) X(cuGraphLaunch) X(cuGraphExecDestroy)
#define BLAS_CALLS(X) \
    X(cublasCreate) X(cublasDestroy) X(cublasSetStream) X(cublasSetWorkspace) X(cublasSetMathMode) X(cublasSgemm) \
    X(cublasGetStatusString)
// clang-format on

enum { WORKSPACE_BYTES = 32 << 20 }; /* what cuBLAS asks for on Hopper; with its own it need not allocate in a graph */

extern const unsigned long long halo_gpu_image[];

struct halo_gpu {
#define MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    DRIVER_CALLS(MEMBER)
    BLAS_CALLS(MEMBER)
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction kernels[HALO_KERNEL_COUNT];
    CUstream stream;
    cublasHandle_t blas;
    CUdeviceptr workspace;
    halo_arena memory; /* has adopted each `holding` */
    halo_message failure;
};

bool halo_gpu_failed(const halo_gpu *gpu) { return *gpu->failure.text; }

static void check_driver(halo_gpu *gpu, CUresult result, const char *call) {
    if (result == CUDA_SUCCESS)
        return;
    const char *text = NULL;
    gpu->cuGetErrorString(result, &text);
    halo_message_set(&gpu->failure, "%s (error %d in %s)%s", text ? text : "a fault", (int)result, call,
                     result == CUDA_ERROR_OUT_OF_MEMORY ? "; try fewer environments or smaller minibatches" : "");
}

static void check_blas(halo_gpu *gpu, cublasStatus_t status, const char *call) {
    if (status != CUBLAS_STATUS_SUCCESS)
        halo_message_set(&gpu->failure, "%s (in %s)", gpu->cublasGetStatusString(status), call);
}

#define DRIVER(gpu, call, ...) (halo_gpu_failed(gpu) ? (void)0 : check_driver(gpu, (gpu)->call(__VA_ARGS__), #call))
#define BLAS(gpu, call, ...) (halo_gpu_failed(gpu) ? (void)0 : check_blas(gpu, (gpu)->call(__VA_ARGS__), #call))

static void *pointer_to(CUdeviceptr address) { return (void *)address; } // NOLINT(performance-no-int-to-ptr)

/* The libraries stay loaded: neither is made to be unloaded. */
static void *load_call(halo_gpu *gpu, const char *library, const char *name) {
    if (halo_gpu_failed(gpu))
        return NULL;
    void *handle = dlopen(library, RTLD_NOW), *call = handle ? dlsym(handle, name) : NULL;
    if (!call)
        halo_message_set(&gpu->failure, "%s", dlerror());
    return call;
}

static halo_status find_device(halo_gpu *gpu, halo_message *message) {
#define LOAD(name) gpu->name = (__typeof__(name) *)load_call(gpu, library, NAME_OF(name));
    const char *library = "libcuda.so.1";
    DRIVER_CALLS(LOAD)
    DRIVER(gpu, cuInit, 0);
    DRIVER(gpu, cuDeviceGet, &gpu->device, 0);
    if (halo_gpu_failed(gpu))
        return halo_refuse(message, "--device cuda found no NVIDIA GPU with a driver: %s; use --device cpu",
                           gpu->failure.text);
    library = "libcublas.so." NAME_OF(CUBLAS_VER_MAJOR);
    BLAS_CALLS(LOAD)
    if (halo_gpu_failed(gpu))
        return halo_refuse(message, "--device cuda needs cuBLAS: %s; add its folder to LD_LIBRARY_PATH",
                           gpu->failure.text);
    return HALO_OK;
}

halo_status halo_gpu_find(halo_message *message) { return find_device(&(halo_gpu){0}, message); }

halo_status halo_gpu_open(halo_gpu **opened, halo_message *message) {
    halo_gpu *gpu = *opened = calloc(1, sizeof *gpu);
    if (!gpu)
        return halo_out_of_memory(message);
    HALO_TRY(find_device(gpu, message));
    DRIVER(gpu, cuDevicePrimaryCtxRetain, &gpu->context, gpu->device);
    DRIVER(gpu, cuCtxPushCurrent, gpu->context);
    DRIVER(gpu, cuModuleLoadData, &gpu->module, halo_gpu_image);
#define FIND(name, type) \
    DRIVER(gpu, cuModuleGetFunction, &gpu->kernels[HALO_KERNEL_##name], gpu->module, "halo_entry_" #name);
    HALO_KERNELS(FIND)
    DRIVER(gpu, cuStreamCreate, &gpu->stream, CU_STREAM_NON_BLOCKING);
    DRIVER(gpu, cuMemAlloc, &gpu->workspace, WORKSPACE_BYTES);
    BLAS(gpu, cublasCreate, &gpu->blas);
    BLAS(gpu, cublasSetStream, gpu->blas, gpu->stream);
    BLAS(gpu, cublasSetWorkspace, gpu->blas, pointer_to(gpu->workspace), WORKSPACE_BYTES);
    return halo_gpu_failed(gpu) ? HALO_FAILED : HALO_OK;
}

void halo_gpu_clear(halo_gpu *gpu) {
    if (gpu->stream)
        DRIVER(gpu, cuStreamSynchronize, gpu->stream);
    halo_arena_free(&gpu->memory);
}

halo_status halo_gpu_close(halo_gpu *gpu, halo_status status, halo_message *message) {
    halo_gpu_clear(gpu);
    if (gpu->blas)
        gpu->cublasDestroy(gpu->blas);
    if (gpu->workspace)
        gpu->cuMemFree(gpu->workspace);
    if (gpu->stream)
        gpu->cuStreamDestroy(gpu->stream);
    if (gpu->module)
        gpu->cuModuleUnload(gpu->module);
    if (gpu->context) {
        gpu->cuCtxPopCurrent(&gpu->context);
        gpu->cuDevicePrimaryCtxRelease(gpu->device);
    }
    if (halo_gpu_failed(gpu) && status != HALO_BAD_INPUT)
        status = halo_fail(message, "the GPU failed: %s", gpu->failure.text);
    free(gpu);
    return status;
}

void *halo_gpu_take_host(halo_gpu *gpu, size_t count, size_t size) {
    void *memory = halo_gpu_failed(gpu) ? NULL : halo_arena_take(&gpu->memory, count, size);
    if (!memory && !halo_gpu_failed(gpu))
        halo_message_set(&gpu->failure, "the host is out of memory");
    return memory;
}

/* Memory or a graph. */
typedef struct {
    halo_gpu *gpu;
    CUdeviceptr memory;
    CUgraphExec graph;
} holding;

static void release(void *object) {
    const holding *held = object;
    if (held->memory)
        held->gpu->cuMemFree(held->memory);
    if (held->graph)
        held->gpu->cuGraphExecDestroy(held->graph);
}

static holding *hold(halo_gpu *gpu) {
    holding *held = halo_gpu_take_host(gpu, 1, sizeof *held);
    if (held) {
        held->gpu = gpu;
        if (!halo_arena_adopt(&gpu->memory, held, release))
            halo_message_set(&gpu->failure, "the host is out of memory");
    }
    return held;
}

void *halo_gpu_take(halo_gpu *gpu, size_t count, size_t size) {
    const size_t bytes = count * size > 0 ? count * size : 1;
    holding *held = hold(gpu);
    if (held) {
        DRIVER(gpu, cuMemAlloc, &held->memory, bytes);
        DRIVER(gpu, cuMemsetD8Async, held->memory, 0, bytes, gpu->stream);
    }
    /* Never NULL, so that callers may add to it whatever happened. */
    return held && held->memory ? pointer_to(held->memory) : gpu;
}

/* The host's memory is not pinned, so the driver has read it by the time that this returns. */
void halo_gpu_put(halo_gpu *gpu, void *to, const void *host, size_t size) {
    DRIVER(gpu, cuMemcpyHtoDAsync, (CUdeviceptr)to, host, size, gpu->stream);
}

void halo_gpu_get(halo_gpu *gpu, void *host, const void *from, size_t size) {
    DRIVER(gpu, cuMemcpyDtoHAsync, host, (CUdeviceptr)from, size, gpu->stream);
    DRIVER(gpu, cuStreamSynchronize, gpu->stream);
}

void *halo_gpu_copy(halo_gpu *gpu, const void *host, size_t size) {
    void *copy = halo_gpu_take(gpu, 1, size);
    halo_gpu_put(gpu, copy, host, size);
    return copy;
}

void halo_gpu_launch(halo_gpu *gpu, halo_kernel kernel, int rows, int columns, const void *job, size_t size) {
    /* Small launches take small blocks, which spreads them over the multiprocessors. */
    enum { ENOUGH_BLOCKS = 128 };
    unsigned threads = HALO_MOST_THREADS;
    while (threads > 1 && (long long)rows * columns < (long long)ENOUGH_BLOCKS * threads)
        threads /= 2;
    halo_launch launch = {.count = rows};
    memcpy(launch.job, job, size);
    DRIVER(gpu, cuLaunchKernel, gpu->kernels[kernel], (rows + threads - 1) / threads, columns, 1, threads, 1, 1, 0,
           gpu->stream, (void *[]){&launch}, NULL);
}

void halo_gpu_multiply(halo_gpu *gpu, const halo_gpu_product *p) {
    const halo_gpu_product turned = {p->columns,   p->rows,      p->depth,           p->b, p->a, p->c,
                                     !p->b_turned, !p->a_turned, .weight = p->weight};
    if (p->result == HALO_BY_ROWS)
        p = &turned;
    const float kept = p->result == HALO_ADD;
    BLAS(gpu, cublasSgemm, gpu->blas, p->a_turned ? CUBLAS_OP_T : CUBLAS_OP_N, p->b_turned ? CUBLAS_OP_T : CUBLAS_OP_N,
         p->rows, p->columns, p->depth, &p->weight, p->a.at, (int)p->a.stride, p->b.at, (int)p->b.stride, &kept,
         p->c.at, (int)p->c.stride);
}

void halo_gpu_allow_rounding(halo_gpu *gpu, bool allow) {
    BLAS(gpu, cublasSetMathMode, gpu->blas, allow ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
}

static CUgraphExec record(halo_gpu *gpu, void (*work)(void *context), void *context) {
    holding *held = hold(gpu);
    DRIVER(gpu, cuStreamBeginCapture, gpu->stream, CU_STREAM_CAPTURE_MODE_RELAXED);
    if (!held || halo_gpu_failed(gpu))
        return NULL;
    work(context);
    CUgraph graph = NULL;
    const CUresult ended = gpu->cuStreamEndCapture(gpu->stream, &graph); /* also after a failure */
    if (!halo_gpu_failed(gpu))
        check_driver(gpu, ended, "cuStreamEndCapture");
    DRIVER(gpu, cuGraphInstantiateWithFlags, &held->graph, graph, 0);
    if (graph)
        gpu->cuGraphDestroy(graph);
    return held->graph;
}

/* The rehearsal lets the driver and cuBLAS load their kernels and size their stacks outside a capture. */
void halo_gpu_repeat(halo_gpu *gpu, halo_recording *recording, void (*work)(void *context), void *context) {
    if (!recording->rehearsed) {
        recording->rehearsed = true;
        work(context);
        return;
    }
    if (!recording->graph)
        recording->graph = record(gpu, work, context);
    DRIVER(gpu, cuGraphLaunch, recording->graph, gpu->stream);
}
