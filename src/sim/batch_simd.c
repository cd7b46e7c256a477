/* One block of route-tracking episodes. Positions are from the routes' origin unless said. */
#include "sim/batch_kernel.h"

#include "sim/belief_lanes.h"
#include "sim/body.h"
#include "sim/reward.h"

typedef struct {
    vec3 center;
    real radius;
    whole abreast, passed;
    mask in_the_way;
} obstacle_lanes;

typedef struct {
    halo_cursor cursor;
    whole first_sample, goal, step_limit, ending;
    real progress, along, clearance;
    vec3 drift;
    real command[HALO_MAX_THRUSTERS];
    halo_reward_mode mode;
    halo_belief_lanes *belief; /* NULL unless the batch has sensors */
    halo_body body;            /* its position is relative to the cursor */
    obstacle_lanes obstacles[];
} block;

/* The cursor runs this far past the goal, so that an episode's last observation is like any other. */
enum { OVERRUN = HALO_ROUTE_TAIL - HALO_WINDOW_POINTS * HALO_WINDOW_STRIDE - 2 };

static void init(const halo_world *world, void *memory, halo_arena *arena) {
    body_init(&((block *)memory)->body, world->scenario, arena);
}

static void start_obstacles(const halo_world *world, block *b, int lane, const halo_episode *episode) {
    const int32_t first = LANE(b->first_sample, lane);
    for (int i = 0; i < world->obstacle_count; i++) {
        const halo_obstacle *from = &episode->obstacles[i];
        obstacle_lanes *to = &b->obstacles[i];
        const double *center = from->sphere.center, *origin = world->origin;
        set_lane3(&to->center, lane, (double[]){center[0] - origin[0], center[1] - origin[1], center[2] - origin[2]});
        LANE(to->radius, lane) = (scalar)from->sphere.radius;
        LANE(to->abreast, lane) = first + from->abreast;
        LANE(to->passed, lane) = first + from->passed;
        LANE(to->in_the_way, lane) = -from->in_the_way;
    }
    LANE(b->mode.avoiding, lane) = LANE(b->mode.recovering, lane) = 0;
}

static void start_motion(const halo_world *world, block *b, int lane, const halo_episode *episode) {
    const halo_reference at = halo_route_at(episode->route, (episode->start + 1e-6) * world->period);
    const double c = cos(at.heading), s = sin(at.heading), *v = at.velocity, zero[3] = {0};
    double along[3] = {c * v[0] + s * v[1], c * v[1] - s * v[0], v[2]};
    for (int i = 0; i < 3; i++)
        if (!episode->under_way || world->frame.vehicle->locked[i])
            along[i] = 0;
    body_place(&b->body, lane, zero, at.heading, along);
    for (int t = 0; t < world->observer.thrusters; t++)
        LANE(b->command[t], lane) = 0;
}

static void start(const halo_world *world, void *memory, int lane, const halo_episode *episode, int32_t first_sample,
                  const void *hull) {
    block *b = memory;
    LANE(b->first_sample, lane) = first_sample;
    LANE(b->goal, lane) = first_sample + episode->route->goal;
    LANE(b->cursor.index, lane) = LANE(b->cursor.earliest, lane) = first_sample + episode->start;
    LANE(b->cursor.last, lane) = LANE(b->goal, lane) + OVERRUN;
    LANE(b->cursor.share, lane) = LANE(b->progress, lane) = LANE(b->along, lane) = 0;
    cursor_load(&b->cursor, world->samples);
    LANE(b->step_limit, lane) = episode->step_limit;
    LANE(b->ending, lane) = HALO_RUNNING;
    LANE(b->clearance, lane) = INFINITY;
    set_lane3(&b->drift, lane, (double[3]){0});
    body_start(&b->body, lane, world->scenario, &world->frame, &episode->conditions, hull);
    start_motion(world, b, lane, episode);
    start_obstacles(world, b, lane, episode);
}

static void add_sensors(void *memory, halo_arena *arena) {
    ((block *)memory)->belief = HALO_TAKE(arena, halo_belief_lanes, 1);
}

static void start_sensors(const halo_world *world, void *memory, int lane, int32_t key, double heading_bias) {
    block *b = memory;
    belief_start(b->belief, lane, world->scenario, world->samples, &b->cursor, &b->body.motion, key, heading_bias);
}

static void drift(void *memory, int lane, const double by[3]) { set_lane3(&((block *)memory)->drift, lane, by); }

HALO_INLINE vec3 position_of(const block *b) { return add3(cursor_anchor(&b->cursor), b->body.motion.position); }

static void anchor_of(const halo_world *world, const halo_cursor *cursor, int lane, double anchor[3]) {
    for (int i = 0; i < 3; i++)
        anchor[i] = world->origin[i] + LANE(cursor->sample[i], lane) / HALO_ROUTE_METRE;
}

static double route_time_of(const halo_world *world, const block *b, const halo_cursor *cursor, int lane) {
    const int32_t sample = LANE(cursor->index, lane) - LANE(b->first_sample, lane);
    return world->period * (sample + (double)LANE(cursor->share, lane));
}

