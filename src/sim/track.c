#include "sim/track.h"

#include "base/status.h"
#include "sim/belief.h"
#include "sim/flight.h"

#include <string.h>

static bool without_obstacles(const halo_scenario *scenario) { return !halo_scenario_has_obstacles(scenario); }
static bool without_spheres(const halo_scenario *scenario) { return halo_scenario_spheres(scenario) == 0; }
static bool without_drift(const halo_scenario *scenario) { return !scenario->sensors.dead_reckoning; }

static const halo_metric metrics[HALO_TRACK_METRICS] = {
    [HALO_METRIC_GOAL] = {"goal_rate", "Reached the goal", NULL, 0, 1, HALO_SHARE, .column = "reached_goal"},
    [HALO_METRIC_MEAN_ERROR] = {"mean_error", "Mean error", "m", 4, .better = -1},
    [HALO_METRIC_RMSE] = {"rmse", "RMS error", "m", 4, .better = -1},
    [HALO_METRIC_MAX_ERROR] = {"max_error", "Largest error", "m", 4, .better = -1},
    [HALO_METRIC_HORIZONTAL_ERROR] = {"horizontal_error", "Horizontal error", "m", 4, .better = -1},
    [HALO_METRIC_VERTICAL_ERROR] = {"vertical_error", "Vertical error", "m", 4, .better = -1},
    [HALO_METRIC_BELIEVED_ERROR] = {"believed_error", "Believed error", "m", 4, .better = -1, .hidden = without_drift},
    [HALO_METRIC_SPEED] = {"mean_speed", "Speed", "m/s", .decimals = 3},
    [HALO_METRIC_PROGRESS] = {"progress", "Progress", "m", .decimals = 1},
    [HALO_METRIC_ENERGY] = {"energy", "Energy", "J", 0, .better = -1},
    [HALO_METRIC_COMMAND_CHANGE] = {"command_change", "Command change a step", NULL, 4, .better = -1},
    [HALO_METRIC_YAW_FAILURE] = {"yaw_failure_rate", "Lost the heading", NULL, 0, -1, HALO_SHARE,
                                 .column = "yaw_failure"},
    [HALO_METRIC_COLLISION] = {"collision_rate", "Hit an obstacle", NULL, 0, -1, HALO_SHARE, .column = "collision",
                               .hidden = without_obstacles},
    [HALO_METRIC_OBSTACLE_PASS] = {"obstacle_pass_rate", "Passed an obstacle", NULL, 0, 1, HALO_SHARE,
                                   .column = "passed_obstacle", .hidden = without_spheres},
    [HALO_METRIC_CLEARANCE] = {"least_clearance", "Least clearance", "m", 3, 0, HALO_LEAST,
                               .hidden = without_obstacles},
    [HALO_METRIC_DURATION] = {"duration", .aggregate = HALO_CONDITION},
    [HALO_METRIC_CURRENT] = {"current_north", .aggregate = HALO_CONDITION},
    {"current_east", .aggregate = HALO_CONDITION},
    {"current_down", .aggregate = HALO_CONDITION},
    [HALO_METRIC_MASS_SCALE] = {"mass_scale", .aggregate = HALO_CONDITION},
    [HALO_METRIC_FAULT] = {"fault_thruster", .aggregate = HALO_CONDITION},
    [HALO_METRIC_SATURATED] = {"saturated_share", .aggregate = HALO_CONDITION},
};

static const char *const columns[] = {"route_north", "route_east", "route_down", "route_heading"};

typedef struct {
    halo_route routes[HALO_MAX_BATCH];
    halo_episode episodes[HALO_MAX_BATCH];
    halo_readout readouts[HALO_MAX_BATCH];
    double travelled[HALO_MAX_BATCH];
    int decisions[HALO_MAX_BATCH];
    bool detected[HALO_MAX_BATCH];
    halo_belief *beliefs; /* NULL if the sensors are exact */
    halo_batch *batch;
} tracks;

static int episodes(const halo_scenario *s) {
    const bool random = (s->route.point_count == 0 && (s->route.turn_deg > 0 || s->route.climb_deg > 0)) ||
                        (s->obstacles.at_count > 0 && s->obstacles.jitter > 0);
    return random || halo_conditions_are_random(s) ? HALO_RANDOM_EPISODES : halo_conditions_episodes(s);
}

