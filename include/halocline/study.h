/* Studies, with more choices than halo_study gives. */
#ifndef HALOCLINE_STUDY_H
#define HALOCLINE_STUDY_H

#include "halocline/halocline.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default. */
typedef struct {
    bool resume; /* keeps what is finished in the folder, unless its inputs have changed */
    bool quick;  /* the smaller version that the study's file defines */
    int seeds;   /* of each training that does not give its own number. Default: the file's */
    /* Further controllers for the tables that list controllers: stock names, files, or patterns whose files are the
     * training seeds of one method. */
    const char *const *controllers;
    int controller_count;
} halo_study_choices;

/* As halo_study. `choices` may be NULL. */
HALO_API halo_status halo_study_with(const char *name, const halo_scenario_changes *changes,
                                     const halo_study_choices *choices, const halo_run_options *options,
                                     halo_results **results, halo_message *message);

#ifdef __cplusplus
}
#endif

#endif
