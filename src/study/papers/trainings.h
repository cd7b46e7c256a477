/* A study's trainings, each in a folder that is named by a hash of its inputs. */
#ifndef HALO_STUDY_PAPERS_TRAININGS_H
#define HALO_STUDY_PAPERS_TRAININGS_H

#include "study/papers/plan.h"

/* `folder` is the study's. Sets the training's hash and folder; the one that it starts from must have its own already.
 */
halo_status halo_training_place(halo_plan_training *training, const char *folder, halo_message *message);
/* Trains or carries on, unless it is finished. */
halo_status halo_training_finish(const halo_plan_training *training, const char *folder, halo_meter *meter,
                                 halo_message *message);
/* Sets its frames and seconds. */
halo_status halo_training_read_effort(halo_plan_training *training, const char *folder, halo_message *message);

#endif
