#include "io/vehicle_check.h"

#include "math/dense.h"
#include "model/hull.h"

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
        reach = fmax(reach, norm3(splat3(thruster->position)));
    }
    if (isnan(vehicle->radius))
        vehicle->radius = reach;
    return check_stiffness(vehicle, tree, step, message);
}
