#include "run.h"

#include "folder.h"
#include "progress.h"

#include <string.h>

static halo_status load_scenario(const cli_arguments *arguments, halo_scenario **scenario, halo_message *message) {
    const char *settings[CLI_MAX_SETTINGS + 2];
    int count = arguments->setting_count;
    memcpy(settings, arguments->settings, count * sizeof *settings);
    char seed[128], episodes[128];
    if (arguments->value[OPTION_SEED]) {
        snprintf(seed, sizeof seed, "seed=%s", arguments->value[OPTION_SEED]);
        settings[count++] = seed;
    }
    if (arguments->value[OPTION_EPISODES]) {
        snprintf(episodes, sizeof episodes, "episodes=%s", arguments->value[OPTION_EPISODES]);
        settings[count++] = episodes;
    }
    const halo_scenario_changes changes = {arguments->value[OPTION_VEHICLE], arguments->value[OPTION_ROUTE], settings,
                                           count};
    return halo_scenario_load(arguments->operands[0], &changes, scenario, message);
}

static halo_status choose_folder(const cli_arguments *arguments, cli_folder *folder, halo_message *message) {
    const char *command = arguments->words[1], *scenario = arguments->operands[0];
    if (!arguments->value[OPTION_RESUME])
        return cli_folder_make(command, scenario, folder, message);
    const halo_status status = cli_folder_find_unfinished(command, scenario, folder, message);
    if (status == HALO_OK)
        fprintf(stderr, "Resuming %s\n", folder->path);
    return status;
}

static halo_status run_job(const cli_arguments *arguments, cli_job *job, const halo_scenario *scenario,
                           const char *folder, halo_message *message) {
    halo_run_options options = {.threads = arguments->threads, .out = folder};
    cli_progress line;
    cli_progress_attach(&line, &options);
    halo_results *results = NULL;
    const halo_status status = job(arguments, scenario, &options, &results, message);
    cli_progress_erase(&line);
    if (status == HALO_OK) {
        fputs(arguments->value[OPTION_JSON] ? halo_results_json(results) : halo_results_table(results), stdout);
        fflush(stdout);
        fprintf(stderr, "Report: %s/report.html\n", folder);
    }
    halo_results_free(results);
    return status;
}

halo_status cli_run(const cli_arguments *arguments, cli_job *job, halo_message *message) {
    const char *out = arguments->value[OPTION_OUT];
    halo_scenario *scenario = NULL;
    cli_folder folder = {0};
    halo_status status = load_scenario(arguments, &scenario, message);
    if (status == HALO_OK && !out)
        status = choose_folder(arguments, &folder, message);
    if (status == HALO_OK)
        status = run_job(arguments, job, scenario, out ? out : folder.path, message);
    cli_folder_remove_if_empty(&folder);
    halo_scenario_free(scenario);
    return status;
}
