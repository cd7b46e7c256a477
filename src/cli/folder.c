#include "folder.h"

#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PARENT "runs"

enum { NAME_SIZE = 64, STEM_SIZE = 128 };

/* "runs/train-my-dive" for "sites/my dive.yaml". It is safe in a shell and in a glob. */
static void name_stem(const char *command, const char *scenario, char stem[STEM_SIZE]) {
    const char *slash = strrchr(scenario, '/');
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : scenario);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            *letter = '-';
    snprintf(stem, STEM_SIZE, PARENT "/%s-%s", command, name);
}

halo_status cli_folder_make(const char *command, const char *scenario, cli_folder *folder, halo_message *message) {
    char stem[STEM_SIZE], stamp[32];
    name_stem(command, scenario, stem);
    const time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&now));
    folder->made_parent = mkdir(PARENT, 0777) == 0;
    snprintf(folder->path, sizeof folder->path, "%s-%s", stem, stamp);
    for (int copy = 2; mkdir(folder->path, 0777) != 0; copy++) {
        if (errno != EEXIST)
            return cli_error(HALO_FAILED, message, "cannot make %s: %s; choose a folder with --out", folder->path,
                             strerror(errno));
        snprintf(folder->path, sizeof folder->path, "%s-%s-%d", stem, stamp, copy);
    }
    folder->made = true;
    return HALO_OK;
}

halo_status cli_folder_find_unfinished(const char *command, const char *scenario, cli_folder *folder,
                                       halo_message *message) {
    char stem[STEM_SIZE], path[2 * sizeof folder->path], newest[sizeof folder->path] = "";
    name_stem(command, scenario, stem);
    snprintf(path, sizeof path, "%s-[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]-[0-9]*/checkpoint*", stem);
    glob_t found = {0};
    glob(path, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *candidate = dirname(found.gl_pathv[i]);
        snprintf(path, sizeof path, "%s/metrics.json", candidate);
        if (access(path, F_OK) != 0 && strcmp(candidate, newest) > 0)
            snprintf(newest, sizeof newest, "%s", candidate);
    }
    globfree(&found);
    if (!*newest)
        return cli_refuse(message,
                          PARENT "/ holds no unfinished run of %s; give its folder with --out, or leave out --resume",
                          scenario);
    memcpy(folder->path, newest, sizeof newest);
    return HALO_OK;
}

void cli_folder_remove_if_empty(const cli_folder *folder) {
    if (folder->made)
        rmdir(folder->path);
    if (folder->made_parent)
        rmdir(PARENT);
}
