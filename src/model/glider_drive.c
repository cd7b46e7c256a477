#include "model/glider_drive.h"

halo_glider_input halo_glider_idle(const halo_glider *glider, double density) {
    const double *travel = glider->moving_mass_travel;
    return (halo_glider_input){.position = clamp(glider->moving_mass_zero, travel[0], travel[1]), .density = density};
}

static double approach(double from, double to, double rate, double time) {
    return isinf(rate) ? to : from + clamp(to - from, -rate * time, rate * time);
}

void halo_glider_drive(const halo_glider *glider, const double commands[2], double step, halo_glider_input input[3]) {
    const double *travel = glider->moving_mass_travel;
    const double position = travel[0] + (travel[1] - travel[0]) * (commands[1] + 1) / 2;
    const halo_glider_input start = input[2];
    for (int moment = 0; moment < 3; moment++) {
        input[moment] = start;
        input[moment].pump = approach(start.pump, commands[0], glider->pump_rate, moment * step / 2);
        input[moment].position = approach(start.position, position, glider->moving_mass_rate, moment * step / 2);
    }
    for (int moment = 0; moment < 3; moment++)
        input[moment].position_rate = (input[2].position - input[0].position) / step;
}

double halo_glider_mass_command(const halo_glider *glider, double position) {
    const double *travel = glider->moving_mass_travel;
    return 2 * (position - travel[0]) / (travel[1] - travel[0]) - 1;
}

void halo_glider_accelerations(const halo_glider_motion *x, const halo_glider_motion *rate,
                               double accelerations[HALO_GLIDE_CHANNELS]) {
    accelerations[HALO_GLIDE_DEPTH] =
        rate->heave * cos(x->pitch) - rate->surge * sin(x->pitch) - x->pitch_rate * rate->distance;
    accelerations[HALO_GLIDE_PITCH] = rate->pitch_rate;
}

halo_glider_response halo_glider_response_at(const halo_glider_model *model, const halo_glider_motion *x,
                                             double density) {
    const halo_glider_input idle = {.position = model->moving_mass_zero, .density = density};
    halo_glider_input pumped = idle, slid = idle;
    pumped.pump += 1;
    slid.position += 1;
    const halo_glider_motion rate = glider_rate(model, HALO_GLIDER_SIMPLIFIED, x, &idle);
    const halo_glider_motion pumped_rate = glider_rate(model, HALO_GLIDER_SIMPLIFIED, x, &pumped);
    halo_glider_response response = {.rate = {rate.depth, rate.pitch}};
    response.mass_gain = glider_rate(model, HALO_GLIDER_SIMPLIFIED, x, &slid).pitch_rate - rate.pitch_rate;
    halo_glider_accelerations(x, &rate, response.drift);
    halo_glider_accelerations(x, &pumped_rate, response.pump_gain);
    for (int i = 0; i < HALO_GLIDE_CHANNELS; i++)
        response.pump_gain[i] -= response.drift[i];
    return response;
}

double halo_glider_steady_sink_rate(const halo_glider *glider, double density, double pitch, double pump) {
    const halo_glider_model model = glider_model_of(glider);
    const double weight = HALO_GRAVITY * glider_net_mass(&model, 0, &(halo_glider_input){pump, .density = density});
    if (weight * pitch >= 0)
        return 0;
    /* Lift and drag must add up to a vertical force. Bisect on the slope of the path, between level and vertical. */
    double shallow = 0, steep = copysign(HALO_PI / 2, weight), drag = 0, lift = 0;
    for (int i = 0; i < 50; i++) {
        const double slope = (shallow + steep) / 2, attack = slope + pitch;
        drag = model.drag + model.induced_drag * attack * attack;
        lift = model.lift + model.lift_slope * attack;
        if (lift * sin(slope) < drag * cos(slope))
            shallow = slope;
        else
            steep = slope;
    }
    return sqrt(fabs(weight) / hypot(drag, lift)) * sin(steep);
}
