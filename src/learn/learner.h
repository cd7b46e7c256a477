#ifndef HALO_LEARN_LEARNER_H
#define HALO_LEARN_LEARNER_H

#include "sim/learner_settings.h"

typedef enum { HALO_SAC, HALO_DDPG } halo_algorithm;

#endif
