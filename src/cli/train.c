#include "run.h"

#include <string.h>

/* Prints a word so that a POSIX shell reads it back unchanged. */
static void print_word(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fprintf(stderr, " %s", quote);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stderr);
        else
            fputc(*word, stderr);
    fputs(quote, stderr);
}

static void print_resume_command(const cli_arguments *arguments, const char *folder) {
    fputs("\nStopped. To carry on from the last checkpoint:\n ", stderr);
    print_word(arguments->words[0]);
    print_word(arguments->words[1]);
    if (!arguments->value[OPTION_RESUME])
        print_word("--resume");
    if (!arguments->value[OPTION_OUT]) {
        print_word("--out");
        print_word(folder);
    }
    for (int i = 2; i < arguments->word_count; i++)
        print_word(arguments->words[i]);
    fputc('\n', stderr);
}

static halo_status learn(const cli_arguments *arguments, const halo_scenario *scenario, const halo_run_options *options,
                         halo_results **results, halo_message *message) {
    const bool resume = arguments->value[OPTION_RESUME];
    const halo_status status = halo_train(scenario, arguments->value[OPTION_METHOD], resume, options, results, message);
    if (status == HALO_INTERRUPTED) {
        print_resume_command(arguments, options->out);
        *message->text = '\0';
    }
    return status;
}

static halo_status train(const cli_arguments *arguments, halo_message *message) {
    const char *device = arguments->value[OPTION_DEVICE];
    if (device && strcmp(device, "cuda") == 0)
        return cli_refuse(message, "--device cuda: this build has no CUDA back end; use --device cpu");
    if (device && strcmp(device, "cpu") != 0)
        return cli_refuse(message, "--device is \"%s\"; use --device cpu", device);
    return cli_run(arguments, learn, message);
}

const cli_command cli_train = {
    .name = "train",
    .usage = "train SCENARIO [OPTIONS]",
    .summary = "Train a controller, evaluate it beside the classical ones, and write a report",
    .details =
        "SCENARIO is a stock name or a YAML file. The controller is saved as controller.safetensors in the run's\n"
        "folder. Ctrl-C stops training and prints the command that resumes it. Examples:\n"
        "  halocline train track-obstacles --method odarrl\n"
        "  halocline train track --vehicle my-rov.yaml --seed 2\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(METHOD) | TAKES(RESUME) | TAKES(DEVICE) | TAKES_RUN_OPTIONS,
    .run = train,
};
