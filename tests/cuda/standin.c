/* Stands in for CUDA's driver and cuBLAS, with the kernels compiled for the host and BLAS for the products. It crashes
 * on what a GPU would punish: the host touching its memory, a kernel touching the host's, a copy or a product out of
 * bounds, an empty or oversized grid, and anything but launches and products in a graph. Work runs only when the host
 * waits for it. STANDIN_BACKWARDS in the environment reverses the order of threads, and STANDIN_BYTES limits its
 * memory. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "cuda/kernels/kernels.h"

#pragma GCC visibility push(default)
#include <cublas_v2.h>
#include <cuda.h>
#pragma GCC visibility pop

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr)

#define REQUIRE(condition) \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "The stand-in for CUDA requires %s, in %s\n", #condition, __func__), abort()))

void sgemm_(const char *, const char *, const int *, const int *, const int *, const float *, const float *,
            const int *, const float *, const int *, const float *, float *, const int *, size_t, size_t);

struct CUfunc_st {
    const char *name;
    void (*run)(const void *job, int i, int j);
};

#define UNTYPED(name, type)                                           \
    static void run_##name(const void *launched, int i, int j) {      \
        halo_job_of_##name job;                                       \
        halo_kernel_##name(memcpy(&job, launched, sizeof job), i, j); \
    }
HALO_KERNELS(UNTYPED)
#define ROW(name, type) {"halo_entry_" #name, run_##name},
static struct CUfunc_st kernels[] = {HALO_KERNELS(ROW){0}};

typedef struct {
    enum { FILL, UPLOAD, DOWNLOAD, LAUNCH, PRODUCT } kind;
    void *to, *from;
    size_t size;
    CUfunction kernel;
    halo_launch launch;
    long long threads;
    int columns, m, n, k, a_stride, b_stride, c_stride;
    const char *a_form, *b_form;
    const float *a, *b;
    float alpha, beta;
} command;

typedef struct CUgraph_st {
    command *commands;
    int count;
} queue;

enum { MOST_ALLOCATIONS = 1 << 16, ALIGNMENT = 256 };
static const size_t reserved = (size_t)1 << 36;

static struct {
    char *memory; /* unreadable but while work runs */
    size_t used, held;
    struct {
        char *at;
        size_t size;
    } allocations[MOST_ALLOCATIONS];
    int allocation_count, contexts, probe[2];
    queue pending, *capture;
} gpu;

static bool is_on_gpu(const void *at, size_t size) {
    for (int i = gpu.allocation_count - 1; i >= 0; i--)
        if ((uintptr_t)at >= (uintptr_t)gpu.allocations[i].at)
            return (uintptr_t)at + size <= (uintptr_t)gpu.allocations[i].at + gpu.allocations[i].size;
    return false;
}

/* Spoils each word that is an address which the host can read, so that a kernel that follows it crashes. Words below
 * the heap, libraries and stack are taken for numbers. */
static void *spoil_host_pointers(void *bytes, size_t size) {
    for (uintptr_t *word = bytes; word < (uintptr_t *)bytes + size / sizeof *word; word++)
        if (*word >> 44 >= 5 && *word >> 48 == 0 && syscall(SYS_write, gpu.probe[1], *word, 1) == 1 &&
            read(gpu.probe[0], &(char){0}, 1) == 1)
            *word |= (uintptr_t)0xba << 56;
    return bytes;
}

static CUresult enqueue(command c) {
    REQUIRE(gpu.contexts > 0 && (!gpu.capture || c.kind >= LAUNCH));
    queue *q = gpu.capture ? gpu.capture : &gpu.pending;
    if ((q->count & (q->count - 1)) == 0)
        q->commands = reallocarray(q->commands, 2 * q->count + 1, sizeof c);
    REQUIRE(q->commands);
    q->commands[q->count++] = c;
    return CUDA_SUCCESS;
}

static void run_threads(const command *c) {
    const bool backwards = getenv("STANDIN_BACKWARDS");
    for (int j = 0; j < c->columns; j++)
        for (long long thread = 0; thread < c->threads; thread++) {
            const long long i = backwards ? c->threads - 1 - thread : thread;
            if (i < c->launch.count)
                c->kernel->run(c->launch.job, (int)i, backwards ? c->columns - 1 - j : j);
        }
}

