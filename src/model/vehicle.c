#include "model/vehicle.h"

const char *const halo_axis_names[] = {"surge", "sway", "heave", "roll", "pitch", "yaw", NULL};
