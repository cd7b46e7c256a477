#include "study/papers/trainings.h"

#include "learn/checkpoint.h"
#include "study/kept_run.h"
#include "study/train/train.h"

#include <dirent.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 8 };

/* NULL if there is none, or it is damaged. */
static json_t *read_metrics(const char *folder) {
    halo_path path;
    return halo_path_join(folder, "metrics.json", &path, &(halo_message){""}) == HALO_OK
               ? json_load_file(path.text, 0, NULL)
               : NULL;
}

static bool is_other_method(const char *name, const char *own) {
    const halo_method *method;
    for (int i = 0; name && (method = halo_method_at(i)); i++)
        if (strcmp(name, method->name) == 0)
            return strcmp(name, own) != 0;
    return false;
}

/* Whether the folder holds this training, under the hash that another version of the program gave it. */
static bool holds_training(const char *folder, const halo_plan_training *training) {
    halo_controller_file file;
    halo_curve curve = {0};
    json_t *metrics = read_metrics(folder);
    const bool holds =
        halo_checkpoint_open(folder, NULL, training->scenario, &file, &curve, &(halo_message){""}) == HALO_OK &&
        !*file.trained_for->train.from &&
        !is_other_method(metrics ? json_string_value(json_object_get(metrics, "method")) : file.kind, training->method);
    json_decref(metrics);
    free(curve.rows);
    halo_controller_file_close(&file);
    return holds;
}

/* It lists the folders rather than asking for one, since a network's file system may remember that one was missing
 * after another machine has made it. */
static void adopt_older_folder(halo_plan_training *training, DIR *trained, const char *within) {
    char *own = strchr(training->folder, '/') + 1;
    const size_t length = strlen(own);
    const struct dirent *entry;
    while ((entry = readdir(trained)))
        if (strcmp(entry->d_name, own) == 0)
            return;
    rewinddir(trained);
    for (halo_path path; (entry = readdir(trained));)
        if (strlen(entry->d_name) == length && strncmp(entry->d_name, own, length - HASH_DIGITS) == 0 &&
            strspn(entry->d_name + length - HASH_DIGITS, "0123456789abcdef") == HASH_DIGITS &&
            halo_path_join(within, entry->d_name, &path, &(halo_message){""}) == HALO_OK &&
            holds_training(path.text, training)) {
            memcpy(own, entry->d_name, length);
            return;
        }
}

/* The hash follows the earlier training's inputs and not its path, so the study's folder may move. */
static halo_status start_from_product(halo_plan_training *training, const char *folder, halo_message *message) {
    training->hash = halo_hash(training->hash, &training->from.training->hash, sizeof training->hash);
    training->hash = halo_hash_text(training->hash, training->from.file);
    halo_path from;
    HALO_TRY(halo_plan_path(folder, training->from, &from, message));
    if (strlen(from.text) >= sizeof training->scenario->train.from)
        return halo_refuse(message, "%.400s is too long a path; choose another folder", folder);
    memcpy(training->scenario->train.from, from.text, strlen(from.text) + 1);
    return HALO_OK;
}

halo_status halo_training_place(halo_plan_training *training, const char *folder, halo_message *message) {
    const char *from = training->scenario->train.from;
    HALO_TRY(halo_hash_inputs(training->scenario, training->method, from, &training->hash, message));
    if (training->from.training)
        HALO_TRY(start_from_product(training, folder, message));
    snprintf(training->folder, sizeof training->folder, "trained/%s-%08" PRIx32, training->name,
             (uint32_t)(training->hash >> 32));
    halo_path within;
    HALO_TRY(halo_path_join(folder, "trained", &within, message));
    DIR *trained = *from ? NULL : opendir(within.text);
    if (trained) {
        adopt_older_folder(training, trained, within.text);
        closedir(trained);
    }
    return HALO_OK;
}

static bool pass_on_progress(const halo_progress *progress, void *meter) {
    return halo_meter_report(meter, progress->done, &(halo_message){""}) == HALO_OK;
}

halo_status halo_training_finish(const halo_plan_training *training, const char *folder, halo_meter *meter,
                                 halo_message *message) {
    halo_path own;
    HALO_TRY(halo_path_join(folder, training->folder, &own, message));
    if (halo_folder_holds(own.text, "metrics.json"))
        return HALO_OK;
    const halo_run_options options = {.out = own.text, .progress = pass_on_progress, .user = meter};
    halo_results *results;
    HALO_TRY(halo_train(training->scenario, training->method, halo_folder_holds(own.text, HALO_CHECKPOINT_FILE),
                        &options, &results, message));
    halo_results_free(results);
    return HALO_OK;
}

halo_status halo_training_read_effort(halo_plan_training *training, const char *folder, halo_message *message) {
    halo_path own;
    HALO_TRY(halo_path_join(folder, training->folder, &own, message));
    json_t *root = read_metrics(own.text);
    if (!root)
        return halo_refuse(message, "%s/metrics.json is damaged; delete its folder, and it will be trained again",
                           own.text);
    training->frames = json_integer_value(json_object_get(root, "frames"));
    training->seconds = json_number_value(json_object_get(root, "seconds"));
    json_decref(root);
    return HALO_OK;
}
