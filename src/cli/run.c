#include "run.h"

#include "folder.h"
#include "progress.h"
#include "ranks.h"

#include <string.h>
#include <unistd.h>

void cli_read_changes(const cli_arguments *arguments, cli_changes *given) {
    int count = arguments->setting_count;
    memcpy(given->settings, arguments->settings, count * sizeof *given->settings);
    if (arguments->value[OPTION_SEED]) {
        snprintf(given->seed, sizeof given->seed, "seed=%s", arguments->value[OPTION_SEED]);
        given->settings[count++] = given->seed;
    }
    if (arguments->value[OPTION_EPISODES]) {
        snprintf(given->episodes, sizeof given->episodes, "episodes=%s", arguments->value[OPTION_EPISODES]);
        given->settings[count++] = given->episodes;
    }
    given->changes = (halo_scenario_changes){arguments->value[OPTION_VEHICLE], arguments->value[OPTION_ROUTE],
                                             given->settings, count};
}

void cli_print_word(FILE *stream, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fprintf(stream, " %s", quote);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputs(quote, stream);
}

static bool can_resume(const char *folder) {
    static const char *const names[] = {"checkpoint.safetensors", "checkpoints", "checkpoint-parts", NULL};
    bool found = false;
    for (const char *const *name = names; *name; name++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder, *name);
        found |= access(path, F_OK) == 0;
    }
    return found;
}

static void print_resume_command(const cli_arguments *arguments, const char *folder) {
    if (!can_resume(folder)) {
        fputs("\nStopped before the first checkpoint. To start again, give the same command.\n", stderr);
        return;
    }
    fputs("\nStopped. To carry on from the last checkpoint:\n ", stderr);
    cli_print_word(stderr, arguments->words[0]);
    cli_print_word(stderr, arguments->words[1]);
    if (!arguments->value[OPTION_RESUME])
        cli_print_word(stderr, "--resume");
    if (!arguments->value[OPTION_OUT]) {
        cli_print_word(stderr, "--out");
        cli_print_word(stderr, folder);
    }
    for (int i = 2; i < arguments->word_count; i++)
        cli_print_word(stderr, arguments->words[i]);
    fputc('\n', stderr);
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
    halo_run_options options = {.threads = arguments->threads,
                                .out = folder,
                                .ranks = cli_ranks_for(arguments),
                                .resume = arguments->value[OPTION_RESUME],
                                .device = arguments->device};
    cli_progress line;
    cli_progress_attach(&line, &options);
    line.terminal &= cli_is_rank_zero();
    halo_results *results = NULL;
    const halo_status status = job(arguments, scenario, &options, &results, message);
    cli_progress_erase(&line);
    if (status == HALO_OK && results) {
        fputs(arguments->value[OPTION_JSON] ? halo_results_json(results) : halo_results_table(results), stdout);
        fflush(stdout);
        fprintf(stderr, "Report: %s/report.html\n", folder);
    }
    if (status == HALO_INTERRUPTED && arguments->resumable && cli_is_rank_zero()) {
        print_resume_command(arguments, folder);
        *message->text = '\0';
    }
    halo_results_free(results);
    return status;
}

halo_status cli_run_with(const cli_arguments *arguments, cli_job *job, const halo_scenario *scenario,
                         halo_message *message) {
    const char *out = arguments->value[OPTION_OUT];
    cli_folder folder = {0};
    halo_status status = out || !cli_is_rank_zero() ? HALO_OK : choose_folder(arguments, &folder, message);
    if (status == HALO_OK)
        status = halo_ranks_share(cli_ranks_for(arguments), folder.path, sizeof folder.path, message);
    if (status == HALO_OK)
        status = run_job(arguments, job, scenario, out ? out : folder.path, message);
    cli_folder_remove_if_empty(&folder);
    return status;
}

halo_status cli_run(const cli_arguments *arguments, cli_job *job, halo_message *message) {
    cli_changes given;
    cli_read_changes(arguments, &given);
    halo_scenario *scenario = NULL;
    halo_status status = halo_scenario_load(arguments->operands[0], &given.changes, &scenario, message);
    if (status == HALO_OK)
        status = cli_run_with(arguments, job, scenario, message);
    halo_scenario_free(scenario);
    return status;
}
