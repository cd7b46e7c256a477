#include "export/staging.h"

#include "study/run.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_empty(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    int entries = 0;
    while (entries <= 2 && readdir(folder))
        entries++;
    closedir(folder);
    return entries <= 2;
}

static halo_status open_beside(halo_staging *folder, const char *path, halo_message *message) {
    struct stat about, current;
    if (!realpath(path, folder->final.text) || stat(path, &about) != 0)
        return halo_fail(message, "%s: cannot open it: %s", path, strerror(errno));
    if (!is_empty(path))
        return halo_refuse(message, "%s is not empty, and an export overwrites nothing; choose a new folder", path);
    if (stat(".", &current) == 0 && current.st_dev == about.st_dev && current.st_ino == about.st_ino)
        return halo_refuse(message, "%s is the current folder; name a new one, such as --out controller", path);
    snprintf(folder->partial.text, sizeof folder->partial.text, "%.4000s.partial-XXXXXX", folder->final.text);
    if (!mkdtemp(folder->partial.text))
        return halo_fail(message, "%s: cannot write beside it: %s; name a new folder inside it", path, strerror(errno));
    chmod(folder->partial.text, about.st_mode & 07777);
    return HALO_OK;
}

halo_status halo_staging_begin(halo_staging *folder, const char *path, halo_message *message) {
    folder->made = !halo_file_exists(path);
    HALO_TRY(halo_folder_make(path, message));
    const halo_status status = open_beside(folder, path, message);
    if (status != HALO_OK && folder->made)
        rmdir(path);
    return status;
}

static halo_status make_room(const halo_staging *folder, const char *name, halo_path *path, halo_message *message) {
    HALO_TRY(halo_path_join(folder->partial.text, name, path, message));
    halo_path parent = *path;
    *strrchr(parent.text, '/') = '\0';
    return halo_folder_make(parent.text, message);
}

halo_status halo_staging_write(const halo_staging *folder, const char *name, halo_text *text, halo_message *message) {
    halo_path path;
    const halo_status status = make_room(folder, name, &path, message);
    if (status == HALO_OK)
        return halo_file_write_text(path.text, text, message);
    halo_text_free(text);
    return status;
}

bool halo_staging_holds(const halo_staging *folder, const char *name) {
    return halo_folder_holds(folder->partial.text, name);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place) {
    (void)about, (void)type, (void)place;
    return remove(path);
}

halo_status halo_staging_end(const halo_staging *folder, halo_status status, halo_message *message) {
    /* A folder is renamed over an empty one only, so what another program has put there since is safe. */
    if (status == HALO_OK && rename(folder->partial.text, folder->final.text) != 0)
        status = halo_fail(message, "%s: cannot move the files there: %s; choose a new folder", folder->final.text,
                           strerror(errno));
    if (status != HALO_OK) {
        nftw(folder->partial.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
        if (folder->made)
            rmdir(folder->final.text);
    }
    return status;
}