static halo_status begin(halo_flight *flight, halo_message *message) {
    const halo_scenario *scenario = flight->scenario;
    tracks *own = flight->own = HALO_TAKE(&flight->memory, tracks, 1);
    if (!own)
        return halo_out_of_memory(message);
    const int route_count = scenario->drawn.samples ? 1 : flight->count;
    for (int i = 0; i < flight->count; i++) {
        if (i < route_count)
            HALO_TRY(halo_episode_route(scenario, flight->randoms[i], &flight->memory, &own->routes[i], message));
        halo_episode_draw(scenario, flight->randoms[i], &own->routes[i % route_count], &own->episodes[i]);
        halo_flight_draw(flight, i, &own->episodes[i].conditions);
        flight->scores[i][HALO_METRIC_CLEARANCE] = INFINITY;
    }
    own->batch = halo_batch_create(scenario, flight->count, own->routes, route_count, &flight->memory);
    if (!halo_sensors_are_exact(&scenario->sensors))
        own->beliefs = HALO_TAKE(&flight->memory, halo_belief, flight->count);
    if (!own->batch || flight->memory.failed)
        return halo_out_of_memory(message);
    for (int i = 0; i < flight->count; i++)
        halo_batch_start(own->batch, i, &own->episodes[i]);
    halo_batch_read(own->batch, 0, flight->count, own->readouts);
    for (int i = 0; own->beliefs && i < flight->count; i++)
        halo_belief_begin(&own->beliefs[i], scenario, &own->episodes[i],
                          halo_random_fork(flight->randoms[i], HALO_DRAW_SENSORS), &own->readouts[i].state);
    flight->step_limit = own->episodes[0].step_limit;
    return HALO_OK;
}

static void measure(halo_flight *flight, int i, halo_measurement *measurement) {
    tracks *own = flight->own;
    const halo_readout *now = &own->readouts[i];
    halo_measure(flight->scenario, &own->episodes[i], now, measurement->time, measurement);
    const vec3 offset = own->beliefs ? halo_belief_read(&own->beliefs[i], measurement) : splat3(now->offset);
    flight->scores[i][HALO_METRIC_BELIEVED_ERROR] += norm3(offset);
    own->decisions[i]++;
    own->detected[i] =
        halo_fault_is_detected(&flight->scenario->fault, own->detected[i], now->failing, horizontal_norm(offset));
    measurement->adapt = own->detected[i];
}

static void score_step(double *score, const halo_readout *now, double step, double *travelled) {
    const vec3 offset = splat3(now->offset);
    const double error = norm3(offset);
    score[HALO_METRIC_MEAN_ERROR] += error;
    score[HALO_METRIC_RMSE] += error * error;
    score[HALO_METRIC_MAX_ERROR] = greater(score[HALO_METRIC_MAX_ERROR], error);
    score[HALO_METRIC_HORIZONTAL_ERROR] += horizontal_norm(offset);
    score[HALO_METRIC_VERTICAL_ERROR] += fabs(offset.z);
    *travelled += now->progress;
    score[HALO_METRIC_PROGRESS] = greater(score[HALO_METRIC_PROGRESS], *travelled);
    score[HALO_METRIC_ENERGY] += now->power * step;
    score[HALO_METRIC_CLEARANCE] = lesser(score[HALO_METRIC_CLEARANCE], now->clearance);
}

/* Within 5%, since a network's commands only near the limit. */
static bool is_saturated(const halo_scenario *scenario, const double *commands) {
    double most = 0;
    for (int t = 0; t < scenario->vehicle.thruster_count; t++)
        most = greater(most, fabs(commands[t]));
    return most >= 0.95 * scenario->actuators.limit;
}

static bool passed_an_obstacle(const halo_episode *episode, double route_time) {
    for (int k = 0; k < episode->obstacle_count; k++)
        if (route_time >= episode->obstacles[k].passed * episode->route->period)
            return true;
    return false;
}

