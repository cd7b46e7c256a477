#include "run.h"

#include <glob.h>
#include <halocline/identify.h>

/* An option takes one word, so a pattern for several files arrives in quotes. */
static halo_strings find_files(const cli_arguments *arguments, cli_option option, glob_t *found) {
    for (int i = 0, flags = GLOB_NOCHECK; i < arguments->repeated_count; i++)
        if (arguments->repeated[i].option == option) {
            glob(arguments->repeated[i].value, flags, NULL, found);
            flags |= GLOB_APPEND;
        }
    return (halo_strings){(const char *const *)found->gl_pathv, (int)found->gl_pathc};
}

static halo_status fit(const cli_arguments *arguments, const halo_scenario *scenario, const halo_run_options *options,
                       halo_results **results, halo_message *message) {
    (void)scenario;
    const char *columns[CLI_MAX_SETTINGS];
    cli_changes given;
    cli_read_changes(arguments, &given);
    glob_t validation = {0}, water = {0};
    halo_identify_request request = {arguments->value[OPTION_VEHICLE],
                                     {(const char *const *)arguments->operands, arguments->operand_count},
                                     find_files(arguments, OPTION_VALIDATE, &validation),
                                     find_files(arguments, OPTION_CTD, &water),
                                     {columns, 0},
                                     {given.settings, given.changes.setting_count}};
    for (int i = 0; i < arguments->repeated_count; i++)
        if (arguments->repeated[i].option == OPTION_COLUMN)
            columns[request.columns.count++] = arguments->repeated[i].value;
    const halo_status status = halo_identify(&request, options, results, message);
    globfree(&validation);
    globfree(&water);
    return status;
}

static halo_status identify(const cli_arguments *arguments, halo_message *message) {
    for (int i = 0; i < arguments->repeated_count && arguments->operand_count > 1; i++)
        if (arguments->repeated[i].option != OPTION_COLUMN && arguments->repeated[i].before_operand)
            return cli_refuse(message,
                              "the files after %s would be fitted; put the logs to fit first, and repeat the option or "
                              "quote a pattern, as in --validate 'day2/*.csv'",
                              arguments->repeated[i].value);
    return cli_run_with(arguments, fit, NULL, message);
}

const cli_command cli_identify = {
    .name = "identify",
    .usage = "identify LOG... --vehicle V [OPTIONS]",
    .summary = "Fit a vehicle's model to its log, and write vehicle.yaml and a report",
    .details =
        "V is the stock name or YAML file that the fit starts from. A glider's log has its depth, pitch, ballast and\n"
        "battery position; any other has the commands u1,u2,... and the measured motion, or is ArduSub's .tlog\n"
        "or .BIN. Examples:\n"
        "  halocline identify day1/*.csv --vehicle slocum --validate day2.csv --ctd ctd.csv\n"
        "  halocline identify pool.csv --vehicle bluerov2-heavy --column 'yaw=Compass:deg' --set scale=thrust\n"
        "--set takes starts, folds, hold and gap; for a glider, fit=paper and surface; with thrusters, scale and "
        "window.\n",
    .least_operands = 1,
    .most_operands = 1 << 30,
    .options = TAKES(VEHICLE) | TAKES(VALIDATE) | TAKES(CTD) | TAKES(COLUMN) | TAKES(SEED) | TAKES(SET) |
               TAKES(THREADS) | TAKES(OUT) | TAKES(JSON),
    .run = identify,
};
