/* The default folders of runs: runs/COMMAND-SCENARIO-DATE-TIME. */
#ifndef HALO_CLI_FOLDER_H
#define HALO_CLI_FOLDER_H

#include <halocline/halocline.h>

typedef struct {
    char path[192];
    bool made, made_parent;
} cli_folder;

/* Makes a folder that no other run has, even one started in the same second. */
halo_status cli_folder_make(const char *command, const char *scenario, cli_folder *folder, halo_message *message);
/* Finds the newest with a checkpoint and no results. */
halo_status cli_folder_find_unfinished(const char *command, const char *scenario, cli_folder *folder,
                                       halo_message *message);
/* Removes what cli_folder_make made, if nothing was put there. */
void cli_folder_remove_if_empty(const cli_folder *folder);

#endif
