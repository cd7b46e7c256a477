#include "ardusub/pilot/course.h"

#include "export/boarding.h"
#include "io/route/geodesy.h"

#define FARTHEST_START 1.0 /* m */
#define HIGHEST_ROUTE 0.5  /* m above the filter's origin, which is taken to be at the surface */
#define DEGREE (HALO_PI / 180)

halo_status halo_course_init(halo_course *course, const halo_scenario *scenario,
                             const halo_controller_callbacks *controller, halo_anchor anchor, halo_arena *memory,
                             halo_message *message) {
    *course = (halo_course){.scenario = scenario, .anchor = anchor};
    HALO_TRY(halo_onboard_build(scenario, controller, memory, &course->onboard, message));
    course->memory = halo_arena_take(memory, 1, halo_onboard_size(&course->onboard));
    if (!course->memory)
        return halo_out_of_memory(message);
    halo_onboard_init(&course->onboard, course->memory);
    return HALO_OK;
}

static const halo_route *route_of(const halo_course *course) { return &course->onboard.mission.route; }

static double heading_error(halo_reference reference, quaternion attitude) {
    const rotation r = rotation_of(attitude);
    return fabs(wrap_angle(reference.heading - yaw_of(&r)));
}

static vec3 origin_of(const halo_course *course, const halo_telemetry *telemetry) {
    if (course->anchor.kind == HALO_ANCHOR_HERE)
        return sub3(halo_telemetry_position(telemetry), splat3(route_of(course)->origin));
    if (course->anchor.kind == HALO_ANCHOR_LOCAL)
        return splat3(course->anchor.origin);
    const halo_route_settings *route = &course->scenario->route;
    double offset[2];
    halo_geodesy_offset(telemetry->origin_deg, (double[]){route->origin_latitude_deg, route->origin_longitude_deg},
                        offset);
    return (vec3){offset[0], offset[1], 0};
}

static double least_depth(const halo_route *route) {
    int32_t least = 0;
    for (int32_t i = 0; i <= route->goal; i++)
        least = route->samples[i][2] < least ? route->samples[i][2] : least;
    return route->origin[2] + least / HALO_ROUTE_METRE;
}

halo_stop halo_course_lay(halo_course *course, const halo_telemetry *telemetry, halo_message *reason) {
    const halo_limits *limits = &course->scenario->limits;
    const halo_reference start = halo_route_at(route_of(course), 0);
    course->origin = origin_of(course, telemetry);
    const vec3 way = sub3(add3(course->origin, splat3(start.position)), halo_telemetry_position(telemetry));
    const double farthest = fmin(FARTHEST_START, limits->off_route / 2);
    const double height = -(course->origin.z + least_depth(route_of(course)));
    if (!(norm3(way) <= farthest))
        return halo_stop_for(
            REFUSED, reason,
            "the route starts %.1f m away (%.1f north, %.1f east, %.1f down); bring the vehicle within "
            "%g m of it, or correct the anchor",
            norm3(way), way.x, way.y, way.z, farthest);
    if (heading_error(start, telemetry->attitude) > limits->yaw_error_deg * DEGREE / 2)
        return halo_stop_for(REFUSED, reason,
                             "the route starts on a heading of %.0f degrees; turn the vehicle to within %g of that",
                             fmod(start.heading / DEGREE + 360, 360), limits->yaw_error_deg / 2);
    if (height > HIGHEST_ROUTE)
        return halo_stop_for(REFUSED, reason, "laid from there, the route rises %.1f m above the surface; start deeper",
                             height);
    return HALO_STOP_NONE;
}

static void measure(halo_course *course, const halo_telemetry *telemetry) {
    halo_input *input = &course->input;
    const rotation r = rotation_of(telemetry->attitude);
    input->time = telemetry->now.autopilot - course->began;
    get_lane3(sub3(halo_telemetry_position(telemetry), course->origin), 0, input->position);
    input->attitude[0] = telemetry->attitude.w;
    get_lane3(telemetry->attitude.v, 0, input->attitude + 1);
    get_lane3(to_body(&r, telemetry->velocity), 0, input->velocity);
    get_lane3(telemetry->turn_rate, 0, input->velocity + 3);
}

static double route_time(const halo_course *course) {
    const halo_cursor *cursor = &((const halo_mission_state *)course->memory)->cursor;
    return route_of(course)->period * (cursor->index + cursor->share);
}

halo_stop halo_course_follow(halo_course *course, const halo_telemetry *telemetry, double most_late,
                             halo_message *reason) {
    const double period = course->onboard.controller.steps_per_decision * course->scenario->step;
    if (course->decisions == 0)
        course->began = telemetry->now.autopilot;
    measure(course, telemetry);
    if (course->input.time - period * (double)course->decisions > most_late)
        return halo_stop_for(STALE, reason, "the controller fell %.2f s behind the autopilot",
                             course->input.time - period * (double)course->decisions);
    /* Each decision takes the nearest sample in time, and the controller sees an even clock, as in simulation. */
    const double horizon = course->input.time + halo_feed_kinds[HALO_FEED_ATTITUDE].period / 2;
    halo_input input = course->input;
    for (bool first = true; (input.time = period * (double)course->decisions) < horizon; first = false) {
        const bool moved = telemetry->feeds[HALO_FEED_POSITION].count != course->positions;
        for (int i = 0; i < HALO_SENSOR_COUNT; i++)
            input.fresh[i] = i == HALO_SENSOR_ATTITUDE || i == HALO_SENSOR_TURN_RATE ? first : moved;
        course->positions = telemetry->feeds[HALO_FEED_POSITION].count;
        course->decisions++;
        halo_onboard_step(&course->onboard, course->memory, &input, &course->output);
        if (course->output.fault)
            return halo_stop_for(ERROR, reason, "the controller's input or output is not finite");
    }
    course->nearest = halo_route_at(route_of(course), route_time(course));
    return HALO_STOP_NONE;
}

halo_stop halo_course_check(const halo_course *course, halo_message *reason) {
    const halo_limits *limits = &course->scenario->limits;
    const double *q = course->input.attitude;
    const double longest = halo_scenario_time_limit(course->scenario, route_of(course));
    if (halo_course_error(course) > limits->off_route)
        return halo_stop_for(FENCE, reason, "the vehicle is over %g m from the route (limits.off_route)",
                             limits->off_route);
    if (heading_error(course->nearest, (quaternion){q[0], splat3(q + 1)}) > limits->yaw_error_deg * DEGREE)
        return halo_stop_for(FENCE, reason, "the vehicle is over %g degrees off its heading (limits.yaw_error_deg)",
                             limits->yaw_error_deg);
    if (course->input.time > longest)
        return halo_stop_for(TIME, reason, "the flight has lasted its %.0f s (limits.time)", longest);
    return HALO_STOP_NONE;
}

double halo_course_done(const halo_course *course) {
    const halo_route *route = route_of(course);
    return fmin(1, route_time(course) / (route->period * route->goal));
}
