#include "learn/identify/subject.h"

#include "io/vehicle_file.h"
#include "model/thruster.h"

#include <stdio.h>
#include <string.h>

#define STEP 0.02        /* s */
#define LEAST_SWING 0.02 /* of a thruster's full thrust */
#define FIRM_PUSH 0.1    /* likewise */
#define FIRM_WORK 5.0    /* s for which some thruster must push firmly */
#define GENTLE_WORK 20.0 /* or else by LEAST_SWING */

static double weight_of_water(const halo_vehicle *vehicle) { return HALO_GRAVITY * vehicle->water_density; }

/* Typical sizes follow from the dry mass and the volume, so that they hold however wrong the starting values are. */
static void vary_axis(halo_subject *s, int axis) {
    static const char *const names[] = {"surge", "sway", "heave", "roll", "pitch", "yaw"};
    const halo_vehicle *v = &s->start.vehicle;
    const bool turns = axis >= 3;
    const double length = cbrt(v->volume), mass = turns ? v->inertia[axis - 3][axis - 3] : v->mass;
    const double quadratic = turns ? 4 * mass : 2 * mass / length, linear = 2 * mass;
    char name[32];
    snprintf(name, sizeof name, "added_mass.%s", names[axis]);
    halo_subject_vary(s, name, turns ? "kg m^2" : "kg", &v->added_mass[axis][axis], mass, 0, 100 * mass);
    snprintf(name, sizeof name, "linear_drag.%s", names[axis]);
    halo_subject_vary(s, name, turns ? "N m s" : "N s/m", &v->linear_drag[axis][axis], linear, 0, 100 * linear);
    snprintf(name, sizeof name, "quadratic_drag.%s", names[axis]);
    halo_subject_vary(s, name, turns ? "N m s^2" : "N s^2/m^2", &v->quadratic_drag[axis], quadratic, 0,
                      300 * quadratic);
}

/* Motion stays the same if every mass and load is doubled, so one load must be known. */
static halo_status choose_scale(halo_subject *s, halo_notes *notes, halo_message *message) {
    const halo_vehicle *v = &s->start.vehicle;
    const double rise = v->center_of_gravity[2] - v->center_of_buoyancy[2];
    int *scale = &s->settings.scale;
    if (*scale == HALO_SCALE_RIGHTING && (rise == 0 || (v->locked[3] && v->locked[4])))
        *scale = HALO_SCALE_THRUST;
    if (*scale == HALO_SCALE_BUOYANCY && (fabs(s->start.net_buoyancy) < 1e-3 * HALO_GRAVITY * v->mass || v->locked[2]))
        return halo_refuse(message,
                           "%s is neutrally buoyant or cannot heave, so its buoyancy sets no scale; use scale=thrust",
                           v->name);
    if (*scale == HALO_SCALE_RIGHTING)
        halo_note(
            notes,
            "Masses and loads are scaled by the righting moment of %s, with its centre of buoyancy %g m above that "
            "of gravity. If its net buoyancy or thrust is better known, use --set scale=buoyancy or scale=thrust.",
            v->name, rise);
    else if (*scale == HALO_SCALE_BUOYANCY)
        halo_note(notes, "Masses and loads are scaled by the net buoyancy of %s, %.3g N.", v->name,
                  s->start.net_buoyancy);
    else
        halo_note(notes, "Masses and loads are scaled by the thrust curves of %s.", v->name);
    return HALO_OK;
}

