#include "export/report.h"

#include <jansson.h>
#include <stdlib.h>

static double period_of(const halo_controller *controller) {
    return controller->callbacks.steps_per_decision * controller->scenario->step;
}

static void write_c_words(const halo_export_report *report, halo_text *text) {
    halo_text_printf(text, "It takes a step every %g s.\n\n", period_of(report->controller));
    halo_text_printf(text, "Flash, constants  %9.1f kB  counted; the code comes on top\n",
                     (double)report->constant_bytes / 1000);
    halo_text_printf(text, "RAM, state        %9.1f kB  counted\n", (double)report->state_bytes / 1000);
    halo_text_printf(text, "RAM, stack        %9.1f kB  the most over the recorded episode, as this program runs it\n",
                     (double)report->stack_bytes / 1000);
    halo_text_printf(text, "Time for a step   %9.2f us  the mean over its %d steps, on one core, likewise\n\n",
                     1e6 * report->step_seconds, report->recorded_steps);
    halo_text_add(text,
                  "In that folder, `make check` tests and measures your own build, and `make cortex-m4` gives the "
                  "flash with the code.\n");
}

static void write_onnx_words(const halo_export_report *report, halo_text *text) {
    halo_text_printf(text, "controller.onnx has %.1f kB. Its tensors are float32:\n\n",
                     (double)report->model_bytes / 1000);
    for (const halo_port *port = report->graph.ports; port < report->graph.ports + report->graph.port_count; port++) {
        char shape[48];
        snprintf(shape, sizeof shape, port->rows ? "[batch, %d, %d]" : "[batch, %d]",
                 port->rows ? port->rows : port->columns, port->columns);
        halo_text_printf(text, "%-6s  %-22s  %-15s  %s\n", port->output ? "output" : "input", port->name, shape,
                         port->meaning);
    }
}

static void write_words(const halo_export_report *report, halo_text *text) {
    const halo_scenario *scenario = report->controller->scenario;
    halo_text_printf(text, "Exported %s for %s in %s to %s. ", report->controller->callbacks.name,
                     scenario->vehicle.name, scenario->name, report->folder);
    (report->onnx ? write_onnx_words : write_c_words)(report, text);
    for (int i = 0; i < report->notes.count; i++)
        halo_text_printf(text, "%sNote: %s\n", i == 0 ? "\n" : "", report->notes.text[i]);
}

static json_t *onnx_json(const halo_export_report *report) {
    json_t *inputs = json_array(), *outputs = json_array();
    for (const halo_port *port = report->graph.ports; port < report->graph.ports + report->graph.port_count; port++)
        json_array_append_new(port->output ? outputs : inputs,
                              json_pack("{ss so ss}", "name", port->name, "shape",
                                        port->rows ? json_pack("[sii]", "batch", port->rows, port->columns)
                                                   : json_pack("[si]", "batch", port->columns),
                                        "meaning", port->meaning));
    return json_pack("{sI so so}", "model_bytes", (json_int_t)report->model_bytes, "inputs", inputs, "outputs",
                     outputs);
}

static json_t *c_json(const halo_export_report *report) {
    return json_pack("{sf sI sI sI sf si}", "period", period_of(report->controller), "flash_constant_bytes",
                     (json_int_t)report->constant_bytes, "ram_state_bytes", (json_int_t)report->state_bytes,
                     "ram_stack_bytes", (json_int_t)report->stack_bytes, "step_seconds", report->step_seconds,
                     "recorded_steps", report->recorded_steps);
}

static void write_json(const halo_export_report *report, halo_text *text) {
    const halo_scenario *scenario = report->controller->scenario;
    json_t *root = json_pack("{ss ss so* so* so*}", "format", report->onnx ? "onnx" : "c", "controller",
                             report->controller->callbacks.name, "vehicle", json_string(scenario->vehicle.name),
                             "scenario", json_string(scenario->name), "folder", json_string(report->folder));
    json_object_update_new(root, report->onnx ? onnx_json(report) : c_json(report));
    json_t *notes = json_array();
    for (int i = 0; i < report->notes.count; i++)
        json_array_append_new(notes, json_string(report->notes.text[i]));
    json_object_set_new(root, "notes", notes);
    char *dump = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    text->failed |= !dump;
    halo_text_printf(text, "%s\n", dump ? dump : "");
    free(dump);
    json_decref(root);
}

halo_status halo_export_report_write(const halo_export_report *report, bool json, char **text, halo_message *message) {
    halo_text written = {0};
    (json ? write_json : write_words)(report, &written);
    return halo_text_finish(&written, text, message);
}
