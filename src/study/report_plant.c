/* The report's account of a thruster-driven vehicle and its surroundings. */
#include "study/html.h"
#include "study/report.h"

static void write_range(halo_text *html, const double range[2], const char *unit) {
    if (range[0] != range[1])
        halo_text_printf(html, "%g to ", range[0]);
    halo_text_printf(html, "%g%s", range[1], unit);
}

void halo_report_plant(const halo_scenario *scenario, halo_text *html) {
    halo_text_add(html, "<dt>Vehicle</dt><dd>");
    halo_html_text(html, scenario->vehicle.name);
    halo_text_printf(html, ": %g kg (times ", scenario->vehicle.mass);
    write_range(html, scenario->mass_scale, "");
    halo_text_printf(html, "), %d thrusters</dd>\n<dt>Water</dt><dd>%g kg/m&sup3;, current ",
                     scenario->vehicle.thruster_count, scenario->water_density);
    write_range(html, scenario->current.speed, " m/s");
    if (halo_has_gusts(&scenario->current))
        halo_text_printf(html, ", with gusts of %.2g m/s",
                         fmax(scenario->current.gust, scenario->current.vertical_gust));
    if (scenario->current.swing > 0)
        halo_text_printf(html, ", swinging by %g m/s every %g s", scenario->current.swing, scenario->current.period);
    halo_text_add(html, "</dd>\n");
}
