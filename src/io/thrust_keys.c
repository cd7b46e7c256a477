#include "io/thrust_keys.h"

#include "io/file_keys.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/layers.h"
#include "io/units.h"
#include "io/yaml_parse.h"
#include "model/thruster.h"

#include <stdio.h>
#include <string.h>

/* The sweeps on either side of a voltage. */
typedef struct {
    const halo_sweep *low, *high;
    double share; /* of the higher */
} blend;

static double mix(const blend *b, double low, double high) { return low + b->share * (high - low); }

static double measured_thrust(const void *curve, double command) {
    const blend *b = curve;
    return mix(b, halo_curve_at(b->low->points, b->low->count, command),
               halo_curve_at(b->high->points, b->high->count, command));
}

static halo_status blend_at(const halo_thrust_table *table, double voltage, blend *b, halo_message *message) {
    const halo_sweep *first = table->sweeps, *last = first + table->count - 1;
    if (voltage == 0 && first != last)
        return halo_refuse(message, "%.400s has curves from %g to %g V; give the voltage at which your thrusters run",
                           table->path, first->voltage, last->voltage);
    if (voltage != 0 && last->voltage == 0)
        return halo_refuse(message, "%.400s names no voltage; leave the voltage out", table->path);
    if (voltage != 0 && !(voltage >= 0.98 * first->voltage && voltage <= 1.02 * last->voltage))
        return halo_refuse(message, "%.400s has curves from %g to %g V only; give a voltage within those, not %g",
                           table->path, first->voltage, last->voltage, voltage);
    *b = (blend){first, first, 0};
    while (b->high < last && b->high->voltage < voltage)
        b->low = b->high++;
    if (b->high->voltage <= voltage)
        b->low = b->high;
    if (b->low != b->high)
        b->share = (voltage - b->low->voltage) / (b->high->voltage - b->low->voltage);
    return HALO_OK;
}

static void note_fit(const halo_thrust_table *table, const blend *b, const halo_thruster *thruster, halo_notes *notes) {
    enum { STEPS = 200 };
    double squares = 0;
    for (int i = 0; i <= STEPS; i++) {
        const double command = 2.0 * i / STEPS - 1;
        squares += square(thrust_of(thruster, command) - measured_thrust(b, command));
    }
    char where[96] = "";
    if (b->low != b->high)
        snprintf(where, sizeof where, " at %g V, between those at %g and %g V,",
                 mix(b, b->low->voltage, b->high->voltage), b->low->voltage, b->high->voltage);
    else if (b->low->voltage > 0)
        snprintf(where, sizeof where, " at %g V", b->low->voltage);
    halo_note_file(
        notes, table->path,
        "Its curve%s sets forward (%.3g N), reverse (%.3g N) and dead_band, and is followed to %.2f N RMS. %s", where,
        thruster->forward, thruster->reverse, sqrt(squares / (STEPS + 1)),
        isnan(thruster->forward_power + thruster->reverse_power) ? "It gives no power or lag." : "It gives no lag.");
}

halo_status halo_thrust_keys_write(const halo_thrust_table *table, double voltage, int depth, halo_text *yaml,
                                   halo_notes *notes, halo_message *message) {
    blend b;
    HALO_TRY(blend_at(table, voltage, &b, message));
    halo_thruster thruster = {.forward_power = halo_rounded(mix(&b, b.low->power[1], b.high->power[1]), 3),
                              .reverse_power = halo_rounded(mix(&b, b.low->power[0], b.high->power[0]), 3)};
    if (!halo_thruster_follow(&thruster, measured_thrust, &b))
        return halo_refuse(message,
                           "%.400s gives no thrust, or thrust the wrong way, at 1100 or 1900 us; check those rows",
                           table->path);
    const bool has_power = !isnan(thruster.forward_power + thruster.reverse_power);
    for (const halo_key *key = halo_thruster_keys; key->name; key++)
        if (halo_is_listed(" forward reverse dead_band linear_share forward_curve reverse_curve ", key->name) ||
            (has_power && halo_is_listed(" forward_power reverse_power ", key->name)))
            halo_key_write(key, &thruster, (halo_yaml_style){.depth = depth}, yaml);
    note_fit(table, &b, &thruster, notes);
    return yaml->failed ? halo_out_of_memory(message) : HALO_OK;
}

