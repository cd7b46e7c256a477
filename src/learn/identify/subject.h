/* What identification fits: a vehicle, the parameters of it that are free, and the logs of its kind. */
#ifndef HALO_LEARN_IDENTIFY_SUBJECT_H
#define HALO_LEARN_IDENTIFY_SUBJECT_H

#include "base/arena.h"
#include "base/keys.h"
#include "base/text.h"
#include "io/log.h"
#include "learn/identify/least_squares.h"
#include "sim/predict.h"

enum { HALO_FIT_FIELD, HALO_FIT_PAPER };
enum { HALO_SCALE_RIGHTING, HALO_SCALE_BUOYANCY, HALO_SCALE_THRUST };

typedef struct {
    int fit, scale, starts, folds, seed;
    double surface, window, gap;
    char hold[1024];
} halo_identify_settings;

extern const halo_key halo_glider_identify_keys[], halo_thruster_identify_keys[];

/* A glider or a thruster-driven vehicle, with what a fit finds beside its file's keys. */
typedef struct {
    halo_glider glider;
    double sensor_position; /* m forward */
    double pitch_delay;     /* s */
    halo_vehicle vehicle;
    double net_buoyancy; /* N */
    double thrust_gain, thruster_lag;
    double current[2];             /* north, east */
    double shift[HALO_STATE_SIZE]; /* of a piece's starting state */
} halo_candidate;

typedef struct {
    char name[32];
    const char *unit;
    size_t offset; /* of its double in a halo_candidate */
    double low, high;
    double size;  /* a large change in it, by which it is scaled */
    double least; /* a value under this counts as this in judging whether it is determined */
} halo_unknown;

typedef struct {
    const char *name, *unit;
    double noise; /* a typical error, for the first weights */
} halo_output;

typedef struct halo_subject halo_subject;

/* One kind of vehicle. */
typedef struct {
    const char *piece; /* what a piece of its logs is called */
    const halo_key *keys;
    /* Loads `start` and sets the rest of the subject, but for the outputs. */
    halo_status (*prepare)(halo_subject *subject, const char *vehicle, halo_notes *notes, halo_message *message);
    /* Cuts a log into pieces, or refuses one that has none. The first log sets the outputs. Sources that go unused are
     * cleared. */
    halo_status (*cut)(halo_subject *subject, halo_log *log, const char *path, halo_arena *memory, halo_record *record,
                       halo_notes *notes, halo_message *message);
    /* Refuses a record whose inputs hardly move. */
    halo_status (*check_excitation)(const halo_subject *subject, const halo_record *record, const char *path,
                                    halo_message *message);
    size_t set_size;
    /* Makes a float64 set of sim/predict.h. */
    void (*expand)(const halo_candidate *candidate, void *set);
    void (*predict)(const halo_subject *subject, const halo_predictor *predictor, halo_prediction_job *job);
    void (*write)(const halo_candidate *candidate, halo_text *yaml);
} halo_subject_kind;

extern const halo_subject_kind halo_glider_kind, halo_thruster_kind;

struct halo_subject {
    const halo_subject_kind *kind;
    halo_identify_settings settings;
    const char *name; /* of the starting vehicle */
    halo_candidate start;
    int parameter_count, output_count;
    halo_unknown parameters[HALO_MAX_UNKNOWNS];
    halo_output outputs[HALO_MAX_OUTPUTS];
    halo_log_format format;
    halo_channel channels[HALO_LOG_MAX_CHANNELS];
    double step; /* the longest in fitting, s */
    /* With thrusters. */
    int shift_count, shifts[HALO_STATE_SIZE]; /* the parts of the starting state that each piece fits for itself */
    halo_vehicle without_lag;
    halo_frame frame;
    char command_names[HALO_MAX_THRUSTERS + 1][16];
};

static inline double *halo_unknown_in(halo_candidate *candidate, const halo_unknown *parameter) {
    return (double *)((char *)candidate + parameter->offset);
}

static inline double halo_unknown_of(const halo_candidate *candidate, const halo_unknown *parameter) {
    return *(const double *)((const char *)candidate + parameter->offset);
}

/* Lets the fit vary `member` of subject->start, within bounds that are widened to hold its value. `typical` is a usual
 * size. */
void halo_subject_vary(halo_subject *subject, const char *name, const char *unit, const double *member, double typical,
                       double low, double high);
/* Takes out the parameters that the setting `hold` names. */
halo_status halo_subject_hold(halo_subject *subject, halo_message *message);

/* The cuts of the two kinds. */
halo_status halo_dives_cut(halo_subject *subject, halo_log *log, const char *path, halo_arena *memory,
                           halo_record *record, halo_notes *notes, halo_message *message);
halo_status halo_windows_cut(halo_subject *subject, halo_log *log, const char *path, halo_arena *memory,
                             halo_record *record, halo_notes *notes, halo_message *message);
/* Each sets the subject's format. */
void halo_dives_describe(halo_subject *subject);
void halo_windows_describe(halo_subject *subject);

#endif
