/* Each learnt controller's network as a graph, from quantities in SI units to what the controller does with them. Each
 * takes its controller's context. docs/export.md lists the inputs and outputs. */
#ifndef HALO_EXPORT_ONNX_NETWORKS_H
#define HALO_EXPORT_ONNX_NETWORKS_H

#include "export/onnx.h"

void halo_onnx_follower(const void *context, halo_graph *graph);
void halo_onnx_policy(const void *context, halo_graph *graph);
void halo_onnx_lqr_sac(const void *context, halo_graph *graph);
void halo_onnx_ddpg_ladrc(const void *context, halo_graph *graph);

#endif