static void disturb(const halo_world *world, block *b) {
    for (int lane = 0; lane < LANES; lane++) {
        double anchor[3];
        anchor_of(world, &b->cursor, lane, anchor);
        body_disturb(&b->body, lane, anchor);
    }
}

HALO_INLINE real clearance_of(const halo_world *world, const block *b, vec3 position) {
    const halo_obstacle_settings *settings = &world->scenario->obstacles;
    real least = splat(INFINITY);
    for (int i = 0; i < world->obstacle_count; i++)
        least = lesser(least, norm3(sub3(b->obstacles[i].center, position)) - b->obstacles[i].radius);
    for (int i = 0; i < settings->plane_count; i++) {
        const halo_plane *plane = &settings->planes[i];
        double origin_height = 0;
        for (int axis = 0; axis < 3; axis++)
            origin_height += (world->origin[axis] - plane->point[axis]) * plane->normal[axis];
        least = lesser(least, splat(origin_height) + dot3(position, splat3(plane->normal)));
    }
    return least - splat(world->observer.radius);
}

HALO_INLINE real reward_of(const halo_world *world, block *b, const halo_step_facts *facts) {
    const halo_scenario *scenario = world->scenario;
    const real progress = paid_progress(scenario, facts);
    if (world->obstacle_count == 0)
        return tracking_reward(&scenario->reward, facts, progress, splat(1), splat(1));
    for (int i = 0; i < world->obstacle_count; i++) {
        const obstacle_lanes *o = &b->obstacles[i];
        consider_obstacle(&b->mode, facts, scenario->obstacles.range, o->center,
                          o->radius + splat(world->observer.radius), o->abreast, o->passed, o->in_the_way);
    }
    return three_mode_reward(&scenario->reward, &b->mode, facts, progress);
}

/* A later test overrules an earlier one. */
HALO_INLINE whole ending_of(const halo_limits *limits, const block *b, real error, real yaw_error) {
    whole ending = pick_whole(b->body.steps >= b->step_limit, splat_whole(HALO_END_TIME), splat_whole(HALO_RUNNING));
    ending = pick_whole(b->cursor.index >= b->goal, splat_whole(HALO_END_GOAL), ending);
    ending = pick_whole(yaw_error > splat(limits->yaw_error_deg * HALO_PI / 180), splat_whole(HALO_END_YAW), ending);
    ending = pick_whole(error > splat(limits->off_route), splat_whole(HALO_END_OFF_ROUTE), ending);
    ending = pick_whole(b->clearance <= 0, splat_whole(HALO_END_COLLISION), ending);
    const mask finite = error + dot6(b->body.motion.nu, b->body.motion.nu) < splat(INFINITY);
    return pick_whole(finite, ending, splat_whole(HALO_END_NOT_FINITE));
}

/* One physics step. Returns its reward, which is zero once an episode has failed. */
HALO_INLINE real step_once(const halo_world *world, block *b, real command_change, real *error) {
    const halo_scenario *scenario = world->scenario;
    const double periods = scenario->step / world->period;
    if (b->body.disturbance)
        disturb(world, b);
    body_advance(&b->body, scenario, &world->frame, b->command, b->along);
    vec3 reckoned = add3(b->body.motion.position, b->drift);
    b->progress = cursor_follow(&b->cursor, world->samples, periods, &reckoned);
    b->body.motion.position = sub3(reckoned, b->drift);
    b->along += b->progress;

    const rotation r = rotation_of(b->body.motion.attitude);
    const vec3 offset = cursor_offset(&b->cursor, b->body.motion.position);
    const halo_step_facts facts = {
        .position = position_of(b),
        .sample = b->cursor.index,
        .progress = b->progress,
        .planned_progress = splat(periods) * b->cursor.length,
        .horizontal_error = horizontal_norm(offset),
        .vertical_error = absolute(offset.z),
        .yaw_error = absolute(cursor_yaw_error(&b->cursor, &r)),
        .command_change = command_change,
    };
    *error = norm3(offset);
    b->clearance = clearance_of(world, b, facts.position);

    const mask failed_before = b->ending >= HALO_END_OFF_ROUTE, running = b->ending == HALO_RUNNING;
    b->ending = pick_whole(running, ending_of(&scenario->limits, b, *error, facts.yaw_error), b->ending);
    const real penalty = splat(scenario->reward.failure) * indicator(b->ending >= HALO_END_OFF_ROUTE) +
                         splat(scenario->reward.collision) * indicator(b->ending == HALO_END_COLLISION);
    return pick(failed_before, splat(0), reward_of(world, b, &facts) - penalty);
}

static void sample_sensors(const halo_world *world, block *b) {
    belief_sample(b->belief, world->scenario, b->body.steps, &b->cursor, b->body.motion);
    b->drift = b->belief->reckoned.drift;
}

