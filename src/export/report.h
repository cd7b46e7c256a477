/* What an export tells its user. */
#ifndef HALO_EXPORT_REPORT_H
#define HALO_EXPORT_REPORT_H

#include "export/onnx.h"
#include "study/controllers.h"

typedef struct {
    const halo_controller *controller;
    const char *folder;
    halo_notes notes;
    bool onnx;
    /* Of C. */
    size_t constant_bytes, state_bytes, stack_bytes;
    double step_seconds;
    int recorded_steps;
    /* Of ONNX. */
    size_t model_bytes;
    halo_graph graph;
} halo_export_report;

halo_status halo_export_report_write(const halo_export_report *report, bool json, char **text, halo_message *message);

#endif
