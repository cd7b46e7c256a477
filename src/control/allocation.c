#include "control/allocation.h"

#include "math/box_qp.h"
#include "math/dense.h"
#include "model/mixer.h"

#include <string.h>

_Static_assert((int)HALO_MAX_THRUSTERS <= (int)HALO_BOX_QP_MAX, "each thruster is a variable of a box QP");

/* A miss is weighed by the acceleration that it costs, which makes forces and moments comparable. */
static void weigh(halo_allocator *allocator, const halo_hull *hull) {
    static const double priority[6] = {1, 10, 10, 30, 30, 30};
    for (int i = 0; i < 6; i++)
        allocator->weight[i] = allocator->controlled[i] ? priority[i] * hull->inverse_diagonal[i] : 0;
}

/* A little weight on the shares themselves picks the least of the answers that an over-actuated vehicle has. */
static void form_hessian(halo_allocator *allocator) {
    const int n = allocator->count;
    double trace = 0;
    memset(allocator->hessian, 0, sizeof allocator->hessian);
    for (int t = 0; t < n; t++) {
        for (int u = 0; u < n; u++)
            for (int i = 0; i < 6; i++)
                allocator->hessian[t * n + u] +=
                    allocator->effect[t][i] * allocator->weight[i] * allocator->effect[u][i];
        trace += allocator->hessian[t * n + t];
    }
    for (int t = 0; t < n; t++)
        allocator->hessian[t * n + t] += trace > 0 ? 1e-9 * trace : 1;
}

static void invert(halo_allocator *allocator) {
    double factor[HALO_MAX_THRUSTERS * HALO_MAX_THRUSTERS], column[HALO_MAX_THRUSTERS];
    memcpy(factor, allocator->hessian, sizeof factor);
    halo_cholesky(allocator->count, factor);
    for (int i = 0; i < 6; i++) {
        for (int t = 0; t < allocator->count; t++)
            column[t] = allocator->effect[t][i] * allocator->weight[i];
        halo_cholesky_solve(allocator->count, factor, column);
        for (int t = 0; t < allocator->count; t++)
            allocator->inverse[t].at[i] = column[t];
    }
}

void halo_allocator_init(halo_allocator *allocator, const halo_envelope *envelope) {
    const halo_frame *frame = &envelope->frame;
    *allocator = (halo_allocator){.vehicle = frame->vehicle, .count = frame->vehicle->thruster_count};
    for (int t = 0; t < allocator->count; t++) {
        const halo_thruster *thruster = &frame->vehicle->thrusters[t];
        const double full = allocator->full[t] = fmax(thruster->forward, thruster->reverse);
        allocator->low[t] = -thruster->reverse / full;
        allocator->high[t] = thruster->forward / full;
        for (int i = 0; i < 6; i++)
            allocator->effect[t][i] = full * frame->allocation[t][i];
    }
    memcpy(allocator->controlled, envelope->controlled, sizeof allocator->controlled);
    weigh(allocator, &envelope->hull);
    form_hessian(allocator);
    invert(allocator);
}

void halo_allocator_weaken(halo_allocator *allocator, int thruster, double efficiency) {
    for (int i = 0; i < 6; i++)
        allocator->effect[thruster][i] *= efficiency;
    form_hessian(allocator);
    invert(allocator);
}

void halo_allocate_clipped(const halo_allocator *allocator, vec6 load, double *shares) {
    for (int t = 0; t < allocator->count; t++)
        shares[t] = clamp(dot6(allocator->inverse[t], load), allocator->low[t], allocator->high[t]);
}

static bool within_limits(const halo_allocator *allocator, const double *shares) {
    for (int t = 0; t < allocator->count; t++)
        if (!(shares[t] > allocator->low[t] && shares[t] < allocator->high[t]))
            return false;
    return true;
}

void halo_allocate(const halo_allocator *allocator, vec6 load, double *shares) {
    halo_allocate_clipped(allocator, load, shares);
    if (within_limits(allocator, shares))
        return;
    double gradient[HALO_MAX_THRUSTERS] = {0};
    for (int t = 0; t < allocator->count; t++)
        for (int i = 0; i < 6; i++)
            gradient[t] -= allocator->effect[t][i] * allocator->weight[i] * load.at[i];
    const halo_box_qp qp = {allocator->count, allocator->hessian, gradient, allocator->low, allocator->high};
    halo_free_set free_set;
    if (!halo_box_qp_solve(&qp, shares, &free_set))
        memset(shares, 0, (size_t)allocator->count * sizeof *shares);
}

