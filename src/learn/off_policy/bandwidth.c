#include "learn/off_policy/bandwidth.h"

#include "base/status.h"
#include "sim/controllers/adrc_controllers.h"
#include "sim/evaluate.h"
#include "sim/timed.h"
#include "sim/track.h"

enum { SEARCH_EPISODES = 4, SEARCH_ROUNDS = 5, JUDGED_EPISODES = 8 };

/* In units of the best fixed bandwidths' cost. A transient would otherwise swamp the critic. */
static const double largest_reward = 10;

/* The mean headline metric, which counts double in an episode that fails. */
static halo_status tuning_cost(const halo_scenario *scenario, const halo_controller_callbacks *controller, int episodes,
                               double *cost, halo_message *message) {
    halo_scenario few = *scenario;
    few.episodes = episodes < scenario->episodes ? episodes : scenario->episodes;
    halo_evaluation evaluation = {0};
    const halo_status status = halo_evaluate(&few, controller, HALO_STREAM_TUNING, NULL, &evaluation, message);
    *cost = 0;
    for (int i = 0; status == HALO_OK && i < few.episodes; i++)
        *cost += halo_score(&evaluation, i)[evaluation.task->headline] * (1 + halo_is_failure(evaluation.endings[i])) /
                 few.episodes;
    halo_arena_free(&evaluation.memory);
    return status;
}

/* Takes the settings as the best if they cost less. */
static halo_status try_fixed(const halo_scenario *scenario, halo_ladrc_settings settings, halo_fixed_bandwidths *best,
                             halo_message *message) {
    halo_ladrc ladrc;
    halo_ladrc_design(scenario, &settings, &ladrc);
    const halo_controller_callbacks callbacks = halo_ladrc_callbacks(&ladrc);
    double cost;
    HALO_TRY(tuning_cost(scenario, &callbacks, SEARCH_EPISODES, &cost, message));
    if (cost < best->cost)
        *best = (halo_fixed_bandwidths){settings, cost};
    return HALO_OK;
}

/* A compass search on the logarithms, from the middle of the range. Its first steps reach the ends. */
halo_status halo_best_fixed_bandwidths(const halo_scenario *scenario, halo_fixed_bandwidths *best, halo_meter *meter,
                                       halo_message *message) {
    const double *range = scenario->ddpg_ladrc.observer_bandwidth;
    *best = (halo_fixed_bandwidths){halo_ddpg_ladrc_midway(&scenario->ddpg_ladrc), INFINITY};
    HALO_TRY(try_fixed(scenario, best->settings, best, message));
    for (int move = 0; move < SEARCH_ROUNDS * HALO_ADRC_AXES; move++) {
        const int axis = move % HALO_ADRC_AXES, round = move / HALO_ADRC_AXES;
        const double factor = pow(range[1] / range[0], ldexp(0.5, -round));
        const halo_ladrc_settings from = best->settings;
        for (int way = 0; way < 2; way++) {
            halo_ladrc_settings trial = from;
            double *bandwidth = &trial.observer_bandwidth[axis];
            *bandwidth = clamp(way ? *bandwidth / factor : *bandwidth * factor, range[0], range[1]);
            if (*bandwidth != from.observer_bandwidth[axis])
                HALO_TRY(try_fixed(scenario, trial, best, message));
        }
        HALO_TRY(halo_meter_report(meter, (move + 1.0) / (SEARCH_ROUNDS * HALO_ADRC_AXES), message));
    }
    return HALO_OK;
}

typedef struct {
    const halo_scenario *scenario;
    halo_ddpg_ladrc controller;
    const halo_fixed_bandwidths *fixed;
} problem;

/* The twin flies the same episode at the best fixed bandwidths. Its cost does not depend on the actions, so taking it
 * from the agent's leaves the best policy as it was, and removes the luck of noise and gusts from the reward. */
typedef struct {
    halo_flight flight, twin;
    halo_ddpg_ladrc_state state;
    halo_ladrc_state twin_state;
} episode;

static halo_status reset(const void *context, void *state, halo_random random, float *observation,
                         halo_message *message) {
    const problem *p = context;
    episode *e = state;
    halo_ddpg_ladrc_observe(&p->controller, &e->state, observation);
    const int number = halo_random_below(&random, 1 << 20);
    HALO_TRY(halo_flight_begin(&e->twin, p->scenario, random, number, 1, message));
    return halo_flight_begin(&e->flight, p->scenario, random, number, 1, message);
}

