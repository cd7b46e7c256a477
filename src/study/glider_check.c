#include "study/glider_check.h"

#include "model/glider_drive.h"
#include "study/report/table.h"

#include <stdio.h>

static const double pitches[] = {0.2, 0.32, 0.45, 0.6};

/* `sense` is 1 for a dive with the pump full, and -1 for a climb with it empty. */
static double top_rate(const halo_glider *glider, double pitch, double sense) {
    return fabs(halo_glider_steady_sink_rate(glider, glider->water_density, -sense * pitch, sense));
}

static double net_buoyancy(const halo_glider *glider) { return 0 - HALO_GRAVITY * glider->excess_mass; }

void halo_glider_findings_write(const halo_glider *glider, halo_text *text) {
    halo_text_printf(text, "%s is valid: a glider of %g kg.\n", glider->name, glider->mass);
    halo_text_printf(text, "Net buoyancy: %+.2f N in water of %g kg/m^3, which the pump changes by up to %.2f N.\n",
                     net_buoyancy(glider), glider->water_density,
                     HALO_GRAVITY * glider->water_density * glider->pump_volume);
    if (fmin(glider->surge_added_mass, glider->heave_added_mass) < 0)
        halo_text_add(text, "An added mass is negative, which no real hull's is.\n");
    halo_table table = {.rows = 1 + HALO_COUNT(pitches),
                        .columns = 3,
                        .label_columns = 1,
                        .cells = {{{.value = "Pitch (rad)"}, {.value = "Dive (m/s)"}, {.value = "Climb (m/s)"}}}};
    for (int i = 0; i < HALO_COUNT(pitches); i++) {
        const double values[] = {pitches[i], top_rate(glider, pitches[i], 1), top_rate(glider, pitches[i], -1)};
        for (int j = 0; j < HALO_COUNT(values); j++)
            snprintf(table.cells[1 + i][j].value, sizeof table.cells[0][0].value, "%.*f", j ? 3 : 2, values[j]);
    }
    halo_text_add(text, "\n");
    halo_table_write_text(&table, text);
    halo_text_add(text, "\nThese are the steady rates in depth near the surface, with the pump full or empty.\n");
}

json_t *halo_glider_findings_json(const halo_glider *glider) {
    json_t *glides = json_array();
    for (int i = 0; i < HALO_COUNT(pitches); i++) {
        json_t *glide = json_pack("{s:f, s:f, s:f}", "pitch", pitches[i], "speed_down", top_rate(glider, pitches[i], 1),
                                  "speed_up", top_rate(glider, pitches[i], -1));
        if (json_array_append_new(glides, glide) != 0) {
            json_decref(glides);
            return NULL;
        }
    }
    return json_pack("{s:o?, s:f, s:f, s:f, s:o}", "vehicle", json_string(glider->name), "mass", glider->mass,
                     "water_density", glider->water_density, "net_buoyancy", net_buoyancy(glider), "glides", glides);
}
