#include "command.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024, FIRST_OPTION_CODE = 256 /* past the codes of short options */ };

static const struct {
    const char *name, *value, *help; /* a flag's value is "" */
} options[OPTION_COUNT] = {
    [OPTION_CONTROLLER] = {"controller", "C", "a stock controller's name or a trained controller's file"},
    [OPTION_METHOD] = {"method", "M", "how to train; `halocline list` names the methods"},
    [OPTION_RESUME] = {"resume", "", "carry on an unfinished run: that in --out, else this scenario's newest in runs/"},
    [OPTION_QUICK] = {"quick", "", "the smaller version that the study defines"},
    [OPTION_SEEDS] = {"seeds", "N", "how many seeds to train each controller with (default: the study's)"},
    [OPTION_DEVICE] = {"device", "NAME", "cpu (the default), or cuda in a build that has it"},
    [OPTION_FORMAT] = {"format", "F", "c (the default) or onnx"},
    [OPTION_SCENARIO] = {"scenario", "S",
                         "a stock name or a YAML file (default: a trained controller's own, else a stock one)"},
    [OPTION_VEHICLE] = {"vehicle", "V",
                        "a stock name, or a YAML, SDF or URDF file, in place of the scenario's vehicle"},
    [OPTION_ROUTE] = {"route", "FILE", "your route: CSV (north,east,down or lat,lon,depth), YAML, .plan or QGC WPL"},
    [OPTION_VALIDATE] = {"validate", "LOG2",
                         "a log to predict but not to fit; repeat it, or quote a pattern, for several files"},
    [OPTION_CTD] = {"ctd", "FILE",
                    "a CTD's record or a profile, for the water's density; may be repeated or a pattern"},
    [OPTION_COLUMN] = {"column", "C=TITLE",
                       "read a channel from that column: depth=Z, or depth=-Z:ft to reverse it and give a unit"},
    [OPTION_EPISODES] = {"episodes", "N", "how many episodes to evaluate (default: the scenario's)"},
    [OPTION_SEED] = {"seed", "S", "the same seed gives the same results (default: the scenario's)"},
    [OPTION_SET] = {"set", "KEY=VALUE", "change a scenario key, such as 'current.speed=[0.1, 0.2]'; may be repeated"},
    [OPTION_CURRENT] = {"current", "N,E,D", "the water's velocity north, east and down, in m/s (default: 0,0,0)"},
    [OPTION_DENSITY] = {"density", "RHO", "the water's density in kg/m^3 (default: the vehicle's water_density)"},
    [OPTION_LISTEN] = {"listen", "ADDRESS", "HOST:PORT to listen on, by UDP (default: 127.0.0.1:9002)"},
    [OPTION_CONNECT] = {"connect", "ADDRESS", "the autopilot: udpin:HOST:PORT, udpout:HOST:PORT or tcp:HOST:PORT"},
    [OPTION_ANCHOR] = {"anchor", "PLACE",
                       "where the route lies: `here`, or its origin as N,E,D in the autopilot's frame"},
    [OPTION_DIRECTIONS] = {"directions", "D", "the autopilot's MOT_n_DIRECTION, as in 1,-1,1,1,-1,1 (default: all 1)"},
    [OPTION_IDS] = {"ids", "V,G", "MAVLink system ids of the vehicle and its ground station (default: 1,255)"},
    [OPTION_SHADOW] = {"shadow", "", "send nothing; only log the flight and what the controller would do"},
    [OPTION_THREADS] = {"threads", "N", "how many threads to use (default: one a core)"},
    [OPTION_OUT] = {"out", "DIR", "the folder for the run's files (default: a new one in runs/)"},
    [OPTION_JSON] = {"json", "", "print one JSON object in place of the table"},
    [OPTION_HELP] = {"help", "", "print this text"},
};

static bool takes(const cli_command *command, int option) { return (command->options | TAKES(HELP)) & (1U << option); }

void cli_print_help(const cli_command *command) {
    printf("Usage: halocline %s\n\n%s.\n\n%s\nOptions:\n", command->usage, command->summary, command->details);
    for (int i = 0; i < OPTION_COUNT; i++) {
        char form[32];
        snprintf(form, sizeof form, "--%s %s", options[i].name, options[i].value);
        if (takes(command, i))
            printf("  %-17s %s\n", form, options[i].help);
    }
}

void cli_print_note(const char *text, void *unused) {
    (void)unused;
    fprintf(stderr, "Note: %s\n", text);
}

