#include "io/vehicle_check.h"

#include "math/dense.h"
#include "model/hull.h"
#include "model/mixer.h"

halo_status halo_direction_normalise(double direction[3], const halo_node *node, halo_message *message) {
    const double length = norm3(splat3(direction));
    if (length < 1e-9)
        return halo_node_refuse(node, message, "is zero; give a direction, such as [1, 0, 0]");
    /* Dividing a unit vector again could change its last digit, and a written file must read back exactly. */
    for (int i = 0; i < 3 && fabs(length - 1) > 1e-14; i++)
        direction[i] /= length;
    return HALO_OK;
}

/* Whether the symmetric part is positive definite once its diagonal has grown by the share `slack`. */
static bool is_definite(const double *matrix, int order, double slack) {
    double factor[36];
    for (int i = 0; i < order; i++)
        for (int j = 0; j < order; j++)
            factor[i * order + j] = (matrix[i * order + j] + matrix[j * order + i]) / 2;
    for (int i = 0; i < order; i++)
        factor[i * order + i] += slack * (factor[i * order + i] + slack);
    return halo_cholesky(order, factor);
}

static halo_status check_mass_matrix(const void *rows, int order, double slack, const halo_node *node,
                                     halo_message *message) {
    const double *matrix = rows;
    for (int i = 0; i < order; i++)
        for (int j = 0; j < i; j++) {
            const double below = matrix[i * order + j], above = matrix[j * order + i];
            if (fabs(below - above) > 1e-9 * sqrt(matrix[i * order + i] * matrix[j * order + j]))
                return halo_node_refuse(node, message,
                                        "is not symmetric: row %d, column %d is %g, but row %d, column %d is %g; give "
                                        "both the same value",
                                        j + 1, i + 1, above, i + 1, j + 1, below);
        }
    if (!is_definite(matrix, order, slack))
        return halo_node_refuse(node, message,
                                "is not positive definite, so some motion would have negative energy; check the "
                                "entries off the diagonal");
    return HALO_OK;
}

static halo_status check_curve(const double *shares, int steps, const halo_node *curve, halo_message *message) {
    for (int i = 0; i < steps; i++)
        if (i + 1 < steps ? shares[i] > shares[i + 1] : shares[i] != 1)
            return halo_node_refuse(curve, message, "has %g as item %d; give shares that never fall, and end in 1",
                                    shares[i], i + 1);
    return HALO_OK;
}

static halo_status check_curves(const halo_thruster *thruster, const halo_node *node, halo_message *message) {
    const halo_node *forward = halo_node_find(node, "forward_curve"), *reverse = halo_node_find(node, "reverse_curve");
    if (!forward && !reverse)
        return HALO_OK;
    if (!forward || !reverse || forward->count != reverse->count || forward->kind != reverse->kind)
        return halo_node_refuse(node, message,
                                "needs both forward_curve and reverse_curve, with as many items in each");
    if (thruster->curve_steps > 0 && thruster->linear_share != 1)
        return halo_node_refuse(halo_node_find(node, "linear_share"), message,
                                "can have no effect beside forward_curve; remove it, or give 1");
    HALO_TRY(check_curve(thruster->forward_curve, thruster->curve_steps, forward, message));
    return check_curve(thruster->reverse_curve, thruster->curve_steps, reverse, message);
}

static halo_status check_stiffness(const halo_vehicle *vehicle, const halo_node *tree, double step,
                                   halo_message *message) {
    halo_hull hull;
    if (!halo_hull_init(&hull, vehicle, vehicle->water_density, 1))
        return halo_node_refuse(halo_node_find(tree, "inertia"), message,
                                "with mass and added_mass gives a singular mass matrix; check their units");
    halo_frame frame;
    halo_frame_init(&frame, vehicle, step);
    if (frame.substeps > HALO_MAX_SUBSTEPS)
        return halo_node_refuse(tree, message,
                                "is too stiff to simulate: a step of %g s needs over %d substeps; check that mass and "
                                "inertia are not too small, or drag, volume and thrust too large, in SI units",
                                step, HALO_MAX_SUBSTEPS);
    return HALO_OK;
}

/* Each thruster must push and turn the vehicle the way that the mixer expects of its motor. */
static halo_status check_mixer(const halo_vehicle *vehicle, const halo_node *tree, halo_message *message) {
    const halo_mixer *mixer = halo_mixer_of(vehicle);
    if (!mixer)
        return HALO_OK;
    const halo_node *node = halo_node_find(tree, "mixer");
    const char *name = halo_mixer_names[vehicle->mixer];
    if (mixer->motors != vehicle->thruster_count)
        return halo_node_refuse(node, message, "is %s, which drives %d motors, but the vehicle has %d thrusters", name,
                                mixer->motors, vehicle->thruster_count);
    halo_frame frame;
    halo_frame_init(&frame, vehicle, 0.01);
    for (int t = 0; t < mixer->motors; t++)
        for (int i = 0; i < 6; i++)
            if (mixer->factor[t][i] != 0 && !(mixer->factor[t][i] * frame.allocation[t][i] > 0))
                return halo_node_refuse(
                    node, message,
                    "is %s, whose motor %d gives %s %s, and thruster %d does not; list the "
                    "thrusters in ArduSub's order, each with its direction where MOT_n_DIRECTION is 1",
                    name, t + 1, mixer->factor[t][i] > 0 ? "positive" : "negative", halo_axis_names[i], t + 1);
    return HALO_OK;
}

halo_status halo_vehicle_complete(halo_vehicle *vehicle, const halo_node *tree, double step, halo_message *message) {
    const double rounding = 1e-9;
    HALO_TRY(check_mass_matrix(vehicle->inertia, 3, 0, halo_node_find(tree, "inertia"), message));
    HALO_TRY(check_mass_matrix(vehicle->added_mass, 6, rounding, halo_node_find(tree, "added_mass"), message));
    if (!is_definite((const void *)vehicle->linear_drag, 6, rounding))
        return halo_node_refuse(halo_node_find(tree, "linear_drag"), message,
                                "would push the vehicle in some motions; make the entries off the diagonal smaller, so "
                                "that its symmetric part is positive semidefinite");
    double reach = cbrt(vehicle->volume * 3 / (4 * HALO_PI));
    halo_thruster *thruster = vehicle->thrusters;
    for (const halo_node *node = halo_node_find(tree, "thrusters.1"); node; node = node->next, thruster++) {
        HALO_TRY(halo_direction_normalise(thruster->direction, halo_node_find(node, "direction"), message));
        HALO_TRY(check_curves(thruster, node, message));
        reach = fmax(reach, norm3(splat3(thruster->position)));
    }
    if (isnan(vehicle->radius))
        vehicle->radius = reach;
    HALO_TRY(check_stiffness(vehicle, tree, step, message));
    return check_mixer(vehicle, tree, message);
}
