/* learn/adjoint/window.h, with a thread for each environment. */
#include "cuda/kernels/kernels.h"

extern const halo_tape_kernel halo_tape_kernel_gpu;
static const halo_tape_kernel *const kernel = &halo_tape_kernel_gpu;

static halo_tape *tape_of(const halo_tape_job *job, int environment) {
    return (halo_tape *)(job->tapes + environment * job->tape_size);
}

static int row_of(const halo_tape_job *job, int decision, int environment) {
    return decision * job->environments + environment;
}

HALO_KERNEL(tape_init) {
    halo_slice slice = halo_slice_begin(job, i);
    kernel->create(job->setup, &slice.arena);
    halo_slice_end(job, &slice);
}

/* From the network's outputs for the decision before, to its inputs for this one. */
HALO_KERNEL(tape_forward) {
    const halo_follower_tuning *tuning = &job->setup->tuning;
    float values[HALO_FOLLOWER_MAX_INPUTS];
    if (job->decision > 0) {
        halo_get_row(job->outputs, row_of(job, job->decision - 1, i), tuning->thrusters, values);
        kernel->act(tape_of(job, i), job->decision - 1, values);
    }
    if (job->decision < job->setup->window) {
        kernel->observe(tape_of(job, i), job->decision, values);
        halo_set_row(job->inputs, row_of(job, job->decision, i), halo_follower_inputs(tuning), values);
    }
}

HALO_KERNEL(tape_reverse) {
    const halo_follower_tuning *tuning = &job->setup->tuning;
    float slopes[HALO_FOLLOWER_MAX_INPUTS];
    if (job->decision < job->setup->window) {
        halo_get_row(job->inputs, row_of(job, job->decision, i), halo_follower_inputs(tuning), slopes);
        kernel->observe_reverse(tape_of(job, i), job->decision, slopes);
    }
    kernel->act_reverse(tape_of(job, i), job->decision - 1, slopes);
    halo_set_row(job->outputs, row_of(job, job->decision - 1, i), tuning->thrusters, slopes);
}

/* A thread for each shard, which scores it and draws from its stream in the host's order. */
HALO_KERNEL(tape_deal) {
    halo_window_score sums = {0};
    for (int environment = i * HALO_MAX_BATCH; environment < (i + 1) * HALO_MAX_BATCH; environment++) {
        const halo_tape_result result =
            job->afresh ? (halo_tape_result){.over = true} : kernel->result(tape_of(job, environment), 0);
        halo_window_score_add(&sums, (halo_window_score){result.cost, result.error, result.over, result.failed});
        job->deals[environment].due = result.over;
        if (result.over)
            job->deals[environment].random = (halo_random){halo_random_bits(&job->streams[i])};
    }
    job->scores[i] = sums;
}

HALO_KERNEL(tape_restart) {
    if (job->deals[i].due)
        halo_window_restart(job->syllabus, kernel, tape_of(job, i), 0, job->deals[i].random);
}
