#include "sim/gliding.h"

#include "base/status.h"
#include "model/glider_drive.h"
#include "sim/flight.h"
#include "sim/sensors.h"

#define LONGEST_SUBSTEP 0.016 /* s */
#define MAX_STEPS 1e8
#define SPEED_SHARE 0.75 /* of its fastest steady glide, at most, that a glider is asked for */

static const halo_metric metrics[HALO_GLIDING_METRICS] = {
    [HALO_GLIDING_COMPLETE] = {"completion_rate", "Ended every leg", NULL, 0, 1, HALO_SHARE, .column = "completed"},
    [HALO_GLIDING_DEPTH_RMSE] = {"depth_rmse", "Depth RMS error", "m", HALO_SIGNIFICANT, .better = -1},
    [HALO_GLIDING_PITCH_RMSE] = {"pitch_rmse", "Pitch RMS error", "rad", HALO_SIGNIFICANT, .better = -1},
    [HALO_GLIDING_SETTLED_PITCH_RMS] = {"settled_pitch_rms", "Settled pitch RMS error", "rad", HALO_SIGNIFICANT,
                                        .better = -1},
    [HALO_GLIDING_DEPTH_OVERSHOOT] = {"depth_overshoot", "Depth overshoot", "%", 2, .better = -1},
    [HALO_GLIDING_PITCH_OVERSHOOT] = {"pitch_overshoot", "Pitch overshoot", "%", 2, .better = -1},
    [HALO_GLIDING_PUMP_POWER] = {"pump_power", "Pump's mean square", NULL, HALO_SIGNIFICANT, .better = -1},
    [HALO_GLIDING_MASS_POWER] = {"mass_power", "Moving mass's mean square", "m^2", HALO_SIGNIFICANT, .better = -1},
    [HALO_GLIDING_PUMP_TRAVEL] = {"pump_travel", "Pump's travel", NULL, 2, .better = -1},
    [HALO_GLIDING_MASS_TRAVEL] = {"mass_travel", "Moving mass's travel", "m", 3, .better = -1},
    [HALO_GLIDING_DURATION] = {"duration", .aggregate = HALO_CONDITION},
};

static const char *const columns[] = {"reference_down", "reference_pitch",   "pump",
                                      "moving_mass",    "depth_disturbance", "pitch_disturbance"};

typedef struct {
    halo_glider glider;
    halo_glider_model model; /* as it truly is now */
    halo_glide glide;
    halo_glider_motion motion;
    halo_glider_input input[3]; /* over the last step */
    halo_random random;
    int draws, settled_steps;
    double deepest, deepest_target;
    halo_sensors sensors;
} gliding;

halo_glider halo_gliding_glider(const halo_scenario *scenario) {
    halo_glider glider = scenario->glider;
    if (!scenario->conditions.rate_limits)
        glider.pump_rate = glider.moving_mass_rate = INFINITY;
    return glider;
}

halo_glide halo_gliding_glide(const halo_scenario *scenario) {
    halo_glide glide = scenario->glide;
    glide.sink_rate = scenario->cruise;
    return glide;
}

static halo_status check_glide(halo_scenario *scenario, halo_message *message) {
    const halo_glide *glide = &scenario->glide;
    if (glide->turn_time > glide->leg_time)
        return halo_scenario_refuse(scenario, "glide.turn_time", message, "is %g s; give at most glide.leg_time, %g s",
                                    glide->turn_time, glide->leg_time);
    if (glide->legs * glide->leg_time > MAX_STEPS * scenario->step)
        return halo_scenario_refuse(scenario, "glide.leg_time", message,
                                    "is %g s, and %d such legs pass the limit of %g s; give fewer or shorter legs",
                                    glide->leg_time, glide->legs, MAX_STEPS * scenario->step);
    return HALO_OK;
}

