/* Two columns of a training's progress.csv, ours or Stable-Baselines3's. */
#ifndef HALO_IO_PROGRESS_FILE_H
#define HALO_IO_PROGRESS_FILE_H

#include "base/text.h"

/* Appends to `pairs` two doubles, x and y, for each row that has both. A `stage` above 0 keeps only that stage's rows,
 * if the file has stages, and counts x from where the stage began. */
halo_status halo_progress_read(const char *path, const char *x, const char *y, int stage, halo_text *pairs,
                               halo_message *message);

#endif