bool cli_read_numbers(const char *text, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

halo_status cli_read_water(const cli_arguments *arguments, halo_replay_options *water, halo_message *message) {
    const char *current = arguments->value[OPTION_CURRENT], *density = arguments->value[OPTION_DENSITY];
    water->note = cli_print_note;
    if (current && !cli_read_numbers(current, 3, water->current))
        return cli_refuse(message, "--current is \"%s\"; give north, east and down in m/s, such as 0.3,0,0", current);
    if (density && !(cli_read_numbers(density, 1, &water->water_density) && water->water_density > 0))
        return cli_refuse(message, "--density is \"%s\"; give the water's density in kg/m^3, such as 1025", density);
    return HALO_OK;
}

halo_status cli_read_directions(const cli_arguments *arguments, halo_motor_directions *directions,
                                halo_message *message) {
    const char *text = arguments->value[OPTION_DIRECTIONS];
    for (directions->count = text ? 1 : 0; text && !cli_read_numbers(text, directions->count, directions->of);)
        if (++directions->count > HALO_MAX_THRUSTERS)
            return cli_refuse(message, "--directions is \"%s\"; give 1 or -1 for each motor, with commas between",
                              text);
    return HALO_OK;
}

static halo_status store(const cli_command *command, int option, const char *value, cli_arguments *arguments,
                         halo_message *message) {
    if (!takes(command, option))
        return cli_refuse(message, "%s does not take --%s; see `halocline %s --help`", command->name,
                          options[option].name, command->name);
    if (*options[option].value && (!value || !*value))
        return cli_refuse(message, "--%s needs a value: %s", options[option].name, options[option].help);
    arguments->value[option] = value ? value : "";
    if (option == OPTION_SET) {
        if (arguments->setting_count == CLI_MAX_SETTINGS)
            return cli_refuse(message, "--set is given over %d times; put the keys in a scenario file",
                              CLI_MAX_SETTINGS);
        arguments->settings[arguments->setting_count++] = value;
    }
    if (option == OPTION_CONTROLLER || option == OPTION_VALIDATE || option == OPTION_CTD || option == OPTION_COLUMN) {
        if (arguments->repeated_count == CLI_MAX_SETTINGS)
            return cli_refuse(message,
                              "over %d files and columns are given by options; quote a pattern, such as 'day2/*.csv'",
                              CLI_MAX_SETTINGS);
        const char *next = arguments->words[optind + 1];
        arguments->repeated[arguments->repeated_count++] = (cli_repeated){option, value, next && *next != '-'};
    }
    return HALO_OK;
}

static halo_status read_threads(cli_arguments *arguments, halo_message *message) {
    const char *text = arguments->value[OPTION_THREADS];
    double threads = 0;
    if (text &&
        !(cli_read_numbers(text, 1, &threads) && threads >= 1 && threads <= MAX_THREADS && threads == floor(threads)))
        return cli_refuse(message, "--threads is \"%s\"; give a whole number from 1 to %d", text, MAX_THREADS);
    arguments->threads = (int)threads;
    return HALO_OK;
}

static halo_status read_device(cli_arguments *arguments, halo_message *message) {
    const char *name = arguments->value[OPTION_DEVICE];
    if (name && strcmp(name, "cuda") == 0)
        arguments->device = HALO_DEVICE_CUDA;
    else if (name && strcmp(name, "cpu") != 0)
        return cli_refuse(message, "--device is \"%s\"; give cpu or cuda", name);
    return HALO_OK;
}

static halo_status read_options(const cli_command *command, int count, char **words, cli_arguments *arguments,
                                halo_message *message) {
    struct option known[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        known[i] = (struct option){options[i].name, *options[i].value ? required_argument : no_argument, NULL,
                                   FIRST_OPTION_CODE + i};
    halo_status status = HALO_OK;
    for (int code; status == HALO_OK && (code = getopt_long(count, words, ":h", known, NULL)) != -1;) {
        if (code == '?' && optopt > 0 && optopt < FIRST_OPTION_CODE)
            status = cli_refuse(message, "-%c is not an option; see `halocline %s --help`", optopt, command->name);
        else if (code == '?')
            status =
                cli_refuse(message, "%s is not an option; see `halocline %s --help`", words[optind - 1], command->name);
        else if (code == ':')
            status = store(command, optopt - FIRST_OPTION_CODE, NULL, arguments, message);
        else
            status = store(command, code == 'h' ? OPTION_HELP : code - FIRST_OPTION_CODE, optarg, arguments, message);
    }
    arguments->operands = words + optind;
    arguments->operand_count = count - optind;
    return status;
}

halo_status cli_parse(const cli_command *command, int word_count, char **words, cli_arguments *arguments,
                      halo_message *message) {
    *arguments = (cli_arguments){.word_count = word_count, .words = words, .resumable = takes(command, OPTION_RESUME)};
    const halo_status status = read_options(command, word_count - 1, words + 1, arguments, message);
    if (status != HALO_OK || arguments->value[OPTION_HELP])
        return status;
    if (arguments->operand_count < command->least_operands)
        return cli_refuse(message, "an argument is missing; usage: halocline %s", command->usage);
    if (arguments->operand_count > command->most_operands)
        return cli_refuse(message, "\"%s\" is one argument too many; usage: halocline %s",
                          arguments->operands[command->most_operands], command->usage);
    return read_device(arguments, message) == HALO_OK ? read_threads(arguments, message) : HALO_BAD_INPUT;
}