static void vary_loads(halo_subject *s) {
    const halo_candidate *start = &s->start;
    const halo_vehicle *v = &start->vehicle;
    const double weight = HALO_GRAVITY * v->mass, length = cbrt(v->volume), *center = v->center_of_buoyancy;
    if (s->settings.scale != HALO_SCALE_BUOYANCY && !v->locked[2])
        halo_subject_vary(s, "net_buoyancy", "N", &start->net_buoyancy, 0.02 * weight, -0.5 * weight, 0.5 * weight);
    if (!v->locked[4])
        halo_subject_vary(s, "center_of_buoyancy.x", "m", &center[0], 0.02 * length, center[0] - length,
                          center[0] + length);
    if (!v->locked[3])
        halo_subject_vary(s, "center_of_buoyancy.y", "m", &center[1], 0.02 * length, center[1] - length,
                          center[1] + length);
    if (s->settings.scale != HALO_SCALE_RIGHTING && !(v->locked[3] && v->locked[4]))
        halo_subject_vary(s, "center_of_buoyancy.z", "m", &center[2], 0.04 * length, center[2] - length,
                          center[2] + length);
    if (s->settings.scale != HALO_SCALE_THRUST)
        halo_subject_vary(s, "thrust_gain", "", &start->thrust_gain, 1, 0.05, 20);
    halo_subject_vary(s, "thruster_lag", "s", &start->thruster_lag, 0.2, 0, 5);
    halo_subject_vary(s, "current.north", "m/s", &start->current[0], 0.2, -5, 5);
    halo_subject_vary(s, "current.east", "m/s", &start->current[1], 0.2, -5, 5);
}

static halo_status prepare(halo_subject *subject, const char *name, halo_notes *notes, halo_message *message) {
    halo_candidate *start = &subject->start;
    const halo_vehicle *vehicle = &start->vehicle;
    HALO_TRY(halo_vehicle_load_noting(name, &start->vehicle, notes, message));
    subject->name = vehicle->name;
    start->net_buoyancy = weight_of_water(vehicle) * vehicle->volume - HALO_GRAVITY * vehicle->mass;
    start->thrust_gain = 1;
    subject->without_lag = *vehicle;
    for (int t = 0; t < vehicle->thruster_count; t++) {
        start->thruster_lag += vehicle->thrusters[t].lag / vehicle->thruster_count;
        subject->without_lag.thrusters[t].lag = 0;
        if (vehicle->thrusters[t].lag != vehicle->thrusters[0].lag)
            halo_note(notes, "The thrusters' lags differ in %s, but one lag is fitted for them all.", vehicle->name);
    }
    halo_frame_init(&subject->frame, &subject->without_lag, STEP);
    subject->step = subject->frame.substep;
    halo_windows_describe(subject);
    HALO_TRY(choose_scale(subject, notes, message));
    for (int axis = 0; axis < 6; axis++)
        if (!vehicle->locked[axis])
            vary_axis(subject, axis);
    vary_loads(subject);
    return HALO_OK;
}

static bool any_pushes(const halo_vehicle *vehicle, const double *commands, double share) {
    for (int t = 0; t < vehicle->thruster_count; t++)
        if (fabs(thrust_of(&vehicle->thrusters[t], commands[t])) >= share * vehicle->thrusters[t].forward)
            return true;
    return false;
}

/* For which some thruster gives that share of its full thrust. */
static double seconds_pushing(const halo_vehicle *vehicle, const halo_record *record, double share) {
    double seconds = 0;
    for (const halo_piece *window = record->pieces; window < record->pieces + record->piece_count; window++)
        for (int row = window->first; row + 1 < window->first + window->count; row++)
            if (any_pushes(vehicle, record->inputs + (size_t)row * record->input_count, share))
                seconds += record->time[row + 1] - record->time[row];
    return seconds;
}

/* Gentle pushes must last longer: in a model without a dead band, an autopilot's trim passes for them. */
static halo_status check_work(const halo_vehicle *vehicle, const halo_record *record, const char *path,
                              halo_message *message) {
    const double firm = seconds_pushing(vehicle, record, FIRM_PUSH),
                 gentle = seconds_pushing(vehicle, record, LEAST_SWING);
    if (firm >= FIRM_WORK || gentle >= GENTLE_WORK)
        return HALO_OK;
    return halo_refuse(
        message,
        "%s: no excitation: the thrusters are all but idle. They pass %g%% of their force for %.1f s and "
        "%g%% for %.1f s, and a fit needs %g s or %g s; fly a manoeuvre such as examples/manoeuvre.csv",
        path, 100 * FIRM_PUSH, firm, 100 * LEAST_SWING, gentle, FIRM_WORK, GENTLE_WORK);
}

