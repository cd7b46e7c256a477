#include "command.h"

#include <string.h>

static halo_status list(const cli_arguments *arguments, halo_message *message) {
    (void)arguments, (void)message;
    halo_stock_item item;
    size_t width = 0;
    for (int i = 0; halo_stock_at(i, &item); i++)
        width = strlen(item.name) > width ? strlen(item.name) : width;
    for (int i = 0; halo_stock_at(i, &item); i++)
        printf("%-10s  %-*s  %s\n", item.kind, (int)width, item.name, item.description);
    return HALO_OK;
}

const cli_command cli_list = {
    .name = "list",
    .usage = "list",
    .summary = "Name the stock vehicles, scenarios, studies, controllers and training methods",
    .details = "Each line gives a kind, a name and a description.\n",
    .run = list,
};
