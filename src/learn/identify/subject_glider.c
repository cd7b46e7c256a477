#include "learn/identify/subject.h"

#include "io/glider_file.h"

#include <stdio.h>

#define STEP 1.1           /* s: a glider's quickest motion, in pitch, takes some seconds */
#define LEAST_PUMPING 0.02 /* of the pump's setting */

/* The typical sizes are a 60 kg glider's, and `k` scales them. */
static void vary_hydrodynamics(halo_subject *s, double k) {
    const halo_glider *g = &s->start.glider;
    halo_subject_vary(s, "drag", "kg/m", &g->drag, 5 * k, 0.05 * k, 100 * k);
    halo_subject_vary(s, "induced_drag", "kg/m/rad^2", &g->induced_drag, 150 * k, 0, 3000 * k);
    halo_subject_vary(s, "lift_slope", "kg/m/rad", &g->lift_slope, 150 * k, 5 * k, 2000 * k);
    halo_subject_vary(s, "moment", "kg", &g->moment, 2 * k, -50 * k, 50 * k);
    halo_subject_vary(s, "moment_slope", "kg/rad", &g->moment_slope, 50 * k, -1000 * k, 0);
    halo_subject_vary(s, "pitch_damping", "kg s/rad", &g->pitch_damping, 50 * k, -1000 * k, 0);
    halo_subject_vary(s, "pitch_inertia", "kg m^2", &g->pitch_inertia, 15 * k, 2 * k, 300 * k);
    halo_subject_vary(s, "heave_added_mass", "kg", &g->heave_added_mass, 50 * k, 0, 500 * k);
}

static void vary_as_the_paper(halo_subject *s, double k) {
    const halo_glider *g = &s->start.glider;
    halo_subject_vary(s, "surge_added_mass", "kg", &g->surge_added_mass, 10 * k, 0, 100 * k);
    halo_subject_vary(s, "lift", "kg/m", &g->lift, 5 * k, -50 * k, 50 * k);
    halo_subject_vary(s, "depth_gain", "kg/m", &g->depth_gain, 1e-3 * k, -0.05 * k, 0.05 * k);
}

/* A real glider's trim and sensors. Its wings are symmetric and its added mass in surge is slight, so those stay. The
 * buoyancy that changes with depth acts on the whole hull, and not at the pump. */
static void vary_for_the_field(halo_subject *s, double k) {
    const halo_glider *g = &s->start.glider;
    halo_subject_vary(s, "excess_mass", "kg", &g->excess_mass, 0.1 * k, -3 * k, 3 * k);
    halo_subject_vary(s, "compressibility", "1/Pa", &g->compressibility, 4e-9, -1e-7, 1e-7);
    halo_subject_vary(s, "moving_mass_zero", "m", &g->moving_mass_zero, 0.01, -0.2, 0.2);
    halo_subject_vary(s, "moving_mass_drop", "m", &g->moving_mass_drop, 0.03, 1e-3, 0.5);
    halo_subject_vary(s, "pump_arm", "m", &g->pump_arm, 0.5, -2, 2);
    halo_subject_vary(s, "sensor_position", "m", &s->start.sensor_position, 0.5, -2, 2);
    halo_subject_vary(s, "pitch_delay", "s", &s->start.pitch_delay, 1, -4, 4);
}

static halo_status prepare(halo_subject *subject, const char *vehicle, halo_notes *notes, halo_message *message) {
    const halo_glider *glider = &subject->start.glider;
    HALO_TRY(halo_glider_load(vehicle, &subject->start.glider, message));
    subject->name = glider->name;
    subject->step = STEP;
    subject->output_count = HALO_GLIDER_OUTPUTS;
    subject->outputs[HALO_OUTPUT_DEPTH] = (halo_output){"depth", "m", 0.3};
    subject->outputs[HALO_OUTPUT_PITCH] = (halo_output){"pitch", "rad", 0.015};
    halo_dives_describe(subject);
    vary_hydrodynamics(subject, glider->mass / 60);
    (subject->settings.fit == HALO_FIT_PAPER ? vary_as_the_paper : vary_for_the_field)(subject, glider->mass / 60);
    halo_note(notes,
              "The mass of %g kg and the moving mass of %g kg are taken from %s; the moments scale with the latter.",
              glider->mass, glider->moving_mass, glider->name);
    return HALO_OK;
}

static halo_status check_excitation(const halo_subject *subject, const halo_record *record, const char *path,
                                    halo_message *message) {
    double least = INFINITY, most = -INFINITY;
    for (const halo_piece *dive = record->pieces; dive < record->pieces + record->piece_count; dive++)
        for (int row = dive->first; row < dive->first + dive->count; row++) {
            least = fmin(least, record->inputs[(size_t)row * HALO_GLIDER_INPUTS + HALO_INPUT_PUMP]);
            most = fmax(most, record->inputs[(size_t)row * HALO_GLIDER_INPUTS + HALO_INPUT_PUMP]);
        }
    if (most - least < LEAST_PUMPING)
        return halo_refuse(message,
                           "%s: no excitation: the ballast changes by only %.2g cm^3 under water, so drag cannot be "
                           "told from buoyancy; give a log with a descent and a climb",
                           path, 1e6 * (most - least) * subject->start.glider.pump_volume);
    return HALO_OK;
}

static void expand(const halo_candidate *candidate, void *set) {
    *(halo_glider_set *)set =
        (halo_glider_set){glider_model_of(&candidate->glider), candidate->sensor_position, candidate->pitch_delay};
}

static void predict(const halo_subject *subject, const halo_predictor *predictor, halo_prediction_job *job) {
    job->equations = subject->start.glider.equations;
    predictor->glider(job);
}

static void write_file(const halo_candidate *candidate, halo_text *yaml) {
    halo_glider glider = candidate->glider;
    snprintf(glider.name, sizeof glider.name, "%.56s-fitted", candidate->glider.name);
    snprintf(glider.description, sizeof glider.description, "%s, fitted to a log", candidate->glider.name);
    halo_glider_write(&glider, yaml);
}

const halo_subject_kind halo_glider_kind = {
    .piece = "dive",
    .keys = halo_glider_identify_keys,
    .prepare = prepare,
    .cut = halo_dives_cut,
    .check_excitation = check_excitation,
    .set_size = sizeof(halo_glider_set),
    .expand = expand,
    .predict = predict,
    .write = write_file,
};