/* A steady glide's net mass goes as the square of its speed; `dive` and `climb` are the fastest. */
static void note_slow_pump(halo_scenario *scenario, double dive, double climb) {
    const halo_glider glider = halo_gliding_glider(scenario);
    const halo_glider_model model = glider_model_of(&glider);
    const double density = scenario->water_density, pump_mass = density * glider.pump_volume;
    const double idle = glider_net_mass(&model, 0, &(halo_glider_input){.density = density});
    const double swing =
        (pump_mass + idle) * square(scenario->cruise / dive) + (pump_mass - idle) * square(scenario->cruise / climb);
    const double seconds = swing / (pump_mass * glider.pump_rate);
    if (seconds > scenario->glide.turn_time)
        halo_note(&scenario->notes,
                  "The pump takes %.0f s from a dive to a climb, which is too slow for turns of %g s. Raise "
                  "glide.turn_time, or lower glide.sink_rate.",
                  seconds, scenario->glide.turn_time);
}

/* Sets `cruise` to the rate of descent. */
static halo_status prepare(halo_scenario *scenario, halo_message *message) {
    HALO_TRY(check_glide(scenario, message));
    const halo_glide *glide = &scenario->glide;
    const double density = scenario->water_density;
    const double dive = halo_glider_steady_sink_rate(&scenario->glider, density, -glide->pitch, 1);
    const double climb = -halo_glider_steady_sink_rate(&scenario->glider, density, glide->pitch, -1);
    if (!(dive > 0 && climb > 0))
        return halo_scenario_refuse(
            scenario, "vehicle", message,
            "describes a glider that cannot %s in water of %g kg/m^3, even with the pump %s; check excess_mass, "
            "pump_volume and water_density",
            dive > 0 ? "climb" : "dive", density, dive > 0 ? "empty" : "full");
    scenario->cruise = fmin(glide->sink_rate, SPEED_SHARE * fmin(dive, climb));
    if (scenario->cruise < glide->sink_rate)
        halo_note(&scenario->notes,
                  "At a pitch of %g rad this glider can hold %.3f m/s in depth, so glide.sink_rate is lowered from "
                  "%.3f to %.3f m/s.",
                  glide->pitch, fmin(dive, climb), glide->sink_rate, scenario->cruise);
    note_slow_pump(scenario, dive, climb);
    return HALO_OK;
}

static int episodes(const halo_scenario *scenario) {
    return scenario->conditions.uncertainty > 0 || halo_sensors_are_random(&scenario->sensors) ? HALO_RANDOM_EPISODES
                                                                                               : 1;
}

/* The glider heads north. */
static halo_state state_of(const halo_glider_motion *x) {
    return (halo_state){.position = {x->distance, 0, x->depth},
                        .attitude = {cos(x->pitch / 2), 0, sin(x->pitch / 2), 0},
                        .velocity = {x->surge, 0, x->heave, 0, x->pitch_rate, 0}};
}

static halo_status begin(halo_flight *flight, halo_message *message) {
    const halo_scenario *scenario = flight->scenario;
    gliding *own = flight->own = HALO_TAKE(&flight->memory, gliding, 1);
    if (!own)
        return halo_out_of_memory(message);
    own->glider = halo_gliding_glider(scenario);
    own->model = glider_model_of(&own->glider);
    own->glide = halo_gliding_glide(scenario);
    own->input[2] = halo_glider_idle(&own->glider, scenario->water_density);
    own->random = halo_random_fork(flight->randoms[0], 0);
    flight->step_limit = (int)round(own->glide.legs * own->glide.leg_time / scenario->step);
    const halo_state state = state_of(&own->motion);
    const bool locked[6] = {false, true, false, true, false, true};
    halo_sensors_begin(&own->sensors, &scenario->sensors, scenario->step, locked,
                       halo_random_fork(flight->randoms[0], 1), &state);
    return HALO_OK;
}

static void measure(halo_flight *flight, int episode, halo_measurement *measurement) {
    (void)episode;
    gliding *own = flight->own;
    halo_sensors_read(&own->sensors, measurement);
    measurement->setpoint = halo_glide_setpoint(&own->glide, measurement->time);
}

