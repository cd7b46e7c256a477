/* An underwater glider in the vertical plane; docs/gliders.md has the equations and source. SI units; body axes are
 * forward and down from the centre of buoyancy, and pitch is positive nose up.
 *
 * Every coefficient is a `real` (math/real.h), so each lane of a vector can fly a different glider. */
#ifndef HALO_MODEL_GLIDER_H
#define HALO_MODEL_GLIDER_H

#include "math/real.h"
#include "model/glider_vehicle.h"
#include "model/vehicle.h"

enum { HALO_GLIDER_STATE_COUNT = 6 };

typedef HALO_GLIDER_COEFFICIENTS(real) halo_glider_model;

typedef union {
    struct {
        real distance, depth, pitch;   /* distance is horizontal */
        real surge, heave, pitch_rate; /* v1, v3, q */
    };
    real at[HALO_GLIDER_STATE_COUNT];
} halo_glider_motion;

/* What acts on a glider at one instant. */
typedef struct {
    real pump;                    /* u1, in [-1, 1]; positive is heavier */
    real position, position_rate; /* r_p1 of the moving mass, positive forward */
    real density;                 /* of the water, kg/m^3 */
    real pitch_disturbance;       /* rad/s^2 */
} halo_glider_input;

/* The same glider in every lane. */
HALO_INLINE halo_glider_model glider_model_of(const halo_glider *glider) {
    halo_glider_model model;
    for (int i = 0; i < HALO_GLIDER_COEFFICIENT_COUNT; i++)
        model.at[i] = splat(glider->at[i]);
    return model;
}

/* m_b: the mass at the pump's arm. */
HALO_INLINE real glider_ballast(const halo_glider_model *model, real depth, const halo_glider_input *input) {
    return input->density * model->pump_volume * input->pump + model->depth_gain * depth;
}

/* m_0: the mass less that of the water displaced. */
HALO_INLINE real glider_net_mass(const halo_glider_model *model, real depth, const halo_glider_input *input) {
    const real volume = (model->mass - model->excess_mass) / model->water_density;
    const real squeeze = model->compressibility * input->density * splat(HALO_GRAVITY) * depth;
    return glider_ballast(model, depth, input) + model->excess_mass +
           volume * (model->water_density - input->density + input->density * squeeze);
}

/* The time derivative of `x`. The full equations add the ballast's inertia, the centripetal and Coriolis loads of the
 * two masses, and the coupling between the accelerations. */
HALO_INLINE halo_glider_motion glider_rate(const halo_glider_model *model, halo_glider_equations equations,
                                           const halo_glider_motion *x, const halo_glider_input *input) {
    const real v1 = x->surge, v3 = x->heave, q = x->pitch_rate, g = splat(HALO_GRAVITY);
    const real sin_pitch = sine(x->pitch), cos_pitch = cosine(x->pitch);
    const real speed_squared = v1 * v1 + v3 * v3, speed = root(speed_squared);
    const real attack = pick(speed_squared > splat(0), angle_of(v3, v1), splat(0));
    /* Drag and lift over the speed. */
    const real drag = (model->drag + model->induced_drag * attack * attack) * speed;
    const real lift = (model->lift + model->lift_slope * attack) * speed;

    const real ballast = glider_ballast(model, x->depth, input), weight = g * glider_net_mass(model, x->depth, input);
    const real mass = equations == HALO_GLIDER_FULL ? model->mass + ballast : model->mass;
    const real surge_mass = mass + model->surge_added_mass, heave_mass = mass + model->heave_added_mass;
    /* First moments of mass, kg m. */
    const real offset = input->position - model->moving_mass_zero;
    const real ahead = model->moving_mass * offset + ballast * model->pump_arm;
    const real below = model->moving_mass * model->moving_mass_drop;

    const real surge_force = lift * v3 - drag * v1 - weight * sin_pitch - heave_mass * q * v3;
    const real heave_force = weight * cos_pitch - lift * v1 - drag * v3 + surge_mass * q * v1;
    const real torque = (model->moment + model->moment_slope * attack + model->pitch_damping * q) * speed_squared +
                        (heave_mass - surge_mass - model->moving_mass) * v1 * v3 -
                        g * (ahead * cos_pitch + below * sin_pitch) - v1 * q * (ahead + below);

    halo_glider_motion rate = {.distance = v1 * cos_pitch + v3 * sin_pitch,
                               .depth = v3 * cos_pitch - v1 * sin_pitch,
                               .pitch = q,
                               .surge = surge_force / surge_mass,
                               .heave = heave_force / heave_mass,
                               .pitch_rate = torque / model->pitch_inertia};
    if (equations == HALO_GLIDER_FULL) {
        const real inertia = model->pitch_inertia + ballast * square(model->pump_arm);
        const real free_surge = (surge_force + q * q * ahead) / surge_mass;
        const real sliding = 2 * q * model->moving_mass * offset * input->position_rate;
        rate.pitch_rate =
            (torque - sliding + ahead * rate.heave - below * free_surge) / (inertia - below * below / surge_mass);
        rate.surge = free_surge - below * rate.pitch_rate / surge_mass;
    }
    rate.pitch_rate += input->pitch_disturbance;
    return rate;
}

/* x + h rate */
HALO_INLINE halo_glider_motion glider_after(const halo_glider_motion *x, real h, const halo_glider_motion *rate) {
    halo_glider_motion out;
    for (int i = 0; i < HALO_GLIDER_STATE_COUNT; i++)
        out.at[i] = x->at[i] + h * rate->at[i];
    return out;
}

/* One step of classical Runge-Kutta, given the input at its start, middle and end. */
HALO_INLINE void glider_advance(const halo_glider_model *model, halo_glider_equations equations,
                                const halo_glider_input input[3], real step, halo_glider_motion *x) {
    static const double lead[4] = {0.5, 0.5, 1, 0}, weight[4] = {1. / 6, 1. / 3, 1. / 3, 1. / 6};
    halo_glider_motion probe = *x, sum = *x;
    for (int stage = 0; stage < 4; stage++) {
        const halo_glider_motion rate = glider_rate(model, equations, &probe, &input[(stage + 1) / 2]);
        sum = glider_after(&sum, splat(weight[stage]) * step, &rate);
        probe = glider_after(x, splat(lead[stage]) * step, &rate);
    }
    *x = sum;
}

/* Puts a glider that has risen above the surface back on it, and takes away its upward speed. */
HALO_INLINE void glider_stop_at_surface(halo_glider_motion *x) {
    const real sin_pitch = sine(x->pitch), cos_pitch = cosine(x->pitch);
    const real sinking = x->heave * cos_pitch - x->surge * sin_pitch;
    const real lost = pick(x->depth < splat(0), lesser(sinking, splat(0)), splat(0));
    x->surge += lost * sin_pitch;
    x->heave -= lost * cos_pitch;
    x->depth = greater(splat(0), x->depth);
}

#endif
