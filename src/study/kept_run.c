#include "study/kept_run.h"

#include "base/hash.h"
#include "base/jobs.h"
#include "io/scenario_file.h"
#include "study/controllers.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_BYTES = UINT32_MAX / 2 };

int halo_part_size(int episodes, bool finely) {
    if (episodes >= HALO_MANY_EPISODES)
        return 128 * halo_part_count(episodes, 128 * 400);
    return finely ? HALO_MAX_BATCH * halo_part_count(episodes, HALO_MAX_BATCH * 80) : episodes;
}

halo_status halo_hash_inputs(const halo_scenario *scenario, const char *name, const char *file, uint64_t *hash,
                             halo_message *message) {
    halo_text text = {0};
    halo_scenario_write(scenario, &text);
    *hash = halo_hash_text(halo_hash_text(halo_hash_text(0, halo_version()), text.data), name);
    const bool failed = text.failed;
    halo_text_free(&text);
    if (failed || !*file)
        return failed ? halo_out_of_memory(message) : HALO_OK;
    HALO_TRY(halo_file_read(file, MAX_BYTES, &text, message));
    *hash = halo_hash(*hash, text.data, text.size);
    halo_text_free(&text);
    return HALO_OK;
}

halo_status halo_kept_run_name(halo_kept_run *kept, halo_message *message) {
    return halo_hash_inputs(kept->scenario, kept->controller->callbacks.name, kept->controller->file.path.text,
                            &kept->hash, message);
}

typedef struct {
    int first, episodes;
    bool traced;
    halo_path path;
} part_file;

static halo_status find_part(const halo_kept_run *kept, int index, part_file *part, halo_message *message) {
    const int first = index * kept->part_size, left = kept->scenario->episodes - first;
    *part = (part_file){first, left < kept->part_size ? left : kept->part_size, .traced = kept->traced && index == 0};
    char range[32] = "", name[96];
    if (part->episodes < kept->scenario->episodes)
        snprintf(range, sizeof range, "-%d-%d", first + 1, first + part->episodes);
    snprintf(name, sizeof name, "%016" PRIx64 "%s.%s", kept->hash, range, part->traced ? "traced" : "scores");
    return halo_path_join(kept->folder, name, &part->path, message);
}

static void append(halo_text *bytes, const double *values, size_t count) {
    if (count > 0)
        halo_text_append(bytes, values, count * sizeof *values);
}

static halo_status save(const part_file *part, int job, const halo_evaluation *evaluation, halo_message *message) {
    const int rows = part->traced ? evaluation->trace.rows : 0;
    halo_text bytes = {0};
    append(&bytes, &(double){rows}, 1);
    for (int i = 0; i < evaluation->episodes; i++)
        append(&bytes, &(double){evaluation->endings[i]}, 1);
    append(&bytes, evaluation->scores, (size_t)evaluation->episodes * evaluation->metric_count);
    append(&bytes, evaluation->trace.values, (size_t)rows * evaluation->trace.columns);
    char own[sizeof part->path.text + 16];
    snprintf(own, sizeof own, "%s.%d", part->path.text, job);
    HALO_TRY(halo_file_write_text(own, &bytes, message));
    return rename(own, part->path.text) == 0
               ? HALO_OK
               : halo_fail(message, "%s: cannot write it: %s", part->path.text, strerror(errno));
}

halo_status halo_kept_run_fly(const halo_kept_run *kept, int index, int job, halo_meter *meter, halo_message *message) {
    part_file part;
    HALO_TRY(find_part(kept, index, &part, message));
    if (halo_file_exists(part.path.text))
        return HALO_OK;
    halo_evaluation evaluation;
    halo_status status = halo_evaluate_some(kept->scenario, &kept->controller->callbacks, part.first, part.episodes,
                                            meter, &evaluation, message);
    if (status == HALO_OK)
        status = save(&part, job, &evaluation, message);
    halo_arena_free(&evaluation.memory);
    return status;
}

/* False if the values do not fit the evaluation. */
static bool adopt(const part_file *part, const double *values, size_t count, halo_evaluation *evaluation) {
    const size_t episodes = part->episodes, head = 1 + episodes * (1 + evaluation->metric_count);
    if (count < head || !(values[0] >= 0 && values[0] <= INT_MAX) ||
        count != head + (size_t)values[0] * evaluation->trace.columns)
        return false;
    for (size_t i = 0; i < episodes; i++) {
        if (!(values[1 + i] > HALO_RUNNING && values[1 + i] < HALO_END_NOT_FINITE))
            return false;
        evaluation->endings[part->first + i] = (halo_ending)values[1 + i];
    }
    memcpy(halo_score(evaluation, part->first), values + 1 + episodes,
           episodes * evaluation->metric_count * sizeof *values);
    if (part->traced && (evaluation->trace.values = HALO_TAKE(&evaluation->memory, double, count - head + 1))) {
        evaluation->trace.rows = (int)values[0];
        memcpy(evaluation->trace.values, values + head, (count - head) * sizeof *values);
    }
    return true;
}

halo_status halo_kept_run_load(const halo_kept_run *kept, halo_evaluation *evaluation, halo_message *message) {
    for (int index = 0; index < halo_part_count(kept->scenario->episodes, kept->part_size); index++) {
        part_file part;
        halo_text bytes;
        HALO_TRY(find_part(kept, index, &part, message));
        HALO_TRY(halo_file_read(part.path.text, MAX_BYTES, &bytes, message));
        const bool fits = adopt(&part, (const void *)bytes.data, bytes.size / sizeof(double), evaluation);
        halo_text_free(&bytes);
        if (!fits)
            return halo_refuse(message, "%s is damaged; delete it, and that run will be flown again", part.path.text);
    }
    return evaluation->memory.failed ? halo_out_of_memory(message) : HALO_OK;
}

static halo_status fly_part(void *kept, int part, halo_meter *meter, halo_message *message) {
    return halo_kept_run_fly(kept, part, part, meter, message);
}

halo_status halo_kept_run_fly_all(halo_kept_run *kept, halo_meter *meter, halo_message *message) {
    const int count = halo_part_count(kept->scenario->episodes, kept->part_size);
    halo_job *jobs = malloc(count * sizeof *jobs);
    if (!jobs)
        return halo_out_of_memory(message);
    for (int i = 0; i < count; i++)
        jobs[i] = (halo_job){meter->activity, .weight = 1, .after = -1};
    const halo_status status = halo_jobs_run(jobs, count, fly_part, kept, meter, message);
    free(jobs);
    return status;
}

halo_status halo_kept_run_assemble(const halo_kept_run *kept, halo_evaluation *evaluation, halo_message *message) {
    HALO_TRY(halo_evaluate_some(kept->scenario, &kept->controller->callbacks, 0, 1, NULL, evaluation, message));
    evaluation->episodes = kept->scenario->episodes;
    evaluation->scores =
        HALO_TAKE(&evaluation->memory, double, (size_t)evaluation->episodes * evaluation->metric_count);
    evaluation->endings = HALO_TAKE(&evaluation->memory, halo_ending, evaluation->episodes);
    return evaluation->memory.failed ? halo_out_of_memory(message) : halo_kept_run_load(kept, evaluation, message);
}

void halo_kept_runs_remove(const char *folder) {
    DIR *kept = opendir(folder);
    if (!kept)
        return;
    for (const struct dirent *file; (file = readdir(kept));)
        if (strstr(file->d_name, ".scores"))
            unlinkat(dirfd(kept), file->d_name, 0);
    closedir(kept);
    rmdir(folder);
}
