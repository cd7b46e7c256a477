#include "io/layers.h"

#include "io/robot/robot_file.h"
#include "io/stock.h"
#include "io/suggest.h"
#include "io/thrust_keys.h"
#include "io/yaml_parse.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    halo_forest *forest;
    halo_message *message;
} loader;

halo_status halo_layers_resolve(const halo_node *node, halo_path *path, halo_message *message) {
    if (node->kind != HALO_SCALAR || halo_node_is_empty(node))
        return halo_node_refuse(node, message, "names nothing; give a name or a path");
    if (node->source->origin == HALO_FROM_TEXT)
        return halo_node_refuse(node, message, "names \"%.60s\", but this text must stand alone", node->text);
    const char *holder = node->source->name, *slash = strrchr(holder, '/');
    const int folder = node->source->origin == HALO_FROM_FILE && slash && *node->text != '/' ? slash + 1 - holder : 0;
    if (folder + strlen(node->text) >= sizeof path->text)
        return halo_node_refuse(node, message, "is too long for a path");
    snprintf(path->text, sizeof path->text, "%.*s%s", folder, holder, node->text);
    return HALO_OK;
}

halo_status halo_layers_path(const halo_node *node, halo_path *path, halo_message *message) {
    HALO_TRY(halo_layers_resolve(node, path, message));
    if (!halo_file_exists(path->text))
        return halo_node_refuse(node, message, "names %.400s, but there is no such file", path->text);
    return HALO_OK;
}

/* Adds "key: text" to a mapping, as if its own source had said so. */
static halo_status add_scalar(const loader *l, halo_node *mapping, const char *key, const char *text, size_t length) {
    halo_node *node = halo_forest_node(l->forest, HALO_SCALAR, mapping->source, mapping->line);
    if (!node || !(node->text = halo_forest_string(l->forest, text, length)))
        return halo_out_of_memory(l->message);
    node->key = key;
    halo_node_append(mapping, node);
    return HALO_OK;
}

/* A file is named after itself unless it says otherwise, and does not take its base's description. */
static halo_status add_identity(const loader *l, halo_node *document) {
    const char *path = document->source->name, *slash = strrchr(path, '/'), *start = slash ? slash + 1 : path;
    char name[sizeof((halo_stock_item *)0)->name];
    halo_copy_ascii(name, sizeof name, start);
    const char *dot = strrchr(name, '.');
    const halo_node *given = halo_node_find(document, "name");
    if (given && given->kind == HALO_SCALAR && !given->text[strspn(given->text, " \t\n")])
        halo_node_take(document, "name");
    if (!halo_node_find(document, "name"))
        HALO_TRY(add_scalar(l, document, "name", name, dot ? (size_t)(dot - name) : strlen(name)));
    return halo_node_find(document, "description") ? HALO_OK : add_scalar(l, document, "description", "", 0);
}

static halo_status parse_document(const loader *l, const char *name, halo_origin origin, const char *yaml, size_t size,
                                  halo_node **document) {
    HALO_TRY(halo_yaml_parse(l->forest, halo_forest_source(l->forest, name, origin), yaml, size, document, l->message));
    (*document)->is_document = true;
    if ((*document)->kind != HALO_MAPPING)
        return halo_node_refuse(*document, l->message, "holds no keys; give YAML with a line of name: value for each");
    return HALO_OK;
}

static halo_status parse_stock(const loader *l, const halo_stock_file *stock, halo_node **document) {
    return parse_document(l, stock->name, HALO_FROM_STOCK, stock->yaml, strlen(stock->yaml), document);
}