typedef struct {
    halo_forest *forest;
    const halo_node *file; /* that `table` was read from */
    halo_path path;
    halo_thrust_table table;
    halo_notes *notes;
    halo_message *message;
} applier;

static halo_status open_table(applier *a, const halo_node *file) {
    if (a->file && a->file->source == file->source && strcmp(a->file->text, file->text) == 0)
        return HALO_OK;
    a->file = file;
    halo_text csv;
    HALO_TRY(halo_layers_path(file, &a->path, a->message));
    HALO_TRY(halo_file_read(a->path.text, HALO_THRUST_TABLE_MAX_BYTES, &csv, a->message));
    const halo_status status =
        halo_thrust_table_parse(a->path.text, &csv, &a->forest->arena, &a->table, a->notes, a->message);
    halo_text_free(&csv);
    return status;
}

static halo_status read_keys(applier *a, const halo_node *file, const halo_node *given_voltage, halo_node **keys) {
    double voltage = 0;
    if (given_voltage && !(halo_parse_number(given_voltage->text, &voltage) && voltage > 0))
        return halo_node_refuse(given_voltage, a->message, "is \"%.40s\"; give a number of volts, such as 14.8",
                                given_voltage->text);
    HALO_TRY(open_table(a, file));
    halo_text yaml = {0};
    halo_message cause;
    halo_status status = halo_thrust_keys_write(&a->table, voltage, 0, &yaml, a->notes, &cause);
    if (status == HALO_OK)
        status = halo_yaml_parse(a->forest, file->source, yaml.data, yaml.size, keys, a->message);
    else
        halo_node_blame(given_voltage ? given_voltage : file, a->message, "cannot be used: %s", cause.text);
    halo_text_free(&yaml);
    return status;
}

static halo_status apply(applier *a, halo_node *thruster, const halo_node *file, const halo_node *voltage) {
    halo_node *keys = NULL;
    HALO_TRY(read_keys(a, file, voltage, &keys));
    halo_node_move_to_line(keys, file->line);
    for (const halo_node *key = keys->first; key; key = key->next) {
        const halo_node *replaced = halo_node_find(thruster, key->key);
        if (replaced && replaced->source->origin == HALO_FROM_ARGUMENT)
            return halo_node_refuse(replaced, a->message,
                                    "can have no effect, since the thrust_table sets it; remove it");
    }
    return halo_node_merge(thruster, keys, a->message);
}

static const halo_node *own_or_common(const halo_node *thruster, const char *key) {
    const halo_node *own = halo_node_find(thruster, key);
    return own ? own : halo_node_find(thruster->parent->parent, key);
}

halo_status halo_thrust_keys_apply(halo_forest *forest, halo_node *vehicle, halo_notes *notes, halo_message *message) {
    const halo_node *thrusters = halo_node_find(vehicle, "thrusters"), *idle = halo_node_find(vehicle, "voltage");
    if (!thrusters || thrusters->kind != HALO_SEQUENCE || thrusters->count > HALO_MAX_THRUSTERS)
        return HALO_OK;
    applier a = {.forest = forest, .notes = notes, .message = message};
    for (halo_node *thruster = thrusters->first; thruster; thruster = thruster->next) {
        const halo_node *file = own_or_common(thruster, "thrust_table"), *voltage = own_or_common(thruster, "voltage");
        if (file && thruster->kind == HALO_MAPPING)
            HALO_TRY(apply(&a, thruster, file, voltage));
        if (file && idle == voltage)
            idle = NULL;
        else if (!file && halo_node_find(thruster, "voltage"))
            idle = voltage;
    }
    return idle ? halo_node_refuse(idle, message, "can have no effect, since no thrust_table takes it; remove it")
                : HALO_OK;
}
