/* halo_check: what a vehicle can do, whole and with each thruster dead. */
#include "halocline/halocline.h"
#include "io/glider_file.h"
#include "io/vehicle_file.h"
#include "model/capability.h"
#include "study/glider_check.h"
#include "study/report/table.h"
#include "study/results_json.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(2 + (int)HALO_MAX_THRUSTERS <= (int)HALO_TABLE_ROWS, "each thruster has a row");

static const struct {
    const char *key, *heading;
} ABILITIES[HALO_ABLE_COUNT] = {{"speed_ahead", "Ahead"}, {"speed_astern", "Astern"}, {"speed_sideways", "Sideways"},
                                {"speed_up", "Up"},       {"speed_down", "Down"},     {"turn_rate", "Turn"},
                                {"current", "Current"}};

typedef struct {
    halo_vehicle vehicle;
    halo_notes notes;
    halo_capability whole, without[HALO_MAX_THRUSTERS];
} findings;

static void list_axes(const bool listed[6], const char *otherwise, char *words, size_t size) {
    int length = 0;
    snprintf(words, size, "%s", otherwise);
    for (int i = 0; i < 6; i++)
        if (listed[i])
            length += snprintf(words + length, size - length, "%s%s", length ? ", " : "", halo_axis_names[i]);
}

static halo_digits top_digits(double top) {
    halo_digits digits = {"unlimited"};
    if (isfinite(top))
        snprintf(digits.text, sizeof digits.text, "%.2f", top);
    return digits;
}

static void fill_row(const halo_capability *able, const halo_capability *intact, halo_cell *cells) {
    bool lost[6];
    for (int i = 0; i < 6; i++)
        lost[i] = intact->controlled[i] && !able->controlled[i];
    list_axes(lost, "-", cells[1].value, sizeof cells[1].value);
    snprintf(cells[2].value, sizeof cells[2].value, "%s", able->holds_depth ? "yes" : "no");
    for (int i = 0; i < HALO_ABLE_COUNT; i++)
        snprintf(cells[3 + i].value, sizeof cells[3 + i].value, "%s", top_digits(able->top[i]).text);
}

static void write_table(const findings *found, halo_text *text) {
    const int thrusters = found->vehicle.thruster_count;
    halo_table table = {
        .rows = 2 + thrusters,
        .columns = 3 + HALO_ABLE_COUNT,
        .label_columns = 3,
        .cells = {{{.value = "Dead thruster"}, {.value = "Axes lost"}, {.value = "Holds depth"}}, {{.value = "none"}}}};
    for (int i = 0; i < HALO_ABLE_COUNT; i++)
        snprintf(table.cells[0][3 + i].value, sizeof table.cells[0][0].value, "%s", ABILITIES[i].heading);
    fill_row(&found->whole, &found->whole, table.cells[1]);
    for (int t = 0; t < thrusters; t++) {
        snprintf(table.cells[2 + t][0].value, sizeof table.cells[0][0].value, "%d", t + 1);
        fill_row(&found->without[t], &found->whole, table.cells[2 + t]);
    }
    halo_table_write_text(&table, text);
}

