#include "sim/timed.h"

#include "sim/rig.h"
#include "sim/timetable.h"

#include <string.h>

enum { AXES = HALO_TIMED_AXES, YAW = 3 };

#define PART(key, label, unit, axis) \
    { key, label, unit, HALO_SIGNIFICANT, -1, .part = (axis) }
#define LIST(key, label, length, angle)                                                          \
    PART(key, label, length, "x"), PART(key, label, length, "y"), PART(key, label, length, "z"), \
        PART(key, label, angle, "yaw")

static const halo_metric metrics[HALO_TIMED_METRICS] = {
    [HALO_TIMED_COST] = {"cost", "Cost", NULL, HALO_SIGNIFICANT, .better = -1},
    [HALO_TIMED_RMSE] = LIST("rmse", "RMS error", "m", "rad"),
    [HALO_TIMED_MAE] = LIST("mae", "Mean error", "m", "rad"),
    [HALO_TIMED_MAX_ERROR] = LIST("max_error", "Largest error", "m", "rad"),
    [HALO_TIMED_EFFORT] = {"effort", "Effort", NULL, HALO_SIGNIFICANT, .better = -1},
    [HALO_TIMED_SETTLING] = LIST("settling_time", "Settling time", "s", "s"),
    [HALO_TIMED_PEAK_FORCE] = {"peak_force", "Peak force", "N", HALO_SIGNIFICANT, .better = -1},
    [HALO_TIMED_PEAK_MOMENT] = {"peak_moment", "Peak moment", "N m", HALO_SIGNIFICANT, .better = -1},
    [HALO_TIMED_COMMAND_CHANGE] = {"command_change", "Command change a step", NULL, HALO_SIGNIFICANT, .better = -1},
    [HALO_TIMED_DURATION] = {"duration", .aggregate = HALO_CONDITION},
    [HALO_TIMED_FAULT] = {"fault_thruster", .aggregate = HALO_CONDITION},
};

#define COLUMNS(name) name "_x", name "_y", name "_z", name "_yaw"

static const char *const columns[] = {COLUMNS("reference"), COLUMNS("error"), COLUMNS("thrust"), COLUMNS("external"),
                                      COLUMNS("total_disturbance")};

typedef struct {
    halo_rig rig;
    halo_hull stated; /* as controllers know it */
    const halo_timed_point *timetable;
    halo_motion before; /* the last step */
    vec6 thrust;
    halo_timed_step last;
    int window[2], scored; /* the first and last steps that count, and how many have */
} episode;

static halo_status prepare(halo_scenario *scenario, halo_message *message) {
    const halo_score_settings *score = &scenario->score;
    HALO_TRY(halo_timetable_prepare(scenario, message));
    halo_note_late_fault(scenario, scenario->duration, INFINITY);
    if (score->from + scenario->step > fmin(score->until, scenario->duration) + 1e-9)
        return halo_scenario_refuse(scenario, "score.from", message,
                                    "is %g s, which leaves nothing to score before %g s; give an earlier time",
                                    score->from, fmin(score->until, scenario->duration));
    return HALO_OK;
}

static void find_error(episode *e, int steps) {
    const halo_motion *motion = &e->rig.body.motion;
    const double *wanted = e->timetable[steps].pose;
    const rotation r = rotation_of(motion->attitude);
    get_lane3(sub3(motion->position, splat3(wanted)), 0, e->last.error);
    e->last.error[YAW] = wrap_angle(yaw_of(&r) - wanted[YAW]);
    e->rig.aside = horizontal_norm(splat3(e->last.error));
}