vec6 halo_load_of(const halo_allocator *allocator, const double *shares) {
    vec6 load = {.at = {0}};
    for (int t = 0; t < allocator->count; t++)
        for (int i = 0; i < 6; i++)
            load.at[i] += allocator->effect[t][i] * shares[t];
    return load;
}

#define RAMP 0.005

/* The inverse of curve_share(), for a share above zero. */
static double along_curve(const double *curve, int steps, double share) {
    int step = 0;
    while (step + 1 < steps && curve[step] < share)
        step++;
    const double before = step ? curve[step - 1] : 0;
    return (step + (share - before) / (curve[step] - before)) / steps;
}

/* The dead band is crossed on a ramp, up to the share `ramp` of full thrust. */
static double command_for(const halo_thruster *thruster, double thrust, double ramp) {
    const double full = thrust > 0 ? thruster->forward : thruster->reverse, linear = thruster->linear_share;
    if (thrust == 0 || full == 0)
        return 0;
    const double share = lesser(1, fabs(thrust) / full);
    const double *curve = thrust > 0 ? thruster->forward_curve : thruster->reverse_curve;
    const double s = thruster->curve_steps > 0
                         ? along_curve(curve, thruster->curve_steps, share)
                         : 2 * share / (linear + sqrt(linear * linear + 4 * (1 - linear) * share));
    return copysign(lesser(1, thruster->dead_band * lesser(1, share / ramp) + (1 - thruster->dead_band) * s), thrust);
}

double halo_command_for(const halo_thruster *thruster, double thrust) { return command_for(thruster, thrust, RAMP); }

/* Of the thrusters from `first`, once `amount` of the `idle` shares is added. Returns their part along `barred`. */
static double shift_commands(const halo_allocator *allocator, int first, const double *shares, const double *idle,
                             double amount, const double *barred, double *commands) {
    double excess = 0;
    for (int t = first; t < first + HALO_MIXER_GROUP; t++) {
        const double thrust = allocator->full[t] * (shares[t] + amount * idle[t]);
        commands[t] = halo_command_for(&allocator->vehicle->thrusters[t], thrust);
        excess += barred[t] * commands[t];
    }
    return excess;
}

/* Four motors serve three axes, so the mixer cannot give one pattern of their commands. Thrust is not linear in the
 * command, and the least shares have some of that pattern. This adds shares that give no load until none is left. */
static void fit_group(const halo_allocator *allocator, const halo_mixer *mixer, int first, const double *shares,
                      double *commands) {
    enum { HALVINGS = 20 };
    double barred[HALO_MAX_THRUSTERS] = {0}, given[HALO_MAX_THRUSTERS] = {0}, idle[HALO_MAX_THRUSTERS] = {0};
    barred[first] = 1;
    mixer_project(mixer, barred, given);
    for (int t = first; t < first + HALO_MIXER_GROUP; t++)
        barred[t] = HALO_MIXER_GROUP * (barred[t] - given[t]);
    const vec6 load = halo_load_of(allocator, barred);
    for (int t = first; t < first + HALO_MIXER_GROUP; t++)
        idle[t] = barred[t] - dot6(allocator->inverse[t], load);
    double amount = 0;
    for (int i = 0; i < HALVINGS; i++) {
        const double excess = shift_commands(allocator, first, shares, idle, amount, barred, commands);
        if (fabs(excess) < 1e-9)
            return;
        amount -= copysign(0.25 / (1 << i), excess);
    }
}

static void commands_for(const halo_allocator *allocator, const double *shares, double ramp, double *commands) {
    for (int t = 0; t < allocator->count; t++)
        commands[t] = command_for(&allocator->vehicle->thrusters[t], allocator->full[t] * shares[t], ramp);
    const halo_mixer *mixer = halo_mixer_of(allocator->vehicle);
    if (!mixer)
        return;
    for (int first = 0; first + HALO_MIXER_GROUP <= mixer->motors; first += HALO_MIXER_GROUP)
        fit_group(allocator, mixer, first, shares, commands);
    mix(mixer, commands, commands);
}

void halo_exact_commands_for(const halo_allocator *allocator, const double *shares, double *commands) {
    commands_for(allocator, shares, 1e-7, commands);
}

void halo_commands_for(const halo_allocator *allocator, const double *shares, double *commands) {
    commands_for(allocator, shares, RAMP, commands);
}
