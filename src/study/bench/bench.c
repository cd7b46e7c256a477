/* The speed of each part, on the work that the peers in bench/ do. */
#include "base/meter.h"
#include "io/keys_read.h"
#include "learn/off_policy/learner.h"
#include "sim/environments.h"
#include "sim/evaluate.h"
#include "sim/timing_policy.h"
#include "sim/track.h"
#include "study/bench/bench_adrc.h"
#include "study/bench/bench_lqr.h"
#include "study/bench/bench_parts.h"
#include "study/bench/bench_row.h"
#include "study/controllers.h"
#include "study/identify/identification.h"

#include <omp.h>
#include <string.h>

enum { SIM_ENVIRONMENTS = 4096, SIM_GROUP = 64 };

/* Every environment takes one step before any takes the next, as under a policy that sees the whole batch. */
static void simulate_steps(halo_environments *environments) {
    const size_t thrusters = environments->scenario->vehicle.thruster_count,
                 width = halo_observation_width((int)thrusters);
#pragma omp parallel
    for (int step = 0; step < SIM_STEPS; step++) {
#pragma omp for schedule(static)
        for (int first = 0; first < environments->count; first += SIM_GROUP) {
            float rows[SIM_GROUP * HALO_MAX_OBSERVATION], commands[SIM_GROUP * HALO_MAX_THRUSTERS];
            halo_outcome outcomes[SIM_GROUP];
            halo_episode episode;
            halo_batch_observe(environments->batch, first, SIM_GROUP, rows);
            for (int i = 0; i < SIM_GROUP; i++)
                halo_timing_policy(rows + i * width, (int)thrusters, commands + i * thrusters);
            halo_batch_step(environments->batch, first, SIM_GROUP, commands, 1, outcomes);
            for (int i = 0; i < SIM_GROUP; i++)
                if (outcomes[i].ending != HALO_RUNNING)
                    halo_environments_restart(environments, first + i, &episode);
        }
    }
}

static halo_status time_simulation(const halo_scenario *scenario, const char *unused, halo_arena *memory, double *rate,
                                   halo_message *message) {
    (void)unused;
    halo_environments environments;
    const halo_random random = halo_stream_random(scenario, HALO_STREAM_TUNING);
    HALO_TRY(halo_environments_create(&environments, scenario, SIM_ENVIRONMENTS, 0, random, memory, message));
    for (int i = 0; i < SIM_ENVIRONMENTS; i++)
        halo_environments_scatter(&environments, i, random, &(halo_episode){0});
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double began = halo_clock();
        simulate_steps(&environments);
        *rate = fmax(*rate, SIM_STEPS * SIM_ENVIRONMENTS / (halo_clock() - began));
    }
    return HALO_OK;
}

enum { SAC_WIDTH = 4, SAC_FRAMES = 100000, SAC_UPDATES = 200 };

static halo_status repeat_updates(halo_learner *learner, halo_arena *memory, double *rate, halo_message *message) {
    halo_replay_buffer replay = {halo_frame_layout_of(SAC_WIDTH, SAC_WIDTH), SAC_FRAMES, SAC_FRAMES, NULL};
    const size_t floats = (size_t)SAC_FRAMES * replay.layout.width;
    if (!(replay.frames = HALO_TAKE(memory, float, floats)))
        return halo_out_of_memory(message);
    halo_random random = halo_random_seed(1);
    halo_fill_normal(&random, 1, floats, replay.frames);
    for (int i = 0; i < SAC_FRAMES; i++)
        halo_replay_buffer_frame(&replay, i)[replay.layout.continues] = 1;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double began = halo_clock();
        for (int i = 0; i < SAC_UPDATES; i++)
            if (!halo_learner_update(learner, &replay, 1, halo_random_fork(random, repeat * SAC_UPDATES + i),
                                     &(halo_losses){0}))
                return halo_fail(message, "training went non-finite");
        *rate = fmax(*rate, SAC_UPDATES / (halo_clock() - began));
    }
    return HALO_OK;
}

static halo_status time_sac(const halo_scenario *scenario, const char *unused, halo_arena *memory, double *rate,
                            halo_message *message) {
    (void)scenario, (void)unused;
    halo_learner_settings settings = {0};
    HALO_TRY(halo_keys_set_defaults(halo_sac_keys, &settings, message));
    halo_learner learner;
    const halo_status status =
        halo_learner_init(&learner, HALO_SAC, &settings, SAC_WIDTH, SAC_WIDTH, halo_random_seed(0))
            ? repeat_updates(&learner, memory, rate, message)
            : halo_out_of_memory(message);
    halo_learner_free(&learner);
    return status;
}

