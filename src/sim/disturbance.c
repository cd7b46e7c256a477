#include "sim/disturbance.h"

#include <stdio.h>
#include <string.h>

enum { TIME, POSITION, EULER = POSITION + 3, VELOCITY = EULER + 3, STATE_VARIABLES = VELOCITY + 6 };

static const char *const state_names[STATE_VARIABLES] = {"t", "x", "y", "z", "roll", "pitch", "yaw",
                                                         "u", "v", "w", "p", "q",    "r"};

_Static_assert(STATE_VARIABLES + HALO_MAX_PARAMETERS <= HALO_MAX_VARIABLES, "each parameter is a variable");

typedef struct {
    double parameters[HALO_MAX_PARAMETERS];
    double windows[HALO_MAX_DISTURBANCES][2];
} lane_values;

struct halo_disturbance {
    const halo_scenario *scenario;
    halo_variables variables;
    halo_formula *windows[HALO_MAX_DISTURBANCES], *loads[HALO_MAX_DISTURBANCES];
    lane_values *lanes;
};

halo_variables halo_scenario_variables(const halo_scenario *scenario, const char *const *names, int count) {
    halo_variables variables = {.count = count + scenario->parameter_count};
    for (int i = 0; i < variables.count; i++)
        variables.names[i] = i < count ? names[i] : scenario->parameters[i - count].name;
    return variables;
}

halo_status halo_scenario_check_expression(halo_scenario *scenario, const char *list, int item, const char *member,
                                           const char *text, const halo_variables *variables, unsigned *used,
                                           halo_message *message) {
    int position = 0;
    const halo_status status = halo_expression_check(text, variables, used, &position, message);
    if (status != HALO_OK) {
        snprintf(scenario->culprit, sizeof scenario->culprit, "%s.%d.%s", list, item + 1, member);
        scenario->culprit_character = position + 1;
    }
    return status;
}

static halo_status check_names(halo_scenario *scenario, halo_message *message) {
    const halo_variables variables = halo_scenario_variables(scenario, state_names, STATE_VARIABLES);
    for (int i = STATE_VARIABLES; i < variables.count; i++) {
        bool taken = false;
        for (int k = 0; k < i; k++)
            taken |= strcmp(variables.names[i], variables.names[k]) == 0;
        char key[32];
        snprintf(key, sizeof key, "parameters.%d.name", i - STATE_VARIABLES + 1);
        if (taken || !halo_expression_allows_name(variables.names[i]))
            return halo_scenario_refuse(scenario, key, message,
                                        "is \"%s\"; give a word in lower case, such as gust_start, that is not already "
                                        "the name of a variable, a function or another parameter",
                                        variables.names[i]);
    }
    return HALO_OK;
}

typedef struct {
    const char *at[8]; /* the window, then the load */
} item_texts;

static item_texts texts_of(const halo_disturbance_settings *item) {
    return (item_texts){{item->from, item->until, item->x, item->y, item->z, item->roll, item->pitch, item->yaw}};
}

halo_status halo_disturbance_prepare(halo_scenario *scenario, halo_message *message) {
    static const char *const members[] = {"from", "until", "x", "y", "z", "roll", "pitch", "yaw"};
    HALO_TRY(check_names(scenario, message));
    const halo_variables all = halo_scenario_variables(scenario, state_names, STATE_VARIABLES),
                         parameters = halo_scenario_variables(scenario, NULL, 0);
    unsigned used = 0, unused = 0;
    for (int i = 0; i < scenario->disturbance_count; i++)
        for (int k = 0; k < HALO_COUNT(members); k++)
            HALO_TRY(halo_scenario_check_expression(scenario, "disturbances", i, members[k],
                                                    texts_of(&scenario->disturbances[i]).at[k],
                                                    k < 2 ? &parameters : &all, k < 2 ? &unused : &used, message));
    scenario->disturbances_use_angles = used >> EULER & 7;
    return HALO_OK;
}

halo_disturbance *halo_disturbance_create(const halo_scenario *scenario, int lanes, halo_arena *memory) {
    halo_disturbance *d = HALO_TAKE(memory, halo_disturbance, 1);
    if (!d)
        return NULL;
    d->scenario = scenario;
    d->variables = halo_scenario_variables(scenario, state_names, STATE_VARIABLES);
    d->lanes = HALO_TAKE(memory, lane_values, lanes);
    for (int i = 0; i < scenario->disturbance_count; i++) {
        const item_texts texts = texts_of(&scenario->disturbances[i]);
        d->windows[i] = halo_formula_create(texts.at, NULL, 2, &d->variables, memory);
        d->loads[i] = halo_formula_create(texts.at + 2, NULL, 6, &d->variables, memory);
    }
    return d;
}

static void use_parameters(halo_disturbance *d, int lane) {
    for (int i = 0; i < d->scenario->parameter_count; i++)
        d->variables.values[STATE_VARIABLES + i] = d->lanes[lane].parameters[i];
}

void halo_disturbance_start(halo_disturbance *d, int lane, const double *parameters) {
    lane_values *own = &d->lanes[lane];
    memcpy(own->parameters, parameters, sizeof own->parameters);
    use_parameters(d, lane);
    for (int i = 0; i < d->scenario->disturbance_count; i++)
        memcpy(own->windows[i], halo_formula_evaluate(d->windows[i]), sizeof own->windows[i]);
}

/* Sets the variables to the pose `lead` seconds on, and returns its rotation. */
static rotation use_state(halo_disturbance *d, const halo_state *state, double lead) {
    const quaternion now = {state->attitude[0], splat3(state->attitude + 1)};
    const rotation r = rotation_of(turned(now, scale3(lead, splat3(state->velocity + 3))));
    double *values = d->variables.values;
    get_lane3(add_scaled3(splat3(state->position), lead, to_world(&r, splat3(state->velocity))), 0, values + POSITION);
    if (d->scenario->disturbances_use_angles)
        get_lane3(euler_of(&r), 0, values + EULER);
    memcpy(values + VELOCITY, state->velocity, sizeof state->velocity);
    return r;
}

void halo_disturbance_load(halo_disturbance *d, int lane, int steps, const halo_state *state, double load[6]) {
    const halo_scenario *scenario = d->scenario;
    const double time = d->variables.values[TIME] = (steps + 0.5) * scenario->step;
    const rotation r = use_state(d, state, scenario->step / 2);
    use_parameters(d, lane);
    vec6 sum = {0};
    for (int i = 0; i < scenario->disturbance_count; i++) {
        const double *window = d->lanes[lane].windows[i];
        if (!(time >= window[0] && time < window[1]))
            continue;
        const double *given = halo_formula_evaluate(d->loads[i]);
        const bool world = scenario->disturbances[i].frame == HALO_FRAME_WORLD;
        sum.linear = add3(sum.linear, world ? to_body(&r, splat3(given)) : splat3(given));
        sum.angular = add3(sum.angular, world ? to_body(&r, splat3(given + 3)) : splat3(given + 3));
    }
    memcpy(load, sum.at, sizeof sum.at);
}
