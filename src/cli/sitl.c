#include "command.h"
#include "progress.h"

static halo_status sitl(const cli_arguments *arguments, halo_message *message) {
    halo_sitl_request request = {.vehicle = arguments->operands[0], .listen = arguments->value[OPTION_LISTEN]};
    halo_status status = cli_read_water(arguments, &request.water, message);
    if (status == HALO_OK)
        status = cli_read_directions(arguments, &request.directions, message);
    if (status != HALO_OK)
        return status;
    halo_run_options options = {0};
    cli_progress line;
    cli_progress_attach(&line, &options);
    line.terminal = false; /* there is no end to count down to */
    return halo_sitl(&request, &options, message);
}

const cli_command cli_sitl = {
    .name = "sitl",
    .usage = "sitl VEHICLE [OPTIONS]",
    .summary = "Be the physics of ArduSub's simulator, SITL, until stopped",
    .details = "VEHICLE is a stock name or a YAML file, with its thrusters in ArduSub's motor order. Example:\n"
               "  halocline sitl bluerov2-heavy-ardusub --current 0,0.2,0\n"
               "  sim_vehicle.py -v ArduSub -f vectored_6dof --model JSON:127.0.0.1\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = TAKES(LISTEN) | TAKES(DIRECTIONS) | TAKES(CURRENT) | TAKES(DENSITY),
    .run = sitl,
};
