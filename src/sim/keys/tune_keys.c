#include "sim/keys/tune_settings.h"

#define TUNE(member) HALO_KEY(halo_tune_settings, member)

const halo_key halo_tune_keys[] = {
    {TUNE(controller), .fallback = "\"\"", .help = "The classical controller to tune; if empty, the task's first"},
    {TUNE(keys), .fallback = "\"\"",
     .help = "Those of its keys to search, separated by commas; if empty, all its gains"},
    {TUNE(metrics), .fallback = "\"\"",
     .help = "What to minimise, separated by commas, such as rmse.x or energy; if empty, the task's errors"},
    {TUNE(generations), HALO_WITHIN(1, 10000), .fallback = "40", .help = "Of the search"},
    {TUNE(population), HALO_WITHIN(4, HALO_MAX_TUNE_POPULATION), .otherwise = "4 + 3 ln(numbers searched)",
     .help = "Candidates in a generation"},
    {TUNE(episodes), HALO_WITHIN(1, 10000), .otherwise = "the scenario's, up to 16",
     .help = "That every candidate flies; evaluation uses others"},
    {TUNE(spread), HALO_WITHIN(1.01, 100), .fallback = "2",
     .help = "The factor by which the first candidates' values typically differ from the scenario's"},
    {TUNE(reach), HALO_WITHIN(1.01, 1e6), .fallback = "100", .help = "The largest factor by which a value may differ"},
    {TUNE(command_rate), .unit = "1/s", HALO_WITHIN(0, 1e4), .fallback = "0.5",
     .help = "How fast commands may change on average without penalty, unless the untuned controller's are faster"},
    {0},
};