/* Equation (41), on the seven hydrodynamic coefficients. */
static void redraw(gliding *own, double uncertainty) {
    halo_glider_model *model = &own->model;
    double *const varied[] = {&model->drag,   &model->induced_drag, &model->lift,         &model->lift_slope,
                              &model->moment, &model->moment_slope, &model->pitch_damping};
    *model = glider_model_of(&own->glider);
    for (int i = 0; i < HALO_COUNT(varied); i++)
        *varied[i] *= 1 + halo_random_uniform(&own->random, 0, uncertainty);
    own->draws++;
}

/* Equations (43) and (44). */
static double pitch_disturbance(halo_glider_disturbance kind, double t) {
    if (kind == HALO_GLIDER_WAVES)
        return sin(0.1 * t) * (0.33 + 0.3 * cos(0.2 * t)) + 0.25 * cos(0.02 * t);
    return kind == HALO_GLIDER_CURRENT ? 0.02 * sin(0.9 * t) + 0.03 * cos(1.1 * t) - 0.05 * sin(0.8 * t) : 0;
}

static void fly(gliding *own, const halo_scenario *scenario, const double *commands, double start, double step) {
    const halo_glider_conditions *conditions = &scenario->conditions;
    if (start + step / 2 >= own->draws * conditions->uncertainty_period)
        redraw(own, conditions->uncertainty);
    halo_glider_drive(&own->glider, commands, step, own->input);
    for (int moment = 0; moment < 3; moment++)
        own->input[moment].pitch_disturbance =
            pitch_disturbance((halo_glider_disturbance)conditions->disturbance, start + moment * step / 2);
    glider_advance(&own->model, (halo_glider_equations)own->glider.equations, own->input, step, &own->motion);
    if (conditions->surface)
        glider_stop_at_surface(&own->motion);
}

/* Returns whether the glider has diverged: it has turned past the vertical, or is a whole leg from its depth. */
static bool score_step(gliding *own, const halo_glider_input *before, double time, double *score) {
    const halo_glide *glide = &own->glide;
    const halo_glider_motion *x = &own->motion;
    const halo_glider_input *now = &own->input[2];
    const halo_glide_target target = halo_glide_at(glide, time);
    const double depth_error = x->depth - target.value[HALO_GLIDE_DEPTH];
    const double pitch_error = x->pitch - target.value[HALO_GLIDE_PITCH];
    const int leg = halo_glide_leg(glide, time);
    score[HALO_GLIDING_DEPTH_RMSE] += square(depth_error);
    score[HALO_GLIDING_PITCH_RMSE] += square(pitch_error);
    if (time >= (leg + 0.5) * glide->leg_time) {
        score[HALO_GLIDING_SETTLED_PITCH_RMS] += square(pitch_error);
        own->settled_steps++;
    }
    own->deepest = fmax(own->deepest, x->depth);
    own->deepest_target = fmax(own->deepest_target, target.value[HALO_GLIDE_DEPTH]);
    score[HALO_GLIDING_PITCH_OVERSHOOT] =
        fmax(score[HALO_GLIDING_PITCH_OVERSHOOT], 100 * ((leg % 2 ? x->pitch : -x->pitch) / glide->pitch - 1));
    score[HALO_GLIDING_PUMP_POWER] += square(now->pump);
    score[HALO_GLIDING_MASS_POWER] += square(now->position - own->glider.moving_mass_zero);
    score[HALO_GLIDING_PUMP_TRAVEL] += fabs(now->pump - before->pump);
    score[HALO_GLIDING_MASS_TRAVEL] += fabs(now->position - before->position);
    return fabs(x->pitch) > HALO_PI / 2 || fabs(depth_error) > glide->sink_rate * glide->leg_time;
}

