/* A controller as a folder of C: the templates of data/export, its constants, a recording and the sources it needs. */
#ifndef HALO_EXPORT_C_FOLDER_H
#define HALO_EXPORT_C_FOLDER_H

#include "export/rehearsal.h"
#include "export/staging.h"

/* Sets `constant_bytes` to the size of the controller's data, without the self-test's. */
halo_status halo_c_folder_write(const halo_staging *folder, const halo_scenario *scenario,
                                const halo_rehearsal *rehearsal, size_t *constant_bytes, halo_message *message);

#endif
