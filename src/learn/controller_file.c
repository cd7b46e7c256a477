#include "learn/controller_file.h"

#include "io/scenario_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char format_name[] = "halocline-controller", format_version[] = "1";

void halo_contents_add(halo_contents *contents, const halo_stored_tensor *tensors, int count) {
    for (int i = 0; i < count; i++, contents->count++) {
        snprintf(contents->names[contents->count], sizeof *contents->names, "%.63s", tensors[i].name);
        contents->items[contents->count] = tensors[i];
        contents->items[contents->count].name = contents->names[contents->count];
    }
}

void halo_contents_add_network(halo_contents *contents, const halo_tensors *tensors, float *parameters) {
    for (const halo_tensor *t = tensors->items; t < tensors->items + tensors->count; t++) {
        halo_stored_tensor stored = {t->name, HALO_F32, t->rank, {t->shape[0], t->shape[1]}, NULL};
        stored.data = parameters + t->offset;
        halo_contents_add(contents, &stored, 1);
    }
}

halo_status halo_controller_file_save(const char *path, const char *kind, const halo_scenario *trained_for,
                                      const halo_contents *contents, halo_message *message) {
    halo_text text = {0};
    char *yaml;
    halo_scenario_write(trained_for, &text);
    HALO_TRY(halo_text_finish(&text, &yaml, message));
    const halo_metadata metadata[] = {{"format", format_name},
                                      {"format_version", format_version},
                                      {"controller", kind},
                                      {"written_by", "halocline " HALO_VERSION},
                                      {"scenario", yaml}};
    const halo_status status =
        halo_safetensors_write(path, contents->items, contents->count, metadata, HALO_COUNT(metadata), message);
    free(yaml);
    return status;
}

static halo_status require(const halo_controller_file *file, const char *key, const char **value,
                           halo_message *message) {
    *value = halo_safetensors_metadata(file->tensors, key);
    if (!*value)
        return halo_refuse(message, "%s: its metadata has no %s; give a controller file that `halocline train` wrote",
                           file->path.text, key);
    return HALO_OK;
}

halo_status halo_controller_file_open(const char *path, halo_controller_file *file, halo_message *message) {
    *file = (halo_controller_file){0};
    snprintf(file->path.text, sizeof file->path.text, "%s", path);
    HALO_TRY(halo_safetensors_open(path, &file->tensors, message));
    const char *value;
    HALO_TRY(require(file, "format", &value, message));
    if (strcmp(value, format_name) != 0)
        return halo_refuse(message, "%s: format is \"%.40s\"; give a controller file that `halocline train` wrote",
                           path, value);
    HALO_TRY(require(file, "format_version", &value, message));
    if (strcmp(value, format_version) != 0)
        return halo_refuse(message, "%s: format_version is \"%.40s\" and this Halocline reads %s; use a newer one",
                           path, value, format_version);
    HALO_TRY(require(file, "controller", &file->kind, message));
    HALO_TRY(require(file, "scenario", &value, message));
    char name[512];
    snprintf(name, sizeof name, "%s (its scenario)", path);
    return halo_scenario_parse(name, value, &file->trained_for, message);
}

halo_status halo_controller_file_read(const halo_controller_file *file, const halo_contents *contents,
                                      halo_message *message) {
    for (int i = 0; i < contents->count; i++)
        HALO_TRY(halo_safetensors_read(file->tensors, &contents->items[i], message));
    return HALO_OK;
}

halo_status halo_controller_file_check_thrusters(const halo_controller_file *file, const halo_scenario *scenario,
                                                 halo_message *message) {
    const halo_vehicle *trained_for = &file->trained_for->vehicle, *vehicle = &scenario->vehicle;
    if (trained_for->thruster_count != vehicle->thruster_count)
        return halo_refuse(message, "%s: it drives the %d thrusters of %s, and %s has %d; train one with --vehicle",
                           file->path.text, trained_for->thruster_count, trained_for->name, vehicle->name,
                           vehicle->thruster_count);
    return HALO_OK;
}

void halo_controller_file_close(halo_controller_file *file) {
    halo_safetensors_close(file->tensors);
    halo_scenario_free(file->trained_for);
}
