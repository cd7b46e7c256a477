/* An update of `adjoint` as one graph: the window, its reverse pass, Adam, and new exercises for those that ended. */
#include "cuda/dense.h"
#include "cuda/learners.h"
#include "cuda/world.h"

typedef struct {
    halo_gpu *gpu;
    const halo_adjoint_window *window;
    halo_gpu_adam adam;
    halo_gpu_mlp network;
    halo_tape_job job;
    halo_recording recording;
    halo_random *streams;      /* on the host, for each shard */
    halo_window_score *scores; /* likewise */
} learner;

static void restart(const learner *l, bool afresh) {
    halo_tape_job job = l->job;
    job.afresh = afresh;
    HALO_LAUNCH(l->gpu, tape_deal, l->window->shard_count, 1, &job);
    HALO_LAUNCH(l->gpu, tape_restart, job.environments, 1, &job);
}

static void scatter(void *self, halo_random random) {
    const learner *l = self;
    if (!l)
        return;
    halo_gpu_adam_put(&l->adam);
    for (int i = 0; i < l->window->shard_count; i++)
        l->streams[i] = halo_random_fork(random, i);
    halo_gpu_put(l->gpu, l->job.streams, l->streams, l->window->shard_count * sizeof *l->streams);
    restart(l, true);
}

static void queue_update(void *self) {
    const learner *l = self;
    const halo_gpu_mlp *network = &l->network;
    const int window = l->window->setup.window, count = l->job.environments, last = network->shape.layers;
    halo_gpu_pass pass = {l->gpu, l->adam.job.parameters, l->adam.job.gradient, count, 1 / (float)(window * count)};
    halo_tape_job job = l->job;
    job.inputs = network->values[0];
    job.outputs = network->values[last];
    for (job.decision = 0; job.decision <= window; job.decision++) {
        HALO_LAUNCH(l->gpu, tape_forward, count, 1, &job);
        if (job.decision < window)
            halo_gpu_mlp_forward(&pass, network, job.decision * count);
    }
    job.inputs = network->slopes[0];
    job.outputs = network->slopes[last];
    for (job.decision = window; job.decision > 0; job.decision--) {
        HALO_LAUNCH(l->gpu, tape_reverse, count, 1, &job);
        halo_gpu_mlp_reverse(&pass, network, (job.decision - 1) * count, network->shape.widths[0], HALO_OVERWRITE);
    }
    pass.rows = window * count;
    halo_gpu_mlp_gradient(&pass, network);
    halo_gpu_adam_step(&l->adam, 1);
    restart(l, false);
}

static bool update(void *self, halo_window_score *score) {
    learner *l = self;
    if (!l)
        return false;
    halo_gpu_adam_count(&l->adam, 1);
    halo_gpu_repeat(l->gpu, &l->recording, queue_update, l);
    halo_gpu_get(l->gpu, l->scores, l->job.scores, l->window->shard_count * sizeof *l->scores);
    *score = (halo_window_score){0};
    for (int i = 0; i < l->window->shard_count; i++)
        halo_window_score_add(score, l->scores[i]);
    score->cost /= halo_window_frames(l->window);
    score->error /= halo_window_frames(l->window);
    const bool stepped = halo_gpu_adam_get(&l->adam);
    l->adam.optimisers->steps -= !stepped;
    return stepped;
}

static halo_tape_job create_tapes(halo_gpu *gpu, const halo_adjoint_window *window) {
    halo_tape_setup setup = window->setup;
    halo_syllabus syllabus = window->syllabus;
    syllabus.scenario = setup.scenario = halo_gpu_copy(gpu, setup.scenario, sizeof *setup.scenario);
    setup.frame.vehicle = &setup.scenario->vehicle;
    syllabus.routes = halo_gpu_routes(gpu, syllabus.routes, syllabus.route_count, &(const halo_route_sample *){NULL});
    const int count = window->shard_count * HALO_MAX_BATCH;
    const halo_slice_job tapes =
        halo_gpu_slices(gpu, HALO_KERNEL_tape_init, halo_gpu_copy(gpu, &setup, sizeof setup), count);
    return (halo_tape_job){
        .setup = tapes.setup,
        .syllabus = halo_gpu_copy(gpu, &syllabus, sizeof syllabus),
        .tapes = tapes.memory,
        .tape_size = tapes.size,
        .streams = HALO_GPU_TAKE(gpu, halo_random, window->shard_count),
        .scores = HALO_GPU_TAKE(gpu, halo_window_score, window->shard_count),
        .deals = HALO_GPU_TAKE(gpu, struct halo_deal, count),
        .environments = count,
    };
}

halo_adjoint_device halo_gpu_adjoint(halo_gpu *gpu, halo_adjoint *adjoint) {
    const halo_adjoint_window *window = &adjoint->window;
    learner made = {
        .gpu = gpu,
        .window = window,
        .adam =
            halo_gpu_adam_create(gpu, adjoint->follower.parameters, &adjoint->adam, 1, HALO_ADJOINT_MAX_GRADIENT_NORM),
        .network = {.shape = adjoint->follower.network},
        .job = create_tapes(gpu, window),
        .streams = halo_gpu_take_host(gpu, window->shard_count, sizeof(halo_random)),
        .scores = halo_gpu_take_host(gpu, window->shard_count, sizeof(halo_window_score)),
    };
    halo_gpu_mlp_complete(gpu, &made.network, halo_window_frames(window));
    halo_gpu_allow_rounding(gpu, adjoint->scenario->adjoint.bfloat16);
    learner *l = halo_gpu_take_host(gpu, 1, sizeof *l); /* NULL after any failure */
    if (l)
        *l = made;
    return (halo_adjoint_device){l, scatter, update};
}
