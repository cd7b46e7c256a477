#include "export/kinds.h"

#include "control/adrc/ddpg_ladrc.h"
#include "control/adrc/neso_dsmc.h"
#include "control/adrc/pose_pid.h"
#include "control/follower.h"
#include "control/glider/ekf_pd.h"
#include "control/glider/sliding_mode.h"
#include "control/lqr/lqr_estimate.h"
#include "control/lqr/lqr_sac.h"
#include "control/mpc/mpc.h"
#include "control/onboard.h"
#include "control/pid.h"
#include "control/policy.h"
#include "control/supervisor.h"
#include "export/onnx_networks.h"

/* The build lists the members of every struct that this file names, so it names halo_onboard and halo_recorded_step. */

static size_t follower_scratch(const void *context) { return sizeof(float) * halo_follower_scratch_floats(context, 1); }

static size_t policy_scratch(const void *context) {
    const halo_policy *policy = context;
    return sizeof(float) *
           (policy->has_residual ? halo_policy_scratch_floats(policy, 1) : halo_mlp_scratch_floats(&policy->base, 1));
}

static size_t supervisor_scratch(const void *context) {
    const halo_supervisor *supervisor = context;
    const size_t policy = halo_lone_scratch_size(&supervisor->policy);
    const size_t fallback = halo_lone_scratch_size(&supervisor->fallback);
    return policy > fallback ? policy : fallback;
}

/* The functions' names start with `prefix`. */
#define KIND(context, prefix)                                                                          \
    .type = #context, .act = prefix##_act, .act_name = #prefix "_act", .reset_name = #prefix "_reset", \
    .publish_name = #prefix "_publish"

static const halo_export_kind kinds[] = {
    {KIND(halo_pid, halo_pid)},
    {KIND(halo_mpc, halo_mpc)},
    {KIND(halo_mpc, halo_mpc_nominal)},
    {KIND(halo_lqr, halo_lqr)},
    {KIND(halo_lqr, halo_lqr_mit)},
    {KIND(halo_lqr, halo_lqi)},
    {KIND(halo_lqr_estimate, halo_lqr_estimate)},
    {KIND(halo_pose_pid, halo_pose_pid)},
    {KIND(halo_ladrc, halo_ladrc)},
    {KIND(halo_neso_dsmc, halo_neso_dsmc)},
    {KIND(halo_ekf_pd, halo_ekf_pd)},
    {KIND(halo_sliding_mode, halo_sliding_mode)},
    {KIND(halo_supervisor, halo_supervisor), .scratch_size = supervisor_scratch},
    {KIND(halo_follower, halo_follower), follower_scratch, halo_onnx_follower},
    {KIND(halo_policy, halo_policy), policy_scratch, halo_onnx_policy},
    {KIND(halo_lqr_sac, halo_lqr_sac), .onnx = halo_onnx_lqr_sac},
    {KIND(halo_ddpg_ladrc, halo_ddpg_ladrc), .onnx = halo_onnx_ddpg_ladrc},
};

const halo_export_kind *halo_export_kind_of(const halo_controller_callbacks *controller) {
    for (int i = 0; i < HALO_COUNT(kinds); i++)
        if (kinds[i].act == controller->act)
            return &kinds[i];
    return NULL;
}

size_t halo_lone_scratch_size(const halo_controller_callbacks *controller) {
    const halo_export_kind *kind = halo_export_kind_of(controller);
    return kind && kind->scratch_size ? kind->scratch_size(controller->context) : controller->scratch_size;
}

#define IS(owner_type, name) (strcmp(type, #owner_type) == 0 && strcmp(member, #name) == 0)

/* The critic, and DADE before it is folded, come after the actor and serve only training. */
static size_t policy_count(const char *type, const char *member, const halo_policy *policy) {
    if (IS(halo_policy, base_parameters))
        return halo_mlp_parameter_count(&policy->base);
    if (!policy->has_residual)
        return 0;
    return IS(halo_policy, prepared) ? halo_darrl_prepared_floats(&policy->residual) : policy->residual.critic_at;
}

long halo_pointed_count(const char *type, const char *member, const void *owner) {
    if (IS(halo_policy, base_parameters) || IS(halo_policy, residual_parameters) || IS(halo_policy, prepared))
        return (long)policy_count(type, member, owner);
    if (IS(halo_follower, parameters))
        return (long)halo_mlp_parameter_count(&((const halo_follower *)owner)->network);
    if (IS(halo_actor, parameters))
        return (long)halo_mlp_parameter_count(&((const halo_actor *)owner)->mlp);
    if (IS(halo_route, samples))
        return ((const halo_route *)owner)->goal + 1L + HALO_ROUTE_TAIL;
    if (IS(halo_mission, knots))
        return ((const halo_mission *)owner)->knot_count;
    if (IS(halo_input, spheres))
        return ((const halo_input *)owner)->sphere_count;
    /* Signals' names are in the export's header instead. */
    return IS(halo_controller_callbacks, signals) ? 0 : -1;
}