/* Whole episodes on one thread, over their decisions; the simulator's share is included. */
static halo_status time_decisions(const halo_scenario *scenario, const char *name, halo_arena *memory,
                                  double *microseconds, halo_message *message) {
    (void)memory;
    halo_controller *controller;
    halo_evaluation evaluation;
    HALO_TRY(halo_controller_load(name, scenario, &controller, message));
    double seconds;
    const halo_status status = halo_time_flights(scenario, &controller->callbacks, &evaluation, &seconds, message);
    double decisions = 0;
    for (int i = 0; status == HALO_OK && i < evaluation.episodes; i++)
        decisions += halo_score(&evaluation, i)[HALO_METRIC_DURATION] / scenario->step /
                     controller->callbacks.steps_per_decision;
    *microseconds = 1e6 * seconds / decisions;
    halo_arena_free(&evaluation.memory);
    halo_controller_free(controller);
    return status;
}

static const halo_bench_row parts[] = {
    {"sim",
     "sim_steps_per_s",
     "track steps with observation, reward and resets; 4,096 environments",
     time_simulation,
     "track",
     {NULL}},
    {"adjoint",
     "adjoint_frames_per_s",
     "frames of training through the simulator on track: 2 steps each, 64 environments",
     halo_time_adjoint,
     "track",
     {NULL}},
    {"darrl",
     "darrl_frames_per_s",
     "Stage II frames: DADE in all 4 epochs, 64 environments, minibatches of 1,024",
     halo_time_training,
     "track",
     {PEER_SHAPE, "train.rollout=64"}},
    {"darrl-quick", "quick_frames_per_s", "Stage II frames of the default recipe", halo_time_training, "track", {NULL}},
    {"ppo",
     "ppo_frames_per_s",
     "Stage II frames without DADE",
     halo_time_training,
     "track",
     {PEER_SHAPE, "train.rollout=256", "train.short_window=0", "train.long_window=0"}},
    {"sac",
     "sac_updates_per_s",
     "SAC updates: 2 x 256 units, minibatches of 256 random frames",
     time_sac,
     "track",
     {NULL}},
    {"pid", "pid_step_us", "one decision on one core, simulation included", time_decisions, "track", {"episodes=16"}},
    {"lqr-sac",
     "lqr_sac_step_us",
     "one decision on one core: 2 x 256 actor, Riccati and stability check; simulation included",
     halo_time_line_decisions,
     "thruster-fault-noisy",
     {"fault.distance=0", "episodes=16"}},
    {"lqr-estimate",
     "lqr_estimate_step_us",
     "one decision on one core, simulation included",
     halo_time_line_decisions,
     "thruster-fault-noisy",
     {"fault.distance=0", "episodes=16"}},
    {"ddpg-ladrc",
     "ddpg_ladrc_episode_ms",
     "120 s of adrc-noisy on one core, simulation included",
     halo_time_ddpg_ladrc_episode,
     "adrc-noisy",
     {NULL}},
    {"mpc-nominal",
     "mpc_nominal_step_us",
     "one decision on one core, simulation included",
     time_decisions,
     "track",
     {"episodes=8"}},
    {"mpc",
     "mpc_step_us",
     "one decision on one core among obstacles, simulation included",
     time_decisions,
     "track-obstacles",
     {"episodes=8"}},
    {"identify",
     "identify_start_s",
     "one start of a glider's fit: 15 parameters, 9 simulated dives, with intervals",
     halo_time_identification,
     "glider-field",
     {NULL}},
};

const char *halo_bench_part(int index) { return index >= 0 && index < HALO_COUNT(parts) ? parts[index].name : NULL; }

static const halo_bench_row *row_named(const char *part) {
    for (int i = 0; i < HALO_COUNT(parts); i++)
        if (strcmp(parts[i].name, part) == 0)
            return &parts[i];
    for (const halo_bench_row *row = halo_cuda_bench_rows; row->name; row++)
        if (strcmp(row->name, part) == 0)
            return row;
    return NULL;
}

halo_status halo_bench(const char *part, int threads, halo_timing *timing, halo_message *message) {
    const halo_bench_row *row = row_named(part);
    if (!row)
        return halo_refuse(message, "%s is not a part that can be timed; `halocline bench` times and names them all",
                           part);
    halo_scenario_changes changes = {.settings = row->settings};
    while (changes.settings[changes.setting_count])
        changes.setting_count++;
    halo_scenario *scenario;
    HALO_TRY(halo_scenario_load(row->scenario, &changes, &scenario, message));
    const int callers_threads = omp_get_max_threads();
    if (threads > 0)
        omp_set_num_threads(threads);
    halo_arena memory = {0};
    *timing = (halo_timing){row->key, row->work, 0};
    const halo_status status = row->time(scenario, part, &memory, &timing->value, message);
    omp_set_num_threads(callers_threads);
    halo_arena_free(&memory);
    halo_scenario_free(scenario);
    return status;
}
