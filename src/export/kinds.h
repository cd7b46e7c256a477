/* What an export must be told of each controller, beyond the shapes of its structs. */
#ifndef HALO_EXPORT_KINDS_H
#define HALO_EXPORT_KINDS_H

#include "control/callbacks.h"
#include "export/onnx.h"

typedef struct {
    const char *type; /* of the context; its header declares the functions */
    halo_act_function *act;
    const char *act_name, *reset_name, *publish_name;
    /* Bytes of scratch for one vehicle, where that is less than for a batch; else NULL. */
    size_t (*scratch_size)(const void *context);
    /* Adds its network to a graph; NULL if it has none. */
    void (*onnx)(const void *context, halo_graph *graph);
} halo_export_kind;

/* NULL for a controller that is not ours. */
const halo_export_kind *halo_export_kind_of(const halo_controller_callbacks *controller);
size_t halo_lone_scratch_size(const halo_controller_callbacks *controller);

/* How many of the elements that a member of a struct points to are used in flight. -1 if it is not known to point to an
 * array. */
long halo_pointed_count(const char *type, const char *member, const void *owner);

#endif
