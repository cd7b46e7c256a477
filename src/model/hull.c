#include "model/hull.h"

#include "math/dense.h"

#include <string.h>

/* M_RB about the origin by the parallel-axis theorem, plus added mass. */
static void mass_matrix(const halo_vehicle *vehicle, double scale, double matrix[6][6]) {
    const double m = scale * vehicle->mass, *r = vehicle->center_of_gravity;
    const double skew[3][3] = {{0, -r[2], r[1]}, {r[2], 0, -r[0]}, {-r[1], r[0], 0}};
    const double arm_squared = r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
    memcpy(matrix, vehicle->added_mass, sizeof vehicle->added_mass);
    for (int i = 0; i < 3; i++) {
        matrix[i][i] += m;
        matrix[3 + i][3 + i] += m * arm_squared;
        for (int j = 0; j < 3; j++) {
            matrix[i][3 + j] -= m * skew[i][j];
            matrix[3 + i][j] += m * skew[i][j];
            matrix[3 + i][3 + j] += scale * vehicle->inertia[i][j] - m * r[i] * r[j];
        }
    }
}

static bool invert_unlocked(halo_hull *hull, const bool locked[6]) {
    double factor[36];
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            factor[6 * i + j] = locked[i] || locked[j] ? i == j : hull->mass[i][j];
    if (!halo_cholesky(6, factor))
        return false;
    for (int i = 0; i < 6; i++) {
        hull->inverse[i][i] = !locked[i];
        halo_cholesky_solve(6, factor, hull->inverse[i]);
    }
    return true;
}

bool halo_hull_init(halo_hull *hull, const halo_vehicle *vehicle, double water_density, double mass_scale) {
    const double weight = mass_scale * vehicle->mass * HALO_GRAVITY;
    const double buoyancy = water_density * vehicle->volume * HALO_GRAVITY;
    *hull = (halo_hull){
        .net_weight = weight - buoyancy,
        .righting = sub3(scale3(weight, splat3(vehicle->center_of_gravity)),
                         scale3(buoyancy, splat3(vehicle->center_of_buoyancy))),
    };
    mass_matrix(vehicle, mass_scale, hull->mass);
    memcpy(hull->drag, vehicle->linear_drag, sizeof hull->drag);
    if (!invert_unlocked(hull, vehicle->locked))
        return false;
    for (int i = 0; i < 6; i++) {
        hull->mass_diagonal[i] = hull->mass[i][i];
        hull->inverse_diagonal[i] = hull->inverse[i][i];
        hull->drag_diagonal[i] = hull->drag[i][i];
        hull->quadratic_drag[i] = vehicle->quadratic_drag[i];
    }
    return true;
}

static bool is_coupled(const halo_hull *hull) {
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            if (i != j && (hull->mass[i][j] != 0 || hull->drag[i][j] != 0))
                return true;
    return false;
}

/* The speed along or about an axis at full thrust. Where drag does not bound it, that reached in five seconds. */
static double top_rate(const halo_frame *frame, const halo_hull *hull, int axis) {
    double load = axis < 3 ? fabs(hull->net_weight) : norm3(hull->righting);
    for (int t = 0; t < frame->vehicle->thruster_count; t++) {
        const halo_thruster *thruster = &frame->vehicle->thrusters[t];
        load += fabs(frame->allocation[t][axis]) * fmax(thruster->forward, thruster->reverse);
    }
    const double linear = hull->drag_diagonal[axis] + hull->mass_diagonal[axis] / 5;
    const double top = 2 * load / (linear + sqrt(linear * linear + 4 * hull->quadratic_drag[axis] * load));
    return axis < 3 ? fmin(top, 20) : top; /* m/s: no vehicle is flown faster, however strong its thrusters */
}

/* An estimate of the largest eigenvalue, 1/s, at full thrust: of drag, of turning, and of the swing that the righting
 * and Munk moments drive. */
static double fastest_rate(const halo_frame *frame, const halo_hull *hull) {
    double top[6], munk = 0, fastest = 0;
    for (int i = 0; i < 6; i++)
        top[i] = top_rate(frame, hull, i);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            munk = fmax(munk, fabs(hull->mass_diagonal[i] - hull->mass_diagonal[j]) * top[i] * top[i]);
    for (int i = 0; i < 6; i++) {
        const double inverse = hull->inverse_diagonal[i];
        fastest = fmax(fastest, inverse * (hull->drag_diagonal[i] + 2 * hull->quadratic_drag[i] * top[i]));
        if (i >= 3 && inverse > 0)
            fastest = fmax(fastest, fmax(top[i], sqrt(inverse * (norm3(hull->righting) + munk))));
    }
    return fastest;
}

void halo_frame_init(halo_frame *frame, const halo_vehicle *vehicle, double step) {
    *frame = (halo_frame){.vehicle = vehicle};
    for (int t = 0; t < vehicle->thruster_count; t++) {
        const vec3 direction = splat3(vehicle->thrusters[t].direction);
        const bool moment = vehicle->thrusters[t].moment;
        get_lane3(moment ? (vec3){0} : direction, 0, frame->allocation[t]);
        get_lane3(moment ? direction : cross(splat3(vehicle->thrusters[t].position), direction), 0,
                  frame->allocation[t] + 3);
    }
    halo_hull hull;
    halo_hull_init(&hull, vehicle, vehicle->water_density, 1);
    frame->coupled = is_coupled(&hull);
    /* RK4 is stable up to |rate x step| = 2.78; holding it to 1 leaves room for currents and lighter episodes. */
    frame->substeps = (int)fmin(fmax(1, ceil(step * fastest_rate(frame, &hull))), 1e6);
    frame->substep = step / frame->substeps;
    for (int t = 0; t < vehicle->thruster_count; t++) {
        const double lag = vehicle->thrusters[t].lag;
        frame->lag_decay[t] = lag > 0 ? exp(-0.5 * frame->substep / lag) : 0;
    }
}
