/* The learning curves of a study's figures. */
#ifndef HALO_STUDY_PAPERS_CURVES_H
#define HALO_STUDY_PAPERS_CURVES_H

#include "study/papers/plan.h"

#define HALO_FRAMES_COLUMN "time/total_timesteps"

/* Fills the line's curve from its file of progress, or from its trainings in the study's `folder`. */
halo_status halo_plan_read_curve(halo_plan *plan, halo_plan_line *line, const char *folder, halo_message *message);

#endif
