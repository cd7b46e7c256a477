#include "halocline/export.h"

#include "control/supervisor.h"
#include "export/c_folder.h"
#include "export/kinds.h"
#include "export/report.h"
#include "io/scenario_file.h"
#include "sim/controllers/classical.h"
#include "study/controllers.h"
#include "study/metrics.h"
#include "study/run.h"

#include <strings.h>

/* The stock scenario that a classical controller was made for, or `field` if it is to fly a route. */
static const char *stock_scenario(const halo_classical *classical, const halo_scenario_changes *changes) {
    if (classical->tasks & HALO_FOR(GLIDER))
        return strcmp(classical->name, "ekf-pd") == 0 ? "glider-field" : "glider-current";
    if (changes && changes->route)
        return "field";
    if (classical->tasks & HALO_FOR(TIMED))
        return "adrc-noisy";
    return strcmp(classical->group, "lqr") == 0 ? "thruster-fault" : "field";
}

static halo_status load_trained_for(const char *path, const halo_scenario_changes *changes, halo_scenario **scenario,
                                    halo_message *message) {
    halo_controller_file file;
    halo_status status = halo_controller_file_open(path, &file, message);
    if (status == HALO_OK)
        status = halo_scenario_parse_changed(path, halo_safetensors_metadata(file.tensors, "scenario"), changes,
                                             scenario, message);
    halo_controller_file_close(&file);
    return status;
}

static halo_status load_scenario(const char *controller, const halo_export_options *options, halo_scenario **scenario,
                                 halo_message *message) {
    const halo_classical *classical = halo_classical_named(controller);
    const char *name =
        options->scenario || !classical ? options->scenario : stock_scenario(classical, options->changes);
    if (!name && halo_folder_holds(controller, HALO_CONTROLLER_FILE)) {
        halo_path inside;
        HALO_TRY(halo_path_join(controller, HALO_CONTROLLER_FILE, &inside, message));
        return load_trained_for(inside.text, options->changes, scenario, message);
    }
    if (!name && halo_file_exists(controller))
        return load_trained_for(controller, options->changes, scenario, message);
    /* With a name that is no controller's, any scenario leads to the message that says so. */
    return halo_scenario_load(name ? name : "field", options->changes, scenario, message);
}

static void note_rehearsal(const halo_scenario *scenario, const halo_rehearsal *rehearsal, halo_notes *notes) {
    if (scenario->task == HALO_TASK_TRACK && !scenario->drawn.samples)
        halo_note(notes, "The scenario has no route of its own, so the export flies the random one of its first "
                         "episode. Give yours with --route.");
    if (scenario->task == HALO_TASK_TIMED && !scenario->timetable)
        halo_note(notes, "The reference differs between episodes, and the export follows the first episode's.");
    if (rehearsal->ending == HALO_RUNNING)
        halo_note(notes, "The recording holds only the episode's first %d steps.", rehearsal->step_count);
    if (halo_is_failure(rehearsal->ending))
        halo_note(notes, "The recorded episode failed (%s). Look into that with `halocline simulate` before flying it.",
                  halo_ending_name(rehearsal->ending));
}

static halo_status write_c(const halo_staging *folder, const halo_controller *controller, halo_export_report *report,
                           halo_message *message) {
    halo_rehearsal rehearsal;
    halo_status status = halo_rehearse(controller->scenario, &controller->callbacks, &rehearsal, message);
    if (status == HALO_OK)
        status = halo_c_folder_write(folder, controller->scenario, &rehearsal, &report->constant_bytes, message);
    if (status == HALO_OK) {
        note_rehearsal(controller->scenario, &rehearsal, &report->notes);
        report->state_bytes = halo_onboard_size(&rehearsal.onboard);
        report->stack_bytes = rehearsal.stack;
        report->step_seconds = rehearsal.step_seconds;
        report->recorded_steps = rehearsal.step_count;
    }
    halo_arena_free(&rehearsal.memory);
    return status;
}

static halo_status write_onnx(const halo_staging *folder, const halo_controller *controller, halo_export_report *report,
                              halo_message *message) {
    const halo_controller_callbacks *callbacks = &controller->callbacks;
    if (callbacks->act == halo_supervisor_act)
        callbacks = &((const halo_supervisor *)callbacks->context)->policy;
    const halo_export_kind *kind = halo_export_kind_of(callbacks);
    if (!kind || !kind->onnx)
        return halo_refuse(message, "%s has no trained network to put in an ONNX model; use --format c",
                           callbacks->name);
    halo_graph_describe(&report->graph, "controller", callbacks->name);
    halo_graph_describe(&report->graph, "vehicle", controller->scenario->vehicle.name);
    kind->onnx(callbacks->context, &report->graph);
    halo_text model = {0};
    HALO_TRY(halo_graph_finish(&report->graph, callbacks->name, &model, message));
    report->model_bytes = model.size;
    return halo_staging_write(folder, "controller.onnx", &model, message);
}

static halo_status write_files(const halo_staging *folder, const halo_controller *controller,
                               halo_export_report *report, halo_message *message) {
    HALO_TRY((report->onnx ? write_onnx : write_c)(folder, controller, report, message));
    halo_text yaml = {0};
    halo_scenario_write(controller->scenario, &yaml);
    return halo_staging_write(folder, "scenario.yaml", &yaml, message);
}

static void copy_notes(const halo_notes *from, halo_notes *to) {
    for (int i = 0; i < from->count; i++)
        halo_note(to, "%s", from->text[i]);
}

static halo_status export_loaded(const halo_controller *controller, const halo_export_options *options, bool onnx,
                                 char **text, halo_message *message) {
    halo_export_report report = {.controller = controller, .folder = options->out, .onnx = onnx};
    copy_notes(&controller->scenario->notes, &report.notes);
    copy_notes(&controller->notes, &report.notes);
    halo_staging folder;
    HALO_TRY(halo_staging_begin(&folder, options->out, message));
    halo_status status = halo_staging_end(&folder, write_files(&folder, controller, &report, message), message);
    if (status == HALO_OK)
        status = halo_export_report_write(&report, options->json, text, message);
    halo_graph_free(&report.graph);
    return status;
}

halo_status halo_export(const char *controller, const halo_export_options *options, char **report,
                        halo_message *message) {
    *report = NULL;
    if (!controller || !options || !options->out)
        return halo_refuse(message, "an export needs a controller, and a folder to write to");
    const char *format = options->format ? options->format : "c";
    const bool onnx = strcasecmp(format, "onnx") == 0;
    if (!onnx && strcasecmp(format, "c") != 0)
        return halo_refuse(message, "the format is \"%.40s\"; give c or onnx", format);
    halo_scenario *scenario = NULL;
    halo_controller *loaded = NULL;
    halo_status status = load_scenario(controller, options, &scenario, message);
    if (status == HALO_OK)
        status = halo_controller_load(controller, scenario, &loaded, message);
    if (status == HALO_OK)
        status = export_loaded(loaded, options, onnx, report, message);
    halo_controller_free(loaded);
    halo_scenario_free(scenario);
    return status;
}