/* Turns the sums into means. */
static void finish_score(halo_flight *flight, int i) {
    const tracks *own = flight->own;
    const halo_episode *episode = &own->episodes[i];
    const double steps = flight->steps;
    double *score = flight->scores[i];
    score[HALO_METRIC_GOAL] = flight->endings[i] == HALO_END_GOAL;
    score[HALO_METRIC_YAW_FAILURE] = flight->endings[i] == HALO_END_YAW;
    score[HALO_METRIC_COLLISION] = flight->endings[i] == HALO_END_COLLISION;
    score[HALO_METRIC_OBSTACLE_PASS] = passed_an_obstacle(episode, own->readouts[i].route_time);
    score[HALO_METRIC_DURATION] = halo_flight_time(flight);
    score[HALO_METRIC_MEAN_ERROR] /= steps;
    score[HALO_METRIC_RMSE] = sqrt(score[HALO_METRIC_RMSE] / steps);
    score[HALO_METRIC_HORIZONTAL_ERROR] /= steps;
    score[HALO_METRIC_VERTICAL_ERROR] /= steps;
    score[HALO_METRIC_BELIEVED_ERROR] /= own->decisions[i];
    score[HALO_METRIC_SATURATED] /= steps;
    score[HALO_METRIC_COMMAND_CHANGE] = flight->command_changes[i] / steps;
    score[HALO_METRIC_PROGRESS] = fmin(score[HALO_METRIC_PROGRESS], episode->route->length);
    score[HALO_METRIC_SPEED] = score[HALO_METRIC_PROGRESS] / score[HALO_METRIC_DURATION];
    get_lane3(scale3(episode->conditions.current_speed, splat3(episode->conditions.current_direction)), 0,
              score + HALO_METRIC_CURRENT);
    score[HALO_METRIC_MASS_SCALE] = episode->conditions.mass_scale;
    score[HALO_METRIC_FAULT] = halo_fault_number(&episode->conditions);
}

static void step(halo_flight *flight) {
    tracks *own = flight->own;
    halo_outcome outcomes[HALO_MAX_BATCH];
    halo_batch_step_exact(own->batch, 0, flight->count, (const double *)flight->commands, outcomes);
    halo_batch_read(own->batch, 0, flight->count, own->readouts);
    for (int k = 0; k < flight->flying_count; k++) {
        const int i = flight->flying[k];
        score_step(flight->scores[i], &own->readouts[i], flight->scenario->step, &own->travelled[i]);
        flight->scores[i][HALO_METRIC_SATURATED] += is_saturated(flight->scenario, flight->commands[i]);
        if (own->beliefs)
            halo_belief_sample(&own->beliefs[i], own->batch, i, &own->readouts[i].state);
        flight->endings[i] = outcomes[i].ending;
        if (outcomes[i].ending != HALO_RUNNING)
            finish_score(flight, i);
    }
    const int leader = flight->flying[0];
    flight->done = flight->scores[leader][HALO_METRIC_PROGRESS] / own->episodes[leader].route->length;
}

static void trace(const halo_flight *flight, double *row) {
    const tracks *own = flight->own;
    const halo_readout *now = &own->readouts[0];
    halo_state_trace(&now->state, row);
    get_lane3(add3(splat3(now->state.position), splat3(now->offset)), 0, row + HALO_TRACE_NEAREST);
    row[HALO_TRACE_HEADING] = halo_route_at(own->episodes[0].route, now->route_time).heading;
}

static void keep(const halo_flight *flight, halo_trace *kept, halo_arena *memory) {
    const halo_episode *episode = &((const tracks *)flight->own)->episodes[0];
    const size_t samples = (size_t)episode->route->goal + 1 + HALO_ROUTE_TAIL;
    halo_route_sample *copy = HALO_TAKE(memory, halo_route_sample, samples);
    if (!copy)
        return;
    kept->route = *episode->route;
    kept->route.samples = memcpy(copy, episode->route->samples, samples * sizeof *copy);
    kept->sphere_count = episode->obstacle_count;
    for (int i = 0; i < episode->obstacle_count; i++)
        kept->spheres[i] = episode->obstacles[i].sphere;
}

const halo_task halo_track_task = {
    .prepare = halo_scenario_prepare,
    .episodes = episodes,
    .metric_count = HALO_TRACK_METRICS,
    .metrics = metrics,
    .headline = HALO_METRIC_MEAN_ERROR,
    .pace = "mean_speed",
    .endings =
        1 << HALO_END_GOAL | 1 << HALO_END_TIME | 1 << HALO_END_OFF_ROUTE | 1 << HALO_END_YAW | 1 << HALO_END_COLLISION,
    .column_count = HALO_COUNT(columns),
    .columns = columns,
    .lanes = halo_batch_lanes,
    .begin = begin,
    .measure = measure,
    .step = step,
    .trace = trace,
    .keep = keep,
};
