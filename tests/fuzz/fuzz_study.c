#include "fuzz.h"
#include "study/papers/plan.h"

/* Plans the input as a study, in its full or its quick version. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *const controllers[] = {"pid"};
    const halo_study_choices choices = {
        .quick = size % 2, .controllers = controllers, .controller_count = size % 3 == 0};
    halo_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        abort();
    accepted(halo_plan_make(plan, as_file(data, size), NULL, &choices, &message));
    halo_plan_clear(plan);
    free(plan);
    return 0;
}