static void hold(const halo_world *world, block *b, const real *given, int steps, halo_outcome *outcomes) {
    const int thrusters = world->observer.thrusters;
    real change = splat(0), reward = splat(0), error = splat(0);
    for (int t = 0; t < thrusters; t++) {
        const real command = clamp(given[t], -1, 1);
        change += square(command - b->command[t]) * splat(1.0 / thrusters);
        b->command[t] = command;
    }
    for (int i = 0; i < steps; i++) {
        reward += step_once(world, b, i == 0 ? change : splat(0), &error);
        if (b->belief)
            sample_sensors(world, b);
    }
    if (b->belief)
        belief_read(b->belief, world->scenario, world->samples, steps * world->scenario->step / world->period);
    for (int lane = 0; lane < LANES; lane++)
        outcomes[lane] = (halo_outcome){(float)LANE(reward, lane), (float)LANE(error, lane), LANE(b->ending, lane)};
}

static void step(const halo_world *world, void *memory, const float *commands, int steps, halo_outcome *outcomes) {
    real given[HALO_MAX_THRUSTERS];
    load_rows(commands, world->observer.thrusters, given, world->observer.thrusters);
    hold(world, memory, given, steps, outcomes);
}

static void step_exact(const halo_world *world, void *memory, const double *commands, halo_outcome *outcomes) {
    real given[HALO_MAX_THRUSTERS];
    for (int t = 0; t < world->observer.thrusters; t++)
        for (int lane = 0; lane < LANES; lane++)
            LANE(given[t], lane) = (scalar)commands[lane * HALO_MAX_THRUSTERS + t];
    hold(world, memory, given, 1, outcomes);
}

static void observe_block(const halo_world *world, const void *memory, float *rows) {
    const block *b = memory;
    const halo_cursor *cursor = b->belief ? &b->belief->cursor : &b->cursor;
    const halo_motion *x = b->belief ? &b->belief->measured : &b->body.motion;
    halo_sighting nearest = nothing_sighted();
    for (int i = 0; i < world->obstacle_count; i++) {
        const obstacle_lanes *o = &b->obstacles[i];
        vec3 to_center = sub3(o->center, add3(cursor_anchor(cursor), x->position));
        if (b->belief) /* a sphere is seen only if it is truly in range */
            to_center.z = pick(norm3(sub3(o->center, position_of(b))) <= splat(world->observer.range), to_center.z,
                               splat(2 * world->observer.range));
        sight_sphere(&nearest, &world->observer, to_center, o->radius);
    }
    real values[HALO_MAX_OBSERVATION];
    observe(&world->observer, world->samples, cursor, x->position, x->attitude, x->nu, b->command, &nearest, values);
    const int width = halo_observation_width(world->observer.thrusters);
    store_rows(values, width, rows, width);
}

static void read_block(const halo_world *world, const void *memory, halo_readout *readouts) {
    const block *b = memory;
    const vec3 offset = cursor_offset(&b->cursor, b->body.motion.position);
    const mask failing = body_is_failing(&b->body, b->along);
    real power = splat(0);
    for (int t = 0; t < world->observer.thrusters; t++) {
        const halo_thruster *thruster = &world->frame.vehicle->thrusters[t];
        power += power_of(thruster, body_thrust(&b->body, world->frame.vehicle, t));
    }
    for (int lane = 0; lane < LANES; lane++) {
        halo_readout *out = &readouts[lane];
        double anchor[3];
        anchor_of(world, &b->cursor, lane, anchor);
        out->state = state_of(&b->body.motion, lane, anchor);
        out->failing = LANE(failing, lane);
        get_lane3(offset, lane, out->offset);
        out->route_time = route_time_of(world, b, &b->cursor, lane);
        out->progress = LANE(b->progress, lane);
        out->power = LANE(power, lane);
        out->clearance = LANE(b->clearance, lane);
    }
}

static void read_sensors(const halo_world *world, const void *memory, int lane, halo_measurement *measurement) {
    const block *b = memory;
    const halo_belief_lanes *belief = b->belief;
    double anchor[3];
    anchor_of(world, &belief->cursor, lane, anchor);
    const halo_state state = state_of(&belief->measured, lane, anchor);
    memcpy(measurement->position, state.position, sizeof state.position);
    memcpy(measurement->attitude, state.attitude, sizeof state.attitude);
    memcpy(measurement->velocity, state.velocity, sizeof state.velocity);
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        measurement->fresh[i] = LANE(belief->fresh[i], lane);
    measurement->route_time = route_time_of(world, b, &belief->cursor, lane);
    const mask failing = body_is_failing(&b->body, b->along);
    measurement->adapt =
        halo_fault_is_detected(&world->scenario->fault, false, LANE(failing, lane), LANE(belief->furthest, lane));
}

const halo_batch_kernel HALO_ISA_TABLE(halo_batch_kernel) = {
    LANES,      sizeof(block), sizeof(obstacle_lanes), init,        start, drift, step, step_exact, observe_block,
    read_block, add_sensors,   start_sensors,          read_sensors};
