#include "sim/exercise.h"

#include "base/status.h"
#include "control/detour.h"
#include "model/envelope.h"
#include "sim/environments.h"
#include "sim/planner/planner_parts.h"

#include <string.h>

halo_status halo_syllabus_init(halo_syllabus *syllabus, const halo_scenario *scenario, halo_random random,
                               halo_arena *memory, halo_message *message) {
    halo_envelope envelope;
    halo_envelope_init(&envelope, &scenario->vehicle, scenario->water_density, 1);
    halo_route *routes;
    *syllabus = (halo_syllabus){.scenario = scenario, .sways = envelope.controlled[1]};
    HALO_TRY(halo_route_pool(scenario, scenario->adjoint.survey_share, random, memory, &routes, &syllabus->route_count,
                             message));
    syllabus->routes = routes;
    return HALO_OK;
}

static bool chance(halo_random *random, double probability) { return halo_random_uniform(random, 0, 1) < probability; }

/* From the episode's start at `pace` times the planned speed, with the heading turned by `askew`. */
static void sample_route(const halo_scenario *scenario, const halo_episode *episode, double pace, double askew,
                         halo_exercise *exercise) {
    const double period = episode->route->period, clearance = halo_detour_clearance(scenario, scenario->adjoint.detour);
    halo_measurement seen = {.route = episode->route, .route_time = episode->start * period};
    for (; clearance > 0 && seen.sphere_count < episode->obstacle_count; seen.sphere_count++)
        seen.spheres[seen.sphere_count] = episode->obstacles[seen.sphere_count].sphere;
    halo_detour detour;
    halo_detour_plan(&detour, &seen, scenario->vehicle.radius + clearance, true, HALO_EXERCISE_SAMPLES * period);
    for (int k = 0; k < HALO_EXERCISE_SAMPLES; k++) {
        const double time = seen.route_time + k * pace * period;
        const halo_reference at = halo_detour_facing(&detour, time, time, scenario->cruise);
        if (k == 0)
            memcpy(exercise->origin, at.position, sizeof at.position);
        write_sample(exercise->samples[k], sub3(splat3(at.position), splat3(exercise->origin)), at.heading + askew);
    }
}

static void draw_start(const halo_syllabus *syllabus, halo_random *random, halo_exercise *exercise) {
    const halo_scenario *scenario = syllabus->scenario;
    const double astray = chance(random, 0.2) ? halo_random_uniform(random, 0, 0.5) : 0; /* m, and rad */
    const double under_way = chance(random, 0.75) * scenario->cruise / HALO_ROUTE_SPACING / HALO_ROUTE_METRE;
    const bool *locked = scenario->vehicle.locked;
    exercise->heading =
        exercise->samples[0][3] / HALO_ROUTE_RADIAN + !locked[5] * halo_random_uniform(random, -astray, astray);
    const int32_t *chord = exercise->samples[1];
    const double c = cos(exercise->heading), s = sin(exercise->heading);
    const double along[3] = {c * chord[0] + s * chord[1], c * chord[1] - s * chord[0], chord[2]};
    for (int i = 0; i < 3; i++) {
        exercise->offset[i] = !locked[i] * halo_random_uniform(random, -astray, astray);
        exercise->velocity[i] = !locked[i] * under_way * along[i];
    }
}

void halo_exercise_draw(const halo_syllabus *syllabus, halo_random random, halo_exercise *exercise) {
    const halo_scenario *scenario = syllabus->scenario;
    const halo_route *route = &syllabus->routes[halo_random_below(&random, syllabus->route_count)];
    halo_episode episode;
    const halo_random drawn = {halo_random_bits(&random)};
    halo_episode_draw(scenario, drawn, route, &episode);
    halo_episode_start_anywhere(scenario, drawn, &episode);

    const bool odd = chance(&random, scenario->adjoint.survey_share);
    const double pace = odd ? clamp(halo_random_uniform(&random, -0.4, 1.2), 0, 1) : 1;
    const double askew = odd && syllabus->sways ? halo_random_uniform(&random, -HALO_PI, HALO_PI) : 0;
    sample_route(scenario, &episode, pace, askew, exercise);
    draw_start(syllabus, &random, exercise);

    const double samples = halo_random_uniform(&random, 0.25, 0.8) * HALO_EXERCISE_SAMPLES;
    const double steps_a_sample = route->period / scenario->step, most_steps = 1e8;
    exercise->conditions = episode.conditions;
    exercise->along = route->length * episode.start / route->goal;
    exercise->first_step = (int32_t)fmin(episode.start * steps_a_sample, most_steps);
    exercise->steps = (int32_t)(fmin(samples, route->goal - episode.start + HALO_ROUTE_TAIL / 2.0) * steps_a_sample);
    exercise->sensor_key = (int32_t)(halo_random_bits(&random) >> 33);
}
