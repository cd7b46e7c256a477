#include "io/stock.h"

#include "io/scenario_file.h"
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

/* A stock vehicle is loaded as the vehicle of an otherwise empty scenario. */
static halo_status load(const halo_stock_file *stock, halo_scenario *scenario, bool *is_vehicle,
                        halo_message *message) {
    *scenario = (halo_scenario){0};
    *is_vehicle = strcmp(stock->kind, "vehicle") == 0;
    return *is_vehicle ? halo_vehicle_load(stock->name, &scenario->vehicle, message)
                       : halo_scenario_read_keys(stock->name, scenario, message);
}

bool halo_stock_file_at(int index, halo_stock_item *item) {
    if (index < 0 || index >= halo_stock_file_count())
        return false;
    const halo_stock_file *stock = &halo_stock_files[index];
    halo_scenario scenario;
    halo_message message;
    bool is_vehicle = false;
    const bool loaded = load(stock, &scenario, &is_vehicle, &message) == HALO_OK;
    item->kind = stock->kind;
    snprintf(item->name, sizeof item->name, "%s", stock->name);
    memcpy(item->description, is_vehicle ? scenario.vehicle.description : scenario.description,
           sizeof item->description);
    halo_arena_free(&scenario.memory);
    return loaded;
}

static halo_status show(const halo_stock_file *stock, halo_text *yaml, halo_message *message) {
    halo_scenario scenario;
    bool is_vehicle = false;
    halo_status status = load(stock, &scenario, &is_vehicle, message);
    /* The file's opening comment gives its sources. */
    const char *end = stock->yaml;
    while (*end == '#')
        end = strchr(end, '\n') + 1;
    halo_text_append(yaml, stock->yaml, (size_t)(end - stock->yaml));
    if (status == HALO_OK && is_vehicle)
        halo_vehicle_write(&scenario.vehicle, yaml);
    else if (status == HALO_OK)
        status = halo_scenario_write_commented(&scenario, yaml, message);
    halo_arena_free(&scenario.memory);
    return status;
}

halo_status halo_stock_show(const char *name, char **yaml, halo_message *message) {
    *yaml = NULL;
    halo_suggestion suggestion = {.typed = name};
    for (int i = 0; i < halo_stock_file_count(); i++) {
        halo_suggest(&suggestion, halo_stock_files[i].name);
        if (strcasecmp(halo_stock_files[i].name, name) != 0)
            continue;
        halo_text text = {0};
        const halo_status status = show(&halo_stock_files[i], &text, message);
        if (status == HALO_OK)
            return halo_text_finish(&text, yaml, message);
        halo_text_free(&text);
        return status;
    }
    return halo_refuse(message, "%.200s is not a stock vehicle or scenario; did you mean %s?", name,
                       suggestion.nearest);
}
