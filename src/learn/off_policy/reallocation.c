#include "learn/off_policy/reallocation.h"

#include "base/status.h"
#include "sim/controllers/lqr_controllers.h"
#include "sim/evaluate.h"
#include "sim/flight.h"
#include "sim/line.h"

/* Of the potential: the decisions for which an error is taken to last, and how far ahead each is extrapolated, s. */
static const double PERSISTENCE = 70, SWAY_LEAD = 1, YAW_LEAD = 0.3;

typedef struct {
    const halo_scenario *scenario;
    halo_lqr_sac controller;
} lesson;

typedef struct {
    halo_flight flight;
    halo_lqr_sac_state controller;
    halo_lqr_view view;
    bool adapt;
} episode;

static void look(const lesson *l, episode *e) {
    halo_measurement measurement;
    halo_flight_measure(&e->flight, 0, &measurement);
    e->view = halo_lqr_look(&l->controller.lqr, &measurement);
    e->adapt = measurement.adapt;
}

/* One decision under the present gain. */
static void fly(const lesson *l, episode *e) {
    const halo_lqr *lqr = &l->controller.lqr;
    double commands[HALO_MAX_THRUSTERS];
    halo_lqr_commands(lqr, halo_lqr_gain_of(lqr, &e->controller.lqr), &e->view, commands);
    halo_flight_command(&e->flight, 0, commands);
    for (int i = 0; i < lqr->settings.steps_per_decision && e->flight.flying_count > 0; i++)
        halo_flight_step(&e->flight);
    look(l, e);
}

/* The actor's episode begins when the fault is detected. */
static halo_status reset(const void *context, void *state, halo_random random, float *observation,
                         halo_message *message) {
    const lesson *l = context;
    episode *e = state;
    const int turn = halo_random_below(&random, l->scenario->fault.thruster_count);
    HALO_TRY(halo_flight_begin(&e->flight, l->scenario, random, turn, 1, message));
    look(l, e);
    while (!e->adapt && e->flight.flying_count > 0)
        fly(l, e);
    if (e->flight.endings[0] == HALO_END_TIME)
        return halo_refuse(message, "%s did not reach its fault in %g s; lower fault.distance, or raise line.patience",
                           l->scenario->vehicle.name, l->scenario->line.patience);
    halo_lqr_sac_observe(&l->controller, &e->controller, &e->view, observation);
    return HALO_OK;
}

static void release(const void *context, void *state) {
    (void)context;
    halo_arena_free(&((episode *)state)->flight.memory);
}

/* A guess at a state's value. Adding its change to the reward changes no optimal policy (Ng, Harada and Russell 1999),
 * but pays at once for an action whose effect the moving average and the vehicle's inertia spread over seconds. */
static double potential_of(const halo_motion *x) {
    const rotation r = rotation_of(x->attitude);
    const double sway = x->position.y + SWAY_LEAD * dot3(r.east, x->nu.linear);
    const double yaw = yaw_of(&r) + YAW_LEAD * x->nu.angular.z;
    return -PERSISTENCE * (fabs(sway) / HALO_LINE_SWAY_SCALE + fabs(yaw) / HALO_LINE_YAW_SCALE);
}

static halo_feedback step(const void *context, void *state, const float *action, float *observation) {
    const lesson *l = context;
    episode *e = state;
    const halo_motion *motion = &halo_line_rig(&e->flight)->body.motion;
    const double before = potential_of(motion);
    halo_lqr_sac_apply(&l->controller, &e->controller, action);
    fly(l, e);
    halo_lqr_sac_observe(&l->controller, &e->controller, &e->view, observation);
    return (halo_feedback){.reward = -halo_line_cost(motion) + l->scenario->sac.gamma * potential_of(motion) - before,
                           .truncated = e->flight.flying_count == 0};
}

static halo_status judge(const void *context, const halo_actor *actor, double *cost, halo_message *message) {
    const lesson *l = context;
    halo_lqr_sac controller = l->controller;
    controller.actor = *actor;
    halo_arena memory = {0};
    halo_controller_callbacks callbacks;
    halo_evaluation evaluation = {0};
    halo_status status = halo_lqr_sac_callbacks(&controller, &memory, &callbacks, message);
    if (status == HALO_OK)
        status = halo_evaluate(l->scenario, &callbacks, HALO_STREAM_TUNING, NULL, &evaluation, message);
    *cost = 0;
    for (int i = 0; status == HALO_OK && i < evaluation.episodes; i++) {
        const double *score = halo_score(&evaluation, i);
        *cost += (score[HALO_LINE_SWAY_SUM] / HALO_LINE_SWAY_SCALE + score[HALO_LINE_YAW_SUM] / HALO_LINE_YAW_SCALE) /
                 evaluation.episodes;
    }
    halo_arena_free(&evaluation.memory);
    halo_arena_free(&memory);
    return status;
}

halo_status halo_reallocation_check(const halo_scenario *scenario, halo_message *message) {
    if (scenario->fault.detection == HALO_DETECT_NEVER)
        return halo_refuse(message, "fault.detection is never, so lqr-sac would never act; give instant or threshold");
    halo_lqr_sac controller;
    return halo_lqr_sac_design(scenario, &scenario->lqr, &controller, message);
}

halo_status halo_reallocation_train(const halo_scenario *scenario, const char *folder, bool resume, halo_curve *curve,
                                    halo_meter *meter, halo_message *message) {
    lesson l = {.scenario = scenario};
    HALO_TRY(halo_lqr_sac_design(scenario, &scenario->lqr, &l.controller, message));
    const int steps = scenario->line.samples * scenario->line.steps_per_sample;
    const halo_environment environment = {.observations = halo_lqr_sac_observations(l.controller.count),
                                          .actions = l.controller.count,
                                          .longest = 1 + steps / scenario->lqr.steps_per_decision,
                                          .context = &l,
                                          .state_size = sizeof(episode),
                                          .reset = reset,
                                          .release = release,
                                          .step = step};
    const halo_off_policy_job job = {HALO_SAC,          &scenario->sac, environment, judge, scenario,
                                     HALO_KIND_LQR_SAC, folder,         resume,      NULL};
    return halo_off_policy_train(&job, curve, meter, message);
}

halo_status halo_reallocation_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                                   halo_controller_callbacks *callbacks, halo_message *message) {
    halo_lqr_sac *controller = HALO_TAKE(memory, halo_lqr_sac, 1);
    if (!controller)
        return halo_out_of_memory(message);
    HALO_TRY(halo_lqr_sac_design(scenario,
                                 file->trained_for->task == scenario->task ? &file->trained_for->lqr : &scenario->lqr,
                                 controller, message));
    const halo_vehicle *trained_for = &file->trained_for->vehicle;
    int weighted[HALO_MAX_THRUSTERS];
    const int count = halo_horizontal_thrusters(trained_for, weighted);
    if (count != controller->count)
        return halo_refuse(message,
                           "%s: it weighs the %d horizontal thrusters of %s, and %s has %d; train one with --vehicle",
                           file->path.text, count, trained_for->name, scenario->vehicle.name, controller->count);
    HALO_TRY(halo_actor_read(file, &file->trained_for->sac, halo_lqr_sac_observations(count), count, memory,
                             &controller->actor, message));
    return halo_lqr_sac_callbacks(controller, memory, callbacks, message);
}
