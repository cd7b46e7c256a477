#include "sim/line.h"

#include "base/status.h"
#include "control/lqr/lqr_sac.h"
#include "sim/flight.h"

static const double START[3] = {-1, 0, 2.5};
/* m. The route is straight, so its samples can be far apart. */
static const double SPACING = 200;
/* Of the cost: the time over which a rate of error counts, and a bound so that no wild episode swamps a critic. */
static const double RATE_TIME = 0.2, GREATEST_EXPONENT = 3;

static const halo_metric metrics[HALO_LINE_METRICS] = {
    [HALO_LINE_SWAY_SUM] = {"sway_sum", "Sum of sway errors", "m", 2, .better = -1},
    [HALO_LINE_YAW_SUM] = {"yaw_sum", "Sum of yaw errors", "rad", 2, .better = -1},
    [HALO_LINE_DISTANCE] = {"distance", "Distance after the fault", "m", 2, .better = 1},
    [HALO_LINE_GREATEST_SWAY] = {"max_sway", "Largest sway error", "m", 3, .better = -1},
    [HALO_LINE_FAULT_THRUSTER] = {"fault_thruster", .aggregate = HALO_CONDITION},
    [HALO_LINE_FAULT_EFFICIENCY] = {"fault_efficiency", .aggregate = HALO_CONDITION},
    [HALO_LINE_FAULT_TIME] = {"fault_time", .aggregate = HALO_CONDITION},
};

typedef struct {
    halo_rig rig;
    int samples;        /* scored so far */
    double fault_north; /* where the first was taken */
} line;

void halo_line_choose_thrusters(halo_scenario *scenario) {
    halo_fault_settings *fault = &scenario->fault;
    if (fault->thruster_count > 0)
        return;
    int horizontal[HALO_MAX_THRUSTERS];
    fault->thruster_count = halo_horizontal_thrusters(&scenario->vehicle, horizontal);
    for (int i = 0; i < fault->thruster_count; i++)
        fault->thruster[i] = horizontal[i] + 1;
}

static halo_status prepare(halo_scenario *scenario, halo_message *message) {
    if (scenario->fault.thruster_count == 0)
        return halo_scenario_refuse(scenario, "fault.thruster", message,
                                    "names none, and %s has no horizontal thruster to fail", scenario->vehicle.name);
    if (scenario->fault.time[1] > scenario->line.patience)
        return halo_scenario_refuse(scenario, "fault.time", message,
                                    "reaches %g s, after episodes are given up; raise line.patience from %g s",
                                    scenario->fault.time[1], scenario->line.patience);
    halo_route_sample *samples = HALO_TAKE(&scenario->memory, halo_route_sample, 2 + HALO_ROUTE_TAIL);
    if (!samples)
        return halo_out_of_memory(message);
    for (int i = 0; i < 2 + HALO_ROUTE_TAIL; i++)
        samples[i][0] = (int32_t)(i * SPACING * HALO_ROUTE_METRE);
    scenario->cruise = scenario->line.speed;
    scenario->line_route = (halo_route){.samples = (const halo_route_sample *)samples,
                                        .goal = 1,
                                        .period = SPACING / scenario->cruise,
                                        .origin = {START[0], START[1], START[2]},
                                        .length = SPACING};
    return HALO_OK;
}

static void score_sample(line *own, double *score) {
    const halo_motion *motion = &own->rig.body.motion;
    const rotation r = rotation_of(motion->attitude);
    score[HALO_LINE_SWAY_SUM] += fabs(motion->position.y);
    score[HALO_LINE_YAW_SUM] += fabs(yaw_of(&r));
    score[HALO_LINE_GREATEST_SWAY] = fmax(score[HALO_LINE_GREATEST_SWAY], fabs(motion->position.y));
    own->samples++;
}

