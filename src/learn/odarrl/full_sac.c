#include "learn/odarrl/full_sac.h"

#include "learn/odarrl/fleet.h"
#include "learn/off_policy/potential.h"
#include "sim/environments.h"

#include <string.h>

enum { LONGEST = 512, DEMONSTRATION = 128 }; /* decisions in an episode */
enum { DRAW_ROUTES, DRAW_DEMONSTRATIONS, DRAW_POTENTIAL };

static const double expert_noise = 0.1; /* on its commands, so that critics see what other commands lead to */

typedef struct {
    const halo_full_sac *sac;
    halo_route *routes;
    int route_count;
    halo_potential potential; /* without parameters until it is fitted */
} waters;

typedef struct {
    halo_arena memory;
    halo_fleet fleet; /* of one */
    halo_sortie sortie;
    double potential;
} voyage;

static void observe_voyage(const waters *w, voyage *v, float *observation) {
    float rows[HALO_MAX_BATCH * HALO_MAX_OBSERVATION];
    halo_fleet_observe(&v->fleet, 0, 1, rows);
    memcpy(observation, rows, halo_observation_width(w->sac->policy->observer.thrusters) * sizeof *rows);
    v->potential = w->potential.parameters ? halo_potential_at(&w->potential, observation) : 0;
}

/* Half of the episodes start anywhere along their routes, as about half of PPO's do. */
static halo_status reset(const void *context, void *state, halo_random random, float *observation,
                         halo_message *message) {
    const waters *w = context;
    const halo_scenario *scenario = w->sac->flown;
    voyage *v = state;
    const halo_route *route = &w->routes[halo_random_below(&random, w->route_count)];
    const halo_random drawn = {halo_random_bits(&random)};
    halo_episode_draw(scenario, drawn, route, &v->sortie.episode);
    if (halo_random_below(&random, 2))
        halo_episode_start_anywhere(scenario, drawn, &v->sortie.episode);
    v->fleet = (halo_fleet){scenario, w->sac->policy, halo_batch_create(scenario, 1, route, 1, &v->memory), &v->sortie};
    if (!v->fleet.batch)
        return halo_out_of_memory(message);
    for (int lane = 0; lane < halo_batch_lanes(scenario); lane++) /* a block steps all its lanes */
        halo_batch_start(v->fleet.batch, lane, &v->sortie.episode);
    halo_fleet_begin(&v->fleet, 0, &random);
    observe_voyage(w, v, observation);
    return HALO_OK;
}

static halo_feedback step(const void *context, void *state, const float *action, float *observation) {
    const waters *w = context;
    const halo_scenario *scenario = w->sac->flown;
    voyage *v = state;
    float commands[HALO_MAX_BATCH * HALO_MAX_THRUSTERS] = {0};
    halo_outcome outcomes[HALO_MAX_BATCH];
    memcpy(commands, action, scenario->vehicle.thruster_count * sizeof *action);
    halo_fleet_step(&v->fleet, 0, 1, commands, outcomes);
    const double before = v->potential;
    observe_voyage(w, v, observation);
    const halo_ending ending = outcomes->ending;
    const bool failed = halo_is_failure(ending);
    const double reward = halo_learnt_reward(scenario, halo_fleet_reward(&v->fleet, 0, outcomes), ending, 0);
    return (halo_feedback){reward + halo_shaping(&w->potential, before, v->potential, !failed), failed,
                           !failed && ending != HALO_RUNNING, outcomes->error};
}

static void release(const void *context, void *state) {
    (void)context;
    halo_arena_free(&((voyage *)state)->memory);
}

/* Frames of the expert's episodes, end to end. */
typedef struct {
    halo_replay_buffer frames;
    bool *last; /* of its episode */
    void *expert_state, *expert_scratch;
} demonstrations;

static void advise(const waters *w, const voyage *v, const demonstrations *d, halo_random *random, float *action) {
    const halo_controller_callbacks *expert = w->sac->expert;
    halo_measurement measurement;
    double commands[1][HALO_MAX_THRUSTERS] = {0};
    halo_fleet_measure_exactly(&v->fleet, 0, 1, &measurement);
    expert->act(expert->context, 1, &d->expert_state, &measurement, commands, d->expert_scratch);
    for (int t = 0; t < w->sac->policy->observer.thrusters; t++)
        action[t] = (float)clamp(commands[0][t] + expert_noise * halo_random_normal(random), -1, 1);
}

