#include "io/file_keys.h"
#include "io/keys_compare.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/scenario_file.h"

#include <stdio.h>

void halo_scenario_write(const halo_scenario *scenario, halo_text *yaml) {
    const halo_task_keys own = halo_task_keys_of(scenario->task);
    halo_keys_write(own.keys, scenario, (halo_yaml_style){.scenario = scenario}, yaml);
}

halo_status halo_scenario_write_commented(const halo_scenario *scenario, halo_text *yaml, halo_message *message) {
    halo_scenario defaults = {0};
    const halo_task_keys own = halo_task_keys_of(scenario->task);
    HALO_TRY(halo_keys_set_defaults(own.keys, &defaults, message));
    const halo_key *vehicle = halo_key_named(own.keys, "vehicle");
    halo_text_add(yaml, "# A range, [low, high], is drawn uniformly for each episode; one number fixes it.\n"
                        "# Keys that are commented out have their defaults.\n");
    for (const halo_key *key = own.keys; key->name; key++) {
        if (key == vehicle) {
            halo_text_printf(yaml, "vehicle: %s # %s\n", scenario->vehicle.name, key->help);
            continue;
        }
        halo_text_add(yaml, key->type == HALO_KEY_GROUP ? "\n" : "");
        const halo_yaml_style style = {.comments = true, .defaults = key->folded ? &defaults : NULL};
        halo_key_write(key, scenario, style, yaml);
    }
    return HALO_OK;
}

static void describe(const halo_key *key, const void *owner, char *text, size_t size) {
    halo_text value = {0};
    if (key->type == HALO_KEY_LIST && key->members)
        halo_text_printf(&value, "%d items", halo_key_item_count(key, owner));
    else
        halo_key_write_value(key, owner, &value);
    snprintf(text, size, "%s", value.size ? value.data : "not given");
    halo_text_free(&value);
}

typedef struct {
    const halo_scenario *first, *second;
    int skip; /* differences to pass over */
} search;

static bool find_difference(const halo_key *keys, const char *first, const char *second, const char *prefix,
                            search *among, halo_difference *difference) {
    for (const halo_key *key = keys; key->name; key++) {
        if ((key->type == HALO_KEY_TEXT && !key->expression) || halo_key_is_inert(key, among->first) ||
            halo_key_is_inert(key, among->second) || halo_key_is_same(key, first, second))
            continue;
        char path[sizeof difference->key];
        if (key->type == HALO_KEY_GROUP) {
            snprintf(path, sizeof path, "%.40s%.40s.", prefix, key->name);
            if (find_difference(key->members, first + key->offset, second + key->offset, path, among, difference))
                return true;
            continue;
        }
        if (among->skip-- > 0)
            continue;
        const bool paired = key->members && halo_key_item_count(key, first) == halo_key_item_count(key, second);
        for (int i = 0; paired && i < halo_key_item_count(key, first); i++) {
            snprintf(path, sizeof path, "%.40s%.40s.%d.", prefix, key->name, i + 1);
            if (find_difference(key->members, halo_key_item(key, first, i), halo_key_item(key, second, i), path,
                                &(search){among->first, among->second, 0}, difference))
                return true;
        }
        snprintf(difference->key, sizeof difference->key, "%.50s%.40s", prefix, key->name);
        describe(key, first, difference->first, sizeof difference->first);
        describe(key, second, difference->second, sizeof difference->second);
        return true;
    }
    return false;
}

bool halo_scenario_difference(const halo_scenario *first, const halo_scenario *second, int index,
                              halo_difference *difference) {
    const halo_task_keys own = halo_task_keys_of(first->task);
    return find_difference(own.keys, (const char *)first, (const char *)second, "", &(search){first, second, index},
                           difference);
}
