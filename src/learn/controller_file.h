/* The file of every trained or tuned controller: safetensors whose metadata name the format, the kind of controller
 * and the scenario that it was trained for. */
#ifndef HALO_LEARN_CONTROLLER_FILE_H
#define HALO_LEARN_CONTROLLER_FILE_H

#include "base/file.h"
#include "io/safetensors.h"
#include "nn/tensors.h"
#include "sim/scenario.h"

#define HALO_CONTROLLER_FILE "controller.safetensors"

enum { HALO_MAX_CONTENTS = 3 * HALO_MAX_TENSORS };

/* Tensors that point into their owner, so that saving and reading can share one list. Starts as {0}. */
typedef struct {
    int count;
    halo_stored_tensor items[HALO_MAX_CONTENTS];
    char names[HALO_MAX_CONTENTS][64];
} halo_contents;

void halo_contents_add(halo_contents *contents, const halo_stored_tensor *tensors, int count);
void halo_contents_add_network(halo_contents *contents, const halo_tensors *tensors, float *parameters);

halo_status halo_controller_file_save(const char *path, const char *kind, const halo_scenario *trained_for,
                                      const halo_contents *contents, halo_message *message);

typedef struct {
    halo_path path;
    const char *kind;
    halo_scenario *trained_for;
    halo_safetensors *tensors;
} halo_controller_file;

/* Close it whatever the status. */
halo_status halo_controller_file_open(const char *path, halo_controller_file *file, halo_message *message);
halo_status halo_controller_file_read(const halo_controller_file *file, const halo_contents *contents,
                                      halo_message *message);
/* Refuses a vehicle with another number of thrusters. */
halo_status halo_controller_file_check_thrusters(const halo_controller_file *file, const halo_scenario *scenario,
                                                 halo_message *message);
void halo_controller_file_close(halo_controller_file *file);

#endif