static void write_words(const findings *found, halo_text *text) {
    const halo_vehicle *vehicle = &found->vehicle;
    const halo_capability *intact = &found->whole;
    const double buoyancy = intact->net_buoyancy;
    char axes[64];
    list_axes(intact->controlled, "no axis", axes, sizeof axes);
    halo_text_printf(text, "%s is valid: %g kg, with %d thruster%s.\n", vehicle->name, vehicle->mass,
                     vehicle->thruster_count, vehicle->thruster_count == 1 ? "" : "s");
    halo_text_printf(text, "Net buoyancy: %+.2f N in water of %g kg/m^3 (it %s).\n", buoyancy, vehicle->water_density,
                     fabs(buoyancy) < 0.005 ? "is neutral"
                     : buoyancy > 0         ? "floats"
                                            : "sinks");
    halo_text_printf(text, "Controls: %s.\n", axes);
    if (intact->holds_depth && !isfinite(intact->top[HALO_ABLE_AHEAD]))
        halo_text_add(text,
                      "It has too little drag to have a top speed ahead: check its linear_drag and quadratic_drag.\n");
    else if (intact->holds_depth)
        halo_text_printf(text, "Holds its place against a current of %.2f m/s head on, and %.2f m/s from any side.\n",
                         intact->top[HALO_ABLE_AHEAD], intact->top[HALO_ABLE_CURRENT]);
    else
        halo_text_add(text,
                      "It cannot hold its depth: check its mass and volume. The speeds below are for neutral trim.\n");
    if (intact->rears)
        halo_text_add(text, "Its speed ahead is limited by pitch, which it cannot control: any faster, it rears up.\n");
    halo_text_add(text, "\n");
    write_table(found, text);
    halo_text_add(text,
                  "\nTop speeds are in m/s through the water, staying level. Turn is in rad/s on the spot. Current is "
                  "the\nstrongest, in m/s, in which it keeps its place and heading whichever side that comes from.\n");
    for (int i = 0; i < found->notes.count; i++)
        halo_text_printf(text, "%sNote: %s\n", i ? "" : "\n", found->notes.text[i]);
}

/* Adds to `object`, and gives it back. */
static json_t *with_capability(json_t *object, const halo_capability *able, halo_text *text) {
    json_t *axes = json_array();
    for (int i = 0; i < 6; i++)
        if (able->controlled[i])
            text->failed |= json_array_append_new(axes, json_string(halo_axis_names[i])) != 0;
    text->failed |= json_object_set_new(object, "controls", axes) != 0;
    text->failed |= json_object_set_new(object, "holds_depth", json_boolean(able->holds_depth)) != 0;
    for (int i = 0; i < HALO_ABLE_COUNT; i++)
        text->failed |= json_object_set_new(object, ABILITIES[i].key,
                                            isfinite(able->top[i]) ? json_real(able->top[i]) : json_null()) != 0;
    return object;
}

static void write_and_free(json_t *root, halo_text *text) {
    char *dump = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    text->failed |= !dump;
    halo_text_printf(text, "%s\n", dump ? dump : "");
    free(dump);
    json_decref(root);
}

static void write_json(const findings *found, halo_text *text) {
    const halo_vehicle *vehicle = &found->vehicle;
    json_t *dead = json_array();
    json_t *root = json_pack("{s:o?, s:f, s:f, s:f, s:i}", "vehicle", json_string(vehicle->name), "mass", vehicle->mass,
                             "water_density", vehicle->water_density, "net_buoyancy", found->whole.net_buoyancy,
                             "thrusters", vehicle->thruster_count);
    with_capability(root, &found->whole, text);
    for (int t = 0; t < vehicle->thruster_count; t++) {
        json_t *row = with_capability(json_pack("{s:i}", "thruster", t + 1), &found->without[t], text);
        text->failed |= json_array_append_new(dead, row) != 0;
    }
    text->failed |= json_object_set_new(root, "dead", dead) != 0;
    halo_json_put_notes(root, &found->notes, text);
    write_and_free(root, text);
}

static halo_status check_glider(const char *name, bool json, char **text, halo_message *message) {
    halo_glider glider;
    HALO_TRY(halo_glider_load(name, &glider, message));
    halo_text written = {0};
    if (json)
        write_and_free(halo_glider_findings_json(&glider), &written);
    else
        halo_glider_findings_write(&glider, &written);
    return halo_text_finish(&written, text, message);
}

halo_status halo_check(const char *vehicle, bool json, char **text, halo_message *message) {
    *text = NULL;
    if (halo_vehicle_is_glider(vehicle))
        return check_glider(vehicle, json, text, message);
    findings found = {0};
    HALO_TRY(halo_vehicle_load_noting(vehicle, &found.vehicle, &found.notes, message));
    found.whole = halo_capability_of(&found.vehicle, -1);
    for (int t = 0; t < found.vehicle.thruster_count; t++)
        found.without[t] = halo_capability_of(&found.vehicle, t);
    halo_text written = {0};
    (json ? write_json : write_words)(&found, &written);
    return halo_text_finish(&written, text, message);
}
