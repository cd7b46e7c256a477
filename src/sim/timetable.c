#include "sim/timetable.h"

#include "sim/disturbance.h"
#include "sim/episode.h"

#include <string.h>

enum { AXES = HALO_TIMED_AXES, YAW = 3, OWN_VARIABLES = 1 + AXES, MAX_STEPS = 1000000, JUMPS_TO_NOTE = 4 };

static const char *const names[OWN_VARIABLES] = {"t", "x", "y", "z", "yaw"};
static const double least_jump = 1e-3, farthest = 1e8; /* m or rad */

typedef struct {
    double at[AXES];
} pose;

typedef struct {
    const halo_scenario *scenario;
    halo_variables variables;
    halo_formula *formula; /* of the piece in hand */
    halo_timed_point *points;
    halo_notes *notes; /* may be NULL */
    int jumps;
    int bad_piece, bad_axis; /* where a value is out of bounds */
} table;

/* A span of time within which the reference is continuous, and the steps that lie in it. */
typedef struct {
    double from, until;
    int first, end;
} stretch;

static pose pose_at(table *t, double time) {
    pose p;
    t->variables.values[0] = time;
    memcpy(p.at, halo_formula_evaluate(t->formula), sizeof p.at);
    return p;
}

/* From five values towards the stretch's farther end; exact for a quartic. */
static void differentiate_near_end(table *t, stretch s, int step) {
    static const double first[5] = {-25, 48, -36, 16, -3}, second[5] = {35, -104, 114, -56, 11};
    const double time = fmin(fmax(step * t->scenario->step, s.from), s.until);
    const double room = s.until - time > time - s.from ? s.until - time : s.from - time;
    const double h = copysign(fmin(t->scenario->step, fabs(room) / 5), room);
    halo_timed_point *point = &t->points[step];
    for (int k = 1; k < 5 && fabs(h) > 1e-7; k++) {
        const pose p = pose_at(t, time + k * h);
        for (int i = 0; i < AXES; i++) {
            point->rate[i] += first[k] * (p.at[i] - point->pose[i]) / (12 * h);
            point->acceleration[i] += second[k] * (p.at[i] - point->pose[i]) / (12 * h * h);
        }
    }
}

/* By central differences of the fourth order. */
static void differentiate(table *t, stretch s) {
    const double h = t->scenario->step, per_step = 1 / (12 * h), per_step_squared = per_step / h;
    for (int step = s.first; step < s.end; step++) {
        halo_timed_point *p = &t->points[step];
        if (step < s.first + 2 || step >= s.end - 2) {
            differentiate_near_end(t, s, step);
            continue;
        }
        for (int i = 0; i < AXES; i++) {
            const double at = p->pose[i], before = p[-1].pose[i] - at, after = p[1].pose[i] - at,
                         earlier = p[-2].pose[i] - at, later = p[2].pose[i] - at;
            p->rate[i] = (8 * (after - before) - (later - earlier)) * per_step;
            p->acceleration[i] = (16 * (after + before) - (later + earlier)) * per_step_squared;
        }
    }
}

/* A whole turn of the heading is no jump. */
static void note_jump(table *t, double time, pose before, pose after) {
    for (int i = 0; i < AXES && t->notes; i++) {
        const double gap = after.at[i] - before.at[i], jump = i == YAW ? wrap_angle(gap) : gap;
        if (fabs(jump) > least_jump && t->jumps++ < JUMPS_TO_NOTE)
            halo_note(t->notes, "The reference jumps at t = %.6g s: %s changes by %.3g %s at once.",
                      round(time * 1e6) / 1e6, names[1 + i], jump, i == YAW ? "rad" : "m");
    }
}