/* The way made is brought up to date only here, so a fault that waits for a distance starts with a sample. */
static void sample(halo_flight *flight) {
    const halo_line_settings *settings = &flight->scenario->line;
    line *own = flight->own;
    double *score = flight->scores[0];
    const double north = own->rig.body.motion.position.x;
    own->rig.along = north - START[0];
    if (own->samples == settings->samples) {
        score[HALO_LINE_DISTANCE] = north - own->fault_north;
        flight->endings[0] = HALO_END_COMPLETE;
    } else if (halo_rig_is_failing(&own->rig)) {
        if (own->samples == 0) {
            own->fault_north = north;
            score[HALO_LINE_FAULT_TIME] = halo_flight_time(flight);
        }
        score_sample(own, score);
    } else if (halo_flight_time(flight) > settings->patience) {
        for (int i = HALO_LINE_SWAY_SUM; i <= HALO_LINE_GREATEST_SWAY; i++)
            score[i] = NAN;
        score[HALO_LINE_FAULT_TIME] = NAN;
        flight->endings[0] = HALO_END_TIME;
    }
    flight->done = (double)own->samples / settings->samples;
}

static void draw_for_training(const halo_line_settings *settings, halo_random random, halo_conditions *conditions) {
    if (settings->training_count > 0)
        conditions->efficiency = settings->training_efficiencies[halo_random_below(&random, settings->training_count)];
}

static halo_status begin(halo_flight *flight, halo_message *message) {
    const halo_scenario *scenario = flight->scenario;
    line *own = flight->own = HALO_TAKE(&flight->memory, line, 1);
    if (!own)
        return halo_out_of_memory(message);
    halo_conditions conditions;
    halo_flight_draw(flight, 0, &conditions);
    if (!flight->evaluating && scenario->fault.kind == HALO_FAULT_WEAKENED)
        draw_for_training(&scenario->line, halo_random_fork(flight->randoms[0], HALO_DRAW_START), &conditions);
    const halo_motion start = {.position = splat3(START), .attitude.w = 1};
    HALO_TRY(halo_rig_begin(&own->rig, scenario, &conditions, flight->randoms[0], start, &flight->memory, message));
    flight->scores[0][HALO_LINE_FAULT_THRUSTER] = conditions.fault_thruster + 1;
    flight->scores[0][HALO_LINE_FAULT_EFFICIENCY] = conditions.efficiency;
    flight->step_limit = (int)(scenario->line.patience / scenario->step) +
                         (scenario->line.samples + 2) * scenario->line.steps_per_sample;
    sample(flight);
    return HALO_OK;
}

static void measure(halo_flight *flight, int episode, halo_measurement *measurement) {
    (void)episode;
    line *own = flight->own;
    own->rig.aside = own->rig.body.motion.position.y;
    halo_rig_measure(&own->rig, measurement);
    measurement->route = &flight->scenario->line_route;
    measurement->route_time = fmax(0, measurement->position[0] - START[0]) / flight->scenario->cruise;
}

static void step(halo_flight *flight) {
    line *own = flight->own;
    halo_rig_step(&own->rig, flight->commands[0]);
    if (!halo_rig_is_finite(&own->rig))
        flight->endings[0] = HALO_END_NOT_FINITE;
    else if (flight->steps % flight->scenario->line.steps_per_sample == 0)
        sample(flight);
}

const halo_rig *halo_line_rig(const halo_flight *flight) { return &((const line *)flight->own)->rig; }

double halo_line_cost(const halo_motion *motion) {
    const rotation r = rotation_of(motion->attitude);
    const double sway = fabs(motion->position.y) + RATE_TIME * fabs(dot3(r.east, motion->nu.linear));
    const double yaw = fabs(yaw_of(&r)) + RATE_TIME * fabs(motion->nu.angular.z);
    return exp(fmin(sway / HALO_LINE_SWAY_SCALE + yaw / HALO_LINE_YAW_SCALE, GREATEST_EXPONENT)) - 1;
}

static void trace(const halo_flight *flight, double *row) {
    const halo_state state = halo_rig_state(halo_line_rig(flight));
    halo_state_trace(&state, row);
}

const halo_task halo_line_task = {
    .prepare = prepare,
    .episodes = halo_conditions_episodes,
    .metric_count = HALO_LINE_METRICS,
    .metrics = metrics,
    .headline = HALO_LINE_SWAY_SUM,
    .tuned = "sway_sum, yaw_sum",
    .pace = "distance",
    .endings = 1 << HALO_END_COMPLETE | 1 << HALO_END_TIME,
    .begin = begin,
    .measure = measure,
    .step = step,
    .trace = trace,
};