static void blame_name(const loader *l, const char *kind, const halo_node *name, const char *path) {
    halo_suggestion suggestion = {.typed = name->text};
    for (const halo_stock_file *stock = halo_stock_files; stock->name; stock++)
        if (strcmp(stock->kind, kind) == 0)
            halo_suggest(&suggestion, stock->name);
    char problem[600];
    snprintf(problem, sizeof problem, "%.400s is neither a file nor a stock %s; the nearest stock %s is %s", path, kind,
             kind, suggestion.nearest);
    if (name->source->origin != HALO_FROM_ARGUMENT)
        halo_node_blame(name, l->message, "is not found: %s", problem);
    else if (halo_stock_find("vehicle", name->text))
        halo_message_set(l->message, "%s is a vehicle; name a scenario, such as track, and add --vehicle %s", path,
                         path);
    else if (halo_stock_find("scenario", name->text))
        halo_message_set(l->message, "%s is a scenario; name a vehicle, such as bluerov2-heavy", path);
    else
        halo_message_set(l->message, "%s", problem);
}

/* Opens the stock file, or else the user's file, that the scalar names. */
static halo_status open_document(const loader *l, const char *kind, const halo_node *name, halo_node **document) {
    const halo_stock_file *stock = halo_stock_find(kind, name->text);
    if (stock) {
        HALO_TRY(parse_stock(l, stock, document));
        return add_identity(l, *document);
    }
    halo_path path;
    HALO_TRY(halo_layers_resolve(name, &path, l->message));
    if (!halo_file_exists(path.text)) {
        blame_name(l, kind, name, path.text);
        return HALO_BAD_INPUT;
    }
    halo_text yaml;
    HALO_TRY(halo_file_read(path.text, HALO_YAML_MAX_BYTES, &yaml, l->message));
    const halo_status status =
        halo_is_xml(&yaml) ? halo_robot_file_read(l->forest, path.text, &yaml, document, l->forest->notes, l->message)
                           : parse_document(l, path.text, HALO_FROM_FILE, yaml.data, yaml.size, document);
    halo_text_free(&yaml);
    return status == HALO_OK ? add_identity(l, *document) : status;
}

static halo_status open_argument(const loader *l, const char *kind, const char *name, halo_node **document) {
    if (!*name)
        return halo_refuse(l->message, "the %s's name is empty; give a stock name or a path", kind);
    const halo_source source = {name, HALO_FROM_ARGUMENT};
    return open_document(l, kind, &(halo_node){.text = name, .source = &source}, document);
}

/* Takes `base` out of the mapping and opens it; `*base` is NULL if there is none. */
static halo_status open_base(const loader *l, const char *kind, halo_node *mapping, int depth, halo_node **base) {
    const halo_node *name = halo_node_take(mapping, "base");
    *base = NULL;
    if (name && depth == HALO_MAX_BASES)
        return halo_node_refuse(name, l->message, "leads through more than %d bases; do they name one another?", depth);
    return name ? open_document(l, kind, name, base) : HALO_OK;
}

/* Replaces a vehicle's name by its keys, and lays those over its base. */
static halo_status expand_vehicle(const loader *l, halo_node *vehicle, int depth) {
    halo_node *opened = NULL;
    if (vehicle->kind != HALO_MAPPING) {
        HALO_TRY(open_document(l, "vehicle", vehicle, &opened));
        halo_node_replace(vehicle, opened);
    }
    HALO_TRY(open_base(l, "vehicle", vehicle, depth, &opened));
    if (opened) {
        HALO_TRY(expand_vehicle(l, opened, depth + 1));
        HALO_TRY(halo_node_merge(opened, vehicle, l->message));
        opened->source = vehicle->source;
        opened->line = vehicle->line;
        opened->is_document = vehicle->is_document;
        halo_node_replace(vehicle, opened);
    }
    return HALO_OK;
}

halo_status halo_layers_vehicle(halo_forest *forest, const char *name, halo_node **tree, halo_message *message) {
    const loader l = {forest, message};
    HALO_TRY(open_argument(&l, "vehicle", name, tree));
    HALO_TRY(expand_vehicle(&l, *tree, 0));
    return halo_thrust_keys_apply(forest, *tree, forest->notes, message);
}

