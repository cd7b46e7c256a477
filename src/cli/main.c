#include "command.h"
#include "ranks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const cli_command *const commands[] = {&cli_list,   &cli_show,    &cli_check, &cli_replay,   &cli_simulate,
                                              &cli_train,  &cli_compare, &cli_study, &cli_identify, &cli_import,
                                              &cli_export, &cli_sitl,    &cli_pilot, &cli_bench,    NULL};

static void print_overview(FILE *stream) {
    fputs("Halocline simulates underwater vehicles, and trains and evaluates their controllers.\n\n"
          "Usage: halocline COMMAND [ARGUMENTS]\n\nCommands:\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n`halocline COMMAND --help` gives a command's options, and `halocline --version` the version. Try:\n"
          "  halocline simulate track --controller pid\n",
          stream);
}

static halo_status run_command(const cli_command *command, int count, char **words, halo_message *message) {
    cli_arguments arguments;
    const halo_status status = cli_parse(command, count, words, &arguments, message);
    if (status != HALO_OK)
        return status;
    if (!cli_is_rank_zero() && (arguments.value[OPTION_HELP] || !cli_ranks_for(&arguments)))
        return HALO_OK;
    if (!arguments.value[OPTION_HELP])
        return command->run(&arguments, message);
    cli_print_help(command);
    return HALO_OK;
}

static halo_status dispatch(int count, char **words, halo_message *message) {
    const char *widest = getenv("HALOCLINE_ISA");
    halo_message reason;
    if (widest && *widest && halo_instruction_set_limit(widest, &reason) != HALO_OK)
        return cli_refuse(message, "HALOCLINE_ISA: %.900s", reason.text);
    const halo_status status = cli_ranks_join(count, words, message);
    if (status != HALO_OK)
        return status;
    if (count < 2) {
        if (cli_is_rank_zero())
            print_overview(stderr);
        return cli_refuse(message, "give a command");
    }
    const char *name = words[1];
    for (const cli_command *const *command = commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return run_command(*command, count, words, message);
    if (!cli_is_rank_zero())
        return HALO_OK;
    if (strcmp(name, "--version") == 0)
        printf("halocline %s\n", halo_version());
    else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_overview(stdout);
    else
        return cli_refuse(message, "\"%s\" is not a command; see `halocline --help`", name);
    return HALO_OK;
}

int main(int count, char **words) {
    halo_message message = {""};
    halo_status status = dispatch(count, words, &message);
    if (status == HALO_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = cli_error(HALO_FAILED, &message, "cannot write to standard output: %s", strerror(errno));
    const bool explained = status != HALO_OK && !*message.text, speaks = cli_is_rank_zero();
    status = cli_ranks_finish(status, &message);
    if (status != HALO_OK && speaks && !explained)
        fprintf(stderr, "halocline: %s\n", message.text);
    cli_ranks_leave();
    if (!speaks) /* a launcher would end rank 0 at once, and perhaps before it is heard */
        return HALO_OK;
    return status == HALO_INTERRUPTED ? HALO_FAILED : (int)status;
}
