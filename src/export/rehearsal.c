#include "export/rehearsal.h"

#include "export/boarding.h"
#include "export/kinds.h"

#include <pthread.h>
#include <time.h>

static bool is_charted(const halo_mission *mission, const halo_sphere *sphere) {
    for (int i = 0; i < mission->sphere_count; i++)
        if (norm3(sub3(splat3(mission->spheres[i].center), splat3(sphere->center))) == 0 &&
            mission->spheres[i].radius == sphere->radius)
            return true;
    return false;
}

/* What of the simulator's measurement comes from sensors. */
static void sense(const halo_measurement *measurement, halo_rehearsal *rehearsal, halo_input *input) {
    input->time = measurement->time;
    memcpy(input->position, measurement->position, sizeof input->position);
    memcpy(input->attitude, measurement->attitude, sizeof input->attitude);
    memcpy(input->velocity, measurement->velocity, sizeof input->velocity);
    memcpy(input->fresh, measurement->fresh, sizeof input->fresh);
    input->fault_detected = measurement->adapt;
    if (measurement->sphere_count == 0)
        return;
    halo_sphere *spheres = HALO_TAKE(&rehearsal->memory, halo_sphere, measurement->sphere_count);
    for (int i = 0; spheres && i < measurement->sphere_count; i++)
        if (!is_charted(&rehearsal->onboard.mission, &measurement->spheres[i]))
            spheres[input->sphere_count++] = measurement->spheres[i];
    input->spheres = spheres;
}

static void decide(halo_flight *flight, halo_rehearsal *rehearsal, void *memory) {
    halo_recorded_step *step = &rehearsal->steps[rehearsal->step_count++];
    halo_measurement measurement;
    halo_flight_measure(flight, 0, &measurement);
    sense(&measurement, rehearsal, &step->input);
    halo_output output;
    halo_onboard_step(&rehearsal->onboard, memory, &step->input, &output);
    memcpy(step->commands, output.commands, sizeof step->commands);
    halo_flight_command(flight, 0, output.commands);
}

typedef struct {
    halo_rehearsal *rehearsal;
    void *memory;
    uintptr_t top; /* of the stack, as the steps find it */
} replay_job;

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *replay(void *argument) {
    replay_job *job = argument;
    halo_rehearsal *rehearsal = job->rehearsal;
    job->top = (uintptr_t)__builtin_frame_address(0);
    const double began = thread_seconds();
    halo_onboard_replay(&rehearsal->onboard, job->memory, rehearsal->steps, rehearsal->step_count);
    rehearsal->step_seconds = (thread_seconds() - began) / rehearsal->step_count;
    return NULL;
}

/* Replays the recording on a thread whose stack is painted, and sees how much paint is left. */
static halo_status measure(halo_rehearsal *rehearsal, void *memory, halo_message *message) {
    enum { STACK_SIZE = 1 << 21, PAINT = 0xA5 };
    unsigned char *stack = HALO_TAKE(&rehearsal->memory, unsigned char, STACK_SIZE);
    if (rehearsal->memory.failed)
        return halo_out_of_memory(message);
    memset(stack, PAINT, STACK_SIZE);
    replay_job job = {rehearsal, memory, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    const bool ran = pthread_attr_setstack(&attributes, stack, STACK_SIZE) == 0 &&
                     pthread_create(&thread, &attributes, replay, &job) == 0 && pthread_join(thread, NULL) == 0;
    pthread_attr_destroy(&attributes);
    if (!ran)
        return halo_fail(message, "cannot start a thread to measure the controller on");
    while (*stack == PAINT)
        stack++;
    rehearsal->stack = job.top - (uintptr_t)stack;
    return HALO_OK;
}

static halo_status fly(halo_flight *flight, halo_rehearsal *rehearsal, halo_message *message) {
    const int stride = rehearsal->onboard.controller.steps_per_decision;
    const int decisions = flight->step_limit / stride + 1,
              most = decisions < HALO_MAX_RECORDED ? decisions : HALO_MAX_RECORDED;
    rehearsal->steps = HALO_TAKE(&rehearsal->memory, halo_recorded_step, most);
    void *memory = halo_arena_take(&rehearsal->memory, 1, halo_onboard_size(&rehearsal->onboard));
    if (rehearsal->memory.failed)
        return halo_out_of_memory(message);
    halo_onboard_init(&rehearsal->onboard, memory);
    do {
        decide(flight, rehearsal, memory);
        for (int i = 0; i < stride && flight->flying_count > 0; i++)
            halo_flight_step(flight);
    } while (flight->flying_count > 0 && rehearsal->step_count < most);
    rehearsal->ending = flight->endings[0];
    if (rehearsal->ending == HALO_END_NOT_FINITE)
        return halo_fail(message, "the episode went non-finite at %.3f s; check the scenario with `halocline simulate`",
                         halo_flight_time(flight));
    return measure(rehearsal, memory, message);
}

halo_status halo_rehearse(const halo_scenario *scenario, const halo_controller_callbacks *controller,
                          halo_rehearsal *rehearsal, halo_message *message) {
    *rehearsal = (halo_rehearsal){0};
    HALO_TRY(halo_onboard_build(scenario, controller, &rehearsal->memory, &rehearsal->onboard, message));
    rehearsal->onboard.controller.scratch_size = halo_lone_scratch_size(controller);
    halo_flight flight;
    halo_status status =
        halo_flight_begin(&flight, scenario, halo_stream_random(scenario, HALO_STREAM_EVALUATION), 0, 1, message);
    if (status == HALO_OK)
        status = fly(&flight, rehearsal, message);
    halo_arena_free(&flight.memory);
    return status;
}