/* Otherwise its keys are changes to the vehicle beneath. */
static bool is_whole_vehicle(const halo_node *vehicle) {
    const halo_node *thrusters = halo_node_find(vehicle, "thrusters");
    return vehicle->kind != HALO_MAPPING || halo_node_find(vehicle, "base") || halo_node_find(vehicle, "model") ||
           (thrusters && thrusters->kind == HALO_SEQUENCE && halo_node_find(vehicle, "mass"));
}

/* Each key that any recipe names goes back to its default, and then the chosen recipe's file, if it has one, applies.
 */
static halo_status apply_recipe(const loader *l, halo_node *tree, const char *name) {
    halo_node *chosen = NULL;
    for (const halo_stock_file *stock = halo_stock_files; stock->name; stock++) {
        if (strcmp(stock->kind, "recipe") != 0)
            continue;
        halo_node *recipe = NULL;
        HALO_TRY(parse_stock(l, stock, &recipe));
        for (const halo_node *group = recipe->first; group; group = group->next)
            for (const halo_node *key = group->first; key; key = key->next)
                halo_node_take(halo_node_find(tree, group->key), key->key);
        if (strcasecmp(stock->name, name) == 0)
            chosen = recipe;
    }
    return chosen ? halo_node_merge(tree, chosen, l->message) : HALO_OK;
}

/* A route replaces the one beneath, whichever way each is given. Points take their origin with them. */
static halo_status clear_route(const loader *l, halo_node *tree, const halo_node *layer) {
    const halo_node *file = halo_node_find(layer, "route.file"), *points = halo_node_find(layer, "route.points");
    if (file && points && points->count > 0)
        return halo_node_refuse(file, l->message, "is given beside route.points; keep one");
    if ((file || (points && points->kind == HALO_SEQUENCE)) && halo_node_find(tree, "route.points.1")) {
        halo_node_take(tree, "route.origin_latitude_deg");
        halo_node_take(tree, "route.origin_longitude_deg");
    }
    if (file)
        halo_node_take(tree, "route.points");
    else if (points)
        halo_node_take(tree, "route.file");
    return HALO_OK;
}

/* Likewise a fault's time and its distance. */
static void clear_onset(halo_node *tree, const halo_node *layer) {
    if (halo_node_find(layer, "fault.time"))
        halo_node_take(tree, "fault.distance");
    if (halo_node_find(layer, "fault.distance"))
        halo_node_take(tree, "fault.time");
}

static halo_status apply_layer(const loader *l, halo_node *tree, halo_node *layer, int depth) {
    halo_node *base = NULL;
    HALO_TRY(open_base(l, "scenario", layer, depth, &base));
    if (base)
        HALO_TRY(apply_layer(l, tree, base, depth + 1));
    halo_node *vehicle = halo_node_find(layer, "vehicle");
    if (vehicle && is_whole_vehicle(vehicle)) {
        HALO_TRY(expand_vehicle(l, vehicle, 0));
        halo_node_take(tree, "vehicle");
    }
    const halo_node *recipe = halo_node_find(layer, "train.recipe");
    if (recipe)
        HALO_TRY(apply_recipe(l, tree, recipe->text));
    HALO_TRY(clear_route(l, tree, layer));
    clear_onset(tree, layer);
    return halo_node_merge(tree, layer, l->message);
}

/* Makes the layer that has `value` at the key path, which is cut up for its keys. */
static halo_status wrap_in_path(const loader *l, char *path, halo_node *value, halo_node **layer) {
    *layer = value;
    for (int depth = 0; depth < HALO_YAML_MAX_DEPTH; depth++) {
        halo_node *parent = halo_forest_node(l->forest, HALO_MAPPING, value->source, 1);
        if (!parent)
            return halo_out_of_memory(l->message);
        char *dot = strrchr(path, '.');
        (*layer)->key = dot ? dot + 1 : path;
        if (!*(*layer)->key)
            break;
        halo_node_append(parent, *layer);
        *layer = parent;
        if (!dot)
            return HALO_OK;
        *dot = '\0';
    }
    return halo_refuse(l->message, "%s: that is not a key's path; give one such as current.speed", value->source->name);
}

