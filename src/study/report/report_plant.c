/* The report's account of a thruster-driven vehicle and its surroundings. */
#include "sim/keys/plant_keys.h"
#include "sim/sensors.h"
#include "study/report/html.h"
#include "study/report/report.h"

#include <math.h>

static void write_range(halo_text *html, const double range[2], const char *unit) {
    if (range[0] != range[1])
        halo_text_printf(html, "%g to ", range[0]);
    halo_text_printf(html, "%g%s", range[1], unit);
}

static void write_scale(halo_text *html, const char *what, const double range[2]) {
    if (range[0] == 1 && range[1] == 1)
        return;
    halo_text_printf(html, "; %s times ", what);
    write_range(html, range, "");
}

static void write_fault(const halo_fault_settings *fault, halo_text *html) {
    halo_text_add(html, "<dt>Fault</dt><dd>Thruster");
    for (int i = 0; i < fault->thruster_count; i++)
        halo_text_printf(html, "%s %g", i == 0 ? "" : i + 1 < fault->thruster_count ? "," : " or", fault->thruster[i]);
    if (fault->kind == HALO_FAULT_STUCK || fault->efficiency[1] == 0) {
        halo_text_add(html, fault->kind == HALO_FAULT_STUCK ? " sticks" : " dies");
    } else {
        halo_text_add(html, " weakens to ");
        write_range(html, fault->efficiency, " of its thrust");
    }
    halo_text_add(html, " after ");
    if (fault->distance[1] > 0)
        write_range(html, fault->distance, fault->time[1] > 0 ? " m and " : " m");
    if (fault->distance[1] == 0 || fault->time[1] > 0)
        write_range(html, fault->time, " s");
    if (fault->detection == HALO_DETECT_THRESHOLD)
        halo_text_printf(html, "; controllers are told to adapt once it strays %g m", fault->threshold);
    else
        halo_text_add(html, fault->detection == HALO_DETECT_NEVER ? ", unannounced"
                                                                  : "; controllers are told when, but not which");
    halo_text_add(html, "</dd>\n");
}

static void write_sensors(const halo_sensor_suite *sensors, halo_text *html) {
    halo_text_add(html, "<dt>Sensors</dt><dd>");
    for (int i = 0; i < HALO_SENSOR_COUNT && !halo_sensors_are_exact(sensors); i++) {
        const halo_sensor_settings *sensor = &sensors->of[i];
        halo_text_printf(html, "%s%s ", i ? "; " : "", halo_sensor_keys[i].name);
        const bool reckoned = i == HALO_SENSOR_POSITION && sensors->dead_reckoning;
        if (reckoned)
            halo_text_add(html, sensor->noise > 0 ? "by dead reckoning, " : "by dead reckoning");
        if (sensor->noise > 0)
            halo_text_printf(html, "with noise of %.3g %s", sensor->noise, halo_sensor_keys[i].members->unit);
        else if (!reckoned)
            halo_text_add(html, "exact");
        if (sensor->rate > 0)
            halo_text_printf(html, " at %g Hz", sensor->rate);
        halo_text_add(html, sensor->dropout_rate > 0 ? ", with dropouts" : "");
        if (i == HALO_SENSOR_ATTITUDE && (sensors->heading_bias_deg[0] != 0 || sensors->heading_bias_deg[1] != 0)) {
            halo_text_add(html, " and a heading bias of ");
            write_range(html, sensors->heading_bias_deg, " degrees");
        }
    }
    halo_text_add(html, halo_sensors_are_exact(sensors) ? "Exact</dd>\n" : "</dd>\n");
}

static void write_actuators(const halo_actuator_settings *actuators, halo_text *html) {
    if (actuators->limit < 1)
        halo_text_printf(html, ", limited to commands of %g", actuators->limit);
    if (!isnan(actuators->lag[1])) {
        halo_text_add(html, ", with a lag of ");
        write_range(html, actuators->lag, " s");
    }
    if (actuators->delay > 0)
        halo_text_printf(html, ", %g s late", actuators->delay);
    write_scale(html, "thrust", actuators->gain);
}

void halo_report_plant(const halo_scenario *scenario, halo_text *html) {
    halo_text_add(html, "<dt>Vehicle</dt><dd>");
    halo_html_text(html, scenario->vehicle.name);
    halo_text_printf(html, ": %g kg", scenario->vehicle.mass);
    write_scale(html, "mass", scenario->mass_scale);
    write_scale(html, "volume", scenario->volume_scale);
    write_scale(html, "added mass", scenario->added_mass_scale);
    write_scale(html, "drag", scenario->drag_scale);
    halo_text_printf(html, "; %d thrusters", scenario->vehicle.thruster_count);
    write_actuators(&scenario->actuators, html);
    halo_text_add(html, "</dd>\n");
    if (scenario->fault.thruster_count > 0)
        write_fault(&scenario->fault, html);
    write_sensors(&scenario->sensors, html);
    halo_text_printf(html, "<dt>Water</dt><dd>%g kg/m&sup3;, current ", scenario->water_density);
    write_range(html, scenario->current.speed, " m/s");
    if (halo_has_gusts(&scenario->current))
        halo_text_printf(html, ", with gusts of %.2g m/s",
                         fmax(scenario->current.gust, scenario->current.vertical_gust));
    if (scenario->current.swing > 0)
        halo_text_printf(html, ", swinging by %g m/s every %g s", scenario->current.swing, scenario->current.period);
    if (scenario->disturbance_count > 0)
        halo_text_printf(html, "; %d disturbing load%s", scenario->disturbance_count,
                         scenario->disturbance_count == 1 ? "" : "s");
    halo_text_add(html, "</dd>\n");
}