static halo_status check_excitation(const halo_subject *subject, const halo_record *record, const char *path,
                                    halo_message *message) {
    for (int t = 0; t < record->input_count; t++) {
        const halo_thruster *thruster = &subject->start.vehicle.thrusters[t];
        double least = INFINITY, most = -INFINITY;
        for (int row = 0; row < record->row_count; row++) {
            const double thrust = thrust_of(thruster, record->inputs[(size_t)row * record->input_count + t]);
            least = fmin(least, thrust);
            most = fmax(most, thrust);
        }
        if (most - least >= LEAST_SWING * thruster->forward)
            return check_work(&subject->start.vehicle, record, path, message);
    }
    return halo_refuse(message,
                       "%s: no excitation: no thruster's force changes by %g%% of its range, so mass, drag and thrust "
                       "cannot be told apart; fly a manoeuvre such as examples/manoeuvre.csv",
                       path, 100 * LEAST_SWING);
}

/* But for the thrusters. */
static halo_vehicle vehicle_of(const halo_candidate *candidate) {
    halo_vehicle vehicle = candidate->vehicle;
    vehicle.volume = (candidate->net_buoyancy + HALO_GRAVITY * vehicle.mass) / weight_of_water(&vehicle);
    return vehicle;
}

/* Stronger thrusters move a vehicle as weaker ones move one that is lighter in every way. */
static void expand(const halo_candidate *candidate, void *memory) {
    halo_thruster_set *set = memory;
    halo_vehicle vehicle = vehicle_of(candidate);
    const double scale = 1 / candidate->thrust_gain;
    vehicle.volume *= scale;
    for (int i = 0; i < 6; i++) {
        vehicle.quadratic_drag[i] *= scale;
        for (int j = 0; j < 6; j++) {
            vehicle.added_mass[i][j] *= scale;
            vehicle.linear_drag[i][j] *= scale;
        }
    }
    if (!halo_hull_init(&set->hull, &vehicle, vehicle.water_density, scale))
        set->hull.net_weight = NAN;
    set->lag = candidate->thruster_lag;
    set->current = (vec3){candidate->current[0], candidate->current[1], 0};
    memcpy(set->shift, candidate->shift, sizeof set->shift);
}

static void predict(const halo_subject *subject, const halo_predictor *predictor, halo_prediction_job *job) {
    job->frame = &subject->frame;
    predictor->thrusters(job);
}

static void write_file(const halo_candidate *candidate, halo_text *yaml) {
    halo_vehicle vehicle = vehicle_of(candidate);
    snprintf(vehicle.name, sizeof vehicle.name, "%.56s-fitted", candidate->vehicle.name);
    snprintf(vehicle.description, sizeof vehicle.description, "%s, fitted to a log", candidate->vehicle.name);
    for (halo_thruster *thruster = vehicle.thrusters; thruster < vehicle.thrusters + vehicle.thruster_count;
         thruster++) {
        thruster->forward *= candidate->thrust_gain;
        thruster->reverse *= candidate->thrust_gain;
        thruster->lag = candidate->thruster_lag;
    }
    halo_vehicle_write(&vehicle, yaml);
}

const halo_subject_kind halo_thruster_kind = {
    .piece = "window",
    .keys = halo_thruster_identify_keys,
    .prepare = prepare,
    .cut = halo_windows_cut,
    .check_excitation = check_excitation,
    .set_size = sizeof(halo_thruster_set),
    .expand = expand,
    .predict = predict,
    .write = write_file,
};
