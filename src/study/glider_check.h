/* halo_check for a glider: its buoyancy, and its fastest steady glides. */
#ifndef HALO_STUDY_GLIDER_CHECK_H
#define HALO_STUDY_GLIDER_CHECK_H

#include "base/status.h"

#include <stdbool.h>

halo_status halo_check_glider(const char *name, bool json, char **text, halo_message *message);

#endif