static void release(const void *context, void *state) {
    (void)context;
    episode *e = state;
    halo_arena_free(&e->flight.memory);
    halo_arena_free(&e->twin.memory);
}

/* One physics step. Returns what it adds to the mean that is the task's headline. */
static double step_cost(halo_flight *flight, const double *commands) {
    halo_flight_command(flight, 0, commands);
    halo_flight_step(flight);
    if (flight->endings[0] == HALO_END_NOT_FINITE)
        return NAN;
    if (flight->scenario->task == HALO_TASK_TIMED)
        return halo_timed_last_step(flight)->cost;
    double row[HALO_TRACE_HEADING + 1];
    flight->task->trace(flight, row);
    return norm3(sub3(splat3(row + HALO_TRACE_POSITION), splat3(row + HALO_TRACE_NEAREST)));
}

static double step_agent(const problem *p, episode *e) {
    halo_measurement measurement;
    double commands[HALO_MAX_THRUSTERS];
    halo_flight_measure(&e->flight, 0, &measurement);
    halo_ddpg_ladrc_fly(&p->controller, &e->state, &measurement, commands);
    return step_cost(&e->flight, commands);
}

static double step_twin(const problem *p, episode *e) {
    if (e->twin.flying_count == 0)
        return p->fixed->cost;
    halo_measurement measurement;
    double commands[HALO_MAX_THRUSTERS];
    halo_flight_measure(&e->twin, 0, &measurement);
    halo_ladrc_decide(&p->controller.ladrc, &e->twin_state, p->fixed->settings.observer_bandwidth, &measurement,
                      commands);
    return step_cost(&e->twin, commands);
}

/* Every ending is a truncation, so that failing is no way to escape the costs to come. */
static halo_feedback step(const void *context, void *state, const float *action, float *observation) {
    const problem *p = context;
    episode *e = state;
    halo_ddpg_ladrc_apply(&p->controller, &e->state, action);
    double saved = 0;
    int steps = 0;
    for (; e->state.steps_left > 0 && e->flight.flying_count > 0; steps++)
        saved += step_twin(p, e) - step_agent(p, e);
    halo_ddpg_ladrc_observe(&p->controller, &e->state, observation);
    return (halo_feedback){clamp(saved / steps / fmax(p->fixed->cost, 1e-12), -largest_reward, largest_reward),
                           .truncated = e->flight.flying_count == 0};
}

static halo_status judge(const void *context, const halo_actor *actor, double *cost, halo_message *message) {
    const problem *p = context;
    halo_ddpg_ladrc controller = p->controller;
    controller.actor = *actor;
    const halo_controller_callbacks callbacks = halo_ddpg_ladrc_callbacks(&controller);
    return tuning_cost(p->scenario, &callbacks, JUDGED_EPISODES, cost, message);
}

halo_status halo_ddpg_ladrc_train(const halo_scenario *scenario, const halo_fixed_bandwidths *fixed, const char *folder,
                                  bool resume, halo_curve *curve, halo_meter *meter, halo_message *message) {
    problem p = {scenario, .fixed = fixed};
    halo_ddpg_ladrc_design(scenario, &scenario->ddpg_ladrc, &p.controller);
    const halo_environment environment = {.observations = HALO_DDPG_LADRC_INPUTS,
                                          .actions = HALO_ADRC_AXES,
                                          .longest = scenario->ddpg.frames / scenario->ddpg.environments + 1,
                                          .context = &p,
                                          .state_size = sizeof(episode),
                                          .reset = reset,
                                          .step = step,
                                          .release = release};
    const halo_off_policy_job job = {HALO_DDPG, &scenario->ddpg, environment, judge, scenario, HALO_KIND_DDPG_LADRC,
                                     folder,    resume,          NULL};
    return halo_off_policy_train(&job, curve, meter, message);
}

halo_status halo_ddpg_ladrc_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                                 halo_controller_callbacks *callbacks, halo_message *message) {
    halo_ddpg_ladrc *controller = HALO_TAKE(memory, halo_ddpg_ladrc, 1);
    if (!controller)
        return halo_out_of_memory(message);
    halo_ddpg_ladrc_design(scenario, &file->trained_for->ddpg_ladrc, controller);
    HALO_TRY(halo_actor_read(file, &file->trained_for->ddpg, HALO_DDPG_LADRC_INPUTS, HALO_ADRC_AXES, memory,
                             &controller->actor, message));
    *callbacks = halo_ddpg_ladrc_callbacks(controller);
    return HALO_OK;
}
