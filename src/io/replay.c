/* Open-loop flight through a command file, in float64. */
#include "io/replay.h"

#include "io/command_file.h"
#include "io/csv_write.h"
#include "io/file_keys.h"
#include "io/glider_file.h"
#include "io/keys_read.h"
#include "io/vehicle_file.h"
#include "model/dynamics.h"
#include "model/glider_drive.h"

#define MAX_SUBSTEPS 2e7 /* 55 hours, for a vehicle that is not stiff */
#define MAX_CURRENT 10.0 /* m/s */

typedef struct {
    halo_vehicle vehicle;
    halo_hull hull;
    /* Two recent steps and their frames: rounded times give evenly spaced rows two lengths. */
    double steps[2];
    halo_frame frames[2];
    int newest;
    halo_surroundings outside;
    halo_motion motion;
    double throttle[HALO_MAX_THRUSTERS];
    bool is_glider;
    halo_glider glider;
    halo_glider_motion glide;
    halo_glider_input input[3];
} replay;

static int command_count(const replay *r) { return r->is_glider ? 2 : r->vehicle.thruster_count; }

static halo_status start_glider(replay *r, const char *name, double density, halo_message *message) {
    if (norm3(r->outside.current) > 0)
        return halo_refuse(message, "%.400s is a glider, whose model has no current; leave the current out", name);
    HALO_TRY(halo_glider_load(name, &r->glider, message));
    r->is_glider = true;
    r->input[2] = halo_glider_idle(&r->glider, density != 0 ? density : r->glider.water_density);
    return HALO_OK;
}

halo_status halo_water_check(const halo_replay_options *water, halo_message *message) {
    const halo_key *density = halo_key_named(halo_vehicle_keys, "water_density");
    const double speed = norm3(splat3(water->current));
    if (water->water_density != 0 && !halo_key_allows(density, water->water_density))
        return halo_refuse(message, "the water's density is %g kg/m^3; give a number %s", water->water_density,
                           halo_key_limits_of(density).text);
    if (!(speed <= MAX_CURRENT))
        return halo_refuse(message, "the current's speed is %g m/s; give at most %g", speed, MAX_CURRENT);
    return HALO_OK;
}

halo_status halo_vehicle_launch(const char *name, const halo_replay_options *water, halo_vehicle *vehicle,
                                halo_message *message) {
    halo_notes notes = {0};
    HALO_TRY(halo_vehicle_load_noting(name, vehicle, &notes, message));
    for (int i = 0; i < notes.count && water->note; i++)
        water->note(notes.text[i], water->user);
    if (water->water_density != 0)
        vehicle->water_density = water->water_density;
    return HALO_OK;
}

static halo_status start(replay *r, const char *vehicle, const halo_replay_options *options, halo_message *message) {
    HALO_TRY(halo_water_check(options, message));
    *r = (replay){.outside.current = splat3(options->current), .motion.attitude.w = 1};
    if (halo_vehicle_is_glider(vehicle))
        return start_glider(r, vehicle, options->water_density, message);
    HALO_TRY(halo_vehicle_launch(vehicle, options, &r->vehicle, message));
    halo_hull_init(&r->hull, &r->vehicle, r->vehicle.water_density, 1);
    return HALO_OK;
}

static void hold_glider(replay *r, const double *commands, int steps, double step) {
    const halo_glider_model model = glider_model_of(&r->glider);
    halo_glider_motion *x = &r->glide;
    for (int i = 0; i < steps; i++) {
        halo_glider_drive(&r->glider, commands, step, r->input);
        glider_advance(&model, (halo_glider_equations)r->glider.equations, r->input, step, x);
        glider_stop_at_surface(x);
    }
    r->motion = (halo_motion){.position = {x->distance, 0, x->depth},
                              .attitude = {cos(x->pitch / 2), {0, sin(x->pitch / 2), 0}},
                              .nu.at = {x->surge, 0, x->heave, 0, x->pitch_rate, 0}};
}

static const halo_frame *frame_for(replay *r, double step) {
    if (r->steps[r->newest] != step)
        r->newest = !r->newest;
    if (r->steps[r->newest] != step)
        halo_frame_init(&r->frames[r->newest], &r->vehicle, r->steps[r->newest] = step);
    return &r->frames[r->newest];
}

static void hold(replay *r, const double *commands, double duration) {
    /* The allowance keeps a row of 0.1 s at ten steps, however its times were rounded. */
    const int steps = (int)fmax(1, ceil(duration / HALO_REFERENCE_STEP - 1e-4));
    if (r->is_glider) {
        hold_glider(r, commands, steps, duration / steps);
        return;
    }
    const halo_frame *frame = frame_for(r, duration / steps);
    for (int step = 0; step < steps; step++)
        advance(frame, &r->hull, &r->outside, commands, r->throttle, &r->motion);
}

/* False if the motion is not finite. The time is written in full, since it may be a clock's. */
static bool write_row(const halo_motion *motion, double time, halo_text *csv) {
    const rotation turned = rotation_of(motion->attitude);
    double row[12];
    get_lane3(motion->position, 0, row);
    get_lane3(euler_of(&turned), 0, row + 3);
    get_lane3(motion->nu.linear, 0, row + 6);
    get_lane3(motion->nu.angular, 0, row + 9);
    halo_text_add(csv, halo_digits_of(time).text);
    halo_text_add(csv, ",");
    halo_csv_write_row(csv, row, HALO_COUNT(row));
    return isfinite(dot6(motion->nu, motion->nu) + norm3(motion->position) + motion->attitude.w);
}

static halo_status fly(replay *r, const char *path, const halo_table *table, halo_text *csv, halo_message *message) {
    const int width = 1 + command_count(r), last = table->row_count - 1;
    halo_frame frame = {.substep = HALO_REFERENCE_STEP};
    if (!r->is_glider)
        halo_frame_init(&frame, &r->vehicle, HALO_REFERENCE_STEP);
    const double duration = table->values[last * width] - table->values[0], longest = MAX_SUBSTEPS * frame.substep;
    if (duration > longest)
        return halo_refuse(message, "%s:%d: t spans %g s, and the limit for this vehicle is %.0f s; is it in seconds?",
                           path, table->lines[last], duration, longest);
    halo_text_add(csv, "t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r\n");
    const double *row = table->values;
    for (int i = 0; i <= last; i++, row += width) {
        if (!write_row(&r->motion, row[0], csv))
            return halo_fail(message,
                             "%s:%d: the motion is no longer finite at t = %g s; check the vehicle's drag and inertia",
                             path, table->lines[i], row[0]);
        if (i < last)
            hold(r, row + 1, row[width] - row[0]);
    }
    return HALO_OK;
}

halo_status halo_replay(const char *vehicle, const char *commands_path, const halo_replay_options *options, char **csv,
                        halo_message *message) {
    *csv = NULL;
    replay r;
    HALO_TRY(start(&r, vehicle, options ? options : &(halo_replay_options){0}, message));
    halo_table table;
    halo_text text = {0};
    halo_status status = halo_command_file_read(commands_path, command_count(&r), &table, message);
    if (status == HALO_OK)
        status = fly(&r, commands_path, &table, &text, message);
    if (status == HALO_OK)
        status = halo_text_finish(&text, csv, message);
    halo_text_free(&text);
    halo_table_free(&table);
    return status;
}
