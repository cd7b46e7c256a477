/* Controllers for a vehicle's computer: as C that needs no heap and no I/O, or as an ONNX model of the network. */
#ifndef HALOCLINE_EXPORT_H
#define HALOCLINE_EXPORT_H

#include "halocline/halocline.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default, but `out` is required. */
typedef struct {
    const char *format;   /* "c", the default, or "onnx" */
    const char *out;      /* a folder that is new or empty; it is filled whole or not at all */
    const char *scenario; /* a stock name or a path. Default: a trained controller's own, else a stock one that suits */
    const halo_scenario_changes *changes;
    bool json; /* the report is one JSON object, not words and a table */
} halo_export_options;

/* `controller` is a stock controller's name or a trained controller's file. The report is the caller's to free(). */
HALO_API halo_status halo_export(const char *controller, const halo_export_options *options, char **report,
                                 halo_message *message);

#ifdef __cplusplus
}
#endif

#endif