static halo_status begin(halo_flight *flight, halo_message *message) {
    const halo_scenario *scenario = flight->scenario;
    episode *e = flight->own = HALO_TAKE(&flight->memory, episode, 1);
    if (!e)
        return halo_out_of_memory(message);
    halo_conditions conditions;
    halo_flight_draw(flight, 0, &conditions);
    e->timetable = scenario->timetable;
    if (!e->timetable)
        HALO_TRY(halo_timetable_make(scenario, conditions.parameters, &flight->memory, &e->timetable, message));
    const double half_yaw = scenario->start[YAW] / 2;
    e->before = (halo_motion){.position = splat3(scenario->start), .attitude = {cos(half_yaw), {0, 0, sin(half_yaw)}}};
    HALO_TRY(halo_rig_begin(&e->rig, scenario, &conditions, flight->randoms[0], e->before, &flight->memory, message));
    halo_hull_init(&e->stated, &scenario->vehicle, scenario->water_density, 1);
    find_error(e, 0);
    flight->step_limit = halo_timed_steps(scenario);
    e->window[0] = 1 + (int)floor(scenario->score.from / scenario->step + 1e-6);
    e->window[1] = (int)fmin(floor(scenario->score.until / scenario->step + 1e-6), flight->step_limit);
    return HALO_OK;
}

halo_setpoint halo_timed_setpoint(const halo_timed_point *point) {
    halo_setpoint setpoint = {0};
    for (int i = 0; i < AXES; i++) {
        const int axis = i == YAW ? 5 : i;
        setpoint.pose[axis] = point->pose[i];
        setpoint.rate[axis] = point->rate[i];
        setpoint.acceleration[axis] = point->acceleration[i];
    }
    return setpoint;
}

static void measure(halo_flight *flight, int index, halo_measurement *measurement) {
    (void)index;
    episode *e = flight->own;
    halo_rig_measure(&e->rig, measurement);
    measurement->setpoint = halo_timed_setpoint(&e->timetable[flight->steps]);
}

static double limited(const halo_flight *flight, int thruster) {
    const double limit = flight->scenario->actuators.limit;
    return clamp(flight->commands[0][thruster], -limit, limit);
}

static void find_cost(const halo_flight *flight, halo_timed_step *last) {
    double effort = 0, error = 0;
    for (int t = 0; t < flight->scenario->vehicle.thruster_count; t++)
        effort += square(limited(flight, t));
    for (int i = 0; i < AXES; i++)
        error += square(last->error[i]);
    last->effort = sqrt(effort);
    last->cost = sqrt(error) + flight->scenario->score.effort_weight * last->effort;
}

static void score_window(episode *e, double *score) {
    e->scored++;
    score[HALO_TIMED_COST] += e->last.cost;
    score[HALO_TIMED_EFFORT] += e->last.effort;
    for (int i = 0; i < AXES; i++) {
        const double error = fabs(e->last.error[i]);
        score[HALO_TIMED_RMSE + i] += error * error;
        score[HALO_TIMED_MAE + i] += error;
        score[HALO_TIMED_MAX_ERROR + i] = greater(score[HALO_TIMED_MAX_ERROR + i], error);
    }
}

static void score_transients(const halo_flight *flight, const episode *e, double *score) {
    for (int i = 0; i < AXES; i++)
        if (fabs(e->last.error[i]) > flight->scenario->score.band)
            score[HALO_TIMED_SETTLING + i] = halo_flight_time(flight);
    score[HALO_TIMED_PEAK_FORCE] = greater(score[HALO_TIMED_PEAK_FORCE], norm3(e->thrust.linear));
    score[HALO_TIMED_PEAK_MOMENT] = greater(score[HALO_TIMED_PEAK_MOMENT], norm3(e->thrust.angular));
}

/* One that diverged before the window is scored by its last step. */
static void finish(halo_flight *flight, episode *e, halo_ending ending) {
    double *score = flight->scores[0];
    flight->endings[0] = ending;
    if (e->scored == 0)
        score_window(e, score);
    score[HALO_TIMED_COST] /= e->scored;
    score[HALO_TIMED_EFFORT] /= e->scored;
    for (int i = 0; i < AXES; i++) {
        score[HALO_TIMED_RMSE + i] = sqrt(score[HALO_TIMED_RMSE + i] / e->scored);
        score[HALO_TIMED_MAE + i] /= e->scored;
    }
    score[HALO_TIMED_COMMAND_CHANGE] = flight->command_changes[0] / flight->steps;
    score[HALO_TIMED_DURATION] = halo_flight_time(flight);
    score[HALO_TIMED_FAULT] = halo_fault_number(&e->rig.conditions);
}