/* Halves the step towards where an axis departs most from `slope`, which leaves `span` about any jump. */
static bool close_on_jump(table *t, int axis, double slope, double span[2]) {
    double low = pose_at(t, span[0]).at[axis], high = pose_at(t, span[1]).at[axis];
    for (int halving = 0; halving < 26; halving++) {
        const double half = (span[1] - span[0]) / 2, middle = pose_at(t, span[0] + half).at[axis];
        if (fabs(middle - low - slope * half) > fabs(high - middle - slope * half)) {
            span[1] = span[0] + half;
            high = middle;
        } else {
            span[0] += half;
            low = middle;
        }
    }
    return fabs(high - low) > least_jump;
}

/* Whether the reference jumps between a step and the next. Only a change unlike its neighbours is looked into. */
static bool finds_jump(table *t, stretch s, int step, double span[2]) {
    const halo_timed_point *p = &t->points[step];
    const double h = t->scenario->step;
    for (int i = 0; i < AXES; i++) {
        const bool inside = step > s.first && step + 2 < s.end;
        const double usual = inside ? (p->pose[i] - p[-1].pose[i] + p[2].pose[i] - p[1].pose[i]) / 2 : 0;
        span[0] = step * h;
        span[1] = (step + 1) * h;
        if (fabs(p[1].pose[i] - p->pose[i] - usual) > least_jump / 2 && close_on_jump(t, i, usual / h, span))
            return true;
    }
    return false;
}

static halo_status check_point(table *t, int step, halo_message *message) {
    const halo_timed_point *p = &t->points[step];
    for (t->bad_axis = 0; t->bad_axis < AXES; t->bad_axis++) {
        const int i = t->bad_axis;
        if (!(fabs(p->pose[i]) < farthest))
            return halo_refuse(message, "has no usable value at t = %.6g s; keep it finite and below %g in size",
                               step * t->scenario->step, farthest);
    }
    return HALO_OK;
}

static halo_status fill_piece(table *t, const stretch piece, halo_message *message) {
    for (int step = piece.first; step < piece.end; step++) {
        memcpy(t->points[step].pose, pose_at(t, fmax(step * t->scenario->step, piece.from)).at, sizeof(pose));
        HALO_TRY(check_point(t, step, message));
    }
    stretch rest = piece;
    for (int step = piece.first; step + 1 < piece.end; step++) {
        double span[2];
        if (!finds_jump(t, rest, step, span))
            continue;
        differentiate(t, (stretch){rest.from, span[0], rest.first, step + 1});
        note_jump(t, span[1], pose_at(t, span[0]), pose_at(t, span[1]));
        rest.from = span[1];
        rest.first = step + 1;
    }
    differentiate(t, rest);
    return HALO_OK;
}

static halo_status fill(table *t, const double *parameters, halo_arena *memory, halo_message *message) {
    const halo_scenario *scenario = t->scenario;
    const int count = halo_timed_steps(scenario) + 1;
    t->variables = halo_scenario_variables(scenario, names, OWN_VARIABLES);
    memcpy(t->variables.values + OWN_VARIABLES, parameters, scenario->parameter_count * sizeof *parameters);
    t->points = HALO_TAKE(memory, halo_timed_point, count);
    stretch s = {0};
    for (int i = 0; s.end < count; i++) {
        const halo_reference_piece *piece = &scenario->reference[i];
        const pose before = i > 0 ? pose_at(t, s.until) : (pose){{0}};
        const bool last = !(piece->until < scenario->duration);
        s = (stretch){s.until, last ? (count - 1) * scenario->step : piece->until, s.end,
                      last ? count : (int)ceil(piece->until / scenario->step - 1e-6)};
        t->formula = halo_formula_create((const char *[]){piece->x, piece->y, piece->z, piece->yaw}, names + 1, AXES,
                                         &t->variables, memory);
        if (memory->failed)
            return halo_out_of_memory(message);
        if (i > 0)
            note_jump(t, s.from, before, pose_at(t, s.from));
        t->bad_piece = i;
        HALO_TRY(fill_piece(t, s, message));
    }
    for (halo_timed_point *p = t->points + 1; p < t->points + count; p++)
        if (fabs(p->pose[YAW] - p[-1].pose[YAW]) > HALO_PI)
            p->pose[YAW] = p[-1].pose[YAW] + wrap_angle(p->pose[YAW] - p[-1].pose[YAW]);
    return HALO_OK;
}

