/* ODARRL's reward for one physics step, with its three modes: equations (36) to (49). */
#ifndef HALO_SIM_REWARD_H
#define HALO_SIM_REWARD_H

#include "math/vector.h"
#include "sim/scenario.h"

/* Neither mask set is TRACKING. */
typedef struct {
    mask avoiding, recovering;
    real recovery_steps;
    /* The obstacle being avoided. */
    vec3 center;
    real contact;  /* the distance between centres at which the vehicle touches it, m */
    whole passed;  /* see halo_obstacle */
    real distance; /* horizontal, between centres, a step ago */
    mask entered;  /* its safety zone has been entered */
} halo_reward_mode;

/* How the step ended. Distances are in m. */
typedef struct {
    vec3 position; /* in the frame of the obstacles' centres */
    whole sample;  /* the cursor's */
    real progress, planned_progress;
    real horizontal_error, vertical_error, yaw_error;
    real command_change; /* mean square */
} halo_step_facts;

/* (39): starts avoiding an obstacle that is near, ahead and in the way, unless another is being avoided. */
HALO_INLINE void consider_obstacle(halo_reward_mode *mode, const halo_step_facts *facts, double range, vec3 center,
                                   real contact, whole abreast, whole passed, mask in_the_way) {
    const real distance = horizontal_norm(sub3(center, facts->position));
    const mask start = negate(mode->avoiding) & in_the_way & (distance < splat(range)) & (abreast > facts->sample);
    mode->avoiding |= start;
    mode->recovering &= negate(start);
    mode->entered &= negate(start);
    mode->center = pick3(start, center, mode->center);
    mode->contact = pick(start, contact, mode->contact);
    mode->passed = pick_whole(start, passed, mode->passed);
    mode->distance = pick(start, distance, mode->distance);
}

/* The paper pays for progress without limit; `overspeed` takes back what exceeds the plan. A slow stretch of the plan
 * earns as much as a fast one, and lagging there costs more, or a policy would stall short of a stop. Progress counts
 * as it would at the scenario's speed, if the vehicle was slowed. */
HALO_INLINE real paid_progress(const halo_scenario *scenario, const halo_step_facts *facts) {
    const real pace = greater(facts->planned_progress * splat(1 / (scenario->cruise * scenario->step)), splat(0.4));
    const real ahead = (facts->progress - facts->planned_progress) / pace;
    const real paid =
        splat(scenario->cruise * scenario->step) + ahead - splat(scenario->reward.overspeed) * greater(ahead, splat(0));
    return splat(scenario->speed / scenario->cruise) * paid;
}

/* (36), with the horizontal and yaw penalties scaled. */
HALO_INLINE real tracking_reward(const halo_reward_settings *w, const halo_step_facts *facts, real progress,
                                 real horizontal_scale, real yaw_scale) {
    return splat(w->progress) * progress - splat(w->horizontal) * horizontal_scale * facts->horizontal_error -
           splat(w->yaw) * yaw_scale * facts->yaw_error - splat(w->vertical) * facts->vertical_error -
           splat(w->command_change) * facts->command_change;
}

/* (45), and the changes of mode (40) to (44). */
HALO_INLINE real three_mode_reward(const halo_reward_settings *w, halo_reward_mode *mode, const halo_step_facts *facts,
                                   real progress) {
    const real distance = horizontal_norm(sub3(mode->center, facts->position));
    const real clearance = distance - mode->contact, growth = distance - mode->distance;
    mode->distance = distance;

    const mask passed =
        mode->avoiding & (facts->sample >= mode->passed) & (clearance > splat(w->pass_clearance)) & (growth > 0);
    mode->avoiding &= negate(passed);
    mode->recovery_steps = pick(passed, splat(0), mode->recovery_steps + 1);
    mode->recovering = (mode->recovering | passed) & (mode->recovery_steps < splat(w->recovery_steps)) &
                       (facts->horizontal_error >= splat(w->recovery_error));

    const real phase = pick(mode->recovering, mode->recovery_steps * splat(HALO_PI / w->recovery_steps), splat(0));
    const real relief = pick(mode->avoiding | mode->recovering, (1 + cosine(phase)) / 2, splat(0));
    progress = pick(mode->avoiding, greater(progress, splat(0)), progress);
    const real tracking = tracking_reward(w, facts, progress, 1 - relief * splat(1 - w->avoid_horizontal),
                                          1 - relief * splat(1 - w->avoid_yaw));

    const real shortfall = clamp(1 - clearance * splat(1 / w->safe_clearance), 0, 3);
    const mask entry = mode->avoiding & (shortfall > 0) & negate(mode->entered);
    mode->entered |= entry;
    const real avoidance = splat(w->avoid_progress) * progress + splat(w->avoid_growth) * greater(growth, splat(0)) -
                           splat(w->shortfall) * square(shortfall) - splat(w->entry) * indicator(entry);
    return tracking + pick(mode->avoiding, avoidance, splat(0));
}

#endif
