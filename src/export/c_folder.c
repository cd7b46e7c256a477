#include "export/c_folder.h"

#include "export/constants.h"
#include "export/sources.h"

enum { SELF_TEST_STEPS = 50 };

static const char *text_of(const halo_text *text) { return text->data ? text->data : ""; }

/* Fills a template with one definition, and adds the sources behind it. */
static halo_status write_constants(const halo_staging *folder, const char *name, halo_constants *constants,
                                   halo_message *message) {
    const halo_blank blanks[] = {{"INCLUDES", text_of(&constants->includes)},
                                 {"DEFINITIONS", text_of(&constants->definitions)}};
    halo_status status = constants->status;
    if (status == HALO_OK)
        status = halo_template_write(folder, name, blanks, HALO_COUNT(blanks), message);
    if (status == HALO_OK)
        status = halo_sources_write(folder, text_of(&constants->includes), message);
    halo_text_free(&constants->includes);
    halo_text_free(&constants->definitions);
    return status;
}

static void list_signals(const halo_controller_callbacks *controller, halo_text *text) {
    for (const halo_signal *signal = controller->signals;
         signal != NULL && signal < controller->signals + controller->signal_count; signal++) {
        halo_text_add(text, "    CONTROLLER_SIGNAL_");
        for (const char *letter = signal->key; *letter; letter++)
            halo_text_printf(text, "%c", *letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
        halo_text_printf(text, ", /* %s%s%s */\n", signal->label, signal->unit ? ", " : "",
                         signal->unit ? signal->unit : "");
    }
}

/* Users' names appear only in string literals. */
static halo_status write_header(const halo_staging *folder, const halo_scenario *scenario, const halo_onboard *onboard,
                                halo_message *message) {
    enum { NAME, VEHICLE, SCENARIO, START, SIGNALS, TEXTS };
    halo_text texts[TEXTS] = {{0}};
    const halo_mission *mission = &onboard->mission;
    const double *start = mission->knots ? mission->knots->setpoint.pose : mission->route.origin;
    const double heading = mission->knots           ? start[5]
                           : mission->route.samples ? halo_route_at(&mission->route, 0).heading
                                                    : 0;
    halo_write_c_string(&texts[NAME], onboard->controller.name);
    halo_write_c_string(&texts[VEHICLE], scenario->vehicle.name);
    halo_write_c_string(&texts[SCENARIO], scenario->name);
    halo_text_printf(&texts[START], "%.12g, %.12g, %.12g, %.9g", start[0], start[1], start[2], heading);
    list_signals(&onboard->controller, &texts[SIGNALS]);
    const halo_digits period = halo_digits_of(onboard->controller.steps_per_decision * scenario->step);
    const halo_digits commands = halo_digits_of(onboard->command_count);
    const halo_digits memory = halo_digits_of((double)halo_onboard_size(onboard));
    const halo_blank blanks[] = {{"NAME", text_of(&texts[NAME])},
                                 {"VEHICLE", text_of(&texts[VEHICLE])},
                                 {"SCENARIO", text_of(&texts[SCENARIO])},
                                 {"START", text_of(&texts[START])},
                                 {"SIGNALS", text_of(&texts[SIGNALS])},
                                 {"PERIOD", period.text},
                                 {"COMMANDS", commands.text},
                                 {"MEMORY", memory.text},
                                 {"VERSION", HALO_VERSION}};
    halo_status status = halo_template_write(folder, "controller.h", blanks, HALO_COUNT(blanks), message);
    for (int i = 0; i < TEXTS; i++) {
        if (texts[i].failed)
            status = halo_out_of_memory(message);
        halo_text_free(&texts[i]);
    }
    return status;
}

static void add_numbers(halo_text *csv, const double *values, int count) {
    for (int i = 0; i < count; i++)
        halo_text_printf(csv, ",%.17g", values[i]);
}

/* check/check.c reads it. */
static halo_status write_episode(const halo_staging *folder, const halo_rehearsal *rehearsal, halo_message *message) {
    const halo_recorded_step *end = rehearsal->steps + rehearsal->step_count;
    int spheres = 0;
    for (const halo_recorded_step *step = rehearsal->steps; step < end; step++)
        spheres = step->input.sphere_count > spheres ? step->input.sphere_count : spheres;
    halo_text csv = {0};
    halo_text_add(&csv, "t,north,east,down,qw,qx,qy,qz,u,v,w,p,q,r,fresh_position,fresh_depth,fresh_attitude,"
                        "fresh_velocity,fresh_turn_rate,fault_detected");
    for (int t = 1; t <= rehearsal->onboard.command_count; t++)
        halo_text_printf(&csv, ",u%d", t);
    halo_text_add(&csv, ",spheres");
    for (int i = 1; i <= spheres; i++)
        halo_text_printf(&csv, ",north%d,east%d,down%d,radius%d", i, i, i, i);
    for (const halo_recorded_step *step = rehearsal->steps; step < end; step++) {
        const halo_input *input = &step->input;
        halo_text_printf(&csv, "\n%s", halo_digits_of(input->time).text);
        add_numbers(&csv, input->position, 3);
        add_numbers(&csv, input->attitude, 4);
        add_numbers(&csv, input->velocity, 6);
        for (int i = 0; i <= HALO_SENSOR_COUNT; i++)
            halo_text_add(&csv, (i < HALO_SENSOR_COUNT ? input->fresh[i] : input->fault_detected) ? ",1" : ",0");
        add_numbers(&csv, step->commands, rehearsal->onboard.command_count);
        halo_text_printf(&csv, ",%d", input->sphere_count);
        for (int i = 0; i < spheres; i++) {
            const halo_sphere sphere = i < input->sphere_count ? input->spheres[i] : (halo_sphere){0};
            add_numbers(&csv, sphere.center, 3);
            add_numbers(&csv, &sphere.radius, 1);
        }
    }
    halo_text_add(&csv, "\n");
    return halo_staging_write(folder, "check/episode.csv", &csv, message);
}

halo_status halo_c_folder_write(const halo_staging *folder, const halo_scenario *scenario,
                                const halo_rehearsal *rehearsal, size_t *constant_bytes, halo_message *message) {
    halo_constants data = {.message = message}, recording = {.message = message};
    halo_constants_define(&data, "halo_onboard", "controller_data", &rehearsal->onboard, 0);
    *constant_bytes = data.bytes;
    HALO_TRY(write_constants(folder, "controller.c", &data, message));
    halo_constants_define(&recording, "halo_recorded_step", "recording", rehearsal->steps,
                          rehearsal->step_count < SELF_TEST_STEPS ? rehearsal->step_count : SELF_TEST_STEPS);
    HALO_TRY(write_constants(folder, "self_test.c", &recording, message));
    HALO_TRY(write_header(folder, scenario, &rehearsal->onboard, message));
    static const char *const plain[] = {"Makefile", "README.md", "check/check.c"};
    for (int i = 0; i < HALO_COUNT(plain); i++)
        HALO_TRY(halo_template_write(folder, plain[i], NULL, 0, message));
    return write_episode(folder, rehearsal, message);
}
