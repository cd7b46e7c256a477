/* A checkpoint is a controller file that also holds the curve so far, and whatever else its method needs to go on. */
#ifndef HALO_LEARN_CHECKPOINT_H
#define HALO_LEARN_CHECKPOINT_H

#include "learn/controller_file.h"
#include "learn/curve.h"

#include <math.h>

#define HALO_CHECKPOINT_FILE "checkpoint.safetensors"

/* Writes HALO_CHECKPOINT_FILE and progress.csv in `folder`. It adds the curve to `contents`, which are then spent. */
halo_status halo_checkpoint_save(const char *folder, const char *kind, const halo_scenario *scenario,
                                 halo_contents *contents, const halo_curve *curve, halo_message *message);

/* Opens the folder's checkpoint, and adds its rows to `curve`. Refuses one of any other scenario, or of another kind
 * unless `kind` is NULL. Close the file whatever the status. */
halo_status halo_checkpoint_open(const char *folder, const char *kind, const halo_scenario *scenario,
                                 halo_controller_file *file, halo_curve *curve, halo_message *message);

/* For counters, which a checkpoint holds as doubles: whether it is whole, and from 0 to `most`. */
static inline bool halo_is_count(double value, double most) {
    return value >= 0 && value <= most && value == floor(value);
}

static inline halo_status halo_checkpoint_of_another(const halo_controller_file *file, const char *kind,
                                                     halo_message *message) {
    return halo_refuse(message, "%s: it is training %.40s, not %s; resume with the inputs that the run began with",
                       file->path.text, file->kind, kind);
}

static inline halo_status halo_checkpoint_damaged(const halo_controller_file *file, halo_message *message) {
    return halo_refuse(message, "%s: its counters are damaged; train again without --resume", file->path.text);
}

#endif
