#include "learn/identify/subject.h"

#include "io/suggest.h"

#include <stdio.h>
#include <string.h>

#define SETTING(member) HALO_KEY(halo_identify_settings, member)
#define COMMON_KEYS                                                                                                   \
    {SETTING(starts), HALO_WITHIN(1, 100), .fallback = "4",                                                           \
     .help = "The vehicle as given, then random changes of it"},                                                      \
        {SETTING(seed), HALO_WITHIN(0, 2147483647), .fallback = "1", .help = "Of those changes"},                     \
        {SETTING(folds), HALO_WITHIN(0, 20), .fallback = "3",                                                         \
         .help = "Parts of the log, each predicted by a fit to the others; 0 for none"},                              \
        {SETTING(hold), .fallback = "\"\"", .help = "Parameters that keep the vehicle's values, between commas"}, {   \
        SETTING(gap), .unit = "s", HALO_ABOVE(0, 1000), .otherwise = "ten times the usual time between measurements", \
                      .help = "A longer silence splits the log"                                                       \
    }

static const char *const fits[] = {"field", "paper", NULL}, *const scales[] = {"righting", "buoyancy", "thrust", NULL};

const halo_key halo_glider_identify_keys[] = {
    COMMON_KEYS,
    {HALO_KEY_AS(CHOICE, halo_identify_settings, fit), .choices = fits, .fallback = "field",
     .help = "The paper's has 11 parameters, adds metres to radians, and compares the full and simplified equations"},
    {SETTING(surface), .unit = "m", HALO_WITHIN(0, 1000), .fallback = "3",
     .help = "Dives are what lies below this depth"},
    {0},
};

const halo_key halo_thruster_identify_keys[] = {
    COMMON_KEYS,
    {HALO_KEY_AS(CHOICE, halo_identify_settings, scale), .choices = scales, .fallback = "righting",
     .help = "The load that the vehicle's file has right, which sets the scale of all others"},
    {SETTING(window), .unit = "s", HALO_ABOVE(0, 1000), .fallback = "2",
     .help = "How long the model flies before it starts again from the measured state"},
    {0},
};

void halo_subject_vary(halo_subject *subject, const char *name, const char *unit, const double *member, double typical,
                       double low, double high) {
    halo_unknown *parameter = &subject->parameters[subject->parameter_count++];
    *parameter = (halo_unknown){.unit = unit,
                                .offset = (size_t)((const char *)member - (const char *)&subject->start),
                                .low = fmin(low, *member),
                                .high = fmax(high, *member),
                                .size = fmax(typical, fabs(*member)),
                                .least = low < 0 && high > 0 ? typical : typical / 4};
    snprintf(parameter->name, sizeof parameter->name, "%s", name);
}

/* "added_mass" names "added_mass.surge" and its like. */
static bool is_named(const halo_unknown *parameter, const char *name) {
    const size_t length = strlen(name);
    return strncmp(parameter->name, name, length) == 0 && strchr(".", parameter->name[length]);
}

static halo_status hold_named(halo_subject *subject, const char *name, halo_message *message) {
    halo_suggestion suggestion = {.typed = name};
    int kept = 0;
    for (int i = 0; i < subject->parameter_count; i++) {
        halo_suggest(&suggestion, subject->parameters[i].name);
        if (!is_named(&subject->parameters[i], name))
            subject->parameters[kept++] = subject->parameters[i];
    }
    if (kept == subject->parameter_count)
        return halo_refuse(message, "hold names %s, which is not being fitted; the nearest that is, is %s", name,
                           suggestion.nearest);
    subject->parameter_count = kept;
    return kept > 0 ? HALO_OK : halo_refuse(message, "hold names every parameter; leave one to fit");
}

halo_status halo_subject_hold(halo_subject *subject, halo_message *message) {
    char list[sizeof subject->settings.hold], *rest = NULL;
    memcpy(list, subject->settings.hold, sizeof list);
    for (const char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest))
        HALO_TRY(hold_named(subject, name, message));
    return HALO_OK;
}