halo_status halo_timetable_make(const halo_scenario *scenario, const double *parameters, halo_arena *memory,
                                const halo_timed_point **points, halo_message *message) {
    table t = {.scenario = scenario};
    const halo_status status = fill(&t, parameters, memory, message);
    *points = t.points;
    if (status != HALO_BAD_INPUT)
        return status;
    const halo_message cause = *message;
    return halo_refuse(message, "with the parameters of one episode, reference.%d.%s %s", t.bad_piece + 1,
                       names[1 + t.bad_axis], cause.text);
}

static halo_status check_ends(halo_scenario *scenario, halo_message *message) {
    if (scenario->duration > MAX_STEPS * scenario->step || scenario->duration < scenario->step)
        return halo_scenario_refuse(scenario, "duration", message, "is %g s; give from one to %d steps of %g s",
                                    scenario->duration, MAX_STEPS, scenario->step);
    for (int i = 0; i < scenario->piece_count; i++) {
        const double until = scenario->reference[i].until, before = i > 0 ? scenario->reference[i - 1].until : 0;
        const bool last = i + 1 == scenario->piece_count;
        char key[32];
        snprintf(key, sizeof key, isnan(until) ? "reference.%d" : "reference.%d.until", i + 1);
        if (isnan(until) && !last)
            return halo_scenario_refuse(scenario, key, message, "lacks until; only the last piece may");
        if (until <= before)
            return halo_scenario_refuse(scenario, key, message,
                                        "is %g s; give a time after the piece before ends, at %g s", until, before);
        if (last && until < scenario->duration)
            return halo_scenario_refuse(scenario, key, message, "is %g s, but the duration is %g s; leave it out",
                                        until, scenario->duration);
    }
    return HALO_OK;
}

/* An axis may use those before it. */
static halo_status check_expressions(halo_scenario *scenario, bool *uses_parameters, halo_message *message) {
    for (int axis = 0; axis < AXES; axis++) {
        const halo_variables variables = halo_scenario_variables(scenario, names, 1 + axis);
        unsigned used = 0;
        for (int i = 0; i < scenario->piece_count; i++) {
            const halo_reference_piece *piece = &scenario->reference[i];
            const char *const texts[AXES] = {piece->x, piece->y, piece->z, piece->yaw};
            HALO_TRY(halo_scenario_check_expression(scenario, "reference", i, names[1 + axis], texts[axis], &variables,
                                                    &used, message));
        }
        *uses_parameters |= used >> (1 + axis) != 0;
    }
    return HALO_OK;
}

halo_status halo_timetable_prepare(halo_scenario *scenario, halo_message *message) {
    bool uses_parameters = false;
    HALO_TRY(check_ends(scenario, message));
    HALO_TRY(check_expressions(scenario, &uses_parameters, message));
    halo_conditions first;
    halo_conditions_draw(scenario, halo_random_fork(halo_stream_random(scenario, HALO_STREAM_EVALUATION), 0), 0, true,
                         &first);
    table t = {.scenario = scenario, .notes = &scenario->notes};
    const halo_status status = fill(&t, first.parameters, &scenario->memory, message);
    if (status == HALO_BAD_INPUT)
        snprintf(scenario->culprit, sizeof scenario->culprit, "reference.%d.%s", t.bad_piece + 1,
                 names[1 + t.bad_axis]);
    if (t.jumps > JUMPS_TO_NOTE)
        halo_note(&scenario->notes, "The reference has %d more jumps.", t.jumps - JUMPS_TO_NOTE);
    scenario->timetable = uses_parameters ? NULL : t.points;
    return status;
}
