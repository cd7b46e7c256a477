#include "run.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static halo_status read_request(const cli_arguments *arguments, halo_pilot_request *request, halo_message *message) {
    const char *anchor = arguments->value[OPTION_ANCHOR], *ids = arguments->value[OPTION_IDS];
    *request = (halo_pilot_request){.connect = arguments->value[OPTION_CONNECT],
                                    .shadow = arguments->value[OPTION_SHADOW] != NULL};
    if (anchor)
        request->anchor.kind = strcmp(anchor, "here") == 0 ? HALO_ANCHOR_HERE : HALO_ANCHOR_LOCAL;
    if (request->anchor.kind == HALO_ANCHOR_LOCAL && !cli_read_numbers(anchor, 3, request->anchor.origin))
        return cli_refuse(message, "--anchor is \"%s\"; give `here`, or north, east and down in m, such as 0,0,0",
                          anchor);
    double given[2] = {0};
    for (int i = 0; ids && i < 2; i++)
        if (!cli_read_numbers(ids, 2, given) || given[i] < 1 || given[i] > 255 || given[i] != floor(given[i]))
            return cli_refuse(message, "--ids is \"%s\"; give two whole numbers from 1 to 255, such as 1,255", ids);
    request->vehicle_id = (int)given[0];
    request->station_id = (int)given[1];
    return cli_read_directions(arguments, &request->directions, message);
}

static void print_option(FILE *stream, const char *option, const char *value) {
    if (value) {
        cli_print_word(stream, option);
        cli_print_word(stream, value);
    }
}

/* The words that load the same scenario, to free(); NULL if memory runs out. */
static char *scenario_arguments(const cli_arguments *arguments) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    cli_print_word(stream, arguments->operands[0]);
    print_option(stream, "--vehicle", arguments->value[OPTION_VEHICLE]);
    print_option(stream, "--route", arguments->value[OPTION_ROUTE]);
    for (int i = 0; i < arguments->setting_count; i++)
        print_option(stream, "--set", arguments->settings[i]);
    fclose(stream);
    return text;
}

/* A process that is suspended or killed leaves the thrusters running, so any signal that would do that, short of a
 * crash, is a Ctrl-C. */
static void stop_on_every_signal(void) {
    struct sigaction interrupt;
    sigaction(SIGINT, NULL, &interrupt);
    const int signals[] = {SIGHUP, SIGQUIT, SIGTSTP, SIGTTIN, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &interrupt, NULL);
    signal(SIGTTOU, SIG_IGN);
}

static halo_status fly(const cli_arguments *arguments, const halo_scenario *scenario, const halo_run_options *options,
                       halo_results **results, halo_message *message) {
    halo_pilot_request request;
    halo_controller *controller = NULL;
    char *words = scenario_arguments(arguments);
    halo_status status = read_request(arguments, &request, message);
    request.scenario_arguments = words ? words + 1 : NULL;
    if (status == HALO_OK)
        status = halo_controller_load(arguments->value[OPTION_CONTROLLER], scenario, &controller, message);
    stop_on_every_signal();
    if (status == HALO_OK)
        status = halo_pilot_fly(scenario, controller, &request, options, results, message);
    halo_controller_free(controller);
    free(words);
    return status;
}

static halo_status pilot(const cli_arguments *arguments, halo_message *message) {
    return cli_run(arguments, fly, message);
}

const cli_command cli_pilot = {
    .name = "pilot",
    .usage = "pilot SCENARIO --controller C --connect ADDRESS [OPTIONS]",
    .summary = "Fly a route, or hold a pose, on an ArduSub vehicle over MAVLink",
    .details = "This moves a real vehicle, and has not yet been tried on one: read docs/deployment.md first. Arm it in "
               "MANUAL\n"
               "yourself, near the route's start. To take over, move the joystick, change the mode or press Ctrl-C. "
               "Examples:\n"
               "  halocline pilot field-hover --vehicle bluerov2-heavy-ardusub --controller pid --anchor here \\\n"
               "      --connect udpin:127.0.0.1:14551\n"
               "  halocline pilot field --vehicle my-rov.yaml --route survey.plan --controller runs/trained \\\n"
               "      --connect tcp:127.0.0.1:5762\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(CONTROLLER) | TAKES(CONNECT) | TAKES(ANCHOR) | TAKES(DIRECTIONS) | TAKES(IDS) | TAKES(SHADOW) |
               TAKES(VEHICLE) | TAKES(ROUTE) | TAKES(SET) | TAKES(OUT) | TAKES(JSON),
    .run = pilot,
};
