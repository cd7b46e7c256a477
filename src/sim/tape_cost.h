/* What training through the simulator minimises, with its derivatives. It is of the true motion. */
#ifndef HALO_SIM_TAPE_COST_H
#define HALO_SIM_TAPE_COST_H

#include "control/follower_step.h"
#include "math/vector_reverse.h"
#include "sim/keys/adjoint_settings.h"

/* The size of an error, rounded off below `width`. */
HALO_INLINE real soft_size(real squared, double width) { return root(squared + splat(width * width)); }

/* Sets d_x, and `error` to the distance across the way. */
HALO_INLINE real motion_cost(const halo_adjoint_cost *weight, const halo_follower_tuning *tuning, const halo_way *way,
                             const halo_motion *x, halo_motion *d_x, real *error) {
    const halo_target target = target_of(tuning, way);
    const vec3 tangent = way_tangent(way), away = sub3(x->position, way->position[0]);
    const real along = dot3(away, tangent);
    const vec3 across = add_scaled3(away, -along, tangent);
    const real across_size = soft_size(dot3(across, across), 0.01), along_size = soft_size(square(along), 0.04);
    const vec3 d_across = scale3(splat(weight->across) / across_size, across);
    *error = norm3(across);

    const rotation r = rotation_of(x->attitude);
    const real heading = to_body(&r, target.facing).y, heading_size = soft_size(square(heading), 0.05);
    rotation d_r = {.down.z = splat(-2 * weight->tilt)};
    add_outer(&d_r, target.facing, (vec3){splat(0), splat(weight->heading) * heading / heading_size, splat(0)});
    const vec3 turning = sub3(x->nu.angular, (vec3){splat(0), splat(0), target.turn_rate});

    *d_x = (halo_motion){
        .position = add_scaled3(d_across, splat(weight->along) * along / along_size - dot3(d_across, tangent), tangent),
        .attitude = rotation_of_reverse(x->attitude, &d_r),
        .nu.angular = scale3(splat(2 * weight->turning), turning),
    };
    return splat(weight->across) * across_size + splat(weight->along) * along_size +
           splat(weight->heading) * heading_size + splat(2 * weight->tilt) * (1 - r.down.z) +
           splat(weight->turning) * dot3(turning, turning);
}

/* Sets d_commands, and adds to d_before unless that is NULL. */
HALO_INLINE real command_cost(const halo_adjoint_cost *weight, int thrusters, const real *before, const real *commands,
                              real *d_before, real *d_commands) {
    const real changing = splat(weight->command_change / thrusters), pushing = splat(weight->effort / thrusters);
    real cost = splat(0);
    for (int t = 0; t < thrusters; t++) {
        const real change = commands[t] - before[t];
        cost += changing * square(change) + pushing * square(commands[t]);
        d_commands[t] = 2 * (changing * change + pushing * commands[t]);
        if (d_before)
            d_before[t] -= 2 * changing * change;
    }
    return cost;
}

#endif