/* Turns the sums into means. */
static void finish_score(halo_flight *flight) {
    const gliding *own = flight->own;
    double *score = flight->scores[0];
    score[HALO_GLIDING_COMPLETE] = flight->endings[0] == HALO_END_COMPLETE;
    score[HALO_GLIDING_DEPTH_RMSE] = sqrt(score[HALO_GLIDING_DEPTH_RMSE] / flight->steps);
    score[HALO_GLIDING_PITCH_RMSE] = sqrt(score[HALO_GLIDING_PITCH_RMSE] / flight->steps);
    /* A glider that diverges before it settles is scored on the whole flight. */
    score[HALO_GLIDING_SETTLED_PITCH_RMS] = own->settled_steps
                                                ? sqrt(score[HALO_GLIDING_SETTLED_PITCH_RMS] / own->settled_steps)
                                                : score[HALO_GLIDING_PITCH_RMSE];
    score[HALO_GLIDING_DEPTH_OVERSHOOT] = 100 * fmax(0, own->deepest / own->deepest_target - 1);
    score[HALO_GLIDING_PUMP_POWER] /= flight->steps;
    score[HALO_GLIDING_MASS_POWER] /= flight->steps;
    score[HALO_GLIDING_DURATION] = halo_flight_time(flight);
}

static void step(halo_flight *flight) {
    gliding *own = flight->own;
    const halo_glider_input before = own->input[2];
    const double time = halo_flight_time(flight);
    const int substeps = (int)ceil(flight->scenario->step / LONGEST_SUBSTEP);
    const double substep = flight->scenario->step / substeps;
    for (int left = substeps; left > 0; left--)
        fly(own, flight->scenario, flight->commands[0], time - left * substep, substep);
    const halo_state state = state_of(&own->motion);
    halo_sensors_sample(&own->sensors, flight->steps, &state);
    const bool diverged = score_step(own, &before, time, flight->scores[0]);
    if (!isfinite(own->motion.depth + own->motion.pitch))
        flight->endings[0] = HALO_END_NOT_FINITE;
    else if (diverged || flight->steps == flight->step_limit)
        flight->endings[0] = diverged ? HALO_END_DIVERGED : HALO_END_COMPLETE;
    if (flight->endings[0] != HALO_RUNNING)
        finish_score(flight);
}

/* x'' - F u, with the F that the controllers are told. */
static void true_disturbance(const gliding *own, double disturbance[HALO_GLIDE_CHANNELS]) {
    const halo_glider_input *now = &own->input[2];
    const halo_glider_model stated = glider_model_of(&own->glider);
    const halo_glider_response response = halo_glider_response_at(&stated, &own->motion, now->density);
    const halo_glider_motion rate =
        glider_rate(&own->model, (halo_glider_equations)own->glider.equations, &own->motion, now);
    halo_glider_accelerations(&own->motion, &rate, disturbance);
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++)
        disturbance[i] -= response.pump_gain[i] * now->pump;
    disturbance[HALO_GLIDE_PITCH] -= response.mass_gain * (now->position - stated.moving_mass_zero);
}

static void trace(const halo_flight *flight, double *row) {
    const gliding *own = flight->own;
    const halo_state state = state_of(&own->motion);
    const halo_glide_target target = halo_glide_at(&own->glide, halo_flight_time(flight));
    halo_state_trace(&state, row);
    row[HALO_GLIDING_TRACE_DEPTH] = target.value[HALO_GLIDE_DEPTH];
    row[HALO_GLIDING_TRACE_PITCH] = target.value[HALO_GLIDE_PITCH];
    row[HALO_GLIDING_TRACE_PUMP] = own->input[2].pump;
    row[HALO_GLIDING_TRACE_MASS] = own->input[2].position;
    true_disturbance(own, row + HALO_GLIDING_TRACE_DISTURBANCE);
}

const halo_task halo_gliding_task = {
    .prepare = prepare,
    .episodes = episodes,
    .metric_count = HALO_GLIDING_METRICS,
    .metrics = metrics,
    .headline = HALO_GLIDING_DEPTH_RMSE,
    .tuned = "depth_rmse, pitch_rmse, pump_travel, mass_travel",
    .endings = 1 << HALO_END_COMPLETE | 1 << HALO_END_DIVERGED,
    .column_count = HALO_COUNT(columns),
    .columns = columns,
    .begin = begin,
    .measure = measure,
    .step = step,
    .trace = trace,
};
