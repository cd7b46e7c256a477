#include "cuda/darrl.h"

#include "layers/dade_layout.h"

halo_gpu_darrl halo_gpu_darrl_create(halo_gpu *gpu, const halo_darrl *shape, halo_observations seen, int samples,
                                     int rows) {
    const halo_columns trunk = halo_gpu_matrix(gpu, rows, shape->actor.widths[0]);
    const halo_columns d_trunk = halo_gpu_matrix(gpu, rows, shape->actor.widths[0]);
    halo_gpu_darrl n = {
        .shape = *shape,
        .seen = seen,
        .encoder = {.shape = shape->encoder, .at = shape->encoder_at},
        .actor = {shape->actor, shape->actor_at, {trunk}, {d_trunk}},
        .critic = {shape->critic, shape->critic_at, {trunk}, {d_trunk}},
    };
    n.encoder.values[shape->encoder.layers] = trunk;
    n.encoder.slopes[shape->encoder.layers] = d_trunk;
    halo_gpu_mlp_complete(gpu, &n.encoder, rows);
    halo_gpu_mlp_complete(gpu, &n.actor, rows);
    halo_gpu_mlp_complete(gpu, &n.critic, rows);
    if (!halo_dade_present(&shape->dade))
        return n;

    const halo_dade_layout layout = halo_dade_layout_of(&shape->dade);
    n.features = halo_gpu_take(gpu, samples, HALO_DADE_FEATURES * sizeof(float));
    n.fusion = (halo_gpu_mlp){.shape = layout.fusion, .at = shape->dade_at + layout.fusion_at};
    n.fusion.values[layout.fusion.layers] = halo_part(trunk, 0, HALO_DARRL_CODE);
    n.fusion.slopes[layout.fusion.layers] = halo_part(d_trunk, 0, HALO_DARRL_CODE);
    halo_gpu_mlp_complete(gpu, &n.fusion, rows);
    for (int branch = 0; branch < HALO_DADE_BRANCHES; branch++)
        if (shape->dade.windows[branch] > 0)
            n.branches[n.branch_count++] = halo_gpu_encoder_create(gpu, &shape->dade, branch, shape->dade_at, rows);
    return n;
}

void halo_gpu_gather(const halo_gpu_pass *pass, const halo_observations *seen, const int *samples, int first, int count,
                     halo_columns to) {
    HALO_LAUNCH(pass->gpu, gather, pass->rows, count, &(halo_gather_job){to, samples, seen->rows + first, seen->width});
}

static void find_features(const halo_gpu_pass *pass, const halo_gpu_darrl *n, const int *samples,
                          halo_feature_use use) {
    const halo_gather_job kept = {n->fusion.values[n->fusion.shape.layers], samples, n->features, HALO_DADE_FEATURES};
    if (use == HALO_REUSE_FEATURES) {
        HALO_LAUNCH(pass->gpu, gather, pass->rows, HALO_DADE_FEATURES, &kept);
        return;
    }
    for (int i = 0; i < n->branch_count; i++)
        halo_gpu_encoder_forward(pass, &n->branches[i], &n->seen, samples, use == HALO_TRAIN_FEATURES,
                                 halo_part(n->fusion.values[0], 0, i * ENCODER_WIDTH));
    halo_gpu_mlp_forward(pass, &n->fusion, 0);
    if (use == HALO_KEEP_FEATURES)
        HALO_LAUNCH(pass->gpu, keep, pass->rows, HALO_DADE_FEATURES, &kept);
}

void halo_gpu_darrl_forward(const halo_gpu_pass *pass, const halo_gpu_darrl *n, const int *samples,
                            halo_feature_use use) {
    if (n->branch_count > 0)
        find_features(pass, n, samples, use);
    halo_gpu_gather(pass, &n->seen, samples, 0, n->shape.state_width, n->encoder.values[0]);
    halo_gpu_gather(pass, &n->seen, samples, n->shape.state_width, HALO_DARRL_COMMAND,
                    halo_part(n->actor.values[0], 0, n->shape.actor.widths[0] - HALO_DARRL_COMMAND));
    halo_gpu_mlp_forward(pass, &n->encoder, 0);
    halo_gpu_mlp_forward(pass, &n->actor, 0);
    halo_gpu_mlp_forward(pass, &n->critic, 0);
}

static void descend_through(const halo_gpu_pass *pass, const halo_gpu_mlp *mlp, int columns, halo_result result) {
    halo_gpu_mlp_reverse(pass, mlp, 0, columns, result);
    halo_gpu_mlp_gradient(pass, mlp);
}

void halo_gpu_darrl_reverse(const halo_gpu_pass *pass, const halo_gpu_darrl *n, halo_feature_use use) {
    const bool with_dade = n->branch_count > 0 && use == HALO_TRAIN_FEATURES;
    const int columns = HALO_DARRL_CODE + (with_dade ? HALO_DADE_FEATURES : 0);
    descend_through(pass, &n->actor, columns, HALO_OVERWRITE);
    descend_through(pass, &n->critic, columns, HALO_ADD);
    descend_through(pass, &n->encoder, 0, HALO_OVERWRITE);
    if (!with_dade)
        return;
    descend_through(pass, &n->fusion, n->fusion.shape.widths[0], HALO_OVERWRITE);
    for (int i = 0; i < n->branch_count; i++)
        halo_gpu_encoder_reverse(pass, &n->branches[i], halo_part(n->fusion.slopes[0], 0, i * ENCODER_WIDTH));
}
