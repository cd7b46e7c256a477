#include "learn/tune/gains.h"

#include "io/file_keys.h"
#include "io/keys_compare.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/suggest.h"
#include "sim/task.h"

#include <stdio.h>
#include <string.h>

enum { DIGITS = 4 };

static halo_status find_controller(const halo_scenario *scenario, halo_gains *gains, halo_message *message) {
    const char *name = scenario->tune.controller;
    const halo_task_keys keys = halo_task_keys_of(scenario->task);
    const halo_classical *row;
    halo_text names = {0};
    *gains = (halo_gains){0};
    for (int i = 0; !gains->controller && (row = halo_classical_at(i)); i++) {
        const halo_key *group = row->group ? halo_key_named(keys.keys, row->group) : NULL;
        if (!group || !(row->tasks >> scenario->task & 1))
            continue;
        halo_text_printf(&names, "%s%s", names.size ? ", " : "", row->name);
        if (!*name || strcmp(name, row->name) == 0)
            *gains = (halo_gains){row, *group, .count = 0};
    }
    if (!gains->controller)
        halo_message_set(message, "%s is not a classical controller of the task %s; tune one of %s", name,
                         halo_task_names[scenario->task], names.data ? names.data : "");
    halo_text_free(&names);
    return gains->controller ? HALO_OK : HALO_BAD_INPUT;
}

static halo_gain gain_of(const halo_gains *gains, const halo_key *key, int index) {
    return (halo_gain){key, gains->group.offset + key->offset + index * sizeof(double)};
}

/* None for a key that is not numeric, or whose value is left to be derived. */
static int numbers_in(const halo_gains *gains, const halo_key *key, const halo_scenario *scenario) {
    const bool numeric = key->type == HALO_KEY_NUMBER || key->type == HALO_KEY_VECTOR;
    return numeric && isfinite(*halo_gain_in(scenario, gain_of(gains, key, 0))) ? (int)(key->size / sizeof(double)) : 0;
}

static bool holds(const halo_gains *gains, const halo_key *key) {
    for (int i = 0; i < gains->count; i++)
        if (gains->items[i].key == key)
            return true;
    return false;
}

static void add_key(halo_gains *gains, const halo_key *key, const halo_scenario *scenario) {
    if (holds(gains, key) || halo_key_is_inert(key, scenario))
        return;
    for (int i = 0; i < numbers_in(gains, key, scenario) && gains->count < HALO_CMA_MAX_SIZE; i++)
        if (*halo_gain_in(scenario, gain_of(gains, key, i)) != 0)
            gains->items[gains->count++] = gain_of(gains, key, i);
}

static halo_status add_named(halo_gains *gains, const char *name, const halo_scenario *scenario,
                             halo_message *message) {
    const char *group = gains->group.name;
    if (strncmp(name, group, strlen(group)) == 0 && name[strlen(group)] == '.')
        name += strlen(group) + 1;
    const halo_key *key = halo_key_named(gains->group.members, name);
    if (!key) {
        halo_suggestion suggestion = {.typed = name};
        for (key = gains->group.members; key->name; key++)
            halo_suggest(&suggestion, key->name);
        return halo_refuse(message, "tune.keys names %s, which is not a key of %s; the nearest is %s", name, group,
                           suggestion.nearest);
    }
    add_key(gains, key, scenario);
    if (holds(gains, key))
        return HALO_OK;
    const char *why = halo_key_is_inert(key, scenario)                               ? key->inert(scenario)
                      : key->type != HALO_KEY_NUMBER && key->type != HALO_KEY_VECTOR ? "it is not a real number"
                                                                                     : "it needs a start other than 0";
    return halo_refuse(message, "tune.keys names %s.%s, which cannot be searched: %s", group, name, why);
}

halo_status halo_gains_choose(const halo_scenario *scenario, halo_gains *gains, halo_message *message) {
    HALO_TRY(find_controller(scenario, gains, message));
    char names[sizeof scenario->tune.keys], *rest;
    memcpy(names, scenario->tune.keys, sizeof names);
    for (const char *name = strtok_r(names, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest))
        HALO_TRY(add_named(gains, name, scenario, message));
    if (gains->count == 0)
        for (const halo_key *key = gains->group.members; key->name; key++)
            if (!key->fixed)
                add_key(gains, key, scenario);
    return HALO_OK;
}