static void run(const command *c) {
    if (c->kind == LAUNCH)
        run_threads(c);
    else if (c->kind == PRODUCT)
        sgemm_(c->a_form, c->b_form, &c->m, &c->n, &c->k, &c->alpha, c->a, &c->a_stride, c->b, &c->b_stride, &c->beta,
               c->to, &c->c_stride, 1, 1);
    else if (c->kind == FILL)
        memset(c->to, c->k, c->size);
    else
        memcpy(c->to, c->from, c->size);
    if (c->kind == UPLOAD)
        free(c->from);
}

CUresult cuStreamSynchronize(CUstream stream) {
    REQUIRE(stream && !gpu.capture);
    REQUIRE(mprotect(gpu.memory, gpu.used, PROT_READ | PROT_WRITE) == 0);
    for (int i = 0; i < gpu.pending.count; i++)
        run(&gpu.pending.commands[i]);
    REQUIRE(mprotect(gpu.memory, gpu.used, PROT_NONE) == 0);
    free(gpu.pending.commands);
    gpu.pending = (queue){0};
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    if (!gpu.memory) {
        gpu.memory = mmap(NULL, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        REQUIRE(flags == 0 && gpu.memory != MAP_FAILED && pipe(gpu.probe) == 0);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *to, size_t size) {
    REQUIRE(gpu.contexts > 0 && size > 0 && !gpu.capture && gpu.allocation_count < MOST_ALLOCATIONS);
    const size_t room = (size / ALIGNMENT + 2) * ALIGNMENT;
    const char *limit = getenv("STANDIN_BYTES");
    if (gpu.used + room > reserved || (limit && gpu.held + size > strtoull(limit, NULL, 10)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    char *at = gpu.allocations[gpu.allocation_count].at = gpu.memory + gpu.used;
    gpu.held += gpu.allocations[gpu.allocation_count++].size = size;
    gpu.used += room;
    ASAN_POISON_MEMORY_REGION(at + size, room - size);
    *to = (CUdeviceptr)at;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr at) {
    REQUIRE(is_on_gpu((void *)at, 1));
    if (gpu.pending.count > 0)
        cuStreamSynchronize((CUstream)&gpu);
    int i = gpu.allocation_count - 1;
    while (gpu.allocations[i].at != (char *)at)
        i--;
    ASAN_POISON_MEMORY_REGION((void *)at, gpu.allocations[i].size);
    gpu.held -= gpu.allocations[i].size;
    gpu.allocations[i].size = 0;
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream stream) {
    REQUIRE(stream && is_on_gpu((void *)to, size));
    return enqueue((command){FILL, (void *)to, .size = size, .k = value});
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    void *staged = malloc(size);
    REQUIRE(stream && staged && is_on_gpu((void *)to, size));
    return enqueue((command){UPLOAD, (void *)to, spoil_host_pointers(memcpy(staged, from, size), size), .size = size});
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
    REQUIRE(stream && is_on_gpu((void *)from, size) && !is_on_gpu(to, 1));
    return enqueue((command){DOWNLOAD, to, (void *)from, .size = size});
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned blocks, unsigned columns, unsigned layers, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared, CUstream stream, void **arguments,
                        void **extra) {
    halo_launch launch = *(const halo_launch *)arguments[0];
    REQUIRE(blocks > 0 && blocks <= INT32_MAX && columns > 0 && columns <= 65535 && layers == 1);
    REQUIRE(threads > 0 && threads <= HALO_MOST_THREADS && threads_y == 1 && threads_z == 1 && !shared && stream &&
            !extra);
    spoil_host_pointers(launch.job, sizeof launch.job);
    return enqueue((command){LAUNCH, .kernel = kernel, .launch = launch, .threads = (long long)blocks * threads,
                             .columns = (int)columns});
}

static bool holds_matrix(const float *at, bool turned, int rows, int columns, int stride) {
    const size_t down = turned ? columns : rows, across = turned ? rows : columns;
    return rows > 0 && columns > 0 && (size_t)stride >= down &&
           is_on_gpu(at, ((across - 1) * stride + down) * sizeof *at);
}

cublasStatus_t cublasSgemm(cublasHandle_t blas, cublasOperation_t a_form, cublasOperation_t b_form, int m, int n, int k,
                           const float *alpha, const float *a, int a_stride, const float *b, int b_stride,
                           const float *beta, float *c, int c_stride) {
    const bool a_turned = a_form == CUBLAS_OP_T, b_turned = b_form == CUBLAS_OP_T;
    REQUIRE(blas && holds_matrix(a, a_turned, m, k, a_stride) && holds_matrix(b, b_turned, k, n, b_stride));
    REQUIRE(holds_matrix(c, false, m, n, c_stride));
    enqueue((command){PRODUCT, c, .m = m, n, k, a_stride, b_stride, c_stride, a_turned ? "T" : "N",
                      b_turned ? "T" : "N", a, b, *alpha, *beta});
    return CUBLAS_STATUS_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    REQUIRE(stream && mode == CU_STREAM_CAPTURE_MODE_RELAXED && !gpu.capture);
    gpu.capture = calloc(1, sizeof(queue));
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    REQUIRE(stream && gpu.capture);
    *graph = gpu.capture;
    gpu.capture = NULL;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
    queue *own = malloc(sizeof *own);
    REQUIRE(own && flags == 0);
    *own = *graph;
    *graph = (queue){0};
    *executable = (CUgraphExec)own;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    const queue *graph = (const queue *)executable;
    REQUIRE(stream && !gpu.capture);
    for (int i = 0; i < graph->count; i++)
        enqueue(graph->commands[i]);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    free(graph->commands);
    free(graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) { return cuGraphDestroy((CUgraph)executable); }

CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name) {
    for (*kernel = kernels; module && (*kernel)->name; ++*kernel)
        if (strcmp((*kernel)->name, name) == 0)
            return CUDA_SUCCESS;
    return CUDA_ERROR_NOT_FOUND;
}

/* ---- Calls with nothing to do. A handle is any address. */

#define HANDLE(to) (*(to) = (void *)&gpu, true)
#define SUCCEED_IF(condition) return REQUIRE(condition), 0

CUresult cuDeviceGet(CUdevice *device, int number) { SUCCEED_IF((*device = number) == 0); }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { SUCCEED_IF(device == 0 && HANDLE(context)); }
CUresult cuDevicePrimaryCtxRelease(CUdevice device) { SUCCEED_IF(device == 0 && (gpu.contexts > 0 || gpu.held == 0)); }
CUresult cuCtxPushCurrent(CUcontext context) { SUCCEED_IF(context && ++gpu.contexts); }
CUresult cuCtxPopCurrent(CUcontext *context) { SUCCEED_IF(gpu.contexts-- > 0 && HANDLE(context)); }
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    SUCCEED_IF(*(const uint32_t *)image == 0xba55ed50 /* a fat binary */ && HANDLE(module));
}
CUresult cuModuleUnload(CUmodule module) { SUCCEED_IF(module); }
CUresult cuStreamCreate(CUstream *stream, unsigned flags) { SUCCEED_IF(flags <= 1 && HANDLE(stream)); }
CUresult cuStreamDestroy(CUstream stream) { SUCCEED_IF(stream); }
CUresult cuGetErrorString(CUresult error, const char **text) {
    SUCCEED_IF((*text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "other error"));
}
cublasStatus_t cublasCreate(cublasHandle_t *blas) { SUCCEED_IF(gpu.contexts > 0 && HANDLE(blas)); }
cublasStatus_t cublasDestroy(cublasHandle_t blas) { SUCCEED_IF(blas); }
cublasStatus_t cublasSetStream(cublasHandle_t blas, cudaStream_t stream) { SUCCEED_IF(blas && stream); }
cublasStatus_t cublasSetWorkspace(cublasHandle_t blas, void *at, size_t size) {
    SUCCEED_IF(blas && is_on_gpu(at, size));
}
cublasStatus_t cublasSetMathMode(cublasHandle_t blas, cublasMath_t mode) {
    SUCCEED_IF(blas && mode <= CUBLAS_TF32_TENSOR_OP_MATH);
}
const char *cublasGetStatusString(cublasStatus_t status) { return status ? "failure" : "success"; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr)