static void demonstrate(const waters *w, voyage *v, float *observation, halo_random *random, demonstrations *d) {
    const halo_controller_callbacks *expert = w->sac->expert;
    const halo_frame_layout at = d->frames.layout;
    const size_t size = (at.next - at.observation) * sizeof *observation;
    memset(d->expert_state, 0, expert->state_size);
    if (expert->reset)
        expert->reset(expert->context, d->expert_state);
    for (bool over = false; !over;) {
        float *frame = halo_replay_buffer_frame(&d->frames, d->frames.added);
        memcpy(frame + at.observation, observation, size);
        advise(w, v, d, random, frame);
        const halo_feedback feedback = step(w, v, frame, observation);
        memcpy(frame + at.next, observation, size);
        frame[at.reward] = (float)feedback.reward;
        frame[at.continues] = !feedback.terminated;
        over = feedback.terminated || feedback.truncated || v->sortie.decisions == DEMONSTRATION ||
               d->frames.added + 1 == d->frames.capacity;
        d->last[d->frames.added++] = over;
    }
}

static halo_status gather(const waters *w, demonstrations *d, halo_arena *memory, halo_meter *meter,
                          halo_message *message) {
    const halo_controller_callbacks *expert = w->sac->expert;
    const int thrusters = w->sac->policy->observer.thrusters, count = w->sac->flown->vnrs.demonstrations;
    const halo_frame_layout at = halo_frame_layout_of(halo_observation_width(thrusters), thrusters);
    *d = (demonstrations){{at, count, 0, HALO_TAKE(memory, float, (size_t)count *at.width)},
                          HALO_TAKE(memory, bool, count),
                          halo_arena_take(memory, 1, expert->state_size),
                          halo_arena_take(memory, 1, expert->scratch_size)};
    if (memory->failed)
        return halo_out_of_memory(message);
    halo_random random = halo_random_fork(w->sac->random, DRAW_DEMONSTRATIONS);
    while (d->frames.added < count) {
        HALO_TRY(halo_meter_report(meter, 0, message));
        voyage v = {0};
        float observation[HALO_MAX_OBSERVATION];
        const halo_status status = reset(w, &v, (halo_random){halo_random_bits(&random)}, observation, message);
        if (status == HALO_OK)
            demonstrate(w, &v, observation, &random, d);
        release(w, &v);
        HALO_TRY(status);
    }
    return HALO_OK;
}

/* A resumed run prepares again, to the same bytes. */
static halo_status prepare(const halo_full_sac *sac, waters *w, halo_off_policy_start *start, halo_arena *memory,
                           halo_meter *meter, halo_message *message) {
    const halo_scenario *scenario = sac->flown;
    HALO_TRY(halo_route_pool(scenario, scenario->train.survey_share, halo_random_fork(sac->random, DRAW_ROUTES), memory,
                             &w->routes, &w->route_count, message));
    if (!sac->expert)
        return HALO_OK;
    demonstrations d;
    HALO_TRY(gather(w, &d, memory, meter, message));
    w->potential = (halo_potential){.gamma = scenario->train.gamma, .weight = scenario->vnrs.shaping};
    HALO_TRY(halo_potential_fit(&w->potential, &d.frames, d.last, halo_random_fork(sac->random, DRAW_POTENTIAL), memory,
                                message));
    start->demonstrations = d.frames;
    start->first_updates = scenario->vnrs.updates;
    return HALO_OK;
}

/* As much noise on the commands as PPO starts with. */
static double first_deviation(const halo_full_sac *sac) {
    const int thrusters = sac->policy->observer.thrusters;
    double sum = 0;
    for (int t = 0; t < thrusters; t++)
        sum += sac->policy->residual_scale[t];
    return sac->flown->train.initial_std * sum / thrusters;
}

halo_status halo_full_sac_train(const halo_full_sac *sac, halo_off_policy_job job, halo_off_policy_start start,
                                halo_curve *curve, halo_meter *meter, halo_message *message) {
    const halo_scenario *scenario = sac->flown;
    const int thrusters = sac->policy->observer.thrusters;
    waters w = {.sac = sac};
    halo_learner_settings settings = scenario->sac;
    settings.frames = sac->frames;
    settings.environments = scenario->train.environments;
    settings.gamma = scenario->train.gamma;
    start.actor = (halo_actor){sac->policy->base, sac->policy->base_parameters};
    start.deviation = first_deviation(sac);
    job.algorithm = HALO_SAC;
    job.settings = &settings;
    job.environment = (halo_environment){
        halo_observation_width(thrusters), thrusters, LONGEST, &w, sizeof(voyage), reset, step, release};
    job.start = &start;
    halo_arena memory = {0};
    halo_status status = prepare(sac, &w, &start, &memory, meter, message);
    if (status == HALO_OK)
        status = halo_off_policy_train(&job, curve, meter, message);
    halo_arena_free(&memory);
    return status;
}