double halo_gain_scaled(halo_gain gain, double start, double power, double *excess) {
    const double exact = start * exp(power), shift = DIGITS - 1 - floor(log10(fabs(exact)));
    const double unit = pow(10, fabs(shift)); /* exact, as its inverse would not be */
    const double rounded = shift > 0 ? round(exact * unit) / unit : round(exact / unit) * unit;
    const double low = gain.key->above ? nextafter(gain.key->low, INFINITY) : gain.key->low;
    const double value = fmin(fmax(rounded, low), gain.key->high);
    *excess = fabs(log(rounded / value));
    return value;
}

void halo_gains_list(const halo_gains *gains, halo_scenario *tuned, halo_contents *contents) {
    for (const halo_key *key = gains->group.members; key->name; key++) {
        char name[64];
        snprintf(name, sizeof name, "%s.%s", gains->group.name, key->name);
        const halo_stored_tensor tensor = {
            name, HALO_F64, 1, {numbers_in(gains, key, tuned)}, halo_gain_in(tuned, gain_of(gains, key, 0))};
        halo_contents_add(contents, &tensor, tensor.shape[0] > 0);
    }
}

halo_status halo_gains_read(const halo_controller_file *file, const halo_gains *gains, halo_scenario *tuned,
                            halo_message *message) {
    halo_contents contents = {0};
    halo_gains_list(gains, tuned, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    for (const halo_key *key = gains->group.members; key->name; key++)
        for (int i = 0; i < numbers_in(gains, key, tuned); i++) {
            const double value = *halo_gain_in(tuned, gain_of(gains, key, i));
            if (!halo_key_allows(key, value))
                return halo_refuse(message, "%s: %s.%s is %g; it must be %s", file->path.text, gains->group.name,
                                   key->name, value, halo_key_limits_of(key).text);
        }
    return HALO_OK;
}

void halo_gains_write(const halo_gains *gains, const halo_scenario *tuned, halo_text *yaml) {
    halo_text_printf(yaml, "%s:\n", gains->group.name);
    for (const halo_key *key = gains->group.members; key->name; key++)
        if (holds(gains, key))
            halo_key_write(key, (const char *)tuned + gains->group.offset, (halo_yaml_style){.depth = 1}, yaml);
}

typedef struct {
    halo_scenario scenario;
    char name[64];
} tuned_controller;

halo_status halo_tuned_load(const halo_controller_file *file, const halo_scenario *scenario, halo_arena *memory,
                            halo_controller_callbacks *callbacks, halo_message *message) {
    halo_gains gains;
    if (find_controller(file->trained_for, &gains, message) != HALO_OK)
        return halo_refuse(message, "%s: it tunes \"%s\", which this Halocline lacks; use a newer one", file->path.text,
                           file->trained_for->tune.controller);
    const halo_classical *controller = gains.controller;
    if (!(controller->tasks >> scenario->task & 1))
        return halo_refuse(message, "%s: it holds %s for the task %s, which does not fit the task %s", file->path.text,
                           controller->name, halo_task_names[file->trained_for->task], halo_task_names[scenario->task]);
    tuned_controller *tuned = HALO_TAKE(memory, tuned_controller, 1);
    if (!tuned)
        return halo_out_of_memory(message);
    tuned->scenario = *scenario;
    memcpy((char *)&tuned->scenario + gains.group.offset, (const char *)file->trained_for + gains.group.offset,
           gains.group.size);
    HALO_TRY(halo_gains_read(file, &gains, &tuned->scenario, message));
    HALO_TRY(controller->build(&tuned->scenario, memory, callbacks, message));
    snprintf(tuned->name, sizeof tuned->name, "%s-tuned", controller->name);
    callbacks->name = tuned->name;
    return HALO_OK;
}
