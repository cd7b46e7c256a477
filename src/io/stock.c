#include "io/stock.h"

#include "io/glider_file.h"
#include "io/scenario_file.h"
#include "io/study_file.h"
#include "io/suggest.h"
#include "io/vehicle_file.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const halo_stock_file *halo_stock_find(const char *kind, const char *name) {
    for (const halo_stock_file *stock = halo_stock_files; stock->name; stock++)
        if (strcmp(stock->kind, kind) == 0 && strcasecmp(stock->name, name) == 0)
            return stock;
    return NULL;
}

/* Recipes come last. */
int halo_stock_file_count(void) {
    int count = 0;
    while (halo_stock_files[count].name && strcmp(halo_stock_files[count].kind, "recipe") != 0)
        count++;
    return count;
}

/* Each of these describes a stock file in `item`, and appends its keys to `yaml`. */

static halo_status show_glider(const char *name, halo_stock_item *item, halo_text *yaml, halo_message *message) {
    halo_glider glider;
    HALO_TRY(halo_glider_load(name, &glider, message));
    memcpy(item->description, glider.description, sizeof item->description);
    halo_glider_write(&glider, yaml);
    return HALO_OK;
}

static halo_status show_vehicle(const char *name, halo_stock_item *item, halo_text *yaml, halo_message *message) {
    halo_vehicle vehicle;
    HALO_TRY(halo_vehicle_load(name, &vehicle, message));
    memcpy(item->description, vehicle.description, sizeof item->description);
    halo_vehicle_write(&vehicle, yaml);
    return HALO_OK;
}

static halo_status show_scenario(const char *name, halo_stock_item *item, halo_text *yaml, halo_message *message) {
    halo_scenario scenario;
    halo_status status = halo_scenario_read_keys(name, &scenario, message);
    memcpy(item->description, scenario.description, sizeof item->description);
    if (status == HALO_OK)
        status = halo_scenario_write_commented(&scenario, yaml, message);
    halo_arena_free(&scenario.memory);
    return status;
}

static halo_status show_study(const char *name, halo_stock_item *item, halo_text *yaml, halo_message *message) {
    halo_study_file file;
    const halo_status status = halo_study_file_open(name, &(halo_study_choices){0}, &file, message);
    memcpy(item->description, file.words.description, sizeof item->description);
    if (status == HALO_OK)
        halo_text_add(yaml, file.yaml);
    halo_arena_free(&file.forest.arena);
    return status;
}

static halo_status show(const halo_stock_file *stock, halo_stock_item *item, halo_text *yaml, halo_message *message) {
    item->kind = stock->kind;
    snprintf(item->name, sizeof item->name, "%s", stock->name);
    if (strcmp(stock->kind, "study") == 0)
        return show_study(stock->name, item, yaml, message);
    /* The file's opening comment gives its sources. */
    const char *end = stock->yaml;
    while (*end == '#')
        end = strchr(end, '\n') + 1;
    halo_text_append(yaml, stock->yaml, (size_t)(end - stock->yaml));
    if (strcmp(stock->kind, "vehicle") != 0)
        return show_scenario(stock->name, item, yaml, message);
    return (halo_vehicle_is_glider(stock->name) ? show_glider : show_vehicle)(stock->name, item, yaml, message);
}

bool halo_stock_file_at(int index, halo_stock_item *item) {
    if (index < 0 || index >= halo_stock_file_count())
        return false;
    halo_text yaml = {0};
    halo_message message;
    const bool loaded = show(&halo_stock_files[index], item, &yaml, &message) == HALO_OK;
    halo_text_free(&yaml);
    return loaded;
}

halo_status halo_stock_show(const char *name, char **yaml, halo_message *message) {
    *yaml = NULL;
    halo_suggestion suggestion = {.typed = name};
    for (int i = 0; i < halo_stock_file_count(); i++) {
        halo_suggest(&suggestion, halo_stock_files[i].name);
        char full[128];
        snprintf(full, sizeof full, "%s/%s", halo_stock_files[i].kind, halo_stock_files[i].name);
        if (strcasecmp(halo_stock_files[i].name, name) != 0 && strcasecmp(full, name) != 0)
            continue;
        halo_text text = {0};
        const halo_status status = show(&halo_stock_files[i], &(halo_stock_item){0}, &text, message);
        if (status == HALO_OK)
            return halo_text_finish(&text, yaml, message);
        halo_text_free(&text);
        return status;
    }
    return halo_refuse(message, "%.200s is not a stock vehicle, scenario or study; did you mean %s?", name,
                       suggestion.nearest);
}
