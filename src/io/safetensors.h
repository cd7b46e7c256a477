/* The safetensors format: eight bytes of length, a JSON header, then little-endian tensors. */
#ifndef HALO_IO_SAFETENSORS_H
#define HALO_IO_SAFETENSORS_H

#include "base/text.h"

enum { HALO_MAX_RANK = 4 };
typedef enum { HALO_F32, HALO_F64 } halo_dtype;

typedef struct {
    const char *name;
    halo_dtype dtype;
    int rank;
    size_t shape[HALO_MAX_RANK];
    void *data; /* row-major floats or doubles */
} halo_stored_tensor;

typedef struct {
    const char *key, *value; /* UTF-8 */
} halo_metadata;

/* Atomic. Fails, leaving any older file in place, if a value is not finite. */
halo_status halo_safetensors_write(const char *path, const halo_stored_tensor *tensors, int tensor_count,
                                   const halo_metadata *metadata, int metadata_count, halo_message *message);

typedef struct halo_safetensors halo_safetensors;

/* Reads the whole file, and refuses one that is truncated, too large or inconsistent. */
halo_status halo_safetensors_open(const char *path, halo_safetensors **file, halo_message *message);
void halo_safetensors_close(halo_safetensors *file);
/* NULL if absent. Lives as long as the file is open. */
const char *halo_safetensors_metadata(const halo_safetensors *file, const char *key);
/* Fills in the type and shape of the tensor that `tensor->name` names. False if there is none. */
bool halo_safetensors_describe(const halo_safetensors *file, halo_stored_tensor *tensor);
/* Copies the tensor of that name to `tensor->data`. Refuses one that is absent, is of another type or shape, or holds a
 * value that is not finite. */
halo_status halo_safetensors_read(const halo_safetensors *file, const halo_stored_tensor *tensor,
                                  halo_message *message);

#endif