static void step(halo_flight *flight) {
    episode *e = flight->own;
    halo_rig *rig = &e->rig;
    e->before = rig->body.motion;
    halo_rig_step(rig, flight->commands[0]);
    if (!halo_rig_is_finite(rig)) {
        /* Forces far beyond a vehicle's own can outrun the integrator, which is the controller's failure. */
        const bool sound = isfinite(flight->command_changes[0] + dot6(rig->body.load, rig->body.load));
        rig->body.motion = e->before;
        e->last.cost = flight->scenario->score.diverged;
        finish(flight, e, sound ? HALO_END_DIVERGED : HALO_END_NOT_FINITE);
        return;
    }
    rig->along += norm3(sub3(rig->body.motion.position, e->before.position));
    e->thrust = halo_rig_thrust(rig);
    find_error(e, flight->steps);
    find_cost(flight, &e->last);
    score_transients(flight, e, flight->scores[0]);
    if (flight->steps >= e->window[0] && flight->steps <= e->window[1])
        score_window(e, flight->scores[0]);
    if (norm3(splat3(e->last.error)) > flight->scenario->score.diverged)
        finish(flight, e, HALO_END_DIVERGED);
    else if (flight->steps == flight->step_limit)
        finish(flight, e, HALO_END_COMPLETE);
}

/* Over the last step, in the body's axes at its end. */
static vec6 total_disturbance(const halo_flight *flight, const episode *e, const rotation *now) {
    const halo_scenario *scenario = flight->scenario;
    const rotation before = rotation_of(e->before.attitude);
    const vec6 nu = e->rig.body.motion.nu;
    const vec6 gained = {.linear = sub3(nu.linear, to_body(now, to_world(&before, e->before.nu.linear))),
                         .angular = sub3(nu.angular, e->before.nu.angular)};
    vec6 load = times6(e->stated.mass_diagonal, e->stated.mass, e->rig.frame.coupled, gained);
    for (int i = 0; i < 6; i++)
        load.at[i] /= scenario->step;
    for (int t = 0; t < scenario->vehicle.thruster_count; t++) {
        const double thrust = thrust_of(&scenario->vehicle.thrusters[t], flight->commands[0][t]);
        for (int i = 0; i < 6; i++)
            load.at[i] -= e->rig.frame.allocation[t][i] * thrust;
    }
    return load;
}

static void trace_load(const rotation *r, vec6 load, double *row) {
    get_lane3(to_world(r, load.linear), 0, row);
    row[YAW] = dot3(r->down, load.angular);
}

static void trace(const halo_flight *flight, double *row) {
    const episode *e = flight->own;
    const halo_state state = halo_rig_state(&e->rig);
    const rotation r = rotation_of(e->rig.body.motion.attitude);
    halo_state_trace(&state, row);
    memcpy(row + HALO_TRACE_REFERENCE, e->timetable[flight->steps].pose, sizeof e->timetable->pose);
    memcpy(row + HALO_TRACE_ERROR, e->last.error, sizeof e->last.error);
    trace_load(&r, e->thrust, row + HALO_TRACE_THRUST);
    trace_load(&r, e->rig.body.load, row + HALO_TRACE_EXTERNAL);
    trace_load(&r, total_disturbance(flight, e, &r), row + HALO_TRACE_TOTAL_DISTURBANCE);
}

const halo_timed_step *halo_timed_last_step(const halo_flight *flight) { return &((const episode *)flight->own)->last; }

const halo_task halo_timed_task = {
    .prepare = prepare,
    .episodes = halo_conditions_episodes,
    .metric_count = HALO_TIMED_METRICS,
    .metrics = metrics,
    .headline = HALO_TIMED_COST,
    .endings = 1 << HALO_END_COMPLETE | 1 << HALO_END_DIVERGED,
    .column_count = HALO_COUNT(columns),
    .columns = columns,
    .begin = begin,
    .measure = measure,
    .step = step,
    .trace = trace,
};
