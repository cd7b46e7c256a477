/* Vehicles built in code, and a way to fly one. */
#ifndef HALO_TESTS_MODEL_VEHICLES_H
#define HALO_TESTS_MODEL_VEHICLES_H

#include "check.h"
#include "math/random.h"
#include "model/dynamics.h"

/* A neutral ROV in a BlueROV2 Heavy's layout: four vectored thrusters, then four vertical ones. */
static inline halo_vehicle small_rov(void) {
    static const double added[6] = {5.5, 12.7, 14.57, 0.12, 0.12, 0.12};
    static const double linear[6] = {4.03, 6.22, 5.18, 0.07, 0.07, 0.07};
    halo_vehicle vehicle = {.name = "small-rov",
                            .mass = 11.5,
                            .volume = 0.0115,
                            .water_density = 1000,
                            .radius = 0.37,
                            .center_of_buoyancy = {0, 0, -0.01},
                            .inertia = {{0.16, 0, 0}, {0, 0.16, 0}, {0, 0, 0.16}},
                            .quadratic_drag = {18.18, 21.66, 36.99, 1.55, 1.55, 1.55},
                            .thruster_count = 8};
    for (int i = 0; i < 6; i++) {
        vehicle.added_mass[i][i] = added[i];
        vehicle.linear_drag[i][i] = linear[i];
    }
    for (int t = 0; t < 8; t++) {
        const double front = t % 4 < 2 ? 1 : -1, right = t % 2 ? -1 : 1;
        halo_thruster *thruster = &vehicle.thrusters[t];
        *thruster = (halo_thruster){.forward = 11.6, .reverse = 9.4, .linear_share = 0.3, .lag = 0.04};
        get_lane3(t < 4 ? (vec3){0.156 * front, 0.111 * right, 0} : (vec3){0.12 * front, 0.218 * right, 0}, 0,
                  thruster->position);
        get_lane3(t < 4 ? (vec3){-front * sqrt(0.5), right * sqrt(0.5), 0} : (vec3){0, 0, 1}, 0, thruster->direction);
    }
    return vehicle;
}

static inline vec6 random6(halo_random *random, double size) {
    vec6 v;
    for (int i = 0; i < 6; i++)
        v.at[i] = halo_random_uniform(random, -size, size);
    return v;
}

/* The same with every coupling: added mass and linear drag gain terms v v', which keep them positive. */
static inline halo_vehicle coupled_rov(halo_random *random) {
    halo_vehicle vehicle = small_rov();
    for (int term = 0; term < 4; term++) {
        vec6 v = random6(random, 1);
        v.angular = scale3(0.2, v.angular);
        for (int i = 0; i < 6; i++)
            for (int j = 0; j < 6; j++)
                (term % 2 ? vehicle.added_mass : vehicle.linear_drag)[i][j] += v.at[i] * v.at[j];
    }
    vehicle.inertia[0][2] = vehicle.inertia[2][0] = 0.02;
    get_lane3(random6(random, 0.03).linear, 0, vehicle.center_of_gravity);
    return vehicle;
}

static inline void remove_drag(halo_vehicle *vehicle) {
    memset(vehicle->linear_drag, 0, sizeof vehicle->linear_drag);
    memset(vehicle->quadratic_drag, 0, sizeof vehicle->quadratic_drag);
}

static inline void remove_righting(halo_vehicle *vehicle) {
    memcpy(vehicle->center_of_buoyancy, vehicle->center_of_gravity, sizeof vehicle->center_of_gravity);
}

typedef struct {
    halo_frame frame;
    halo_hull hull;
    halo_surroundings outside;
    halo_motion motion;
    double command[HALO_MAX_THRUSTERS], throttle[HALO_MAX_THRUSTERS];
} trial;

/* At rest at the origin, level and facing north. */
static inline trial trial_of(const halo_vehicle *vehicle, double step) {
    trial t = {.motion.attitude.w = 1};
    assert_true(halo_hull_init(&t.hull, vehicle, vehicle->water_density, 1));
    halo_frame_init(&t.frame, vehicle, step);
    return t;
}

static inline void fly(trial *t, int steps) {
    for (int step = 0; step < steps; step++)
        advance(&t->frame, &t->hull, &t->outside, t->command, t->throttle, &t->motion);
}

static inline void command_at_random(trial *t, halo_random *random) {
    for (int i = 0; i < t->frame.vehicle->thruster_count; i++)
        t->command[i] = halo_random_uniform(random, -1, 1);
}

/* Of the four vectored thrusters. */
static inline void command_level(trial *t, double first, double second, double third, double fourth) {
    memcpy(t->command, (double[]){first, second, third, fourth}, 4 * sizeof(double));
}

static inline vec3 euler_angles(const trial *t) {
    const rotation r = rotation_of(t->motion.attitude);
    return euler_of(&r);
}

/* The positive root of linear v + quadratic v^2 = load, on one axis. */
static inline double terminal_speed(const halo_vehicle *vehicle, int axis, double load) {
    const double linear = vehicle->linear_drag[axis][axis], quadratic = vehicle->quadratic_drag[axis];
    return (sqrt(linear * linear + 4 * quadratic * load) - linear) / (2 * quadratic);
}

#define assert_same3(a, b, tolerance) assert_below(norm3(sub3(a, b)), tolerance)

#endif
