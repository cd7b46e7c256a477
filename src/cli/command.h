/* A command of the `halocline` program, and its parsed arguments. The program uses only the public API. */
#ifndef HALO_CLI_COMMAND_H
#define HALO_CLI_COMMAND_H

#include <halocline/ardusub.h>
#include <halocline/halocline.h>
#include <stdio.h>

typedef enum {
    OPTION_CONTROLLER,
    OPTION_METHOD,
    OPTION_RESUME,
    OPTION_QUICK,
    OPTION_SEEDS,
    OPTION_DEVICE,
    OPTION_FORMAT,
    OPTION_SCENARIO,
    OPTION_VEHICLE,
    OPTION_ROUTE,
    OPTION_VALIDATE,
    OPTION_CTD,
    OPTION_COLUMN,
    OPTION_EPISODES,
    OPTION_SEED,
    OPTION_SET,
    OPTION_CURRENT,
    OPTION_DENSITY,
    OPTION_LISTEN,
    OPTION_CONNECT,
    OPTION_ANCHOR,
    OPTION_DIRECTIONS,
    OPTION_IDS,
    OPTION_SHADOW,
    OPTION_THREADS,
    OPTION_OUT,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT
} cli_option;

#define TAKES(option) (1U << OPTION_##option)
/* What every command that flies a scenario takes. */
#define TAKES_RUN_OPTIONS                                                                                       \
    (TAKES(VEHICLE) | TAKES(ROUTE) | TAKES(EPISODES) | TAKES(SEED) | TAKES(SET) | TAKES(THREADS) | TAKES(OUT) | \
     TAKES(JSON))

enum { CLI_MAX_SETTINGS = 256 };

typedef struct {
    cli_option option;
    const char *value;
    bool before_operand; /* the next word is not an option */
} cli_repeated;

typedef struct {
    int word_count;
    char **words; /* the whole command line */
    int operand_count;
    char **operands;
    const char *value[OPTION_COUNT]; /* NULL if not given; "" for a flag */
    int threads;                     /* 0 if not given */
    halo_device device;
    bool resumable; /* the command takes --resume */
    int setting_count;
    const char *settings[CLI_MAX_SETTINGS]; /* each --set, in order */
    int repeated_count;
    cli_repeated repeated[CLI_MAX_SETTINGS]; /* each --controller, --validate, --ctd and --column */
} cli_arguments;

typedef struct {
    const char *name, *usage, *summary, *details;
    int least_operands, most_operands;
    unsigned options;
    halo_status (*run)(const cli_arguments *arguments, halo_message *message);
} cli_command;

extern const cli_command cli_list, cli_show, cli_check, cli_replay, cli_simulate, cli_train, cli_compare, cli_study,
    cli_identify, cli_import, cli_export, cli_sitl, cli_pilot, cli_bench;

/* words[1] is the command's name. */
halo_status cli_parse(const cli_command *command, int word_count, char **words, cli_arguments *arguments,
                      halo_message *message);
void cli_print_help(const cli_command *command);
/* To standard error. It has the form of the library's `note` callbacks. */
void cli_print_note(const char *text, void *unused);
/* Reads exactly `count` finite numbers, separated by commas. */
bool cli_read_numbers(const char *text, int count, double *numbers);
/* --current and --density */
halo_status cli_read_water(const cli_arguments *arguments, halo_replay_options *water, halo_message *message);
halo_status cli_read_directions(const cli_arguments *arguments, halo_motor_directions *directions,
                                halo_message *message);

/* Fills the message, and has the value of `status`. */
#define cli_error(status, message, ...) (snprintf((message)->text, sizeof(message)->text, __VA_ARGS__), status)
#define cli_refuse(message, ...) cli_error(HALO_BAD_INPUT, message, __VA_ARGS__)

#endif