/* Makes a layer of one key. A file's name is taken as it is, and any other value as YAML. */
static halo_status make_change(const loader *l, const char *label, const char *key, size_t key_length, const char *text,
                               halo_node **layer) {
    const halo_source *source = halo_forest_source(l->forest, label, HALO_FROM_ARGUMENT);
    char *path = halo_forest_string(l->forest, key, key_length);
    halo_node *value = halo_forest_node(l->forest, HALO_SCALAR, source, 1);
    if (!path || !value)
        return halo_out_of_memory(l->message);
    halo_lower_case(path);
    if (!*text)
        return halo_refuse(l->message, "%s: the value is missing", label);
    if (strcmp(path, "route.file") == 0 || strstr(path, "thrust_table") ||
        (strcmp(path, "vehicle") == 0 && *text != '{'))
        value->text = text;
    else
        HALO_TRY(halo_yaml_parse(l->forest, source, text, strlen(text), &value, l->message));
    HALO_TRY(wrap_in_path(l, path, value, layer));
    if (halo_node_find(*layer, "base"))
        return halo_refuse(l->message, "%s: base can only be given in a file; name that scenario instead", label);
    return HALO_OK;
}

static halo_status apply_option(const loader *l, halo_node *tree, const char *label, const char *key,
                                const char *text) {
    halo_node *layer = NULL;
    HALO_TRY(make_change(l, label, key, strlen(key), text, &layer));
    return apply_layer(l, tree, layer, 0);
}

/* Applies the setting if `first` says whether it replaces a whole vehicle or recipe. Those go first, so that other
 * settings change them whatever their order. */
static halo_status apply_setting(const loader *l, halo_node *tree, const char *setting, bool first) {
    char label[128];
    snprintf(label, sizeof label, "--set %.100s", setting);
    const char *equals = strchr(setting, '=');
    if (!equals)
        return halo_refuse(l->message, "%s: there is no value; give key=value, such as current.speed=0.3", label);
    halo_node *layer = NULL;
    HALO_TRY(make_change(l, label, setting, (size_t)(equals - setting), equals + 1, &layer));
    const halo_node *vehicle = halo_node_find(layer, "vehicle");
    const bool replaces = (vehicle && is_whole_vehicle(vehicle)) || halo_node_find(layer, "train.recipe");
    return replaces == first ? apply_layer(l, tree, layer, 0) : HALO_OK;
}

static halo_status apply_changes(const loader *l, halo_node *tree, const halo_scenario_changes *changes) {
    if (changes->vehicle)
        HALO_TRY(apply_option(l, tree, "--vehicle", "vehicle", changes->vehicle));
    if (changes->route)
        HALO_TRY(apply_option(l, tree, "--route", "route.file", changes->route));
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < changes->setting_count; i++)
            HALO_TRY(apply_setting(l, tree, changes->settings[i], pass == 0));
    return HALO_OK;
}

halo_status halo_layers_scenario(halo_forest *forest, const char *name, const char *yaml,
                                 const halo_scenario_changes *changes, halo_node **tree, halo_message *message) {
    const loader l = {forest, message};
    halo_node *document = NULL;
    if (yaml)
        HALO_TRY(parse_document(&l, name, HALO_FROM_TEXT, yaml, strlen(yaml), &document));
    else
        HALO_TRY(open_argument(&l, "scenario", name, &document));
    if (halo_node_find(document, "thrusters"))
        return halo_node_refuse(document, message,
                                "is a vehicle, not a scenario; name a scenario, and give this file "
                                "with --vehicle");
    *tree = halo_forest_node(forest, HALO_MAPPING, document->source, document->line);
    if (!*tree)
        return halo_out_of_memory(message);
    HALO_TRY(apply_layer(&l, *tree, document, 0));
    if (changes)
        HALO_TRY(apply_changes(&l, *tree, changes));
    return halo_thrust_keys_apply(forest, halo_node_find(*tree, "vehicle"), forest->notes, message);
}
